/* ArviZ's NetCDF, which is HDF5. Each variable of /posterior is an array over chain, draw and
 * perhaps more, and the arrays of one dimension beside them are coordinates. */
#include "io/bytes/reading.h"
#include "io/chains/grid.h"

#include <glib/gi18n.h>
#include <math.h>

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
  PltGrid grid;
} Posterior;

/* A dataset, and where its chains and draws are. */
typedef struct
{
  char *path;
  PltHdf5Item item;
  PltGridAxes axes;
  size_t n_elements; /* 0 unless it has numbers for each chain and draw. */
} DrawArray;

static void
clear_array (DrawArray *array)
{
  g_free (array->path);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (DrawArray, clear_array)

/* NetCDF numbers its dimensions, and lists the numbers with each array. Returns: the axis of the
 * group's @dimension, or SIZE_MAX if the file does not say. */
static size_t
find_named_axis (PltHdf5 *hdf5, const DrawArray *array, const char *group, const char *dimension)
{
  g_autofree char *scale = g_strconcat (group, "/", dimension, NULL);
  size_t n_own = 0, n_listed = 0;
  g_autofree double *own = plt_hdf5_read_numbers (hdf5, scale, "_Netcdf4Dimid", &n_own, NULL);
  g_autofree double *listed =
      plt_hdf5_read_numbers (hdf5, array->path, "_Netcdf4Coordinates", &n_listed, NULL);

  for (size_t axis = 0; n_own == 1 && axis < n_listed; axis++)
    if (listed[axis] == *own)
      return axis;
  return SIZE_MAX;
}

static bool
fits_grid (const PltHdf5Item *item, PltGridAxes axes, PltGrid grid)
{
  return MAX (axes.chain, axes.draw) < item->n_dimensions && axes.chain != axes.draw
         && item->shape[axes.chain] == grid.n_chains && item->shape[axes.draw] == grid.n_draws;
}

/* Returns: in how many ways the array's axes can be those of the grid, of which it keeps one. ArviZ
 * puts them first, though xarray may have swapped them. */
static size_t
find_axes (const Posterior *posterior, const char *group, DrawArray *array)
{
  const PltGridAxes likely[] = {
    { find_named_axis (posterior->hdf5, array, group, "chain"),
      find_named_axis (posterior->hdf5, array, group, "draw") },
    { 0, 1 },
    { 1, 0 },
  };
  size_t n_ways = 0;

  for (size_t i = 0; i < G_N_ELEMENTS (likely); i++)
    if (fits_grid (&array->item, array->axes = likely[i], posterior->grid))
      return 1;
  for (size_t chain = 0; chain < array->item.n_dimensions; chain++)
    for (size_t draw = 0; draw < array->item.n_dimensions; draw++)
      if (fits_grid (&array->item, (PltGridAxes){ chain, draw }, posterior->grid))
        {
          array->axes = (PltGridAxes){ chain, draw };
          n_ways++;
        }
  return n_ways;
}

static bool
open_array (const Posterior *posterior, const char *group, const char *name, DrawArray *array,
            GError **error)
{
  array->path = g_strconcat (group, "/", name, NULL);
  array->item = plt_hdf5_inspect (posterior->hdf5, array->path, NULL);
  if (array->item.type != PLT_HDF5_NUMBERS || array->item.n_values == 0)
    return true;

  const size_t n_ways = find_axes (posterior, group, array);
  if (n_ways > 1)
    return plt_refuse_input (error,
                             _ ("nothing says which axes of %s are the chain and the draw. Save it "
                                "with those two first."),
                             array->path);
  if (n_ways == 0)
    return true;
  array->n_elements = array->item.n_values / posterior->grid.n_chains / posterior->grid.n_draws;
  return plt_grid_require_room (posterior->file, posterior->grid, array->n_elements, error);
}

static bool
read_array (const Posterior *posterior, const DrawArray *array, PltElements elements,
            GError **error)
{
  return plt_grid_read_axes (posterior->file, posterior->grid, array->axes, elements,
                             posterior->hdf5, array->path, error);
}

/* Returns: (transfer full): "theta[1,0]". */
static char *
name_element (const char *name, const DrawArray *array, size_t element)
{
  GString *text = g_string_new (NULL);

  for (size_t axis = array->item.n_dimensions; axis-- > 0;)
    if (axis != array->axes.chain && axis != array->axes.draw)
      {
        g_autofree char *index =
            g_strdup_printf ("%zu%c", element % array->item.shape[axis], text->len > 0 ? ',' : ']');

        g_string_prepend (text, index);
        element /= array->item.shape[axis];
      }
  g_string_prepend (text, text->len > 0 ? "[" : "");
  return g_string_free (g_string_prepend (text, name), false);
}

static bool
add_array (const Posterior *posterior, const char *name, GPtrArray *skipped, GError **error)
{
  g_auto (DrawArray) array = { 0 };

  if (!open_array (posterior, POSTERIOR, name, &array, error))
    return false;
  if (array.n_elements == 0)
    {
      if (array.item.n_dimensions >= 2)
        g_ptr_array_add (skipped, (void *) name);
      return true;
    }
  for (size_t i = 0; i < array.n_elements; i++)
    {
      g_autofree char *element = name_element (name, &array, i);

      plt_chain_columns_add_variable (&posterior->file->columns, element);
    }
  return read_array (posterior, &array, plt_grid_last_elements (posterior->file, array.n_elements),
                     error);
}

/* Leaves the greatest of the @stored_columns in the first. */
static bool
take_greatest (PltStoredColumn *const *stored_columns, size_t n_stored, size_t n_rows,
               GError **error)
{
  g_autofree double *greatest = plt_stored_column_copy (stored_columns[0], 0, n_rows, error);

  for (size_t i = 1; greatest != NULL && i < n_stored; i++)
    {
      g_autofree double *values = plt_stored_column_copy (stored_columns[i], 0, n_rows, error);

      if (values == NULL)
        return false;
      for (size_t row = 0; row < n_rows; row++)
        greatest[row] = fmax (greatest[row], values[row]);
    }
  return greatest != NULL
         && plt_stored_column_overwrite (stored_columns[0], 0, n_rows, greatest, error);
}

/* Reads the first of @names that the file has; *@stored stays NULL if it has none. A compound step
 * has a value for each of its samplers, of which the greatest counts if it @is_trouble. */
static bool
read_statistic (const Posterior *posterior, const char *const *names, bool is_trouble,
                PltStoredColumn **stored, GError **error)
{
  for (; *names != NULL && *stored == NULL; names++)
    {
      g_auto (DrawArray) array = { 0 };

      if (!open_array (posterior, STATISTICS, *names, &array, error))
        return false;
      if (array.n_elements == 0 || (array.n_elements > 1 && !is_trouble))
        continue;

      g_autofree PltStoredColumn **stored_columns = g_new (PltStoredColumn *, array.n_elements);
      for (size_t i = 0; i < array.n_elements; i++)
        stored_columns[i] = plt_column_store_add (posterior->file->chains->store);
      if (!read_array (posterior, &array, (PltElements){ stored_columns, array.n_elements }, error)
          || !take_greatest (stored_columns, array.n_elements,
                             posterior->grid.n_chains * posterior->grid.n_draws, error))
        return false;
      *stored = stored_columns[0];
    }
  return true;
}

/* The limit on the depth is not saved, but PyMC and nutpie mark the draws that reached it. */
static bool
add_statistics (const Posterior *posterior, GError **error)
{
  PltStoredColumn **sampler = posterior->file->columns.sampler, *marks = NULL;
  const size_t n_rows = posterior->grid.n_chains * posterior->grid.n_draws;

  for (PltSamplerColumn i = 0; i < PLT_N_SAMPLER_COLUMNS; i++)
    if (!read_statistic (posterior, sampler_names[i],
                         i == PLT_SAMPLER_DIVERGENT || i == PLT_SAMPLER_TREE_DEPTH, &sampler[i],
                         error))
      return false;
  if (sampler[PLT_SAMPLER_TREE_DEPTH] == NULL)
    return true;
  if (!read_statistic (posterior, limit_mark_names, true, &marks, error))
    return false;
  return marks != NULL ? plt_chain_file_read_depth_limit (posterior->file, marks, n_rows, error)
                       : plt_chain_file_guess_depth_limit (posterior->file, n_rows, error);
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
  posterior->grid.n_chains = plt_hdf5_inspect (posterior->hdf5, POSTERIOR "/chain", NULL).n_values;
  posterior->grid.n_draws = plt_hdf5_inspect (posterior->hdf5, POSTERIOR "/draw", NULL).n_values;
  if (posterior->grid.n_chains == 0)
    return plt_refuse_input (error,
                             _ ("this HDF5 file has neither ArviZ’s “posterior” group with its "
                                "chains, nor emcee’s “chain”. Save the draws with to_netcdf()."));
  for (char **name = names; *name != NULL; name++)
    if (!add_array (posterior, *name, skipped, error))
      return false;

  g_autofree char *list = plt_list_names (skipped);
  posterior->file->chains->has_unread_variables |= skipped->len > 0;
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
  return plt_grid_add_chains (file, posterior.grid, error);
}

static bool
has_posterior (PltHdf5 *hdf5)
{
  return plt_hdf5_inspect (hdf5, POSTERIOR, NULL).type == PLT_HDF5_GROUP;
}

const PltFormat plt_netcdf_format = {
  .name = N_ ("ArviZ NetCDF"),
  .yields = PLT_YIELDS_CHAINS,
  .start = "^" PLT_HDF5_MAGIC,
  .matches_hdf5 = has_posterior,
  .read_chains = read_netcdf,
};

/* Any HDF5 file that is given as chains, so that the reader can say what it lacks. */
const PltFormat plt_hdf5_chains_format = {
  .name = N_ ("ArviZ NetCDF"),
  .yields = PLT_YIELDS_CHAINS,
  .is_general = true,
  .start = "^" PLT_HDF5_MAGIC,
  .read_chains = read_netcdf,
};
