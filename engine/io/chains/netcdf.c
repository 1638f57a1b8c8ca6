/* ArviZ's NetCDF, which is HDF5. Each variable of /posterior is an array of (chain, draw, ...), and
 * the arrays of one dimension beside them are coordinates. */
#include "io/chains/grid.h"
#include "io/input.h"

#include <glib/gi18n.h>

#define POSTERIOR "/posterior"
#define STATISTICS "/sample_stats"

/* ArviZ's own names, then those of nutpie and PyMC3, NumPyro, Stan and Turing. */
static const char *const *const sampler_names[PLT_N_SAMPLER_COLUMNS] = {
  [PLT_SAMPLER_ACCEPTANCE] =
      (const char *const[]){ "acceptance_rate", "mean_tree_accept", "accept_prob", "accept_stat",
                             "accept_stat__", "accepted", NULL },
  [PLT_SAMPLER_DIVERGENT] =
      (const char *const[]){ "diverging", "divergent", "divergent__", "numerical_error", NULL },
  [PLT_SAMPLER_TREE_DEPTH] =
      (const char *const[]){ "tree_depth", "depth", "treedepth", "treedepth__", NULL },
  [PLT_SAMPLER_ENERGY] = (const char *const[]){ "energy", "energy__", "hamiltonian_energy", NULL },
};
static const char *const limit_mark_names[] = { "reached_max_treedepth", "maxdepth_reached",
                                                "reached_max_tree_depth", NULL };

typedef struct
{
  PltChainFile *file;
  PltHdf5 *hdf5;
  size_t n_chains, n_draws;
} Posterior;

bool
plt_has_posterior_group (const char *path)
{
  g_autoptr (PltHdf5) hdf5 = plt_hdf5_open (path, NULL, NULL);

  return hdf5 != NULL && plt_hdf5_inspect (hdf5, POSTERIOR, NULL).type == PLT_HDF5_GROUP;
}

/* Returns: whether the array has a value for each chain and draw. xarray may have swapped them. */
static bool
find_grid (const Posterior *posterior, const PltHdf5Item *item, PltGrid *grid)
{
  *grid =
      (PltGrid){ posterior->n_chains, posterior->n_draws, item->shape[0] != posterior->n_chains };
  return item->type == PLT_HDF5_NUMBERS && item->n_dimensions >= 2 && item->n_values > 0
         && item->shape[grid->has_draws_first] == grid->n_chains
         && item->shape[!grid->has_draws_first] == grid->n_draws;
}

/* Returns: (transfer full): "theta[1,0]". */
static char *
name_element (const char *name, const PltHdf5Item *item, size_t element)
{
  GString *text = g_string_new (item->n_dimensions > 2 ? "]" : "");

  for (size_t axis = item->n_dimensions - 1; axis >= 2; element /= item->shape[axis--])
    {
      g_autofree char *index =
          g_strdup_printf ("%c%zu", axis == 2 ? '[' : ',', element % item->shape[axis]);

      g_string_prepend (text, index);
    }
  return g_string_free (g_string_prepend (text, name), false);
}

static bool
add_array (const Posterior *posterior, const char *name, GPtrArray *skipped, GError **error)
{
  g_autofree char *path = g_strconcat (POSTERIOR "/", name, NULL);
  const PltHdf5Item item = plt_hdf5_inspect (posterior->hdf5, path, NULL);
  const size_t n_rows = posterior->n_chains * posterior->n_draws;
  PltGrid grid;

  if (!find_grid (posterior, &item, &grid))
    {
      if (item.n_dimensions >= 2)
        g_ptr_array_add (skipped, (void *) name);
      return true;
    }

  const size_t n_elements = item.n_values / n_rows;
  if (!plt_grid_require_room (posterior->file, grid, n_elements, error))
    return false;
  for (size_t i = 0; i < n_elements; i++)
    {
      g_autofree char *element = name_element (name, &item, i);

      plt_chain_columns_add_variable (&posterior->file->columns, element);
    }
  return plt_grid_read_dataset (posterior->file, grid,
                                plt_grid_last_elements (posterior->file, n_elements),
                                posterior->hdf5, path, error);
}

/* *@strip stays NULL if the file has no such array. */
static bool
read_statistic (const Posterior *posterior, const char *path, PltStrip **strip, GError **error)
{
  const PltHdf5Item item = plt_hdf5_inspect (posterior->hdf5, path, NULL);
  PltGrid grid;

  if (!find_grid (posterior, &item, &grid) || item.n_dimensions > 2)
    return true;
  *strip = plt_spool_add (posterior->file->chains->spool);
  return plt_grid_require_room (posterior->file, grid, 1, error)
         && plt_grid_read_dataset (posterior->file, grid, (PltElements){ strip, 1 },
                                   posterior->hdf5, path, error);
}

static bool
read_first_statistic (const Posterior *posterior, const char *const *names, PltStrip **strip,
                      GError **error)
{
  for (; *names != NULL && *strip == NULL; names++)
    {
      g_autofree char *path = g_strconcat (STATISTICS "/", *names, NULL);

      if (!read_statistic (posterior, path, strip, error))
        return false;
    }
  return true;
}

/* The limit on the depth is not saved, but PyMC and nutpie mark the draws that reached it. */
static bool
find_max_depth (PltChainColumns *columns, const PltStrip *marks, size_t n_rows, GError **error)
{
  g_autofree double *reached = plt_strip_copy (marks, 0, n_rows, error);
  g_autofree double *depths =
      reached != NULL ? plt_strip_copy (columns->sampler[PLT_SAMPLER_TREE_DEPTH], 0, n_rows, error)
                      : NULL;

  for (size_t i = 0; depths != NULL && i < n_rows; i++)
    if (reached[i] != 0)
      columns->max_tree_depth = MAX (columns->max_tree_depth, depths[i]);
  return depths != NULL;
}

static bool
add_statistics (const Posterior *posterior, GError **error)
{
  PltChainColumns *columns = &posterior->file->columns;
  PltStrip *marks = NULL;

  for (size_t i = 0; i < PLT_N_SAMPLER_COLUMNS; i++)
    if (!read_first_statistic (posterior, sampler_names[i], &columns->sampler[i], error))
      return false;
  if (!read_first_statistic (posterior, limit_mark_names, &marks, error))
    return false;
  return marks == NULL || columns->sampler[PLT_SAMPLER_TREE_DEPTH] == NULL
         || find_max_depth (columns, marks, posterior->n_chains * posterior->n_draws, error);
}

/* Passing over such an array could hide a variable that has not mixed, or the divergences. */
static bool
check_readable (PltHdf5 *hdf5, const char *group, GError **error)
{
  g_auto (GStrv) names = plt_hdf5_list (hdf5, group);

  for (char **name = names; *name != NULL; name++)
    {
      g_autofree char *path = g_strconcat (group, "/", *name, NULL);

      if (plt_hdf5_inspect (hdf5, path, NULL).type == PLT_HDF5_ABSENT)
        return plt_refuse_input (error,
                                 _ ("%s is damaged, or in a newer form of HDF5 than this "
                                    "computer reads. Save the draws again."),
                                 path);
    }
  return true;
}

static bool
read_posterior (Posterior *posterior, GError **error)
{
  g_auto (GStrv) names = plt_hdf5_list (posterior->hdf5, POSTERIOR);
  g_autoptr (GPtrArray) skipped = g_ptr_array_new ();

  if (!check_readable (posterior->hdf5, POSTERIOR, error)
      || !check_readable (posterior->hdf5, STATISTICS, error))
    return false;
  posterior->n_chains = plt_hdf5_inspect (posterior->hdf5, POSTERIOR "/chain", NULL).n_values;
  posterior->n_draws = plt_hdf5_inspect (posterior->hdf5, POSTERIOR "/draw", NULL).n_values;
  if (posterior->n_chains == 0)
    return plt_refuse_input (error,
                             _ ("this HDF5 file has neither ArviZ’s “posterior” group with its "
                                "chains, nor emcee’s “chain”. Save the draws with to_netcdf()."));
  for (char **name = names; *name != NULL; name++)
    if (!add_array (posterior, *name, skipped, error))
      return false;

  g_autofree char *list = plt_list_names (skipped);
  if (skipped->len > 0)
    plt_reading_notice (posterior->file->reading,
                        _ ("%s: left out what is not a number for each chain and draw: %s."),
                        posterior->file->name, list);
  return add_statistics (posterior, error);
}

static bool
read_netcdf (PltChainFile *file, GError **error)
{
  g_autoptr (PltHdf5) hdf5 = plt_hdf5_open (file->path, file->reading->cancellable, error);
  Posterior posterior = { .file = file, .hdf5 = hdf5 };

  if (hdf5 == NULL || !read_posterior (&posterior, error))
    return plt_chain_file_blame (file, error);
  return plt_grid_add_chains (file, (PltGrid){ posterior.n_chains, posterior.n_draws, false },
                              error);
}

const PltChainFormat plt_netcdf_format = {
  .name = N_ ("ArviZ NetCDF"),
  .magic = PLT_HDF5_MAGIC,
  .magic_bytes = sizeof PLT_HDF5_MAGIC - 1,
  .read = read_netcdf,
};
