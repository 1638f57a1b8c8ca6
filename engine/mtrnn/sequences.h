/* Named sequences of steps, in the data's own units. */
#pragma once

#include "core/kind.h"

typedef struct
{
  PltMatrix *steps; /* A named column for each channel. A row's label is its sequence's name. */
  size_t n_sequences;
  size_t *starts; /* Sequence s is rows starts[s] to starts[s + 1] - 1. */
} PltSequences;

/* Returns: (transfer full): an empty matrix of steps. */
PltMatrix *plt_steps_new (const char *const *channel_names);

/* Takes @steps, in which a new label starts a new sequence. */
PltSequences *plt_sequences_new (PltMatrix *steps);
void plt_sequences_free (PltSequences *sequences);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (PltSequences, plt_sequences_free)

/* Returns: (transfer full): those whose flag is @wanted, or all if @flags is NULL. */
PltSequences *plt_sequences_select (const PltSequences *sequences, const bool *flags, bool wanted);

/* Reads tables and .npy files, in which every sequence has at least @min_steps. Any thread. */
PltSequences *plt_sequences_load (const char *const *paths, size_t min_steps,
                                  const PltReading *reading, GError **error);

/* The rows of a kind's table of parameters that plt_sequences_load() reads. */
#define PLT_SEQUENCES_PARAMS                                                                       \
  { .key = "sequence-column",                                                                      \
    .label = N_ ("Sequence column"),                                                               \
    .help = N_ ("The column that says which sequence a row belongs to"),                           \
    .type = PLT_PARAM_TEXT,                                                                        \
    .group = PLT_GROUP_READING,                                                                    \
    .automatic = N_ ("“sequence” or the like; without one, a file is one sequence") },             \
  {                                                                                                \
    .key = "keep-time", .label = N_ ("Keep the time column"),                                      \
    .help = N_ ("Takes a column of times or step numbers for a channel like any other"),           \
    .type = PLT_PARAM_SWITCH, .group = PLT_GROUP_READING, .initial = "false"                       \
  }

/* Returns: (transfer full): "7 sequences of 100 steps, 2 channels". */
char *plt_sequences_describe (const PltSequences *sequences);

/* Each fills one value for each channel. */
void plt_sequences_find_ranges (const PltSequences *sequences, double *minima, double *maxima);

/* Fills, for each sequence, the mean over its channels and its steps from @n_given on of the
 * squared error, as a share of the channel's entry in @ranges. A range of 0 adds nothing. */
void plt_sequences_compare (const PltSequences *targets, const PltSequences *outputs,
                            size_t n_given, const double *ranges, double *mean_squares);

size_t plt_sequences_max_length (const PltSequences *sequences);

static inline size_t
plt_sequences_length (const PltSequences *sequences, size_t s)
{
  return sequences->starts[s + 1] - sequences->starts[s];
}

static inline const char *
plt_sequences_name (const PltSequences *sequences, size_t s)
{
  return plt_matrix_label (sequences->steps, sequences->starts[s]);
}
