#include "run/run-details.h"

#include "base/format.h"
#include "base/paths.h"
#include "figures/run-words.h"
#include "widgets/widgets.h"

#include <glib/gi18n.h>
#include <math.h>

struct _PltRunDetails
{
  AdwBin parent_instance;

  GtkLabel *command;
  GtkTextBuffer *notes;
  GtkBox *groups;

  PltRunEntry *entry;
  int64_t shown_us; /* When the rows were made. */
  bool is_annotating;
};

G_DEFINE_FINAL_TYPE (PltRunDetails, plt_run_details, ADW_TYPE_BIN)

static AdwPreferencesGroup *
add_group (PltRunDetails *self, const char *title)
{
  GtkWidget *group =
      g_object_new (ADW_TYPE_PREFERENCES_GROUP, "title", title, "visible", FALSE, NULL);

  gtk_box_append (self->groups, group);
  return ADW_PREFERENCES_GROUP (group);
}

/* Leaves out a fact that has no @value. */
static void
add_fact (AdwPreferencesGroup *group, const char *name, const char *value)
{
  if (value == NULL)
    return;

  GtkWidget *box = gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 18);
  GtkLabel *name_label = plt_wrapping_label_new (name, "dim-label");
  GtkLabel *value_label = plt_wrapping_label_new (value, "numeric");

  g_object_set (name_label, "wrap-mode", PANGO_WRAP_WORD, "valign", GTK_ALIGN_START, NULL);
  g_object_set (value_label, "hexpand", TRUE, "xalign", 1.0, "justify", GTK_JUSTIFY_RIGHT,
                "selectable", TRUE, "can-focus", FALSE, NULL);
  gtk_widget_add_css_class (box, "fact");
  gtk_box_append (GTK_BOX (box), GTK_WIDGET (name_label));
  gtk_box_append (GTK_BOX (box), GTK_WIDGET (value_label));
  adw_preferences_group_add (
      group, g_object_new (ADW_TYPE_PREFERENCES_ROW, "child", box, "activatable", FALSE, NULL));
  gtk_widget_show (GTK_WIDGET (group));
}

static void
add_duration (AdwPreferencesGroup *group, const char *name, double seconds)
{
  if (seconds > 0)
    add_fact (group, name, plt_format_duration (seconds).text);
}

static void
add_run (AdwPreferencesGroup *group, const PltRecord *record)
{
  g_autofree char *id = g_strdup_printf ("%" G_GINT64_FORMAT, record->id);
  g_autofree char *created = plt_word_full_date (record);
  g_autofree char *device =
      record->device != NULL ? g_strjoin (" · ", record->device, record->device_model, NULL) : NULL;

  add_fact (group, _ ("Number"), id);
  add_fact (group, _ ("Job"), _ (record->kind->label));
  add_fact (group, _ ("Created"), created);
  add_fact (group, _ ("Ending"), record->ending);
  add_fact (group, _ ("Device"), device);
  add_duration (group, _ ("Time reading"), record->read_seconds);
  add_duration (group, _ ("Time computing"), record->compute_seconds);
  add_fact (group, _ ("Version of Plateau"), record->version);
}

static void
add_inputs (AdwPreferencesGroup *group, const PltRecord *record)
{
  g_autofree char *unlisted = plt_record_describe_unlisted (record);

  add_fact (group, _ ("Contents"), record->data_description);
  for (guint i = 0, n_listed = plt_record_count_listed (record); i < n_listed; i++)
    {
      const PltInput *input = &g_array_index (record->inputs, PltInput, i);
      g_autofree char *path = g_filename_display_name (input->path);
      g_autofree char *size = g_format_size ((guint64) input->n_bytes);

      add_fact (group, plt_run_of_path (input->path) != 0 ? _ ("Source") : _ ("File"), path);
      add_fact (group, _ ("Size"), input->sha256 != NULL ? size : NULL);
      add_fact (group, _ ("Checksum (SHA-256)"), input->sha256);
    }
  add_fact (group, _ ("More inputs"), unlisted);
}

static void
add_metrics (AdwPreferencesGroup *group, const PltRecord *record)
{
  for (const PltMetric *metric = record->kind->metrics; metric->key != NULL; metric++)
    {
      g_autofree char *value = plt_word_metric (record, metric);

      if (!isnan (plt_record_metric (record, metric->key)))
        add_fact (group, _ (metric->label), value);
    }
}

static void
add_params (PltRunDetails *self, const PltRecord *record, PltParamGroup which)
{
  AdwPreferencesGroup *group = add_group (self, plt_kind_group_title (record->kind, which));

  for (size_t i = 0; i < plt_params_count (record->params); i++)
    {
      const PltParam *param = plt_params_nth (record->params, i);
      g_autofree char *value = param->group == which ? plt_word_setting (record, param) : NULL;

      add_fact (group, _ (param->label), value);
    }
}

static void
show_entry (PltRunDetails *self)
{
  const PltRecord *record = plt_run_entry_get_record (self->entry);
  g_autofree char *command = plt_record_command (record);

  self->shown_us = g_get_monotonic_time ();
  gtk_label_set_text (self->command, command);
  plt_box_clear (self->groups);
  add_metrics (add_group (self, _ ("Results")), record);
  add_run (add_group (self, _ ("Run")), record);
  add_inputs (add_group (self, _ ("Data")), record);
  for (PltParamGroup group = 0; group < PLT_N_GROUPS; group++)
    add_params (self, record, group);
}

/* Making the rows afresh ten times a second would be a waste. */
static void
on_entry_changed (PltRunDetails *self)
{
  const bool is_due = plt_run_entry_get_record (self->entry)->status != PLT_STATUS_RUNNING
                      || g_get_monotonic_time () - self->shown_us > G_USEC_PER_SEC;

  if (is_due && !self->is_annotating && gtk_widget_get_mapped (GTK_WIDGET (self)))
    show_entry (self);
}

static void
copy_command (PltRunDetails *self)
{
  gdk_clipboard_set_text (gtk_widget_get_clipboard (GTK_WIDGET (self)),
                          gtk_label_get_text (self->command));
  plt_show_toast (GTK_WIDGET (self), _ ("Command copied"));
}

static void
on_notes_edited (PltRunDetails *self)
{
  const PltRecord *record = plt_run_entry_get_record (self->entry);
  g_autofree char *notes = NULL;

  g_object_get (self->notes, "text", &notes, NULL);
  self->is_annotating = true;
  plt_run_entry_annotate (self->entry, record->name, *notes != '\0' ? notes : NULL,
                          record->starred);
  self->is_annotating = false;
}

GtkWidget *
plt_run_details_new (PltRunEntry *entry)
{
  PltRunDetails *self = g_object_new (PLT_TYPE_RUN_DETAILS, NULL);
  const char *notes = plt_run_entry_get_record (entry)->notes;

  self->entry = g_object_ref (entry);
  gtk_text_buffer_set_text (self->notes, notes != NULL ? notes : "", -1);
  plt_connect (self->notes, "changed", on_notes_edited, self);
  plt_connect (entry, "changed", on_entry_changed, self);
  g_signal_connect (self, "map", G_CALLBACK (show_entry), NULL);
  return GTK_WIDGET (self);
}

static void
plt_run_details_dispose (GObject *object)
{
  g_clear_object (&PLT_RUN_DETAILS (object)->entry);
  G_OBJECT_CLASS (plt_run_details_parent_class)->dispose (object);
}

static void
plt_run_details_class_init (PltRunDetailsClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = plt_run_details_dispose;

  gtk_widget_class_set_template_from_resource (widget_class, PLT_TEMPLATE ("run-details"));
  gtk_widget_class_bind_template_child (widget_class, PltRunDetails, command);
  gtk_widget_class_bind_template_child (widget_class, PltRunDetails, notes);
  gtk_widget_class_bind_template_child (widget_class, PltRunDetails, groups);
  gtk_widget_class_bind_template_callback (widget_class, copy_command);
}

static void
plt_run_details_init (PltRunDetails *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}
