/* Reads a history that must not or cannot be written, whatever its age and state. */
#pragma once

#include "store/database.h"

/* Whether the file can be read as it is: it needs no migration, and no log or journal played. */
bool plt_snapshot_is_needless (const char *path);

/* Returns: a private copy of the history in today's schema, which is empty if there is no file.
 * @path is borrowed. */
PltDatabase plt_snapshot_open (const char *path);
