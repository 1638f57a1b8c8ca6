/* The chain runs in stages, each as long as all before it, which are then its burn-in. */
#include "nmf/gibbs.h"

#include "cpu/bld/sampler.h"
#include "cpu/device.h"
#include "shared/bld/problem.h"

#include <glib/gi18n.h>
#include <math.h>
#include <stdlib.h>

#define MIN_DRAWS 40 /* Fewer leave none beyond each end of an interval. */
#define MAX_DRAWS 500
#define MIN_STEPS 2000 /* Before the first look at the draws, unless the limit is lower. */
#define DRAWS_BYTES ((size_t) 1 << 30) /* Large factors get fewer draws, so as to fit in this. */
#define TAIL 0.025                     /* Beyond each end of an interval. */
#define MAX_RHAT 1.05
#define MAX_UNMIXED_SHARE 0.05

typedef struct
{
  PltNmfFit *fit;
  const PltBldProblem *problem;
  PltBldSampler *sampler;
  PltBldDraw latest;
  int64_t n_steps, stage_end, thinning;

  size_t n_w, n_entries; /* Those drawn of W, which may be fixed; and those and then H's. */
  size_t n_draws, max_draws;
  float *draws; /* n_entries x max_draws */
  double objective_sum;
} Chain;

static void
keep_draw (Chain *chain, double objective)
{
  const size_t rank = chain->fit->rank, n_columns = chain->fit->x.n_columns;
  const PltBldDraw *draw = &chain->latest;
  float *kept = chain->draws + chain->n_draws++;

  for (size_t i = 0; i < chain->n_w; i++, kept += chain->max_draws)
    *kept = (float) draw->w[i];
  for (size_t k = 0; k < rank; k++)
    for (size_t j = 0; j < n_columns; j++, kept += chain->max_draws)
      *kept = (float) (draw->h[j * rank + k] * draw->intensities[j]);

  /* Means given S vary less than the draws themselves do. */
  plt_bld_add_means (chain->problem, draw->a, draw->b, chain->fit->w, chain->fit->h);
  chain->objective_sum += objective;
}

/* Whether the split R-hat of the @n draws is low: the means of their halves are close, against the
 * variance within each. */
static bool
halves_agree (const float *draws, size_t n)
{
  const size_t half = n / 2;
  double means[2] = { 0, 0 }, within = 0;

  for (size_t i = 0; i < 2 * half; i++)
    means[i >= half] += draws[i] / (double) half;
  for (size_t i = 0; i < 2 * half; i++)
    within += pow (draws[i] - means[i >= half], 2) / (double) (2 * half - 2);

  const double between = pow (means[0] - means[1], 2) / 2;

  return within * (1 - 1 / (double) half) + between <= MAX_RHAT * MAX_RHAT * within;
}

static double
find_unmixed_share (const Chain *chain)
{
  size_t n_unmixed = 0;

  for (size_t entry = 0; entry < chain->n_entries; entry++)
    n_unmixed += !halves_agree (chain->draws + entry * chain->max_draws, chain->n_draws);
  return (double) n_unmixed / (double) chain->n_entries;
}

/* The stages end at the limit, at half of it, at a quarter, and so on. */
static void
begin_stage (Chain *chain)
{
  const int64_t earliest = MAX (chain->n_steps + 1, MIN_STEPS);

  chain->stage_end = chain->problem->stopping.last_iteration;
  while (chain->stage_end / 2 >= earliest)
    chain->stage_end /= 2;
  chain->thinning = (chain->stage_end + 1) / 2 / (int64_t) chain->max_draws;
  chain->n_draws = 0;
  chain->objective_sum = 0;
  memset (chain->fit->w, 0, chain->n_w * sizeof (double));
  memset (chain->fit->h, 0, (chain->n_entries - chain->n_w) * sizeof (double));
}

static void
take_step (Chain *chain, PltAdvance *advance)
{
  if (chain->n_steps == chain->stage_end)
    begin_stage (chain);

  const int64_t number = ++chain->n_steps, n_left = chain->stage_end - number;
  const bool is_kept =
      n_left % chain->thinning == 0 && n_left / chain->thinning < (int64_t) chain->max_draws;
  const bool is_shown =
      number == 1 || n_left == 0 || number % chain->problem->stopping.interval == 0;
  double objective = NAN;

  chain->latest = plt_bld_sampler_step (chain->sampler, is_kept || is_shown ? &objective : NULL);
  if (is_kept)
    keep_draw (chain, objective);
  if (is_shown)
    advance->points[advance->n_points++] = (PltPoint){ number, objective };
  if (n_left == 0 && chain->n_draws >= MIN_DRAWS && find_unmixed_share (chain) <= MAX_UNMIXED_SHARE)
    advance->halt = PLT_HALT_CONVERGED;
}

static bool
advance_chain (void *data, PltAdvance *advance, GError **error)
{
  Chain *chain = data;

  advance->n_points = 0;
  advance->halt = PLT_HALT_NONE;
  for (int64_t i = 0; i < advance->max_iterations && advance->halt == PLT_HALT_NONE; i++)
    take_step (chain, advance);
  advance->iteration = chain->n_steps;
  return true;
}

static int
compare_draws (const void *a, const void *b)
{
  const float first = *(const float *) a, second = *(const float *) b;

  return (first > second) - (first < second);
}

static double
quantile (const float *sorted, size_t n, double probability)
{
  const double place = probability * (double) (n - 1);
  const size_t below = (size_t) place;

  return sorted[below] + (place - (double) below) * (sorted[below + 1] - sorted[below]);
}

static void
find_bounds (Chain *chain, size_t first, size_t n_entries, double *bounds[PLT_NMF_N_BOUNDS])
{
  bounds[PLT_NMF_LOW] = g_new (double, n_entries);
  bounds[PLT_NMF_HIGH] = g_new (double, n_entries);
  for (size_t i = 0; i < n_entries; i++)
    {
      float *draws = chain->draws + (first + i) * chain->max_draws;

      qsort (draws, chain->n_draws, sizeof *draws, compare_draws);
      bounds[PLT_NMF_LOW][i] = quantile (draws, chain->n_draws, TAIL);
      bounds[PLT_NMF_HIGH][i] = quantile (draws, chain->n_draws, 1 - TAIL);
    }
}

static void
summarise (Chain *chain)
{
  PltNmfFit *fit = chain->fit;
  const size_t n_h = chain->n_entries - chain->n_w;

  if (chain->n_steps == 0)
    chain->latest = plt_bld_sampler_step (chain->sampler, &fit->objective);
  if (chain->n_draws == 0)
    keep_draw (chain, fit->objective);

  for (size_t i = 0; i < chain->n_w; i++)
    fit->w[i] /= (double) chain->n_draws;
  for (size_t i = 0; i < n_h; i++)
    fit->h[i] /= (double) chain->n_draws;
  fit->objective = chain->objective_sum / (double) chain->n_draws;
  if (chain->n_draws < MIN_DRAWS)
    return;

  find_bounds (chain, chain->n_w, n_h, fit->h_bounds);
  if (chain->problem->fixed_w == NULL)
    find_bounds (chain, 0, chain->n_w, fit->w_bounds);
  else
    for (PltNmfBound bound = 0; bound < PLT_NMF_N_BOUNDS; bound++)
      fit->w_bounds[bound] = g_memdup2 (fit->w, fit->x.n_rows * fit->rank * sizeof (double));
}

bool
plt_nmf_sample (PltNmfFit *fit, const PltBldProblem *problem, GError **error)
{
  const double n_shares = (double) plt_bld_n_fibres (&problem->x) * (double) fit->rank;
  const PltCost cost = { .max_threads = 1 + (int64_t) (n_shares / 1e4), .gpu_seconds = INFINITY };
  PltDevice *cpu = plt_job_open_device (fit->job, cost, error);
  g_autoptr (PltBldSampler) sampler =
      cpu != NULL ? plt_bld_sampler_new (cpu, problem, error) : NULL;

  if (sampler == NULL)
    return false;

  const size_t n_later = (size_t) (problem->stopping.last_iteration + 1) / 2;
  const size_t n_w = problem->fixed_w == NULL ? fit->x.n_rows * fit->rank : 0;
  g_auto (PltCpuArena) arena = { 0 };
  Chain chain = {
    .fit = fit,
    .problem = problem,
    .sampler = sampler,
    .n_w = n_w,
    .n_entries = n_w + fit->x.n_columns * fit->rank,
  };
  const size_t n_affordable = DRAWS_BYTES / sizeof (float) / chain.n_entries;

  chain.max_draws = MIN (n_later, CLAMP (n_affordable, MIN_DRAWS, MAX_DRAWS));
  if (!plt_nmf_fit_require_memory (fit, 1 + PLT_NMF_N_BOUNDS, cpu,
                                   (double) (chain.n_entries * chain.max_draws * sizeof (float)),
                                   error))
    return false;
  chain.draws = plt_cpu_arena_take (&arena, chain.n_entries, chain.max_draws, sizeof (float));
  if (!plt_cpu_arena_check (&arena, error)
      || !plt_nmf_fit_iterate (fit, advance_chain, &chain, error))
    return false;
  summarise (&chain);
  return true;
}
