/* Fills the table of normal scores: the standard normal quantile z for each rank among n draws.
 * Solving for each entry would take a quarter of the time of a long chain.
 *
 * Away from the tail, neighbouring scores are so close that four terms of Taylor's series about one
 * give the next few to the last digit. With u the step in probability over the density at z, that
 * is z + u + z u^2 / 2 + (1 + 2 z^2) u^3 / 6 + z (7 + 6 z^2) u^4 / 24. */
#pragma once

#include "shared/mcmc/order.h"

#include <glib.h>

/* The series may take one step for each so many entries below it. Its fifth term is then 1e-16. */
#define PLT_ENTRIES_PER_SERIES_STEP 1024
#define PLT_MAX_SERIES_STEPS 256

/* Sets entries @first up to @end of the table for @n draws, each to its plt_score_table_entry(). */
static inline void
plt_score_table_fill (double *table, size_t first, size_t end, size_t n)
{
  for (size_t entry = first; entry < end;)
    {
      const double z = table[entry] = plt_score_table_entry (entry, n);
      const size_t reach = MIN (entry / PLT_ENTRIES_PER_SERIES_STEP, PLT_MAX_SERIES_STEPS);
      const int32_t n_steps = (int32_t) MIN (reach, end - entry - 1);
      const double step = sqrt (M_PI_2) * exp (0.5 * z * z) / ((double) n + 0.25);
      const double second = z / 2, third = (1 + 2 * z * z) / 6, fourth = z * (7 + 6 * z * z) / 24;

      for (int32_t i = 1; i <= n_steps; i++)
        {
          const double u = i * step;

          table[entry + i] = z + u * (1 + u * (second + u * (third + u * fourth)));
        }
      entry += 1 + n_steps;
    }
}
