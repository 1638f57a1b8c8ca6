/* Decodes the frames that a network predicts, scores them against the real ones, stores both in
 * the run, and reads them back for figures and result files. */
#pragma once

#include "job/job.h"
#include "mtrnn/camera/coder.h"

/* Sequences of codes, and the frames that they should decode to. */
typedef struct
{
  const PltSequences *sequences; /* The code is in the last channels. */
  const PltFrames *real;         /* Or NULL. */

  /* The frames of sequence s are real_starts[s] on; it may have more or fewer steps than that. */
  const size_t *real_starts;
  const bool *is_held_out; /* Such a sequence is decoded, but counts in no error. May be NULL. */
} PltCodedFrames;

/* Finds the squared error of the decoded frames, in % of that of the real frames' mean. It is NaN
 * if there are none, or if they are all alike. */
bool plt_coded_frames_error (const PltCodedFrames *coded, const PltCoder *coder, double *percent,
                             GError **error);

/* Gives the job the decoded frames beside the real ones, and sets @percent and the metric
 * `frame_error` as plt_coded_frames_error() does. */
bool plt_coded_frames_report (const PltCodedFrames *coded, const PltCoder *coder, PltJob *job,
                              double *percent, GError **error);

/* Above this share of the mean frame's error, in %, decoded frames tell little. */
#define PLT_POOR_FRAME_ERROR 50

/* The frames that a run has kept of one sequence. */
typedef struct
{
  const PltRun *run;
  PltImageShape shape;
  size_t first, n_pairs;
} PltPredictedFrames;

/* The predicted frame of one step, and the real one. */
typedef struct
{
  int64_t step;
  const uint8_t *predicted;
  const uint8_t *real; /* Or NULL. */
} PltFramePair;

/* Has no pairs if the run has no such frames. */
PltPredictedFrames plt_predicted_frames_of (const PltRun *run, size_t sequence);
const char *plt_predicted_frames_name (const PltPredictedFrames *stored);
PltFramePair plt_predicted_frames_pair (const PltPredictedFrames *stored, size_t index);

/* Writes predicted_frames.npy and frames.csv, which says what is in it, if the run has frames. */
bool plt_predicted_frames_write (const PltRun *run, const char *folder, GError **error);
