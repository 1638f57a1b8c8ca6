/* Made-up problems, for the tests and the benchmark. */
#pragma once

#include "shared/mtrnn/ops.h"

typedef struct
{
  PltMtrnnShape shape;

  /* Sequence s has max_length - s shortening steps, wrapping round to stay above the delay. */
  size_t max_length, shortening;
  PltMtrnnModel model; /* A delay of 0 means 1; the activation gets its usual constants. */
  double feedback;
  bool varies_feedback; /* Every third unit then has none. */
} PltSynthetic;

/* Sine waves and a random network, trained as by default. */
PltMtrnnProblem *plt_synthetic_problem_new (PltSynthetic recipe);

/* Makes about a third of the predicted values missing, a softmax group at a time. */
void plt_synthetic_problem_add_gaps (PltMtrnnProblem *problem);

/* Also frees any other problem whose arrays are its own. */
void plt_synthetic_problem_free (PltMtrnnProblem *problem);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (PltMtrnnProblem, plt_synthetic_problem_free)
