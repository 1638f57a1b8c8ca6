/* The frames that a network predicts, beside the real ones: their error, and their place in a run.
 */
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
  const bool *is_held_out; /* Such a sequence is filmed, but counts in no error. May be NULL. */
} PltFootage;

/* Finds the squared error of the decoded frames, in % of that of the real frames' mean. It is NaN
 * if there are none, or if they are all alike. */
bool plt_footage_error (const PltFootage *footage, const PltCoder *coder, double *percent,
                        GError **error);

/* Gives the job the film, and the error above, @percent, as the metric `frame_error`. */
bool plt_footage_report (const PltFootage *footage, const PltCoder *coder, PltJob *job,
                         double *percent, GError **error);

/* Above this share of the mean frame's error, in %, decoded frames tell little. */
#define PLT_POOR_FRAME_ERROR 50

/* The frames that a run has kept of one sequence. */
typedef struct
{
  const PltRun *run;
  PltImageShape shape;
  size_t first, n_shots;
} PltPredictedFrames;

typedef struct
{
  int64_t step;
  const uint8_t *predicted;
  const uint8_t *real; /* Or NULL. */
} PltShot;

/* Has no shots if the run has no such frames. */
PltPredictedFrames plt_predicted_frames_of (const PltRun *run, size_t sequence);
const char *plt_predicted_frames_name (const PltPredictedFrames *film);
PltShot plt_predicted_frames_shot (const PltPredictedFrames *film, size_t index);

/* Writes predicted_frames.npy and frames.csv, which says what is in it, if the run has a film. */
bool plt_predicted_frames_write (const PltRun *run, const char *folder, GError **error);
