#include "figures/presenter.h"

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
compare_concern (const void *a, const void *b, void *data)
{
  const double *concerns = data;
  const double first = concerns[*(const size_t *) a], second = concerns[*(const size_t *) b];

  return (first < second) - (first > second);
}

GArray *
plt_presenter_order_items (const PltRun *run)
{
  const PltItems *items = plt_presenter_for (run->record->kind)->items;
  const size_t n_items = items != NULL ? items->count (run) : 0;
  GArray *order = g_array_new (false, false, sizeof (size_t));
  g_autofree double *concerns = g_new (double, n_items);

  for (size_t i = 0; i < n_items; i++)
    {
      g_array_append_val (order, i);
      concerns[i] = items->concern != NULL ? items->concern (run, i) : 0;
    }
  g_array_sort_with_data (order, compare_concern, concerns); /* Stable. */
  return order;
}
