#include "figures/mcmc/smoothing.h"

#include "mcmc/regions.h"

/* Of the width that Scott's rule gives, which is the best for a normal density and too wide for any
 * other. */
#define SCOTT_SHARE 0.75

/* Chains with fewer have no shape to speak of, and a wider kernel would invent one. */
#define MIN_EFFECTIVE 50

#define MIN_VARIANCE 0.25 /* In bins squared. It rounds off the corners of the bins. */
#define REACH 3           /* In the kernel's standard deviations. */

typedef struct
{
  double xx, xy, yy;
} Covariance;

typedef struct
{
  ptrdiff_t x_reach, y_reach;
  double *values; /* (2 y_reach + 1) x (2 x_reach + 1) */
} Kernel;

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

static Covariance
choose_kernel (const double *shares, size_t n_rows, size_t n_columns, double n_effective)
{
  const Covariance spread = measure (shares, n_rows, n_columns);
  const double n_dimensions = n_rows > 1 ? 2 : 1;
  const double width =
      SCOTT_SHARE * pow (fmax (n_effective, MIN_EFFECTIVE), -1 / (n_dimensions + 4));
  g_autofree double *by_column = g_new0 (double, n_columns), *by_row = g_new0 (double, n_rows);

  for (size_t i = 0; i < n_rows * n_columns; i++)
    {
      by_column[i % n_columns] += shares[i];
      by_row[i / n_columns] += shares[i];
    }

  const double x = width * narrowing (by_column, n_columns, spread.xx);
  const double y = width * narrowing (by_row, n_rows, spread.yy);
  return (Covariance){ x * x * spread.xx + MIN_VARIANCE, x * y * spread.xy,
                       y * y * spread.yy + MIN_VARIANCE };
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

/* The mean of the shares around one bin, weighted by the part of the kernel that is on the grid. */
static double
local_mean (const double *shares, ptrdiff_t n_rows, ptrdiff_t n_columns, Kernel kernel,
            ptrdiff_t bin)
{
  const ptrdiff_t row = bin / n_columns, column = bin % n_columns;
  const ptrdiff_t left = MIN (kernel.x_reach, column);
  const ptrdiff_t right = MIN (kernel.x_reach, n_columns - 1 - column);
  double sum = 0, weight = 0;

  for (ptrdiff_t y = -MIN (kernel.y_reach, row); y <= MIN (kernel.y_reach, n_rows - 1 - row); y++)
    {
      const double *near = shares + bin + y * n_columns;
      const double *weights =
          kernel.values + (y + kernel.y_reach) * (2 * kernel.x_reach + 1) + kernel.x_reach;

      for (ptrdiff_t x = -left; x <= right; x++)
        {
          sum += weights[x] * near[x];
          weight += weights[x];
        }
    }
  return sum / weight;
}

double *
plt_smooth_shares (const double *shares, size_t n_rows, size_t n_columns, double n_effective)
{
  const size_t n_bins = n_rows * n_columns;
  const Kernel kernel = tabulate (choose_kernel (shares, n_rows, n_columns, n_effective));
  double *smooth = g_new (double, n_bins);
  double total = 0, smooth_total = 0;

  for (size_t bin = 0; bin < n_bins; bin++)
    {
      smooth[bin] =
          local_mean (shares, (ptrdiff_t) n_rows, (ptrdiff_t) n_columns, kernel, (ptrdiff_t) bin);
      total += shares[bin];
      smooth_total += smooth[bin];
    }
  for (size_t bin = 0; smooth_total > 0 && bin < n_bins; bin++)
    smooth[bin] *= total / smooth_total;
  g_free (kernel.values);
  return smooth;
}
