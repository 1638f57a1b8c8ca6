/* Parses JSON with a bound on its nesting, and reads members that may be absent. */
#pragma once

#include <json-glib/json-glib.h>
#include <stdbool.h>

/* Parses an object or an array that came from a file. Returns: (transfer full): its node; or NULL
 * if it is not valid, or nested deeper than PLT_MAX_NESTING. */
JsonNode *plt_json_parse (const char *text, size_t length);

/* As plt_json_parse(), for what a person wrote: space may come first, and on a failure @line gets
 * its line, from 1. */
JsonNode *plt_json_parse_lines (const char *text, size_t length, size_t *line);

/* Returns: (transfer none): the member; or NULL, also if @node is NULL or no object. */
JsonNode *plt_json_member (JsonNode *node, const char *name);

/* These read what Plateau stored for its own convenience, where a member that is missing or of
 * another type counts as absent. @object may be NULL. Each result is (transfer none) or NULL. */
JsonObject *plt_json_object (JsonObject *object, const char *name);
JsonArray *plt_json_array (JsonObject *object, const char *name);
const char *plt_json_text (JsonObject *object, const char *name);
bool plt_json_is_true (JsonObject *object, const char *name);

/* Returns: the number in @node, which may be NULL; or else @otherwise. */
double plt_json_number (JsonNode *node, double otherwise);

/* Returns: (transfer full): the texts in the array @name; never NULL. */
GStrv plt_json_dup_texts (JsonObject *object, const char *name);

/* Returns: (transfer none): the object @name, which is made if need be. */
JsonObject *plt_json_ensure_object (JsonObject *object, const char *name);
