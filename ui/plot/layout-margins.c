/* The text around the frames, shown once where neighbours share it, and the room that it takes. */
#include "plot/layout-private.h"
#include "plot/text.h"

#include <string.h>

#define LONGEST_NAME 14 /* In ems. */
#define SHORTEST_NAME 5
#define DEEPEST_NAMES 0.35 /* Of the height, for those that stand upright under a frame. */
#define SMALLEST_CAPTION 0.75

/* Returns: the frame below for x, the one to the left for y, or NULL. */
static PltFrame *
outer_neighbour (const PltPanelGrid *grid, const PltFrame *frame, PltAxisId axis)
{
  const size_t row = frame->row, column = frame->column;

  if (axis == PLT_AXIS_X)
    return row + 1 < grid->n_rows ? grid->cells[(row + 1) * grid->n_columns + column] : NULL;
  return column > 0 ? grid->cells[row * grid->n_columns + column - 1] : NULL;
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
label_axis (const PltPanelGrid *grid, PltFrame *frame, PltAxisId id)
{
  const PltAxis *axis = &frame->panel->axes[id];
  const double column_width = (grid->area.right - grid->area.left) / (double) grid->n_columns;
  const double longest = LONGEST_NAME * grid->canvas->em;
  const double deepest =
      fmax (DEEPEST_NAMES * (grid->area.bottom - grid->area.top), SHORTEST_NAME * grid->canvas->em);

  /* What names take from the width of a square map, they take from its height too. */
  const double share = frame->panel->keep_aspect ? 0.25 : 0.4;

  plt_ticks_choose (&frame->axes[id].ticks, grid->canvas, axis, id, &frame->axes[id].scale,
                    id == PLT_AXIS_X
                        ? MIN (0.8 * longest, grid->canvas->is_screen ? deepest : INFINITY)
                        : MIN (longest, share * column_width));
  set_caption (&frame->axes[id], plt_axis_shown_title (axis));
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
drop_repeated_text (const PltPanelGrid *grid, PltAxisId id)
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

/* Where one frame of a row or column keeps its labels, the others have room for theirs too. */
static void
restore_labels_in_line (const PltPanelGrid *grid, PltAxisId id)
{
  PltFrame *frames = grid->layout->frames, *end = frames + grid->layout->n_frames;

  for (const PltFrame *kept = frames; kept < end; kept++)
    if (kept->axes[id].has_labels && outer_neighbour (grid, kept, id) != NULL)
      for (PltFrame *frame = frames; frame < end; frame++)
        if (id == PLT_AXIS_X ? frame->row == kept->row : frame->column == kept->column)
          frame->axes[id].has_labels = frame->axes[id].ticks.depth > 0;
}

/* Returns: the frame before this one along @axis, if the two have one caption there. */
static PltFrame *
find_caption_partner (const PltPanelGrid *grid, const PltFrame *frame, PltAxisId axis)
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
join_captions (const PltPanelGrid *grid, PltAxisId id)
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

PltTextStyle
plt_caption_style (PltCanvas *canvas, const PltAxisLayout *axis)
{
  const double room = plt_range_length (axis->caption_extent) + canvas->em / 2;
  const double fit = room / (plt_canvas_measure (canvas, axis->caption, (PltTextStyle){ 0 }).x + 1);

  return (PltTextStyle){ .scale = fit >= SMALLEST_CAPTION
                                      ? MIN (fit, 1)
                                      : CLAMP (1.7 * fit, SMALLEST_CAPTION, 0.9),
                         .max_width = room,
                         .max_lines = 2,
                         .anchor = { 0.5, 0 } };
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
  const double ticks = axis->ticks.depth > 0 ? PLT_TICK_LENGTH * canvas->em : 0;

  axis->caption_distance = fmax (labels, ticks) + PLT_CAPTION_GAP * canvas->em;
  axis->caption_depth = caption_depth (canvas, axis);
  return axis->caption != NULL ? axis->caption_distance + axis->caption_depth : labels;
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

static bool
have_same_headings (const PltFrame *frame, const PltFrame *other)
{
  const PltPanel *panel = frame->panel;
  bool are_same = panel->marks->len == other->panel->marks->len
                  && have_same_labels (&frame->axes[PLT_AXIS_X], &other->axes[PLT_AXIS_X]);

  for (size_t i = 0; are_same && i < panel->marks->len; i++)
    {
      const PltMark *a = plt_panel_mark (panel, i), *b = plt_panel_mark (other->panel, i);

      are_same = a->kind == b->kind && g_strcmp0 (a->name, b->name) == 0
                 && a->range.low == b->range.low && a->range.high == b->range.high;
    }
  return are_same;
}

/* On paper, a column of frames has its headings once. */
static void
make_room_for_frame (const PltPanelGrid *grid, PltFrame *frame)
{
  PltCanvas *canvas = grid->canvas;
  PltTrack *row = &grid->rows[frame->row], *column = &grid->columns[frame->column];
  PltAxisLayout *x = &frame->axes[PLT_AXIS_X], *y = &frame->axes[PLT_AXIS_Y];
  const bool is_over_blank =
      frame->row + 1 < grid->n_rows && outer_neighbour (grid, frame, PLT_AXIS_X) == NULL;
  const PltFrame *above = frame->row > 0 ? grid->cells[frame->panel->cell - grid->n_columns] : NULL;
  const bool repeats_headings =
      !canvas->is_screen && above != NULL && have_same_headings (frame, above);

  for (size_t i = 0; i < frame->panel->marks->len; i++)
    if (plt_panel_mark (frame->panel, i)->kind == PLT_MARK_HEADING && !repeats_headings)
      frame->heading_height = PLT_HEADING_BAND_HEIGHT * canvas->em + canvas->line_height;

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
make_room_for_bar (const PltPanelGrid *grid, PltColourBar *bar)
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
even_out_gaps (PltTrack *tracks, size_t n_tracks, double tolerance)
{
  PltRange gaps = PLT_EMPTY_RANGE;

  for (size_t i = 1; i < n_tracks; i++)
    plt_range_include (&gaps, tracks[i - 1].after + tracks[i].before);
  for (size_t i = 1; i < n_tracks && plt_range_length (gaps) < tolerance; i++)
    tracks[i].before = gaps.high - tracks[i - 1].after;
}

static void
leave_to_other_plot (PltFrame *frame, PltAxisId id)
{
  frame->axes[id].has_labels &= !frame->panel->axes[id].hides_labels;
  if (frame->panel->axes[id].hides_title)
    g_clear_pointer (&frame->axes[id].caption, g_free);
}

static void
keep_least_margins (PltPanelGrid *grid)
{
  PltTrack *last_row = &grid->rows[grid->n_rows - 1];
  PltTrack *last_column = &grid->columns[grid->n_columns - 1];

  grid->needed_margins =
      (PltBox){ grid->columns->before, grid->rows->before, last_column->after, last_row->after };
  widen (&grid->columns->before, grid->least_margins.left);
  widen (&grid->rows->before, grid->least_margins.top);
  widen (&last_column->after, grid->least_margins.right);
  widen (&last_row->after, grid->least_margins.bottom);
}

void
plt_panel_grid_find_margins (PltPanelGrid *grid)
{
  PltLayout *layout = grid->layout;

  memset (grid->rows, 0, grid->n_rows * sizeof *grid->rows);
  memset (grid->columns, 0, grid->n_columns * sizeof *grid->columns);
  for (PltAxisId axis = 0; axis < PLT_N_AXES; axis++)
    {
      for (size_t i = 0; i < layout->n_frames; i++)
        label_axis (grid, &layout->frames[i], axis);
      drop_repeated_text (grid, axis);
      restore_labels_in_line (grid, axis);
      for (size_t i = 0; i < layout->n_frames; i++)
        leave_to_other_plot (&layout->frames[i], axis);
      join_captions (grid, axis);
    }
  for (size_t i = 0; i < layout->n_frames; i++)
    make_room_for_frame (grid, &layout->frames[i]);
  for (size_t i = 0; i < layout->n_bars; i++)
    make_room_for_bar (grid, &layout->bars[i]);
  even_out_gaps (grid->rows, grid->n_rows, 0.6 * grid->canvas->line_height);
  even_out_gaps (grid->columns, grid->n_columns, 2 * grid->canvas->line_height);
  keep_least_margins (grid);
}

/* A caption spans the frames that it serves, and those of a column stand in one line. So do those
 * of a row, unless upright names push one far down. */
void
plt_panel_grid_place_caption (const PltPanelGrid *grid, PltFrame *frame, PltAxisId id)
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
  for (size_t i = 0; is_x && i < grid->n_columns; i++)
    if (line[i] != NULL && line[i]->axes[id].caption != NULL
        && line[i]->axes[id].caption_distance < axis->caption_distance + grid->canvas->em / 2)
      widen (&axis->caption_distance, line[i]->axes[id].caption_distance);
}
