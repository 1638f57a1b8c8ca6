/* Smoothing a histogram of one or two variables: a normal kernel with a multiplicative correction
 * of its bias, a local linear fit at bounds, and widths chosen by cross-validation.
 * docs/mcmc-statistics.md has the formulas. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

typedef struct
{
  size_t n_bins;      /* 1 for the second axis of one variable. */
  double width;       /* The kernel's sd to start from, in bins. */
  double least_width; /* That the search may reach. */
  bool ends_at_bound; /* At either end. */
} PltSmoothedAxis;

/* @halves are histograms of two independent parts of the draws, with a row for each bin of the
 * second axis. If one is empty, the widths stay as given.
 * Returns: (transfer full): the smoothed share in each bin, adding up to 1. */
double *plt_smooth_histogram (const double *const halves[2], const PltSmoothedAxis axes[2],
                              double n_independent);
