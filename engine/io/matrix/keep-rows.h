#pragma once

#include "io/matrix/array.h"

/* Keeps the @n_kept rows in @kept, which rises. They are numbered among all the file's rows, of
 * which @array may have a share. */
void plt_array_keep_rows (PltArray *array, const size_t *kept, size_t n_kept);
