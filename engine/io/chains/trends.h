/* Tells nested samples that nothing labels: their weights are fractions, and their likelihood rises
 * row by row, whereas that of a Markov chain falls as often as it rises. */
#pragma once

#include "io/chains/reader.h"

/* Of one column that holds a log density, with either sign. */
typedef struct
{
  size_t column;
  double previous; /* NaN at first. */
  size_t n_rises, n_falls;
  size_t n_ordered; /* The most rows, from the first on, that nearly all go one way. */
} PltTrend;

/* Takes in the @values of some rows, which follow @n_rows_before. */
void plt_trend_extend (PltTrend *trend, const double *values, size_t n_values,
                       size_t n_rows_before);

/* Marks @file as nested samples, with a notice, if the trend over all its @n_rows is theirs. */
void plt_trend_mark_nested (const PltTrend *trend, PltChainFile *file, size_t n_rows);
