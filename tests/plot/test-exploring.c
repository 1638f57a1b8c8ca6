/* Zooming, panning, reading values, hiding and smoothing. */
#include "plot/navigate.h"
#include "plot/readout.h"
#include "plot/sheet.h"

/* y = x from 0 to @last. */
static PltFigure *
new_ramp (size_t last)
{
  g_autofree double *y = g_new (double, last + 1);

  for (size_t i = 0; i <= last; i++)
    y[i] = (double) i;
  return plt_sample_curve (y, last + 1, false);
}

static void
zoom (PltSheet *sheet, double x, double factor)
{
  plt_layout_zoom (sheet->layout, sheet->frame, plt_frame_point (sheet->frame, PLT_AXIS_X, x, 0),
                   factor);
  plt_sheet_update (sheet);
}

static void
assert_x_range (const PltFrame *frame, double low, double high)
{
  ck_assert_double_eq_tol (frame->axes[PLT_AXIS_X].scale.range.low, low, 1e-6);
  ck_assert_double_eq_tol (frame->axes[PLT_AXIS_X].scale.range.high, high, 1e-6);
}

START_TEST (zooming_holds_the_pointer_still_and_values_follow)
{
  g_autoptr (PltSheet) sheet = plt_sheet_new (new_ramp (1000), 600);

  zoom (sheet, 200, 4);
  assert_x_range (sheet->frame, 150, 400);
  ck_assert_double_eq_tol (sheet->frame->axes[PLT_AXIS_Y].scale.range.low, 140, 10);
  ck_assert_double_eq_tol (sheet->frame->axes[PLT_AXIS_Y].scale.range.high, 410, 10);
  zoom (sheet, 200, 0.2);
  ck_assert (!plt_view_state_is_zoomed (sheet->state));
}

START_TEST (zooming_ends_where_doubles_do)
{
  g_autoptr (PltSheet) sheet = plt_sheet_new (new_ramp (1000), 600);

  for (int32_t i = 0; i < 30; i++)
    zoom (sheet, 500, 10);
  ck_assert_double_gt (plt_range_length (sheet->frame->axes[PLT_AXIS_X].scale.range), 0);
  assert_x_range (sheet->frame, 500, 500);
}

START_TEST (panning_stops_at_the_end_of_the_data)
{
  g_autoptr (PltSheet) sheet = plt_sheet_new (new_ramp (1000), 600);

  zoom (sheet, 0, 10);
  plt_layout_pan (sheet->layout, sheet->frame,
                  (PltXY){ -plt_scale_length (&sheet->frame->axes[PLT_AXIS_X].scale), 0 });
  plt_sheet_update (sheet);
  assert_x_range (sheet->frame, 100, 200);
  plt_layout_pan (sheet->layout, sheet->frame, (PltXY){ -1e5, 0 });
  plt_sheet_update (sheet);
  assert_x_range (sheet->frame, 900, 1000);
}

START_TEST (new_data_keeps_a_zoom_and_a_new_subject_drops_it)
{
  g_autoptr (PltSheet) sheet = plt_sheet_new (new_ramp (1000), 600);
  g_autoptr (PltFigure) shorter = sheet->figure;
  g_autoptr (PltFigure) other = plt_sample_figure ("losses");

  zoom (sheet, 0, 10);
  sheet->figure = new_ramp (2000);
  plt_view_state_carry_over (sheet->state, shorter, sheet->figure);
  plt_sheet_update (sheet);
  assert_x_range (sheet->frame, 0, 100);
  plt_view_state_carry_over (sheet->state, sheet->figure, other);
  ck_assert (!plt_view_state_is_zoomed (sheet->state));
}

START_TEST (shared_axes_zoom_together)
{
  g_autoptr (PltSheet) sheet = plt_sheet_new (plt_sample_figure ("corner"), 600);

  zoom (sheet, 0, 2);
  assert_x_range (&sheet->layout->frames[3], -2, 2);
  assert_x_range (&sheet->layout->frames[4], -4, 4);
}

static void
assert_reads (const PltSheet *sheet, PltReadout readout, const char *expected)
{
  g_autofree char *text = plt_readout_describe (sheet->layout, readout);

  ck_assert_pstr_eq (text, expected);
}

static PltReadout
hover (const PltSheet *sheet, double x, double y)
{
  return plt_readout_find (sheet->layout, plt_frame_point (sheet->frame, PLT_AXIS_X, x, y));
}

START_TEST (hovering_reads_the_nearest_real_sample)
{
  static double y[100000];

  y[54321] = 7.25;

  g_autoptr (PltSheet) sheet = plt_sheet_new (plt_sample_curve (y, G_N_ELEMENTS (y), false), 600);
  const PltReadout spike = hover (sheet, 54500, 7);

  assert_reads (sheet, spike, "Loss\nStep: 54,321\nError: 7.25000");
  assert_reads (sheet, plt_readout_step (sheet->layout, spike, 1, 1),
                "Loss\nStep: 54,322\nError: 0");
  assert_reads (sheet, plt_readout_step (sheet->layout, spike, -60000, 0),
                "Loss\nStep: 0\nError: 0");
  assert_reads (sheet, hover (sheet, -5000, 7), NULL);
}

START_TEST (hovering_names_cells_and_bars)
{
  g_autoptr (PltSheet) maps = plt_sheet_new (plt_sample_figure ("heat-maps"), 900);
  g_autoptr (PltSheet) bars = plt_sheet_new (plt_sample_figure ("bars"), 900);
  g_autofree char *cell = plt_readout_describe (maps->layout, hover (maps, 1.4, 2.6));

  plt_assert_contains (cell, "<i>\nComponent: 2\nWeight: ");
  assert_reads (bars, hover (bars, 2.2, 0.15), "Second\nKidney\nShare: 0.700000");
}

START_TEST (the_legend_hides_a_series)
{
  g_autoptr (PltSheet) sheet = plt_sheet_new (plt_sample_figure ("losses"), 600);
  const PltBox entry = g_array_index (sheet->layout->legend.entries, PltLegendEntry, 0).box;
  const double low = sheet->frame->axes[PLT_AXIS_Y].scale.range.low;

  plt_view_state_toggle (sheet->state, plt_legend_find (&sheet->layout->legend,
                                                        (PltXY){ entry.left + 2, entry.top + 2 }));
  plt_sheet_update (sheet);
  ck_assert_double_gt (sheet->frame->axes[PLT_AXIS_Y].scale.range.low, 5 * low);
  ck_assert_uint_eq (hover (sheet, 2000, 3e-4).layer, 1);
  ck_assert_uint_eq (sheet->layout->legend.entries->len, 2);
}

START_TEST (smoothing_is_a_centred_mean_and_is_named)
{
  double y[40];

  for (size_t i = 0; i < G_N_ELEMENTS (y); i++)
    y[i] = i == 0 ? 1e18 : i == 30 ? NAN : (double) (i * i);

  g_autoptr (PltSheet) sheet = plt_sheet_new (plt_sample_curve (y, G_N_ELEMENTS (y), false), 600);
  plt_view_state_set_smoothing (sheet->state, 5);
  plt_sheet_update (sheet);

  const double *means =
      plt_view_state_smooth (sheet->state, plt_panel_series (sheet->frame->panel, 0))->value.values;
  ck_assert_double_eq (means[10], 102);
  ck_assert_double_eq (means[39], 39 * 39);
  ck_assert_double_nan (means[30]);
  ck_assert_double_eq (means[31], (29 * 29 + 31 * 31 + 32 * 32 + 33 * 33) / 4.0);
  ck_assert_str_eq (sheet->layout->legend.remark, "Moving mean of 5 points");
}

START_TEST (a_description_gives_the_latest_values)
{
  g_autoptr (PltFigure) figure = new_ramp (12);
  g_autofree char *description = plt_figure_describe (figure);

  ck_assert_str_eq (description, "Error against Step. Loss ends at 12.");
}

void
plt_add_exploring_tests (void)
{
  plt_test_add (zooming_holds_the_pointer_still_and_values_follow, 1);
  plt_test_add (zooming_ends_where_doubles_do, 1);
  plt_test_add (panning_stops_at_the_end_of_the_data, 1);
  plt_test_add (new_data_keeps_a_zoom_and_a_new_subject_drops_it, 1);
  plt_test_add (shared_axes_zoom_together, 1);
  plt_test_add (hovering_reads_the_nearest_real_sample, 1);
  plt_test_add (hovering_names_cells_and_bars, 1);
  plt_test_add (the_legend_hides_a_series, 1);
  plt_test_add (smoothing_is_a_centred_mean_and_is_named, 1);
  plt_test_add (a_description_gives_the_latest_values, 1);
}
