/* The state of a PltHistory, for the files that implement it. Each call makes a connection of its
 * own, so threads share only what the two locks guard. */
#pragma once

#include "store/database.h"
#include "store/history.h"
#include "store/locks.h"

struct PltHistory
{
  char *path;
  PltLocks locks;
  GError *write_error; /* Why it is open only for reading, or NULL. */
  bool is_snapshot;    /* The connection is a private copy, which every reader borrows. */

  pthread_mutex_t connection_lock;
  PltDatabase connection; /* Stays open, to tell when another connection has written. */

  pthread_mutex_t reserved_lock; /* Guards the rest. */
  GHashTable *reserved;          /* The id of a run that could not be entered, to the GError. */
  int64_t last_reserved;
};

/* Each returns a connection that is in a transaction. */
PltDatabase plt_history_begin_reading (PltHistory *history);
PltDatabase plt_history_begin_writing (PltHistory *history);

/* Numbers new records, which must be inserted in this transaction. */
void plt_history_give_ids (PltHistory *history, PltDatabase *database, PltRecord *const *records,
                           size_t n_records);

/* Fails, with the reason, for a run that could not be entered. Its id may be another's by now. */
bool plt_history_check_entered (PltHistory *history, int64_t id, GError **error);

/* Tries again to enter a run that could not be entered, and does nothing for any other. */
bool plt_history_enter_late (PltHistory *history, PltRecord *record, GError **error);

/* Marks as Interrupted those of @records that are not over and have no process. */
void plt_history_mark_orphans (PltHistory *history, PltDatabase *database, GPtrArray *records);

/* Fails if the run is alive, on this machine or another. */
bool plt_history_check_idle (PltHistory *history, PltDatabase *database, int64_t id,
                             GError **error);
