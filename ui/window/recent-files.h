/* The files of the latest runs, as rows that activate "win.open-recent" with a run's id. It hides
 * itself while there are none. */
#pragma once

#include "history/run-store.h"

#define PLT_TYPE_RECENT_FILES (plt_recent_files_get_type ())
G_DECLARE_FINAL_TYPE (PltRecentFiles, plt_recent_files, PLT, RECENT_FILES, AdwPreferencesGroup)

/* Looks through the runs of @store, and lists their files once it has seen which still exist. */
void plt_recent_files_update (PltRecentFiles *self, PltRunStore *store);
