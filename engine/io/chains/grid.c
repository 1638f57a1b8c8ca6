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

PltGridTarget
plt_grid_target_new (PltChainFile *file, PltGrid grid, PltElements elements)
{
  PltGridTarget target = { .file = file,
                           .grid = grid,
                           .n_elements = elements.n_elements,
                           .kept = g_new (size_t, elements.n_elements),
                           .columns = g_new (PltStoredColumn *, elements.n_elements) };

  for (size_t i = 0; i < elements.n_elements; i++)
    if ((target.columns[target.n_kept] = elements.stored_columns[i]) != NULL)
      target.kept[target.n_kept++] = i;
  target.block = plt_column_store_reserve (file->chains->store, target.columns, target.n_kept,
                                           grid.n_chains * grid.n_draws);
  return target;
}

void
plt_grid_target_clear (PltGridTarget *target)
{
  g_free (target->kept);
  g_free (target->columns);
}

/* One chain's draws in a part of the grid, and where they go. */
typedef struct
{
  const double *rows;
  double *columns;
  size_t n_draws, row_stride, column_stride;
} Transposition;

/* They go to the block, if there is one. */
static Transposition
find_chain (const PltGridTarget *target, size_t chain, size_t first, size_t n_draws,
            const double *array)
{
  const PltGrid grid = target->grid;

  return (Transposition){
    .rows = array + chain * target->n_elements * (grid.has_draws_first ? 1 : n_draws),
    .columns = target->block != NULL ? target->block + chain * grid.n_draws + first : NULL,
    .n_draws = n_draws,
    .row_stride = target->n_elements * (grid.has_draws_first ? grid.n_chains : 1),
    .column_stride = target->block != NULL ? grid.n_chains * grid.n_draws : n_draws,
  };
}

static void
transpose_tile (const PltGridTarget *target, Transposition chain, size_t first)
{
  for (size_t i = 0; i < target->n_kept; i++)
    {
      const double *restrict from = chain.rows + target->kept[i];
      double *restrict to = chain.columns + i * chain.column_stride;

      for (size_t draw = first; draw < MIN (first + TILE_DRAWS, chain.n_draws); draw++)
        to[draw] = from[draw * chain.row_stride];
    }
}

void
plt_grid_store_in_block (const PltGridTarget *target, size_t first, size_t n_draws,
                         const double *array)
{
  for (size_t chain = 0; chain < target->grid.n_chains; chain++)
    for (size_t tile = 0; tile < n_draws; tile += TILE_DRAWS)
      transpose_tile (target, find_chain (target, chain, first, n_draws, array), tile);
}

bool
plt_grid_store (const PltGridTarget *target, size_t first, size_t n_draws, const double *array,
                GError **error)
{
  const PltChainFile *file = target->file;
  const size_t n_values = target->n_kept * n_draws;
  bool ok = true;

  for (size_t chain = 0; ok && n_values > 0 && chain < target->grid.n_chains; chain++)
    {
      Transposition part = find_chain (target, chain, first, n_draws, array);

      if (target->block == NULL)
        part.columns = plt_input_realloc (NULL, n_values, sizeof *array, error);
      if (part.columns == NULL)
        return false;
#pragma omp parallel for num_threads(plt_reading_threads(file->reading, n_values * sizeof *array))
      for (size_t tile = 0; tile < n_draws; tile += TILE_DRAWS)
        transpose_tile (target, part, tile);
      ok = target->block != NULL
           || plt_column_store_take (file->chains->store, target->columns, target->n_kept,
                                     chain * target->grid.n_draws + first, n_draws, part.columns,
                                     error);
    }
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

  g_auto (PltGridTarget) target = plt_grid_target_new (file, grid, elements);
  for (size_t first = 0; ok && first < grid.n_draws; first += length)
    {
      const size_t n_draws = shape.shape[axes.draw] = MIN (length, grid.n_draws - first);
      g_autofree double *ordered = NULL;

      ok = plt_hdf5_read_slab (hdf5, path, axes.draw, first, n_draws, slab, error)
           && (are_leading
               || (ordered = put_chains_first (slab, &shape, axes, elements.n_elements, error))
                      != NULL)
           && plt_grid_store (&target, first, n_draws, ordered ?: slab, error);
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
