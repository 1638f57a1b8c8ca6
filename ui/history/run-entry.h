/* A run in the list of runs. It always has its record, and has its curves and results while it is
 * live or someone holds it. Emits "changed"; and for the store, "annotated", "viewed", and "wanted"
 * when it is held but has yet to be loaded. Main thread only. */
#pragma once

#include "run/run.h"
#include "widgets/background.h"

#define PLT_TYPE_RUN_ENTRY (plt_run_entry_get_type ())
G_DECLARE_FINAL_TYPE (PltRunEntry, plt_run_entry, PLT, RUN_ENTRY, GObject)

const PltRecord *plt_run_entry_get_record (PltRunEntry *self);

/* Returns: (transfer none): the whole run, or NULL if it is not in memory. */
const PltRun *plt_run_entry_get_run (PltRunEntry *self);

/* Returns: a number that changes whenever the run's figures may have. */
uint64_t plt_run_entry_get_revision (PltRunEntry *self);

/* Returns: why the run could not be loaded, or NULL. */
const char *plt_run_entry_get_load_error (PltRunEntry *self);

/* Whether this process is working on the run, or has yet to. */
bool plt_run_entry_is_live (PltRunEntry *self);
bool plt_run_entry_is_over (PltRunEntry *self);
bool plt_run_entries_are_over (const GPtrArray *entries);

/* Whether the history failed to take the run, so that it cannot give it back. */
bool plt_run_entry_is_only_copy (PltRunEntry *self);

/* Returns: (transfer container): the record of each. */
GPtrArray *plt_run_entries_dup_records (const GPtrArray *entries);

/* A GCompareDataFunc. */
int plt_run_entry_compare_newest_first (const void *a, const void *b, void *data);

/* A hold has the run loaded, and keeps it in memory. Returns: @self, with a reference. */
PltRunEntry *plt_run_entry_hold (PltRunEntry *self);
void plt_run_entry_release (PltRunEntry *self);

/* Lets another thread read the run, which must be in memory: updates wait until it is thawed. */
const PltRun *plt_run_entry_freeze (PltRunEntry *self);
void plt_run_entry_thaw (PltRunEntry *self);

/* Returns: (transfer full): the run's name as a file name: "Digits, rank 10" as "digits-rank-10".
 */
char *plt_run_entry_dup_file_stem (PltRunEntry *self);

/* Sets what is the user's own to say about a run. @notes may be NULL. */
void plt_run_entry_annotate (PltRunEntry *self, const char *name, const char *notes, bool starred);

void plt_run_entry_set_tag (PltRunEntry *self, const char *tag, bool is_tagged);
void plt_run_entry_set_sweep_name (PltRunEntry *self, const char *name); /* Or NULL. */

/* As plt_record_set_alias(). */
void plt_run_entry_set_alias (PltRunEntry *self, const char *key, const char *name);

/* How the run was last shown, which is known once it is in memory. Returns: NULL if it never was.
 */
const char *plt_run_entry_get_view (PltRunEntry *self);
void plt_run_entry_set_view (PltRunEntry *self, const char *state);

/* The rest is for the store. */

/* Takes @record. */
PltRunEntry *plt_run_entry_new (PltRecord *record);

/* Takes @run, which this process has just queued. */
PltRunEntry *plt_run_entry_new_live (PltRun *run);
void plt_run_entry_apply (PltRunEntry *self, const PltUpdate *update);

/* Whether what the history held at @monotonic_us is at least as new as what the entry knows. */
bool plt_run_entry_is_older_than (PltRunEntry *self, int64_t monotonic_us);
void plt_run_entry_set_record (PltRunEntry *self, const PltRecord *record);
void plt_run_entry_set_size (PltRunEntry *self, int64_t n_bytes);

/* Takes @run, or else notes @error. @view may be NULL. */
void plt_run_entry_set_loaded (PltRunEntry *self, PltRun *run, const char *view,
                               const GError *error);
