/* The bins of a periodogram, which are equally wide on a logarithmic axis. */
#pragma once

#include <glib.h>
#include <math.h>

#define PLT_N_FREQUENCIES ((size_t) 30)

/* Bin b has the frequencies from edges[b] to edges[b + 1] - 1, in turns over the whole chain. */
typedef struct
{
  size_t edges[PLT_N_FREQUENCIES + 1];
} PltFrequencyBins;

/* The lowest bins hold one frequency each, so a short chain leaves the last ones empty. */
static inline PltFrequencyBins
plt_frequency_bins (size_t n_draws)
{
  const size_t highest = n_draws / 2;
  PltFrequencyBins bins = { { 1 } };

  for (size_t bin = 1; bin <= PLT_N_FREQUENCIES; bin++)
    {
      const size_t last = (size_t) round (pow ((double) highest, (double) bin / PLT_N_FREQUENCIES));

      bins.edges[bin] = MIN (MAX (bins.edges[bin - 1], last), highest) + 1;
    }
  return bins;
}
