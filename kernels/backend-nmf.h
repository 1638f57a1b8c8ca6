/* Classical NMF on a device: minimises a beta divergence of W H from X, plus penalties, over
 * non-negative W and H. docs/nmf.md has the equations. */
#pragma once

#include "backend.h"

/* A row of a factor has to fit the registers of one warp. */
#define PLT_NMF_MAX_RANK 512

typedef enum
{
  PLT_NMF_HALS, /* For beta 2 only. */
  PLT_NMF_MU,
} PltNmfMethod;

/* The factors, in the order in which an iteration updates them. */
typedef enum
{
  PLT_NMF_W,
  PLT_NMF_H,
  PLT_NMF_N_SIDES
} PltNmfSide;

/* Adds l1 sum(A) + l2 sum(A^2) / 2 to the objective, for the factor A. */
typedef struct
{
  double l1, l2;
} PltNmfPenalty;

typedef struct
{
  PltNmfMethod method;
  double beta;
  PltNmfPenalty penalties[PLT_NMF_N_SIDES];
  double tolerance; /* At 0 it halts only if the numbers stop being finite. */
} PltNmfSettings;

typedef struct
{
  size_t n_rows, n_columns, rank;
  const double *x; /* n_rows x n_columns, finite and non-negative; positive if beta <= 0. */
  const double *w; /* n_rows x rank, to start from. */
  const double *h; /* rank x n_columns, likewise. */
  PltNmfSettings settings;
} PltNmfProblem;

typedef struct
{
  double divergence;
  double objective; /* With the penalties. */
} PltNmfScore;

struct PltNmfOps
{
  /* Returns: a solver with its own copy of the problem, or NULL. */
  void *(*create) (PltDevice *device, const PltNmfProblem *problem, GError **error);

  /* Gives the objective at iterations 0 to 10 and then at every tenth. */
  bool (*advance) (void *solver, PltAdvance *advance, GError **error);

  /* These tell of the factors as they stand, and leave the run as it was. */
  bool (*score) (void *solver, PltNmfScore *score, GError **error);
  bool (*read_factors) (void *solver, double *w, double *h, GError **error);

  void (*free) (void *solver);
};
