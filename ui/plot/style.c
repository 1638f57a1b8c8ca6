#include "plot/style.h"

#include <glib.h>

#define USUAL_FONT "Sans"
#define USUAL_FONT_SIZE 8
#define USUAL_DPI 300

PltFigureStyle
plt_figure_style_complete (const PltFigureStyle *style)
{
  PltFigureStyle whole = style != NULL ? *style : (PltFigureStyle){ 0 };

  if (whole.font[0] == '\0')
    g_strlcpy (whole.font, USUAL_FONT, sizeof whole.font);
  whole.font_size = whole.font_size > 0 ? whole.font_size : USUAL_FONT_SIZE;
  whole.line_weight = whole.line_weight > 0 ? whole.line_weight : 1;
  whole.width_mm = whole.width_mm > 0 ? whole.width_mm : PLT_TWO_COLUMNS_MM;
  whole.dpi = whole.dpi > 0 ? whole.dpi : USUAL_DPI;
  return whole;
}
