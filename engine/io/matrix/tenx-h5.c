/* The .h5 files of 10x Genomics: features by barcodes, as compressed sparse columns. From Cell
 * Ranger 3 there is one group, "matrix"; before, there was one for each genome. */
#include "io/bytes/reading.h"
#include "io/matrix/tenx-features.h"

#include <glib/gi18n.h>

typedef struct
{
  PltHdf5 *file;
  const char *name;
} Genome;

static bool
has_part (Genome genome, const char *part)
{
  g_autofree char *name = g_strjoin ("/", genome.name, part, NULL);

  return plt_hdf5_inspect (genome.file, name, NULL).type != PLT_HDF5_ABSENT;
}

static GStrv
list_genomes (PltHdf5 *file)
{
  g_autoptr (GStrvBuilder) genomes = g_strv_builder_new ();
  g_auto (GStrv) names = plt_hdf5_list (file, "/");

  for (GStrv name = names; *name != NULL; name++)
    if (has_part ((Genome){ file, *name }, "barcodes"))
      g_strv_builder_add (genomes, *name);
  return g_strv_builder_end (genomes);
}

static bool
read_labels (Genome genome, const char *part, size_t n_labels, GStrv *labels, GError **error)
{
  g_autofree char *name = g_strjoin ("/", genome.name, part, NULL);

  *labels = plt_read_hdf5_labels (genome.file, name, n_labels, error);
  return *labels != NULL;
}

static PltArray *
read_genome (const PltArrayLoad *load, Genome genome, GError **error)
{
  const bool is_old = !has_part (genome, "features");
  g_autofree char *types_name = g_strjoin ("/", genome.name, "features/feature_type", NULL);
  g_auto (GStrv) types = plt_hdf5_read_texts (genome.file, types_name, NULL, NULL);
  PltArrayLoad rows = *load;

  if (plt_tenx_has_several_types ((const char *const *) types))
    rows.wish.processes = NULL;

  g_autoptr (PltArray) array =
      plt_sparse_read_hdf5 (&rows, genome.file, genome.name, PLT_SPARSE_CSC, NULL, error);
  g_auto (GStrv) identifiers = NULL;

  if (array == NULL
      || !read_labels (genome, "barcodes", array->n_columns, &array->column_labels, error)
      || !read_labels (genome, is_old ? "gene_names" : "features/name",
                       plt_array_n_all_rows (array), &array->row_labels, error)
      || !read_labels (genome, is_old ? "genes" : "features/id", plt_array_n_all_rows (array),
                       &identifiers, error))
    return NULL;

  const bool has_types = types != NULL && g_strv_length (types) == plt_array_n_all_rows (array);
  const PltTenxFeatures features = { (const char *const *) identifiers,
                                     has_types ? (const char *const *) types : NULL };
  return plt_tenx_settle_features (load, array, features, error) ? g_steal_pointer (&array) : NULL;
}

static PltArray *
read_tenx_h5 (const PltArrayLoad *load, PltHdf5 *file, GError **error)
{
  g_auto (GStrv) genomes = list_genomes (file);

  if (genomes[0] == NULL)
    {
      plt_refuse_input (error,
                        _ ("this HDF5 file is neither AnnData nor a matrix from 10x Genomics. "
                           "Save the matrix as .h5ad, .npy or .npz."));
      return NULL;
    }

  const char *name = plt_choose_layer (load, (const char *const *) genomes, NULL, error);

  return name != NULL ? read_genome (load, (Genome){ file, name }, error) : NULL;
}

/* It takes any HDF5 file, so that the reader can say what the file lacks. */
const PltFormat plt_tenx_h5_format = {
  .name = N_ ("10x Genomics HDF5"),
  .yields = PLT_YIELDS_MATRIX,
  .options = { "layer", "feature-types" },
  .start = "^" PLT_HDF5_MAGIC,
  .extensions = "h5|h5ad",
  .read_hdf5_matrix = read_tenx_h5,
};
