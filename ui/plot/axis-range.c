#include "plot/axis-range.h"

#include "plot/ticks.h"

#define PADDING 0.045
#define AIR_PAST_LIMIT 0.03
#define ROUND_END_REACH 0.011
#define LIVE_STEPS 10

/* What an axis has to show. */
typedef struct
{
  bool logarithmic;
  PltRange exact;  /* May touch the frame. */
  PltRange padded; /* Needs air around it. */
  bool has_floor;  /* Bars stand on zero. */
  bool has_cells;  /* A map or a list, which has no use for more room. */
} Needs;

static void
include_if_shown (const Needs *needs, PltRange *range, PltRange values)
{
  if (plt_can_show (values.low, needs->logarithmic))
    plt_range_include (range, values.low);
  if (plt_can_show (values.high, needs->logarithmic))
    plt_range_include (range, values.high);
}

/* The values of a curve that is zoomed along its positions are those in view. */
static PltExtent
extent_in_view (const PltSeries *series, PltAxisId axis, PltRange zoom)
{
  if (plt_range_is_empty (zoom) || axis == series->at_axis || !series->is_ordered
      || plt_series_has_base (series))
    return series->extent[axis];

  const size_t first = plt_series_find (series, zoom.low),
               end = plt_series_find (series, zoom.high);
  return plt_series_extent (series, first - (first > 0), MIN (end + 1, series->n_points));
}

static void
include_series (Needs *needs, const PltSeries *series, PltAxisId axis, PltRange zoom_across)
{
  const PltExtent extent = extent_in_view (series, axis, zoom_across);
  const PltShape shape = series->look.shape;
  const bool is_solid = shape == PLT_SHAPE_BARS || shape == PLT_SHAPE_HISTOGRAM;
  const bool is_curve = shape == PLT_SHAPE_LINE && series->is_ordered && series->n_points > 1
                        && !series->look.marked && !series->diverged;
  const bool is_exact = axis == series->at_axis && (is_curve || is_solid);

  needs->has_floor |= is_solid && axis != series->at_axis;
  include_if_shown (needs, is_exact ? &needs->exact : &needs->padded,
                    plt_extent_range (&extent, needs->logarithmic));
}

static void
include_cells (Needs *needs, size_t n_cells)
{
  needs->has_cells = true;
  include_if_shown (needs, &needs->exact, (PltRange){ -0.5, (double) n_cells - 0.5 });
}

static void
include_panel (Needs *needs, const PltViewState *state, const PltPanel *panel, PltAxisId axis,
               PltRange zoom_across)
{
  const PltRaster *map = &panel->map.grid;

  if (panel->axes[axis].labels != NULL || plt_panel_has_map (panel))
    {
      include_cells (needs, !plt_panel_has_map (panel) ? panel->axes[axis].labels->len
                            : axis == PLT_AXIS_X       ? map->n_columns
                                                       : map->n_rows);
      return;
    }

  include_if_shown (needs, &needs->exact, panel->axes[axis].must_show);
  for (size_t i = 0; i < panel->series->len; i++)
    if (!plt_view_state_is_hidden (state, plt_panel_series (panel, i)->name))
      include_series (needs, plt_panel_series (panel, i), axis, zoom_across);
  for (size_t i = 0; i < panel->regions->len; i++)
    include_if_shown (needs, &needs->exact,
                      ((const PltRegions *) g_ptr_array_index (panel->regions, i))->extent[axis]);
  for (size_t i = 0; i < panel->marks->len; i++)
    {
      const PltMark *mark = plt_panel_mark (panel, i);

      if (mark->axis == axis && mark->kind == PLT_MARK_RULE)
        include_if_shown (needs, &needs->padded, mark->range);
    }
}

PltRange
plt_reach_round_ends (PltRange range)
{
  const double step = plt_round_step (plt_range_length (range) / 10),
               reach = ROUND_END_REACH * plt_range_length (range);
  const PltRange wider = { floor (range.low / step) * step, ceil (range.high / step) * step };

  return plt_range_join (range,
                         (PltRange){ range.low - wider.low <= reach ? wider.low : range.low,
                                     wider.high - range.high <= reach ? wider.high : range.high });
}

PltRange
plt_heat_scale (PltRange extent)
{
  return plt_reach_round_ends (plt_usable_range (plt_heat_range (extent), false));
}

static PltRange
pad (const Needs *needs)
{
  const PltRange all = plt_range_join (needs->exact, needs->padded);
  const PltScale unit = { plt_usable_range (all, needs->logarithmic), needs->logarithmic, 0, 1 };

  if (plt_range_is_empty (needs->padded))
    return needs->logarithmic || needs->has_cells ? unit.range : plt_reach_round_ends (unit.range);

  PltRange range =
      plt_scale_part (&unit, MIN (0, plt_scale_position (&unit, needs->padded.low) - PADDING),
                      MAX (1, plt_scale_position (&unit, needs->padded.high) + PADDING));
  if (needs->has_floor && all.low == 0)
    range.low = 0;
  return range;
}

static PltRange
round_outwards (PltRange range, bool logarithmic)
{
  if (logarithmic && range.high > 3 * range.low)
    return (PltRange){ pow (10, floor (2 * log10 (range.low)) / 2),
                       pow (10, ceil (2 * log10 (range.high)) / 2) };

  const double step = plt_round_step (plt_range_length (range) / LIVE_STEPS);
  return (PltRange){ floor (range.low / step) * step, ceil (range.high / step) * step };
}

/* A marker that lies on a limit still gets room to be drawn whole. */
static PltRange
keep_within (PltRange range, PltRange limits, const Needs *needs)
{
  const PltRange inner = { MAX (range.low, limits.low), MIN (range.high, limits.high) };
  if (plt_range_length (inner) <= 0)
    return range;

  const double air = plt_range_is_empty (needs->padded) ? 0 : AIR_PAST_LIMIT;
  const PltRange airy =
      plt_scale_part (&(PltScale){ inner, needs->logarithmic, 0, 1 }, -air, 1 + air);
  return (PltRange){ MAX (range.low, airy.low), MIN (range.high, airy.high) };
}

PltScale
plt_axis_whole_scale (const PltFigure *figure, const PltViewState *state, size_t index,
                      PltAxisId axis)
{
  const PltPanel *panel = plt_figure_panel (figure, index);
  const bool logarithmic = plt_view_state_is_logarithmic (state, panel, axis);
  Needs needs = { logarithmic, PLT_EMPTY_RANGE, PLT_EMPTY_RANGE, false, false };

  for (size_t i = 0; i < figure->panels->len; i++)
    for (PltAxisId other = 0; other < PLT_N_AXES; other++)
      if (plt_axis_is_linked (&panel->axes[axis], &plt_figure_panel (figure, i)->axes[other]))
        include_panel (&needs, state, plt_figure_panel (figure, i), other,
                       plt_view_state_get_zoom (state, i, plt_other_axis (other)));

  const PltRange range = pad (&needs);
  const bool grows = state->is_live && !needs.has_cells;
  const PltRange wanted = grows ? round_outwards (range, logarithmic) : range;
  return (PltScale){ keep_within (wanted, panel->axes[axis].limits, &needs), logarithmic, 0, 1 };
}

PltScale
plt_axis_scale (const PltFigure *figure, const PltViewState *state, size_t index, PltAxisId axis)
{
  const PltRange zoom = plt_view_state_get_zoom (state, index, axis);
  const bool logarithmic =
      plt_view_state_is_logarithmic (state, plt_figure_panel (figure, index), axis);

  if (plt_range_is_empty (zoom) || !plt_can_show (zoom.low, logarithmic))
    return plt_axis_whole_scale (figure, state, index, axis);
  return (PltScale){ plt_usable_range (zoom, logarithmic), logarithmic, 0, 1 };
}
