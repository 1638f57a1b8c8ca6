/* Rows of a table that are no features: totals, and the reads that a counter gave to no gene. */
#pragma once

#include "io/bytes/reading.h"
#include "io/matrix/array.h"

/* Removes them from @array, with a notice. It has only its labels so far: the numbers are in its
 * @columns.
 * Returns: (transfer full): where each remaining row was; or NULL if all remain. */
size_t *plt_nmf_drop_summary_rows (PltArray *array, const double *const *columns,
                                   const char *file_name, const PltReading *reading);
