/* NumPy's .npz: a ZIP archive of .npy files. They are the parts of one sparse matrix if SciPy wrote
 * it, and otherwise arrays in their own right. */
#include "io/array-formats.h"
#include "io/file.h"
#include "io/input.h"
#include "io/sparse.h"

#include <archive.h>
#include <archive_entry.h>
#include <glib/gi18n.h>

#define SUFFIX ".npy"
#define STEP_BYTES ((size_t) 1 << 24) /* Read between two looks at the cancellable. */

typedef struct archive Archive;
G_DEFINE_AUTOPTR_CLEANUP_FUNC (Archive, archive_read_free)

typedef struct
{
  GBytes *contents;
  GCancellable *cancellable;
} Npz;

static void *
refuse_damaged (GError **error)
{
  plt_refuse_input (error, _ ("this is not an .npz archive, or it is damaged or cut short. Copy or "
                              "save it again."));
  return NULL;
}

/* Returns: (transfer full): the archive before its first member, or NULL. */
static Archive *
open_archive (const Npz *npz, GError **error)
{
  g_autoptr (Archive) archive = archive_read_new ();

  archive_read_support_format_zip_seekable (archive);
  if (archive_read_open_memory (archive, g_bytes_get_data (npz->contents, NULL),
                                g_bytes_get_size (npz->contents))
      != ARCHIVE_OK)
    return refuse_damaged (error);
  return g_steal_pointer (&archive);
}

/* Returns: (transfer full): the name of the next array, or NULL after the last. */
static char *
next_member (Archive *archive, size_t *n_bytes)
{
  struct archive_entry *entry = NULL;

  for (int status; (status = archive_read_next_header (archive, &entry)) == ARCHIVE_OK
                   || status == ARCHIVE_WARN;)
    {
      const char *path = archive_entry_pathname (entry) ?: "";

      *n_bytes = (size_t) archive_entry_size (entry);
      if (g_str_has_suffix (path, SUFFIX))
        return g_utf8_make_valid (path, (gssize) (strlen (path) - strlen (SUFFIX)));
    }
  return NULL;
}

static GStrv
list_members (const Npz *npz, GError **error)
{
  g_autoptr (Archive) archive = open_archive (npz, error);
  g_autoptr (GStrvBuilder) names = g_strv_builder_new ();
  size_t n_bytes = 0;

  if (archive == NULL)
    return NULL;
  for (char *name; (name = next_member (archive, &n_bytes)) != NULL; g_free (name))
    g_strv_builder_add (names, name);
  return g_strv_builder_end (names);
}

static PltNpy *
unpack (const Npz *npz, Archive *archive, size_t n_bytes, GError **error)
{
  /* Asking for a byte too many reaches the member's end, where its checksum is tested. */
  g_autofree char *bytes = plt_input_realloc (NULL, MAX (n_bytes, n_bytes + 1), 1, error);
  size_t n_done = 0;

  if (bytes == NULL)
    return NULL;
  for (la_ssize_t n_read = 1; n_read > 0; n_done += (size_t) n_read)
    {
      if (g_cancellable_set_error_if_cancelled (npz->cancellable, error))
        return NULL;
      n_read = archive_read_data (archive, bytes + n_done, MIN (n_bytes + 1 - n_done, STEP_BYTES));
      if (n_read < 0)
        return refuse_damaged (error);
    }

  g_autoptr (GBytes) contents = g_bytes_new_take (g_steal_pointer (&bytes), n_done);

  return plt_npy_parse (contents, error);
}

static PltNpy *
read_member (const Npz *npz, const char *wanted, GError **error)
{
  g_autoptr (Archive) archive = open_archive (npz, error);
  size_t n_bytes = 0;

  while (archive != NULL)
    {
      g_autofree char *name = next_member (archive, &n_bytes);

      if (name == NULL)
        return refuse_damaged (error);
      if (g_str_equal (name, wanted))
        return unpack (npz, archive, n_bytes, error);
    }
  return NULL;
}

static double *
read_part (void *npz, const char *name, size_t *n_values, GError **error)
{
  g_autoptr (PltNpy) npy = read_member (npz, name, error);

  if (npy == NULL)
    return NULL;
  *n_values = npy->n_values;
  return plt_npy_numbers (npy, error);
}

static PltArray *
read_sparse (Npz *npz, GError **error)
{
  static const char *const layouts[] = {
    [PLT_SPARSE_CSR] = "csr", [PLT_SPARSE_CSC] = "csc", [PLT_SPARSE_COO] = "coo"
  };
  g_autoptr (PltNpy) format = read_member (npz, "format", error);

  if (format == NULL)
    return NULL;
  for (PltSparseLayout layout = 0; layout < G_N_ELEMENTS (layouts); layout++)
    if (plt_npy_is_text (format, layouts[layout]))
      return plt_sparse_read (layout, read_part, npz, error);
  plt_refuse_input (error,
                    _ ("the sparse matrix is not CSR, CSC or COO. Convert it with tocsr() and "
                       "save it again."));
  return NULL;
}

PltArray *
plt_npz_load (const PltArrayLoad *load, GError **error)
{
  g_autoptr (GBytes) contents = plt_file_load (load->path, load->reading->cancellable, error);
  Npz npz = { contents, load->reading->cancellable };
  g_auto (GStrv) members = contents != NULL ? list_members (&npz, error) : NULL;
  const char *const *names = (const char *const *) members;

  if (names == NULL)
    return NULL;
  if (g_strv_contains (names, "format") && g_strv_contains (names, "shape"))
    return read_sparse (&npz, error);

  const char *name = plt_choose_layer (load, names, NULL, error);
  g_autoptr (PltNpy) npy = name != NULL ? read_member (&npz, name, error) : NULL;

  return npy != NULL ? plt_array_from_npy (npy, error) : NULL;
}
