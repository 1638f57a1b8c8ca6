/* Sums up a trained network's errors over its sequences, and words the run's verdict. */
#pragma once

#include "job/job.h"
#include "mtrnn/network/score.h"

/* The errors of some sequences. Starts zeroed. */
typedef struct
{
  PltScore total, worst;
  const char *worst_name;    /* NULL if none was scored. */
  const char *unscored_name; /* Of the first that had no value to score, or NULL. */
} PltSummary;

/* Keeps @name. */
void plt_summary_add (PltSummary *summary, const char *name, PltScore score);

typedef struct
{
  PltSummary recall;                             /* The closed loop of the trained sequences. */
  PltSummary reconstruction, forecast, baseline; /* Of the held-out ones. */
  const char *unscored_channel; /* One that is constant in training but not outside it, or NULL. */
  const char *missed_movement;  /* The warning of plt_movement_judge(), or NULL. */
  const char *uneven_time;      /* The sequences' timing_warning. */
  const char *recall_advice;    /* What to try, if a trained sequence is recalled poorly. */
  double step_ratio;            /* The closed loop's largest step over the data's. */
  bool holds;                   /* The network stops after a sequence's last step. */
  double frame_error;           /* NaN without frames. */
  bool chose_by_held_out;       /* The network is that of the best validation. */
} PltFindings;

/* Adds a sentence to @text if the decoded frames are poor. Returns: whether they are. */
bool plt_verdict_judge_frames (double frame_error, GString *text);

void plt_mtrnn_give_verdict (PltJob *job, const PltFindings *findings);
