/* The text of recipes and styles, and their files. */
#pragma once

#include "store/history.h"

#include <json-glib/json-glib.h>

/* Returns: (transfer full): the JSON in the file, or NULL. An error does not name the file. */
JsonNode *plt_recipe_load_json (const char *path, GError **error);

/* Returns: (transfer full): the JSON, or NULL if there is too much text or it is not JSON. */
JsonNode *plt_recipe_parse_json (const char *text, size_t length, GError **error);

bool plt_recipe_check_length (size_t n_bytes, GError **error);

/* Writes the @text of a recipe or a style whole or not at all. A file at @path is replaced only if
 * it is empty, or is itself a recipe or a style. */
bool plt_recipe_save_text (const char *text, const char *path, GError **error);

/* Refuses @path if it is @history, which may be NULL, or an input of one of its runs. */
bool plt_recipe_check_output (PltHistory *history, const char *path, GError **error);
