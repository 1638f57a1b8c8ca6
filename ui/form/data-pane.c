#include "form/data-pane.h"

#include "base/message.h"
#include "figures/run-words.h"
#include "form/data-table.h"
#include "form/name-button.h"
#include "form/question-card.h"
#include "form/remedy-buttons.h"
#include "widgets/allocation.h"
#include "widgets/file-chooser.h"
#include "widgets/file-names.h"
#include "widgets/name-picker.h"
#include "widgets/note.h"
#include "widgets/widgets.h"
#include "widgets/wrap-box.h"

#include <glib/gi18n.h>

struct _PltDataPane
{
  GtkBox parent_instance;

  GtkLabel *names, *folder;
  GtkWidget *reload_button;
  AdwActionRow *siblings_row;
  GtkWidget *siblings_group;
  GtkWidget *parts; /* A PltNameButton for each of the preview's parts that leaves a choice. */
  GtkWidget *summary_box, *spinner;
  GtkLabel *summary;
  GtkMenuButton *find_button;
  PltNote *outcome, *notices;
  PltDataTable *table;

  PltDataSource *source;
  char *part_keys; /* Of the buttons in @parts, joined. */
  bool has_shown_question;
  size_t n_derived; /* When the files were last read without a refusal. */
};

G_DEFINE_FINAL_TYPE (PltDataPane, plt_data_pane, GTK_TYPE_BOX)

static void
show_paths (PltDataPane *self)
{
  const char *const *paths = plt_data_source_get_paths (self->source);
  PltRunEntry *run = plt_data_source_get_run (self->source);
  g_autofree char *names = plt_name_files (paths);
  g_autofree char *folder = paths[0] != NULL ? plt_name_folder_of (paths[0])
                                             : g_strdup (_ ("Choose files, or drop them here"));

  gtk_label_set_text (self->names, run != NULL ? plt_run_entry_get_record (run)->name : names);
  gtk_widget_set_tooltip_text (GTK_WIDGET (self->names), gtk_label_get_text (self->names));
  gtk_label_set_text (self->folder, run != NULL ? _ ("A run in the history") : folder);
  gtk_widget_set_visible (self->reload_button, paths[0] != NULL);
}

static void
offer_siblings (PltDataPane *self, const PltPreview *preview)
{
  const bool has_any = preview != NULL && preview->siblings[0] != NULL;
  g_autofree char *names =
      has_any ? plt_name_files ((const char *const *) preview->siblings) : g_strdup ("");

  adw_action_row_set_subtitle (self->siblings_row, names);
  gtk_widget_set_visible (self->siblings_group, has_any);
}

/* The buttons stay while they can, since one of them may have the focus. */
static void
offer_parts (PltDataPane *self, const PltPreview *preview)
{
  const PltParams *params = plt_data_source_get_params (self->source);
  g_autoptr (GPtrArray) offered = g_ptr_array_new ();
  g_autoptr (GString) keys = g_string_new (NULL);

  for (guint i = 0; preview != NULL && i < preview->parts->len; i++)
    {
      const PltParts *parts = preview->parts->pdata[i];
      const PltParam *param = plt_params_find (params, parts->key);

      if (param == NULL || param->group != PLT_GROUP_READING || parts->is_list
          || parts->names[1] == NULL)
        continue;
      g_ptr_array_add (offered, (void *) param);
      g_string_append_printf (keys, "%s ", param->key);
    }
  gtk_widget_set_visible (self->parts, offered->len > 0);
  if (g_strcmp0 (keys->str, self->part_keys) == 0)
    return;
  g_free (self->part_keys);
  self->part_keys = g_strdup (keys->str);
  plt_unparent_children (self->parts);
  for (guint i = 0; i < offered->len; i++)
    gtk_widget_set_parent (plt_name_button_new (self->source, offered->pdata[i], true),
                           self->parts);
}

static void
show_summary (PltDataPane *self, const PltPreview *preview)
{
  const bool is_reading = plt_data_source_is_reading (self->source);
  const bool has_columns = preview != NULL && preview->columns->n_columns > 0;
  g_autofree char *summary = has_columns ? plt_preview_summarise (preview) : NULL;

  gtk_label_set_text (self->summary, summary ?: _ ("Reading…"));
  gtk_widget_set_visible (self->summary_box, has_columns || (is_reading && preview == NULL));
  gtk_widget_set_visible (GTK_WIDGET (self->find_button), has_columns);
  gtk_widget_set_visible (self->spinner, is_reading);
  plt_set_css_class (GTK_WIDGET (self->outcome), "dim-label", is_reading);
}

static void
show_outcome (PltDataPane *self, const PltPreview *preview)
{
  const PltParams *params = plt_data_source_get_params (self->source);
  const char *refusal =
      preview != NULL && preview->asking != PLT_ASKS_FOR_ROLE ? preview->refusal : NULL;
  g_autofree char *worded = plt_message_with_labels (refusal, params);
  g_autofree char *notices = plt_word_messages (preview != NULL ? preview->notices : NULL, params);

  if (worded != NULL)
    plt_note_set (self->outcome,
                  preview->asking == PLT_ASKS_FOR_PART ? PLT_TONE_WARNING : PLT_TONE_ERROR, worded);
  else
    plt_note_set (self->outcome, PLT_TONE_SUCCESS, preview != NULL ? preview->description : NULL);
  plt_note_set (self->notices, PLT_TONE_INFO, notices);
}

/* A new column lies at the far end, where nobody would see it. */
static void
reveal_derived (PltDataPane *self, const PltPreview *preview)
{
  if (preview != NULL && preview->refusal != NULL)
    return;

  const size_t n_derived = preview != NULL ? preview->columns->n_derived : 0;
  if (n_derived > self->n_derived)
    plt_data_table_go_to (self->table, preview->columns->n_columns - 1, false);
  self->n_derived = n_derived;
}

static void
on_source_changed (PltDataPane *self)
{
  const PltPreview *preview = plt_data_source_get_preview (self->source);

  show_paths (self);
  offer_siblings (self, preview);
  offer_parts (self, preview);
  show_summary (self, preview);
  show_outcome (self, preview);
  reveal_derived (self, preview);
  if (preview != NULL && preview->columns->question != NULL && !self->has_shown_question)
    plt_data_table_go_to (self->table, preview->columns->question->column, false);
  self->has_shown_question = preview != NULL && preview->columns->question != NULL;
}

static void
open_paths (GtkWidget *pane, const char *const *paths)
{
  PltDataSource *source = PLT_DATA_PANE (pane)->source;

  plt_data_source_open (source, plt_data_source_get_params (source), paths);
}

static void
choose_files (PltDataPane *self)
{
  plt_choose_data_files (GTK_WIDGET (self), open_paths);
}

static void
choose_folder (GtkWidget *pane, const char *action, GVariant *parameter)
{
  plt_choose_data_folder (pane, open_paths);
}

static void
read_again (PltDataPane *self)
{
  plt_data_source_read (self->source);
}

static int
compare_paths (const void *a, const void *b)
{
  g_autofree char *first = g_filename_display_name (*(const char *const *) a);
  g_autofree char *second = g_filename_display_name (*(const char *const *) b);
  g_autofree char *first_key = g_utf8_collate_key_for_filename (first, -1);
  g_autofree char *second_key = g_utf8_collate_key_for_filename (second, -1);

  return strcmp (first_key, second_key);
}

static void
add_siblings (PltDataPane *self)
{
  g_autoptr (GStrvBuilder) builder = g_strv_builder_new ();

  g_strv_builder_addv (builder, (const char **) plt_data_source_get_paths (self->source));
  g_strv_builder_addv (builder,
                       (const char **) plt_data_source_get_preview (self->source)->siblings);

  g_auto (GStrv) paths = g_strv_builder_end (builder);
  qsort (paths, g_strv_length (paths), sizeof *paths, compare_paths);
  open_paths (GTK_WIDGET (self), (const char *const *) paths);
}

static void
go_to_column (PltDataPane *self, guint column)
{
  plt_data_table_go_to (self->table, column, true);
}

static void
make_column_picker (GtkMenuButton *button, void *pane)
{
  const PltPreview *preview = plt_data_source_get_preview (PLT_DATA_PANE (pane)->source);
  GtkWidget *picker = plt_name_picker_new ((const char *const *) preview->columns->names, NULL);

  plt_connect (picker, "picked", go_to_column, pane);
  gtk_menu_button_set_popover (button, picker);
}

bool
plt_data_pane_find_column (PltDataPane *self)
{
  if (!gtk_widget_get_mapped (GTK_WIDGET (self->find_button)))
    return false;
  gtk_menu_button_popup (self->find_button);
  return true;
}

void
plt_data_pane_set_source (PltDataPane *self, PltDataSource *source)
{
  self->source = source;
  self->table = plt_data_table_new (source);
  gtk_box_insert_child_after (GTK_BOX (self), GTK_WIDGET (self->table), GTK_WIDGET (self->outcome));
  gtk_box_insert_child_after (GTK_BOX (self), plt_question_card_new (source),
                              GTK_WIDGET (self->outcome));
  gtk_box_insert_child_after (GTK_BOX (self), plt_remedy_buttons_new (source),
                              GTK_WIDGET (self->outcome));
  plt_connect (source, "changed", on_source_changed, self);
}

static void
plt_data_pane_finalize (GObject *object)
{
  g_free (PLT_DATA_PANE (object)->part_keys);
  G_OBJECT_CLASS (plt_data_pane_parent_class)->finalize (object);
}

static void
plt_data_pane_class_init (PltDataPaneClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = plt_data_pane_finalize;
  gtk_widget_class_install_action (widget_class, "data.choose-folder", NULL, choose_folder);

  g_type_ensure (PLT_TYPE_NOTE);
  g_type_ensure (PLT_TYPE_WRAP_BOX);
  gtk_widget_class_set_css_name (widget_class, "datapane");
  gtk_widget_class_set_template_from_resource (widget_class, PLT_TEMPLATE ("data-pane"));
  gtk_widget_class_bind_template_child (widget_class, PltDataPane, names);
  gtk_widget_class_bind_template_child (widget_class, PltDataPane, folder);
  gtk_widget_class_bind_template_child (widget_class, PltDataPane, reload_button);
  gtk_widget_class_bind_template_child (widget_class, PltDataPane, siblings_row);
  gtk_widget_class_bind_template_child (widget_class, PltDataPane, siblings_group);
  gtk_widget_class_bind_template_child (widget_class, PltDataPane, parts);
  gtk_widget_class_bind_template_child (widget_class, PltDataPane, summary_box);
  gtk_widget_class_bind_template_child (widget_class, PltDataPane, spinner);
  gtk_widget_class_bind_template_child (widget_class, PltDataPane, summary);
  gtk_widget_class_bind_template_child (widget_class, PltDataPane, find_button);
  gtk_widget_class_bind_template_child (widget_class, PltDataPane, outcome);
  gtk_widget_class_bind_template_child (widget_class, PltDataPane, notices);
  gtk_widget_class_bind_template_callback (widget_class, choose_files);
  gtk_widget_class_bind_template_callback (widget_class, read_again);
  gtk_widget_class_bind_template_callback (widget_class, add_siblings);
}

static void
plt_data_pane_init (PltDataPane *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  gtk_menu_button_set_create_popup_func (self->find_button, make_column_picker, self, NULL);
  plt_label_menu_button (self->find_button, _ ("Find a Column"), NULL);
}
