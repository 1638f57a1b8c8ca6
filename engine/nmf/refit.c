/* There are three passes over the samples. The first chooses each one's components at one price for
 * all. The second chooses again, with those that other samples used made cheaper. The third does
 * that for resamples of the counts, whose quantiles are the intervals. */
#include "nmf/refit.h"

#include "base/format.h"
#include "cpu/device.h"
#include "nmf/poisson.h"
#include "nmf/results.h"
#include "nmf/subset.h"

#include <glib/gi18n.h>

/* No catalogue is exact, so a component must also gain this much for each count of the sample. */
#define PRICE_PER_COUNT 0.002

#define TAIL 0.025           /* Beyond each end of an interval. */
#define POOR_COSINE 0.9      /* A notice names the samples below it. */
#define SAMPLES_PER_THREAD 8 /* Between two looks at whether to stop. */

typedef enum
{
  SURVEYING,
  CHOOSING,
  RESAMPLING,
} Pass;

/* One thread's. */
typedef struct
{
  PltNmfSubset *subset;
  double *counts, *resample; /* n_rows each */
  double *prices, *amounts;  /* rank each */
  double *draws;             /* rank x n_resamples */
} Worker;

typedef struct
{
  PltNmfFit *fit;
  Worker *workers;
  Pass pass;
  size_t first; /* The sample of task 0. */

  bool *was_used;   /* In the first pass: rank x n_columns, as H. */
  double *n_users;  /* Of each component, in the first pass. */
  double n_counted; /* The samples that used any. */

  PltNmfAgreement *agreements; /* Of each sample. */
  size_t *n_moves;
} Refit;

static void
read_sample (const PltNmfFit *fit, size_t sample, double *counts)
{
  for (size_t i = 0; i < fit->x.n_rows; i++)
    counts[i] = plt_nmf_find_entry (&fit->x, i, sample) / fit->scale;
}

static void
set_prices (const Refit *refit, const Worker *worker, size_t sample, double dispersion)
{
  const PltNmfFit *fit = refit->fit;
  const double n_candidates = (double) fit->rank;
  double total = 0;

  for (size_t i = 0; i < fit->x.n_rows; i++)
    total += fmax (worker->counts[i], 0);
  for (size_t k = 0; k < fit->rank; k++)
    {
      const double n_others = refit->n_users[k] - refit->was_used[k * fit->x.n_columns + sample];
      const double rarity = refit->pass == SURVEYING
                                ? log (n_candidates)
                                : fmax (1, log (refit->n_counted / (n_others + 1 / n_candidates)));

      worker->prices[k] = dispersion * rarity + PRICE_PER_COUNT * total;
    }
}

static int
compare_numbers (const void *a, const void *b)
{
  return (*(const double *) a > *(const double *) b) - (*(const double *) a < *(const double *) b);
}

/* Sorts the @n @draws of one amount, most of which are usually 0. */
static void
sort_draws (double *draws, size_t n)
{
  size_t n_zeros = n;

  for (size_t r = n; r-- > 0;)
    if (draws[r] > 0)
      draws[--n_zeros] = draws[r];
  memset (draws, 0, n_zeros * sizeof (double));
  qsort (draws + n_zeros, n - n_zeros, sizeof (double), compare_numbers);
}

/* The resamples have the sample's @dispersion. Each search begins at the sample's own choice, which
 * an interval always includes. */
static void
resample (const Refit *refit, const Worker *worker, size_t sample, double dispersion)
{
  const PltNmfFit *fit = refit->fit;
  const size_t n = fit->options->n_resamples, n_columns = fit->x.n_columns;
  const size_t n_beyond = (size_t) fmax (TAIL * (double) (n + 1) - 1, 0);
  const PltRandom random = { fit->seed, PLT_RANDOM_NMF_SUBSAMPLE };
  uint64_t index = (uint64_t) sample << 32;

  for (size_t r = 0; r < n; r++)
    {
      for (size_t i = 0; i < fit->x.n_rows; i++)
        worker->resample[i] =
            worker->counts[i] > 0
                ? dispersion * plt_draw_poisson (random, &index, worker->counts[i] / dispersion)
                : worker->counts[i];
      for (size_t k = 0; k < fit->rank; k++)
        worker->amounts[k] = fit->h[k * n_columns + sample];
      plt_nmf_subset_search (worker->subset, worker->resample, worker->prices, worker->amounts);
      for (size_t k = 0; k < fit->rank; k++)
        worker->draws[k * n + r] = worker->amounts[k];
    }
  for (size_t k = 0; k < fit->rank; k++)
    {
      const size_t place = k * n_columns + sample;
      double *draws = worker->draws + k * n;

      sort_draws (draws, n);
      fit->h_bounds[PLT_NMF_LOW][place] = fmin (draws[n_beyond], fit->h[place]);
      fit->h_bounds[PLT_NMF_HIGH][place] = fmax (draws[n - 1 - n_beyond], fit->h[place]);
    }
}

static void
refit_sample (void *data, size_t task, int32_t thread)
{
  const Refit *refit = data;
  const PltNmfFit *fit = refit->fit;
  const Worker *worker = &refit->workers[thread];
  const size_t sample = refit->first + task;

  read_sample (fit, sample, worker->counts);

  const double dispersion = plt_nmf_subset_begin (worker->subset, worker->counts, worker->amounts);
  set_prices (refit, worker, sample, dispersion);
  if (refit->pass == RESAMPLING)
    {
      resample (refit, worker, sample, dispersion);
      return;
    }
  refit->n_moves[sample] =
      plt_nmf_subset_search (worker->subset, worker->counts, worker->prices, worker->amounts);
  refit->agreements[sample] = plt_nmf_subset_judge (worker->subset);
  for (size_t k = 0; k < fit->rank; k++)
    fit->h[k * fit->x.n_columns + sample] = worker->amounts[k];
}

/* Returns: false if it was stopped. */
static bool
make_pass (Refit *refit, const PltDevice *cpu, Pass pass)
{
  static const char *const units[] = {
    [SURVEYING] = N_ ("first pass, sample"),
    [CHOOSING] = N_ ("second pass, sample"),
    [RESAMPLING] = N_ ("intervals of sample"),
  };
  const size_t n = refit->fit->x.n_columns;
  const size_t batch = SAMPLES_PER_THREAD * (size_t) plt_cpu_n_threads (cpu);

  refit->pass = pass;
  for (refit->first = 0; refit->first < n; refit->first += batch)
    {
      const size_t n_tasks = MIN (batch, n - refit->first);

      if ((pass != SURVEYING || refit->first > 0) && plt_job_should_stop (refit->fit->job))
        return false;
      plt_cpu_run (cpu, n_tasks, PLT_CPU_EXACT, refit_sample, refit);
      plt_job_progress (refit->fit->job, units[pass], (int64_t) (refit->first + n_tasks),
                        (int64_t) n);
    }
  return true;
}

static void
count_users (Refit *refit)
{
  const PltNmfFit *fit = refit->fit;

  for (size_t j = 0; j < fit->x.n_columns; j++)
    {
      bool uses_any = false;

      for (size_t k = 0; k < fit->rank; k++)
        {
          const bool is_used = fit->h[k * fit->x.n_columns + j] > 0;

          refit->was_used[k * fit->x.n_columns + j] = is_used;
          refit->n_users[k] += is_used;
          uses_any |= is_used;
        }
      refit->n_counted += uses_any;
    }
}

/* Returns: false if it was stopped. */
static bool
make_passes (Refit *refit, const PltDevice *cpu)
{
  PltNmfFit *fit = refit->fit;

  if (!make_pass (refit, cpu, SURVEYING))
    return false;
  count_users (refit);
  if (!make_pass (refit, cpu, CHOOSING))
    return false;
  if (fit->options->n_resamples == 0)
    return true;
  for (PltNmfBound bound = 0; bound < PLT_NMF_N_BOUNDS; bound++)
    fit->h_bounds[bound] = g_new (double, fit->rank * fit->x.n_columns);
  if (make_pass (refit, cpu, RESAMPLING))
    return true;
  for (PltNmfBound bound = 0; bound < PLT_NMF_N_BOUNDS; bound++)
    g_clear_pointer (&fit->h_bounds[bound], g_free);
  return false;
}

/* Gives the fit the W of @given, with columns that sum to 1.
 * Returns: (transfer full): its transpose. */
static double *
take_catalogue (PltNmfFit *fit, const PltNmfGiven *given)
{
  const size_t n = fit->x.n_rows * fit->rank;
  g_autofree double *sums = g_new0 (double, fit->rank);
  double *components = g_new (double, n);

  for (size_t i = 0; i < n; i++)
    sums[i % fit->rank] += given->w[i];
  for (size_t i = 0; i < n; i++)
    fit->w[i] = given->w[i] > 0 ? given->w[i] / sums[i % fit->rank] : 0;
  plt_nmf_transpose_dense (components, fit->w, fit->x.n_rows, fit->rank);
  return components;
}

static Worker
worker_new (const PltNmfFit *fit, const double *components)
{
  return (Worker){ .subset = plt_nmf_subset_new (components, fit->rank, fit->x.n_rows),
                   .counts = g_new (double, fit->x.n_rows),
                   .resample = g_new (double, fit->x.n_rows),
                   .prices = g_new (double, fit->rank),
                   .amounts = g_new (double, fit->rank),
                   .draws = g_new (double, fit->rank * fit->options->n_resamples) };
}

static void
worker_clear (Worker *worker)
{
  plt_nmf_subset_free (worker->subset);
  g_free (worker->counts);
  g_free (worker->resample);
  g_free (worker->prices);
  g_free (worker->amounts);
  g_free (worker->draws);
}

static void
report (const Refit *refit, const PltNmfData *data)
{
  PltNmfFit *fit = refit->fit;
  PltMatrix *cosines = plt_matrix_new (1, (const char *const[]){ "cosine" }, "sample");
  g_autoptr (GPtrArray) poor = g_ptr_array_new ();

  fit->objective = 0;
  for (size_t j = 0; j < fit->x.n_columns; j++)
    {
      *plt_matrix_add_row (cosines, data->array->column_labels[j]) = refit->agreements[j].cosine;
      fit->objective += refit->agreements[j].divergence;
      fit->n_iterations = MAX (fit->n_iterations, (int64_t) refit->n_moves[j]);
      if (refit->agreements[j].cosine < POOR_COSINE)
        g_ptr_array_add (poor, data->array->column_labels[j]);
    }
  plt_nmf_add_result (fit->job, PLT_NMF_COSINES, fit->rank, cosines, PLT_ROWS_REPLACE);
  if (!fit->is_finished || poor->len == 0)
    return;

  g_autofree char *names = plt_list_names (poor);
  plt_job_notice (fit->job,
                  _ ("The fit has a cosine below %s in %s of the %s samples: %s. They have few "
                     "counts, or components that the catalogue lacks."),
                  plt_format_brief (POOR_COSINE, 2).text, plt_format_count (poor->len).text,
                  plt_format_count (fit->x.n_columns).text, names);
}

bool
plt_nmf_refit_sparsely (PltNmfFit *fit, const PltNmfData *data, GError **error)
{
  const size_t n = fit->x.n_columns, rank = fit->rank;
  const PltCost cost = { .max_threads = (int64_t) n, .gpu_seconds = INFINITY };
  const PltDevice *cpu = plt_job_open_device (fit->job, cost, error);
  if (cpu == NULL)
    return false;

  const size_t n_threads = (size_t) plt_cpu_n_threads (cpu);
  const size_t n_each = rank * (fit->x.n_rows + 3 * rank + fit->options->n_resamples);
  if (!plt_nmf_fit_require_memory (fit, 1 + PLT_NMF_N_BOUNDS, cpu,
                                   (double) (n_threads * n_each * sizeof (double)), error))
    return false;

  g_autofree double *components = take_catalogue (fit, &data->given);
  g_autofree Worker *workers = g_new (Worker, n_threads);
  g_autofree bool *was_used = g_new0 (bool, rank *n);
  g_autofree double *n_users = g_new0 (double, rank);
  g_autofree PltNmfAgreement *agreements = g_new (PltNmfAgreement, n);
  g_autofree size_t *n_moves = g_new0 (size_t, n);
  Refit refit = { fit,
                  workers,
                  .was_used = was_used,
                  .n_users = n_users,
                  .agreements = agreements,
                  .n_moves = n_moves };

  memset (fit->h, 0, rank * n * sizeof (double));
  for (size_t j = 0; j < n; j++)
    agreements[j] = (PltNmfAgreement){ 0, NAN };
  for (size_t thread = 0; thread < n_threads; thread++)
    workers[thread] = worker_new (fit, components);
  fit->is_finished = make_passes (&refit, cpu);
  fit->halt = fit->is_finished ? PLT_HALT_CONVERGED : PLT_HALT_NONE;
  for (size_t thread = 0; thread < n_threads; thread++)
    worker_clear (&workers[thread]);
  report (&refit, data);
  return true;
}
