/* Where a history is, and who may read it. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* Returns: (transfer full): an absolute path for @path, or if that is NULL for $PLATEAU_HISTORY or
 * else the user's own history. */
char *plt_location_choose (const char *path);

/* Makes the folder and an empty file, if they are absent, for their owner alone.
 * Returns: false, with errno set, if the file cannot be written. */
bool plt_location_prepare (const char *path);

/* Takes all access away from other users: to the history's files, and to the folder if it is
 * Plateau's own. */
void plt_location_make_private (const char *path);

/* Whether @other is the history's file or one that is kept beside it, even if now absent. */
bool plt_location_reserves (const char *path, const char *other);

/* Returns: (transfer full): the path of a file that is kept beside the history, such as "-locks".
 * Every link to one history gives the same. */
char *plt_location_beside (const char *path, const char *suffix);
