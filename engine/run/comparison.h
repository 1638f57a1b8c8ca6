/* What sets some runs apart. @records is an array of at least one PltRecord. */
#pragma once

#include "run/run.h"

/* Refuses runs of different kinds, which the other functions do not take. */
bool plt_comparison_check (const GPtrArray *records, GError **error);

/* Returns: the run's value, or NULL if it has none or the parameter had no effect on it. */
const char *plt_comparison_value (const PltRecord *record, const PltParam *param);

/* Returns: (transfer container): the PltParam in which the runs differ, their names aside. */
GPtrArray *plt_comparison_differences (const GPtrArray *records);

/* Returns: (transfer container): a static sentence for each reason why the runs' numbers do not
 * measure the same thing. */
GPtrArray *plt_comparison_caveats (const GPtrArray *records);
