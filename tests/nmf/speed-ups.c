/* What makes a whole run quick must not change its answer: which steps it takes, how X is held, and
 * how many threads pass over it. */
#include "cpu/device.h"
#include "math/random.h"
#include "nmf/basis.h"
#include "nmf/jobs.h"

static void
assert_steps (const PltRun *run, const char *extrapolates)
{
  ck_assert_str_eq (plt_params_text (run->record->params, "extrapolate"), extrapolates);
}

START_TEST (only_the_default_solver_extrapolates)
{
  g_autoptr (PltMatrix) x = plant_counts (80, 60, 6);
  const char *path = write_table ("x.csv", x), *loss = _i ? "kl" : "frobenius";
  const char *solver = _i ? "mu" : "hals";
  g_autoptr (PltRun) usual = finish_on_device (path, PLT_LIST ("rank", "8", "loss", loss));
  g_autoptr (PltRun) named =
      finish_on_device (path, PLT_LIST ("rank", "8", "loss", loss, "solver", solver));
  g_autoptr (PltRun) asked = finish_on_device (
      path, PLT_LIST ("rank", "8", "loss", loss, "solver", solver, "extrapolate", "yes"));

  assert_steps (usual, "yes");
  assert_steps (named, "no");
  ck_assert_double_lt (metric (usual, "iterations"), metric (named, "iterations"));
  assert_same_matrix (chosen (asked, PLT_NMF_FACTOR_W), chosen (usual, PLT_NMF_FACTOR_W), 0);
}
END_TEST

/* Returns: (transfer full): counts of which about one in ten is above 0. */
static PltMatrix *
plant_few_counts (size_t n_rows, size_t n_columns)
{
  PltMatrix *x = plant_counts (n_rows, n_columns, 3);

  for (size_t i = 0; i < n_rows * n_columns; i++)
    if (plt_random_uniform ((PltRandom){ 1, PLT_RANDOM_TEST }, i) > 0.1)
      x->values[i] = 0;
  return x;
}

/* Only the same layout gives the same bits. */
START_TEST (a_table_of_few_counts_is_fitted_as_sparse)
{
  g_autoptr (PltMatrix) x = plant_few_counts (700, 400);
  const char *const *settings =
      PLT_LIST ("rank", "3", "loss", _i % 2 ? "kl" : "frobenius", "transpose",
                _i / 2 ? "true" : "false", "max-iterations", "3");
  g_autoptr (PltRun) table = finish_on_device (write_table ("x.csv", x), settings);
  g_autoptr (PltRun) market = finish_on_device (write_market ("x.mtx", x), settings);

  ck_assert_double_eq (metric (table, "objective"), metric (market, "objective"));
  ck_assert_double_eq (metric (table, "relative_error"), metric (market, "relative_error"));
  ck_assert_ptr_null (strstr (table->record->data_description, "sparse"));
}
END_TEST

START_TEST (a_total_is_left_out_of_a_table_of_few_counts)
{
  g_autoptr (PltMatrix) x = plant_few_counts (700, 400);
  g_autoptr (PltMatrix) totalled = plt_matrix_new_like (x);
  const char *const *settings = PLT_LIST ("rank", "3", "loss", "kl", "max-iterations", "3");
  double *total = plt_matrix_add_row (totalled, "Total");

  memset (total, 0, x->n_columns * sizeof *total);
  for (size_t i = 0; i < x->n_rows * x->n_columns; i++)
    total[i % x->n_columns] += x->values[i];
  plt_matrix_append (totalled, x);

  g_autoptr (PltRun) table = finish_nmf (write_table ("x.csv", totalled), settings);
  g_autoptr (PltRun) market = finish_nmf (write_market ("x.mtx", x), settings);
  ck_assert_double_eq (metric (table, "objective"), metric (market, "objective"));
}
END_TEST

START_TEST (a_table_of_few_counts_keeps_its_flaws)
{
  g_autoptr (PltMatrix) x = plant_few_counts (700, 400);
  const char *const *settings = PLT_LIST ("rank", "3", "max-iterations", "3");

  x->values[299 * x->n_columns + 6] = NAN;
  g_autoptr (PltRun) with_gap = finish_nmf (write_table ("gap.csv", x), settings);
  ck_assert_double_eq (metric (with_gap, "missing_entries"), 1);

  x->values[299 * x->n_columns + 6] = -2;
  g_autoptr (PltRun) refused = run_nmf (write_table ("negative.csv", x), settings);
  ck_assert_ptr_nonnull (strstr (refused->record->verdict, "line 301"));
  ck_assert_ptr_nonnull (strstr (refused->record->verdict, "row 300 (r300) has -2"));
}
END_TEST

/* The column's squares dwarf the objective, which is the difference of two such sums. */
START_TEST (a_heavy_column_does_not_bury_a_sparse_objective)
{
  g_autoptr (PltMatrix) x = plant_few_counts (200, 150);
  double squares = 0;

  for (size_t i = 0; i < x->n_rows; i++)
    x->values[i * x->n_columns] = (double) (100000 + 1000 * i);

  g_autoptr (PltRun) run =
      finish_on_device (write_market ("x.mtx", x), PLT_LIST ("rank", "4", "keep", "#1"));
  for (size_t i = 0; i < x->n_rows; i++)
    for (size_t j = 0; j < x->n_columns; j++)
      squares += pow (plt_matrix_row (x, i)[j] - fitted_entry (run, i, j), 2);
  ck_assert_double_eq_tol (metric (run, "objective") / (squares / 2), 1, 1e-5);
}
END_TEST

/* Large enough for several blocks, and for the device to multiply for the start. */
START_TEST (threads_change_no_bit_of_a_run)
{
  g_autoptr (PltMatrix) x = plant_counts (1100, 260, 3);
  const char *path = (_i ? write_market : write_table) (_i ? "x.mtx" : "x.csv", x);
  g_autoptr (PltRun) one = finish_nmf (
      path, PLT_LIST ("rank", "3", "max-iterations", "2", "device", "cpu", "threads", "1"));
  g_autoptr (PltRun) three = finish_nmf (
      path, PLT_LIST ("rank", "3", "max-iterations", "2", "device", "cpu", "threads", "3"));
  const char *const names[] = { PLT_NMF_FACTOR_W, PLT_NMF_FACTOR_H, PLT_NMF_ROW_RESIDUALS,
                                PLT_NMF_COLUMN_RESIDUALS };

  for (size_t i = 0; i < G_N_ELEMENTS (names); i++)
    assert_same_matrix (chosen (three, names[i]), chosen (one, names[i]), 0);
}
END_TEST

START_TEST (a_large_run_has_the_residuals_of_its_factors)
{
  g_autoptr (PltMatrix) x = plant_counts (1100, 260, 3);
  const char *path = (_i ? write_market : write_table) (_i ? "x.mtx" : "x.csv", x);
  g_autoptr (PltRun) run = finish_on_device (path, PLT_LIST ("rank", "3", "max-iterations", "1"));
  g_autoptr (PltRun) exact = finish_nmf (
      path, PLT_LIST ("rank", "3", "max-iterations", "1", "device", "cpu", "precision", "float64"));
  g_autofree double *by_column = g_new0 (double, x->n_columns);

  for (size_t j = 0; j < x->n_columns; j++)
    {
      for (size_t i = 0; i < x->n_rows; i++)
        by_column[j] += pow (plt_matrix_row (x, i)[j] - fitted_entry (run, i, j), 2);
      by_column[j] = sqrt (by_column[j] / (double) x->n_rows);
    }
  plt_assert_close ("residuals", chosen (run, PLT_NMF_COLUMN_RESIDUALS)->values, by_column,
                    x->n_columns, 1e-9);
  ck_assert_double_eq_tol (metric (run, "objective") / metric (exact, "objective"), 1, 1e-4);
}
END_TEST

/* The last column is the first, plus this much of its own. */
static const double independences[] = { 1, 1e-4, 1e-9, 0 };

START_TEST (a_basis_is_orthonormal_however_alike_the_columns)
{
  enum
  {
    LENGTH = 70000,
    WIDTH = 4
  };
  g_autoptr (PltDevice) cpu = plt_cpu_open (plt_cpu_best_isa (), 2);
  g_autofree double *columns = g_new (double, LENGTH *WIDTH);
  double products[WIDTH][WIDTH] = { 0 }, weights[WIDTH] = { 0 }, squares = 0;

  for (size_t i = 0; i < (size_t) LENGTH * WIDTH; i++)
    {
      const double own = plt_random_uniform ((PltRandom){ 1, PLT_RANDOM_TEST }, i);

      columns[i] = i % WIDTH < WIDTH - 1 ? own : columns[i + 1 - WIDTH] + independences[_i] * own;
    }

  g_autofree double *basis = g_memdup2 (columns, sizeof (double) * LENGTH * WIDTH);
  ck_assert_int_eq (plt_nmf_orthonormalise (cpu, basis, LENGTH, WIDTH), 0);
  for (size_t i = 0; i < (size_t) LENGTH * WIDTH; i += WIDTH)
    {
      squares += pow (columns[i + WIDTH - 1], 2);
      for (size_t k = 0; k < WIDTH; k++)
        {
          weights[k] += basis[i + k] * columns[i + WIDTH - 1];
          for (size_t r = 0; r < WIDTH; r++)
            products[k][r] += basis[i + k] * basis[i + r];
        }
    }
  for (size_t k = 0; k < WIDTH; k++)
    {
      weights[k] *= weights[k] / squares;
      for (size_t r = 0; r < WIDTH; r++)
        ck_assert_double_eq_tol (products[k][r], k == r, 1e-11);
    }
  ck_assert_double_eq_tol (plt_sum_in_order (weights, WIDTH), 1, 1e-11);
}
END_TEST

void
plt_test_register (void)
{
  plt_test_add_on_devices (only_the_default_solver_extrapolates, 2);
  plt_test_add_on_devices (a_table_of_few_counts_is_fitted_as_sparse, 4);
  plt_test_add (a_total_is_left_out_of_a_table_of_few_counts, 1);
  plt_test_add (a_table_of_few_counts_keeps_its_flaws, 1);
  plt_test_add_on_devices (a_heavy_column_does_not_bury_a_sparse_objective, 1);
  plt_test_add (threads_change_no_bit_of_a_run, 2);
  plt_test_add_on_devices (a_large_run_has_the_residuals_of_its_factors, 2);
  plt_test_add (a_basis_is_orthonormal_however_alike_the_columns, N_CASES (independences));
}
