/* The first look at a reading's files. An archive of one table is unpacked into private scratch
 * space, as is whatever a library must be given as a plain file, and strays are refused. */
#pragma once

#include "io/bytes/reading.h"

typedef struct
{
  PltReading reading; /* The given one, with paths and parameters that name the unpacked files. */
  GStrv paths;
  PltParams *params;
  GPtrArray *folders;
} PltUnpacked;

/* Returns: (transfer full): what must last while the files are read; or NULL, with an error that
 * names the file. Any thread. */
PltUnpacked *plt_unpack (const PltReading *reading, GError **error);

/* Removes the scratch files too. */
void plt_unpacked_free (PltUnpacked *unpacked);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (PltUnpacked, plt_unpacked_free)

/* Whether @path is such a scratch file, which is no input of the run. */
bool plt_names_unpacked (const char *path);
