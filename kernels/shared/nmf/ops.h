/* Classical NMF on a device: minimises a beta divergence of W H from X, plus penalties, over
 * non-negative W and H. docs/nmf-methods.md has the equations. */
#pragma once

#include "backend.h"
#include "shared/nmf/matrix.h"
#include "team.h"

/* A row of a factor has to fit the registers of one warp. */
#define PLT_NMF_MAX_RANK 512

#define PLT_NMF_MAX_STARTS 256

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
  bool fixes_w;     /* Only H is updated. */

  /* A multiplicative step takes no positive entry below this. One that fades further cannot grow
   * back when the fit comes to need it, and the fit then stops short of a minimum. */
  double least_entry;

  /* Each component is penalised as if the other factor's part of it had length 1. Otherwise a
   * penalty on one factor alone is escaped by shrinking that factor and growing the other. */
  bool penalises_at_unit_length;

  /* Each step goes on beyond the textbook's, as extrapolation.h describes. */
  bool extrapolates;
} PltNmfSettings;

typedef struct
{
  const double *w; /* x.n_rows x rank */
  const double *h; /* rank x x.n_columns */
} PltNmfStart;

/* Each start is a fit of its own, which halts by itself. They share X. */
typedef struct
{
  PltNmfMatrix x; /* In the solver's precision, and without zeros if beta <= 0. */
  size_t rank;
  const PltNmfStart *starts;
  size_t n_starts; /* At most PLT_NMF_MAX_STARTS. */
  PltNmfSettings settings;
  bool has_missing;     /* Anywhere in the whole of X. */
  PltProducts products; /* TF32 only on a GPU in float32. It is exact where that is no faster. */

  /* If not NULL, X and W are this shard's rows, and each call but read_factors() is a collective.
   * That takes one start, and rules out HALS with missing entries. */
  PltTeam *team;

  /* X from place(), which then serves in place of a copy of the solver's own; or NULL. */
  const void *resident;
} PltNmfProblem;

typedef struct
{
  double divergence;
  double objective; /* With the penalties. */
} PltNmfScore;

struct PltNmfOps
{
  /* Returns: a solver, which X must outlast; or NULL. Without a resident X it needs less memory. */
  void *(*create) (PltDevice *device, const PltNmfProblem *problem, GError **error);

  /* Takes an advance for each start, all of one length. Gives the objective at iterations 0 to 10
   * and then at every tenth. */
  bool (*advance) (void *solver, PltAdvance *advances, GError **error);

  /* Neither changes the solver. @w is x.n_rows x rank, and @h is rank x x.n_columns. */
  bool (*score) (void *solver, size_t start, PltNmfScore *score, GError **error);
  bool (*read_factors) (void *solver, size_t start, double *w, double *h, GError **error);

  /* In how many bands of rows X passes through the device's memory; 1 if it stays there. NULL if
   * the device is the host. */
  size_t (*count_bands) (void *solver);

  void (*free) (void *solver);

  /* Lays out all of @x on the device, once for any number of products and solvers. @x is in the
   * solver's precision, and must outlast the result, as that must outlast its solvers.
   * Returns: the resident X; or NULL, with PLT_ERROR_MEMORY if there is no room for it. */
  void *(*place) (PltDevice *device, const PltNmfMatrix *x, GError **error);

  /* Sets @product to X @b if @side is PLT_NMF_W, and else to X' @b. Both have @width columns, at
   * most PLT_NMF_MAX_RANK. No entry of X may be missing. */
  bool (*multiply) (const void *resident, PltNmfSide side, const double *b, size_t width,
                    double *product, GError **error);

  void (*free_resident) (void *resident);
};
