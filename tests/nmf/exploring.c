/* What the Explore page lists and draws for a factorisation. */
#include "figures/nmf/chart.h"
#include "figures/nmf/items.h"
#include "nmf/jobs.h"
#include "nmf/observed.h"
#include "plot/figure-private.h"

#include <glib/gstdio.h>

#define QUICKLY "device", "cpu", "threads", "1", "max-iterations", "40"
#define ALIAS "<b>Smoking & $x$"

extern const PltPresenter plt_nmf_presenter;

static const PltList *
list (size_t index)
{
  return plt_nmf_presenter.lists[index];
}

static PltRun *
run_planted (size_t n_rows, size_t n_columns, const char *ranks)
{
  g_autoptr (PltMatrix) x = plant_counts (n_rows, n_columns, 3);

  return finish_nmf (write_table ("x.csv", x), PLT_LIST (QUICKLY, "rank", ranks, "restarts", "3"));
}

static PltFigure *
draw (const PltSelection *selection, const char *key)
{
  return plt_presenter_build_picked (plt_presenter_find_figure (selection->run->record->kind, key),
                                     selection);
}

static const PltSeries *
series_of (const PltFigure *figure, size_t index)
{
  return plt_panel_series (plt_figure_panel (figure, 0), index);
}

static void
click (PltSelection *selection, const char *key, PltHit hit)
{
  ck_assert (
      plt_presenter_find_figure (selection->run->record->kind, key)->follow (selection, &hit));
}

static void
assert_cell (const PltSelection *selection, size_t index, size_t item, size_t column,
             const char *want)
{
  g_autofree char *cell = list (index)->cell (selection, item, column);

  ck_assert_str_eq (cell, want);
}

/* W is held at the shares 6:3:1:0 and 0:1:1:2, and the samples are 100 + 0, 0 + 40 and 20 + 40. */
static PltRun *
run_known (void)
{
  return finish_nmf (
      plt_test_write ("x.csv", "gene,s,t,u\na,60,0,12\nb,30,10,16\nc,10,10,12\nd,0,20,20\n"),
      PLT_LIST (QUICKLY, "fix-w", "true", "precision", "float64", "init-w",
                plt_test_write ("w.csv", "gene,P,Q\na,6,0\nb,3,1\nc,1,1\nd,0,2\n")));
}

START_TEST (the_lists_tell_of_a_known_mixture)
{
  g_autoptr (PltRun) run = run_known ();

  if (_i == 1)
    ck_assert (g_hash_table_remove (run->matrices, PLT_NMF_TOTALS "/2"));

  PltSelection selection = plt_presenter_select (run);
  ck_assert_uint_eq (selection.front, PLT_NMF_LIST_COMPONENTS);
  assert_cell (&selection, PLT_NMF_LIST_COMPONENTS, 0, 1, "60.0 %");
  assert_cell (&selection, PLT_NMF_LIST_COMPONENTS, 1, 2, "d");
  assert_cell (&selection, PLT_NMF_LIST_SAMPLES, 2, 1, "Q");
  assert_cell (&selection, PLT_NMF_LIST_SAMPLES, 2, 2, "67 %");

  ck_assert (plt_nmf_go_to (&selection, PLT_NMF_LIST_COMPONENTS, 1));
  ck_assert_uint_eq (plt_selection_first (&selection, PLT_NMF_LIST_FEATURES), 3);
  assert_cell (&selection, PLT_NMF_LIST_FEATURES, 2, 1, "0.2500");
  assert_cell (&selection, PLT_NMF_LIST_FEATURES, 2, 2, "71 %");

  g_autoptr (GArray) order = plt_list_order (list (PLT_NMF_LIST_FEATURES), &selection);
  ck_assert_uint_eq (g_array_index (order, size_t, 0), 3);
  ck_assert_uint_eq (g_array_index (order, size_t, 3), 0);
}

START_TEST (the_figures_tell_of_a_known_mixture)
{
  g_autoptr (PltRun) run = run_known ();
  PltSelection selection = plt_presenter_select (run);

  click (&selection, "profile", (PltHit){ .x = 1 });
  click (&selection, "presence", (PltHit){ .x = 2 });
  ck_assert_uint_eq (selection.front, PLT_NMF_LIST_SAMPLES);

  g_autoptr (PltFigure) profile = draw (&selection, "profile"),
                        presence = draw (&selection, "presence");
  g_autoptr (PltFigure) fit = draw (&selection, "fit"), mixture = draw (&selection, "mixture");
  plt_assert_close ("profile", series_of (profile, 0)->value.values, (double[]){ 0.6, 0.3, 0.1, 0 },
                    4, 1e-6);
  ck_assert_str_eq (series_of (profile, 1)->name, "b");
  plt_assert_close ("presence", series_of (presence, 0)->value.values, (double[]){ 1, 0, 1.0 / 3 },
                    3, 1e-6);
  for (size_t i = 0; i < 2; i++)
    plt_assert_close ("fit", series_of (fit, i)->value.values, (double[]){ 12, 16, 12, 20 }, 4,
                      1e-6);
  ck_assert_str_eq (fit->note, "Cosine similarity 1.000.");
  ck_assert_double_eq_tol (plt_sample (&series_of (mixture, 0)->value, 0), 40, 1e-4);

  click (&selection, "mixture", (PltHit){ .y = 0 });
  ck_assert_uint_eq (selection.front, PLT_NMF_LIST_COMPONENTS);
  ck_assert_uint_eq (plt_selection_first (&selection, PLT_NMF_LIST_COMPONENTS), 1);
}

START_TEST (a_refit_opens_on_its_largest_component)
{
  g_autoptr (PltRun) run =
      finish_nmf (plt_test_write ("x.csv", "gene,s,t\na,1,0\nb,10,20\nc,20,40\n"),
                  PLT_LIST (QUICKLY, "fix-w", "true", "init-w",
                            plt_test_write ("w.csv", "gene,P,Q\na,1,0\nb,0,1\nc,0,2\n")));
  const PltSelection selection = plt_presenter_select (run);
  g_autoptr (PltFigure) profile = draw (&selection, "profile");

  ck_assert_str_eq (profile->title, "Profile of Q");
}

START_TEST (a_point_of_a_sample_is_named_when_clicked)
{
  g_autoptr (PltRun) run = run_planted (150, 6, "2");
  PltSelection selection = plt_presenter_select (run);

  plt_nmf_go_to (&selection, PLT_NMF_LIST_SAMPLES, 4);
  click (&selection, "fit", (PltHit){ .series = "Features", .index = 77 });

  g_autoptr (PltFigure) fit = draw (&selection, "fit");
  ck_assert_uint_eq (selection.front, PLT_NMF_LIST_SAMPLES);
  ck_assert_str_eq (series_of (fit, 2)->name, list (PLT_NMF_LIST_FEATURES)->name (&selection, 77));
  ck_assert_double_eq (plt_sample (&series_of (fit, 2)->value, 0),
                       plt_sample (&series_of (fit, 0)->value, 77));
}

START_TEST (a_sample_that_cannot_be_had_is_shown_as_fitted)
{
  g_autoptr (PltRun) run = run_known ();
  const PltSelection selection = plt_presenter_select (run);

  g_hash_table_remove (run->files, PLT_NMF_OBSERVED);
  ck_assert_int_eq (g_remove (plt_test_scratch_path ("x.csv")), 0);

  g_autoptr (PltFigure) fit = draw (&selection, "fit");
  ck_assert_str_eq (fit->title, "s: fitted");
  plt_assert_contains (fit->note, "were not kept");
  plt_assert_close ("fit", series_of (fit, 0)->value.values, (double[]){ 60, 30, 10, 0 }, 4, 1e-6);
}

START_TEST (a_picked_rank_gives_the_headline)
{
  g_autoptr (PltRun) run = run_planted (40, 20, "2:4");
  PltSelection selection = plt_presenter_select (run);

  ck_assert_uint_eq (selection.front, PLT_NMF_LIST_RANKS);
  ck_assert_double_eq (plt_nmf_presenter.metric (&selection, "rank"), metric (run, "rank"));
  click (&selection, "ranks", (PltHit){ .index = 2 });
  click (&selection, "H", (PltHit){ .y = 3 });
  click (&selection, "ranks", (PltHit){ .index = 0 });
  ck_assert_double_eq (plt_nmf_presenter.metric (&selection, "rank"), 2);
  ck_assert_uint_eq (plt_selection_first (&selection, PLT_NMF_LIST_COMPONENTS), 0);
  ck_assert_double_eq (plt_nmf_presenter.metric (&selection, "empty_rows"),
                       metric (run, "empty_rows"));
}

START_TEST (a_column_of_ranks_has_even_decimals)
{
  g_autoptr (PltRun) run = run_planted (40, 20, "2:3");
  double *rows = plt_run_matrix (run, PLT_NMF_RANKS)->values;

  rows[PLT_NMF_COPHENETIC] = rows[PLT_NMF_RELATIVE_ERROR] = 1;
  rows[PLT_NMF_N_RANK_COLUMNS + PLT_NMF_RELATIVE_ERROR] = 0.05;
  assert_cell (PLT_NO_PICKS (run), PLT_NMF_LIST_RANKS, 0, 0, "2");
  assert_cell (PLT_NO_PICKS (run), PLT_NMF_LIST_RANKS, 0, 2, "1.0000");
  assert_cell (PLT_NO_PICKS (run), PLT_NMF_LIST_RANKS, 1, 2, "0.0500");
  assert_cell (PLT_NO_PICKS (run), PLT_NMF_LIST_RANKS, 0, 3, "1.000");
}

static char *
export_csv (const PltSelection *selection, const char *key)
{
  g_autoptr (PltFigure) figure = draw (selection, key);
  const char *path = plt_test_scratch_path ("figure.csv");
  char *text = NULL;

  ck_assert (plt_figure_export (figure, PLT_EXPORT_CSV, PLT_TWO_COLUMNS_MM, path, NULL));
  ck_assert (g_file_get_contents (path, &text, NULL, NULL));
  return text;
}

START_TEST (a_new_name_is_in_every_figure_of_its_rank)
{
  g_autoptr (PltRun) run = run_planted (40, 20, "2:3");
  PltSelection selection = plt_presenter_select (run);

  plt_nmf_go_to (&selection, PLT_NMF_LIST_RANKS, 1);
  plt_picks_add (&selection.picks[PLT_NMF_LIST_COMPONENTS], 1);

  g_autofree char *key = list (PLT_NMF_LIST_COMPONENTS)->alias_key (&selection, 1);
  plt_record_set_alias (run->record, key, ALIAS);
  for (const char *const *figure =
           PLT_LIST ("W", "H", "top_features", "shares", "profile", "presence", "mixture");
       *figure != NULL; figure++)
    {
      g_autofree char *text = export_csv (&selection, *figure);

      plt_assert_contains (text, ALIAS);
      ck_assert_ptr_null (strstr (text, "C2"));
    }
  ck_assert_int_eq (plt_list_find (list (PLT_NMF_LIST_COMPONENTS), &selection, "C2"), 1);
  plt_nmf_go_to (&selection, PLT_NMF_LIST_RANKS, 0);
  ck_assert_str_eq (list (PLT_NMF_LIST_COMPONENTS)->name (&selection, 1), "C2");
}

/* Every hundredth gene is in one of two groups of samples alone, and the rest are in both. */
START_TEST (a_long_w_shows_the_features_that_set_components_apart)
{
  g_autoptr (GString) text = g_string_new ("gene,a,b,c,d\n");

  for (int32_t i = 0; i < 3000; i++)
    g_string_append_printf (text, "g%d,%s\n", i,
                            i % 200 == 0   ? "50,50,0,0"
                            : i % 100 == 0 ? "0,0,50,50"
                                           : "90,90,90,90");

  g_autoptr (PltRun) run = finish_nmf (plt_test_write ("x.csv", text->str),
                                       PLT_LIST (QUICKLY, "rank", "2", "init", "random"));
  PltSelection selection = plt_presenter_select (run);
  g_autoptr (PltFigure) figure = draw (&selection, "W");
  const GPtrArray *labels = plt_figure_panel (figure, 0)->axes[PLT_AXIS_Y].labels;

  ck_assert_uint_eq (labels->len, 30);
  for (size_t i = 0; i < labels->len; i++)
    ck_assert (g_str_equal (labels->pdata[i], "g0") || g_str_has_suffix (labels->pdata[i], "00"));
  click (&selection, "W", (PltHit){ .x = 1, .y = 17 });
  ck_assert_str_eq (
      list (PLT_NMF_LIST_FEATURES)
          ->name (&selection, plt_selection_first (&selection, PLT_NMF_LIST_FEATURES)),
      labels->pdata[17]);
}

START_TEST (a_grouped_bar_opens_the_sample_that_it_names)
{
  g_autoptr (PltRun) run = run_planted (20, 600, "3");
  PltSelection selection = plt_presenter_select (run);
  const char *key = _i == 0 ? "shares" : "presence";
  g_autoptr (PltFigure) figure = draw (&selection, key);

  click (&selection, key, (PltHit){ .x = 77 });

  const size_t sample = plt_selection_first (&selection, PLT_NMF_LIST_SAMPLES);
  ck_assert_uint_ne (sample, 77);
  ck_assert_str_eq (list (PLT_NMF_LIST_SAMPLES)->name (&selection, sample),
                    plt_axis_label (&plt_figure_panel (figure, 0)->axes[PLT_AXIS_X], 77));
}

static const struct
{
  const char *prefix;
  int32_t n_rows, jump; /* Half-way through the labels' numbers. */
  PltNmfForm form;
} forms[] = {
  { "g", 40, 0, PLT_NMF_FORM_BARS },      { "g", 150, 0, PLT_NMF_FORM_CLOUD },
  { "", 150, 0, PLT_NMF_FORM_LINE },      { "", 150, 90000, PLT_NMF_FORM_CLOUD },
  { "pixel", 64, 0, PLT_NMF_FORM_IMAGE },
};

START_TEST (the_features_decide_the_form)
{
  g_autoptr (GString) text = g_string_new ("name,a,b,c\n");

  for (int32_t i = 0; i < forms[_i].n_rows; i++)
    g_string_append_printf (text, "%s%d,%d,%d,1\n", forms[_i].prefix,
                            400 + 2 * i + (i > 75) * forms[_i].jump, i % 5, i % 7);

  g_autoptr (PltRun) run = finish_nmf (plt_test_write ("x.csv", text->str),
                                       PLT_LIST (QUICKLY, "rank", "2", "label-columns", "1"));
  g_auto (PltNmfChart) chart = plt_nmf_chart (run, 0);
  const PltSelection selection = plt_presenter_select (run);

  ck_assert_int_eq (chart.form, forms[_i].form);
  for (const char *const *key = PLT_LIST ("profile", "fit"); *key != NULL; key++)
    g_free (export_csv (&selection, *key));
}

START_TEST (the_objective_leads_only_while_the_run_is_going)
{
  g_autoptr (PltRun) run = run_planted (40, 20, "2:4");

  plt_record_set_metric (run->record, "rank", 2);
  run->record->status = _i == 0 ? PLT_STATUS_RUNNING : PLT_STATUS_FINISHED;

  const PltSelection selection = plt_presenter_select (run);
  ck_assert_str_eq (plt_nmf_presenter.arrange (&selection).bands[0].panes[0].key,
                    _i == 0 ? "objective" : "ranks");
  ck_assert_uint_eq (plt_nmf_picked_item (&selection), _i == 0 ? 2 : 0);
}

void
plt_test_register (void)
{
  plt_test_add (the_lists_tell_of_a_known_mixture, 2);
  plt_test_add (the_figures_tell_of_a_known_mixture, 1);
  plt_test_add (a_refit_opens_on_its_largest_component, 1);
  plt_test_add (a_point_of_a_sample_is_named_when_clicked, 1);
  plt_test_add (a_sample_that_cannot_be_had_is_shown_as_fitted, 1);
  plt_test_add (a_picked_rank_gives_the_headline, 1);
  plt_test_add (a_column_of_ranks_has_even_decimals, 1);
  plt_test_add (a_new_name_is_in_every_figure_of_its_rank, 1);
  plt_test_add (a_long_w_shows_the_features_that_set_components_apart, 1);
  plt_test_add (a_grouped_bar_opens_the_sample_that_it_names, 2);
  plt_test_add (the_features_decide_the_form, G_N_ELEMENTS (forms));
  plt_test_add (the_objective_leads_only_while_the_run_is_going, 2);
}
