/* A file that cannot be used gets a message with the file, the line and the remedy. */
#include "io/reading.h"

#include <sys/stat.h>

#define BYTES(text) text, sizeof text - 1

static const struct
{
  const char *bytes;
  size_t n_bytes;
  const char *cause, *remedy;
} refusals[] = {
  { BYTES (""), "the file is empty", "Save the data again" },
  { BYTES (" \r\n\n"), "the file is empty", "Save the data again" },
  { BYTES ("a,b\n"), "there are no rows", "saved whole" },
  { BYTES ("# Only a comment\n"), "there are no rows", "saved whole" },
  { BYTES ("a,b,c\n1,5,2\n4,5\n9,1,3\n"), "line 3 has 2 cells, but the header has 3", "Complete" },
  { BYTES ("a,b\n1,5\n\n4,5,6\n9,1\n"), "line 4 has 3 cells, but the header has 2", "Put quotes" },
  { BYTES ("a,b\n1,5\n9,1\n4"), "line 4 has 1 cell,", "Complete" },
  { BYTES ("a,b\n\"x\ny\",5\nz,1\n4\n"), "line 5 has 1 cell,", "Complete" },
  { BYTES ("x\n1,5\n2,25\n"), "line 2 may hold two numbers", "--decimal comma" },
  { BYTES ("a\tb\n7\t5\n1,234\t5\n"), "line 3: “1,234” may have", "--decimal point" },
  { BYTES ("a\tb\n887\t5\n1.728\t2.030\n"), "line 3: “1.728” may have", "--decimal comma" },
  { BYTES ("a;b\n1.234;5\n"), "line 2: “1.234” may have", "--decimal comma" },
  { BYTES ("1,2,3\n9,4,6\n7,7,1\n"), "line 1 may be the names", "--header yes" },
  { BYTES ("a,b\n1,2\ng\xe8ne,3\n"), "line 3 is not valid UTF-8", "--encoding" },
  { BYTES ("\xff\xfe"
           "a\0,\0b\0\n\0"),
    "line 1 is not valid UTF-8", "UTF-16" },
  { BYTES ("a,b\n1,2\n\0\0\0\0"), "line 3 is not valid UTF-8", "--encoding" },
  { BYTES ("PK\3\4\0\0xl/workbook.xml"), "this is a spreadsheet workbook", "Save As" },
  { BYTES ("PK\3\4\0\0mimetypeapplication/vnd.oasis.opendocument.spreadsheet"),
    "this is a spreadsheet workbook", "CSV" },
  { BYTES ("\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"), "this is a spreadsheet workbook", "CSV" },
  { BYTES ("PK\3\4\0\0data.csv"), "this is a ZIP archive", "Unpack it" },
  { BYTES ("#1.2\n3\t1\nName\tDescription\ta\ng\tn\t1\nh\tn\t2\n"),
    "line 2 declares 3 rows, but there are 2", "Correct" },
  { BYTES ("#1.2\n1\t2\nName\tDescription\ta\ng\tn\t1\n"), "line 2 declares 2 columns", "Correct" },
  { BYTES ("#1.2\nName\tDescription\ta\ng\tn\t1\n"), "line 2 of a GCT file", "Add them" },
};

static void
check_refused (const char *path, const char *const *settings, const char *cause, const char *remedy)
{
  g_autoptr (GError) error = NULL;
  g_auto (PltReading) reading = plt_test_reading (NULL, NULL, settings);
  g_autofree char *start = g_strconcat ("bad.csv: ", cause, NULL);

  ck_assert_ptr_null (plt_table_load (path, PLT_TABLE_COMPLETE, &reading, &error));
  plt_assert_refused (error, start);
  plt_assert_refused (error, remedy);
}

START_TEST (names_the_file_the_cause_and_the_remedy)
{
  check_refused (plt_test_write_bytes ("bad.csv", refusals[_i].bytes, refusals[_i].n_bytes), NULL,
                 refusals[_i].cause, refusals[_i].remedy);
}
END_TEST

START_TEST (refuses_text_that_is_not_in_the_named_encoding)
{
  check_refused (plt_test_write ("bad.csv", "a,b\n\xe8,1\n"), PLT_LIST ("encoding", "ASCII"),
                 "line 2 is not valid ASCII", "--encoding");
}
END_TEST

START_TEST (refuses_what_is_not_a_file)
{
  const char *path = plt_test_scratch_path ("bad.csv");

  check_refused (path, NULL, "cannot be read", "Check its name");
  mkdir (path, 0700);
  check_refused (path, NULL, "this is a folder", "Choose a file");
  rmdir (path);
  mkfifo (path, 0600);
  check_refused (path, NULL, "this is a pipe", "Save the data");
}
END_TEST

START_TEST (refuses_compressed_text_that_is_cut_short)
{
  const char *const filters[] = { "gzip", "bzip2", "xz", "zstd" };
  g_autoptr (GString) text = g_string_new ("a,b\n");

  for (int32_t i = 0; i < 50000; i++)
    g_string_append_printf (text, "%d,%d\n", i, i * 7 % 1009);

  g_autoptr (GByteArray) packed =
      plt_test_read_bytes (plt_test_write_packed ("whole", filters[_i], text->str));
  check_refused (plt_test_write_bytes ("bad.csv", packed->data, packed->len * 3 / 4), NULL,
                 "the file is damaged or cut short", "again");
}
END_TEST

static const struct
{
  const char *cell;
  bool may_be_missing;
  const char *message;
} bad_cells[] = {
  { "1.5x", true, "a.csv: line 4, column 2 (mass): “1.5x” is not a number" },
  { "#DIV/0!", true, "“#DIV/0!” is not a number" },
  { "\"1,5\"", true, "“1,5” has the other decimal mark" },
  { "NA", false, "a.csv: line 4, column 2 (mass): the value is missing" },
};

START_TEST (points_to_a_bad_cell)
{
  g_autofree char *text = g_strdup_printf ("id,mass\n1,0.5\n7,0.25\n3,%s\n", bad_cells[_i].cell);
  g_autoptr (GError) error = NULL;
  g_auto (PltReading) reading = plt_test_reading (NULL, NULL, NULL);
  g_autoptr (PltTable) table =
      plt_table_load (plt_test_write ("a.csv", text), PLT_TABLE_COMPLETE, &reading, NULL);

  ck_assert (plt_table_require_numbers (table, 0, false, NULL));
  ck_assert (!plt_table_require_numbers (table, 1, bad_cells[_i].may_be_missing, &error));
  plt_assert_refused (error, bad_cells[_i].message);
}
END_TEST

START_TEST (stops_when_cancelled)
{
  g_autoptr (GCancellable) cancellable = g_cancellable_new ();
  g_autoptr (GError) error = NULL;
  g_auto (PltReading) reading = plt_test_reading (NULL, NULL, NULL);

  reading.cancellable = cancellable;
  g_cancellable_cancel (cancellable);
  ck_assert_ptr_null (plt_table_load (plt_test_write ("a.csv", "a\n1\n"), 0, &reading, &error));
  ck_assert (g_error_matches (error, G_IO_ERROR, G_IO_ERROR_CANCELLED));
}
END_TEST

/* Under the sanitizers this also shows that no scrap is read out of bounds. */
START_TEST (any_scrap_gives_a_table_or_a_message)
{
  const char *const pieces[] = { "1",  "2.5", "-",  "a", "é",     "NA",     ",",
                                 ",",  ";",   "\t", " ", "\"",    "#",      "\n",
                                 "\n", "\n",  "\r", "e", "Total", "#1.2\n", "[ID:" };
  g_autoptr (GRand) random = g_rand_new_with_seed (2);

  for (int32_t i = 0; i < 3000; i++)
    {
      g_autoptr (GString) text = g_string_new (NULL);
      g_autoptr (GError) error = NULL;
      g_auto (PltReading) reading = plt_test_reading (NULL, NULL, NULL);

      for (int32_t n_left = g_rand_int_range (random, 1, 24); n_left > 0; n_left--)
        g_string_append (text, pieces[g_rand_int_range (random, 0, G_N_ELEMENTS (pieces))]);

      g_autoptr (PltTable) table =
          plt_table_load (plt_test_write ("scrap", text->str), i % 4, &reading, &error);
      if (table == NULL)
        plt_assert_refused (error, "scrap: ");
      else
        ck_assert_msg (table->n_rows > 0 && table->n_columns > table->n_label_columns, "%s",
                       text->str);
    }
}
END_TEST

void
plt_test_register (void)
{
  plt_test_add (names_the_file_the_cause_and_the_remedy, G_N_ELEMENTS (refusals));
  plt_test_add (refuses_text_that_is_not_in_the_named_encoding, 1);
  plt_test_add (refuses_what_is_not_a_file, 1);
  plt_test_add (refuses_compressed_text_that_is_cut_short, 4);
  plt_test_add (points_to_a_bad_cell, G_N_ELEMENTS (bad_cells));
  plt_test_add (stops_when_cancelled, 1);
  plt_test_add (any_scrap_gives_a_table_or_a_message, 1);
}
