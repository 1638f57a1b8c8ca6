/* A plot's insets are the distances from the edges of its cells to its frames. Each column and row
 * takes the greatest insets of its plots, which changes their sizes and so perhaps their ticks. */
#include "plot/montage-layout.h"

#include "plot/draw.h"
#include "plot/layout-private.h"

#define MOST_PASSES 3

/* Of the width. Long names that take more are left to narrow their own plot alone. */
#define DEEPEST_SHARED_INSET 0.25

/* In ems. */
#define PLOT_GAP 0.8
#define FURTHEST_CAPTION_SHIFT 2.5
#define WIDEST_KEPT_BLANK 2.5
#define TOLERANCE 0.01

/* The columns, or the rows. */
typedef struct
{
  size_t n_tracks;
  PltTrack *tracks;
  double *sizes; /* Of the frames of each. */
} Tracks;

typedef struct
{
  const PltMontage *montage;
  PltCanvas *canvas;
  PltMontageLayout *layout;
  PltXY size;
  Tracks along[PLT_N_AXES];
} Grid;

static double
gap (const Grid *grid)
{
  return PLOT_GAP * grid->canvas->em;
}

/* Returns: where the last track ends. */
static double
line_up (const Grid *grid, PltAxisId axis)
{
  const Tracks *line = &grid->along[axis];
  double start = 0;

  for (size_t i = 0; i < line->n_tracks; i++)
    {
      line->tracks[i].start = start + line->tracks[i].before;
      start = line->tracks[i].start + line->sizes[i] + line->tracks[i].after + gap (grid);
    }
  return start - gap (grid);
}

/* Scales the frames, so that the tracks fill @length if their margins leave any of it. */
static void
stretch (const Grid *grid, PltAxisId axis, double length)
{
  const Tracks *line = &grid->along[axis];
  double sum = 0;

  for (size_t i = 0; i < line->n_tracks; i++)
    sum += line->sizes[i];

  const double room = fmax (length - (line_up (grid, axis) - sum), 1);
  for (size_t i = 0; i < line->n_tracks; i++)
    line->sizes[i] *= room / sum;
  line_up (grid, axis);
}

static PltRange
find_insets (const Grid *grid, const PltMontagePlot *plot, PltAxisId axis)
{
  const PltTrack *tracks = grid->along[axis].tracks;

  return (PltRange){ tracks[plot->first[axis]].before,
                     tracks[plt_montage_plot_last (plot, axis)].after };
}

/* From the start of the plot's first frame to the end of its last. */
static PltRange
find_frames (const Grid *grid, const PltMontagePlot *plot, PltAxisId axis)
{
  const Tracks *line = &grid->along[axis];
  const size_t last = plt_montage_plot_last (plot, axis);

  return (PltRange){ line->tracks[plot->first[axis]].start,
                     line->tracks[last].start + line->sizes[last] };
}

/* Whether @plot takes the @room that its column has for another's colour bar or legend. One that
 * spans columns, or has several frames across, has no edge to keep in line with theirs. */
static bool
reaches_edge (const Grid *grid, const PltMontagePlot *plot, double room)
{
  return (plot->n_cells[PLT_AXIS_X] > 1 || plot->figure->n_columns > 1) && !grid->montage->shares_x
         && room > WIDEST_KEPT_BLANK * grid->canvas->em;
}

static void
lay_out_plots (const Grid *grid, bool has_heights)
{
  for (size_t i = 0; i < grid->layout->n_plots; i++)
    {
      const PltMontagePlot *plot = plt_montage_plot (grid->montage, i);
      const PltRange x = find_frames (grid, plot, PLT_AXIS_X);
      const PltRange y = find_frames (grid, plot, PLT_AXIS_Y);
      const PltRange across = find_insets (grid, plot, PLT_AXIS_X);
      const PltRange down = find_insets (grid, plot, PLT_AXIS_Y);
      const PltXY origin = { plt_canvas_snap (grid->canvas, x.low - across.low),
                             plt_canvas_snap (grid->canvas, y.low - down.low) };
      const PltXY size = { x.high + across.high - origin.x,
                           has_heights ? y.high + down.high - origin.y : 0 };
      const double right = reaches_edge (grid, plot, across.high) ? 0 : across.high;
      const PltBox insets = { x.low - origin.x, y.low - origin.y, right, down.high };

      g_clear_pointer (&grid->layout->plots[i], plt_layout_free);
      grid->layout->origins[i] = origin;
      grid->layout->plots[i] =
          plt_layout_new_aligned (plot->figure, plot->state, grid->canvas, size, insets);
    }
}

/* Returns: whether some plot needs more than its tracks had. */
static bool
widen_insets (const Grid *grid)
{
  bool has_grown = false;

  for (size_t i = 0; i < grid->layout->n_plots; i++)
    for (PltAxisId axis = 0; axis < PLT_N_AXES; axis++)
      {
        const PltMontagePlot *plot = plt_montage_plot (grid->montage, i);
        const PltBox box = grid->layout->plots[i]->insets;
        const bool is_alone =
            box.left > DEEPEST_SHARED_INSET * grid->size.x && !grid->montage->shares_x;
        const double before = axis == PLT_AXIS_Y ? box.top : is_alone ? 0 : box.left;
        const double after = axis == PLT_AXIS_X ? box.right : box.bottom;
        PltTrack *first = &grid->along[axis].tracks[plot->first[axis]];
        PltTrack *last = &grid->along[axis].tracks[plt_montage_plot_last (plot, axis)];

        has_grown |=
            fmax (before - first->before, after - last->after) > TOLERANCE * grid->canvas->em;
        first->before = fmax (first->before, before);
        last->after = fmax (last->after, after);
      }
  return has_grown;
}

/* A plot that spans rows makes them taller only if they are too low for it together. */
static void
suit_rows_to_plots (const Grid *grid)
{
  const Tracks *rows = &grid->along[PLT_AXIS_Y];

  for (size_t span = 1; span <= rows->n_tracks; span++)
    for (size_t i = 0; i < grid->layout->n_plots; i++)
      {
        const PltMontagePlot *plot = plt_montage_plot (grid->montage, i);

        if (plot->n_cells[PLT_AXIS_Y] != span)
          continue;
        line_up (grid, PLT_AXIS_Y);

        const double lack = grid->layout->plots[i]->frames_height
                            - plt_range_length (find_frames (grid, plot, PLT_AXIS_Y));
        for (size_t row = 0; row < span && lack > 0; row++)
          rows->sizes[plot->first[PLT_AXIS_Y] + row] += lack / (double) span;
      }
}

static void
arrange (const Grid *grid)
{
  PltMontageLayout *layout = grid->layout;

  stretch (grid, PLT_AXIS_X, grid->size.x);
  lay_out_plots (grid, false);
  widen_insets (grid);
  stretch (grid, PLT_AXIS_X, grid->size.x);

  /* Titles and legends wrap anew at these widths. */
  memset (grid->along[PLT_AXIS_Y].tracks, 0, grid->along[PLT_AXIS_Y].n_tracks * sizeof (PltTrack));
  lay_out_plots (grid, false);
  widen_insets (grid);
  suit_rows_to_plots (grid);
  for (int32_t pass = 0; pass < MOST_PASSES; pass++)
    {
      layout->size.y = grid->size.y > 0 ? grid->size.y : ceil (line_up (grid, PLT_AXIS_Y));
      stretch (grid, PLT_AXIS_X, layout->size.x);
      stretch (grid, PLT_AXIS_Y, layout->size.y);
      lay_out_plots (grid, true);
      if (!widen_insets (grid))
        break;
    }
}

static void
move_captions_out (const PltLayout *plot, const PltLayout *other, double em)
{
  for (PltFrame *frame = plot->frames; frame < plot->frames + plot->n_frames; frame++)
    for (const PltFrame *model = other->frames; model < other->frames + other->n_frames; model++)
      {
        PltAxisLayout *axis = &frame->axes[PLT_AXIS_Y];
        const double shift = model->axes[PLT_AXIS_Y].caption_distance - axis->caption_distance;

        if (frame->column == 0 && model->column == 0 && model->axes[PLT_AXIS_Y].caption != NULL
            && shift > 0 && shift < FURTHEST_CAPTION_SHIFT * em
            && axis->caption_depth <= model->axes[PLT_AXIS_Y].caption_depth + em / 3)
          axis->caption_distance += shift;
      }
}

/* The titles of a column's y axes stand in one line, unless that takes one far from its axis. */
static void
line_up_captions (const Grid *grid)
{
  for (size_t i = 0; i < grid->layout->n_plots; i++)
    for (size_t k = 0; k < grid->layout->n_plots; k++)
      if (plt_montage_plot (grid->montage, i)->first[PLT_AXIS_X]
          == plt_montage_plot (grid->montage, k)->first[PLT_AXIS_X])
        move_captions_out (grid->layout->plots[i], grid->layout->plots[k], grid->canvas->em);
}

static void
lay_out_grid (PltMontageLayout *layout, const PltMontage *montage, PltCanvas *canvas)
{
  const size_t n_columns = montage->n_cells[PLT_AXIS_X], n_rows = montage->n_cells[PLT_AXIS_Y];
  g_autofree PltTrack *tracks = g_new0 (PltTrack, n_columns + n_rows);
  g_autofree double *sizes = g_new0 (double, n_columns + n_rows);
  const Grid grid = { montage,
                      canvas,
                      layout,
                      layout->size,
                      { { n_columns, tracks, sizes },
                        { n_rows, tracks + n_columns, sizes + n_columns } } };

  for (size_t i = 0; i < n_columns + n_rows; i++)
    sizes[i] = 1;
  arrange (&grid);
  line_up_captions (&grid);
}

PltMontageLayout *
plt_montage_layout_new (const PltMontage *montage, PltCanvas *canvas, PltXY size)
{
  PltMontageLayout *layout = g_new0 (PltMontageLayout, 1);
  const PltMontagePlot *first = plt_montage_plot (montage, 0);

  layout->size = size;
  layout->n_plots = montage->plots->len;
  layout->plots = g_new0 (PltLayout *, layout->n_plots);
  layout->origins = g_new0 (PltXY, layout->n_plots);
  if (layout->n_plots == 1 && first->n_cells[PLT_AXIS_X] == montage->n_cells[PLT_AXIS_X])
    {
      layout->plots[0] = plt_layout_new (first->figure, first->state, canvas, size.x, size.y);
      layout->size.y = layout->plots[0]->height;
    }
  else
    lay_out_grid (layout, montage, canvas);

  for (size_t i = 0; i < layout->n_plots; i++)
    for (PltAxisId axis = 0; axis < PLT_N_AXES; axis++)
      layout->is_cramped[axis] |= layout->plots[i]->is_cramped[axis];
  return layout;
}

void
plt_montage_layout_free (PltMontageLayout *layout)
{
  for (size_t i = 0; i < layout->n_plots; i++)
    plt_layout_free (layout->plots[i]);
  g_free (layout->plots);
  g_free (layout->origins);
  g_free (layout);
}

void
plt_montage_layout_draw (const PltMontageLayout *layout, PltCanvas *canvas)
{
  for (size_t i = 0; i < layout->n_plots; i++)
    {
      cairo_save (canvas->cr);
      cairo_translate (canvas->cr, layout->origins[i].x, layout->origins[i].y);
      plt_layout_draw (layout->plots[i], canvas);
      cairo_restore (canvas->cr);
    }
}
