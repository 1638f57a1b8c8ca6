/* The fields of a figure and its panels, for the code that draws, describes and exports them. Text
 * is valid UTF-8, and NULL rather than empty. */
#pragma once

#include "plot/series.h"

typedef struct
{
  char *title;
  bool logarithmic, whole_numbers, no_ticks, shared, downwards;
  PltRange must_show;
  PltRange limits;   /* Of no length if there are none. */
  GPtrArray *labels; /* NULL on an axis of numbers. */

  /* A recipe's changes. The title stays, since it links axes. */
  char *label;                    /* Shown in place of the title; empty for none. Or NULL. */
  bool hides_labels, hides_title; /* A neighbouring plot shows them. */
} PltAxis;

typedef enum
{
  PLT_MARK_RULE, /* Its range is a single value. */
  PLT_MARK_SPAN,
  PLT_MARK_HEADING,
} PltMarkKind;

typedef struct
{
  PltMarkKind kind;
  char *name;
  PltAxisId axis;
  PltRange range;
  int32_t colour;
  bool is_draggable;
} PltMark;

typedef struct
{
  size_t n_rows, n_columns;
  double *values; /* Row-major; NULL if the panel has no such layer. */
} PltRaster;

typedef struct
{
  char *name;
  PltRaster grid;
  PltMapColours colours;
  PltRange extent; /* The range that was asked for, or that of the finite values. */
  bool shows_values;
  PltRange chosen; /* A recipe's ends of the colour scale; of no length if there are none. */
} PltHeatMap;

typedef struct
{
  PltRaster grid;
  PltRange extent[PLT_N_AXES];
  size_t n_levels;
  double *levels;
  char **names; /* An item may be NULL. */
  int32_t colour;
} PltRegions;

struct PltPanel
{
  char *title;
  size_t cell; /* In reading order. */
  PltAxis axes[PLT_N_AXES];
  bool keep_aspect;
  bool borrows_grids; /* Those of its map and regions belong to the figure's original. */
  bool lacks_memory;  /* A layer was too large to copy. */
  GPtrArray *series;  /* PltSeries */
  GPtrArray *marks;   /* PltMark */
  GPtrArray *regions; /* PltRegions */
  PltHeatMap map;
  double playhead_first, playhead_spacing; /* The spacing is 0 if it shows none. */
};

struct PltFigure
{
  char *title, *note, *hint;
  size_t n_columns, n_cells;
  GPtrArray *panels;
  PltFigure *original; /* Of a copy, or NULL. */
};

/* Returns: (transfer full): a copy whose texts and looks may be changed. It shares the numbers, and
 * so is quick. */
PltFigure *plt_figure_copy (const PltFigure *figure);

/* Adds a panel with the title, the axes and the aspect of @model, and no layers. */
PltPanel *plt_figure_add_panel_like (PltFigure *figure, const PltPanel *model);

static inline PltRegions *
plt_panel_regions (const PltPanel *panel, size_t index)
{
  return g_ptr_array_index (panel->regions, index);
}

/* The title that is shown, which may be NULL or empty. */
static inline const char *
plt_axis_shown_title (const PltAxis *axis)
{
  return axis->label != NULL ? axis->label : axis->title;
}

static inline PltPanel *
plt_figure_panel (const PltFigure *figure, size_t index)
{
  return g_ptr_array_index (figure->panels, index);
}

static inline PltSeries *
plt_panel_series (const PltPanel *panel, size_t index)
{
  return g_ptr_array_index (panel->series, index);
}

static inline const PltMark *
plt_panel_mark (const PltPanel *panel, size_t index)
{
  return g_ptr_array_index (panel->marks, index);
}

static inline bool
plt_panel_has_map (const PltPanel *panel)
{
  return panel->map.grid.values != NULL;
}

static inline size_t
plt_map_n_channels (const PltHeatMap *map)
{
  return map->colours == PLT_MAP_RGB ? 3 : 1;
}

static inline bool
plt_can_show (double value, bool logarithmic)
{
  return isfinite (value) && (value > 0 || !logarithmic);
}

/* The centre of bin @index of a grid of regions. */
static inline double
plt_regions_centre (const PltRegions *regions, PltAxisId axis, double index)
{
  const size_t n_bins = axis == PLT_AXIS_X ? regions->grid.n_columns : regions->grid.n_rows;

  return regions->extent[axis].low
         + (index + 0.5) * plt_range_length (regions->extent[axis]) / (double) n_bins;
}

/* Whether plt_figure_overlay() would take anything from it. */
bool plt_panel_can_be_overlaid (const PltPanel *panel);

/* Adds a copy of @model. */
void plt_panel_add_series (PltPanel *panel, const PltSeries *model);

/* Whether @axis and @other are one axis, or shared axes of one title. */
bool plt_axis_is_linked (const PltAxis *axis, const PltAxis *other);

/* Returns: the name of @position, or NULL if it has none. */
const char *plt_axis_label (const PltAxis *axis, double position);
