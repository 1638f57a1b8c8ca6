/* SciPy's .npz: a ZIP archive of .npy files, which are the parts of one sparse matrix. */
#include "io/bytes/reading.h"
#include "io/containers/array-file.h"
#include "io/matrix/reader.h"

#include <glib/gi18n.h>

#define SUFFIX ".npy"
#define MAX_FORMAT_BYTES 4096

static PltStream *
open_member (const PltArrayLoad *load, const char *name, GError **error)
{
  g_autofree char *member = g_strconcat (name, SUFFIX, NULL);

  return plt_zip_open_member (load->path, member, load->reading->cancellable, error);
}

static PltNumbers *
open_part (const void *load, const char *name, GError **error)
{
  return plt_numbers_of_npy (open_member (load, name, error), error);
}

static bool
read_layout (const PltArrayLoad *load, PltSparseLayout *layout, GError **error)
{
  static const char *const names[] = {
    [PLT_SPARSE_CSR] = "csr", [PLT_SPARSE_CSC] = "csc", [PLT_SPARSE_COO] = "coo"
  };
  g_autoptr (PltStream) stream = open_member (load, "format", error);
  char bytes[MAX_FORMAT_BYTES];
  const ptrdiff_t n_bytes =
      stream != NULL ? plt_stream_read (stream, bytes, sizeof bytes, error) : -1;
  if (n_bytes < 0)
    return false;

  g_autoptr (GBytes) contents = g_bytes_new (bytes, n_bytes);
  g_autoptr (PltNpy) format = plt_npy_parse (contents, error);
  if (format == NULL)
    return false;
  for (*layout = 0; *layout < G_N_ELEMENTS (names); (*layout)++)
    if (plt_npy_is_text (format, names[*layout]))
      return true;
  return plt_refuse_input (error, _ ("the sparse matrix is not CSR, CSC or COO. Convert it with "
                                     "tocsr() and save it again."));
}

static PltArray *
read_sparse (const PltArrayLoad *load, GError **error)
{
  PltSparseFile file = { .open_part = open_part, .source = load };
  g_autoptr (PltNumbers) sides =
      read_layout (load, &file.layout, error) ? open_part (load, "shape", error) : NULL;
  g_autofree double *shape = sides != NULL ? plt_numbers_read_all (sides, error) : NULL;

  if (shape == NULL)
    return NULL;
  file.shape = shape;
  file.n_dimensions = sides->n_values;
  return plt_sparse_read (load, &file, error);
}

static bool
has_sparse_parts (const char *path, const PltReading *reading)
{
  g_auto (GStrv) members = plt_zip_list (path, NULL);
  const char *const *names = (const char *const *) members;

  return names != NULL && g_strv_contains (names, "format" SUFFIX)
         && g_strv_contains (names, "shape" SUFFIX);
}

const PltFormat plt_scipy_sparse_format = {
  .name = N_ ("SciPy sparse matrix"),
  .yields = PLT_YIELDS_MATRIX,
  .start = PLT_NPZ_START,
  .extensions = "npz",
  .matches_file = has_sparse_parts,
  .read_matrix = read_sparse,
};
