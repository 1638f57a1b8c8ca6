/* Reads the ways in which a table gives the time other than as one number. */
#pragma once

#include "io/roles/roles.h"

/* Whether @text is a date, a time of day, both, or a duration such as “0 days 00:00:01.5”. */
bool plt_text_is_time (const char *text);

/* Whether the first value is the seconds since 1970 in this century, or their thousandths and so
 * on, and the last is near it. */
bool plt_values_start_like_clock (const double *values, size_t n);

/* Whether the column has whole seconds, and the next one their nanoseconds, as ROS writes them. */
bool plt_column_has_nanoseconds (const PltColumnViews *views, size_t column);

/* Returns: (transfer full): for each row, a number that rises as time passes, or NaN. Text gives
 * seconds. Midnight, and a counter's overflow, are no fall. */
double *plt_column_times (const PltColumnViews *views, size_t column);
