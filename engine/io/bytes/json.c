#include "io/bytes/json.h"

#include "io/bytes/bounds.h"

#include <stdbool.h>

/* JSON-GLib recurses without a limit, and leaks if a text has several values. It also takes
 * comments and single quotes, which are not JSON and could hide brackets from this count. @line
 * counts the lines up to a fault. */
static bool
is_one_shallow_value (const char *text, size_t length, size_t *line)
{
  bool in_string = false;
  int32_t depth = 0;

  for (size_t i = 0; i < length && depth <= PLT_MAX_NESTING; i++)
    {
      const char c = text[i];

      if ((depth == 0 && strchr (i == 0 ? "[{" : " \t\r\n", c) == NULL)
          || (!in_string && strchr ("'/#", c) != NULL))
        return false;
      *line += c == '\n' && i + 1 < length;
      if (c == '"')
        in_string = !in_string;
      else if (in_string)
        i += c == '\\';
      else
        depth += (c == '[' || c == '{') - (c == ']' || c == '}');
    }
  return depth == 0;
}

static void
note_line (JsonParser *parser, GError *error, size_t *line)
{
  *line += json_parser_get_current_line (parser) - 1;
}

static JsonNode *
parse_from_line (const char *text, size_t length, size_t *line)
{
  g_autoptr (JsonParser) parser = json_parser_new ();
  size_t last_line = *line;

  if (!is_one_shallow_value (text, length, &last_line))
    {
      *line = last_line;
      return NULL;
    }
  g_signal_connect (parser, "error", G_CALLBACK (note_line), line);
  return json_parser_load_from_data (parser, text, (ssize_t) length, NULL)
             ? json_parser_steal_root (parser)
             : NULL;
}

JsonNode *
plt_json_parse (const char *text, size_t length)
{
  return parse_from_line (text, length, &(size_t){ 1 });
}

JsonNode *
plt_json_parse_lines (const char *text, size_t length, size_t *line)
{
  for (*line = 1; length > 0 && g_ascii_isspace (*text); text++, length--)
    *line += *text == '\n';
  return length > 0 ? parse_from_line (text, length, line) : NULL;
}

JsonNode *
plt_json_member (JsonNode *node, const char *name)
{
  return node != NULL && JSON_NODE_HOLDS_OBJECT (node)
             ? json_object_get_member (json_node_get_object (node), name)
             : NULL;
}

/* Returns: the member, if it holds @type. */
static JsonNode *
member_of_type (JsonObject *object, const char *name, GType type)
{
  JsonNode *node = object != NULL ? json_object_get_member (object, name) : NULL;

  return node != NULL && json_node_get_value_type (node) == type ? node : NULL;
}

JsonObject *
plt_json_object (JsonObject *object, const char *name)
{
  JsonNode *node = member_of_type (object, name, JSON_TYPE_OBJECT);

  return node != NULL ? json_node_get_object (node) : NULL;
}

JsonArray *
plt_json_array (JsonObject *object, const char *name)
{
  JsonNode *node = member_of_type (object, name, JSON_TYPE_ARRAY);

  return node != NULL ? json_node_get_array (node) : NULL;
}

const char *
plt_json_text (JsonObject *object, const char *name)
{
  JsonNode *node = member_of_type (object, name, G_TYPE_STRING);

  return node != NULL ? json_node_get_string (node) : NULL;
}

bool
plt_json_is_true (JsonObject *object, const char *name)
{
  JsonNode *node = member_of_type (object, name, G_TYPE_BOOLEAN);

  return node != NULL && json_node_get_boolean (node);
}

double
plt_json_number (JsonNode *node, double otherwise)
{
  const GType type = node != NULL ? json_node_get_value_type (node) : G_TYPE_INVALID;

  return type == G_TYPE_DOUBLE || type == G_TYPE_INT64 ? json_node_get_double (node) : otherwise;
}

GStrv
plt_json_dup_texts (JsonObject *object, const char *name)
{
  JsonArray *array = plt_json_array (object, name);
  g_autoptr (GStrvBuilder) texts = g_strv_builder_new ();

  for (guint i = 0; array != NULL && i < json_array_get_length (array); i++)
    if (json_node_get_value_type (json_array_get_element (array, i)) == G_TYPE_STRING)
      g_strv_builder_add (texts, json_array_get_string_element (array, i));
  return g_strv_builder_end (texts);
}

JsonObject *
plt_json_ensure_object (JsonObject *object, const char *name)
{
  if (plt_json_object (object, name) == NULL)
    json_object_set_object_member (object, name, json_object_new ());
  return plt_json_object (object, name);
}
