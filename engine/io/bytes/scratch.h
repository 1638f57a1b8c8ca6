/* Room on disk for what does not fit the memory. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* Returns: (transfer none): TMPDIR, or else /var/tmp, since /tmp is often in memory itself. */
const char *plt_scratch_folder (void);

/* Returns: the descriptor of a new file there, which goes when it is closed; or -1, with errno. */
int plt_scratch_open (void);

/* Sets the error of a copy there that failed for @reason. Returns: false. */
bool plt_scratch_blame (const char *reason, GError **error);
