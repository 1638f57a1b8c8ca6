#include "nmf/results.h"

#include "io/bytes/csv-writer.h"
#include "nmf/component-names.h"
#include "nmf/options.h"

#include <math.h>

const char *const plt_nmf_w_bound_names[] = { "W_low", "W_high" };
const char *const plt_nmf_h_bound_names[] = { "H_low", "H_high" };

PltMatrix *
plt_nmf_ranks_new (void)
{
  static const char *const names[PLT_NMF_N_RANK_COLUMNS] = {
    [PLT_NMF_RANK] = "rank",
    [PLT_NMF_OBJECTIVE] = "objective",
    [PLT_NMF_COPHENETIC] = "cophenetic",
    [PLT_NMF_DISPERSION] = "dispersion",
    [PLT_NMF_HELD_OUT] = "held_out",
    [PLT_NMF_HELD_OUT_ERROR] = "held_out_se",
    [PLT_NMF_ELBO] = "elbo",
    [PLT_NMF_RELATIVE_ERROR] = "relative_error",
    [PLT_NMF_BEST_RESTART] = "best_restart",
    [PLT_NMF_ITERATIONS] = "iterations",
    [PLT_NMF_DEAD_COMPONENTS] = "dead_components",
    [PLT_NMF_HALT] = "halt",
    [PLT_NMF_MEAN_STABILITY] = "stability",
    [PLT_NMF_CV_ERROR] = "cv_error",
    [PLT_NMF_CV_ERROR_SE] = "cv_error_se",
    [PLT_NMF_BEATS_RANK_1] = "beats_rank_1",
  };

  return plt_matrix_new (PLT_NMF_N_RANK_COLUMNS, names, "rank");
}

double
plt_nmf_rank_value (const PltMatrix *ranks, size_t row, PltNmfRankColumn column)
{
  return column < ranks->n_columns ? plt_matrix_row (ranks, row)[column] : NAN;
}

bool
plt_nmf_is_exported (PltNmfRankColumn column)
{
  return column != PLT_NMF_HALT && column != PLT_NMF_BEATS_RANK_1;
}

/* By value, since a list of 50,000 features looks up its matrix for each. */
typedef struct
{
  char text[48];
} StoredName;

static StoredName
stored_name (const char *name, size_t rank)
{
  StoredName stored;

  g_snprintf (stored.text, sizeof stored.text, "%s/%zu", name, rank);
  return stored;
}

const PltMatrix *
plt_nmf_result (const PltRun *run, const char *name, size_t rank)
{
  return plt_run_matrix (run, stored_name (name, rank).text);
}

void
plt_nmf_add_result (PltJob *job, const char *name, size_t rank, PltMatrix *rows, PltRowsFlags flags)
{
  plt_job_add_rows (job, stored_name (name, rank).text, rows, flags);
}

PltMatrix *
plt_nmf_curve_new (void)
{
  static const char *const names[PLT_NMF_N_CURVE_COLUMNS] = { "restart", "iteration", "objective" };

  return plt_matrix_new (PLT_NMF_N_CURVE_COLUMNS, names, NULL);
}

static int
compare_restarts (const void *a, const void *b, void *data)
{
  const double first = ((const double *) a)[PLT_NMF_CURVE_RESTART];
  const double second = ((const double *) b)[PLT_NMF_CURVE_RESTART];

  return (first > second) - (first < second);
}

PltMatrix *
plt_nmf_sorted_curves (const PltRun *run, size_t rank)
{
  const PltMatrix *curves = plt_nmf_result (run, PLT_NMF_CURVES, rank);
  if (curves == NULL || curves->n_rows == 0)
    return NULL;

  PltMatrix *sorted = plt_matrix_new_like (curves);
  plt_matrix_append (sorted, curves);
  g_qsort_with_data (sorted->values, (int) sorted->n_rows, sorted->n_columns * sizeof (double),
                     compare_restarts, NULL); /* Stable. */
  return sorted;
}

static bool
write_objective (const PltRun *run, const PltMatrix *ranks, const char *folder, GError **error)
{
  static const char *const names[] = { "rank", "restart", "iteration", "objective" };
  g_autoptr (PltMatrix) all = plt_matrix_new (G_N_ELEMENTS (names), names, NULL);

  for (size_t i = 0; i < ranks->n_rows; i++)
    {
      const double rank = plt_matrix_row (ranks, i)[PLT_NMF_RANK];
      g_autoptr (PltMatrix) curves = plt_nmf_sorted_curves (run, (size_t) rank);

      for (size_t point = 0; curves != NULL && point < curves->n_rows; point++)
        {
          double *row = plt_matrix_add_row (all, NULL);

          row[0] = rank;
          memcpy (row + 1, plt_matrix_row (curves, point), curves->n_columns * sizeof (double));
        }
    }
  return plt_csv_write_result (all, folder, "objective", error);
}

static bool
is_computed (const PltMatrix *ranks, size_t column)
{
  for (size_t i = 0; i < ranks->n_rows; i++)
    if (!isnan (plt_nmf_rank_value (ranks, i, column)))
      return true;
  return column <= PLT_NMF_OBJECTIVE;
}

static bool
write_ranks (const PltMatrix *ranks, const char *folder, GError **error)
{
  const char *names[PLT_NMF_N_RANK_COLUMNS];
  size_t columns[PLT_NMF_N_RANK_COLUMNS], n_columns = 0;

  for (size_t column = 0; column < PLT_NMF_N_RANK_COLUMNS; column++)
    if (plt_nmf_is_exported (column) && is_computed (ranks, column))
      {
        names[n_columns] = ranks->column_names[column];
        columns[n_columns++] = column;
      }

  g_autoptr (PltMatrix) table = plt_matrix_new (n_columns, names, NULL);
  for (size_t i = 0; i < ranks->n_rows; i++)
    {
      double *row = plt_matrix_add_row (table, NULL);

      for (size_t j = 0; j < n_columns; j++)
        row[j] = plt_matrix_row (ranks, i)[columns[j]];
    }
  return plt_csv_write_result (table, folder, "ranks", error);
}

typedef enum
{
  NO_COMPONENTS,
  COMPONENTS_IN_COLUMNS,
  COMPONENTS_IN_ROWS,
} Layout;

/* Writes @matrix, which may be NULL, with the user's names for its components. */
static bool
write_named (const PltRun *run, const PltMatrix *matrix, Layout layout, const char *folder,
             const char *stem, GError **error)
{
  if (matrix == NULL || layout == NO_COMPONENTS)
    return plt_csv_write_result (matrix, folder, stem, error);

  const bool in_rows = layout == COMPONENTS_IN_ROWS;
  const size_t rank = in_rows ? matrix->n_rows : matrix->n_columns;
  g_autoptr (GPtrArray) names = g_ptr_array_new_null_terminated ((guint) rank, NULL, true);
  PltMatrix named = {
    matrix->n_rows,       matrix->n_columns,     matrix->values, /* Borrowed. */
    matrix->column_names, matrix->label_heading, .row_labels = matrix->row_labels
  };

  for (size_t k = 0; k < rank; k++)
    g_ptr_array_add (names, (char *) plt_nmf_name_component (run, rank, k,
                                                             in_rows ? plt_matrix_label (matrix, k)
                                                                     : matrix->column_names[k]));
  if (in_rows)
    named.row_labels = names;
  else
    named.column_names = (GStrv) names->pdata;
  return plt_csv_write_result (&named, folder, stem, error);
}

/* Each file's stem is the matrix's name and then @suffix. */
static bool
write_rank (const PltRun *run, size_t rank, const char *folder, const char *suffix, GError **error)
{
  const struct
  {
    const char *name;
    Layout layout;
  } files[] = {
    { PLT_NMF_FACTOR_W, COMPONENTS_IN_COLUMNS },
    { PLT_NMF_FACTOR_H, COMPONENTS_IN_ROWS },
    { PLT_NMF_ROW_RESIDUALS, NO_COMPONENTS },
    { PLT_NMF_COLUMN_RESIDUALS, NO_COMPONENTS },
    { PLT_NMF_CONSENSUS, NO_COMPONENTS },
    { PLT_NMF_STABILITY, COMPONENTS_IN_ROWS },
    { PLT_NMF_CONSENSUS_W, COMPONENTS_IN_COLUMNS },
    { plt_nmf_w_bound_names[0], COMPONENTS_IN_COLUMNS },
    { plt_nmf_w_bound_names[1], COMPONENTS_IN_COLUMNS },
    { plt_nmf_h_bound_names[0], COMPONENTS_IN_ROWS },
    { plt_nmf_h_bound_names[1], COMPONENTS_IN_ROWS },
  };

  for (size_t i = 0; i < G_N_ELEMENTS (files); i++)
    {
      g_autofree char *stem = g_strdelimit (g_strconcat (files[i].name, suffix, NULL), "-", '_');

      if (!write_named (run, plt_nmf_result (run, files[i].name, rank), files[i].layout, folder,
                        stem, error))
        return false;
    }
  return true;
}

static bool
write_survey (const PltRun *run, const PltMatrix *ranks, const char *folder, GError **error)
{
  for (size_t i = 0; i < ranks->n_rows; i++)
    {
      const size_t rank = (size_t) plt_matrix_row (ranks, i)[PLT_NMF_RANK];
      g_autofree char *suffix = g_strdup_printf ("_rank%zu", rank);

      if (!write_rank (run, rank, folder, suffix, error))
        return false;
    }
  return write_ranks (ranks, folder, error);
}

bool
plt_nmf_write_results (const PltRun *run, const char *folder, GError **error)
{
  const PltMatrix *ranks = plt_run_matrix (run, PLT_NMF_RANKS);
  const double chosen = plt_record_metric (run->record, "rank");
  const PltNmfOptions options = plt_nmf_options (run->record->params);

  return ranks == NULL
         || (write_objective (run, ranks, folder, error)
             && (isnan (chosen) || write_rank (run, (size_t) chosen, folder, "", error))
             && (!plt_nmf_is_survey (&options) || write_survey (run, ranks, folder, error)));
}
