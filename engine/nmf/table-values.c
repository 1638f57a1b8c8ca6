#include "nmf/table-values.h"

#include <math.h>

/* Rows taken from each column in turn, so that both sides stay in the cache. */
#define DENSE_BAND_ROWS 64
#define SPARSE_BAND_ROWS 256

typedef struct
{
  PltArray *array;
  const double *const *columns;
  const size_t *file_rows;
  int32_t n_threads;
} Filling;

/* Returns: @n values of column @j from the array's row @first on, in @spare or where they are. */
static inline const double *
take_band (const Filling *filling, size_t j, size_t first, size_t n, double *spare)
{
  if (filling->file_rows == NULL)
    return filling->columns[j] + first;
  for (size_t i = 0; i < n; i++)
    spare[i] = filling->columns[j][filling->file_rows[first + i]];
  return spare;
}

static bool
fill_dense (const Filling *filling, GError **error)
{
  PltArray *array = filling->array;

  array->values =
      plt_input_realloc (NULL, array->n_rows * array->n_columns, sizeof (double), error);
  if (array->values == NULL)
    return false;

#pragma omp parallel for num_threads(filling->n_threads)
  for (size_t first = 0; first < array->n_rows; first += DENSE_BAND_ROWS)
    for (size_t j = 0; j < array->n_columns; j++)
      {
        const size_t n = MIN (DENSE_BAND_ROWS, array->n_rows - first);
        double spare[DENSE_BAND_ROWS];
        const double *numbers = take_band (filling, j, first, n, spare);

        for (size_t i = 0; i < n; i++)
          array->values[(first + i) * array->n_columns + j] = numbers[i];
      }
  return true;
}

/* Returns: how many non-zeros the band has, or SIZE_MAX if a value is not finite. */
static size_t
count_band (const Filling *filling, size_t first, size_t *counts)
{
  const size_t n = MIN (SPARSE_BAND_ROWS, filling->array->n_rows - first);
  double spare[SPARSE_BAND_ROWS], sums[SPARSE_BAND_ROWS] = { 0 };
  size_t total = 0;

  for (size_t j = 0; j < filling->array->n_columns; j++)
    {
      const double *numbers = take_band (filling, j, first, n, spare);

      /* A NaN or an infinity times 0 makes the sum a NaN. */
#pragma omp simd
      for (size_t i = 0; i < n; i++)
        sums[i] += (numbers[i] != 0 ? 1 : 0) + 0 * numbers[i];
    }
  for (size_t i = 0; i < n; i++)
    {
      if (isnan (sums[i]))
        return SIZE_MAX;
      total += counts[i] = (size_t) sums[i];
    }
  return total;
}

/* Returns: (transfer full): where each row would start in the list; or NULL, as soon as it is
 * plain that there will be none. */
static size_t *
find_row_starts (const Filling *filling, size_t limit)
{
  const size_t n_rows = filling->array->n_rows;
  g_autofree size_t *starts = g_new0 (size_t, n_rows + 1);
  _Atomic size_t total = 0;

#pragma omp parallel for num_threads(filling->n_threads) schedule(dynamic)
  for (size_t first = 0; first < n_rows; first += SPARSE_BAND_ROWS)
    if (total < limit)
      {
        const size_t count = count_band (filling, first, starts + first + 1);

        total += MIN (count, limit);
      }
  for (size_t i = 0; i < n_rows; i++)
    starts[i + 1] += starts[i];
  return total < limit ? g_steal_pointer (&starts) : NULL;
}

static void
list_band (const Filling *filling, size_t first)
{
  const PltArray array = *filling->array;
  const size_t n = MIN (SPARSE_BAND_ROWS, array.n_rows - first);
  size_t ends[SPARSE_BAND_ROWS];
  uint32_t found[SPARSE_BAND_ROWS] = { 0 };
  double spare[SPARSE_BAND_ROWS];

  memcpy (ends, array.row_starts + first, n * sizeof *ends);
  for (size_t j = 0; j < array.n_columns; j++)
    {
      const double *numbers = take_band (filling, j, first, n, spare);
      size_t n_found = 0;

      /* A branch would be hard to predict. */
      for (uint32_t i = 0; i < n; i++)
        {
          found[n_found] = i;
          n_found += fabs (numbers[i]) > 0;
        }
      for (size_t k = 0; k < n_found; k++)
        {
          const size_t to = ends[found[k]]++;

          array.values[to] = numbers[found[k]];
          array.columns[to] = (uint32_t) j;
        }
    }
}

static bool
fill_sparse (const Filling *filling, GError **error)
{
  PltArray *array = filling->array;
  const size_t n_listed = MAX (array->row_starts[array->n_rows], 1);

  array->values = plt_input_realloc (NULL, n_listed, sizeof (double), error);
  if (array->values != NULL)
    array->columns = plt_input_realloc (NULL, n_listed, sizeof (uint32_t), error);
  if (array->columns == NULL)
    return false;

#pragma omp parallel for num_threads(filling->n_threads) schedule(dynamic)
  for (size_t first = 0; first < array->n_rows; first += SPARSE_BAND_ROWS)
    list_band (filling, first);
  return true;
}

bool
plt_nmf_fill_from_columns (PltArray *array, const double *const *columns, const size_t *file_rows,
                           size_t listing_limit, const PltReading *reading, GError **error)
{
  const Filling filling = { array, columns, file_rows,
                            plt_reading_threads (reading, array->n_rows * array->n_columns) };

  array->row_starts = find_row_starts (&filling, listing_limit);
  return array->row_starts != NULL ? fill_sparse (&filling, error) : fill_dense (&filling, error);
}
