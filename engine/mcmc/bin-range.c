#include "mcmc/bin-range.h"

#include "mcmc/bounds.h"

#include <stdlib.h>

/* Long tails are cut this many times the width of the central 90 % beyond it, or one wild draw
 * would put all the others in one bin. */
#define MAX_TAIL_WIDTHS 2

#define MIN_RELATIVE_WIDTH (4 * PLT_N_BINS * DBL_EPSILON)
#define CONSTANT_RELATIVE_WIDTH 0.2
#define MAX_GAP_TO_BOUND 0.05 /* Of the range's width. */

PltInterval
plt_histogram_range (const double *summary)
{
  const double reach = MAX_TAIL_WIDTHS * (summary[PLT_SUMMARY_Q95] - summary[PLT_SUMMARY_Q5]);
  PltInterval range = { summary[PLT_SUMMARY_LOWEST], summary[PLT_SUMMARY_HIGHEST] };

  if (reach > 0)
    range = (PltInterval){ fmax (range.low, summary[PLT_SUMMARY_Q5] - reach),
                           fmin (range.high, summary[PLT_SUMMARY_Q95] + reach) };

  const double width = range.high - range.low,
               size = range.low != 0 ? fabs (range.low) : width == 0;
  const double least_width = size * (width == 0 ? CONSTANT_RELATIVE_WIDTH : MIN_RELATIVE_WIDTH);
  const double margin = fmax (least_width - width, 0) / 2;
  return (PltInterval){ range.low - margin, range.high + margin };
}

static int
compare_values (const void *a, const void *b)
{
  return (*(const double *) a > *(const double *) b) - (*(const double *) a < *(const double *) b);
}

PltInterval
plt_histogram_range_of (const double *values, size_t n)
{
  g_autofree double *sorted = g_new (double, n);
  size_t n_finite = 0;

  for (size_t i = 0; i < n; i++)
    if (isfinite (values[i]))
      sorted[n_finite++] = values[i];
  if (n_finite == 0)
    return (PltInterval){ NAN, NAN };
  qsort (sorted, n_finite, sizeof *sorted, compare_values);
  return plt_histogram_range ((const double[PLT_N_SUMMARY_COLUMNS]){
      [PLT_SUMMARY_LOWEST] = sorted[0],
      [PLT_SUMMARY_Q5] = sorted[n_finite / 20],
      [PLT_SUMMARY_Q95] = sorted[n_finite - 1 - n_finite / 20],
      [PLT_SUMMARY_HIGHEST] = sorted[n_finite - 1],
  });
}

/* A range never crosses a bound, and ends on one that it nearly reaches. */
static PltInterval
fit_to_bounds (PltInterval range, PltBounds bounds)
{
  const double reach = MAX_GAP_TO_BOUND * (range.high - range.low);
  const PltInterval fitted = { range.low - reach <= bounds.lower ? bounds.lower : range.low,
                               range.high + reach >= bounds.upper ? bounds.upper : range.high };

  return isfinite (reach) && fitted.high - fitted.low > reach ? fitted : range;
}

PltInterval *
plt_histogram_ranges (const PltStudy *study, const size_t *variables, size_t n_variables)
{
  PltInterval *ranges = g_new (PltInterval, n_variables);

  for (size_t i = 0; i < n_variables; i++)
    ranges[i] = fit_to_bounds (plt_histogram_range (plt_matrix_row (study->summary, variables[i])),
                               plt_study_bounds (study, variables[i]));
  return ranges;
}
