#include "runner.h"
#include "test.h"

#include <ftw.h>
#include <stdio.h>

static const char *root;
static const char *scratch;
static GPtrArray *kept_memory, *kept_objects;

static void *
keep (void *memory)
{
  g_ptr_array_add (kept_memory, memory);
  return memory;
}

void
plt_test_files_begin (void)
{
  kept_memory = g_ptr_array_new_with_free_func (g_free);
  kept_objects = g_ptr_array_new_with_free_func (g_object_unref);
  root = keep (g_dir_make_tmp ("plateau-test-XXXXXX", NULL));
  g_setenv ("XDG_DATA_HOME", root, true);
  g_unsetenv ("PLATEAU_HISTORY");
}

static int
remove_entry (const char *path, const struct stat *status, int type, struct FTW *place)
{
  return remove (path);
}

void
plt_test_files_end (void)
{
  nftw (root, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
  g_ptr_array_unref (kept_memory);
  g_ptr_array_unref (kept_objects);
}

void
plt_test_forget_scratch (void)
{
  scratch = NULL;
}

static const char *
path_under (const char *folder, const char *format, va_list arguments)
{
  g_autofree char *relative = g_strdup_vprintf (format, arguments);

  return keep (g_build_filename (folder, relative, NULL));
}

const char *
plt_test_path (const char *format, ...)
{
  va_list arguments;

  va_start (arguments, format);
  const char *path = path_under (g_getenv ("PLATEAU_TESTS") ?: "tests", format, arguments);
  va_end (arguments);
  return path;
}

const char *
plt_test_shared_path (const char *format, ...)
{
  const char *folder = g_getenv ("PLATEAU_SHARED") ?: plt_test_path ("../../shared");
  va_list arguments;

  va_start (arguments, format);
  const char *path = path_under (folder, format, arguments);
  va_end (arguments);
  return path;
}

const char *
plt_test_scratch_path (const char *name)
{
  if (scratch == NULL)
    scratch = g_mkdtemp (keep (g_build_filename (root, "XXXXXX", NULL)));
  return keep (g_build_filename (scratch, name, NULL));
}

const char *
plt_test_write (const char *name, const char *contents)
{
  const char *path = plt_test_scratch_path (name);
  g_autoptr (GError) error = NULL;

  g_file_set_contents (path, contents, -1, &error);
  plt_assert_no_error (error);
  return path;
}

const PltTestArray *
plt_test_array (const char *folder, const char *name)
{
  enum
  {
    PREAMBLE_BYTES = 10 /* Magic, version, and the header's length as 16 bits. */
  };
  PltTestArray *array = keep (g_new0 (PltTestArray, 1));
  g_autoptr (GError) error = NULL;
  char *bytes = NULL;
  size_t n_bytes = 0;

  g_file_get_contents (plt_test_path ("reference/%s/%s.npy", folder, name), &bytes, &n_bytes,
                       &error);
  plt_assert_no_error (error);
  keep (bytes);

  const size_t start = PREAMBLE_BYTES + (uint8_t) bytes[8] + 256 * (uint8_t) bytes[9];
  char *cursor = strchr (bytes + PREAMBLE_BYTES, '(') + 1;

  plt_assert_contains (bytes + PREAMBLE_BYTES, "'descr': '<f8', 'fortran_order': False");
  array->n_values = 1;
  while (g_ascii_isdigit (*cursor))
    {
      array->shape[array->n_dimensions] = g_ascii_strtoull (cursor, &cursor, 10);
      array->n_values *= array->shape[array->n_dimensions++];
      cursor += strspn (cursor, ", ");
    }
  ck_assert_uint_eq (n_bytes, start + array->n_values * sizeof (double));
  array->values = (double *) (bytes + start);
  return array;
}

JsonObject *
plt_test_case (const char *folder)
{
  JsonParser *parser = json_parser_new ();
  g_autoptr (GError) error = NULL;

  g_ptr_array_add (kept_objects, parser);
  json_parser_load_from_file (parser, plt_test_path ("reference/%s/case.json", folder), &error);
  plt_assert_no_error (error);
  return json_node_get_object (json_parser_get_root (parser));
}
