/* A table that follows its file. */
#include "io/reading.h"

#define N_FIRST_ROWS 1000

static GString *
make_rows (int32_t n_rows, double offset, const char *line_end)
{
  GString *text = g_string_new ("\xef\xbb\xbfstep,μ");

  for (int32_t i = 0; i < n_rows; i++)
    g_string_append_printf (text, "%s%d,%.2f", line_end, i, offset + i / 4.0);
  return g_string_append (text, line_end);
}

static PltTable *
start_table (const GString *text, size_t n_bytes, const PltReading *reading)
{
  PltTable *table = plt_table_load (plt_test_write_bytes ("a.csv", text->str, n_bytes),
                                    PLT_TABLE_GROWS, reading, NULL);

  ck_assert_ptr_nonnull (table);
  return table;
}

START_TEST (grows_into_the_whole_table_however_the_writes_are_cut)
{
  const char *path = plt_test_scratch_path ("a.csv");
  g_autoptr (GString) text = make_rows (N_FIRST_ROWS + 60, 0, _i == 0 ? "\n" : "\r\n");
  g_auto (PltReading) reading = plt_test_reading (NULL, NULL, NULL);
  size_t n_written = text->len - 600;
  g_autoptr (PltTable) table = start_table (text, n_written, &reading);

  for (size_t step = 0; n_written < text->len; step++)
    {
      g_autofree char *piece = g_strndup (text->str + n_written, step % 7);

      n_written += strlen (piece);
      ck_assert (plt_table_extend (table, plt_test_append ("a.csv", piece), &reading));
      ck_assert_double_eq (table->columns[1].numbers[table->n_rows - 1], (table->n_rows - 1) / 4.0);
    }

  g_autoptr (PltTable) whole = plt_table_load (path, PLT_TABLE_COMPLETE, &reading, NULL);
  g_autofree char *got = plt_test_render_table (table), *want = plt_test_render_table (whole);
  g_autofree char *first = plt_table_cell_text (table, 1, 1);

  ck_assert (g_str_equal (got, want));
  ck_assert_str_eq (first, "0.25");
  ck_assert_int_eq (plt_table_line (table, table->n_rows - 1), N_FIRST_ROWS + 61);
  plt_assert_notice (&reading, NULL);
}
END_TEST

START_TEST (parses_only_what_was_appended)
{
  g_autoptr (GString) text = make_rows (N_FIRST_ROWS, 0, "\n");
  g_auto (PltReading) reading = plt_test_reading (NULL, NULL, NULL);
  g_autoptr (PltTable) table = start_table (text, text->len, &reading);

  /* A second look at the start would be refused. */
  memset (text->str, 0xff, 100);
  g_string_append (text, "# Adapted\n1000,NA\n");
  ck_assert (
      plt_table_extend (table, plt_test_write_bytes ("a.csv", text->str, text->len), &reading));
  ck_assert_uint_eq (table->n_rows, N_FIRST_ROWS + 1);
  ck_assert_uint_eq (table->columns[1].n_missing, 1);
  ck_assert_uint_eq (table->comments->len, 1);
}
END_TEST

START_TEST (asks_to_be_loaded_again)
{
  const struct
  {
    int32_t n_rows_before, n_rows_after;
    double offset_after;
    const char *ending;
  } changes[] = {
    { N_FIRST_ROWS, 100, 0, "" },                 /* Shrunk. */
    { N_FIRST_ROWS, 2 * N_FIRST_ROWS, 1, "" },    /* Written anew, and longer. */
    { N_FIRST_ROWS, N_FIRST_ROWS, 0, "1,2,3\n" }, /* Ragged. */
    { 2, 5, 0, "" },                              /* Too short to have been judged for good. */
  };
  g_autoptr (GString) before = make_rows (changes[_i].n_rows_before, 0, "\n");
  g_autoptr (GString) after = make_rows (changes[_i].n_rows_after, changes[_i].offset_after, "\n");
  g_auto (PltReading) reading = plt_test_reading (NULL, NULL, NULL);
  g_autoptr (PltTable) table = start_table (before, before->len, &reading);

  g_string_append (after, changes[_i].ending);
  ck_assert (!plt_table_extend (table, plt_test_write ("a.csv", after->str), &reading));
}
END_TEST

START_TEST (waits_for_the_rest_of_a_character)
{
  const char *path = plt_test_write ("a.csv", "name,x\na,1\nb,5\nZo\xc3");
  g_auto (PltReading) reading = plt_test_reading (NULL, NULL, NULL);
  g_autoptr (PltTable) table = plt_table_load (path, PLT_TABLE_GROWS, &reading, NULL);

  ck_assert_ptr_nonnull (table);
  ck_assert_uint_eq (table->n_rows, 2);
}
END_TEST

void
plt_test_register (void)
{
  plt_test_add (waits_for_the_rest_of_a_character, 1);
  plt_test_add (grows_into_the_whole_table_however_the_writes_are_cut, 2);
  plt_test_add (parses_only_what_was_appended, 1);
  plt_test_add (asks_to_be_loaded_again, 4);
}
