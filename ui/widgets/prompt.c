#include "widgets/prompt.h"

#include "widgets/note.h"
#include "widgets/widgets.h"

struct _PltPrompt
{
  AdwWindow parent_instance;

  GtkButton *accept_button;
  AdwPreferencesGroup *group;
  PltNote *problem;
  bool is_accepted;
};

G_DEFINE_FINAL_TYPE (PltPrompt, plt_prompt, ADW_TYPE_WINDOW)

static guint accepted_signal;

void
plt_prompt_add_row (PltPrompt *self, GtkWidget *row)
{
  adw_preferences_group_add (self->group, row);
}

void
plt_prompt_set_problem (PltPrompt *self, const char *problem)
{
  plt_note_set (self->problem, PLT_TONE_ERROR, problem);
  gtk_widget_set_sensitive (GTK_WIDGET (self->accept_button), problem == NULL);
}

void
plt_prompt_accept (PltPrompt *self)
{
  if (self->is_accepted || !gtk_widget_get_sensitive (GTK_WIDGET (self->accept_button)))
    return;
  self->is_accepted = true;
  g_signal_emit (self, accepted_signal, 0);
  gtk_window_close (GTK_WINDOW (self));
}

static gboolean
on_accept_key (GtkWidget *prompt, GVariant *arguments, void *data)
{
  plt_prompt_accept (PLT_PROMPT (prompt));
  return TRUE;
}

/* Rows, menus and switches would take Return for themselves; Space still works them. */
static gboolean
on_return (GtkWidget *prompt, GVariant *arguments, void *data)
{
  GtkWidget *focus = gtk_window_get_focus (GTK_WINDOW (prompt));

  if (focus != NULL
      && (gtk_widget_get_native (focus) != GTK_NATIVE (prompt) || GTK_IS_TEXT_VIEW (focus)
          || (GTK_IS_BUTTON (focus) && !GTK_IS_TOGGLE_BUTTON (focus))))
    return FALSE;
  if (!GTK_IS_TEXT (focus))
    return on_accept_key (prompt, arguments, data);

  /* An input method may need the key to finish a word. */
  g_signal_handlers_disconnect_by_func (focus, plt_prompt_accept, prompt);
  plt_connect (focus, "activate", plt_prompt_accept, prompt);
  return FALSE;
}

/* GTK would start on Cancel. */
static void
plt_prompt_show (GtkWidget *widget)
{
  const bool has_focus = gtk_window_get_focus (GTK_WINDOW (widget)) != NULL;

  GTK_WIDGET_CLASS (plt_prompt_parent_class)->show (widget);
  if (has_focus)
    return;
  if (!gtk_widget_child_focus (GTK_WIDGET (PLT_PROMPT (widget)->group), GTK_DIR_TAB_FORWARD))
    gtk_widget_grab_focus (GTK_WIDGET (PLT_PROMPT (widget)->accept_button));

  GtkWidget *focus = gtk_window_get_focus (GTK_WINDOW (widget));
  if (ADW_IS_ACTION_ROW (focus))
    gtk_widget_child_focus (focus, GTK_DIR_TAB_FORWARD);
}

PltPrompt *
plt_prompt_new (GtkWindow *parent, const char *title, const char *description,
                const char *accept_label)
{
  PltPrompt *self = g_object_new (PLT_TYPE_PROMPT, "transient-for", parent, "title", title, NULL);

  adw_preferences_group_set_description (self->group, description);
  gtk_button_set_label (self->accept_button, accept_label);
  return self;
}

static void
plt_prompt_class_init (PltPromptClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  widget_class->show = plt_prompt_show;
  accepted_signal = plt_signal_new (klass, "accepted");
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_Escape, 0, "window.close", NULL);
  gtk_widget_class_add_binding (widget_class, GDK_KEY_Return, GDK_CONTROL_MASK, on_accept_key,
                                NULL);

  g_type_ensure (PLT_TYPE_NOTE);
  gtk_widget_class_set_template_from_resource (widget_class, PLT_TEMPLATE ("prompt"));
  gtk_widget_class_bind_template_child (widget_class, PltPrompt, accept_button);
  gtk_widget_class_bind_template_child (widget_class, PltPrompt, group);
  gtk_widget_class_bind_template_child (widget_class, PltPrompt, problem);
  gtk_widget_class_bind_template_callback (widget_class, plt_prompt_accept);
}

static void
plt_prompt_init (PltPrompt *self)
{
  GtkEventController *keys = gtk_shortcut_controller_new ();

  gtk_widget_init_template (GTK_WIDGET (self));
  gtk_window_set_default_widget (GTK_WINDOW (self), GTK_WIDGET (self->accept_button));
  gtk_event_controller_set_propagation_phase (keys, GTK_PHASE_CAPTURE);
  gtk_shortcut_controller_add_shortcut (
      GTK_SHORTCUT_CONTROLLER (keys),
      gtk_shortcut_new (gtk_shortcut_trigger_parse_string ("Return|KP_Enter|ISO_Enter"),
                        gtk_callback_action_new (on_return, NULL, NULL)));
  gtk_widget_add_controller (GTK_WIDGET (self), keys);
}
