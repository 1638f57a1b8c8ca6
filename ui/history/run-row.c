#include "history/run-row.h"

#include "figures/run-words.h"
#include "history/captions.h"
#include "widgets/widgets.h"

#include <glib/gi18n.h>

struct _PltRunRow
{
  GtkGrid parent_instance;

  GtkLabel *name, *facts, *state;
  GtkLabel *tags; /* NULL until a run has any. */
  GSignalGroup *entry_signals;
  PltSweepEntry *sweep;
};

G_DEFINE_FINAL_TYPE (PltRunRow, plt_run_row, GTK_TYPE_GRID)

/* Returns: (transfer full): "12 · MTRNN · error 5.31 %". */
static char *
word_facts (const PltRecord *record, bool with_kind)
{
  const PltMetric *metric = plt_record_key_metric (record);
  g_autofree char *value = metric != NULL ? plt_word_metric (record, metric) : NULL;
  GString *facts = g_string_new (record->starred ? "★ " : "");

  g_string_append_printf (facts, "#%jd", (intmax_t) record->id);
  if (with_kind)
    g_string_append_printf (facts, " · %s", _ (record->kind->label));
  if (metric != NULL)
    g_string_append_printf (facts, " · %s %s", _ (metric->brief_label), value);
  if (!with_kind && record->continued_as != NULL)
    g_string_append_printf (facts, " · %s", _ ("earlier result"));
  return g_string_free (facts, false);
}

static void
show_tags (PltRunRow *self, const PltRecord *record)
{
  g_autofree char *tags = plt_word_tags (record);

  if (self->tags == NULL && tags == NULL)
    return;
  if (self->tags == NULL)
    {
      self->tags = plt_tag_label_new (NULL);
      gtk_grid_attach (GTK_GRID (self), GTK_WIDGET (self->tags), 0, 2, 2, 1);
    }
  gtk_label_set_text (self->tags, tags ?: "");
  gtk_widget_set_visible (GTK_WIDGET (self->tags), tags != NULL);
}

/* That a run has finished goes without saying, which leaves room for its date. */
static void
show_entry (PltRunRow *self, PltRunEntry *entry)
{
  const PltRecord *record = plt_run_entry_get_record (entry);
  g_autofree char *name = self->sweep != NULL ? plt_sweep_entry_describe_run (self->sweep, record)
                                              : g_strdup (record->name);
  g_autofree char *facts = word_facts (record, self->sweep == NULL);
  g_autofree char *state = record->status == PLT_STATUS_FINISHED && !record->has_warnings
                               ? plt_word_date (record)
                               : plt_word_state (record);

  gtk_label_set_text (self->name, name);
  gtk_label_set_text (self->facts, facts);
  plt_label_set_state (self->state, state, plt_state_css_class (record));
  show_tags (self, record);
}

void
plt_run_row_set_entry (PltRunRow *self, PltRunEntry *entry, PltSweepEntry *sweep)
{
  self->sweep = sweep;
  plt_set_css_class (GTK_WIDGET (self), "in-sweep", sweep != NULL);
  g_signal_group_set_target (self->entry_signals, entry);
  if (entry != NULL)
    show_entry (self, entry);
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
  self->name = plt_label_new (NULL, NULL);
  self->facts = plt_label_new (NULL, "caption");
  self->state = plt_label_new (NULL, NULL);
  g_object_set (self->name, "ellipsize", PANGO_ELLIPSIZE_MIDDLE, "hexpand", TRUE, "max-width-chars",
                1, NULL);
  g_object_set (self->facts, "ellipsize", PANGO_ELLIPSIZE_END, "max-width-chars", 1, NULL);
  gtk_widget_add_css_class (GTK_WIDGET (self->facts), "dim-label");
  gtk_grid_attach (GTK_GRID (self), GTK_WIDGET (self->name), 0, 0, 1, 1);
  gtk_grid_attach (GTK_GRID (self), GTK_WIDGET (self->state), 1, 0, 1, 1);
  gtk_grid_attach (GTK_GRID (self), GTK_WIDGET (self->facts), 0, 1, 2, 1);

  self->entry_signals = g_signal_group_new (PLT_TYPE_RUN_ENTRY);
  g_signal_group_connect_swapped (self->entry_signals, "changed", G_CALLBACK (show_entry), self);
}
