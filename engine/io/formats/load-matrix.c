#include "io/bytes/file.h"
#include "io/bytes/reading.h"
#include "io/formats/load.h"
#include "io/matrix/format.h"

#include <glib/gi18n.h>

#define PEEK_BYTES 256

typedef PltArray *(*Loader) (const PltArrayLoad *load, GError **error);

static PltArray *
load_npy (const PltArrayLoad *load, GError **error)
{
  g_autoptr (PltNumbers) numbers = plt_numbers_of_npy (
      plt_stream_open (load->path, 0, load->reading->cancellable, error), error);

  return numbers != NULL ? plt_dense_read (load, numbers, error) : NULL;
}

static PltArray *
load_hdf5 (const PltArrayLoad *load, GError **error)
{
  g_autoptr (PltHdf5) file = plt_hdf5_open (load->path, load->reading->cancellable, error);

  if (file == NULL)
    return NULL;
  return plt_hdf5_inspect (file, "obs", NULL).type != PLT_HDF5_ABSENT
             ? plt_h5ad_read (load, file, error)
             : plt_tenx_h5_read (load, file, error);
}

static const struct
{
  const char *start, *extension; /* Patterns of the first bytes and of the name. */
  Loader load;
} formats[] = {
  { "^(\xef\xbb\xbf)?\\s*%+ *MatrixMarket", "mtx", plt_tenx_load },
  { "^" PLT_NPY_MAGIC, "npy", load_npy },
  { "^PK\3\4.{26}[^/]+\\.npy", "npz", plt_npz_load },
  { "^" PLT_HDF5_MAGIC, "h5|h5ad", load_hdf5 },
};

static bool
matches (const char *pattern, const char *bytes, size_t n_bytes)
{
  g_autoptr (GRegex) regex =
      g_regex_new (pattern, G_REGEX_RAW | G_REGEX_DOTALL | G_REGEX_CASELESS, 0, NULL);

  return n_bytes > 0 && g_regex_match_full (regex, bytes, (gssize) n_bytes, 0, 0, NULL, NULL);
}

/* The name counts too, so that a damaged file is refused by the reader that it was meant for. */
static Loader
find_loader (const char *path)
{
  if (g_file_test (path, G_FILE_TEST_IS_DIR))
    return plt_tenx_load;

  g_autoptr (GBytes) start = plt_file_load_part (path, 0, PEEK_BYTES, NULL, NULL);

  for (size_t i = 0; start != NULL && i < G_N_ELEMENTS (formats); i++)
    if (matches (formats[i].start, g_bytes_get_data (start, NULL), g_bytes_get_size (start)))
      return formats[i].load;
  for (size_t i = 0; i < G_N_ELEMENTS (formats); i++)
    {
      g_autofree char *name =
          g_strdup_printf ("\\.(%s)(\\.(gz|bz2|xz|zst))?$", formats[i].extension);

      if (matches (name, path, strlen (path)))
        return formats[i].load;
    }
  return NULL;
}

bool
plt_array_recognises (const char *path)
{
  return find_loader (path) != NULL;
}

PltArray *
plt_array_load (const char *path, const PltReading *reading, PltArrayWish wish, GError **error)
{
  g_autofree char *name = g_filename_display_basename (path);
  const PltArrayLoad load = { path, name, plt_params_text (reading->params, "layer"), reading,
                              wish };
  const Loader loader = find_loader (path);
  PltArray *array = loader != NULL ? loader (&load, error) : NULL;

  if (loader == NULL)
    plt_refuse_input (error, _ ("this is not a matrix file. Check that it is the right one."));
  if (array == NULL)
    g_prefix_error (error, "%s: ", name);
  return array;
}
