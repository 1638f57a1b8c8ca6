/* The draws are cut into slabs, which are dealt to a fixed number of piles. Each pile has its own
 * sums and the piles are added in order, so the bits do not depend on the thread count, which only
 * sets how many piles are in memory at once. */
#include "cpu/mcmc/products.h"

#include <cblas.h>

#define SLAB_DRAWS ((size_t) 512)
#define N_PILES ((size_t) 16)

typedef struct
{
  const Analysis *analysis;
  const double *means;
  size_t first;  /* Of the piles at hand, for each of which there are */
  double *slabs; /* n_variables x SLAB_DRAWS, */
  double *sums;  /* and n_variables x n_variables. */
} Piles;

static void
add_slab (const Piles *piles, size_t pile, size_t chain, size_t first)
{
  const Analysis *self = piles->analysis;
  const size_t n = self->n_variables, length = MIN (SLAB_DRAWS, self->chains[chain].length - first);
  double *slab = piles->slabs + pile * n * SLAB_DRAWS;

  for (size_t variable = 0; variable < n; variable++)
    {
      const double *draws = self->draws[variable * self->n_chains + chain] + first;

      for (size_t i = 0; i < length; i++)
        slab[variable * SLAB_DRAWS + i] =
            plt_weighted_deviation (draws[i], piles->means[variable], self->layout.weights.values,
                                    self->chains[chain].start + first + i);
    }
  cblas_dsyrk (CblasRowMajor, CblasLower, CblasNoTrans, (blasint) n, (blasint) length, 1, slab,
               SLAB_DRAWS, 1, piles->sums + pile * n * n, (blasint) n);
}

static void
sum_pile (void *data, size_t pile, int32_t thread)
{
  const Piles *piles = data;
  const Analysis *self = piles->analysis;
  size_t n_dealt = 0;

  for (size_t chain = 0; chain < self->n_chains; chain++)
    for (size_t first = 0; first < self->chains[chain].length; first += SLAB_DRAWS)
      if (n_dealt++ % N_PILES == piles->first + pile)
        add_slab (piles, pile, chain, first);
}

bool
plt_analysis_sum_products (PltMcmc *mcmc, const double *means, double *sums, GError **error)
{
  const Analysis *self = (Analysis *) mcmc;
  const size_t n = self->n_variables;
  const size_t n_at_once = MIN ((size_t) plt_cpu_n_threads (self->device), N_PILES);
  g_auto (PltCpuArena) arena = { 0 };
  Piles piles = { .analysis = self, .means = means };

  piles.slabs = plt_cpu_arena_take (&arena, n_at_once * n, SLAB_DRAWS, sizeof (double));
  piles.sums = plt_cpu_arena_take (&arena, n_at_once * n, n, sizeof (double));
  if (!plt_cpu_arena_check (&arena, error))
    return false;

  memset (sums, 0, n * n * sizeof *sums);
  for (; piles.first < N_PILES; piles.first += n_at_once)
    {
      const size_t n_piles = MIN (n_at_once, N_PILES - piles.first);

      memset (piles.sums, 0, n_piles * n * n * sizeof *sums);
      plt_cpu_run (self->device, n_piles, PLT_CPU_EXACT, sum_pile, &piles);
      for (size_t pile = 0; pile < n_piles; pile++)
        for (size_t i = 0; i < n * n; i++)
          sums[i] += piles.sums[pile * n * n + i];
    }
  return true;
}
