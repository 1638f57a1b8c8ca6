/* Makes the columns of a tall array orthonormal. */
#pragma once

#include "backend.h"

/* Replaces @columns, @length x @width, by an orthonormal basis for a space that holds them. @width
 * is at most @length. Returns: LAPACK's status, which is 0 unless an entry is not finite. */
int32_t plt_nmf_orthonormalise (const PltDevice *cpu, double *columns, size_t length, size_t width);
