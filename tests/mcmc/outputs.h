/* Runs the MCMC job, and reads the files that it writes as a user's script would. */
#pragma once

#include "io/table/table.h"
#include "support/test.h"

/* Returns: (transfer full): a run that finished, with its files in the scratch folder "out". */
PltRun *plt_test_diagnose (const char *const *paths, const char *const *settings);

/* Returns: (transfer full): the CSV at @path, or the result file called @name. */
PltTable *plt_test_table (const char *path);
PltTable *plt_test_output (const char *name);

const double *plt_test_column (const PltTable *table, const char *name);

/* Returns: the first row that starts with @label. */
size_t plt_test_row (const PltTable *table, const char *label);

double plt_test_cell (const PltTable *table, const char *label, const char *column);

/* Fails unless @got is within @allowed of @want, or is the same infinity, or both are NaN. */
void plt_assert_within (double got, double want, double allowed, const char *row,
                        const char *column);

/* Fails unless one of the run's notices has @part in it. */
void plt_assert_notice (const PltRun *run, const char *part);

/* Of findings.csv. */
void plt_assert_finding (const char *variable, const char *want);

/* Fails unless the verdict has @part in it, and is a warning just if @warns. */
void plt_assert_verdict (const PltRun *run, bool warns, const char *part);
