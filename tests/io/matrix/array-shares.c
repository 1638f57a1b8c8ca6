/* Arrays of many pieces, of which each process keeps its own rows. */
#include "io/formats/load.h"
#include "io/matrix/sparse.h"
#include "io/reading.h"
#include "team.h"

#include <archive.h>
#include <archive_entry.h>

#define N_ROWS ((size_t) 1001)
#define N_COLUMNS ((size_t) 900)
#define HEADER_BYTES 128

static float
entry (size_t row, size_t column)
{
  return (row + 2 * column) % 3 == 0 ? 0 : (float) (row * N_COLUMNS + column);
}

/* Returns: (transfer full): the start of an .npy file. */
static GString *
begin_npy (const char *type, bool is_fortran, const char *shape)
{
  GString *file = g_string_new_len ("\x93NUMPY\1\0\x76\0", 10);

  g_string_append_printf (file, "{'descr': '%s', 'fortran_order': %s, 'shape': (%s)}", type,
                          is_fortran ? "True" : "False", shape);
  g_string_append_printf (file, "%*s", (int) (HEADER_BYTES - file->len), "\n");
  return file;
}

#define APPEND(file, type, value)                                                                  \
  g_string_append_len (file, (char *) &(type){ value }, sizeof (type))

static const char *
write_dense (bool by_columns)
{
  g_autoptr (GString) file = begin_npy ("<f4", by_columns, "1001, 900");

  for (size_t i = 0; i < N_ROWS * N_COLUMNS; i++)
    APPEND (file, float,
            by_columns ? entry (i % N_ROWS, i / N_ROWS) : entry (i / N_COLUMNS, i % N_COLUMNS));
  return plt_test_write_bytes ("x.npy", file->str, file->len);
}

/* Takes @contents. */
static void
add_shard (struct archive *zip, const char *name, GString *contents)
{
  struct archive_entry *shard = archive_entry_new ();

  archive_entry_set_pathname (shard, name);
  archive_entry_set_filetype (shard, AE_IFREG);
  archive_entry_set_size (shard, (la_int64_t) contents->len);
  archive_write_header (zip, shard);
  archive_write_data (zip, contents->str, contents->len);
  archive_entry_free (shard);
  g_string_free (contents, true);
}

static const char *
write_sparse (bool by_columns)
{
  const char *path = plt_test_scratch_path ("x.npz");
  const size_t n_lines = by_columns ? N_COLUMNS : N_ROWS, length = by_columns ? N_ROWS : N_COLUMNS;
  GString *data = begin_npy ("<f4", false, "600600,"),
          *indices = begin_npy ("<i4", false, "600600,");
  GString *starts = begin_npy ("<i4", false, by_columns ? "901," : "1002,");
  GString *shape = begin_npy ("<i4", false, "2,");
  struct archive *zip = archive_write_new ();

  for (size_t line = 0; line <= n_lines; line++)
    {
      APPEND (starts, int32_t, (data->len - HEADER_BYTES) / sizeof (float));
      for (size_t i = 0; line < n_lines && i < length; i++)
        if ((by_columns ? entry (i, line) : entry (line, i)) != 0)
          {
            APPEND (data, float, by_columns ? entry (i, line) : entry (line, i));
            APPEND (indices, int32_t, i);
          }
    }
  APPEND (shape, int32_t, N_ROWS);
  APPEND (shape, int32_t, N_COLUMNS);

  archive_write_set_format_zip (zip);
  archive_write_zip_set_compression_store (zip);
  archive_write_open_filename (zip, path);
  add_shard (zip, "data.npy", data);
  add_shard (zip, "indices.npy", indices);
  add_shard (zip, "indptr.npy", starts);
  add_shard (zip, "shape.npy", shape);
  add_shard (zip, "format.npy",
             g_string_append (begin_npy ("|S3", false, ""), by_columns ? "csc" : "csr"));
  archive_write_free (zip);
  return path;
}

static PltArray *
load (const char *path, const char *const *settings, PltArrayWish wish, GError **error)
{
  g_auto (PltReading) reading = plt_test_reading (plt_kind_find ("nmf"), PLT_LIST (path), settings);

  return plt_array_load (path, &reading, wish, error);
}

static size_t
count_wrong_entries (const PltArray *array)
{
  size_t n_wrong = 0;

  for (size_t i = 0, next = 0; i < array->n_rows; i++)
    for (size_t j = 0; j < N_COLUMNS; j++)
      {
        const bool is_stored = array->row_starts == NULL
                               || (next < array->row_starts[i + 1] && array->columns[next] == j);
        const double value = !is_stored         ? 0
                             : array->is_single ? array->singles[next++]
                                                : array->values[next++];

        n_wrong += value != entry (array->n_rows_before + i, j);
      }
  return n_wrong;
}

START_TEST (each_rank_gets_its_own_rows)
{
  const bool is_dense = _i < 2;
  const char *path = (is_dense ? write_dense : write_sparse) (_i % 2);

  for (int32_t process = 0; process < 3; process++)
    {
      const PltArrayWish wish = { &(PltTeam){ .shard = process, .n_shards = 3 },
                                  .takes_singles = process == 1 };
      const PltShare rows = plt_team_share (wish.processes, N_ROWS);
      g_autoptr (GError) error = NULL;
      g_autoptr (PltArray) array = load (path, NULL, wish, &error);

      plt_assert_no_error (error);
      ck_assert_uint_eq (array->n_rows_before, rows.first);
      ck_assert_uint_eq (array->n_rows_after, N_ROWS - rows.end);
      ck_assert_uint_eq (plt_array_n_all_rows (array), N_ROWS);
      ck_assert (array->is_single == (wish.takes_singles && _i != 3));
      ck_assert_uint_eq (count_wrong_entries (array), 0);
    }
}
END_TEST

static const char *
write_market (bool has_comment)
{
  g_autoptr (GString) text =
      g_string_new ("%%MatrixMarket matrix coordinate real general\n1001 900 600600\n");

  for (size_t j = 0; j < N_COLUMNS; j++)
    for (size_t i = 0; i < N_ROWS; i++)
      if (entry (i, j) != 0)
        g_string_append_printf (text, "%zu %zu %zu%s\n", i + 1, j + 1, (size_t) entry (i, j),
                                has_comment && i == 500 && j == 700 ? " % late" : "");
  return plt_test_write ("x.mtx", text->str);
}

START_TEST (several_threads_read_the_same_matrix)
{
  const char *(*const writers[]) (bool) = { write_dense, write_sparse, write_market };
  const char *path = writers[_i / 2](_i % 2);

  for (int32_t takes_singles = 0; takes_singles <= 1; takes_singles++)
    {
      g_autoptr (GError) error = NULL;
      g_autoptr (PltArray) array = load (path, PLT_LIST ("threads", "3"),
                                         (PltArrayWish){ .takes_singles = takes_singles }, &error);

      plt_assert_no_error (error);
      ck_assert_uint_eq (array->n_rows, N_ROWS);
      ck_assert (array->is_single == (takes_singles && writers[_i / 2] != write_market));
      ck_assert_uint_eq (count_wrong_entries (array), 0);
    }
}
END_TEST

/* 2^24 + 1 is no float. */
START_TEST (floats_in_one_place_add_up_as_doubles)
{
  g_autoptr (PltArray) array = g_new (PltArray, 1);

  *array = (PltArray){ .n_rows = 2,
                       .n_columns = 4,
                       .singles = g_memdup2 ((float[]){ 1, 5, 0x1p24f, 7, 6 }, 5 * sizeof (float)),
                       .row_starts = g_memdup2 ((size_t[]){ 0, 3, 5 }, 3 * sizeof (size_t)),
                       .columns = g_memdup2 ((uint32_t[]){ 3, 0, 3, 2, 1 }, 5 * sizeof (uint32_t)),
                       .is_single = true };
  ck_assert (plt_sparse_tidy_rows (array, 2, NULL) && !array->is_single);
  ck_assert_uint_eq (array->row_starts[1], 2);
  ck_assert_uint_eq (array->row_starts[2], 4);
  ck_assert (memcmp (array->columns, (uint32_t[]){ 0, 3, 1, 2 }, 4 * sizeof (uint32_t)) == 0);
  plt_assert_close ("values", array->values, (double[]){ 5, 0x1p24 + 1, 6, 7 }, 4, 0);
}
END_TEST

START_TEST (a_changed_byte_fails_the_checksum)
{
  g_autoptr (GByteArray) bytes = plt_test_read_bytes (write_sparse (false));
  g_autoptr (GError) error = NULL;

  bytes->data[1000000] ^= 1;
  ck_assert_ptr_null (load (plt_test_write_bytes ("changed.npz", bytes->data, bytes->len), NULL,
                            (PltArrayWish){ 0 }, &error));
  plt_assert_refused (error, "damaged");
}
END_TEST

START_TEST (a_matrix_over_the_limit_is_refused_unread)
{
  g_autoptr (GError) error = NULL;

  ck_assert_ptr_null (load ((_i == 0 ? write_dense : write_sparse) (false),
                            PLT_LIST ("device", "cpu", "memory-limit", "5MB"), (PltArrayWish){ 0 },
                            &error));
  plt_assert_contains (error->message, "alone need 7.21 MB of memory, and this run may use 5 MB");
}
END_TEST

void
plt_test_register (void)
{
  plt_test_add (each_rank_gets_its_own_rows, 4);
  plt_test_add (several_threads_read_the_same_matrix, 6);
  plt_test_add (floats_in_one_place_add_up_as_doubles, 1);
  plt_test_add (a_changed_byte_fails_the_checksum, 1);
  plt_test_add (a_matrix_over_the_limit_is_refused_unread, 2);
}
