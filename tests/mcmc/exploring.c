/* The plots of whichever variables are picked, and the draws that a run keeps for them. */
#include "base/contours.h"
#include "figures/mcmc/figures.h"
#include "mcmc/made-up.h"
#include "mcmc/outputs.h"
#include "mcmc/sample.h"
#include "mcmc/smoothing.h"
#include "plot/figure-private.h"

#define PICKS(run_, ...)                                                                           \
  (&(PltSelection){                                                                                \
      .run = (run_),                                                                               \
      .picks = { { G_N_ELEMENTS (((size_t[]){ __VA_ARGS__ })), { __VA_ARGS__ } } } })

#define LONGEST 30000
#define N_SHORT_CHAINS 50

PLT_DRAW (constant, 0.1)
PLT_DRAW (one_nan, draw == 7 ? NAN : noise)
PLT_DRAW (all_nan, NAN)
PLT_DRAW (one_infinity, draw == 7 ? -INFINITY : noise)
PLT_DRAW (positive, exp (noise / 2))
PLT_DRAW (half, 0.5)
PLT_DRAW (tenth, draw % 10 == 0)
PLT_DRAW (tied, round (2 * noise) + (double) chain)
PLT_DRAW (two_modes, noise + (chain == 0 ? 30 : 0))
PLT_DRAW (heavy_end, draw >= LONGEST / 2 ? 1.5 : 0.5)
PLT_DRAW (tiny, 0.02 + noise / 1e4)
PLT_DRAW (huge, 5000 + 300 * noise)
PLT_DRAW (wide, 4 * noise)
PLT_DRAW (narrow, noise / 2)
PLT_DRAW (one, 1)

static const PltPresenter *
presenter (void)
{
  return plt_presenter_for (plt_kind_find ("mcmc"));
}

static PltFigure *
build (const char *key, const PltSelection *selection)
{
  return plt_presenter_build_picked (plt_presenter_find_figure (plt_kind_find ("mcmc"), key),
                                     selection);
}

static const PltRegions *
regions_of (const PltFigure *figure, size_t panel)
{
  return plt_figure_panel (figure, panel)->regions->pdata[0];
}

/* So many chains leave the history too little room for the whole of the long one. */
static const size_t *
one_long_chain (void)
{
  static size_t lengths[N_SHORT_CHAINS + 2];

  for (size_t chain = 0; chain <= N_SHORT_CHAINS; chain++)
    lengths[chain] = chain == 0 ? LONGEST : 20;
  return lengths;
}

static void
assert_same_series (const PltPanel *got, const PltPanel *want)
{
  ck_assert_uint_gt (want->series->len, 0);
  ck_assert_uint_eq (got->series->len, want->series->len);
  for (size_t i = 0; i < want->series->len; i++)
    {
      const PltSeries *a = plt_panel_series (got, i), *b = plt_panel_series (want, i);

      ck_assert_uint_eq (a->n_points, b->n_points);
      for (size_t point = 0; point < b->n_points; point++)
        {
          plt_assert_within (plt_sample (&a->at, point), plt_sample (&b->at, point), 1e-12, "x",
                             "");
          plt_assert_within (plt_sample (&a->value, point), plt_sample (&b->value, point), 1e-10,
                             "y", "");
        }
    }
}

/* The kernels made the tables that are taken away here. */
START_TEST (plots_made_from_the_traces_equal_the_stored_ones)
{
  const char *key = _i == 0 ? "ranks" : "density";
  g_autoptr (PltRun) run = plt_diagnose_made_up (
      PLT_VARIABLES (PLT_SOUND ("x"), PLT_VARIABLE ("y", tied),
                     PLT_VARIABLE (_i == 2 ? "importance_weight" : "z", positive)),
      PLT_LENGTHS (700, 501, 600), PLT_LIST ("burn-in", "0.2"));
  g_autoptr (PltFigure) stored = build (key, PICKS (run, 1));

  g_hash_table_remove (run->matrices, PLT_MCMC_RANKS);
  for (const char *const *name = PLT_LIST (PLT_MCMC_POOLED, PLT_MCMC_DENSITIES, PLT_MCMC_CORNER);
       *name != NULL; name++)
    ck_assert (g_hash_table_remove (run->matrices, *name));

  g_autoptr (PltFigure) derived = build (key, PICKS (run, 1));
  assert_same_series (plt_figure_panel (derived, 0), plt_figure_panel (stored, 0));
}
END_TEST

START_TEST (equal_weights_give_the_plain_autocorrelation_and_ranks)
{
  const char *key = _i == 0 ? "autocorrelation" : "ranks";
  const PltMadeUp slow = { "x", NULL, 0.9 };
  g_autoptr (PltRun) plain =
      plt_diagnose_made_up (PLT_VARIABLES (slow), PLT_LENGTHS (400, 80), NULL);
  g_autoptr (PltRun) weighted = plt_diagnose_made_up (
      PLT_VARIABLES (slow, PLT_VARIABLE ("importance_weight", half)), PLT_LENGTHS (400, 80), NULL);
  g_autoptr (PltFigure) want = build (key, PICKS (plain, 0));
  g_autoptr (PltFigure) got = build (key, PICKS (weighted, 0));

  ck_assert (plt_mcmc_is_weighted (weighted));
  assert_same_series (plt_figure_panel (got, 0), plt_figure_panel (want, 0));
}
END_TEST

START_TEST (any_pair_is_what_it_would_be_in_the_stored_corner)
{
  const char *const *paths = PLT_LIST (plt_write_made_up (
      PLT_VARIABLES (PLT_VARIABLE ("a", positive), PLT_SOUND ("b"), PLT_VARIABLE ("c", tied),
                     PLT_VARIABLE ("divergent__", tenth),
                     PLT_VARIABLE (_i == 1 ? "importance_weight" : "d", positive)),
      PLT_LENGTHS (700, 501)));
  g_autoptr (PltRun) with = plt_test_diagnose (paths, PLT_LIST ("burn-in", "0.2", "corner", "a,c"));
  g_autoptr (PltRun) without =
      plt_test_diagnose (paths, PLT_LIST ("burn-in", "0.2", "corner", "a,b"));
  g_autoptr (PltFigure) want = build ("joint", PICKS (with, 2, 0));
  g_autoptr (PltFigure) got = build ("corner", PICKS (without, 2, 0, 1));

  ck_assert_uint_eq (got->panels->len, 6);
  ck_assert_str_eq (plt_figure_panel (got, 1)->axes[PLT_AXIS_X].title, "c");
  ck_assert_str_eq (plt_figure_panel (got, 1)->axes[PLT_AXIS_Y].title, "a");
  ck_assert_str_eq (plt_figure_panel (got, 5)->axes[PLT_AXIS_X].title, "b");
  plt_assert_close ("levels", regions_of (got, 1)->levels, regions_of (want, 0)->levels, 2, 1e-9);
  assert_same_series (plt_figure_panel (got, 1), plt_figure_panel (want, 0));
  ck_assert_ptr_null (got->note);
}
END_TEST

static size_t
cell_along (const PltRegions *regions, PltAxisId axis, double value)
{
  const PltRange range = regions->extent[axis];

  const double n = (double) regions->grid.n_rows;

  return (size_t) CLAMP ((value - range.low) / (range.high - range.low) * n, 0, n - 1);
}

static const struct
{
  PltMadeUp x, y;
  size_t n_pieces;
  double area, tolerance; /* Of the 68 % region. */
} shapes[] = {
  /* For a standard normal it is -2 pi log (0.32). */
  { PLT_SOUND ("x"), PLT_SOUND ("y"), 1, 7.159, 0.05 },
  { { "x", NULL, 0.97 }, { "y", NULL, 0.97 }, 1, 7.159, 0.2 },
  { PLT_VARIABLE ("x", two_modes), PLT_SOUND ("y"), 2, 2 * 7.159, 0.08 },
};

START_TEST (smoothed_regions_are_whole_and_hold_their_share_of_the_draws)
{
  const size_t n_draws = 8000;
  g_autoptr (PltRun) run = plt_diagnose_made_up (PLT_VARIABLES (shapes[_i].x, shapes[_i].y),
                                                 plt_equal_lengths (2, n_draws / 2),
                                                 PLT_LIST ("intervals", "0.68,0.9,0.99"));
  g_autoptr (PltTable) draws = plt_test_table (plt_test_scratch_path ("draws.csv"));
  g_autoptr (PltFigure) figure = build ("joint", PICKS (run, 0, 1));
  const PltRegions *regions = regions_of (figure, 0);
  const double masses[] = { 0.68, 0.9, 0.99 };
  const size_t n_bins = regions->grid.n_rows;
  g_autoptr (GPtrArray) pieces =
      plt_trace_contours (regions->grid.values, n_bins, n_bins, regions->levels[0]);
  size_t n_cells = 0;

  for (size_t level = 0; level < G_N_ELEMENTS (masses); level++)
    {
      double n_inside = 0;

      for (size_t i = 0; i < n_draws; i++)
        n_inside +=
            regions->grid
                .values[cell_along (regions, PLT_AXIS_Y, plt_test_column (draws, "y")[i]) * n_bins
                        + cell_along (regions, PLT_AXIS_X, plt_test_column (draws, "x")[i])]
            >= regions->levels[level];
      ck_assert_double_eq_tol (n_inside / (double) n_draws, masses[level], 0.005);
    }
  for (size_t cell = 0; cell < n_bins * n_bins; cell++)
    n_cells += regions->grid.values[cell] >= regions->levels[0];
  ck_assert_uint_eq (pieces->len, shapes[_i].n_pieces);
  ck_assert_double_eq_tol ((double) n_cells / (double) (n_bins * n_bins)
                               * plt_range_length (regions->extent[0])
                               * plt_range_length (regions->extent[1]) / shapes[_i].area,
                           1, shapes[_i].tolerance);
}
END_TEST

START_TEST (smoothing_leaves_a_flat_density_flat_and_a_ridge_narrow)
{
  const size_t n_bins = 32, n = 2000;
  const PltSmoothedAxis axis = { n_bins, 5, 1, true };
  g_autofree double *even = g_new (double, n_bins *n_bins), *x = g_new (double, n);

  for (size_t cell = 0; cell < n_bins * n_bins; cell++)
    even[cell] = 1.0 / (double) (n_bins * n_bins);
  for (size_t i = 0; i < n; i++)
    x[i] = fmod ((double) i * G_SQRT2, 1);

  g_autofree double *flat = plt_smooth_histogram ((const double *const[]){ even, even },
                                                  (PltSmoothedAxis[]){ axis, axis }, 50);
  g_autoptr (PltDensity) ridge = plt_density_new (&(PltDensitySpec){
      2, n, { x, x }, { { -INFINITY, INFINITY }, { -INFINITY, INFINITY } }, .n_independent = 50 });
  plt_assert_close ("flat", flat, even, n_bins * n_bins, 1e-12);
  ck_assert_double_lt (plt_density_at (ridge, 0.5, 0.53), 0.01 * plt_density_at (ridge, 0.5, 0.5));
}
END_TEST

START_TEST (a_long_run_keeps_evenly_spaced_draws_and_its_divergences)
{
  g_autoptr (PltRun) run =
      plt_diagnose_made_up (PLT_VARIABLES (PLT_SOUND ("w"), PLT_SOUND ("x"), PLT_SOUND ("y"),
                                           PLT_VARIABLE ("divergent__", tenth)),
                            one_long_chain (), PLT_LIST ("burn-in", "0.2", "corner", "x,y"));
  g_autoptr (PltTable) draws = plt_test_table (plt_test_scratch_path ("draws.csv"));
  const PltMatrix *sampled = plt_run_matrix (run, PLT_MCMC_SAMPLED);
  const double n_kept = 0.8 * (LONGEST + 20 * N_SHORT_CHAINS), spacing = n_kept / 20000;
  g_autofree double *x = g_new (double, sampled->n_rows);
  PltInterval range;

  ck_assert_uint_eq (sampled->n_rows, 20000 + 2000);
  ck_assert (plt_sample_read (run, 1, x, &range));
  for (size_t i = 0; i < sampled->n_rows; i++)
    {
      const double *place = plt_matrix_row (sampled, i);
      const double row = place[0] == 0 ? place[1] : LONGEST + 20 * (place[0] - 1) + place[1];
      const double among_kept = place[0] == 0 ? place[1] - 0.2 * LONGEST
                                              : 0.8 * LONGEST + 16 * (place[0] - 1) + place[1] - 4;

      if (i < 20000)
        ck_assert_double_eq_tol (among_kept + 0.5, ((double) i + 0.5) * spacing, 0.501);
      else
        ck_assert_double_eq (row, 0.2 * LONGEST + 10 * (double) (i - 20000));
      ck_assert_double_eq_tol (x[i], plt_test_column (draws, "x")[(size_t) row],
                               (range.high - range.low) / 131000);
    }

  g_autoptr (PltFigure) thinned = build ("joint", PICKS (run, 0, 1));

  /* Without the sample, the corner's pairs still have their histograms of all the draws. */
  ck_assert (g_hash_table_remove (run->files, PLT_MCMC_SAMPLE));
  g_autoptr (PltFigure) whole = build ("joint", PICKS (run, 2, 1));
  ck_assert_uint_eq (regions_of (whole, 0)->n_levels, 2);
  plt_assert_contains (thinned->note, "Thinned to 20,000 of 24,800 draws.");
  plt_assert_contains (thinned->note, "2,000 of 2,450");
  ck_assert_ptr_null (strstr (whole->note, "Thinned"));
}
END_TEST

START_TEST (weighted_draws_are_sampled_by_weight_alike_in_a_team)
{
  const char *const *paths = PLT_LIST (plt_write_made_up (
      PLT_VARIABLES (PLT_SOUND ("x"), PLT_SOUND ("y"), PLT_VARIABLE ("z", one_nan),
                     PLT_VARIABLE ("importance_weight", heavy_end)),
      one_long_chain ()));
  g_autoptr (PltRun) alone = plt_test_diagnose (paths, PLT_LIST ("device", "cpu"));
  g_autoptr (PltRun) shared = plt_test_diagnose (paths, PLT_LIST ("device", "cpu:0,0"));
  const PltMatrix *sampled = plt_run_matrix (alone, PLT_MCMC_SAMPLED);
  double n_heavy = 0;

  for (size_t i = 0; i < sampled->n_rows; i++)
    n_heavy += plt_matrix_row (sampled, i)[1] >= LONGEST / 2.0;
  ck_assert_double_eq_tol (n_heavy, 20000 * 0.75 * LONGEST / (LONGEST + 10 * N_SHORT_CHAINS), 1);
  ck_assert (g_bytes_equal (plt_run_file (alone, PLT_MCMC_SAMPLE),
                            plt_run_file (shared, PLT_MCMC_SAMPLE)));
}
END_TEST

START_TEST (a_run_without_its_draws_says_how_to_get_the_plot)
{
  g_autoptr (PltRun) run =
      plt_diagnose_made_up (PLT_VARIABLES (PLT_SOUND ("x"), PLT_SOUND ("y"), PLT_SOUND ("z"),
                                           PLT_VARIABLE ("importance_weight", positive)),
                            PLT_FOUR_CHAINS, PLT_LIST ("corner", "x,y"));

  ck_assert (g_hash_table_remove (run->matrices, PLT_MCMC_WEIGHTS));

  g_autoptr (PltFigure) stored = build ("joint", PICKS (run, 1, 0));
  g_autoptr (PltFigure) lacking = build ("corner", PICKS (run, 0, 1, 2));
  ck_assert_uint_eq (stored->panels->len, 1);
  ck_assert_uint_eq (lacking->panels->len, 0);
  plt_assert_contains (lacking->note, "Run it again");
  run->record->status = PLT_STATUS_RUNNING;
  ck_assert_ptr_null (build ("corner", PICKS (run, 0, 1, 2)));
}
END_TEST

/* Returns: how many panes have a plot, all of which could be drawn. */
static size_t
draw_page (const PltSelection *selection)
{
  const PltArrangement arrangement = presenter ()->arrange (selection);
  size_t n_plots = 0;

  for (size_t i = 0; i < PLT_MAX_BANDS * PLT_MAX_PANES; i++)
    {
      const char *key = arrangement.bands[i / PLT_MAX_PANES].panes[i % PLT_MAX_PANES].key;
      g_autoptr (PltFigure) figure = key != NULL ? build (key, selection) : NULL;

      if (figure == NULL)
        continue;
      ck_assert (plt_figure_export (figure, PLT_EXPORT_SVG, PLT_TWO_COLUMNS_MM,
                                    plt_test_scratch_path ("figure.svg"), NULL));
      n_plots += figure->panels->len > 0;
    }
  return n_plots;
}

START_TEST (odd_variables_fill_the_page)
{
  const bool is_weighted = _i % 2 == 1, is_long = _i >= 2;
  g_autoptr (PltRun) run = plt_diagnose_made_up (
      PLT_VARIABLES (PLT_SOUND ("x"), PLT_VARIABLE ("c", constant), PLT_VARIABLE ("n", one_nan),
                     PLT_VARIABLE ("i", one_infinity), PLT_VARIABLE ("none", all_nan),
                     PLT_VARIABLE (is_weighted ? "importance_weight" : "p", positive)),
      is_long ? one_long_chain () : PLT_LENGTHS (90, 40), NULL);

  ck_assert_uint_eq (draw_page (PICKS (run, 0)), 4);
  for (size_t variable = 1; variable < 4; variable++)
    {
      const bool lacks_means = is_weighted && is_long && variable > 1;

      ck_assert_uint_eq (draw_page (PICKS (run, variable)), 4 - lacks_means);
      ck_assert_uint_eq (draw_page (PICKS (run, variable, 0)), 3);
    }
  ck_assert_uint_ge (draw_page (PICKS (run, 4)), 1);
  ck_assert_uint_eq (draw_page (PICKS (run, 0, 4)), 2);
  ck_assert_uint_eq (draw_page (PICKS (run, 4, 3, 2, 1, 0)), 1);
}
END_TEST

START_TEST (the_autocorrelation_leads_while_the_run_is_going)
{
  g_autoptr (PltRun) run =
      plt_diagnose_made_up (PLT_VARIABLES (PLT_SOUND ("x")), PLT_FOUR_CHAINS, NULL);
  g_autoptr (PltRun) queued = plt_run_new (run->record);

  run->record->status = queued->record->status = PLT_STATUS_RUNNING;

  const PltArrangement going = presenter ()->arrange (PICKS (run, 0));
  ck_assert_str_eq (going.bands[0].panes[0].key, "autocorrelation");
  ck_assert_ptr_null (going.bands[0].panes[1].key);
  ck_assert_double_gt (going.bands[0].share, going.bands[1].share);
  ck_assert_uint_eq (draw_page (PLT_NO_PICKS (queued)), 0);
}
END_TEST

START_TEST (a_cell_of_the_correlations_picks_its_pair)
{
  g_autoptr (PltRun) run =
      plt_diagnose_made_up (PLT_VARIABLES (PLT_SOUND ("x"), PLT_VARIABLE ("c", constant),
                                           PLT_SOUND ("y"), PLT_SOUND ("z")),
                            PLT_FOUR_CHAINS, NULL);
  PltSelection selection = plt_presenter_select (run);

  ck_assert (plt_mcmc_follow_correlation (&selection, &(PltHit){ .x = 2, .y = 1 }));
  ck_assert_uint_eq (selection.picks[0].n_items, 2);
  ck_assert_mem_eq (selection.picks[0].items, ((size_t[]){ 3, 2 }), 2 * sizeof (size_t));
  ck_assert (plt_mcmc_follow_correlation (&selection, &(PltHit){ .x = 1, .y = 1 }));
  ck_assert_uint_eq (selection.picks[0].n_items, 1);
  ck_assert_uint_eq (selection.picks[0].items[0], 2);
}
END_TEST

START_TEST (intervals_of_unlike_scales_get_their_own_axes_and_lead_to_their_variables)
{
  g_autoptr (PltRun) run =
      plt_diagnose_made_up (PLT_VARIABLES (PLT_SOUND ("a"), PLT_VARIABLE ("tiny", tiny),
                                           PLT_VARIABLE ("huge", huge), PLT_VARIABLE ("b", wide)),
                            PLT_FOUR_CHAINS, NULL);
  g_autoptr (PltFigure) figure = plt_mcmc_intervals (run, 0);
  PltSelection selection = plt_presenter_select (run);
  size_t n_intervals = 0;

  ck_assert_uint_eq (figure->panels->len, 3);
  for (size_t p = 0; p < figure->panels->len; p++)
    for (size_t i = 0; i < plt_figure_panel (figure, p)->series->len; i++)
      {
        const PltPanel *panel = plt_figure_panel (figure, p);
        const PltSeries *series = plt_panel_series (panel, i);
        const PltSamples *y = series->at_axis == PLT_AXIS_Y ? &series->at : &series->value;

        ck_assert (plt_mcmc_follow_interval (&selection, &(PltHit){ .subject = series->subject }));
        ck_assert_str_eq (plt_mcmc_label (run, selection.picks[0].items[0]),
                          plt_axis_label (&panel->axes[PLT_AXIS_Y], plt_sample (y, 0)));
        if (!plt_series_has_intervals (series))
          continue;
        n_intervals++;
        ck_assert_double_gt (plt_sample (&series->value, 0) - plt_sample (&series->base, 0),
                             plt_range_length (panel->axes[PLT_AXIS_X].must_show) / 10);
      }
  ck_assert_uint_eq (n_intervals, 4);
}
END_TEST

static size_t
count_decimals (const PltRun *run, size_t variable, size_t column)
{
  g_autofree char *text = plt_mcmc_variables.cell (PLT_NO_PICKS (run), variable, column);

  return strchr (text, '.') != NULL ? strlen (strchr (text, '.') + 1) : 0;
}

START_TEST (a_column_has_even_decimals_and_goes_if_it_is_empty)
{
  g_autoptr (PltRun) run = plt_diagnose_made_up (
      PLT_VARIABLES (PLT_VARIABLE ("a", wide), PLT_VARIABLE ("b", narrow), PLT_VARIABLE ("c", one),
                     PLT_VARIABLE ("d", tiny), PLT_VARIABLE ("importance_weight", positive)),
      PLT_FOUR_CHAINS, NULL);

  for (size_t variable = 0; variable < 3; variable++)
    {
      ck_assert_uint_eq (count_decimals (run, variable, 2), 2);
      ck_assert_uint_eq (count_decimals (run, variable, 3), 2);
    }
  ck_assert_uint_ge (count_decimals (run, 3, 2), 6);
  ck_assert_double_eq_tol (plt_mcmc_variables.value (PLT_NO_PICKS (run), 0, 3), 4, 0.3);

  g_autoptr (PltRun) fixed =
      plt_diagnose_made_up (PLT_VARIABLES (PLT_VARIABLE ("c", constant)), PLT_FOUR_CHAINS, NULL);
  ck_assert (plt_mcmc_variables.fills (PLT_NO_PICKS (run), 8));
  ck_assert (!plt_mcmc_variables.fills (PLT_NO_PICKS (fixed), 8));
}
END_TEST

START_TEST (the_list_agrees_with_the_headline_and_falls_by_r_hat)
{
  g_autoptr (PltRun) run =
      plt_test_run (plt_kind_find ("mcmc"),
                    PLT_LIST (plt_test_shared_path ("data/mcmc/getdist/planck_1.txt"),
                              plt_test_shared_path ("data/mcmc/getdist/planck_2.txt")),
                    NULL);
  g_autoptr (GArray) order = plt_presenter_order_items (run);
  double above = plt_record_metric (run->record, "max_rhat");

  ck_assert_str_eq (run->record->name, "planck");
  ck_assert_double_eq (
      plt_mcmc_variables.value (PLT_NO_PICKS (run), g_array_index (order, size_t, 0), 8), above);
  for (size_t i = 1; i < (size_t) plt_record_metric (run->record, "flagged"); i++)
    {
      const double rhat =
          plt_mcmc_variables.value (PLT_NO_PICKS (run), g_array_index (order, size_t, i), 8);

      ck_assert_double_le (rhat, above);
      above = rhat;
    }
}
END_TEST

void
plt_test_register (void)
{
  plt_test_add (plots_made_from_the_traces_equal_the_stored_ones, 3);
  plt_test_add (equal_weights_give_the_plain_autocorrelation_and_ranks, 2);
  plt_test_add (any_pair_is_what_it_would_be_in_the_stored_corner, 2);
  plt_test_add (smoothed_regions_are_whole_and_hold_their_share_of_the_draws,
                G_N_ELEMENTS (shapes));
  plt_test_add (smoothing_leaves_a_flat_density_flat_and_a_ridge_narrow, 1);
  plt_test_add (a_long_run_keeps_evenly_spaced_draws_and_its_divergences, 1);
  plt_test_add (weighted_draws_are_sampled_by_weight_alike_in_a_team, 1);
  plt_test_add (a_run_without_its_draws_says_how_to_get_the_plot, 1);
  plt_test_add (odd_variables_fill_the_page, 4);
  plt_test_add (the_autocorrelation_leads_while_the_run_is_going, 1);
  plt_test_add (a_cell_of_the_correlations_picks_its_pair, 1);
  plt_test_add (intervals_of_unlike_scales_get_their_own_axes_and_lead_to_their_variables, 1);
  plt_test_add_with_real_data (the_list_agrees_with_the_headline_and_falls_by_r_hat, 1);
  plt_test_add (a_column_has_even_decimals_and_goes_if_it_is_empty, 1);
}
