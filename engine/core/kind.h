/* A kind of job: all that the queue, the history, the command line and the window know of it. */
#pragma once

#include "core/matrix.h"
#include "core/params.h"

#include <gio/gio.h>

/* The one list of kinds. Each defines plt_NAME_kind, and plt_NAME_presenter among the figures. */
#define PLT_FOR_EACH_KIND(X) X (mtrnn) X (nmf) X (mcmc)

typedef struct PltJob PltJob;
typedef struct PltRun PltRun;

/* What a kind needs to read its files, for a run or for a preview. Any thread. */
typedef struct
{
  const char *const *paths;
  const PltParams *params;
  GCancellable *cancellable;
  GPtrArray *notices; /* Out: a sentence, owned, for each thing dropped or transformed. */
} PltReading;

void plt_reading_notice (const PltReading *reading, const char *format, ...) G_GNUC_PRINTF (2, 3);

/* A number that a run reports, under `metrics` in run.json. */
typedef struct
{
  const char *key; /* NULL ends a table. */
  const char *label;
  const char *unit; /* Such as "%", or NULL. */
  bool headline;    /* Shown above the plots. */
} PltMetric;

/* Synthetic data that ships with the program. */
typedef struct
{
  const char *name; /* Of its run. */
  const char *description;
  const char *file;            /* In resources/examples. */
  const char *const *settings; /* Key, value, key, value, ..., NULL. */
} PltExample;

struct PltKind
{
  const char *key;    /* The command, and `kind` in run.json. */
  const char *label;  /* "NMF" */
  const char *action; /* "Factorise a matrix" */
  bool takes_many_files;
  bool always_float64;
  const PltParam *params;
  const PltMetric *metrics;
  PltExample example;

  /* Words in a file's first lines that suggest this kind, then NULL. The kind without any is
   * proposed for a file that has none. */
  const char *const *clues;

  /* As plt_params_check(). May be NULL. */
  bool (*check_params) (const PltParams *params, const char **blamed_key, GError **error);

  /* Returns: the kind's own form of the files, or NULL if a run with these parameters could not
   * use them. */
  void *(*load) (const PltReading *reading, GError **error);
  void (*free_data) (void *data);

  /* Returns: (transfer full): what was understood: "7 sequences of 100 steps, 2 channels". */
  char *(*describe) (const void *data);

  /* Computes, and reports through @job. When asked to stop, it reports its partial result and
   * returns true. */
  bool (*run) (PltJob *job, const void *data, GError **error);

  /* Writes the kind's result files, or those that a partial run has, into @folder. */
  bool (*write_results) (const PltRun *run, const char *folder, GError **error);
};

/* Returns: every kind, then NULL. */
const PltKind *const *plt_kinds (void);
const PltKind *plt_kind_find (const char *key); /* Or NULL. */

/* Calls the kind's load(), if it takes that many files. */
void *plt_kind_load (const PltKind *kind, const PltReading *reading, GError **error);

/* Writes the example's data under the user's data folder, if it is not there yet.
 * Returns: (transfer full): its path. */
char *plt_kind_unpack_example (const PltKind *kind, GError **error);

/* Returns: (transfer full): the example's name and settings. */
PltParams *plt_kind_example_params (const PltKind *kind);
