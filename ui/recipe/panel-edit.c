/* What all the changes to a panel share: reading choices, and noting their effects. */
#include "recipe/compose-private.h"

#include "io/bytes/json.h"
#include "plot/math-text.h"

#include <glib/gi18n.h>

void
plt_composition_set_effect (PltComposition *composition, const char *path, const char *key,
                            JsonNode *value)
{
  g_autofree char *place = plt_path_member (path, key);

  if (g_hash_table_contains (composition->effects, place))
    json_node_unref (value);
  else
    g_hash_table_insert (composition->effects, g_steal_pointer (&place), value);
}

void
plt_composition_set_text (PltComposition *composition, const char *path, const char *key,
                          const char *text)
{
  g_autofree char *typed = plt_math_to_typed (text);

  plt_composition_set_effect (composition, path, key, plt_json_new_text (typed ?: ""));
}

void
plt_panel_edit_add_part (const PltPanelEdit *edit, PltPart part)
{
  part.panel = edit->index;
  part.path = g_strdup (part.path);
  part.name = plt_math_to_plain (part.name);
  part.shown_name = g_strdup (part.shown_name);
  g_array_append_val (edit->composition->parts, part);
}

void
plt_panel_edit_note_unknown (const PltPanelEdit *edit, const char *key, GPtrArray *known,
                             const GPtrArray *offered)
{
  g_autoptr (GPtrArray) given = plt_json_list_names (plt_json_given (edit->json, key));
  g_autofree char *path = plt_path_member (edit->path, key);
  g_autofree char *list = plt_list_choices (offered);

  for (size_t i = 0; i < given->len; i++)
    if (!g_ptr_array_find_with_equal_func (known, given->pdata[i], g_str_equal, NULL))
      {
        g_autofree char *place = plt_path_member (path, given->pdata[i]);

        g_ptr_array_add (
            edit->composition->notices,
            offered->len > 0
                ? g_strdup_printf (
                    _ ("%s: The plot has none of that name, so this has no effect. It has %s."),
                    place, list)
                : g_strdup_printf (_ ("%s: The plot has none with a name, so this has no effect."),
                                   place));
      }
}

bool
plt_read_typed (JsonNode *object, const char *key, char **text)
{
  JsonNode *typed = plt_json_given (object, key);

  if (typed == NULL)
    return false;
  g_free (*text);
  *text = plt_math_from_typed (json_node_get_string (typed));
  return true;
}

PltRange
plt_read_limits (JsonNode *object, PltRange range)
{
  return (PltRange){ plt_json_number (plt_json_given (object, "min"), range.low),
                     plt_json_number (plt_json_given (object, "max"), range.high) };
}
