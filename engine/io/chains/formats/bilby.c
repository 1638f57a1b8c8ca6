/* bilby's result in HDF5: "posterior" is a group with a vector for each parameter. The draws have
 * equal weights and no burn-in. Those of a nested sampler are still in order of likelihood. */
#include "io/bytes/bounds.h"
#include "io/bytes/reading.h"
#include "io/chains/reader.h"

#include <glib/gi18n.h>

#define POSTERIOR "/posterior"

static const char *const log_density_names[] = { "log_prior", NULL };

static bool
is_bilby (PltHdf5 *hdf5)
{
  return plt_hdf5_inspect (hdf5, "/search_parameter_keys", NULL).type != PLT_HDF5_ABSENT
         && plt_hdf5_inspect (hdf5, "/sampler", NULL).type != PLT_HDF5_ABSENT;
}

static bool
read_vector (PltChainFile *file, PltHdf5 *hdf5, const char *path, const char *name, GError **error)
{
  if (!plt_chains_require_room (file->chains, file->reading, file->columns.variables->len + 1,
                                file->n_rows, error))
    return false;

  PltStoredColumn *stored = plt_chain_columns_add_variable (&file->columns, name);
  return stored == NULL
         || plt_column_store_take (file->chains->store, &stored, 1, 0, file->n_rows,
                                   plt_hdf5_read_numbers (hdf5, path, NULL, NULL, error), error);
}

static bool
read_posterior (PltChainFile *file, PltHdf5 *hdf5, GError **error)
{
  g_auto (GStrv) names = plt_hdf5_list (hdf5, POSTERIOR);
  g_autoptr (GPtrArray) skipped = g_ptr_array_new ();

  for (char **name = names; *name != NULL; name++)
    {
      g_autofree char *path = g_strconcat (POSTERIOR "/", *name, NULL);
      const PltHdf5Item item = plt_hdf5_inspect (hdf5, path, NULL);
      const bool is_vector =
          item.type == PLT_HDF5_NUMBERS && item.n_dimensions == 1 && item.n_values > 0;

      if (is_vector && file->n_rows == 0)
        file->n_rows = item.n_values;
      if (!is_vector || item.n_values != file->n_rows)
        g_ptr_array_add (skipped, *name);
      else if (!read_vector (file, hdf5, path, *name, error))
        return false;
    }
  if (file->n_rows == 0)
    return plt_refuse_input (error, _ ("this result of bilby has no posterior yet. Give the one "
                                       "that it saves at the end of the run."));

  g_autofree char *list = plt_list_names (skipped);
  if (skipped->len > 0)
    plt_reading_notice (file->reading,
                        _ ("%s: left out what is not a real number for each draw: %s."), file->name,
                        list);
  return true;
}

/* emcee's come one after another. Its "walkers" are (walker, step, parameter). */
static void
find_walkers (PltChainFile *file, PltHdf5 *hdf5)
{
  const PltHdf5Item walkers = plt_hdf5_inspect (hdf5, "/walkers", NULL);
  g_autofree char *sampler = plt_hdf5_find_text (hdf5, "/sampler", NULL);

  if (g_strcmp0 (sampler, "emcee") != 0 || walkers.n_dimensions != 3 || walkers.shape[0] < 2
      || walkers.shape[0] > PLT_MAX_GROUPS || file->n_rows % walkers.shape[0] != 0)
    return;
  file->n_walkers = walkers.shape[0];
  file->has_stacked_walkers = file->is_ensemble = true;
}

static bool
read_bilby (PltChainFile *file, GError **error)
{
  g_autoptr (PltHdf5) hdf5 = plt_hdf5_open (file->path, file->reading->cancellable, error);

  file->columns.log_density_names = log_density_names;
  file->columns.n_common = PLT_N_COMMON_VARIABLES;
  if (hdf5 == NULL || !read_posterior (file, hdf5, error))
    return plt_chain_file_blame (file, error);
  file->is_nested = plt_hdf5_inspect (hdf5, "/nested_samples", NULL).type == PLT_HDF5_GROUP;
  find_walkers (file, hdf5);
  return plt_chain_file_add_flat (file, file->n_rows, error);
}

const PltFormat plt_bilby_format = {
  .name = N_ ("bilby"),
  .yields = PLT_YIELDS_CHAINS,
  .start = "^" PLT_HDF5_MAGIC,
  .matches_hdf5 = is_bilby,
  .read_chains = read_bilby,
};
