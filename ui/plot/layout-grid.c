/* Places the panels in a grid of equal frames. The size of a frame decides its ticks, whose labels
 * decide the margins and so the size, which settles within a few passes. */
#include "plot/layout.h"

#include <string.h>

#define N_PASSES 3

/* In ems. */
#define PANEL_GAP 0.7
#define SMALLEST_FRAME 1.5
#define LONGEST_NAME 14
#define TALLEST_PLOT 22
#define TALLEST_LIST 64
#define TALLEST_COLOUR_BAR 36

/* A row or a column. */
typedef struct
{
  double before, after; /* The margins on either side of its frames. */
  double start;
} Track;

typedef struct
{
  PltLayout *layout;
  PltCanvas *canvas;
  PltBox area;
  size_t n_rows, n_columns;
  Track *rows, *columns;
  PltFrame **cells;
  PltRange (*ranges)[PLT_N_AXES]; /* Of each frame, before it was widened to keep its aspect. */
  double frame_width, frame_height;
} Grid;

/* Returns: the frame below for x, the one to the left for y, or NULL. */
static PltFrame *
outer_neighbour (const Grid *grid, const PltFrame *frame, PltAxisId axis)
{
  const size_t row = frame->row, column = frame->column;

  if (axis == PLT_AXIS_X)
    return row + 1 < grid->n_rows ? grid->cells[(row + 1) * grid->n_columns + column] : NULL;
  return column > 0 ? grid->cells[row * grid->n_columns + column - 1] : NULL;
}

static double
data_aspect (const Grid *grid, const PltFrame *frame)
{
  const PltRange *ranges = grid->ranges[frame - grid->layout->frames];

  return plt_range_length (ranges[PLT_AXIS_Y]) / plt_range_length (ranges[PLT_AXIS_X]);
}

static double
suitable_height (const Grid *grid, const PltFrame *frame)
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

  const double usual = MIN (MAX (0.6 * width, 8 * em), TALLEST_PLOT * em);
  const double stacked = MIN (usual, MAX (1.5 * TALLEST_PLOT / n_rows, 6.5) * em);
  if (names == NULL)
    return stacked;

  const double list = names->len * em, tallest = MAX (TALLEST_LIST * em / n_rows, stacked);
  return list > 1.55 * tallest
             ? MAX (stacked, tallest / 2)
             : CLAMP (MIN (stacked, 2.2 * list), MIN (1.3 * list, tallest), tallest);
}

static double
sum_margins (const Track *tracks, size_t n_tracks, double gap)
{
  double sum = gap * (double) (n_tracks - 1);

  for (size_t i = 0; i < n_tracks; i++)
    sum += tracks[i].before + tracks[i].after;
  return sum;
}

static void
line_up (Track *tracks, size_t n_tracks, double start, double size, double gap)
{
  for (size_t i = 0; i < n_tracks; i++)
    {
      tracks[i].start = start + tracks[i].before;
      start = tracks[i].start + size + tracks[i].after + gap;
    }
}

/* Returns: the height of the grid. */
static double
size_tracks (Grid *grid)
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
  return down + (double) grid->n_rows * grid->frame_height;
}

/* A picture shrinks its frame, and a path widens its range. */
static void
keep_aspect (const Grid *grid, PltFrame *frame)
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
place_frame (const Grid *grid, PltFrame *frame)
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
place_bar (const Grid *grid, PltColourBar *bar)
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
set_caption (PltAxisLayout *axis, const char *title)
{
  const char *unit = axis->ticks.unit;

  g_free (axis->caption);
  axis->caption = unit != NULL && title != NULL && *title != '\0'
                      ? g_strdup_printf ("%s (%s)", title, unit)
                      : plt_copy_text (unit != NULL ? unit : title);
  axis->n_captioned = 1;
  axis->has_labels = axis->ticks.depth > 0;
}

static void
label_axis (const Grid *grid, PltFrame *frame, PltAxisId id)
{
  const PltAxis *axis = &frame->panel->axes[id];
  const char *edited = grid->layout->state->axis_titles[id];
  const bool is_edited =
      edited != NULL
      && g_strcmp0 (axis->title, plt_figure_axis_title (grid->layout->figure, id)) == 0;
  const double column_width = (grid->area.right - grid->area.left) / (double) grid->n_columns;
  const double longest = LONGEST_NAME * grid->canvas->em;

  plt_ticks_choose (&frame->axes[id].ticks, grid->canvas, axis, id, &frame->axes[id].scale,
                    id == PLT_AXIS_X ? 0.6 * longest : MIN (longest, 0.4 * column_width));
  set_caption (&frame->axes[id], is_edited ? edited : axis->title);
}

static bool
have_same_labels (const PltAxisLayout *a, const PltAxisLayout *b)
{
  if (a->scale.range.low != b->scale.range.low || a->scale.range.high != b->scale.range.high
      || a->ticks.ticks->len != b->ticks.ticks->len)
    return false;
  for (size_t i = 0; i < a->ticks.ticks->len; i++)
    if (g_strcmp0 (plt_ticks_get (&a->ticks, i)->label, plt_ticks_get (&b->ticks, i)->label) != 0)
      return false;
  return true;
}

/* Frames are visited towards the edge that keeps its text, so a neighbour is still whole. */
static void
drop_repeated_text (const Grid *grid, PltAxisId id)
{
  const size_t n_frames = grid->layout->n_frames;

  for (size_t i = 0; i < n_frames; i++)
    {
      PltFrame *frame = &grid->layout->frames[id == PLT_AXIS_X ? i : n_frames - 1 - i];
      const PltFrame *neighbour = outer_neighbour (grid, frame, id);
      PltAxisLayout *axis = &frame->axes[id];

      if (neighbour == NULL || g_strcmp0 (axis->caption, neighbour->axes[id].caption) != 0)
        continue;
      g_clear_pointer (&axis->caption, g_free);
      axis->has_labels &= !have_same_labels (axis, &neighbour->axes[id]);
    }
}

/* Returns: the frame before this one along @axis, if the two have one caption there. */
static PltFrame *
find_caption_partner (const Grid *grid, const PltFrame *frame, PltAxisId axis)
{
  const size_t step = axis == PLT_AXIS_X ? 1 : grid->n_columns;
  const bool is_first = (axis == PLT_AXIS_X ? frame->column : frame->row) == 0;
  PltFrame *before = is_first ? NULL : grid->cells[frame->panel->cell - step];
  const char *caption = frame->axes[axis].caption;

  return before != NULL && caption != NULL && g_strcmp0 (caption, before->axes[axis].caption) == 0
             ? before
             : NULL;
}

/* Frames that lie side by side along an axis have its caption once, in the middle. */
static void
join_captions (const Grid *grid, PltAxisId id)
{
  for (size_t i = grid->layout->n_frames; i-- > 0;)
    {
      PltAxisLayout *axis = &grid->layout->frames[i].axes[id];
      PltFrame *partner = find_caption_partner (grid, &grid->layout->frames[i], id);

      if (partner == NULL)
        continue;
      partner->axes[id].ticks.depth = MAX (partner->axes[id].ticks.depth, axis->ticks.depth);
      partner->axes[id].n_captioned += axis->n_captioned;
      partner->axes[id].caption_extent.high = axis->caption_extent.high;
      g_clear_pointer (&axis->caption, g_free);
    }
}

static double
caption_depth (PltCanvas *canvas, const PltAxisLayout *axis)
{
  return plt_canvas_measure (canvas, axis->caption, plt_caption_style (canvas, axis)).y;
}

/* Returns: the room that @axis takes outside its frame. */
static double
measure_axis (PltCanvas *canvas, PltAxisLayout *axis)
{
  const double labels = axis->has_labels ? PLT_LABEL_GAP * canvas->em + axis->ticks.depth : 0;

  axis->caption_distance = labels + PLT_CAPTION_GAP * canvas->em;
  return axis->caption != NULL ? axis->caption_distance + caption_depth (canvas, axis) : labels;
}

/* Returns: how far the labels of @axis reach beyond @edge, which is one of its ends. */
static double
overhang (const PltAxisLayout *axis, double edge)
{
  double reach = 0;

  for (size_t i = 0; axis->has_labels && i < axis->ticks.ticks->len; i++)
    {
      const PltTick *tick = plt_ticks_get (&axis->ticks, i);
      const double distance = fabs (plt_scale_position (&axis->scale, tick->value) - edge);

      if (tick->label != NULL)
        reach = MAX (reach, axis->ticks.length / 2 - distance);
    }
  return reach;
}

static void
widen (double *margin, double needed)
{
  *margin = MAX (*margin, needed);
}

static void
make_room_for_frame (const Grid *grid, PltFrame *frame)
{
  PltCanvas *canvas = grid->canvas;
  Track *row = &grid->rows[frame->row], *column = &grid->columns[frame->column];
  PltAxisLayout *x = &frame->axes[PLT_AXIS_X], *y = &frame->axes[PLT_AXIS_Y];
  const bool is_over_blank =
      frame->row + 1 < grid->n_rows && outer_neighbour (grid, frame, PLT_AXIS_X) == NULL;

  for (size_t i = 0; i < frame->panel->marks->len; i++)
    if (plt_panel_mark (frame->panel, i)->kind == PLT_MARK_HEADING)
      frame->heading_height = PLT_STRIP_HEIGHT * canvas->em + canvas->line_height;

  widen (&row->before,
         frame->heading_height
             + (frame->panel->title != NULL ? (frame->row > 0 ? 1.5 : 1.25) * canvas->line_height
                                            : 0));
  widen (&row->before, overhang (y, frame->box.top));
  widen (&row->after, overhang (y, frame->box.bottom));
  widen (&row->after, measure_axis (canvas, x) - (is_over_blank ? grid->frame_height : 0));
  widen (&column->before, fmax (measure_axis (canvas, y), overhang (x, frame->box.left)));
  widen (&column->after, overhang (x, frame->box.right));
}

static void
make_room_for_bar (const Grid *grid, PltColourBar *bar)
{
  const PltFrame *frames = grid->layout->frames;
  PltCanvas *canvas = grid->canvas;

  plt_ticks_choose (&bar->axis.ticks, canvas, &(PltAxis){ 0 }, PLT_AXIS_Y, &bar->axis.scale, 0);
  set_caption (&bar->axis, bar->name);
  widen (&grid->columns[bar->column].after,
         (PLT_BAR_GAP + PLT_BAR_WIDTH) * canvas->em + measure_axis (canvas, &bar->axis));
  widen (&grid->rows[frames[bar->first_frame].row].before, canvas->line_height / 2);
  widen (&grid->rows[frames[bar->last_frame].row].after, canvas->line_height / 2);
}

/* Gaps that differ only by the overhang of a label would look careless. */
static void
even_out_gaps (Track *tracks, size_t n_tracks, double tolerance)
{
  PltRange gaps = PLT_EMPTY_RANGE;

  for (size_t i = 1; i < n_tracks; i++)
    plt_range_include (&gaps, tracks[i - 1].after + tracks[i].before);
  for (size_t i = 1; i < n_tracks && plt_range_length (gaps) < tolerance; i++)
    tracks[i].before = gaps.high - tracks[i - 1].after;
}

static void
find_margins (Grid *grid)
{
  PltLayout *layout = grid->layout;

  memset (grid->rows, 0, grid->n_rows * sizeof *grid->rows);
  memset (grid->columns, 0, grid->n_columns * sizeof *grid->columns);
  for (PltAxisId axis = 0; axis < PLT_N_AXES; axis++)
    {
      for (size_t i = 0; i < layout->n_frames; i++)
        label_axis (grid, &layout->frames[i], axis);
      drop_repeated_text (grid, axis);
      join_captions (grid, axis);
    }
  for (size_t i = 0; i < layout->n_frames; i++)
    make_room_for_frame (grid, &layout->frames[i]);
  for (size_t i = 0; i < layout->n_bars; i++)
    make_room_for_bar (grid, &layout->bars[i]);
  even_out_gaps (grid->rows, grid->n_rows, 0.6 * grid->canvas->line_height);
  even_out_gaps (grid->columns, grid->n_columns, 2 * grid->canvas->line_height);
}

/* Returns: the height of the grid. */
static double
place_all (Grid *grid)
{
  const double height = size_tracks (grid);

  for (size_t i = 0; i < grid->layout->n_frames; i++)
    place_frame (grid, &grid->layout->frames[i]);
  for (size_t i = 0; i < grid->layout->n_bars; i++)
    place_bar (grid, &grid->layout->bars[i]);
  return height;
}

/* A caption spans the frames that it serves, and those of a column stand in one line. */
static void
place_caption (const Grid *grid, PltFrame *frame, PltAxisId id)
{
  const bool is_x = id == PLT_AXIS_X;
  const size_t step = is_x ? 1 : grid->n_columns, place = is_x ? frame->column : frame->row;
  PltFrame *const *line = grid->cells + frame->panel->cell - place * step;
  PltAxisLayout *axis = &frame->axes[id];

  if (axis->caption == NULL)
    return;

  const double furthest = grid->columns[frame->column].before - caption_depth (grid->canvas, axis);
  axis->caption_extent.high =
      line[(place + axis->n_captioned - 1) * step]->axes[id].caption_extent.high;
  for (size_t i = 0; !is_x && i < grid->n_rows; i++)
    if (line[i * step] != NULL && line[i * step]->axes[id].caption != NULL)
      widen (&axis->caption_distance, fmin (line[i * step]->axes[id].caption_distance, furthest));
}

double
plt_layout_place_frames (PltLayout *layout, PltCanvas *canvas, PltBox area)
{
  if (layout->n_frames == 0)
    return 0;

  const size_t n_rows = layout->frames[layout->n_frames - 1].row + 1;
  const size_t n_columns = layout->n_columns;
  g_autofree Track *tracks = g_new0 (Track, n_rows + n_columns);
  g_autofree PltFrame **cells = g_new0 (PltFrame *, n_rows * n_columns);
  g_autofree void *ranges = g_new (PltRange, layout->n_frames * PLT_N_AXES);
  Grid grid = { layout, canvas,          area,  n_rows,          n_columns,
                tracks, tracks + n_rows, cells, .ranges = ranges };

  for (size_t i = 0; i < layout->n_frames; i++)
    {
      PltFrame *frame = &layout->frames[i];

      cells[frame->row * n_columns + frame->column] = frame;
      for (size_t axis = 0; axis < PLT_N_AXES; axis++)
        grid.ranges[i][axis] = frame->axes[axis].scale.range;
    }

  double height = place_all (&grid);
  for (int32_t pass = 0; pass < N_PASSES; pass++)
    {
      find_margins (&grid);
      height = place_all (&grid);
    }
  for (size_t i = 0; i < layout->n_frames; i++)
    for (PltAxisId axis = 0; axis < PLT_N_AXES; axis++)
      place_caption (&grid, &layout->frames[i], axis);
  return height;
}
