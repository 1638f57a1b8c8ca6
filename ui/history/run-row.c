#include "history/run-row.h"

#include "figures/run-words.h"
#include "widgets/widgets.h"

#include <glib/gi18n.h>

struct _PltRunRow
{
  GtkGrid parent_instance;

  GtkLabel *name, *origin, *state;
  GSignalGroup *entry_signals;
};

G_DEFINE_FINAL_TYPE (PltRunRow, plt_run_row, GTK_TYPE_GRID)

static void
show_entry (PltRunRow *self, PltRunEntry *entry)
{
  const PltRecord *record = plt_run_entry_get_record (entry);
  g_autofree char *date = plt_word_date (record);
  g_autofree char *origin =
      g_strdup_printf ("%s%s · %s", record->starred ? "★ " : "", _ (record->kind->label), date);
  g_autofree char *state = plt_word_state (record);

  gtk_label_set_text (self->name, record->name);
  gtk_label_set_text (self->origin, origin);
  gtk_label_set_text (self->state, state);
  gtk_widget_set_css_classes (
      GTK_WIDGET (self->state),
      (const char *[]){ "caption", "numeric", plt_state_css_class (record), NULL });
}

void
plt_run_row_set_entry (PltRunRow *self, PltRunEntry *entry)
{
  g_signal_group_set_target (self->entry_signals, entry);
  if (entry != NULL)
    show_entry (self, entry);
}

/* The list's own activation takes a double click. */
static void
on_clicked (GtkWidget *row)
{
  gtk_widget_activate_action (row, "win.show-content", NULL);
}

static void
plt_run_row_dispose (GObject *object)
{
  g_clear_object (&PLT_RUN_ROW (object)->entry_signals);
  G_OBJECT_CLASS (plt_run_row_parent_class)->dispose (object);
}

static void
plt_run_row_class_init (PltRunRowClass *klass)
{
  G_OBJECT_CLASS (klass)->dispose = plt_run_row_dispose;
  gtk_widget_class_set_css_name (GTK_WIDGET_CLASS (klass), "runrow");
}

static void
plt_run_row_init (PltRunRow *self)
{
  GtkGesture *click = gtk_gesture_click_new ();

  self->name = plt_label_new (NULL, NULL);
  self->origin = plt_label_new (NULL, "caption");
  self->state = plt_label_new (NULL, NULL);
  gtk_label_set_ellipsize (self->name, PANGO_ELLIPSIZE_MIDDLE);
  g_object_set (self->origin, "ellipsize", PANGO_ELLIPSIZE_END, "hexpand", TRUE, NULL);
  gtk_widget_add_css_class (GTK_WIDGET (self->origin), "dim-label");
  gtk_grid_attach (GTK_GRID (self), GTK_WIDGET (self->name), 0, 0, 2, 1);
  gtk_grid_attach (GTK_GRID (self), GTK_WIDGET (self->origin), 0, 1, 1, 1);
  gtk_grid_attach (GTK_GRID (self), GTK_WIDGET (self->state), 1, 1, 1, 1);

  plt_connect (click, "released", on_clicked, self);
  gtk_widget_add_controller (GTK_WIDGET (self), GTK_EVENT_CONTROLLER (click));
  self->entry_signals = g_signal_group_new (PLT_TYPE_RUN_ENTRY);
  g_signal_group_connect_swapped (self->entry_signals, "changed", G_CALLBACK (show_entry), self);
}
