/* Ranges, ticks and the layout around them. */
#include "plot/draw.h"
#include "plot/paragraph.h"
#include "plot/sheet.h"

static const struct
{
  double low, high;
  bool logarithmic;
  const char *labels, *unit;
} tick_cases[] = {
  { 0, 1, false, "0.0 0.2 0.4 0.6 0.8 1.0", NULL },
  { -0.3, 0.3, false, "−0.3 −0.2 −0.1 0.0 0.1 0.2 0.3", NULL },
  { 0, 30000, false, "0 5000 10000 15000 20000 25000 30000", NULL },
  { 0, 1e7, false, "0.0 0.2 0.4 0.6 0.8 1.0", "×10⁷" },
  { 1e-5, 6e-5, false, "1 2 3 4 5 6", "×10⁻⁵" },
  { 1234.00001, 1234.000065, false, "1 2 3 4 5 6", "×10⁻⁵ + 1234" },
  { -5000003, -4999998, false, "−3 −2 −1 0 1 2", "− 5×10⁶" },
  { 1e-4, 1, true, "10⁻⁴ 10⁻³ 10⁻² 10⁻¹ 10⁰", NULL },
  { 1e-100, 1e100, true, "10⁻¹⁰⁰ 10⁻⁵⁰ 10⁰ 10⁵⁰ 10¹⁰⁰", NULL },
  { 1.5e5, 3e6, true, "2×10⁵ 5×10⁵ 1×10⁶ 2×10⁶", NULL },
  { 0.15, 6, true, "0.2 0.5 1 2 5", NULL },
  { 0.31, 0.36, true, "0.31 0.32 0.33 0.34 0.35 0.36", NULL },
};

static PltCanvas *
new_canvas (void)
{
  return plt_canvas_new_for_screen (plt_theme_get (false, false), "Sans", 12, 1);
}

START_TEST (ticks_are_round_and_read_well)
{
  g_autoptr (PltCanvas) canvas = new_canvas ();
  PltAxisLayout axis = {
    .scale = { { tick_cases[_i].low, tick_cases[_i].high }, tick_cases[_i].logarithmic, 0, 200 }
  };

  plt_ticks_choose (&axis.ticks, canvas, &(PltAxis){ 0 }, PLT_AXIS_Y, &axis.scale, 0);

  g_autofree char *labels = plt_axis_labels (&axis);
  ck_assert_str_eq (labels, tick_cases[_i].labels);
  ck_assert_pstr_eq (axis.ticks.unit, tick_cases[_i].unit);
  plt_ticks_clear (&axis.ticks);
}

START_TEST (a_short_axis_keeps_two_labels)
{
  g_autoptr (PltCanvas) canvas = new_canvas ();
  PltAxisLayout axis = { .scale = { { -3.5, 3.5 }, false, 0, 30 } };

  plt_ticks_choose (&axis.ticks, canvas, &(PltAxis){ 0 }, _i, &axis.scale, 0);

  g_autofree char *labels = plt_axis_labels (&axis);
  ck_assert_str_eq (labels, "−2 2");
  plt_ticks_clear (&axis.ticks);
}

START_TEST (a_name_breaks_between_its_parts)
{
  g_autoptr (PangoFontDescription) font = pango_font_description_from_string ("Sans");
  PltParagraph paragraph;

  plt_paragraph_init (&paragraph);

  const double width = plt_paragraph_set (&paragraph, "Norm_Para", font, 12, (PltTextStyle){ 0 }).x;
  plt_paragraph_set (&paragraph, "Norm_Param_2", font, 12,
                     (PltTextStyle){ .max_width = width, .max_lines = 2 });
  ck_assert_int_eq (pango_layout_get_line_readonly (paragraph.layout, 0)->length, strlen ("Norm_"));
  plt_paragraph_clear (&paragraph);
}

static void
assert_labels_apart (const PltAxisLayout *axis, size_t fewest)
{
  const PltTick *previous = NULL;
  size_t n_labels = 0;

  ck_assert_ptr_nonnull (axis->ticks.ticks);
  for (size_t i = 0; i < axis->ticks.ticks->len; i++)
    {
      const PltTick *tick = plt_ticks_get (&axis->ticks, i);

      if (tick->label == NULL)
        continue;
      if (previous != NULL)
        {
          ck_assert_str_ne (tick->label, previous->label);
          ck_assert_double_ge (plt_scale_position (&axis->scale, tick->value)
                                   - plt_scale_position (&axis->scale, previous->value),
                               axis->ticks.length);
        }
      previous = tick;
      n_labels++;
    }
  ck_assert_msg (n_labels >= fewest, "%zu labels from %.17g to %.17g", n_labels,
                 axis->scale.range.low, axis->scale.range.high);
}

START_TEST (any_range_gets_distinct_labels_that_do_not_touch)
{
  g_autoptr (PltCanvas) canvas = new_canvas ();
  g_autoptr (GRand) random = g_rand_new_with_seed (7);
  const bool logarithmic = _i == 1;
  PltAxisLayout axis = { 0 };

  for (int32_t sample = 0; sample < 400; sample++)
    {
      const double size = pow (10, g_rand_double_range (random, -1, 1) * (sample % 2 ? 310 : 6));
      const double low = logarithmic || sample % 3 ? size : -size;
      const double high = low + size * pow (10, g_rand_double_range (random, -17, 4));
      const double length = sample % 5 ? 500 : 30;

      if (!isfinite (high))
        continue;
      axis.scale = (PltScale){ plt_usable_range ((PltRange){ low, high }, logarithmic), logarithmic,
                               0, length };
      plt_ticks_choose (&axis.ticks, canvas, &(PltAxis){ 0 }, PLT_AXIS_X, &axis.scale, 0);
      assert_labels_apart (&axis, length > 100 ? 2 : 0);
    }
  plt_ticks_clear (&axis.ticks);
}

START_TEST (many_names_stand_upright_and_are_thinned)
{
  g_auto (GStrv) names = g_new0 (char *, 5001);
  PltFigure *figure = plt_figure_new (NULL, 1);

  for (size_t i = 0; i < 5000; i++)
    names[i] = g_strdup_printf ("sample %zu", i);
  plt_figure_add_panel (figure, NULL, &(PltAxisSpec){ .labels = (const char *const *) names },
                        NULL);

  g_autoptr (PltSheet) sheet = plt_sheet_new (figure, 600);
  ck_assert (sheet->frame->axes[PLT_AXIS_X].ticks.style.upright);
  assert_labels_apart (&sheet->frame->axes[PLT_AXIS_X], 20);

  const PltAxisLayout *axis = &sheet->frame->axes[PLT_AXIS_X];
  g_autofree char *caption =
      g_strdup_printf ("1 in %.0f named", plt_ticks_get (&axis->ticks, 1)->value);
  ck_assert_str_eq (axis->caption, caption);
}

START_TEST (a_legend_of_several_rows_has_columns)
{
  const char *const names[] = { "A rather long name", "b", "Another long name", "c", "dd", "e" };
  PltFigure *figure = plt_figure_new (NULL, 1);
  PltPanel *panel = plt_figure_add_panel (figure, NULL, NULL, NULL);

  for (size_t i = 0; i < G_N_ELEMENTS (names); i++)
    plt_panel_add_line (panel, &(PltLineSpec){ .name = names[i], .n_points = 1 });

  g_autoptr (PltSheet) sheet = plt_sheet_new (figure, 280);
  const PltLegendEntry *entries = (const PltLegendEntry *) sheet->layout->legend.entries->data;
  for (size_t i = 2; i < G_N_ELEMENTS (names); i++)
    {
      ck_assert_double_eq (entries[i].box.left, entries[i - 2].box.left);
      ck_assert_double_eq_tol (entries[i].box.top, entries[i - 2].box.bottom, 1e-9);
    }
}

START_TEST (a_lone_legend_entry_shares_the_line_of_the_title_if_it_fits)
{
  const bool fits = _i == 0;
  PltFigure *figure = plt_figure_new ("Loss of the network", 1);

  plt_panel_add_line (plt_figure_add_panel (figure, NULL, NULL, NULL),
                      &(PltLineSpec){ .name = "Training", .n_points = 1 });

  g_autoptr (PltSheet) sheet = plt_sheet_new (figure, fits ? 600 : 280);
  const PltBox title = sheet->layout->title_box, legend = sheet->layout->legend.box;
  ck_assert (fits ? legend.left > title.right && legend.top < title.bottom
                  : legend.top >= title.bottom);
}

START_TEST (values_off_a_logarithmic_axis_are_counted)
{
  g_autoptr (PltSheet) sheet =
      plt_sheet_new (plt_sample_curve ((double[]){ 1, 0, -2, NAN, 10 }, 5, true), 600);

  plt_assert_contains (sheet->layout->note, "2 values at or below zero");
  ck_assert_double_gt (sheet->frame->axes[PLT_AXIS_Y].scale.range.low, 0.5);
}

START_TEST (live_ranges_grow_in_steps)
{
  static double y[1000];
  size_t n_changes = 0;
  double high = 0;

  for (size_t n = 500; n <= G_N_ELEMENTS (y); n += 5)
    {
      g_autoptr (PltSheet) sheet = plt_sheet_new (plt_sample_curve (y, n, false), 600);

      sheet->state->is_live = true;
      plt_sheet_update (sheet);
      n_changes += sheet->frame->axes[PLT_AXIS_X].scale.range.high != high;
      high = sheet->frame->axes[PLT_AXIS_X].scale.range.high;
      ck_assert_double_ge (high, (double) n - 1);
    }
  ck_assert_uint_le (n_changes, 6);
}

START_TEST (a_corner_plot_is_labelled_on_its_outside)
{
  g_autoptr (PltSheet) sheet = plt_sheet_new (plt_sample_figure ("corner"), 600);

  for (size_t i = 0; i < sheet->layout->n_frames; i++)
    {
      const PltFrame *frame = &sheet->layout->frames[i];
      const bool is_left = frame->column == 0 && frame->row > 0;

      ck_assert (frame->axes[PLT_AXIS_X].has_labels == (frame->row == 2));
      ck_assert (frame->axes[PLT_AXIS_Y].has_labels == is_left);
      ck_assert ((frame->axes[PLT_AXIS_Y].caption != NULL) == is_left);
    }
}

START_TEST (a_narrow_page_folds_the_columns)
{
  g_autoptr (PltSheet) plots = plt_sheet_new (plt_sample_figure ("awkward"), 320);
  g_autoptr (PltSheet) corner = plt_sheet_new (plt_sample_figure ("corner"), 320);

  ck_assert_uint_eq (plots->layout->n_columns, 2);
  ck_assert_uint_eq (corner->layout->n_columns, 3);
}

START_TEST (nothing_is_clipped_or_overlaps)
{
  g_autoptr (PltSheet) sheet =
      plt_sheet_new (plt_sample_figures[_i / 2].build (), _i % 2 ? 320 : 900);
  const PltLayout *layout = sheet->layout;
  const size_t width = (size_t) layout->width, height = (size_t) layout->height;

  sheet->image = plt_layout_paint (layout, sheet->canvas);

  const uint32_t *pixels = (const uint32_t *) cairo_image_surface_get_data (sheet->image);
  uint32_t border = 0;
  for (size_t x = 0; x < width; x++)
    border |= pixels[x] | pixels[(height - 1) * width + x];
  for (size_t y = 0; y < height; y++)
    border |= pixels[y * width] | pixels[y * width + width - 1];
  ck_assert_uint_eq (border, 0);

  for (size_t i = 0; i < layout->legend.entries->len; i++)
    ck_assert_double_lt (g_array_index (layout->legend.entries, PltLegendEntry, i).box.bottom,
                         sheet->frame->box.top);
  for (size_t i = 1; i < layout->n_frames; i++)
    ck_assert (layout->frames[i].box.left > layout->frames[i - 1].box.right
               || layout->frames[i].box.top > layout->frames[i - 1].box.bottom);
}

static double
luminance (uint32_t rgb)
{
  static const double weights[] = { 0.0722, 0.7152, 0.2126 };
  double sum = 0;

  for (size_t i = 0; i < G_N_ELEMENTS (weights); i++)
    sum += weights[i] * pow (((rgb >> 8 * i & 0xff) / 255.0 + 0.055) / 1.055, 2.4);
  return sum;
}

static double
contrast (uint32_t a, uint32_t b)
{
  return exp (fabs (log ((luminance (a) + 0.05) / (luminance (b) + 0.05))));
}

START_TEST (colours_stand_out_in_every_theme)
{
  const bool high_contrast = _i / 2;
  const PltTheme *theme = plt_theme_get (_i % 2, high_contrast);

  ck_assert_double_ge (contrast (theme->small_print, theme->background), 4.5);
  for (int32_t colour = PLT_COLOUR_ALERT; colour < (high_contrast ? PLT_PALETTE_LENGTH : 4);
       colour++)
    ck_assert_double_ge (contrast (plt_theme_colour (theme, colour), theme->background), 3);
}

START_TEST (custom_colours_show_on_every_background)
{
  const PltTheme *theme = plt_theme_get (_i % 2, _i / 2);

  for (int32_t rgb = 0; rgb <= 0xffffff; rgb += 0x010305)
    ck_assert_double_ge (
        contrast (plt_theme_bar_colour (theme, PLT_COLOUR_RGB (rgb)), theme->background),
        _i == 0 ? 1.15 : 2.95);
  ck_assert_uint_eq (plt_theme_colour (theme, PLT_COLOUR_RGB (0xff5050)), 0xff5050);
}

START_TEST (an_axis_has_no_tick_past_its_limits)
{
  PltFigure *figure = plt_figure_new (NULL, 1);

  plt_panel_add_points (plt_figure_add_panel (figure, NULL, &(PltAxisSpec){ 0 },
                                              &(PltAxisSpec){ .limits = { 0, 1 } }),
                        &(PltLineSpec){ .n_points = 3, .x = { .step = 1 }, .y = { .first = 1 } });

  g_autoptr (PltSheet) sheet = plt_sheet_new (figure, 600);
  sheet->state->is_live = _i;
  plt_sheet_update (sheet);

  g_autofree char *labels = plt_axis_labels (&sheet->frame->axes[PLT_AXIS_Y]);
  ck_assert_msg (g_str_has_suffix (labels, " 1.00"), "%s", labels);
  ck_assert_double_gt (sheet->frame->axes[PLT_AXIS_Y].scale.range.high, 1);
}

void
plt_add_axis_tests (void)
{
  plt_test_add (ticks_are_round_and_read_well, G_N_ELEMENTS (tick_cases));
  plt_test_add (any_range_gets_distinct_labels_that_do_not_touch, 2);
  plt_test_add (a_short_axis_keeps_two_labels, PLT_N_AXES);
  plt_test_add (a_name_breaks_between_its_parts, 1);
  plt_test_add (a_legend_of_several_rows_has_columns, 1);
  plt_test_add (a_lone_legend_entry_shares_the_line_of_the_title_if_it_fits, 2);
  plt_test_add (many_names_stand_upright_and_are_thinned, 1);
  plt_test_add (values_off_a_logarithmic_axis_are_counted, 1);
  plt_test_add (live_ranges_grow_in_steps, 1);
  plt_test_add (a_corner_plot_is_labelled_on_its_outside, 1);
  plt_test_add (a_narrow_page_folds_the_columns, 1);
  plt_test_add (nothing_is_clipped_or_overlaps, 2 * PLT_N_SAMPLE_FIGURES);
  plt_test_add (colours_stand_out_in_every_theme, 4);
  plt_test_add (custom_colours_show_on_every_background, 4);
  plt_test_add (an_axis_has_no_tick_past_its_limits, 2);
}
