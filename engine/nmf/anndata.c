/* The layout is that of anndata's "On-disk format", from its version 0.8 on. */
#include "nmf/anndata.h"

#include "io/bytes/save.h"
#include "io/containers/hdf5-writer.h"
#include "nmf/annotations.h"
#include "nmf/results.h"
#include "nmf/text-tables.h"

#include <glib/gi18n.h>

#define FILE_NAME "result.h5ad"
#define INDEX "_index"

static void
mark (PltHdf5Writer *writer, const char *path, const char *encoding)
{
  const bool is_first_version = g_str_equal (encoding, "anndata") || g_str_equal (encoding, "dict");

  plt_hdf5_write_text (writer, path, "encoding-type", encoding);
  plt_hdf5_write_text (writer, path, "encoding-version", is_first_version ? "0.1.0" : "0.2.0");
}

static void
write_group (PltHdf5Writer *writer, const char *path, const char *encoding)
{
  plt_hdf5_write_group (writer, path);
  mark (writer, path, encoding);
}

static void
write_texts (PltHdf5Writer *writer, const char *group, const char *name, const void *texts,
             size_t n)
{
  g_autofree char *path = g_strjoin ("/", group, name, NULL);

  plt_hdf5_write_texts (writer, path, NULL, texts, n);
  mark (writer, path, "string-array");
}

static void
write_array (PltHdf5Writer *writer, const char *path, const double *values, size_t n_rows,
             size_t n_columns)
{
  plt_hdf5_write_numbers (writer, path, values, n_rows, n_columns);
  mark (writer, path, "array");
}

static void
write_frame (PltHdf5Writer *writer, const char *path, const void *labels, size_t n_labels,
             const GPtrArray *columns)
{
  write_group (writer, path, "dataframe");
  plt_hdf5_write_text (writer, path, INDEX, INDEX);
  plt_hdf5_write_texts (writer, path, "column-order", (const char *const *) columns->pdata,
                        columns->len);
  write_texts (writer, path, INDEX, labels, n_labels);
}

static void
write_annotation (PltHdf5Writer *writer, const PltRun *run, size_t index, const char *name)
{
  const double *row = plt_matrix_row (plt_run_matrix (run, PLT_NMF_ANNOTATIONS), index);
  const PltMatrix *values = plt_run_matrix (run, PLT_NMF_ANNOTATION_VALUES);
  g_autofree char *path = g_strconcat ("obs/", name, NULL);

  if (row[PLT_NMF_IS_TEXT] == 0)
    {
      write_array (writer, path, plt_matrix_row (values, index), values->n_columns, 0);
      return;
    }

  const PltMatrix *levels = plt_run_matrix (run, PLT_NMF_LEVELS);
  const size_t n_levels = (size_t) row[PLT_NMF_N_LEVELS];
  g_autofree char *codes_path = g_strconcat (path, "/codes", NULL);
  g_autofree double *codes = g_new (double, values->n_columns);

  for (size_t j = 0; j < values->n_columns; j++)
    codes[j] = fmax (plt_matrix_row (values, index)[j], -1);
  write_group (writer, path, "categorical");
  plt_hdf5_write_truth (writer, path, "ordered", false);
  write_texts (writer, path, "categories",
               n_levels > 0 ? levels->row_labels->pdata + (size_t) row[PLT_NMF_FIRST_LEVEL] : NULL,
               n_levels);
  plt_hdf5_write_integers (writer, codes_path, codes, values->n_columns);
  mark (writer, codes_path, "array");
}

/* Returns: (transfer full): the annotations' names, as names in an HDF5 group can be. */
static GPtrArray *
name_columns (const PltMatrix *annotations)
{
  GPtrArray *names = g_ptr_array_new_with_free_func (g_free);

  for (size_t i = 0; annotations != NULL && i < annotations->n_rows; i++)
    {
      GString *name = g_string_new (plt_matrix_label (annotations, i));

      g_strdelimit (name->str, "/", '_');
      while (g_strv_contains ((const char *const[]){ "", ".", INDEX, NULL }, name->str)
             || g_ptr_array_find_with_equal_func (names, name->str, g_str_equal, NULL))
        g_string_append_c (name, '_');
      g_ptr_array_add (names, g_string_free (name, false));
    }
  return names;
}

static GBytes *
encode (const PltRun *run, size_t rank)
{
  const PltMatrix *w = plt_nmf_result (run, PLT_NMF_FACTOR_W, rank);
  const PltMatrix *h = plt_nmf_result (run, PLT_NMF_FACTOR_H, rank);
  g_autoptr (GPtrArray) columns = name_columns (plt_run_matrix (run, PLT_NMF_ANNOTATIONS));
  g_autoptr (GPtrArray) no_columns = g_ptr_array_new ();
  g_autofree double *usages = g_new (double, rank * h->n_columns);
  g_autofree const char **names = g_new (const char *, rank);
  PltHdf5Writer *writer = plt_hdf5_writer_new ();

  plt_nmf_transpose_dense (usages, h->values, rank, h->n_columns);
  for (size_t k = 0; k < rank; k++)
    names[k] = plt_nmf_shown_name (run, rank, k);
  mark (writer, "/", "anndata");
  write_frame (writer, "obs", h->column_names, h->n_columns, columns);
  for (size_t i = 0; i < columns->len; i++)
    write_annotation (writer, run, i, columns->pdata[i]);
  write_frame (writer, "var", w->row_labels->pdata, w->n_rows, no_columns);
  write_group (writer, "obsm", "dict");
  write_array (writer, "obsm/X_nmf", usages, h->n_columns, rank);
  write_group (writer, "varm", "dict");
  write_array (writer, "varm/nmf", w->values, w->n_rows, rank);
  write_group (writer, "uns", "dict");
  write_texts (writer, "uns", "nmf_components", names, rank);
  return plt_hdf5_writer_finish (writer);
}

bool
plt_nmf_write_anndata (const PltRun *run, size_t rank, const char *folder, GError **error)
{
  if (plt_run_file (run, PLT_NMF_FROM_ANNDATA) == NULL)
    return true;

  g_autoptr (GBytes) contents = encode (run, rank);
  return contents != NULL
             ? plt_save_result (contents, folder, FILE_NAME, error)
             : plt_refuse_output (FILE_NAME, _ ("there is not enough memory to build it"), error);
}
