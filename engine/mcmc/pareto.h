/* Pareto smoothing of importance ratios (Vehtari, Simpson, Gelman, Yao and Gabry 2024). */
#pragma once

#include <stddef.h>

/* Beyond this shape, an estimate from the ratios cannot be trusted. */
#define PLT_MAX_PARETO_K 0.7

/* Lowers @log_ratios so that the greatest is 0, and replaces those in their upper tail by the
 * quantiles of a generalised Pareto distribution fitted to it. None may be NaN or +inf.
 * @efficiency is the ESS over the number of draws.
 * Returns: the shape k; or infinity, with nothing replaced, if the tail has under five ratios. */
double plt_pareto_smooth (double *log_ratios, size_t n, double efficiency);
