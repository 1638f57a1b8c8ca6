/* Single fits as users run them: what they report, and the matrices that trip other tools. */
#include "nmf/jobs.h"

static const char *const methods[][2] = {
  { "hals", "frobenius" }, { "mu", "frobenius" }, { "mu", "kl" }, { "mu", "0.5" },
  { "bld-mirror", "kl" },  { "bld-mult", "kl" },  { "vb", "kl" },
};

#define N_CLASSICAL 4
#define METHOD(index) "solver", methods[index][0], "loss", methods[index][1]

static double *
entry (const PltMatrix *matrix, size_t i, size_t j)
{
  return matrix->values + i * matrix->n_columns + j;
}

static void
assert_normalised (const PltRun *run)
{
  const PltMatrix *w = chosen (run, PLT_NMF_FACTOR_W), *h = chosen (run, PLT_NMF_FACTOR_H);
  const size_t n_live = w->n_columns - (size_t) metric (run, "dead_components");
  double before = INFINITY;

  for (size_t k = 0; k < w->n_columns; k++)
    {
      double sum = 0, weight = 0;

      for (size_t i = 0; i < w->n_rows; i++)
        sum += *entry (w, i, k);
      for (size_t j = 0; j < h->n_columns; j++)
        weight += *entry (h, k, j);
      ck_assert_double_eq_tol (sum, k < n_live, 1e-12);
      ck_assert_double_le (weight, before);
      before = weight;
    }
}

static void
assert_residuals (const PltRun *run, const PltMatrix *x)
{
  g_autofree double *by_row = g_new0 (double, x->n_rows), *in_row = g_new0 (double, x->n_rows);
  g_autofree double *by_column = g_new0 (double, x->n_columns),
                    *in_column = g_new0 (double, x->n_columns);
  double misfit = 0, size = 0;

  for (size_t i = 0; i < x->n_rows; i++)
    for (size_t j = 0; j < x->n_columns; j++)
      if (!isnan (*entry (x, i, j)))
        {
          const double square = pow (*entry (x, i, j) - fitted_entry (run, i, j), 2);

          by_row[i] += square;
          by_column[j] += square;
          in_row[i]++;
          in_column[j]++;
          misfit += square;
          size += pow (*entry (x, i, j), 2);
        }
  for (size_t i = 0; i < x->n_rows; i++)
    by_row[i] = sqrt (by_row[i] / in_row[i]);
  for (size_t j = 0; j < x->n_columns; j++)
    by_column[j] = sqrt (by_column[j] / in_column[j]);
  plt_assert_close ("rows", chosen (run, PLT_NMF_ROW_RESIDUALS)->values, by_row, x->n_rows, 1e-9);
  plt_assert_close ("columns", chosen (run, PLT_NMF_COLUMN_RESIDUALS)->values, by_column,
                    x->n_columns, 1e-9);
  ck_assert_double_eq_tol (metric (run, "relative_error"), sqrt (misfit / size), 1e-9);
}

START_TEST (the_factors_are_the_fit)
{
  g_autoptr (PltMatrix) x = plant_counts (30, 20, 3);
  g_autoptr (PltRun) run = finish_on_device (
      write_table ("x.csv", x), PLT_LIST (METHOD (_i), "rank", "3", "max-iterations", "200"));

  assert_normalised (run);
  assert_residuals (run, x);
  ck_assert_double_lt (metric (run, "relative_error"), 0.35);
  ck_assert_str_eq (plt_matrix_label (chosen (run, PLT_NMF_FACTOR_W), 29), "r30");
  ck_assert_str_eq (chosen (run, PLT_NMF_FACTOR_H)->column_names[19], "c20");
}
END_TEST

START_TEST (sparse_and_dense_files_agree)
{
  g_autoptr (PltMatrix) x = plant_counts (30, 20, 3);
  const char *const *settings = PLT_LIST (
      METHOD (_i / 2), "rank", "3", "precision", "float64", "max-iterations", "40", "transpose",
      "true", "missing", _i % 2 ? "zero" : "blank", "init", _i % 2 ? "random" : "nndsvda");
  g_autoptr (PltRun) dense = finish_on_device (write_table ("x.csv", x), settings);
  g_autoptr (PltRun) sparse = finish_on_device (write_market ("x.mtx", x), settings);

  plt_assert_contains (sparse->record->data_description, "20 × 30 sparse");
  ck_assert_double_eq (metric (sparse, "missing_entries"), metric (dense, "missing_entries"));
  assert_same_matrix (chosen (sparse, PLT_NMF_FACTOR_W), chosen (dense, PLT_NMF_FACTOR_W), 1e-8);
  assert_same_matrix (chosen (sparse, PLT_NMF_FACTOR_H), chosen (dense, PLT_NMF_FACTOR_H), 1e-8);
  ck_assert_double_eq_tol (metric (sparse, "relative_error"), metric (dense, "relative_error"),
                           1e-9);
  if (_i % 2 == 0)
    assert_same_matrix (chosen (sparse, PLT_NMF_COLUMN_RESIDUALS),
                        chosen (dense, PLT_NMF_COLUMN_RESIDUALS), 1e-8);
}
END_TEST

/* Dense, this would take 320 GB. */
START_TEST (a_sparse_matrix_is_never_made_dense)
{
  const char *path =
      plt_test_write ("x.mtx", "%%MatrixMarket matrix coordinate integer general\n"
                               "200000 200000 3\n1 1 3\n70000 5 4\n70000 199999 8\n");
  g_autoptr (PltRun) run =
      finish_nmf (path, PLT_LIST (METHOD (2 * _i), "rank", "2", "init", _i ? "random" : "nndsvd",
                                  "max-iterations", "20"));

  ck_assert_double_eq (metric (run, "empty_rows"), 199998);
  ck_assert_double_eq_tol (fitted_entry (run, 69999, 199998), 8, 1e-3);
}
END_TEST

START_TEST (missing_entries_are_filled_in)
{
  const char *path =
      plt_test_write ("x.csv", "id,a,b,c,d\np,1,2,NA,4\nq,2,,6,8\nr,3,6,9,12\ns,nan,10,15,20\n");
  g_autoptr (PltRun) run = finish_on_device (path, PLT_LIST (METHOD (_i), "rank", "1"));

  ck_assert_double_eq (metric (run, "missing_entries"), 3);
  ck_assert_double_eq_tol (fitted_entry (run, 0, 2), 3, 0.01);
  ck_assert_double_eq_tol (fitted_entry (run, 1, 1), 4, 0.01);
  ck_assert_double_eq_tol (fitted_entry (run, 3, 0), 5, 0.01);
  ck_assert_double_lt (metric (run, "relative_error"), 1e-3);
}
END_TEST

START_TEST (empty_rows_and_columns_are_fitted_and_counted)
{
  g_autoptr (PltMatrix) x = plant_counts (30, 20, 3);

  for (size_t i = 0; i < x->n_rows; i++)
    for (size_t j = 0; j < x->n_columns; j++)
      *entry (x, i, j) = i == 0 || i == 17 || j == 19 ? 0 : *entry (x, i, j) + 1;

  g_autoptr (PltRun) run = finish_on_device (
      write_table ("x.csv", x), PLT_LIST (METHOD (_i), "rank", "3", "max-iterations", "50"));
  ck_assert_double_eq (metric (run, "empty_rows"), 2);
  ck_assert_double_eq (metric (run, "empty_columns"), 1);
  ck_assert_double_lt (fitted_entry (run, 17, 3) + fitted_entry (run, 3, 19),
                       _i < N_CLASSICAL ? 1e-4 : 1);
  assert_normalised (run);
  assert_residuals (run, x);
}
END_TEST

/* With every start, dense and sparse. The row and the column change nothing else. */
START_TEST (what_was_never_observed_gets_no_weight)
{
  const bool is_sparse = _i / N_CLASSICAL;
  g_autoptr (PltMatrix) x = plant_counts (20, 12, 2);

  for (size_t i = 0; i < x->n_rows; i++)
    for (size_t j = 0; j < x->n_columns; j++)
      *entry (x, i, j) = i == 5 || j == 4 ? (is_sparse ? 0 : NAN) : *entry (x, i, j) + 1;

  const char *path = is_sparse ? write_market ("x.mtx", x) : write_table ("x.csv", x);
  for (const char *const *restarts = PLT_LIST ("1", "3"); *restarts != NULL; restarts++)
    {
      g_autoptr (PltRun) run = finish_on_device (
          path, PLT_LIST (METHOD (_i % N_CLASSICAL), "rank", "2", "missing", "zero", "restarts",
                          *restarts, "init", **restarts == '1' ? "nndsvda" : "random"));
      g_autofree char *notices = join_notices (run);
      const PltMatrix *consensus = plt_nmf_result (run, PLT_NMF_CONSENSUS, 2);

      for (size_t k = 0; k < 2; k++)
        {
          ck_assert_double_eq (*entry (chosen (run, PLT_NMF_FACTOR_W), 5, k), 0);
          ck_assert_double_eq (*entry (chosen (run, PLT_NMF_FACTOR_H), k, 4), 0);
        }
      plt_assert_contains (notices, "1 of the rows and 1 of the columns are missing throughout");
      ck_assert_double_lt (metric (run, "relative_error"), 0.3);
      ck_assert_uint_eq (consensus != NULL ? consensus->n_rows : 0, **restarts == '1' ? 0 : 11);
    }
}
END_TEST

START_TEST (a_rank_beyond_the_matrix_stays_finite)
{
  g_autoptr (PltMatrix) x = plant_counts (12, 4, 2);
  g_autoptr (PltRun) run = finish_on_device (
      write_table ("x.csv", x),
      PLT_LIST (METHOD (_i / 2), "rank", _i % 2 ? "15" : "4", "max-iterations", "300"));

  assert_normalised (run);
  ck_assert_double_lt (metric (run, "relative_error"), 1);
  if (metric (run, "relative_error") > 1e-5) /* An exact fit's residuals are rounding alone. */
    assert_residuals (run, x);
  if (_i / 2 < N_CLASSICAL)
    ck_assert_int_eq (plt_nmf_options (run->record->params).init,
                      _i % 2 ? PLT_NMF_INIT_RANDOM : PLT_NMF_INIT_NNDSVDA);
}
END_TEST

START_TEST (a_penalty_that_kills_components_is_reported)
{
  g_autoptr (PltMatrix) x = plant_counts (30, 20, 1);
  g_autoptr (PltRun) run = finish_nmf (
      write_table ("x.csv", x), PLT_LIST (METHOD (_i), "rank", "3", "l1-w", "20", "l1-h", "20"));

  ck_assert_double_eq (metric (run, "dead_components"), 2);
  ck_assert (run->record->has_warnings);
  plt_assert_contains (run->record->verdict, "2 components are dead");
  assert_normalised (run);
}
END_TEST

static size_t
count_zeros (const PltMatrix *matrix)
{
  size_t n_zeros = 0;

  for (size_t i = 0; i < matrix->n_rows * matrix->n_columns; i++)
    n_zeros += matrix->values[i] == 0;
  return n_zeros;
}

START_TEST (l1_on_one_factor_makes_zeros_in_it)
{
  const char *factor = _i % 2 ? PLT_NMF_FACTOR_W : PLT_NMF_FACTOR_H;
  g_autoptr (PltMatrix) x = plant_counts (40, 40, 3);
  const char *path = write_table ("x.csv", x);
  g_autoptr (PltRun) plain = finish_on_device (path, PLT_LIST (METHOD (_i / 2), "rank", "3"));
  g_autoptr (PltRun) run = finish_on_device (
      path, PLT_LIST (METHOD (_i / 2), "rank", "3", _i % 2 ? "l1-w" : "l1-h", "10"));

  ck_assert_str_eq (run->record->ending, "converged");
  ck_assert (!run->record->has_warnings);
  ck_assert_uint_gt (count_zeros (chosen (run, factor)), count_zeros (chosen (plain, factor)) + 12);
}
END_TEST

/* With W = I, each weight is X's entry less the penalty under least squares, and over 1 + it under
 * KL. */
START_TEST (l1_under_kl_is_warned_of)
{
  const char *w = plt_test_write ("w.csv", "id,u,v\np,1,0\nq,0,1\n");
  g_autoptr (PltRun) run =
      finish_nmf (plt_test_write ("x.csv", "id,a\np,8\nq,2\n"),
                  PLT_LIST (METHOD (2 * _i), "init-w", w, "fix-w", "true", "l1-h", "3"));

  plt_assert_close ("H", chosen (run, PLT_NMF_FACTOR_H)->values,
                    _i ? (double[]){ 2, 0.5 } : (double[]){ 5, 0 }, 2, 1e-6);
  ck_assert_int_eq (run->record->has_warnings, _i);
  ck_assert_int_eq (strstr (run->record->verdict, "makes no zeros") != NULL, _i);
}
END_TEST

static void
multiply_matrix (PltMatrix *matrix, double factor)
{
  for (size_t i = 0; i < matrix->n_rows * matrix->n_columns; i++)
    matrix->values[i] *= factor;
}

START_TEST (the_scale_of_x_changes_only_that_of_h)
{
  const double factor = _i % 2 ? 1e25 : 1e-9;
  const char *const *settings = PLT_LIST (METHOD (_i / 2), "rank", "3", "init", "random",
                                          "max-iterations", "50", "tolerance", "0");
  g_autoptr (PltMatrix) x = plant_counts (30, 20, 3);

  for (size_t i = 0; i < x->n_rows * x->n_columns; i++)
    x->values[i]++;
  g_autoptr (PltRun) plain = finish_on_device (write_table ("plain.csv", x), settings);
  multiply_matrix (x, factor);
  g_autoptr (PltRun) scaled = finish_on_device (write_table ("scaled.csv", x), settings);
  const double beta = _i / 2 < 2 ? 2 : _i / 2 == 2 ? 1 : 0.5;

  multiply_matrix ((PltMatrix *) chosen (plain, PLT_NMF_FACTOR_H), factor);
  assert_same_matrix (chosen (scaled, PLT_NMF_FACTOR_W), chosen (plain, PLT_NMF_FACTOR_W), 1e-3);
  assert_same_matrix (chosen (scaled, PLT_NMF_FACTOR_H), chosen (plain, PLT_NMF_FACTOR_H), 1e-3);
  ck_assert_double_eq_tol (
      metric (scaled, "objective") / metric (plain, "objective") / pow (factor, beta), 1, 1e-4);
}
END_TEST

START_TEST (shares_are_not_passed_as_counts)
{
  g_autoptr (PltMatrix) x = plant_counts (30, 20, 3);

  multiply_matrix (x, _i ? 1e-3 : 1);
  g_autoptr (PltRun) run =
      finish_nmf (write_table ("x.csv", x), PLT_LIST ("solver", "vb", "rank", "3"));

  ck_assert_int_eq (run->record->has_warnings, _i);
  ck_assert_int_eq (strstr (run->record->verdict, "The priors outweigh the data") != NULL, _i);
}
END_TEST

/* At rank 1 with equal L2 penalties, the best fit shrinks X's one singular value by the penalty. */
START_TEST (penalties_keep_their_meaning_on_tiny_data)
{
  const char *path = plt_test_write ("x.csv", "id,a,b\np,9e-9,12e-9\nq,12e-9,16e-9\n");
  g_autoptr (PltRun) run = finish_nmf (
      path, PLT_LIST ("rank", "1", "l2-w", "5e-9", "l2-h", "5e-9", "precision", "float64"));

  ck_assert_double_eq_tol (fitted_entry (run, 1, 1) / 16e-9, 20.0 / 25, 1e-5);
}
END_TEST

START_TEST (known_components_are_refitted_by_label)
{
  const char *w =
      plt_test_write ("w.csv", "id,light,heavy,absent\nr,0,3,0\ns,0,0,1\np,1,0,0\nq,1,1,0\n");
  const char *x = plt_test_write ("x.csv", "id,a,b\np,1,5\nq,11,7\nr,30,6\ns,0,0\n");
  g_autoptr (PltRun) run =
      finish_on_device (x, PLT_LIST (METHOD (_i), "init-w", w, "fix-w", "true"));
  const PltMatrix *h = chosen (run, PLT_NMF_FACTOR_H);

  plt_assert_close ("W", chosen (run, PLT_NMF_FACTOR_W)->values,
                    (double[]){ 0.5, 0, 0, 0.5, 0.25, 0, 0, 0.75, 0, 0, 0, 1 }, 12, 1e-7);
  plt_assert_close ("H", h->values, (double[]){ 2, 10, 40, 8, 0, 0 }, 6, 1e-3);
  ck_assert_str_eq (plt_matrix_label (h, 1), "heavy");
  ck_assert (!run->record->has_warnings);
}
END_TEST

START_TEST (written_factors_start_another_run)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (PltMatrix) x = plant_counts (30, 20, 3);
  const char *path = _i < 3 ? write_table ("x.csv", x) : write_market ("x.mtx", x);
  g_autoptr (PltRun) first = finish_nmf (path, PLT_LIST ("rank", "3"));

  plt_run_write_results (first, plt_test_scratch_path ("out"), &error);
  plt_assert_no_error (error);

  const char *w = plt_test_scratch_path ("out/W.csv"), *h = plt_test_scratch_path ("out/H.csv");
  const char *const *settings[] = { PLT_LIST ("init-w", w), PLT_LIST ("init-h", h),
                                    PLT_LIST ("init-w", w, "init-h", h, "max-iterations", "1") };
  g_autoptr (PltRun) second = finish_nmf (path, settings[MIN (_i, 2)]);

  ck_assert_double_eq (metric (second, "rank"), 3);
  ck_assert_double_eq_tol (metric (second, "objective") / metric (first, "objective"), 1, 1e-4);
}
END_TEST

START_TEST (a_run_says_why_it_ended)
{
  static const struct
  {
    const char *limit, *tolerance, *ending, *words;
    bool warns;
  } cases[] = {
    { "5000", "1e-4", "converged", "converged at iteration", false },
    { "5000", "1e-30", "stalled", "precision", false },
    { "3", "1e-7", "iteration-limit", "raise --max-iterations", true },
    { "3", "0", "iteration-limit", "iteration 3, as asked", false },
  };
  g_autoptr (PltMatrix) x = plant_counts (30, 20, 3);
  g_autoptr (PltRun) run = finish_nmf (
      write_table ("x.csv", x),
      PLT_LIST ("rank", "3", "max-iterations", cases[_i].limit, "tolerance", cases[_i].tolerance));

  ck_assert_str_eq (run->record->ending, cases[_i].ending);
  plt_assert_contains (run->record->verdict, cases[_i].words);
  ck_assert_int_eq (run->record->has_warnings, cases[_i].warns);
}
END_TEST

START_TEST (columns_that_outweigh_the_rest_are_named)
{
  static const struct
  {
    size_t n_heavy;
    double factor;
    const char *key, *value, *warning;
  } cases[] = {
    { 1, 1e5, "loss", "frobenius", "“c3” outweighs" },
    { 1, 1e5, "loss", "kl", "“c3” outweighs" },
    { 1, 1e5, "transpose", "true", "“c3” outweighs" },
    { 2, 1e5, "loss", "frobenius", "“c4”" },
    { 1, 200, "loss", "frobenius", "--leave-out" },
    { 1, 200, "loss", "kl", NULL },
    { 1, 5, "loss", "frobenius", NULL },
    { 1, 1e5, "leave-out", "c3", NULL },
  };
  g_autoptr (PltMatrix) x = plant_counts (40, 12, 3);

  for (size_t i = 0; i < x->n_rows; i++)
    for (size_t j = 2; j < 2 + cases[_i].n_heavy; j++)
      x->values[i * 12 + j] *= cases[_i].factor;

  g_autoptr (PltRun) run =
      finish_nmf (write_table ("x.csv", x), PLT_LIST ("rank", "3", cases[_i].key, cases[_i].value));

  ck_assert_msg (run->record->has_warnings == (cases[_i].warning != NULL), "%s",
                 run->record->verdict);
  if (cases[_i].warning != NULL)
    plt_assert_contains (run->record->verdict, cases[_i].warning);
}
END_TEST

void
plt_test_register (void)
{
  plt_test_add (columns_that_outweigh_the_rest_are_named, 8);
  plt_test_add_on_devices (the_factors_are_the_fit, N_CASES (methods));
  plt_test_add_on_devices (sparse_and_dense_files_agree, 2 * N_CLASSICAL);
  plt_test_add (a_sparse_matrix_is_never_made_dense, 2);
  plt_test_add_on_devices (missing_entries_are_filled_in, N_CLASSICAL);
  plt_test_add_on_devices (empty_rows_and_columns_are_fitted_and_counted, N_CASES (methods));
  plt_test_add_on_devices (a_rank_beyond_the_matrix_stays_finite, 2 * N_CASES (methods));
  plt_test_add_on_devices (what_was_never_observed_gets_no_weight, 2 * N_CLASSICAL);
  plt_test_add_on_devices (l1_on_one_factor_makes_zeros_in_it, 4);
  plt_test_add (l1_under_kl_is_warned_of, 2);
  plt_test_add (shares_are_not_passed_as_counts, 2);
  plt_test_add (a_penalty_that_kills_components_is_reported, 2);
  plt_test_add_on_devices (the_scale_of_x_changes_only_that_of_h, 2 * N_CLASSICAL);
  plt_test_add (penalties_keep_their_meaning_on_tiny_data, 1);
  plt_test_add_on_devices (known_components_are_refitted_by_label, 3);
  plt_test_add (written_factors_start_another_run, 4);
  plt_test_add (a_run_says_why_it_ended, 4);
}
