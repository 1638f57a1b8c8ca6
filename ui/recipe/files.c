#include "recipe/files.h"

#include "error.h"
#include "io/bytes/file.h"
#include "io/bytes/json.h"
#include "io/bytes/save.h"
#include "io/bytes/text.h"
#include "recipe/json-path.h"
#include "recipe/keys.h"
#include "recipe/recipe.h"
#include "run/sources.h"

#include <glib/gi18n.h>
#include <glib/gstdio.h>

#define BYTE_ORDER_MARK "\xef\xbb\xbf"

bool
plt_recipe_check_length (size_t n_bytes, GError **error)
{
  return n_bytes <= PLT_MAX_RECIPE_BYTES
         || plt_refuse_path (error, "", _ ("A recipe or a style may have at most %zu KiB."),
                             PLT_MAX_RECIPE_BYTES >> 10);
}

/* JSON-GLib drops a backslash that starts no escape, and would read "$\sigma$" as "$sigma$". */
static bool
check_escapes (const char *text, size_t length, GError **error)
{
  g_autoptr (GRegex) escapes = g_regex_new (
      "\\\\(?:[\"\\\\/bfnrt]|u(?!0000)[[:xdigit:]]{4})(*SKIP)(*FAIL)|\\\\", G_REGEX_RAW, 0, NULL);
  g_autoptr (GMatchInfo) match = NULL;
  int place = 0;

  if (!g_regex_match_full (escapes, text, (gssize) length, 0, 0, &match, NULL))
    return true;
  g_match_info_fetch_pos (match, 0, &place, NULL);
  return plt_refuse_path (
      error, "", _ ("Line %jd has a single backslash. JSON needs two, as in \"$\\\\sigma$\"."),
      (intmax_t) plt_count_lines (text, text + place) + 1);
}

JsonNode *
plt_recipe_parse_json (const char *text, size_t length, GError **error)
{
  const size_t mark = strlen (BYTE_ORDER_MARK);
  const size_t start = length >= mark && memcmp (text, BYTE_ORDER_MARK, mark) == 0 ? mark : 0;
  const char *bad_byte = NULL;
  size_t line = 0;

  if (!plt_recipe_check_length (length, error))
    return NULL;
  if (!g_utf8_validate_len (text, length, &bad_byte))
    {
      plt_refuse_path (error, "", _ ("Line %jd is not UTF-8 text. Save the file as UTF-8."),
                       (intmax_t) plt_count_lines (text, bad_byte) + 1);
      return NULL;
    }
  if (!check_escapes (text, length, error))
    return NULL;

  JsonNode *root = plt_json_parse_lines (text + start, length - start, &line);
  if (root == NULL)
    plt_refuse_path (error, "",
                     _ ("Line %zu is not valid JSON. Check its commas, brackets and double quotes. "
                        "JSON has no comments, no NaN, and no comma before a closing bracket."),
                     line);
  return root;
}

JsonNode *
plt_recipe_load_json (const char *path, GError **error)
{
  g_autoptr (GBytes) bytes = plt_file_load_part (path, 0, PLT_MAX_RECIPE_BYTES + 1, NULL, error);

  return bytes != NULL ? plt_recipe_parse_json (g_bytes_get_data (bytes, NULL) ?: "",
                                                g_bytes_get_size (bytes), error)
                       : NULL;
}

static bool
can_replace (const char *path)
{
  GStatBuf file;

  if (g_stat (path, &file) != 0 || (S_ISREG (file.st_mode) && file.st_size == 0))
    return true;

  g_autoptr (JsonNode) old = S_ISREG (file.st_mode) ? plt_recipe_load_json (path, NULL) : NULL;
  return old != NULL
         && (plt_json_member (old, "panels") != NULL
             || plt_key_check (&plt_style_root, old, "", NULL));
}

bool
plt_recipe_save_text (const char *text, const char *path, GError **error)
{
  if (can_replace (path))
    return plt_save_file (path, text, strlen (text), error);

  g_autofree char *name = g_filename_display_name (path);
  g_set_error (error, PLT_ERROR, PLT_ERROR_USAGE,
               _ ("%s is there already and is no recipe or style, so it is not replaced. Choose "
                  "another name."),
               name);
  return false;
}

bool
plt_recipe_check_output (PltHistory *history, const char *path, GError **error)
{
  if (history == NULL || !g_file_test (path, G_FILE_TEST_EXISTS))
    return true;

  g_autoptr (GPtrArray) records = plt_history_list (history, error);
  g_autoptr (PltSources) sources = plt_sources_new (plt_history_path (history));
  for (size_t i = 0; records != NULL && i < records->len; i++)
    plt_sources_add_run (sources, records->pdata[i]);
  return records != NULL && plt_sources_check_output (sources, path, error);
}
