/* What the data page is told of some files. */
#include "queue/preview.h"

#include "support/test.h"

static void
keep_result (GObject *source, GAsyncResult *result, void *preview)
{
  *(PltPreview **) preview = plt_preview_load_finish (result);
}

/* @settings is key, value, ..., NULL. */
static PltPreview *
load (const char *job, const char *path, const char *const *settings)
{
  g_autoptr (PltParams) params = plt_params_new (plt_kind_find (job));
  PltPreview *preview = NULL;

  for (; *settings != NULL; settings += 2)
    ck_assert (plt_params_set (params, settings[0], settings[1], NULL));
  plt_preview_load_async (NULL, params, PLT_LIST (path), 0, NULL, keep_result, &preview);
  while (preview == NULL)
    g_main_context_iteration (NULL, TRUE);
  ck_assert_msg (preview->refusal == NULL, "%s", preview->refusal);
  return preview;
}

static const PltReportedColumn *
find_column (const PltPreview *preview, const char *name)
{
  g_autoptr (GHashTable) columns = plt_column_report_index (preview->columns);

  ck_assert_msg (g_hash_table_contains (columns, name), "%s", name);
  return g_hash_table_lookup (columns, name);
}

static double
value_at (size_t row, size_t column)
{
  return (double) ((row * row * 7 + row * column * 3 + column * 5) % 23) / 2 - 5;
}

static const char *
write_table (size_t n_rows, size_t n_columns)
{
  g_autoptr (GString) text = g_string_new (NULL);

  for (size_t row = 0; row <= n_rows; row++)
    for (size_t column = 0; column < n_columns; column++)
      {
        if (row == 0)
          g_string_append_printf (text, "v%zu", column);
        else
          g_string_append_printf (text, "%g", value_at (row - 1, column));
        g_string_append_c (text, column + 1 < n_columns ? ',' : '\n');
      }
  return plt_test_write ("table.csv", text->str);
}

static const char *const jobs_with_rules[] = { "mcmc", "mtrnn" };

/* The last column lies beyond those that have cells. */
START_TEST (rules_show_on_the_rows_of_the_file)
{
  enum
  {
    N_ROWS = 2 * PLT_REPORT_SAMPLES,
    N_COLUMNS = 1201
  };
  g_autoptr (PltPreview) preview =
      load (jobs_with_rules[_i], write_table (N_ROWS, N_COLUMNS),
            PLT_LIST ("derive", "a=v1*v1200; b=a+1", "where", "v2>-3", "roles", "plain"));
  const PltColumnReport *report = preview->columns;
  const PltReportedColumn *b = find_column (preview, "b");
  g_autofree char *summary = plt_preview_summarise (preview);

  ck_assert_uint_eq (plt_column_report_names (report).n_columns, N_COLUMNS);
  plt_assert_contains (summary, "1,201 columns → 1,201 data columns and 2 derived");
  for (size_t place = 0; place < PLT_REPORT_ROWS + PLT_REPORT_SAMPLES; place++)
    {
      const size_t row = place < PLT_REPORT_ROWS ? place : 2 * (place - PLT_REPORT_ROWS);
      const double want = value_at (row, 1) * value_at (row, 1200) + 1;

      ck_assert_double_eq (
          place < PLT_REPORT_ROWS ? g_ascii_strtod (b->cells[row], NULL) : b->numbers[place], want);
      ck_assert (report->is_dropped[place] == (value_at (row, 2) <= -3));
    }
}
END_TEST

START_TEST (variables_that_are_not_checked_are_left_out)
{
  g_autoptr (PltPreview) preview =
      load ("mcmc", write_table (40, 3),
            PLT_LIST ("derive", "w=v0+v1", "variables", "v1,v2,w", "skip-variables", "*2,w"));
  static const char *const setters[][2] = {
    { "v0", "variables" },
    { "v1", NULL },
    { "v2", "skip-variables" },
    { "w", "skip-variables" },
  };

  for (size_t i = 0; i < G_N_ELEMENTS (setters); i++)
    {
      const PltReportedColumn *column = find_column (preview, setters[i][0]);

      ck_assert_pstr_eq (column->set_by, setters[i][1]);
      ck_assert_int_eq (column->verdict.role,
                        setters[i][1] != NULL ? PLT_COLUMN_LEFT_OUT : PLT_COLUMN_DATA);
    }
}
END_TEST

START_TEST (every_name_that_is_offered_can_be_used)
{
  const char *path =
      plt_test_write ("odd.csv", "x (mm),2theta,a.b,é[1],note\n0.5,3.1,2.2,7.5,p\n"
                                 "0.7,1.4,2.9,1.5,q\n0.1,2.6,1.1,4.5,p\n0.4,0.2,5.3,2.5,q\n");
  g_autoptr (PltPreview) plain = load (jobs_with_rules[_i], path, PLT_LIST ("leave-out", "note"));
  g_auto (GStrv) operands = plt_preview_list_operands (plain);
  g_autofree char *sum = g_strjoinv ("+", operands);
  g_autofree char *derivation = g_strconcat ("all=", sum, NULL);

  ck_assert_str_eq (sum, "`x (mm)`+`2theta`+a.b+é[1]");

  g_autoptr (PltPreview) derived =
      load (jobs_with_rules[_i], path, PLT_LIST ("leave-out", "note", "derive", derivation));
  ck_assert_double_eq_tol (find_column (derived, "all")->numbers[1], 6.5, 1e-12);
}
END_TEST

static const struct
{
  const char *job, *path, *idle;
} idle_cases[] = {
  { "nmf", "nmf/digits.csv", "array feature-types layer sheet" },
  { "nmf", "nmf/tenx_chr21", "array decimal delimiter encoding header label-columns layer sheet" },
  { "mcmc", "mcmc/cmdstan/mix_1.csv", "array chain-axis draw-axis sheet tree" },
  { "mcmc", "mcmc/netcdf/centered_eight.nc",
    "array chain-axis chain-column decimal delimiter draw-axis encoding header sheet time-column "
    "tree" },
  { "mcmc", "mcmc/root/mach3_tutorial_1.root",
    "array chain-axis decimal delimiter draw-axis encoding header sheet" },
};

static int
compare_keys (const void *a, const void *b)
{
  return strcmp ((*(const PltParam *const *) a)->key, (*(const PltParam *const *) b)->key);
}

START_TEST (parameters_of_other_formats_are_idle)
{
  g_autoptr (PltPreview) preview = load (
      idle_cases[_i].job, plt_test_shared_path ("data/%s", idle_cases[_i].path), PLT_LIST (NULL));
  g_autoptr (GString) keys = g_string_new (NULL);

  g_ptr_array_sort (preview->idle_params, compare_keys);
  for (guint i = 0; i < preview->idle_params->len; i++)
    g_string_append_printf (keys, i > 0 ? " %s" : "%s",
                            ((const PltParam *) preview->idle_params->pdata[i])->key);
  ck_assert_str_eq (keys->str, idle_cases[_i].idle);
}
END_TEST

static const struct
{
  const char *job, *path, *key, *first_name;
} listed[] = {
  { "nmf", "nmf/tenx_chr21", "feature-types", "Gene Expression" },
  { "nmf", "nmf/tenx_chr21", "leave-out", "AAACCCAAGGAGAGTA-1" },
};

START_TEST (names_are_listed)
{
  g_autoptr (PltPreview) preview =
      load (listed[_i].job, plt_test_shared_path ("data/%s", listed[_i].path), PLT_LIST (NULL));
  const PltParts *parts = plt_parts_find (preview->parts, listed[_i].key);

  ck_assert_ptr_nonnull (parts);
  ck_assert_str_eq (parts->names[0], listed[_i].first_name);
}
END_TEST

void
plt_test_register (void)
{
  plt_test_add (rules_show_on_the_rows_of_the_file, G_N_ELEMENTS (jobs_with_rules));
  plt_test_add (variables_that_are_not_checked_are_left_out, 1);
  plt_test_add (every_name_that_is_offered_can_be_used, G_N_ELEMENTS (jobs_with_rules));
  plt_test_add_with_real_data (parameters_of_other_formats_are_idle, G_N_ELEMENTS (idle_cases));
  plt_test_add_with_real_data (names_are_listed, G_N_ELEMENTS (listed));
}
