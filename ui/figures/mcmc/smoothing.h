/* Smoothing a histogram of one or two variables, for its contours or its curve. */
#pragma once

#include <stddef.h>

/* Convolves @shares, n_rows x n_columns, with a normal kernel that suits @n_effective independent
 * draws. The kernel follows the variables' correlation, so a narrow ridge stays narrow. A density
 * that is high at an end of the grid has a bound there, and is not made to sag.
 * Returns: (transfer full): as many shares, with the same sum. */
double *plt_smooth_shares (const double *shares, size_t n_rows, size_t n_columns,
                           double n_effective);
