#include "window/figure-actions.h"

#include "editor/adding.h"
#include "editor/last-choices.h"
#include "recipe/files.h"
#include "recipe/json-path.h"
#include "recipe/references.h"
#include "widgets/file-chooser.h"
#include "widgets/prompt.h"
#include "window/pages.h"
#include "window/window-private.h"

#include <glib/gi18n.h>

#define WAITING_RECIPE_KEY "plateau-waiting-recipe"

static PltEditorPage *
editor_of (PltWindow *self)
{
  return PLT_EDITOR_PAGE (adw_bin_get_child (self->editor_bin));
}

static void
show_figure (GSimpleAction *action, GVariant *key, void *window)
{
  PltWindow *self = window;
  PltFigureEntry *entry = plt_figure_store_find (self->figures, g_variant_get_string (key, NULL));

  if (entry == NULL)
    return;
  if (entry != plt_window_get_figure (self))
    plt_window_show_figure (self, entry);
  plt_window_reveal_content (self);
  gtk_widget_grab_focus (GTK_WIDGET (editor_of (self)));
}

static void
add_to_figure (GSimpleAction *action, GVariant *parameter, void *window)
{
  PltFigureCard *card = plt_find_current_card (window);

  if (card != NULL)
    plt_figure_card_add_to_figure (card);
  else
    plt_window_show_toast (window, _ ("There is no plot here to add"));
}

static void
undo_edit (GSimpleAction *action, GVariant *parameter, void *window)
{
  plt_figure_entry_step (plt_window_get_figure (window), PLT_UNDO);
}

static void
redo_edit (GSimpleAction *action, GVariant *parameter, void *window)
{
  plt_figure_entry_step (plt_window_get_figure (window), PLT_REDO);
}

void
plt_window_end_figure_edit (PltWindow *self)
{
  if (plt_window_get_figure (self) != NULL)
    gtk_widget_grab_focus (GTK_WIDGET (editor_of (self)));
}

void
plt_window_export_figure (PltWindow *self)
{
  plt_editor_page_export (editor_of (self), plt_recall_format ());
}

/* @ending is as ".pdf". */
static void
export_figure (GSimpleAction *action, GVariant *ending, void *window)
{
  PltExportFormat format;

  if (!plt_export_format_of_path (g_variant_get_string (ending, NULL), &format, NULL))
    return;
  plt_remember_format (format);
  plt_editor_page_export (editor_of (window), format);
}

static void
save_recipe (GSimpleAction *action, GVariant *parameter, void *window)
{
  plt_editor_page_save_recipe (editor_of (window));
}

static void
duplicate_figure (GSimpleAction *action, GVariant *parameter, void *window)
{
  PltFigureEntry *entry = plt_window_get_figure (window);
  const PltRecipe *recipe = plt_figure_entry_get_recipe (entry);
  g_autofree char *name = g_strdup_printf (_ ("Copy of %s"), plt_figure_entry_get_name (entry));
  g_autoptr (PltRecipe) renamed = plt_recipe_set (recipe, "name", plt_json_new_text (name), NULL);

  plt_edit_new_figure (window, renamed ?: recipe);
}

/* Returns: (transfer full): the recipe of the prompt's figure under the typed name, or NULL. */
static PltRecipe *
read_renamed (GObject *prompt)
{
  g_autofree char *name =
      g_strstrip (g_strdup (gtk_editable_get_text (g_object_get_data (prompt, "name"))));
  const PltRecipe *recipe = plt_figure_entry_get_recipe (g_object_get_data (prompt, "figure"));

  return *name != '\0' ? plt_recipe_set (recipe, "name", plt_json_new_text (name), NULL) : NULL;
}

static void
check_name (GObject *prompt)
{
  g_autoptr (PltRecipe) renamed = read_renamed (prompt);

  plt_prompt_set_problem (PLT_PROMPT (prompt),
                          renamed == NULL ? _ ("Give the figure a short name.") : NULL);
}

static void
rename_figure (GObject *prompt)
{
  plt_figure_entry_replace (g_object_get_data (prompt, "figure"), read_renamed (prompt));
}

void
plt_window_rename_figure (PltWindow *self)
{
  PltFigureEntry *entry = plt_window_get_figure (self);
  PltPrompt *prompt = plt_prompt_new (GTK_WINDOW (self), _ ("Rename Figure"), NULL, _ ("_Rename"));
  GtkWidget *row = g_object_new (ADW_TYPE_ENTRY_ROW, "title", _ ("Name"), "text",
                                 plt_figure_entry_get_name (entry), NULL);

  g_object_set_data (G_OBJECT (prompt), "name", row);
  g_object_set_data_full (G_OBJECT (prompt), "figure", g_object_ref (entry), g_object_unref);
  plt_prompt_add_row (prompt, row);
  plt_connect (row, "changed", check_name, prompt);
  g_signal_connect (prompt, "accepted", G_CALLBACK (rename_figure), NULL);
  gtk_window_present (GTK_WINDOW (prompt));
  gtk_widget_grab_focus (row);
}

typedef struct
{
  PltHistory *history;
  char *path;
} Opening;

/* Pinning turns ids into the UUIDs by which the editor knows runs. */
static void *
read_recipe (void *data, GError **error)
{
  const Opening *opening = data;
  g_autoptr (JsonNode) root = plt_recipe_load_json (opening->path, error);
  g_autoptr (PltRecipe) recipe = root != NULL ? plt_recipe_new (root, error) : NULL;

  return recipe != NULL ? plt_recipe_pin (recipe, opening->history, error) : NULL;
}

static void
on_recipe_read (void *window, void *data, void *result, const GError *error)
{
  g_autofree char *path = ((Opening *) data)->path;
  g_autoptr (PltRecipe) recipe = result;

  if (!gtk_widget_get_realized (window))
    return;
  if (recipe != NULL)
    {
      plt_edit_new_figure (window, recipe);
      return;
    }

  g_autofree char *name = g_filename_display_basename (path);
  g_autofree char *text = g_strdup_printf (_ ("%s: %s"), name, error->message);
  plt_window_show_error (window, text);
}

static void
open_recipe_at (GtkWidget *window, const char *const *paths)
{
  const Opening opening = { plt_run_store_get_history (PLT_WINDOW (window)->store),
                            g_strdup (paths[0]) };

  plt_in_background (window, read_recipe, on_recipe_read, g_memdup2 (&opening, sizeof opening),
                     g_free);
}

/* A file that is named at the start arrives before the history is open. */
static void
open_waiting_recipe (PltWindow *self)
{
  g_autofree char *path = plt_run_store_is_open (self->store)
                              ? g_object_steal_data (G_OBJECT (self), WAITING_RECIPE_KEY)
                              : NULL;

  if (path != NULL)
    open_recipe_at (GTK_WIDGET (self), (const char *const[]){ path, NULL });
}

/* The only JSON that a job reads is the description of a LeRobot data set. */
bool
plt_window_open_recipe (PltWindow *self, const char *const *paths)
{
  g_autofree char *name =
      paths[0] != NULL && paths[1] == NULL ? g_ascii_strdown (paths[0], -1) : NULL;

  if (name == NULL || !g_str_has_suffix (name, ".json")
      || g_str_has_suffix (name, "/meta/info.json"))
    return false;
  g_object_set_data_full (G_OBJECT (self), WAITING_RECIPE_KEY, g_strdup (paths[0]), g_free);
  if (!plt_run_store_is_open (self->store))
    plt_connect (self->store, "state-changed", open_waiting_recipe, self);
  open_waiting_recipe (self);
  return true;
}

static void
open_recipe (GSimpleAction *action, GVariant *parameter, void *window)
{
  plt_choose_file (window, _ ("Open Recipe"), open_recipe_at);
}

void
plt_window_init_figure_actions (PltWindow *self)
{
  static const GActionEntry actions[] = {
    { .name = "show-figure", .activate = show_figure, .parameter_type = "s" },
    { .name = "add-to-figure", .activate = add_to_figure },
    { .name = "undo-edit", .activate = undo_edit },
    { .name = "redo-edit", .activate = redo_edit },
    { .name = "export-figure", .activate = export_figure, .parameter_type = "s" },
    { .name = "save-recipe", .activate = save_recipe },
    { .name = "duplicate-figure", .activate = duplicate_figure },
    { .name = "open-recipe", .activate = open_recipe },
  };

  g_action_map_add_action_entries (G_ACTION_MAP (self), actions, G_N_ELEMENTS (actions), self);
}
