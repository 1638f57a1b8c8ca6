/* A run's inputs are all that it read. They are noted where files are opened, so that no reader has
 * to list them. */
#pragma once

#include "run/run.h"

/* From the one call to the other, what this thread reads becomes an input of @record. */
void plt_inputs_begin_noting (PltRecord *record);
void plt_inputs_end_noting (void);

/* Gives the first input the checksum of @source. Does nothing unless this thread is noting. */
void plt_inputs_note_source (const PltRun *source);

/* Leaves only the paths that the user named, with no checksums, for the run to read again. */
void plt_inputs_reset (PltRecord *record);

typedef enum
{
  PLT_INPUT_CHANGED,
  PLT_INPUT_GAINED,
  PLT_INPUT_LOST,
} PltInputFault;

typedef struct
{
  PltInputFault fault;
  const char *path; /* Borrowed from one of the records. */
} PltInputChange;

/* Returns: (transfer full): a PltInputChange for each difference that the records can prove. */
GArray *plt_inputs_compare (const PltRecord *before, const PltRecord *after);

/* Returns: (transfer full): a sentence on the first of @changes, which counts the others. @since is
 * translated: "the run began". */
char *plt_inputs_describe_changes (const GArray *changes, const char *since);

/* Refuses to read again what came through a pipe. */
bool plt_inputs_check_repeatable (const PltRecord *record, GError **error);

/* Returns: the id of the run that @record was made from, or 0. */
int64_t plt_inputs_source (const PltRecord *record);

/* @source is the run that @record was made from as it is now, or NULL if it is gone.
 * Returns: (transfer full): a sentence if it has changed or gone since, or else NULL. */
char *plt_inputs_verify_source (const PltRecord *record, const PltRun *source);

/* Returns: (transfer full): a sentence that names those of @records that were made from the runs
 * with these @ids and are not among them; or NULL if there are none. */
char *plt_inputs_describe_dependents (const GPtrArray *records, const int64_t *ids, size_t n_ids);
