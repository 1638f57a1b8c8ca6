#include "nmf/best-fits.h"

#include "nmf/consensus.h"
#include "nmf/cross-validation.h"
#include "nmf/factors.h"
#include "nmf/held-out.h"
#include "nmf/observed.h"
#include "nmf/residuals.h"
#include "nmf/stability.h"

#include <glib/gi18n.h>

/* The run's matrix with a row for each finished fit. */
#define FITS "fits"

/* The run's matrix for plt_nmf_score_folds(). */
#define FOLDS "folds"

/* A rank's matrix of plt_nmf_restarts_new(). It is large, so only a stopped run has it. */
#define RESTARTS "restarts"

enum
{
  FIT_RANK,
  FIT_NUMBER,
  FIT_HOLDS_OUT,
  FIT_SCORE, /* A restart's objective, or a held-out fit's error. */
  N_FIT_COLUMNS
};

static const char *const fit_columns[N_FIT_COLUMNS] = { "rank", "number", "holds_out", "score" };

struct PltNmfBestFits
{
  PltJob *job;
  const PltNmfOptions *options;
  const PltNmfData *data;
  PltMatrix *fits, *folds, *ranks;
  bool has_kept_x;

  size_t n_compared; /* The columns of X that consensus works on; 0 without restarts. */
  size_t *compared;

  /* Of the open rank. */
  size_t rank;
  double *row;
  PltMatrix *clusters, *restarts;
  PltMatrix *w; /* Of the best fit, if there are restarts to compare with it. */
};

/* Takes @matrix, and adds to it the rows of @earlier, which may be NULL. */
static PltMatrix *
carry_on (PltMatrix *matrix, const PltMatrix *earlier)
{
  if (earlier != NULL)
    plt_matrix_append (matrix, earlier);
  return matrix;
}

/* An older run lacks the last columns. */
static PltMatrix *
carry_on_ranks (const PltMatrix *earlier)
{
  PltMatrix *ranks = plt_nmf_ranks_new ();

  for (size_t i = 0; earlier != NULL && i < earlier->n_rows; i++)
    {
      double *row = plt_matrix_add_row (ranks, plt_matrix_label (earlier, i));

      for (PltNmfRankColumn column = 0; column < PLT_NMF_N_RANK_COLUMNS; column++)
        row[column] = plt_nmf_rank_value (earlier, i, column);
    }
  return ranks;
}

static const PltMatrix *
find_earlier (const PltNmfBestFits *best_fits, const char *name)
{
  const PltRun *earlier = plt_job_earlier (best_fits->job);

  return earlier != NULL ? plt_nmf_result (earlier, name, best_fits->rank) : NULL;
}

static void
pick_compared_columns (PltNmfBestFits *best_fits)
{
  const size_t n_columns = best_fits->data->x.n_columns;

  best_fits->n_compared = MIN (n_columns, best_fits->options->n_consensus_columns);
  best_fits->compared =
      plt_nmf_subsample (n_columns, best_fits->n_compared, best_fits->options->common.seed);
  if (best_fits->n_compared < n_columns)
    plt_job_notice (best_fits->job, _ ("Consensus is measured on a random %zu of the %zu columns."),
                    best_fits->n_compared, n_columns);
}

PltNmfBestFits *
plt_nmf_best_fits_new (PltJob *job, const PltNmfOptions *options, const PltNmfData *data)
{
  const PltRun *earlier = plt_job_earlier (job);
  PltNmfBestFits *best_fits = g_new0 (PltNmfBestFits, 1);

  best_fits->job = job;
  best_fits->options = options;
  best_fits->data = data;
  best_fits->has_kept_x = earlier != NULL && plt_run_file (earlier, PLT_NMF_OBSERVED) != NULL;
  best_fits->fits = carry_on (plt_matrix_new (N_FIT_COLUMNS, fit_columns, NULL),
                              earlier != NULL ? plt_run_matrix (earlier, FITS) : NULL);
  best_fits->folds = carry_on (plt_matrix_new (1 + plt_nmf_count_pools (&data->x), NULL, NULL),
                               earlier != NULL ? plt_run_matrix (earlier, FOLDS) : NULL);
  best_fits->ranks =
      carry_on_ranks (earlier != NULL ? plt_run_matrix (earlier, PLT_NMF_RANKS) : NULL);
  if (best_fits->options->n_restarts > 1)
    pick_compared_columns (best_fits);
  return best_fits;
}

void
plt_nmf_best_fits_free (PltNmfBestFits *best_fits)
{
  plt_matrix_free (best_fits->fits);
  plt_matrix_free (best_fits->folds);
  plt_matrix_free (best_fits->ranks);
  plt_matrix_free (best_fits->restarts);
  plt_matrix_free (best_fits->w);
  plt_matrix_free (best_fits->clusters);
  g_free (best_fits->compared);
  g_free (best_fits);
}

const PltMatrix *
plt_nmf_best_fits_ranks (const PltNmfBestFits *best_fits)
{
  return best_fits->ranks;
}

static const double *
find_fit (const PltNmfBestFits *best_fits, size_t rank, int64_t number, bool holds_out)
{
  for (size_t i = best_fits->fits->n_rows; i-- > 0;)
    {
      const double *fit = plt_matrix_row (best_fits->fits, i);

      if (fit[FIT_RANK] == (double) rank && fit[FIT_NUMBER] == (double) number
          && fit[FIT_HOLDS_OUT] == holds_out)
        return fit;
    }
  return NULL;
}

bool
plt_nmf_best_fits_has (const PltNmfBestFits *best_fits, size_t rank, int64_t number, bool holds_out)
{
  return find_fit (best_fits, rank, number, holds_out) != NULL;
}

static void
store_ranks (const PltNmfBestFits *best_fits)
{
  plt_job_add_rows (best_fits->job, PLT_NMF_RANKS, plt_matrix_copy (best_fits->ranks),
                    PLT_ROWS_REPLACE);
}

/* A fit that was stopped begins again, and so must its curve. */
static void
drop_unfinished_curves (const PltNmfBestFits *best_fits, const PltMatrix *curves)
{
  g_autoptr (PltMatrix) kept = plt_matrix_new_like (curves);

  for (size_t i = 0; i < curves->n_rows; i++)
    {
      const double *point = plt_matrix_row (curves, i);

      if (plt_nmf_best_fits_has (best_fits, best_fits->rank, (int64_t) point[PLT_NMF_CURVE_RESTART],
                                 false))
        memcpy (plt_matrix_add_row (kept, NULL), point, curves->n_columns * sizeof (double));
    }
  if (kept->n_rows < curves->n_rows)
    plt_nmf_add_result (best_fits->job, PLT_NMF_CURVES, best_fits->rank, g_steal_pointer (&kept),
                        PLT_ROWS_REPLACE);
}

static void
add_rank_row (PltNmfBestFits *best_fits)
{
  g_autofree char *label = g_strdup_printf ("rank %zu", best_fits->rank);
  double *row = plt_matrix_add_row (best_fits->ranks, label);

  for (size_t column = 0; column < PLT_NMF_N_RANK_COLUMNS; column++)
    row[column] = column == PLT_NMF_RANK ? (double) best_fits->rank : NAN;
  store_ranks (best_fits);
}

void
plt_nmf_best_fits_open_rank (PltNmfBestFits *best_fits, size_t rank)
{
  const size_t index = rank - best_fits->options->ranks.first;

  best_fits->rank = rank;
  if (index == best_fits->ranks->n_rows)
    add_rank_row (best_fits);
  best_fits->row = best_fits->ranks->values + index * PLT_NMF_N_RANK_COLUMNS;

  plt_matrix_free (best_fits->clusters);
  best_fits->clusters = carry_on (plt_matrix_new (best_fits->n_compared, NULL, NULL),
                                  find_earlier (best_fits, PLT_NMF_CLUSTERS));
  plt_matrix_free (best_fits->restarts);
  best_fits->restarts =
      carry_on (plt_nmf_restarts_new (plt_array_n_all_rows (best_fits->data->array), rank),
                find_earlier (best_fits, RESTARTS));
  g_clear_pointer (&best_fits->w, plt_matrix_free);

  const PltMatrix *curves = find_earlier (best_fits, PLT_NMF_CURVES);
  if (curves != NULL)
    drop_unfinished_curves (best_fits, curves);
}

static void
enter_fit (PltNmfBestFits *best_fits, const PltNmfFit *fit, double score)
{
  PltMatrix *entry = plt_matrix_new_like (best_fits->fits);
  double *row = plt_matrix_add_row (entry, NULL);

  row[FIT_RANK] = (double) fit->rank;
  row[FIT_NUMBER] = (double) fit->restart;
  row[FIT_HOLDS_OUT] = fit->holds_out;
  row[FIT_SCORE] = score;
  plt_matrix_append (best_fits->fits, entry);
  plt_job_add_rows (best_fits->job, FITS, entry, PLT_ROWS_APPEND);
}

static void
enter_clusters (PltNmfBestFits *best_fits, const PltNmfFit *fit)
{
  const size_t n = fit->x.n_columns;
  PltMatrix *entry = plt_matrix_new_like (best_fits->clusters);
  double *labels = plt_matrix_add_row (entry, NULL);

  for (size_t i = 0; i < best_fits->n_compared; i++)
    {
      const double *weights = fit->h + best_fits->compared[i];
      size_t largest = 0;

      for (size_t k = 1; k < fit->rank; k++)
        if (weights[k * n] > weights[largest * n])
          largest = k;
      labels[i] = (double) largest;
    }
  plt_matrix_append (best_fits->clusters, entry);
  plt_nmf_add_result (best_fits->job, PLT_NMF_CLUSTERS, fit->rank, entry, PLT_ROWS_APPEND);
}

/* A tie goes to the earlier restart, so that the order in which fits finish has no say. */
static bool
is_best_so_far (const PltNmfBestFits *best_fits, const PltNmfFit *fit)
{
  const double *best = best_fits->row;
  const double sign = plt_nmf_is_bayesian (best_fits->options) ? -1 : 1;

  if (isnan (best[PLT_NMF_OBJECTIVE]) || best_fits->options->selects)
    return true;
  if (fit->is_finished == (bool) isnan (best[PLT_NMF_HALT]))
    return fit->is_finished;
  if (fit->objective == best[PLT_NMF_OBJECTIVE])
    return (double) fit->restart < best[PLT_NMF_BEST_RESTART];
  return sign * fit->objective < sign * best[PLT_NMF_OBJECTIVE];
}

void
plt_nmf_best_fits_add_restarts (PltNmfBestFits *best_fits, PltNmfFit *fits, size_t n_fits)
{
  const PltNmfFit *best = NULL;
  double *row = best_fits->row;

  for (PltNmfFit *fit = fits; fit < fits + n_fits; fit++)
    {
      const size_t n_dead = plt_nmf_normalise (fit);

      if (fit->is_finished)
        enter_fit (best_fits, fit, fit->objective);
      if (fit->is_finished && best_fits->n_compared > 0 && fit->restart != PLT_NMF_DEFAULT_START)
        {
          enter_clusters (best_fits, fit);
          plt_nmf_restarts_add (best_fits->restarts, fit);
        }
      if (!is_best_so_far (best_fits, fit))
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

  g_autofree double *column_errors = g_new (double, best->x.n_columns);
  g_clear_pointer (&best_fits->w, plt_matrix_free);
  plt_nmf_report_factors (best, best_fits->data, best_fits->n_compared > 0 ? &best_fits->w : NULL);
  row[PLT_NMF_RELATIVE_ERROR] = plt_nmf_report_residuals (best, best_fits->data, column_errors);
  if (!best_fits->has_kept_x)
    plt_nmf_keep_observed (best_fits->job, best_fits->data, column_errors);
  best_fits->has_kept_x = true;
  store_ranks (best_fits);
}

void
plt_nmf_best_fits_add_held_out (PltNmfBestFits *best_fits, const PltNmfFit *fit)
{
  if (!fit->is_finished)
    return;
  enter_fit (best_fits, fit, fit->held_out_error);
  if (fit->fold_errors == NULL)
    return;

  PltMatrix *entry = plt_matrix_new_like (best_fits->folds);
  double *row = plt_matrix_add_row (entry, NULL);

  row[0] = (double) fit->rank;
  memcpy (row + 1, fit->fold_errors, (entry->n_columns - 1) * sizeof (double));
  plt_matrix_append (best_fits->folds, entry);
  plt_job_add_rows (best_fits->job, FOLDS, entry, PLT_ROWS_APPEND);
}

/* An empty column belongs to no component, though every restart would label it alike.
 * Returns: (transfer full): the places, among those compared, of the @n others. */
static size_t *
list_clustered (const PltNmfBestFits *best_fits, size_t *n)
{
  const PltNmfMatrix *x = &best_fits->data->x;
  size_t *places = g_new (size_t, best_fits->n_compared);
  g_auto (PltNmfMeans) means = { 0 };

  if (best_fits->data->census.n_empty_columns > 0)
    plt_nmf_find_means (plt_job_cpu (best_fits->job), x, (PltNmfSplit){ .n_rows = x->n_rows },
                        &means, NULL);
  *n = 0;
  for (size_t i = 0; i < best_fits->n_compared; i++)
    if (means.by_column == NULL || means.by_column[best_fits->compared[i]] > 0)
      places[(*n)++] = i;
  return places;
}

static void
find_consensus (const PltNmfBestFits *best_fits)
{
  const size_t n_restarts = best_fits->clusters->n_rows;
  size_t n = 0;
  g_autofree size_t *places = list_clustered (best_fits, &n);

  if (n == 0)
    return;

  g_autofree double *labels = g_new (double, n_restarts *n);
  for (size_t restart = 0; restart < n_restarts; restart++)
    for (size_t i = 0; i < n; i++)
      labels[restart * n + i] = plt_matrix_row (best_fits->clusters, restart)[places[i]];

  g_auto (PltNmfConsensus) consensus = plt_nmf_consensus (labels, n_restarts, n);
  g_autofree const char **names = g_new (const char *, n);

  for (size_t i = 0; i < n; i++)
    names[i] =
        best_fits->data->array->column_labels[best_fits->compared[places[consensus.order[i]]]];

  PltMatrix *ordered = plt_matrix_new (n, names, "column");
  for (size_t i = 0; i < n; i++)
    {
      double *shares = plt_matrix_add_row (ordered, names[i]);

      for (size_t j = 0; j < n; j++)
        shares[j] = consensus.shares[consensus.order[i] * n + consensus.order[j]];
    }
  plt_nmf_add_result (best_fits->job, PLT_NMF_CONSENSUS, best_fits->rank, ordered,
                      PLT_ROWS_REPLACE);
  best_fits->row[PLT_NMF_COPHENETIC] = consensus.cophenetic;
  best_fits->row[PLT_NMF_DISPERSION] = consensus.dispersion;
}

static void
average_held_out_errors (const PltNmfBestFits *best_fits)
{
  const int64_t n = best_fits->options->n_masks;
  double mean = 0, squares = 0;

  for (int64_t mask = 1; mask <= n; mask++)
    mean += find_fit (best_fits, best_fits->rank, mask, true)[FIT_SCORE] / (double) n;
  for (int64_t mask = 1; mask <= n; mask++)
    squares += pow (find_fit (best_fits, best_fits->rank, mask, true)[FIT_SCORE] - mean, 2);
  best_fits->row[PLT_NMF_HELD_OUT] = mean;
  best_fits->row[PLT_NMF_HELD_OUT_ERROR] = sqrt (squares / (double) (n * (n - 1)));
}

static void
find_stability (const PltNmfBestFits *best_fits)
{
  const PltMatrix *w =
      best_fits->w != NULL ? best_fits->w : find_earlier (best_fits, PLT_NMF_FACTOR_W);

  best_fits->row[PLT_NMF_MEAN_STABILITY] =
      plt_nmf_report_stability (best_fits->job, best_fits->restarts, w);
  if (find_earlier (best_fits, RESTARTS) != NULL)
    plt_nmf_add_result (best_fits->job, RESTARTS, best_fits->rank,
                        plt_matrix_new_like (best_fits->restarts), PLT_ROWS_REPLACE);
}

void
plt_nmf_best_fits_pause (PltNmfBestFits *best_fits)
{
  if (best_fits->restarts->n_rows > 0)
    plt_nmf_add_result (best_fits->job, RESTARTS, best_fits->rank,
                        plt_matrix_copy (best_fits->restarts), PLT_ROWS_REPLACE);
}

void
plt_nmf_best_fits_close_rank (PltNmfBestFits *best_fits)
{
  if (best_fits->n_compared > 0 && isnan (best_fits->row[PLT_NMF_DISPERSION]))
    find_consensus (best_fits);
  if (best_fits->restarts->n_rows > 1)
    find_stability (best_fits);
  if (plt_nmf_is_ranked_by (best_fits->options, PLT_NMF_BY_HELD_OUT))
    average_held_out_errors (best_fits);
  if (plt_nmf_is_ranked_by (best_fits->options, PLT_NMF_BY_CROSS_VALIDATION))
    plt_nmf_score_folds (best_fits->folds, best_fits->ranks,
                         best_fits->rank - best_fits->options->ranks.first + 1);
  if (best_fits->options->solver == PLT_NMF_SOLVER_VB)
    best_fits->row[PLT_NMF_ELBO] = best_fits->row[PLT_NMF_OBJECTIVE];
  store_ranks (best_fits);
}
