#include "figures/mtrnn/over-time.h"

#include "figures/mtrnn/channels.h"
#include "figures/mtrnn/pages.h"
#include "figures/mtrnn/shown.h"

#include <glib/gi18n.h>

/* In channels. */
#define MOST_ON_PAPER 36
#define MOST_ON_PAGE 12
#define MOST_IN_COLUMN 4
#define MOST_PICKED_PANELS 7

#define LONGEST_SIDE_NAME 7 /* In characters. A longer one goes above its panel. */
#define TRACE_HEIGHT 0.8    /* Of the distance between traces. */

static PltFigure *
start_figure (const PltShown *shown, size_t n_columns)
{
  const bool is_held_out = shown->n_sequences == 1 && shown->sequences[0].is_held_out;
  g_autofree char *title =
      plt_shown_title (shown, is_held_out ? _ ("Held out") : shown->recall.output_name);

  return plt_figure_new (title, n_columns);
}

static PltPanel *
add_time_panel (PltFigure *figure, const PltShown *shown, const char *title, const PltAxisSpec *y)
{
  const PltAxisSpec time = { .title = _ ("Step"), .whole_numbers = true, .shared = true };
  PltPanel *panel = plt_figure_add_panel (figure, title, &time, y);

  plt_panel_show_playhead (panel, 0, 1);
  if (shown->n_sequences == 1)
    plt_panel_add_span (panel, PLT_AXIS_X, 0, (double) shown->sequences[0].forecast.first,
                        _ ("Given"));
  return panel;
}

static PltFigure *
draw_panels (const PltShown *shown, const PltPicks *channels, size_t n_columns)
{
  char *const *names = shown->recall.outputs->column_names;
  PltFigure *figure = start_figure (shown, n_columns);
  bool are_above = false;

  for (size_t i = 0; i < channels->n_items; i++)
    are_above |= g_utf8_strlen (names[channels->items[i]], -1) > LONGEST_SIDE_NAME;
  are_above &= channels->n_items > 1;
  for (size_t i = 0; i < channels->n_items; i++)
    {
      const char *name = names[channels->items[i]];
      PltPanel *panel = add_time_panel (figure, shown, are_above ? name : NULL,
                                        &(PltAxisSpec){ .title = are_above ? NULL : name });

      if (i == 0)
        plt_shown_add_legend (shown, panel);
      plt_shown_draw (shown, &(PltProjection){ .y = channels->items[i], .is_over_time = true },
                      panel);
    }
  return figure;
}

/* The y axis runs downwards, as a list does, so each trace is turned over. */
static PltFigure *
draw_traces (const PltShown *shown, const PltPicks *channels)
{
  g_autofree const char **names = g_new0 (const char *, channels->n_items + 1);
  PltFigure *figure = start_figure (shown, 1);

  for (size_t i = 0; i < channels->n_items; i++)
    names[i] = shown->recall.outputs->column_names[channels->items[i]];

  PltPanel *panel =
      add_time_panel (figure, shown, NULL, &(PltAxisSpec){ .labels = names, .downwards = true });
  plt_shown_add_legend (shown, panel);
  for (size_t i = 0; i < channels->n_items; i++)
    {
      const PltRange range = plt_shown_range (shown, channels->items[i]);
      const double length = plt_range_length (range);
      const double scale = -TRACE_HEIGHT / (length > 0 ? length : 1);
      const PltProjection trace = { .y = channels->items[i],
                                    .is_over_time = true,
                                    .scale = scale,
                                    .offset = (double) i - scale * (range.low + length / 2) };

      plt_shown_draw (shown, &trace, panel);
    }
  plt_figure_set_note (figure, _ ("Each channel is scaled to its own range."));
  return figure;
}

static size_t
count_channels (const PltRun *run)
{
  return plt_channel_list.count (PLT_NO_PICKS (run));
}

/* @channels follow each other. */
static PltFigure *
draw_page (const PltRun *run, size_t sequence, PltPicks channels)
{
  g_autoptr (PltShown) shown = plt_shown_new (run, &sequence, 1);

  if (shown == NULL || channels.n_items == 0)
    return NULL;

  PltFigure *figure =
      draw_panels (shown, &channels, MIN (plt_count_pages (channels.n_items, MOST_IN_COLUMN), 3));
  g_autofree char *note =
      g_strdup_printf (_ ("Channels %zu to %zu of %zu."), channels.items[0] + 1,
                       channels.items[0] + channels.n_items, count_channels (run));

  if (channels.n_items < count_channels (run))
    plt_figure_set_note (figure, note);
  return figure;
}

PltFigure *
plt_over_time_figure (const PltRun *run, size_t sequence)
{
  return draw_page (run, sequence,
                    plt_picks_between (0, MIN (count_channels (run), MOST_ON_PAPER)));
}

size_t
plt_over_time_count_pages (const PltRun *run, size_t sequence)
{
  return plt_count_pages (count_channels (run), MOST_ON_PAGE);
}

PltFigure *
plt_over_time_page (const PltRun *run, size_t sequence, size_t page)
{
  return draw_page (run, sequence, plt_page_items (count_channels (run), MOST_ON_PAGE, page));
}

PltFigure *
plt_picked_over_time_figure (const PltSelection *selection)
{
  g_autoptr (PltShown) shown = plt_shown_new_picked (selection);
  const PltPicks *channels = &selection->picks[PLT_CHANNEL_LIST];

  if (shown == NULL || channels->n_items == 0)
    return NULL;
  return channels->n_items <= MOST_PICKED_PANELS ? draw_panels (shown, channels, 1)
                                                 : draw_traces (shown, channels);
}
