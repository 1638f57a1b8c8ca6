#include "history/sweep-entry.h"

#include "figures/differences.h"
#include "run/comparison.h"
#include "widgets/widgets.h"

#include <glib/gi18n.h>

struct _PltSweepEntry
{
  GObject parent_instance;

  char *uuid;
  GPtrArray *runs;
  GPtrArray *varied; /* NULL until it is needed, since most sweeps of a long history never are. */
};

G_DEFINE_FINAL_TYPE (PltSweepEntry, plt_sweep_entry, G_TYPE_OBJECT)

static guint changed_signal;

static void
tell (PltSweepEntry *self)
{
  g_signal_emit (self, changed_signal, 0);
}

/* Whoever shows the sweep asks for this, so its runs are followed from then on. */
static const GPtrArray *
get_varied (PltSweepEntry *self)
{
  if (self->varied != NULL)
    return self->varied;

  g_autoptr (GPtrArray) records = plt_run_entries_dup_records (self->runs);
  for (guint i = 0; i < self->runs->len; i++)
    plt_connect (self->runs->pdata[i], "changed", tell, self);
  return self->varied = plt_comparison_varied (records);
}

const char *
plt_sweep_entry_get_uuid (PltSweepEntry *self)
{
  return self->uuid;
}

bool
plt_sweep_entry_has_just (PltSweepEntry *self, const GPtrArray *runs)
{
  return runs->len == self->runs->len
         && memcmp (runs->pdata, self->runs->pdata, runs->len * sizeof (void *)) == 0;
}

void
plt_sweep_entry_set_runs (PltSweepEntry *self, GPtrArray *runs)
{
  if (plt_sweep_entry_has_just (self, runs))
    return;
  for (guint i = 0; self->varied != NULL && i < self->runs->len; i++)
    g_signal_handlers_disconnect_by_data (self->runs->pdata[i], self);
  g_clear_pointer (&self->varied, g_ptr_array_unref);
  g_ptr_array_unref (self->runs);
  self->runs = g_ptr_array_ref (runs);
  tell (self);
}

GPtrArray *
plt_sweep_entry_get_runs (PltSweepEntry *self)
{
  return self->runs;
}

char *
plt_sweep_entry_dup_name (PltSweepEntry *self)
{
  const GPtrArray *varied = get_varied (self);

  for (guint i = 0; i < self->runs->len; i++)
    if (plt_run_entry_get_record (self->runs->pdata[i])->sweep_name != NULL)
      return g_strdup (plt_run_entry_get_record (self->runs->pdata[i])->sweep_name);
  return varied->len > 0 ? plt_word_varied (varied) : g_strdup (_ ("Sweep"));
}

static const char *
first_name_of (const PltRecord *record)
{
  return plt_params_text (record->params, "name") ?: record->name;
}

/* A sweep names each run by adding ", key value" for each of its parameters. */
char *
plt_sweep_entry_dup_subject (PltSweepEntry *self)
{
  const GPtrArray *varied = get_varied (self);
  char *subject = g_strdup (first_name_of (plt_run_entry_get_record (self->runs->pdata[0])));

  for (guint i = 0; i < varied->len; i++)
    {
      g_autofree char *mark = g_strdup_printf (", %s ", ((const PltParam *) varied->pdata[i])->key);
      char *place = g_strrstr (subject, mark);

      if (place != NULL)
        *place = '\0';
    }
  return subject;
}

char *
plt_sweep_entry_describe_run (PltSweepEntry *self, const PltRecord *record)
{
  const bool is_renamed = record->continued_as != NULL
                              ? !g_str_has_prefix (record->name, first_name_of (record))
                              : !g_str_equal (record->name, first_name_of (record));
  char *settings = is_renamed ? NULL : plt_word_settings (record, get_varied (self), true);

  return settings ?: g_strdup (record->name);
}

void
plt_sweep_entry_rename (PltSweepEntry *self, const char *name)
{
  for (guint i = 0; i < self->runs->len; i++)
    plt_run_entry_set_sweep_name (self->runs->pdata[i], name);
}

PltTally
plt_run_entries_tally (const GPtrArray *entries)
{
  PltTally tally = { .n_runs = entries->len };

  for (guint i = 0; i < entries->len; i++)
    {
      const PltRecord *record = plt_run_entry_get_record (entries->pdata[i]);

      tally.n_by_status[record->status]++;
      tally.n_over += plt_status_is_over (record->status);
      tally.n_live += plt_run_entry_is_live (entries->pdata[i]);
      if (record->status == PLT_STATUS_RUNNING && record->progress.total > 0)
        tally.share += (double) record->progress.done / (double) record->progress.total;
    }
  tally.share = (tally.share + (double) tally.n_over) / entries->len;
  return tally;
}

char *
plt_word_tally (const PltTally *tally, const char **css_class)
{
  const size_t n_failed = tally->n_by_status[PLT_STATUS_FAILED];

  *css_class = "accent";
  if (tally->n_over < tally->n_runs)
    return g_strdup_printf (_ ("%zu of %zu"), tally->n_over, tally->n_runs);
  *css_class = "error";
  if (n_failed > 0)
    return g_strdup_printf (ngettext ("%zu failed", "%zu failed", n_failed), n_failed);
  *css_class = "warning";
  if (tally->n_by_status[PLT_STATUS_INTERRUPTED] > 0)
    return g_strdup (plt_status_label (PLT_STATUS_INTERRUPTED));
  *css_class = "dim-label";
  return tally->n_by_status[PLT_STATUS_STOPPED] > 0
             ? g_strdup (plt_status_label (PLT_STATUS_STOPPED))
             : NULL;
}

PltSweepEntry *
plt_sweep_entry_new (const char *uuid)
{
  PltSweepEntry *self = g_object_new (PLT_TYPE_SWEEP_ENTRY, NULL);

  self->uuid = g_strdup (uuid);
  return self;
}

static void
plt_sweep_entry_finalize (GObject *object)
{
  PltSweepEntry *self = PLT_SWEEP_ENTRY (object);

  g_free (self->uuid);
  g_ptr_array_unref (self->runs);
  g_clear_pointer (&self->varied, g_ptr_array_unref);
  G_OBJECT_CLASS (plt_sweep_entry_parent_class)->finalize (object);
}

static void
plt_sweep_entry_class_init (PltSweepEntryClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = plt_sweep_entry_finalize;
  changed_signal = plt_signal_new (klass, "changed");
}

static void
plt_sweep_entry_init (PltSweepEntry *self)
{
  self->runs = g_ptr_array_new ();
}
