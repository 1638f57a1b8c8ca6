/* The examples are compiled in, and unpacked as files so that a run reads them like any other. */
#include "base/paths.h"
#include "examples-resources.h"
#include "io/bytes/save.h"
#include "run/kind.h"

#include <glib/gi18n.h>

#define EDITION_DIGITS 8

static GBytes *
contents_of (const char *file)
{
  g_autofree char *name = g_strconcat ("/plateau/examples/", file, NULL);
  GBytes *contents = g_resource_lookup_data (plt_examples_get_resource (), name,
                                             G_RESOURCE_LOOKUP_FLAGS_NONE, NULL);

  g_assert (contents != NULL);
  return contents;
}

/* A folder for each edition of the file, so that a later one does not change old runs' input. */
static char *
path_of (const char *file)
{
  g_autoptr (GBytes) contents = contents_of (file);
  g_autofree char *edition = g_compute_checksum_for_bytes (G_CHECKSUM_SHA256, contents);
  g_autofree char *examples = plt_examples_folder ();

  edition[EDITION_DIGITS] = '\0';
  return g_build_filename (examples, edition, file, NULL);
}

static bool
unpack (const char *file, GError **error)
{
  g_autoptr (GBytes) contents = contents_of (file);
  g_autofree char *path = path_of (file);
  g_autofree char *folder = g_path_get_dirname (path);

  return g_file_test (path, G_FILE_TEST_EXISTS)
         || (plt_make_folder (folder, error)
             && plt_save_file (path, g_bytes_get_data (contents, NULL), g_bytes_get_size (contents),
                               error));
}

static bool
names_file (const PltParams *params, const char *key)
{
  return plt_params_find (params, key)->type == PLT_PARAM_FILE;
}

char *
plt_example_unpack (const PltKind *kind, const PltExample *example, GError **error)
{
  g_autoptr (PltParams) params = plt_params_new (kind);

  for (const char *const *pair = example->settings; pair != NULL && *pair != NULL; pair += 2)
    if (names_file (params, pair[0]) && !unpack (pair[1], error))
      return NULL;
  return unpack (example->file, error) ? path_of (example->file) : NULL;
}

PltParams *
plt_example_params (const PltKind *kind, const PltExample *example)
{
  PltParams *params = plt_params_new (kind);
  g_autoptr (GError) error = NULL;

  plt_params_set (params, "name", _ (example->name), &error);
  for (const char *const *pair = example->settings; pair != NULL && *pair != NULL; pair += 2)
    {
      g_autofree char *text = names_file (params, pair[0]) ? path_of (pair[1]) : g_strdup (pair[1]);

      plt_params_set (params, pair[0], text, &error);
    }
  g_assert_no_error (error);
  return params;
}
