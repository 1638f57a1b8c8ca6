/* X on the card: how it lies there, and a copy of all of it that solvers and products share. */
#pragma once

#include "cuda/nmf/pass.cuh"

namespace variant_nmf
{

struct Resident
{
  PltCudaArena arena;
  Pass passes[PLT_NMF_N_SIDES]; /* With only X filled in. */
  size_t lengths[PLT_NMF_N_SIDES], n_values;
  size_t longest_lines[PLT_NMF_N_SIDES]; /* If it is sparse. */
};

/* Returns: the least power of 2 that is at least @rank and @least, which is one itself. */
inline int32_t
pad_width (size_t rank, int32_t least)
{
  return static_cast<size_t> (least) < rank ? pad_width (rank, 2 * least) : least;
}

/* Gives @passes, one for each side, room for @n_rows of @x, which have @n_values. */
void take_x (PltCudaArena *arena, const PltNmfMatrix &x, size_t n_rows, size_t n_values,
             Pass *passes);

/* Returns: the most entries that sparse @x has in a row, for W, or in a column, for H. */
size_t find_longest_line (const PltNmfMatrix &x, PltNmfSide which);

/* Those of PltNmfOps. */
void *place (PltDevice *device, const PltNmfMatrix *x, GError **error);
bool multiply (const void *resident, PltNmfSide which, const double *b, size_t width,
               double *product, GError **error);
void free_resident (void *resident);

} // namespace variant_nmf
