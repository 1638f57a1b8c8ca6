/* What ends up in the pixels. */
#include "plot/polyline.h"
#include "plot/sheet.h"

#define BLUE 0x0072b2
#define VERMILION 0xd55e00
#define GREEN 0x009e73
#define OPAQUE 0xff000000u

START_TEST (block_summaries_agree_with_a_plain_scan)
{
  static double y[1000];
  g_autoptr (GRand) random = g_rand_new_with_seed (3);

  for (size_t i = 0; i < G_N_ELEMENTS (y); i++)
    y[i] = i % 97 == 0 ? NAN : g_rand_double_range (random, -1, 1);

  g_autoptr (PltFigure) figure = plt_sample_curve (y, G_N_ELEMENTS (y), false);
  for (size_t first = 1; first < G_N_ELEMENTS (y); first += 127)
    for (size_t end = first + 1; end <= G_N_ELEMENTS (y); end += 63)
      {
        const PltExtent extent =
            plt_series_extent (plt_panel_series (plt_figure_panel (figure, 0), 0), first, end);
        double low = INFINITY, high = -INFINITY, least_positive = INFINITY;

        for (size_t i = first; i < end; i++)
          {
            low = fmin (low, y[i]);
            high = fmax (high, y[i]);
            least_positive = y[i] > 0 ? fmin (least_positive, y[i]) : least_positive;
          }
        ck_assert (extent.finite.low == low && extent.finite.high == high
                   && extent.positive.low == least_positive);
      }
}

/* A quiet line is stroked by cairo, and a noisy one inked. */
START_TEST (one_spike_in_a_long_line_survives)
{
  static double y[300000];

  for (size_t i = 0; i < G_N_ELEMENTS (y); i++)
    y[i] = _i * sin ((double) i);
  y[123457] = 10;
  y[222223] = -10;

  g_autoptr (PltSheet) sheet = plt_sheet_new (plt_sample_curve (y, G_N_ELEMENTS (y), false), 600);
  ck_assert (plt_sheet_shows (sheet, 123457, 9.9, BLUE));
  ck_assert (plt_sheet_shows (sheet, 222223, -9.9, BLUE));
  ck_assert (plt_sheet_shows (sheet, 60000, 0.8 * _i, BLUE));
  ck_assert (!plt_sheet_shows (sheet, 60000, 2, BLUE));
}

START_TEST (gaps_break_a_line_and_a_lone_point_is_a_dot)
{
  const double gap = (double[]){ NAN, INFINITY, -1 }[_i];
  g_autoptr (PltSheet) sheet =
      plt_sheet_new (plt_sample_curve ((double[]){ 3, 3, gap, 3, gap, 3, 3 }, 7, gap < 0), 600);

  ck_assert (plt_sheet_shows (sheet, 0.5, 3, BLUE));
  ck_assert (!plt_sheet_shows (sheet, 2, 3, BLUE));
  ck_assert (plt_sheet_shows (sheet, 3, 3, BLUE));
  ck_assert (!plt_sheet_shows (sheet, 3.5, 3, BLUE));
}

START_TEST (divergence_is_marked)
{
  g_autoptr (PltSheet) sheet =
      plt_sheet_new (plt_sample_curve ((double[]){ 1, 5, INFINITY }, 3, false), 600);

  ck_assert (plt_sheet_shows (sheet, 1, 5, sheet->canvas->theme->alert));
}

START_TEST (a_line_keeps_its_course_under_a_deep_zoom)
{
  g_autoptr (PltSheet) sheet = plt_sheet_new (plt_sample_curve ((double[]){ 0, 1 }, 2, false), 600);

  for (PltAxisId axis = 0; axis < PLT_N_AXES; axis++)
    plt_view_state_set_zoom (sheet->state, sheet->figure, 0, axis, (PltRange){ 0.5, 0.5 + 1e-7 });
  plt_sheet_update (sheet);
  ck_assert (plt_sheet_shows (sheet, 0.5 + 3e-8, 0.5 + 3e-8, BLUE));
  ck_assert (!plt_sheet_shows (sheet, 0.5 + 3e-8, 0.5 + 6e-8, BLUE));
}

START_TEST (dense_lines_darken_where_they_overlap)
{
  PltFigure *figure = plt_figure_new (NULL, 1);
  PltPanel *panel = plt_figure_add_panel (figure, NULL, NULL, NULL);

  for (int32_t i = 0; i < 30; i++)
    plt_panel_add_line (panel, &(PltLineSpec){ .n_points = 500,
                                               .x = { .step = 1 },
                                               .y = { .first = i == 0, .step = 0.001 },
                                               .colour = i == 0,
                                               .faint = true });

  g_autoptr (PltSheet) sheet = plt_sheet_new (figure, 600);
  ck_assert (plt_sheet_shows (sheet, 250, 0.25, BLUE));
  ck_assert_uint_ne (plt_sheet_pixel (sheet, 250, 1.25), 0);
  ck_assert_uint_gt (plt_sheet_pixel (sheet, 250, 0.25) >> 24,
                     plt_sheet_pixel (sheet, 250, 1.25) >> 24);
  ck_assert_uint_eq (plt_sheet_pixel (sheet, 250, 0.75), 0);
}

START_TEST (one_tall_bar_among_many_survives)
{
  static double lengths[50000];
  PltFigure *figure = plt_figure_new (NULL, 1);

  lengths[31415] = 1;
  plt_panel_add_bars (plt_figure_add_panel (figure, NULL, NULL, NULL),
                      &(PltBarsSpec){ .n_bars = G_N_ELEMENTS (lengths),
                                      .at = { .step = 1 },
                                      .length = { .values = lengths } });

  g_autoptr (PltSheet) sheet = plt_sheet_new (figure, 600);
  ck_assert (plt_sheet_shows (sheet, 31415, 0.9, BLUE));
  ck_assert (!plt_sheet_shows (sheet, 30000, 0.1, BLUE));
}

START_TEST (bars_stack)
{
  g_autoptr (PltSheet) sheet = plt_sheet_new (plt_sample_figure ("bars"), 600);

  ck_assert_double_eq (sheet->frame->axes[PLT_AXIS_Y].scale.range.low, 0);
  ck_assert_uint_eq (plt_sheet_pixel (sheet, 1, 0.48), OPAQUE | BLUE);
  ck_assert_uint_eq (plt_sheet_pixel (sheet, 1, 0.52), OPAQUE | VERMILION);
  ck_assert_uint_eq (plt_sheet_pixel (sheet, 1, 0.98), OPAQUE | GREEN);
  ck_assert_uint_eq (plt_sheet_pixel (sheet, 0.5, 0.1), 0);

  sheet->frame++;
  ck_assert_uint_eq (plt_sheet_pixel (sheet, 0.45, 1 - 0.27), OPAQUE | BLUE);
  ck_assert_uint_eq (plt_sheet_pixel (sheet, 0.65, 2), OPAQUE | VERMILION);
}

static PltSheet *
new_map (const double *values, size_t n_rows, size_t n_columns)
{
  PltFigure *figure = plt_figure_new (NULL, 1);

  plt_panel_add_heat_map (
      plt_figure_add_panel (figure, NULL, NULL, NULL),
      &(PltHeatMapSpec){ .n_rows = n_rows, .n_columns = n_columns, .values = values });
  return plt_sheet_new (figure, 400);
}

START_TEST (cells_are_flat_and_signed_ones_diverge_from_zero)
{
  g_autoptr (PltSheet) sheet = new_map ((double[]){ 2, 0, -1, NAN }, 2, 2);

  ck_assert_double_eq (sheet->layout->bars[0].axis.scale.range.low, -2);
  ck_assert_double_lt (plt_frame_point (sheet->frame, PLT_AXIS_X, 0, 0).y,
                       plt_frame_point (sheet->frame, PLT_AXIS_X, 0, 1).y);
  ck_assert_uint_eq (plt_sheet_pixel (sheet, 0, 0), OPAQUE | 0xb2182b);
  ck_assert_uint_eq (plt_sheet_pixel (sheet, 0.48, 0.48), OPAQUE | 0xb2182b);
  ck_assert (plt_sheet_shows (sheet, 1, 0, 0xf7f7f7));
  ck_assert (plt_sheet_shows (sheet, 0, 1, 0x92c5de));
  ck_assert_uint_eq (plt_sheet_pixel (sheet, 1, 1), 0);
}

START_TEST (cells_that_share_a_pixel_show_their_mean)
{
  static double stripes[20000];

  for (size_t i = 0; i < G_N_ELEMENTS (stripes); i++)
    stripes[i] = (double) (i % 2);

  g_autoptr (PltSheet) sheet = new_map (stripes, G_N_ELEMENTS (stripes), 1);
  ck_assert (plt_sheet_shows (sheet, 0, 7000, 0x21918c));
}

START_TEST (a_region_ends_where_the_density_meets_its_level)
{
  PltFigure *figure = plt_figure_new (NULL, 1);
  double cone[21][21];

  for (int32_t row = 0; row < 21; row++)
    for (int32_t column = 0; column < 21; column++)
      cone[row][column] = 10 - hypot (row - 12, column - 10);
  plt_panel_add_regions (
      plt_figure_add_panel (figure, NULL, NULL, NULL),
      &(PltRegionsSpec){
          21, 21, cone[0], { -10.5, 10.5 }, { -10.5, 10.5 }, 1, (double[]){ 4.5 }, NULL, 0 });

  g_autoptr (PltSheet) sheet = plt_sheet_new (figure, 600);
  for (int32_t angle = 0; angle < 12; angle++)
    {
      ck_assert_uint_eq (plt_sheet_pixel (sheet, 5.2 * cos (angle), 2 + 5.2 * sin (angle)),
                         plt_sheet_pixel (sheet, 0, 2));
      ck_assert_uint_eq (plt_sheet_pixel (sheet, 5.8 * cos (angle), 2 + 5.8 * sin (angle)), 0);
    }
  ck_assert_uint_ne (plt_sheet_pixel (sheet, 0, 2), 0);
}

START_TEST (a_region_keeps_its_hole_and_the_island_in_it)
{
  PltFigure *figure = plt_figure_new (NULL, 1);
  double rings[21][21];

  for (int32_t row = 0; row < 21; row++)
    for (int32_t column = 0; column < 21; column++)
      rings[row][column] = 1 + cos (G_PI / 4 * hypot (row - 10, column - 10));
  plt_panel_add_regions (
      plt_figure_add_panel (figure, NULL, NULL, NULL),
      &(PltRegionsSpec){
          21, 21, rings[0], { -10.5, 10.5 }, { -10.5, 10.5 }, 1, (double[]){ 1 }, NULL, 0 });

  g_autoptr (PltSheet) sheet = plt_sheet_new (figure, 600);
  ck_assert_uint_ne (plt_sheet_pixel (sheet, 0.5, 0.5), 0);
  for (int32_t angle = 0; angle < 12; angle++)
    {
      ck_assert_uint_eq (plt_sheet_pixel (sheet, 4 * cos (angle), 4 * sin (angle)), 0);
      ck_assert_uint_ne (plt_sheet_pixel (sheet, 8 * cos (angle), 8 * sin (angle)), 0);
    }
}

/* The spike goes out and comes back along one line, and the bump is a third of a pixel. */
START_TEST (paper_loses_only_the_points_that_cannot_be_seen)
{
  const PltXY points[] = { { 0, 0 }, { 1, 0.03125 },  { 2, 0 }, { 2, 9 },
                           { 2, 4 }, { 3, 4.078125 }, { 4, 4 } };
  const size_t kept[] = { 0, 2, 3, 4, 5, 6 };
  g_autoptr (PltCanvas) canvas = plt_canvas_new_for_paper ();
  cairo_surface_t *surface = cairo_image_surface_create (CAIRO_FORMAT_A8, 10, 10);

  canvas->cr = cairo_create (surface);
  plt_add_polyline (canvas, points, G_N_ELEMENTS (points));

  cairo_path_t *path = cairo_copy_path (canvas->cr);
  ck_assert_int_eq (path->num_data, 2 * G_N_ELEMENTS (kept));
  for (size_t i = 0; i < G_N_ELEMENTS (kept); i++)
    ck_assert (path->data[2 * i + 1].point.x == points[kept[i]].x
               && path->data[2 * i + 1].point.y == points[kept[i]].y);
  cairo_path_destroy (path);
  cairo_destroy (canvas->cr);
  cairo_surface_destroy (surface);
}

START_TEST (overlaid_runs_are_named_and_coloured_apart)
{
  g_autoptr (PltFigure) run = plt_sample_figure ("losses");
  g_autoptr (PltFigure) both = plt_figure_new ("Comparison", 1);

  plt_figure_overlay (both, run, &(PltOverlay){ .name = "A", .colour = 0 });
  plt_figure_overlay (both, run, &(PltOverlay){ .name = "B", .colour = 1 });

  g_autoptr (GArray) legend = plt_legend_collect (both);
  const PltLegendEntry *entries = (const PltLegendEntry *) legend->data;

  ck_assert_uint_eq (legend->len, 3);
  ck_assert_str_eq (entries[1].name, "B");
  ck_assert_str_eq (entries[2].name, "=1+1");
  ck_assert (entries[1].look.colour == 1 && !entries[1].look.dashed);
  ck_assert (entries[2].look.colour == PLT_COLOUR_NEUTRAL && entries[2].look.dashed);
  ck_assert_str_eq (plt_panel_series (plt_figure_panel (both, 0), 3)->subject, "B");
  ck_assert (plt_figure_panel (both, 0)->axes[PLT_AXIS_Y].logarithmic);
}

void
plt_add_drawing_tests (void)
{
  plt_test_add (block_summaries_agree_with_a_plain_scan, 1);
  plt_test_add (one_spike_in_a_long_line_survives, 2);
  plt_test_add (gaps_break_a_line_and_a_lone_point_is_a_dot, 3);
  plt_test_add (divergence_is_marked, 1);
  plt_test_add (a_line_keeps_its_course_under_a_deep_zoom, 1);
  plt_test_add (dense_lines_darken_where_they_overlap, 1);
  plt_test_add (one_tall_bar_among_many_survives, 1);
  plt_test_add (bars_stack, 1);
  plt_test_add (cells_are_flat_and_signed_ones_diverge_from_zero, 1);
  plt_test_add (cells_that_share_a_pixel_show_their_mean, 1);
  plt_test_add (a_region_ends_where_the_density_meets_its_level, 1);
  plt_test_add (a_region_keeps_its_hole_and_the_island_in_it, 1);
  plt_test_add (paper_loses_only_the_points_that_cannot_be_seen, 1);
  plt_test_add (overlaid_runs_are_named_and_coloured_apart, 1);
}
