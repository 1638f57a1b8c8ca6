/* S[n_variables x n_variables] = X X', for the centred and weighted draws X[n_variables x n_draws].
 *
 * X is cut into slabs of SLAB_DRAWS columns, and slab i is added to partial sum i % N_PARTIALS. The
 * partial sums are added in order, so the bits do not depend on the thread count, which only sets
 * how many of them are in memory at once. */
#include "cpu/mcmc/products.h"

#include <cblas.h>

#define SLAB_DRAWS ((size_t) 512)
#define N_PARTIALS ((size_t) 16)

typedef struct
{
  const Analysis *analysis;
  const double *means;
  size_t first;  /* The first of the partial sums that are in memory. */
  double *slabs; /* For each in memory: n_variables x SLAB_DRAWS. */
  double *sums;  /* For each in memory: n_variables x n_variables. */
} Partials;

static void
add_slab (const Partials *partials, size_t partial, size_t chain, size_t first)
{
  const Analysis *self = partials->analysis;
  const size_t n = self->n_variables, length = MIN (SLAB_DRAWS, self->chains[chain].length - first);
  double *slab = partials->slabs + partial * n * SLAB_DRAWS;

  for (size_t variable = 0; variable < n; variable++)
    {
      const double *draws = self->draws[variable * self->n_chains + chain] + first;

      for (size_t i = 0; i < length; i++)
        slab[variable * SLAB_DRAWS + i] = plt_weighted_deviation (
            draws[i], partials->means[variable], self->layout.weights.values,
            self->chains[chain].start + first + i);
    }
  cblas_dsyrk (CblasRowMajor, CblasLower, CblasNoTrans, (blasint) n, (blasint) length, 1, slab,
               SLAB_DRAWS, 1, partials->sums + partial * n * n, (blasint) n);
}

static void
sum_partial (void *data, size_t partial, int32_t thread)
{
  const Partials *partials = data;
  const Analysis *self = partials->analysis;
  size_t n_slabs = 0;

  for (size_t chain = 0; chain < self->n_chains; chain++)
    for (size_t first = 0; first < self->chains[chain].length; first += SLAB_DRAWS)
      if (n_slabs++ % N_PARTIALS == partials->first + partial)
        add_slab (partials, partial, chain, first);
}

bool
plt_analysis_sum_products (PltMcmc *mcmc, const double *means, double *sums, GError **error)
{
  const Analysis *self = (Analysis *) mcmc;
  const size_t n = self->n_variables;
  const size_t n_at_once = MIN ((size_t) plt_cpu_n_threads (self->device), N_PARTIALS);
  g_auto (PltCpuArena) arena = { 0 };
  Partials partials = { .analysis = self, .means = means };

  partials.slabs = plt_cpu_arena_take (&arena, n_at_once * n, SLAB_DRAWS, sizeof (double));
  partials.sums = plt_cpu_arena_take (&arena, n_at_once * n, n, sizeof (double));
  if (!plt_cpu_arena_check (&arena, error))
    return false;

  memset (sums, 0, n * n * sizeof *sums);
  for (; partials.first < N_PARTIALS; partials.first += n_at_once)
    {
      const size_t n_partials = MIN (n_at_once, N_PARTIALS - partials.first);

      memset (partials.sums, 0, n_partials * n * n * sizeof *sums);
      plt_cpu_run (self->device, n_partials, PLT_CPU_EXACT, sum_partial, &partials);
      for (size_t partial = 0; partial < n_partials; partial++)
        for (size_t i = 0; i < n * n; i++)
          sums[i] += partials.sums[partial * n * n + i];
    }
  return true;
}
