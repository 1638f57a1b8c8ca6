#include "form/operand-button.h"

#include "widgets/name-picker.h"
#include "widgets/widgets.h"

#include <glib/gi18n.h>

struct _PltOperandButton
{
  AdwBin parent_instance;

  GtkMenuButton *button;
  GtkEntry *entry;

  PltDataSource *source;
  GStrv names; /* In the list that was last opened. */
};

G_DEFINE_FINAL_TYPE (PltOperandButton, plt_operand_button, ADW_TYPE_BIN)

/* Tab selects all of an entry as it passes through, so a selection is no wish to replace it. */
static void
insert_name (PltOperandButton *self, guint index)
{
  GtkEditable *text = GTK_EDITABLE (self->entry);
  int position = 0;

  gtk_editable_get_selection_bounds (text, NULL, &position);
  gtk_editable_insert_text (text, self->names[index], -1, &position);
  gtk_entry_grab_focus_without_selecting (self->entry);
  gtk_editable_set_position (text, position);
}

static void
make_picker (GtkMenuButton *button, void *data)
{
  PltOperandButton *self = data;

  g_strfreev (self->names);
  self->names = plt_preview_list_operands (plt_data_source_get_preview (self->source));

  GtkWidget *picker = plt_name_picker_new ((const char *const *) self->names, NULL);
  plt_connect (picker, "picked", insert_name, self);
  gtk_menu_button_set_popover (button, picker);
}

static void
follow_source (PltOperandButton *self)
{
  const PltPreview *preview = plt_data_source_get_preview (self->source);

  gtk_widget_set_visible (GTK_WIDGET (self), preview != NULL && preview->columns->n_columns > 0);
}

GtkWidget *
plt_operand_button_new (PltDataSource *source, const PltParam *param, GtkEntry *entry)
{
  PltOperandButton *self = g_object_new (PLT_TYPE_OPERAND_BUTTON, "valign", GTK_ALIGN_CENTER, NULL);
  g_autofree char *label = g_strdup_printf (_ ("Insert a name into “%s”"), _ (param->label));

  self->source = source;
  self->entry = entry;
  plt_label_menu_button (self->button, label, NULL);
  plt_connect (source, "changed", follow_source, self);
  follow_source (self);
  return GTK_WIDGET (self);
}

static void
plt_operand_button_finalize (GObject *object)
{
  g_strfreev (PLT_OPERAND_BUTTON (object)->names);
  G_OBJECT_CLASS (plt_operand_button_parent_class)->finalize (object);
}

static void
plt_operand_button_class_init (PltOperandButtonClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = plt_operand_button_finalize;
}

static void
plt_operand_button_init (PltOperandButton *self)
{
  self->button = g_object_new (GTK_TYPE_MENU_BUTTON, "tooltip-text", _ ("Insert a name"), NULL);
  gtk_menu_button_set_create_popup_func (self->button, make_picker, self, NULL);
  adw_bin_set_child (ADW_BIN (self), GTK_WIDGET (self->button));
}
