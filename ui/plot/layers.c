/* Adds layers to a panel. */
#include "plot/figure-private.h"
#include "plot/text.h"

#include <string.h>

#define DEFAULT_BAR_WIDTH 0.8
#define LOGARITHMIC_SPAN 10

bool
plt_spans_decades (PltSamples samples, size_t n)
{
  double least = INFINITY, greatest = 0;

  for (size_t i = 0; i < n; i++)
    {
      const double value = plt_sample (&samples, i * MAX (samples.stride, 1));

      least = fmin (least, value);
      greatest = fmax (greatest, value);
    }
  return least > 0 && greatest >= LOGARITHMIC_SPAN * least;
}

void
plt_panel_add_series (PltPanel *panel, const PltSeries *model)
{
  PltSeries *series = plt_series_new (model);

  if (series != NULL)
    g_ptr_array_add (panel->series, series);
  else
    panel->lacks_memory = true;
}

static void
add_samples (PltPanel *panel, const PltLineSpec *spec, PltShape shape)
{
  const PltSeries model = {
    .name = (char *) spec->name,
    .subject = (char *) spec->subject,
    .look = { shape, spec->colour, spec->dashed, spec->marked, spec->faint, .broad = spec->broad },
    .n_points = spec->n_points,
    .at = spec->x,
    .value = spec->y,
    .diverged = spec->diverged,
    .is_played = spec->is_played,
  };

  plt_panel_add_series (panel, &model);
}

void
plt_panel_add_line (PltPanel *panel, const PltLineSpec *line)
{
  add_samples (panel, line, PLT_SHAPE_LINE);
}

void
plt_panel_add_points (PltPanel *panel, const PltLineSpec *points)
{
  add_samples (panel, points, PLT_SHAPE_POINTS);
}

/* Returns: (transfer full): where the last @n_bars bars end, or NULL if there are none. */
static double *
find_tops (const PltPanel *panel, size_t n_bars)
{
  for (size_t i = panel->series->len; i-- > 0;)
    {
      const PltSeries *below = plt_panel_series (panel, i);

      if (below->look.shape != PLT_SHAPE_BARS || below->n_points != n_bars)
        continue;

      double *tops = g_new (double, n_bars);
      for (size_t bar = 0; bar < n_bars; bar++)
        {
          const double top = plt_series_end (below, bar);

          tops[bar] = isfinite (top) ? top : plt_sample (&below->base, bar);
        }
      return tops;
    }
  return NULL;
}

void
plt_panel_add_bars (PltPanel *panel, const PltBarsSpec *bars)
{
  const double whole_width = bars->width > 0 ? bars->width : DEFAULT_BAR_WIDTH;
  const double width = whole_width / (double) MAX (bars->n_places, 1);
  g_autofree double *tops = bars->stacked ? find_tops (panel, bars->n_bars) : NULL;
  const PltSeries model = {
    .name = (char *) bars->name,
    .look = { PLT_SHAPE_BARS, bars->colour },
    .n_points = bars->n_bars,
    .at = bars->at,
    .value = bars->length,
    .base = { .values = tops },
    .at_axis = bars->horizontal ? PLT_AXIS_Y : PLT_AXIS_X,
    .width = width,
    .shift = ((double) bars->place + 0.5) * width - whole_width / 2,
    .stacked = bars->stacked,
  };

  plt_panel_add_series (panel, &model);
}

void
plt_panel_add_histogram (PltPanel *panel, const PltHistogramSpec *histogram)
{
  const double width = (histogram->high - histogram->low) / (double) MAX (histogram->n_bins, 1);
  const PltSeries model = {
    .name = (char *) histogram->name,
    .look = { PLT_SHAPE_HISTOGRAM, histogram->colour },
    .n_points = isfinite (width) ? histogram->n_bins : 0,
    .at = { .first = histogram->low + width / 2, .step = width },
    .value = histogram->height,
    .width = isfinite (width) ? width : 0,
  };

  plt_panel_add_series (panel, &model);
}

void
plt_panel_add_intervals (PltPanel *panel, const PltIntervalsSpec *spec)
{
  const PltSeries model = {
    .name = (char *) spec->name,
    .subject = (char *) spec->subject,
    .look = { .shape = PLT_SHAPE_INTERVALS, .colour = spec->colour },
    .n_points = spec->n_points,
    .at = spec->at,
    .value = spec->high,
    .base = spec->low,
    .at_axis = spec->horizontal ? PLT_AXIS_Y : PLT_AXIS_X,
  };

  plt_panel_add_series (panel, &model);
}

static void
add_mark (PltPanel *panel, PltMark mark, const char *name)
{
  mark.name = plt_copy_text (name);
  g_ptr_array_add (panel->marks, g_memdup2 (&mark, sizeof mark));
}

void
plt_panel_add_heading (PltPanel *panel, double first, double last, const char *name, int32_t colour)
{
  const PltRange cells = { first - 0.5, last + 0.5 };

  add_mark (panel, (PltMark){ PLT_MARK_HEADING, .range = cells, .colour = colour }, name);
}

void
plt_panel_add_rule (PltPanel *panel, PltAxisId axis, double value)
{
  if (isfinite (value))
    add_mark (panel, (PltMark){ PLT_MARK_RULE, .axis = axis, .range = { value, value } }, NULL);
}

void
plt_panel_add_span (PltPanel *panel, PltAxisId axis, double low, double high, const char *name)
{
  if (low < high)
    add_mark (panel, (PltMark){ PLT_MARK_SPAN, .axis = axis, .range = { low, high } }, name);
}

void
plt_panel_add_draggable_span (PltPanel *panel, double low, double high, const char *name)
{
  add_mark (panel,
            (PltMark){ PLT_MARK_SPAN, .range = { low, MAX (low, high) }, .is_draggable = true },
            low < high ? name : NULL);
}

/* Returns: NULL if there are no values, or, having noted it in @panel, if memory is short. */
static double *
copy_values (PltPanel *panel, const double *values, size_t n_values)
{
  double *copy = g_try_new (double, n_values);

  panel->lacks_memory |= copy == NULL && n_values > 0;
  return copy != NULL ? memcpy (copy, values, n_values * sizeof *copy) : NULL;
}

void
plt_panel_add_heat_map (PltPanel *panel, const PltHeatMapSpec *spec)
{
  PltHeatMap *map = &panel->map;

  g_return_if_fail (!plt_panel_has_map (panel));
  map->colours = spec->colours;

  const size_t n_values = spec->n_rows * spec->n_columns * plt_map_n_channels (map);
  map->grid =
      (PltRaster){ spec->n_rows, spec->n_columns, copy_values (panel, spec->values, n_values) };
  if (!plt_panel_has_map (panel))
    return;

  map->name = plt_copy_text (spec->name);
  map->shows_values = spec->shows_values;
  map->extent = PLT_EMPTY_RANGE;
  if (spec->range[0] < spec->range[1])
    map->extent = (PltRange){ spec->range[0], spec->range[1] };
  else
    for (size_t i = 0; i < n_values; i++)
      if (isfinite (spec->values[i]))
        plt_range_include (&map->extent, spec->values[i]);
  panel->axes[PLT_AXIS_Y].downwards = true;
  panel->axes[PLT_AXIS_X].whole_numbers = panel->axes[PLT_AXIS_Y].whole_numbers = true;
}

void
plt_panel_add_regions (PltPanel *panel, const PltRegionsSpec *spec)
{
  if (!isfinite (spec->x[1] - spec->x[0]) || !isfinite (spec->y[1] - spec->y[0]))
    return;

  const PltRegions regions = {
    .grid = { spec->n_rows, spec->n_columns,
              copy_values (panel, spec->density, spec->n_rows * spec->n_columns) },
    .extent = { { spec->x[0], spec->x[1] }, { spec->y[0], spec->y[1] } },
    .n_levels = spec->n_levels,
    .colour = spec->colour,
  };
  if (regions.grid.values == NULL)
    return;

  PltRegions *copy = g_memdup2 (&regions, sizeof regions);
  copy->levels = g_memdup2 (spec->levels, spec->n_levels * sizeof *spec->levels);
  copy->names = g_new0 (char *, spec->n_levels);
  for (size_t i = 0; spec->names != NULL && i < spec->n_levels; i++)
    copy->names[i] = plt_copy_text (spec->names[i]);
  g_ptr_array_add (panel->regions, copy);
}
