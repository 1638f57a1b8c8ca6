/* Workbooks: their cells, what surrounds a table, and the choice of a sheet. */
#include "io/bytes/parts.h"
#include "io/reading.h"
#include "writer.h"

#define SHEET(rows) "<worksheet><sheetData>" rows "</sheetData></worksheet>"
#define MERGED(rows, ranges) "<worksheet><sheetData>" rows "</sheetData>" ranges "</worksheet>"
#define MERGE(range) "<mergeCell ref='" range "'/>"
#define ROW(cells) "<row>" cells "</row>"
#define N(value) "<c><v>" #value "</v></c>"
#define T(text) "<c t='inlineStr'><is><t>" text "</t></is></c>"
#define F(formula, value) "<c><f>" formula "</f><v>" #value "</v></c>"
#define GAP "<c/>"
#define HEADER ROW (T ("a") T ("b"))
#define BODY ROW (N (1.5) N (7)) ROW (N (3) N (2))

static const char strings[] =
    "\xef\xbb\xbf<?xml version='1.0'?><sst><si><t>a &amp; b</t></si>"
    "<si><r><t>CO</t></r>\n<r><rPr/><t>2</t></r><rPh><t>see oh</t></rPh></si>"
    "<si><t xml:space='preserve'> two_x000D_\nlines </t></si></sst>";

static const char styles[] =
    "<styleSheet><numFmts><numFmt numFmtId='164' formatCode='[Red]0.0&quot; days&quot;\\m'/>"
    "<numFmt numFmtId='165' formatCode='[$-409]mmm\\-yy'/></numFmts>"
    "<cellStyleXfs><xf numFmtId='14'/></cellStyleXfs>"
    "<cellXfs><xf/><xf numFmtId='164'/><xf numFmtId='165'/></cellXfs></styleSheet>";

static const char *
write_workbook (const char *const parts[PLT_TEST_N_PARTS])
{
  g_autoptr (GByteArray) file = plt_test_make_workbook (parts, true);

  return plt_test_write_bytes ("book", file->data, file->len);
}

static const char *
write_sheet (const char *sheet)
{
  return write_workbook ((const char *[PLT_TEST_N_PARTS]){ sheet, strings, styles });
}

static void
check_table (const char *path, const char *const *settings, const char *cells, const char *notice)
{
  g_auto (PltReading) reading = plt_test_reading (NULL, NULL, settings);
  g_autoptr (GError) error = NULL;
  g_autoptr (PltTable) table = plt_table_load (path, PLT_TABLE_COMPLETE, &reading, &error);

  plt_assert_no_error (error);

  g_autofree char *rendered = plt_test_render_table (table);
  ck_assert_str_eq (rendered, cells);
  plt_assert_notice (&reading, notice);
}

static void
check_refused (const char *path, const char *const *settings, const char *refusal)
{
  g_auto (PltReading) reading = plt_test_reading (NULL, NULL, settings);
  g_autoptr (GError) error = NULL;
  g_autoptr (PltTable) table = plt_table_load (path, PLT_TABLE_COMPLETE, &reading, &error);

  if (table != NULL)
    plt_table_require_numbers (table, table->n_columns - 1, true, &error);
  plt_assert_refused (error, refusal);
}

/* clang-format off */
static const struct
{
  const char *sheet, *cells, *notice;
} sheets[] = {
  { SHEET (ROW ("<c t='s'><v>0</v></c><c t='s'><v>1</v></c><c t='s'><v>2</v></c>")
           ROW (N (4) N (1E-3) N (-2))),
    "a & b|CO2|two  lines/4|0.001|-2", NULL },
  { "<x:worksheet xmlns:x='x'><x:sheetData><x:row r='3'><x:c r='C3' t='str'><x:v>a</x:v></x:c>"
    "<x:c t='str'><x:v>b</x:v></x:c></x:row><x:row><x:c r='D4'><x:v> 2 </x:v></x:c></x:row>"
    "<x:row r='9'><x:c r='C9'><x:v>5</x:v></x:c><x:c><x:v>1</x:v></x:c></x:row></x:sheetData>"
    "</x:worksheet>",
    "a|b/nan|2/5|1", NULL },
  { SHEET (HEADER ROW (T ("1.5") "<c><f>A2*2</f><v>3</v></c>")
           ROW (N (4) "<c t='str'><f>\"\"</f><v></v></c>")),
    "a|b/1.5|3/4|nan", NULL },
  { SHEET (HEADER ROW (T ("1,5") N (7)) ROW (T ("2,25") N (2))), "a|b/1.5|7/2.25|2", NULL },
  { SHEET (HEADER ROW ("<c s='2'><v>59</v></c><c s='1'><v>45000</v></c>")
           ROW ("<c s='2'><v>61</v></c>" N (1)) ROW ("<c t='d'><v>2024-03-01</v></c>" N (2))),
    "a|b/1900-02-28|45000/1900-03-01|1/2024-03-01|2", NULL },
  { SHEET (ROW (T ("#id") T ("5\" disk")) ROW (T ("#12") N (7)) ROW (T ("3 #4") N (2))),
    "#id|5\" disk/#12|7/3 #4|2", NULL },
  { SHEET (ROW (T ("nm") N (400.10000000000002) N (500.5)) ROW (T ("p") N (7) N (2))
           ROW (T ("# a comment")) ROW (T ("q") N (3) N (9))),
    "||/nm|400.1|500.5/p|7|2/q|3|9", "was taken for data" },
  { MERGED (ROW (T ("Results")) HEADER BODY, MERGE ("A1:B1")), "a|b/1.5|7/3|2", "as a title" },
  { SHEET (ROW (T ("Results")) ROW (GAP T ("a") T ("b")) ROW (GAP N (1.5) N (7))),
    "a|b/1.5|7", "stands apart from the table: Data!A1, “Results”" },
  { SHEET (HEADER BODY ROW (T ("Source: us")) ROW (T ("Checked") T ("twice"))),
    "a|b/1.5|7/3|2", "3 cells that stand apart from the table, the first of them Data!A4" },
  { SHEET (HEADER ROW (N (4) N (1) GAP T ("mean") N (2.5)) BODY ROW (N (2) N (5))),
    "a|b/4|1/1.5|7/3|2/2|5", "Data!D2, “mean”" },
  { SHEET (ROW (T ("a") GAP T ("b")) ROW (N (4) GAP N (1)) ROW (N (2) GAP N (5))),
    "a|b/4|1/2|5", NULL },
  { SHEET (HEADER ROW (T ("p") N (7)) ROW (T ("q") N (2)) ROW (T ("Total") N (9))),
    "a|b/p|7/q|2", "the totals" },
  { SHEET (HEADER ROW (T ("p") N (7)) ROW (T ("q") N (2)) ROW (T ("Mean") F ("AVERAGE(B$2:B3)", 4.5))
           ROW (T ("Half") F ("B4/2", 2.25)) ROW (T ("r") N (1))),
    "a|b/p|7/q|2/r|1", "2 rows of formulas that sum up the rows above, from row 4" },
  { SHEET (HEADER BODY ROW (F ("AVERAGE(A2:A3)+1", 3.25) F ("SUM(A2:A4)", 7.75))),
    "a|b/1.5|7/3|2/3.25|7.75", NULL },
  { MERGED (ROW (T ("id") T ("left") GAP) ROW (T ("p") N (7) N (1)), MERGE ("B1:C1")),
    "id|left|left/p|7|1", NULL },
};

static const struct
{
  const char *sheet, *refusal;
} faults[] = {
  { SHEET (HEADER BODY "<row r='12'><c><v>1</v></c><c t='e'><f>1/0</f><v>#DIV/0!</v></c></row>"),
    "book: Data!B12 (b): “#DIV/0!” is not a number" },
  { SHEET ("<row><c r='AA1' t='str'><v>a</v></c></row><row><c r='AA2'><v>1.5</v></c></row>"
           "<row><c r='AA3' t='str'><v>1,234</v></c></row>"),
    "Data!AA3 (a): “1,234” has the other decimal mark" },
  { SHEET (HEADER ROW (N (1) "<c><f>A2</f></c>")), "Data!B2 is a formula whose result is not" },
  { SHEET (ROW ("<c t='s'><v>3</v></c>")), "damaged, in its part xl/worksheets/sheet1.xml" },
  { SHEET (ROW ("<c r='B1'><v>1</v></c><c r='A1'><v>1</v></c>")), "the workbook is damaged" },
  { "<worksheet><sheetData>" HEADER BODY, "the workbook is damaged" },
  { SHEET (ROW (GAP)), "sheet “Data” is empty" },
};
/* clang-format on */

START_TEST (reads_a_sheet)
{
  check_table (write_sheet (sheets[_i].sheet), NULL, sheets[_i].cells, sheets[_i].notice);
}
END_TEST

START_TEST (refuses_a_fault_by_its_place)
{
  check_refused (write_sheet (faults[_i].sheet), NULL, faults[_i].refusal);
}
END_TEST

START_TEST (a_decimal_comma_binds_only_the_text)
{
  check_table (write_sheet (SHEET (HEADER ROW (N (1.234) T ("1,234")))),
               PLT_LIST ("decimal", "comma"), "a|b/1.234|1.234", NULL);
}
END_TEST

static const char *
write_three_sheets (const char *third_state)
{
  g_autofree char *list = g_strdup_printf (
      "<workbook><sheets><sheet name='Read me' r:id='s1'/><sheet name='Chart' r:id='c'/>"
      "<sheet name='Süd' r:id='s2'/><sheet name='1' r:id='s3' state='%s'/></sheets></workbook>",
      third_state);

  return write_workbook ((const char *[PLT_TEST_N_PARTS]){
      [PLT_TEST_MAIN_PART] = list,
      [PLT_TEST_SHEET] = SHEET (ROW (T ("Notes")) ROW (T ("Version") N (2))),
      [PLT_TEST_SECOND_SHEET] = SHEET (HEADER BODY),
      [PLT_TEST_THIRD_SHEET] = SHEET (ROW (T ("c")) ROW (N (8)) ROW (N (5))) });
}

START_TEST (chooses_a_sheet_or_asks)
{
  check_table (write_three_sheets ("hidden"), NULL, "a|b/1.5|7/3|2", "read the sheet “Süd”");

  const char *path = write_three_sheets ("visible");
  check_refused (path, NULL, "2 sheets may hold the data: Süd, 1. Say which with --sheet");
  check_refused (path, PLT_LIST ("sheet", "4"), "one of: Read me, Süd, 1");
  check_table (path, PLT_LIST ("sheet", "SÜD"), "a|b/1.5|7/3|2", NULL);
  check_table (path, PLT_LIST ("sheet", "2"), "a|b/1.5|7/3|2", NULL);
  check_table (path, PLT_LIST ("sheet", "1"), "c/8/5", NULL);

  /* The window offers the names along with the question. */
  g_autoptr (GPtrArray) parts = plt_parts_list_new ();
  plt_collect_parts (parts);
  check_refused (path, NULL, "Say which");
  plt_collect_parts (NULL);
  ck_assert (g_strv_equal ((const char *const *) plt_parts_find (parts, "sheet")->names,
                           PLT_LIST ("Read me", "Süd", "1")));
}
END_TEST

static const char *
reference (const char *name)
{
  return plt_test_path ("reference/typed-tables/%s.xlsx", name);
}

START_TEST (reads_what_real_writers_store)
{
  const char *dates = "day|moment|clock|lapse|ok|x/"
                      "1999-12-31|2024-02-29 13:05:09|13:05:09|36:00:00.250|1|0.5";

  check_table (reference ("dates"), NULL, dates, NULL);
  check_table (reference ("dates-1904"), NULL, dates, NULL);
  check_table (reference ("multi-index"), NULL, "g|h|x/p|u|1.5/p|v|2.5/q|u|0.5/q|v|7", NULL);
  check_table (reference ("formulas-calculated"), NULL, "a|b/1.5|3/4|0.25", NULL);
  check_refused (reference ("formulas-openpyxl"), NULL, "Sheet!B2 is a formula");
  check_refused (reference ("formulas-xlsxwriter"), NULL, "Sheet!B2 is a formula");
}
END_TEST

START_TEST (pieces_keep_their_rows_and_places)
{
  g_autoptr (GString) sheet = g_string_new ("<worksheet><sheetData>" HEADER);
  g_auto (PltReading) reading = plt_test_reading (NULL, NULL, PLT_LIST ("memory-limit", "1GB"));
  size_t n_rows = 0, n_pieces = 0;

  for (int32_t i = 0; i < 500; i++)
    g_string_append_printf (sheet, "<row>%s<c><v>%d.5</v></c></row>", i == 0 ? T ("p") : GAP, i);
  g_string_append (sheet, "</sheetData>" MERGE ("A2:A501") "</worksheet>");

  g_autoptr (PltTable) table = plt_table_load_piece (write_sheet (sheet->str), 1, &reading, NULL);
  do
    {
      g_autofree char *place = plt_table_name_cell (table, 0, 1);
      g_autofree char *expected = g_strdup_printf ("Data!B%zu", n_rows + 2);
      g_autofree char *label = plt_table_cell_text (table, table->n_rows - 1, 0);

      ck_assert_str_eq (place, expected);
      ck_assert_str_eq (label, "p");
      for (size_t row = 0; row < table->n_rows; row++)
        ck_assert_double_eq (table->columns[1].numbers[row], (double) n_rows++ + 0.5);
      n_pieces++;
    }
  while (plt_table_has_more (table) && plt_table_next_piece (table, &reading, NULL));
  ck_assert_uint_eq (n_rows, 500);
  ck_assert_uint_gt (n_pieces, 2);
}
END_TEST

START_TEST (cdata_is_text_and_a_comment_is_not)
{
  check_table (write_sheet (SHEET (ROW (T ("x<![CDATA[<1]]>") T ("b<!-- no -->")) BODY)), NULL,
               "x<1|b/1.5|7/3|2", NULL);
}
END_TEST

void
plt_test_register (void)
{
  plt_test_add (cdata_is_text_and_a_comment_is_not, 1);
  plt_test_add (reads_a_sheet, G_N_ELEMENTS (sheets));
  plt_test_add (refuses_a_fault_by_its_place, G_N_ELEMENTS (faults));
  plt_test_add (a_decimal_comma_binds_only_the_text, 1);
  plt_test_add (chooses_a_sheet_or_asks, 1);
  plt_test_add (reads_what_real_writers_store, 1);
  plt_test_add (pieces_keep_their_rows_and_places, 1);
}
