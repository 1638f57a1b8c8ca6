#include "plot/sheet.h"

#include "plot/draw.h"
#include "plot/export.h"
#include "plot/math-text.h"

PltSheet *
plt_sheet_new (PltFigure *figure, double width)
{
  PltSheet *sheet = g_new0 (PltSheet, 1);

  sheet->figure = figure;
  sheet->width = width;
  sheet->state = plt_view_state_new ();
  sheet->canvas = plt_canvas_new_for_screen (plt_theme_get (false, false), "Sans", 12, 1);
  plt_sheet_update (sheet);
  return sheet;
}

void
plt_sheet_update (PltSheet *sheet)
{
  g_clear_pointer (&sheet->layout, plt_layout_free);
  g_clear_pointer (&sheet->image, cairo_surface_destroy);
  sheet->layout = plt_layout_new (sheet->figure, sheet->state, sheet->canvas, sheet->width, 0);
  sheet->frame = sheet->layout->frames;
}

void
plt_sheet_free (PltSheet *sheet)
{
  cairo_surface_destroy (sheet->image);
  plt_layout_free (sheet->layout);
  plt_canvas_free (sheet->canvas);
  plt_view_state_free (sheet->state);
  plt_figure_free (sheet->figure);
  g_free (sheet);
}

static const uint32_t *
find_pixel (PltSheet *sheet, double x, double y)
{
  const PltXY point = plt_frame_point (sheet->frame, PLT_AXIS_X, x, y);

  if (sheet->image == NULL)
    sheet->image = plt_layout_paint (sheet->layout, sheet->canvas);
  ck_assert_msg (plt_box_holds (sheet->frame->box, point), "(%g, %g) is out of view", x, y);
  return (const uint32_t *) cairo_image_surface_get_data (sheet->image)
         + (size_t) point.y * (size_t) sheet->width + (size_t) point.x;
}

uint32_t
plt_sheet_pixel (PltSheet *sheet, double x, double y)
{
  return *find_pixel (sheet, x, y);
}

/* Cairo multiplies the colour by the opacity. */
static bool
is_nearly (uint32_t pixel, uint32_t rgb)
{
  const double opacity = (pixel >> 24) / 255.0;
  bool is_near = opacity > 0.4;

  for (uint32_t shift = 0; is_near && shift < 24; shift += 8)
    is_near = fabs ((pixel >> shift & 0xff) / opacity - (rgb >> shift & 0xff)) < 24;
  return is_near;
}

bool
plt_sheet_shows (PltSheet *sheet, double x, double y, uint32_t rgb)
{
  const uint32_t *centre = find_pixel (sheet, x, y);
  bool shows = false;

  for (ptrdiff_t down = -1; down <= 1; down++)
    for (ptrdiff_t across = -1; across <= 1; across++)
      shows |= is_nearly (centre[down * (ptrdiff_t) sheet->width + across], rgb);
  return shows;
}

char *
plt_axis_labels (const PltAxisLayout *axis)
{
  GString *labels = g_string_new (NULL);

  for (size_t i = 0; i < axis->ticks.ticks->len; i++)
    if (plt_ticks_get (&axis->ticks, i)->label != NULL)
      g_string_append_printf (labels, "%s ", plt_ticks_get (&axis->ticks, i)->label);
  return g_strchomp (g_string_free (labels, false));
}

char *
plt_test_output (const char *const *command)
{
  g_autoptr (GError) error = NULL;
  char *output = NULL;
  int status = 0;

  if (g_spawn_sync (NULL, (char **) command, NULL, G_SPAWN_SEARCH_PATH, NULL, NULL, &output, NULL,
                    &status, &error))
    g_spawn_check_wait_status (status, &error);
  plt_assert_no_error (error);
  return output;
}

/* Lines may break anywhere, and pdftotext takes ligatures apart. */
static char *
squeeze (const char *text)
{
  g_autofree char *plain = g_utf8_normalize (text, -1, G_NORMALIZE_ALL);
  g_auto (GStrv) words = g_strsplit_set (plain, " \n\f", -1);

  return g_strjoinv ("", words);
}

/* Of a name that was too long for its place, the ellipsis and the start must be there. */
static void
assert_found (const char *page, const char *text, bool may_be_shortened)
{
  g_autofree char *wanted = squeeze (text != NULL ? text : "");

  /* pdftotext reads scripts in no fixed order, so a constraint is sought by its first number. */
  if (text != NULL && plt_math_is_marked (text))
    {
      g_auto (GStrv) parts = plt_math_split (text);
      const char *digits = parts[1] + strcspn (parts[1], G_CSET_DIGITS);

      g_free (wanted);
      wanted = g_strndup (digits, strspn (digits, G_CSET_DIGITS "."));
      ck_assert_str_ne (wanted, "");
    }
  if (may_be_shortened && strstr (page, wanted) == NULL && strstr (page, "...") != NULL)
    *g_utf8_offset_to_pointer (wanted, MIN (g_utf8_strlen (wanted, -1), 2)) = '\0';
  ck_assert_msg (strstr (page, wanted) != NULL, "“%s” is not in the PDF", text);
}

char *
plt_pdf_text (const char *path)
{
  g_autofree char *text = plt_test_output (PLT_LIST ("pdftotext", "-raw", path, "-"));

  return squeeze (text);
}

void
plt_assert_pdf_has (const char *page, const char *text)
{
  assert_found (page, text, false);
}

static void
assert_axis_found (const char *page, const PltAxisLayout *axis)
{
  assert_found (page, axis->caption, false);
  for (size_t i = 0; i < axis->ticks.ticks->len; i++)
    assert_found (page, plt_ticks_get (&axis->ticks, i)->label, axis->ticks.style.max_width > 0);
}

void
plt_assert_text_is_exported (const PltFigure *figure, double width_mm)
{
  const char *path = plt_test_scratch_path ("figure.pdf");
  g_autoptr (GError) error = NULL;
  g_autoptr (PltViewState) state = plt_view_state_new ();
  g_autoptr (PltCanvas) canvas = plt_canvas_new_for_paper ();
  g_autoptr (PltLayout) layout =
      plt_layout_new (figure, state, canvas, width_mm * PLT_POINTS_PER_MM, 0);

  plt_figure_export (figure, PLT_EXPORT_PDF, width_mm, path, &error);
  plt_assert_no_error (error);

  g_autofree char *page = plt_pdf_text (path);

  ck_assert_ptr_nonnull (figure->title);
  assert_found (page, figure->title, false);
  assert_found (page, figure->note, false);
  for (size_t i = 0; i < layout->legend.entries->len; i++)
    assert_found (page, g_array_index (layout->legend.entries, PltLegendEntry, i).name, false);
  for (size_t i = 0; i < layout->n_bars; i++)
    assert_axis_found (page, &layout->bars[i].axis);
  for (const PltFrame *frame = layout->frames; frame < layout->frames + layout->n_frames; frame++)
    {
      assert_found (page, frame->panel->title, true);
      for (size_t axis = 0; axis < PLT_N_AXES; axis++)
        {
          assert_found (page, frame->panel->axes[axis].title, false);
          assert_axis_found (page, &frame->axes[axis]);
        }
    }
}
