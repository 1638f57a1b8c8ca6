#include "io/chains/trends.h"

#define MIN_SHARE_ONE_WAY 0.9
#define MIN_ROWS 100

void
plt_trend_extend (PltTrend *trend, const PltTable *table, size_t n_rows_before)
{
  for (size_t row = 0; row < table->n_rows; row++)
    {
      const double value = table->columns[trend->column].numbers[row];
      const size_t n_steps = n_rows_before + row;

      trend->n_rises += value > trend->previous;
      trend->n_falls += value < trend->previous;
      trend->previous = value;
      if ((double) MAX (trend->n_rises, trend->n_falls) >= MIN_SHARE_ONE_WAY * (double) n_steps)
        trend->n_ordered = n_steps + 1;
    }
}

/* The last live points may follow in any order. */
bool
plt_trend_is_nested (const PltTrend *trend, size_t n_rows)
{
  return n_rows >= MIN_ROWS && 2 * trend->n_ordered > n_rows;
}
