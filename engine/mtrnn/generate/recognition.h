/* Says which trained sequence a fitted state stands for, if any. */
#pragma once

#include "mtrnn/network/runner.h"

/* PLT_GENERATE_DISTANCES and PLT_GENERATE_FITS, which have the same rows. Either may be NULL: the
 * first if nothing was recognised, and the second also in a run of Plateau 0.1. */
typedef struct
{
  const PltMatrix *distances, *fits;
} PltRecognition;

PltRecognition plt_recognition_of (const PltRun *run);

/* Returns: (transfer full): PLT_GENERATE_DISTANCES, from the states of @fitted to those of
 * @network. */
PltMatrix *plt_recognition_measure (const PltMtrnn *fitted, const PltMtrnn *network);

/* Returns: (transfer full): PLT_GENERATE_FITS for the @sequences that @fitted was fitted to. */
PltMatrix *plt_recognition_score (const PltRunner *runner, const PltMtrnn *fitted,
                                  const PltSequences *sequences, GError **error);

/* Returns: the column of PLT_GENERATE_DISTANCES that is least in @row. */
size_t plt_nearest_state (const PltMatrix *distances, size_t row);

/* Returns: the name of the nearest state; or NULL if no state explains the sequence of @row. */
const char *plt_recognised_as (PltRecognition recognition, size_t row);

/* Adds a sentence to @text if some sequences are none of the trained ones. Returns: whether so. */
bool plt_recognition_judge (PltRecognition recognition, GString *text);

/* Writes recognised.csv, if anything was recognised. */
bool plt_recognition_write (PltRecognition recognition, const char *folder, GError **error);
