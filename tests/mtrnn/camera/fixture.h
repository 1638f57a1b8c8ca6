/* A solver under test. Every failure of its operations fails the test. */
#pragma once

#include "shared/autoencoder/ops.h"
#include "support/test.h"

typedef struct
{
  const PltAutoencoderOps *ops;
  PltAutoencoderSolver *solver;
  size_t n_parameters;
} Trial;

Trial trial_start (PltDevice *device, PltPrecision precision, const PltAutoencoderProblem *problem);
void trial_clear (Trial *trial);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Trial, trial_clear)

/* Returns: the loss of the last iteration, or NaN if the solver halted. */
double trial_advance (const Trial *trial, int64_t n_iterations);

/* Returns: (transfer full): the array. */
double *trial_read (const Trial *trial, PltAutoencoderArray array);
void trial_apply (const Trial *trial, PltAutoencoderHalf half, const double *inputs,
                  size_t n_images, double *outputs);

PltLayer dense_layer (size_t n_inputs, size_t n_outputs, PltNonlinearity nonlinearity);

void add_operator_tests (void);
