/* Smoothing a histogram of one or two variables, for its contours or its curve. */
#pragma once

#include <stddef.h>

/* Convolves @shares, n_rows x n_columns, with a normal kernel that suits @n_effective independent
 * draws. The kernel follows the variables' correlation, so a narrow ridge stays narrow. What falls
 * off the grid is made up for, so a density that meets a bound does not sag there.
 * Returns: (transfer full): as many shares, with the same sum. */
double *plt_smooth_shares (const double *shares, size_t n_rows, size_t n_columns,
                           double n_effective);
