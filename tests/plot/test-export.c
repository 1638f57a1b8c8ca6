/* The files, as other programs read them. */
#include "plot/export-private.h"
#include "plot/sheet.h"

#include <gdk-pixbuf/gdk-pixbuf.h>

static const char *export(const PltFigure *figure, PltViewState *state, PltExportFormat format,
                          double width_mm)
{
  const char *path = plt_test_scratch_path (plt_export_extension (format));
  g_autoptr (PltViewState) plain = plt_view_state_new ();
  g_autoptr (GError) error = NULL;

  plt_figure_export_view (figure, state != NULL ? state : plain, format, width_mm, path, &error);
  plt_assert_no_error (error);
  return path;
}

/* Takes @figure. Returns: (transfer full): the contents of its file. */
static char *
export_text (PltFigure *figure, PltExportFormat format)
{
  char *text = NULL;

  ck_assert (g_file_get_contents (export(figure, NULL, format, 127), &text, NULL, NULL));
  plt_figure_free (figure);
  return text;
}

START_TEST (every_layer_exports_real_text)
{
  g_autoptr (PltFigure) figure = plt_sample_figures[_i / 2].build ();

  plt_assert_text_is_exported (figure, _i % 2 ? PLT_ONE_COLUMN_MM : PLT_TWO_COLUMNS_MM);
}

START_TEST (cells_show_their_values)
{
  g_autoptr (PltFigure) figure = plt_figure_new (NULL, 1);

  plt_panel_add_heat_map (
      plt_figure_add_panel (figure, NULL, NULL, NULL),
      &(PltHeatMapSpec){ "r", 1, 3, (double[]){ -0.876, -0.001, 0.43 }, .shows_values = true });

  g_autofree char *text = plt_pdf_text (export(figure, NULL, PLT_EXPORT_PDF, 85));
  plt_assert_pdf_has (text, "−0.88 0.00 0.43");
}

START_TEST (pictures_have_their_physical_size)
{
  g_autoptr (PltFigure) figure = plt_sample_figure ("losses");
  g_autofree char *info =
      plt_test_output (PLT_LIST ("pdfinfo", export(figure, NULL, PLT_EXPORT_PDF, 127)));
  g_autoptr (GdkPixbuf) png =
      gdk_pixbuf_new_from_file (export(figure, NULL, PLT_EXPORT_PNG, 127), NULL);
  g_autofree char *svg = export_text (plt_figure_ref (figure), PLT_EXPORT_SVG);

  plt_assert_contains (info, " 360 x ");
  plt_assert_contains (svg, "width=\"360pt\"");
  ck_assert_int_eq (gdk_pixbuf_get_width (png), 1500);
  ck_assert_str_eq (gdk_pixbuf_get_option (png, "x-dpi"), "300");
  ck_assert_mem_eq (gdk_pixbuf_read_pixels (png), "\xff\xff\xff", 3);
}

START_TEST (an_svg_defines_every_image_that_it_uses)
{
  const double cells[] = { 1, 2, 3, 4 };
  const char *path = plt_test_scratch_path ("maps.svg");
  g_autoptr (PltFigure) figure = plt_figure_new (NULL, 2);
  g_autofree char *text = NULL;

  for (size_t i = 0; i < 2; i++)
    plt_panel_add_heat_map (
        plt_figure_add_panel (figure, NULL, NULL, NULL),
        &(PltHeatMapSpec){ .n_rows = 1, .n_columns = 2, .values = cells + 2 * i });
  ck_assert (plt_figure_export (figure, PLT_EXPORT_SVG, PLT_ONE_COLUMN_MM, path, NULL));
  ck_assert (g_file_get_contents (path, &text, NULL, NULL));

  g_auto (GStrv) uses = g_strsplit (text, "href=\"#", -1);
  size_t n_images = 0;
  for (char **use = uses + 1; *use != NULL; use++)
    {
      g_autofree char *id = g_strdup_printf ("id=\"%.*s\"", (int) strcspn (*use, "\""), *use);

      ck_assert_msg (strstr (text, id) != NULL, "no %s", id);
      n_images += !g_str_has_prefix (*use, "glyph");
    }
  ck_assert_uint_ge (n_images, 2);
}

START_TEST (an_export_follows_the_view_and_edited_titles)
{
  g_autoptr (PltFigure) figure = plt_sample_figure ("losses");
  g_autoptr (PltViewState) view = plt_view_state_new ();

  plt_view_state_set_zoom (view, figure, 0, PLT_AXIS_X, (PltRange){ 1110, 1120 });
  plt_view_state_toggle (view, "Training");

  g_autoptr (PltViewState) state = plt_view_state_copy_for_paper (view);
  state->title = g_strdup ("");
  plt_figure_panel (figure, 0)->axes[PLT_AXIS_X].label = g_strdup ("Epoch <n>");

  g_autofree char *text =
      plt_test_output (PLT_LIST ("pdftotext", export(figure, state, PLT_EXPORT_PDF, 180), "-"));
  plt_assert_contains (text, "1114");
  plt_assert_contains (text, "Epoch <n>");
  plt_assert_contains (text, "=1+1");
  ck_assert (!strstr (text, "Training") && !strstr (text, "Loss of")
             && !strstr (text, "Iteration"));
}

START_TEST (csv_holds_every_sample_exactly)
{
  static double y[20000];

  for (size_t i = 0; i < G_N_ELEMENTS (y); i++)
    y[i] = sin ((double) i);

  g_autofree char *text =
      export_text (plt_sample_curve (y, G_N_ELEMENTS (y), true), PLT_EXPORT_CSV);
  const char *row = text;

  ck_assert (g_str_has_prefix (text, "panel,series,x,y\nError / Step,Loss,0,0\n"));
  for (size_t i = 0; i < G_N_ELEMENTS (y); i++)
    {
      row = strchr (row, '\n') + 1;

      const char *x = row + strlen ("Error / Step,Loss,");
      char *end;
      ck_assert (g_ascii_strtod (x, &end) == (double) i && g_ascii_strtod (end + 1, NULL) == y[i]);
    }
}

START_TEST (csv_names_cells_and_keeps_text_as_text)
{
  g_autofree char *losses = export_text (plt_sample_figure ("losses"), PLT_EXPORT_CSV);
  g_autofree char *maps = export_text (plt_sample_figure ("heat-maps"), PLT_EXPORT_CSV);
  g_autofree char *bars = export_text (plt_sample_figure ("bars"), PLT_EXPORT_CSV);
  g_autofree char *intervals = export_text (plt_sample_figure ("intervals"), PLT_EXPORT_CSV);

  plt_assert_contains (losses, "'=1+1");
  plt_assert_contains (maps, "panel,series,x,y,value\nW,Weight,1,TP53,");
  plt_assert_contains (bars, "\nStacked,Second,Kidney,0.7\n");
  plt_assert_contains (intervals, "panel,series,x,y,low,high\nValue,90 % interval,,mu,-2,1\n");
}

START_TEST (a_missing_folder_is_named)
{
  g_autoptr (PltFigure) figure = plt_sample_figure ("bars");
  g_autoptr (GError) error = NULL;

  ck_assert (!plt_figure_export (figure, _i, 85, plt_test_scratch_path ("absent/figure"), &error));
  plt_assert_contains (error->message, "absent");
}

START_TEST (a_failed_export_leaves_the_old_file)
{
  g_autoptr (PltFigure) figure = plt_sample_figure ("bars");
  g_autoptr (GError) error = NULL;
  const char *path = plt_test_write ("old.png", "\x89PNG old");
  g_autofree char *text = NULL;

  ck_assert (!plt_figure_export (figure, PLT_EXPORT_PNG, 5000, path, &error));
  plt_assert_contains (error->message, "smaller width");
  ck_assert (g_file_get_contents (path, &text, NULL, NULL));
  ck_assert_str_eq (text, "\x89PNG old");
}

START_TEST (a_figure_replaces_only_its_own_format)
{
  static const char database[] = "SQLite format 3";
  g_autoptr (PltFigure) figure = plt_sample_figure ("bars");
  g_autoptr (GError) error = NULL;
  const char *own = plt_test_scratch_path ("own"), *other = plt_test_scratch_path ("other");

  ck_assert (g_file_set_contents (other, database, sizeof database, NULL));
  ck_assert (!plt_figure_export (figure, _i, 85, other, &error));
  plt_assert_contains (error->message, "is not replaced");
  for (int32_t time = 0; time < 2; time++)
    ck_assert (plt_figure_export (figure, _i, 85, own, NULL));
}

void
plt_add_export_tests (void)
{
  plt_test_add (every_layer_exports_real_text, 2 * PLT_N_SAMPLE_FIGURES);
  plt_test_add (cells_show_their_values, 1);
  plt_test_add (pictures_have_their_physical_size, 1);
  plt_test_add (an_svg_defines_every_image_that_it_uses, 1);
  plt_test_add (an_export_follows_the_view_and_edited_titles, 1);
  plt_test_add (csv_holds_every_sample_exactly, 1);
  plt_test_add (csv_names_cells_and_keeps_text_as_text, 1);
  plt_test_add (a_missing_folder_is_named, PLT_N_EXPORT_FORMATS);
  plt_test_add (a_failed_export_leaves_the_old_file, 1);
  plt_test_add (a_figure_replaces_only_its_own_format, PLT_N_EXPORT_FORMATS);
}
