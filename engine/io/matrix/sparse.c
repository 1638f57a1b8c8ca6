#include "io/matrix/sparse.h"

#include "base/format.h"
#include "error.h"
#include "io/bytes/bounds.h"
#include "io/bytes/reading.h"

#include <glib/gi18n.h>
#include <math.h>
#include <stdlib.h>
#include <unistd.h>

/* An entry in the list, and again in its row. */
#define BYTES_PER_ENTRY (2 * sizeof (double) + 3 * sizeof (uint32_t))

typedef struct
{
  uint32_t column;
  double value;
} RowEntry;

void
plt_entries_clear (PltSparseEntries *entries)
{
  g_clear_pointer (&entries->rows, g_free);
  g_clear_pointer (&entries->columns, g_free);
  g_clear_pointer (&entries->values, g_free);
}

bool
plt_is_whole (double value, double min, double max)
{
  return value >= min && value <= max && value == floor (value);
}

bool
plt_check_shape (double n_rows, double n_columns, GError **error)
{
  return (plt_is_whole (n_rows, 1, INT32_MAX) && plt_is_whole (n_columns, 1, INT32_MAX))
         || plt_refuse_input (error,
                              _ ("the matrix is %.15g × %.15g, but each side must be from 1 to %d. "
                                 "Check that this is the right file."),
                              n_rows, n_columns, INT32_MAX);
}

bool
plt_entries_check_memory (double n_entries, GError **error)
{
  const double needed = n_entries * BYTES_PER_ENTRY;
  const double available = (double) sysconf (_SC_PHYS_PAGES) * (double) sysconf (_SC_PAGESIZE);

  if (needed > available)
    g_set_error (error, PLT_ERROR, PLT_ERROR_MEMORY,
                 _ ("reading its %.0f entries would take about %.0f GB of memory, and this machine "
                    "has %.0f GB. Use a part of the data, or a larger machine."),
                 n_entries, needed / 1e9, available / 1e9);
  return needed <= available;
}

static void *
take (size_t n_items, size_t item_bytes, GError **error)
{
  return plt_input_realloc (NULL, MAX (n_items, 1), item_bytes, error);
}

static bool
resize (void *address, size_t n_items, size_t item_bytes, GError **error)
{
  void **items = address,
       *resized = plt_input_realloc (*items, MAX (n_items, 1), item_bytes, error);

  if (resized != NULL)
    *items = resized;
  return resized != NULL;
}

bool
plt_entries_reserve (PltSparseEntries *entries, double n_entries, GError **error)
{
  return plt_entries_check_memory (n_entries, error)
         && resize (&entries->rows, (size_t) n_entries, sizeof (uint32_t), error)
         && resize (&entries->columns, (size_t) n_entries, sizeof (uint32_t), error)
         && resize (&entries->values, (size_t) n_entries, sizeof (double), error);
}

/* A counting sort, which keeps the order within each row. A list in the order of its rows, as
 * most are, gives up its arrays instead. */
static bool
group_by_row (PltArray *array, PltSparseEntries *entries, GError **error)
{
  const size_t n = entries->n_entries;
  size_t *starts = array->row_starts = take (array->n_rows + 2, sizeof (size_t), error);
  bool is_grouped = true;

  if (starts == NULL)
    return false;

  /* Each row's start is first put one place late, where it serves as the row's cursor. */
  memset (starts, 0, (array->n_rows + 2) * sizeof *starts);
  for (size_t i = 0; i < n; i++)
    {
      starts[entries->rows[i] + 2]++;
      is_grouped &= i == 0 || entries->rows[i - 1] <= entries->rows[i];
    }
  for (size_t row = 0; row < array->n_rows; row++)
    starts[row + 2] += starts[row + 1];

  array->columns =
      is_grouped ? g_steal_pointer (&entries->columns) : take (n, sizeof (uint32_t), error);
  if (array->columns == NULL)
    return false;
  array->values =
      is_grouped ? g_steal_pointer (&entries->values) : take (n, sizeof (double), error);
  if (array->values == NULL)
    return false;

  for (size_t i = 0; i < n; i++)
    {
      const size_t place = starts[entries->rows[i] + 1]++;

      if (!is_grouped)
        {
          array->columns[place] = entries->columns[i];
          array->values[place] = entries->values[i];
        }
    }
  return true;
}

static int
compare_cells (const void *a, const void *b)
{
  const RowEntry *first = a, *second = b;

  return (first->column > second->column) - (first->column < second->column);
}

static double
value_at (const PltArray *array, size_t index)
{
  return array->is_single ? array->singles[index] : array->values[index];
}

static bool
rises (const uint32_t *columns, size_t n)
{
  uint32_t n_falls = 0;

#pragma omp simd reduction(+ : n_falls)
  for (size_t i = 1; i < n; i++)
    n_falls += columns[i - 1] >= columns[i];
  return n_falls == 0;
}

/* Returns: whether the row has no column twice. */
static bool
sort_row (PltArray *array, size_t row)
{
  const size_t first = array->row_starts[row], n = array->row_starts[row + 1] - first;
  uint32_t *columns = array->columns + first;

  if (rises (columns, n))
    return true;

  g_autofree RowEntry *cells = g_new (RowEntry, n);

  for (size_t i = 0; i < n; i++)
    cells[i] = (RowEntry){ columns[i], value_at (array, first + i) };
  qsort (cells, n, sizeof *cells, compare_cells);
  for (size_t i = 0; i < n; i++)
    {
      columns[i] = cells[i].column;
      if (array->is_single)
        array->singles[first + i] = (float) cells[i].value;
      else
        array->values[first + i] = cells[i].value;
    }
  return rises (columns, n);
}

/* The sums need not be floats, so the values become doubles. */
static bool
merge_repeats (PltArray *array, GError **error)
{
  double *sums = array->is_single ? take (array->row_starts[array->n_rows], sizeof (double), error)
                                  : array->values;
  size_t n_kept = 0;

  if (sums == NULL)
    return false;
  for (size_t row = 0, i = 0; row < array->n_rows; array->row_starts[++row] = n_kept)
    for (; i < array->row_starts[row + 1]; i++)
      if (n_kept > array->row_starts[row] && array->columns[n_kept - 1] == array->columns[i])
        sums[n_kept - 1] += value_at (array, i);
      else
        {
          array->columns[n_kept] = array->columns[i];
          sums[n_kept++] = value_at (array, i);
        }
  if (array->is_single)
    g_free (array->singles);
  array->values = sums;
  array->is_single = false;
  return true;
}

bool
plt_sparse_tidy_rows (PltArray *array, int32_t n_threads, GError **error)
{
  bool has_repeats = false;

#pragma omp parallel for num_threads(n_threads) schedule(dynamic, 256) reduction(|| : has_repeats)
  for (size_t row = 0; row < array->n_rows; row++)
    has_repeats = !sort_row (array, row) || has_repeats;
  return !has_repeats || merge_repeats (array, error);
}

bool
plt_check_not_mostly_empty (size_t n_rows, size_t n_columns, size_t n_entries, GError **error)
{
  return MAX (n_rows, n_columns) <= MAX (n_entries, PLT_MAX_HOLLOW_SIDE)
         || plt_refuse_input (error,
                              _ ("the matrix is %s × %s, but has entries in at most %s rows and "
                                 "columns. Save it without the empty ones."),
                              plt_format_count (n_rows).text, plt_format_count (n_columns).text,
                              plt_format_count (n_entries).text);
}

PltArray *
plt_entries_to_array (PltSparseEntries *entries, int32_t n_threads, GError **error)
{
  g_autoptr (PltArray) array = g_new0 (PltArray, 1);

  array->n_rows = entries->n_rows;
  array->n_columns = entries->n_columns;
  if (!group_by_row (array, entries, error))
    return NULL;
  plt_entries_clear (entries);
  return plt_sparse_tidy_rows (array, n_threads, error) ? g_steal_pointer (&array) : NULL;
}
