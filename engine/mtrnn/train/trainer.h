/* The state of a training run. trainer.c has the loop, checkpoint.c starts, saves and resumes
 * it, and report.c scores the network. */
#pragma once

#include "mtrnn/network/runner.h"
#include "mtrnn/train/results.h"
#include "mtrnn/train/train-autoencoder.h"

/* What validation, early stopping and the test for divergence remember. A checkpoint has it. */
typedef struct
{
  int64_t last_iteration; /* Of the validations; 0 before the first. */
  int64_t best_iteration; /* The validation whose network is kept; 0 if it is of none. */
  double best_loss;
  double first_loss;
  int64_t sound_iteration; /* The latest whose loss was not far above the first. */
} PltTrainingProgress;

typedef struct
{
  PltJob *job;
  PltMtrnnOptions options;
  PltRunner runner;

  const PltSequences *all;
  const bool *is_held_out;
  const PltCamera *camera;                /* Or NULL. */
  const PltSequences *trained, *held_out; /* The latter may have none. */
  double *ranges; /* Of each channel in training: the unit of every error. */

  PltMtrnnSession session;
  PltMtrnn *current; /* The solver's network when it was last read. */
  PltMtrnn *kept;    /* The result, with a state for all sequences. */
  PltTrainingProgress progress;
  int64_t next_snapshot_us;
} PltTrainer;

/* Whether the result is the network of the best validation, rather than the last. */
static inline bool
plt_trainer_keeps_best (const PltTrainer *trainer)
{
  return trainer->options.patience >= 0;
}

/* Trains on the @sequences that are not held out, and reports through @job. @camera may be NULL. */
bool plt_mtrnn_train (PltJob *job, const PltMtrnnOptions *options, const PltSequences *sequences,
                      const bool *is_held_out, const PltCamera *camera, GError **error);

/* Opens the session, at the checkpoint of a resumed run. */
bool plt_trainer_start (PltTrainer *trainer, GError **error);

/* Stores all that a later plt_trainer_start() needs. `current` must be up to date. */
bool plt_trainer_save_checkpoint (const PltTrainer *trainer, GError **error);

/* Stores the kept network, its closed loop and its errors. The last time gives the verdict too. */
bool plt_trainer_report (const PltTrainer *trainer, bool is_last, GError **error);

/* Returns: (transfer full): an empty PLT_MTRNN_LOSS or PLT_MTRNN_VALIDATION. */
PltMatrix *plt_loss_curve_new (void);

bool plt_mtrnn_write_results (const PltRun *run, const char *folder, GError **error);
