/* What the readers of sequences share. Each turns one file into a matrix of steps. */
#pragma once

#include "io/format.h"
#include "io/sequences/sequences.h"

/* Larger numbers would overflow their channel's range. */
#define PLT_MAX_CHANNEL_VALUE 1e300

struct PltSequenceFile
{
  const char *path;
  const char *name; /* For messages. */
  const char *stem; /* For sequences that have no name of their own. */
  size_t min_steps;
  const PltReading *reading;
  GArray *lines; /* A table adds the line of each step, as int64_t. */
  GArray *times; /* And its time, as double; NaN if it has none. */

  /* From a column's name to its PltColumnVerdict: what the first table made of it, which later ones
   * follow. A table adds to it if it @is_first. */
  GHashTable *known_roles;
  bool is_first;
  const PltColumnLoan *loan; /* Or NULL. */
};

/* Each returns: (transfer full): a matrix of steps, or NULL with an error that names the file. */
PltMatrix *plt_sequence_table_read (const PltSequenceFile *file, GError **error);
PltMatrix *plt_sequence_array_read (const PltSequenceFile *file, GError **error);

/* Refuses a sequence that is too short. @place starts the message. */
bool plt_sequence_check_length (const PltSequenceFile *file, const char *place, const char *name,
                                size_t n_steps, GError **error);

/* Returns: (transfer full): the name of a channel that has none. @index counts from 0. */
char *plt_channel_default_name (size_t index);
