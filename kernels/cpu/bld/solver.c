/* The Bayesian solvers on the CPU. An iteration makes a pass over S, finds the margins A and B
 * from its sums, and computes the next pass's tables from the margins. */
#include "cpu/bld/allocation.h"
#include "shared/bld/formulas.h"

/* The work on the margins is cut into runs of this many rows or columns. */
#define RUN_LENGTH 256

struct PltBldSolver
{
  PltCpuArena arena;
  PltTeam *team; /* Its failure lasts, so the end of a call is soon enough to look for one. */
  PltBldAllocation allocation;
  PltBldMethod method;
  PltBldConstants constants;
  PltBldStopping stopping;
  PltBldProgress progress;
  int64_t iteration;
  bool has_begun;

  size_t n_row_runs, n_column_runs;
  double *alpha;
  double *fixed_minus; /* With W fixed: n_rows x rank. */
  double *beta;        /* Zeros in all shards but the first. */
  double *a;           /* n_rows x rank */
  double *b;           /* n_columns x rank */
  double *run_sums;    /* n_row_runs x rank: each run's part of A_+k. */
  double *a_sums;      /* rank, right after B, so that one sum across shards takes both. */
  double *psi_a_sums;  /* RUN_LENGTH x rank: psi(A_+k) in each row, so that one flat loop serves. */
  double *run_terms;   /* Each run's part of the objective, rows first. */
};

/* Rows or columns @first to @end - 1. */
typedef struct
{
  bool of_rows;
  size_t first, end;
} Run;

static Run
find_run (const PltBldSolver *solver, size_t task)
{
  const bool of_rows = task < solver->n_row_runs;
  const size_t first = (of_rows ? task : task - solver->n_row_runs) * RUN_LENGTH;
  const size_t length = of_rows ? solver->allocation.n_rows : solver->allocation.n_columns;

  return (Run){ of_rows, first, MIN (first + RUN_LENGTH, length) };
}

static void
for_each_run (PltBldSolver *solver, PltCpuTask task)
{
  plt_cpu_run (solver->allocation.device, solver->n_row_runs + solver->n_column_runs,
               solver->allocation.flags, task, solver);
}

static void
sum_rows (PltBldSolver *solver, Run run, double *run_sums)
{
  const size_t rank = solver->allocation.rank;

  memset (run_sums, 0, rank * sizeof *run_sums);
  for (size_t i = run.first; i < run.end; i++)
    for (size_t k = 0; k < rank; k++)
      {
        solver->a[i * rank + k] =
            solver->alpha[i] + solver->allocation.row_sums[i * solver->allocation.stride + k];
        run_sums[k] += solver->a[i * rank + k];
      }
}

static void
sum_columns (PltBldSolver *solver, Run run)
{
  const PltBldAllocation *allocation = &solver->allocation;
  const size_t rank = allocation->rank;

  for (size_t j = run.first; j < run.end; j++)
    memcpy (solver->b + j * rank, solver->beta, rank * sizeof (double));
  for (size_t band = 0; band < allocation->n_bands; band++)
    {
      const double *sums =
          allocation->column_sums + band * allocation->n_columns * allocation->stride;

      for (size_t j = run.first; j < run.end; j++)
#pragma omp simd
        for (size_t k = 0; k < rank; k++)
          solver->b[j * rank + k] += sums[j * allocation->stride + k];
    }
}

static void
sum_run (void *data, size_t task, int32_t thread)
{
  PltBldSolver *solver = data;
  const Run run = find_run (solver, task);

  if (run.of_rows)
    sum_rows (solver, run, solver->run_sums + task * solver->allocation.rank);
  else
    sum_columns (solver, run);
}

static void
find_margins (PltBldSolver *solver, PltBldPass pass)
{
  const size_t rank = solver->allocation.rank;

  plt_bld_allocation_pass (&solver->allocation, pass);
  for_each_run (solver, sum_run);
  for (size_t k = 0; k < rank; k++)
    {
      solver->a_sums[k] = 0;
      for (size_t run = 0; run < solver->n_row_runs; run++)
        solver->a_sums[k] += solver->run_sums[run * rank + k];
    }
  plt_team_sum (solver->team, solver->b, (solver->allocation.n_columns + 1) * rank, PLT_FLOAT64,
                NULL);
}

static void
tabulate_run (void *data, size_t task, int32_t thread)
{
  const PltBldSolver *solver = data;
  const Run run = find_run (solver, task);
  const size_t rank = solver->allocation.rank, first = run.first * rank, end = run.end * rank;
  const double *a = solver->a, *b = solver->b, *psi_a_sums = solver->psi_a_sums;
  real *minus = solver->allocation.minus, *psi_b = solver->allocation.psi_b;

  if (run.of_rows && solver->fixed_minus != NULL)
    for (size_t i = first; i < end; i++)
      minus[i] = (real) solver->fixed_minus[i];
  else if (run.of_rows)
    {
#pragma omp simd
      for (size_t i = first; i < end; i++)
        minus[i] = (real) (psi_a_sums[i - first] - plt_digamma (a[i]));
    }
  else
    {
#pragma omp simd
      for (size_t i = first; i < end; i++)
        psi_b[i] = (real) plt_digamma (b[i]);
    }
}

static void
build_tables (PltBldSolver *solver)
{
  const size_t rank = solver->allocation.rank;
  const size_t n_repeated = MIN (solver->allocation.n_rows, RUN_LENGTH) * rank;

  for (size_t i = 0; i < n_repeated; i++)
    solver->psi_a_sums[i] =
        i < rank ? plt_digamma (solver->a_sums[i]) : solver->psi_a_sums[i - rank];
  for_each_run (solver, tabulate_run);
}

static void
score_run (void *data, size_t task, int32_t thread)
{
  const PltBldSolver *solver = data;
  const Run run = find_run (solver, task);
  const size_t rank = solver->allocation.rank;
  const double *a = solver->a;
  double terms = 0;

  if (run.of_rows && solver->fixed_minus != NULL)
    for (size_t i = run.first * rank; i < run.end * rank; i++)
      terms -= (a[i] - solver->alpha[i / rank]) * solver->fixed_minus[i];
  else if (run.of_rows)
    {
#pragma omp simd reduction(+ : terms)
      for (size_t i = run.first * rank; i < run.end * rank; i++)
        terms += plt_log_gamma (a[i]);
    }
  else
    for (size_t j = run.first; j < run.end; j++)
      terms += plt_bld_column_term (&solver->constants, solver->b + j * rank, rank);
  solver->run_terms[task] = terms;
}

/* The objective, after a pass that summed its terms. */
static double
score (PltBldSolver *solver)
{
  double own = 0, common = solver->constants.offset;

  for_each_run (solver, score_run);
  for (size_t band = 0; band < solver->allocation.n_bands; band++)
    own += solver->allocation.bands[band].terms;
  own += plt_sum_in_order (solver->run_terms, solver->n_row_runs);
  common += plt_sum_in_order (solver->run_terms + solver->n_row_runs, solver->n_column_runs);
  for (size_t k = 0; solver->fixed_minus == NULL && k < solver->allocation.rank; k++)
    common -= plt_log_gamma (solver->a_sums[k]);

  /* One shard's rounding of the common part serves all, so that they halt together. */
  double objective = own + (plt_team_shard (solver->team) == 0 ? common : 0);
  plt_team_sum (solver->team, &objective, 1, PLT_FLOAT64, NULL);
  return objective;
}

/* Brings the solver to its present iteration; iteration 0 takes no step. */
static void
iterate (PltBldSolver *solver, PltAdvance *advance)
{
  const bool is_due = plt_bld_is_due (&solver->stopping, solver->iteration);
  const PltBldPass pass = { .steps = solver->iteration > 0,
                            .method = solver->method,
                            .sums_terms = is_due };

  find_margins (solver, pass);
  build_tables (solver);
  if (is_due)
    {
      const PltPoint point = { solver->iteration, score (solver) };

      advance->points[advance->n_points++] = point;
      plt_bld_judge (&solver->progress, &solver->stopping, point);
    }
}

static bool
advance_solver (PltBldSolver *solver, PltAdvance *advance, GError **error)
{
  advance->n_points = 0;
  if (!solver->has_begun)
    iterate (solver, advance);
  solver->has_begun = true;

  for (int64_t i = 0; i < advance->max_iterations && solver->progress.halt == PLT_HALT_NONE; i++)
    {
      solver->iteration++;
      iterate (solver, advance);
    }
  advance->iteration = solver->iteration;
  advance->halt = solver->progress.halt;
  return plt_team_wait (solver->team, solver->iteration, error);
}

static bool
read_posterior (PltBldSolver *solver, PltBldPosterior *posterior, GError **error)
{
  const PltBldAllocation *allocation = &solver->allocation;

  find_margins (solver,
                (PltBldPass){ .method = solver->method, .rescales = true, .sums_terms = true });
  memcpy (posterior->a, solver->a, allocation->n_rows * allocation->rank * sizeof (double));
  memcpy (posterior->b, solver->b, allocation->n_columns * allocation->rank * sizeof (double));
  posterior->objective = score (solver);
  return plt_team_wait (solver->team, solver->iteration, error);
}

static bool
read_allocation (PltBldSolver *solver, double *allocation, GError **error)
{
  plt_bld_allocation_read (&solver->allocation, allocation);
  return true;
}

static void
free_solver (PltBldSolver *solver)
{
  plt_cpu_arena_clear (&solver->arena);
  g_free (solver);
}

static void
take_margins (PltBldSolver *solver, size_t n_rows, size_t n_columns, size_t rank)
{
  PltCpuArena *arena = &solver->arena;

  solver->n_row_runs = (n_rows + RUN_LENGTH - 1) / RUN_LENGTH;
  solver->n_column_runs = (n_columns + RUN_LENGTH - 1) / RUN_LENGTH;
  solver->alpha = plt_cpu_arena_take (arena, n_rows, 1, sizeof (double));
  solver->beta = plt_cpu_arena_take (arena, 1, rank, sizeof (double));
  solver->a = plt_cpu_arena_take (arena, n_rows, rank, sizeof (double));
  solver->b = plt_cpu_arena_take (arena, n_columns + 1, rank, sizeof (double));
  solver->run_sums = plt_cpu_arena_take (arena, solver->n_row_runs, rank, sizeof (double));
  solver->psi_a_sums = plt_cpu_arena_take (arena, RUN_LENGTH, rank, sizeof (double));
  solver->run_terms =
      plt_cpu_arena_take (arena, solver->n_row_runs + solver->n_column_runs, 1, sizeof (double));
}

static PltBldSolver *
create_solver (PltDevice *device, const PltBldProblem *problem, GError **error)
{
  if (!plt_bld_check_problem (problem, error))
    return NULL;

  PltBldSolver *solver = g_new0 (PltBldSolver, 1);

  plt_bld_allocation_take (&solver->allocation, device, problem, &solver->arena);
  take_margins (solver, problem->x.n_rows, problem->x.n_columns, problem->rank);
  if (problem->fixed_w != NULL)
    solver->fixed_minus =
        plt_cpu_arena_take (&solver->arena, problem->x.n_rows, problem->rank, sizeof (double));
  if (!plt_cpu_arena_check (&solver->arena, error))
    {
      free_solver (solver);
      return NULL;
    }

  solver->team = problem->team;
  solver->a_sums = solver->b + problem->x.n_columns * problem->rank;
  solver->method = problem->method;
  solver->constants = plt_bld_constants (problem);
  solver->stopping = problem->stopping;
  memcpy (solver->alpha, problem->prior.alpha, problem->x.n_rows * sizeof (double));
  if (plt_team_shard (problem->team) == 0)
    memcpy (solver->beta, problem->prior.beta, problem->rank * sizeof (double));
  for (size_t i = 0; problem->fixed_w != NULL && i < problem->x.n_rows * problem->rank; i++)
    solver->fixed_minus[i] = plt_bld_fixed_minus (problem->fixed_w[i]);
  plt_bld_allocation_fill (&solver->allocation, problem);
  return solver;
}

static bool
evaluate_gamma (PltDevice *device, const double *x, size_t n, double *digamma, double *log_gamma,
                GError **error)
{
#pragma omp simd
  for (size_t i = 0; i < n; i++)
    {
      digamma[i] = plt_real_digamma_1p ((real) x[i]) - 1 / x[i];
      log_gamma[i] = plt_log_gamma (x[i]);
    }
  return true;
}

const PltBldOps PLT_VARIANT (plt_bld_ops) = {
  .create = create_solver,
  .advance = advance_solver,
  .read_posterior = read_posterior,
  .read_allocation = read_allocation,
  .free = free_solver,
  .evaluate_gamma = evaluate_gamma,
};
