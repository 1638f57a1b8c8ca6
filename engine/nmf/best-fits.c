#include "nmf/best-fits.h"

#include "nmf/consensus.h"
#include "nmf/factors.h"
#include "nmf/params.h"

#include <glib/gi18n.h>

/* The run's matrix with a row for each finished fit. */
#define FITS "fits"

enum
{
  FIT_RANK,
  FIT_NUMBER,
  FIT_IS_TRIAL,
  FIT_SCORE, /* A restart's objective, or a trial's held-out error. */
  N_FIT_COLUMNS
};

struct PltNmfBestFits
{
  PltJob *job;
  const PltParams *params;
  const PltNmfData *data;
  PltMatrix *fits, *ranks;

  size_t n_compared; /* The columns of X that consensus works on; 0 without restarts. */
  size_t *compared;

  /* Of the open rank. */
  size_t rank;
  double *row;
  PltMatrix *clusters;
};

/* Takes @matrix, and adds to it the rows of @earlier, which may be NULL. */
static PltMatrix *
carry_on (PltMatrix *matrix, const PltMatrix *earlier)
{
  if (earlier != NULL)
    plt_matrix_append (matrix, earlier);
  return matrix;
}

static void
pick_compared_columns (PltNmfBestFits *ledger)
{
  const size_t n_columns = ledger->data->x.n_columns;

  ledger->n_compared =
      MIN (n_columns, (size_t) plt_params_int (ledger->params, "consensus-columns"));
  ledger->compared =
      plt_nmf_subsample (n_columns, ledger->n_compared, plt_params_int (ledger->params, "seed"));
  if (ledger->n_compared < n_columns)
    plt_job_notice (ledger->job, _ ("Consensus is measured on a random %zu of the %zu columns."),
                    ledger->n_compared, n_columns);
}

PltNmfBestFits *
plt_nmf_best_fits_new (PltJob *job, const PltNmfData *data)
{
  const PltRun *earlier = plt_job_earlier (job);
  PltNmfBestFits *ledger = g_new0 (PltNmfBestFits, 1);

  ledger->job = job;
  ledger->params = plt_job_params (job);
  ledger->data = data;
  ledger->fits = carry_on (plt_matrix_new (N_FIT_COLUMNS, NULL, NULL),
                           earlier != NULL ? plt_run_matrix (earlier, FITS) : NULL);
  ledger->ranks = carry_on (plt_nmf_ranks_new (),
                            earlier != NULL ? plt_run_matrix (earlier, PLT_NMF_RANKS) : NULL);
  if (plt_params_int (ledger->params, "restarts") > 1)
    pick_compared_columns (ledger);
  return ledger;
}

void
plt_nmf_best_fits_free (PltNmfBestFits *ledger)
{
  plt_matrix_free (ledger->fits);
  plt_matrix_free (ledger->ranks);
  plt_matrix_free (ledger->clusters);
  g_free (ledger->compared);
  g_free (ledger);
}

const PltMatrix *
plt_nmf_best_fits_ranks (const PltNmfBestFits *ledger)
{
  return ledger->ranks;
}

static const double *
find_fit (const PltNmfBestFits *ledger, size_t rank, int64_t number, bool is_trial)
{
  for (size_t i = ledger->fits->n_rows; i-- > 0;)
    {
      const double *fit = plt_matrix_row (ledger->fits, i);

      if (fit[FIT_RANK] == (double) rank && fit[FIT_NUMBER] == (double) number
          && fit[FIT_IS_TRIAL] == is_trial)
        return fit;
    }
  return NULL;
}

bool
plt_nmf_best_fits_has (const PltNmfBestFits *ledger, size_t rank, int64_t number, bool is_trial)
{
  return find_fit (ledger, rank, number, is_trial) != NULL;
}

static void
store_ranks (const PltNmfBestFits *ledger)
{
  plt_job_add_rows (ledger->job, PLT_NMF_RANKS, plt_matrix_copy (ledger->ranks), PLT_ROWS_REPLACE);
}

/* A fit that was stopped begins again, and so must its curve. */
static void
drop_unfinished_curves (const PltNmfBestFits *ledger, const PltMatrix *curves)
{
  g_autoptr (PltMatrix) kept = plt_matrix_new_like (curves);

  for (size_t i = 0; i < curves->n_rows; i++)
    {
      const double *point = plt_matrix_row (curves, i);

      if (plt_nmf_best_fits_has (ledger, ledger->rank, (int64_t) point[PLT_NMF_CURVE_RESTART],
                                 false))
        memcpy (plt_matrix_add_row (kept, NULL), point, curves->n_columns * sizeof (double));
    }
  if (kept->n_rows < curves->n_rows)
    plt_nmf_add_result (ledger->job, PLT_NMF_CURVES, ledger->rank, g_steal_pointer (&kept),
                        PLT_ROWS_REPLACE);
}

static void
add_rank_row (PltNmfBestFits *ledger)
{
  g_autofree char *label = g_strdup_printf ("rank %zu", ledger->rank);
  double *row = plt_matrix_add_row (ledger->ranks, label);

  for (size_t column = 0; column < PLT_NMF_N_RANK_COLUMNS; column++)
    row[column] = column == PLT_NMF_RANK ? (double) ledger->rank : NAN;
  store_ranks (ledger);
}

void
plt_nmf_best_fits_open_rank (PltNmfBestFits *ledger, size_t rank)
{
  const PltRun *earlier = plt_job_earlier (ledger->job);
  const PltMatrix *curves = earlier != NULL ? plt_nmf_result (earlier, PLT_NMF_CURVES, rank) : NULL;
  const size_t index = rank - plt_nmf_ranks (ledger->params).first;

  ledger->rank = rank;
  if (index == ledger->ranks->n_rows)
    add_rank_row (ledger);
  ledger->row = ledger->ranks->values + index * PLT_NMF_N_RANK_COLUMNS;

  plt_matrix_free (ledger->clusters);
  ledger->clusters =
      carry_on (plt_matrix_new (ledger->n_compared, NULL, NULL),
                earlier != NULL ? plt_nmf_result (earlier, PLT_NMF_CLUSTERS, rank) : NULL);
  if (curves != NULL)
    drop_unfinished_curves (ledger, curves);
}

static void
enter_fit (PltNmfBestFits *ledger, const PltNmfFit *fit, double score)
{
  PltMatrix *entry = plt_matrix_new_like (ledger->fits);
  double *row = plt_matrix_add_row (entry, NULL);

  row[FIT_RANK] = (double) fit->rank;
  row[FIT_NUMBER] = (double) fit->restart;
  row[FIT_IS_TRIAL] = fit->is_trial;
  row[FIT_SCORE] = score;
  plt_matrix_append (ledger->fits, entry);
  plt_job_add_rows (ledger->job, FITS, entry, PLT_ROWS_APPEND);
}

static void
enter_clusters (PltNmfBestFits *ledger, const PltNmfFit *fit)
{
  const size_t n = fit->x.n_columns;
  PltMatrix *entry = plt_matrix_new_like (ledger->clusters);
  double *labels = plt_matrix_add_row (entry, NULL);

  for (size_t i = 0; i < ledger->n_compared; i++)
    {
      const double *weights = fit->h + ledger->compared[i];
      size_t largest = 0;

      for (size_t k = 1; k < fit->rank; k++)
        if (weights[k * n] > weights[largest * n])
          largest = k;
      labels[i] = (double) largest;
    }
  plt_matrix_append (ledger->clusters, entry);
  plt_nmf_add_result (ledger->job, PLT_NMF_CLUSTERS, fit->rank, entry, PLT_ROWS_APPEND);
}

/* A tie goes to the earlier restart, so that the order in which fits finish has no say. */
static bool
is_best_so_far (const PltNmfBestFits *ledger, const PltNmfFit *fit)
{
  const double *best = ledger->row;
  const double sign = plt_nmf_is_bayesian (ledger->params) ? -1 : 1;

  if (isnan (best[PLT_NMF_OBJECTIVE]))
    return true;
  if (fit->is_finished == (bool) isnan (best[PLT_NMF_HALT]))
    return fit->is_finished;
  if (fit->objective == best[PLT_NMF_OBJECTIVE])
    return (double) fit->restart < best[PLT_NMF_BEST_RESTART];
  return sign * fit->objective < sign * best[PLT_NMF_OBJECTIVE];
}

void
plt_nmf_best_fits_add_restarts (PltNmfBestFits *ledger, PltNmfFit *fits, size_t n_fits)
{
  const PltNmfFit *best = NULL;
  double *row = ledger->row;

  for (PltNmfFit *fit = fits; fit < fits + n_fits; fit++)
    {
      const size_t n_dead = plt_nmf_normalise (fit);

      if (fit->is_finished)
        enter_fit (ledger, fit, fit->objective);
      if (fit->is_finished && ledger->n_compared > 0 && fit->restart != PLT_NMF_DEFAULT_START)
        enter_clusters (ledger, fit);
      if (!is_best_so_far (ledger, fit))
        continue;
      best = fit;
      row[PLT_NMF_OBJECTIVE] = fit->objective;
      row[PLT_NMF_BEST_RESTART] = (double) fit->restart;
      row[PLT_NMF_ITERATIONS] = (double) fit->n_iterations;
      row[PLT_NMF_DEAD_COMPONENTS] = (double) n_dead;
      row[PLT_NMF_HALT] = fit->is_finished ? (double) fit->halt : NAN;
    }
  if (best == NULL)
    return;
  plt_nmf_report_factors (best, ledger->data);
  row[PLT_NMF_RELATIVE_ERROR] = plt_nmf_report_residuals (best, ledger->data);
  store_ranks (ledger);
}

void
plt_nmf_best_fits_add_held_out (PltNmfBestFits *ledger, const PltNmfFit *fit)
{
  if (fit->is_finished)
    enter_fit (ledger, fit, fit->held_out_error);
}

/* An empty column belongs to no component, though every restart would label it alike.
 * Returns: (transfer full): the places, among those compared, of the @n others. */
static size_t *
list_clustered (const PltNmfBestFits *ledger, size_t *n)
{
  const PltNmfMatrix *x = &ledger->data->x;
  size_t *places = g_new (size_t, ledger->n_compared);
  g_auto (PltNmfMeans) means = { 0 };

  if (ledger->data->census.n_empty_columns > 0)
    plt_nmf_find_means (x, (PltNmfSplit){ .n_rows = x->n_rows }, &means, NULL);
  *n = 0;
  for (size_t i = 0; i < ledger->n_compared; i++)
    if (means.by_column == NULL || means.by_column[ledger->compared[i]] > 0)
      places[(*n)++] = i;
  return places;
}

static void
find_consensus (const PltNmfBestFits *ledger)
{
  const size_t n_restarts = ledger->clusters->n_rows;
  size_t n = 0;
  g_autofree size_t *places = list_clustered (ledger, &n);

  if (n == 0)
    return;

  g_autofree double *labels = g_new (double, n_restarts *n);
  for (size_t restart = 0; restart < n_restarts; restart++)
    for (size_t i = 0; i < n; i++)
      labels[restart * n + i] = plt_matrix_row (ledger->clusters, restart)[places[i]];

  g_auto (PltNmfConsensus) consensus = plt_nmf_consensus (labels, n_restarts, n);
  g_autofree const char **names = g_new (const char *, n);

  for (size_t i = 0; i < n; i++)
    names[i] = ledger->data->array->column_labels[ledger->compared[places[consensus.order[i]]]];

  PltMatrix *ordered = plt_matrix_new (n, names, "column");
  for (size_t i = 0; i < n; i++)
    {
      double *shares = plt_matrix_add_row (ordered, names[i]);

      for (size_t j = 0; j < n; j++)
        shares[j] = consensus.shares[consensus.order[i] * n + consensus.order[j]];
    }
  plt_nmf_add_result (ledger->job, PLT_NMF_CONSENSUS, ledger->rank, ordered, PLT_ROWS_REPLACE);
  ledger->row[PLT_NMF_COPHENETIC] = consensus.cophenetic;
  ledger->row[PLT_NMF_DISPERSION] = consensus.dispersion;
}

static void
average_trials (const PltNmfBestFits *ledger)
{
  const int64_t n = plt_params_int (ledger->params, "masks");
  double mean = 0, squares = 0;

  for (int64_t mask = 1; mask <= n; mask++)
    mean += find_fit (ledger, ledger->rank, mask, true)[FIT_SCORE] / (double) n;
  for (int64_t mask = 1; mask <= n; mask++)
    squares += pow (find_fit (ledger, ledger->rank, mask, true)[FIT_SCORE] - mean, 2);
  ledger->row[PLT_NMF_HELD_OUT] = mean;
  ledger->row[PLT_NMF_HELD_OUT_ERROR] = sqrt (squares / (double) (n * (n - 1)));
}

void
plt_nmf_best_fits_close_rank (PltNmfBestFits *ledger)
{
  if (ledger->n_compared > 0 && isnan (ledger->row[PLT_NMF_DISPERSION]))
    find_consensus (ledger);
  if (plt_nmf_best_fits_has (ledger, ledger->rank, 1, true))
    average_trials (ledger);
  if (plt_params_is (ledger->params, "solver", "vb"))
    ledger->row[PLT_NMF_ELBO] = ledger->row[PLT_NMF_OBJECTIVE];
  store_ranks (ledger);
}
