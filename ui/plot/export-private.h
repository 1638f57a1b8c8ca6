/* Exports a figure as a view state shows it, and the steps that plots and documents share in
 * writing a file. */
#pragma once

#include "io/bytes/save.h"
#include "plot/export.h"
#include "plot/montage-layout.h"

/* Returns: (transfer full): the canvas on which @montage is drawn in @format. */
PltCanvas *plt_montage_new_canvas (const PltMontage *montage, PltExportFormat format);

/* Writes @layout, which was made on such a canvas, replacing @path whole or not at all. */
bool plt_montage_write (const PltMontage *montage, const PltMontageLayout *layout,
                        PltCanvas *canvas, PltExportFormat format, const char *path,
                        GError **error);

/* Returns: (transfer full): @layout on white. The surface is in error if it is too large. */
cairo_surface_t *plt_montage_layout_paint (const PltMontageLayout *layout, PltCanvas *canvas);

/* Writes @figure with the zoom, axes and titles of @state, replacing @path whole or not at all. CSV
 * holds every sample whatever @state says. */
bool plt_figure_export_view (const PltFigure *figure, PltViewState *state, PltExportFormat format,
                             double width_mm, const char *path, GError **error);

bool plt_montage_write_csv (const PltMontage *montage, const char *path, GError **error);

/* Writes an opaque @image, which is not in error, as a PNG of @dpi. */
void plt_write_png (cairo_surface_t *image, double dpi, PltDraft *draft);

/* Returns: (transfer full): the figure on white, @width_mm wide on paper, with @resolution pixels
 * to a point. The surface is in error if it is too large. */
cairo_surface_t *plt_figure_paint (const PltFigure *figure, PltViewState *state, double width_mm,
                                   double resolution);

/* Returns: (transfer full): a draft of @path; or NULL if there is no font to draw text with, or if
 * @path holds a file of another format. */
PltDraft *plt_drawing_draft_new (const char *path, PltExportFormat format, GError **error);

/* Returns: (transfer full): a PDF surface that writes to @draft. @title may be NULL. */
cairo_surface_t *plt_pdf_surface_new (PltDraft *draft, const char *title, PltXY size);

/* Takes @surface, which writes to @draft, and commits the file if all went well. */
bool plt_surface_commit (cairo_surface_t *surface, PltDraft *draft, const char *path,
                         GError **error);
