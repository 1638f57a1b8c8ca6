#include "io/chains/grid.h"

#include "io/bytes/bounds.h"
#include "io/bytes/reading.h"

#include <glib/gi18n.h>

#define TILE_DRAWS 64 /* Transposed together, so that what is read stays in the cache. */

PltElements
plt_grid_last_elements (const PltChainFile *file, size_t n_elements)
{
  const GPtrArray *draws = file->columns.draws;

  return (PltElements){ (PltStoredColumn **) draws->pdata + draws->len - n_elements, n_elements };
}

bool
plt_grid_require_room (const PltChainFile *file, PltGrid grid, size_t n_elements, GError **error)
{
  if (grid.n_chains > PLT_MAX_GROUPS)
    return plt_refuse_input (error,
                             _ ("there are %zu chains, and at most %d are read. Check the order of "
                                "the axes."),
                             grid.n_chains, PLT_MAX_GROUPS);
  return plt_chains_require_room (file->chains, file->reading, n_elements,
                                  grid.n_chains * grid.n_draws, error);
}

bool
plt_grid_add_unnamed (PltChainFile *file, PltGrid grid, size_t first, size_t n_elements,
                      GError **error)
{
  if (!plt_grid_require_room (file, grid, n_elements, error))
    return false;
  for (size_t i = first; i < n_elements; i++)
    {
      g_autofree char *name = g_strdup_printf ("p%zu", i);

      plt_chain_columns_add_variable (&file->columns, name);
    }
  return true;
}

size_t
plt_grid_piece_values (const PltChainFile *file, PltGrid grid, size_t n_elements)
{
  const size_t n_bytes = grid.n_chains * grid.n_draws * n_elements * sizeof (double);

  return MAX (plt_piece_bytes (file->reading, n_bytes) / sizeof (double), 1);
}

/* Returns: (transfer full): the @kept elements of rows that are @stride apart, as columns. */
static double *
transpose (const PltReading *reading, const double *rows, size_t stride, size_t n_rows,
           const size_t *kept, size_t n_kept, GError **error)
{
  double *columns = plt_input_realloc (NULL, MAX (n_kept, 1), n_rows * sizeof (double), error);

  if (columns == NULL)
    return NULL;
#pragma omp parallel for num_threads(plt_reading_threads(reading, n_kept *n_rows * sizeof *rows))
  for (size_t first = 0; first < n_rows; first += TILE_DRAWS)
    for (size_t i = 0; i < n_kept; i++)
      for (size_t row = first; row < MIN (first + TILE_DRAWS, n_rows); row++)
        columns[i * n_rows + row] = rows[row * stride + kept[i]];
  return columns;
}

bool
plt_grid_store (PltChainFile *file, PltGrid grid, PltElements elements, size_t first,
                size_t n_draws, const double *array, GError **error)
{
  const size_t chain_stride = elements.n_elements * (grid.has_draws_first ? 1 : n_draws);
  const size_t draw_stride = elements.n_elements * (grid.has_draws_first ? grid.n_chains : 1);
  g_autofree size_t *kept = g_new (size_t, elements.n_elements);
  g_autofree PltStoredColumn **stored_columns = g_new (PltStoredColumn *, elements.n_elements);
  size_t n_kept = 0;
  bool ok = true;

  for (size_t i = 0; i < elements.n_elements; i++)
    if ((stored_columns[n_kept] = elements.stored_columns[i]) != NULL)
      kept[n_kept++] = i;
  for (size_t chain = 0; ok && chain < grid.n_chains; chain++)
    ok = plt_column_store_take (file->chains->store, stored_columns, n_kept,
                                chain * grid.n_draws + first, n_draws,
                                transpose (file->reading, array + chain * chain_stride, draw_stride,
                                           n_draws, kept, n_kept, error),
                                error);
  return ok;
}

/* Returns: (transfer full): the @slab of an array of that @shape, as (chain, draw, element). */
static double *
put_chains_first (const double *slab, const PltHdf5Item *shape, PltGridAxes axes, size_t n_elements,
                  GError **error)
{
  const size_t n_draws = shape->shape[axes.draw];
  const size_t n_values = shape->shape[axes.chain] * n_draws * n_elements;
  double *array = plt_input_realloc (NULL, n_values, sizeof (double), error);
  size_t strides[PLT_HDF5_MAX_DIMENSIONS] = { 0 };

  for (size_t axis = shape->n_dimensions, stride = 1; axis-- > 0;)
    if (axis != axes.chain && axis != axes.draw)
      {
        strides[axis] = stride;
        stride *= shape->shape[axis];
      }
  strides[axes.draw] = n_elements;
  strides[axes.chain] = n_draws * n_elements;
  for (size_t i = 0; array != NULL && i < n_values; i++)
    {
      size_t place = 0;

      for (size_t axis = shape->n_dimensions, rest = i; axis-- > 0; rest /= shape->shape[axis])
        place += rest % shape->shape[axis] * strides[axis];
      array[place] = slab[i];
    }
  return array;
}

bool
plt_grid_read_axes (PltChainFile *file, PltGrid grid, PltGridAxes axes, PltElements elements,
                    PltHdf5 *hdf5, const char *path, GError **error)
{
  const bool are_leading = MAX (axes.chain, axes.draw) == 1;
  const size_t n_values = plt_grid_piece_values (file, grid, elements.n_elements);
  const size_t length = MIN (plt_hdf5_slab_length (hdf5, path, axes.draw, n_values), grid.n_draws);
  PltHdf5Item shape = plt_hdf5_inspect (hdf5, path, NULL);
  g_autofree double *slab = plt_input_realloc (NULL, length * grid.n_chains * elements.n_elements,
                                               sizeof (double), error);
  bool ok = slab != NULL;

  grid.has_draws_first = are_leading && axes.draw == 0;
  for (size_t first = 0; ok && first < grid.n_draws; first += length)
    {
      const size_t n_draws = shape.shape[axes.draw] = MIN (length, grid.n_draws - first);
      g_autofree double *ordered = NULL;

      ok = plt_hdf5_read_slab (hdf5, path, axes.draw, first, n_draws, slab, error)
           && (are_leading
               || (ordered = put_chains_first (slab, &shape, axes, elements.n_elements, error))
                      != NULL)
           && plt_grid_store (file, grid, elements, first, n_draws, ordered ?: slab, error);
    }
  return ok;
}

bool
plt_grid_read_dataset (PltChainFile *file, PltGrid grid, PltElements elements, PltHdf5 *hdf5,
                       const char *path, GError **error)
{
  const PltGridAxes axes = { grid.has_draws_first, !grid.has_draws_first };

  return plt_grid_read_axes (file, grid, axes, elements, hdf5, path, error);
}

bool
plt_grid_add_chains (PltChainFile *file, PltGrid grid, GError **error)
{
  if (grid.n_chains <= 1 || grid.n_draws == 0)
    return plt_chain_file_add_flat (file, grid.n_chains * grid.n_draws, error);

  for (size_t chain = 0; chain < grid.n_chains; chain++)
    {
      g_autofree char *origin = g_strdup_printf (_ ("%s, chain %zu"), file->name, chain + 1);

      if (!plt_chain_file_add (file, origin, chain * grid.n_draws, grid.n_draws, error))
        return false;
    }
  return true;
}
