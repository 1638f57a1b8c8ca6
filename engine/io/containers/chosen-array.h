/* The one array that a job reads from an .npy, .npz or .mat file. No error here names the file. */
#pragma once

#include "io/containers/array-file.h"

typedef struct
{
  const char *name; /* NULL for the only matrix. */
} PltArrayChoice;

/* The row of a kind's table of parameters. */
#define PLT_ARRAY_PARAM                                                                            \
  {                                                                                                \
    .key = "array", .field = PLT_FIELD (PltArrayChoice, name), .label = N_ ("Array"),              \
    .help = N_ ("Which array or arrays to read, from a .mat or .npz file that has several"),       \
    .type = PLT_PARAM_TEXT, .group = PLT_GROUP_READING, .automatic = N_ ("the only matrix")        \
  }

typedef enum
{
  PLT_ARRAY_OF_ENTRIES, /* The only use that takes no cell array. */
  PLT_ARRAY_OF_DRAWS,   /* A vector beside the matrix may be a variable, so it counts as a rival. */
  PLT_ARRAY_OF_STEPS,
} PltArrayUse;

typedef struct
{
  PltArrayFile file;
  const PltNamedArray *named; /* NULL for an .npy file. */
} PltChosenArray;

/* Chooses the array called @name or, if that is NULL, the only one that suits @use. Otherwise the
 * error lists them. Returns: (transfer full): the array, which borrows the arguments; or NULL. */
PltChosenArray *plt_array_choose (const char *path, const char *name, PltArrayUse use,
                                  const PltReading *reading, GError **error);

/* The two halves of plt_array_choose(), for a reader that may take several arrays instead. */
PltChosenArray *plt_array_list (const char *path, const PltReading *reading, GError **error);
bool plt_array_choose_among (PltChosenArray *chosen, const char *name, PltArrayUse use,
                             GError **error);

void plt_chosen_array_free (PltChosenArray *array);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (PltChosenArray, plt_chosen_array_free)

/* Returns: (transfer full): a stream of an .npy file, to be closed before @array; or NULL. @cell is
 * 0 unless it is a cell array. */
PltStream *plt_chosen_array_open (PltChosenArray *array, size_t cell, GError **error);

/* For a reader that takes pieces, and a sparse array as it is. Returns: (transfer full): the part,
 * to be freed before @array; or NULL. */
PltNumbers *plt_chosen_array_numbers (PltChosenArray *array, PltArrayPart part, GError **error);

/* Returns: (transfer full): the first @n_values of any @array of the file, as stored; or NULL. */
double *plt_array_read_start (const PltChosenArray *all, const PltNamedArray *array,
                              size_t n_values, GError **error);
