#include "figures/nmf/groups.h"

#include "base/format.h"
#include "figures/nmf/items.h"
#include "nmf/groups.h"

#include <glib/gi18n.h>

#define MAX_PANELS 6

static size_t
count_groupings (const PltSelection *selection)
{
  return plt_nmf_count_groupings (selection->run);
}

static const char *
name_grouping (const PltSelection *selection, size_t grouping)
{
  return plt_nmf_grouping_name (selection->run, grouping);
}

static double
measure_grouping (const PltSelection *selection, size_t grouping, size_t column)
{
  return (double) plt_nmf_count_groups (selection->run, grouping);
}

static char *
write_grouping (const PltSelection *selection, size_t grouping, size_t column)
{
  return g_strdup (column == 0
                       ? name_grouping (selection, grouping)
                       : plt_format_whole (measure_grouping (selection, grouping, column)).text);
}

const PltList plt_nmf_grouping_list = {
  .key = "annotations",
  .title = N_ ("Groups"),
  .label = N_ ("Annotation"),
  .count = count_groupings,
  .name = name_grouping,
  .columns = (const PltItemColumn[]){ { .heading = N_ ("Annotation") },
                                      { N_ ("Groups"), .is_number = true, .is_brief = true },
                                      { NULL } },
  .cell = write_grouping,
  .value = measure_grouping,
};

static void
add_groups (PltFigure *figure, const PltRun *run, size_t item, size_t grouping,
            const size_t *components, size_t n_components)
{
  g_auto (PltNmfGroups) groups = plt_nmf_groups (run, grouping);
  g_autofree double *shares =
      plt_nmf_share_by_group (&groups, plt_nmf_item_result (run, item, PLT_NMF_FACTOR_H));
  PltPanel *panel = plt_figure_add_panel (
      figure, NULL, &(PltAxisSpec){ .title = _ ("Mean share"), .limits = { 0, 1 } },
      &(PltAxisSpec){ .title = groups.name, .labels = groups.names, .downwards = true });

  for (const size_t *k = components; k < components + n_components; k++)
    plt_panel_add_bars (panel,
                        &(PltBarsSpec){ .name = plt_nmf_component_name (run, item, *k),
                                        .n_bars = groups.n_groups,
                                        .at = { .step = 1 },
                                        .length = { .values = shares + *k * groups.n_groups },
                                        .colour = (int32_t) *k,
                                        .horizontal = true,
                                        .stacked = true });
}

static bool
has_groups (const PltRun *run, size_t item)
{
  return plt_nmf_count_groupings (run) > 0
         && plt_nmf_item_result (run, item, PLT_NMF_FACTOR_H) != NULL;
}

PltFigure *
plt_nmf_draw_groups (const PltRun *run, size_t item)
{
  if (!has_groups (run, item))
    return NULL;

  const size_t n = plt_nmf_count_groupings (run);
  g_autoptr (GArray) shown = plt_nmf_list_shown (run, item);
  g_autofree char *note = g_strdup_printf (_ ("The first %d of %zu annotations."), MAX_PANELS, n);
  PltFigure *figure = plt_nmf_figure_new (run, item, _ ("Shares by group"), n > 2 ? 2 : 1);

  for (size_t grouping = 0; grouping < MIN (n, MAX_PANELS); grouping++)
    add_groups (figure, run, item, grouping, (const size_t *) shown->data, shown->len);
  plt_figure_set_note (figure, n > MAX_PANELS ? note : NULL);
  return figure;
}

static PltFigure *
draw_by_picked (const PltSelection *selection, bool is_of_picked)
{
  const PltRun *run = selection->run;
  const size_t item = plt_nmf_picked_item (selection);
  if (!has_groups (run, item))
    return NULL;

  const size_t grouping = plt_selection_first (selection, PLT_NMF_LIST_GROUPINGS);
  const PltPicks *picks = &selection->picks[PLT_NMF_LIST_COMPONENTS];
  const char *name = plt_nmf_grouping_name (run, grouping);
  g_autoptr (GArray) shown = plt_nmf_list_shown (run, item);
  g_autofree char *title =
      is_of_picked && picks->n_items == 1 ? g_strdup_printf (
          _ ("Share of %s by %s"), plt_nmf_component_name (run, item, picks->items[0]), name)
                                          : g_strdup_printf (_ ("Shares by %s"), name);
  PltFigure *figure = plt_nmf_figure_new (run, item, title, 1);

  add_groups (figure, run, item, grouping, is_of_picked ? picks->items : (size_t *) shown->data,
              is_of_picked ? picks->n_items : shown->len);
  return figure;
}

PltFigure *
plt_nmf_draw_picked_groups (const PltSelection *selection)
{
  return draw_by_picked (selection, false);
}

PltFigure *
plt_nmf_draw_group_presence (const PltSelection *selection)
{
  return draw_by_picked (selection, true);
}
