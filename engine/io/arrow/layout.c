#include "io/arrow/layout.h"

#include "io/bytes/json.h"

#include <math.h>

#define UNNAMED_INDEX "__index_level_"

char *
plt_arrow_clean_text (const char *bytes, size_t length)
{
  char *text = g_utf8_make_valid (length > 0 ? bytes : "", (gssize) length);

  for (char *at = text; *at != '\0'; at++)
    if (g_ascii_iscntrl (*at))
      *at = ' ';
  return g_strstrip (text);
}

static void
add_name (PltArrowLayout *layout, const char *start, const char *mark, const char *end)
{
  g_autofree char *name = g_strconcat (start, mark, end, NULL);
  g_autofree char *clean = plt_arrow_clean_text (name, strlen (name));

  g_ptr_array_add (layout->names, g_utf8_normalize (clean, -1, G_NORMALIZE_NFC));
}

static void
place_field (PltArrowLayout *layout, const PltArrowContents *contents, size_t index,
             const PltLeRobot *set)
{
  const PltArrowField *field = &contents->fields[index];
  const char *name = g_str_has_prefix (field->name, UNNAMED_INDEX) ? "" : field->name;
  const GPtrArray *elements =
      set->paths != NULL ? g_hash_table_lookup (set->element_names, name) : NULL;
  const bool has_names = elements != NULL && elements->len == field->n_columns;

  if (field->n_columns == 0)
    g_ptr_array_add (layout->left_out, plt_arrow_clean_text (name, strlen (name)));
  if (field->n_columns == 0 || (set->paths != NULL && plt_lerobot_is_counter (name)))
    return;
  g_array_append_vals (layout->fields, &(PltPlacedField){ index, layout->names->len }, 1);
  for (size_t i = 0; i < field->n_columns; i++)
    if (set->paths != NULL && field->n_columns == 1)
      add_name (layout, name, "", "");
    else if (has_names)
      add_name (layout, name, ".", elements->pdata[i]);
    else
      add_name (layout, name, "", field->suffixes[i]);
}

static double
number_or (JsonNode *node, double otherwise)
{
  return node != NULL && json_node_get_value_type (node) == G_TYPE_INT64
             ? (double) json_node_get_int (node)
             : otherwise;
}

static const char *
text_or_null (JsonNode *node)
{
  return node != NULL && json_node_get_value_type (node) == G_TYPE_STRING
             ? json_node_get_string (node)
             : NULL;
}

/* The index that every data frame starts with says nothing. Nor does one of another length, which
 * is left over from before rows were picked. */
static void
place_range (PltArrowLayout *layout, JsonNode *range, size_t n_rows)
{
  const char *name = text_or_null (plt_json_member (range, "name"));
  const double start = number_or (plt_json_member (range, "start"), 0);
  const double step = number_or (plt_json_member (range, "step"), 1);
  const double stop = number_or (plt_json_member (range, "stop"), start);

  if (layout->names->len > 0 || (name == NULL && start == 0 && step == 1) || step == 0
      || ceil ((stop - start) / step) != (double) n_rows)
    return;
  layout->has_range = true;
  layout->range_start = start;
  layout->range_step = step;
  add_name (layout, name ?: "", "", "");
}

/* pandas writes a heading of several levels as "('a', 'x')". They are joined, as in text. */
static void
join_levels (PltArrowLayout *layout, JsonNode *metadata)
{
  JsonNode *levels = plt_json_member (metadata, "column_indexes");

  if (levels == NULL || !JSON_NODE_HOLDS_ARRAY (levels)
      || json_array_get_length (json_node_get_array (levels)) < 2)
    return;

  g_autoptr (GRegex) marks = g_regex_new ("^\\('?|'?, '?|'?\\)$", 0, 0, NULL);
  for (size_t i = layout->n_label_columns; i < layout->names->len; i++)
    {
      g_autofree char *name = layout->names->pdata[i];

      layout->names->pdata[i] =
          g_strstrip (g_regex_replace_literal (marks, name, -1, 0, " ", 0, NULL));
    }
}

/* pandas writes its index last, and names it in the metadata. */
static void
place_index (PltArrowLayout *layout, const PltArrowContents *contents, const PltLeRobot *set,
             JsonNode *metadata, bool *is_placed)
{
  JsonNode *levels = plt_json_member (metadata, "index_columns");
  g_autoptr (GList) list = levels != NULL && JSON_NODE_HOLDS_ARRAY (levels)
                               ? json_array_get_elements (json_node_get_array (levels))
                               : NULL;

  for (const GList *level = list; level != NULL; level = level->next)
    {
      const char *name = text_or_null (level->data);

      if (name == NULL)
        place_range (layout, level->data, contents->n_rows);
      for (size_t i = 0; name != NULL && i < contents->n_fields; i++)
        if (!is_placed[i] && g_str_equal (contents->fields[i].name, name))
          {
            place_field (layout, contents, i, set);
            is_placed[i] = true;
          }
    }
  layout->n_label_columns = layout->names->len;
}

PltArrowLayout
plt_arrow_lay_out (const PltArrowContents *contents, const PltLeRobot *set)
{
  PltArrowLayout layout = { .fields = g_array_new (false, false, sizeof (PltPlacedField)),
                            .names = g_ptr_array_new_with_free_func (g_free),
                            .left_out = g_ptr_array_new_with_free_func (g_free) };
  g_autofree bool *is_placed = g_new0 (bool, contents->n_fields);
  const char *text = set->paths == NULL ? contents->pandas_metadata : "";
  g_autoptr (JsonNode) metadata = text[0] != '\0' ? plt_json_parse (text, strlen (text)) : NULL;

  place_index (&layout, contents, set, metadata, is_placed);
  for (size_t i = 0; i < contents->n_fields; i++)
    if (!is_placed[i])
      place_field (&layout, contents, i, set);
  join_levels (&layout, metadata);
  return layout;
}

void
plt_arrow_layout_clear (PltArrowLayout *layout)
{
  g_clear_pointer (&layout->fields, g_array_unref);
  g_clear_pointer (&layout->names, g_ptr_array_unref);
  g_clear_pointer (&layout->left_out, g_ptr_array_unref);
}
