/* Gibbs sampling of the Bayesian model, on the CPU and in double. A step draws W and H given S,
 * and then S given W and H; S itself is only summed, never stored. */
#pragma once

#include "shared/bld/ops.h"

typedef struct PltBldSampler PltBldSampler;

/* The arrays belong to the sampler, and change with each step. */
typedef struct
{
  const double *w;           /* n_rows x rank; each column sums to 1. */
  const double *h;           /* n_columns x rank; each row sums to 1. */
  const double *intensities; /* n_columns */
  const double *a, *b;       /* As in PltBldPosterior. */
} PltBldDraw;

/* Uses the problem's counts, which must be whole, its rank, its prior and its seed. These must
 * outlast the sampler. The first step draws W and H from flat Dirichlet distributions. */
PltBldSampler *plt_bld_sampler_new (PltDevice *cpu, const PltBldProblem *problem, GError **error);
void plt_bld_sampler_free (PltBldSampler *sampler);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (PltBldSampler, plt_bld_sampler_free)

/* Takes one step. Sets @log_marginal to log p(S), unless it is NULL. */
PltBldDraw plt_bld_sampler_step (PltBldSampler *sampler, double *log_marginal);
