/* GetDist's .paramnames file, which names the columns of a table that has no header. */
#pragma once

#include "io/chains/reader.h"

/* Returns: (transfer full): a PltVariable, with its name and label, for each line; or NULL. */
GArray *plt_read_paramnames (const char *path, const PltReading *reading, GError **error);
