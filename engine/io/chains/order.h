/* Works out which rows of a file belong to which chain, and in what order, from the file's counter
 * columns (iteration, step, draw). */
#pragma once

#include "io/chains/reader.h"

/* One chain: the @length entries of PltRowOrder.rows from @first on. */
typedef struct
{
  const char *name; /* Its value in the chain column, or NULL. */
  size_t first, length;
} PltChainSpan;

typedef struct
{
  size_t *rows;  /* Of the file, chain after chain. */
  GArray *spans; /* Of PltChainSpan, rising. None is empty. */
} PltRowOrder;

/* Settles which of the file's possible counters count, and makes variables of the others. Sorts
 * rows that are out of order, starts a new chain where the counter starts again, and drops the rows
 * that a resumed run wrote again. @has_counter: whether a column with a name counts. */
bool plt_row_order_apply_counters (PltRowOrder *order, PltChainFile *file, bool *has_counter,
                                   GError **error);
