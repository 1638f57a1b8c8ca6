/* Iterations of classical NMF, with the objective taken as often as in a run. */
#include "bench/workload.h"
#include "math/random.h"
#include "nmf/arrays.h"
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
  size_t n_starts;
  int64_t iterations_per_call;
} Timed;

static bool
advance_timed (void *data, GError **error)
{
  const Timed *timed = data;
  PltPoint points[PLT_NMF_MAX_STARTS][ITERATIONS_PER_CALL + 1];
  PltAdvance advances[PLT_NMF_MAX_STARTS];

  for (size_t i = 0; i < timed->n_starts; i++)
    advances[i] = (PltAdvance){ .max_iterations = timed->iterations_per_call, .points = points[i] };
  if (!timed->ops->advance (timed->solver, advances, error))
    return false;
  for (size_t i = 0; i < timed->n_starts; i++)
    if (advances[i].halt != PLT_HALT_NONE)
      {
        g_set_error_literal (error, PLT_ERROR, PLT_ERROR_DIVERGED, "The solver halted.");
        return false;
      }
  return true;
}

static double *
draw (uint64_t seed, size_t n)
{
  double *values = g_new (double, n);

  for (size_t i = 0; i < n; i++)
    values[i] = plt_random_uniform ((PltRandom){ seed, PLT_RANDOM_TEST }, i);
  return values;
}

typedef struct
{
  size_t n_rows, n_columns, rank, n_starts;
  size_t spacing; /* A sparse row has one entry in each stretch of this many columns; 0 if dense. */
  bool has_fractions;
} Sizes;

/* Counts with a mean of about 8, like the peers'; or such numbers with fractions. */
static PltArray *
draw_counts (Sizes sizes)
{
  g_autofree double *noise = draw (1, N_NOISE_VALUES);
  const size_t per_row = sizes.n_columns / MAX (sizes.spacing, 1), n = sizes.n_rows * per_row;
  PltArray *x = g_new (PltArray, 1);

  *x = (PltArray){ .n_rows = sizes.n_rows,
                   .n_columns = sizes.n_columns,
                   .singles = g_new (float, n),
                   .is_single = true };
  for (size_t i = 0; i < n; i++)
    {
      const double value = 1 + 15 * noise[i % N_NOISE_VALUES];

      x->singles[i] = (float) (sizes.has_fractions ? value : floor (value));
    }
  if (sizes.spacing == 0)
    return x;

  x->row_starts = g_new (size_t, sizes.n_rows + 1);
  x->columns = g_new (uint32_t, n);
  for (size_t i = 0; i <= sizes.n_rows; i++)
    x->row_starts[i] = i * per_row;
  for (size_t i = 0; i < n; i++)
    x->columns[i] = i % per_row * sizes.spacing
                    + (size_t) (noise[7 * i % N_NOISE_VALUES] * (double) sizes.spacing);
  return x;
}

static bool
check_step (const PlainNmf *before, PltNmfSide side, const double *after, GError **error)
{
  const size_t length = side == PLT_NMF_W ? before->x.n_rows : before->x.n_columns;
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
check_iteration (Timed timed, PlainNmf problem, GError **error)
{
  const size_t n_w = problem.x.n_rows * problem.rank, n_h = problem.rank * problem.x.n_columns;
  g_autofree double *w = g_new (double, n_w), *next_w = g_new (double, n_w);
  g_autofree double *h = g_new (double, n_h), *next_h = g_new (double, n_h);

  timed.iterations_per_call = 1;
  problem.w = w;
  problem.h = h;
  if (!timed.ops->read_factors (timed.solver, timed.n_starts - 1, w, h, error)
      || !advance_timed (&timed, error)
      || !timed.ops->read_factors (timed.solver, timed.n_starts - 1, next_w, next_h, error)
      || !check_step (&problem, PLT_NMF_W, next_w, error))
    return false;
  problem.w = next_w;
  return check_step (&problem, PLT_NMF_H, next_h, error);
}

static bool
measure (const PltBench *bench, Sizes sizes, PltNmfMethod method, double beta, double *milliseconds,
         GError **error)
{
  if (bench->toy)
    {
      sizes.n_rows = MAX (sizes.n_rows / 100, 20);
      sizes.n_columns /= 50;
    }

  const size_t n_w = sizes.n_rows * sizes.rank, n_h = sizes.rank * sizes.n_columns;
  g_autoptr (PltArray) x = draw_counts (sizes);
  g_autofree double *w = draw (2, sizes.n_starts * n_w), *h = draw (3, sizes.n_starts * n_h);
  PltNmfStart starts[PLT_NMF_MAX_STARTS];
  const PltNmfProblem problem = {
    .x = plt_nmf_view (x),
    .rank = sizes.rank,
    .starts = starts,
    .n_starts = sizes.n_starts,
    .settings = { .method = method, .beta = beta },
    .products = bench->products,
  };
  Timed timed = { bench->device->solvers[PLT_FLOAT32]->nmf, NULL, sizes.n_starts,
                  ITERATIONS_PER_CALL };

  for (size_t i = 0; i < sizes.n_starts; i++)
    starts[i] = (PltNmfStart){ w + i * n_w, h + i * n_h };
  timed.solver = timed.ops->create (bench->device, &problem, error);
  if (timed.solver == NULL)
    return false;

  /* The first period scores every iteration, so it is left out. */
  const bool ok =
      advance_timed (&timed, error) && plt_bench_time (advance_timed, &timed, milliseconds, error)
      && check_iteration (
          timed, (PlainNmf){ .x = problem.x, .rank = sizes.rank, .settings = problem.settings },
          error);

  timed.ops->free (timed.solver);
  if (ok)
    *milliseconds /= ITERATIONS_PER_CALL;
  return ok;
}

static const Sizes n1 = { 20000, 10000, 32, 1, 0, false }, n1r = { 20000, 10000, 32, 1, 0, true },
                   n2 = { 100000, 20000, 32, 1, 50, false }, n3 = { 96, 2780, 10, 100, 0, false },
                   n4 = { 5000, 2000, 16, 1, 0, false }, n5 = { 20000, 5000, 16, 1, 50, false };

#define DEFINE_MEASURE(name, sizes, method, beta)                                                  \
  static bool name (const PltBench *bench, double *milliseconds, GError **error)                   \
  {                                                                                                \
    return measure (bench, sizes, method, beta, milliseconds, error);                              \
  }

DEFINE_MEASURE (measure_n1f, n1, PLT_NMF_MU, 2)
DEFINE_MEASURE (measure_n1r, n1r, PLT_NMF_MU, 2)
DEFINE_MEASURE (measure_n1h, n1, PLT_NMF_HALS, 2)
DEFINE_MEASURE (measure_n1k, n1, PLT_NMF_MU, 1)
DEFINE_MEASURE (measure_n2, n2, PLT_NMF_MU, 1)
DEFINE_MEASURE (measure_n3, n3, PLT_NMF_MU, 1)
DEFINE_MEASURE (measure_n4h, n4, PLT_NMF_HALS, 2)
DEFINE_MEASURE (measure_n4k, n4, PLT_NMF_MU, 1)
DEFINE_MEASURE (measure_n5h, n5, PLT_NMF_HALS, 2)
DEFINE_MEASURE (measure_n5k, n5, PLT_NMF_MU, 1)

/* With no spacing given, X is dense. */
static Sizes
given_sizes (const PltBench *bench)
{
  return (Sizes){ bench->sizes[0], bench->sizes[1], bench->sizes[2], 1, bench->sizes[3], false };
}

DEFINE_MEASURE (measure_hals, given_sizes (bench), PLT_NMF_HALS, 2)
DEFINE_MEASURE (measure_kl, given_sizes (bench), PLT_NMF_MU, 1)

const PltWorkload plt_nmf_workloads[] = {
  { "N1f", "NMF iteration, MU, Frobenius: 20,000 x 10,000, rank 32", measure_n1f },
  { "N1r", "N1f on numbers with fractions, which have no 16-bit copy", measure_n1r },
  { "N1h", "NMF iteration, HALS: 20,000 x 10,000, rank 32", measure_n1h },
  { "N1k", "NMF iteration, MU, Kullback-Leibler: 20,000 x 10,000, rank 32", measure_n1k },
  { "N2", "NMF iteration, MU, Kullback-Leibler: 100,000 x 20,000 at 2 %, rank 32", measure_n2 },
  { "N3", "NMF iteration, MU, Kullback-Leibler: 100 restarts of 96 x 2,780, rank 10", measure_n3 },
  { "N4h", "NMF iteration, HALS: 5,000 x 2,000, rank 16", measure_n4h },
  { "N4k", "NMF iteration, MU, Kullback-Leibler: 5,000 x 2,000, rank 16", measure_n4k },
  { "N5h", "NMF iteration, HALS: 20,000 x 5,000 at 2 %, rank 16", measure_n5h },
  { "N5k", "NMF iteration, MU, Kullback-Leibler: 20,000 x 5,000 at 2 %, rank 16", measure_n5k },
  { "hals:ROWS,COLUMNS,RANK", "NMF iteration, HALS", measure_hals },
  { "kl:ROWS,COLUMNS,RANK", "NMF iteration, MU, Kullback-Leibler", measure_kl },
  { "sparse-hals:ROWS,COLUMNS,RANK,SPACING", "Sparse NMF iteration, HALS", measure_hals },
  { "sparse-kl:ROWS,COLUMNS,RANK,SPACING", "Sparse NMF iteration, MU, Kullback-Leibler",
    measure_kl },
  { NULL },
};
