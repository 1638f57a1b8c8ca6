/* Sorts draws[n] into keys[n] and positions[n]. Equal draws keep their order. */
#pragma once

#include "shared/mcmc/order.h"

typedef struct
{
  uint64_t *keys;    /* Each draw's plt_order_key(). */
  size_t *positions; /* Where it came from. */
} PltSortPairs;

#define plt_sort_draws PLT_VARIANT (plt_sort_draws)

/* Overwrites @spare, which has room for @n too. */
void plt_sort_draws (const double *draws, size_t n, PltSortPairs sorted, PltSortPairs spare);
