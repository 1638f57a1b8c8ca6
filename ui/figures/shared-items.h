/* The items, such as variables, that several runs of one kind have in common. Runs are added one at
 * a time, so that they need not all be in memory. One thread at a time. */
#pragma once

#include "figures/presenter.h"

typedef struct PltSharedItems PltSharedItems;

PltSharedItems *plt_shared_items_new (void);
void plt_shared_items_free (PltSharedItems *items);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (PltSharedItems, plt_shared_items_free)

void plt_shared_items_add (PltSharedItems *items, const PltRun *run);

typedef struct
{
  char *id, *name;
  size_t n_runs;
} PltSharedItem;

/* Returns: (transfer container): each PltSharedItem, those of the most runs first, and then by the
 * priority that the first run to have them gave them. */
GPtrArray *plt_shared_items_list (const PltSharedItems *items);

/* Returns: (transfer full): the indices, as size_t, of the first run's items in that order. */
GArray *plt_order_shared_items (const PltRun *const *runs, size_t n_runs);
