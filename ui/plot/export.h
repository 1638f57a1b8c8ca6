/* Writes a figure to a file, laid out afresh for its physical size, on white. Needs no display. */
#pragma once

#include "plot/figure.h"
#include "plot/style.h"

typedef enum
{
  PLT_EXPORT_PDF,
  PLT_EXPORT_SVG,
  PLT_EXPORT_PNG,
  PLT_EXPORT_CSV, /* Every sample, not a picture. */
  PLT_N_EXPORT_FORMATS
} PltExportFormat;

/* "pdf", "svg", "png" or "csv". */
const char *plt_export_extension (PltExportFormat format);

/* Finds the format by the ending of @path. */
bool plt_export_format_of_path (const char *path, PltExportFormat *format, GError **error);

/* Refuses a @path that holds anything but a file of this format, since a slip of the shell, as in
 * "--report *.csv", could name any file. */
bool plt_export_check_path (const char *path, PltExportFormat format, GError **error);

/* Spares the calling thread's first figure the search for its fonts. */
void plt_export_load_fonts (void);

/* The height follows from the width and the panels. Replaces @path whole or not at all. Any
 * thread. */
bool plt_figure_export (const PltFigure *figure, PltExportFormat format, double width_mm,
                        const char *path, GError **error);

/* As plt_figure_export(), with the width and the look of @style, which may be NULL. */
bool plt_figure_export_in_style (const PltFigure *figure, PltExportFormat format,
                                 const PltFigureStyle *style, const char *path, GError **error);
