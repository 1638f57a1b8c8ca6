/* How panels lie on the page, and what each format holds of them. */
#include "plot/math-text.h"
#include "recipe/capture.h"
#include "recipe/desk.h"
#include "recipe/json-path.h"

#define PIXEL 0.75 /* Of a proof, in points. */

#define TRACE(run) "{ 'run': " #run ", 'figure': 'trace', 'items': 'omegam' }"

static double
width_of (PltBox box)
{
  return box.right - box.left;
}

START_TEST (frames_stand_in_line_and_span_their_cells)
{
  g_auto (PltDesk) desk = plt_desk_open ("history.db");
  g_autoptr (PltProof) proof = plt_desk_draw (
      &desk, "{ 'columns': 2, 'panels': [{ 'run': 1, 'figure': 'loss', 'row_span': 2 },"
             "  { 'run': 2, 'figure': 'trace' }, { 'run': 3, 'figure': 'autocorrelation' },"
             "  { 'run': 2, 'figure': 'density', 'column_span': 2 }] }");
  const PltBox tall = plt_proof_frame_box (proof, 0), upper = plt_proof_frame_box (proof, 1);
  const PltBox lower = plt_proof_frame_box (proof, 2), wide = plt_proof_frame_box (proof, 3);

  ck_assert_double_eq_tol (tall.top, upper.top, PIXEL);
  ck_assert_double_eq_tol (tall.bottom, lower.bottom, PIXEL);
  ck_assert_double_eq_tol (upper.left, lower.left, PIXEL);
  ck_assert_double_eq_tol (wide.left, tall.left, PIXEL);
  ck_assert_double_eq_tol (wide.right, lower.right, PIXEL);
  ck_assert_double_eq_tol (width_of (tall), width_of (upper), 2 * PIXEL);
  ck_assert (tall.right < upper.left && upper.bottom < lower.top && lower.bottom < wide.top);
  ck_assert_double_lt (wide.bottom, proof->layout->size.y);
}
END_TEST

START_TEST (panels_are_lettered_in_order)
{
  g_auto (PltDesk) desk = plt_desk_open ("history.db");
  g_autoptr (PltProof) lone = plt_desk_draw (&desk, "{ 'panels': [" TRACE (2) "] }");
  g_autoptr (PltProof) proof = plt_desk_draw (
      &desk, "{ 'panels': [" TRACE (2) ", { 'run': 1, 'figure': 'loss', 'letter': '' },"
                                       "  " TRACE (3) "] }");

  ck_assert_ptr_null (lone->layout->plots[0]->state->letter);
  ck_assert_str_eq (proof->layout->plots[0]->state->letter, "a");
  ck_assert_ptr_null (proof->layout->plots[1]->state->letter);
  ck_assert_str_eq (proof->layout->plots[2]->state->letter, "c");

  /* The chains are named once. */
  ck_assert_uint_ge (proof->layout->plots[0]->legend.entries->len, 4);
  ck_assert_uint_eq (proof->layout->plots[2]->legend.entries->len, 0);
}
END_TEST

START_TEST (a_shared_axis_holds_both_panels_and_is_labelled_once)
{
  static const char *const recipes[] = {
    [PLT_AXIS_X] = "{ 'columns': 1, 'share_x': true, 'panels': ["
                   "  { 'run': 2, 'figure': 'density', 'items': 'omegam' },"
                   "  { 'run': 3, 'figure': 'density', 'items': 'omegam' }] }",
    [PLT_AXIS_Y] = "{ 'columns': 2, 'share_y': true, 'panels': [" TRACE (2) ", " TRACE (3) "] }",
  };
  g_auto (PltDesk) desk = plt_desk_open ("history.db");
  g_autoptr (PltProof) proof = plt_desk_draw (&desk, recipes[_i]);
  const PltAxisLayout *outer = &plt_proof_frame (proof, _i == PLT_AXIS_X)->axes[_i];
  const PltAxisLayout *inner = &plt_proof_frame (proof, _i != PLT_AXIS_X)->axes[_i];

  ck_assert_double_eq (outer->scale.range.low, inner->scale.range.low);
  ck_assert_double_eq (outer->scale.range.high, inner->scale.range.high);
  ck_assert (outer->scale.range.low < 9 && outer->scale.range.high > 13);
  ck_assert (outer->has_labels && outer->caption != NULL);
  ck_assert (!inner->has_labels && inner->caption == NULL);
}
END_TEST

START_TEST (several_runs_are_drawn_over_each_other)
{
  g_auto (PltDesk) desk = plt_desk_open ("history.db");
  g_autoptr (PltProof) proof = plt_desk_draw (
      &desk, "{ 'panels': [{ 'run': [2, 3], 'figure': 'corner', 'items': ['sigma8', 'omegam'],"
             "  'series': { '2': { 'name': 'With lensing' } } }] }");
  const PltLayout *plot = proof->layout->plots[0];
  const PltPanel *pair = plot->frames[1].panel;

  ck_assert_uint_eq (plot->n_frames, 3);
  ck_assert_str_eq (pair->axes[PLT_AXIS_X].title, "sigma8");
  ck_assert_str_eq (pair->axes[PLT_AXIS_Y].title, "omegam");
  ck_assert_uint_eq (pair->regions->len, 2);
  ck_assert_uint_eq (plot->legend.entries->len, 2);
  ck_assert_str_eq (g_array_index (plot->legend.entries, PltLegendEntry, 1).name, "With lensing");
}
END_TEST

START_TEST (a_name_that_is_shortened_gets_a_notice)
{
  g_auto (PltDesk) desk = plt_desk_open ("history.db");
  g_autoptr (PltRecipe) recipe = plt_quoted_recipe ("{ 'width': 50, 'panels': [" TRACE (
      2) ", { 'run': 1, 'figure': 'loss', 'series': {"
         "  '1': { 'name': 'The error over all of the training sequences' } } }] }");
  g_autoptr (PltProof) proof = plt_proof_new (recipe, desk.cache, 4);

  ck_assert_uint_eq (proof->composition->notices->len, 1);
  plt_assert_contains (proof->composition->notices->pdata[0], "panels[1]: “The error over");
}
END_TEST

START_TEST (a_shortened_axis_title_gets_a_notice)
{
  g_auto (PltDesk) desk = plt_desk_open ("history.db");
  g_autoptr (PltRecipe) recipe = plt_quoted_recipe (
      "{ 'width': 50, 'height': 40, 'panels': [{ 'run': 1, 'figure': 'loss', 'y': { 'label':"
      "  'The error over all of the training sequences, and over all of their channels' } }] }");
  g_autoptr (PltProof) proof = plt_proof_new (recipe, desk.cache, 4);

  ck_assert_uint_eq (proof->composition->notices->len, 1);
  plt_assert_contains (proof->composition->notices->pdata[0], "panels[0]: “The error over");
}
END_TEST

START_TEST (a_compared_run_keeps_its_colour_when_one_before_it_is_left_out)
{
  g_autoptr (PltFigure) figure = plt_figure_new (NULL, 1);
  PltPanel *frame = plt_figure_add_panel (figure, NULL, NULL, NULL);
  g_autoptr (PltViewState) state = plt_view_state_new ();
  g_autoptr (JsonNode) panel = plt_quoted_json ("{ 'run': [1, 3], 'figure': 'loss' }");
  g_autoptr (JsonNode) expected = plt_quoted_json ("{ '2': { 'colour': '#009e73' } }");

  plt_panel_add_line (frame, &(PltLineSpec){ .name = "First", .n_points = 1, .colour = 0 });
  plt_panel_add_line (frame, &(PltLineSpec){ .name = "Third", .n_points = 1, .colour = 2 });
  plt_capture_view (panel, figure, state);
  ck_assert (json_node_equal (plt_path_get (panel, "series"), expected));
}
END_TEST

START_TEST (a_colour_bar_narrows_its_column_but_no_plot_that_spans_it)
{
  g_auto (PltDesk) desk = plt_desk_open ("history.db");
  g_autoptr (PltProof) proof = plt_desk_draw (
      &desk, "{ 'panels': [" TRACE (2) ", { 'run': 4, 'figure': 'H' }, " TRACE (3) ", " TRACE (
                 2) ","
                    "  { 'run': 1, 'figure': 'loss', 'column_span': 2 }] }");
  const double bar = proof->layout->origins[1].x + proof->layout->plots[1]->bars[0].box.right;

  ck_assert_double_eq_tol (plt_proof_frame_box (proof, 3).right,
                           plt_proof_frame_box (proof, 1).right, PIXEL);
  ck_assert_double_gt (plt_proof_frame_box (proof, 4).right, bar);
}
END_TEST

START_TEST (a_click_finds_the_part_under_it)
{
  g_auto (PltDesk) desk = plt_desk_open ("history.db");
  g_autoptr (PltProof) proof =
      plt_desk_draw (&desk, "{ 'panels': [{ 'run': 1, 'figure': 'loss' }, " TRACE (2) "] }");
  const PltBox frame = plt_proof_frame_box (proof, 1);
  const PltXY left = { (frame.left - 5) / PLT_POINTS_PER_MM,
                       (frame.top + frame.bottom) / 2 / PLT_POINTS_PER_MM };

  ck_assert_str_eq (plt_proof_find_part (proof, left)->path, "panels[1].y");
}
END_TEST

static char *export(const PltDesk *desk, const char *name)
{
  g_autoptr (PltRecipe) recipe = plt_quoted_recipe (
      "{ 'style': 'journal', 'dpi': 127, 'width': 180, 'height': 120, 'name': 'Figure 2', 'panels':"
      "  [{ 'run': 2, 'figure': 'corner', 'items': ['$x$', '<b>', '=1+1'], 'title': 'Posterior' },"
      "   { 'run': 1, 'figure': 'loss', 'y': { 'label': 'Error $\\\\Omega$' } },"
      "   { 'run': 4, 'figure': 'H', 'colour_bar': { 'label': 'Loading' } },"
      "   { 'run': 3, 'figure': 'trace', 'series': { 'Chain 1': { 'name': '@cold' } } }] }");
  const char *path = plt_test_scratch_path (name);
  g_autoptr (GError) error = NULL;
  PltExportFormat format;
  char *contents = NULL;

  ck_assert (plt_export_format_of_path (path, &format, NULL));
  plt_recipe_export (recipe, desk->cache, format, path, NULL, &error);
  plt_assert_no_error (error);
  ck_assert (g_file_get_contents (path, &contents, NULL, NULL));
  return contents;
}

START_TEST (a_pdf_has_its_size_its_fonts_and_every_label)
{
  const char *path = plt_test_scratch_path ("figure.pdf");
  const char *const *labels = PLT_LIST ("$x$", "<b>", "=1+1", "Posterior", "Error", "Ω",
                                        "Iteration", "Loading", "@cold", "Chain 4");
  g_auto (PltDesk) desk = plt_desk_open ("history.db");

  g_free (export(&desk, "figure.pdf"));

  g_autofree char *page = plt_pdf_text (path);
  for (; *labels != NULL; labels++)
    plt_assert_pdf_has (page, *labels);

  g_autofree char *info = plt_test_output (PLT_LIST ("pdfinfo", path));
  plt_assert_contains (info, "Figure 2");
  plt_assert_contains (info, "510.236 x 340.157");

  /* Two lines of headings, and then a font on each: embedded, subset and with its Unicode. */
  g_autofree char *fonts = plt_test_output (PLT_LIST ("pdffonts", path));
  g_auto (GStrv) lines = g_strsplit (g_strchomp (fonts), "\n", -1);
  ck_assert_uint_ge (g_strv_length (lines), 4);
  for (char **line = lines + 2; *line != NULL; line++)
    {
      plt_assert_contains (*line, "yes yes yes");
      ck_assert_ptr_null (strstr (*line, "Type 3"));
    }
}
END_TEST

START_TEST (names_from_data_stay_text_in_svg_and_csv)
{
  g_auto (PltDesk) desk = plt_desk_open ("history.db");
  g_autofree char *svg = export(&desk, "figure.svg"), *csv = export(&desk, "figure.csv");

  plt_assert_contains (svg, ">$x$<");
  plt_assert_contains (svg, ">&lt;b&gt;<");
  plt_assert_contains (svg, ">=1+1<");
  ck_assert_ptr_null (strstr (svg, "<b>"));

  ck_assert (g_str_has_prefix (csv, "letter,panel,series,x,y,value"));
  plt_assert_contains (csv, "<b> / $x$");
  plt_assert_contains (csv, "'=1+1");
  plt_assert_contains (csv, "'@cold");
  ck_assert (!g_regex_match_simple ("(^|,)\"?[=@]", csv, G_REGEX_MULTILINE, 0));
}
END_TEST

START_TEST (a_png_has_the_pixels_of_its_size_and_resolution)
{
  g_auto (PltDesk) desk = plt_desk_open ("history.db");

  g_free (export(&desk, "figure.png"));

  cairo_surface_t *image =
      cairo_image_surface_create_from_png (plt_test_scratch_path ("figure.png"));
  ck_assert_int_eq (cairo_image_surface_get_width (image), 900);
  ck_assert_int_eq (cairo_image_surface_get_height (image), 600);
  cairo_surface_destroy (image);
}
END_TEST

/* The inspector shows a title as it would be typed, and the user may change only part of it. */
START_TEST (a_name_from_data_stays_plain_when_it_is_typed_back)
{
  g_auto (PltDesk) desk = plt_desk_open ("history.db");
  g_autoptr (PltRecipe) recipe =
      plt_quoted_recipe ("{ 'panels': [{ 'run': 2, 'figure': 'trace', 'items': '$x$' }] }");
  g_autoptr (PltProof) proof = plt_desk_prove (&desk, recipe);
  g_autoptr (PltRecipe) typed =
      plt_recipe_set (recipe, "panels[0].y.label",
                      json_node_copy (plt_proof_get (proof, "panels[0].y.label")), NULL);
  g_autoptr (PltProof) of_typed = plt_desk_prove (&desk, typed);

  ck_assert_str_eq (plt_proof_frame (proof, 0)->axes[PLT_AXIS_Y].caption, "$x$");
  ck_assert (plt_proofs_look_alike (proof, of_typed));
}
END_TEST

void
plt_add_panel_tests (void)
{
  plt_test_add (frames_stand_in_line_and_span_their_cells, 1);
  plt_test_add (panels_are_lettered_in_order, 1);
  plt_test_add (a_shared_axis_holds_both_panels_and_is_labelled_once, PLT_N_AXES);
  plt_test_add (several_runs_are_drawn_over_each_other, 1);
  plt_test_add (a_name_that_is_shortened_gets_a_notice, 1);
  plt_test_add (a_shortened_axis_title_gets_a_notice, 1);
  plt_test_add (a_compared_run_keeps_its_colour_when_one_before_it_is_left_out, 1);
  plt_test_add (a_colour_bar_narrows_its_column_but_no_plot_that_spans_it, 1);
  plt_test_add (a_click_finds_the_part_under_it, 1);
  plt_test_add (a_pdf_has_its_size_its_fonts_and_every_label, 1);
  plt_test_add (names_from_data_stay_text_in_svg_and_csv, 1);
  plt_test_add (a_png_has_the_pixels_of_its_size_and_resolution, 1);
  plt_test_add (a_name_from_data_stays_plain_when_it_is_typed_back, 1);
}
