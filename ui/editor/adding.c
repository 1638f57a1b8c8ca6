#include "editor/adding.h"

#include "editor/field.h"
#include "editor/last-choices.h"
#include "editor/words.h"
#include "recipe/capture.h"
#include "recipe/json-path.h"
#include "widgets/prompt.h"
#include "widgets/widgets.h"

#include <glib/gi18n.h>

#define QUESTION_KEY "plateau-question"

typedef struct
{
  GtkWidget *overlay;
  PltRecipe *alone; /* Of the panel. */
  GPtrArray *entries;
  GtkDropDown *menu; /* The entries, and then a new figure. */
} Question;

static void
free_question (void *data)
{
  g_autofree Question *question = data;

  g_object_unref (question->overlay);
  plt_recipe_unref (question->alone);
  g_ptr_array_unref (question->entries);
}

void
plt_edit_new_figure (GtkWidget *widget, const PltRecipe *recipe)
{
  PltFigureEntry *entry = plt_figure_store_add (plt_figure_store_of (widget), recipe);

  gtk_widget_activate_action (widget, "win.show-figure", "s", plt_figure_entry_get_key (entry));
}

static void
append_panel (GtkWidget *overlay, PltFigureEntry *entry, JsonNode *panel)
{
  const size_t index = plt_recipe_count_panels (plt_figure_entry_get_recipe (entry));
  g_autofree char *path = plt_path_element ("panels", index);
  g_autoptr (GError) error = NULL;

  if (!plt_figure_entry_set (entry, path, plt_json_copy_deep (panel), &error))
    {
      g_autofree char *text =
          g_strdup_printf (_ ("“%s” has no room for this plot. Add it to a new figure."),
                           plt_figure_entry_get_name (entry));

      plt_show_error (overlay, text);
      return;
    }

  g_autofree char *letter = plt_word_panel_letter (index);
  g_autofree char *text =
      g_strdup_printf (_ ("Added to “%s” as panel %s"), plt_figure_entry_get_name (entry), letter);
  AdwToast *toast = plt_plain_toast_new (overlay, text);
  AdwToast *earlier = g_object_get_data (G_OBJECT (overlay), "added");

  /* Or the news of several panels would queue up. */
  if (earlier != NULL)
    adw_toast_dismiss (earlier);
  g_object_set_data_full (G_OBJECT (overlay), "added", g_object_ref (toast), g_object_unref);
  adw_toast_set_button_label (toast, _ ("_Open"));
  adw_toast_set_action_name (toast, "win.show-figure");
  adw_toast_set_action_target (toast, "s", plt_figure_entry_get_key (entry));
  adw_toast_overlay_add_toast (ADW_TOAST_OVERLAY (overlay), toast);
}

static void
start_figure (GtkWidget *widget, const PltRecipe *alone)
{
  g_autoptr (PltRecipe) styled = plt_apply_last_style (plt_figure_store_of (widget), alone);

  plt_edit_new_figure (widget, styled);
}

static void
on_accepted (Question *question)
{
  const guint index = gtk_drop_down_get_selected (question->menu);

  if (index < question->entries->len)
    append_panel (question->overlay, question->entries->pdata[index],
                  plt_recipe_get (question->alone, "panels[0]"));
  else
    start_figure (question->overlay, question->alone);
}

static GtkWidget *
figure_row_new (Question *question, PltFigureStore *store)
{
  GListModel *entries = plt_figure_store_get_entries (store);
  g_autoptr (GStrvBuilder) names = g_strv_builder_new ();
  AdwActionRow *row = plt_plain_row_new (_ ("Figure"), NULL);
  guint usual = 0;

  for (guint i = 0; i < g_list_model_get_n_items (entries); i++)
    {
      PltFigureEntry *entry = g_list_model_get_item (entries, i);

      g_ptr_array_add (question->entries, entry);
      g_strv_builder_add (names, plt_figure_entry_get_name (entry));
      usual = entry == plt_figure_store_get_last_edited (store) ? i : usual;
    }
  g_strv_builder_add (names, _ ("A New Figure"));

  g_auto (GStrv) labels = g_strv_builder_end (names);
  question->menu = plt_field_menu_new ((const char *const *) labels, _ ("Figure"));
  gtk_drop_down_set_selected (question->menu, usual);
  gtk_widget_set_valign (GTK_WIDGET (question->menu), GTK_ALIGN_CENTER);
  adw_action_row_add_suffix (row, GTK_WIDGET (question->menu));
  return GTK_WIDGET (row);
}

void
plt_add_to_figure (GtkWidget *widget, JsonNode *panel)
{
  PltFigureStore *store = plt_figure_store_of (widget);
  GtkWidget *overlay = gtk_widget_get_ancestor (widget, ADW_TYPE_TOAST_OVERLAY);
  g_autoptr (GError) error = NULL;
  g_autoptr (PltRecipe) alone = plt_recipe_new_of_panel (panel, &error);

  if (alone == NULL)
    {
      g_autofree char *text = plt_word_mistake (error->message);

      plt_show_error (overlay, text);
      return;
    }
  if (plt_figure_store_get_last_edited (store) == NULL)
    {
      start_figure (overlay, alone);
      return;
    }

  PltPrompt *prompt =
      plt_prompt_new (GTK_WINDOW (gtk_widget_get_root (widget)), _ ("Add to Figure"),
                      _ ("The plot becomes a panel, as it is shown now."), _ ("_Add"));
  Question *question = g_new (Question, 1);
  *question = (Question){ g_object_ref (overlay), g_steal_pointer (&alone),
                          g_ptr_array_new_with_free_func (g_object_unref), NULL };
  g_object_set_data_full (G_OBJECT (prompt), QUESTION_KEY, question, free_question);
  plt_prompt_add_row (prompt, figure_row_new (question, store));
  g_signal_connect_swapped (prompt, "accepted", G_CALLBACK (on_accepted), question);
  gtk_window_present (GTK_WINDOW (prompt));
}
