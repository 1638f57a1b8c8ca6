/* The first phase of a run with camera frames: an autoencoder learns a short code for them, which
 * then joins the other channels. */
#pragma once

#include "mtrnn/camera/predicted-frames.h"
#include "mtrnn/train/options.h"

/* Its columns are the iteration and the loss. */
#define PLT_FRAME_LOSS_MATRIX "frame_loss"

typedef struct
{
  const PltFrames *frames; /* In. */
  const bool *is_held_out;
  PltCoder *coder;
  PltSequences *sequences; /* With the codes. NULL if the job was stopped first. */
} PltCamera;

/* Opens the job's device, trains on the frames of the sequences that are not held out, and encodes
 * all of them. A resumed job carries on. Clear @camera whatever the outcome. */
bool plt_camera_learn (PltCamera *camera, PltJob *job, const PltMtrnnOptions *options,
                       const PltSequences *sequences, const bool *is_held_out, GError **error);

/* Gives the job the frames that the network's @outputs decode to. */
bool plt_camera_report (const PltCamera *camera, PltJob *job, const PltSequences *outputs,
                        double *frame_error, GError **error);
void plt_camera_clear (PltCamera *camera);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (PltCamera, plt_camera_clear)

/* Writes the autoencoder, its losses and the predicted frames, as far as the run has them. */
bool plt_camera_write_results (const PltRun *run, const char *folder, GError **error);
