/* The folders of 10x Genomics: matrix.mtx has features for rows and barcodes for columns, named a
 * line each in features.tsv (once genes.tsv) and barcodes.tsv. Any of them may be compressed, and
 * archives put the same prefix on all three. */
#include "io/bytes/reading.h"
#include "io/bytes/text.h"
#include "io/matrix/tenx-features.h"
#include "io/table/split.h"

#include <glib/gi18n.h>

#define MATRIX_NAME "matrix.mtx"

static const char *const compressions[] = { "", ".gz", ".bz2", ".xz", ".zst" };

/* The first three cells of each line of a file. A line of one cell has it for the second too. */
typedef struct
{
  GStrv first, second, third;
} Labels;

static void
labels_clear (Labels *labels)
{
  g_strfreev (labels->first);
  g_strfreev (labels->second);
  g_strfreev (labels->third);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Labels, labels_clear)

/* Returns: (transfer full): what comes before the usual name of a matrix, or NULL if it has
 * another. */
static char *
find_prefix (const char *path)
{
  const char *name = g_strrstr (path, MATRIX_NAME);

  for (size_t i = 0; name != NULL && i < G_N_ELEMENTS (compressions); i++)
    if (g_str_equal (name + strlen (MATRIX_NAME), compressions[i]))
      return g_strndup (path, name - path);
  return NULL;
}

static char *
find_file (const char *prefix, const char *name)
{
  for (size_t i = 0; i < G_N_ELEMENTS (compressions); i++)
    {
      g_autofree char *path = g_strconcat (prefix, name, compressions[i], NULL);

      if (g_file_test (path, G_FILE_TEST_EXISTS))
        return g_steal_pointer (&path);
    }
  return NULL;
}

static char *
find_matrix (const char *folder, GError **error)
{
  g_autoptr (GDir) listing = g_dir_open (folder, 0, NULL);
  g_autoptr (GHashTable) prefixes = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  char *prefix = NULL;

  for (const char *name; listing != NULL && (name = g_dir_read_name (listing)) != NULL;)
    {
      g_autofree char *path = g_build_filename (folder, name, NULL);
      char *found = name[0] != '.' ? find_prefix (path) : NULL;

      if (found != NULL)
        g_hash_table_add (prefixes, prefix = found);
    }

  char *matrix = g_hash_table_size (prefixes) == 1 ? find_file (prefix, MATRIX_NAME) : NULL;

  if (matrix == NULL)
    plt_refuse_input (error,
                      g_hash_table_size (prefixes) > 1
                          ? _ ("this folder has several matrices. Choose one of them.")
                          : _ ("this folder has no matrix.mtx. Choose a file inside it, or the "
                               "folder where Cell Ranger put the matrix."));
  return matrix;
}

/* A tab, unless a spreadsheet has saved the file. */
static char
choose_delimiter (const PltText *text)
{
  const char first = text->bytes[strcspn (text->bytes, ",;\n")];

  return (first == ',' || first == ';') && strchr (text->bytes, '\t') == NULL ? first : '\t';
}

static void
split_labels (const PltText *text, Labels *labels)
{
  g_autoptr (GStrvBuilder) first = g_strv_builder_new ();
  g_autoptr (GStrvBuilder) second = g_strv_builder_new ();
  g_autoptr (GStrvBuilder) third = g_strv_builder_new ();
  const char delimiter = choose_delimiter (text);

  for (const char *line = text->bytes; *line != '\0'; line = strchr (line, '\n') + 1)
    {
      g_autofree char *identifier = plt_cell_text (plt_cell_at (line, delimiter, 0));
      g_autofree char *symbol = plt_cell_text (plt_cell_at (line, delimiter, 1));
      g_autofree char *type = plt_cell_text (plt_cell_at (line, delimiter, 2));

      if (identifier[0] == '\0' && symbol[0] == '\0')
        continue;
      g_strv_builder_add (first, identifier);
      g_strv_builder_add (second, symbol[0] != '\0' ? symbol : identifier);
      g_strv_builder_add (third, type);
    }
  *labels = (Labels){ g_strv_builder_end (first), g_strv_builder_end (second),
                      g_strv_builder_end (third) };
}

/* Leaves @labels empty if @path is NULL. */
static bool
read_labels (const PltReading *reading, const char *path, size_t n_labels, Labels *labels,
             GError **error)
{
  g_auto (PltText) text = { 0 };

  if (path == NULL)
    return true;
  if (plt_text_load (&text, path, plt_reading_encoding (reading), reading->cancellable, error))
    {
      split_labels (&text, labels);
      if (g_strv_length (labels->first) == n_labels)
        return true;
      plt_refuse_input (
          error,
          _ ("there are %u labels, but the matrix needs %zu. Give a line to each, with "
             "no header; or move this file away to go without."),
          g_strv_length (labels->first), n_labels);
    }

  g_autofree char *name = g_filename_display_basename (path);

  g_prefix_error (error, "%s: ", name);
  return false;
}

static bool
add_labels (const PltArrayLoad *load, const char *prefix, PltArray *array, GError **error)
{
  const PltReading *reading = load->reading;
  g_autofree char *features_path =
      find_file (prefix, "features.tsv") ?: find_file (prefix, "genes.tsv");
  g_autofree char *barcodes_path = find_file (prefix, "barcodes.tsv");
  g_auto (Labels) features = { 0 };
  g_auto (Labels) barcodes = { 0 };

  if (!read_labels (reading, features_path, array->n_rows, &features, error)
      || !read_labels (reading, barcodes_path, array->n_columns, &barcodes, error))
    return false;
  array->row_labels = g_steal_pointer (&features.second);
  array->column_labels = g_steal_pointer (&barcodes.first);
  return array->row_labels == NULL
         || plt_tenx_settle_features (load, array,
                                      (PltTenxFeatures){ (const char *const *) features.first,
                                                         (const char *const *) features.third },
                                      error);
}

/* Takes a folder or a Matrix Market file, and adds the labels that lie beside the matrix. */
static PltArray *
read_with_labels (const PltArrayLoad *load, GError **error)
{
  const bool is_folder = g_file_test (load->path, G_FILE_TEST_IS_DIR);
  g_autofree char *path = is_folder ? find_matrix (load->path, error) : g_strdup (load->path);

  if (path == NULL)
    return NULL;

  g_autofree char *name = g_filename_display_basename (path);
  g_autofree char *prefix = find_prefix (path);
  g_autoptr (PltArray) array =
      plt_mtx_load (&(PltArrayLoad){ path, name, NULL, load->reading, load->wish }, error);

  if (array == NULL && is_folder)
    g_prefix_error (error, "%s: ", name);
  if (array == NULL || (prefix != NULL && !add_labels (load, prefix, array, error)))
    return NULL;
  return g_steal_pointer (&array);
}

static bool
names_folder (const char *path, const PltReading *reading)
{
  return g_file_test (path, G_FILE_TEST_IS_DIR);
}

const PltFormat plt_tenx_folder_format = {
  .name = N_ ("10x Genomics folder"),
  .yields = PLT_YIELDS_MATRIX,
  .is_general = true,
  .options = { "feature-types" },
  .matches_file = names_folder,
  .read_matrix = read_with_labels,
};

const PltFormat plt_mtx_format = {
  .name = N_ ("Matrix Market"),
  .yields = PLT_YIELDS_MATRIX,
  .start = "(?i)^(\xef\xbb\xbf)?\\s*%+ *MatrixMarket",
  .extensions = "mtx",
  .read_matrix = read_with_labels,
};
