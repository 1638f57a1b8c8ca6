#include "prepare/ranges.h"

double *
plt_channel_ranges (const PltSequences *sequences)
{
  const size_t n_channels = sequences->steps->n_columns;
  g_autofree double *minima = g_new (double, n_channels);
  double *ranges = g_new (double, n_channels);

  plt_sequences_find_ranges (sequences, NULL, minima, ranges);
  for (size_t c = 0; c < n_channels; c++)
    ranges[c] -= minima[c];
  return ranges;
}
