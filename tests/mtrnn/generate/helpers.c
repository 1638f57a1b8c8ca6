#include "mtrnn/generate/helpers.h"

PltRun *
run_well (const PltKind *kind, const char *path, const char *const *settings)
{
  PltRun *run = plt_test_run (kind, PLT_LIST (path), settings);

  ck_assert_msg (run->record->status == PLT_STATUS_FINISHED, "%s", run->record->verdict);
  return run;
}

void
assert_refused (const PltKind *kind, const char *path, const char *const *settings,
                const char *message)
{
  g_autoptr (PltRun) run = plt_test_run (kind, PLT_LIST (path), settings);

  plt_assert_contains (run->record->verdict, message);
  ck_assert_int_eq (run->record->status, PLT_STATUS_FAILED);
}

void
assert_matrices_close (const PltMatrix *got, const PltMatrix *want, double tolerance)
{
  ck_assert_uint_eq (got->n_rows, want->n_rows);
  ck_assert_uint_eq (got->n_columns, want->n_columns);
  plt_assert_close ("matrix", got->values, want->values, want->n_rows * want->n_columns, tolerance);
}

void
assert_notice (const PltRun *run, const char *part)
{
  g_autoptr (GString) all = g_string_new (NULL);

  for (size_t i = 0; i < run->record->notices->len; i++)
    g_string_append (all, run->record->notices->pdata[i]);
  plt_assert_contains (all->str, part);
}
