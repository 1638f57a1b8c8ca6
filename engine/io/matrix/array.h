/* A labelled matrix as a file holds it: dense, or compressed sparse rows. */
#pragma once

#include "io/bytes/reading.h"
#include "io/matrix/options.h"

/* Every pointer is owned, and freed with g_free() or g_strfreev(). */
typedef struct PltArray
{
  size_t n_rows, n_columns;
  union /* Row by row. */
  {
    double *values;
    float *singles;
  };
  size_t *row_starts; /* n_rows + 1; NULL if it is dense. */
  uint32_t *columns;  /* Of each value, rising within each row; NULL if it is dense. */

  /* Each is NULL if the file has none. */
  GStrv row_labels, column_labels;
  char *row_heading;  /* What the rows are, such as "gene". */
  size_t image_width; /* 0 unless the rows are the pixels of a picture, line after line. */

  /* Only on request. */
  bool is_single;
  size_t n_rows_before, n_rows_after; /* Of the file, which other processes have read instead. */
} PltArray;

static inline size_t
plt_array_n_all_rows (const PltArray *array)
{
  return array->n_rows_before + array->n_rows + array->n_rows_after;
}

void plt_array_free (PltArray *array);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (PltArray, plt_array_free)

/* Ways to save memory, which a format may ignore. Labels are always read whole. */
typedef struct
{
  const PltTeam *processes; /* Only this process's share of the rows, if each would get some. */
  bool takes_singles;       /* Floats, if they hold the file's numbers exactly. */

  /* Only for a format that has_samples_in_rows, which then always gives the transpose, so that the
   * share is of its features. */
  bool transposed;
} PltArrayWish;
