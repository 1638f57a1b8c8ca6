/* A NumPy array of draws. It does not say what its axes are, so a notice tells how they were taken.
 */
#include "io/chains/formats/numpy.h"
#include "io/bytes/reading.h"
#include "io/chains/array-weights.h"
#include "io/chains/npy-grid.h"
#include "io/containers/chosen-array.h"

#include <glib/gi18n.h>

#define MAX_LIKELY_CHAINS 16

/* There are more draws than chains; but there may be more variables than draws. */
static bool
has_draws_first (const PltNpy *npy, PltDrawAxis axis)
{
  if (axis != PLT_DRAW_AXIS_AUTO)
    return axis == PLT_DRAW_AXIS_FIRST;
  return npy->shape[0] >= npy->shape[1]
         || (npy->n_dimensions == 2 && npy->shape[0] > MAX_LIKELY_CHAINS);
}

static PltGrid
find_grid (const PltNpy *npy, const PltChainFile *file)
{
  if (npy->n_dimensions < 2)
    return (PltGrid){ 1, npy->n_values, true };

  const bool draws_first = has_draws_first (npy, file->options.draw_axis);
  const bool is_matrix = npy->n_dimensions == 2;
  const char *const axes[2][2] = { { _ ("chain, draw, variable"), _ ("draw, chain, variable") },
                                   { _ ("chain, draw"), _ ("draw, variable") } };

  if (file->options.draw_axis == PLT_DRAW_AXIS_AUTO)
    plt_reading_notice (
        file->reading,
        _ ("%s: the axes were taken for (%s). If they are (%s), use ⟦--draw-axis %d⟧."), file->name,
        axes[is_matrix][draws_first], axes[is_matrix][!draws_first], draws_first);
  return (PltGrid){ is_matrix && draws_first ? 1 : npy->shape[draws_first],
                    npy->shape[!draws_first], draws_first };
}

typedef struct
{
  PltChainFile *file;
  const PltNpy *npy;
  PltStream *stream;
  PltChosenArray *array;
} Source;

/* In Fortran's order the axes are reversed: the elements come one by one, the first of their
 * indices running fastest. A matrix has its elements in order. */
static size_t
nth_stored_element (const PltNpy *npy, size_t n)
{
  size_t element = 0;

  for (size_t axis = 2; axis < npy->n_dimensions; n /= npy->shape[axis++])
    element = element * npy->shape[axis] + n % npy->shape[axis];
  return element + n;
}

static bool
read_elements (const Source *source, PltGrid grid, PltElements elements, GError **error)
{
  bool ok = true;

  if (!source->npy->is_fortran_order)
    return plt_grid_read_npy (source->file, grid, elements, source->npy, source->stream, error);
  grid.has_draws_first = !grid.has_draws_first;
  for (size_t i = 0; ok && i < elements.n_elements; i++)
    ok = plt_grid_read_npy (
        source->file, grid,
        (PltElements){ &elements.stored_columns[nth_stored_element (source->npy, i)], 1 },
        source->npy, source->stream, error);
  return ok;
}

/* Whether the first column of a matrix of (draw, variable) may be a counter. */
static bool
starts_with_counter (const Source *source, PltGrid grid, size_t n_columns)
{
  if (grid.n_chains > 1 || grid.n_draws < PLT_COUNTER_SAMPLE || n_columns < 2)
    return false;

  g_autoptr (PltStream) stream = plt_chosen_array_open (source->array, 0, NULL);
  g_autoptr (PltNpy) npy = stream != NULL ? plt_npy_open (stream, NULL) : NULL;
  double values[PLT_COUNTER_SAMPLE];
  size_t n_read = 0;

  while (npy != NULL && n_read < PLT_COUNTER_SAMPLE
         && plt_npy_read (npy, stream, &values[n_read], 1, NULL)
         && plt_stream_skip (stream, npy->is_fortran_order ? 0 : (n_columns - 1) * npy->item_bytes,
                             NULL))
    n_read++;
  return plt_starts_like_counter (values, n_read);
}

static bool
read_columns (const Source *source, PltGrid grid, GError **error)
{
  PltChainFile *file = source->file;
  const size_t n_columns = source->npy->n_values / grid.n_chains / grid.n_draws;
  const size_t n_counters = starts_with_counter (source, grid, n_columns);
  g_autoptr (GPtrArray) stored_columns = g_ptr_array_new ();

  if (!plt_grid_add_unnamed (file, grid, n_counters, n_columns, error))
    return false;
  if (n_counters > 0)
    g_ptr_array_add (stored_columns, plt_chain_columns_add_counter (&file->columns, "p0"));
  g_ptr_array_extend (stored_columns, file->columns.draws, NULL, NULL);
  return read_elements (
      source, grid, (PltElements){ (PltStoredColumn **) stored_columns->pdata, n_columns }, error);
}

bool
plt_npy_read_chains (PltChainFile *file, GError **error)
{
  g_autoptr (PltChosenArray) array =
      plt_array_choose (file->path, PLT_OPTIONS (PltArrayChoice, file->reading->params).name,
                        PLT_ARRAY_OF_DRAWS, file->reading, error);
  g_autoptr (PltStream) stream = array != NULL ? plt_chosen_array_open (array, 0, error) : NULL;
  g_autoptr (PltNpy) npy = stream != NULL ? plt_npy_open (stream, error) : NULL;

  if (npy == NULL)
    return plt_chain_file_blame (file, error);
  if (npy->n_values == 0)
    return plt_refuse_input (error, _ ("%s: the array is empty. Save the draws again."),
                             file->name);

  const PltGrid grid = find_grid (npy, file);
  if (array->file.is_matlab && npy->n_dimensions == 3)
    plt_reading_notice (file->reading,
                        _ ("%s: if the chains lie along the third axis, as mhsample has them, save "
                           "permute(x, [1 3 2])."),
                        file->name);
  if (!read_columns (&(Source){ file, npy, stream, array }, grid, error)
      || (grid.n_chains == 1
          && !plt_chain_file_read_array_weights (file, array, grid.n_draws, error)))
    return plt_chain_file_blame (file, error);
  if (file->columns.counters->len == 0)
    return plt_grid_add_chains (file, grid, error);
  file->n_rows = grid.n_draws;
  return plt_chain_file_add_rows (file, file->n_rows, error);
}
