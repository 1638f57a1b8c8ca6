#include "explore/item-prompt.h"

#include "widgets/prompt.h"
#include "widgets/widgets.h"

#include <glib/gi18n.h>

typedef struct
{
  PltPrompt *prompt;
  GtkEditable *name;
  PltRunEntry *entry;
  char *key, *id;
  GHashTable *taken; /* The names and ids of the other items. */
} Renaming;

static void
free_renaming (void *data, GClosure *closure)
{
  g_autofree Renaming *renaming = data;

  g_object_unref (renaming->entry);
  g_free (renaming->key);
  g_free (renaming->id);
  g_hash_table_unref (renaming->taken);
}

static char *
dup_name (const Renaming *renaming)
{
  return g_strstrip (g_strdup (gtk_editable_get_text (renaming->name)));
}

/* Two series of one name would share a legend entry. */
static void
refuse_taken_name (Renaming *renaming)
{
  g_autofree char *name = dup_name (renaming);

  plt_prompt_set_problem (renaming->prompt, g_hash_table_contains (renaming->taken, name) ? _ (
                                                "Another has this name. Choose a different one.")
                                                                                          : NULL);
}

static void
rename_item (Renaming *renaming)
{
  g_autofree char *name = dup_name (renaming);

  plt_run_entry_set_alias (renaming->entry, renaming->key,
                           *name != '\0' && !g_str_equal (name, renaming->id) ? name : NULL);
}

static GHashTable *
list_other_names (const PltList *spec, const PltSelection *selection, size_t item)
{
  GHashTable *names = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);

  for (size_t other = 0; other < spec->count (selection); other++)
    if (other != item)
      {
        g_hash_table_add (names, g_strdup (spec->name (selection, other)));
        g_hash_table_add (names, g_strdup (plt_list_id (spec, selection, other)));
      }
  return names;
}

void
plt_ask_to_rename_item (GtkWindow *parent, PltItemList *list, size_t item)
{
  const PltList *spec = plt_item_list_get_spec (list);
  PltExploration *exploration = plt_item_list_get_exploration (list);
  const PltSelection *selection = plt_exploration_get_selection (exploration);
  g_autofree char *title = g_strdup_printf (_ ("Rename %s"), _ (spec->label));
  PltPrompt *prompt = plt_prompt_new (
      parent, title,
      _ ("The name appears in every figure of this run. Leave it empty for the original."),
      _ ("_Rename"));
  GtkWidget *row = g_object_new (ADW_TYPE_ENTRY_ROW, "title", _ ("Name"), "text",
                                 spec->name (selection, item), NULL);
  Renaming *renaming = g_new (Renaming, 1);

  *renaming = (Renaming){ prompt,
                          GTK_EDITABLE (row),
                          g_object_ref (plt_exploration_get_entry (exploration)),
                          spec->alias_key (selection, item),
                          g_strdup (plt_list_id (spec, selection, item)),
                          list_other_names (spec, selection, item) };
  plt_prompt_add_row (prompt, row);
  g_signal_connect_data (prompt, "accepted", G_CALLBACK (rename_item), renaming, free_renaming,
                         G_CONNECT_SWAPPED);
  g_signal_connect_swapped (row, "changed", G_CALLBACK (refuse_taken_name), renaming);
  plt_connect (row, "entry-activated", plt_prompt_accept, prompt);
  gtk_widget_grab_focus (row);
  gtk_window_present (GTK_WINDOW (prompt));
}
