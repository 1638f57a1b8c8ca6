/* Tells nested samples that nothing labels: their weights are fractions, and their likelihood rises
 * row by row, whereas that of a Markov chain falls as often as it rises. */
#pragma once

#include "io/table/table.h"

/* Of one column that holds a log density, with either sign. */
typedef struct
{
  size_t column;
  double previous; /* NaN at first. */
  size_t n_rises, n_falls;
  size_t n_ordered; /* The most rows, from the first on, that nearly all go one way. */
} PltTrend;

/* Takes in a piece of the table, which follows @n_rows_before. */
void plt_trend_extend (PltTrend *trend, const PltTable *table, size_t n_rows_before);

/* Whether the trend over all the @n_rows is that of nested samples. */
bool plt_trend_is_nested (const PltTrend *trend, size_t n_rows);
