#include "io/bytes/json.h"

#include "io/bytes/bounds.h"

#include <stdbool.h>

/* JSON-GLib recurses without a limit, and leaks if a text has several values. It also takes
 * comments and single quotes, which are not JSON and could hide brackets from this count. */
static bool
is_one_shallow_value (const char *text, size_t length)
{
  bool in_string = false;
  int32_t depth = 0;

  for (size_t i = 0; i < length && depth <= PLT_MAX_NESTING; i++)
    {
      const char c = text[i];

      if ((depth == 0 && strchr (i == 0 ? "[{" : " \t\r\n", c) == NULL)
          || (!in_string && strchr ("'/#", c) != NULL))
        return false;
      if (c == '"')
        in_string = !in_string;
      else if (in_string)
        i += c == '\\';
      else
        depth += (c == '[' || c == '{') - (c == ']' || c == '}');
    }
  return depth == 0;
}

JsonNode *
plt_json_parse (const char *text, size_t length)
{
  g_autoptr (JsonParser) parser = json_parser_new ();

  return is_one_shallow_value (text, length)
                 && json_parser_load_from_data (parser, text, (ssize_t) length, NULL)
             ? json_parser_steal_root (parser)
             : NULL;
}

JsonNode *
plt_json_member (JsonNode *node, const char *name)
{
  return node != NULL && JSON_NODE_HOLDS_OBJECT (node)
             ? json_object_get_member (json_node_get_object (node), name)
             : NULL;
}
