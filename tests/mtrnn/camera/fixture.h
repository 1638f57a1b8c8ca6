/* A solver under test. Every failure of its operations fails the test. */
#pragma once

#include "shared/autoencoder/ops.h"
#include "support/test.h"

typedef struct
{
  const PltAutoencoderOps *ops;
  PltAutoencoderSolver *solver;
  size_t n_parameters;
} Fixture;

Fixture fixture_start (PltDevice *device, PltPrecision precision,
                       const PltAutoencoderProblem *problem);
void fixture_clear (Fixture *fixture);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Fixture, fixture_clear)

/* Returns: the loss of the last iteration, or NaN if the solver halted. */
double fixture_advance (const Fixture *fixture, int64_t n_iterations);

/* Returns: (transfer full): the array. */
double *fixture_read (const Fixture *fixture, PltAutoencoderArray array);
void fixture_apply (const Fixture *fixture, PltAutoencoderHalf half, const double *inputs,
                    size_t n_images, double *outputs);

PltLayer dense_layer (size_t n_inputs, size_t n_outputs, PltNonlinearity nonlinearity);

void add_operator_tests (void);
