/* Paths into JSON, as `panels[0].series["Chain 1"].colour`, and values to put there. */
#pragma once

#include <json-glib/json-glib.h>
#include <stdbool.h>

/* Each returns (transfer full) the path of a child. @parent is "" for the root. */
char *plt_path_member (const char *parent, const char *name);
char *plt_path_element (const char *parent, size_t index);

/* Returns: (transfer none): the value at @path; or NULL if it is absent or null. */
JsonNode *plt_path_get (JsonNode *root, const char *path);

/* Takes @value, and makes the objects that lead to it. NULL removes the value, and the objects that
 * this leaves empty. Fails if @path is none, or leads through a value of another type. */
bool plt_path_set (JsonNode *root, const char *path, JsonNode *value);

/* Says "@path: ...". Returns: false. */
bool plt_refuse_path (GError **error, const char *path, const char *format, ...)
    G_GNUC_PRINTF (3, 4);

/* Returns: (transfer full): the first of @names, which are texts, as a list for a message. */
char *plt_list_choices (const GPtrArray *names);

/* Each returns (transfer full). */
JsonNode *plt_json_copy_deep (JsonNode *node);
JsonNode *plt_json_new_object (void);
JsonNode *plt_json_new_text (const char *text);
JsonNode *plt_json_new_number (double number);
JsonNode *plt_json_new_switch (bool is_on);

/* The members of an object, or the elements of a list, in order. A lone value is a list of one, and
 * NULL of none. Returns: (transfer container): their names; their JsonNode. */
GPtrArray *plt_json_list_names (JsonNode *object);
GPtrArray *plt_json_list_values (JsonNode *list);

/* Returns: (transfer none): the member of @object; or NULL if it is absent or null. */
JsonNode *plt_json_given (JsonNode *object, const char *name);
