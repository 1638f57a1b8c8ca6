#include "history/entry-keeper.h"

#include "store/history.h"
#include "widgets/widgets.h"

struct _PltEntryKeeper
{
  GObject parent_instance;

  PltHistory *history;
  GHashTable *unsaved;  /* Entries whose annotation is yet to be written. */
  bool is_annotating;   /* Some are being written. */
  int64_t annotated_us; /* When the last were. */
  GQueue unsaved_views;
};

G_DEFINE_FINAL_TYPE (PltEntryKeeper, plt_entry_keeper, G_TYPE_OBJECT)

static guint lost_signal;

typedef struct
{
  PltHistory *history;
  PltRunEntry *entry; /* Not for the thread. */
  int64_t id;
  char *view; /* Out when the run is loaded, and in when its view is saved. */
} RunRequest;

static RunRequest *
run_request_new (PltEntryKeeper *self, PltRunEntry *entry)
{
  RunRequest *request = g_new (RunRequest, 1);

  *request = (RunRequest){ self->history, g_object_ref (entry),
                           plt_run_entry_get_record (entry)->id, NULL };
  return request;
}

static void
free_run_request (void *data)
{
  g_autofree RunRequest *request = data;

  g_object_unref (request->entry);
  g_free (request->view);
}

static void *
load_run (void *data, GError **error)
{
  RunRequest *request = data;

  request->view = plt_history_load_view (request->history, request->id);
  return plt_history_load (request->history, request->id, error);
}

static void
on_loaded (void *keeper, void *data, void *run, const GError *error)
{
  const RunRequest *request = data;

  plt_run_entry_set_loaded (request->entry, run, request->view, error);
}

static void
on_wanted (PltEntryKeeper *self, PltRunEntry *entry)
{
  plt_in_background (self, load_run, on_loaded, run_request_new (self, entry), free_run_request);
}

typedef struct
{
  PltHistory *history;
  GPtrArray *records;
} Annotations;

static void
free_annotations (void *annotations)
{
  g_ptr_array_unref (((Annotations *) annotations)->records);
  g_free (annotations);
}

static void *
write_annotations (void *data, GError **error)
{
  const Annotations *annotations = data;

  plt_history_annotate (annotations->history,
                        (const PltRecord *const *) annotations->records->pdata,
                        annotations->records->len, error);
  return NULL;
}

static void save_annotations (PltEntryKeeper *self);

static void
on_annotations_written (void *keeper, void *request, void *result, const GError *error)
{
  PltEntryKeeper *self = keeper;

  if (error != NULL)
    g_signal_emit (self, lost_signal, 0, error->message);
  self->is_annotating = false;
  self->annotated_us = g_get_monotonic_time ();
  save_annotations (self);
}

static gboolean
copy_record (void *entry, void *unused, void *records)
{
  g_ptr_array_add (records, plt_record_copy (plt_run_entry_get_record (entry)));
  return TRUE;
}

/* One batch at a time, so that the last word is the last written. */
static void
save_annotations (PltEntryKeeper *self)
{
  if (self->is_annotating || g_hash_table_size (self->unsaved) == 0)
    return;

  Annotations *annotations = g_new (Annotations, 1);
  *annotations = (Annotations){ self->history,
                                g_ptr_array_new_with_free_func ((GDestroyNotify) plt_record_free) };
  g_hash_table_foreach_remove (self->unsaved, copy_record, annotations->records);
  self->is_annotating = true;
  plt_in_background (self, write_annotations, on_annotations_written, annotations,
                     free_annotations);
}

static void
on_annotated (PltEntryKeeper *self, PltRunEntry *entry)
{
  g_hash_table_add (self->unsaved, g_object_ref (entry));
  save_annotations (self);
}

bool
plt_entry_keeper_was_done_by (PltEntryKeeper *self, int64_t monotonic_us)
{
  return !self->is_annotating && self->annotated_us < monotonic_us;
}

/* A view is a convenience, so a history that cannot take it is no cause for a message. */
static void *
write_view (void *data, GError **error)
{
  const RunRequest *request = data;

  plt_history_save_view (request->history, request->id, request->view, NULL);
  return NULL;
}

static void save_next_view (PltEntryKeeper *self);

static void
on_view_written (void *keeper, void *request, void *result, const GError *error)
{
  g_object_unref (g_queue_pop_head (&PLT_ENTRY_KEEPER (keeper)->unsaved_views));
  save_next_view (keeper);
}

static void
save_next_view (PltEntryKeeper *self)
{
  PltRunEntry *entry = g_queue_peek_head (&self->unsaved_views);

  if (entry == NULL)
    return;

  RunRequest *request = run_request_new (self, entry);
  request->view = g_strdup (plt_run_entry_get_view (entry));
  plt_in_background (self, write_view, on_view_written, request, free_run_request);
}

static void
on_viewed (PltEntryKeeper *self, PltRunEntry *entry)
{
  g_queue_push_tail (&self->unsaved_views, g_object_ref (entry));
  if (self->unsaved_views.length == 1)
    save_next_view (self);
}

void
plt_entry_keeper_add (PltEntryKeeper *self, PltRunEntry *entry)
{
  g_signal_connect_swapped (entry, "wanted", G_CALLBACK (on_wanted), self);
  g_signal_connect_swapped (entry, "annotated", G_CALLBACK (on_annotated), self);
  g_signal_connect_swapped (entry, "viewed", G_CALLBACK (on_viewed), self);
}

PltEntryKeeper *
plt_entry_keeper_new (PltHistory *history)
{
  PltEntryKeeper *self = g_object_new (PLT_TYPE_ENTRY_KEEPER, NULL);

  self->history = history;
  return self;
}

static void
plt_entry_keeper_finalize (GObject *object)
{
  g_hash_table_unref (PLT_ENTRY_KEEPER (object)->unsaved);
  plt_history_close (PLT_ENTRY_KEEPER (object)->history);
  G_OBJECT_CLASS (plt_entry_keeper_parent_class)->finalize (object);
}

static void
plt_entry_keeper_class_init (PltEntryKeeperClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = plt_entry_keeper_finalize;
  lost_signal = plt_signal_new_with (klass, "lost", G_TYPE_STRING);
}

static void
plt_entry_keeper_init (PltEntryKeeper *self)
{
  self->unsaved = g_hash_table_new_full (NULL, NULL, g_object_unref, NULL);
}
