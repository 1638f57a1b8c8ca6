/* Writes every figure of a run, or of a comparison, into a folder, one file for each. */
#pragma once

#include "plot/export.h"
#include "run/run.h"

/* Writes the run's figures into @folder, which must be there. Any thread. */
bool plt_export_run_figures (const PltRun *run, const char *folder, PltExportFormat format,
                             GError **error);

/* Writes the figures that compare two or more runs of one kind into @folder. Any thread. */
bool plt_export_comparison_figures (const PltRun *const *runs, size_t n_runs, const char *folder,
                                    PltExportFormat format, GError **error);
