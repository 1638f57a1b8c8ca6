#include "mcmc/smoothing.h"

#include <glib.h>
#include <math.h>
#include <stdint.h>

#define REACH_IN_WIDTHS 4
#define NARROWING 0.8
#define NOISE_PENALTY 0.4

/* With n independent draws, chance alone lowers the risk by up to this over n of its size, and
 * nothing is known of detail under this over the root of n of the first width. */
#define CHANCE_GAIN 1.5
#define FINEST_DETAIL 4

#define FLOOR_OF_PEAK 1e-12
#define MAX_BOUND_RATIO 4

/* Bins are filtered in strips whose sums stay in registers. GCC does not vectorise that itself.
 */
#define STRIP 16
typedef double Two __attribute__ ((vector_size (2 * sizeof (double)), aligned (sizeof (double))));

/* The weight of bin i + d in the fit at bin i is taps[reach + d] (level[i] + slope[i] d). */
typedef struct
{
  ptrdiff_t n_bins, reach;
  double *taps, *level, *slope;
  bool fits_line; /* Or else every slope is 0. */
} Filter;

typedef struct
{
  size_t n_cells;
  bool has_bounds;
  Filter means[2], lines[2]; /* By axis. An axis without a bound has means for lines. */
  double *first, *second, *fitted, *ratios; /* Scratch grids. */
} Smoother;

static Filter
make_filter (size_t n_bins, double width, bool fits_line)
{
  const ptrdiff_t n = (ptrdiff_t) n_bins;
  const ptrdiff_t reach = MIN ((ptrdiff_t) ceil (REACH_IN_WIDTHS * width), n - 1);
  const Filter filter = {
    n, reach, g_new (double, 2 * reach + 1), g_new (double, n), g_new0 (double, n), fits_line
  };
  g_autofree double (*sums)[3] = g_malloc0_n ((size_t) (2 * reach + 2), sizeof *sums);

  for (ptrdiff_t i = 0; i <= 2 * reach; i++)
    {
      const double d = (double) (i - reach);

      filter.taps[i] = exp (-0.5 * (d / width) * (d / width));
      sums[i + 1][0] = sums[i][0] + filter.taps[i];
      sums[i + 1][1] = sums[i][1] + filter.taps[i] * d;
      sums[i + 1][2] = sums[i][2] + filter.taps[i] * d * d;
    }
  for (ptrdiff_t i = 0; i < n; i++)
    {
      const double *from = sums[reach - MIN (i, reach)];
      const double *to = sums[reach + MIN (n - 1 - i, reach) + 1];
      const double m0 = to[0] - from[0], m1 = to[1] - from[1], m2 = to[2] - from[2];

      filter.level[i] = fits_line ? m2 / (m0 * m2 - m1 * m1) : 1 / m0;
      if (fits_line)
        filter.slope[i] = -m1 / (m0 * m2 - m1 * m1);
    }
  return filter;
}

static void
clear_filter (const Filter *filter)
{
  g_free (filter->taps);
  g_free (filter->level);
  g_free (filter->slope);
}

/* sums[j] is the sum over k of weights[k] in[k stride + j], for a strip of j. */
static inline void
weigh_strip (const double *weights, ptrdiff_t n_weights, const double *in, ptrdiff_t stride,
             double sums[STRIP])
{
  Two pairs[STRIP / 2] = { 0 };

  for (ptrdiff_t k = 0; k < n_weights; k++)
#pragma GCC unroll 8
    for (ptrdiff_t j = 0; j < STRIP / 2; j++)
      pairs[j] += weights[k] * ((const Two *) (in + k * stride))[j];
  memcpy (sums, pairs, sizeof pairs);
}

static void
filter_line (const Filter *filter, const double *in, double *out)
{
  const ptrdiff_t n = filter->n_bins, reach = filter->reach, n_taps = 2 * reach + 1;
  g_autofree double *padded = g_new0 (double, n + 2 * reach), *moments = g_new (double, n_taps);

  g_assert (n % STRIP == 0);
  memcpy (padded + reach, in, (size_t) n * sizeof *in);
  for (ptrdiff_t k = 0; k < n_taps; k++)
    moments[k] = filter->taps[k] * (double) (k - reach);
  for (ptrdiff_t start = 0; start < n; start += STRIP)
    {
      double sums[STRIP], tilts[STRIP] = { 0 };

      weigh_strip (filter->taps, n_taps, padded + start, 1, sums);
      if (filter->fits_line)
        weigh_strip (moments, n_taps, padded + start, 1, tilts);
      for (ptrdiff_t j = 0; j < STRIP; j++)
        out[start + j] = filter->level[start + j] * sums[j] + filter->slope[start + j] * tilts[j];
    }
}

/* @in has a row of @length for each of the filter's bins. @out gets the transpose of the result, so
 * that a second call filters the other axis and restores the order. */
static void
filter_rows (const Filter *filter, const double *in, ptrdiff_t length, double *out)
{
  g_autofree double *weights = g_new0 (double, filter->n_bins);

  g_assert (length % STRIP == 0);
  for (ptrdiff_t i = 0; i < filter->n_bins; i++)
    {
      const ptrdiff_t first = MAX (i - filter->reach, 0),
                      end = MIN (i + filter->reach + 1, filter->n_bins);

      for (ptrdiff_t row = first; row < end; row++)
        weights[row] = filter->taps[filter->reach + row - i]
                       * (filter->level[i] + filter->slope[i] * (double) (row - i));
      for (ptrdiff_t start = 0; start < length; start += STRIP)
        {
          double sums[STRIP];

          weigh_strip (weights + first, end - first, in + first * length + start, length, sums);
          for (ptrdiff_t j = 0; j < STRIP; j++)
            out[(start + j) * filter->n_bins + i] = sums[j];
        }
    }
}

static void
filter_grid (const Smoother *self, const Filter filters[2], const double *in, double *out)
{
  if (filters[1].n_bins == 1)
    filter_line (&filters[0], in, out);
  else
    {
      filter_rows (&filters[1], in, filters[0].n_bins, self->first);
      filter_rows (&filters[0], self->first, filters[1].n_bins, out);
    }
}

/* A linear fit can be negative, so it only scales the mean (Jones and Foster 1996). */
static void
smooth (const Smoother *self, const double *in, double *out)
{
  filter_grid (self, self->means, in, out);
  if (!self->has_bounds)
    return;
  filter_grid (self, self->lines, in, self->fitted);
  for (size_t i = 0; i < self->n_cells; i++)
    if (out[i] > 0)
      out[i] *= exp (MIN (self->fitted[i] / out[i], MAX_BOUND_RATIO) - 1);
}

static double
add_up (const double *values, size_t n)
{
  double sum = 0;

  for (size_t i = 0; i < n; i++)
    sum += values[i];
  return sum;
}

static void
estimate (const Smoother *self, const double *histogram, double *shares)
{
  double peak = 0;

  smooth (self, histogram, shares);
  for (size_t i = 0; i < self->n_cells; i++)
    peak = MAX (peak, shares[i]);
  for (size_t i = 0; i < self->n_cells; i++)
    self->ratios[i] = histogram[i] / MAX (shares[i], FLOOR_OF_PEAK * peak);
  smooth (self, self->ratios, self->second);
  for (size_t i = 0; i < self->n_cells; i++)
    shares[i] *= self->second[i];

  const double scale = 1 / add_up (shares, self->n_cells);
  for (size_t i = 0; i < self->n_cells; i++)
    shares[i] *= scale;
}

/* Fills @shares with an estimate from each of @n @histograms in turn. */
static void
estimate_each (const PltSmoothedAxis *axes, const double *const *histograms, size_t n,
               double *shares)
{
  const size_t n_cells = axes[0].n_bins * axes[1].n_bins;
  g_autofree double *scratch = g_new0 (double, 4 * n_cells);
  Smoother self = { .n_cells = n_cells,
                    .has_bounds = axes[0].ends_at_bound || axes[1].ends_at_bound,
                    .first = scratch,
                    .second = scratch + n_cells,
                    .fitted = scratch + 2 * n_cells,
                    .ratios = scratch + 3 * n_cells };

  for (size_t i = 0; i < 2; i++)
    {
      self.means[i] = make_filter (axes[i].n_bins, axes[i].width, false);
      self.lines[i] = make_filter (axes[i].n_bins, axes[i].width, axes[i].ends_at_bound);
    }
  for (size_t i = 0; i < n; i++)
    estimate (&self, histograms[i], shares + i * n_cells);
  for (size_t i = 0; i < 2; i++)
    {
      clear_filter (&self.means[i]);
      clear_filter (&self.lines[i]);
    }
}

typedef struct
{
  PltSmoothedAxis axes[2];
  double risk, noise; /* The squared error, but for a constant; and its part from chance. */
} Trial;

static void
cross_validate (Trial *trial, const double *const halves[2], const double totals[2])
{
  const size_t n_cells = trial->axes[0].n_bins * trial->axes[1].n_bins;
  g_autofree double *shares = g_new0 (double, 2 * n_cells);

  estimate_each (trial->axes, halves, 2, shares);
  trial->risk = trial->noise = 0;
  for (size_t i = 0; i < n_cells; i++)
    {
      const double a = shares[i], b = shares[n_cells + i];

      trial->risk +=
          (a + b) * (a + b) / 4 - a * halves[1][i] / totals[1] - b * halves[0][i] / totals[0];
      trial->noise += (a - b) * (a - b) / 4;
    }
}

/* Narrows the kernel on either axis or both. Returns: false if none of those is clearly better. */
static bool
improve (Trial *present, const double *const halves[2], const double totals[2],
         double n_independent)
{
  const Trial start = *present;
  const double needed = start.risk - fabs (start.risk) * CHANCE_GAIN / n_independent;
  double least = needed;

  for (uint32_t narrowed = 1; narrowed <= (start.axes[1].n_bins > 1 ? 3 : 1); narrowed++)
    {
      Trial trial = start;
      bool is_allowed = true;

      for (uint32_t i = 0; i < 2; i++)
        if (narrowed & 1 << i)
          {
            trial.axes[i].width *= NARROWING;
            is_allowed &= trial.axes[i].width >= trial.axes[i].least_width;
          }
      if (!is_allowed)
        continue;
      cross_validate (&trial, halves, totals);
      if (trial.risk + NOISE_PENALTY * trial.noise < least)
        {
          least = trial.risk + NOISE_PENALTY * trial.noise;
          *present = trial;
        }
    }
  return least < needed;
}

double *
plt_smooth_histogram (const double *const halves[2], const PltSmoothedAxis axes[2],
                      double n_independent)
{
  const size_t n_cells = axes[0].n_bins * axes[1].n_bins;
  const double totals[2] = { add_up (halves[0], n_cells), add_up (halves[1], n_cells) };
  g_autofree double *whole = g_new (double, n_cells);
  double *shares = g_new0 (double, n_cells);
  Trial trial = { .axes = { axes[0], axes[1] } };
  bool searches = totals[0] > 0 && totals[1] > 0;

  for (size_t i = 0; i < 2; i++)
    trial.axes[i].least_width =
        fmax (axes[i].least_width, axes[i].width * FINEST_DETAIL / sqrt (n_independent));
  if (searches)
    cross_validate (&trial, halves, totals);
  while (searches)
    searches = improve (&trial, halves, totals, n_independent);
  for (size_t i = 0; i < n_cells; i++)
    whole[i] = halves[0][i] + halves[1][i];
  estimate_each (trial.axes, (const double *const[]){ whole }, 1, shares);
  return shares;
}
