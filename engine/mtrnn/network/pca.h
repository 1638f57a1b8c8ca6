/* Principal component analysis: projects [steps x units] onto the two directions of most
 * variance. */
#pragma once

#include "base/matrix.h"

#define PLT_N_COMPONENTS 2

/* Projects @n_columns of @data, from @first on, about their mean. Row r of @scores starts at
 * r * @stride. @shares gets each component's part of the variance. The largest entry of a
 * component's direction is positive. One that does not exist is 0, and all are NaN if the data is
 * not finite. */
void plt_principal_components (const PltMatrix *data, size_t first, size_t n_columns,
                               double *scores, size_t stride, double shares[PLT_N_COMPONENTS]);
