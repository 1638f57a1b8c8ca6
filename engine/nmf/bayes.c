#include "nmf/bayes.h"

#include "nmf/gibbs.h"
#include "shared/bld/problem.h"

#define TYPICAL_ITERATIONS 1000
#define OBJECTIVE_INTERVAL 10

/* A row with no counts and no prior weight has no say in the rest, as if it were not there. */
#define UNOBSERVED_ALPHA 1e-12

typedef struct
{
  const PltBldOps *ops;
  PltBldSolver *solver;
} Solving;

static PltBldMethod
find_method (const PltNmfOptions *options)
{
  if (options->solver == PLT_NMF_SOLVER_BLD_MULT)
    return PLT_BLD_MULT;
  return options->solver == PLT_NMF_SOLVER_VB ? PLT_BLD_VB : PLT_BLD_MIRROR;
}

/* Returns: (transfer full): a copy of the @n @given weights, or else @value as often. */
static double *
list_weights (const double *given, double value, size_t n)
{
  double *values = g_new (double, n);

  for (size_t i = 0; i < n; i++)
    values[i] = given != NULL ? given[i] : value;
  return values;
}

/* S, and the margins with their tables. */
static double
estimate_solver_bytes (const PltBldProblem *problem, PltPrecision precision)
{
  const size_t value_bytes = precision == PLT_FLOAT32 ? sizeof (float) : sizeof (double);

  return (double) plt_bld_n_fibres (&problem->x) * (double) (problem->rank * value_bytes)
         + (double) (4 * (problem->x.n_rows + problem->x.n_columns) * problem->rank
                     * sizeof (double));
}

static PltCost
estimate_cost (const PltBldProblem *problem, size_t n_fits, PltPrecision precision)
{
  const double n_entries = (double) plt_bld_n_fibres (&problem->x) * (double) problem->rank;
  const double n_iterations =
      (double) (problem->stopping.tolerance > 0
                    ? MIN (problem->stopping.last_iteration, TYPICAL_ITERATIONS)
                    : problem->stopping.last_iteration)
      * (double) n_fits;

  return (PltCost){
    .one_core_seconds = n_iterations * n_entries * 3e-9,
    .max_threads = 1 + (int64_t) (n_entries / 2e4),
    .gpu_seconds = n_iterations * (2e-5 + n_entries * 1e-11),
    .gpu_kernel_seconds = n_iterations * n_entries * 1e-11,
    /* A card pads the rank, and holds X too. */
    .gpu_bytes = 2 * estimate_solver_bytes (problem, precision),
  };
}

static bool
advance_solver (void *data, PltAdvance *advance, GError **error)
{
  const Solving *solving = data;

  return solving->ops->advance (solving->solver, advance, error);
}

static bool
solve (PltNmfFit *fit, const PltBldProblem *problem, GError **error)
{
  const PltPrecision precision = plt_job_precision (fit->job);
  PltDevice *device =
      plt_job_open_device (fit->job, estimate_cost (problem, fit->n_fits, precision), error);

  if (device == NULL)
    return false;

  if (!plt_nmf_fit_require_memory (fit, 1, device, estimate_solver_bytes (problem, precision),
                                   error))
    return false;

  const PltBldOps *ops = device->solvers[precision]->bld;
  Solving solving = { ops, ops->create (device, problem, error) };

  if (solving.solver == NULL)
    return false;

  g_autofree double *a = g_new (double, fit->split.n_rows * fit->rank);
  g_autofree double *b = g_new (double, fit->x.n_columns * fit->rank);
  PltBldPosterior posterior = { .a = a + fit->split.first_row * fit->rank, .b = b };
  const bool ok = plt_nmf_fit_iterate (fit, advance_solver, &solving, error)
                  && ops->read_posterior (solving.solver, &posterior, error)
                  && plt_nmf_join_rows (fit->split, fit->x.n_rows, a, fit->rank, error);

  ops->free (solving.solver);
  if (ok)
    {
      PltBldProblem whole = *problem;

      whole.x.n_rows = fit->split.n_rows;
      plt_bld_add_means (&whole, a, b, fit->w, fit->h);
      fit->objective = posterior.objective;
    }
  return ok;
}

/* Sets the fit's W to @given, with each column scaled to sum to 1. */
static void
hold_w (PltNmfFit *fit, const double *given)
{
  for (size_t k = 0; k < fit->rank; k++)
    {
      double sum = 0;

      for (size_t i = 0; i < fit->split.n_rows; i++)
        sum += given[i * fit->rank + k];
      for (size_t i = 0; sum > 0 && i < fit->split.n_rows; i++)
        fit->w[i * fit->rank + k] = given[i * fit->rank + k] / sum;
    }
}

static void
zero_unobserved (const PltNmfFit *fit, const PltNmfMeans *means)
{
  const size_t m = fit->split.n_rows, n = fit->x.n_columns;

  plt_nmf_zero_unobserved (means, m, n, fit->rank, fit->w, fit->h);
  for (PltNmfBound bound = 0; bound < PLT_NMF_N_BOUNDS; bound++)
    plt_nmf_zero_unobserved (means, m, n, fit->rank, fit->w_bounds[bound], fit->h_bounds[bound]);
}

bool
plt_nmf_fit_bayes (PltNmfFit *fit, const PltNmfData *data, GError **error)
{
  const PltNmfGiven *given = &data->given;
  const PltNmfOptions *options = fit->options;
  const bool samples = options->solver == PLT_NMF_SOLVER_GIBBS;
  g_autofree double *alpha = list_weights (given->alpha, options->prior_alpha, fit->split.n_rows);
  g_autofree double *beta = list_weights (given->beta, options->prior_beta, fit->rank);
  PltBldProblem problem = {
    .method = find_method (options),
    .x = { fit->x.n_rows, fit->x.n_columns, fit->x.row_starts, fit->x.columns,
           fit->x.is_single ? NULL : fit->x.values, fit->x.is_single ? fit->x.values : NULL },
    .rank = fit->rank,
    .prior = { alpha + fit->split.first_row, beta, options->prior_shape, options->prior_rate },
    .stopping = { OBJECTIVE_INTERVAL, options->max_iterations, samples ? 0 : options->tolerance },
    .seed = fit->seed,
    .team = fit->split.team,
    .first_row = fit->split.first_row,
  };

  memset (fit->w, 0, fit->split.n_rows * fit->rank * sizeof (double));
  memset (fit->h, 0, fit->rank * fit->x.n_columns * sizeof (double));
  if (given->w != NULL)
    {
      hold_w (fit, given->w);
      problem.fixed_w = fit->w + fit->split.first_row * fit->rank;
    }
  for (size_t i = 0; fit->census.n_unobserved_rows > 0 && i < fit->split.n_rows; i++)
    if (isnan (data->means.by_row[i]))
      alpha[i] = UNOBSERVED_ALPHA;
  if (!(samples ? plt_nmf_sample (fit, &problem, error) : solve (fit, &problem, error)))
    return false;
  if (fit->census.n_missing > 0)
    zero_unobserved (fit, &data->means);
  return true;
}
