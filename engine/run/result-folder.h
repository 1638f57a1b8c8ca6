/* Puts a run's files into a folder that may hold an earlier run's and the user's own.
 *
 * The files are first written to a hidden folder inside it. Publishing then removes what the
 * folder's run.json lists and is unchanged, moves the new files in, and writes the new run.json
 * last. So a folder with a run.json holds that run whole, and no file of another. */
#pragma once

#include "run/sources.h"

#include <json-glib/json-glib.h>

#define PLT_RUN_FILE "run.json"

typedef struct PltResultFolder PltResultFolder;

typedef struct
{
  int32_t n_threads;
  GTimer *clock; /* Borrowed; gives `write` among run.json's seconds. NULL leaves that null. */
} PltWriting;

/* Makes the folder if need be. */
PltResultFolder *plt_result_folder_open (const char *path, PltWriting writing, GError **error);

/* Discards what was not published. */
void plt_result_folder_close (PltResultFolder *folder);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (PltResultFolder, plt_result_folder_close)

/* Returns: (transfer none): where to write the run's files. */
const char *plt_result_folder_staging (const PltResultFolder *folder);

/* Whether the run.json in @folder lists the file at @path, which lies in it. */
bool plt_result_folder_lists (const char *folder, const char *path);

/* Changes nothing if a new file would replace one of @sources. Any other file in the way, which may
 * be somebody's work, is moved to a new folder inside; @notice then gets a sentence, owned.
 * Returns: (transfer full): the run object with its `files`, as in run.json; or NULL. */
JsonNode *plt_result_folder_publish (PltResultFolder *folder, const PltRecord *record,
                                     const PltSources *sources, char **notice, GError **error);
