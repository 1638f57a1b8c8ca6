/* Aquila's training file: [ARCHITECTURE], then [SEQUENCE_0], [SEQUENCE_1] and so on. */
#pragma once

#include "io/sequences/aquila-sections.h"

/* Returns: (transfer full): a PltMatrix of steps for each sequence, at least one; or NULL. An error
 * does not name the file. Any thread. */
GPtrArray *plt_aquila_training_load (const char *path, const PltReading *reading, GError **error);
