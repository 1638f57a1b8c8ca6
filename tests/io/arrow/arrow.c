/* Parquet, Feather and LeRobot's folders; and that every real writer's file gives each job what its
 * CSV does. tests/oracles/typed_tables.py wrote the files. */
#include "io/formats/load.h"
#include "io/reading.h"
#include "run/kind.h"

#include <math.h>

#define N_LONG_ROWS 3000

static const char *
reference (const char *name)
{
  return plt_test_path ("reference/typed-tables/%s", name);
}

static PltTable *
load (const char *path, const PltReading *reading)
{
  g_autoptr (GError) error = NULL;
  PltTable *table = plt_table_load (path, PLT_TABLE_COMPLETE, reading, &error);

  plt_assert_no_error (error);
  return table;
}

static void
check_cells (const PltTable *table, const char *expected)
{
  g_autoptr (GString) text = g_string_new (NULL);

  for (size_t column = 0; column < table->n_columns; column++)
    {
      g_string_append_printf (text, column > 0 ? " / %s:" : "%s:", table->columns[column].name);
      for (size_t row = 0; row < table->n_rows; row++)
        {
          g_autofree char *cell = plt_table_cell_text (table, row, column);

          g_string_append_printf (text, row > 0 ? "|%s" : "%s", cell);
        }
    }
  ck_assert_str_eq (text->str, expected);
}

static const struct
{
  const char *stem, *cells;
  size_t n_missing, n_words;
  const char *notice;
} types[] = {
  { "numbers",
    "int8:1| / uint8:1| / int16:1| / uint16:1| / int32:1| / uint32:1| / "
    "int64:-4611686018427387905|5 / uint64:18446744073709551615|6 / half:0.5|-2 / "
    "single:400.1|inf / decimal:12.50|-0.25 / nothing:|",
    8, 0, NULL },
  { "words",
    "category:b| / bytes:ab|\ufffd / ok:True|False / moment:1970-01-01 08:45:36.000| / "
    "day:2024-02-29|1960-01-02 / lapse:5 ms|6 ms / figure:1.5|NA",
    3, 8, NULL },
  { "nested",
    "list[0]:1|3 / list[1]:2| / fixed[0]:5|7 / fixed[1]:6|8 / grid[0][0]:1| / grid[0][1]:2| / "
    "grid[1][0]:3| / grid[1][1]:4| / pose.x:1|4 / pose.q[0]:2|5 / pose.q[1]:3|6",
    5, 0, "neither numbers nor words: picture" },
};

START_TEST (reads_every_type)
{
  g_autofree char *name = g_strconcat (types[_i / 2].stem, _i % 2 ? ".feather" : ".parquet", NULL);
  g_auto (PltReading) reading = plt_test_reading (NULL, NULL, NULL);
  g_autoptr (PltTable) table = load (reference (name), &reading);
  size_t n_missing = 0, n_words = 0, n_nans = 0;

  check_cells (table, types[_i / 2].cells);
  plt_assert_notice (&reading, types[_i / 2].notice);
  for (size_t i = 0; i < table->n_columns; i++)
    {
      n_missing += table->columns[i].n_missing;
      n_words += table->columns[i].n_words;
      n_nans += !!isnan (table->columns[i].numbers[0]) + !!isnan (table->columns[i].numbers[1]);
    }
  ck_assert_uint_eq (n_missing, types[_i / 2].n_missing);
  ck_assert_uint_eq (n_words, types[_i / 2].n_words);
  ck_assert_uint_eq (n_nans, n_missing + n_words);
}
END_TEST

START_TEST (the_index_of_pandas_labels_the_rows)
{
  g_auto (PltReading) reading = plt_test_reading (NULL, NULL, NULL);
  g_autoptr (PltTable) levels = load (reference ("multi-index.parquet"), &reading);
  g_autoptr (PltTable) headed = load (reference ("two-headings.parquet"), &reading);
  g_autoptr (PltTable) range = load (reference ("range.parquet"), &reading);

  check_cells (levels, "g:a|b / :7|9 / x:0.5|1.5");
  ck_assert_uint_eq (levels->n_label_columns, 2);
  check_cells (headed, "a x:0.5 / a y z:1.5");
  check_cells (range, "nm:400|405 / x:0.5|1.5");
  ck_assert_uint_eq (range->n_label_columns, 1);
}
END_TEST

/* With little memory the pieces end within row groups. */
START_TEST (pieces_make_up_the_whole)
{
  g_auto (PltReading) reading =
      plt_test_reading (NULL, NULL, _i == 0 ? NULL : PLT_LIST ("memory-limit", "100kB"));
  g_autoptr (PltTable) table = plt_table_load_piece (reference ("long.parquet"), 1, &reading, NULL);
  size_t n = 0, n_pieces = 0;

  do
    {
      ck_assert_int_eq (plt_table_line (table, 0), n + 1);
      for (size_t row = 0; row < table->n_rows; row++, n++)
        ck_assert (table->columns[0].numbers[row] == n * n % 7
                   && table->columns[1].numbers[row] == n % 5
                   && table->columns[2].numbers[row] == n % 3);
      n_pieces++;
    }
  while (plt_table_has_more (table) && plt_table_next_piece (table, &reading, NULL));
  ck_assert_uint_eq (n, N_LONG_ROWS);
  ck_assert (_i == 0 ? n_pieces == 3 : n_pieces > 10);
}
END_TEST

START_TEST (a_fault_is_named_by_its_row)
{
  g_auto (PltReading) reading = plt_test_reading (NULL, NULL, NULL);
  g_autoptr (PltTable) table = load (reference ("nested.parquet"), &reading);
  g_autoptr (GError) missing = NULL, longer = NULL;

  plt_table_require_numbers (table, 1, false, &missing);
  plt_assert_refused (missing, "nested.parquet: row 2, column 2 (list[1]): the value is missing");
  plt_table_load (reference ("longer-list.parquet"), PLT_TABLE_COMPLETE, &reading, &longer);
  plt_assert_refused (longer, "row 3 has a longer list in “y”");
}
END_TEST

static size_t n_parquet_reads;

static void
count_last_file (const char *path)
{
  n_parquet_reads += g_regex_match_simple ("(000002|file-001)\\.parquet$", path, 0, 0);
}

START_TEST (a_lerobot_folder_opens_as_its_episodes)
{
  const char *path = reference (_i == 0 ? "lerobot-v2" : "lerobot-v3");
  g_auto (PltReading) reading = plt_test_reading (plt_kind_find ("mtrnn"), NULL, NULL);
  g_autoptr (GError) error = NULL;

  n_parquet_reads = 0;
  plt_watch_files_read (count_last_file);

  g_autoptr (PltSequences) sequences = plt_sequences_load (PLT_LIST (path), 2, &reading, &error);
  plt_watch_files_read (NULL);
  plt_assert_no_error (error);
  ck_assert_uint_gt (n_parquet_reads, 0);
  ck_assert_uint_eq (sequences->n_sequences, 3);
  ck_assert (g_strv_equal ((const char *const *) sequences->steps->column_names,
                           PLT_LIST ("observation.state.hip", "observation.state.knee", "action")));
  for (size_t s = 0; s < 3; s++)
    for (size_t t = 0; t < 4; t++)
      ck_assert_double_eq (plt_matrix_row (sequences->steps, 4 * s + t)[0], s + 0.5 * (t % 3));
  ck_assert (plt_kind_find ("mtrnn")->recognises (path));
  ck_assert (!plt_kind_find ("nmf")->recognises (path)
             && !plt_kind_find ("mcmc")->recognises (path));
}
END_TEST

/* g1.csv has the state on every third step of the same episodes, to six digits. */
START_TEST (a_real_lerobot_folder_agrees_with_its_csv)
{
  g_auto (PltReading) reading = plt_test_reading (plt_kind_find ("mtrnn"), NULL, NULL);
  g_autoptr (PltSequences) folder = plt_sequences_load (
      PLT_LIST (plt_test_shared_path ("data/mtrnn/g1_lerobot")), 2, &reading, NULL);
  g_autoptr (PltSequences) text =
      plt_sequences_load (PLT_LIST (plt_test_shared_path ("data/mtrnn/g1.csv")), 2, &reading, NULL);

  ck_assert_uint_eq (folder->n_sequences, 3);
  ck_assert_uint_eq (folder->steps->n_rows, 479 + 393 + 343);
  ck_assert_uint_eq (folder->steps->n_columns, 52);
  ck_assert_str_eq (folder->steps->column_names[29], "action.kLeftElbow");
  for (size_t s = 0; s < 3; s++)
    plt_assert_close ("step 30", plt_matrix_row (folder->steps, folder->starts[s] + 30),
                      plt_matrix_row (text->steps, text->starts[s] + 10), 26, 1e-5);
}
END_TEST

static const char *const workbooks[] = { "openpyxl.xlsx", "xlsxwriter.xlsx", "libreoffice.xlsx",
                                         "polars.xlsx" };
static const char *const typed_files[] = { "pandas.parquet", "pyarrow.parquet", "polars.parquet",
                                           "pandas.feather", "polars.feather" };

static PltMatrix *
preview (const PltKind *kind, const char *path)
{
  g_auto (PltReading) reading = plt_test_reading (kind, NULL, NULL);
  g_autoptr (GError) error = NULL;

  reading.paths = PLT_LIST (path);

  void *data = plt_kind_load (kind, &reading, &error);
  plt_assert_no_error (error);

  PltMatrix *matrix = kind->preview (data);
  kind->free_data (data);
  return matrix;
}

static void
check_same_as_csv (const char *name)
{
  for (const char *const *key = PLT_LIST ("nmf", "mcmc", "mtrnn"); *key != NULL; key++)
    {
      const char *path = plt_test_path ("reference/typed-tables/same/%s", name);
      g_autoptr (PltMatrix) want = preview (plt_kind_find (*key), reference ("same.csv"));
      g_autoptr (PltMatrix) got = preview (plt_kind_find (*key), path);

      ck_assert_uint_gt (want->n_rows * want->n_columns, 8);
      ck_assert (got->n_rows == want->n_rows && got->n_columns == want->n_columns);
      ck_assert (g_strv_equal ((const char *const *) got->column_names,
                               (const char *const *) want->column_names));
      ck_assert_mem_eq (got->values, want->values, got->n_rows * got->n_columns * sizeof (double));
    }
}

START_TEST (a_workbook_agrees_with_its_csv) { check_same_as_csv (workbooks[_i]); }
END_TEST

START_TEST (a_typed_file_agrees_with_its_csv) { check_same_as_csv (typed_files[_i]); }
END_TEST

START_TEST (text_may_start_like_parquet)
{
  g_auto (PltReading) reading = plt_test_reading (NULL, NULL, NULL);
  g_autoptr (PltTable) table =
      load (plt_test_write ("a.parquet", "PAR1,PARE\r\n4,2\r\n"), &reading);

  check_cells (table, "PAR1:4 / PARE:2");
}
END_TEST

START_TEST (without_the_module_the_remedy_is_given)
{
  g_auto (PltReading) reading = plt_test_reading (NULL, NULL, NULL);
  g_autofree char *folder = g_strdup (g_getenv ("PLATEAU_MODULE_DIR") ?: "");
  g_autoptr (GError) error = NULL;

  /* A file that is no module hides any that is installed. */
  plt_test_write ("plateau-arrow.so", "");
  g_setenv ("PLATEAU_MODULE_DIR", plt_test_scratch_path ("."), true);
  plt_table_load (reference ("range.parquet"), PLT_TABLE_COMPLETE, &reading, &error);
  g_setenv ("PLATEAU_MODULE_DIR", folder, true);
  plt_assert_refused (error, "Install the package plateau-arrow");
}
END_TEST

void
plt_test_register (void)
{
  const char *lack = plt_test_lack_of_arrow ();

  plt_test_add_unless (reads_every_type, 2 * G_N_ELEMENTS (types), lack);
  plt_test_add_unless (the_index_of_pandas_labels_the_rows, 1, lack);
  plt_test_add_unless (pieces_make_up_the_whole, 2, lack);
  plt_test_add_unless (a_fault_is_named_by_its_row, 1, lack);
  plt_test_add_unless (a_lerobot_folder_opens_as_its_episodes, 2, lack);
  plt_test_add_unless (a_typed_file_agrees_with_its_csv, G_N_ELEMENTS (typed_files), lack);
  if (lack == NULL)
    plt_test_add_with_real_data (a_real_lerobot_folder_agrees_with_its_csv, 1);
  else
    plt_test_add_unless (a_real_lerobot_folder_agrees_with_its_csv, 1, lack);
  plt_test_add (a_workbook_agrees_with_its_csv, G_N_ELEMENTS (workbooks));
  plt_test_add (text_may_start_like_parquet, 1);
  plt_test_add (without_the_module_the_remedy_is_given, 1);
}
