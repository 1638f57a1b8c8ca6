#include "plot/layout.h"

#include "plot/axis-range.h"
#include "plot/text.h"

#include <glib/gi18n.h>

/* In ems. */
#define PAPER_MARGIN 0.4
#define SCREEN_MARGIN 0.8
#define BLOCK_GAP 0.6
#define NARROWEST_PLOT 11 /* With its margins. */
#define ROOM_FOR_NAMES 4  /* Or for a colour bar. */
#define BUTTON_ROOM 5.5   /* Beside the title, on a screen. */

static void
add_sentence (GString *note, const char *sentence)
{
  if (sentence != NULL)
    g_string_append_printf (note, "%s%s", note->len > 0 ? " " : "", sentence);
}

static size_t
count_left_out (const PltLayout *layout)
{
  size_t count = 0;

  for (const PltFrame *frame = layout->frames; frame < layout->frames + layout->n_frames; frame++)
    for (size_t i = 0; i < frame->panel->series->len; i++)
      {
        const PltSeries *series = plt_panel_series (frame->panel, i);

        for (size_t axis = 0; axis < PLT_N_AXES; axis++)
          if (frame->axes[axis].scale.logarithmic
              && !plt_view_state_is_hidden (layout->state, series->name))
            count += series->extent[axis].n_not_positive;
      }
  return count;
}

static char *
write_note (const PltLayout *layout)
{
  GString *note = g_string_new (layout->figure->note);
  const size_t n_left_out = count_left_out (layout);
  bool lacks_memory = false;

  add_sentence (note, layout->figure->hint);
  if (n_left_out > 0)
    {
      g_autofree char *sentence = g_strdup_printf (
          ngettext ("%zu value at or below zero is left off the logarithmic axis.",
                    "%zu values at or below zero are left off the logarithmic axis.", n_left_out),
          n_left_out);

      add_sentence (note, sentence);
    }
  for (size_t i = 0; i < layout->n_frames; i++)
    lacks_memory |= layout->frames[i].panel->lacks_memory;
  if (lacks_memory)
    add_sentence (note, _ ("Some data is left out for lack of memory."));
  return g_string_free (note, note->len == 0);
}

static bool
shares_colours (const PltPanel *a, const PltPanel *b)
{
  return plt_panel_has_map (a) && plt_panel_has_map (b) && a->map.colours == b->map.colours
         && g_strcmp0 (a->map.name, b->map.name) == 0;
}

/* Gives the map of frame @index its scale, and a colour bar if it is the first of its name. */
static void
scale_map (PltLayout *layout, size_t index)
{
  PltFrame *frame = &layout->frames[index];
  PltColourBar bar = { .name = frame->panel->map.name, .first_frame = G_MAXSIZE };
  PltRange extent = PLT_EMPTY_RANGE;

  for (size_t i = 0; i < layout->n_frames; i++)
    {
      const PltPanel *other = plt_figure_panel (layout->figure, i);

      if (!shares_colours (frame->panel, other))
        continue;
      extent = plt_range_join (extent, other->map.extent);
      bar.first_frame = MIN (bar.first_frame, i);
      bar.last_frame = i;
      bar.column = MAX (bar.column, other->cell % layout->n_columns);
    }

  const bool is_heat = frame->panel->map.colours == PLT_MAP_HEAT;
  frame->map_range = plt_usable_range (is_heat ? plt_heat_range (extent) : extent, false);
  if (is_heat)
    frame->map_range = plt_reach_round_ends (frame->map_range);
  bar.axis.scale.range = frame->map_range;
  if (is_heat && bar.first_frame == index)
    layout->bars[layout->n_bars++] = bar;
}

/* A narrow page gets fewer columns, unless the grid itself means something, as it does with empty
 * cells or rows of pictures. */
static size_t
count_columns (const PltFigure *figure, double width_in_ems)
{
  const size_t n_wanted = CLAMP (figure->n_cells, 1, figure->n_columns);
  double needed = 0;

  for (size_t i = 0; i < figure->panels->len; i++)
    {
      const PltPanel *panel = plt_figure_panel (figure, i);
      const PltAxis *y = &panel->axes[PLT_AXIS_Y];

      if (!y->no_ticks)
        needed = MAX (needed, NARROWEST_PLOT + (y->labels != NULL ? ROOM_FOR_NAMES : 0)
                                  + (plt_panel_has_map (panel) ? ROOM_FOR_NAMES : 0));
    }
  if (needed == 0 || figure->n_cells > figure->panels->len)
    return n_wanted;

  const double n_folds = ceil ((double) n_wanted / fmax (floor (width_in_ems / needed), 1));
  return (size_t) ceil ((double) n_wanted / n_folds);
}

static void
init_frames (PltLayout *layout)
{
  layout->n_frames = layout->figure->panels->len;
  layout->frames = g_new0 (PltFrame, layout->n_frames);
  layout->bars = g_new0 (PltColourBar, layout->n_frames);
  for (size_t i = 0; i < layout->n_frames; i++)
    {
      PltFrame *frame = &layout->frames[i];

      frame->panel = plt_figure_panel (layout->figure, i);
      frame->row = frame->panel->cell / layout->n_columns;
      frame->column = frame->panel->cell % layout->n_columns;
      for (PltAxisId axis = 0; axis < PLT_N_AXES; axis++)
        frame->axes[axis].scale = plt_axis_scale (layout->figure, layout->state, i, axis);
      if (plt_panel_has_map (frame->panel))
        scale_map (layout, i);
    }
}

static double
with_gap (const PltCanvas *canvas, double height)
{
  return height > 0 ? height + BLOCK_GAP * canvas->em : 0;
}

PltLayout *
plt_layout_new (const PltFigure *figure, PltViewState *state, PltCanvas *canvas, double width,
                double height)
{
  PltLayout *layout = g_new0 (PltLayout, 1);
  const double margin = (canvas->is_screen ? SCREEN_MARGIN : PAPER_MARGIN) * canvas->em;
  const double inner_width = MAX (width - 2 * margin, 1);
  PltBox area = { margin, margin, margin + inner_width, height > 0 ? height - margin : INFINITY };

  layout->figure = plt_figure_ref ((PltFigure *) figure);
  layout->state = state;
  layout->content = area;
  layout->n_columns = count_columns (figure, inner_width / canvas->em);
  init_frames (layout);
  layout->title = plt_copy_text (state->title != NULL ? state->title : figure->title);
  layout->title_width = MAX (inner_width - (canvas->is_screen ? BUTTON_ROOM * canvas->em : 0), 1);
  layout->note = write_note (layout);

  const double note_height =
      plt_canvas_measure (canvas, layout->note, PLT_NOTE_STYLE (inner_width)).y;
  area.top += with_gap (
      canvas, plt_canvas_measure (canvas, layout->title, PLT_TITLE_STYLE (layout->title_width)).y);
  plt_legend_init (&layout->legend, canvas, figure, state, area);
  area.top += with_gap (canvas, layout->legend.height);
  area.bottom -= with_gap (canvas, note_height);

  const double bottom =
      area.top + plt_layout_place_frames (layout, canvas, area) + with_gap (canvas, note_height);
  layout->note_top = bottom - note_height;
  layout->width = width;
  layout->height = height > 0 ? height : ceil (bottom + margin);
  layout->content.bottom = layout->height - margin;
  return layout;
}

static void
clear_axis (PltAxisLayout *axis)
{
  plt_ticks_clear (&axis->ticks);
  g_free (axis->caption);
}

void
plt_layout_free (PltLayout *layout)
{
  for (size_t i = 0; i < layout->n_frames; i++)
    for (size_t axis = 0; axis < PLT_N_AXES; axis++)
      clear_axis (&layout->frames[i].axes[axis]);
  for (size_t i = 0; i < layout->n_bars; i++)
    clear_axis (&layout->bars[i].axis);
  g_free (layout->frames);
  g_free (layout->bars);
  plt_legend_clear (&layout->legend);
  g_free (layout->title);
  g_free (layout->note);
  plt_figure_free (layout->figure);
  g_free (layout);
}
