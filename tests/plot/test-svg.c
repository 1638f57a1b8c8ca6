/* SVG files, as an XML parser and another renderer read them. */
#include "plot/math-text.h"
#include "plot/svg.h"
#include "plot/text-tests.h"

#include <gdk-pixbuf/gdk-pixbuf.h>

#define WIDTH_MM 127 /* A whole number of pixels. */
#define TILE 12      /* Pixels; a third of the height of the text. */

static void
note_text (GMarkupParseContext *context, const char *text, gsize length, void *found,
           GError **error)
{
  const char *element = g_markup_parse_context_get_element (context);

  if (g_str_equal (element, "text") || g_str_equal (element, "tspan"))
    g_string_append_len (found, text, (gssize) length);
}

static void
note_end (GMarkupParseContext *context, const char *element, void *found, GError **error)
{
  if (g_str_equal (element, "text"))
    g_string_append_c (found, '\n');
}

/* Returns: (transfer full): a line for each <text> of @svg. */
static char *
read_texts (const char *svg)
{
  static const GMarkupParser parser = { .end_element = note_end, .text = note_text };
  GString *found = g_string_new ("\n");
  g_autoptr (GMarkupParseContext) context = g_markup_parse_context_new (&parser, 0, found, NULL);
  g_autoptr (GError) error = NULL;

  g_markup_parse_context_parse (context, svg, -1, &error);
  plt_assert_no_error (error);
  return g_string_free (found, false);
}

static char *
read_file (const char *path)
{
  char *text = NULL;

  ck_assert (g_file_get_contents (path, &text, NULL, NULL));
  return text;
}

static GdkPixbuf *
render (const char *svg_path)
{
  const char *path = plt_test_scratch_path ("rendered.png");

  g_free (plt_test_output (PLT_LIST ("rsvg-convert", "--dpi-x=300", "--dpi-y=300", "-b", "white",
                                     "-o", path, svg_path)));
  return gdk_pixbuf_new_from_file (path, NULL);
}

/* Returns: the mean darkness, from 0 to 1, of the square whose corner is at (@x, @y). */
static double
darkness (GdkPixbuf *image, int x, int y)
{
  const int n_channels = gdk_pixbuf_get_n_channels (image);
  const uint8_t *pixels = gdk_pixbuf_read_pixels (image);
  double sum = 0;

  for (ptrdiff_t row = y; row < y + TILE; row++)
    for (ptrdiff_t column = x; column < x + TILE; column++)
      for (ptrdiff_t channel = 0; channel < 3; channel++)
        sum += 255 - pixels[row * gdk_pixbuf_get_rowstride (image) + column * n_channels + channel];
  return sum / (3 * 255 * TILE * TILE);
}

/* A PNG moves lines and text onto whole pixels, and so changes a square by up to two of its rows or
 * columns. A missing letter or one that is out of place changes it by more. */
START_TEST (another_renderer_draws_what_the_png_shows)
{
  g_autoptr (PltFigure) figure =
      _i < PLT_N_SAMPLE_FIGURES ? plt_sample_figures[_i].build () : plt_sample_mathematics ();
  g_autoptr (GdkPixbuf) svg = render (plt_sample_export (figure, PLT_EXPORT_SVG, WIDTH_MM));
  g_autoptr (GdkPixbuf) png =
      gdk_pixbuf_new_from_file (plt_sample_export (figure, PLT_EXPORT_PNG, WIDTH_MM), NULL);
  const int height = MIN (gdk_pixbuf_get_height (svg), gdk_pixbuf_get_height (png));
  double worst = 0;
  int worst_x = 0, worst_y = 0;

  ck_assert_int_le (abs (gdk_pixbuf_get_width (svg) - gdk_pixbuf_get_width (png)), 1);
  ck_assert_int_le (abs (gdk_pixbuf_get_height (svg) - gdk_pixbuf_get_height (png)), 5);
  for (int y = 0; y + TILE <= height; y += TILE)
    for (int x = 0; x + TILE <= gdk_pixbuf_get_width (png); x += TILE)
      if (fabs (darkness (svg, x, y) - darkness (png, x, y)) > worst)
        {
          worst = fabs (darkness (svg, x, y) - darkness (png, x, y));
          worst_x = x;
          worst_y = y;
        }
  ck_assert_msg (worst <= 2.0 / TILE, "They differ by %.2f at (%d, %d)", worst, worst_x, worst_y);
}

START_TEST (labels_are_text_with_their_fonts)
{
  g_autoptr (PltFigure) figure = plt_sample_mathematics ();
  g_autofree char *svg = read_file (plt_sample_export (figure, PLT_EXPORT_SVG, 180));
  g_autofree char *texts = read_texts (svg);

  for (const char *const *line =
           PLT_LIST ("\nFit of χ2ν=√a+b for $5\n", "\nΩbh2\n", "\n$x^2$ <b>&amp; \\alpha\n",
                     "\n\"a\" \ue000x^2\ue001 #surface7\n", "\n0.4\n");
       *line != NULL; line++)
    plt_assert_contains (texts, *line);
  for (const char *const *pattern =
           PLT_LIST ("<text [^>]*font-family=\"'[^']+', sans-serif\" font-size=\"9\" "
                     "font-weight=\"bold\"[^>]*>Fit",
                     "font-style=\"italic\">h</tspan><tspan [^>]*dy=\"-[^>]*font-size=\"5.76\">2<",
                     "matrix\\(0 -1 1 0 [^>]*><tspan[^>]*>x<");
       *pattern != NULL; pattern++)
    ck_assert_msg (g_regex_match_simple (*pattern, svg, 0, 0), "No %s", *pattern);
  ck_assert (strstr (svg, "glyph") == NULL && !plt_math_is_marked (svg));
}

/* Returns: the path of a file that @draw has made, 144 points by 36. */
static const char *
draw_svg (void (*draw) (PltCanvas *canvas))
{
  const char *path = plt_test_scratch_path ("drawn.svg");
  g_autoptr (PltDraft) draft = plt_draft_new (path, NULL);
  g_autoptr (PltCanvas) canvas = plt_canvas_new_for_paper ();
  cairo_surface_t *surface = plt_svg_surface_new (draft, (PltXY){ 144, 36 });

  canvas->cr = cairo_create (surface);
  draw (canvas);
  g_clear_pointer (&canvas->cr, cairo_destroy);
  cairo_surface_finish (surface);
  cairo_surface_destroy (surface);
  ck_assert (plt_draft_commit (draft, NULL));
  return path;
}

/* A black band, whose first third is covered and whose last is clipped. */
static void
draw_band (PltCanvas *canvas)
{
  plt_canvas_add_box (canvas, (PltBox){ 0, 0, 96, 36 });
  cairo_clip (canvas->cr);
  plt_canvas_write (canvas, "██████████████", (PltXY){ 0, 0 }, (PltTextStyle){ .scale = 3 });
  plt_canvas_set_colour (canvas, 0xffffff, 1);
  plt_canvas_add_box (canvas, (PltBox){ 0, 0, 48, 36 });
  cairo_fill (canvas->cr);
}

START_TEST (text_is_covered_and_clipped_as_it_was_drawn)
{
  g_autoptr (GdkPixbuf) image = render (draw_svg (draw_band));

  ck_assert_double_eq (darkness (image, 100, 50), 0);
  ck_assert_double_gt (darkness (image, 300, 50), 0.9);
  ck_assert_double_eq (darkness (image, 500, 50), 0);
}

static void
draw_awkward_names (PltCanvas *canvas)
{
  plt_canvas_write (canvas, "a\x01z ]]> </text>", (PltXY){ 0, 0 }, (PltTextStyle){ 0 });
  plt_canvas_write (canvas, "start of a very long name and its end", (PltXY){ 0, 10 },
                    (PltTextStyle){ .max_width = 60 });
}

START_TEST (awkward_names_leave_the_file_sound)
{
  const char *path = draw_svg (draw_awkward_names);
  g_autoptr (GdkPixbuf) image = render (path);
  g_autofree char *svg = read_file (path);
  g_autofree char *texts = read_texts (svg);

  ck_assert_msg (g_regex_match_simple (
                     "^\na\ufffdz ]]> </text>\nstart[ a-z]{0,8}…[ a-z]{0,8}end\n$", texts, 0, 0),
                 "%s", texts);
}

void
plt_add_svg_tests (void)
{
  plt_test_add (another_renderer_draws_what_the_png_shows, PLT_N_SAMPLE_FIGURES + 1);
  plt_test_add (labels_are_text_with_their_fonts, 1);
  plt_test_add (text_is_covered_and_clipped_as_it_was_drawn, 1);
  plt_test_add (awkward_names_leave_the_file_sound, 1);
}
