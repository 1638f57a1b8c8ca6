#include "history/filter-bar.h"

#include "figures/run-words.h"
#include "history/run-filter.h"
#include "widgets/name-picker.h"
#include "widgets/note.h"
#include "widgets/widgets.h"
#include "widgets/wrap-box.h"

#include <glib/gi18n.h>

#define TYPING_PAUSE_MS 400 /* Half an expression is not yet a mistake. */

/* The positions in the list of statuses; those of PltStatus follow. */
enum
{
  ANY_STATUS,
  STARRED,
  FIRST_STATUS
};

struct _PltFilterBar
{
  GtkBox parent_instance;

  GtkEditable *search, *condition;
  GtkMenuButton *names;
  GtkDropDown *kinds, *statuses, *tags;
  PltNote *mistake;

  GStrv words;          /* Of the search, case-folded. */
  PltRunFilter *filter; /* NULL while the condition is empty or wrong. */
  guint typing_source;
};

G_DEFINE_FINAL_TYPE (PltFilterBar, plt_filter_bar, GTK_TYPE_BOX)

static guint changed_signal, kind_changed_signal;

const PltKind *
plt_filter_bar_get_kind (PltFilterBar *self)
{
  const guint position = gtk_drop_down_get_selected (self->kinds);

  return position > 0 ? plt_kinds ()[position - 1] : NULL;
}

static const char *
wanted_tag (PltFilterBar *self)
{
  return gtk_drop_down_get_selected (self->tags) > 0
             ? gtk_string_object_get_string (gtk_drop_down_get_selected_item (self->tags))
             : NULL;
}

static bool
has_words (const PltRecord *record, GStrv words)
{
  g_autofree char *command = plt_record_command (record);
  g_autofree char *tags = plt_word_tags (record);
  g_autofree char *text = g_strjoin (" ", record->name, command, tags ?: "",
                                     record->sweep_name ?: "", record->notes, NULL);
  g_autofree char *folded = g_utf8_casefold (text, -1);

  for (char **word = words; *word != NULL; word++)
    if (strstr (folded, *word) == NULL)
      return false;
  return true;
}

bool
plt_filter_bar_passes (PltFilterBar *self, const PltRecord *record)
{
  const guint status = gtk_drop_down_get_selected (self->statuses);
  const PltKind *kind = plt_filter_bar_get_kind (self);
  const char *tag = wanted_tag (self);

  return (kind == NULL || record->kind == kind) && (status != STARRED || record->starred)
         && (status < FIRST_STATUS || record->status == status - FIRST_STATUS)
         && (tag == NULL || plt_record_has_tag (record, tag))
         && (self->filter == NULL || plt_run_filter_passes (self->filter, record))
         && (self->words[0] == NULL || has_words (record, self->words));
}

bool
plt_filter_bar_is_slow (PltFilterBar *self)
{
  return self->words[0] != NULL || self->filter != NULL;
}

static void
tell (PltFilterBar *self)
{
  g_signal_emit (self, changed_signal, 0);
}

static void
on_kind_changed (PltFilterBar *self)
{
  g_signal_emit (self, kind_changed_signal, 0);
  tell (self);
}

static void
on_search_changed (PltFilterBar *self)
{
  g_autofree char *folded = g_utf8_casefold (gtk_editable_get_text (self->search), -1);

  g_strfreev (self->words);
  self->words = g_strsplit (folded, " ", -1);
  tell (self);
}

static void
read_condition (void *bar)
{
  PltFilterBar *self = bar;
  const char *line = gtk_editable_get_text (self->condition);
  g_autoptr (GError) error = NULL;

  self->typing_source = 0;
  g_clear_pointer (&self->filter, plt_run_filter_free);
  if (line[strspn (line, " \t")] != '\0')
    self->filter = plt_run_filter_new (line, &error);
  plt_note_set (self->mistake, PLT_TONE_ERROR, error != NULL ? error->message : NULL);
  plt_set_css_class (GTK_WIDGET (self->condition), "error", error != NULL);
  gtk_accessible_update_property (GTK_ACCESSIBLE (self->condition),
                                  GTK_ACCESSIBLE_PROPERTY_DESCRIPTION,
                                  error != NULL ? error->message : "", -1);
  tell (self);
}

static void
on_condition_typed (PltFilterBar *self)
{
  g_clear_handle_id (&self->typing_source, g_source_remove);
  self->typing_source = g_timeout_add_once (TYPING_PAUSE_MS, read_condition, self);
}

static void
insert_name (PltFilterBar *self, guint index)
{
  g_auto (GStrv) names = plt_run_filter_list_names (plt_filter_bar_get_kind (self));
  int position = gtk_editable_get_position (self->condition);

  gtk_editable_insert_text (self->condition, names[index], -1, &position);
  gtk_entry_grab_focus_without_selecting (GTK_ENTRY (self->condition));
  gtk_editable_set_position (self->condition, position);
}

static void
list_names (GtkMenuButton *menu, void *bar)
{
  g_auto (GStrv) names = plt_run_filter_list_names (plt_filter_bar_get_kind (bar));
  GtkWidget *picker = plt_name_picker_new ((const char *const *) names, NULL);

  plt_connect (picker, "picked", insert_name, bar);
  gtk_menu_button_set_popover (menu, picker);
}

void
plt_filter_bar_offer_tags (PltFilterBar *self, const char *const *tags)
{
  GtkStringList *list = GTK_STRING_LIST (gtk_drop_down_get_model (self->tags));
  g_autofree char *chosen = g_strdup (wanted_tag (self));
  guint position = 0;

  g_signal_handlers_block_by_func (self->tags, tell, self);
  gtk_drop_down_set_selected (self->tags, 0);
  gtk_string_list_splice (list, 1, g_list_model_get_n_items (G_LIST_MODEL (list)) - 1, tags);
  for (guint i = 0; tags[i] != NULL; i++)
    if (g_strcmp0 (tags[i], chosen) == 0)
      position = i + 1;
  gtk_drop_down_set_selected (self->tags, position);
  g_signal_handlers_unblock_by_func (self->tags, tell, self);
  gtk_widget_set_visible (GTK_WIDGET (self->tags), tags[0] != NULL);
  if (chosen != NULL && position == 0)
    tell (self);
}

void
plt_filter_bar_focus_search (PltFilterBar *self)
{
  gtk_widget_grab_focus (GTK_WIDGET (self->search));
}

bool
plt_filter_bar_is_typing (PltFilterBar *self)
{
  return gtk_widget_get_focus_child (GTK_WIDGET (self->search)) != NULL
         || gtk_widget_get_focus_child (GTK_WIDGET (self->condition)) != NULL;
}

static void
plt_filter_bar_dispose (GObject *object)
{
  g_clear_handle_id (&PLT_FILTER_BAR (object)->typing_source, g_source_remove);
  G_OBJECT_CLASS (plt_filter_bar_parent_class)->dispose (object);
}

static void
plt_filter_bar_finalize (GObject *object)
{
  g_strfreev (PLT_FILTER_BAR (object)->words);
  g_clear_pointer (&PLT_FILTER_BAR (object)->filter, plt_run_filter_free);
  G_OBJECT_CLASS (plt_filter_bar_parent_class)->finalize (object);
}

static void
plt_filter_bar_class_init (PltFilterBarClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = plt_filter_bar_dispose;
  G_OBJECT_CLASS (klass)->finalize = plt_filter_bar_finalize;
  changed_signal = plt_signal_new (klass, "changed");
  kind_changed_signal = plt_signal_new (klass, "kind-changed");

  g_type_ensure (PLT_TYPE_NOTE);
  g_type_ensure (PLT_TYPE_WRAP_BOX);
  gtk_widget_class_set_template_from_resource (widget_class, PLT_TEMPLATE ("filter-bar"));
  gtk_widget_class_bind_template_child (widget_class, PltFilterBar, search);
  gtk_widget_class_bind_template_child (widget_class, PltFilterBar, condition);
  gtk_widget_class_bind_template_child (widget_class, PltFilterBar, names);
  gtk_widget_class_bind_template_child (widget_class, PltFilterBar, kinds);
  gtk_widget_class_bind_template_child (widget_class, PltFilterBar, statuses);
  gtk_widget_class_bind_template_child (widget_class, PltFilterBar, tags);
  gtk_widget_class_bind_template_child (widget_class, PltFilterBar, mistake);
  gtk_widget_class_bind_template_callback (widget_class, tell);
  gtk_widget_class_bind_template_callback (widget_class, on_kind_changed);
  gtk_widget_class_bind_template_callback (widget_class, on_search_changed);
  gtk_widget_class_bind_template_callback (widget_class, on_condition_typed);
}

static void
add_choice (GtkDropDown *menu, const char *label)
{
  gtk_string_list_append (GTK_STRING_LIST (gtk_drop_down_get_model (menu)), label);
}

static void
label_menu (GtkDropDown *menu, const char *label)
{
  gtk_widget_set_tooltip_text (GTK_WIDGET (menu), label);
  plt_label_drop_down (menu, label);
}

static void
plt_filter_bar_init (PltFilterBar *self)
{
  self->words = g_new0 (char *, 1);
  gtk_widget_init_template (GTK_WIDGET (self));
  for (const PltKind *const *kind = plt_kinds (); *kind != NULL; kind++)
    add_choice (self->kinds, _ ((*kind)->label));
  for (PltStatus status = 0; status < PLT_N_STATUSES; status++)
    add_choice (self->statuses, plt_status_label (status));
  plt_shorten_drop_down (self->tags);
  label_menu (self->kinds, _ ("Filter by Job"));
  label_menu (self->statuses, _ ("Filter by Status"));
  label_menu (self->tags, _ ("Filter by Tag"));
  plt_note_set (self->mistake, PLT_TONE_ERROR, NULL);
  plt_label_menu_button (self->names, _ ("Insert a Metric or a Parameter"), NULL);
  gtk_menu_button_set_create_popup_func (self->names, list_names, self, NULL);
}
