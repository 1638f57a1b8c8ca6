/* Named sequences of steps, in the data's own units. A missing value is NaN. */
#pragma once

#include "base/matrix.h"
#include "io/bytes/reading.h"
#include "io/sequences/options.h"

typedef struct PltSequenceCut PltSequenceCut;

typedef struct
{
  PltMatrix *steps; /* A named column for each channel. A row's label is its sequence's name. */
  size_t n_sequences;
  size_t *starts; /* Sequence s is rows starts[s] to starts[s + 1] - 1. */

  /* From plt_sequences_load(), and otherwise NULL. */
  GPtrArray *file_names; /* Of each sequence. */
  GArray *lines;         /* Of each row in its file, as int64_t; 0 if the file is not a table. */
  GArray *times;         /* Of each row, as double; NaN if it has none. */
  char *timing_warning;  /* A sentence if the steps are uneven, which a selection has too. */

  PltSequenceCut *cut; /* Only if steps were cut out, and frames are yet to be paired. */
} PltSequences;

/* Frames are paired with the recording as it was, and then cut alike. */
struct PltSequenceCut
{
  PltSequences *whole;
  GArray *rows; /* Of each step that was kept, in @whole, as size_t. They rise. */
};

/* Asks the readers of tables for columns that are not channels. Each is a set of names. */
typedef struct
{
  GHashTable *wanted; /* These come after the channels, among the columns of the steps. */
  GHashTable *others; /* Out: every column of numbers that is no channel, wanted or not. */
} PltColumnLoan;

/* Returns: (transfer full): an empty matrix of steps. */
PltMatrix *plt_steps_new (const char *const *channel_names);

/* Takes @steps, in which a new label starts a new sequence. */
PltSequences *plt_sequences_new (PltMatrix *steps);
void plt_sequences_free (PltSequences *sequences);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (PltSequences, plt_sequences_free)

/* Returns: (transfer full): those whose flag is @wanted, or all if @flags is NULL. */
PltSequences *plt_sequences_select (const PltSequences *sequences, const bool *flags, bool wanted);

/* Returns: (transfer full): "7 sequences of 100 steps, 2 channels". */
char *plt_sequences_describe (const PltSequences *sequences);

/* Returns: (transfer full): "a.csv: line 9 (sequence “h”, step 3)", or as much of it as is known.
 */
char *plt_sequences_place (const PltSequences *sequences, size_t s, size_t step);

/* Fills one value of each for each channel, NaN if it has no values. Sequences that are
 * @is_left_out, which may be NULL, do not count. */
void plt_sequences_find_ranges (const PltSequences *sequences, const bool *is_left_out,
                                double *minima, double *maxima);

size_t plt_sequences_max_length (const PltSequences *sequences);

static inline size_t
plt_sequences_length (const PltSequences *sequences, size_t s)
{
  return sequences->starts[s + 1] - sequences->starts[s];
}

static inline double *
plt_sequences_step (const PltSequences *sequences, size_t s, size_t step)
{
  return sequences->steps->values + (sequences->starts[s] + step) * sequences->steps->n_columns;
}

static inline const char *
plt_sequences_name (const PltSequences *sequences, size_t s)
{
  return plt_matrix_label (sequences->steps, sequences->starts[s]);
}
