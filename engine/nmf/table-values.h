/* From a table's columns of numbers to the rows of a matrix, dense or sparse. */
#pragma once

#include "io/matrix/array.h"

/* Gives @array, which has its shape already, the values of its @columns. Its rows are @file_rows of
 * those, or if that is NULL the first. It is made sparse, with no dense copy on the way, if all
 * values are finite and fewer than @listing_limit are not 0. */
bool plt_nmf_fill_from_columns (PltArray *array, const double *const *columns,
                                const size_t *file_rows, size_t listing_limit,
                                const PltReading *reading, GError **error);
