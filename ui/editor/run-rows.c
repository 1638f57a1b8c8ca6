#include "editor/run-rows.h"

#include "figures/run-words.h"
#include "recipe/capture.h"
#include "recipe/json-path.h"
#include "recipe/references.h"
#include "widgets/name-picker.h"
#include "widgets/widgets.h"

#include <glib/gi18n.h>

#define MOST_ROWS 30
#define ROW_KEY "plateau-run-row"

typedef struct
{
  PltProofer *proofer;
  ptrdiff_t panel;
  char *reference;
  GStrv offered; /* The UUIDs in the menu. */
} Row;

static void
free_row (void *data)
{
  g_autofree Row *row = data;

  g_object_unref (row->proofer);
  g_free (row->reference);
  g_strfreev (row->offered);
}

static PltRunStore *
runs_of (PltProofer *proofer)
{
  return plt_figure_store_get_runs (plt_proofer_get_store (proofer));
}

PltRunEntry *
plt_find_referenced_run (PltRunStore *runs, const char *reference)
{
  GListModel *entries = plt_run_store_get_entries (runs);

  for (guint i = 0; i < g_list_model_get_n_items (entries); i++)
    {
      g_autoptr (PltRunEntry) entry = g_list_model_get_item (entries, i);

      if (g_strcmp0 (plt_run_entry_get_record (entry)->uuid, reference) == 0)
        return entry;
    }
  return NULL;
}

/* Returns: (transfer full): the recipe, or one of its @panel alone. */
static PltRecipe *
narrow (const PltRecipe *recipe, ptrdiff_t panel)
{
  g_autofree char *path = plt_path_element ("panels", (size_t) MAX (panel, 0));

  return panel < 0 ? plt_recipe_ref (recipe)
                   : plt_recipe_new_of_panel (plt_recipe_get (recipe, path), NULL);
}

static void
on_picked (GtkWidget *button, guint index)
{
  const Row *row = g_object_get_data (G_OBJECT (button), ROW_KEY);
  PltFigureEntry *entry = plt_proofer_get_entry (row->proofer);
  g_autoptr (PltRecipe) scope = narrow (plt_figure_entry_get_recipe (entry), row->panel);
  g_autoptr (GError) error = NULL;
  g_autoptr (PltRecipe) changed =
      plt_recipe_repoint (scope, row->reference, row->offered[index], &error);

  if (changed != NULL && row->panel >= 0)
    {
      g_autofree char *path = plt_path_element ("panels", (size_t) row->panel);

      plt_figure_entry_set (entry, path, plt_json_copy_deep (plt_recipe_get (changed, "panels[0]")),
                            &error);
    }
  else
    plt_figure_entry_replace (entry, g_steal_pointer (&changed));
  if (error != NULL)
    plt_show_error (button, error->message);
}

/* The kind of a run that has been deleted is not known. */
static void
offer_runs (GtkMenuButton *button, void *data)
{
  Row *row = data;
  GListModel *entries = plt_run_store_get_entries (runs_of (row->proofer));
  PltRunEntry *present = plt_find_referenced_run (runs_of (row->proofer), row->reference);
  g_autoptr (GStrvBuilder) uuids = g_strv_builder_new (), names = g_strv_builder_new ();
  g_autoptr (GArray) ticks = g_array_new (true, true, sizeof (bool));

  for (guint i = 0; i < g_list_model_get_n_items (entries); i++)
    {
      g_autoptr (PltRunEntry) entry = g_list_model_get_item (entries, i);
      const PltRecord *record = plt_run_entry_get_record (entry);
      const bool is_present = entry == present;

      if (present != NULL && record->kind != plt_run_entry_get_record (present)->kind)
        continue;

      g_autofree char *name = plt_word_numbered_name (record);
      g_strv_builder_add (uuids, record->uuid);
      g_strv_builder_add (names, name);
      g_array_append_val (ticks, is_present);
    }
  g_strfreev (row->offered);
  row->offered = g_strv_builder_end (uuids);

  g_auto (GStrv) shown = g_strv_builder_end (names);
  GtkWidget *picker = plt_name_picker_new ((const char *const *) shown, (const bool *) ticks->data);
  plt_connect (picker, "picked", on_picked, button);
  gtk_menu_button_set_popover (button, picker);
}

static GtkWidget *
row_new (PltProofer *proofer, ptrdiff_t panel, const char *reference)
{
  PltRunEntry *run = plt_find_referenced_run (runs_of (proofer), reference);
  g_autofree char *name = run != NULL ? plt_word_numbered_name (plt_run_entry_get_record (run))
                                      : g_strdup (_ ("A run that is not in the history"));
  g_autofree char *label = g_strdup_printf (_ ("Replace “%s”"), name);
  GtkWidget *text = g_object_new (GTK_TYPE_LABEL, "label", name, "xalign", 0.0, "hexpand", TRUE,
                                  "ellipsize", PANGO_ELLIPSIZE_END, NULL);
  GtkMenuButton *button =
      g_object_new (GTK_TYPE_MENU_BUTTON, "child", text, "always-show-arrow", TRUE, "hexpand",
                    FALSE, "tooltip-text", _ ("Draw another run in place of this one"), NULL);
  Row *row = g_new (Row, 1);

  gtk_widget_set_halign (gtk_widget_get_parent (text), GTK_ALIGN_FILL);
  *row = (Row){ g_object_ref (proofer), panel, g_strdup (reference), NULL };
  g_object_set_data_full (G_OBJECT (button), ROW_KEY, row, free_row);
  gtk_menu_button_set_create_popup_func (button, offer_runs, row, NULL);
  plt_label_menu_button (button, label, NULL);
  return GTK_WIDGET (button);
}

GtkWidget *
plt_run_rows_new (PltProofer *proofer, ptrdiff_t panel)
{
  GtkWidget *box =
      g_object_new (GTK_TYPE_BOX, "orientation", GTK_ORIENTATION_VERTICAL, "name", "runs", NULL);
  g_autoptr (PltRecipe) scope = narrow (plt_proofer_get_recipe (proofer), panel);
  g_auto (GStrv) references = plt_recipe_list_runs (scope);
  const guint n_runs = g_strv_length (references);

  gtk_widget_add_css_class (box, "runs");
  for (guint i = 0; i < MIN (n_runs, MOST_ROWS); i++)
    gtk_box_append (GTK_BOX (box), row_new (proofer, panel, references[i]));
  if (n_runs > MOST_ROWS)
    {
      g_autofree char *rest = g_strdup_printf (_ ("and %u more"), n_runs - MOST_ROWS);

      gtk_box_append (GTK_BOX (box), GTK_WIDGET (plt_label_new (rest, "dim-label")));
    }
  return box;
}
