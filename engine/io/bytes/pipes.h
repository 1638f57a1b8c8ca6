/* A pipe can be read only once, and readers look at a file several times. So its bytes are kept in
 * a scratch file, which has no name and ends with the process. Any thread. */
#pragma once

#include <glib.h>
#include <stdbool.h>

#define PLT_STANDARD_INPUT "/dev/stdin"

/* Whether @path is a FIFO, or names one of a process's own descriptors, as /dev/fd/63 does. */
bool plt_names_pipe (const char *path);

/* Reads the pipe at the absolute @path to its end. From then on plt_file_open() gives its bytes. */
bool plt_pipe_keep (const char *path, GError **error);

/* Returns: (transfer none): a path at which the kept bytes can be opened, or NULL. */
const char *plt_pipe_find_copy (const char *path);
