/* What the tables of runs list: their filter, their columns and their CSV. */
#include "history/run-columns.h"
#include "history/run-filter.h"
#include "support/test.h"

#include <math.h>

static PltRecord *
add_record (GPtrArray *records, const char *kind, const char *const *settings, const char *metric,
            double value)
{
  g_autoptr (PltParams) params = plt_params_new (plt_kind_find (kind));

  for (; *settings != NULL; settings += 2)
    ck_assert (plt_params_set (params, settings[0], settings[1], NULL));

  PltRecord *record = plt_record_new (params, PLT_LIST ("data.csv"));
  g_ptr_array_add (records, record);
  record->id = records->len;
  record->status = PLT_STATUS_FINISHED;
  record->total_seconds = 0.5 * records->len;
  record->n_stored_bytes = 1000 * (int64_t) records->len;
  ck_assert (plt_record_set_metric (record, metric, value));
  return record;
}

/* Three runs of one sweep, of which the third failed. */
static GPtrArray *
new_sweep (void)
{
  GPtrArray *records = g_ptr_array_new_with_free_func ((GDestroyNotify) plt_record_free);

  add_record (records, "mtrnn", PLT_LIST ("tau-slow", "5", "iterations", "90"), "loss", 0.1 + 0.2);
  add_record (records, "mtrnn", PLT_LIST ("tau-slow", "1500", "iterations", "90"), "loss", 0.00512);
  add_record (records, "mtrnn", PLT_LIST ("tau-slow", "70", "iterations", "90"), "loss", NAN)
      ->status = PLT_STATUS_FAILED;
  for (guint i = 0; i < records->len; i++)
    {
      PltRecord *record = records->pdata[i];

      record->sweep = g_strdup ("sweep");
      plt_params_choose (record->params, "weight-range", i == 0 ? "0.145864991" : "0.107211253");
    }
  plt_record_set_metric (records->pdata[0], "iterations", 40);
  return records;
}

static const struct
{
  const char *line, *ids;
} filters[] = {
  { "loss < 0.01", "2" },
  { "loss != 0.00512", "1" },
  { "!(loss < 0.01)", "1" },
  { "tau_slow >= 70", "23" },
  { "tau-slow>=70 && loss < 1", "2" },
  { "tau_slow-id == 4", "1" },
  { "loss < 0.01 || rank == 3", "24" },
  { "iterations == 40", "1" },
  { "iterations == 90", "23" },
  { "id == 1 || bytes > 3500 || seconds == 1", "124" },
};

START_TEST (a_filter_keeps_the_runs_for_which_it_is_true)
{
  g_autoptr (GPtrArray) records = new_sweep ();
  g_autoptr (GString) ids = g_string_new (NULL);
  g_autoptr (GError) error = NULL;
  g_autoptr (PltRunFilter) filter = plt_run_filter_new (filters[_i].line, &error);

  plt_assert_no_error (error);
  add_record (records, "nmf", PLT_LIST ("rank", "2:5"), "rank", 3);
  for (guint i = 0; i < records->len; i++)
    if (plt_run_filter_passes (filter, records->pdata[i]))
      g_string_append_printf (ids, "%u", i + 1);
  ck_assert_str_eq (ids->str, filters[_i].ids);
}

static const struct
{
  const char *line, *message;
} mistakes[] = {
  { "los < 1", "The nearest name is `loss`" },
  { "loss <", "At the end" },
};

START_TEST (a_mistake_in_a_filter_is_named)
{
  g_autoptr (GError) error = NULL;

  ck_assert_ptr_null (plt_run_filter_new (mistakes[_i].line, &error));
  plt_assert_contains (error->message, mistakes[_i].message);
}

START_TEST (every_name_that_is_offered_can_be_used)
{
  g_auto (GStrv) names = plt_run_filter_list_names (NULL);
  g_auto (GStrv) of_nmf = plt_run_filter_list_names (plt_kind_find ("nmf"));

  ck_assert (g_strv_contains ((const char *const *) names, "tau_slow"));
  ck_assert (!g_strv_contains ((const char *const *) of_nmf, "tau_slow"));
  for (char **name = names; *name != NULL; name++)
    {
      g_autoptr (GError) error = NULL;
      g_autoptr (PltRunFilter) filter = plt_run_filter_new (*name, &error);

      plt_assert_no_error (error);
    }
}

static GArray *
list_compared_columns (const GPtrArray *records, bool shows_all)
{
  g_autoptr (GPtrArray) varied = plt_comparison_varied (records);
  g_auto (PltRanking) ranking = plt_comparison_rank (records);

  return plt_run_columns_of_comparison (records, varied, &ranking, shows_all);
}

static void
assert_cell (const GArray *columns, const char *key, const PltRecord *record, const char *want)
{
  g_autofree char *got = NULL;

  for (guint i = 0; i < columns->len; i++)
    {
      const PltRunColumn *column = &g_array_index (columns, PltRunColumn, i);

      if (got == NULL && g_str_equal (column->key, key))
        got = column->text (record, column);
    }
  ck_assert_pstr_eq (got, want);
}

START_TEST (a_comparison_shows_what_was_varied_to_like_digits)
{
  g_autoptr (GPtrArray) records = new_sweep ();
  g_autoptr (GArray) usual = list_compared_columns (records, false);
  g_autoptr (GArray) all = list_compared_columns (records, true);

  assert_cell (usual, "tau-slow", records->pdata[1], "1,500");
  assert_cell (usual, "loss", records->pdata[0], "0.30000");
  assert_cell (usual, "loss", records->pdata[1], "0.00512");
  assert_cell (usual, "weight-range", records->pdata[0], NULL);
  assert_cell (usual, "name", records->pdata[0], NULL);
  assert_cell (all, "weight-range", records->pdata[0], "0.1459");
}

START_TEST (shares_in_a_column_have_like_decimals)
{
  g_autoptr (GPtrArray) records = g_ptr_array_new_with_free_func ((GDestroyNotify) plt_record_free);

  add_record (records, "mcmc", PLT_LIST ("burn-in", "0.1"), "acceptance", 0.825);
  add_record (records, "mcmc", PLT_LIST ("burn-in", "0.2"), "acceptance", 0.86);

  g_autoptr (GArray) columns = list_compared_columns (records, false);
  assert_cell (columns, "acceptance", records->pdata[0], "82.5\u00a0%");
  assert_cell (columns, "acceptance", records->pdata[1], "86.0\u00a0%");
}

static char *
export_csv (const GArray *columns, const GPtrArray *records)
{
  const char *path = plt_test_scratch_path ("runs.csv");
  char *text = NULL;

  ck_assert (plt_run_columns_write_csv (columns, records, path, NULL));
  ck_assert (g_file_get_contents (path, &text, NULL, NULL));
  return text;
}

START_TEST (a_csv_has_every_digit_and_no_formula)
{
  g_autoptr (GPtrArray) records = new_sweep ();

  plt_record_set_tag (records->pdata[0], "=1+1", true);
  plt_record_set_tag (records->pdata[0], "say \"a\"", true);

  g_autoptr (GArray) columns = list_compared_columns (records, false);
  g_autofree char *text = export_csv (columns, records);
  ck_assert_str_eq (text, "id,tau-slow,loss,seconds,status,tags\n"
                          "1,5,0.30000000000000004,0.5,finished,\"'=1+1, say \"\"a\"\"\"\n"
                          "2,1500,0.00512,1,finished,\n"
                          "3,70,,1.5,failed,\n");
}

START_TEST (a_csv_of_several_jobs_has_a_column_for_each_metric)
{
  g_autoptr (GPtrArray) records = new_sweep ();

  add_record (records, "nmf", PLT_LIST ("rank", "3"), "objective", 12.5)->starred = true;

  g_autoptr (GArray) columns = plt_run_columns_of_history (NULL, records);
  g_autofree char *text = export_csv (columns, records);
  g_auto (GStrv) lines = g_strsplit (text, "\n", -1);
  ck_assert_str_eq (lines[0], "id,name,kind,status,seconds,bytes,created,data,device,loss,"
                              "iterations,objective");
  ck_assert (g_str_has_suffix (lines[1], ",data.csv,,0.30000000000000004,40,"));
  ck_assert (g_str_has_prefix (lines[4], "4,data.csv,nmf,finished,2,4000,"));
  ck_assert (g_str_has_suffix (lines[4], ",data.csv,,,,12.5"));
}

void
plt_test_register (void)
{
  plt_test_add (a_filter_keeps_the_runs_for_which_it_is_true, G_N_ELEMENTS (filters));
  plt_test_add (a_mistake_in_a_filter_is_named, G_N_ELEMENTS (mistakes));
  plt_test_add (every_name_that_is_offered_can_be_used, 1);
  plt_test_add (a_comparison_shows_what_was_varied_to_like_digits, 1);
  plt_test_add (shares_in_a_column_have_like_decimals, 1);
  plt_test_add (a_csv_has_every_digit_and_no_formula, 1);
  plt_test_add (a_csv_of_several_jobs_has_a_column_for_each_metric, 1);
}
