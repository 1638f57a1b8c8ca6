/* From the arrays of one of SciPy's sparse layouts to the rows that were asked for. Compressed rows
 * are read straight into place, and compressed columns are transposed. A list of entries, or a
 * share of the rows of compressed columns, is sifted a piece at a time. */
#include "cpu/device.h"
#include "device/memory.h"
#include "io/bytes/reading.h"
#include "io/matrix/reader.h"
#include "io/matrix/sparse.h"
#include "io/matrix/view.h"

#include <glib/gi18n.h>

/* The least that a kept entry takes. */
#define KEPT_ENTRY_BYTES (sizeof (double) + sizeof (uint32_t))

/* What gives each entry its row, or its column: a list of indices, or else where each one starts.
 */
typedef struct
{
  const char *name;
  size_t limit;
  PltNumbers *list;
  double *starts;
  size_t cursor;
  double *piece;
} IndexedAxis;

typedef struct
{
  const PltSparseFile *file;
  PltNumbers *data;
  double *piece;
  IndexedAxis rows, columns;
  PltShare own_rows;
  PltSparseEntries entries;
  size_t capacity;
} Assembly;

static void
clear_side (IndexedAxis *side)
{
  g_clear_pointer (&side->list, plt_numbers_free);
  g_free (side->starts);
  g_free (side->piece);
}

static void
clear_assembly (Assembly *assembly)
{
  g_clear_pointer (&assembly->data, plt_numbers_free);
  g_free (assembly->piece);
  clear_side (&assembly->rows);
  clear_side (&assembly->columns);
  plt_entries_clear (&assembly->entries);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Assembly, clear_assembly)

static bool
refuse_part (const char *name, GError **error)
{
  return plt_refuse_input (error,
                           _ ("the sparse matrix’s “%s” does not fit its other parts. The file is "
                              "damaged: save it again."),
                           name);
}

/* Returns: (transfer full): the part, if it is a vector. */
static PltNumbers *
open_vector (const PltSparseFile *file, const char *name, GError **error)
{
  g_autoptr (PltNumbers) part = file->open_part (file->source, name, error);

  return part != NULL && (part->n_dimensions == 1 || refuse_part (name, error))
             ? g_steal_pointer (&part)
             : NULL;
}

static bool
read_starts (IndexedAxis *side, size_t n_entries, GError **error)
{
  g_autoptr (PltNumbers) list = g_steal_pointer (&side->list);

  if (list->n_values != side->limit + 1)
    return refuse_part (side->name, error);
  if ((side->starts = plt_numbers_read_all (list, error)) == NULL)
    return false;

  bool is_sound = side->starts[0] == 0 && side->starts[side->limit] == (double) n_entries;
  for (size_t i = 0; is_sound && i < side->limit; i++)
    is_sound = plt_is_whole (side->starts[i + 1], side->starts[i], (double) n_entries);
  return is_sound || refuse_part (side->name, error);
}

static bool
open_side (const Assembly *assembly, IndexedAxis *side, const char *name, size_t limit,
           GError **error)
{
  const size_t n_entries = assembly->data->n_values;

  *side = (IndexedAxis){ .name = name,
                         .limit = limit,
                         .list = open_vector (assembly->file, name, error) };
  if (side->list == NULL || (side->piece = plt_numbers_new_piece (assembly->data, error)) == NULL)
    return false;
  if (g_str_equal (name, "indptr"))
    return read_starts (side, n_entries, error);
  return side->list->n_values == n_entries || refuse_part (name, error);
}

static bool
read_side (IndexedAxis *side, size_t first, size_t n, GError **error)
{
  if (side->starts != NULL)
    {
      for (size_t i = 0; i < n; side->piece[i++] = (double) side->cursor)
        while (side->starts[side->cursor + 1] <= (double) (first + i))
          side->cursor++;
      return true;
    }
  if (!plt_numbers_read (side->list, first, n, side->piece, error))
    return false;
  for (size_t i = 0; i < n; i++)
    if (!plt_is_whole (side->piece[i], 0, (double) side->limit - 1))
      return refuse_part (side->name, error);
  return true;
}

/* Unless the file lies by rows, how many entries a share has shows only as they are read. */
static bool
make_room (Assembly *assembly, size_t n_entries, GError **error)
{
  if (n_entries <= assembly->capacity && assembly->capacity > 0)
    return true;
  assembly->capacity = MAX (n_entries, assembly->capacity + assembly->capacity / 8 + 1);
  return plt_entries_reserve (&assembly->entries, (double) assembly->capacity, error);
}

static bool
take_piece (Assembly *assembly, size_t first, size_t n, GError **error)
{
  PltSparseEntries *entries = &assembly->entries;

  if (!plt_numbers_read (assembly->data, first, n, assembly->piece, error)
      || !read_side (&assembly->rows, first, n, error)
      || !read_side (&assembly->columns, first, n, error)
      || !make_room (assembly, entries->n_entries + n, error))
    return false;
  for (size_t i = 0; i < n; i++)
    {
      const size_t row = (size_t) assembly->rows.piece[i];

      if (row < assembly->own_rows.first || row >= assembly->own_rows.end)
        continue;
      entries->rows[entries->n_entries] = (uint32_t) (row - assembly->own_rows.first);
      entries->columns[entries->n_entries] = (uint32_t) assembly->columns.piece[i];
      entries->values[entries->n_entries++] = assembly->piece[i];
    }
  return true;
}

static bool
take_entries (Assembly *assembly, const PltParams *params, GError **error)
{
  const double *starts = assembly->rows.starts;
  const PltShare rows = assembly->own_rows;
  const size_t n_all = assembly->data->n_values, step = assembly->data->piece_lines;
  const size_t begin = starts != NULL ? (size_t) starts[rows.first] : 0;
  const size_t end = starts != NULL ? (size_t) starts[rows.end] : n_all;
  const double n_expected = starts != NULL ? (double) (end - begin)
                                           : (double) n_all * (double) (rows.end - rows.first)
                                                 / (double) assembly->rows.limit;

  if (!plt_entries_check_memory (n_expected, error)
      || !plt_memory_require_for_input (params, n_expected * KEPT_ENTRY_BYTES, error)
      || !make_room (assembly, (size_t) n_expected, error))
    return false;
  for (size_t first = begin; first < end; first += step)
    if (!take_piece (assembly, first, MIN (step, end - first), error))
      return false;
  return true;
}

/* One of the two long arrays of a compressed layout, and where it goes. */
typedef struct
{
  PltNumbers *numbers;
  size_t first, n;
  PltNumberType type;
  void *values;
  const PltReading *reading;
  GError *error;
} PartReading;

static void *
read_part (void *data)
{
  PartReading *part = data;

  plt_numbers_read_as (part->numbers, part->first, part->n, part->type, part->values, part->reading,
                       &part->error);
  return NULL;
}

/* A member of an archive can only be read in order, but the two can be read side by side. */
static bool
read_parts (PartReading *values, PartReading *indices, int32_t n_threads, GError **error)
{
  GThread *helper = n_threads > 1 ? g_thread_new ("read indices", read_part, indices) : NULL;

  read_part (values);
  if (helper != NULL)
    g_thread_join (helper);
  else if (values->error == NULL)
    read_part (indices);

  GError *first = values->error ?: g_steal_pointer (&indices->error);
  g_clear_error (&indices->error);
  if (first != NULL)
    g_propagate_error (error, first);
  return first == NULL;
}

static bool
are_below (const uint32_t *indices, size_t n, size_t limit, int32_t n_threads)
{
  uint32_t largest = 0;

#pragma omp parallel for simd num_threads(n_threads) reduction(max : largest)
  for (size_t i = 0; i < n; i++)
    largest = MAX (largest, indices[i]);
  return largest < limit;
}

/* Returns: (transfer full): the @share of the @lines, which have starts, as the rows of a matrix
 * whose columns are those @across; or NULL. */
static PltArray *
read_compressed (const Assembly *assembly, const IndexedAxis *lines, const IndexedAxis *across,
                 PltShare share, const PltArrayLoad *load, GError **error)
{
  const size_t first = (size_t) lines->starts[share.first];
  const size_t n = (size_t) lines->starts[share.end] - first;
  const bool is_single = load->wish.takes_singles && assembly->data->fits_floats;
  const PltNumberType type = is_single ? PLT_AS_FLOATS : PLT_AS_DOUBLES;
  const size_t n_bytes = n * (plt_number_bytes (type) + sizeof (uint32_t));
  const int32_t n_threads = plt_reading_threads (load->reading, n_bytes);
  g_autoptr (PltArray) array = g_new (PltArray, 1);

  *array = (PltArray){ .n_rows = share.end - share.first,
                       .n_columns = across->limit,
                       .row_starts = g_new (size_t, share.end - share.first + 1),
                       .is_single = is_single };
  for (size_t i = 0; i <= array->n_rows; i++)
    array->row_starts[i] = (size_t) lines->starts[share.first + i] - first;
  if (!plt_entries_check_memory ((double) n, error)
      || !plt_memory_require_for_input (load->reading->params, (double) n_bytes, error)
      || (array->values = plt_input_realloc (NULL, MAX (n, 1), plt_number_bytes (type), error))
             == NULL
      || (array->columns = plt_input_realloc (NULL, MAX (n, 1), sizeof (uint32_t), error)) == NULL)
    return NULL;

  PartReading values = { assembly->data, first, n, type, array->values, load->reading, NULL };
  PartReading indices = { across->list,   first,         n,   PLT_AS_INDICES,
                          array->columns, load->reading, NULL };
  const bool ok = read_parts (&values, &indices, n_threads, error)
                  && (are_below (array->columns, n, across->limit, n_threads)
                      || refuse_part (across->name, error));

  return ok ? g_steal_pointer (&array) : NULL;
}

/* Takes @array, which may be NULL. Returns: (transfer full): its transpose, or NULL. */
static PltArray *
transpose (PltArray *array, int32_t n_threads, GError **error)
{
  g_autoptr (PltArray) taken = array;
  g_autoptr (PltDevice) cpu = plt_cpu_open (plt_cpu_best_isa (), n_threads);

  return array != NULL && plt_array_transpose (cpu, array, error) ? g_steal_pointer (&taken) : NULL;
}

static PltArray *
assemble (Assembly *assembly, const PltArrayLoad *load, GError **error)
{
  const IndexedAxis *rows = &assembly->rows, *columns = &assembly->columns;
  const PltShare own = assembly->own_rows;
  const int32_t n_threads =
      plt_reading_threads (load->reading, assembly->data->n_values * KEPT_ENTRY_BYTES);
  g_autoptr (PltArray) array = NULL;

  if (rows->starts != NULL && columns->list->gives_indices)
    array = read_compressed (assembly, rows, columns, own, load, error);
  else if (columns->starts != NULL && rows->list->gives_indices
           && own.end - own.first == rows->limit)
    array = transpose (
        read_compressed (assembly, columns, rows, (PltShare){ 0, columns->limit }, load, error),
        n_threads, error);
  else
    return take_entries (assembly, load->reading->params, error)
               ? plt_entries_to_array (&assembly->entries, n_threads, error)
               : NULL;
  return array != NULL && plt_sparse_tidy_rows (array, n_threads, error) ? g_steal_pointer (&array)
                                                                         : NULL;
}

PltArray *
plt_sparse_read (const PltArrayLoad *load, const PltSparseFile *file, GError **error)
{
  static const char *const side_names[][2] = {
    [PLT_SPARSE_CSR] = { "indptr", "indices" },
    [PLT_SPARSE_CSC] = { "indices", "indptr" },
    [PLT_SPARSE_COO] = { "row", "col" },
  };
  const char *const *names = side_names[file->layout];

  if (file->n_dimensions != 2)
    {
      plt_refuse_input (error, _ ("the sparse array does not have two dimensions. Reshape it."));
      return NULL;
    }
  if (!plt_check_shape (file->shape[0], file->shape[1], error))
    return NULL;

  const size_t n_rows = (size_t) file->shape[0], n_columns = (size_t) file->shape[1];
  const PltShare rows = plt_array_own_rows (load, n_rows);
  g_auto (Assembly) assembly = {
    .file = file,
    .data = open_vector (file, "data", error),
    .own_rows = rows,
    .entries = { .n_rows = rows.end - rows.first, .n_columns = n_columns },
  };

  if (assembly.data == NULL
      || !plt_check_not_mostly_empty (n_rows, n_columns, assembly.data->n_values, error)
      || (assembly.piece = plt_numbers_new_piece (assembly.data, error)) == NULL
      || !open_side (&assembly, &assembly.rows, names[0], n_rows, error)
      || !open_side (&assembly, &assembly.columns, names[1], n_columns, error))
    return NULL;

  PltArray *array = assemble (&assembly, load, error);
  if (array != NULL)
    {
      array->n_rows_before = rows.first;
      array->n_rows_after = n_rows - rows.end;
    }
  return array;
}

typedef struct
{
  PltHdf5 *file;
  const char *name;
} PartsGroup;

static PltNumbers *
open_dataset (const void *source, const char *part, GError **error)
{
  const PartsGroup *group = source;
  g_autofree char *name = g_strjoin ("/", group->name, part, NULL);

  return plt_numbers_of_hdf5 (group->file, name, error);
}

PltArray *
plt_sparse_read_hdf5 (const PltArrayLoad *load, PltHdf5 *file, const char *group,
                      PltSparseLayout layout, const char *shape_attribute, GError **error)
{
  PltSparseFile parts = { layout, .open_part = open_dataset,
                          .source = &(PartsGroup){ file, group } };
  g_autofree char *shape_name =
      g_strjoin ("/", group, shape_attribute == NULL ? "shape" : NULL, NULL);
  g_autofree double *shape =
      plt_hdf5_read_numbers (file, shape_name, shape_attribute, &parts.n_dimensions, error);

  parts.shape = shape;
  if (shape != NULL && parts.n_dimensions == 2 && load->wish.transposed)
    {
      const double n_rows = shape[0];

      shape[0] = shape[1];
      shape[1] = n_rows;
      parts.layout = layout == PLT_SPARSE_CSR ? PLT_SPARSE_CSC : PLT_SPARSE_CSR;
    }
  return shape != NULL ? plt_sparse_read (load, &parts, error) : NULL;
}
