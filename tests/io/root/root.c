/* The ROOT reader, on files from tests/oracles/chain_files.py and on those that ROOT itself wrote.
 */
#include "io/reading.h"
#include "io/root/tree.h"
#include "io/root/writer.h"

#include <math.h>

#define N_ENTRIES 100 /* In each generated tree, in baskets of 25. */

/* Where the header locates the descriptions of classes: most of a small file, and never read. */
#define STREAMERS_FIELD 37

typedef struct
{
  PltRootFile *file;
  PltRootTree *tree;
  double *values;
  GError *error;
} Opened;

static void
opened_clear (Opened *opened)
{
  g_clear_pointer (&opened->tree, plt_root_tree_free);
  g_clear_pointer (&opened->file, plt_root_file_free);
  g_clear_error (&opened->error);
  g_free (opened->values);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Opened, opened_clear)

static Opened
open_tree (const char *path, const char *name, int32_t n_threads)
{
  Opened opened = { 0 };
  const PltRootKey *key = NULL;

  if ((opened.file = plt_root_file_open (path, NULL, &opened.error)) != NULL
      && (key = plt_root_find_tree (opened.file, name, "posteriors", &opened.error)) != NULL
      && (opened.tree = plt_root_tree_open (opened.file, key, &opened.error)) != NULL)
    {
      const size_t n_columns = opened.tree->columns->len, n_entries = opened.tree->n_entries;
      g_autofree double **columns = g_new (double *, n_columns);

      opened.values = g_new (double, n_entries *n_columns);
      for (size_t i = 0; i < n_columns; i++)
        columns[i] = opened.values + i * n_entries;
      plt_root_tree_read (opened.tree, columns, n_threads, NULL, &opened.error);
    }
  return opened;
}

static const double *
column_of (const Opened *opened, const char *name)
{
  unsigned index = 0;

  plt_assert_no_error (opened->error);
  ck_assert_msg (
      g_ptr_array_find_with_equal_func (opened->tree->columns, name, g_str_equal, &index),
      "no column %s", name);
  return opened->values + index * opened->tree->n_entries;
}

static void
check_line (const Opened *opened, const char *name, double start, double step)
{
  const double *column = column_of (opened, name);

  for (size_t i = 0; i < opened->tree->n_entries; i++)
    ck_assert_msg (column[i] == start + step * i, "%s[%zu] is %g", name, i, column[i]);
}

static const char *
generated (const char *name)
{
  return plt_test_path ("reference/chain-files/%s.root", name);
}

static const char *const compressions[] = { "zlib", "lzma", "lz4", "zstd" };

START_TEST (reads_each_compression)
{
  g_auto (Opened) opened = open_tree (generated (compressions[_i]), NULL, 3);

  check_line (&opened, "x", -3, 0.25);
  ck_assert_uint_eq (opened.tree->n_entries, N_ENTRIES);
  ck_assert (!opened.file->is_recovered);
}
END_TEST

START_TEST (reads_each_type_of_number)
{
  g_auto (Opened) opened = open_tree (generated ("types"), "inner/types", 1);

  check_line (&opened, "f4", -3, 0.25);
  check_line (&opened, "i1", -50, 1);
  check_line (&opened, "i2", -30000, 1);
  check_line (&opened, "i4", -2e9, 1);
  check_line (&opened, "i8", -1e15, 1);
  check_line (&opened, "u1", 150, 1);
  check_line (&opened, "u2", 60000, 1);
  check_line (&opened, "u4", 4e9, 1);
  check_line (&opened, "u8", 0x1p63, 2048);
  check_line (&opened, "flag", 1, 0);
  check_line (&opened, "pair[0]", 0, 2);
  check_line (&opened, "pair[1]", 1, 2);
  ck_assert_uint_eq (opened.tree->skipped->len, 1);
  ck_assert_str_eq (opened.tree->skipped->pdata[0], "jagged");
}
END_TEST

/* What ROOT does and uproot does not: several blocks to a basket, and a basket inside the tree. */
START_TEST (reads_split_payloads_and_embedded_baskets)
{
  const size_t basket_entries[] = { 30, N_ENTRIES + 1 };
  double values[2 * N_ENTRIES];

  for (size_t i = 0; i < G_N_ELEMENTS (values); i++)
    values[i] = i / 2.0;

  g_autoptr (GByteArray) bytes = plt_test_make_root (values, 2, N_ENTRIES, basket_entries[_i], 100);
  g_auto (Opened) opened = open_tree (plt_test_write_bytes ("a", bytes->data, bytes->len), NULL, 2);

  check_line (&opened, "x0", 0, 0.5);
  check_line (&opened, "x1", N_ENTRIES / 2.0, 0.5);
  ck_assert_uint_eq (opened.tree->n_entries, N_ENTRIES);
  ck_assert (!opened.file->is_recovered);
}
END_TEST

START_TEST (lists_the_trees_when_it_cannot_choose)
{
  g_auto (Opened) opened = open_tree (generated ("types"), _i == 0 ? NULL : "typo", 1);

  plt_assert_refused (opened.error, "Choose one with --tree: other, inner/types.");
}
END_TEST

START_TEST (recovers_the_baskets_after_the_last_autosave)
{
  g_auto (Opened) opened = open_tree (generated ("unclosed"), NULL, 1);

  check_line (&opened, "x", -3, 0.25);
  check_line (&opened, "step", 1, 1);
  ck_assert (opened.file->is_recovered);
  ck_assert_uint_eq (opened.tree->n_entries, 75); /* The last basket of one branch is cut. */
}
END_TEST

START_TEST (refuses_an_unknown_compression_by_name)
{
  g_autoptr (GByteArray) bytes = plt_test_read_bytes (generated ("zlib"));

  for (uint8_t *at; (at = memmem (bytes->data, bytes->len, "ZL\x08", 3)) != NULL;)
    at[0] = 'C', at[1] = 'S';

  g_auto (Opened) opened = open_tree (plt_test_write_bytes ("a", bytes->data, bytes->len), NULL, 1);
  plt_assert_refused (opened.error, "the compression “CS”");
}
END_TEST

/* Returns: whether it was refused. */
static bool
check_not_fewer_in_silence (const uint8_t *bytes, size_t n_bytes, size_t n_entries)
{
  g_auto (Opened) opened = open_tree (plt_test_write_bytes ("a", bytes, n_bytes), "posteriors", 1);

  ck_assert (opened.error != NULL || opened.file->is_recovered
             || opened.tree->n_entries == n_entries);
  return opened.error != NULL;
}

/* The file has an early autosave too, which must never pass for the tree. */
START_TEST (damage_never_gives_fewer_entries_in_silence)
{
  g_autoptr (GByteArray) bytes = plt_test_read_bytes (generated ("cycles"));
  const uint8_t slips[] = { 0x01, 0x03, 0x80 };
  const size_t streamers = plt_root_unsigned_at (bytes->data + STREAMERS_FIELD, 4);
  size_t n_refused = 0;

  ck_assert (!check_not_fewer_in_silence (bytes->data, bytes->len, N_ENTRIES));
  for (size_t i = 0; i < bytes->len; i++)
    {
      if (i == streamers)
        i += plt_root_unsigned_at (bytes->data + streamers, 4) - 1;
      bytes->data[i] ^= slips[_i];
      n_refused += check_not_fewer_in_silence (bytes->data, bytes->len, N_ENTRIES);
      bytes->data[i] ^= slips[_i];
      if (i % 16 == (size_t) _i)
        check_not_fewer_in_silence (bytes->data, i, N_ENTRIES);
    }
  ck_assert_uint_gt (n_refused, 100);
}
END_TEST

static const char *
real (const char *name)
{
  return plt_test_shared_path ("data/mcmc/root/%s", name);
}

START_TEST (matches_uproot_on_every_column)
{
  g_auto (PltReading) reading = plt_test_reading (NULL, NULL, NULL);
  g_autoptr (PltTable) table = plt_table_load (
      plt_test_shared_path ("reference/mcmc/root-columns.csv"), PLT_TABLE_COMPLETE, &reading, NULL);

  ck_assert_uint_gt (table->n_rows, 500);
  for (size_t row = 0; row < table->n_rows; row++)
    {
      g_autofree char *file = plt_table_cell_text (table, row, 0);
      g_autofree char *tree = plt_table_cell_text (table, row, 1);
      g_autofree char *name = plt_table_cell_text (table, row, 2);
      g_auto (Opened) opened = open_tree (real (file), tree, 1);
      const double *column = column_of (&opened, name);
      const size_t n_entries = opened.tree->n_entries;
      long double sum = 0, magnitude = 0;

      for (size_t i = 0; i < n_entries; i++)
        sum += column[i], magnitude += fabs (column[i]);
      ck_assert_msg (!opened.file->is_recovered && n_entries == table->columns[3].numbers[row]
                         && column[0] == table->columns[4].numbers[row]
                         && column[n_entries - 1] == table->columns[5].numbers[row]
                         && fabsl (sum - table->columns[6].numbers[row]) <= 1e-12 * magnitude,
                     "%s, %s, %s", file, tree, name);
    }
}
END_TEST

START_TEST (refuses_a_tree_of_an_old_version_by_number)
{
  g_auto (Opened) opened = open_tree (real ("uproot-from-geant4.root"), "TrackedRays", 1);

  plt_assert_refused (opened.error, "version 5,");
}
END_TEST

/* Cut before its final tree, the file has an autosave of one entry and then baskets. */
START_TEST (recovers_a_real_chain)
{
  const char *path = real ("mach3_tutorial_1.root");
  g_autoptr (GByteArray) bytes = plt_test_read_bytes (path);
  g_auto (Opened) whole = open_tree (path, NULL, 1);
  const size_t n_kept = _i == 0 ? (size_t) whole.tree->record.key.seek : bytes->len * 9 / 10;
  g_auto (Opened) cut =
      open_tree (plt_test_write_bytes ("a", bytes->data, n_kept), "posteriors", 1);

  plt_assert_no_error (cut.error);
  ck_assert (cut.file->is_recovered);
  ck_assert_uint_eq (cut.tree->n_entries, _i == 0 ? 10000 : 2 * 3987); /* The smallest baskets. */
  for (size_t i = 0; i < whole.tree->columns->len; i++)
    ck_assert_mem_eq (column_of (&cut, whole.tree->columns->pdata[i]),
                      column_of (&whole, whole.tree->columns->pdata[i]),
                      cut.tree->n_entries * sizeof (double));
}
END_TEST

void
plt_test_register (void)
{
  plt_test_add (reads_each_compression, G_N_ELEMENTS (compressions));
  plt_test_add (reads_each_type_of_number, 1);
  plt_test_add (reads_split_payloads_and_embedded_baskets, 2);
  plt_test_add (lists_the_trees_when_it_cannot_choose, 2);
  plt_test_add (recovers_the_baskets_after_the_last_autosave, 1);
  plt_test_add (refuses_an_unknown_compression_by_name, 1);
  plt_test_add (damage_never_gives_fewer_entries_in_silence, 3);
  plt_test_add_with_real_data (matches_uproot_on_every_column, 1);
  plt_test_add_with_real_data (refuses_a_tree_of_an_old_version_by_number, 1);
  plt_test_add_with_real_data (recovers_a_real_chain, 2);
}
