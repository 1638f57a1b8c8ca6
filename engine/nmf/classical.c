#include "nmf/classical.h"

#include "backend-nmf.h"
#include "cpu/device.h"
#include "nmf/params.h"
#include "nmf/start.h"

#include <glib/gi18n.h>

/* Rough figures, to pick the device and the size of a batch. */
#define TYPICAL_HALS_ITERATIONS 200
#define TYPICAL_MU_ITERATIONS 1000
#define CORE_OPERATIONS_PER_SECOND 3e10
#define GPU_OPERATIONS_PER_SECOND 1e13
#define GPU_LAUNCH_SECONDS 5e-5
#define OPERATIONS_PER_THREAD 2e6
#define SPARSE_ENTRY_COST 4

/* Stop waits for one iteration of a batch, and loses the fits of it that have not halted. */
#define BATCH_ITERATION_SECONDS 0.1
#define FITS_PER_THREAD 4
#define BATCH_FACTOR_ENTRIES (1 << 25)

/* What an entry of a factor may take, with its padding and its sums, and room to spare for X. */
#define FACTOR_ENTRY_BYTES 128

static double
count_operations (const PltNmfFit *fit)
{
  const double beta = plt_nmf_beta (plt_job_params (fit->job));
  const bool skips_zeros = fit->x.row_starts != NULL && fit->x.unlisted == 0 && !fit->is_trial
                           && (beta == 1 || beta == 2);
  const double n_entries = skips_zeros ? SPARSE_ENTRY_COST * (double) plt_nmf_n_values (&fit->x)
                                       : (double) fit->x.n_rows * (double) fit->x.n_columns;

  return 2 * n_entries * (double) (beta == 2 ? fit->rank + 4 : 2 * fit->rank + 16);
}

static double
guess_iterations (const PltParams *params)
{
  const double typical =
      plt_params_is (params, "solver", "hals") ? TYPICAL_HALS_ITERATIONS : TYPICAL_MU_ITERATIONS;

  if (!plt_params_is_given (params, "max-iterations"))
    return typical;

  const double limit = plt_params_real (params, "max-iterations");
  return plt_params_is (params, "tolerance", "0") ? limit : fmin (limit, typical);
}

static PltDevice *
open_device (const PltNmfFit *fit, GError **error)
{
  const double n_iterations = guess_iterations (plt_job_params (fit->job));
  const double operations = count_operations (fit) * (double) fit->n_fits;
  const PltCost cost = {
    .one_core_seconds = n_iterations * operations / CORE_OPERATIONS_PER_SECOND,
    .max_threads = (int64_t) MAX (operations / OPERATIONS_PER_THREAD, (double) fit->n_fits),
    .gpu_seconds = n_iterations * (operations / GPU_OPERATIONS_PER_SECOND + GPU_LAUNCH_SECONDS),
  };

  return plt_job_open_device (fit->job, cost, error);
}

size_t
plt_nmf_plan_classical (const PltNmfFit *fit, GError **error)
{
  const PltDevice *device = open_device (fit, error);
  if (device == NULL)
    return 0;

  const bool is_cpu = g_str_equal (device->id, "cpu");
  const double n_threads = is_cpu ? plt_cpu_n_threads (device) : 0;
  const double rate = is_cpu ? n_threads * CORE_OPERATIONS_PER_SECOND : GPU_OPERATIONS_PER_SECOND;
  const double by_time = BATCH_ITERATION_SECONDS * rate / count_operations (fit);
  const double by_memory =
      (double) MIN (BATCH_FACTOR_ENTRIES, device->memory_bytes / FACTOR_ENTRY_BYTES)
      / (double) ((fit->x.n_rows + fit->x.n_columns) * fit->rank);
  const double wanted = is_cpu ? FITS_PER_THREAD * n_threads : PLT_NMF_MAX_STARTS;

  return (size_t) CLAMP (fmin (wanted, fmin (by_time, by_memory)), 1, PLT_NMF_MAX_STARTS);
}

/* With X times @scale and each factor times its root, the divergence grows by scale^beta. The
 * penalties are made to grow alike, so that the minimum stays where it was. */
static PltNmfPenalty
scale_penalty (const PltParams *params, const char *l1_key, const char *l2_key, double scale)
{
  const double beta = plt_nmf_beta (params);

  return (PltNmfPenalty){ plt_params_real (params, l1_key) * pow (scale, beta - 0.5),
                          plt_params_real (params, l2_key) * pow (scale, beta - 1) };
}

static PltNmfSettings
choose_settings (PltJob *job, double scale)
{
  const PltParams *params = plt_job_params (job);
  const bool is_hals = plt_params_is (params, "solver", "hals");

  plt_job_choose (job, "max-iterations", is_hals ? "50000" : "5000");
  plt_job_choose (job, "tolerance",
                  is_hals && plt_job_precision (job) == PLT_FLOAT32 ? "5e-7" : "1e-7");
  return (PltNmfSettings){
    .method = is_hals ? PLT_NMF_HALS : PLT_NMF_MU,
    .beta = plt_nmf_beta (params),
    .penalties = { [PLT_NMF_W] = scale_penalty (params, "l1-w", "l2-w", scale),
                   [PLT_NMF_H] = scale_penalty (params, "l1-h", "l2-h", scale) },
    .tolerance = plt_params_real (params, "tolerance"),
    .fixes_w = plt_params_switch (params, "fix-w"),
  };
}

typedef struct
{
  PltNmfFit *fits;
  PltNmfProblem problem;
  const PltNmfOps *ops;
  void *solver;
} Batch;

static void
multiply_all (double *values, size_t n, double factor)
{
  for (size_t i = 0; i < n; i++)
    values[i] *= factor;
}

static bool
make_start (const PltNmfFit *fit, const PltNmfGiven *given, GError **error)
{
  const PltParams *params = plt_job_params (fit->job);
  const PltNmfBeginning start = { { plt_job_cpu (fit->job), fit->x, fit->split,
                                    fit->census.mean * fit->scale },
                                  fit->rank,
                                  fit->w,
                                  fit->h };

  if (given->rank > 0)
    return plt_nmf_start_from_given (&start, given->w, given->h, sqrt (fit->scale), error);
  if (!plt_params_is (params, "init", "random"))
    return plt_nmf_start_from_svd (&start, plt_params_is (params, "init", "nndsvda"), error);
  plt_nmf_start_at_random (&start, fit->seed);
  return true;
}

static double *
own_rows_of_w (const PltNmfFit *fit)
{
  return fit->w + fit->split.first_row * fit->rank;
}

/* On the CPU: the factors and their sums for each start, and the columns of a sparse X. */
static double
estimate_solver_bytes (const PltNmfProblem *problem)
{
  const PltNmfMatrix *x = &problem->x;
  const size_t value_bytes = plt_nmf_value_bytes (x);
  const size_t n_entries = (x->n_rows + x->n_columns) * problem->rank * problem->n_starts;

  return (double) (3 * n_entries * value_bytes
                   + (x->row_starts != NULL
                          ? plt_nmf_n_values (x) * (value_bytes + sizeof (uint32_t))
                          : 0));
}

static bool
create_solver (Batch *batch, PltDevice *device, const PltNmfGiven *given, GError **error)
{
  const PltNmfFit *fits = batch->fits;
  PltNmfProblem problem = batch->problem;
  PltNmfStart starts[PLT_NMF_MAX_STARTS];

  if (!plt_nmf_fit_require_memory (fits, problem.n_starts, device, estimate_solver_bytes (&problem),
                                   error))
    return false;
  for (size_t i = 0; i < problem.n_starts; i++)
    {
      if (!make_start (&fits[i], given, error))
        return false;
      starts[i] = (PltNmfStart){ own_rows_of_w (&fits[i]), fits[i].h };
    }

  problem.starts = starts;
  batch->solver = batch->ops->create (device, &problem, error);
  if (batch->solver != NULL && fits->n_done == 0 && batch->ops->count_panels != NULL
      && batch->ops->count_panels (batch->solver) > 1)
    plt_job_notice (
        fits->job,
        _ ("The matrix does not fit the GPU, so it passes through in %zu panels at every "
           "iteration, which is much slower."),
        batch->ops->count_panels (batch->solver));
  return batch->solver != NULL;
}

static double
unscale_objective (const Batch *batch, double objective)
{
  return objective / pow (batch->fits->scale, batch->problem.settings.beta);
}

static bool
advance_batch (void *data, PltAdvance *advances, GError **error)
{
  const Batch *batch = data;

  if (!batch->ops->advance (batch->solver, advances, error))
    return false;
  for (PltAdvance *advance = advances; advance < advances + batch->problem.n_starts; advance++)
    for (PltPoint *point = advance->points; point < advance->points + advance->n_points; point++)
      point->objective = unscale_objective (batch, point->objective);
  return true;
}

static bool
collect (const Batch *batch, GError **error)
{
  for (size_t i = 0; i < batch->problem.n_starts; i++)
    {
      PltNmfFit *fit = &batch->fits[i];
      PltNmfScore score;

      if (!batch->ops->score (batch->solver, i, &score, error)
          || !batch->ops->read_factors (batch->solver, i, own_rows_of_w (fit), fit->h, error)
          || !plt_nmf_join_rows (fit->split, fit->x.n_rows, fit->w, fit->rank, error))
        return false;
      fit->objective = unscale_objective (batch, score.objective);
      multiply_all (fit->h, fit->rank * fit->x.n_columns, 1 / batch->fits->scale);
    }
  return true;
}

bool
plt_nmf_fit_classical (PltNmfFit *fits, size_t n_fits, const PltNmfGiven *given, GError **error)
{
  PltDevice *device = open_device (fits, error);
  if (device == NULL)
    return false;

  Batch batch = {
    .fits = fits,
    .problem = { .x = fits->x,
                 .rank = fits->rank,
                 .n_starts = n_fits,
                 .settings = choose_settings (fits->job, fits->scale),
                 .has_missing = fits->census.n_missing > 0,
                 .products = plt_job_products (fits->job),
                 .team = fits->split.team },
    .ops = device->solvers[plt_job_precision (fits->job)]->nmf,
  };

  if (!create_solver (&batch, device, given, error))
    return false;

  const bool ok =
      plt_nmf_fits_iterate (fits, n_fits, advance_batch, &batch, error) && collect (&batch, error);
  batch.ops->free (batch.solver);
  return ok;
}
