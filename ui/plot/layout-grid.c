/* Places the panels in a grid of equal frames. The size of a frame decides its ticks, whose labels
 * decide the margins and so the size, which settles within a few passes. */
#include "plot/layout-private.h"

#define N_PASSES 3

/* In ems. */
#define PANEL_GAP 0.7
#define SMALLEST_FRAME 1.5
#define TALLEST_PLOT 22
#define TALLEST_OF_SEVERAL 15 /* In a montage. */
#define TALLEST_LIST 64
#define TALLEST_COLOUR_BAR 36

static double
data_aspect (const PltPanelGrid *grid, const PltFrame *frame)
{
  const PltRange *ranges = grid->ranges[frame - grid->layout->frames];

  return plt_range_length (ranges[PLT_AXIS_Y]) / plt_range_length (ranges[PLT_AXIS_X]);
}

static double
suitable_height (const PltPanelGrid *grid, const PltFrame *frame)
{
  const PltPanel *panel = frame->panel;
  const GPtrArray *names = panel->axes[PLT_AXIS_Y].labels;
  const double em = grid->canvas->em, width = grid->frame_width, n_rows = (double) grid->n_rows;
  const bool is_corner = grid->layout->n_frames < grid->layout->figure->n_cells;

  if (panel->keep_aspect && plt_panel_has_map (panel))
    return MIN (width * MIN (data_aspect (grid, frame), 2), 1.6 * TALLEST_PLOT * em);
  if (panel->keep_aspect)
    return MIN (width * CLAMP (data_aspect (grid, frame), 0.6, 1), 1.3 * TALLEST_PLOT * em);
  if (is_corner)
    return width;

  const bool is_compact = grid->layout->state->is_one_of_several;
  const double most = is_compact ? TALLEST_OF_SEVERAL : TALLEST_PLOT;
  const double usual = MIN (MAX (0.6 * width, 8 * em), most * em);
  const double stacked = MIN (usual, MAX (1.5 * most / n_rows, is_compact ? 5.5 : 6.5) * em);
  if (names == NULL || (is_compact && panel->axes[PLT_AXIS_Y].no_ticks))
    return stacked;

  const double list = names->len * em, tallest = MAX (TALLEST_LIST * em / n_rows, stacked);
  return list > 1.55 * tallest
             ? MAX (stacked, tallest / 2)
             : CLAMP (MIN (stacked, 2.2 * list), MIN (1.3 * list, tallest), tallest);
}

static double
sum_margins (const PltTrack *tracks, size_t n_tracks, double gap)
{
  double sum = gap * (double) (n_tracks - 1);

  for (size_t i = 0; i < n_tracks; i++)
    sum += tracks[i].before + tracks[i].after;
  return sum;
}

static void
line_up (PltTrack *tracks, size_t n_tracks, double start, double size, double gap)
{
  for (size_t i = 0; i < n_tracks; i++)
    {
      tracks[i].start = start + tracks[i].before;
      start = tracks[i].start + size + tracks[i].after + gap;
    }
}

static void
size_tracks (PltPanelGrid *grid)
{
  const double gap = PANEL_GAP * grid->canvas->em, least = SMALLEST_FRAME * grid->canvas->em;
  const double across = sum_margins (grid->columns, grid->n_columns, gap);
  const double down = sum_margins (grid->rows, grid->n_rows, gap);
  const PltBox area = grid->area;

  grid->frame_width = MAX ((area.right - area.left - across) / (double) grid->n_columns, least);
  grid->frame_height = least;
  if (isfinite (area.bottom))
    grid->frame_height = MAX ((area.bottom - area.top - down) / (double) grid->n_rows, least);
  else
    for (size_t i = 0; i < grid->layout->n_frames; i++)
      grid->frame_height =
          fmax (grid->frame_height, suitable_height (grid, &grid->layout->frames[i]));

  line_up (grid->columns, grid->n_columns, area.left, grid->frame_width, gap);
  line_up (grid->rows, grid->n_rows, area.top, grid->frame_height, gap);
  grid->layout->is_cramped[PLT_AXIS_X] = grid->frame_width <= least;
  grid->layout->is_cramped[PLT_AXIS_Y] = isfinite (area.bottom) && grid->frame_height <= least;
}

/* A picture shrinks its frame, and a path widens its range. */
static void
keep_aspect (const PltPanelGrid *grid, PltFrame *frame)
{
  const double excess = grid->frame_height / grid->frame_width / data_aspect (grid, frame);
  const PltAxisId loose = excess > 1 ? PLT_AXIS_Y : PLT_AXIS_X;
  const double factor = MAX (excess, 1 / excess);

  if (plt_panel_has_map (frame->panel))
    {
      const double spare = (1 - 1 / factor) / 2;

      frame->box.left += loose == PLT_AXIS_X ? spare * grid->frame_width : 0;
      frame->box.right -= loose == PLT_AXIS_X ? spare * grid->frame_width : 0;
      frame->box.bottom -= loose == PLT_AXIS_Y ? 2 * spare * grid->frame_height : 0;
      return;
    }
  for (PltAxisId axis = 0; axis < PLT_N_AXES; axis++)
    frame->axes[axis].scale.range = grid->ranges[frame - grid->layout->frames][axis];

  PltScale *scale = &frame->axes[loose].scale;
  scale->range = plt_scale_part (scale, (1 - factor) / 2, (1 + factor) / 2);
}

static PltBox
snap_box (const PltCanvas *canvas, PltBox box)
{
  const double left = plt_canvas_snap (canvas, box.left), top = plt_canvas_snap (canvas, box.top);

  return (PltBox){ left, top, fmax (plt_canvas_snap (canvas, box.right), left + 1),
                   fmax (plt_canvas_snap (canvas, box.bottom), top + 1) };
}

static void
place_frame (const PltPanelGrid *grid, PltFrame *frame)
{
  const double left = grid->columns[frame->column].start;
  const double top = grid->rows[frame->row].start;
  const bool downwards = frame->panel->axes[PLT_AXIS_Y].downwards;
  PltAxisLayout *x = &frame->axes[PLT_AXIS_X], *y = &frame->axes[PLT_AXIS_Y];

  frame->box = (PltBox){ left, top, left + grid->frame_width, top + grid->frame_height };
  x->caption_extent = (PltRange){ frame->box.left, frame->box.right };
  frame->title_width = grid->frame_width;
  if (frame->panel->keep_aspect)
    keep_aspect (grid, frame);
  frame->box = snap_box (grid->canvas, frame->box);
  y->caption_extent = (PltRange){ frame->box.top, frame->box.bottom };
  x->scale.start = frame->box.left;
  x->scale.end = frame->box.right;
  y->scale.start = downwards ? frame->box.top : frame->box.bottom;
  y->scale.end = downwards ? frame->box.bottom : frame->box.top;
}

static void
place_bar (const PltPanelGrid *grid, PltColourBar *bar)
{
  const PltFrame *frames = grid->layout->frames;
  const double em = grid->canvas->em, top = frames[bar->first_frame].box.top;
  const double bottom = MIN (frames[bar->last_frame].box.bottom, top + TALLEST_COLOUR_BAR * em);
  double left = 0;

  for (size_t i = bar->first_frame; i <= bar->last_frame; i++)
    if (frames[i].column == bar->column)
      left = MAX (left, frames[i].box.right + PLT_BAR_GAP * em);
  bar->box = snap_box (grid->canvas, (PltBox){ left, top, left + PLT_BAR_WIDTH * em, bottom });
  bar->axis.scale.start = bar->box.bottom;
  bar->axis.scale.end = bar->box.top;
  bar->axis.caption_extent = (PltRange){ top, bottom };
}

static void
place_all (PltPanelGrid *grid)
{
  size_tracks (grid);
  for (size_t i = 0; i < grid->layout->n_frames; i++)
    place_frame (grid, &grid->layout->frames[i]);
  for (size_t i = 0; i < grid->layout->n_bars; i++)
    place_bar (grid, &grid->layout->bars[i]);
}

PltBox
plt_layout_place_frames (PltLayout *layout, PltCanvas *canvas, PltBox area, PltBox *margins)
{
  const PltBox least = *margins;

  *margins = (PltBox){ 0 };
  if (layout->n_frames == 0)
    return (PltBox){ area.left, area.top, area.right, area.top };

  const size_t n_rows = layout->frames[layout->n_frames - 1].row + 1;
  const size_t n_columns = layout->n_columns;
  g_autofree PltTrack *tracks = g_new0 (PltTrack, n_rows + n_columns);
  g_autofree PltFrame **cells = g_new0 (PltFrame *, n_rows * n_columns);
  g_autofree void *ranges = g_new (PltRange, layout->n_frames * PLT_N_AXES);
  PltPanelGrid grid = { layout, canvas,          area,  n_rows,           n_columns,
                        tracks, tracks + n_rows, cells, .ranges = ranges, .least_margins = least };

  for (size_t i = 0; i < layout->n_frames; i++)
    {
      PltFrame *frame = &layout->frames[i];

      cells[frame->row * n_columns + frame->column] = frame;
      for (size_t axis = 0; axis < PLT_N_AXES; axis++)
        grid.ranges[i][axis] = frame->axes[axis].scale.range;
    }

  place_all (&grid);
  for (int32_t pass = 0; pass < N_PASSES; pass++)
    {
      plt_panel_grid_find_margins (&grid);
      place_all (&grid);
    }
  for (size_t i = 0; i < layout->n_frames; i++)
    for (PltAxisId axis = 0; axis < PLT_N_AXES; axis++)
      plt_panel_grid_place_caption (&grid, &layout->frames[i], axis);
  *margins = grid.needed_margins;
  return (PltBox){ grid.columns[0].start, grid.rows[0].start,
                   grid.columns[n_columns - 1].start + grid.frame_width,
                   grid.rows[n_rows - 1].start + grid.frame_height };
}
