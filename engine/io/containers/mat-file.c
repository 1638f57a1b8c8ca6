/* MATLAB's .mat of versions 5 to 7, through matio, which reads a variable whole. */
#include "io/containers/array-file.h"
#include "io/containers/mat-check.h"

#include <glib/gi18n.h>
#include <matio.h>

typedef struct
{
  mat_t *mat;
  GPtrArray *variables, *handles;
  const matvar_t *read; /* The variable whose data has been read. */
} State;

typedef struct
{
  matvar_t *variable, *array; /* The second may be a field of the first. */
} Handle;

static _Thread_local bool has_complained;

static void
hear_complaint (int level, char *message)
{
  has_complained |= level == MATIO_LOG_LEVEL_ERROR || level == MATIO_LOG_LEVEL_CRITICAL;
}

static void
free_state (void *data)
{
  State *state = data;

  g_ptr_array_unref (state->handles);
  g_ptr_array_unref (state->variables);
  g_clear_pointer (&state->mat, Mat_Close);
  g_free (state);
}

static double
count_values (const matvar_t *array)
{
  double n_values = array->dims != NULL;

  for (int32_t axis = 0; array->dims != NULL && axis < array->rank; axis++)
    n_values *= (double) array->dims[axis];
  return n_values;
}

static bool
is_dense (const matvar_t *array)
{
  return array != NULL && array->class_type >= MAT_C_DOUBLE && array->class_type <= MAT_C_UINT64
         && !array->isComplex && array->rank >= 2 && array->rank <= PLT_NPY_MAX_DIMENSIONS
         && count_values (array) > 1;
}

/* Returns: how many matrices a cell array or a struct holds, in its data. */
static size_t
count_children (const matvar_t *array)
{
  const bool has_children = array->class_type == MAT_C_CELL || array->class_type == MAT_C_STRUCT;

  return has_children && array->data != NULL ? array->nbytes / sizeof (matvar_t *) : 0;
}

static matvar_t *
child_of (const matvar_t *array, size_t index)
{
  return ((matvar_t **) array->data)[index];
}

static bool
find_cells (const matvar_t *array, PltNamedArray *named)
{
  for (size_t i = 0; i < count_children (array); i++)
    {
      const matvar_t *cell = child_of (array, i);

      if (!is_dense (cell) || cell->rank != 2)
        return false;
      plt_named_array_add_cell (named, cell->dims[0], cell->dims[1]);
    }
  return named->n_cells > 0;
}

static bool
find_shape (const matvar_t *array, PltNamedArray *named)
{
  named->is_sparse = array->class_type == MAT_C_SPARSE && !array->isComplex && array->rank == 2
                     && count_values (array) > 1;
  if (!named->is_sparse && !is_dense (array))
    return false;
  named->n_dimensions = (size_t) array->rank;
  memcpy (named->shape, array->dims, named->n_dimensions * sizeof (size_t));
  return true;
}

static void
list_array (PltArrayFile *file, Handle handle, const char *name)
{
  matvar_t *array = handle.array;
  PltNamedArray named = { 0 };

  if (array->class_type == MAT_C_STRUCT && count_values (array) == 1)
    for (size_t i = 0; i < MIN (count_children (array), Mat_VarGetNumberOfFields (array)); i++)
      {
        g_autofree char *path = g_strjoin (".", name, Mat_VarGetStructFieldnames (array)[i], NULL);

        if (child_of (array, i) != NULL)
          list_array (file, (Handle){ handle.variable, child_of (array, i) }, path);
      }
  if (!(array->class_type == MAT_C_CELL ? find_cells : find_shape) (array, &named))
    return;
  named.name = g_utf8_make_valid (name, -1);
  named.handle = g_memdup2 (&handle, sizeof handle);
  g_ptr_array_add (((State *) file->state)->handles, named.handle);
  g_array_append_val (file->arrays, named);
}

static double
count_bytes (const matvar_t *array)
{
  double n_bytes = 0;

  if (array != NULL && array->class_type >= MAT_C_CHAR && array->class_type != MAT_C_SPARSE)
    return count_values (array) * (double) Mat_SizeOfClass ((int) array->class_type);
  for (size_t i = 0; array != NULL && i < count_children (array); i++)
    n_bytes += count_bytes (child_of (array, i));
  return n_bytes;
}

static bool
read_variable (const PltArrayFile *file, matvar_t *variable, GError **error)
{
  State *state = file->state;

  if (state->read == variable)
    return true;
  if (!plt_array_file_require_room (file, count_bytes (variable), error))
    return false;

  has_complained = false;
  state->read = variable;
  return (Mat_VarReadDataAll (state->mat, variable) == 0 && !has_complained)
         || plt_mat_refuse_damaged (error);
}

/* @values are borrowed. The reader of the stream finds out if they are too few. */
static PltStream *
stream_numbers (enum matio_types type, size_t n_dimensions, const size_t *shape, const void *values,
                size_t n_bytes, GError **error)
{
  static const char kinds[] = {
    [MAT_T_INT8] = 'i',  [MAT_T_UINT8] = 'u',  [MAT_T_INT16] = 'i',  [MAT_T_UINT16] = 'u',
    [MAT_T_INT32] = 'i', [MAT_T_UINT32] = 'u', [MAT_T_SINGLE] = 'f', [MAT_T_DOUBLE] = 'f',
    [MAT_T_INT64] = 'i', [MAT_T_UINT64] = 'u',
  };

  if (type < sizeof kinds && kinds[type] != 0)
    return plt_stream_of_columns ((PltItemType){ kinds[type], Mat_SizeOf (type) }, n_dimensions,
                                  shape, g_bytes_new_static (values, values != NULL ? n_bytes : 0));
  plt_mat_refuse_damaged (error);
  return NULL;
}

static PltStream *
stream_part (const matvar_t *array, PltArrayPart part, GError **error)
{
  const mat_sparse_t *sparse = array->data;
  const size_t n_columns = array->dims[1];

  if (sparse == NULL || sparse->jc == NULL || sparse->njc != n_columns + 1
      || sparse->jc[n_columns] > MIN (sparse->nir, sparse->ndata))
    {
      plt_mat_refuse_damaged (error);
      return NULL;
    }

  const size_t n_values = part == PLT_PART_INDPTR ? sparse->njc : sparse->jc[n_columns];
  const enum matio_types type = part == PLT_PART_DATA ? array->data_type : MAT_T_UINT32;
  const void *values = part == PLT_PART_DATA      ? sparse->data
                       : part == PLT_PART_INDICES ? sparse->ir
                                                  : sparse->jc;
  return stream_numbers (type, 1, &n_values, values, n_values * Mat_SizeOf (type), error);
}

static PltStream *
open_dense (PltArrayFile *file, const PltNamedArray *named, size_t cell, GError **error)
{
  const Handle *handle = named->handle;

  if (!read_variable (file, handle->variable, error))
    return NULL;

  const matvar_t *array = named->n_cells > 0 ? child_of (handle->array, cell) : handle->array;
  return stream_numbers (array->data_type, (size_t) array->rank, array->dims, array->data,
                         array->nbytes, error);
}

static PltNumbers *
open_numbers (PltArrayFile *file, const PltNamedArray *named, PltArrayPart part, GError **error)
{
  const Handle *handle = named->handle;

  if (part == PLT_PART_DENSE)
    return plt_numbers_of_npy (open_dense (file, named, 0, error), error);
  return read_variable (file, handle->variable, error)
             ? plt_numbers_of_npy (stream_part (handle->array, part, error), error)
             : NULL;
}

bool
plt_mat_list (PltArrayFile *file, GError **error)
{
  State *state = file->state = g_new0 (State, 1);

  state->variables = g_ptr_array_new_with_free_func ((GDestroyNotify) Mat_VarFree);
  state->handles = g_ptr_array_new_with_free_func (g_free);
  file->free_state = free_state;
  file->open_dense = open_dense;
  file->open_numbers = open_numbers;
  file->is_matlab = true;

  g_autoptr (PltStream) stream = plt_stream_open (file->path, 0, file->reading->cancellable, error);
  if (stream == NULL || !plt_mat_check (stream, error))
    return false;
  Mat_LogInitFunc ("plateau", hear_complaint);
  if ((state->mat = Mat_Open (file->path, MAT_ACC_RDONLY)) == NULL)
    return plt_mat_refuse_damaged (error);
  for (matvar_t *variable; (variable = Mat_VarReadNextInfo (state->mat)) != NULL;)
    {
      g_ptr_array_add (state->variables, variable);
      if (variable->name != NULL && variable->name[0] != '\0')
        list_array (file, (Handle){ variable, variable }, variable->name);
    }
  return true;
}
