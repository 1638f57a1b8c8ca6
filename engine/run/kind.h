/* A kind of job: all that the queue, the history, the command line and the window know of it. */
#pragma once

#include "base/format.h"
#include "base/matrix.h"
#include "io/bytes/reading.h"
#include "run/common-params.h"

/* The one list of kinds. Each defines plt_NAME_kind, and plt_NAME_presenter among the figures. */
#define PLT_FOR_EACH_KIND(X) X (mtrnn) X (generate) X (nmf) X (mcmc)

typedef struct PltHistory PltHistory;
typedef struct PltJob PltJob;

typedef enum
{
  PLT_BETTER_NEITHER,
  PLT_BETTER_LOWER,
  PLT_BETTER_HIGHER,
} PltBetter;

/* A number that a run reports, under `metrics` in run.json. */
typedef struct
{
  const char *key; /* NULL ends a table. */
  const char *label;
  const char *unit; /* Such as "%", or NULL. */
  bool headline;    /* Shown above the plots. */
  PltQuantity quantity;
  PltBetter better;
  bool follows_objective; /* Cannot be compared between runs whose objectives differ. */

  /* Of the metrics that have a value, the one with the highest precedence above 0 sums up the run.
   * Lists show it under its brief label. */
  int32_t precedence;
  const char *brief_label;
} PltMetric;

/* Synthetic data that ships with the program. Its files are in resources/examples. */
typedef struct
{
  const char *key;  /* Names the folder of its results. NULL ends a table. */
  const char *name; /* Of its run. */
  const char *description;
  const char *file;
  const char *const *settings; /* Key, value, key, value, ..., NULL. Values may name files too. */
} PltExample;

#define PLT_PREVIEW_ROWS 100
#define PLT_PREVIEW_COLUMNS 1000

struct PltKind
{
  const char *key;    /* The command, and `kind` in run.json. */
  const char *label;  /* "NMF" */
  const char *action; /* "Factorise a matrix" */
  bool takes_many_files;
  bool always_float64;
  bool uses_tensor_cores; /* It takes the precisions tf32 and fp16. */
  bool resumes;           /* Its run() carries on from plt_job_earlier(). */
  bool shares_work;       /* Its run() may be one shard of plt_job_team(). */
  bool beside_queue;      /* Its runs are brief, so they do not wait behind others. */
  const char
      *source_kind; /* The kind whose runs may be given in place of its first file, or NULL. */
  const PltParam *const *param_tables;    /* Ends with NULL. */
  const char *group_titles[PLT_N_GROUPS]; /* NULL where the usual one suits. */
  const PltMetric *metrics;
  const PltExample *examples; /* The first is the one for a newcomer. NULL if it has none. */

  /* Words in a file's first lines that suggest this kind, then NULL. The kind without any is
   * proposed for a file that has none. */
  const char *const *clues;

  /* Whether the file is of a format that only this kind reads. May be NULL. */
  bool (*recognises) (const char *path);

  /* Returns: (transfer full): the numbered set that @path is one of, in order. May be NULL. */
  GStrv (*find_siblings) (const char *path);

  PltPresetFunc preset_default; /* May be NULL. */

  /* Checks the values against each other, and blames the one to change. May be NULL. */
  bool (*check_params) (const PltParams *params, const char **blamed_key, GError **error);

  /* Loading has three steps, for a run and for a preview alike. Each fails if a run with the
   * reading's parameters could not use the files.
   *
   * read() returns the files' values as they are, in the kind's own form, or NULL. prepare()
   * changes them as the parameters ask: it selects, transposes and masks. check() refuses what the
   * kind's mathematics cannot take. The last two may be NULL. */
  void *(*read) (const PltReading *reading, GError **error);
  bool (*prepare) (void *data, const PltReading *reading, GError **error);
  bool (*check) (const void *data, const PltReading *reading, GError **error);
  void (*free_data) (void *data);

  /* Takes in what the files have gained since they were read. If that @changed the data, it gives
   * every notice again. After a failure, @data is only freed. NULL if it cannot follow files. */
  bool (*refresh) (void *data, const PltReading *reading, bool *changed, GError **error);

  /* Returns: (transfer full): the first PLT_PREVIEW_ROWS and _COLUMNS of the data. May be NULL. */
  PltMatrix *(*preview) (const void *data);

  /* Returns: (transfer full): what was understood: "7 sequences of 100 steps, 2 channels". */
  char *(*describe) (const void *data);

  /* Computes, and reports through @job. When asked to stop, it reports its partial result and
   * returns true. */
  bool (*run) (PltJob *job, const void *data, GError **error);

  /* Writes the kind's result files, or those that a partial run has, into @folder. */
  bool (*write_results) (const PltRun *run, const char *folder, GError **error);

  /* Every name that write_results() may give a file, with * for a number; then NULL. */
  const char *const *result_files;

  /* What only a comparison gives, from each run's record and its matrix @compared_table. May be
   * NULL. Returns: (transfer full): named columns, with a row for each run; or NULL if there is
   * nothing. */
  PltMatrix *(*compare) (const PltRun *const *runs, size_t n_runs);
  const char *compared_table;
};

/* Returns: every kind, then NULL. */
const PltKind *const *plt_kinds (void);
const PltKind *plt_kind_find (const char *key); /* Or NULL. */

/* Returns: the heading of the kind's parameters of @group, translated. */
const char *plt_kind_group_title (const PltKind *kind, PltParamGroup group);

/* Reads, prepares and checks the files, if the kind takes that many.
 * Returns: (transfer full): the data, for the kind's free_data(); or NULL. */
void *plt_kind_load (const PltKind *kind, const PltReading *reading, GError **error);

/* Writes the example's files under the user's data folder, if they are not there yet.
 * Returns: (transfer full): the path of its data. */
char *plt_example_unpack (const PltKind *kind, const PltExample *example, GError **error);

/* Returns: (transfer full): the example's name and settings. */
PltParams *plt_example_params (const PltKind *kind, const PltExample *example);
