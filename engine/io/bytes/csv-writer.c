#include "io/bytes/csv-writer.h"

#include "base/format.h"
#include "io/bytes/apostrophe.h"
#include "io/bytes/save.h"

/* A block is about a millisecond of formatting. */
#define BLOCK_NUMBERS 8192
#define BLOCK_BYTES (256 << 10)
#define MAX_BLOCKS 64
#define NUMBER_PLACE '\0'

/* Consecutive fields. Finding a number's digits is most of the work, so it is put off. */
typedef struct
{
  GString *text; /* Until it is formatted, it has NUMBER_PLACE for each of the numbers. */
  size_t n_numbers;
  double numbers[BLOCK_NUMBERS];
} Block;

struct PltCsvWriter
{
  PltDraft *draft;
  bool in_row;
  Block *open;               /* Takes the next field. */
  Block *closed[MAX_BLOCKS]; /* Each belongs to its task until the tasks have been waited for. */
  size_t n_closed;
};

static Block *
block_new (void)
{
  Block *block = g_new0 (Block, 1);

  block->text = g_string_new (NULL);
  return block;
}

static void
block_free (Block *block)
{
  g_string_free (block->text, true);
  g_free (block);
}

static void
format_block (Block *block)
{
  g_autoptr (GString) pattern = block->text;
  const double *value = block->numbers;

  block->text = g_string_sized_new (pattern->len + block->n_numbers * sizeof (PltNumberText));

  char *end = block->text->str;
  for (size_t i = 0; i < pattern->len; i++)
    if (pattern->str[i] == NUMBER_PLACE)
      end = stpcpy (end, plt_format_exact (*value++).text);
    else
      *end++ = pattern->str[i];
  g_string_set_size (block->text, (size_t) (end - block->text->str));
}

static void
write_closed_blocks (PltCsvWriter *writer)
{
#pragma omp taskwait
  for (size_t i = 0; i < writer->n_closed; i++)
    {
      plt_draft_write (writer->draft, writer->closed[i]->text->str, writer->closed[i]->text->len);
      block_free (writer->closed[i]);
    }
  writer->n_closed = 0;
}

static void
close_block (PltCsvWriter *writer)
{
  Block *block = writer->closed[writer->n_closed++] = writer->open;

#pragma omp task firstprivate(block)
  format_block (block);

  writer->open = block_new ();
  if (writer->n_closed == MAX_BLOCKS)
    write_closed_blocks (writer);
}

PltCsvWriter *
plt_csv_writer_new (const char *path, GError **error)
{
  PltDraft *draft = plt_draft_new (path, error);

  if (draft == NULL)
    return NULL;

  PltCsvWriter *writer = g_new0 (PltCsvWriter, 1);
  writer->draft = draft;
  writer->open = block_new ();
  return writer;
}

void
plt_csv_writer_free (PltCsvWriter *writer)
{
  write_closed_blocks (writer);
  block_free (writer->open);
  plt_draft_free (writer->draft);
  g_free (writer);
}

/* Returns: the block to add the field to. */
static Block *
begin_field (PltCsvWriter *writer)
{
  if (writer->open->n_numbers == BLOCK_NUMBERS || writer->open->text->len >= BLOCK_BYTES)
    close_block (writer);
  if (writer->in_row)
    g_string_append_c (writer->open->text, ',');
  writer->in_row = true;
  return writer->open;
}

/* Other programs may split at semicolons and tabs too, and take # for a comment. */
static bool
needs_quotes (const char *text)
{
  return strpbrk (text, ",;\t\"\r\n") != NULL || text[0] == '#';
}

char *
plt_csv_field (const char *text)
{
  GString *field = g_string_new (text);

  if (plt_needs_apostrophe (text))
    g_string_prepend_c (field, '\'');
  if (needs_quotes (text))
    {
      g_string_replace (field, "\"", "\"\"", 0);
      g_string_prepend_c (field, '"');
      g_string_append_c (field, '"');
    }
  return g_string_free (field, false);
}

void
plt_csv_writer_text (PltCsvWriter *writer, const char *text)
{
  g_autofree char *field = plt_csv_field (text);

  g_string_append (begin_field (writer)->text, field);
}

void
plt_csv_writer_number (PltCsvWriter *writer, double value)
{
  Block *block = begin_field (writer);

  block->numbers[block->n_numbers++] = value;
  g_string_append_c (block->text, NUMBER_PLACE);
}

void
plt_csv_writer_end_row (PltCsvWriter *writer)
{
  g_string_append_c (writer->open->text, '\n');
  writer->in_row = false;
}

bool
plt_csv_writer_finish (PltCsvWriter *writer, GError **error)
{
  close_block (writer);
  write_closed_blocks (writer);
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
