#include "recipe/json-path.h"

#include "error.h"
#include "io/bytes/json.h"

#include <glib/gi18n.h>
#include <math.h>

#define PLAIN_NAME G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_"
#define MOST_CHOICES 40

/* One step of a path: a member's name, or else an index. */
typedef struct
{
  char *name;
  size_t index;
  const char *rest; /* NULL if the step is malformed. */
} Step;

char *
plt_path_member (const char *parent, const char *name)
{
  if (*name != '\0' && !g_ascii_isdigit (*name) && name[strspn (name, PLAIN_NAME)] == '\0')
    return g_strconcat (parent, *parent != '\0' ? "." : "", name, NULL);

  g_autoptr (GString) escaped = g_string_new (name);
  g_string_replace (escaped, "\\", "\\\\", 0);
  g_string_replace (escaped, "\"", "\\\"", 0);
  return g_strdup_printf ("%s[\"%s\"]", parent, escaped->str);
}

char *
plt_path_element (const char *parent, size_t index)
{
  return g_strdup_printf ("%s[%zu]", parent, index);
}

static Step
read_step (const char *path)
{
  if (g_str_has_prefix (path, "[\""))
    {
      GString *name = g_string_new (NULL);

      for (path += 2; *path != '\0' && *path != '"'; path++)
        {
          path += path[0] == '\\' && path[1] != '\0';
          g_string_append_c (name, *path);
        }
      return (Step){ g_string_free (name, false), 0,
                     g_str_has_prefix (path, "\"]") ? path + 2 : NULL };
    }
  if (*path == '[')
    {
      char *end;
      const size_t index = g_ascii_strtoull (path + 1, &end, 10);

      return (Step){ NULL, index, end > path + 1 && *end == ']' ? end + 1 : NULL };
    }
  path += *path == '.';

  const size_t length = strspn (path, PLAIN_NAME);
  return (Step){ g_strndup (path, length), 0, length > 0 ? path + length : NULL };
}

JsonNode *
plt_json_given (JsonNode *object, const char *name)
{
  JsonNode *member = plt_json_member (object, name);

  return member != NULL && !JSON_NODE_HOLDS_NULL (member) ? member : NULL;
}

static JsonNode *
take_step (JsonNode *node, Step step)
{
  if (step.rest == NULL)
    return NULL;
  if (step.name != NULL)
    return plt_json_given (node, step.name);
  return JSON_NODE_HOLDS_ARRAY (node)
                 && step.index < json_array_get_length (json_node_get_array (node))
             ? json_array_get_element (json_node_get_array (node), (guint) step.index)
             : NULL;
}

JsonNode *
plt_path_get (JsonNode *root, const char *path)
{
  while (root != NULL && *path != '\0')
    {
      const Step step = read_step (path);

      root = take_step (root, step);
      path = step.rest;
      g_free (step.name);
    }
  return root;
}

/* Takes @taken. */
static bool
set_element (JsonArray *array, size_t index, JsonNode *taken)
{
  g_autoptr (JsonNode) value = taken;
  const size_t length = json_array_get_length (array);

  if (index > length)
    return false;

  /* JSON-GLib can only add at the end. */
  if (value != NULL)
    json_array_add_element (array, g_steal_pointer (&value));
  for (size_t i = index; i < length; i++)
    {
      if (i > index)
        json_array_add_element (array, json_array_dup_element (array, (guint) index));
      json_array_remove_element (array, (guint) index);
    }
  return true;
}

bool
plt_path_set (JsonNode *root, const char *path, JsonNode *value)
{
  g_autoptr (JsonNode) owned = value;
  const Step step = read_step (path);
  g_autofree char *name = step.name;
  JsonNode *child = take_step (root, step);

  if (step.rest == NULL
      || json_node_get_node_type (root) != (name != NULL ? JSON_NODE_OBJECT : JSON_NODE_ARRAY))
    return false;
  if (name == NULL && *step.rest == '\0')
    return set_element (json_node_get_array (root), step.index, g_steal_pointer (&owned));
  if (name == NULL)
    return child != NULL && plt_path_set (child, step.rest, g_steal_pointer (&owned));

  JsonObject *object = json_node_get_object (root);
  const bool is_last = *step.rest == '\0';
  if (is_last || child == NULL)
    {
      child = is_last && owned != NULL ? g_steal_pointer (&owned) : plt_json_new_object ();
      json_object_set_member (object, name, child);
    }

  const bool is_set = is_last || plt_path_set (child, step.rest, g_steal_pointer (&owned));
  if (JSON_NODE_HOLDS_OBJECT (child) && json_object_get_size (json_node_get_object (child)) == 0)
    json_object_remove_member (object, name);
  return is_set;
}

bool
plt_refuse_path (GError **error, const char *path, const char *format, ...)
{
  va_list arguments;

  va_start (arguments, format);
  g_autofree char *fault = g_strdup_vprintf (format, arguments);
  va_end (arguments);

  g_autofree char *message = g_strconcat (path, *path != '\0' ? ": " : "", fault, NULL);
  g_autofree char *valid = g_utf8_make_valid (message, -1);
  if (error != NULL && *error == NULL)
    g_set_error_literal (error, PLT_ERROR, PLT_ERROR_INPUT, valid);
  return false;
}

char *
plt_list_choices (const GPtrArray *names)
{
  GString *list = g_string_new (NULL);

  for (size_t i = 0; i < MIN (names->len, MOST_CHOICES); i++)
    g_string_append_printf (list, "%s%s", i > 0 ? ", " : "", (const char *) names->pdata[i]);
  if (names->len > MOST_CHOICES)
    g_string_append_printf (list, _ (" and %u more"), names->len - MOST_CHOICES);
  return g_string_free (list, false);
}

GPtrArray *
plt_json_list_names (JsonNode *object)
{
  GPtrArray *names = g_ptr_array_new ();
  g_autoptr (GList) members = object != NULL && JSON_NODE_HOLDS_OBJECT (object)
                                  ? json_object_get_members (json_node_get_object (object))
                                  : NULL;

  for (const GList *member = members; member != NULL; member = member->next)
    g_ptr_array_add (names, member->data);
  return names;
}

GPtrArray *
plt_json_list_values (JsonNode *list)
{
  GPtrArray *values = g_ptr_array_new ();
  JsonArray *array =
      list != NULL && JSON_NODE_HOLDS_ARRAY (list) ? json_node_get_array (list) : NULL;

  if (list != NULL && array == NULL)
    g_ptr_array_add (values, list);
  for (guint i = 0; array != NULL && i < json_array_get_length (array); i++)
    g_ptr_array_add (values, json_array_get_element (array, i));
  return values;
}

/* json_node_copy() shares the children, whose counts of references are not atomic. */
JsonNode *
plt_json_copy_deep (JsonNode *node)
{
  if (JSON_NODE_HOLDS_OBJECT (node))
    {
      g_autoptr (GPtrArray) names = plt_json_list_names (node);
      JsonNode *copy = plt_json_new_object ();

      for (size_t i = 0; i < names->len; i++)
        json_object_set_member (json_node_get_object (copy), names->pdata[i],
                                plt_json_copy_deep (plt_json_member (node, names->pdata[i])));
      return copy;
    }
  if (JSON_NODE_HOLDS_ARRAY (node))
    {
      g_autoptr (GPtrArray) values = plt_json_list_values (node);
      g_autoptr (JsonArray) array = json_array_new ();

      for (size_t i = 0; i < values->len; i++)
        json_array_add_element (array, plt_json_copy_deep (values->pdata[i]));
      return json_node_init_array (json_node_alloc (), array);
    }
  if (JSON_NODE_HOLDS_NULL (node))
    return json_node_new (JSON_NODE_NULL);

  g_auto (GValue) value = G_VALUE_INIT;
  JsonNode *copy = json_node_new (JSON_NODE_VALUE);
  json_node_get_value (node, &value);
  json_node_set_value (copy, &value);
  return copy;
}

JsonNode *
plt_json_new_object (void)
{
  g_autoptr (JsonObject) object = json_object_new ();

  return json_node_init_object (json_node_alloc (), object);
}

JsonNode *
plt_json_new_text (const char *text)
{
  return json_node_init_string (json_node_alloc (), text);
}

JsonNode *
plt_json_new_number (double number)
{
  return number == rint (number) && fabs (number) <= G_MAXINT32
             ? json_node_init_int (json_node_alloc (), (int64_t) number)
             : json_node_init_double (json_node_alloc (), number);
}

JsonNode *
plt_json_new_switch (bool is_on)
{
  return json_node_init_boolean (json_node_alloc (), is_on);
}
