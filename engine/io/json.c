#include "io/json.h"

#include "io/bounds.h"

#include <stdbool.h>

/* JSON-GLib recurses without a limit. It also takes comments and single quotes, which are not JSON
 * and could hide brackets from this count. */
static bool
is_shallow (const char *text, size_t length)
{
  bool in_string = false;
  int32_t depth = 0;

  for (size_t i = 0; i < length && depth >= 0 && depth <= PLT_MAX_NESTING; i++)
    if (text[i] == '"')
      in_string = !in_string;
    else if (in_string)
      i += text[i] == '\\';
    else if (strchr ("'/#", text[i]) != NULL)
      return false;
    else
      depth += (text[i] == '[' || text[i] == '{') - (text[i] == ']' || text[i] == '}');
  return depth == 0;
}

JsonNode *
plt_json_parse (const char *text, size_t length)
{
  g_autoptr (JsonParser) parser = json_parser_new ();

  return is_shallow (text, length)
                 && json_parser_load_from_data (parser, text, (ssize_t) length, NULL)
             ? json_parser_steal_root (parser)
             : NULL;
}
