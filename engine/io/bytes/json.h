/* Parses JSON from a user's file, with a bound on its nesting. */
#pragma once

#include <json-glib/json-glib.h>

/* Parses an object or an array that came from a file. Returns: (transfer full): its node; or NULL
 * if it is not valid, or nested deeper than PLT_MAX_NESTING. */
JsonNode *plt_json_parse (const char *text, size_t length);

/* Returns: (transfer none): the member; or NULL, also if @node is NULL or no object. */
JsonNode *plt_json_member (JsonNode *node, const char *name);
