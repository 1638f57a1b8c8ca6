#include "mtrnn/network/coding.h"

#include <math.h>

void
plt_coding_copy (PltCoding *copy, const PltCoding *coding)
{
  *copy = *coding;
  copy->names = g_strdupv (coding->names);
  copy->minima = g_memdup2 (coding->minima, coding->n_channels * sizeof (double));
  copy->maxima = g_memdup2 (coding->maxima, coding->n_channels * sizeof (double));
}

void
plt_coding_clear (PltCoding *coding)
{
  g_clear_pointer (&coding->names, g_strfreev);
  g_clear_pointer (&coding->minima, g_free);
  g_clear_pointer (&coding->maxima, g_free);
}

double *
plt_coding_ranges (const PltCoding *coding)
{
  double *ranges = g_new (double, coding->n_channels);

  for (size_t c = 0; c < coding->n_channels; c++)
    ranges[c] = coding->maxima[c] - coding->minima[c];
  return ranges;
}

/* Centre k lies at (k - 1) / (n - 3), and a bump is as wide as the gap between two. */
static void
excite_population (double scaled, size_t n, double *activities)
{
  const double position = CLAMP (scaled * (double) (n - 3) + 1, 0, (double) (n - 1));
  double sum = 0;

  for (size_t k = 0; k < n; k++)
    {
      activities[k] = exp (-pow (position - (double) k, 2));
      sum += activities[k];
    }
  for (size_t k = 0; k < n; k++)
    activities[k] /= sum;
}

static double
read_population (const double *activities, size_t n)
{
  double sum = 0;

  for (size_t k = 0; k < n; k++)
    sum += activities[k] * ((double) k - 1);
  return sum / (double) (n - 3);
}

void
plt_coding_encode (const PltCoding *coding, const double *values, size_t n_rows, double *activities)
{
  for (size_t i = 0; i < n_rows * coding->n_channels; i++)
    {
      const size_t c = i % coding->n_channels;
      const double range = coding->maxima[c] - coding->minima[c];
      const double share =
          range > 0 || isnan (values[i]) ? (values[i] - coding->minima[c]) / range : 0.5;
      const double scaled = coding->low + share * (coding->high - coding->low);

      if (coding->n_centres == 1)
        activities[i] = scaled;
      else
        excite_population (scaled, coding->n_centres, activities + i * coding->n_centres);
    }
}

void
plt_coding_decode (const PltCoding *coding, const double *activities, size_t n_rows, double *values)
{
  const size_t n = coding->n_centres;

  for (size_t i = 0; i < n_rows * coding->n_channels; i++)
    {
      const size_t c = i % coding->n_channels;
      const double scaled = n == 1 ? activities[i] : read_population (activities + i * n, n);
      const double share = (scaled - coding->low) / (coding->high - coding->low);

      values[i] = coding->minima[c] + share * (coding->maxima[c] - coding->minima[c]);
    }
}

PltScaling
plt_coding_scaling (const PltCoding *coding)
{
  const size_t n = coding->n_channels;
  const PltScaling scaling = { (coding->low + coding->high) / 2, g_new (double, n),
                               g_new (double, n), plt_coding_ranges (coding) };

  for (size_t c = 0; c < n; c++)
    {
      scaling.middles[c] = (coding->minima[c] + coding->maxima[c]) / 2;
      scaling.spans[c] /= coding->high - coding->low;
      scaling.gains[c] = scaling.spans[c] > 0 ? 1 / scaling.spans[c] : 0;
    }
  return scaling;
}

void
plt_scaling_clear (PltScaling *scaling)
{
  g_free (scaling->middles);
  g_free (scaling->gains);
  g_free (scaling->spans);
}

double *
plt_coding_spread (const PltCoding *coding, const double *by_channel)
{
  double *by_unit = g_new (double, plt_coding_n_units (coding));

  for (size_t i = 0; i < plt_coding_n_units (coding); i++)
    by_unit[i] = by_channel[i / coding->n_centres];
  return by_unit;
}
