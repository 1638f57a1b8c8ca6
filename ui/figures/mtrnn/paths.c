#include "figures/mtrnn/paths.h"

#include "figures/mtrnn/channels.h"
#include "figures/mtrnn/pages.h"
#include "figures/mtrnn/shown.h"

#include <glib/gi18n.h>

#define MOST_ON_PAGE 12

/* Ranges that differ by more are unlikely to have one unit. */
#define MOST_ASPECT 4

/* Coordinates and like ranges are drawn to one scale, so that a shape is true. */
static PltPanel *
add_plane (PltFigure *figure, const char *title, const PltShown *shown, const PltProjection *plane)
{
  char *const *names = shown->recall.outputs->column_names;
  const char *x = names[plane->x], *y = names[plane->y];
  g_autofree char *change = g_strdup_printf (_ ("Change of %s in a step"), y);
  PltPanel *panel =
      plt_figure_add_panel (figure, title, &(PltAxisSpec){ .title = x },
                            &(PltAxisSpec){ .title = plane->y_is_change ? change : y });
  const double aspect = plt_range_length (plt_shown_range (shown, plane->y))
                        / plt_range_length (plt_shown_range (shown, plane->x));

  if (plt_channels_are_coordinates (x, y)
      || (!plane->y_is_change && aspect <= MOST_ASPECT && aspect >= 1.0 / MOST_ASPECT))
    plt_panel_keep_aspect (panel);
  return panel;
}

size_t
plt_paths_count_pages (const PltRun *run, size_t item)
{
  return plt_channel_list.count (PLT_NO_PICKS (run)) >= 2
             ? plt_count_pages (plt_sequence_list_count (PLT_NO_PICKS (run)), MOST_ON_PAGE)
             : 0;
}

static PltProjection
usual_plane (const PltRun *run)
{
  const PltPicks picks = plt_list_pick_at_first (&plt_channel_list, PLT_NO_PICKS (run));

  return picks.n_items >= 2 ? (PltProjection){ .x = picks.items[0], .y = picks.items[1] }
                            : (PltProjection){ .x = 0, .y = 1 };
}

static void
add_path (PltFigure *figure, const PltShown *shown, size_t index, const PltProjection *plane)
{
  const PltShownSequence *sequence = &shown->sequences[index];
  g_autofree char *title =
      g_strdup_printf (sequence->is_held_out ? _ ("%s (held out)") : "%s", sequence->name);
  PltPanel *panel = add_plane (figure, title, shown, plane);

  if (index == 0)
    plt_shown_add_legend (shown, panel);
  plt_shown_draw_alone (shown, index, plane, panel);
  plt_stretch_mark_start (
      sequence->output, plane,
      (PltLineSpec){ .name = _ ("Start"), .subject = sequence->name, .colour = PLT_COLOUR_NEUTRAL },
      panel);
}

/* @items follow each other. */
static PltFigure *
draw_paths (const PltRun *run, PltPicks items)
{
  const size_t n_all = plt_sequence_list_count (PLT_NO_PICKS (run));
  g_autoptr (PltShown) shown = plt_shown_new (run, items.items, items.n_items);

  if (shown == NULL || shown->recall.outputs->n_columns < 2)
    return NULL;

  const size_t n_panels = items.n_items;
  const PltProjection plane = usual_plane (run);
  g_autofree char *title = g_strdup_printf (_ ("%s as a path"), shown->recall.output_name);
  g_autofree char *note = g_strdup_printf (_ ("Sequences %zu to %zu of %zu."), items.items[0] + 1,
                                           items.items[0] + n_panels, n_all);
  PltFigure *figure = plt_figure_new (
      title, n_panels == 7 || n_panels == 8 ? 4 : (size_t) ceil (sqrt ((double) n_panels)));

  /* The panels are named, so a colour for each sequence would only lengthen the legend. */
  for (size_t i = 0; i < n_panels; i++)
    {
      PltShownSequence *sequence = &shown->sequences[i];

      sequence->colour = shown->groups.are_tasks ? sequence->colour : 0;
      sequence->label = shown->groups.are_tasks
                            ? shown->groups.names->pdata[shown->groups.group_of[items.items[i]]]
                            : shown->recall.output_name;
    }
  for (size_t i = 0; i < n_panels; i++)
    add_path (figure, shown, i, &plane);
  if (n_panels < n_all)
    plt_figure_set_note (figure, note);
  return figure;
}

PltFigure *
plt_paths_figure (const PltRun *run, size_t item)
{
  return draw_paths (
      run, plt_picks_between (0, MIN (plt_sequence_list_count (PLT_NO_PICKS (run)), MOST_ON_PAGE)));
}

PltFigure *
plt_paths_page (const PltRun *run, size_t item, size_t page)
{
  return draw_paths (
      run, plt_page_items (plt_sequence_list_count (PLT_NO_PICKS (run)), MOST_ON_PAGE, page));
}

PltFigure *
plt_picked_path_figure (const PltSelection *selection)
{
  g_autoptr (PltShown) shown = plt_shown_new_picked (selection);
  const PltPicks *channels = &selection->picks[PLT_CHANNEL_LIST];
  size_t moving[2], n_moving = 0;

  for (size_t i = 0; shown != NULL && i < channels->n_items && n_moving < 2; i++)
    if (plt_range_length (plt_shown_range (shown, channels->items[i])) > 0)
      moving[n_moving++] = channels->items[i];
  if (n_moving == 0)
    return NULL;

  const PltProjection plane = {
    .x = moving[0], .y = moving[n_moving - 1], .y_is_change = n_moving == 1, .is_played = true
  };
  g_autofree char *title = plt_shown_title (shown, n_moving == 2 ? _ ("Path") : _ ("Phase plane"));
  PltFigure *figure = plt_figure_new (title, 1);
  PltPanel *panel = add_plane (figure, NULL, shown, &plane);

  plt_shown_add_legend (shown, panel);
  plt_shown_draw (shown, &plane, panel);
  return figure;
}
