/* A figure as data: panels, axes and layers. One renderer draws it on the screen and in every
 * export. All text is plain, never markup, and everything passed in is copied. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

typedef struct PltFigure PltFigure;
typedef struct PltPanel PltPanel;

/* Panels fill a grid of @n_columns from the top left. Series of one name share a legend entry. */
PltFigure *plt_figure_new (const char *title, size_t n_columns);
void plt_figure_free (PltFigure *figure);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (PltFigure, plt_figure_free)

/* A line of small print under the figure, such as how its data was thinned. */
void plt_figure_set_note (PltFigure *figure, const char *note);

typedef struct
{
  const char *title;
  bool logarithmic;
  bool whole_numbers;        /* No ticks between integers. */
  double must_show[2];       /* A range to include besides the data, unless both are 0. */
  const char *const *labels; /* NULL-terminated names of positions 0, 1, ...; or NULL. */
  bool no_ticks;             /* For pictures, whose positions mean nothing. */
} PltAxisSpec;

/* Returns: (transfer none): the new panel. @title may be NULL, and so may an axis, which then has
 * neither title nor ticks. Neighbours whose axes have one title show it once. */
PltPanel *plt_figure_add_panel (PltFigure *figure, const char *title, const PltAxisSpec *x,
                                const PltAxisSpec *y);

/* Makes a unit as long on one axis as on the other, for paths and images. */
void plt_panel_keep_aspect (PltPanel *panel);

/* Item i is values[i * stride], or first + i * step if there are no values. */
typedef struct
{
  const double *values;
  size_t stride;
  double first, step;
} PltSamples;

#define PLT_COLOUR_NEUTRAL (-1) /* Grey, for what the coloured series are compared with. */

typedef struct
{
  const char *name; /* In the legend and the CSV. */
  size_t n_points;
  PltSamples x, y;
  int32_t colour; /* An index into the palette, which goes on with dashes when colours run out. */
  bool dashed;
} PltLineSpec;

void plt_panel_add_line (PltPanel *panel, const PltLineSpec *line);

typedef enum
{
  PLT_AXIS_X,
  PLT_AXIS_Y,
} PltAxisId;

/* A thin line across the panel where @axis has @value. */
void plt_panel_add_rule (PltPanel *panel, PltAxisId axis, double value);

/* Shades the stretch of @axis from @low to @high, behind the data. @name goes in the legend. */
void plt_panel_add_span (PltPanel *panel, PltAxisId axis, double low, double high,
                         const char *name);

/* Cell (row, column) lies at x = column, y = row, with row 0 at the top. */
typedef struct
{
  const char *name; /* The title of the colour bar. Heat maps of one name share bar and scale. */
  size_t n_rows, n_columns;
  const double *values; /* Row-major. With negative ones, the colours diverge from zero. */
} PltHeatMapSpec;

void plt_panel_add_heat_map (PltPanel *panel, const PltHeatMapSpec *map);
