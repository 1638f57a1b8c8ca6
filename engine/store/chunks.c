/* A matrix or a file is the bytes of its chunks, in the order of their ids. A matrix's bytes are
 * row-major little-endian doubles. The first chunk of each batch of rows also gives their number,
 * their columns and their labels; lists of text are stored with a NUL after each item.
 *
 * Chunks are written in short transactions, so that other processes never wait long. Those after
 * the run's `last_chunk` are unpublished: readers ignore them and the next write removes them. */
#include "store/chunks.h"

#include <glib/gi18n.h>

#define CHUNK_BYTES ((size_t) 8 << 20)

/* Each commit waits for the disk four times. With one more chunk, this still fits SQLite's cache.
 */
#define TRANSACTION_BYTES (5 * CHUNK_BYTES)

G_STATIC_ASSERT (G_BYTE_ORDER == G_LITTLE_ENDIAN);

typedef struct
{
  PltDatabase *database;
  int64_t run;
  size_t uncommitted_bytes;
  GHashTable *fresh_starts; /* A replaced name, to the id of its new first chunk. */
} Writer;

static GBytes *
pack_texts (const char *const *texts, size_t n_texts)
{
  GString *packed = g_string_new (NULL);

  for (size_t i = 0; i < n_texts; i++)
    g_string_append_len (packed, texts[i], (ssize_t) strlen (texts[i]) + 1);
  return g_string_free_to_bytes (packed);
}

static void
insert_rows_chunk (const Writer *writer, const char *name, const PltMatrix *rows, GBytes *bytes)
{
  g_autoptr (GBytes) names = NULL;
  g_autoptr (GBytes) labels = NULL;

  if (rows->column_names != NULL)
    names = pack_texts ((const char *const *) rows->column_names, rows->n_columns);
  if (rows->row_labels != NULL)
    labels = pack_texts ((const char *const *) rows->row_labels->pdata, rows->n_rows);
  plt_database_run (writer->database,
                    "INSERT INTO chunks (run, name, n_rows, n_columns, column_names, label_heading,"
                    " row_labels, bytes) VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
                    "itiibtbb", writer->run, name, (int64_t) rows->n_rows,
                    (int64_t) rows->n_columns, names, rows->label_heading, labels, bytes);
}

static void
write_change (Writer *writer, const PltChange *change)
{
  const PltMatrix *rows = change->rows;
  g_autoptr (GBytes) whole =
      rows != NULL
          ? g_bytes_new_static (rows->values, rows->n_rows * rows->n_columns * sizeof (double))
          : g_bytes_ref (change->file);
  const size_t size = g_bytes_get_size (whole);

  for (size_t offset = 0; offset == 0 || offset < size; offset += CHUNK_BYTES)
    {
      g_autoptr (GBytes) piece =
          g_bytes_new_from_bytes (whole, offset, MIN (CHUNK_BYTES, size - offset));

      if (writer->uncommitted_bytes >= TRANSACTION_BYTES)
        {
          plt_database_take_turns (writer->database);
          writer->uncommitted_bytes = 0;
        }
      writer->uncommitted_bytes += g_bytes_get_size (piece);

      if (offset == 0 && rows != NULL)
        insert_rows_chunk (writer, change->name, rows, piece);
      else
        plt_database_run (writer->database,
                          "INSERT INTO chunks (run, name, bytes) VALUES (?, ?, ?)", "itb",
                          writer->run, change->name, piece);

      if (offset == 0 && (rows == NULL || change->flags & PLT_ROWS_REPLACE))
        {
          const int64_t id = sqlite3_last_insert_rowid (writer->database->handle);

          g_hash_table_insert (writer->fresh_starts, change->name, g_memdup2 (&id, sizeof id));
        }
    }
}

static void
remove_replaced (void *name, void *first_id, void *data)
{
  const Writer *writer = data;

  plt_database_run (writer->database, "DELETE FROM chunks WHERE run = ? AND name = ? AND id < ?",
                    "iti", writer->run, name, *(const int64_t *) first_id);
}

void
plt_chunks_write (PltDatabase *database, PltUpdate *const *updates, size_t n_updates)
{
  g_autoptr (GHashTable) fresh_starts =
      g_hash_table_new_full (g_str_hash, g_str_equal, NULL, g_free);
  Writer writer = { database, updates[0]->record->id, 0, fresh_starts };

  plt_database_run (database,
                    "DELETE FROM chunks WHERE run = ?1"
                    " AND id > (SELECT last_chunk FROM runs WHERE id = ?1)",
                    "i", writer.run);

  int64_t last_outdated = 0;
  for (size_t i = 0; i < n_updates; i++)
    {
      if (updates[i]->starts_afresh)
        last_outdated = plt_database_int (database, "SELECT max(id) FROM chunks WHERE run = ?", "i",
                                          writer.run);
      for (size_t j = 0; j < updates[i]->changes->len; j++)
        {
          const PltChange *change = &g_array_index (updates[i]->changes, PltChange, j);

          if (!(change->flags & PLT_ROWS_UNSTORED))
            write_change (&writer, change);
        }
    }

  plt_database_run (database, "DELETE FROM chunks WHERE run = ? AND id <= ?", "ii", writer.run,
                    last_outdated);
  g_hash_table_foreach (fresh_starts, remove_replaced, &writer);
  plt_database_run (database,
                    "UPDATE runs SET last_chunk = (SELECT ifnull(max(id), 0) FROM chunks"
                    " WHERE run = ?1) WHERE id = ?1",
                    "i", writer.run);
}

enum
{
  COLUMN_BYTES,
  COLUMN_N_ROWS,
  COLUMN_N_COLUMNS,
  COLUMN_NAMES,
  COLUMN_HEADING,
  COLUMN_LABELS,
};

static void
unpack_texts (sqlite3_stmt *chunk, int32_t column, GPtrArray *texts)
{
  const char *packed = sqlite3_column_blob (chunk, column);
  const size_t size = (size_t) sqlite3_column_bytes (chunk, column);

  for (size_t offset = 0; offset < size;)
    {
      char *text = g_strndup (packed + offset, strnlen (packed + offset, size - offset));

      g_ptr_array_add (texts, text);
      offset += strlen (text) + 1;
    }
}

/* Returns: (transfer full): a matrix of no rows, or NULL if the names do not fit the columns. */
static PltMatrix *
matrix_from_chunk (sqlite3_stmt *chunk)
{
  const size_t n_columns = (size_t) sqlite3_column_int64 (chunk, COLUMN_N_COLUMNS);
  g_autoptr (GPtrArray) names = g_ptr_array_new_with_free_func (g_free);

  unpack_texts (chunk, COLUMN_NAMES, names);
  if (names->len != 0 && names->len != n_columns)
    return NULL;
  return plt_matrix_new (n_columns, names->len > 0 ? (const char *const *) names->pdata : NULL,
                         plt_column_text (chunk, COLUMN_HEADING));
}

static bool
is_whole (const PltMatrix *matrix, size_t n_bytes)
{
  return (double) matrix->n_rows * (double) matrix->n_columns * sizeof (double) == (double) n_bytes
         && (matrix->row_labels == NULL || matrix->row_labels->len == matrix->n_rows);
}

static void
read_part (PltDatabase *database, PltRun *run, const char *name, int64_t last_id, size_t n_bytes)
{
  g_autoptr (sqlite3_stmt) chunks = plt_database_query (
      database,
      "SELECT bytes, n_rows, n_columns, column_names, label_heading, row_labels FROM chunks"
      " WHERE run = ? AND name = ? AND id <= ? ORDER BY id",
      "iti", run->record->id, name, last_id);
  g_autofree char *bytes = g_try_malloc (MAX (n_bytes, 1));
  g_autoptr (PltMatrix) matrix = NULL;
  size_t n_read = 0;

  if (bytes == NULL)
    plt_database_fail (database, _ ("run %jd needs more memory than the machine can give."),
                       (intmax_t) run->record->id);
  while (bytes != NULL && plt_database_next (database, chunks))
    {
      const void *piece = sqlite3_column_blob (chunks, COLUMN_BYTES);
      const size_t size =
          MIN ((size_t) sqlite3_column_bytes (chunks, COLUMN_BYTES), n_bytes - n_read);

      if (size > 0)
        memcpy (bytes + n_read, piece, size);
      n_read += size;
      if (sqlite3_column_type (chunks, COLUMN_N_ROWS) == SQLITE_NULL)
        continue;
      if (matrix == NULL && (matrix = matrix_from_chunk (chunks)) == NULL)
        {
          plt_database_fail_as_damaged (database);
          return;
        }
      matrix->n_rows += (size_t) sqlite3_column_int64 (chunks, COLUMN_N_ROWS);
      if (matrix->row_labels != NULL)
        unpack_texts (chunks, COLUMN_LABELS, matrix->row_labels);
    }

  if (matrix == NULL)
    g_hash_table_insert (run->files, g_strdup (name),
                         g_bytes_new_take (g_steal_pointer (&bytes), n_read));
  else if (!is_whole (matrix, n_read))
    plt_database_fail_as_damaged (database);
  else
    {
      matrix->values = (double *) g_steal_pointer (&bytes);
      matrix->row_capacity = matrix->n_rows;
      g_hash_table_insert (run->matrices, g_strdup (name), g_steal_pointer (&matrix));
    }
}

void
plt_chunks_read (PltDatabase *database, PltRun *run)
{
  g_autoptr (sqlite3_stmt) parts =
      plt_database_query (database,
                          "SELECT name, max(id), sum(length(bytes)) FROM chunks WHERE run = ?1"
                          " AND id <= (SELECT last_chunk FROM runs WHERE id = ?1) GROUP BY name",
                          "i", run->record->id);

  while (plt_database_next (database, parts))
    read_part (database, run, plt_column_text (parts, 0), sqlite3_column_int64 (parts, 1),
               (size_t) sqlite3_column_int64 (parts, 2));
}
