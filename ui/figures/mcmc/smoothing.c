#include "figures/mcmc/smoothing.h"

#include "mcmc/regions.h"

/* Of the width that Scott's rule gives, which is the best for a normal density and too wide for any
 * other. */
#define SCOTT_SHARE 0.75

/* Chains with fewer have no shape to speak of, and a wider kernel would invent one. */
#define MIN_EFFECTIVE 50

#define MIN_VARIANCE 0.25 /* In bins squared. It rounds off the corners of the bins. */
#define REACH 3           /* In the kernel's standard deviations. */

/* An end of the range is taken for a bound if its tenth has this share. A flat density has 0.1
 * there, and the tail of a normal one under 0.04. */
#define MIN_SHARE_AT_BOUND 0.06

typedef struct
{
  double xx, xy, yy;
} Covariance;

/* What one axis of the histogram says of the kernel. */
typedef struct
{
  ptrdiff_t n_bins;
  double narrowing;
  bool is_bounded_below, is_bounded_above;
} Axis;

typedef struct
{
  ptrdiff_t x_reach, y_reach;
  double *values; /* (2 y_reach + 1) x (2 x_reach + 1) */
} Kernel;

/* Offsets from a bin, from first to last inclusive. */
typedef struct
{
  ptrdiff_t first, last;
} Window;

/* In bins. */
static Covariance
measure (const double *shares, size_t n_rows, size_t n_columns)
{
  double total = 0, x = 0, y = 0, xx = 0, xy = 0, yy = 0;

  for (size_t row = 0; row < n_rows; row++)
    for (size_t column = 0; column < n_columns; column++)
      {
        const double share = shares[row * n_columns + column];

        total += share;
        x += share * (double) column;
        y += share * (double) row;
        xx += share * (double) (column * column);
        xy += share * (double) (column * row);
        yy += share * (double) (row * row);
      }
  total = fmax (total, DBL_MIN);
  return (Covariance){ fmax (xx - x * x / total, 0) / total, (xy - x * y / total) / total,
                       fmax (yy - y * y / total, 0) / total };
}

/* Modes that lie far apart have a large variance, and a kernel that wide would join them. Half the
 * length of the bins that hold 90 % is more than the sd of a single mode, and ignores the gaps.
 * Returns: the factor, at most 1, that brings the sd down to that. */
static double
narrowing (const double *margin, size_t n_bins, double variance)
{
  const double level = plt_region_level (margin, n_bins, 0.9);
  double length = 0;

  for (size_t bin = 0; bin < n_bins; bin++)
    length += margin[bin] >= level;
  return fmin (length / 2 / sqrt (variance), 1);
}

/* Bin i of the axis has the cells whose index over @stride is i, modulo @n_bins. */
static Axis
examine_axis (const double *shares, size_t n_cells, size_t n_bins, size_t stride, double variance)
{
  g_autofree double *margin = g_new0 (double, n_bins);
  double lowest = 0, highest = 0;

  for (size_t i = 0; i < n_cells; i++)
    margin[i / stride % n_bins] += shares[i];
  for (size_t i = 0; i < n_bins / 10; i++)
    {
      lowest += margin[i];
      highest += margin[n_bins - 1 - i];
    }
  return (Axis){ (ptrdiff_t) n_bins, narrowing (margin, n_bins, variance),
                 lowest > MIN_SHARE_AT_BOUND, highest > MIN_SHARE_AT_BOUND };
}

static Covariance
choose_kernel (Covariance spread, Axis x, Axis y, double n_effective)
{
  const double n_dimensions = y.n_bins > 1 ? 2 : 1;
  const double width =
      SCOTT_SHARE * pow (fmax (n_effective, MIN_EFFECTIVE), -1 / (n_dimensions + 4));
  const double x_width = width * x.narrowing, y_width = width * y.narrowing;

  return (Covariance){ x_width * x_width * spread.xx + MIN_VARIANCE, x_width * y_width * spread.xy,
                       y_width * y_width * spread.yy + MIN_VARIANCE };
}

static Kernel
tabulate (Covariance shape)
{
  const double determinant = shape.xx * shape.yy - shape.xy * shape.xy;
  Kernel kernel = { (ptrdiff_t) ceil (REACH * sqrt (shape.xx)),
                    (ptrdiff_t) ceil (REACH * sqrt (shape.yy)), NULL };
  double *value = kernel.values =
      g_new (double, (2 * kernel.x_reach + 1) * (2 * kernel.y_reach + 1));

  for (ptrdiff_t y = -kernel.y_reach; y <= kernel.y_reach; y++)
    for (ptrdiff_t x = -kernel.x_reach; x <= kernel.x_reach; x++)
      *value++ = exp (-(shape.yy * (double) (x * x) - 2 * shape.xy * (double) (x * y)
                        + shape.xx * (double) (y * y))
                      / (2 * determinant));
  return kernel;
}

/* The kernel around @bin, as far as draws can lie: up to a bound, or else all of it. */
static Window
within_bounds (Axis axis, ptrdiff_t reach, ptrdiff_t bin)
{
  return (Window){ axis.is_bounded_below ? MAX (-reach, -bin) : -reach,
                   axis.is_bounded_above ? MIN (reach, axis.n_bins - 1 - bin) : reach };
}

/* The mean of the shares around one cell, weighted by the kernel. Off the grid they are 0. */
static double
local_mean (const double *shares, Axis x_axis, Axis y_axis, Kernel kernel, ptrdiff_t cell)
{
  const ptrdiff_t row = cell / x_axis.n_bins, column = cell % x_axis.n_bins;
  const Window across = within_bounds (x_axis, kernel.x_reach, column);
  const Window down = within_bounds (y_axis, kernel.y_reach, row);
  double sum = 0, weight = 0;

  for (ptrdiff_t y = down.first; y <= down.last; y++)
    {
      const bool has_row = row + y >= 0 && row + y < y_axis.n_bins;
      const double *weights =
          kernel.values + (y + kernel.y_reach) * (2 * kernel.x_reach + 1) + kernel.x_reach;

      for (ptrdiff_t x = across.first; x <= across.last; x++)
        {
          weight += weights[x];
          if (has_row && column + x >= 0 && column + x < x_axis.n_bins)
            sum += weights[x] * shares[cell + y * x_axis.n_bins + x];
        }
    }
  return sum / weight;
}

double *
plt_smooth_shares (const double *shares, size_t n_rows, size_t n_columns, double n_effective)
{
  const size_t n_cells = n_rows * n_columns;
  const Covariance spread = measure (shares, n_rows, n_columns);
  const Axis x = examine_axis (shares, n_cells, n_columns, 1, spread.xx);
  const Axis y = examine_axis (shares, n_cells, n_rows, n_columns, spread.yy);
  const Kernel kernel = tabulate (choose_kernel (spread, x, y, n_effective));
  double *smooth = g_new (double, n_cells);
  double total = 0, smooth_total = 0;

  for (size_t cell = 0; cell < n_cells; cell++)
    {
      smooth[cell] = local_mean (shares, x, y, kernel, (ptrdiff_t) cell);
      total += shares[cell];
      smooth_total += smooth[cell];
    }
  for (size_t cell = 0; smooth_total > 0 && cell < n_cells; cell++)
    smooth[cell] *= total / smooth_total;
  g_free (kernel.values);
  return smooth;
}
