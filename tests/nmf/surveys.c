/* Restarts and ranges of ranks, and all that they write. */
#include "figures/presenter.h"
#include "nmf/doubts.h"
#include "nmf/jobs.h"
#include "queue/queue.h"

static char *
read_output (const char *name)
{
  g_autofree char *relative = g_build_filename ("out", name, NULL);
  char *text = NULL;

  ck_assert_msg (g_file_get_contents (plt_test_scratch_path (relative), &text, NULL, NULL), "no %s",
                 name);
  return text;
}

static void
assert_output_has (const char *name, const char *part)
{
  g_autofree char *text = read_output (name);

  plt_assert_contains (text, part);
}

/* Figures go out as CSV, which holds their labels and numbers. */
static void
export_figure (const PltRun *run, const char *key)
{
  const PltPresenter *presenter = plt_presenter_for (run->record->kind);
  const PltFigureSpec *spec = presenter->figures;
  g_autoptr (GError) error = NULL;

  while (!g_str_equal (spec->key, key))
    spec++;

  g_autoptr (PltFigure) figure =
      spec->build (run, presenter->lists[0]->preferred (PLT_NO_PICKS (run)));
  ck_assert_msg (figure != NULL, "no figure %s", key);
  ck_assert_int_eq (g_mkdir_with_parents (plt_test_scratch_path ("out"), 0700), 0);
  plt_figure_export (figure, PLT_EXPORT_CSV, PLT_TWO_COLUMNS_MM,
                     plt_test_scratch_path ("out/figure.csv"), &error);
  plt_assert_no_error (error);
}

static void
assert_figure_has (const PltRun *run, const char *key, const char *part)
{
  export_figure (run, key);
  assert_output_has ("figure.csv", part);
}

START_TEST (a_restart_is_the_single_run_of_its_seed)
{
  const char *solver = PLT_LIST ("hals", "mu", "vb")[_i], *loss = _i == 0 ? "frobenius" : "kl";
  g_autoptr (PltMatrix) x = plant_counts (40, 25, 4);
  const char *path = write_table ("x.csv", x);
  g_autoptr (PltRun) batch = finish_on_device (
      path, PLT_LIST ("solver", solver, "loss", loss, "rank", "4", "max-iterations", "30", "seed",
                      "7", "restarts", "3", "init", "random"));
  double best = INFINITY;

  for (int32_t restart = 1; restart <= 3; restart++)
    {
      g_autofree char *seed = g_strdup_printf ("%d", 6 + restart);
      g_autoptr (PltRun) alone = finish_on_device (
          path, PLT_LIST ("solver", solver, "loss", loss, "rank", "4", "max-iterations", "30",
                          "seed", seed, "init", "random"));

      best = fmin (best, fabs (metric (alone, "objective")));
      if (restart == metric (batch, "best_restart"))
        assert_same_matrix (chosen (batch, PLT_NMF_FACTOR_H), chosen (alone, PLT_NMF_FACTOR_H),
                            1e-3);
    }
  ck_assert_double_eq_tol (fabs (metric (batch, "objective")) / best, 1, 1e-4);
}
END_TEST

/* The run without restarts is the first curve, competes, and has no part in consensus. */
START_TEST (restarts_are_never_worse_than_none)
{
  const char *loss = _i % 2 ? "kl" : "frobenius";
  g_autoptr (PltMatrix) x = plant_counts (40, 25, 4);
  const char *path = write_table ("x.csv", x);
  g_autoptr (PltRun) alone =
      finish_on_device (path, PLT_LIST ("loss", loss, "rank", "4", "max-iterations", "2"));
  g_autoptr (PltRun) run =
      finish_on_device (path, PLT_LIST ("loss", loss, "rank", _i < 2 ? "4" : "4:26",
                                        "max-iterations", "2", "restarts", "2"));
  g_autoptr (PltMatrix) curves = plt_nmf_sorted_curves (run, 4);

  ck_assert_double_eq_tol (
      plt_matrix_row (curves, 2)[PLT_NMF_CURVE_OBJECTIVE] / metric (alone, "objective"), 1, 1e-5);
  ck_assert_double_le (plt_run_matrix (run, PLT_NMF_RANKS)->values[PLT_NMF_OBJECTIVE],
                       metric (alone, "objective") * (1 + 1e-5));
  ck_assert_uint_eq (plt_nmf_result (run, PLT_NMF_CLUSTERS, 4)->n_rows, 2);
}
END_TEST

START_TEST (no_rank_is_recommended_for_noise)
{
  g_autoptr (PltMatrix) x = plant_counts (60, 30, _i ? 3 : 1);
  g_autoptr (PltRun) run = finish_nmf (
      write_table ("x.csv", x), PLT_LIST ("rank", "2:4", "restarts", "3", "rank-by", "consensus"));

  ck_assert_int_eq (strstr (run->record->verdict, "no structure") == NULL, _i);
  ck_assert_double_eq (metric (run, "has_structure"), _i);
  ck_assert (_i || run->record->has_warnings);
}
END_TEST

/* Consensus often misses the rank of mixtures. The second range starts at the planted rank, so it
 * shows no bend. */
START_TEST (a_wrong_rank_by_consensus_warns)
{
  const char *range = PLT_LIST ("2:6", "3:6")[_i];
  int32_t n_wrong = 0;

  for (size_t n_columns = 20; n_columns < 32; n_columns += 2)
    {
      g_autoptr (PltMatrix) x = plant_counts (50, n_columns, 3);
      g_autoptr (PltRun) run = finish_nmf (
          write_table ("x.csv", x),
          PLT_LIST ("rank", range, "restarts", "3", "tolerance", "1e-3", "rank-by", "consensus"));
      const bool is_wrong = metric (run, "rank") != 3;

      ck_assert_msg (run->record->has_warnings == is_wrong, "%s", run->record->verdict);
      ck_assert_int_eq (strstr (run->record->verdict, "in doubt") != NULL, is_wrong);
      n_wrong += is_wrong;
    }
  ck_assert_int_gt (n_wrong, 0);
}
END_TEST

/* The gains fall slowly, so there is no bend. */
START_TEST (a_rank_that_fits_much_better_is_named)
{
  static const double objectives[] = { 340, 200, 95, 74 };
  PltArray array = { .n_rows = 96 };
  const PltNmfData data = { .array = &array, .x.n_columns = 21 };
  g_autoptr (PltParams) params = plt_params_new (plt_kind_find ("nmf"));
  const PltNmfOptions options = plt_nmf_options (params);
  g_autoptr (PltMatrix) ranks = plt_nmf_ranks_new ();
  g_autoptr (GString) text = g_string_new (NULL);

  for (size_t i = 0; i < G_N_ELEMENTS (objectives); i++)
    {
      double *row = plt_matrix_add_row (ranks, "rank");

      row[PLT_NMF_RANK] = 2 + (double) i;
      row[PLT_NMF_OBJECTIVE] = objectives[i];
      row[PLT_NMF_RELATIVE_ERROR] = 0.1;
    }
  ck_assert (!plt_nmf_doubt_rank (text, &options, &data, ranks, 2));
  ck_assert (plt_nmf_doubt_rank (text, &options, &data, ranks, 0));
  plt_assert_contains (text->str, "rank 4 fits much better");
}
END_TEST

START_TEST (few_columns_are_not_declared_noise)
{
  g_autoptr (PltMatrix) x = plant_counts (60, 5, 1);
  g_autoptr (PltRun) run =
      finish_nmf (write_table ("x.csv", x), PLT_LIST ("rank", "2:3", "restarts", "2"));

  plt_assert_contains (run->record->verdict, "With only 5 columns it can miss");
}
END_TEST

START_TEST (a_planted_rank_is_found)
{
  const char *const *settings[] = {
    PLT_LIST ("rank", "2:6", "restarts", "2", "max-iterations", "200", "rank-by", "held-out",
              "masks", "3"),
    PLT_LIST ("rank", "2:6", "restarts", "2", "max-iterations", "200", "rank-by", "held-out",
              "masks", "3", "loss", "kl"),
    PLT_LIST ("rank", "2:6", "restarts", "2", "max-iterations", "200", "solver", "vb"),
  };
  g_autoptr (PltMatrix) x = plant_counts (60, 40, 4);
  g_autoptr (PltRun) run = finish_on_device (
      _i == 1 ? write_market ("x.mtx", x) : write_table ("x.csv", x), settings[_i]);

  ck_assert_double_eq (metric (run, "rank"), 4);
  plt_assert_contains (run->record->verdict,
                       _i < 2 ? "Rank 4 is recommended: it is the lowest whose held-out"
                              : "Rank 4 is recommended: it has the highest ELBO");
  assert_figure_has (run, "ranks", _i < 2 ? "Held-out error" : "Best objective");
}
END_TEST

START_TEST (a_survey_writes_every_rank)
{
  g_autoptr (PltMatrix) x = plant_counts (30, 50, 3);
  g_autoptr (PltRun) run =
      finish_nmf (write_table ("x.csv", x),
                  PLT_LIST ("rank", "1:3", "restarts", "4", "consensus-columns", "12"));
  g_autofree char *notices = join_notices (run);

  plt_test_export (run, "out");
  plt_assert_contains (notices, "a random 12 of the 50 columns");
  ck_assert_uint_eq (chosen (run, PLT_NMF_CONSENSUS)->n_rows, 12);
  assert_output_has ("ranks.csv", "rank,objective,cophenetic,dispersion,relative_error,");
  assert_output_has ("objective.csv", "rank,restart,iteration,objective\n1,0,0,");
  assert_output_has ("objective.csv", "\n3,4,10,");
  assert_output_has ("H_rank2.csv", "component,c1,c2,");
  assert_output_has ("W_rank1.csv", "feature,C1\nr1,");
  assert_output_has ("ranks.svg", "<svg");
  assert_output_has ("consensus-2-rank_2.svg", "<svg");

  g_autofree char *name = g_strdup_printf ("W_rank%.0f.csv", metric (run, "rank"));
  g_autofree char *of_rank = read_output (name), *of_run = read_output ("W.csv");
  ck_assert_str_eq (of_run, of_rank);
}
END_TEST

/* Follows a run through a queue, building every figure as a window would. */
typedef struct
{
  PltQueue *queue;
  PltRun *run;
  bool stops;
} Watch;

static void
watch_update (const PltUpdate *update, void *data)
{
  const Watch *watch = data;
  const PltPresenter *presenter = plt_presenter_for (update->record->kind);

  plt_run_apply (watch->run, update);
  for (const PltFigureSpec *spec = presenter->figures; spec->key != NULL; spec++)
    for (size_t item = 0; item < MAX (presenter->lists[0]->count (PLT_NO_PICKS (watch->run)), 1);
         item++)
      {
        g_autoptr (PltFigure) figure = spec->build (watch->run, item);
      }

  const PltSelection selection = plt_presenter_select (watch->run);
  presenter->arrange (&selection);
  for (const PltFigureSpec *spec = presenter->explored; spec->key != NULL; spec++)
    plt_figure_free (spec->build_picked (&selection));
  if (watch->stops && plt_nmf_result (watch->run, PLT_NMF_FACTOR_W, 2) != NULL)
    plt_queue_stop (watch->queue, update->record->id);
}

static void
wait_for (const Watch *watch, PltStatus status)
{
  do
    g_main_context_iteration (NULL, true);
  while (watch->run->record->status != status && watch->run->record->status != PLT_STATUS_FAILED
         && watch->run->record->status != PLT_STATUS_FINISHED);
  ck_assert_int_eq (watch->run->record->status, status);
}

START_TEST (a_stopped_survey_resumes_to_the_same_result)
{
  const char *const *settings = PLT_LIST (
      "rank", "2:5", "restarts", "6", "rank-by", _i ? "auto" : "held-out", "masks", _i ? "5" : "3",
      "solver", "mu", "max-iterations", "3000", "tolerance", "0", "threads", "1", "device", "cpu");
  g_autoptr (PltMatrix) x = plant_counts (60, 40, 4);
  const char *path = write_table ("x.csv", x);
  g_autoptr (PltRun) whole = run_nmf (path, settings);
  g_autoptr (PltParams) params = plt_params_copy_given (whole->record->params);
  g_autoptr (PltHistory) history = plt_history_open (plt_test_scratch_path ("resumed.db"), NULL);
  Watch watch = { .stops = true };
  g_autoptr (PltQueue) queue = watch.queue = plt_queue_new (history, watch_update, &watch);
  g_autoptr (PltRun) run = watch.run = plt_queue_add (queue, params, PLT_LIST (path), NULL);

  wait_for (&watch, PLT_STATUS_STOPPED);
  plt_assert_contains (run->record->verdict, "Resuming");
  ck_assert_uint_eq (chosen (run, PLT_NMF_FACTOR_W)->n_rows, 60);

  watch.stops = false;
  ck_assert (plt_queue_resume (queue, run->record, run->record->params, NULL));
  wait_for (&watch, PLT_STATUS_FINISHED);

  /* A repeated fit would be recorded twice. */
  ck_assert_uint_eq (plt_run_matrix (run, "fits")->n_rows,
                     _i ? 4 * (1 + 6 + 10) + 10 : 4 * (1 + 6 + 3));
  ck_assert_str_eq (run->record->verdict, whole->record->verdict);
  ck_assert_double_eq (metric (run, _i ? "cv_error" : "held_out"),
                       metric (whole, _i ? "cv_error" : "held_out"));
  for (size_t rank = 2; rank <= 5; rank++)
    {
      g_autoptr (PltMatrix) got = plt_nmf_sorted_curves (run, rank),
                            want = plt_nmf_sorted_curves (whole, rank);

      assert_same_matrix (got, want, 0);
      for (const char *const *name = PLT_LIST (PLT_NMF_FACTOR_W, PLT_NMF_CONSENSUS,
                                               PLT_NMF_STABILITY, PLT_NMF_CONSENSUS_W);
           *name != NULL; name++)
        assert_same_matrix (plt_nmf_result (run, *name, rank), plt_nmf_result (whole, *name, rank),
                            0);
    }
}
END_TEST

START_TEST (figures_carry_the_labels)
{
  static const char *const expected[][2] = {
    { "objective", "Other restarts" },
    { "W", "r17" },
    { "H", "c9" },
    { "top_features", "C3" },
    { "shares", "c20" },
    { "consensus", "c20" },
    { "residuals", "r30" },
  };
  g_autoptr (PltMatrix) x = _i ? plant_counts (250, 210, 3) : plant_counts (30, 20, 3);
  g_autoptr (PltRun) run = finish_nmf (
      write_table ("x.csv", x), PLT_LIST ("rank", "3", "restarts", "2", "max-iterations", "20"));

  for (size_t i = 0; i < G_N_ELEMENTS (expected); i++)
    assert_figure_has (run, expected[i][0], expected[i][1]);
}
END_TEST

/* The rows are in neither of the customary orders, and the one heavy class is T[C>G]A. */
START_TEST (substitutions_are_drawn_in_the_customary_order)
{
  static const char *const changes[] = { "T>G", "C>A", "T>A", "C>G", "T>C", "C>T" };
  g_autoptr (GString) text = g_string_new (_i ? "type,context,a,b\n" : "type,a,b\n");

  for (size_t i = 0; i < 96; i++)
    {
      const char *change = changes[i % 6], before = "TGCA"[i / 6 % 4], after = "ACGT"[i / 24];
      const int32_t count = before == 'T' && after == 'A' && g_str_equal (change, "C>G") ? 5 : 0;

      if (_i)
        g_string_append_printf (text, "%s,%c%c%c,%d,%d\n", change, before, change[0], after, count,
                                count);
      else
        g_string_append_printf (text, "%c[%s]%c,%d,%d\n", before, change, after, count, count);
    }

  g_autoptr (PltRun) run = finish_nmf (plt_test_write ("x.csv", text->str), PLT_LIST ("rank", "1"));
  export_figure (run, "signatures");
  g_autofree char *csv = read_output ("figure.csv");
  g_auto (GStrv) lines = g_strsplit (csv, "\n", -1);

  plt_assert_contains (lines[1 + 16 + 12], "TCA,1");
}
END_TEST

/* With a part lost, or two merged, the fit is several per cent worse. */
START_TEST (the_example_finds_its_parts)
{
  const PltKind *kind = plt_kind_find ("nmf");
  const char *path = plt_test_path ("../resources/examples/%s", kind->examples->file);
  g_autoptr (PltRun) run = finish_nmf (path, PLT_LIST ("rank", "12"));
  g_autoptr (PltRun) short_of_one = finish_nmf (path, PLT_LIST ("rank", "11"));
  g_autoptr (PltRun) one_too_many =
      finish_nmf (path, PLT_LIST ("rank", "13", "max-iterations", "300"));

  ck_assert_double_gt (metric (short_of_one, "objective") / metric (run, "objective"), 1.1);
  ck_assert_double_lt (metric (run, "objective") / metric (one_too_many, "objective"), 1.05);
  ck_assert_int_eq ((int64_t) plt_nmf_options (run->record->params).image_width, 24);
  assert_figure_has (run, "images", "C12");
}
END_TEST

void
plt_test_register (void)
{
  plt_test_add_on_devices (a_restart_is_the_single_run_of_its_seed, 3);
  plt_test_add_on_devices (a_planted_rank_is_found, 3);
  plt_test_add_on_devices (restarts_are_never_worse_than_none, 4);
  plt_test_add (no_rank_is_recommended_for_noise, 2);
  plt_test_add (a_wrong_rank_by_consensus_warns, 2);
  plt_test_add (a_rank_that_fits_much_better_is_named, 1);
  plt_test_add (few_columns_are_not_declared_noise, 1);
  plt_test_add (a_survey_writes_every_rank, 1);
  plt_test_add (a_stopped_survey_resumes_to_the_same_result, 2);
  plt_test_add (figures_carry_the_labels, 2);
  plt_test_add (substitutions_are_drawn_in_the_customary_order, 2);
  plt_test_add (the_example_finds_its_parts, 1);
}
