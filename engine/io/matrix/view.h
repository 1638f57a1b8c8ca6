/* A matrix from a file as the kernels see it, and its transposition by them. */
#pragma once

#include "backend.h"
#include "io/matrix/array.h"
#include "shared/nmf/matrix.h"

static inline PltNmfMatrix
plt_nmf_view (const PltArray *array)
{
  return (PltNmfMatrix){ array->n_rows,     array->n_columns, array->values,
                         array->row_starts, array->columns,   0,
                         array->is_single };
}

/* Swaps the rows and the columns, and their labels, on the threads of @cpu. */
bool plt_array_transpose (const PltDevice *cpu, PltArray *array, GError **error);
