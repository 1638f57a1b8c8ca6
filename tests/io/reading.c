#include "reading.h"

#include "base/format.h"
#include "error.h"

#include <archive.h>
#include <archive_entry.h>
#include <locale.h>
#include <math.h>
#include <stdio.h>

PltReading
plt_test_reading (const PltKind *kind, const char *const *paths, const char *const *settings)
{
  static const PltParam *const no_tables[] = { NULL };
  static const PltKind bare_kind = { .key = "bare", .param_tables = no_tables };
  PltParams *params = plt_params_new (kind ?: &bare_kind);

  for (const char *const *pair = settings; pair != NULL && *pair != NULL; pair += 2)
    ck_assert_msg (plt_params_set (params, pair[0], pair[1], NULL), "--%s is refused", pair[0]);
  return (PltReading){ .paths = paths,
                       .params = params,
                       .notices = g_ptr_array_new_null_terminated (1, g_free, true) };
}

void
plt_test_reading_clear (PltReading *reading)
{
  plt_params_free ((PltParams *) reading->params);
  g_ptr_array_unref (reading->notices);
}

void
plt_assert_notice (const PltReading *reading, const char *part)
{
  g_autofree char *notices = g_strjoinv ("\n", (GStrv) reading->notices->pdata);

  if (part != NULL)
    plt_assert_contains (notices, part);
  else
    ck_assert_str_eq (notices, "");
}

void
plt_assert_refused (const GError *error, const char *part)
{
  ck_assert_msg (error != NULL, "not refused with “%s”", part);
  plt_assert_contains (error->message, part);
  ck_assert (g_error_matches (error, PLT_ERROR, PLT_ERROR_INPUT));
}

static char *
render_cell (const PltTable *table, size_t row, size_t column)
{
  const double value = table->columns[column].numbers[row];

  if (plt_table_column_is_text (table, column))
    return plt_table_cell_text (table, row, column);
  return g_strdup (plt_format_exact (value).text);
}

char *
plt_test_render_table (const PltTable *table)
{
  GString *text = g_string_new (NULL);

  for (size_t line = 0; line <= table->n_rows; line++)
    for (size_t column = table->n_label_columns; column < table->n_columns; column++)
      {
        g_autofree char *cell = line == 0 ? g_strdup (table->columns[column].name)
                                          : render_cell (table, line - 1, column);

        g_string_append (text, column > table->n_label_columns ? "|" : line > 0 ? "/" : "");
        g_string_append (text, cell);
      }
  return g_string_free (text, false);
}

static const char *
put (const char *name, const char *mode, const void *bytes, size_t n_bytes)
{
  const char *path = plt_test_scratch_path (name);
  FILE *file = fopen (path, mode);

  ck_assert_ptr_nonnull (file);
  ck_assert_uint_eq (fwrite (bytes, 1, n_bytes, file), n_bytes);
  fclose (file);
  return path;
}

const char *
plt_test_write_bytes (const char *name, const void *bytes, size_t n_bytes)
{
  return put (name, "w", bytes, n_bytes);
}

const char *
plt_test_append (const char *name, const char *text)
{
  return put (name, "a", text, strlen (text));
}

const char *
plt_test_write_packed (const char *name, const char *filter, const char *text)
{
  const char *path = plt_test_scratch_path (name);
  struct archive *archive = archive_write_new ();
  struct archive_entry *entry = archive_entry_new ();

  archive_entry_set_filetype (entry, AE_IFREG);
  archive_write_set_format_raw (archive);
  ck_assert_int_eq (archive_write_add_filter_by_name (archive, filter), ARCHIVE_OK);
  ck_assert_int_eq (archive_write_open_filename (archive, path), ARCHIVE_OK);
  archive_write_header (archive, entry);
  archive_write_data (archive, text, strlen (text));
  archive_entry_free (entry);
  archive_write_free (archive);
  return path;
}

const char *
plt_test_lack_of_arrow (void)
{
  g_autofree char *module =
      g_build_filename (g_getenv ("PLATEAU_MODULE_DIR") ?: ".", "plateau-arrow.so", NULL);

  return g_file_test (module, G_FILE_TEST_EXISTS) ? NULL : "built without Apache Arrow";
}

GByteArray *
plt_test_read_bytes (const char *path)
{
  char *bytes = NULL;
  size_t n_bytes = 0;

  ck_assert_msg (g_file_get_contents (path, &bytes, &n_bytes, NULL), "cannot read %s", path);
  return g_byte_array_new_take ((uint8_t *) bytes, n_bytes);
}

double
plt_test_draw (const PltChain *chain, const PltStoredColumn *stored, size_t draw)
{
  double value = 0;

  ck_assert (plt_stored_column_read (stored, chain->first + draw, 1, &value, NULL));
  return value;
}

PltTestMoments
plt_test_moments (const PltChains *chains, const char *name)
{
  double total = 0, squared_weights = 0, sum = 0, squares = 0;
  size_t i = 0;

  while (i < chains->n_variables && !g_str_equal (chains->variables[i].name, name))
    i++;
  ck_assert_msg (i < chains->n_variables, "no variable is called %s", name);
  for (const PltChain *chain = chains->chains; chain < chains->chains + chains->n_chains; chain++)
    for (size_t draw = 0; draw < chain->n_draws; draw++)
      {
        const double value = plt_test_draw (chain, chain->draws[i], draw);
        const double weight =
            chain->weights != NULL ? plt_test_draw (chain, chain->weights, draw) : 1;

        total += weight;
        squared_weights += weight * weight;
        sum += weight * value;
        squares += weight * value * value;
      }
  return (PltTestMoments){ sum / total, sqrt (squares / total - pow (sum / total, 2)),
                           total * total / squared_weights };
}

char *
plt_test_render_chains (const PltChains *chains)
{
  GString *text = g_string_new (NULL);

  for (size_t i = 0; i < chains->n_variables; i++)
    g_string_append_printf (text, i > 0 ? "|%s" : "%s", chains->variables[i].name);
  for (const PltChain *chain = chains->chains; chain < chains->chains + chains->n_chains; chain++)
    for (size_t i = 0; i < chains->n_variables; i++)
      for (size_t draw = 0; draw < chain->n_draws; draw++)
        {
          g_string_append_c (text, draw > 0 ? ' ' : i > 0 ? '|' : '/');
          g_string_append (text,
                           plt_format_exact (plt_test_draw (chain, chain->draws[i], draw)).text);
        }
  return g_string_free (text, false);
}

/* Compiles a locale that has nothing but a decimal comma, so that none need be installed. */
void
plt_test_enter_comma_locale (void)
{
  const char *source = plt_test_write ("source", "LC_NUMERIC\ndecimal_point \",\"\nthousands_sep "
                                                 "\".\"\ngrouping 3;3\nEND LC_NUMERIC\n");
  const char *const *command =
      PLT_LIST ("localedef", "--force", "-i", source, plt_test_scratch_path ("comma"));

  ck_assert (g_spawn_sync (NULL, (GStrv) command, NULL,
                           G_SPAWN_SEARCH_PATH | G_SPAWN_STDERR_TO_DEV_NULL, NULL, NULL, NULL, NULL,
                           NULL, NULL));
  g_setenv ("LOCPATH", plt_test_scratch_path ("."), true);
  ck_assert_ptr_nonnull (setlocale (LC_NUMERIC, "comma"));
  ck_assert_str_eq (localeconv ()->decimal_point, ",");
}
