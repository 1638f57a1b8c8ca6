/* X as the CPU's passes read it, laid out once for all solvers and products. The first three
 * functions are those of PltNmfOps. */
#pragma once

#include "cpu/nmf/side.h"

#define plt_nmf_place PLT_VARIANT (plt_nmf_place)
#define plt_nmf_multiply_resident PLT_VARIANT (plt_nmf_multiply_resident)
#define plt_nmf_free_resident PLT_VARIANT (plt_nmf_free_resident)
#define plt_nmf_shape_side PLT_VARIANT (plt_nmf_shape_side)

void *plt_nmf_place (PltDevice *device, const PltNmfMatrix *x, GError **error);
bool plt_nmf_multiply_resident (const void *resident, PltNmfSide which, const double *b,
                                size_t width, double *product, GError **error);
void plt_nmf_free_resident (void *resident);

/* Returns: a side with its sizes, its chunks and its view of X, and as yet no arrays of its own. */
Side plt_nmf_shape_side (const void *resident, PltNmfSide which, bool skips_zeros);
