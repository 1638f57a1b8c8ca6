#include "io/chains/trends.h"

#include "io/bytes/reading.h"

#include <glib/gi18n.h>

#define MIN_SHARE_ONE_WAY 0.9
#define MIN_ROWS 100

void
plt_trend_extend (PltTrend *trend, const double *values, size_t n_values, size_t n_rows_before)
{
  for (size_t row = 0; row < n_values; row++)
    {
      const double value = values[row];
      const size_t n_steps = n_rows_before + row;

      trend->n_rises += value > trend->previous;
      trend->n_falls += value < trend->previous;
      trend->previous = value;
      if ((double) MAX (trend->n_rises, trend->n_falls) >= MIN_SHARE_ONE_WAY * (double) n_steps)
        trend->n_ordered = n_steps + 1;
    }
}

/* The last live points may follow in any order. */
void
plt_trend_mark_nested (const PltTrend *trend, PltChainFile *file, size_t n_rows)
{
  if (file->is_nested || n_rows < MIN_ROWS || 2 * trend->n_ordered <= n_rows)
    return;
  file->is_nested = true;
  plt_reading_notice (file->reading,
                      _ ("%s: the weighted rows are in order of likelihood, so they were taken for "
                         "nested samples."),
                      file->name);
}
