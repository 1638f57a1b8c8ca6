#include "editor/words.h"

#include "recipe/keys.h"

#include <glib/gi18n.h>

#define PANEL_PREFIX "panels["
#define NAME_PATTERN "[a-z_]+"
#define QUOTED_PATTERN "\\[\"((?:[^\"\\\\]|\\\\.)*)\"\\]"
#define PATH_PATTERN "\\A(" NAME_PATTERN "(?:\\.\\w+|\\[\\d+\\]|" QUOTED_PATTERN ")*): "
#define LAST_STEP_PATTERN "(?|(\\w+)|" QUOTED_PATTERN ")(?:\\[\\d+\\])?\\z"

/* Returns: (transfer full): the first group of @pattern in @text, or NULL. */
static char *
capture (const char *pattern, const char *text)
{
  g_autoptr (GRegex) regex = g_regex_new (pattern, G_REGEX_RAW, 0, NULL);
  g_autoptr (GMatchInfo) match = NULL;

  return g_regex_match (regex, text, 0, &match) ? g_match_info_fetch (match, 1) : NULL;
}

const char *
plt_split_message (const char *message, char **path)
{
  g_autofree char *found = capture (PATH_PATTERN, message);

  if (path != NULL)
    *path = g_strdup (found ?: "");
  return found != NULL ? message + strlen (found) + strlen (": ") : message;
}

ptrdiff_t
plt_find_panel (const char *path)
{
  return g_str_has_prefix (path, PANEL_PREFIX)
             ? (ptrdiff_t) g_ascii_strtoull (path + strlen (PANEL_PREFIX), NULL, 10)
             : -1;
}

char *
plt_word_panel_letter (size_t panel)
{
  return g_strdup_printf ("%c", (char) ('a' + panel));
}

/* Returns: (transfer full): the label of the key that ends @path, or else that name in quotes. */
static char *
word_last_step (const char *path)
{
  static const PltRecipeKey *const tables[] = { plt_page_keys,  plt_plot_keys, plt_recipe_keys,
                                                plt_panel_keys, plt_axis_keys, plt_series_keys };
  g_autofree char *name = capture (LAST_STEP_PATTERN, path);

  for (size_t i = 0; name != NULL && i < G_N_ELEMENTS (tables); i++)
    if (plt_keys_find (tables[i], name) != NULL)
      return g_strdup (_ (plt_keys_find (tables[i], name)->label));
  return g_strdup_printf (_ ("“%s”"), name ?: path);
}

char *
plt_word_mistake (const char *message)
{
  g_autofree char *path = NULL;
  const char *fault = plt_split_message (message, &path);

  if (*path == '\0')
    return g_strdup (fault);

  g_autofree char *step = word_last_step (path);
  if (plt_find_panel (path) < 0)
    return g_strdup_printf (_ ("%s: %s"), step, fault);

  g_autofree char *letter = plt_word_panel_letter ((size_t) plt_find_panel (path));
  return strchr (path, '.') != NULL ? g_strdup_printf (_ ("Panel %s, %s: %s"), letter, step, fault)
                                    : g_strdup_printf (_ ("Panel %s: %s"), letter, fault);
}

static char *
word_part_kind (const PltPart *part)
{
  static const char *const labels[] = {
    [PLT_PART_TITLE] = N_ ("Title"),         [PLT_PART_COLOUR_BAR] = N_ ("Colour Bar"),
    [PLT_PART_LEGEND] = N_ ("Legend"),       [PLT_PART_SERIES] = N_ ("Series"),
    [PLT_PART_FOOTNOTES] = N_ ("Footnotes"),
  };
  g_autofree char *letter = plt_word_panel_letter (part->panel);

  if (part->kind == PLT_PART_PANEL)
    return g_strdup_printf (_ ("Panel %s"), letter);
  if (part->kind == PLT_PART_AXIS)
    return g_strdup (part->axis == PLT_AXIS_X ? _ ("X Axis") : _ ("Y Axis"));
  return g_strdup (_ (labels[part->kind]));
}

char *
plt_word_part (const PltPart *part)
{
  g_autofree char *kind = word_part_kind (part);

  return part->name != NULL && *part->name != '\0'
             ? g_strdup_printf (_ ("%s: %s"), kind, part->name)
             : g_steal_pointer (&kind);
}

char *
plt_word_panel_count (const PltRecipe *recipe)
{
  const size_t n_panels = plt_recipe_count_panels (recipe);

  return g_strdup_printf (ngettext ("%zu panel", "%zu panels", n_panels), n_panels);
}

const char *
plt_word_figure_name (const PltRecipe *recipe)
{
  JsonNode *name = plt_recipe_get (recipe, "name");

  return name != NULL && *json_node_get_string (name) != '\0' ? json_node_get_string (name)
                                                              : _ ("Figure");
}
