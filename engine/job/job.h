/* A run in progress, as its kind's code sees it: parameters and a device in, results out. What is
 * reported here is gathered into at most ten updates a second. Call only from the
 * thread that calls the kind's run(). */
#pragma once

#include "backend.h"
#include "device/cost.h"
#include "run/run.h"
#include "team.h"

const PltParams *plt_job_params (const PltJob *job);

/* Returns: the shards among whom the run is shared, or NULL. Each has a job and a device of its
 * own and calls the kind's run(). Only what shard 0 reports is kept. */
PltTeam *plt_job_team (const PltJob *job);

/* The precisions tf32 and fp16 are float32 with other products, and always get a GPU. */
PltPrecision plt_job_precision (const PltJob *job);
PltProducts plt_job_products (const PltJob *job);

/* Returns: (transfer none): the run as it was stored if it is being resumed, or else NULL. Its
 * matrices and files carry on, so replace what goes beyond the checkpoint. */
const PltRun *plt_job_earlier (const PltJob *job);

/* Each gives an automatic parameter this value, unless the user gave one. */
void plt_job_choose (PltJob *job, const char *key, const char *text);
void plt_job_choose_number (PltJob *job, const char *key, double value);

/* Opens the device that the user named, or else the one that should finish first. A second call
 * gives the same one. Returns: (transfer none): the device, which lasts as long as the job. */
PltDevice *plt_job_open_device (PltJob *job, PltCost cost, GError **error);

/* Returns: (transfer none): the CPU with the user's thread count, for work around the solver. */
PltDevice *plt_job_cpu (PltJob *job);

/* Whether the user asked to stop. A job that hears yes ends as Stopped, so ask only while there
 * is work left to skip. Shards hear it at different times, and also when another has failed. */
bool plt_job_should_stop (PltJob *job);

/* Collective: every shard must call it. True on all if any was asked to stop or has failed. */
bool plt_job_all_stop (PltJob *job);

/* Sends what has been reported if an update is due. @unit is static and marked with N_(). */
void plt_job_progress (PltJob *job, const char *unit, int64_t done, int64_t total);

/* Takes @rows and adds them to the run's matrix called @name. */
void plt_job_add_rows (PltJob *job, const char *name, PltMatrix *rows, PltRowsFlags flags);

/* Takes @contents as the run's file called @name. */
void plt_job_set_file (PltJob *job, const char *name, GBytes *contents);
void plt_job_set_metric (PltJob *job, const char *key, double value);
void plt_job_notice (PltJob *job, const char *format, ...) G_GNUC_PRINTF (2, 3);
void plt_job_set_ending (PltJob *job, const char *key);
void plt_job_set_verdict (PltJob *job, bool has_warnings, const char *format, ...)
    G_GNUC_PRINTF (3, 4);

typedef struct
{
  int64_t max_iterations;

  /* Advances the solver and reports its points. */
  bool (*advance) (void *data, PltAdvance *advance, GError **error);
  void *data;
  bool quiet;    /* Leaves the reporting of progress to advance(). */
  PltTeam *team; /* Of a split solver, whose shards make the same calls and stop together. */

  int64_t iteration; /* In and out: how many the solver has done. */
  PltHalt halt;      /* Out. */
} PltLoop;

/* Advances a solver in calls of about 50 ms until it halts, reaches the limit or is stopped.
 * Reports progress, and the ending: "converged", "stalled", "diverged", "iteration-limit" or
 * "stopped". */
bool plt_job_iterate (PltJob *job, PltLoop *loop, GError **error);
