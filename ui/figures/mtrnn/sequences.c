#include "figures/mtrnn/sequences.h"

#include "base/format.h"
#include "figures/mtrnn/recall.h"
#include "figures/mtrnn/tasks.h"

/* More lines than this hide each other in a small plot. */
#define MOST_FIRST_PICKS 4

size_t
plt_sequence_list_count (const PltSelection *selection)
{
  const PltMatrix *sequences = plt_recall_of (selection->run).sequences;

  return sequences != NULL ? sequences->n_rows : 0;
}

const char *
plt_sequence_list_name (const PltSelection *selection, size_t item)
{
  return plt_matrix_label (plt_recall_of (selection->run).sequences, item);
}

bool
plt_sequence_list_has_tasks (const PltSelection *selection)
{
  if (plt_sequence_list_count (selection) == 0)
    return false;

  g_auto (PltSequenceGroups) groups =
      plt_group_sequences (plt_recall_of (selection->run).sequences);
  return groups.are_tasks;
}

/* Adds the first held-out sequence in @order, unless one is picked. */
static void
include_held_out (PltPicks *picks, const PltRecall *recall, const GArray *order)
{
  for (size_t i = 0; i < picks->n_items; i++)
    if (plt_recall_is_held_out (recall, picks->items[i]))
      return;
  for (size_t i = 0; i < order->len; i++)
    if (plt_recall_is_held_out (recall, g_array_index (order, size_t, i)))
      {
        plt_picks_add (picks, g_array_index (order, size_t, i));
        return;
      }
}

void
plt_sequence_list_pick_at_first (const PltSelection *selection, PltPicks *picks)
{
  const PltRecall recall = plt_recall_of (selection->run);
  g_auto (PltSequenceGroups) groups = plt_group_sequences (recall.sequences);
  g_autoptr (GArray) order = plt_presenter_order_items (selection->run);
  g_autofree bool *is_taken = g_new0 (bool, groups.names->len);

  for (size_t i = 0; i < order->len && picks->n_items < MOST_FIRST_PICKS; i++)
    {
      const size_t item = g_array_index (order, size_t, i);

      if (!is_taken[groups.group_of[item]])
        plt_picks_add (picks, item);
      is_taken[groups.group_of[item]] = true;
    }
  include_held_out (picks, &recall, order);
}

size_t
plt_sequence_list_count_steps (const PltSelection *selection)
{
  const PltRecall recall = plt_recall_of (selection->run);
  const PltPicks *picks = &selection->picks[PLT_SEQUENCE_LIST];
  size_t n_steps = 0;

  for (size_t i = 0; i < picks->n_items; i++)
    n_steps = MAX (n_steps, plt_recall_count_steps (&recall, picks->items[i]));
  return n_steps;
}

bool
plt_sequence_list_follow (PltSelection *selection, const PltHit *hit)
{
  const PltMatrix *sequences = plt_recall_of (selection->run).sequences;
  uint32_t item = 0;

  if (hit->subject == NULL || sequences == NULL
      || !g_ptr_array_find_with_equal_func (sequences->row_labels, hit->subject, g_str_equal,
                                            &item))
    return false;
  selection->picks[PLT_SEQUENCE_LIST] = (PltPicks){ 1, { item } };
  selection->front = PLT_SEQUENCE_LIST;
  selection->step = hit->index;
  return true;
}

char *
plt_format_error_cell (double percent)
{
  return g_strdup (plt_format_fixed (percent, 2).text);
}
