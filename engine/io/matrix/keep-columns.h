#pragma once

#include "io/matrix/array.h"

/* Keeps the @n_kept columns in @kept, which rises. */
void plt_array_keep_columns (PltArray *array, const size_t *kept, size_t n_kept);
