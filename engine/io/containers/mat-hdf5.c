/* MATLAB's .mat of version 7.3, which is HDF5 with every array's axes reversed. matio 1.5.23 cannot
 * read what hdf5storage writes, and reads no array in pieces.
 *
 * An attribute gives each variable's class. A struct or a sparse matrix is a group, and a cell
 * array has references to datasets in "#refs#". */
#include "io/containers/array-file.h"

#include <glib/gi18n.h>

#define CELLS_GROUP "#refs#"
#define MAX_DEPTH 8
#define MAX_VISITS 100000 /* Groups may be linked in circles. */

typedef struct
{
  PltHdf5 *hdf5;
  GPtrArray *handles; /* Each a GStrv: the path of the array, or those of its cells. */
  size_t n_visits;
} State;

static void
free_state (void *data)
{
  State *state = data;

  g_clear_pointer (&state->hdf5, plt_hdf5_close);
  g_ptr_array_unref (state->handles);
  g_free (state);
}

static bool
is_of_class (PltHdf5 *hdf5, const char *path, const char *pattern)
{
  g_autofree char *class = plt_hdf5_find_text (hdf5, path, "MATLAB_class");

  return class != NULL && g_regex_match_simple (pattern, class, 0, 0);
}

/* Returns: whether it is a full array of several numbers. */
static bool
find_shape (PltHdf5 *hdf5, const char *path, PltNamedArray *array)
{
  const PltHdf5Item item = plt_hdf5_inspect (hdf5, path, NULL);

  if (item.type != PLT_HDF5_NUMBERS || item.n_values <= 1 || item.n_dimensions < 2
      || item.n_dimensions > PLT_NPY_MAX_DIMENSIONS
      || !is_of_class (hdf5, path, "^(double|single|u?int\\d+|logical)$"))
    return false;
  array->n_dimensions = item.n_dimensions;
  for (size_t axis = 0; axis < item.n_dimensions; axis++)
    array->shape[axis] = item.shape[item.n_dimensions - 1 - axis];
  return true;
}

static bool
find_sparse_shape (PltHdf5 *hdf5, const char *path, PltNamedArray *array)
{
  g_autofree char *starts = g_strconcat (path, "/jc", NULL);
  size_t n_numbers = 0;
  g_autofree double *n_rows = plt_hdf5_read_numbers (hdf5, path, "MATLAB_sparse", &n_numbers, NULL);

  if (n_numbers != 1 || !(*n_rows >= 1 && *n_rows <= UINT32_MAX))
    return false;
  array->is_sparse = true;
  array->n_dimensions = 2;
  array->shape[0] = (size_t) *n_rows;
  array->shape[1] = MAX (plt_hdf5_inspect (hdf5, starts, NULL).n_values, 1) - 1;
  return array->shape[1] > 0;
}

static bool
find_cells (PltHdf5 *hdf5, GStrv paths, PltNamedArray *array)
{
  for (; paths != NULL && *paths != NULL; paths++)
    {
      PltNamedArray cell = { 0 };

      if (!find_shape (hdf5, *paths, &cell) || cell.n_dimensions != 2)
        return false;
      plt_named_array_add_cell (array, cell.shape[0], cell.shape[1]);
    }
  return array->n_cells > 0;
}

static void
list_variable (PltArrayFile *file, const char *path)
{
  State *state = file->state;
  const bool is_cell = is_of_class (state->hdf5, path, "^cell$");
  g_auto (GStrv) paths = is_cell ? plt_hdf5_follow_references (state->hdf5, path, CELLS_GROUP)
                                 : g_strdupv ((char *[]){ (char *) path, NULL });
  PltNamedArray array = { .handle = paths };

  if (is_cell ? !find_cells (state->hdf5, paths, &array)
              : !find_shape (state->hdf5, path, &array)
                    && !find_sparse_shape (state->hdf5, path, &array))
    return;
  array.name = g_strdelimit (g_strdup (path + 1), "/", '.');
  g_array_append_val (file->arrays, array);
  g_ptr_array_add (state->handles, g_steal_pointer (&paths));
}

static void
list_group (PltArrayFile *file, const char *group, int32_t depth)
{
  State *state = file->state;
  g_auto (GStrv) names = plt_hdf5_list (state->hdf5, depth > 0 ? group : "/");

  for (GStrv name = names; *name != NULL && ++state->n_visits < MAX_VISITS; name++)
    {
      g_autofree char *path = g_strjoin ("/", group, *name, NULL);

      if (depth < MAX_DEPTH && is_of_class (state->hdf5, path, "^struct$"))
        list_group (file, path, depth + 1);
      else
        list_variable (file, path);
    }
}

static PltStream *
open_dense (PltArrayFile *file, const PltNamedArray *array, size_t cell, GError **error)
{
  PltHdf5 *hdf5 = ((State *) file->state)->hdf5;
  const char *path = ((GStrv) array->handle)[cell];
  const size_t n_values = plt_hdf5_inspect (hdf5, path, NULL).n_values;
  PltNamedArray own = { 0 };

  if (!plt_array_file_require_room (file, (double) n_values * sizeof (double), error))
    return NULL;

  double *values = plt_hdf5_read_numbers (hdf5, path, NULL, NULL, error);
  find_shape (hdf5, path, &own);
  return values != NULL
             ? plt_stream_of_columns (PLT_DOUBLES, own.n_dimensions, own.shape,
                                      g_bytes_new_take (values, n_values * sizeof *values))
             : NULL;
}

static PltNumbers *
open_numbers (PltArrayFile *file, const PltNamedArray *array, PltArrayPart part, GError **error)
{
  static const char *const datasets[] = {
    [PLT_PART_DATA] = "data", [PLT_PART_INDICES] = "ir", [PLT_PART_INDPTR] = "jc"
  };
  g_autofree char *path = g_strjoin ("/", ((GStrv) array->handle)[0], datasets[part], NULL);
  g_autoptr (PltNumbers) numbers = plt_numbers_of_hdf5 (((State *) file->state)->hdf5, path, error);

  if (numbers == NULL || !plt_array_file_check_size (file, (double) numbers->n_values, error))
    return NULL;
  numbers->is_by_columns = part == PLT_PART_DENSE;
  return g_steal_pointer (&numbers);
}

bool
plt_mat_hdf5_list (PltArrayFile *file, GError **error)
{
  State *state = file->state = g_new0 (State, 1);

  state->handles = g_ptr_array_new_with_free_func ((GDestroyNotify) g_strfreev);
  state->hdf5 = plt_hdf5_open (file->path, file->reading->cancellable, NULL);
  file->free_state = free_state;
  file->open_dense = open_dense;
  file->open_numbers = open_numbers;
  file->is_matlab = true;
  if (state->hdf5 == NULL)
    return plt_mat_refuse_damaged (error);
  list_group (file, "", 0);
  return true;
}
