/* Whole NMF runs on made-up files. */
#pragma once

#include "nmf/options.h"
#include "nmf/results.h"
#include "support/test.h"

#include <math.h>

#define N_CASES(table) ((int32_t) G_N_ELEMENTS (table))

/* Poisson counts around a product of sparse factors of @rank, labelled r1, r2, ... and c1, c2, ...
 * Returns: (transfer full): the matrix. */
PltMatrix *plant_counts (size_t n_rows, size_t n_columns, size_t rank);

/* Each writes a scratch file and returns its path. Matrix Market gets the non-zeros alone. */
const char *write_table (const char *name, const PltMatrix *x);
const char *write_market (const char *name, const PltMatrix *x);

/* @settings is key, value, ..., NULL. The loss is Frobenius unless they name another, such as
 * "auto", or a method that has its own. */
PltRun *run_nmf (const char *path, const char *const *settings);

/* The same on the running test's device, and fails unless the run finishes. */
PltRun *finish_on_device (const char *path, const char *const *settings);
PltRun *finish_nmf (const char *path, const char *const *settings);

double metric (const PltRun *run, const char *key);

/* The chosen rank's matrix of @name, which must be there. */
const PltMatrix *chosen (const PltRun *run, const char *name);

/* Entry (@i, @j) of the chosen W H. */
double fitted_entry (const PltRun *run, size_t i, size_t j);

void assert_same_matrix (const PltMatrix *got, const PltMatrix *want, double tolerance);

/* Returns: (transfer full): the run's notices, a line each. */
char *join_notices (const PltRun *run);

/* Writes the run's results. Returns: (transfer full): the text of the file called @name. */
char *read_result (const PltRun *run, const char *name);
