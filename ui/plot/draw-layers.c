#include "plot/draw-layers.h"

#include "plot/draw-line.h"
#include "plot/draw-regions.h"
#include "plot/draw-shapes.h"

/* Lines count as dense when there are this many and they have this many samples between them. */
#define DENSE_LINES 16
#define DENSE_SAMPLES 6000

static void
draw_regions (PltCanvas *canvas, const PltFrame *frame, const PltViewState *state)
{
  for (size_t i = 0; i < frame->panel->regions->len; i++)
    {
      const PltRegions *regions = g_ptr_array_index (frame->panel->regions, i);

      for (size_t level = regions->n_levels; level-- > 0;)
        if (!plt_view_state_is_hidden (state, regions->names[level]))
          plt_draw_region (canvas, frame, regions, level);
    }
}

static bool
is_plain_line (const PltSeries *series, bool faint)
{
  return series->look.shape == PLT_SHAPE_LINE && series->look.faint == faint && !series->look.marked
         && !series->diverged;
}

/* Takes the faint lines, or the others, out of @waiting and draws them, if they are dense. Lines
 * in named rows crowd only those of their own row. */
static void
draw_if_dense (PltCanvas *canvas, const PltFrame *frame, GPtrArray *waiting, bool faint)
{
  const GPtrArray *rows = frame->panel->axes[PLT_AXIS_Y].labels;
  GQueue dense = G_QUEUE_INIT;
  size_t n_lines = 0, n_samples = 0;

  for (size_t i = 0; i < waiting->len; i++)
    if (waiting->pdata[i] != NULL && is_plain_line (waiting->pdata[i], faint))
      {
        n_lines++;
        n_samples += ((const PltSeries *) waiting->pdata[i])->n_points;
      }
  if (n_lines < DENSE_LINES * (rows != NULL ? MAX (rows->len, 1) : 1) || n_samples < DENSE_SAMPLES)
    return;
  for (size_t i = 0; i < waiting->len; i++)
    if (waiting->pdata[i] != NULL && is_plain_line (waiting->pdata[i], faint))
      g_queue_push_tail (&dense, g_steal_pointer (&waiting->pdata[i]));
  plt_draw_dense_lines (canvas, frame, &dense);
}

static void
draw_series (PltCanvas *canvas, const PltFrame *frame, PltViewState *state, PltSeries *series)
{
  PltLook look = series->look;

  look.faint |= plt_view_state_smooth (state, series) != NULL;
  if (look.shape == PLT_SHAPE_LINE)
    plt_draw_line (canvas, frame, series, look);
  else
    plt_draw_shapes (canvas, frame, series);
}

void
plt_draw_layers (PltCanvas *canvas, const PltFrame *frame, PltViewState *state)
{
  g_autoptr (GPtrArray) waiting = g_ptr_array_new ();
  g_autoptr (GPtrArray) means = g_ptr_array_new ();

  for (size_t i = 0; i < frame->panel->series->len; i++)
    {
      PltSeries *series = plt_panel_series (frame->panel, i);

      if (plt_view_state_is_hidden (state, series->name))
        continue;
      g_ptr_array_add (waiting, series);
      g_ptr_array_add (means, (PltSeries *) plt_view_state_smooth (state, series));
    }

  cairo_save (canvas->cr);
  plt_canvas_add_box (canvas, frame->box);
  cairo_clip (canvas->cr);
  draw_regions (canvas, frame, state);
  draw_if_dense (canvas, frame, waiting, true);
  draw_if_dense (canvas, frame, waiting, false);
  for (size_t i = 0; i < waiting->len; i++)
    if (waiting->pdata[i] != NULL)
      draw_series (canvas, frame, state, waiting->pdata[i]);
  for (size_t i = 0; i < means->len; i++)
    if (means->pdata[i] != NULL)
      plt_draw_line (canvas, frame, means->pdata[i], ((const PltSeries *) means->pdata[i])->look);
  cairo_restore (canvas->cr);
}
