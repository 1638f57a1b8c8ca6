#include "figures/presenter.h"

#include <glib/gi18n.h>

#define DECLARE_PRESENTER(name) extern const PltPresenter plt_##name##_presenter;
#define LIST_PRESENTER(name) &plt_##name##_presenter,

PLT_FOR_EACH_KIND (DECLARE_PRESENTER)

const PltPresenter *
plt_presenter_for (const PltKind *kind)
{
  static const PltPresenter *const presenters[] = { PLT_FOR_EACH_KIND (LIST_PRESENTER) NULL };
  size_t index = 0;

  while (presenters[index] != NULL && plt_kinds ()[index] != kind)
    index++;
  return presenters[index];
}

const PltFigureSpec *
plt_presenter_find_figure (const PltKind *kind, const char *key)
{
  const PltPresenter *presenter = plt_presenter_for (kind);
  const PltFigureSpec *const tables[] = { presenter->figures, presenter->explored };

  for (size_t i = 0; i < G_N_ELEMENTS (tables); i++)
    for (const PltFigureSpec *spec = tables[i]; spec != NULL && spec->key != NULL; spec++)
      if (g_str_equal (spec->key, key))
        return spec;
  return NULL;
}

ptrdiff_t
plt_presenter_find_list (const PltKind *kind, const char *key)
{
  const PltList *const *lists = plt_presenter_for (kind)->lists;

  for (ptrdiff_t i = 0; i < PLT_MAX_LISTS && lists[i] != NULL; i++)
    if (g_str_equal (lists[i]->key, key))
      return i;
  return -1;
}

void
plt_presenter_reset_picks (PltSelection *selection, size_t first)
{
  const PltList *const *lists = plt_presenter_for (selection->run->record->kind)->lists;

  for (size_t i = first; i < PLT_MAX_LISTS && lists[i] != NULL; i++)
    selection->picks[i] = plt_list_pick_at_first (lists[i], selection);
}

PltSelection
plt_presenter_select (const PltRun *run)
{
  const PltPresenter *presenter = plt_presenter_for (run->record->kind);
  PltSelection selection = { .run = run };

  if (presenter->front_list != NULL)
    selection.front = presenter->front_list (run);
  plt_presenter_reset_picks (&selection, 0);
  return selection;
}

PltFigure *
plt_presenter_build_picked (const PltFigureSpec *spec, const PltSelection *selection)
{
  if (spec->build_picked != NULL)
    return spec->build_picked (selection);
  if (spec->per_item && selection->picks[0].n_items == 0)
    return NULL;
  return spec->build (selection->run, spec->per_item ? plt_selection_first (selection, 0) : 0);
}

static const PltList *
first_list (const PltRun *run)
{
  return plt_presenter_for (run->record->kind)->lists[0];
}

GArray *
plt_presenter_order_items (const PltRun *run)
{
  return plt_list_order (first_list (run), PLT_NO_PICKS (run));
}

GArray *
plt_presenter_prioritise_items (const PltRun *run)
{
  return plt_list_prioritise (first_list (run), PLT_NO_PICKS (run));
}

char *
plt_presenter_name_chosen (const PltRun *run, size_t n_chosen)
{
  const size_t n_items = first_list (run)->count (PLT_NO_PICKS (run));

  return n_items > n_chosen
             ? g_strdup_printf (_ (first_list (run)->chosen_format), n_chosen, n_items)
             : NULL;
}
