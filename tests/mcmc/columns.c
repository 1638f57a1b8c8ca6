/* Stored tables are read by the names of their columns, whichever version wrote them. */
#include "figures/mcmc/figures.h"
#include "mcmc/made-up.h"
#include "mcmc/outputs.h"
#include "plot/figure-private.h"
#include "store/history.h"

#include <sqlite3.h>

PLT_DRAW (tenth, draw % 10 == 0)

static PltRun *
diagnose (const char *const *settings)
{
  return plt_diagnose_made_up (
      PLT_VARIABLES (PLT_SOUND ("x"), PLT_SOUND ("y"), PLT_VARIABLE ("divergent__", tenth)),
      PLT_LENGTHS (200, 200), settings);
}

static void
append_file (GString *all, const char *path)
{
  g_autofree char *text = NULL;

  ck_assert (g_file_get_contents (path, &text, NULL, NULL));
  g_string_append (all, text);
}

/* Returns: (transfer full): every result file, cell of the table and figure, as one text. */
static char *
show_everything (const PltRun *run)
{
  const PltPresenter *presenter = plt_presenter_for (run->record->kind);
  g_autoptr (GString) all = g_string_new (NULL);
  /* cairo numbers these through the whole process. */
  g_autoptr (GRegex) ids = g_regex_new ("(surface|image|source)-?[0-9]+", 0, 0, NULL);

  ck_assert (plt_run_write_results (run, plt_test_scratch_path ("."), NULL));
  for (const char *const *name = run->record->kind->result_files; *name != NULL; name++)
    if (!g_str_equal (*name, "bounds.csv")) /* These draws have none. */
      append_file (all, plt_test_scratch_path (*name));
  for (size_t column = 0; presenter->lists[0]->columns[column].heading != NULL; column++)
    {
      g_autofree char *cell = presenter->lists[0]->cell (PLT_NO_PICKS (run), 1, column);

      g_string_append (all, cell);
    }
  for (const PltFigureSpec *spec = presenter->figures; spec->key != NULL; spec++)
    {
      g_autoptr (PltFigure) figure = spec->build (run, 1);

      ck_assert (plt_figure_export (figure, PLT_EXPORT_SVG, PLT_TWO_COLUMNS_MM,
                                    plt_test_scratch_path ("figure.svg"), NULL));
      append_file (all, plt_test_scratch_path ("figure.svg"));
    }
  return g_regex_replace_literal (ids, all->str, -1, 0, "", 0, NULL);
}

static bool
has_named_columns (const char *table)
{
  return !g_str_equal (table, PLT_MCMC_TRACES) && !g_str_equal (table, PLT_MCMC_ACF);
}

static int
compare_names (const void *a, const void *b, void *names)
{
  return strcmp (((char **) names)[*(const size_t *) a], ((char **) names)[*(const size_t *) b]);
}

/* Returns: (transfer full): @table with its columns in the order of their names, each after a new
 * one. */
static PltMatrix *
rearrange (const PltMatrix *table)
{
  const size_t n = table->n_columns;
  g_autoptr (GArray) order = g_array_new (false, false, sizeof (size_t));
  g_autofree const char **names = g_new (const char *, 2 * n);

  for (size_t i = 0; i < n; i++)
    g_array_append_val (order, i);
  g_array_sort_with_data (order, compare_names, table->column_names); /* Stable. */
  for (size_t i = 0; i < 2 * n; i++)
    names[i] = i % 2 == 0 ? "new" : table->column_names[g_array_index (order, size_t, i / 2)];

  PltMatrix *other = plt_matrix_new (2 * n, names, table->label_heading);
  for (size_t row = 0; row < table->n_rows; row++)
    {
      double *values = plt_matrix_add_row (
          other, table->row_labels != NULL ? plt_matrix_label (table, row) : NULL);

      for (size_t i = 0; i < 2 * n; i++)
        values[i] =
            i % 2 == 0 ? -7 : plt_matrix_row (table, row)[g_array_index (order, size_t, i / 2)];
    }
  return other;
}

START_TEST (added_and_reordered_columns_change_nothing)
{
  g_autoptr (PltRun) run =
      diagnose (PLT_LIST ("probability", "x>0", "derive", "log_lik.a=-x^2/9", "bounds", "y=-9:"));
  g_autofree char *before = show_everything (run);
  GHashTableIter each;
  void *name, *table;

  for (g_hash_table_iter_init (&each, run->matrices);
       g_hash_table_iter_next (&each, &name, &table);)
    if (has_named_columns (name))
      g_hash_table_iter_replace (&each, rearrange (table));

  g_autofree char *after = show_everything (run);
  size_t n_same = 0;
  while (before[n_same] != '\0' && before[n_same] == after[n_same])
    n_same++;
  ck_assert_msg (before[n_same] == after[n_same], "%.80s\nbecame\n%.80s", before + n_same,
                 after + n_same);
}
END_TEST

START_TEST (a_missing_column_reads_as_nan)
{
  g_autoptr (PltRun) run = diagnose (NULL);
  PltMatrix *summary = plt_matrix_new (1, PLT_LIST ("rhat"), "variable");

  *plt_matrix_add_row (summary, "x") = 1.5;
  g_hash_table_insert (run->matrices, g_strdup (PLT_MCMC_SUMMARY), summary);
  ck_assert_double_eq (plt_mcmc_summary (run, 0, PLT_SUMMARY_RHAT), 1.5);
  ck_assert_double_nan (plt_mcmc_summary (run, 0, PLT_SUMMARY_MEAN));
}
END_TEST

START_TEST (a_histogram_has_the_bins_that_were_stored)
{
  g_autoptr (PltRun) run = diagnose (NULL);
  PltMatrix *pooled = plt_mcmc_table_new (PLT_MCMC_POOLED, 4);
  const double range_and_shares[] = { 0, 8, 0, 0.75, 0.25, 0 };

  memcpy (plt_details_add (pooled, 0), range_and_shares, sizeof range_and_shares);

  PltMatrix *by_chain = plt_matrix_new_like (pooled);
  for (size_t chain = 0; chain < plt_mcmc_n_chains (run); chain++)
    plt_matrix_append (by_chain, pooled);
  g_hash_table_insert (run->matrices, g_strdup (PLT_MCMC_POOLED), pooled);
  g_hash_table_insert (run->matrices, g_strdup (PLT_MCMC_DENSITIES), by_chain);
  g_hash_table_remove (run->matrices, PLT_MCMC_INTERVALS); /* As in release 0.1.0. */
  ck_assert (plt_run_write_results (run, plt_test_scratch_path ("out"), NULL));

  g_autoptr (PltTable) regions = plt_test_output ("regions.csv");
  g_autoptr (PltFigure) figure = plt_mcmc_density (run, 0);
  const PltSeries *density = plt_panel_series (plt_figure_panel (figure, 0), 0);
  plt_assert_close ("ends", plt_test_column (regions, "high"), (const double[]){ 4, 6, 6 }, 3, 0);
  ck_assert_uint_eq (density->n_points, 4);
  ck_assert_double_eq (plt_sample (&density->value, 1), 0.375);
}
END_TEST

#define FIRST_RELEASE_RUN 9

/* Stores the run's tables again without names, as Plateau 0.1 does for a run that it has going. */
static void
store_as_first_release (const char *path)
{
  sqlite3 *handle = NULL;
  const char *sql = "CREATE TEMP TABLE again AS SELECT * FROM chunks WHERE run = " G_STRINGIFY (
      FIRST_RELEASE_RUN) ";"
                         "UPDATE again SET column_names = NULL;"
                         "DELETE FROM chunks WHERE id IN (SELECT id FROM again);"
                         "INSERT INTO chunks SELECT * FROM again";

  sqlite3_open (path, &handle);
  ck_assert_int_eq (sqlite3_exec (handle, sql, NULL, NULL, NULL), SQLITE_OK);
  sqlite3_close (handle);
}

START_TEST (every_table_of_the_first_release_gets_names)
{
  const char *path = plt_test_scratch_path ("old.db");
  g_autoptr (GFile) from = g_file_new_for_path (plt_test_path ("cli/releases/0.1.0/history.db"));
  g_autoptr (GFile) to = g_file_new_for_path (path);

  ck_assert (g_file_copy (from, to, G_FILE_COPY_TARGET_DEFAULT_PERMS, NULL, NULL, NULL, NULL));

  g_autoptr (PltHistory) history = plt_history_open (path, NULL);
  if (_i == 1)
    store_as_first_release (path);

  g_autoptr (PltRun) run = plt_history_load (history, FIRST_RELEASE_RUN, NULL);
  GHashTableIter each;
  void *name, *table;

  ck_assert_uint_ge (g_hash_table_size (run->matrices), 18);
  for (g_hash_table_iter_init (&each, run->matrices);
       g_hash_table_iter_next (&each, &name, &table);)
    ck_assert_msg ((((PltMatrix *) table)->column_names != NULL) == has_named_columns (name), "%s",
                   (char *) name);
  ck_assert_double_nan (plt_mcmc_plan (run, PLT_PLAN_NESTED));
  ck_assert_uint_eq (plt_detail_marginal (plt_run_matrix (run, PLT_MCMC_POOLED), 0).shares.length,
                     70);
}
END_TEST

START_TEST (a_whole_number_may_be_typed_as_a_real)
{
  g_autoptr (PltRun) run = diagnose (PLT_LIST ("lags", "7.0"));

  ck_assert_double_eq (plt_mcmc_plan (run, PLT_PLAN_MAX_LAG), 7);
}
END_TEST

void
plt_test_register (void)
{
  plt_test_add (added_and_reordered_columns_change_nothing, 1);
  plt_test_add (a_missing_column_reads_as_nan, 1);
  plt_test_add (a_histogram_has_the_bins_that_were_stored, 1);
  plt_test_add (every_table_of_the_first_release_gets_names, 2);
  plt_test_add (a_whole_number_may_be_typed_as_a_real, 1);
}
