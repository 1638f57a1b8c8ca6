#include "plot/export-private.h"

#include "error.h"
#include "plot/draw.h"
#include "plot/math-text.h"
#include "plot/svg.h"

#include <cairo-pdf.h>
#include <glib/gi18n.h>

const char *
plt_export_extension (PltExportFormat format)
{
  static const char *const extensions[PLT_N_EXPORT_FORMATS] = { "pdf", "svg", "png", "csv" };

  return extensions[format];
}

/* An empty file, as `mktemp` makes, holds nothing to lose. */
static bool
is_empty_or_of_format (const char *path, PltExportFormat format)
{
  static const char *const magics[] = { "%PDF", "<", "\x89PNG" };
  FILE *stream = fopen (path, "rbe");
  char start[64] = { 0 };

  if (stream == NULL)
    return false;

  const size_t n_bytes = fread (start, 1, sizeof start - 1, stream);
  fclose (stream);
  if (format == PLT_EXPORT_CSV)
    return strlen (start) == n_bytes; /* Text has no zero byte. */
  return n_bytes == 0 || g_str_has_prefix (start, magics[format]);
}

bool
plt_export_check_path (const char *path, PltExportFormat format, GError **error)
{
  if (!g_file_test (path, G_FILE_TEST_EXISTS)
      || (g_file_test (path, G_FILE_TEST_IS_REGULAR) && is_empty_or_of_format (path, format)))
    return true;

  g_autofree char *name = g_filename_display_name (path);
  g_autofree char *type = g_ascii_strup (plt_export_extension (format), -1);
  g_set_error (
      error, PLT_ERROR, PLT_ERROR_USAGE,
      _ ("%s is there already and is no %s file, so it is not replaced. Choose another name."),
      name, type);
  return false;
}

PltDraft *
plt_drawing_draft_new (const char *path, PltExportFormat format, GError **error)
{
  return plt_export_check_path (path, format, error) && plt_canvas_require_font (error)
             ? plt_draft_new (path, error)
             : NULL;
}

static cairo_status_t
write_to_draft (void *draft, const unsigned char *bytes, unsigned int n_bytes)
{
  plt_draft_write (draft, bytes, n_bytes);
  return CAIRO_STATUS_SUCCESS;
}

cairo_surface_t *
plt_pdf_surface_new (PltDraft *draft, const char *title, PltXY size)
{
  cairo_surface_t *surface =
      cairo_pdf_surface_create_for_stream (write_to_draft, draft, size.x, size.y);

  cairo_pdf_surface_set_metadata (surface, CAIRO_PDF_METADATA_CREATOR, "Plateau " PLT_VERSION);

  /* Without a date, the same figure is the same bytes. */
  cairo_pdf_surface_set_metadata (surface, CAIRO_PDF_METADATA_CREATE_DATE, "");
  if (title != NULL)
    cairo_pdf_surface_set_metadata (surface, CAIRO_PDF_METADATA_TITLE, title);
  return surface;
}

bool
plt_surface_commit (cairo_surface_t *surface, PltDraft *draft, const char *path, GError **error)
{
  cairo_surface_finish (surface);

  const cairo_status_t status = cairo_surface_status (surface);
  cairo_surface_destroy (surface);
  if (status == CAIRO_STATUS_SUCCESS)
    return plt_draft_commit (draft, error);

  g_autofree char *name = g_filename_display_name (path);
  g_set_error (error, PLT_ERROR, PLT_ERROR_OUTPUT,
               _ ("%s: the figure could not be drawn (%s). Try a smaller width or another format."),
               name, cairo_status_to_string (status));
  return false;
}

cairo_surface_t *
plt_figure_paint (const PltFigure *figure, PltViewState *state, double width_mm, double resolution)
{
  g_autoptr (PltCanvas) canvas = plt_canvas_new_for_paper ();

  canvas->resolution = resolution;
  canvas->has_pixels = canvas->hairline * resolution >= 1;

  g_autoptr (PltLayout) layout =
      plt_layout_new (figure, state, canvas, width_mm * PLT_POINTS_PER_MM, 0);
  return plt_layout_paint (layout, canvas);
}

static cairo_surface_t *
draw_vectors (const PltFigure *figure, PltViewState *state, PltExportFormat format, double width_mm,
              PltDraft *draft)
{
  g_autoptr (PltCanvas) canvas = plt_canvas_new_for_paper ();
  g_autoptr (PltLayout) layout =
      plt_layout_new (figure, state, canvas, width_mm * PLT_POINTS_PER_MM, 0);

  const PltXY size = { layout->width, layout->height };
  g_autofree char *title = plt_math_to_plain (layout->title);
  cairo_surface_t *surface = format == PLT_EXPORT_SVG ? plt_svg_surface_new (draft, size)
                                                      : plt_pdf_surface_new (draft, title, size);

  plt_layout_cover (layout, canvas, surface);
  return surface;
}

bool
plt_figure_export_view (const PltFigure *figure, PltViewState *state, PltExportFormat format,
                        double width_mm, const char *path, GError **error)
{
  if (format == PLT_EXPORT_CSV)
    return plt_export_check_path (path, format, error)
           && plt_figure_write_csv (figure, path, error);

  g_autoptr (PltDraft) draft = plt_drawing_draft_new (path, format, error);
  if (draft == NULL)
    return false;
  if (format != PLT_EXPORT_PNG)
    return plt_surface_commit (draw_vectors (figure, state, format, width_mm, draft), draft, path,
                               error);

  cairo_surface_t *image = plt_figure_paint (figure, state, width_mm, PLT_PRINT_RESOLUTION);
  if (cairo_surface_status (image) == CAIRO_STATUS_SUCCESS)
    plt_write_png (image, draft);
  return plt_surface_commit (image, draft, path, error);
}

void
plt_export_load_fonts (void)
{
  if (!plt_canvas_require_font (NULL))
    return;

  g_autoptr (PltCanvas) canvas = plt_canvas_new_for_paper ();
  plt_canvas_measure (canvas, "0", PLT_TITLE_STYLE (0));
}

bool
plt_figure_export (const PltFigure *figure, PltExportFormat format, double width_mm,
                   const char *path, GError **error)
{
  g_autoptr (PltViewState) state = plt_view_state_new ();

  return plt_figure_export_view (figure, state, format, width_mm, path, error);
}
