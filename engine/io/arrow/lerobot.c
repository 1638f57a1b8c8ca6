#include "io/arrow/lerobot.h"

#include "io/bytes/file.h"
#include "io/bytes/json.h"
#include "io/bytes/reading.h"

#include <glib/gi18n.h>

#define INFO "meta/info.json"
#define MAX_INFO_BYTES ((size_t) 16 << 20)

/* Returns: (transfer full): where the data set's folder would be, or NULL. */
static char *
find_root (const char *path)
{
  g_autofree char *whole = g_canonicalize_filename (path, NULL);
  g_autoptr (GRegex) within =
      g_regex_new ("/(meta/info\\.json|data/[^/]+/[^/]+\\.parquet)$", G_REGEX_RAW, 0, NULL);
  g_autoptr (GMatchInfo) match = NULL;
  int start = 0;

  if (g_file_test (whole, G_FILE_TEST_IS_DIR))
    return g_steal_pointer (&whole);
  if (!g_regex_match (within, whole, 0, &match))
    return NULL;
  g_match_info_fetch_pos (match, 0, &start, NULL);
  return g_strndup (whole, start + 1);
}

static GBytes *
load_info (const char *root, GError **error)
{
  g_autofree char *path = g_build_filename (root, INFO, NULL);

  return plt_file_load_part (path, 0, MAX_INFO_BYTES, NULL, error);
}

bool
plt_is_lerobot (const char *path)
{
  static const char key[] = "\"codebase_version\"";
  g_autofree char *root = find_root (path);
  g_autoptr (GBytes) info = root != NULL ? load_info (root, NULL) : NULL;

  return info != NULL && g_bytes_get_size (info) > 0
         && memmem (g_bytes_get_data (info, NULL), g_bytes_get_size (info), key, strlen (key));
}

bool
plt_lerobot_is_counter (const char *feature)
{
  return g_strv_contains (
      (const char *const[]){ "frame_index", "index", "task_index", "next.done", NULL }, feature);
}

/* The names may be a list, a list of lists, or such as { "motors": [...] }. */
static void
collect_names (JsonNode *node, GPtrArray *names)
{
  g_autoptr (GList) parts =
      JSON_NODE_HOLDS_ARRAY (node)    ? json_array_get_elements (json_node_get_array (node))
      : JSON_NODE_HOLDS_OBJECT (node) ? json_object_get_values (json_node_get_object (node))
                                      : NULL;

  if (json_node_get_value_type (node) == G_TYPE_STRING)
    g_ptr_array_add (names, json_node_dup_string (node));
  for (const GList *part = parts; part != NULL; part = part->next)
    collect_names (part->data, names);
}

static void
add_feature (JsonObject *features, const char *name, JsonNode *feature, void *element_names)
{
  JsonNode *listed = plt_json_member (feature, "names");
  GPtrArray *names = g_ptr_array_new_with_free_func (g_free);

  if (listed != NULL)
    collect_names (listed, names);
  g_hash_table_insert (element_names, g_strdup (name), names);
}

static bool
read_names (PltLeRobot *set, const char *root, GError **error)
{
  g_autoptr (GBytes) info = load_info (root, error);

  if (info == NULL)
    return false;

  g_autoptr (JsonNode) json =
      plt_json_parse (g_bytes_get_data (info, NULL), g_bytes_get_size (info));
  JsonNode *features = plt_json_member (json, "features");
  if (features == NULL || !JSON_NODE_HOLDS_OBJECT (features))
    return plt_refuse_input (error,
                             _ ("%s is damaged, or is older than version 2 of LeRobot’s "
                                "format. Download it again, or open the Parquet files."),
                             INFO);
  json_object_foreach_member (json_node_get_object (features), add_feature, set->element_names);
  return true;
}

static void
list_files (const char *folder, int32_t n_levels, GPtrArray *paths)
{
  g_autoptr (GDir) entries = g_dir_open (folder, 0, NULL);

  for (const char *name; entries != NULL && (name = g_dir_read_name (entries)) != NULL;)
    {
      g_autofree char *path = g_build_filename (folder, name, NULL);

      if (name[0] != '.' && g_str_has_suffix (name, ".parquet"))
        g_ptr_array_add (paths, g_steal_pointer (&path));
      else if (name[0] != '.' && n_levels > 1)
        list_files (path, n_levels - 1, paths);
    }
}

static int
compare_paths (const void *a, const void *b)
{
  return strverscmp (*(const char *const *) a, *(const char *const *) b);
}

bool
plt_lerobot_read (PltLeRobot *set, const char *path, GError **error)
{
  g_autofree char *root = find_root (path) ?: g_strdup (path);
  g_autofree char *data = g_build_filename (root, "data", NULL);

  set->paths = g_ptr_array_new_with_free_func (g_free);
  set->element_names =
      g_hash_table_new_full (g_str_hash, g_str_equal, g_free, (GDestroyNotify) g_ptr_array_unref);
  if (g_str_has_suffix (path, ".parquet") && !g_file_test (path, G_FILE_TEST_IS_DIR))
    g_ptr_array_add (set->paths, g_strdup (path));
  else
    list_files (data, 2, set->paths);
  g_ptr_array_sort (set->paths, compare_paths);
  if (set->paths->len == 0)
    return plt_refuse_input (error, _ ("this LeRobot data set has no Parquet files in its folder "
                                       "“data”. Download them too."));
  return read_names (set, root, error);
}

void
plt_lerobot_clear (PltLeRobot *set)
{
  g_clear_pointer (&set->paths, g_ptr_array_unref);
  g_clear_pointer (&set->element_names, g_hash_table_unref);
}
