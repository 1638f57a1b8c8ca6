/* A labelled matrix as a file holds it: dense, or compressed sparse rows. */
#pragma once

#include <glib.h>
#include <stdint.h>

/* Every pointer is owned, and freed with g_free() or g_strfreev(). */
typedef struct
{
  size_t n_rows, n_columns;
  double *values;     /* Row by row. */
  size_t *row_starts; /* n_rows + 1; NULL if it is dense. */
  uint32_t *columns;  /* Of each value, rising within each row; NULL if it is dense. */

  /* Each is NULL if the file has none. */
  GStrv row_labels, column_labels;
  char *row_heading; /* What the rows are, such as "gene". */
} PltArray;

void plt_array_free (PltArray *array);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (PltArray, plt_array_free)
