#include "editor/report-prompt.h"

#include "editor/field.h"
#include "editor/words.h"
#include "recipe/references.h"
#include "widgets/prompt.h"
#include "widgets/widgets.h"

#include <glib/gi18n.h>

#define ENTRY_KEY "plateau-entry"

typedef struct
{
  GtkWidget *window;
  PltReportChosenFunc on_chosen;
  GtkDropDown *style;
  GPtrArray *checks;
} Question;

void
plt_report_choices_free (PltReportChoices *choices)
{
  g_free (choices->style);
  g_ptr_array_unref (choices->recipes);
  g_free (choices);
}

static void
free_question (void *question)
{
  g_ptr_array_unref (((Question *) question)->checks);
  g_free (question);
}

static void
on_accepted (Question *question, GtkWidget *prompt)
{
  PltReportChoices *choices = g_new (PltReportChoices, 1);

  choices->style =
      g_strdup (gtk_string_object_get_string (gtk_drop_down_get_selected_item (question->style)));
  choices->recipes = g_ptr_array_new_with_free_func ((GDestroyNotify) plt_recipe_unref);
  for (guint i = 0; i < question->checks->len; i++)
    if (gtk_check_button_get_active (question->checks->pdata[i]))
      g_ptr_array_add (choices->recipes,
                       plt_recipe_ref (plt_figure_entry_get_recipe (
                           g_object_get_data (question->checks->pdata[i], ENTRY_KEY))));
  gtk_widget_hide (prompt);
  question->on_chosen (question->window, choices);
}

static GtkWidget *
style_row_new (Question *question, PltFigureStore *store)
{
  const char *const *styles = plt_figure_store_get_styles (store);
  AdwActionRow *row = plt_plain_row_new (_ ("Style of the Run’s Plots"), NULL);

  question->style = plt_field_menu_new (styles, _ ("Style"));
  gtk_widget_set_valign (GTK_WIDGET (question->style), GTK_ALIGN_CENTER);
  adw_action_row_add_suffix (row, GTK_WIDGET (question->style));
  return GTK_WIDGET (row);
}

/* Takes @entry. */
static GtkWidget *
figure_row_new (Question *question, PltFigureEntry *entry, const char *uuid)
{
  const PltRecipe *recipe = plt_figure_entry_get_recipe (entry);
  g_auto (GStrv) runs = plt_recipe_list_runs (recipe);
  g_autofree char *count = plt_word_panel_count (recipe);
  AdwActionRow *row = plt_plain_row_new (plt_figure_entry_get_name (entry), count);
  GtkWidget *check = g_object_new (GTK_TYPE_CHECK_BUTTON, "active",
                                   g_strv_contains ((const char *const *) runs, uuid), "valign",
                                   GTK_ALIGN_CENTER, NULL);

  g_object_set_data_full (G_OBJECT (check), ENTRY_KEY, entry, g_object_unref);
  g_ptr_array_add (question->checks, check);
  adw_action_row_add_prefix (row, check);
  adw_action_row_set_activatable_widget (row, check);
  return GTK_WIDGET (row);
}

void
plt_ask_about_report (GtkWidget *window, const PltRecord *record, PltReportChosenFunc on_chosen)
{
  PltFigureStore *store = plt_figure_store_of (window);
  GListModel *entries = plt_figure_store_get_entries (store);
  const guint n_figures = g_list_model_get_n_items (entries);
  PltPrompt *prompt = plt_prompt_new (
      GTK_WINDOW (window), _ ("Report Options"),
      n_figures > 0 ? _ ("The figures that you tick follow the run’s main plots.")
                    : _ ("Figures that you make with Add to Figure are offered here."),
      _ ("_Save…"));
  Question *question = g_new (Question, 1);

  *question = (Question){ window, on_chosen, NULL, g_ptr_array_new () };
  g_object_set_data_full (G_OBJECT (prompt), "question", question, free_question);
  plt_prompt_add_row (prompt, style_row_new (question, store));
  for (guint i = n_figures; i-- > 0;)
    plt_prompt_add_row (
        prompt, figure_row_new (question, g_list_model_get_item (entries, i), record->uuid));
  g_signal_connect_swapped (prompt, "accepted", G_CALLBACK (on_accepted), question);
  gtk_window_present (GTK_WINDOW (prompt));
}
