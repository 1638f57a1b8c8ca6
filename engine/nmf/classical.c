#include "nmf/classical.h"

#include "cpu/device.h"
#include "nmf/results.h"
#include "nmf/start-columns.h"
#include "shared/nmf/ops.h"

#include <float.h>
#include <glib/gi18n.h>

/* Rough figures, to pick the device and the size of a batch. */
#define TYPICAL_HALS_ITERATIONS 200
#define TYPICAL_MU_ITERATIONS 1000
#define EXTRAPOLATED_SHARE 0.4
#define CORE_OPERATIONS_PER_SECOND 3e10
#define GPU_OPERATIONS_PER_SECOND 1e13
#define GPU_LAUNCH_SECONDS 5e-5
#define GPU_FACTOR_COPIES 8
#define OPERATIONS_PER_THREAD 2e6
#define SPARSE_ENTRY_COST 4

/* Stop waits for one iteration of a batch, and loses the fits of it that have not halted. */
#define BATCH_ITERATION_SECONDS 0.1
#define FITS_PER_THREAD 4
#define BATCH_FACTOR_ENTRIES (1 << 25)

/* What an entry of a factor may take, with its padding and its sums, and room to spare for X. */
#define FACTOR_ENTRY_BYTES 128

/* The least entry of multiplicative updates, against a typical one. From there it can grow back
 * within some hundreds of iterations. */
#define LEAST_ENTRY 1e-12

static double
count_operations (const PltNmfFit *fit)
{
  const double beta = fit->options->beta;
  const bool skips_zeros = fit->x.row_starts != NULL && fit->x.unlisted == 0 && !fit->holds_out
                           && (beta == 1 || beta == 2);
  const double n_entries = skips_zeros ? SPARSE_ENTRY_COST * (double) plt_nmf_n_values (&fit->x)
                                       : (double) fit->x.n_rows * (double) fit->x.n_columns;

  return 2 * n_entries * (double) (beta == 2 ? fit->rank + 4 : 2 * fit->rank + 16);
}

static double
guess_iterations (const PltNmfOptions *options)
{
  const double typical =
      (options->solver == PLT_NMF_SOLVER_HALS ? TYPICAL_HALS_ITERATIONS : TYPICAL_MU_ITERATIONS)
      * (options->extrapolation == PLT_NMF_EXTRAPOLATES ? EXTRAPOLATED_SHARE : 1);

  if (!options->gave_max_iterations)
    return typical;

  const double limit = (double) options->max_iterations;
  return options->tolerance == 0 ? limit : fmin (limit, typical);
}

/* X can cross to a card in bands of rows, but for HALS with gaps, which has its residuals too. */
static double
count_least_gpu_bytes (const PltNmfFit *fit)
{
  const double n_rows = (double) fit->x.n_rows, n_columns = (double) fit->x.n_columns;
  const bool holds_all =
      fit->options->solver == PLT_NMF_SOLVER_HALS && (fit->holds_out || fit->census.n_missing > 0);

  return (double) plt_nmf_value_bytes (&fit->x)
         * (GPU_FACTOR_COPIES * (n_rows + n_columns) * (double) fit->rank
            + (holds_all ? 2 * n_rows * n_columns : 0));
}

static PltDevice *
open_device (const PltNmfFit *fit, GError **error)
{
  const double n_iterations = guess_iterations (fit->options);
  const double operations = count_operations (fit) * (double) fit->n_fits;
  const PltCost cost = {
    .one_core_seconds = n_iterations * operations / CORE_OPERATIONS_PER_SECOND,
    .max_threads = (int64_t) MAX (operations / OPERATIONS_PER_THREAD, (double) fit->n_fits),
    .gpu_seconds = n_iterations * (operations / GPU_OPERATIONS_PER_SECOND + GPU_LAUNCH_SECONDS),
    .gpu_kernel_seconds = n_iterations * operations / GPU_OPERATIONS_PER_SECOND,
    .gpu_bytes = count_least_gpu_bytes (fit),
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

/* What the solver's W and H are the user's times. Their product is X's scale. */
typedef struct
{
  double w, h;
} FactorScales;

/* Returns: the power of 2 that brings the largest of @entries near @size. */
static double
scale_to (double size, const double *entries, size_t n)
{
  double largest = 0;

  for (size_t i = 0; i < n; i++)
    largest = fmax (largest, entries[i]);
  return largest > 0 ? exp2 (round (log2 (size / largest))) : 1;
}

static double
typical_factor_entry (const PltNmfFit *fit)
{
  return sqrt (fit->census.sum / (double) fit->census.n_positive * fit->scale);
}

/* Both factors are to be of the typical size, whatever the units of one that is given. */
static FactorScales
choose_factor_scales (const PltNmfFit *fit, const PltNmfGiven *given)
{
  const double size = typical_factor_entry (fit);
  double w_scale = sqrt (fit->scale);

  if (given->w != NULL)
    w_scale = scale_to (size, given->w, fit->split.n_rows * fit->rank);
  else if (given->h != NULL)
    w_scale = fit->scale / scale_to (size, given->h, fit->rank * fit->x.n_columns);
  return (FactorScales){ w_scale, fit->scale / w_scale };
}

/* With X times @scale, the divergence grows by scale^beta. A penalty on entries that have grown by
 * @entry_scale is made to grow alike, so that the minimum stays where it was. */
static PltNmfPenalty
scale_penalty (PltNmfPenalty penalty, double beta, double scale, double entry_scale)
{
  const double growth = pow (scale, beta);

  return (PltNmfPenalty){ penalty.l1 > 0 ? penalty.l1 * growth / entry_scale : 0,
                          penalty.l2 > 0 ? penalty.l2 * growth / entry_scale / entry_scale : 0 };
}

static PltNmfSettings
choose_settings (const PltNmfFit *fit, FactorScales scales)
{
  const double scale = fit->scale;
  const PltNmfOptions *options = fit->options;
  const bool is_hals = options->solver == PLT_NMF_SOLVER_HALS;

  PltNmfSettings settings = {
    .method = is_hals ? PLT_NMF_HALS : PLT_NMF_MU,
    .beta = options->beta,
    .tolerance = options->tolerance,
    .least_entry = is_hals ? 0 : LEAST_ENTRY * typical_factor_entry (fit),
    .fixes_w = options->fixes_w,
    .extrapolates = options->extrapolation == PLT_NMF_EXTRAPOLATES,
  };
  const PltNmfPenalty on_w = { options->l1_w, options->l2_w };
  const PltNmfPenalty on_h = { options->l1_h, options->l2_h };
  const bool is_one_sided = (on_w.l1 + on_w.l2 > 0) != (on_h.l1 + on_h.l2 > 0);

  /* Under KL, L1 can make no zeros, and a length of 1 would only bend the components. */
  settings.penalises_at_unit_length =
      is_one_sided && !settings.fixes_w && !plt_nmf_l1_only_rescales (options);
  if (settings.penalises_at_unit_length)
    scales = (FactorScales){ scale, scale };
  settings.penalties[PLT_NMF_W] = scale_penalty (on_w, settings.beta, scale, scales.w);
  settings.penalties[PLT_NMF_H] = scale_penalty (on_h, settings.beta, scale, scales.h);
  return settings;
}

typedef struct
{
  PltNmfFit *fits;
  const PltNmfGiven *given;
  FactorScales scales;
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
starts_from_nndsvda (const PltNmfFit *fit)
{
  return fit->restart == PLT_NMF_DEFAULT_START || fit->options->init == PLT_NMF_INIT_NNDSVDA;
}

static bool
start_at_random (const PltNmfBeginning *start, double beta, uint64_t seed, PltNmfSketch *sketch,
                 GError **error)
{
  if (beta != 2)
    {
      plt_nmf_start_at_random (start, 1, seed);
      return true;
    }
  if (sketch->columns == NULL && !plt_nmf_sketch (&start->data, start->rank, sketch, error))
    return false;
  plt_nmf_start_from_columns (start, sketch, seed);
  return true;
}

static void
raise_to (double *entries, size_t n, double least)
{
  for (size_t i = 0; i < n; i++)
    entries[i] = entries[i] > least ? entries[i] : least;
}

/* @sketch takes passes over X, and so is made only when a start first needs it. */
static bool
make_start (const Batch *batch, const PltNmfFit *fit, PltNmfSketch *sketch, GError **error)
{
  const PltNmfGiven *given = batch->given;
  const PltNmfSettings *settings = &batch->problem.settings;
  const bool fills_zeros = given->rank == 0 && starts_from_nndsvda (fit);
  const bool has_unobserved = fit->census.n_unobserved_rows + fit->census.n_unobserved_columns > 0;
  const PltNmfBeginning start = { { plt_job_cpu (fit->job), fit->x, fit->split,
                                    fit->census.mean * fit->scale,
                                    batch->problem.has_missing ? NULL : fit->resident },
                                  fit->rank,
                                  fit->w,
                                  fit->h };
  bool ok = true;

  if (given->rank > 0)
    ok = plt_nmf_start_from_given (&start, given->w, batch->scales.w, given->h, batch->scales.h,
                                   error);
  else if (fills_zeros || fit->options->init == PLT_NMF_INIT_NNDSVD)
    ok = plt_nmf_start_from_svd (&start, error);
  else
    ok = start_at_random (&start, settings->beta, fit->seed, sketch, error);
  if (!ok)
    return false;

  if (fills_zeros)
    plt_nmf_start_fill_zeros (&start, fit->means);
  if (!settings->fixes_w)
    raise_to (fit->w, fit->split.n_rows * fit->rank, settings->least_entry);
  raise_to (fit->h, fit->rank * fit->x.n_columns, settings->least_entry);

  /* No step moves these, so they would keep whatever the start gave them. */
  if (has_unobserved)
    plt_nmf_zero_unobserved (fit->means, fit->split.n_rows, fit->x.n_columns, fit->rank,
                             settings->fixes_w ? NULL : fit->w, fit->h);
  return true;
}

static double *
own_rows_of_w (const PltNmfFit *fit)
{
  return fit->w + fit->split.first_row * fit->rank;
}

/* On the CPU: the factors, their sums and their earlier copies for each start, and the columns of a
 * sparse X. */
static double
estimate_solver_bytes (const PltNmfProblem *problem)
{
  const PltNmfMatrix *x = &problem->x;
  const size_t value_bytes = plt_nmf_value_bytes (x);
  const size_t n_entries = (x->n_rows + x->n_columns) * problem->rank * problem->n_starts;

  return (double) ((4 + problem->settings.extrapolates) * n_entries * value_bytes
                   + (x->row_starts != NULL
                          ? plt_nmf_n_values (x) * (value_bytes + sizeof (uint32_t))
                          : 0));
}

/* If the solver has no room beside the resident X, it is left to bring X in by parts. */
static void *
create_where_it_fits (const Batch *batch, PltDevice *device, PltNmfProblem problem, GError **error)
{
  PltNmfResident *resident = batch->fits->resident;
  GError *failure = NULL;

  problem.resident = resident->x;
  if (problem.resident != NULL)
    {
      void *solver = batch->ops->create (device, &problem, &failure);

      if (solver != NULL || !plt_nmf_lacks_only_room (failure, error))
        return solver;
      plt_nmf_resident_clear (resident);
      problem.resident = NULL;
    }
  return batch->ops->create (device, &problem, error);
}

static bool
create_solver (Batch *batch, PltDevice *device, GError **error)
{
  const PltNmfFit *fits = batch->fits;
  PltNmfProblem problem = batch->problem;
  PltNmfStart starts[PLT_NMF_MAX_STARTS];
  g_auto (PltNmfSketch) sketch = { 0 };

  if (!plt_nmf_fit_require_memory (fits, problem.n_starts, device, estimate_solver_bytes (&problem),
                                   error)
      || !plt_nmf_resident_place (fits->resident, device, batch->ops, &fits->x, error))
    return false;
  for (size_t i = 0; i < problem.n_starts; i++)
    {
      if (!make_start (batch, &fits[i], &sketch, error))
        return false;
      starts[i] = (PltNmfStart){ own_rows_of_w (&fits[i]), fits[i].h };
    }

  problem.starts = starts;
  batch->solver = create_where_it_fits (batch, device, problem, error);
  if (batch->solver != NULL && fits->n_done == 0 && batch->ops->count_bands != NULL
      && batch->ops->count_bands (batch->solver) > 1)
    plt_job_notice (
        fits->job,
        _ ("The matrix does not fit the GPU, so it passes through in %zu panels at every "
           "iteration, which is much slower."),
        batch->ops->count_bands (batch->solver));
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

/* An entry that is held at the least stands for 0. */
static void
zero_least (double *entries, size_t n, double least)
{
  for (size_t i = 0; i < n; i++)
    entries[i] = entries[i] <= least * (1 + FLT_EPSILON) ? 0 : entries[i];
}

static bool
collect (const Batch *batch, GError **error)
{
  const PltNmfSettings *settings = &batch->problem.settings;

  for (size_t i = 0; i < batch->problem.n_starts; i++)
    {
      PltNmfFit *fit = &batch->fits[i];
      PltNmfScore score;

      if (!batch->ops->score (batch->solver, i, &score, error)
          || !batch->ops->read_factors (batch->solver, i, own_rows_of_w (fit), fit->h, error)
          || !plt_nmf_join_rows (fit->split, fit->x.n_rows, fit->w, fit->rank, error))
        return false;
      fit->objective = unscale_objective (batch, score.objective);
      if (!settings->fixes_w)
        zero_least (fit->w, fit->split.n_rows * fit->rank, settings->least_entry);
      zero_least (fit->h, fit->rank * fit->x.n_columns, settings->least_entry);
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

  const FactorScales scales = choose_factor_scales (fits, given);
  Batch batch = {
    .fits = fits,
    .given = given,
    .scales = scales,
    .problem = { .x = fits->x,
                 .rank = fits->rank,
                 .n_starts = n_fits,
                 .settings = choose_settings (fits, scales),
                 .has_missing = fits->census.n_missing > 0,
                 .products = plt_job_products (fits->job),
                 .team = fits->split.team },
    .ops = device->solvers[plt_job_precision (fits->job)]->nmf,
  };

  if (!create_solver (&batch, device, error))
    return false;

  const bool ok =
      plt_nmf_fits_iterate (fits, n_fits, advance_batch, &batch, error) && collect (&batch, error);
  batch.ops->free (batch.solver);
  return ok;
}
