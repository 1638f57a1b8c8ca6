/* What --out and --report ask for. */
#pragma once

#include "cli/options.h"
#include "store/history.h"

#include <json-glib/json-glib.h>

/* Refuses outputs that could not be written. Call it before computing, which may take hours. */
bool plt_check_outputs (const PltOptions *options, const PltHistory *history,
                        const PltParams *params, const char *const *paths, GError **error);

/* Refuses the folders that the history's next runs would get as a sweep, if they cannot be used. */
bool plt_check_sweep_outputs (const PltOptions *options, PltHistory *history,
                              const GPtrArray *combinations, const char *const *paths,
                              GError **error);

/* Writes a run that was computed just now; one of a sweep gets a folder of its own. Ctrl+C leaves
 * out the figures that remain, and sets @was_stopped. Returns: (transfer full): the run object as
 * in run.json, or NULL on a failure. */
JsonNode *plt_write_outputs (const PltOptions *options, const PltHistory *history,
                             const PltRun *run, bool *was_stopped, GError **error);

/* The files are the same bytes every time. */
bool plt_export_stored_run (const PltOptions *options, const PltHistory *history, const PltRun *run,
                            GError **error);

bool plt_write_comparison (const PltOptions *options, const PltHistory *history,
                           const GPtrArray *runs, GError **error);
