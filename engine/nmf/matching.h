/* The assignment problem, by the Hungarian method. */
#pragma once

#include <stddef.h>

/* Pairs each row of the @n × @n row-major @scores, which are finite, with a column of its own, so
 * that the sum of their scores is greatest. Returns: (transfer full): the column of each row. */
size_t *plt_match_best (const double *scores, size_t n);
