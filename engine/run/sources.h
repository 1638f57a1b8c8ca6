/* The files that runs rest on, which no output may replace or remove: their inputs and the history.
 * A file is known by its device and inode, so under any name or link. */
#pragma once

#include "run/run.h"

typedef struct PltSources PltSources;

/* @history_path may be NULL. */
PltSources *plt_sources_new (const char *history_path);
void plt_sources_free (PltSources *sources);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (PltSources, plt_sources_free)

/* Adds the run's inputs, and the files that its parameters name. */
void plt_sources_add_run (PltSources *sources, const PltRecord *record);

bool plt_sources_include (const PltSources *sources, const char *path);

/* Refuses @path if it is one of the sources. */
bool plt_sources_check_output (const PltSources *sources, const char *path, GError **error);
