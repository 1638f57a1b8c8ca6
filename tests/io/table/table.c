/* A file as people save it gives the table of the clean one. */
#include "io/bytes/csv-writer.h"
#include "io/reading.h"

#include <locale.h>

#define CLEAN "name,x,y\nup,1.5,-2\ndown,0.25,3000\nleft,7,0.125\n"
#define RENDERED "name|x|y/up|1.5|-2/down|0.25|3000/left|7|0.125"

typedef struct
{
  const char *text;
  const char *notice;   /* NULL if there must be none. */
  const char *rendered; /* NULL for that of the clean file. */
  const char *settings[5];
} Form;

/* clang-format off */
static const Form forms[] = {
  { .text = CLEAN },
  { .text = "name;x;y\nup;1,5;-2\ndown;0,25;3000\nleft;7;0,125\n" },
  { .text = "name;x;y\nup;1.5;-2\ndown;0.25;3000\nleft;7;0.125\n" },
  { .text = "name;x;y\nup;1,5;-2\ndown;0,25;3.000\nleft;7;0,125\n" },
  { .text = "name\tx\ty\nup\t1.5\t-2\ndown\t0.25\t3000\nleft\t7\t0.125\n" },
  { .text = "name\tx\ty\nup\t1,5\t-2\ndown\t0,25\t3 000\nleft\t7\t0,125\n" },
  { .text = "name|x|y\nup|1.5|-2\ndown|0.25|3000\nleft|7|0.125\n" },
  { .text = "  name    x    y\n  up    1.5   -2\n  down 0.25 3000 \n  left    7 0.125\n" },
  { .text = "name, x, y\nup, 1.5, -2\ndown , 0.25 , 3000\nleft, 7, 0.125\n" },
  { .text = "\xef\xbb\xbf" CLEAN },
  { .text = "name,x,y\r\nup,1.5,-2\r\ndown,0.25,3000\r\nleft,7,0.125\r\n" },
  { .text = "name,x,y\rup,1.5,-2\rdown,0.25,3000\rleft,7,0.125\r" },
  { .text = "name,x,y\nup,1.5,-2\ndown,0.25,3000\nleft,7,0.125" },
  { .text = "\"name\",\"x\",\"y\"\n\"up\",\"1.5\",\"-2\"\n\"down\",\"0.25\",\"3,000\"\nleft,7,.125\n" },
  { .text = "name,x,y\nup,\"1,5\",-2\ndown,\"0,25\",3000\nleft,7,\"0,125\"\n" },
  { .text = "name,x,y\nup,+1.50,−2\ndown,2.5E-1,3e+03\nleft,007,.125\n" },
  { .text = "\n\nname,x,y\n\nup,1.5,-2\n  \ndown,0.25,3000\nleft,7,0.125\n\n\n" },
  { .text = "name,x,y,\nup,1.5,-2,\ndown,0.25,3000,\nleft,7,0.125,\n" },
  { .text = "name,x,y\nup,1.5,-2,\ndown,0.25,3000,,\nleft,7,0.125\n" },
  { .text = "# Made today\nname,x,y\nup,1.5,-2\n# A pause\ndown,0.25,3000\nleft,7,0.125\n" },
  { .text = "name,x,y\nup,1.5,-2\n,,\ndown,0.25,3000\nleft,7,0.125\n,,\n",
    .notice = "2 empty rows, the first on line 3" },
  { .text = "name,,x,y\nup,,1.5,-2\ndown,,0.25,3000\nleft,,7,0.125\n", .notice = "1 empty column" },
  { .text = "Results of May\n" CLEAN, .notice = "line 1, “Results of May”, as a title" },
  { .text = "Results of May,,\n,,\n" CLEAN, .notice = "as a title" },
  { .text = "name,x,y\n,cm,cm\nup,1.5,-2\ndown,0.25,3000\nleft,7,0.125\n",
    .notice = "line 2, “,cm,cm”, as a second header" },
  { .text = CLEAN "Total,8.75,2998.125\n", .notice = "line 5, the totals" },
  { .text = CLEAN "Total,1,2\n", .rendered = RENDERED "/Total|1|2" },

  /* The index of pandas, the row names of R's write.csv, and those of its write.table. */
  { .text = ",name,x,y\n0,up,1.5,-2\n1,down,0.25,3000\n2,left,7,0.125\n" },
  { .text = "Unnamed: 0,name,x,y\n0,up,1.5,-2\n1,down,0.25,3000\n2,left,7,0.125\n" },
  { .text = "\"\",\"name\",\"x\",\"y\"\n\"1\",\"up\",1.5,-2\n\"2\",\"down\",0.25,3000\n"
            "\"3\",\"left\",7,0.125\n" },
  { .text = "\"name\" \"x\" \"y\"\n\"1\" \"up\" 1.5 -2\n\"2\" \"down\" 0.25 3000\n"
            "\"3\" \"left\" 7 0.125\n", .notice = "one name short" },

  { .text = "name,x\n\"a, \"\"b\"\"\",1\n\"two\nlines\",2\n5\" disk,3\nSample #4,4\n",
    .rendered = "name|x/a, \"b\"|1/two\nlines|2/5\" disk|3/Sample #4|4" },
  { .text = "gène,μ\n細胞,1\nÅ,2\n", .rendered = "gène|μ/細胞|1/Å|2" },
  { .text = "ge\u0300ne,x\na,1\n", .rendered = "g\u00e8ne|x/a|1" },
  { .text = "left\u00a0arm,x\na,1\n", .rendered = "left arm|x/a|1" },
  { .text = "g\xe8ne,x\n\x80,1\nb,2\n", .rendered = "gène|x/€|1/b|2",
    .settings = { "encoding", "Windows-1252" } },
  { .text = "a,b\nNA,1\nNaN,inf\n,-Infinity\n#N/A,2\n1,n/a\n",
    .rendered = "a|b/nan|1/nan|inf/nan|-inf/nan|2/1|nan" },
  { .text = "5,0.5\n3,1.5\n", .rendered = "|/5|0.5/3|1.5" },
  { .text = "# a b\n5 0.5\n3 1.5\n", .rendered = "a|b/5|0.5/3|1.5" },
  { .text = "x\n0.5\n1.5\n", .rendered = "x/0.5/1.5" },
  { .text = "x\n0,5\n1,5\n", .rendered = "x/0.5/1.5", .settings = { "decimal", "comma" } },
  { .text = "gene,2001,2002,2003\na,5,1,9\nb,4,4,0\n", .notice = "taken for the names",
    .rendered = "gene|2001|2002|2003/a|5|1|9/b|4|4|0" },
  { .text = "1,2,3\n9,4,6\n", .rendered = "1|2|3/9|4|6", .settings = { "header", "yes" } },
  { .text = "1,2,3\n9,4,6\n", .rendered = "||/1|2|3/9|4|6", .settings = { "header", "no" } },
  { .text = "a\tb\n1,234\t5\n", .rendered = "a|b/1234|5", .settings = { "decimal", "point" } },
  { .text = "a\tb\n1,234\t5\n", .rendered = "a|b/1.234|5", .settings = { "decimal", "comma" } },
  { .text = "a\tb\n5\t1.728\n3\t2.030\n", .rendered = "a|b/5|1.728/3|2.03" },
  { .text = "a\tb\n887\t1.728\n3\t1.002.030\n", .rendered = "a|b/887|1728/3|1002030" },
  { .text = "#1.2\n2\t2\nName\tDescription\ta\tb\n11\tna\t1\t2\n12\t\t3\t4\n",
    .rendered = "a|b/1|2/3|4" },
  { .text = "#1.3\n2\t2\t1\t1\nid\tnote\ta\tb\nkind\t\tx\ty\ng\tn\t1\t2\nh\tn\t3\t4\n",
    .rendered = "a|b/1|2/3|4", .notice = "rows that describe the columns" },
};
/* clang-format on */

static void
check_file (const char *path, const Form *form)
{
  g_autoptr (GError) error = NULL;
  g_auto (PltReading) reading = plt_test_reading (NULL, NULL, form->settings);
  g_autoptr (PltTable) table = plt_table_load (path, PLT_TABLE_COMPLETE, &reading, &error);

  plt_assert_no_error (error);

  g_autofree char *rendered = plt_test_render_table (table);
  ck_assert_str_eq (rendered, form->rendered ?: RENDERED);
  plt_assert_notice (&reading, form->notice);
}

START_TEST (reads_each_form)
{
  check_file (plt_test_write ("données 表.csv", forms[_i].text), &forms[_i]);
}
END_TEST

static const char *const filters[] = { "gzip", "bzip2", "xz", "zstd" };

START_TEST (reads_compressed_text_by_any_name)
{
  check_file (plt_test_write_packed ("plain.csv", filters[_i], CLEAN), &forms[0]);
}
END_TEST

START_TEST (reads_utf16_when_told)
{
  size_t n_bytes = 0;
  g_autofree char *wide = g_convert (CLEAN, -1, "UTF-16", "UTF-8", NULL, &n_bytes, NULL);

  check_file (plt_test_write_bytes ("wide.txt", wide, n_bytes),
              &(Form){ .settings = { "encoding", "utf-16" } });
}
END_TEST

START_TEST (finds_columns_in_any_case_and_counts_their_cells)
{
  const char *path = plt_test_write ("a.csv", "# Note\nChain,x\n1,NA\n\n1,nan\n2,oops\n2,4\n2,5\n");
  g_auto (PltReading) reading = plt_test_reading (NULL, NULL, NULL);
  g_autoptr (PltTable) table = plt_table_load (path, PLT_TABLE_COMPLETE, &reading, NULL);

  ck_assert_int_eq (plt_table_find_column (table, "CHAIN"), 0);
  ck_assert_int_eq (plt_table_find_column (table, "y"), -1);
  ck_assert_uint_eq (table->columns[1].n_missing, 1);
  ck_assert_uint_eq (table->columns[1].n_words, 1);
  ck_assert (!plt_table_column_is_text (table, 1));
  ck_assert_int_eq (plt_table_line (table, 1), 5);
  ck_assert_str_eq (table->comments->pdata[0], " Note");
}
END_TEST

START_TEST (drops_a_cut_line_with_a_notice)
{
  const char *const endings[] = { "5", "5,", "5,1.5e-" };
  g_autofree char *text = g_strconcat ("a,b\n1,0.5\n3,0.25\n", endings[_i], NULL);
  g_auto (PltReading) reading = plt_test_reading (NULL, NULL, NULL);
  g_autoptr (PltTable) table =
      plt_table_load (plt_test_write ("a.csv", text), PLT_TABLE_MAY_BE_CUT, &reading, NULL);

  ck_assert_ptr_nonnull (table);
  ck_assert_uint_eq (table->n_rows, 2);
  plt_assert_notice (&reading, "a.csv: left out line 4, which is cut short");
}
END_TEST

START_TEST (ignores_a_decimal_comma_locale)
{
  g_autoptr (PltMatrix) matrix = plt_matrix_new (2, PLT_LIST ("x", "y"), NULL);
  const char *path = plt_test_scratch_path ("written.csv");

  plt_test_enter_comma_locale ();
  for (size_t i = 0; i < G_N_ELEMENTS (forms); i++)
    check_file (plt_test_write ("a.csv", forms[i].text), &forms[i]);

  memcpy (plt_matrix_add_row (matrix, NULL), (double[]){ 1234.5, 0.1 + 0.2 }, 2 * sizeof (double));
  ck_assert (plt_csv_write_matrix (matrix, path, NULL));
  check_file (path, &(Form){ .rendered = "x|y/1234.5|0.30000000000000004" });
  setlocale (LC_NUMERIC, "C");
}
END_TEST

void
plt_test_register (void)
{
  plt_test_add (reads_each_form, G_N_ELEMENTS (forms));
  plt_test_add (reads_compressed_text_by_any_name, G_N_ELEMENTS (filters));
  plt_test_add (reads_utf16_when_told, 1);
  plt_test_add (finds_columns_in_any_case_and_counts_their_cells, 1);
  plt_test_add (drops_a_cut_line_with_a_notice, 3);
  plt_test_add (ignores_a_decimal_comma_locale, 1);
}
