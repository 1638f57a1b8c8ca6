/* What is known of each sample besides its data: the columns of a data frame. */
#pragma once

#include "io/containers/hdf5.h"

typedef struct
{
  char *name;
  double *values;   /* For each row a number, or the index of its category; NaN if it is missing. */
  GStrv categories; /* NULL for a column of numbers. */
} PltFrameColumn;

/* Returns: (transfer full): an empty array of PltFrameColumn, which owns what is added. */
GArray *plt_frame_new (void);

/* Adds a column whose categories are the @n_rows @texts, in the order in which they first come. An
 * empty text, or NULL, is missing. */
void plt_frame_add_texts (GArray *frame, const char *name, const char *const *texts, size_t n_rows);

/* Adds the columns of AnnData's obs that have @n_rows numbers, texts or categories. */
void plt_frame_read_obs (GArray *frame, PltHdf5 *file, size_t n_rows);
