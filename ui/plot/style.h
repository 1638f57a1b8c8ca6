/* The choices that make up a style. All zero is the usual look. */
#pragma once

#include <stdbool.h>

#define PLT_ONE_COLUMN_MM 85.0
#define PLT_TWO_COLUMNS_MM 180.0
#define PLT_MAX_FONT_BYTES 100

typedef enum
{
  PLT_LEGEND_AUTO, /* Above; but on paper, in the empty half of a corner plot. */
  PLT_LEGEND_ABOVE,
  PLT_LEGEND_BELOW,
  PLT_LEGEND_RIGHT,
  PLT_LEGEND_TOP_LEFT, /* These four lie over the data. */
  PLT_LEGEND_TOP_RIGHT,
  PLT_LEGEND_BOTTOM_LEFT,
  PLT_LEGEND_BOTTOM_RIGHT,
  PLT_LEGEND_NONE,
} PltLegendPlace;

typedef enum
{
  PLT_COLOUR_MAP_AUTO, /* Viridis; or red-blue, if the scale goes below zero. */
  PLT_COLOUR_MAP_VIRIDIS,
  PLT_COLOUR_MAP_MAGMA,
  PLT_COLOUR_MAP_CIVIDIS,
  PLT_COLOUR_MAP_BLUES,
  PLT_COLOUR_MAP_GREYS,
  PLT_COLOUR_MAP_RED_BLUE,
} PltColourMap;

/* What may differ between the plots of one page. */
typedef struct
{
  bool hides_title, hides_grid;
  bool hides_footnotes, hides_hints; /* The hints are among the footnotes. */
  PltLegendPlace legend;
  PltColourMap colour_map;
} PltPlotStyle;

typedef struct
{
  char font[PLT_MAX_FONT_BYTES + 1];
  double font_size;   /* In points. */
  double line_weight; /* A factor on the width of the lines of data. */
  double width_mm;
  double dpi; /* Of a PNG, and of the images in a PDF or SVG. */
  PltPlotStyle plots;
} PltFigureStyle;

/* Returns: @style, which may be NULL, with the usual value in place of each zero. */
PltFigureStyle plt_figure_style_complete (const PltFigureStyle *style);
