/* The parts of a figure that a user can click and change. */
#pragma once

#include "plot/figure.h"
#include "plot/range.h"

typedef enum
{
  /*                      What .path names:                                    Its keys:        */
  PLT_PART_PANEL, /* panels[0]                                   plt_panel_keys, plt_plot_keys */
  PLT_PART_TITLE, /* panels[0].title, or a frame's               a value                   */
  PLT_PART_AXIS,  /* panels[0].x, .y, one of .axes, or a frame's plt_axis_keys             */
  PLT_PART_COLOUR_BAR, /* panels[0].colour_bar                        plt_colour_bar_keys       */
  PLT_PART_LEGEND,     /* panels[0].legend                            a value                   */
  PLT_PART_SERIES,     /* one of panels[0].series                     plt_series_keys           */
  PLT_PART_FOOTNOTES,  /* panels[0].footnotes                         a value                   */
} PltPartKind;

typedef struct
{
  PltPartKind kind;
  size_t panel;
  char *path;
  char *name; /* Plain: what the plot itself calls this title, axis or series. May be NULL. */
  PltBox box; /* In mm from the top left. Of a series, its entry. All zero if it is not shown. */

  ptrdiff_t frame; /* Of an axis or a frame's title; else -1. Frames may have one axis path. */
  PltAxisId axis;
  char *shown_name; /* Of a series, as it is drawn; or NULL. */
} PltPart;
