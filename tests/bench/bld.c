/* One iteration of a Bayesian solver, with the objective at every tenth. */
#include "bench/workload.h"
#include "bld/plain.h"

#include <math.h>

#define N_CHECKED_ROWS 8

typedef struct
{
  PltBldMethod method;
  PltPrecision precision;
  size_t side, rank;
} Setting;

typedef struct
{
  const PltBldOps *ops;
  PltBldSolver *solver;
  PltAdvance advance;
} Solving;

static bool
iterate (void *data, GError **error)
{
  Solving *solving = data;

  return solving->ops->advance (solving->solver, &solving->advance, error);
}

static bool
fail (GError **error, const char *message)
{
  g_set_error_literal (error, PLT_ERROR, PLT_ERROR_DEVICE, message);
  return false;
}

/* Compares one more step with plain loops on the first rows, whose margins need all the others. */
static bool
check_step (Solving *solving, const PltBldProblem *problem, GError **error)
{
  const size_t n_entries = plt_bld_n_fibres (&problem->x) * problem->rank;
  const size_t n_checked = problem->x.row_starts[N_CHECKED_ROWS] * problem->rank;
  g_autofree double *s = g_new (double, n_entries);

  if (!solving->ops->read_allocation (solving->solver, s, error))
    return false;
  plt_plain_bld_step (problem, s, N_CHECKED_ROWS);

  g_autofree double *want = g_memdup2 (s, n_checked * sizeof (double));

  solving->advance.max_iterations = 1;
  if (!iterate (solving, error) || !solving->ops->read_allocation (solving->solver, s, error))
    return false;
  for (size_t i = 0; i < n_checked; i++)
    if (!(fabs (s[i] - want[i]) <= 1e-5 * problem->x.values[i / problem->rank]))
      return fail (error, "A step differs from that of plain loops.");
  return solving->advance.halt == PLT_HALT_NONE || fail (error, "The objective is not finite.");
}

static bool
measure (const PltBench *bench, Setting setting, double *milliseconds, GError **error)
{
  const size_t side = bench->toy ? 20 : setting.side;
  g_autoptr (PltBldProblem) problem = plt_bld_synthetic_new (side, side, setting.rank, 1);
  const int64_t n_iterations = problem->stopping.interval;
  g_autofree PltPoint *points = g_new (PltPoint, n_iterations + 1);
  Solving solving = { .ops = bench->device->solvers[setting.precision]->bld,
                      .advance = { .max_iterations = n_iterations, .points = points } };

  problem->method = setting.method;
  solving.solver = solving.ops->create (bench->device, problem, error);
  if (solving.solver == NULL)
    return false;

  const bool ok = plt_bench_time (iterate, &solving, milliseconds, error)
                  && check_step (&solving, problem, error);

  solving.ops->free (solving.solver);
  if (ok)
    *milliseconds /= (double) n_iterations;
  return ok;
}

static bool
measure_b1 (const PltBench *bench, double *milliseconds, GError **error)
{
  return measure (bench, (Setting){ PLT_BLD_MULT, PLT_FLOAT32, 2000, 32 }, milliseconds, error);
}

static bool
measure_b1v (const PltBench *bench, double *milliseconds, GError **error)
{
  return measure (bench, (Setting){ PLT_BLD_VB, PLT_FLOAT32, 2000, 32 }, milliseconds, error);
}

static const Setting b2 = { PLT_BLD_MULT, PLT_FLOAT64, 400, 16 };

static bool
measure_b2 (const PltBench *bench, double *milliseconds, GError **error)
{
  return measure (bench, b2, milliseconds, error);
}

static bool
measure_sized (const PltBench *bench, double *milliseconds, GError **error)
{
  const size_t side = MAX (bench->sizes[0], N_CHECKED_ROWS);

  return measure (bench, (Setting){ PLT_BLD_MULT, PLT_FLOAT32, side, bench->sizes[1] },
                  milliseconds, error);
}

typedef struct
{
  const PltBldProblem *problem;
  double *s;
} Plain;

static bool
step_plainly (void *data, GError **error)
{
  const Plain *plain = data;

  plt_plain_bld_step (plain->problem, plain->s, plain->problem->x.n_rows);
  return true;
}

static bool
measure_plain (const PltBench *bench, double *milliseconds, GError **error)
{
  const size_t side = bench->toy ? 20 : b2.side;
  g_autoptr (PltBldProblem) problem = plt_bld_synthetic_new (side, side, b2.rank, 1);
  const size_t n_entries = plt_bld_n_fibres (&problem->x) * b2.rank;
  g_autofree double *s = g_new (double, n_entries);

  problem->method = b2.method;
  for (size_t i = 0; i < n_entries; i++)
    s[i] = problem->x.values[i / b2.rank] * (double) (2 * (i % b2.rank) + 1)
           / (double) (b2.rank * b2.rank);
  return plt_bench_time (step_plainly, &(Plain){ problem, s }, milliseconds, error);
}

const PltWorkload plt_bld_workloads[] = {
  { "B1", "bld-mult iteration: 2,000 x 2,000, rank 32", measure_b1 },
  { "B1v", "vb iteration: 2,000 x 2,000, rank 32", measure_b1v },
  { "B2", "bld-mult iteration: 400 x 400, rank 16, float64", measure_b2 },
  { "B2p", "B2 in the tests' plain loops", measure_plain },
  { "bld:SIDE,RANK", "bld-mult iteration", measure_sized },
  { NULL },
};
