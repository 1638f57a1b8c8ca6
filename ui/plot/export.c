#include "plot/export-private.h"

#include "error.h"
#include "plot/math-text.h"
#include "plot/svg.h"

#include <cairo-pdf.h>
#include <glib/gi18n.h>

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

PltCanvas *
plt_montage_new_canvas (const PltMontage *montage, PltExportFormat format)
{
  PltCanvas *canvas = plt_canvas_new_in_style (&montage->style);

  if (format == PLT_EXPORT_PNG)
    plt_canvas_use_pixels (canvas, canvas->resolution);
  return canvas;
}

/* Returns: @surface. */
static cairo_surface_t *
cover (cairo_surface_t *surface, const PltMontageLayout *layout, PltCanvas *canvas)
{
  plt_canvas_begin (canvas, surface);
  plt_montage_layout_draw (layout, canvas);
  plt_canvas_end (canvas);
  return surface;
}

cairo_surface_t *
plt_montage_layout_paint (const PltMontageLayout *layout, PltCanvas *canvas)
{
  return cover (plt_canvas_new_image (canvas, layout->size), layout, canvas);
}

cairo_surface_t *
plt_figure_paint (const PltFigure *figure, PltViewState *state, double width_mm, double resolution)
{
  const PltFigureStyle style = { .width_mm = width_mm, .dpi = resolution * PLT_POINTS_PER_INCH };
  g_autoptr (PltMontage) montage = plt_montage_new_of_plot (figure, state, &style);
  g_autoptr (PltCanvas) canvas = plt_montage_new_canvas (montage, PLT_EXPORT_PNG);
  g_autoptr (PltMontageLayout) layout =
      plt_montage_layout_new (montage, canvas, plt_montage_size (montage));

  return plt_montage_layout_paint (layout, canvas);
}

bool
plt_montage_write (const PltMontage *montage, const PltMontageLayout *layout, PltCanvas *canvas,
                   PltExportFormat format, const char *path, GError **error)
{
  g_autoptr (PltDraft) draft = plt_drawing_draft_new (path, format, error);
  g_autofree char *title = plt_math_to_plain (montage->name);

  if (draft == NULL)
    return false;
  if (format != PLT_EXPORT_PNG)
    {
      cairo_surface_t *surface = format == PLT_EXPORT_SVG
                                     ? plt_svg_surface_new (draft, layout->size)
                                     : plt_pdf_surface_new (draft, title, layout->size);

      return plt_surface_commit (cover (surface, layout, canvas), draft, path, error);
    }

  cairo_surface_t *image = plt_montage_layout_paint (layout, canvas);
  if (cairo_surface_status (image) == CAIRO_STATUS_SUCCESS)
    plt_write_png (image, montage->style.dpi, draft);
  return plt_surface_commit (image, draft, path, error);
}

static bool
export_plot (const PltFigure *figure, const PltViewState *state, const PltFigureStyle *style,
             PltExportFormat format, const char *path, GError **error)
{
  g_autoptr (PltMontage) montage = plt_montage_new_of_plot (figure, state, style);

  if (format == PLT_EXPORT_CSV)
    return plt_montage_write_csv (montage, path, error);
  if (!plt_canvas_require_font (error))
    return false;

  g_autoptr (PltCanvas) canvas = plt_montage_new_canvas (montage, format);
  g_autoptr (PltMontageLayout) layout =
      plt_montage_layout_new (montage, canvas, plt_montage_size (montage));
  return plt_montage_write (montage, layout, canvas, format, path, error);
}

bool
plt_figure_export_view (const PltFigure *figure, PltViewState *state, PltExportFormat format,
                        double width_mm, const char *path, GError **error)
{
  return export_plot (figure, state, &(PltFigureStyle){ .width_mm = width_mm }, format, path,
                      error);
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
  return plt_figure_export_view (figure, NULL, format, width_mm, path, error);
}

bool
plt_figure_export_in_style (const PltFigure *figure, PltExportFormat format,
                            const PltFigureStyle *style, const char *path, GError **error)
{
  return export_plot (figure, NULL, style, format, path, error);
}
