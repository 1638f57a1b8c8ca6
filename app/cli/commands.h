/* The commands of plateau-cli. Scripts rely on their names, flags and exit statuses. */
#pragma once

#include "cli/exit-status.h"
#include "cli/options.h"
#include "store/history.h"

/* Returns: (transfer full): the run whose id is the argument at @index. */
PltRun *plt_load_named_run (const PltOptions *options, size_t index, PltHistory *history,
                            GError **error);

/* Prints a notice for inputs that have changed or gone since the run. Returns: whether it did. */
bool plt_tell_of_changed_inputs (const PltRecord *record, PltHistory *history);

/* The commands that compute. */
PltExit plt_command_job (const PltOptions *options, PltHistory *history);
PltExit plt_command_rerun (const PltOptions *options, PltHistory *history);
PltExit plt_command_resume (const PltOptions *options, PltHistory *history);
PltExit plt_command_examples (const PltOptions *options, PltHistory *history);
PltExit plt_command_stream (const PltOptions *options);

/* The commands that work on the history. */
PltExit plt_command_runs (const PltOptions *options, PltHistory *history);
PltExit plt_command_show (const PltOptions *options, PltHistory *history);
PltExit plt_command_compare (const PltOptions *options, PltHistory *history);
PltExit plt_command_import (const PltOptions *options, PltHistory *history);
PltExit plt_command_export (const PltOptions *options, PltHistory *history);
PltExit plt_command_delete (const PltOptions *options, PltHistory *history);

/* The commands on figures and styles. */
PltExit plt_command_figure (const PltOptions *options, PltHistory *history);
PltExit plt_command_figures (const PltOptions *options, PltHistory *history);
PltExit plt_command_styles (const PltOptions *options, PltHistory *history);

/* Fills in the style and the report's figures that @options name, before anything is computed. */
bool plt_load_looks (PltOptions *options, PltHistory *history, GError **error);

PltExit plt_command_devices (const PltOptions *options, PltHistory *history);
