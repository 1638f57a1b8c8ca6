#include "run/adjust-bar.h"

#include "base/message.h"
#include "form/param-editor.h"
#include "form/param-row.h"
#include "widgets/allocation.h"
#include "widgets/widgets.h"
#include "widgets/wrap-box.h"

#include <glib/gi18n.h>

#define TYPING_PAUSE_MS 500
#define ROW_HEIGHT_PX 42

struct _PltAdjustBar
{
  AdwBin parent_instance;

  PltRunStore *store;
  PltRunEntry *entry;
  PltParamEditor *editor;
  guint pause_source;
};

G_DEFINE_FINAL_TYPE (PltAdjustBar, plt_adjust_bar, ADW_TYPE_BIN)

/* Also ends a pause early. */
static void
revise_if_due (PltAdjustBar *self)
{
  if (self->pause_source == 0)
    return;
  g_clear_handle_id (&self->pause_source, g_source_remove);
  if (plt_param_editor_get_problem (self->editor) == NULL)
    plt_run_store_revise (self->store, self->entry, plt_param_editor_get_params (self->editor));
}

static void
on_typing_paused (void *bar)
{
  revise_if_due (bar);
}

static void
on_edited (PltAdjustBar *self)
{
  g_clear_handle_id (&self->pause_source, g_source_remove);
  self->pause_source = g_timeout_add_once (TYPING_PAUSE_MS, on_typing_paused, self);
}

void
plt_adjust_bar_set (PltAdjustBar *self, const char *key, const char *text)
{
  plt_param_editor_type (self->editor, key, text);
  revise_if_due (self);
}

/* Another process's run is not ours to change. */
static void
follow_entry (PltAdjustBar *self)
{
  gtk_widget_set_sensitive (GTK_WIDGET (self), plt_run_entry_is_live (self->entry)
                                                   || plt_run_entry_is_over (self->entry));
}

/* A row has to be in a list. Its help becomes a tooltip, to leave the room to the plots. */
static GtkWidget *
compact_row_new (PltAdjustBar *self, const PltParam *param)
{
  GtkWidget *list = g_object_new (GTK_TYPE_LIST_BOX, "selection-mode", GTK_SELECTION_NONE, NULL);
  GtkWidget *row = plt_param_editor_add_row (self->editor, param);
  g_autofree char *help =
      plt_message_with_labels (_ (param->help), plt_param_editor_get_params (self->editor));

  plt_param_row_set_help (PLT_PARAM_ROW (row), "");
  gtk_widget_set_tooltip_text (row, help);
  gtk_list_box_append (GTK_LIST_BOX (list), row);
  gtk_widget_set_css_classes (list, (const char *[]){ "boxed-list", "compact", NULL });
  g_object_bind_property (row, "visible", list, "visible", G_BINDING_SYNC_CREATE);
  return list;
}

/* Adds the usual rows, or else those that @more reveals, as it does at once if one has been given.
 * Returns: whether there were any. */
static bool
add_rows (PltAdjustBar *self, GtkWidget *box, GtkWidget *more)
{
  const PltParams *params = plt_param_editor_get_params (self->editor);
  bool has_any = false;

  for (size_t i = 0; i < plt_params_count (params); i++)
    {
      const PltParam *param = plt_params_nth (params, i);
      const bool is_usual = param->group == PLT_GROUP_MODEL || param->group == PLT_GROUP_STOPPING;

      if (!param->adjustable || is_usual != (more == NULL))
        continue;

      GtkWidget *row = compact_row_new (self, param);
      if (more != NULL)
        {
          row = g_object_new (ADW_TYPE_BIN, "child", row, NULL);
          g_object_bind_property (more, "active", row, "visible", G_BINDING_SYNC_CREATE);
          if (plt_params_is_given (params, param->key))
            gtk_toggle_button_set_active (GTK_TOGGLE_BUTTON (more), TRUE);
        }
      gtk_widget_set_parent (row, box);
      has_any = true;
    }
  return has_any;
}

static void
add_further_rows (PltAdjustBar *self, GtkWidget *box)
{
  GtkWidget *more = g_object_new (GTK_TYPE_TOGGLE_BUTTON, "label", _ ("More"), "has-frame", FALSE,
                                  "height-request", ROW_HEIGHT_PX, NULL);

  gtk_widget_set_parent (more, box);
  gtk_widget_set_visible (more, add_rows (self, box, more));
}

PltAdjustBar *
plt_adjust_bar_new (PltRunStore *store, PltRunEntry *entry)
{
  GtkWidget *box = g_object_new (PLT_TYPE_WRAP_BOX, NULL);
  PltAdjustBar *self = g_object_new (PLT_TYPE_ADJUST_BAR, "child", box, NULL);
  g_autoptr (PltParams) params = plt_params_copy_given (plt_run_entry_get_record (entry)->params);

  self->store = store;
  self->entry = g_object_ref (entry);
  self->editor = plt_param_editor_new (params);
  add_rows (self, box, NULL);
  add_further_rows (self, box);
  gtk_widget_set_visible (GTK_WIDGET (self), plt_first_shown (box) != NULL);
  plt_connect (self->editor, "changed", on_edited, self);
  plt_connect (entry, "changed", follow_entry, self);
  g_signal_connect (self, "unmap", G_CALLBACK (revise_if_due), NULL);
  follow_entry (self);
  return self;
}

static void
plt_adjust_bar_dispose (GObject *object)
{
  PltAdjustBar *self = PLT_ADJUST_BAR (object);

  g_clear_handle_id (&self->pause_source, g_source_remove);
  g_clear_object (&self->editor);
  g_clear_object (&self->entry);
  G_OBJECT_CLASS (plt_adjust_bar_parent_class)->dispose (object);
}

static void
plt_adjust_bar_class_init (PltAdjustBarClass *klass)
{
  G_OBJECT_CLASS (klass)->dispose = plt_adjust_bar_dispose;
}

static void
plt_adjust_bar_init (PltAdjustBar *self)
{
}
