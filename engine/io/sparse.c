#include "io/sparse.h"

#include "error.h"
#include "io/bounds.h"
#include "io/input.h"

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
} Cell;

typedef struct
{
  PltSparsePart read_part;
  void *source;
  PltEntries entries;
} Assembly;

void
plt_entries_clear (PltEntries *entries)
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

bool
plt_entries_reserve (PltEntries *entries, double n_entries, GError **error)
{
  return plt_entries_check_memory (n_entries, error)
         && (entries->rows = take ((size_t) n_entries, sizeof (uint32_t), error)) != NULL
         && (entries->columns = take ((size_t) n_entries, sizeof (uint32_t), error)) != NULL
         && (entries->values = take ((size_t) n_entries, sizeof (double), error)) != NULL;
}

/* A counting sort, which keeps the order within each row. A list in the order of its rows, as
 * most are, gives up its arrays instead. */
static bool
group_by_row (PltArray *array, PltEntries *entries, GError **error)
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
  const Cell *first = a, *second = b;

  return (first->column > second->column) - (first->column < second->column);
}

static void
sort_row (uint32_t *columns, double *values, size_t n)
{
  size_t n_sorted = 1;

  while (n_sorted < n && columns[n_sorted - 1] <= columns[n_sorted])
    n_sorted++;
  if (n_sorted >= n)
    return;

  g_autofree Cell *cells = g_new (Cell, n);

  for (size_t i = 0; i < n; i++)
    cells[i] = (Cell){ columns[i], values[i] };
  qsort (cells, n, sizeof *cells, compare_cells);
  for (size_t i = 0; i < n; i++)
    {
      columns[i] = cells[i].column;
      values[i] = cells[i].value;
    }
}

static void
merge_repeats (PltArray *array)
{
  size_t n_kept = 0;

  for (size_t row = 0, i = 0; row < array->n_rows; array->row_starts[++row] = n_kept)
    {
      const size_t end = array->row_starts[row + 1];

      sort_row (array->columns + i, array->values + i, end - i);
      for (; i < end; i++)
        if (n_kept > array->row_starts[row] && array->columns[n_kept - 1] == array->columns[i])
          array->values[n_kept - 1] += array->values[i];
        else
          {
            array->columns[n_kept] = array->columns[i];
            array->values[n_kept++] = array->values[i];
          }
    }
}

/* Each row and column costs memory, however few bytes it took to declare them. */
static bool
check_not_hollow (const PltEntries *entries, GError **error)
{
  return MAX (entries->n_rows, entries->n_columns) <= MAX (entries->n_entries, PLT_MAX_HOLLOW_SIDE)
         || plt_refuse_input (error,
                              _ ("the matrix is %zu × %zu, but has entries in at most %zu rows and "
                                 "columns. Save it without the empty ones."),
                              entries->n_rows, entries->n_columns, entries->n_entries);
}

PltArray *
plt_entries_to_array (PltEntries *entries, GError **error)
{
  g_autoptr (PltArray) array = g_new0 (PltArray, 1);

  array->n_rows = entries->n_rows;
  array->n_columns = entries->n_columns;
  if (!check_not_hollow (entries, error) || !group_by_row (array, entries, error))
    return NULL;
  plt_entries_clear (entries);
  merge_repeats (array);
  return g_steal_pointer (&array);
}

static void *
refuse_part (const char *name, GError **error)
{
  plt_refuse_input (
      error,
      _ ("the sparse matrix’s “%s” does not fit its other parts. The file is damaged: "
         "save it again."),
      name);
  return NULL;
}

static bool
read_shape (Assembly *assembly, GError **error)
{
  size_t n = 0;
  g_autofree double *shape = assembly->read_part (assembly->source, "shape", &n, error);

  if (shape == NULL)
    return false;
  if (n != 2)
    return plt_refuse_input (error,
                             _ ("the sparse array does not have two dimensions. Reshape it."));
  if (!plt_check_shape (shape[0], shape[1], error))
    return false;
  assembly->entries.n_rows = (size_t) shape[0];
  assembly->entries.n_columns = (size_t) shape[1];
  return true;
}

/* Returns: (transfer full): an index below @limit for each entry, or NULL. */
static uint32_t *
read_indices (const Assembly *assembly, const char *name, size_t limit, GError **error)
{
  size_t n = 0;
  g_autofree double *numbers = assembly->read_part (assembly->source, name, &n, error);
  g_autofree uint32_t *indices = numbers != NULL ? take (n, sizeof *indices, error) : NULL;

  if (indices == NULL)
    return NULL;
  if (n != assembly->entries.n_entries)
    return refuse_part (name, error);
  for (size_t i = 0; i < n; i++)
    {
      if (!plt_is_whole (numbers[i], 0, (double) limit - 1))
        return refuse_part (name, error);
      indices[i] = (uint32_t) numbers[i];
    }
  return g_steal_pointer (&indices);
}

/* The same, from where each of @limit rows or columns starts. */
static uint32_t *
read_starts (const Assembly *assembly, const char *name, size_t limit, GError **error)
{
  const size_t n_entries = assembly->entries.n_entries;
  size_t n = 0;
  g_autofree double *starts = assembly->read_part (assembly->source, name, &n, error);
  g_autofree uint32_t *indices = starts != NULL ? take (n_entries, sizeof *indices, error) : NULL;

  if (indices == NULL)
    return NULL;
  if (n != limit + 1 || starts[0] != 0 || starts[limit] != (double) n_entries)
    return refuse_part (name, error);
  for (size_t index = 0; index < limit; index++)
    {
      if (!plt_is_whole (starts[index + 1], starts[index], (double) n_entries))
        return refuse_part (name, error);
      for (size_t i = (size_t) starts[index]; i < (size_t) starts[index + 1]; i++)
        indices[i] = (uint32_t) index;
    }
  return g_steal_pointer (&indices);
}

static bool
read_entries (Assembly *assembly, PltSparseLayout layout, GError **error)
{
  static const struct
  {
    uint32_t *(*read) (const Assembly *assembly, const char *name, size_t limit, GError **error);
    const char *name;
  } sides[][2] = {
    [PLT_SPARSE_CSR] = { { read_starts, "indptr" }, { read_indices, "indices" } },
    [PLT_SPARSE_CSC] = { { read_indices, "indices" }, { read_starts, "indptr" } },
    [PLT_SPARSE_COO] = { { read_indices, "row" }, { read_indices, "col" } },
  };
  PltEntries *entries = &assembly->entries;

  entries->values = assembly->read_part (assembly->source, "data", &entries->n_entries, error);
  if (entries->values == NULL || !plt_entries_check_memory ((double) entries->n_entries, error))
    return false;
  entries->rows = sides[layout][0].read (assembly, sides[layout][0].name, entries->n_rows, error);
  if (entries->rows == NULL)
    return false;
  entries->columns =
      sides[layout][1].read (assembly, sides[layout][1].name, entries->n_columns, error);
  return entries->columns != NULL;
}

PltArray *
plt_sparse_read (PltSparseLayout layout, PltSparsePart read_part, void *source, GError **error)
{
  Assembly assembly = { .read_part = read_part, .source = source };
  PltArray *array = read_shape (&assembly, error) && read_entries (&assembly, layout, error)
                        ? plt_entries_to_array (&assembly.entries, error)
                        : NULL;

  plt_entries_clear (&assembly.entries);
  return array;
}
