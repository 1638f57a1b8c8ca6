/* What sets some runs apart. @records is an array of at least one PltRecord. */
#pragma once

#include "run/run.h"

/* Returns: (transfer container): the record of each run. */
GPtrArray *plt_runs_borrow_records (const PltRun *const *runs, size_t n_runs);

/* Refuses runs of different kinds, which the other functions do not take. */
bool plt_comparison_check (const GPtrArray *records, GError **error);

/* Returns: the run's value, or NULL if it has none or the parameter had no effect on it. */
const char *plt_comparison_value (const PltRecord *record, const PltParam *param);

/* Returns: that value as a number, or NaN if it is none. */
double plt_comparison_number (const PltRecord *record, const PltParam *param);

/* Returns: (transfer container): the PltParam in which the runs differ, their names aside. */
GPtrArray *plt_comparison_differences (const GPtrArray *records);

/* Returns: (transfer container): those of the differences that the user chose. What a job chose for
 * itself merely follows from them. */
GPtrArray *plt_comparison_varied (const GPtrArray *records);

bool plt_comparison_data_differ (const GPtrArray *records);

/* Returns: (transfer container): a static sentence for each reason why the runs' numbers do not
 * measure the same thing. */
GPtrArray *plt_comparison_caveats (const GPtrArray *records);

/* Returns: the metric of a run that has finished or was stopped; NaN for any other. */
double plt_comparison_result (const PltRecord *record, const PltMetric *metric);

typedef struct
{
  /* For each metric of the kind. NaN if neither way is better, if the results do not measure the
   * same thing, or if no two of them differ. */
  double *best;
  const PltMetric *metric; /* The one of highest precedence that has a best; or NULL. */
  size_t winner;           /* The first record that has its best. */
} PltRanking;

PltRanking plt_comparison_rank (const GPtrArray *records);
void plt_ranking_clear (PltRanking *ranking);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (PltRanking, plt_ranking_clear)
