#pragma once

#include <glib.h>
#include <stdbool.h>

/* Replaces the file at @path whole or not at all. */
bool plt_save_file (const char *path, const void *contents, size_t n_bytes, GError **error);

/* Makes the folder and its parents, if need be. */
bool plt_make_folder (const char *path, GError **error);
