/* ArviZ's NetCDF, which is HDF5. Each variable of /posterior is an array over chain, draw and
 * perhaps more. xarray saves a posterior alone at the root of its file. */
#include "io/bytes/reading.h"
#include "io/chains/formats/netcdf-dimensions.h"
#include "io/chains/grid.h"
#include "io/chains/sampler-names.h"
#include "io/roles/names.h"

#include <glib/gi18n.h>
#include <math.h>

#define POSTERIOR "/posterior"
#define LIKELIHOOD "/log_likelihood"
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
  const char *group;                  /* Of the draws; "" for the root. */
  GHashTable *dimensions;             /* Of the group that is being read. */
  const char *chain_name, *draw_name; /* Of those two dimensions. */
} Posterior;

/* A dataset, and where its chains and draws are. */
typedef struct
{
  char *path;
  PltHdf5Item item;
  PltGridAxes axes;
  PltDimension *dimensions[PLT_HDF5_MAX_DIMENSIONS]; /* NULL where the file names none. */
  bool has_named_axes;
  size_t n_elements; /* 0 unless it has numbers for each chain and draw. */
} DrawArray;

static void
clear_array (DrawArray *array)
{
  g_free (array->path);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (DrawArray, clear_array)

/* Returns: the array's axis whose dimension is called @name, or SIZE_MAX. */
static size_t
find_named_axis (const DrawArray *array, const char *name)
{
  for (size_t axis = 0; axis < array->item.n_dimensions; axis++)
    if (array->dimensions[axis] != NULL && g_str_equal (array->dimensions[axis]->name, name))
      return axis;
  return SIZE_MAX;
}

static bool
fits_grid (const PltHdf5Item *item, PltGridAxes axes, PltGrid grid)
{
  return MAX (axes.chain, axes.draw) < item->n_dimensions && axes.chain != axes.draw
         && item->shape[axes.chain] == grid.n_chains && item->shape[axes.draw] == grid.n_draws;
}

/* Returns: in how many ways the array's axes can be those of the grid, of which it keeps one. Where
 * they have no names, ArviZ's place for them, the first two, is the likeliest. */
static size_t
find_axes (const Posterior *posterior, DrawArray *array)
{
  const PltGridAxes likely[] = { { 0, 1 }, { 1, 0 } };
  size_t n_ways = 0;

  if (array->has_named_axes)
    {
      array->axes = (PltGridAxes){ find_named_axis (array, posterior->chain_name),
                                   find_named_axis (array, posterior->draw_name) };
      return fits_grid (&array->item, array->axes, posterior->grid);
    }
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
  array->has_named_axes = plt_dimensions_of_array (posterior->dimensions, posterior->hdf5,
                                                   array->path, array->dimensions);
  if (array->item.type != PLT_HDF5_NUMBERS || array->item.n_values == 0)
    return true;

  const size_t n_ways = find_axes (posterior, array);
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

/* Returns: (transfer full): "theta[2020,0]", or @for_people "theta[2020,Choate]". */
static char *
name_element (const char *name, const DrawArray *array, size_t element, bool for_people)
{
  GString *text = g_string_new (NULL);

  for (size_t axis = array->item.n_dimensions; axis-- > 0;)
    if (axis != array->axes.chain && axis != array->axes.draw)
      {
        const PltDimension *dimension = array->dimensions[axis];
        const size_t length = array->item.shape[axis], place = element % length;
        char *const *coordinate = dimension == NULL || dimension->length != length ? NULL
                                  : for_people ? dimension->labels ?: dimension->indices
                                               : dimension->indices;
        g_autofree char *number = coordinate == NULL ? g_strdup_printf ("%zu", place) : NULL;

        g_string_prepend_c (text, text->len > 0 ? ',' : ']');
        g_string_prepend (text, coordinate != NULL ? coordinate[place] : number);
        element /= length;
      }
  g_string_prepend (text, text->len > 0 ? "[" : "");
  return g_string_free (g_string_prepend (text, name), false);
}

static void
add_elements (const Posterior *posterior, const char *name, const DrawArray *array)
{
  PltChainColumns *columns = &posterior->file->columns;

  for (size_t axis = 0; axis < array->item.n_dimensions; axis++)
    if (axis != array->axes.chain && axis != array->axes.draw && array->dimensions[axis] != NULL
        && array->dimensions[axis]->length == array->item.shape[axis])
      plt_dimension_read_coordinate (array->dimensions[axis], posterior->hdf5);
  for (size_t i = 0; i < array->n_elements; i++)
    {
      g_autofree char *element = name_element (name, array, i, false);

      plt_chain_columns_add_variable (columns, element);

      PltVariable *added =
          &g_array_index (columns->variables, PltVariable, columns->variables->len - 1);
      g_free (added->label);
      added->label = name_element (name, array, i, true);
    }
}

static double
read_attribute (const Posterior *posterior, const DrawArray *array, const char *name,
                double otherwise)
{
  size_t n_values = 0;
  g_autofree double *values =
      plt_hdf5_read_numbers (posterior->hdf5, array->path, name, &n_values, NULL);

  return n_values == 1 ? values[0] : otherwise;
}

/* NetCDF may pack fractions into integers, and mark a missing value by a number. */
static bool
unpack_elements (const Posterior *posterior, const DrawArray *array, PltElements elements,
                 GError **error)
{
  const size_t n_rows = posterior->grid.n_chains * posterior->grid.n_draws;
  const double missing = read_attribute (posterior, array, "_FillValue", NAN);
  const double scale = read_attribute (posterior, array, "scale_factor", 1);
  const double offset = read_attribute (posterior, array, "add_offset", 0);

  if (isnan (missing) && scale == 1 && offset == 0)
    return true;
  for (size_t i = 0; i < elements.n_elements; i++)
    if (elements.stored_columns[i] != NULL)
      {
        g_autofree double *values =
            plt_stored_column_copy (elements.stored_columns[i], 0, n_rows, error);

        for (size_t row = 0; values != NULL && row < n_rows; row++)
          values[row] = values[row] == missing ? NAN : values[row] * scale + offset;
        if (values == NULL
            || !plt_stored_column_overwrite (elements.stored_columns[i], 0, n_rows, values, error))
          return false;
      }
  return true;
}

/* Coordinates do not run over the draws. */
static bool
may_hold_draws (const Posterior *posterior, const DrawArray *array)
{
  if (array->has_named_axes)
    return array->item.n_dimensions >= 2
           && find_named_axis (array, posterior->draw_name) != SIZE_MAX;
  return array->item.n_dimensions >= 2
         && !g_hash_table_contains (posterior->dimensions, GSIZE_TO_POINTER (plt_hdf5_address (
                                                               posterior->hdf5, array->path)));
}

static bool
take_array (const Posterior *posterior, const char *name, const DrawArray *array, GError **error)
{
  add_elements (posterior, name, array);

  const PltElements elements = plt_grid_last_elements (posterior->file, array->n_elements);
  return read_array (posterior, array, elements, error)
         && unpack_elements (posterior, array, elements, error);
}

static bool
add_array (const Posterior *posterior, const char *name, GPtrArray *skipped, GError **error)
{
  g_auto (DrawArray) array = { 0 };

  if (!open_array (posterior, posterior->group, name, &array, error))
    return false;
  if (array.n_elements == 0)
    {
      if (may_hold_draws (posterior, &array))
        g_ptr_array_add (skipped, (void *) name);
      return true;
    }
  return take_array (posterior, name, &array, error);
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
  g_auto (GStrv) names = plt_hdf5_list (hdf5, group[0] != '\0' ? group : "/");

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

/* Looks for the dimension called @usual, or else for the only one whose name gives @hint. A file
 * with no dimensions has an array of that name. Returns: its length, or 0. */
static size_t
find_dimension (const Posterior *posterior, const char *usual, PltNameHints hint, const char **name)
{
  g_autofree char *path = g_strconcat (posterior->group, "/", usual, NULL);
  g_autoptr (GList) dimensions = g_hash_table_get_values (posterior->dimensions);
  const PltHdf5Item own = plt_hdf5_inspect (posterior->hdf5, path, NULL);
  const PltDimension *likely = NULL;
  size_t n_likely = 0;

  *name = usual;
  if (own.type != PLT_HDF5_ABSENT)
    return own.n_values;
  for (const GList *link = dimensions; link != NULL; link = link->next)
    {
      const PltDimension *dimension = link->data;

      if (g_str_equal (dimension->name, usual))
        return dimension->length;
      if (strlen (dimension->name) > 1
          && plt_name_hints (dimension->name, PLT_ROWS_ARE_DRAWS) & hint)
        {
          likely = dimension;
          n_likely++;
        }
    }
  if (n_likely != 1)
    return 0;
  *name = likely->name;
  return likely->length;
}

/* Its arrays are named after what was observed, so they get Stan's name before their own. */
static bool
add_log_likelihoods (Posterior posterior, GError **error)
{
  g_auto (GStrv) names = plt_hdf5_list (posterior.hdf5, LIKELIHOOD);
  g_autoptr (GHashTable) dimensions = plt_dimensions_list (posterior.hdf5, LIKELIHOOD);
  const size_t n_before = posterior.file->columns.variables->len;

  posterior.dimensions = dimensions;
  if (!check_readable (posterior.hdf5, LIKELIHOOD, error))
    return false;
  for (char **name = names; name != NULL && *name != NULL; name++)
    {
      g_autofree char *shown = g_strconcat ("log_lik.", *name, NULL);
      g_auto (DrawArray) array = { 0 };

      if (!open_array (&posterior, LIKELIHOOD, *name, &array, error)
          || (array.n_elements > 0 && !take_array (&posterior, shown, &array, error)))
        return false;
    }
  return posterior.file->columns.variables->len > n_before
         || plt_refuse_input (error, _ ("there is no log_likelihood group. Save one with the "
                                        "draws, or leave out ⟦--log-likelihood⟧."));
}

static bool
read_posterior (Posterior *posterior, GError **error)
{
  const char *group = posterior->group;
  g_auto (GStrv) names = plt_hdf5_list (posterior->hdf5, group[0] != '\0' ? group : "/");
  g_autoptr (GPtrArray) skipped = g_ptr_array_new ();
  g_autoptr (GHashTable) dimensions = plt_dimensions_list (posterior->hdf5, group);
  g_autoptr (GHashTable) of_statistics = plt_dimensions_list (posterior->hdf5, STATISTICS);

  if (!check_readable (posterior->hdf5, group, error)
      || !check_readable (posterior->hdf5, STATISTICS, error))
    return false;
  posterior->dimensions = dimensions;
  posterior->grid.n_chains =
      find_dimension (posterior, "chain", PLT_NAMED_GROUP, &posterior->chain_name);
  posterior->grid.n_draws =
      find_dimension (posterior, "draw", PLT_NAMED_COUNTER, &posterior->draw_name);
  posterior->file->is_ensemble = plt_names_walkers (posterior->chain_name);
  if (posterior->grid.n_chains == 0)
    return plt_refuse_input (error,
                             _ ("this HDF5 file has neither ArviZ’s “posterior” group with its "
                                "chains, nor emcee’s “chain”. Save the draws with to_netcdf()."));
  for (char **name = names; *name != NULL; name++)
    if (!add_array (posterior, *name, skipped, error))
      return false;
  if (posterior->file->columns.variables->len == 0)
    return plt_refuse_input (error,
                             _ ("no array has a dimension of chains and one of draws. In xarray, "
                                "make them with unstack() or expand_dims(\"chain\")."));

  g_autofree char *list = plt_list_names (skipped);
  posterior->file->chains->has_unread_variables |= skipped->len > 0;
  if (skipped->len > 0)
    plt_reading_notice (posterior->file->reading,
                        _ ("%s: left out what is not a number for each chain and draw: %s."),
                        posterior->file->name, list);
  if (PLT_OPTIONS (PltChainOptions, posterior->file->reading->params).reads_log_likelihood
      && !add_log_likelihoods (*posterior, error))
    return false;
  posterior->dimensions = of_statistics;
  return add_statistics (posterior, error);
}

static bool
has_posterior_group (PltHdf5 *hdf5)
{
  return plt_hdf5_inspect (hdf5, POSTERIOR, NULL).type == PLT_HDF5_GROUP;
}

static bool
read_netcdf (PltChainFile *file, GError **error)
{
  g_autoptr (PltHdf5) hdf5 = plt_hdf5_open (file->path, file->reading->cancellable, error);
  Posterior posterior = { .file = file,
                          .hdf5 = hdf5,
                          .group = hdf5 != NULL && has_posterior_group (hdf5) ? POSTERIOR : "" };

  if (hdf5 == NULL || !read_posterior (&posterior, error))
    return plt_chain_file_blame (file, error);
  return plt_grid_add_chains (file, posterior.grid, error);
}

static bool
has_posterior (PltHdf5 *hdf5)
{
  return has_posterior_group (hdf5)
         || (plt_hdf5_inspect (hdf5, "/chain", NULL).n_dimensions == 1
             && plt_hdf5_inspect (hdf5, "/draw", NULL).n_dimensions == 1);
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
