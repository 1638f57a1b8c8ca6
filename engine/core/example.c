/* The examples are compiled in, and unpacked as files so that a run reads them like any other. */
#include "core/kind.h"
#include "examples-resources.h"
#include "io/save.h"

#include <glib/gi18n.h>

#define EDITION_DIGITS 8

char *
plt_kind_unpack_example (const PltKind *kind, GError **error)
{
  g_autofree char *name = g_strconcat ("/plateau/examples/", kind->example.file, NULL);
  g_autoptr (GBytes) contents = g_resource_lookup_data (plt_examples_get_resource (), name,
                                                        G_RESOURCE_LOOKUP_FLAGS_NONE, error);
  if (contents == NULL)
    return NULL;

  /* A folder for each edition of the file, so that a later one does not change old runs' input. */
  g_autofree char *edition = g_compute_checksum_for_bytes (G_CHECKSUM_SHA256, contents);
  edition[EDITION_DIGITS] = '\0';

  g_autofree char *folder =
      g_build_filename (g_get_user_data_dir (), "plateau", "examples", edition, NULL);
  g_autofree char *path = g_build_filename (folder, kind->example.file, NULL);

  if (g_file_test (path, G_FILE_TEST_EXISTS)
      || (plt_make_folder (folder, error)
          && plt_save_file (path, g_bytes_get_data (contents, NULL), g_bytes_get_size (contents),
                            error)))
    return g_steal_pointer (&path);
  return NULL;
}

PltParams *
plt_kind_example_params (const PltKind *kind)
{
  PltParams *params = plt_params_new (kind);
  g_autoptr (GError) error = NULL;

  plt_params_set (params, "name", _ (kind->example.name), &error);
  for (const char *const *pair = kind->example.settings; pair != NULL && *pair != NULL; pair += 2)
    plt_params_set (params, pair[0], pair[1], &error);
  g_assert_no_error (error);
  return params;
}
