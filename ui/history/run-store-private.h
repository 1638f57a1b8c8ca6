/* What the files of PltRunStore share. */
#pragma once

#include "history/run-store.h"
#include "queue/queue.h"

struct _PltRunStore
{
  GObject parent_instance;

  char *path;
  PltHistory *history; /* Set once, after which any thread may use it. */
  char *open_error;
  bool is_opening;
  PltQueue *queue;
  GListStore *entries;
  GHashTable *by_id; /* Every entry seen, so that one that is hidden does not come back. */
  size_t n_live;
  size_t n_entering; /* Requests for new runs that the history has yet to answer. */

  int64_t edition;    /* Of the history, when it was last listed. */
  bool has_foreigner; /* Another process had a run going then. */
  guint poll_source;
  GQueue unsaved; /* Entries whose annotation is yet to be written; the first is being written. */
};

/* run-store.c */
void plt_run_store_report (PltRunStore *self, const GError *error);

/* Takes @entry, and sees to its loading and saving from now on. Does not list it. */
void plt_run_store_adopt (PltRunStore *self, PltRunEntry *entry);

/* run-store-watch.c */
void plt_run_store_watch (PltRunStore *self);

static inline int64_t
plt_run_entry_id (PltRunEntry *entry)
{
  return plt_run_entry_get_record (entry)->id;
}
