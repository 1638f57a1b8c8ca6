/* Products of X with a few columns. Where X is split among shards, each is a collective that gives
 * the whole result to all. */
#pragma once

#include "nmf/arrays.h"
#include "nmf/resident.h"

typedef struct
{
  const PltDevice *cpu;
  PltNmfMatrix x;
  PltNmfSplit split;
  double mean; /* Stands in for the missing entries that are listed. The others count as 0. */

  /* If not NULL and placed, its device multiplies, in the precision of X, which must have no
   * missing entry. Otherwise the host's threads do, in doubles. */
  const PltNmfResident *resident;
} PltNmfOperand;

/* Sets @product, n_rows x @width, to X @b. */
bool plt_nmf_multiply (const PltNmfOperand *operand, const double *b, size_t width, double *product,
                       GError **error);

/* Sets @product, n_columns x @width, to X' @b. */
bool plt_nmf_multiply_transposed (const PltNmfOperand *operand, const double *b, size_t width,
                                  double *product, GError **error);

/* Returns: the host's array @values, @n_rows x @n_columns, as the X of these products. */
static inline PltNmfOperand
plt_nmf_dense_operand (const PltDevice *cpu, const double *values, size_t n_rows, size_t n_columns)
{
  return (PltNmfOperand){ .cpu = cpu,
                          .x = { .n_rows = n_rows, .n_columns = n_columns, .values = values },
                          .split.n_rows = n_rows };
}
