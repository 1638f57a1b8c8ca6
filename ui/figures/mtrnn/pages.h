/* Cuts more panels than a figure has room for into pages of nearly one length. */
#pragma once

#include "figures/selection.h"

static inline size_t
plt_count_pages (size_t n_items, size_t most_on_page)
{
  return (n_items + most_on_page - 1) / most_on_page;
}

/* Returns: the items from @first up to @end. */
static inline PltPicks
plt_picks_between (size_t first, size_t end)
{
  PltPicks picks = { 0 };

  for (size_t item = first; item < end; item++)
    plt_picks_add (&picks, item);
  return picks;
}

/* Is empty beyond the last page. */
static inline PltPicks
plt_page_items (size_t n_items, size_t most_on_page, size_t page)
{
  const size_t n_pages = plt_count_pages (n_items, most_on_page);
  const size_t length = n_pages > 0 ? plt_count_pages (n_items, n_pages) : 0;

  return plt_picks_between (page * length, MIN ((page + 1) * length, n_items));
}
