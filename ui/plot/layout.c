#include "plot/layout.h"

#include "plot/axis-range.h"
#include "plot/layout-private.h"
#include "plot/text.h"

#include <glib/gi18n.h>

/* In ems. */
#define PAPER_MARGIN 0.4
#define SCREEN_MARGIN 0.8
#define BLOCK_GAP 0.6
#define NARROWEST_PLOT 11       /* With its margins. */
#define NARROWEST_OF_SEVERAL 13 /* In a montage, whose margins are those of its deepest plot. */
#define ROOM_FOR_NAMES 4        /* Or for a colour bar. */
#define BUTTON_ROOM 7.7         /* Beside the title, on a screen. */
#define TITLE_GAP 1.3           /* Before a legend on its line. */
#define LETTER_GAP 0.6
#define USUAL_MARGINS 6 /* Around the frames, before they are measured. */
#define LEGEND_INSET 0.5

/* Shares of the width. */
#define WIDEST_SIDE_LEGEND 0.4
#define DEEPEST_INDENT 0.3 /* Of a lettered plot's text, to stand in line with its frames. */

/* A layout while it is being made. */
typedef struct
{
  PltLayout *layout;
  PltCanvas *canvas;
  PltBox area; /* What the text has left for the frames and their margins. */
  double indent;
  double below; /* From the bottom of the area to that of the page. */
  PltLegendPlace legend;
  PltXY legend_corner; /* If it is above the frames. */
} Page;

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
  const PltPlotStyle *style = &layout->state->style;

  if (style->hides_footnotes)
    return NULL;

  GString *note = g_string_new (layout->figure->note);
  const size_t n_left_out = count_left_out (layout);
  bool lacks_memory = false;

  if (!style->hides_hints)
    add_sentence (note, layout->figure->hint);
  if (style->legend == PLT_LEGEND_NONE && layout->state->smoothing > 0)
    {
      g_autofree char *sentence = g_strdup_printf (_ ("Smoothed by a moving mean of %zu points."),
                                                   layout->state->smoothing);

      add_sentence (note, sentence);
    }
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
  frame->map_range = is_heat ? plt_heat_scale (extent) : plt_usable_range (extent, false);
  if (plt_range_length (frame->panel->map.chosen) > 0)
    frame->map_range = plt_usable_range (frame->panel->map.chosen, false);
  frame->colour_map = layout->state->style.colour_map;
  bar.axis.scale.range = frame->map_range;
  if (is_heat && bar.first_frame == index)
    layout->bars[layout->n_bars++] = bar;
}

/* A narrow page gets fewer columns, unless the grid itself means something, as it does with empty
 * cells or rows of pictures. */
static size_t
count_columns (const PltFigure *figure, const PltViewState *state, double width_in_ems)
{
  const double narrowest = state->is_one_of_several ? NARROWEST_OF_SEVERAL : NARROWEST_PLOT;
  const size_t n_wanted = CLAMP (figure->n_cells, 1, figure->n_columns);
  double needed = 0;

  for (size_t i = 0; i < figure->panels->len; i++)
    {
      const PltPanel *panel = plt_figure_panel (figure, i);
      const PltAxis *y = &panel->axes[PLT_AXIS_Y];

      if (!y->no_ticks)
        needed = MAX (needed, narrowest + (y->labels != NULL ? ROOM_FOR_NAMES : 0)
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

static PltBox
box_at (PltXY corner, PltXY size)
{
  return (PltBox){ corner.x, corner.y, corner.x + size.x, corner.y + size.y };
}

/* Beside a letter, which is bold, the title is not. Returns: the bottom of the two. */
static double
place_title (const Page *page)
{
  PltLayout *layout = page->layout;
  PltCanvas *canvas = page->canvas;
  const PltViewState *state = layout->state;
  const char *usual = state->style.hides_title ? NULL : layout->figure->title;
  const PltXY letter = plt_canvas_measure (canvas, state->letter, PLT_LETTER_STYLE);
  PltXY corner = { page->area.left, page->area.top };

  if (state->letter != NULL)
    {
      corner.x += fmax (letter.x + LETTER_GAP * canvas->em, page->indent);
      corner.y += 0.8 * (letter.y - canvas->line_height); /* Onto the letter's baseline. */
    }

  const double width =
      MAX (page->area.right - corner.x - (canvas->is_screen ? BUTTON_ROOM * canvas->em : 0), 1);
  layout->title = plt_copy_text (state->title != NULL ? state->title : usual);
  layout->title_style = PLT_TITLE_STYLE (width);
  if (state->letter != NULL)
    layout->title_style = (PltTextStyle){ .max_width = width, .max_lines = 3 };
  layout->title_box =
      box_at (corner, plt_canvas_measure (canvas, layout->title, layout->title_style));
  return fmax (page->area.top + letter.y, layout->title_box.bottom);
}

/* Whether the legend, as a column, fits the empty cells at the top right of the grid. */
static bool
fits_empty_corner (const Page *page)
{
  const PltLayout *layout = page->layout;
  const PltBox area = page->area;
  const double em = page->canvas->em, n = (double) layout->n_columns;
  const PltXY cell = { (area.right - area.left - USUAL_MARGINS * em) / n,
                       (area.bottom - area.top - USUAL_MARGINS * em) / n };
  const PltXY size = plt_legend_size (&layout->legend);
  const double n_rows = ceil ((size.y + em) / fmin (cell.x, cell.y));
  const double first_column = n - ceil ((size.x + em) / cell.x);

  for (const PltFrame *frame = layout->frames; frame < layout->frames + layout->n_frames; frame++)
    if ((double) frame->row < n_rows && (double) frame->column >= first_column)
      return false;
  return cell.x > 0 && cell.y > 0 && n_rows < n;
}

/* Gives the legend its shape, and takes its room from the area. */
static void
make_room_for_legend (Page *page)
{
  PltLayout *layout = page->layout;
  PltCanvas *canvas = page->canvas;
  PltLegend *legend = &layout->legend;
  const double width = page->area.right - page->area.left;

  plt_legend_init (legend, canvas, layout->figure, layout->state);
  page->legend = layout->state->style.legend;
  if (page->legend == PLT_LEGEND_AUTO && !canvas->is_screen
      && layout->figure->n_cells > layout->n_frames)
    {
      plt_legend_stack (legend, canvas, width);
      if (fits_empty_corner (page))
        page->legend = PLT_LEGEND_TOP_RIGHT;
    }
  if (page->legend == PLT_LEGEND_AUTO)
    page->legend = PLT_LEGEND_ABOVE;

  if (page->legend == PLT_LEGEND_ABOVE || page->legend == PLT_LEGEND_BELOW)
    plt_legend_spread (legend, canvas, width - page->indent);
  else if (page->legend == PLT_LEGEND_RIGHT)
    plt_legend_stack (legend, canvas, WIDEST_SIDE_LEGEND * width);
  else
    plt_legend_stack (legend, canvas, width - USUAL_MARGINS * canvas->em);

  const PltXY size = plt_legend_size (legend);
  if (page->legend == PLT_LEGEND_BELOW)
    page->below += with_gap (canvas, size.y);
  if (page->legend == PLT_LEGEND_RIGHT)
    page->area.right -= with_gap (canvas, size.x);
}

/* @around holds the frames with the margins that they need. */
static void
place_legend (const Page *page, PltBox frames, PltBox around)
{
  PltLegend *legend = &page->layout->legend;
  const PltXY size = plt_legend_size (legend);
  const double gap = BLOCK_GAP * page->canvas->em, left = page->area.left + page->indent;
  const PltBox inside = plt_box_grow (frames, -LEGEND_INSET * page->canvas->em);
  const PltXY corners[] = {
    [PLT_LEGEND_ABOVE] = page->legend_corner,
    [PLT_LEGEND_BELOW] = { left, around.bottom + gap },
    [PLT_LEGEND_RIGHT] = { around.right + gap, frames.top },
    [PLT_LEGEND_TOP_LEFT] = { inside.left, inside.top },
    [PLT_LEGEND_TOP_RIGHT] = { inside.right - size.x, inside.top },
    [PLT_LEGEND_BOTTOM_LEFT] = { inside.left, inside.bottom - size.y },
    [PLT_LEGEND_BOTTOM_RIGHT] = { inside.right - size.x, inside.bottom - size.y },
    [PLT_LEGEND_NONE] = { 0, 0 },
  };

  plt_legend_move (legend, corners[page->legend]);
  legend->has_backing = page->legend >= PLT_LEGEND_TOP_LEFT;
  if (page->legend >= PLT_LEGEND_RIGHT)
    {
      page->layout->is_cramped[PLT_AXIS_Y] |= size.y > frames.bottom - frames.top;
      page->layout->is_cramped[PLT_AXIS_X] |= legend->box.left < frames.left && size.x > 0;
    }
}

/* On a screen, a legend of one entry is not worth a line. Returns: whether it fits there. */
static bool
place_legend_after_title (Page *page)
{
  const PltLayout *layout = page->layout;
  const PltBox title = layout->title_box;
  const PltXY size = plt_legend_size (&layout->legend);
  const double left = title.right + TITLE_GAP * page->canvas->em;

  page->legend_corner = (PltXY){ left, (title.top + title.bottom - size.y) / 2 };
  return page->canvas->is_screen && layout->title != NULL && layout->legend.entries->len == 1
         && left + size.x <= title.left + layout->title_style.max_width;
}

/* Places the text above the frames, and measures that below them. */
static void
make_room_for_text (Page *page, double height)
{
  PltLayout *layout = page->layout;
  PltCanvas *canvas = page->canvas;
  const double top = page->area.top, left = page->area.left + page->indent;
  const double title_height = place_title (page) - top;

  layout->note = write_note (layout);
  layout->note_box =
      box_at ((PltXY){ left, 0 },
              plt_canvas_measure (canvas, layout->note, PLT_NOTE_STYLE (page->area.right - left)));
  page->below += with_gap (canvas, layout->note_box.bottom);
  page->area.top += layout->state->letter != NULL ? title_height + BLOCK_GAP * canvas->em / 2
                                                  : with_gap (canvas, title_height);
  page->area.bottom = height > 0 ? height - page->below : INFINITY;
  make_room_for_legend (page);
  page->area.bottom = height > 0 ? height - page->below : INFINITY;
  if (page->legend != PLT_LEGEND_ABOVE || place_legend_after_title (page))
    return;

  /* A letter with no title has room for the legend beside it. */
  const double letter_width =
      plt_canvas_measure (canvas, layout->state->letter, PLT_LETTER_STYLE).x;
  const double legend_height = with_gap (canvas, plt_legend_size (&layout->legend).y);
  const bool is_beside = layout->title == NULL && page->indent > letter_width + canvas->em;
  page->legend_corner = (PltXY){ left, is_beside ? top : page->area.top };
  page->area.top = fmax (page->area.top, page->legend_corner.y + legend_height);
}

PltLayout *
plt_layout_new_aligned (const PltFigure *figure, PltViewState *state, PltCanvas *canvas, PltXY size,
                        PltBox insets)
{
  PltLayout *layout = g_new0 (PltLayout, 1);
  const double margin = (canvas->is_screen ? SCREEN_MARGIN : PAPER_MARGIN) * canvas->em;
  const double inner_width = MAX (size.x - 2 * margin, 1), indent = insets.left - margin;
  const bool is_indented =
      state->letter != NULL && indent > 0 && indent < DEEPEST_INDENT * inner_width;
  Page page = { .layout = layout,
                .canvas = canvas,
                .area = { margin, margin, margin + inner_width, INFINITY },
                .indent = is_indented ? indent : 0,
                .below = margin };

  layout->figure = plt_figure_ref ((PltFigure *) figure);
  layout->state = state;
  layout->content = page.area;
  layout->n_columns = count_columns (figure, state, inner_width / canvas->em);
  init_frames (layout);
  make_room_for_text (&page, size.y);

  const PltBox taken = { page.area.left, page.area.top, size.x - page.area.right, page.below };
  PltBox margins = { insets.left - taken.left, insets.top - taken.top, insets.right - taken.right,
                     insets.bottom - taken.bottom };
  const PltBox frames = plt_layout_place_frames (layout, canvas, page.area, &margins);
  const PltBox around = { frames.left - margins.left, frames.top - margins.top,
                          frames.right + margins.right, frames.bottom + margins.bottom };

  layout->insets = (PltBox){ taken.left + margins.left, taken.top + margins.top,
                             taken.right + margins.right, taken.bottom + margins.bottom };
  layout->frames_height = frames.bottom - frames.top;
  place_legend (&page, frames, around);
  layout->note_box.top = around.bottom + page.below - margin - layout->note_box.bottom;
  layout->note_box.bottom += layout->note_box.top;
  layout->width = size.x;
  layout->height = size.y > 0 ? size.y : ceil (around.bottom + page.below);
  layout->content.bottom = layout->height - margin;
  return layout;
}

PltLayout *
plt_layout_new (const PltFigure *figure, PltViewState *state, PltCanvas *canvas, double width,
                double height)
{
  return plt_layout_new_aligned (figure, state, canvas, (PltXY){ width, height }, (PltBox){ 0 });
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
