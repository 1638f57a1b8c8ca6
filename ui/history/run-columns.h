/* What the columns of a table of runs hold. Any thread. */
#pragma once

#include "run/comparison.h"

typedef struct PltRunColumn PltRunColumn;

struct PltRunColumn
{
  const char *key;                                                     /* Heads it in a CSV file. */
  const char *heading;                                                 /* Untranslated. */
  char *(*text) (const PltRecord *record, const PltRunColumn *column); /* May give NULL. */

  /* What it is sorted by, and what a CSV file gets. NULL for a column of text. */
  double (*number) (const PltRecord *record, const PltRunColumn *column);

  /* What a CSV file gets in place of either. May be NULL. */
  char *(*datum) (const PltRecord *record, const PltRunColumn *column);
  bool is_long;   /* Its text may be shortened. */
  bool is_hidden; /* It would say nothing new, so only a CSV file has it. */
  const PltMetric *metric;
  const PltParam *param;
  int32_t decimals; /* Of every value of the metric; or -1 where they are too unlike. */
  double best;      /* Of the metric, or NaN. */
};

/* These return (transfer full) an array of PltRunColumn. */

/* With a @kind, they include its metrics, and the parameters that vary among its @records. */
GArray *plt_run_columns_of_history (const PltKind *kind, const GPtrArray *records);

/* The @varied parameters and the main metrics; with @shows_all, every difference and every metric.
 */
GArray *plt_run_columns_of_comparison (const GPtrArray *records, const GPtrArray *varied,
                                       const PltRanking *ranking, bool shows_all);

/* Writes a row for each record, with numbers in full. The one column that holds the key metrics of
 * several kinds becomes a column for each metric. */
bool plt_run_columns_write_csv (const GArray *columns, const GPtrArray *records, const char *path,
                                GError **error);
