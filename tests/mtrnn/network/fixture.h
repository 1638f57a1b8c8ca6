/* A solver whose every failure fails the test. */
#pragma once

#include "mtrnn/network/synthetic.h"
#include "support/test.h"

typedef struct
{
  const PltMtrnnOps *ops;
  PltMtrnnSolver *solver;
  const PltMtrnnProblem *problem;
  size_t n_units, n_parameters, n_rows;
  int64_t iteration;
  PltHalt halt;
} PltFixture;

PltFixture plt_fixture_start (PltDevice *device, PltPrecision precision,
                              const PltMtrnnProblem *problem);
void plt_fixture_clear (PltFixture *fixture);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (PltFixture, plt_fixture_clear)

/* Puts the loss after k updates in @losses[k], unless that is NULL. */
void plt_fixture_advance (PltFixture *fixture, int64_t n_iterations, double *losses);

/* With the problem's feedback. Returns: the loss. */
double plt_fixture_evaluate (const PltFixture *fixture);

/* Returns: (transfer full): the array. */
double *plt_fixture_read (const PltFixture *fixture, PltMtrnnArray array);

/* Holds each part of something shaped like the parameters to its own scale. Sums that cancel may be
 * off by @cancellation of their part's largest entry. */
void plt_fixture_assert_close (const PltFixture *fixture, const double *got, const double *want,
                               double tolerance, double cancellation);

/* The ways of computing that a test runs through, by index. */
typedef struct
{
  PltPrecision precision;
  PltProducts products;
  double tolerance, tolerance_after_updates;
} PltArithmetic;

#define PLT_N_ARITHMETICS 4 /* The first PLT_N_PRECISIONS are exact; the others need a GPU. */
extern const PltArithmetic plt_arithmetics[PLT_N_ARITHMETICS];
