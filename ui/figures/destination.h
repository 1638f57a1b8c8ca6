/* Where a run is written: a folder of results and figures, a report, or both. Any thread. */
#pragma once

#include "figures/figure-files.h"
#include "figures/selection.h"

#include <json-glib/json-glib.h>

typedef struct
{
  const char *folder; /* Or NULL. */
  PltExportFormat format;
  const char *report;       /* Or NULL. */
  const char *history_path; /* Or NULL. */
  PltFigureChoice figures;
  PltFigureStyle style;                 /* Of the figures and the report. */
  GPtrArray *report_figures;            /* The user's own, as PltMontage; or NULL. */
  const PltSelection *report_selection; /* What the report opens with; or NULL. */
  bool is_timed; /* run.json says how long the writing took, and so differs every time. */
} PltDestination;

/* Refuses, before a run is computed, a place that cannot be written or where a file would replace
 * one of the run's inputs or the history. Makes nothing. */
bool plt_destination_check (const PltDestination *destination, const PltRecord *record,
                            GError **error);

/* Loads the fonts on the threads with which the calling thread will write @run. Call it while the
 * run computes. */
void plt_destination_load_fonts (const PltRun *run);

/* Writes all that it can: the tables do not depend on the figures or the report. @notice may get a
 * sentence, owned. Returns: (transfer full): the run object as in run.json, or NULL on a failure.
 */
JsonNode *plt_destination_write (const PltDestination *destination, const PltRun *run,
                                 char **notice, GError **error);

/* Writes into the folder the figures that compare two or more runs of one kind. @notice may get a
 * sentence, owned. */
bool plt_destination_write_comparison (const PltDestination *destination, const PltRun *const *runs,
                                       size_t n_runs, char **notice, GError **error);
