/* The parts of the suite on text: mathematics, SVG and reports. */
#pragma once

#include "plot/export.h"
#include "plot/sheet.h"

/* Returns: (transfer full): a figure with formulas in its titles and legend, and names from data
 * that only look like them. */
PltFigure *plt_sample_mathematics (void);

/* Returns: the path of a scratch file of @figure. */
const char *plt_sample_export (const PltFigure *figure, PltExportFormat format, double width_mm);

void plt_add_math_tests (void);
void plt_add_svg_tests (void);
void plt_add_report_tests (void);
