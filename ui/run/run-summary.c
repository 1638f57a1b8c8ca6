#include "run/run-summary.h"

#include "error.h"
#include "figures/run-words.h"
#include "run/checksums.h"
#include "widgets/note.h"
#include "widgets/spread-box.h"
#include "widgets/widgets.h"
#include "widgets/wrap-box.h"

#include <glib/gi18n.h>

struct _PltRunSummary
{
  GtkBox parent_instance;

  PltRunEntry *entry;
  PltNote *verdict, *notices, *changed_inputs;
  GtkToggleButton *notices_button;
  GtkLabel *notice_count;
  GtkImage *notice_arrow;
  GtkWidget *next_steps;
  GtkWidget *rescue, *retry, *on_cpu, *resume, *run_further, *use; /* The last may be NULL. */
  GCancellable *verifying;
};

G_DEFINE_FINAL_TYPE (PltRunSummary, plt_run_summary, GTK_TYPE_BOX)

static void
show_verdict (PltRunSummary *self, const PltRecord *record)
{
  g_autofree char *verdict = plt_word_verdict (record);

  if (record->status == PLT_STATUS_FAILED)
    plt_note_set (self->verdict, PLT_TONE_ERROR, verdict);
  else if (record->status == PLT_STATUS_INTERRUPTED)
    plt_note_set (self->verdict, PLT_TONE_WARNING,
                  _ ("The program ended before this run did. This is what had been saved."));
  else if (record->has_warnings)
    plt_note_set (self->verdict, PLT_TONE_WARNING, verdict);
  else
    plt_note_set (self->verdict,
                  record->status == PLT_STATUS_STOPPED ? PLT_TONE_INFO : PLT_TONE_SUCCESS, verdict);
}

/* Returns: @is_offered. */
static bool
offer (GtkWidget *button, bool is_offered)
{
  gtk_widget_set_visible (button, is_offered);
  return is_offered;
}

static void
show_next_steps (PltRunSummary *self, const PltRecord *record)
{
  const bool has_failed = record->status == PLT_STATUS_FAILED;
  const bool is_finished = record->status == PLT_STATUS_FINISHED;
  const bool can_resume = plt_record_can_resume (record) && !has_failed;
  const bool was_on_gpu = record->device != NULL && !g_str_equal (record->device, "cpu");
  const bool gpu_failed = record->error_code == PLT_ERROR_DEVICE
                          || (was_on_gpu && record->error_code == PLT_ERROR_MEMORY);
  bool has_any = offer (GTK_WIDGET (self->notices_button), record->notices->len > 0);

  has_any |= offer (self->retry, has_failed);
  has_any |= offer (self->rescue, has_failed && record->error_code == PLT_ERROR_HISTORY);
  has_any |= offer (self->on_cpu, has_failed && gpu_failed);
  has_any |= offer (self->resume, can_resume && !is_finished);
  has_any |= offer (self->run_further, can_resume && is_finished);
  if (self->use != NULL)
    has_any |= offer (self->use, plt_status_is_over (record->status) && !has_failed
                                     && (is_finished || record->total_seconds > 0));
  gtk_widget_set_visible (self->next_steps, has_any);
}

static GtkWidget *
add_next_step (PltRunSummary *self, const char *label, const char *action)
{
  GtkWidget *button = gtk_button_new_with_label (label);

  gtk_actionable_set_detailed_action_name (GTK_ACTIONABLE (button), action);
  gtk_widget_insert_before (button, self->next_steps, GTK_WIDGET (self->notices_button));
  return button;
}

static void
add_next_steps (PltRunSummary *self, const PltKind *kind)
{
  self->rescue = add_next_step (self, _ ("Export Results…"), "win.export-results");
  self->retry = add_next_step (self, _ ("Edit and Retry"), "win.run-again");
  self->on_cpu = add_next_step (self, _ ("Run on CPU"), "win.run-on-cpu");
  self->resume = add_next_step (self, _ ("Resume…"), "win.resume");
  self->run_further = add_next_step (self, _ ("Run Further…"), "win.resume");
  for (const PltKind *const *user = plt_kinds (); *user != NULL && self->use == NULL; user++)
    if (g_strcmp0 ((*user)->source_kind, kind->key) == 0)
      {
        g_autofree char *action = g_strconcat ("win.use-run::", (*user)->key, NULL);

        self->use = add_next_step (self, _ ("Use Result…"), action);
        gtk_widget_set_tooltip_text (self->use, _ ((*user)->action));
      }
}

static void
show_notices (PltRunSummary *self, const PltRecord *record)
{
  const bool is_open = gtk_toggle_button_get_active (self->notices_button);
  const guint n_notices = record->notices->len;
  g_autofree char *notices = is_open ? plt_word_notices (record) : NULL;
  g_autofree char *count =
      g_strdup_printf (ngettext ("%u notice", "%u notices", n_notices), n_notices);

  gtk_label_set_text (self->notice_count, count);
  plt_set_accessible_label (self->notices_button, count);
  gtk_image_set_from_icon_name (self->notice_arrow,
                                is_open ? "pan-up-symbolic" : "pan-down-symbolic");
  plt_note_set (self->notices, PLT_TONE_INFO, notices);
}

static void
show_entry (PltRunSummary *self)
{
  const PltRecord *record = plt_run_entry_get_record (self->entry);

  show_verdict (self, record);
  show_notices (self, record);
  show_next_steps (self, record);
  if (!plt_run_entry_is_over (self->entry))
    plt_note_set (self->changed_inputs, PLT_TONE_WARNING, NULL);
}

typedef struct
{
  PltRecord *record;
  GCancellable *cancellable;
} Verification;

static void *
verify_inputs (void *request, GError **error)
{
  const Verification *verification = request;

  return plt_checksums_verify (verification->record, verification->cancellable);
}

static void
on_inputs_verified (void *summary, void *request, void *result, const GError *error)
{
  g_auto (GStrv) sentences = result;
  g_autofree char *text = g_strjoinv ("\n", sentences);

  plt_note_set (PLT_RUN_SUMMARY (summary)->changed_inputs, PLT_TONE_WARNING,
                *text != '\0' ? text : NULL);
  plt_record_free (((Verification *) request)->record);
}

static void
start_verifying (PltRunSummary *self, const PltRecord *record)
{
  Verification *verification = g_new (Verification, 1);

  self->verifying = g_cancellable_new ();
  *verification = (Verification){ plt_record_copy (record), self->verifying };
  plt_in_background (self, verify_inputs, on_inputs_verified, verification, g_free);
}

GtkWidget *
plt_run_summary_new (PltRunEntry *entry)
{
  PltRunSummary *self = g_object_new (PLT_TYPE_RUN_SUMMARY, NULL);
  const PltKind *kind = plt_run_entry_get_record (entry)->kind;

  self->entry = g_object_ref (entry);
  add_next_steps (self, kind);
  plt_connect (entry, "changed", show_entry, self);
  show_entry (self);
  if (plt_run_entry_is_over (entry))
    start_verifying (self, plt_run_entry_get_record (entry));
  return GTK_WIDGET (self);
}

static void
plt_run_summary_unroot (GtkWidget *widget)
{
  g_cancellable_cancel (PLT_RUN_SUMMARY (widget)->verifying);
  GTK_WIDGET_CLASS (plt_run_summary_parent_class)->unroot (widget);
}

static void
plt_run_summary_finalize (GObject *object)
{
  g_clear_object (&PLT_RUN_SUMMARY (object)->verifying);
  g_clear_object (&PLT_RUN_SUMMARY (object)->entry);
  G_OBJECT_CLASS (plt_run_summary_parent_class)->finalize (object);
}

static void
plt_run_summary_class_init (PltRunSummaryClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = plt_run_summary_finalize;
  widget_class->unroot = plt_run_summary_unroot;

  g_type_ensure (PLT_TYPE_NOTE);
  g_type_ensure (PLT_TYPE_SPREAD_BOX);
  g_type_ensure (PLT_TYPE_WRAP_BOX);
  gtk_widget_class_set_template_from_resource (widget_class, PLT_TEMPLATE ("run-summary"));
  gtk_widget_class_bind_template_child (widget_class, PltRunSummary, notices_button);
  gtk_widget_class_bind_template_child (widget_class, PltRunSummary, notice_count);
  gtk_widget_class_bind_template_child (widget_class, PltRunSummary, notice_arrow);
  gtk_widget_class_bind_template_child (widget_class, PltRunSummary, verdict);
  gtk_widget_class_bind_template_child (widget_class, PltRunSummary, notices);
  gtk_widget_class_bind_template_child (widget_class, PltRunSummary, changed_inputs);
  gtk_widget_class_bind_template_child (widget_class, PltRunSummary, next_steps);
  gtk_widget_class_bind_template_callback (widget_class, show_entry);
}

static void
plt_run_summary_init (PltRunSummary *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}
