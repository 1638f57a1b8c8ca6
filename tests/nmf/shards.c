/* Runs that are shared among several devices, or short of memory, against plain ones. */
#include "nmf/jobs.h"

#include <stdio.h>

#define EXACTLY "precision", "float64", "max-iterations", "40"

/* Three shards on the running test's device. */
static PltRun *
finish_in_shards (const char *path, const char *const *settings)
{
  g_autoptr (GStrvBuilder) builder = g_strv_builder_new ();

  g_strv_builder_addv (builder, (const char **) settings);
  g_strv_builder_add_many (builder, "device",
                           g_str_equal (plt_test_device_key (), "cpu") ? "cpu:0,0,0" : "cuda:0,0,0",
                           NULL);

  g_auto (GStrv) all = g_strv_builder_end (builder);
  return finish_nmf (path, (const char *const *) all);
}

/* Returns: (transfer full): the result, with -1 for the residual of a row that is wholly missing.
 */
static PltMatrix *
copy_result (const PltRun *run, const char *name, size_t rank)
{
  PltMatrix *copy = plt_matrix_copy (plt_nmf_result (run, name, rank));

  for (size_t i = 0; g_str_equal (name, PLT_NMF_ROW_RESIDUALS) && i < copy->n_rows; i++)
    copy->values[i] = fmax (copy->values[i], -1);
  return copy;
}

static void
assert_same_rank (const PltRun *got, const PltRun *want, size_t rank, double tolerance)
{
  g_autoptr (PltMatrix) got_curves = plt_nmf_sorted_curves (got, rank),
                        want_curves = plt_nmf_sorted_curves (want, rank);

  assert_same_matrix (got_curves, want_curves, tolerance);
  for (const char *const *name =
           PLT_LIST (PLT_NMF_FACTOR_W, PLT_NMF_FACTOR_H, PLT_NMF_ROW_RESIDUALS,
                     PLT_NMF_COLUMN_RESIDUALS, PLT_NMF_CONSENSUS, plt_nmf_h_bound_names[1]);
       *name != NULL; name++)
    if (plt_nmf_result (want, *name, rank) != NULL)
      {
        g_autoptr (PltMatrix) first = copy_result (got, *name, rank),
                              second = copy_result (want, *name, rank);

        assert_same_matrix (first, second, tolerance);
      }
}

static const char *const *const single_fits[] = {
  PLT_LIST (EXACTLY, "rank", "3", "l1-w", "0.5", "l2-h", "0.5", "tolerance", "0.01"),
  PLT_LIST (EXACTLY, "rank", "3", "l1-h", "2", "init", "random"),
  PLT_LIST (EXACTLY, "rank", "3", "solver", "mu", "init", "random"),
  PLT_LIST (EXACTLY, "rank", "3", "loss", "kl"),
  PLT_LIST (EXACTLY, "rank", "3", "loss", "1.5", "l1-h", "1"),
  PLT_LIST (EXACTLY, "rank", "3", "loss", "kl", "missing", "zero", "init", "random"),
  PLT_LIST (EXACTLY, "rank", "3", "solver", "bld-mirror", "prior-alpha", "0.5"),
  PLT_LIST (EXACTLY, "rank", "3", "solver", "bld-mult", "prior-beta", "2"),
  PLT_LIST (EXACTLY, "rank", "3", "solver", "vb"),
};

/* The shards are uneven, and in every other case the last has only zeros. */
START_TEST (a_split_fit_is_the_plain_fit)
{
  g_autoptr (PltMatrix) x = plant_counts (100, 37, 3);

  if (_i % 2)
    memset (x->values + 67 * x->n_columns, 0, 33 * x->n_columns * sizeof (double));

  const char *path = _i % 4 < 2 ? write_table ("x.csv", x) : write_market ("x.mtx", x);
  g_autoptr (PltRun) plain = finish_on_device (path, single_fits[_i / 4]);
  g_autoptr (PltRun) split = finish_in_shards (path, single_fits[_i / 4]);
  g_autofree char *notices = join_notices (split);

  ck_assert_ptr_null (strstr (notices, "One shard"));
  ck_assert_str_eq (split->record->verdict, plain->record->verdict);
  ck_assert_double_eq_tol (metric (split, "relative_error"), metric (plain, "relative_error"),
                           1e-9);
  assert_same_rank (split, plain, 3, 1e-9);
}
END_TEST

START_TEST (known_components_are_refitted_in_shards)
{
  g_autoptr (PltMatrix) x = plant_counts (100, 37, 3), w = plant_counts (100, 3, 3);
  const char *path = write_table ("x.csv", x);

  for (size_t i = 0; i < w->n_rows * w->n_columns; i++)
    w->values[i]++;

  const char *const *settings = PLT_LIST (EXACTLY, "init-w", write_table ("w.csv", w), "fix-w",
                                          "true", "solver", _i ? "vb" : "hals");
  g_autoptr (PltRun) plain = finish_on_device (path, settings);
  g_autoptr (PltRun) split = finish_in_shards (path, settings);

  assert_same_rank (split, plain, 3, 1e-9);
}
END_TEST

START_TEST (what_cannot_be_split_is_done_by_one_shard)
{
  g_autoptr (PltMatrix) x = plant_counts (_i ? 5 : 50, 37, 2);
  const char *path = write_table ("x.csv", x);
  const char *const *settings = PLT_LIST (EXACTLY, "rank", "2", "missing", _i ? "blank" : "zero");
  g_autoptr (PltRun) plain = finish_on_device (path, settings);
  g_autoptr (PltRun) shared = finish_in_shards (path, settings);
  g_autofree char *notices = join_notices (shared);

  plt_assert_contains (notices, "One shard did all the work");
  assert_same_rank (shared, plain, 2, 0);
}
END_TEST

static const char *const *const surveys[] = {
  PLT_LIST (EXACTLY, "rank", "2:5", "restarts", "7", "loss", "kl"),
  PLT_LIST (EXACTLY, "rank", "2:5", "restarts", "2", "rank-by", "held-out", "masks", "3"),
  PLT_LIST (EXACTLY, "rank", "2:5", "restarts", "1", "solver", "vb"),
  PLT_LIST ("max-iterations", "100", "rank", "2:5", "restarts", "2", "solver", "gibbs"),
};

static void
assert_dispatched_survey (const char *const *settings)
{
  g_autoptr (PltMatrix) x = plant_counts (40, 25, 3);
  const char *path = write_table ("x.csv", x);
  g_autoptr (PltRun) plain = finish_on_device (path, settings);
  g_autoptr (PltRun) dispatched = finish_in_shards (path, settings);

  ck_assert_str_eq (dispatched->record->verdict, plain->record->verdict);
  assert_same_matrix (plt_run_matrix (dispatched, "fits"), plt_run_matrix (plain, "fits"), 1e-9);
  for (size_t rank = 2; rank <= 5; rank++)
    assert_same_rank (dispatched, plain, rank, 1e-9);
}

START_TEST (dispatched_fits_are_the_plain_fits)
{
  const bool is_cpu = g_str_equal (plt_test_device_key (), "cpu");

  /* The last is for the CPU alone. */
  for (int32_t i = 0; i < N_CASES (surveys) - !is_cpu; i++)
    assert_dispatched_survey (surveys[i]);
}
END_TEST

START_TEST (a_matrix_larger_than_the_gpu_gives_the_same_factors)
{
  g_autoptr (PltMatrix) x = plant_counts (1500, 200, 3);
  const char *path = _i ? write_market ("x.mtx", x) : write_table ("x.csv", x);
  g_autoptr (PltRun) plain =
      finish_on_device (path, PLT_LIST (EXACTLY, "rank", "3", "l1-h", _i ? "0" : "2"));
  g_autoptr (PltRun) limited = finish_on_device (
      path, PLT_LIST (EXACTLY, "rank", "3", "l1-h", _i ? "0" : "2", "memory-limit", "1MB"));
  g_autofree char *notices = join_notices (limited);

  plt_assert_contains (notices, "panels");
  assert_same_rank (limited, plain, 3, 1e-9);
}
END_TEST

/* CUDA starts while such a file is read, whether or not there is a GPU, or the run then wants it.
 */
START_TEST (a_file_that_wakes_the_gpu_gives_the_same_factors)
{
  const bool is_cpu = g_str_equal (plt_test_device_key (), "cpu");
  const char *const *settings = PLT_LIST (EXACTLY, "rank", "3", "device", is_cpu ? "auto" : "cuda");
  g_autoptr (PltMatrix) x = plant_counts (40, 25, 3);
  const char *path = write_table ("x.csv", x);
  g_autoptr (PltRun) plain = finish_nmf (path, settings);
  g_autofree char *comment = g_strnfill (1 << 20, '#');
  FILE *file = fopen (path, "a");

  ck_assert_ptr_nonnull (file);
  for (int32_t i = 0; i < 128; i++)
    ck_assert_int_gt (fprintf (file, "%s\n", comment), 0);
  ck_assert_int_eq (fclose (file), 0);

  g_autoptr (PltRun) padded = finish_nmf (path, settings);
  assert_same_rank (padded, plain, 3, 0);
}
END_TEST

START_TEST (what_cannot_fit_is_refused_with_the_figure)
{
  g_autoptr (PltMatrix) x = plant_counts (300, 200, 3);
  const char *path = write_table ("x.csv", x), *solver = PLT_LIST ("hals", "vb")[_i];
  g_autoptr (PltRun) run = run_nmf (path, PLT_LIST ("solver", solver, "max-iterations", "2",
                                                    "device", "cpu", "memory-limit", "100kB"));

  ck_assert_int_eq (run->record->status, PLT_STATUS_FAILED);
  plt_assert_contains (run->record->verdict, "This run needs ");

  const char *figure = strstr (run->record->verdict, "needs ") + strlen ("needs ");
  g_autofree char *needed = g_strndup (figure, strchr (figure, 'B') + 1 - figure);
  g_autoptr (PltRun) again = finish_nmf (path, PLT_LIST ("solver", solver, "max-iterations", "2",
                                                         "device", "cpu", "memory-limit", needed));
}
END_TEST

void
plt_test_register (void)
{
  plt_test_add_for_jobs (a_split_fit_is_the_plain_fit, 4 * N_CASES (single_fits), false);
  plt_test_add_for_jobs (known_components_are_refitted_in_shards, 2, false);
  plt_test_add_for_jobs (what_cannot_be_split_is_done_by_one_shard, 2, false);
  plt_test_add_for_jobs (dispatched_fits_are_the_plain_fits, 1, false);
  plt_test_add_on_gpu (a_matrix_larger_than_the_gpu_gives_the_same_factors, 2);
  plt_test_add_on_devices (a_file_that_wakes_the_gpu_gives_the_same_factors, 1);
  plt_test_add (what_cannot_fit_is_refused_with_the_figure, 2);
}
