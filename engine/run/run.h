/* A run as it is known so far. Live runs and stored runs are the same thing: a record that has had
 * a series of updates applied to it. A PltRun belongs to one thread. */
#pragma once

#include "run/record.h"

struct PltRun
{
  PltRecord *record;
  GHashTable *matrices; /* Name to PltMatrix. */
  GHashTable *files;    /* Name to GBytes. */
};

PltRun *plt_run_new (const PltRecord *record);
void plt_run_free (PltRun *run);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (PltRun, plt_run_free)

/* These give NULL for what the run does not have yet. */
const PltMatrix *plt_run_matrix (const PltRun *run, const char *name);
GBytes *plt_run_file (const PltRun *run, const char *name);

/* Writes the kind's result files into @folder, which is made if need be. */
bool plt_run_write_results (const PltRun *run, const char *folder, GError **error);

typedef enum
{
  PLT_ROWS_APPEND = 0,
  PLT_ROWS_REPLACE = 1 << 0,  /* Drops the rows that the matrix had. */
  PLT_ROWS_UNSTORED = 1 << 1, /* Too large for the history: only the live run has them. */
} PltRowsFlags;

/* Rows for a matrix, or else a whole file. */
typedef struct
{
  char *name;
  PltMatrix *rows;
  PltRowsFlags flags;
  GBytes *file;
} PltChange;

/* What happened to a run since the update before. Immutable once sent, so threads may share it. */
typedef struct
{
  PltRecord *record;
  bool starts_afresh; /* The run's matrices and files are dropped before the changes. */
  bool
      is_complete; /* Only storing is left: the run will be Finished as it is, unless that fails. */
  GArray *changes; /* PltChange, in order. */
  GError *refusal; /* Why resuming or revising failed and left the run as it was; or NULL. */
  int n_references; /* Counted here, where ThreadSanitizer can see it, rather than by GLib. */
} PltUpdate;

/* Makes an update with no record and no changes, for its sender to fill. */
PltUpdate *plt_update_new (void);
PltUpdate *plt_update_ref (PltUpdate *update);
void plt_update_unref (PltUpdate *update);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (PltUpdate, plt_update_unref)

/* Adds copies of the changes of @later to @update, which was never sent, and drops what they
 * replace. */
void plt_update_absorb (PltUpdate *update, const PltUpdate *later);

/* Returns: (transfer container): a PltChange for each matrix and file of the run. */
GArray *plt_run_borrow_changes (const PltRun *run);

void plt_run_apply (PltRun *run, const PltUpdate *update);
