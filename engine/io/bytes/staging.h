/* A hidden folder for files that are not ready. */
#pragma once

#include <glib.h>

typedef struct PltStaging PltStaging;

/* Also removes the unready files that killed processes left in @parent. */
PltStaging *plt_staging_new (const char *parent, GError **error);
const char *plt_staging_path (const PltStaging *staging);

/* Removes the folder and the files that are still in it. */
void plt_staging_free (PltStaging *staging);

/* Returns: (transfer full): the names in a folder, sorted; none if it cannot be read. */
GPtrArray *plt_list_folder (const char *path);
