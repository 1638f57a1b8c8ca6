/* The colours of a figure, each as 0xRRGGBB. */
#pragma once

#include "plot/range.h"
#include "plot/style.h"

#include <stdint.h>

#define PLT_PALETTE_LENGTH 6
#define PLT_N_HEAT_STOPS 9 /* The colours of a scale are linear between so many. */

typedef struct
{
  uint32_t background, text, small_print, axis, neutral, alert;
  double grid_opacity;   /* Of the colour of text. */
  double emphasis;       /* How far the palette is moved towards the colour of text. */
  double line_weight;    /* A factor on the width of every line of data. */
  double least_contrast; /* With the background, of a custom colour or a shade of the palette. */
} PltTheme;

const PltTheme *plt_theme_get (bool dark, bool high_contrast);

/* Returns: the colour of a line, a marker or a tint. Indices beyond the palette repeat it. */
uint32_t plt_theme_colour (const PltTheme *theme, int32_t colour);

/* Returns: the colour of a solid bar. A bar has no dashes to tell a repeated colour by, so indices
 * beyond the palette take another shade. */
uint32_t plt_theme_bar_colour (const PltTheme *theme, int32_t colour);

/* How many times the palette has run out before @colour. */
int32_t plt_palette_round (int32_t colour);

/* Returns: the colour @share of the way from @from to @to. */
uint32_t plt_mix_colours (uint32_t from, uint32_t to, double share);

/* Returns: the ends of the colour scale for values in @extent: symmetric if any is negative. */
PltRange plt_heat_range (PltRange extent);

/* The colour @share of the way along the scale that plt_heat_range() gave. */
uint32_t plt_heat_colour (PltColourMap map, PltRange range, double share);
