/* ROOT compresses a payload as a run of blocks, each of which names its algorithm. */
#pragma once

#include "io/root/cursor.h"

/* Fills exactly @n_bytes from the blocks at @stored. Any thread. */
bool plt_root_unpack (PltRootCursor stored, uint8_t *bytes, size_t n_bytes, GError **error);

/* Sets the input error for a file that contradicts itself. Returns: false. */
bool plt_root_refuse_damaged (GError **error);
