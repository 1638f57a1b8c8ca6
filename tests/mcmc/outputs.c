#include "mcmc/outputs.h"

#include <math.h>

PltRun *
plt_test_diagnose (const char *const *paths, const char *const *settings)
{
  PltRun *run = plt_test_run (plt_kind_find ("mcmc"), paths, settings);
  g_autoptr (GError) error = NULL;

  ck_assert_msg (run->record->status == PLT_STATUS_FINISHED, "%s", run->record->verdict);
  plt_run_write_results (run, plt_test_scratch_path ("out"), &error);
  plt_assert_no_error (error);
  return run;
}

PltTable *
plt_test_table (const char *path)
{
  g_autoptr (PltParams) params = plt_params_new (plt_kind_find ("mcmc"));
  g_autoptr (GPtrArray) notices = g_ptr_array_new_with_free_func (g_free);
  g_autoptr (GError) error = NULL;

  ck_assert (plt_params_set (params, "header", "yes", NULL)
             && plt_params_set (params, "delimiter", "comma", NULL));

  PltTable *table = plt_table_load (path, PLT_TABLE_COMPLETE,
                                    &(PltReading){ .params = params, .notices = notices }, &error);
  plt_assert_no_error (error);
  return table;
}

PltTable *
plt_test_output (const char *name)
{
  g_autofree char *path = g_build_filename (plt_test_scratch_path ("out"), name, NULL);

  return plt_test_table (path);
}

const double *
plt_test_column (const PltTable *table, const char *name)
{
  for (size_t i = 0; i < table->n_columns; i++)
    if (g_str_equal (table->columns[i].name, name))
      return table->columns[i].numbers;
  ck_abort_msg ("%s has no column %s", table->name, name);
  return NULL;
}

size_t
plt_test_row (const PltTable *table, const char *label)
{
  for (size_t row = 0; row < table->n_rows; row++)
    {
      g_autofree char *text = plt_table_cell_text (table, row, 0);

      if (g_str_equal (text, label))
        return row;
    }
  ck_abort_msg ("%s has no row %s", table->name, label);
  return 0;
}

double
plt_test_cell (const PltTable *table, const char *label, const char *column)
{
  return plt_test_column (table, column)[plt_test_row (table, label)];
}

void
plt_assert_within (double got, double want, double allowed, const char *row, const char *column)
{
  if (isnan (want) ? !isnan (got) : isinf (want) ? got != want : !(fabs (got - want) <= allowed))
    ck_abort_msg ("%s, %s: got %.17g, want %.17g", row, column, got, want);
}

void
plt_assert_notice (const PltRun *run, const char *part)
{
  g_autoptr (GString) text = g_string_new (NULL);

  for (size_t i = 0; i < run->record->notices->len; i++)
    g_string_append_printf (text, "%s\n", (const char *) run->record->notices->pdata[i]);
  plt_assert_contains (text->str, part);
}

void
plt_assert_finding (const char *variable, const char *want)
{
  g_autoptr (PltTable) findings = plt_test_output ("findings.csv");
  g_autofree char *got = plt_table_cell_text (findings, plt_test_row (findings, variable), 2);

  ck_assert_str_eq (got, want);
}

void
plt_assert_verdict (const PltRun *run, bool warns, const char *part)
{
  plt_assert_contains (run->record->verdict, part);
  ck_assert_msg (run->record->has_warnings == warns, "%s", run->record->verdict);
}
