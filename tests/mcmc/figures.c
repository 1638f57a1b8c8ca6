/* The table and the figures, on draws that trouble other tools and at every stage of a run. */
#include "figures/mcmc/figures.h"
#include "mcmc/made-up.h"
#include "mcmc/outputs.h"
#include "plot/figure-private.h"

#define N_FIGURES 12

PLT_DRAW (constant, 0.1)
PLT_DRAW (stuck, chain == 1 ? 0.25 : noise)
PLT_DRAW (one_nan, draw == 7 ? NAN : noise)
PLT_DRAW (one_infinity, draw == 7 ? -INFINITY : noise)
PLT_DRAW (ulps_apart, 1 + DBL_EPSILON * round (fabs (noise)))
PLT_DRAW (far_away, 1e9 + noise / 1000)
PLT_DRAW (wild, draw == 7 ? 1e30 : noise)
PLT_DRAW (positive, exp (noise))
PLT_DRAW (tenth, draw % 10 == 0)

static const PltPresenter *
presenter (void)
{
  return plt_presenter_for (plt_kind_find ("mcmc"));
}

/* Returns: how many figures the run has for @variable, all of which could be drawn. */
static size_t
draw_figures (const PltRun *run, size_t variable)
{
  size_t n_drawn = 0;

  for (const PltFigureSpec *spec = presenter ()->figures; spec->key != NULL; spec++)
    {
      g_autoptr (PltFigure) figure = spec->build (run, variable);
      g_autoptr (GError) error = NULL;

      if (figure != NULL)
        n_drawn += plt_figure_export (figure, PLT_EXPORT_SVG, PLT_TWO_COLUMNS_MM,
                                      plt_test_scratch_path ("figure.svg"), &error);
      plt_assert_no_error (error);
    }
  return n_drawn;
}

static const struct
{
  PltMadeUpDraw draw;
  size_t n_figures;
  PltInterval span; /* Bounds on the width of the density's axis; 0 if it has none. */
} oddities[] = {
  { constant, 8, { 0.01, 0.1 } },
  { stuck, N_FIGURES, { 4, 10 } },
  { one_nan, 5, { 0, 0 } },
  { one_infinity, 8, { 4, 15 } },
  { ulps_apart, N_FIGURES, { 70 * DBL_EPSILON, 1000 * DBL_EPSILON } },
  { wild, N_FIGURES, { 4, 15 } },
};

START_TEST (odd_draws_get_sensible_figures)
{
  g_autoptr (PltRun) run = plt_diagnose_made_up (
      PLT_VARIABLES (PLT_VARIABLE ("odd", oddities[_i].draw), PLT_SOUND ("x")),
      PLT_LENGTHS (100, 100), NULL);
  g_autoptr (PltFigure) density = plt_mcmc_density (run, 0);

  ck_assert_uint_eq (draw_figures (run, 0), oddities[_i].n_figures);
  if (oddities[_i].span.high == 0)
    return;

  const PltSeries *histogram = plt_panel_series (plt_figure_panel (density, 0), 0);
  const double span = histogram->width * (double) histogram->n_points;
  double area = 0;
  for (size_t bin = 0; bin < histogram->n_points; bin++)
    area += plt_sample (&histogram->value, bin) * histogram->width;
  ck_assert_double_eq_tol (area, 0.995, 0.0051);
  ck_assert_double_ge (span, oddities[_i].span.low);
  ck_assert_double_le (span, oddities[_i].span.high);
}
END_TEST

START_TEST (short_chains_many_chains_and_weights_are_drawn)
{
  const PltMadeUp *pair = PLT_VARIABLES (PLT_SOUND ("x"), PLT_SOUND ("y"));
  g_autoptr (PltRun) one_draw = plt_diagnose_made_up (pair, PLT_LENGTHS (1), NULL);
  g_autoptr (PltRun) many =
      plt_diagnose_made_up (pair, PLT_LENGTHS (30, 30, 30, 30, 30, 30, 30, 30, 30), NULL);
  g_autoptr (PltRun) weighted =
      plt_diagnose_made_up (PLT_VARIABLES (PLT_SOUND ("x"), PLT_SOUND ("y"),
                                           PLT_VARIABLE ("importance_weight", positive)),
                            PLT_LENGTHS (50, 40), NULL);

  ck_assert_uint_eq (draw_figures (one_draw, 0), 5);
  ck_assert_uint_eq (draw_figures (many, 0), N_FIGURES);
  ck_assert_uint_eq (draw_figures (weighted, 0), 6);
}
END_TEST

/* Takes the results away in the opposite order to their coming; those of a list come together. */
START_TEST (a_run_can_be_shown_at_any_stage)
{
  const char *const *const stages[] = {
    PLT_LIST (PLT_MCMC_BURN_IN, PLT_MCMC_GROWTH),
    PLT_LIST (PLT_MCMC_CORNER, PLT_MCMC_PAIRS, PLT_MCMC_DIVERGENCES),
    PLT_LIST (PLT_MCMC_CORRELATION, PLT_MCMC_SPECTRA, PLT_MCMC_BATCHES),
    PLT_LIST (PLT_MCMC_RUNNING_MEANS, PLT_MCMC_RANKS),
    PLT_LIST (PLT_MCMC_POOLED, PLT_MCMC_DENSITIES, PLT_MCMC_BY_CHAIN),
    PLT_LIST (PLT_MCMC_SUMMARY, PLT_MCMC_FINDINGS, PLT_MCMC_TRACES, PLT_MCMC_ACF),
    PLT_LIST (PLT_MCMC_CHAINS, PLT_MCMC_PLAN),
  };
  const size_t n_left[G_N_ELEMENTS (stages)] = { 10, 9, 7, 5, 4, 0, 0 };
  g_autoptr (PltRun) run = plt_diagnose_made_up (PLT_VARIABLES (PLT_SOUND ("x"), PLT_SOUND ("y")),
                                                 PLT_LENGTHS (30, 30), NULL);

  for (size_t i = 0; i < G_N_ELEMENTS (stages); i++)
    {
      for (const char *const *name = stages[i]; *name != NULL; name++)
        ck_assert (g_hash_table_remove (run->matrices, *name));
      ck_assert_uint_eq (draw_figures (run, 0), n_left[i]);
      ck_assert (plt_run_write_results (run, plt_test_scratch_path ("partial"), NULL));
    }
}
END_TEST

START_TEST (the_trace_shades_the_burn_in_and_the_corner_marks_divergences)
{
  g_autoptr (PltRun) run =
      plt_diagnose_made_up (PLT_VARIABLES (PLT_SOUND ("x"), PLT_SOUND ("y"), PLT_SOUND ("z"),
                                           PLT_VARIABLE ("divergent__", tenth)),
                            PLT_LENGTHS (100), PLT_LIST ("burn-in", "0.25", "corner", "z,x"));
  g_autoptr (PltTable) draws = plt_test_table (plt_test_scratch_path ("draws.csv"));
  g_autoptr (PltFigure) trace = plt_mcmc_trace (run, 1);
  g_autoptr (PltFigure) corner = plt_mcmc_corner (run, 0);
  const PltMark *burn_in = plt_panel_mark (plt_figure_panel (trace, 0), 0);
  const PltSeries *divergences = plt_panel_series (plt_figure_panel (corner, 1), 0);

  ck_assert (burn_in->is_draggable);
  ck_assert_double_eq (burn_in->range.high, 25);
  plt_assert_close ("trace", plt_panel_series (plt_figure_panel (trace, 0), 0)->value.values,
                    plt_test_column (draws, "y"), 100, 0);
  ck_assert_uint_eq (corner->panels->len, 3);
  ck_assert_uint_eq (divergences->n_points, 7);
  ck_assert_double_eq (plt_sample (&divergences->at, 0), plt_test_column (draws, "z")[30]);
  ck_assert_double_eq (plt_sample (&divergences->value, 0), plt_test_column (draws, "x")[30]);
}
END_TEST

static void
assert_cell (const PltRun *run, size_t variable, size_t column, const char *part)
{
  g_autofree char *text = presenter ()->lists[0]->cell (PLT_NO_PICKS (run), variable, column);

  plt_assert_contains (text, part);
}

START_TEST (the_table_has_the_worst_first_and_digits_that_resolve_the_spread)
{
  g_autoptr (PltRun) run = plt_diagnose_made_up (PLT_VARIABLES (PLT_VARIABLE ("c", constant),
                                                                PLT_VARIABLE ("far", far_away),
                                                                PLT_VARIABLE ("s", stuck)),
                                                 PLT_FOUR_CHAINS, NULL);
  g_autoptr (GArray) order = plt_presenter_order_items (run);

  ck_assert_mem_eq (order->data, ((const size_t[]){ 2, 1, 0 }), 3 * sizeof (size_t));
  assert_cell (run, 0, 1, "Fixed or stuck");
  assert_cell (run, 0, 8, "–");
  assert_cell (run, 1, 4, "999,999,999.998");
}
END_TEST

void
plt_test_register (void)
{
  plt_test_add (odd_draws_get_sensible_figures, G_N_ELEMENTS (oddities));
  plt_test_add (short_chains_many_chains_and_weights_are_drawn, 1);
  plt_test_add (a_run_can_be_shown_at_any_stage, 1);
  plt_test_add (the_trace_shades_the_burn_in_and_the_corner_marks_divergences, 1);
  plt_test_add (the_table_has_the_worst_first_and_digits_that_resolve_the_spread, 1);
}
