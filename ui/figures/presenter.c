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

static int
compare_scores (const void *a, const void *b, void *data)
{
  const double *scores = data;
  const double first = scores[*(const size_t *) a], second = scores[*(const size_t *) b];

  return (first < second) - (first > second);
}

/* Puts the highest @score first, and keeps the order of ties. @score may be NULL. */
static void
sort_items (GArray *order, const PltRun *run, double (*score) (const PltRun *run, size_t item))
{
  g_autofree double *scores = g_new (double, order->len);

  for (size_t i = 0; i < order->len; i++)
    scores[i] = score != NULL ? score (run, i) : 0;
  g_array_sort_with_data (order, compare_scores, scores);
}

static GArray *
order_items (const PltRun *run, bool by_priority)
{
  const PltItems *items = plt_presenter_for (run->record->kind)->items;
  GArray *order = g_array_new (false, false, sizeof (size_t));

  if (items == NULL)
    return order;
  for (size_t i = 0, n_items = items->count (run); i < n_items; i++)
    g_array_append_val (order, i);
  if (by_priority)
    sort_items (order, run, items->priority);
  sort_items (order, run, items->concern);
  return order;
}

GArray *
plt_presenter_order_items (const PltRun *run)
{
  return order_items (run, false);
}

GArray *
plt_presenter_prioritise_items (const PltRun *run)
{
  return order_items (run, true);
}

char *
plt_presenter_name_chosen (const PltRun *run, size_t n_chosen)
{
  const PltItems *items = plt_presenter_for (run->record->kind)->items;

  return items != NULL && items->count (run) > n_chosen
             ? g_strdup_printf (_ (items->chosen_format), n_chosen, items->count (run))
             : NULL;
}
