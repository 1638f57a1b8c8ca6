#include "prepare/gaps.h"

#include "base/format.h"

#include <glib/gi18n.h>
#include <math.h>

void
plt_gaps_notice (const PltSequences *sequences, const PltReading *reading)
{
  const size_t n_channels = sequences->steps->n_columns;
  g_autofree char *first = NULL;
  size_t n_missing = 0;

  for (size_t s = 0; s < sequences->n_sequences; s++)
    for (size_t i = 0; i < plt_sequences_length (sequences, s) * n_channels; i++)
      if (isnan (plt_sequences_step (sequences, s, 0)[i]) && n_missing++ == 0)
        first = plt_sequences_place (sequences, s, i / n_channels);
  if (n_missing > 0)
    plt_reading_notice (reading,
                        ngettext ("%s value is missing, at %s. The network reads its own "
                                  "prediction there, and is not scored.",
                                  "%s values are missing, the first at %s. The network reads its "
                                  "own prediction there, and is not scored.",
                                  n_missing),
                        plt_format_count (n_missing).text, first);
}

void
plt_gaps_fill_start (PltSequences *sequences, size_t s, size_t n_given, size_t end,
                     const double *minima, const double *maxima)
{
  for (size_t c = 0; c < sequences->steps->n_columns; c++)
    {
      double next = (minima[c] + maxima[c]) / 2;

      for (size_t t = end; t-- > 0;)
        {
          double *value = plt_sequences_step (sequences, s, t) + c;

          if (!isnan (*value))
            next = *value;
          else if (t < n_given)
            *value = next;
        }
    }
}
