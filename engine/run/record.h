/* A run's record: its settings, inputs, status, metrics and verdict, without its matrices and
 * files. A record belongs to one thread, and others get copies. */
#pragma once

#include "run/kind.h"

typedef enum
{
  PLT_STATUS_QUEUED,
  PLT_STATUS_RUNNING,
  PLT_STATUS_FINISHED,
  PLT_STATUS_STOPPED,
  PLT_STATUS_FAILED,
  PLT_STATUS_INTERRUPTED, /* Its process died. */
  PLT_N_STATUSES
} PltStatus;

const char *plt_status_key (PltStatus status);   /* "finished" */
const char *plt_status_label (PltStatus status); /* "Finished", translated */

static inline bool
plt_status_is_over (PltStatus status)
{
  return status >= PLT_STATUS_FINISHED;
}

typedef struct
{
  char *path;   /* As paths.h says. */
  char *sha256; /* NULL until the file has been read. */
  int64_t n_bytes;
  bool is_implied; /* Not an argument: in a folder, beside a file, or named by a parameter. */
} PltInput;

typedef struct
{
  const char *unit; /* Static and untranslated: "iteration", "variable". NULL while reading. */
  int64_t done, total;
  double seconds_left; /* NaN if unknown. */
  bool is_following;   /* The results are whole, and the run waits for its files to grow. */
} PltProgress;

/* All that a list of runs reads. */
typedef struct
{
  int64_t id; /* Short, and unique in its history. */
  char *uuid;
  char *sweep; /* A UUID that the runs of one sweep share, or NULL. */

  /* Links to other runs by their UUIDs, or NULL. A run that is an input is among the inputs. */
  char *origin;       /* The run that this one repeats, perhaps with changes. */
  char *continued_as; /* The run of which this is an earlier result. */

  /* The annotation, which is the user's own. All but the name may be NULL. */
  char *name, *notes;
  char *sweep_name;
  bool starred;
  GStrv tags;    /* Sorted. */
  GStrv aliases; /* The user's names for parts of the result: key, name, key, name... */

  const PltKind *kind;
  PltParams *params;
  GArray *inputs;      /* PltInput: those that the user named, then the implied. */
  bool has_all_inputs; /* False until they are read, and for a run of Plateau 0.1. */
  char *lineage;       /* As lineage.h says, or NULL. */
  PltStatus status;
  int64_t created_us; /* Since the Unix epoch. */
  char *version;      /* Of Plateau. */
  char *device;       /* "cpu" or "cuda:0"; NULL until one is chosen. */
  char *device_model;
  char *data_description;
  char *columns;      /* As plt_columns_to_json() gives them, or NULL. */
  GArray *metrics;    /* A double for each of the kind's metrics; NaN if it has no value. */
  GPtrArray *notices; /* Sentences. */
  char *ending;       /* Why it ended, as a key for scripts, such as "converged"; or NULL. */
  char *verdict;      /* One sentence on the result, or on the failure; or NULL. */
  bool has_warnings;
  int32_t error_code; /* A PltError, if it failed. */
  double read_seconds, compute_seconds, total_seconds;
  int64_t n_stored_bytes; /* Of its results; 0 unless the record was read from the history. */
  PltProgress progress;   /* Not stored. */
} PltRecord;

/* Makes a record with default parameters and nothing else. */
PltRecord *plt_record_new_blank (const PltKind *kind);

/* Describes a run that has yet to be queued. */
PltRecord *plt_record_new (const PltParams *params, const char *const *paths);
PltRecord *plt_record_copy (const PltRecord *record);
void plt_record_free (PltRecord *record);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (PltRecord, plt_record_free)

double plt_record_metric (const PltRecord *record, const char *key); /* Or NaN. */

/* Returns: false if the kind has no such metric. */
bool plt_record_set_metric (PltRecord *record, const char *key, double value);

/* Returns: the metric that sums up the run, or NULL if none has a value yet. */
const PltMetric *plt_record_key_metric (const PltRecord *record);

void plt_record_copy_annotation (PltRecord *to, const PltRecord *from);
bool plt_record_has_same_annotation (const PltRecord *a, const PltRecord *b);

bool plt_record_has_tag (const PltRecord *record, const char *tag);
void plt_record_set_tag (PltRecord *record, const char *tag, bool is_tagged);

/* Returns: what the user calls the part of the result that has @key, or NULL. */
const char *plt_record_alias (const PltRecord *record, const char *key);

/* A @name of NULL takes the user's name away. */
void plt_record_set_alias (PltRecord *record, const char *key, const char *name);

/* Whether the run is over and has something left to do, or a limit that can be raised. */
bool plt_record_can_resume (const PltRecord *record);

/* Counts the inputs that are not implied. */
uint32_t plt_record_count_named (const PltRecord *record);

/* A folder may have thousands of files, so only the first inputs are listed for people to read.
 * Returns: their number; and (transfer full) words for the rest, or NULL if there are none. */
uint32_t plt_record_count_listed (const PltRecord *record);
char *plt_record_describe_unlisted (const PltRecord *record);

/* Returns: (transfer full): the paths that the user named. */
GStrv plt_record_paths (const PltRecord *record);

/* Returns: (transfer full): the shell command that repeats the run. */
char *plt_record_command (const PltRecord *record);

/* Returns: (transfer full): "Running · iteration 340 of 1000 · about 12 s left · CPU". */
char *plt_record_status_line (const PltRecord *record);
