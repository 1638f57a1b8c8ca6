/* A sweep in the list of runs. Emits "changed" when one of its runs does. Main thread only. */
#pragma once

#include "history/run-entry.h"

#define PLT_TYPE_SWEEP_ENTRY (plt_sweep_entry_get_type ())
G_DECLARE_FINAL_TYPE (PltSweepEntry, plt_sweep_entry, PLT, SWEEP_ENTRY, GObject)

PltSweepEntry *plt_sweep_entry_new (const char *uuid);
const char *plt_sweep_entry_get_uuid (PltSweepEntry *self);

/* @runs are PltRunEntry, oldest first, which must outlive the sweep. They never change once set. */
void plt_sweep_entry_set_runs (PltSweepEntry *self, GPtrArray *runs);
GPtrArray *plt_sweep_entry_get_runs (PltSweepEntry *self);
bool plt_sweep_entry_has_just (PltSweepEntry *self, const GPtrArray *runs);

/* These return (transfer full). */

/* What the user calls it, or else what it varies. */
char *plt_sweep_entry_dup_name (PltSweepEntry *self);

/* What its runs would have been called without the sweep. */
char *plt_sweep_entry_dup_subject (PltSweepEntry *self);

/* What sets this run apart from the others, or the name that the user has given it since. */
char *plt_sweep_entry_describe_run (PltSweepEntry *self, const PltRecord *record);

/* A @name of NULL goes back to what it varies. */
void plt_sweep_entry_rename (PltSweepEntry *self, const char *name);

typedef struct
{
  size_t n_runs, n_over;
  size_t n_live; /* In this process, which can stop them. */
  size_t n_by_status[PLT_N_STATUSES];
  double share; /* Of the work that is done. */
} PltTally;

PltTally plt_run_entries_tally (const GPtrArray *entries);

/* Returns: (transfer full): "3 of 8", "2 failed" or "Stopped"; NULL if all have finished.
 * @css_class gets the style class that goes with that. */
char *plt_word_tally (const PltTally *tally, const char **css_class);
