/* A NumPy array of draws. It does not say what its axes are, so a notice tells how they were taken.
 */
#include "io/chains/grid.h"
#include "io/input.h"
#include "io/npy.h"

#include <glib/gi18n.h>

#define MAX_LIKELY_CHAINS 16

/* There are more draws than chains; but there may be more variables than draws. */
static bool
has_draws_first (const PltNpy *npy, const PltParams *params)
{
  if (!plt_params_is (params, "draw-axis", "auto"))
    return plt_params_is (params, "draw-axis", "0");
  return npy->shape[0] >= npy->shape[1]
         || (npy->n_dimensions == 2 && npy->shape[0] > MAX_LIKELY_CHAINS);
}

static PltGrid
find_grid (const PltNpy *npy, const PltChainFile *file)
{
  const PltParams *params = file->reading->params;

  if (npy->n_dimensions < 2)
    return (PltGrid){ 1, npy->n_values, true };

  const bool draws_first = has_draws_first (npy, params);
  const bool is_matrix = npy->n_dimensions == 2;
  const char *const axes[2][2] = { { _ ("chain, draw, variable"), _ ("draw, chain, variable") },
                                   { _ ("chain, draw"), _ ("draw, variable") } };

  if (plt_params_is (params, "draw-axis", "auto"))
    plt_reading_notice (
        file->reading,
        _ ("%s: the axes were taken for (%s). If they are (%s), use --draw-axis %d."), file->name,
        axes[is_matrix][draws_first], axes[is_matrix][!draws_first], draws_first);
  return (PltGrid){ is_matrix && draws_first ? 1 : npy->shape[draws_first],
                    npy->shape[!draws_first], draws_first };
}

static bool
read_numpy (PltChainFile *file, GError **error)
{
  g_autoptr (PltNpy) npy = plt_npy_load (file->path, file->reading->cancellable, error);

  if (npy != NULL && npy->n_values == 0)
    return plt_refuse_input (error, _ ("%s: the array is empty. Save the draws again."),
                             file->name);

  g_autofree double *array = npy != NULL ? plt_npy_numbers (npy, error) : NULL;
  if (array == NULL)
    return plt_chain_file_blame (file, error);

  const PltGrid grid = find_grid (npy, file);
  const size_t n_variables = npy->n_values / grid.n_chains / grid.n_draws;

  g_clear_pointer (&npy, plt_npy_free);
  if (!plt_grid_add_unnamed (file, grid, array, n_variables, error))
    return plt_chain_file_blame (file, error);
  return plt_grid_add_chains (file, grid, error);
}

const PltChainFormat plt_npy_chain_format = {
  .name = N_ ("NumPy array"),
  .magic = PLT_NPY_MAGIC,
  .magic_bytes = sizeof PLT_NPY_MAGIC - 1,
  .read = read_numpy,
};
