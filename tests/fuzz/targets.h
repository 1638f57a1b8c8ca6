/* The ways into our parsers. Each takes a file through a job's own load(), so that what follows the
 * parsing is tried too. seeds/NAME holds sound files for the target NAME. */
#pragma once

#include <glib.h>
#include <stdbool.h>

bool plt_fuzz_has_target (const char *name);

/* Saves the bytes in @folder and reads them, under each name that the target gives them. Aborts
 * unless that gives either data or a message. Returns: whether any gave data. */
bool plt_fuzz_try (const char *target, const char *folder, const void *bytes, size_t n_bytes);
