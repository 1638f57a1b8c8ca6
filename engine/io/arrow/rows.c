#include "io/arrow/rows.h"

#include <glib/gi18n.h>
#include <math.h>

struct PltArrowRows
{
  PltLeRobot set; /* It has no paths for a file by itself. */
  GPtrArray *paths;
  size_t *ends; /* For each file, how many rows there are up to its end. */
  size_t n_read;

  /* The file that is open. */
  size_t file;
  PltArrowHandle handle;
  PltArrowLayout layout;
  size_t next_group, n_rows_in_group, n_read_in_group;
};

bool
plt_arrow_recognises (const char *path)
{
  return plt_is_parquet (path) || plt_is_feather (path) || plt_is_lerobot (path);
}

static bool
name_file (const PltArrowRows *rows, GError **error)
{
  g_autofree char *name = g_filename_display_basename (rows->paths->pdata[rows->file]);

  if (rows->paths->len > 1)
    g_prefix_error (error, "%s: ", name);
  return false;
}

static bool
have_same_names (const GPtrArray *a, const GPtrArray *b)
{
  for (size_t i = 0; i < a->len && a->len == b->len; i++)
    if (!g_str_equal (a->pdata[i], b->pdata[i]))
      return false;
  return a->len == b->len;
}

static bool
open_file (PltArrowRows *rows, size_t file, GError **error)
{
  plt_arrow_clear (&rows->handle);
  rows->file = file;
  rows->next_group = rows->n_rows_in_group = rows->n_read_in_group = 0;
  if (!plt_arrow_open (&rows->handle, rows->paths->pdata[file], error))
    return false;

  g_auto (PltArrowLayout) before = rows->layout;
  rows->layout = plt_arrow_lay_out (rows->handle.contents, &rows->set);
  if (before.names != NULL && !have_same_names (before.names, rows->layout.names))
    return plt_refuse_input (error, _ ("its columns are not those of the files before it. Keep "
                                       "each data set in a folder of its own."));
  return rows->handle.contents->n_rows
             <= rows->handle.max_bytes / sizeof (double) / MAX (rows->layout.names->len, 1)
         || plt_arrow_refuse (&(PltArrowFailure){ .cause = PLT_ARROW_TOO_LARGE }, error);
}

/* Moves on to a row group that has rows yet to be read. */
static bool
find_unread_rows (PltArrowRows *rows, GError **error)
{
  PltArrowFailure failure = { .cause = PLT_ARROW_DAMAGED, .detail = "rows are missing" };

  while (rows->n_read_in_group == rows->n_rows_in_group && plt_arrow_rows_count_rest (rows) > 0)
    {
      const PltArrowHandle *handle = &rows->handle;

      rows->n_read_in_group = 0;
      if (rows->n_read >= rows->ends[rows->file])
        {
          if (!open_file (rows, rows->file + 1, error))
            return false;
        }
      else if (rows->next_group == handle->contents->n_groups
               || !handle->module->enter_group (handle->file, rows->next_group++,
                                                &rows->n_rows_in_group, &failure))
        return plt_arrow_refuse (&failure, error);
    }
  return true;
}

static bool
count_rows (PltArrowRows *rows, GCancellable *cancellable, GError **error)
{
  size_t n_rows = 0;

  rows->ends = g_new (size_t, rows->paths->len);
  for (size_t file = 0; file < rows->paths->len; file++)
    {
      if (g_cancellable_set_error_if_cancelled (cancellable, error)
          || !open_file (rows, file, error))
        return false;
      rows->ends[file] = n_rows += rows->handle.contents->n_rows;
    }
  return (rows->file == 0 || open_file (rows, 0, error)) && find_unread_rows (rows, error);
}

PltArrowRows *
plt_arrow_rows_open (const char *path, GCancellable *cancellable, GError **error)
{
  PltArrowRows *rows = g_new0 (PltArrowRows, 1);
  const bool is_listed = !plt_is_lerobot (path) || plt_lerobot_read (&rows->set, path, error);

  if (rows->set.paths != NULL)
    rows->paths = g_ptr_array_ref (rows->set.paths);
  else
    g_ptr_array_add (rows->paths = g_ptr_array_new_with_free_func (g_free), g_strdup (path));
  if (is_listed && (count_rows (rows, cancellable, error) || name_file (rows, error)))
    return rows;
  plt_arrow_rows_free (rows);
  return NULL;
}

void
plt_arrow_rows_free (PltArrowRows *rows)
{
  plt_arrow_clear (&rows->handle);
  plt_arrow_layout_clear (&rows->layout);
  plt_lerobot_clear (&rows->set);
  g_ptr_array_unref (rows->paths);
  g_free (rows->ends);
  g_free (rows);
}

const PltArrowLayout *
plt_arrow_rows_layout (const PltArrowRows *rows)
{
  return &rows->layout;
}

size_t
plt_arrow_rows_count_rest (const PltArrowRows *rows)
{
  return rows->ends[rows->paths->len - 1] - rows->n_read;
}

size_t
plt_arrow_rows_count_in_group (const PltArrowRows *rows)
{
  return rows->n_rows_in_group - rows->n_read_in_group;
}

char *
plt_arrow_rows_name_row (const PltArrowRows *rows, size_t row)
{
  size_t file = 0;

  if (rows->paths->len == 1)
    return g_strdup_printf (_ ("row %zu"), row + 1);
  while (file + 1 < rows->paths->len && row >= rows->ends[file])
    file++;

  g_autofree char *name = g_filename_display_basename (rows->paths->pdata[file]);
  return g_strdup_printf (_ ("%s, row %zu"), name, row + 1 - (file > 0 ? rows->ends[file - 1] : 0));
}

void
plt_arrow_block_clear (PltArrowBlock *block)
{
  for (size_t i = 0; i < block->n_columns; i++)
    {
      g_free (block->columns[i].texts);
      g_clear_pointer (&block->columns[i].bytes, g_string_chunk_free);
    }
  g_free (block->columns);
  g_free (block->n_nulls);
  g_free (block->numbers);
  *block = (PltArrowBlock){ 0 };
}

/* The part of a block that one field of one row group fills. */
typedef struct
{
  const PltArrowBlock *block;
  size_t first_row, first_column;
  PltNotation notation;
  size_t max_bytes;
} Part;

/* Text means what it would in a cell of a CSV file. */
static bool
add_text (void *data, size_t column, size_t row, const char *bytes, size_t length)
{
  const Part *part = data;
  const size_t n_rows = part->block->n_rows;
  PltTextCells *cells = &part->block->columns[column += part->first_column];
  double *number = &part->block->numbers[column * n_rows + (row += part->first_row)];

  cells->texts = cells->texts ?: g_try_new0 (const char *, n_rows);
  cells->bytes = cells->bytes ?: g_string_chunk_new (256);
  if (cells->texts == NULL || (cells->n_bytes += length) > part->max_bytes)
    return false;

  g_autofree char *text = plt_arrow_clean_text (bytes, length);
  const char *end = text + strlen (text);
  cells->texts[row] = g_string_chunk_insert_const (cells->bytes, text);
  if (plt_parse_number (text, end, part->notation, number))
    return true;
  *number = NAN;
  if (plt_means_missing (text, end))
    cells->n_missing++;
  else
    cells->n_words++;
  return true;
}

static bool
refuse_field (const PltArrowRows *rows, size_t field, const PltArrowFailure *failure,
              GError **error)
{
  if (failure->cause != PLT_ARROW_LONG_LIST)
    return plt_arrow_refuse (failure, error);

  const char *bytes = rows->handle.contents->fields[field].name;
  g_autofree char *name = plt_arrow_clean_text (bytes, strlen (bytes));
  g_autofree char *excerpt = plt_excerpt (name);
  const size_t n_before = rows->file > 0 ? rows->ends[rows->file - 1] : 0;

  return plt_refuse_input (error,
                           _ ("row %zu has a longer list in “%s” than the first rows do. Save the "
                              "table without that column, or with lists of one length."),
                           rows->n_read - n_before + failure->row + 1, excerpt);
}

/* The first field to fail is the one reported, however many threads there are. */
static bool
read_in_group (const PltArrowRows *rows, size_t n_rows, Part part, const PltReading *reading,
               GError **error)
{
  const PltArrowBlock *block = part.block;
  const PltPlacedField *fields = (const void *) rows->layout.fields->data;
  const size_t n_fields = rows->layout.fields->len;
  PltArrowFailure first_failure = { 0 };
  size_t first_failed = n_fields;

#pragma omp parallel for schedule(dynamic) firstprivate(part)                                      \
    num_threads(plt_reading_threads(reading, n_rows * block->n_columns * sizeof(double)))
  for (size_t i = 0; i < n_fields; i++)
    {
      const size_t column = part.first_column = fields[i].first_column;
      const PltArrowCells cells = { block->numbers + column * block->n_rows + part.first_row,
                                    block->n_rows, block->n_nulls + column, add_text, &part };
      PltArrowFailure failure = { 0 };

      if (g_cancellable_is_cancelled (reading->cancellable)
          || rows->handle.module->read_field (rows->handle.file, fields[i].field,
                                              rows->n_read_in_group, n_rows, &cells, &failure))
        continue;
#pragma omp critical(plt_arrow_failure)
      if (i < first_failed)
        {
          first_failed = i;
          first_failure = failure;
        }
    }
  if (g_cancellable_set_error_if_cancelled (reading->cancellable, error))
    return false;
  return first_failed == n_fields
         || refuse_field (rows, fields[first_failed].field, &first_failure, error);
}

bool
plt_arrow_rows_read (PltArrowRows *rows, size_t n_rows, PltNotation notation,
                     const PltReading *reading, PltArrowBlock *block, GError **error)
{
  const size_t n_columns = rows->layout.names->len;

  *block = (PltArrowBlock){ rows->n_read,
                            n_rows,
                            n_columns,
                            plt_input_realloc (NULL, n_rows, n_columns * sizeof (double), error),
                            g_new0 (size_t, n_columns),
                            g_new0 (PltTextCells, n_columns) };
  if (block->numbers == NULL)
    return false;
  for (size_t row = 0; row < n_rows && rows->layout.has_range; row++)
    block->numbers[row] =
        rows->layout.range_start + rows->layout.range_step * (double) (rows->n_read + row);

  for (size_t n_done = 0; n_done < n_rows;)
    {
      const size_t n = MIN (n_rows - n_done, plt_arrow_rows_count_in_group (rows));
      const Part part = { block, n_done, 0, notation, rows->handle.max_bytes };

      if (!read_in_group (rows, n, part, reading, error))
        return name_file (rows, error);
      n_done += n;
      rows->n_read += n;
      rows->n_read_in_group += n;
      if (!find_unread_rows (rows, error))
        return name_file (rows, error);
    }
  if (plt_arrow_rows_count_rest (rows) == 0)
    plt_arrow_clear (&rows->handle);
  return true;
}
