/* What the result files that mix words and numbers have in common. */
#pragma once

#include "io/bytes/csv-writer.h"
#include "run/run.h"

/* Begins @stem@suffix.csv in @folder, with the @headings that stand between commas.
 * Returns: (transfer full): its writer, or NULL. */
PltCsvWriter *plt_nmf_begin_table (const char *folder, const char *stem, const char *suffix,
                                   const char *headings, GError **error);

/* Returns: the user's name for component @k, or else its own. The run has factors at @rank. */
const char *plt_nmf_shown_name (const PltRun *run, size_t rank, size_t k);
