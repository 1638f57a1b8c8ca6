/* How a run names its inputs: by absolute path, or as "run:12" for a run in the history. */
#pragma once

#include <glib.h>
#include <stdint.h>

/* These return (transfer full). */
char *plt_absolute_path (const char *path);
char *plt_path_of_run (int64_t id);

/* Returns: (transfer full): the folder under which the examples are unpacked. */
char *plt_examples_folder (void);

/* Returns: the id of the run that @path names, or 0 if it names a file. */
int64_t plt_run_of_path (const char *path);

/* Returns: (transfer full): for each path, the folders that tell it from the other paths, if
 * another file has its name; else NULL. */
GPtrArray *plt_find_telling_folders (const char *const *paths);
