/* A figure as data: panels, axes and layers. One renderer draws it on the screen and in every
 * export. Text is plain unless math-text.h has marked it, and everything passed in is copied. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

typedef struct PltFigure PltFigure;
typedef struct PltPanel PltPanel;

/* Panels fill a grid of @n_columns from the top left. Series of one name share a legend entry. */
PltFigure *plt_figure_new (const char *title, size_t n_columns);

/* A finished figure never changes, so threads may share it. Free each reference. */
PltFigure *plt_figure_ref (PltFigure *figure);
void plt_figure_free (PltFigure *figure);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (PltFigure, plt_figure_free)

/* Small print that a reader needs, such as how the data was thinned or what was left out. */
void plt_figure_set_note (PltFigure *figure, const char *note);

/* Small print that teaches how to read the figure. It follows the note, and a style may drop it. */
void plt_figure_set_hint (PltFigure *figure, const char *hint);

typedef struct
{
  const char *title;
  bool logarithmic;
  bool whole_numbers;        /* No ticks between integers. */
  double must_show[2];       /* A range to include besides the data, unless both are 0. */
  const char *const *labels; /* NULL-terminated names of positions 0, 1, ...; or NULL. */
  bool no_ticks;             /* For pictures, whose positions mean nothing. */
  bool shared;               /* Has one range with every shared axis of its title, x or y. */
  bool downwards;            /* A y axis that starts at the top, as a list does. */
  double limits[2];          /* That the quantity cannot pass, nor the axis, unless both are 0. */
} PltAxisSpec;

/* Returns: (transfer none): the new panel. @title may be NULL, and so may an axis, which then has
 * neither title nor ticks. Neighbours whose axes have one title show it once. */
PltPanel *plt_figure_add_panel (PltFigure *figure, const char *title, const PltAxisSpec *x,
                                const PltAxisSpec *y);

/* Leaves the next cell of the grid empty, as above the diagonal of a corner plot. */
void plt_figure_skip_cell (PltFigure *figure);

/* Makes a unit as long on one axis as on the other, for paths and images. */
void plt_panel_keep_aspect (PltPanel *panel);

/* Has the window's playhead cross the panel, with step i at x = @first + i * @spacing. */
void plt_panel_show_playhead (PltPanel *panel, double first, double spacing);

/* A sample, or a cell of a map, that the user has clicked. */
typedef struct
{
  size_t panel;        /* In the order added. */
  const char *series;  /* Its name, which may be NULL. */
  size_t index;        /* Of the sample in its series. */
  double x, y;         /* For a cell, its column and its row. */
  const char *subject; /* Of the series, or NULL. */
} PltHit;

/* Item i is values[i * stride], or first + i * step if there are no values. */
typedef struct
{
  const double *values;
  size_t stride;
  double first, step;
} PltSamples;

/* Whether the first @n values are positive, and spread enough to suit a logarithmic axis. */
bool plt_spans_decades (PltSamples samples, size_t n);

#define PLT_COLOUR_NEUTRAL (-1) /* Grey, for what the coloured series are compared with. */
#define PLT_COLOUR_ALERT (-2)   /* Red, for what went wrong. */

/* A colour that custom dictates, changed only to show on the page: PLT_COLOUR_RGB (0x1ebff0). */
#define PLT_COLOUR_RGB(rgb) ((int32_t) (1 << 24 | (rgb)))

typedef struct
{
  const char *name; /* In the legend and the CSV. */
  size_t n_points;
  PltSamples x, y;
  int32_t colour; /* An index into the palette, which goes on with dashes when colours run out. */
  bool dashed;
  bool marked;    /* A marker at each point, for a few measurements. */
  bool faint;     /* Thin and translucent, for one of many lines. */
  bool diverged;  /* A cross at the last finite point. */
  bool is_played; /* Point i is step i of the window's playhead, which marks it. */
  bool broad;     /* Wide and pale, for what another line should follow. */

  /* What it is of, where several series have one name: in a reading, the CSV and a hit. */
  const char *subject;
} PltLineSpec;

void plt_panel_add_line (PltPanel *panel, const PltLineSpec *line);

/* Markers alone. Their shape goes with their colour, and they shrink as they grow in number. */
void plt_panel_add_points (PltPanel *panel, const PltLineSpec *points);

typedef enum
{
  PLT_AXIS_X,
  PLT_AXIS_Y,
} PltAxisId;

/* Bar i stands at at[i] and reaches from zero to length[i]. */
typedef struct
{
  const char *name;
  size_t n_bars;
  PltSamples at, length;
  int32_t colour;
  double width;    /* In units of the axis; 0 means 0.8. */
  bool horizontal; /* The bars stand on the y axis. */
  bool stacked;    /* On top of the bars added last, which are as many. */

  /* Side by side: these bars take place @place, from 0, of @n_places within the width. */
  size_t place, n_places;
} PltBarsSpec;

void plt_panel_add_bars (PltPanel *panel, const PltBarsSpec *bars);

/* Equal bins from @low to @high, drawn as a tinted outline so that several can overlap. */
typedef struct
{
  const char *name;
  size_t n_bins;
  double low, high;
  PltSamples height;
  int32_t colour;
} PltHistogramSpec;

void plt_panel_add_histogram (PltPanel *panel, const PltHistogramSpec *histogram);

/* At each position at[i], the values from low[i] to high[i]. */
typedef struct
{
  const char *name;
  size_t n_points;
  PltSamples at, low, high;
  int32_t colour;
  bool horizontal;     /* The positions are on the y axis. */
  const char *subject; /* As a line's. */
} PltIntervalsSpec;

/* A stroke for each interval. Add points for their centres. */
void plt_panel_add_intervals (PltPanel *panel, const PltIntervalsSpec *spec);

/* Names the positions from @first to @last of the x axis, over a coloured band above the panel. */
void plt_panel_add_heading (PltPanel *panel, double first, double last, const char *name,
                            int32_t colour);

/* A thin line across the panel where @axis has @value. */
void plt_panel_add_rule (PltPanel *panel, PltAxisId axis, double value);

/* Shades the stretch of @axis from @low to @high, behind the data. @name goes in the legend. */
void plt_panel_add_span (PltPanel *panel, PltAxisId axis, double low, double high,
                         const char *name);

/* A span of the x axis whose upper edge the user can drag, even from @low. A plot view then emits
 * "span-dragged" with the new edge. */
void plt_panel_add_draggable_span (PltPanel *panel, double low, double high, const char *name);

typedef enum
{
  PLT_MAP_HEAT, /* With a colour bar. */
  PLT_MAP_GREY, /* A picture, black at the low end of the range. */
  PLT_MAP_RGB,  /* A picture with three values for each cell. */
} PltMapColours;

/* Cell (row, column) lies at x = column, y = row, with row 0 at the top. */
typedef struct
{
  const char *name; /* The title of the colour bar. Heat maps of one name share bar and scale. */
  size_t n_rows, n_columns;
  const double *values; /* Row-major. With negative ones, the colours diverge from zero. */
  PltMapColours colours;
  double range[2];   /* The values at the ends of the scale; those of the data if both are 0. */
  bool shows_values; /* To two decimals, in cells that have room for them. */
} PltHeatMapSpec;

void plt_panel_add_heat_map (PltPanel *panel, const PltHeatMapSpec *spec);

/* Nested regions where a density is at least each of some levels, filled and outlined. */
typedef struct
{
  size_t n_rows, n_columns;
  const double *density; /* Row-major over equal bins, with row 0 at the lowest y. */
  double x[2], y[2];     /* The outer edges of the bins. */
  size_t n_levels;
  const double *levels;     /* Descending: the innermost region first. */
  const char *const *names; /* One for each level, for the legend. */
  int32_t colour;
} PltRegionsSpec;

void plt_panel_add_regions (PltPanel *panel, const PltRegionsSpec *spec);

typedef struct
{
  const char *name, *subject; /* As in PltLineSpec. */
  int32_t colour;
  const char *x_title; /* NULL leaves x as it is. Otherwise x is scaled, */
  double x_end;        /* so that the first line ends here. */
} PltOverlay;

/* For comparing runs: adds the regions, histograms and lines, but not the faint ones, of each panel
 * of
 * @from to the same panel of @into, which is made if need be. Those named like the first take the
 * overlay's name. The others are dashed and keep their own, which all the runs then share. */
void plt_figure_overlay (PltFigure *into, const PltFigure *from, const PltOverlay *overlay);
