#include "widgets/prompt.h"

#include "widgets/note.h"
#include "widgets/widgets.h"

struct _PltPrompt
{
  AdwWindow parent_instance;

  GtkButton *accept_button;
  AdwPreferencesGroup *group;
  PltNote *problem;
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
  if (!gtk_widget_get_sensitive (GTK_WIDGET (self->accept_button)))
    return;
  g_signal_emit (self, accepted_signal, 0);
  gtk_window_close (GTK_WINDOW (self));
}

static gboolean
on_accept_key (GtkWidget *prompt, GVariant *arguments, void *data)
{
  plt_prompt_accept (PLT_PROMPT (prompt));
  return TRUE;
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
  gtk_widget_init_template (GTK_WIDGET (self));
}
