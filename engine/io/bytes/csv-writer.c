#include "io/bytes/csv-writer.h"

#include "base/format.h"
#include "io/bytes/apostrophe.h"
#include "io/bytes/save.h"

struct PltCsvWriter
{
  PltDraft *draft;
  bool in_row;
};

PltCsvWriter *
plt_csv_writer_new (const char *path, GError **error)
{
  PltDraft *draft = plt_draft_new (path, error);

  if (draft == NULL)
    return NULL;

  PltCsvWriter *writer = g_new0 (PltCsvWriter, 1);
  writer->draft = draft;
  return writer;
}

void
plt_csv_writer_free (PltCsvWriter *writer)
{
  plt_draft_free (writer->draft);
  g_free (writer);
}

static void
put_field (PltCsvWriter *writer, const char *field)
{
  if (writer->in_row)
    plt_draft_write (writer->draft, ",", 1);
  plt_draft_write (writer->draft, field, strlen (field));
  writer->in_row = true;
}

/* Other programs may split at semicolons and tabs too, and take # for a comment. */
static bool
needs_quotes (const char *text)
{
  return strpbrk (text, ",;\t\"\r\n") != NULL || text[0] == '#';
}

void
plt_csv_writer_text (PltCsvWriter *writer, const char *text)
{
  g_autoptr (GString) field = g_string_new (text);

  if (plt_needs_apostrophe (text))
    g_string_prepend_c (field, '\'');
  if (needs_quotes (text))
    {
      g_string_replace (field, "\"", "\"\"", 0);
      g_string_prepend_c (field, '"');
      g_string_append_c (field, '"');
    }
  put_field (writer, field->str);
}

void
plt_csv_writer_number (PltCsvWriter *writer, double value)
{
  put_field (writer, plt_format_exact (value).text);
}

void
plt_csv_writer_end_row (PltCsvWriter *writer)
{
  plt_draft_write (writer->draft, "\n", 1);
  writer->in_row = false;
}

bool
plt_csv_writer_finish (PltCsvWriter *writer, GError **error)
{
  return plt_draft_commit (writer->draft, error);
}

static void
write_header (PltCsvWriter *writer, const PltMatrix *matrix)
{
  if (matrix->label_heading != NULL)
    plt_csv_writer_text (writer, matrix->label_heading);
  for (size_t column = 0; column < matrix->n_columns; column++)
    {
      if (matrix->column_names != NULL)
        plt_csv_writer_text (writer, matrix->column_names[column]);
      else
        plt_csv_writer_number (writer, (double) column + 1);
    }
  plt_csv_writer_end_row (writer);
}

bool
plt_csv_write_matrix (const PltMatrix *matrix, const char *path, GError **error)
{
  g_autoptr (PltCsvWriter) writer = plt_csv_writer_new (path, error);

  if (writer == NULL)
    return false;

  write_header (writer, matrix);
  for (size_t row = 0; row < matrix->n_rows; row++)
    {
      if (matrix->label_heading != NULL)
        plt_csv_writer_text (writer, plt_matrix_label (matrix, row));
      for (size_t column = 0; column < matrix->n_columns; column++)
        plt_csv_writer_number (writer, plt_matrix_row (matrix, row)[column]);
      plt_csv_writer_end_row (writer);
    }
  return plt_csv_writer_finish (writer, error);
}

bool
plt_csv_write_result (const PltMatrix *matrix, const char *folder, const char *stem, GError **error)
{
  g_autofree char *path = g_strdup_printf ("%s/%s.csv", folder, stem);

  return matrix == NULL || plt_csv_write_matrix (matrix, path, error);
}
