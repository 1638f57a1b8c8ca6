#include "io/chains/grid.h"

#include <glib/gi18n.h>

#define TILE_DRAWS 64 /* Transposed together, so that what is read stays in the cache. */

const double *
plt_grid_columns (PltChainFile *file, PltGrid grid, const double *array, size_t n_elements,
                  GError **error)
{
  const size_t n_rows = grid.n_chains * grid.n_draws;
  const size_t chain_stride = n_elements * (grid.has_draws_first ? 1 : grid.n_draws);
  const size_t draw_stride = n_elements * (grid.has_draws_first ? grid.n_chains : 1);
  double *columns = plt_chains_take_columns (file->chains, n_elements, n_rows, error);

  for (size_t first = 0; columns != NULL && first < grid.n_draws; first += TILE_DRAWS)
    for (size_t chain = 0; chain < grid.n_chains; chain++)
      for (size_t element = 0; element < n_elements; element++)
        for (size_t draw = first; draw < MIN (first + TILE_DRAWS, grid.n_draws); draw++)
          columns[element * n_rows + chain * grid.n_draws + draw] =
              array[chain * chain_stride + draw * draw_stride + element];
  return columns;
}

bool
plt_grid_add_unnamed (PltChainFile *file, PltGrid grid, const double *array, size_t n_elements,
                      GError **error)
{
  const double *columns = plt_grid_columns (file, grid, array, n_elements, error);

  for (size_t i = 0; columns != NULL && i < n_elements; i++)
    {
      g_autofree char *name = g_strdup_printf ("p%zu", i);

      plt_chain_columns_add_variable (&file->columns, name,
                                      columns + i * grid.n_chains * grid.n_draws);
    }
  return columns != NULL;
}

bool
plt_grid_add_chains (PltChainFile *file, PltGrid grid, GError **error)
{
  if (grid.n_chains <= 1 || grid.n_draws == 0)
    return plt_chain_file_add (file, file->name, NULL, 0, grid.n_chains * grid.n_draws, error);

  for (size_t chain = 0; chain < grid.n_chains; chain++)
    {
      g_autofree char *origin = g_strdup_printf (_ ("%s, chain %zu"), file->name, chain + 1);

      if (!plt_chain_file_add (file, origin, NULL, chain * grid.n_draws, grid.n_draws, error))
        return false;
    }
  return true;
}
