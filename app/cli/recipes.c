/* The commands that draw recipes, and that keep figures and styles. */
#include "cli/commands.h"

#include "cli/print.h"
#include "cli/terminal.h"
#include "error.h"
#include "recipe/files.h"
#include "recipe/json-path.h"
#include "recipe/proof.h"
#include "recipe/references.h"
#include "recipe/styles.h"

#include <glib/gi18n.h>

static bool
read_figure_id (const char *text, int64_t *id)
{
  return g_ascii_string_to_signed (text, 10, 1, INT64_MAX, id, NULL);
}

/* A mistake lies in the file that the user named. */
static void
name_file (GError **error, const char *path)
{
  g_autofree char *name = g_filename_display_name (path);

  if (g_error_matches (*error, PLT_ERROR, PLT_ERROR_INPUT))
    g_prefix_error (error, "%s: ", name);
}

/* @source is the number of a kept figure, or else a file. */
static void
name_source (GError **error, const char *source)
{
  g_autofree char *figure = g_strdup_printf (_ ("figure %s"), source);

  name_file (error, read_figure_id (source, &(int64_t){ 0 }) ? figure : source);
}

static const PltKept *
find_figure (const GPtrArray *figures, const char *text, GError **error)
{
  int64_t id = 0;

  for (size_t i = 0; read_figure_id (text, &id) && i < figures->len; i++)
    if (((const PltKept *) figures->pdata[i])->id == id)
      return figures->pdata[i];
  g_set_error (error, PLT_ERROR, PLT_ERROR_USAGE,
               _ ("The history has no figure %s. “plateau-cli figures” lists those that it has."),
               text);
  return NULL;
}

/* @source is the number of a kept figure, or else a file. */
static PltRecipe *
load_recipe (PltHistory *history, const char *source, GError **error)
{
  if (!read_figure_id (source, &(int64_t){ 0 }))
    {
      g_autoptr (JsonNode) root = plt_recipe_load_json (source, error);

      return root != NULL ? plt_recipe_new (root, error) : NULL;
    }

  g_autoptr (GPtrArray) figures = plt_history_list_kept (history, PLT_KEPT_FIGURE, error);
  const PltKept *figure = figures != NULL ? find_figure (figures, source, error) : NULL;
  return figure != NULL ? plt_recipe_of_kept (figure, error) : NULL;
}

static void
print_notices (const GPtrArray *notices)
{
  for (size_t i = 0; i < notices->len; i++)
    plt_print_notice (notices->pdata[i]);
}

static bool
add_report_figure (PltOptions *options, PltPlotCache *cache, const char *source, GError **error)
{
  g_autoptr (GPtrArray) notices = g_ptr_array_new_with_free_func (g_free);
  g_autoptr (PltRecipe) recipe = load_recipe (plt_plot_cache_history (cache), source, error);
  PltMontage *montage = recipe != NULL ? plt_recipe_compose (recipe, cache, notices, error) : NULL;

  name_source (error, source);
  print_notices (notices);
  if (montage != NULL)
    g_ptr_array_add (options->report_figures, montage);
  return montage != NULL;
}

bool
plt_load_looks (PltOptions *options, PltHistory *history, GError **error)
{
  if (options->style_name != NULL
      && !plt_style_load (history, options->style_name, &options->style, error))
    {
      g_prefix_error (error, "--style: ");
      return false;
    }
  if (options->report_recipes == NULL)
    return true;

  g_autoptr (PltPlotCache) cache = plt_plot_cache_new (history);
  options->report_figures = g_ptr_array_new_with_free_func ((GDestroyNotify) plt_montage_free);
  for (char **source = options->report_recipes; *source != NULL; source++)
    if (!add_report_figure (options, cache, *source, error))
      return false;
  return true;
}

static bool
names_json (const char *path)
{
  g_autofree char *lower = g_ascii_strdown (path, -1);

  return g_str_has_suffix (lower, ".json");
}

static bool
write_figure (const PltRecipe *recipe, PltPlotCache *cache, const char *path, GPtrArray *notices,
              GError **error)
{
  PltExportFormat format;

  if (names_json (path))
    return plt_recipe_save (recipe, plt_plot_cache_history (cache), path, error);
  return plt_export_format_of_path (path, &format, error)
         && plt_recipe_export (recipe, cache, format, path, notices, error);
}

/* A figure with no name of its own is called after its file. */
static bool
keep_figure (const PltRecipe *recipe, PltPlotCache *cache, const char *source, GPtrArray *notices,
             GError **error)
{
  g_autoptr (PltMontage) drawable = plt_recipe_compose (recipe, cache, notices, error);
  g_autofree char *name = g_filename_display_basename (source);
  int64_t id = 0;

  if (drawable == NULL)
    return false;
  if (names_json (name))
    *strrchr (name, '.') = '\0';

  g_autoptr (PltRecipe) named =
      plt_recipe_get (recipe, "name") != NULL
          ? plt_recipe_ref (recipe)
          : plt_recipe_set (recipe, "name", plt_json_new_text (name), error);
  if (named == NULL || !plt_recipe_keep (named, plt_plot_cache_history (cache), &id, error))
    return false;
  plt_print_line (stdout, _ ("Kept as figure %jd."), (intmax_t) id);
  return true;
}

PltExit
plt_command_figure (const PltOptions *options, PltHistory *history)
{
  const char *source = options->arguments[0];
  g_autoptr (GPtrArray) notices = g_ptr_array_new_with_free_func (g_free);
  g_autoptr (PltPlotCache) cache = plt_plot_cache_new (history);
  g_autoptr (GError) error = NULL;

  if (options->output == NULL && !options->keep)
    {
      plt_print_line (stderr, "plateau-cli: %s",
                      _ ("Say where to write the figure with --output FILE, or give --keep."));
      return PLT_EXIT_REFUSED;
    }

  g_autoptr (PltRecipe) given = load_recipe (history, source, &error);
  g_autoptr (PltRecipe) restyled =
      given != NULL && options->style_name != NULL
          ? plt_recipe_restyle (given, history, options->style_name, &error)
          : NULL;
  const PltRecipe *recipe = restyled ?: given;

  if (error == NULL && options->output != NULL)
    write_figure (recipe, cache, options->output, notices, &error);
  if (error == NULL && options->keep)
    keep_figure (recipe, cache, source, notices->len == 0 ? notices : NULL, &error);
  name_source (&error, source);
  print_notices (notices);
  return error == NULL ? PLT_EXIT_DONE : plt_complain (error);
}

/* Returns: (transfer full): the ids of the runs of @recipe, which may be NULL; "?" for one that has
 * gone. */
static char *
list_run_ids (const PltRecipe *recipe, PltHistory *history)
{
  g_auto (GStrv) uuids = recipe != NULL ? plt_recipe_list_runs (recipe) : g_new0 (char *, 1);

  for (char **uuid = uuids; *uuid != NULL; uuid++)
    {
      const int64_t id = plt_history_find_run (history, *uuid);

      g_free (*uuid);
      *uuid = id != 0 ? g_strdup_printf ("%jd", (intmax_t) id) : g_strdup ("?");
    }
  return g_strjoinv (" ", uuids);
}

static void
print_figures (const GPtrArray *figures, PltHistory *history)
{
  g_autoptr (PltTextTable) table = plt_text_table_new (4);

  plt_text_table_add (table, PLT_ALIGN_RIGHT, "%s", _ ("ID"));
  plt_text_table_add (table, PLT_ALIGN_LEFT, "%s", _ ("Name"));
  plt_text_table_add (table, PLT_ALIGN_RIGHT, "%s", _ ("Panels"));
  plt_text_table_add (table, PLT_ALIGN_LEFT, "%s", _ ("Runs"));
  for (size_t i = 0; i < figures->len; i++)
    {
      const PltKept *figure = figures->pdata[i];
      g_autoptr (PltRecipe) recipe = plt_recipe_of_kept (figure, NULL);
      g_autofree char *runs = list_run_ids (recipe, history);

      plt_text_table_add (table, PLT_ALIGN_RIGHT, "%jd", (intmax_t) figure->id);
      plt_text_table_add (table, PLT_ALIGN_LEFT, "%s", figure->name);
      plt_text_table_add (table, PLT_ALIGN_RIGHT, "%zu",
                          recipe != NULL ? plt_recipe_count_panels (recipe) : 0);
      plt_text_table_add (table, PLT_ALIGN_LEFT, "%s", runs);
    }
  plt_text_table_print (table);
}

static void
print_figures_json (const GPtrArray *figures)
{
  g_autoptr (JsonArray) list = json_array_new ();

  for (size_t i = 0; i < figures->len; i++)
    {
      const PltKept *figure = figures->pdata[i];
      g_autoptr (PltRecipe) recipe = plt_recipe_of_kept (figure, NULL);
      JsonNode *object = plt_json_new_object ();

      plt_path_set (object, "id", plt_json_new_number ((double) figure->id));
      plt_path_set (object, "name", plt_json_new_text (figure->name));
      plt_path_set (object, "recipe",
                    recipe != NULL ? plt_json_copy_deep (plt_recipe_get (recipe, ""))
                                   : json_node_new (JSON_NODE_NULL));
      json_array_add_element (list, object);
    }
  plt_print_json (json_node_init_array (json_node_alloc (), list));
}

PltExit
plt_command_figures (const PltOptions *options, PltHistory *history)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (GPtrArray) figures = plt_history_list_kept (history, PLT_KEPT_FIGURE, &error);

  if (figures == NULL)
    return plt_complain (error);
  if (options->deleted != NULL)
    {
      const PltKept *figure = find_figure (figures, options->deleted, &error);

      if (figure == NULL || !plt_history_forget_kept (history, PLT_KEPT_FIGURE, figure->id, &error))
        return plt_complain (error);
    }
  else if (options->json)
    print_figures_json (figures);
  else if (figures->len > 0)
    print_figures (figures, history);
  else
    plt_print_line (stdout, _ ("There are no figures in %s yet."), plt_history_path (history));
  return PLT_EXIT_DONE;
}

static void
add_style (PltHistory *history, const char *path, GError **error)
{
  g_autoptr (JsonNode) style = plt_recipe_load_json (path, error);

  if (style != NULL)
    plt_style_save (history, style, error);
  name_file (error, path);
}

static void
print_styles (PltHistory *history, const char *name, GError **error)
{
  JsonNode *style = name != NULL ? plt_style_find (history, name, error) : NULL;
  g_auto (GStrv) names = name == NULL ? plt_styles_list (history, error) : NULL;

  if (style != NULL)
    plt_print_json (style);
  for (char **each = names; each != NULL && *each != NULL; each++)
    plt_print_line (stdout, "%s", *each);
}

PltExit
plt_command_styles (const PltOptions *options, PltHistory *history)
{
  g_autoptr (GError) error = NULL;

  if (options->deleted != NULL)
    plt_style_delete (history, options->deleted, &error);
  if (options->added != NULL && error == NULL)
    add_style (history, options->added, &error);
  if (options->added == NULL && options->deleted == NULL)
    print_styles (history, options->arguments[0], &error);
  return error == NULL ? PLT_EXIT_DONE : plt_complain (error);
}
