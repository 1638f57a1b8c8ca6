/* The observed values of a sample: those that a run keeps, and those that it reads again. */
#include "nmf/observed.h"

#include "nmf/jobs.h"

#include <glib/gstdio.h>

#define BRIEFLY "rank", "2", "max-iterations", "3", "device", "cpu", "threads", "1"

static void
assert_observed (const PltRun *run, const PltMatrix *x, size_t column, bool is_transposed)
{
  g_autoptr (GError) error = NULL;
  g_autofree double *got = plt_nmf_find_observed (run, 2, column, &error);

  plt_assert_no_error (error);
  for (size_t i = 0; i < (is_transposed ? x->n_columns : x->n_rows); i++)
    {
      const double want =
          is_transposed ? plt_matrix_row (x, column)[i] : plt_matrix_row (x, i)[column];

      ck_assert_msg (isnan (want) ? isnan (got[i]) : fabs (got[i] - want) <= 1e-7 * want,
                     "row %zu of column %zu is %g, not %g", i, column, got[i], want);
    }
}

static void
assert_lacking (const PltRun *run, size_t column, const char *reason)
{
  g_autoptr (GError) error = NULL;

  ck_assert_ptr_null (plt_nmf_find_observed (run, 2, column, &error));
  plt_assert_contains (error->message, reason);
}

typedef enum
{
  PLAIN,
  SPARSE,
  TRANSPOSED,
  HUGE_UNITS,
  SOME_MISSING,
  ZEROS_MISSING,
  BAYESIAN,
  N_WAYS
} Way;

static const char *const *const settings[N_WAYS] = {
  [PLAIN] = PLT_LIST (BRIEFLY),
  [SPARSE] = PLT_LIST (BRIEFLY),
  [TRANSPOSED] = PLT_LIST (BRIEFLY, "transpose", "true"),
  [HUGE_UNITS] = PLT_LIST (BRIEFLY, "precision", "float64"),
  [SOME_MISSING] = PLT_LIST (BRIEFLY),
  [ZEROS_MISSING] = PLT_LIST (BRIEFLY, "missing", "zero"),
  [BAYESIAN] = PLT_LIST (BRIEFLY, "solver", "vb"),
};

/* Even cases have lost their file, and odd ones what they kept, as an older run never had it. */
START_TEST (a_sample_is_as_the_file_has_it)
{
  const Way way = _i / 2;
  g_autoptr (PltMatrix) x = plant_counts (30, 11, 2);
  const size_t n = x->n_rows * x->n_columns;

  for (size_t i = 0; i < n; i++)
    if ((way == SOME_MISSING && i % 7 == 3) || (way == BAYESIAN && i / x->n_columns == 4))
      x->values[i] = NAN;
    else if (way == HUGE_UNITS)
      x->values[i] *= 1e60;

  const char *path =
      way == SPARSE || way == ZEROS_MISSING ? write_market ("x.mtx", x) : write_table ("x.csv", x);
  g_autoptr (PltRun) run = finish_nmf (path, settings[way]);

  if (_i % 2 == 0)
    ck_assert_int_eq (g_remove (path), 0);
  else
    ck_assert (g_hash_table_remove (run->files, PLT_NMF_OBSERVED));
  for (size_t i = 0; way == ZEROS_MISSING && i < n; i++)
    x->values[i] = x->values[i] == 0 ? NAN : x->values[i];
  for (size_t j = 0; j < (way == TRANSPOSED ? x->n_rows : x->n_columns); j++)
    assert_observed (run, x, j, way == TRANSPOSED);
}

START_TEST (a_changed_input_is_not_passed_off_as_the_observed)
{
  g_autoptr (PltMatrix) x = plant_counts (30, 11, 2);
  const char *path = write_table ("x.csv", x);
  g_autoptr (PltRun) run = finish_nmf (path, PLT_LIST (BRIEFLY));

  g_hash_table_insert (run->files, g_strdup (PLT_NMF_OBSERVED), g_bytes_new ("damaged", 7));
  assert_observed (run, x, 3, false);
  x->values[3]++;
  write_table ("x.csv", x);
  assert_lacking (run, 3, "has changed or gone");
}

START_TEST (a_large_matrix_keeps_its_worst_fitted_samples)
{
  g_autoptr (PltMatrix) x = plant_counts (1000, _i == 0 ? 600 : 900, 2);
  const char *path = _i == 0 ? write_table ("x.csv", x) : write_market ("x.mtx", x);
  g_autoptr (PltRun) run = finish_nmf (path, PLT_LIST (BRIEFLY));
  const double *errors = chosen (run, PLT_NMF_COLUMN_ERRORS)->values;
  size_t worst = 0, best = 0;

  for (size_t j = 0; j < x->n_columns; j++)
    {
      worst = errors[j] > errors[worst] ? j : worst;
      best = errors[j] < errors[best] ? j : best;
    }
  ck_assert_uint_le (g_bytes_get_size (plt_run_file (run, PLT_NMF_OBSERVED)),
                     PLT_NMF_MOST_KEPT_BYTES + 64);
  assert_observed (run, x, best, false);
  ck_assert_int_eq (g_remove (path), 0);
  assert_observed (run, x, worst, false);
  assert_lacking (run, best, "were not kept");
}

START_TEST (each_sample_has_its_relative_error)
{
  g_autoptr (PltMatrix) x = plant_counts (30, 11, 3);
  g_autoptr (PltRun) run =
      finish_nmf (_i ? write_market ("x.mtx", x) : write_table ("x.csv", x), PLT_LIST (BRIEFLY));

  for (size_t j = 0; j < x->n_columns; j++)
    {
      double missed = 0, whole = 0;

      for (size_t i = 0; i < x->n_rows; i++)
        {
          missed += pow (plt_matrix_row (x, i)[j] - fitted_entry (run, i, j), 2);
          whole += pow (plt_matrix_row (x, i)[j], 2);
        }
      if (whole > 0)
        ck_assert_double_eq_tol (chosen (run, PLT_NMF_COLUMN_ERRORS)->values[j],
                                 sqrt (missed / whole), 1e-9);
    }
}

void
plt_test_register (void)
{
  plt_test_add (a_sample_is_as_the_file_has_it, 2 * N_WAYS);
  plt_test_add (a_changed_input_is_not_passed_off_as_the_observed, 1);
  plt_test_add (a_large_matrix_keeps_its_worst_fitted_samples, 2);
  plt_test_add (each_sample_has_its_relative_error, 2);
}
