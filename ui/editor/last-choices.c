#include "editor/last-choices.h"

#include "io/bytes/json.h"
#include "recipe/json-path.h"
#include "recipe/styles.h"

#include <math.h>

#define GROUP "Figures"

static char *
state_path (void)
{
  return g_build_filename (g_get_user_state_dir (), "plateau", "figures.ini", NULL);
}

static GKeyFile *
load (void)
{
  g_autofree char *path = state_path ();
  GKeyFile *state = g_key_file_new ();

  g_key_file_load_from_file (state, path, G_KEY_FILE_NONE, NULL);
  return state;
}

static void
save (GKeyFile *state)
{
  g_autofree char *path = state_path ();
  g_autofree char *folder = g_path_get_dirname (path);
  g_autofree char *text = g_key_file_to_data (state, NULL, NULL);

  /* Waiting for the disk would hold up the window. */
  if (g_mkdir_with_parents (folder, 0700) == 0)
    g_file_set_contents_full (path, text, -1, G_FILE_SET_CONTENTS_NONE, 0600, NULL);
}

PltExportFormat
plt_recall_format (void)
{
  g_autoptr (GKeyFile) state = load ();
  g_autofree char *extension = g_key_file_get_string (state, GROUP, "format", NULL);

  for (PltExportFormat format = 0; format < PLT_N_EXPORT_FORMATS; format++)
    if (g_strcmp0 (extension, plt_export_extension (format)) == 0)
      return format;
  return PLT_EXPORT_PDF;
}

void
plt_remember_format (PltExportFormat format)
{
  g_autoptr (GKeyFile) state = load ();

  g_key_file_set_string (state, GROUP, "format", plt_export_extension (format));
  save (state);
}

char *
plt_recall_style (PltFigureStore *store)
{
  g_autoptr (GKeyFile) state = load ();
  g_autofree char *name = g_key_file_get_string (state, GROUP, "style", NULL);

  return name != NULL && g_strv_contains (plt_figure_store_get_styles (store), name)
             ? g_steal_pointer (&name)
             : NULL;
}

/* A user's style is copied in, so that the figure outlasts it. That is one short read. */
PltRecipe *
plt_apply_last_style (PltFigureStore *store, const PltRecipe *recipe)
{
  g_autofree char *name = plt_recall_style (store);
  PltHistory *history = plt_run_store_get_history (plt_figure_store_get_runs (store));

  return (name != NULL ? plt_recipe_restyle (recipe, history, name, NULL) : NULL)
             ?: plt_recipe_ref (recipe);
}

/* A recipe refuses the 0 that stands for none. */
PltRecipe *
plt_apply_last_width (const PltRecipe *recipe)
{
  g_autoptr (GKeyFile) state = load ();
  const double width = g_key_file_get_double (state, GROUP, "width", NULL);

  return plt_recipe_set (recipe, "width", plt_json_new_number (isfinite (width) ? width : 0), NULL)
             ?: plt_recipe_ref (recipe);
}

void
plt_remember_width_and_style (const PltRecipe *recipe)
{
  g_autoptr (GKeyFile) state = load ();

  g_key_file_set_double (state, GROUP, "width",
                         plt_json_number (plt_recipe_get (recipe, "width"), 0));
  g_key_file_set_string (state, GROUP, "style", plt_recipe_style_name (recipe) ?: "");
  save (state);
}

double
plt_recall_zoom (void)
{
  g_autoptr (GKeyFile) state = load ();

  return g_key_file_get_double (state, GROUP, "zoom", NULL);
}

void
plt_remember_zoom (double zoom)
{
  g_autoptr (GKeyFile) state = load ();

  g_key_file_set_double (state, GROUP, "zoom", zoom);
  save (state);
}
