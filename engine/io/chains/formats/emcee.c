/* emcee's HDF5 back end: a group with "chain" (step, walker, dimension) and "log_prob" (step,
 * walker). Both are made at full length, and the group's "iteration" counts the steps taken. */
#include "base/format.h"
#include "io/bytes/parts.h"
#include "io/bytes/reading.h"
#include "io/chains/grid.h"

#include <glib/gi18n.h>

#define USUAL_GROUP "mcmc"

static PltHdf5Item
inspect_in (PltHdf5 *hdf5, const char *group, const char *name)
{
  g_autofree char *path = g_strconcat (group, "/", name, NULL);

  return plt_hdf5_inspect (hdf5, path, NULL);
}

/* Into the last @n_elements variables. */
static bool
read_in (PltChainFile *file, PltGrid grid, size_t n_elements, PltHdf5 *hdf5, const char *group,
         const char *name, GError **error)
{
  g_autofree char *path = g_strconcat (group, "/", name, NULL);

  return plt_grid_read_dataset (file, grid, plt_grid_last_elements (file, n_elements), hdf5, path,
                                error);
}

static bool
is_run (PltHdf5 *hdf5, const char *group)
{
  const PltHdf5Item chain = inspect_in (hdf5, group, "chain");
  const PltHdf5Item log_prob = inspect_in (hdf5, group, "log_prob");

  return chain.n_dimensions == 3 && log_prob.n_dimensions == 2
         && chain.shape[0] == log_prob.shape[0] && chain.shape[1] == log_prob.shape[1]
         && plt_hdf5_inspect (hdf5, group, "iteration").n_values == 1;
}

/* Returns: (transfer full): the names of the groups that hold a run. */
static GPtrArray *
list_runs (PltHdf5 *hdf5)
{
  g_auto (GStrv) names = plt_hdf5_list (hdf5, "/");
  GPtrArray *runs = g_ptr_array_new_with_free_func (g_free);

  for (char **name = names; *name != NULL; name++)
    if (is_run (hdf5, *name))
      g_ptr_array_add (runs, g_strdup (*name));
  return runs;
}

static bool
is_emcee (PltHdf5 *hdf5)
{
  g_autoptr (GPtrArray) runs = list_runs (hdf5);

  return runs != NULL && runs->len > 0;
}

static char *
choose_run (PltHdf5 *hdf5, const char *wanted, GError **error)
{
  g_autoptr (GPtrArray) runs = list_runs (hdf5);
  g_autofree char *list = plt_list_names (runs);
  const char *name = wanted ?: (runs->len == 1 ? runs->pdata[0] : USUAL_GROUP);

  plt_note_parts ("tree", (const char *const *) runs->pdata, runs->len, name);
  if (is_run (hdf5, name))
    return g_strdup (name);
  plt_refuse_input (error, _ ("there is no run called “%s”. Choose one with ⟦--tree⟧: %s."), name,
                    list);
  return NULL;
}

static bool
read_run (PltChainFile *file, PltHdf5 *hdf5, const char *group, PltGrid *grid, GError **error)
{
  const PltHdf5Item item = inspect_in (hdf5, group, "chain");
  g_autofree double *n_steps = plt_hdf5_read_numbers (hdf5, group, "iteration", NULL, error);

  if (n_steps == NULL)
    return false;
  if (!(*n_steps > 0 && *n_steps <= (double) item.shape[0] && item.n_values > 0))
    return plt_refuse_input (error,
                             _ ("the run has no whole step yet. Let the sampler run longer."));

  *grid = (PltGrid){ item.shape[1], (size_t) *n_steps, true };
  if (grid->n_draws < item.shape[0])
    plt_reading_notice (file->reading, _ ("%s: the run has taken %s of its %s steps."), file->name,
                        plt_format_count (grid->n_draws).text,
                        plt_format_count (item.shape[0]).text);

  if (!plt_grid_add_unnamed (file, *grid, 0, item.shape[2], error)
      || !read_in (file, *grid, item.shape[2], hdf5, group, "chain", error))
    return false;
  plt_chain_columns_add_variable (&file->columns, "log_prob");
  return read_in (file, *grid, 1, hdf5, group, "log_prob", error);
}

static bool
read_emcee (PltChainFile *file, GError **error)
{
  g_autoptr (PltHdf5) hdf5 = plt_hdf5_open (file->path, file->reading->cancellable, error);
  g_autofree char *group = hdf5 != NULL ? choose_run (hdf5, file->options.tree, error) : NULL;
  PltGrid grid = { 0 };

  if (group == NULL || !read_run (file, hdf5, group, &grid, error))
    return plt_chain_file_blame (file, error);
  return plt_grid_add_chains (file, grid, error);
}

const PltFormat plt_emcee_format = {
  .name = N_ ("emcee"),
  .yields = PLT_YIELDS_CHAINS,
  .usual_burn_in = 0.25,
  .is_ensemble = true,
  .start = "^" PLT_HDF5_MAGIC,
  .options = { "tree" },
  .matches_hdf5 = is_emcee,
  .read_chains = read_emcee,
};
