#include "form/sweep-axis.h"

#include "base/message.h"
#include "form/comma-list.h"
#include "widgets/name-picker.h"
#include "widgets/note.h"
#include "widgets/widgets.h"

#include <glib/gi18n.h>

#define TYPING_PAUSE_MS 300

struct _PltSweepAxis
{
  GtkListBoxRow parent_instance;

  GtkDropDown *menu;
  GtkEditable *values;
  GtkMenuButton *pick_button;
  PltNote *note;

  PltDataSource *source;
  GPtrArray *params; /* The PltParam at each position of the menu; the first is NULL. */
  GStrv listed;      /* The value of each row of the open list. */
  char *problem;
  GQueue untried;       /* A PltParams for each name; the first may be being tried. */
  GCancellable *trying; /* Or NULL. */
  guint pause_source;
};

G_DEFINE_FINAL_TYPE (PltSweepAxis, plt_sweep_axis, GTK_TYPE_LIST_BOX_ROW)

static guint changed_signal;

static const PltParam *
swept_param (PltSweepAxis *self)
{
  return self->params->pdata[gtk_drop_down_get_selected (self->menu)];
}

static void
stop_trying (PltSweepAxis *self)
{
  g_clear_handle_id (&self->pause_source, g_source_remove);
  g_cancellable_cancel (self->trying);
  g_clear_object (&self->trying);
  g_queue_clear_full (&self->untried, (GDestroyNotify) plt_params_free);
}

static void
set_problem (PltSweepAxis *self, const char *message)
{
  const PltParam *param = swept_param (self);
  g_autofree char *text =
      message != NULL
          ? plt_message_at_field (message, plt_data_source_get_params (self->source), param)
          : NULL;

  g_free (self->problem);
  self->problem = text != NULL ? g_strdup_printf (_ ("%s: %s"), _ (param->label), text) : NULL;
  plt_note_set (self->note, PLT_TONE_ERROR, text);
  plt_set_css_class (GTK_WIDGET (self->values), "error", text != NULL);
  if (text != NULL)
    stop_trying (self);
}

static void try_next (PltSweepAxis *self);

/* A refusal for another reason may be put right by another row's values. */
static void
on_tried (GObject *task_source, GAsyncResult *result, void *axis)
{
  g_autoptr (PltPreview) preview = plt_preview_load_finish (result);

  /* It was cancelled, and the row may have gone. */
  if (preview == NULL)
    return;

  PltSweepAxis *self = axis;
  g_autoptr (PltParams) tried = g_queue_pop_head (&self->untried);

  g_clear_object (&self->trying);
  if (preview->refusal != NULL
      && plt_message_find_param (preview->refusal, tried) == swept_param (self))
    set_problem (self, preview->refusal);
  try_next (self);
  g_signal_emit (self, changed_signal, 0);
}

static void
try_next (PltSweepAxis *self)
{
  if (g_queue_is_empty (&self->untried))
    return;
  self->trying = g_cancellable_new ();
  plt_data_source_try (self->source, g_queue_peek_head (&self->untried), self->trying, on_tried,
                       self);
}

static void
on_paused (void *axis)
{
  PLT_SWEEP_AXIS (axis)->pause_source = 0;
  try_next (axis);
}

static void
check_value (PltSweepAxis *self, const char *value)
{
  const PltParam *param = swept_param (self);
  g_autoptr (PltParams) params = plt_params_copy (plt_data_source_get_params (self->source));
  g_autoptr (GError) error = NULL;

  if (!plt_params_set (params, param->key, value, &error))
    {
      g_prefix_error (&error, _ ("“%s” will not do. "), value);
      set_problem (self, error->message);
    }
  else if (plt_param_takes_names (param) && plt_data_source_is_usable (self->source))
    g_queue_push_tail (&self->untried, g_steal_pointer (&params));
}

static void
check_values (PltSweepAxis *self)
{
  g_auto (GStrv) values = g_strsplit (gtk_editable_get_text (self->values), ",", -1);

  stop_trying (self);
  set_problem (self, NULL);
  if (swept_param (self) != NULL && values[0] == NULL)
    self->problem = g_strdup_printf (_ ("%s: List the values to try, with commas between."),
                                     _ (swept_param (self)->label));
  for (char **value = values; swept_param (self) != NULL && *value != NULL && !self->problem;
       value++)
    check_value (self, g_strstrip (*value));
  if (!g_queue_is_empty (&self->untried))
    self->pause_source = g_timeout_add_once (TYPING_PAUSE_MS, on_paused, self);
}

/* Adds the values that can be picked, and their names. */
static void
list_choices (PltSweepAxis *self, GStrvBuilder *values, GStrvBuilder *labels)
{
  const PltParam *param = swept_param (self);
  const PltPreview *preview = plt_data_source_get_preview (self->source);
  const PltParts *parts = preview != NULL ? plt_parts_find (preview->parts, param->key) : NULL;

  for (const PltChoice *choice = param->choices; choice != NULL && choice->key != NULL; choice++)
    {
      g_strv_builder_add (values, choice->key);
      g_strv_builder_add (labels, _ (choice->label));
    }
  if (param->type == PLT_PARAM_SWITCH)
    {
      g_strv_builder_add_many (values, "true", "false", NULL);
      g_strv_builder_add_many (labels, _ ("On"), _ ("Off"), NULL);
    }
  if (parts != NULL && parts->suffix == NULL)
    {
      g_strv_builder_addv (values, (const char **) parts->names);
      g_strv_builder_addv (labels, (const char **) parts->names);
    }
}

static void
on_picked (PltSweepAxis *self, guint row)
{
  g_autofree char *text =
      plt_comma_list_toggle (gtk_editable_get_text (self->values), self->listed[row], "");

  gtk_editable_set_text (self->values, text ?: "");
}

static void
make_picker (GtkMenuButton *button, void *axis)
{
  PltSweepAxis *self = axis;
  g_autoptr (GStrvBuilder) values = g_strv_builder_new (), labels = g_strv_builder_new ();

  list_choices (self, values, labels);
  g_strfreev (self->listed);
  self->listed = g_strv_builder_end (values);

  g_auto (GStrv) names = g_strv_builder_end (labels);
  g_autofree bool *ticks = g_new0 (bool, g_strv_length (names) + 1);
  for (size_t i = 0; names[i] != NULL; i++)
    ticks[i] = plt_comma_list_has (gtk_editable_get_text (self->values), self->listed[i]);

  GtkWidget *picker = plt_name_picker_new ((const char *const *) names, ticks);
  plt_name_picker_keep_open (PLT_NAME_PICKER (picker));
  plt_connect (picker, "picked", on_picked, self);
  gtk_menu_button_set_popover (button, picker);
}

static bool
has_choices (PltSweepAxis *self)
{
  if (swept_param (self) == NULL)
    return false;

  g_autoptr (GStrvBuilder) values = g_strv_builder_new ();
  list_choices (self, values, values);

  g_auto (GStrv) listed = g_strv_builder_end (values);
  return listed[0] != NULL;
}

static void
on_edited (PltSweepAxis *self)
{
  const bool has_param = swept_param (self) != NULL;

  g_object_set (self->values, "sensitive", has_param, "placeholder-text",
                has_param ? _ ("Values, with commas between") : NULL, NULL);
  gtk_widget_set_visible (GTK_WIDGET (self->pick_button), has_choices (self));
  check_values (self);
  g_signal_emit (self, changed_signal, 0);
}

static void
on_source_changed (PltSweepAxis *self)
{
  if (swept_param (self) != NULL && plt_param_takes_names (swept_param (self))
      && plt_params_find (plt_data_source_get_params (self->source), swept_param (self)->key))
    on_edited (self);
}

char *
plt_sweep_axis_dup_text (PltSweepAxis *self)
{
  return swept_param (self) != NULL ? g_strconcat (swept_param (self)->key, "=",
                                                   gtk_editable_get_text (self->values), NULL)
                                    : NULL;
}

const char *
plt_sweep_axis_get_problem (PltSweepAxis *self)
{
  return self->problem;
}

bool
plt_sweep_axis_is_checking (PltSweepAxis *self)
{
  return !g_queue_is_empty (&self->untried);
}

static void
add_menu (PltSweepAxis *self, GtkBox *line)
{
  const PltParams *params = plt_data_source_get_params (self->source);
  GtkStringList *labels = gtk_string_list_new ((const char *[]){ _ ("No parameter"), NULL });

  g_ptr_array_add (self->params, NULL);
  for (size_t i = 0; i < plt_params_count (params); i++)
    {
      const PltParam *param = plt_params_nth (params, i);

      if (param->group == PLT_GROUP_READING || g_str_equal (param->key, "name")
          || g_str_equal (param->key, "follow"))
        continue;
      g_ptr_array_add (self->params, (void *) param);
      gtk_string_list_append (labels, _ (param->label));
    }
  self->menu = GTK_DROP_DOWN (gtk_drop_down_new (G_LIST_MODEL (labels), NULL));
  plt_shorten_drop_down (self->menu);
  plt_label_drop_down (self->menu, _ ("Parameter to sweep"));
  plt_connect (self->menu, "notify::selected", on_edited, self);
  gtk_box_append (line, GTK_WIDGET (self->menu));
}

PltSweepAxis *
plt_sweep_axis_new (PltDataSource *source)
{
  GtkBox *box = GTK_BOX (gtk_box_new (GTK_ORIENTATION_VERTICAL, 6));
  GtkBox *line = GTK_BOX (gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 6));
  PltSweepAxis *self = g_object_new (PLT_TYPE_SWEEP_AXIS, "child", box, "activatable", FALSE, NULL);

  self->source = source;
  self->values = g_object_new (GTK_TYPE_ENTRY, "hexpand", TRUE, "sensitive", FALSE, NULL);
  self->pick_button = g_object_new (GTK_TYPE_MENU_BUTTON, "tooltip-text", _ ("Pick from a list"),
                                    "visible", FALSE, NULL);
  self->note = g_object_new (PLT_TYPE_NOTE, NULL);
  add_menu (self, line);
  plt_set_accessible_label (self->values, _ ("Values to try"));
  plt_label_menu_button (self->pick_button, _ ("Pick values to try"), NULL);
  gtk_menu_button_set_create_popup_func (self->pick_button, make_picker, self, NULL);
  gtk_box_append (line, GTK_WIDGET (self->values));
  gtk_box_append (line, GTK_WIDGET (self->pick_button));
  gtk_widget_add_css_class (GTK_WIDGET (box), "fact");
  gtk_box_append (box, GTK_WIDGET (line));
  gtk_box_append (box, GTK_WIDGET (self->note));
  plt_connect (self->values, "changed", on_edited, self);
  plt_connect (source, "changed", on_source_changed, self);
  return self;
}

static void
plt_sweep_axis_dispose (GObject *object)
{
  stop_trying (PLT_SWEEP_AXIS (object));
  G_OBJECT_CLASS (plt_sweep_axis_parent_class)->dispose (object);
}

static void
plt_sweep_axis_finalize (GObject *object)
{
  PltSweepAxis *self = PLT_SWEEP_AXIS (object);

  g_ptr_array_unref (self->params);
  g_strfreev (self->listed);
  g_free (self->problem);
  G_OBJECT_CLASS (plt_sweep_axis_parent_class)->finalize (object);
}

static void
plt_sweep_axis_class_init (PltSweepAxisClass *klass)
{
  G_OBJECT_CLASS (klass)->dispose = plt_sweep_axis_dispose;
  G_OBJECT_CLASS (klass)->finalize = plt_sweep_axis_finalize;
  changed_signal = plt_signal_new (klass, "changed");
}

static void
plt_sweep_axis_init (PltSweepAxis *self)
{
  self->params = g_ptr_array_new ();
}
