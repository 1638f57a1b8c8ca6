/* The CSV writer, and saving that never leaves half a file. */
#include "error.h"
#include "io/bytes/csv-writer.h"
#include "io/bytes/save.h"
#include "io/reading.h"

#include <math.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/stat.h>

static void
assert_holds (const char *path, const char *want)
{
  g_autofree char *got = NULL;

  ck_assert (g_file_get_contents (path, &got, NULL, NULL));
  ck_assert_str_eq (got, want);
}

static void
assert_no_draft_is_left (void)
{
  g_autoptr (GDir) folder = g_dir_open (plt_test_scratch_path ("."), 0, NULL);

  for (const char *name; (name = g_dir_read_name (folder)) != NULL;)
    ck_assert_msg (name[0] != '.', "%s is left", name);
}

static const char *const fields[][2] = {
  { "plain gène", "plain gène\n" },
  { "theta[1,2]", "\"theta[1,2]\"\n" },
  { "5\" disk", "\"5\"\" disk\"\n" },
  { "two\nlines", "\"two\nlines\"\n" },
  { "#12", "\"#12\"\n" },
  { "=1+1", "'=1+1\n" },
  { " @SUM(A1;A2)", "\"' @SUM(A1;A2)\"\n" },
  { "-log L", "'-log L\n" },
  { "-1.5e3", "-1.5e3\n" },
};

START_TEST (text_stays_text)
{
  const char *path = plt_test_scratch_path ("a.csv");
  g_autoptr (PltCsvWriter) writer = plt_csv_writer_new (path, NULL);

  plt_csv_writer_text (writer, fields[_i][0]);
  plt_csv_writer_end_row (writer);
  ck_assert (plt_csv_writer_finish (writer, NULL));
  assert_holds (path, fields[_i][1]);
}
END_TEST

START_TEST (writes_a_labelled_matrix)
{
  const double values[] = { 0.1, -3, NAN, INFINITY, -INFINITY };
  const char *path = plt_test_scratch_path ("a.csv");
  g_autoptr (PltMatrix) matrix = plt_matrix_new (G_N_ELEMENTS (values), NULL, "gene");

  memcpy (plt_matrix_add_row (matrix, "a,b"), values, sizeof values);
  ck_assert (plt_csv_write_matrix (matrix, path, NULL));
  assert_holds (path, "gene,1,2,3,4,5\n\"a,b\",0.1,-3,nan,inf,-inf\n");
}
END_TEST

/* Longer than all the blocks that the writer holds at once. */
START_TEST (a_long_table_keeps_its_order_on_any_threads)
{
  const char *path = plt_test_scratch_path ("a.csv");
  g_autoptr (PltMatrix) matrix = plt_matrix_new (7, NULL, "row");
  g_autoptr (GString) expected = g_string_new ("row,1,2,3,4,5,6,7\n");
  bool is_written = false;

  for (size_t i = 0; i < 80000; i++)
    {
      double *row = plt_matrix_add_row (matrix, i % 2 == 0 ? "even" : "odd");

      g_string_append (expected, i % 2 == 0 ? "even" : "odd");
      for (size_t j = 0; j < 7; j++)
        {
          row[j] = (double) (7 * i + j) + 0.25;
          g_string_append_printf (expected, ",%zu.25", 7 * i + j);
        }
      g_string_append_c (expected, '\n');
    }
#pragma omp parallel num_threads(1 + 3 * _i)
#pragma omp single
  is_written = plt_csv_write_matrix (matrix, path, NULL);

  g_autofree char *text = NULL;
  ck_assert (is_written && g_file_get_contents (path, &text, NULL, NULL));
  ck_assert (g_str_equal (text, expected->str));
}
END_TEST

START_TEST (replaces_a_file_only_when_complete)
{
  const char *path = plt_test_write ("a", "old");
  g_autoptr (PltDraft) draft = NULL;
  struct stat status;

  chmod (path, 0600);
  plt_draft_free (plt_draft_new (path, NULL));
  assert_no_draft_is_left ();

  draft = plt_draft_new (path, NULL);
  plt_draft_write (draft, "new", 3);
  assert_holds (path, "old");
  ck_assert (plt_draft_commit (draft, NULL));
  assert_holds (path, "new");
  assert_no_draft_is_left ();
  stat (path, &status);
  ck_assert_uint_eq (status.st_mode & 0777, 0600);
}
END_TEST

START_TEST (a_full_disk_leaves_the_old_file)
{
  const char *path = plt_test_write ("a", "old");
  g_autofree char *large = g_malloc0 (1 << 20);
  g_autoptr (GError) error = NULL;
  struct rlimit usual;

  signal (SIGXFSZ, SIG_IGN);
  getrlimit (RLIMIT_FSIZE, &usual);
  setrlimit (RLIMIT_FSIZE, &(struct rlimit){ 1 << 16, usual.rlim_max });
  plt_save_file (path, large, 1 << 20, &error);
  setrlimit (RLIMIT_FSIZE, &usual);

  ck_assert (g_error_matches (error, PLT_ERROR, PLT_ERROR_OUTPUT));
  plt_assert_contains (error->message, path);
  assert_holds (path, "old");
  assert_no_draft_is_left ();
}
END_TEST

START_TEST (names_a_place_that_cannot_be_written)
{
  const char *const places[] = { "absent/a.csv", "file/a.csv", "." };
  const char *path = plt_test_scratch_path (places[_i]);
  g_autoptr (GError) error = NULL;

  plt_test_write ("file", "");
  ck_assert (!plt_save_file (path, "", 0, &error));
  plt_assert_contains (error->message, path);
  plt_assert_contains (error->message, "Choose another place");
}
END_TEST

void
plt_test_register (void)
{
  plt_test_add (text_stays_text, G_N_ELEMENTS (fields));
  plt_test_add (writes_a_labelled_matrix, 1);
  plt_test_add (a_long_table_keeps_its_order_on_any_threads, 2);
  plt_test_add (replaces_a_file_only_when_complete, 1);
  plt_test_add (a_full_disk_leaves_the_old_file, 1);
  plt_test_add (names_a_place_that_cannot_be_written, 3);
}
