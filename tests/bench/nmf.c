/* Iterations of classical NMF, with the objective taken as often as in a run. */
#include "bench/workload.h"
#include "math/random.h"
#include "nmf/plain.h"

/* One scoring period. */
#define ITERATIONS_PER_CALL 10

/* A prime, so that no two rows of X are alike. */
#define N_NOISE_VALUES 100003

/* Rows of W and columns of H that are worked out again in plain loops. */
#define N_CHECKED_LINES 8
#define TOLERANCE 1e-3

typedef struct
{
  const PltNmfOps *ops;
  void *solver;
  int64_t iterations_per_call;
} Timed;

static bool
advance_timed (void *data, GError **error)
{
  const Timed *timed = data;
  PltPoint points[ITERATIONS_PER_CALL + 1];
  PltAdvance advance = { .max_iterations = timed->iterations_per_call, .points = points };

  if (!timed->ops->advance (timed->solver, &advance, error))
    return false;
  if (advance.halt != PLT_HALT_NONE)
    g_set_error_literal (error, PLT_ERROR, PLT_ERROR_DIVERGED, "The solver halted.");
  return advance.halt == PLT_HALT_NONE;
}

static double *
draw (uint64_t seed, size_t n)
{
  double *values = g_new (double, n);

  for (size_t i = 0; i < n; i++)
    values[i] = plt_random_uniform ((PltRandom){ seed, PLT_RANDOM_TEST }, i);
  return values;
}

/* Counts with a mean of about 8, like the peers'. */
static double *
draw_counts (size_t n)
{
  g_autofree double *noise = draw (1, N_NOISE_VALUES);
  double *counts = g_new (double, n);

  for (size_t i = 0; i < n; i++)
    counts[i] = floor (1 + 15 * noise[i % N_NOISE_VALUES]);
  return counts;
}

static bool
check_step (const PltNmfProblem *before, PltNmfSide side, const double *after, GError **error)
{
  const size_t length = side == PLT_NMF_W ? before->n_rows : before->n_columns;
  double want[PLT_NMF_MAX_RANK];

  for (size_t line = 0; line < N_CHECKED_LINES; line++)
    {
      const size_t index = line * (length - 1) / (N_CHECKED_LINES - 1);
      double size = 0, distance = 0;

      plain_nmf_step (before, side, index, want);
      for (size_t k = 0; k < before->rank; k++)
        {
          size += want[k];
          distance += fabs (after[side == PLT_NMF_W ? index * before->rank + k : k * length + index]
                            - want[k]);
        }
      if (!(distance <= TOLERANCE * size))
        {
          g_set_error (error, PLT_ERROR, PLT_ERROR_DIVERGED,
                       "Line %zu of %s is off by %g of its size.", index,
                       side == PLT_NMF_W ? "W" : "H", distance / size);
          return false;
        }
    }
  return true;
}

/* Takes one more iteration, and compares a few of its steps with the plain loops'. */
static bool
check_iteration (Timed timed, PltNmfProblem problem, GError **error)
{
  const size_t n_w = problem.n_rows * problem.rank, n_h = problem.rank * problem.n_columns;
  g_autofree double *w = g_new (double, n_w), *next_w = g_new (double, n_w);
  g_autofree double *h = g_new (double, n_h), *next_h = g_new (double, n_h);

  timed.iterations_per_call = 1;
  problem.w = w;
  problem.h = h;
  if (!timed.ops->read_factors (timed.solver, w, h, error) || !advance_timed (&timed, error)
      || !timed.ops->read_factors (timed.solver, next_w, next_h, error)
      || !check_step (&problem, PLT_NMF_W, next_w, error))
    return false;
  problem.w = next_w;
  return check_step (&problem, PLT_NMF_H, next_h, error);
}

static bool
measure (const PltBench *bench, PltNmfProblem problem, double *milliseconds, GError **error)
{
  if (bench->toy)
    {
      problem.n_rows /= 100;
      problem.n_columns /= 50;
    }

  g_autofree double *x = draw_counts (problem.n_rows * problem.n_columns);
  g_autofree double *w = draw (2, problem.n_rows * problem.rank);
  g_autofree double *h = draw (3, problem.rank * problem.n_columns);
  Timed timed = { bench->device->solvers[PLT_FLOAT32]->nmf, NULL, ITERATIONS_PER_CALL };

  problem.x = x;
  problem.w = w;
  problem.h = h;
  timed.solver = timed.ops->create (bench->device, &problem, error);
  if (timed.solver == NULL)
    return false;

  /* The first period scores every iteration, so it is left out. */
  const bool ok = advance_timed (&timed, error)
                  && plt_bench_time (advance_timed, &timed, milliseconds, error)
                  && check_iteration (timed, problem, error);

  timed.ops->free (timed.solver);
  if (ok)
    *milliseconds /= ITERATIONS_PER_CALL;
  return ok;
}

static PltNmfProblem
n1 (double beta)
{
  return (PltNmfProblem){ .n_rows = 20000,
                          .n_columns = 10000,
                          .rank = 32,
                          .settings = { .method = PLT_NMF_MU, .beta = beta } };
}

static PltNmfProblem
n4 (PltNmfMethod method, double beta)
{
  return (PltNmfProblem){
    .n_rows = 5000, .n_columns = 2000, .rank = 16, .settings = { .method = method, .beta = beta }
  };
}

static bool
measure_n1f (const PltBench *bench, double *milliseconds, GError **error)
{
  return measure (bench, n1 (2), milliseconds, error);
}

static bool
measure_n1k (const PltBench *bench, double *milliseconds, GError **error)
{
  return measure (bench, n1 (1), milliseconds, error);
}

static bool
measure_n4h (const PltBench *bench, double *milliseconds, GError **error)
{
  return measure (bench, n4 (PLT_NMF_HALS, 2), milliseconds, error);
}

static bool
measure_n4k (const PltBench *bench, double *milliseconds, GError **error)
{
  return measure (bench, n4 (PLT_NMF_MU, 1), milliseconds, error);
}

const PltWorkload plt_nmf_workloads[] = {
  { "N1f", "NMF iteration, MU, Frobenius: 20,000 x 10,000, rank 32", measure_n1f },
  { "N1k", "NMF iteration, MU, Kullback-Leibler: 20,000 x 10,000, rank 32", measure_n1k },
  { "N4h", "NMF iteration, HALS: 5,000 x 2,000, rank 16", measure_n4h },
  { "N4k", "NMF iteration, MU, Kullback-Leibler: 5,000 x 2,000, rank 16", measure_n4k },
  { NULL },
};
