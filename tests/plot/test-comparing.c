/* The figures that compare runs. */
#include "base/format.h"
#include "figures/comparison.h"
#include "figures/destination.h"
#include "figures/shared-items.h"
#include "figures/sweep.h"
#include "nmf/matching.h"
#include "plot/sheet.h"
#include "run/comparison.h"

#define MAX_MATCHED 6

/* By dynamic programming over the sets of columns. */
static double
best_sum (const double *scores, size_t n)
{
  double best[1 << MAX_MATCHED] = { 0 }; /* For the first rows, by the set of their columns. */

  for (uint32_t taken = 1; taken < 1U << n; taken++)
    for (size_t column = 0, row = (size_t) __builtin_popcount (taken) - 1; column < n; column++)
      if (taken >> column & 1)
        best[taken] = fmax (best[taken], best[taken ^ 1U << column] + scores[row * n + column]);
  return best[(1U << n) - 1];
}

START_TEST (matching_finds_the_best_of_all_pairings)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (5);

  for (size_t sample = 0; sample < 600; sample++)
    {
      const size_t n = 1 + sample % MAX_MATCHED;
      double scores[MAX_MATCHED * MAX_MATCHED], sum = 0;
      uint32_t taken = 0;

      for (size_t i = 0; i < n * n; i++)
        scores[i] = g_rand_int_range (random, 0, sample % 5 ? 1000 : 3);

      g_autofree size_t *partners = plt_match_best (scores, n);
      for (size_t row = 0; row < n; row++)
        {
          sum += scores[row * n + partners[row]];
          taken |= 1U << partners[row];
        }
      ck_assert_uint_eq (taken, (1U << n) - 1);
      ck_assert_double_eq (sum, best_sum (scores, n));
    }
}

static GPtrArray *
new_runs (void)
{
  return g_ptr_array_new_with_free_func ((GDestroyNotify) plt_run_free);
}

static PltRecord *
add_run (GPtrArray *runs, const char *kind, const char *path, const char *const *settings)
{
  PltRun *run = plt_test_run (plt_kind_find (kind), PLT_LIST (path), settings);

  ck_assert_msg (run->record->status == PLT_STATUS_FINISHED, "%s", run->record->verdict);
  g_ptr_array_add (runs, run);
  return run->record;
}

/* Checks on the way that the figure exports with its text. */
static PltFigure *
compare (const GPtrArray *runs, const char *key, size_t item)
{
  const PltRun *const *list = (const PltRun *const *) runs->pdata;
  g_autoptr (GPtrArray) specs = plt_comparison_specs (list[0]->record->kind);
  PltFigure *figure = NULL;

  for (size_t i = 0; i < specs->len; i++)
    if (g_str_equal (((const PltFigureSpec *) specs->pdata[i])->key, key))
      figure = plt_comparison_build (specs->pdata[i], list, runs->len, item);
  if (figure != NULL)
    plt_assert_text_is_exported (figure, PLT_TWO_COLUMNS_MM);
  return figure;
}

static const PltSeries *
series_of (const PltFigure *figure, size_t index)
{
  ck_assert_ptr_nonnull (figure);
  ck_assert_uint_lt (index, plt_figure_panel (figure, 0)->series->len);
  return plt_panel_series (plt_figure_panel (figure, 0), index);
}

static const char *
write_sequence (void)
{
  return plt_test_write ("sequence.csv", "x,y\n0,1\n1,3\n2,2\n4,0\n3,1\n1,2\n");
}

START_TEST (a_sweep_averages_seeds_and_gives_other_parameters_a_line)
{
  g_autoptr (GPtrArray) runs = new_runs ();
  double losses[12];

  for (size_t i = 0; i < G_N_ELEMENTS (losses); i++)
    losses[i] = plt_record_metric (
        add_run (runs, "mtrnn", write_sequence (),
                 PLT_LIST ("iterations", "3", "optimizer", i < 6 ? "adam" : "sgd", "seed",
                           i % 2 ? "1" : "2", "learning-rate",
                           PLT_LIST ("0.1", "1e-3", "0.01")[i / 2 % 3])),
        "loss");

  g_autoptr (PltFigure) figure = compare (runs, "sweep", 0);
  const PltSeries *dots = series_of (figure, 2), *means = series_of (figure, 3);

  ck_assert (plt_figure_panel (figure, 0)->axes[PLT_AXIS_X].logarithmic);
  ck_assert_uint_eq (dots->n_points, 6);
  ck_assert_uint_eq (means->n_points, 3);
  ck_assert_str_ne (means->name, series_of (figure, 1)->name);
  ck_assert_double_eq (means->at.values[0], 1e-3);
  ck_assert_double_eq (means->value.values[0], (losses[8] + losses[9]) / 2);
}

/* Takes none of the job's time: the run is as it is when it has finished with this loss. */
static PltRecord *
add_record (GPtrArray *records, const char *const *settings, double loss)
{
  g_autoptr (PltParams) params = plt_params_new (plt_kind_find ("mtrnn"));

  for (; *settings != NULL; settings += 2)
    ck_assert (plt_params_set (params, settings[0], settings[1], NULL));

  PltRecord *record = plt_record_new (params, PLT_LIST ("data.csv"));
  g_ptr_array_add (records, record);
  record->id = records->len;
  record->status = PLT_STATUS_FINISHED;
  plt_record_set_metric (record, "loss", loss);
  return record;
}

static GPtrArray *
new_records (void)
{
  return g_ptr_array_new_with_free_func ((GDestroyNotify) plt_record_free);
}

static void
assert_words (const GPtrArray *records, bool is_brief, const char *want)
{
  g_auto (GStrv) texts = plt_word_differences (records, is_brief);
  g_autofree char *got = g_strjoinv ("; ", texts);

  ck_assert_str_eq (got, want);
}

START_TEST (runs_are_named_by_what_the_user_varied)
{
  g_autoptr (GPtrArray) records = new_records ();
  PltRecord *first =
      add_record (records, PLT_LIST ("tau-slow", "70", "fast", "20", "slow", "5"), 1);

  add_record (records, PLT_LIST ("tau-slow", "70", "fast", "20", "slow", "5"), 1);
  assert_words (records, false, "Run 1; Run 2");

  PltRecord *third = add_record (records, PLT_LIST ("tau-slow", "5", "fast", "60", "slow", "5"), 1);
  plt_params_choose (first->params, "weight-range", "0.14");
  plt_params_choose (third->params, "weight-range", "0.10");
  assert_words (records, true,
                "fast 20, slow 70 (run 1); fast 20, slow 70 (run 2); fast 60, slow 5");
  g_ptr_array_remove_index (records, 1);
  assert_words (records, false,
                "Fast units 20, slow timescale 70; Fast units 60, slow timescale 5");
}

START_TEST (a_legend_of_many_values_names_those_that_are_shown)
{
  g_autoptr (GPtrArray) records = new_records ();
  g_autoptr (GArray) shown = g_array_new (false, false, sizeof (guint));

  for (int32_t i = 1; i <= 30; i++)
    add_record (records, PLT_LIST ("fast", plt_format_count ((uint64_t) i).text), 1);
  g_array_append_vals (shown, (guint[]){ 13, 14 }, 2);

  g_autoptr (GPtrArray) varied = plt_comparison_varied (records);
  g_autoptr (GArray) looks = plt_looks_by_param (records, varied, varied->pdata[0]);
  const PltRunLook *each = (const PltRunLook *) looks->data;
  ck_assert_ptr_null (each[13].name);
  plt_looks_fit_to_shown (looks, records, varied, varied->pdata[0], shown);
  ck_assert_str_eq (each[13].name, "Fast units 14");
  ck_assert_str_eq (each[14].name, "Fast units 15");
  ck_assert_int_ne (each[13].colour, each[14].colour);
}

START_TEST (the_best_is_marked_only_among_like_results)
{
  g_autoptr (GPtrArray) records = new_records ();

  add_record (records, PLT_LIST ("seed", "1"), 0.3);
  add_record (records, PLT_LIST ("seed", "2"), 0.2);
  add_record (records, PLT_LIST ("seed", "3"), 0.1)->status = PLT_STATUS_FAILED;

  g_auto (PltRanking) by_loss = plt_comparison_rank (records);
  ck_assert_str_eq (by_loss.metric->key, "loss");
  ck_assert_uint_eq (by_loss.winner, 1);

  add_record (records, PLT_LIST ("feedback", "0.123"), 0.01);
  g_auto (PltRanking) unlike = plt_comparison_rank (records);
  ck_assert_ptr_null (unlike.metric);

  plt_record_set_metric (records->pdata[0], "held_out_error", 4);
  plt_record_set_metric (records->pdata[3], "held_out_error", 9);
  g_auto (PltRanking) by_forecast = plt_comparison_rank (records);
  ck_assert_str_eq (by_forecast.metric->key, "held_out_error");
  ck_assert_uint_eq (by_forecast.winner, 0);
}

START_TEST (each_point_of_a_sweep_leads_to_its_run)
{
  g_autoptr (GPtrArray) records = new_records ();

  for (size_t i = 0; i < 6; i++)
    add_record (
        records,
        PLT_LIST ("tau-slow", PLT_LIST ("1500", "5", "20")[i / 2], "fast", i % 2 ? "20" : "60"),
        0.5);

  const PltRecord *first = records->pdata[0];
  const PltParam *param = plt_params_find (first->params, "tau-slow");
  g_autoptr (PltFigure) figure = plt_sweep_figure_of (records, param, first->kind->metrics);
  const ptrdiff_t runs[2][3] = { { 3, 5, 1 }, { 2, 4, 0 } };

  ck_assert_str_eq (series_of (figure, 0)->name, "Fast units 20");
  for (size_t line = 0; line < 2; line++)
    for (size_t i = 0; i < 3; i++)
      {
        const PltSeries *series = series_of (figure, line);
        const PltHit hit = { .series = series->name, .x = plt_sample (&series->at, i), .y = 0.5 };

        ck_assert_int_eq (plt_sweep_find_run (records, param, first->kind->metrics, &hit),
                          runs[line][i]);
      }
}

START_TEST (curves_are_overlaid_against_iterations_and_time)
{
  g_autoptr (GPtrArray) runs = new_runs ();

  add_run (runs, "mtrnn", write_sequence (), PLT_LIST ("iterations", "5"));

  const PltRecord *second =
      add_run (runs, "mtrnn", write_sequence (), PLT_LIST ("iterations", "5", "name", "Again"));
  g_autoptr (PltFigure) loss = compare (runs, "loss", 0);
  g_autoptr (PltFigure) timed = compare (runs, "loss_by_time", 0);

  ck_assert_ptr_null (compare (runs, "sweep", 0));
  ck_assert_str_eq (series_of (loss, 1)->name, "Again");
  ck_assert_double_eq (series_of (loss, 1)->extent[PLT_AXIS_X].finite.high, 5);
  ck_assert_double_eq_tol (series_of (timed, 1)->extent[PLT_AXIS_X].finite.high,
                           second->compute_seconds, 1e-12);
}

static const char *
write_chain (const char *name, const char *header, double first_mean, double second_mean)
{
  g_autoptr (GString) text = g_string_new (header);

  for (int32_t i = 0; i < 200; i++)
    g_string_append_printf (text, "\n%f,%f", first_mean + sin (i * i), second_mean + cos (i * i));
  g_string_append_c (text, '\n');
  return plt_test_write (name, text->str);
}

START_TEST (posteriors_are_paired_by_name)
{
  g_autoptr (GPtrArray) runs = new_runs ();

  add_run (runs, "mcmc", write_chain ("a.csv", "mu,tau", 0, 50), NULL);
  add_run (runs, "mcmc", write_chain ("b.csv", "sigma,mu", 90, 10), NULL);

  g_autoptr (PltFigure) mu = compare (runs, "posterior", 0);
  g_autoptr (PltFigure) tau = compare (runs, "posterior", 1);

  for (size_t i = 0; i < 2; i++)
    {
      const PltRange range = series_of (mu, i)->extent[PLT_AXIS_X].finite;

      ck_assert_double_eq_tol ((range.low + range.high) / 2, 10.0 * (double) i, 0.2);
    }
  ck_assert_uint_eq (plt_figure_panel (tau, 0)->series->len, 1);

  /* In the second file the shared variable comes last. */
  g_autoptr (GArray) order =
      plt_order_shared_items ((const PltRun *[]){ runs->pdata[_i], runs->pdata[1 - _i] }, 2);
  ck_assert_uint_eq (g_array_index (order, size_t, 0), _i);
}

/* The second file has its rows in another order and its other part as the larger one. The parts are
 * (3, 4, 0, 0) in both, and (0, 0, 1, 0) against (0, 0, 3, 4). */
START_TEST (components_are_matched_by_label_and_cosine)
{
  g_autoptr (GPtrArray) runs = new_runs ();
  const char *const *settings = PLT_LIST ("rank", "2", "init", "nndsvd", "precision", "float64");

  add_run (runs, "nmf",
           plt_test_write ("a.csv", "g,s,t,u\na,30,60,0\nb,40,80,0\nc,0,0,1\nd,0,0,0\n"), settings);
  add_run (runs, "nmf",
           plt_test_write ("b.csv", "g,s,t,u\nd,0,0,400\nc,0,0,300\nb,4,8,0\na,3,6,0\n"), settings);
  add_run (runs, "nmf", plt_test_write ("c.csv", "g,s,t,u\nw,1,2,3\nx,3,1,1\ny,1,5,1\n"), settings);

  g_autoptr (PltFigure) matches = compare (runs, "matches", 0);
  g_autoptr (PltFigure) similarity = compare (runs, "similarity", 0);

  plt_assert_close ("partners", series_of (matches, 0)->value.values, (double[]){ 1, 0.6 }, 2,
                    1e-6);
  ck_assert_uint_eq (similarity->panels->len, 1);
  plt_assert_close ("cosines", plt_figure_panel (similarity, 0)->map.grid.values,
                    (double[]){ 1, 0, 0, 0.6 }, 4, 1e-6);
}

START_TEST (fits_of_different_ranks_are_compared_and_exported)
{
  g_autoptr (GPtrArray) runs = new_runs ();
  const char *path = plt_test_write ("x.csv", "g,s,t,u\na,5,1,2\nb,1,4,1\nc,2,1,7\nd,3,3,1\n");
  g_autoptr (GError) error = NULL;

  add_run (runs, "nmf", path, PLT_LIST ("rank", "2"));
  add_run (runs, "nmf", path, PLT_LIST ("rank", "1"));

  g_autoptr (PltFigure) objective = compare (runs, "objective", 0);
  g_autoptr (PltFigure) matches = compare (runs, "matches", 0);

  ck_assert_uint_eq (plt_figure_panel (objective, 0)->series->len, 2);
  ck_assert_uint_eq (series_of (matches, 0)->extent[PLT_AXIS_Y].n_not_finite, 1);

  g_autofree char *notice = NULL;
  plt_destination_write_comparison (
      &(PltDestination){ .folder = plt_test_scratch_path ("out"), .format = PLT_EXPORT_SVG },
      (const PltRun *const *) runs->pdata, runs->len, &notice, &error);
  plt_assert_no_error (error);
  ck_assert (g_file_test (plt_test_scratch_path ("out/sweep.svg"), G_FILE_TEST_EXISTS));
}

void
plt_add_comparing_tests (void)
{
  plt_test_add (matching_finds_the_best_of_all_pairings, 1);
  plt_test_add (a_sweep_averages_seeds_and_gives_other_parameters_a_line, 1);
  plt_test_add (curves_are_overlaid_against_iterations_and_time, 1);
  plt_test_add (posteriors_are_paired_by_name, 2);
  plt_test_add (runs_are_named_by_what_the_user_varied, 1);
  plt_test_add (a_legend_of_many_values_names_those_that_are_shown, 1);
  plt_test_add (the_best_is_marked_only_among_like_results, 1);
  plt_test_add (each_point_of_a_sweep_leads_to_its_run, 1);
  plt_test_add (components_are_matched_by_label_and_cosine, 1);
  plt_test_add (fits_of_different_ranks_are_compared_and_exported, 1);
}
