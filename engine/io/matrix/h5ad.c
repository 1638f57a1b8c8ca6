/* AnnData's .h5ad. The matrix X has observations for rows and variables for columns, and the
 * indices of the data frames obs and var label them. Beside it may lie layers of the same shape,
 * and raw/X with variables of its own. */
#include "io/bytes/reading.h"
#include "io/matrix/reader.h"
#include "io/matrix/sparse.h"
#include "io/matrix/tenx-features.h"

#include <glib/gi18n.h>

typedef struct
{
  PltHdf5 *file;
  const char *name;
} LayerGroup;

static bool
has (PltHdf5 *file, const char *name, const char *attribute)
{
  return plt_hdf5_inspect (file, name, attribute).type != PLT_HDF5_ABSENT;
}

static GStrv
list_layers (PltHdf5 *file)
{
  g_autoptr (GStrvBuilder) names = g_strv_builder_new ();
  g_auto (GStrv) layers = plt_hdf5_list (file, "layers");

  if (has (file, "X", NULL))
    g_strv_builder_add (names, "X");
  if (has (file, "raw/X", NULL))
    g_strv_builder_add (names, "raw");
  g_strv_builder_addv (names, (const char **) layers);
  return g_strv_builder_end (names);
}

static PltArray *
read_dense (const PltArrayLoad *load, LayerGroup group, GError **error)
{
  g_autoptr (PltNumbers) numbers = plt_numbers_of_hdf5 (group.file, group.name, error);

  if (numbers == NULL)
    return NULL;
  numbers->is_by_columns = load->wish.transposed;
  return plt_dense_read (load, numbers, error);
}

/* Before version 0.7, AnnData's attributes had names that begin with h5sparse. */
static PltArray *
read_matrix (const PltArrayLoad *load, LayerGroup group, GError **error)
{
  if (plt_hdf5_inspect (group.file, group.name, NULL).type != PLT_HDF5_GROUP)
    return read_dense (load, group, error);

  const char *shape = has (group.file, group.name, "h5sparse_shape") ? "h5sparse_shape" : "shape";
  g_autofree char *encoding = plt_hdf5_find_text (group.file, group.name, "encoding-type")
                                  ?: plt_hdf5_find_text (group.file, group.name, "h5sparse_format");

  if (encoding != NULL && g_str_has_prefix (encoding, "csr"))
    return plt_sparse_read_hdf5 (load, group.file, group.name, PLT_SPARSE_CSR, shape, error);
  if (encoding != NULL && g_str_has_prefix (encoding, "csc"))
    return plt_sparse_read_hdf5 (load, group.file, group.name, PLT_SPARSE_CSC, shape, error);
  plt_refuse_input (error, _ ("“%s” is not dense, CSR or CSC. Save the file again with AnnData."),
                    group.name);
  return NULL;
}

/* Each label is one of the strings called @categories_name, by its number. -1 is for none. */
static GStrv
read_categorical (LayerGroup codes, const char *categories_name, size_t n_labels, GError **error)
{
  size_t n_codes = 0;
  g_auto (GStrv) categories = plt_hdf5_read_texts (codes.file, categories_name, NULL, error);
  g_autofree double *numbers =
      categories != NULL ? plt_hdf5_read_numbers (codes.file, codes.name, NULL, &n_codes, error)
                         : NULL;
  if (numbers == NULL)
    return NULL;

  const double last = (double) g_strv_length (categories) - 1;
  g_auto (GStrv) labels = g_new0 (char *, n_labels + 1);
  for (size_t i = 0; i < n_labels; i++)
    if (n_codes == n_labels && plt_is_whole (numbers[i], -1, last))
      labels[i] = g_strdup (numbers[i] >= 0 ? categories[(size_t) numbers[i]] : "NA");
    else
      {
        plt_refuse_input (error, _ ("“%s” does not fit the matrix. Save the file again."),
                          codes.name);
        return NULL;
      }
  return g_steal_pointer (&labels);
}

/* An index is strings; or a group with them as its values, if some might be missing; or a group of
 * codes and categories. AnnData 0.7 kept the categories apart. */
static bool
read_index (const PltArrayLoad *load, LayerGroup frame, size_t n_labels, GStrv *labels,
            GError **error)
{
  g_autofree char *index = plt_hdf5_find_text (frame.file, frame.name, "_index");
  g_autofree char *plain = g_strjoin ("/", frame.name, index, NULL);
  g_autofree char *nullable = g_strjoin ("/", plain, "values", NULL);
  const char *name = has (frame.file, nullable, NULL) ? nullable : plain;
  g_autofree char *codes = g_strjoin ("/", plain, "codes", NULL);
  const bool has_codes = has (frame.file, codes, NULL);
  g_autofree char *categories = has_codes
                                    ? g_strjoin ("/", plain, "categories", NULL)
                                    : g_strjoin ("/", frame.name, "__categories", index, NULL);
  g_autofree char *nullable_categories = g_strjoin ("/", categories, "values", NULL);
  const char *texts =
      has (frame.file, nullable_categories, NULL) ? nullable_categories : categories;

  if (plt_hdf5_inspect (frame.file, texts, NULL).type == PLT_HDF5_TEXTS)
    {
      *labels = read_categorical ((LayerGroup){ frame.file, has_codes ? codes : plain }, texts,
                                  n_labels, error);
      return *labels != NULL;
    }
  if (plt_hdf5_inspect (frame.file, name, NULL).type != PLT_HDF5_TEXTS)
    {
      plt_reading_notice (load->reading,
                          _ ("%s: the index of “%s” is not plain text, so numbers stand in for its "
                             "labels."),
                          load->name, frame.name);
      return true;
    }
  *labels = plt_read_hdf5_labels (frame.file, name, n_labels, error);
  return *labels != NULL;
}

/* Scanpy keeps Cell Ranger's types in a column of var, which is categorical once it has been saved.
 * Returns: (transfer full): the type of each variable if they differ, else NULL. */
static GStrv
read_feature_types (PltHdf5 *file, const char *frame)
{
  g_autofree char *column = g_strconcat (frame, "/feature_types", NULL);
  g_autofree char *codes = g_strconcat (column, "/codes", NULL);
  g_autofree char *categories = g_strconcat (column, "/categories", NULL);
  g_autofree char *nullable = g_strconcat (categories, "/values", NULL);
  size_t n_codes = 0;
  g_auto (GStrv) types = NULL;

  if (has (file, codes, NULL))
    {
      g_free (plt_hdf5_read_numbers (file, codes, NULL, &n_codes, NULL));
      types = read_categorical ((LayerGroup){ file, codes },
                                has (file, nullable, NULL) ? nullable : categories, n_codes, NULL);
    }
  else if (plt_hdf5_inspect (file, column, NULL).type == PLT_HDF5_TEXTS)
    types = plt_hdf5_read_texts (file, column, NULL, NULL);
  return plt_tenx_has_several_types ((const char *const *) types) ? g_steal_pointer (&types) : NULL;
}

static bool
keep_feature_types (const PltArrayLoad *load, PltArray *array, GStrv types, GError **error)
{
  if (types == NULL
      || g_strv_length (types) != (load->wish.transposed ? array->n_rows : array->n_columns))
    return true;
  if (!load->wish.transposed)
    return plt_tenx_keep_columns (load, array, (const char *const *) types, error);
  if (array->row_labels == NULL)
    return plt_refuse_input (error,
                             _ ("its variables have no names. Set var_names, and save it again."));

  g_auto (GStrv) names = g_strdupv (array->row_labels);
  const PltTenxFeatures features = { (const char *const *) names, (const char *const *) types };
  const bool ok = plt_tenx_settle_features (load, array, features, error);

  g_clear_pointer (&array->row_heading, g_free);
  return ok;
}

static PltArray *
read_h5ad (const PltArrayLoad *load, PltHdf5 *file, GError **error)
{
  g_auto (GStrv) layers = list_layers (file);
  const char *layer = plt_choose_layer (load, (const char *const *) layers, "X", error);

  if (layer == NULL)
    return NULL;

  const bool is_raw = g_str_equal (layer, "raw") && has (file, "raw/X", NULL);
  g_autofree char *among_layers = g_strconcat ("layers/", layer, NULL);
  const char *name = is_raw ? "raw/X" : g_str_equal (layer, "X") ? "X" : among_layers;
  const LayerGroup frames[] = { { file, "obs" }, { file, is_raw ? "raw/var" : "var" } };
  g_auto (GStrv) types = read_feature_types (file, frames[1].name);
  PltArrayLoad rows = *load;

  if (types != NULL && load->wish.transposed)
    rows.wish.processes = NULL;

  g_autoptr (PltArray) array = read_matrix (&rows, (LayerGroup){ file, name }, error);
  if (array == NULL
      || !read_index (load, frames[load->wish.transposed], plt_array_n_all_rows (array),
                      &array->row_labels, error)
      || !read_index (load, frames[!load->wish.transposed], array->n_columns, &array->column_labels,
                      error)
      || !keep_feature_types (load, array, types, error))
    return NULL;

  if (load->layer == NULL && layers[1] != NULL)
    {
      g_autofree char *others = g_strjoinv (", ", layers + 1);

      plt_reading_notice (load->reading, _ ("%s: X was read; ⟦--layer⟧ can choose instead: %s."),
                          load->name, others);
    }
  if (!load->wish.transposed)
    array->row_heading = g_strdup ("observation");
  return g_steal_pointer (&array);
}

static bool
has_observations (PltHdf5 *file)
{
  return plt_hdf5_inspect (file, "obs", NULL).type != PLT_HDF5_ABSENT;
}

const PltFormat plt_h5ad_format = {
  .name = N_ ("AnnData"),
  .yields = PLT_YIELDS_MATRIX,
  .options = { "layer", "feature-types" },
  .start = "^" PLT_HDF5_MAGIC,
  .extensions = "h5|h5ad",
  .matches_hdf5 = has_observations,
  .read_hdf5_matrix = read_h5ad,
  .has_samples_in_rows = true,
};
