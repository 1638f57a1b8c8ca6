#include "cpu/bld/sampler.h"

#include "cpu/bld/variates.h"
#include "cpu/device.h"
#include "shared/bld/formulas.h"

/* A task has about this many entries of S, or of W or H. */
#define TASK_ENTRIES 4096

struct PltBldSampler
{
  PltCpuArena arena;
  PltDevice *cpu;
  PltBldProblem problem;
  PltBldConstants constants;
  uint64_t n_steps, step_seed;
  bool sums_terms;

  double *w, *h, *intensities, *a, *b;
  double *column_counts; /* n_columns */
  double *row_terms;     /* n_rows: the entries' part of log p(S). */
  double *scratch;       /* n_threads x scratch_stride */
  size_t scratch_stride;

  /* n_threads x n_columns x rank. These are whole numbers, whose sum is the same however the rows
   * fall to the threads. */
  double *column_sums;
};

typedef void (*Step) (PltBldSampler *sampler, size_t item, int32_t thread);

typedef struct
{
  PltBldSampler *sampler;
  Step step;
  size_t n_items, task_items;
} Loop;

static void
run_task (void *data, size_t task, int32_t thread)
{
  const Loop *loop = data;

  for (size_t i = task * loop->task_items; i < MIN ((task + 1) * loop->task_items, loop->n_items);
       i++)
    loop->step (loop->sampler, i, thread);
}

static void
for_each (PltBldSampler *sampler, size_t n_items, size_t n_entries, Step step)
{
  const size_t task_items = TASK_ENTRIES * n_items / MAX (n_entries, 1) + 1;

  plt_cpu_run (sampler->cpu, (n_items + task_items - 1) / task_items, PLT_CPU_FLUSH_DENORMALS,
               run_task, &(Loop){ sampler, step, n_items, task_items });
}

static PltRandomStream
open_stream (const PltBldSampler *sampler, PltRandomPurpose purpose, size_t item)
{
  return plt_stream ((PltRandom){ sampler->step_seed, purpose }, (uint32_t) item);
}

/* Both arrays have their @n items @step apart. */
static void
draw_dirichlet (PltRandomStream *stream, const double *shapes, size_t n, size_t step,
                double *shares)
{
  double largest = -INFINITY, total = 0;

  for (size_t i = 0; i < n * step; i += step)
    {
      shares[i] = plt_draw_log_gamma (stream, shapes[i]);
      largest = MAX (largest, shares[i]);
    }
  for (size_t i = 0; i < n * step; i += step)
    {
      shares[i] = exp (shares[i] - largest);
      total += shares[i];
    }
  for (size_t i = 0; i < n * step; i += step)
    shares[i] /= total;
}

static void
draw_component (PltBldSampler *sampler, size_t k, int32_t thread)
{
  PltRandomStream stream = open_stream (sampler, PLT_RANDOM_GIBBS_W, k);

  draw_dirichlet (&stream, sampler->a + k, sampler->problem.x.n_rows, sampler->problem.rank,
                  sampler->w + k);
}

static void
draw_column (PltBldSampler *sampler, size_t j, int32_t thread)
{
  const size_t rank = sampler->problem.rank;
  const PltBldPrior *prior = &sampler->problem.prior;
  PltRandomStream stream = open_stream (sampler, PLT_RANDOM_GIBBS_H, j);

  draw_dirichlet (&stream, sampler->b + j * rank, rank, 1, sampler->h + j * rank);
  sampler->intensities[j] =
      exp (plt_draw_log_gamma (&stream, prior->shape + sampler->column_counts[j]))
      / (1 + prior->rate);
}

static void
share_row (PltBldSampler *sampler, size_t i, int32_t thread)
{
  const PltBldCounts *x = &sampler->problem.x;
  const size_t rank = sampler->problem.rank;
  double *weights = sampler->scratch + (size_t) thread * sampler->scratch_stride;
  double *s = weights + rank, *row_sums = s + rank;
  double *column_sums = sampler->column_sums + (size_t) thread * x->n_columns * rank;
  PltRandomStream stream = open_stream (sampler, PLT_RANDOM_GIBBS_S, i);
  double terms = 0;

  memset (row_sums, 0, rank * sizeof *row_sums);
  for (size_t fibre = x->row_starts[i]; fibre < x->row_starts[i + 1]; fibre++)
    {
      const size_t j = x->columns[fibre];

      for (size_t k = 0; k < rank; k++)
        weights[k] = sampler->w[i * rank + k] * sampler->h[j * rank + k];
      plt_draw_multinomial (&stream, x->values[fibre], weights, rank, s);
      for (size_t k = 0; k < rank; k++)
        {
          row_sums[k] += s[k];
          column_sums[j * rank + k] += s[k];
          if (sampler->sums_terms && s[k] > 1)
            terms += plt_bld_entry_term (s[k]);
        }
    }
  for (size_t k = 0; k < rank; k++)
    sampler->a[i * rank + k] = sampler->problem.prior.alpha[i] + row_sums[k];
  sampler->row_terms[i] = terms;
}

static void
collect_column (PltBldSampler *sampler, size_t j, int32_t thread)
{
  const size_t rank = sampler->problem.rank, n_items = sampler->problem.x.n_columns * rank;
  const size_t end = (size_t) plt_cpu_n_threads (sampler->cpu) * n_items;

  for (size_t k = 0; k < rank; k++)
    {
      double total = 0;

      for (size_t i = j * rank + k; i < end; i += n_items)
        {
          total += sampler->column_sums[i];
          sampler->column_sums[i] = 0;
        }
      sampler->b[j * rank + k] = sampler->problem.prior.beta[k] + total;
    }
}

static double
score (const PltBldSampler *sampler)
{
  const PltBldCounts *x = &sampler->problem.x;
  const size_t rank = sampler->problem.rank;
  const double *fixed_w = sampler->problem.fixed_w;
  double total = sampler->constants.offset;

  for (size_t i = 0; i < x->n_rows; i++)
    total += sampler->row_terms[i];
  for (size_t k = 0; fixed_w == NULL && k < rank; k++)
    total += plt_bld_log_beta (sampler->a + k, x->n_rows, rank);
  for (size_t i = 0; fixed_w != NULL && i < x->n_rows * rank; i++)
    total -=
        (sampler->a[i] - sampler->problem.prior.alpha[i / rank]) * plt_bld_fixed_minus (fixed_w[i]);
  for (size_t j = 0; j < x->n_columns; j++)
    total += plt_bld_column_term (&sampler->constants, sampler->b + j * rank, rank);
  return total;
}

PltBldDraw
plt_bld_sampler_step (PltBldSampler *sampler, double *log_marginal)
{
  const PltBldCounts *x = &sampler->problem.x;
  const size_t rank = sampler->problem.rank;
  const PltRandom steps = { sampler->problem.seed, PLT_RANDOM_GIBBS_STEPS };

  sampler->step_seed = (uint64_t) (plt_random_uniform (steps, sampler->n_steps++) * 0x1p52);
  sampler->sums_terms = log_marginal != NULL;
  if (sampler->problem.fixed_w == NULL)
    for_each (sampler, rank, x->n_rows * rank, draw_component);
  for_each (sampler, x->n_columns, x->n_columns * rank, draw_column);
  for_each (sampler, x->n_rows, plt_bld_n_fibres (x) * rank, share_row);
  for_each (sampler, x->n_columns, x->n_columns * rank, collect_column);
  if (log_marginal != NULL)
    *log_marginal = score (sampler);
  return (PltBldDraw){ sampler->w, sampler->h, sampler->intensities, sampler->a, sampler->b };
}

static bool
take_memory (PltBldSampler *sampler, GError **error)
{
  const size_t n_rows = sampler->problem.x.n_rows, n_columns = sampler->problem.x.n_columns;
  const size_t rank = sampler->problem.rank, n_threads = (size_t) plt_cpu_n_threads (sampler->cpu);
  const size_t cache_line = 64 / sizeof (double); /* Keeps the threads' scratch apart. */
  PltCpuArena *arena = &sampler->arena;

  sampler->scratch_stride = 3 * rank + cache_line;
  sampler->w = plt_cpu_arena_take (arena, n_rows, rank, sizeof (double));
  sampler->a = plt_cpu_arena_take (arena, n_rows, rank, sizeof (double));
  sampler->h = plt_cpu_arena_take (arena, n_columns, rank, sizeof (double));
  sampler->b = plt_cpu_arena_take (arena, n_columns, rank, sizeof (double));
  sampler->intensities = plt_cpu_arena_take (arena, n_columns, 1, sizeof (double));
  sampler->column_counts = plt_cpu_arena_take (arena, n_columns, 1, sizeof (double));
  sampler->row_terms = plt_cpu_arena_take (arena, n_rows, 1, sizeof (double));
  sampler->scratch =
      plt_cpu_arena_take (arena, n_threads, sampler->scratch_stride, sizeof (double));
  sampler->column_sums = plt_cpu_arena_take (arena, n_threads * n_columns, rank, sizeof (double));
  return plt_cpu_arena_check (arena, error);
}

PltBldSampler *
plt_bld_sampler_new (PltDevice *cpu, const PltBldProblem *problem, GError **error)
{
  g_autoptr (PltBldSampler) sampler = g_new0 (PltBldSampler, 1);
  const PltBldCounts *x = &problem->x;

  sampler->cpu = cpu;
  sampler->problem = *problem;
  sampler->problem.method = PLT_BLD_MIRROR; /* Which also takes any prior and scores log p(S). */
  if (!plt_bld_check_problem (&sampler->problem, error) || !take_memory (sampler, error))
    return NULL;

  sampler->constants = plt_bld_constants (&sampler->problem);
  for (size_t fibre = 0; fibre < plt_bld_n_fibres (x); fibre++)
    sampler->column_counts[x->columns[fibre]] += x->values[fibre];
  for (size_t i = 0; i < x->n_rows * problem->rank; i++)
    sampler->a[i] = 1;
  for (size_t i = 0; i < x->n_columns * problem->rank; i++)
    sampler->b[i] = 1;
  if (problem->fixed_w != NULL)
    memcpy (sampler->w, problem->fixed_w, x->n_rows * problem->rank * sizeof (double));
  return g_steal_pointer (&sampler);
}

void
plt_bld_sampler_free (PltBldSampler *sampler)
{
  plt_cpu_arena_clear (&sampler->arena);
  g_free (sampler);
}
