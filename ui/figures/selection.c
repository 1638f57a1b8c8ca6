#include "figures/selection.h"

#include <math.h>
#include <string.h>

typedef double (*ScoreFunc) (const PltSelection *selection, size_t item);

ptrdiff_t
plt_picks_find (const PltPicks *picks, size_t item)
{
  for (size_t i = 0; i < picks->n_items; i++)
    if (picks->items[i] == item)
      return (ptrdiff_t) i;
  return -1;
}

void
plt_picks_add (PltPicks *picks, size_t item)
{
  if (picks->n_items < PLT_MAX_PICKS && plt_picks_find (picks, item) < 0)
    picks->items[picks->n_items++] = item;
}

void
plt_picks_remove (PltPicks *picks, size_t item)
{
  const ptrdiff_t place = plt_picks_find (picks, item);

  if (place < 0)
    return;
  picks->n_items--;
  memmove (picks->items + place, picks->items + place + 1,
           (picks->n_items - (size_t) place) * sizeof *picks->items);
}

const char *
plt_list_id (const PltList *list, const PltSelection *selection, size_t item)
{
  return list->id != NULL ? list->id (selection, item) : list->name (selection, item);
}

ptrdiff_t
plt_list_find (const PltList *list, const PltSelection *selection, const char *text)
{
  const size_t n_items = list->count (selection);

  for (size_t item = 0; list->id != NULL && item < n_items; item++)
    if (g_str_equal (list->id (selection, item), text))
      return (ptrdiff_t) item;
  for (size_t item = 0; item < n_items; item++)
    if (g_str_equal (list->name (selection, item), text))
      return (ptrdiff_t) item;
  return -1;
}

static int
compare_scores (const void *a, const void *b, void *data)
{
  const double *scores = data;
  const double first = scores[*(const size_t *) a], second = scores[*(const size_t *) b];

  if (isnan (first) || isnan (second))
    return (isnan (first) != 0) - (isnan (second) != 0);
  return (first < second) - (first > second);
}

void
plt_sort_items (GArray *order, const double *scores)
{
  g_array_sort_with_data (order, compare_scores, (void *) scores);
}

/* @score may be NULL. */
static void
sort_by (GArray *order, const PltSelection *selection, ScoreFunc score)
{
  if (score == NULL)
    return;

  g_autofree double *scores = g_new (double, order->len);
  for (size_t item = 0; item < order->len; item++)
    scores[item] = score (selection, item);
  plt_sort_items (order, scores);
}

static GArray *
order_items (const PltList *list, const PltSelection *selection, ScoreFunc among_equals)
{
  GArray *order = g_array_new (false, false, sizeof (size_t));

  for (size_t item = 0, n_items = list->count (selection); item < n_items; item++)
    g_array_append_val (order, item);
  sort_by (order, selection, among_equals);
  sort_by (order, selection, list->concern);
  return order;
}

GArray *
plt_list_order (const PltList *list, const PltSelection *selection)
{
  return order_items (list, selection, list->weight);
}

GArray *
plt_list_prioritise (const PltList *list, const PltSelection *selection)
{
  return order_items (list, selection, list->priority);
}

PltPicks
plt_list_pick_at_first (const PltList *list, const PltSelection *selection)
{
  PltPicks picks = { 0 };

  if (list->count (selection) == 0)
    return picks;
  if (list->pick_at_first != NULL)
    list->pick_at_first (selection, &picks);
  else if (list->preferred != NULL)
    plt_picks_add (&picks, list->preferred (selection));
  if (picks.n_items == 0)
    {
      g_autoptr (GArray) order = plt_list_order (list, selection);

      plt_picks_add (&picks, g_array_index (order, size_t, 0));
    }
  return picks;
}
