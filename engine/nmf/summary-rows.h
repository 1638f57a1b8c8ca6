/* Rows of a table that are no features: totals, and the reads that a counter gave to no gene. */
#pragma once

#include "io/bytes/reading.h"
#include "io/matrix/array.h"

/* Removes them from @array, which is dense, with a notice.
 * Returns: (transfer full): where each remaining row was; or NULL if all remain. */
size_t *plt_nmf_drop_summary_rows (PltArray *array, const char *file_name,
                                   const PltReading *reading);
