/* Past a stated limit the refusal is quick, and a strange file within the limits costs little. Each
 * case runs under a cap on memory and on processor time, which ends the program if it is broken. */
#include "io/bytes/bounds.h"

#include "io/sequences/frame-source.h"
#include "reading.h"
#include "workbook/writer.h"

#include <sys/resource.h>

#define MIB ((size_t) 1 << 20)
#define SPARE_BYTES (1024 * MIB)
#define SPARE_SECONDS 30 /* Enough for a sanitized build. Quadratic work would take hours. */

static const struct
{
  const char *kind, *start, *repeated;
  size_t n_repeats;
  const char *end, *filter;
  const char *refusal;
} files[] = {
  { "mcmc", "x\n1\n", "0123456789abcdef", PLT_MAX_LINE_MIB *MIB / 16 + 1, "\n", NULL,
    "line 3 is over 64 MiB long" },
  { "mcmc", "", "1;", PLT_MAX_COLUMNS, "1\n", NULL, "at most 4000000 are read" },
  { "mcmc", "x\n", "0\n0\n0\n0\n0\n0\n0\n0\n", PLT_ALWAYS_UNPACKED_BYTES / 16 + MIB / 16, "",
    "zstd", "unpacks to over 2000 times" },
  { "mcmc", "weight,x\n", "1e15,1\n", 2, "", NULL, "needs 240,000 TB of memory" },
  { "mcmc", "#1.2\n4000000000\t4000000000\n", "a\t", 2, "b\n", NULL,
    "declares 4,000,000,000 columns" },
  { "nmf", "%%MatrixMarket matrix coordinate real general\n3 2000000000 2\n", "1 1 1\n", 2, "",
    NULL, "Save it without the empty ones" },
  { "mcmc", "x,y\n1,5\n", "\"\"\"x,", 1000000, "\n2,7\n3,1\n", NULL, "line 3 has" },
  { "mcmc", "x,y\n1,5\n", "#\n", 2000000, "2\n", NULL, "line 2000003 has 1 cell" },
  { "mcmc", "x,y\n1,5\n2,7\n3,", "1 #", 1000000, "x\n4\n", NULL, "line 5 has 1 cell" },
};

/* Sanitizers reserve address space by the terabyte, so the cap counts from what is in use. */
static void
set_caps (void)
{
  g_autofree char *pages = NULL;
  struct rusage usage;
  struct rlimit limit;

  g_file_get_contents ("/proc/self/statm", &pages, NULL, NULL);
  getrlimit (RLIMIT_AS, &limit);
  limit.rlim_cur = g_ascii_strtoull (pages, NULL, 10) * sysconf (_SC_PAGESIZE) + SPARE_BYTES;
  ck_assert_int_eq (setrlimit (RLIMIT_AS, &limit), 0);

  getrusage (RUSAGE_SELF, &usage);
  getrlimit (RLIMIT_CPU, &limit);
  limit.rlim_cur = usage.ru_utime.tv_sec + usage.ru_stime.tv_sec + SPARE_SECONDS;
  ck_assert_int_eq (setrlimit (RLIMIT_CPU, &limit), 0);
}

static void
lift_caps (void)
{
  const int resources[] = { RLIMIT_AS, RLIMIT_CPU };
  struct rlimit limit;

  for (size_t i = 0; i < G_N_ELEMENTS (resources); i++)
    {
      getrlimit (resources[i], &limit);
      setrlimit (resources[i], &(struct rlimit){ limit.rlim_max, limit.rlim_max });
    }
}

static void
check_refused (const char *kind_key, const char *path, const char *refusal)
{
  const PltKind *kind = plt_kind_find (kind_key);
  const char *const *paths = PLT_LIST (path);
  g_auto (PltReading) reading = plt_test_reading (kind, paths, PLT_LIST ("threads", "1"));
  g_autoptr (GError) error = NULL;

  set_caps ();

  const void *data = plt_kind_load (kind, &reading, &error);
  lift_caps ();
  ck_assert_ptr_null (data);
  plt_assert_contains (error->message, refusal);
}

START_TEST (refuses_within_the_caps)
{
  g_autoptr (GString) text = g_string_new (files[_i].start);

  for (size_t i = 0; i < files[_i].n_repeats; i++)
    g_string_append (text, files[_i].repeated);
  g_string_append (text, files[_i].end);
  check_refused (files[_i].kind,
                 files[_i].filter != NULL ? plt_test_write_packed ("a", files[_i].filter, text->str)
                                          : plt_test_write ("a", text->str),
                 files[_i].refusal);
}
END_TEST

START_TEST (refuses_a_million_chains)
{
  g_autoptr (GString) text = g_string_new ("chain,x\n");

  for (int32_t i = 0; i <= PLT_MAX_GROUPS; i++)
    g_string_append_printf (text, "%d,0\n%d,0\n", i, i);
  check_refused ("mcmc", plt_test_write ("a", text->str), "over 1000000 groups");
}
END_TEST

static const struct
{
  const char *name, *start, *repeated;
  size_t n_repeats;
  const char *refusal;
} companions[] = {
  { "a.ranges", "", "x 0 1\n", 2 * MIB, "a.ranges: it is over 8 MiB long" },
  { "a.ranges", "", "\n", 7 * MIB, "line 7340033 should be a name" },
  { "a.updated.yaml", "", "# \n", 3 * MIB, "a.updated.yaml: it is over 8 MiB long" },
  { "a.updated.yaml", "params: ", "[", 4 * MIB, "line 1 is nested over 64 deep" },
  { "a.updated.yaml", "", "- ", 2 * MIB, "line 1 is nested over 64 deep" },
  { "a.updated.yaml", "params: [", "a,", 3 * MIB, "over 1000000 keys, values and signs" },
  { "a.updated.yaml", "a: &a 1\nb: [", "*a,", MIB, "over 10000 anchors" },
};

#define COBAYA_CHAIN "# weight minuslogpost x\n1 9.5 0.5\n2 8.5 1.5\n"

START_TEST (refuses_a_vast_file_beside_a_chain)
{
  g_autoptr (GString) text = g_string_new (companions[_i].start);

  for (size_t i = 0; i < companions[_i].n_repeats; i++)
    g_string_append (text, companions[_i].repeated);
  plt_test_write (companions[_i].name, g_string_append (text, "x")->str);
  check_refused ("mcmc", plt_test_write ("a.1.txt", COBAYA_CHAIN), companions[_i].refusal);
}
END_TEST

/* Expanded, the last list would have 10^50 items. The temperature shows that it was all parsed. */
START_TEST (never_expands_the_aliases_of_yaml)
{
  g_autoptr (GString) text = g_string_new ("a0: &a0 [x]\n");

  for (int32_t level = 1; level <= 50; level++)
    {
      g_string_append_printf (text, "a%d: &a%d [", level, level);
      for (int32_t i = 0; i < 10; i++)
        g_string_append_printf (text, "*a%d,", level - 1);
      g_string_append (text, "]\n");
    }
  g_string_append (text,
                   "params: &p {x: {prior: *a50}, y: *p}\nsampler: {mcmc: {temperature: -1}}");
  plt_test_write ("a.updated.yaml", text->str);
  check_refused ("mcmc", plt_test_write ("a.1.txt", COBAYA_CHAIN), "the temperature should be");
}
END_TEST

/* A JSON parser recurses, and must not be let run out of stack. */
START_TEST (refuses_a_deeply_nested_network_header)
{
  const uint64_t depth = 1000000, length = GUINT64_TO_LE (depth);
  static const char opening[] = { '{', '"', 'W', '"', ':' };
  g_autofree char *bytes = g_strnfill (sizeof length + depth, '[');

  memcpy (bytes, &length, sizeof length);
  memcpy (bytes + sizeof length, opening, sizeof opening);
  check_refused ("generate", plt_test_write_bytes ("a.safetensors", bytes, sizeof length + depth),
                 "a.safetensors");
}
END_TEST

static void
append_words (GByteArray *bytes, const uint32_t *words, size_t n_words)
{
  g_byte_array_append (bytes, (const uint8_t *) words, (guint) (n_words * sizeof *words));
}

/* Matrices inside one another, each of the class and the sides given, and with no data. */
static const struct
{
  uint32_t class, n_rows, n_columns, depth;
  const char *refusal;
} matlab_arrays[] = {
  { 6, 2000000000, 2000000000, 1, "damaged or cut short" }, /* Doubles. */
  { 1, 2000000000, 1, 1, "damaged or cut short" },          /* Cells. */
  { 5, 3, 2000000000, 1, "damaged or cut short" },          /* Sparse. */
  { 1, 1, 1, 100000, "cells over 64 deep" },
};

START_TEST (refuses_a_matlab_file_that_states_too_much)
{
  const uint32_t level_bytes = 48;
  g_autofree char *header = g_strdup_printf ("%-124s%c\1IM", "MATLAB 5.0 MAT-file", 0);
  g_autoptr (GByteArray) bytes = g_byte_array_append (g_byte_array_new (), (uint8_t *) header, 128);

  for (uint32_t n_levels = matlab_arrays[_i].depth; n_levels > 0; n_levels--)
    {
      append_words (bytes, (uint32_t[]){ 14, n_levels * level_bytes - 8 }, 2);
      append_words (bytes, (uint32_t[]){ 6, 8, matlab_arrays[_i].class, 0 }, 4);
      append_words (bytes,
                    (uint32_t[]){ 5, 8, matlab_arrays[_i].n_rows, matlab_arrays[_i].n_columns }, 4);
      append_words (bytes, (uint32_t[]){ 0x10001, 'x' }, 2);
    }
  check_refused ("nmf", plt_test_write_bytes ("a.mat", bytes->data, bytes->len),
                 matlab_arrays[_i].refusal);
}
END_TEST

/* Small files from tests/oracles/array_files.py. */
static const char *const swollen[][3] = {
  { "nmf", "vast.mat.gz", "unpacks to over 2000 times" },
  { "mtrnn", "vast.mat.gz", "unpacks to over 2000 times" },
  { "mcmc", "vast.npz", "promises 4,000,000,000,000 values" },
  { "nmf", "bomb.tar.bz2", "unpacks to over 2000 times" },
};

START_TEST (refuses_a_small_file_of_a_vast_array)
{
  check_refused (swollen[_i][0], plt_test_path ("reference/array-files/%s", swollen[_i][1]),
                 swollen[_i][2]);
}
END_TEST

START_TEST (refuses_a_vast_picture)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (GdkPixbuf) wide =
      gdk_pixbuf_new (GDK_COLORSPACE_RGB, false, 8, PLT_MAX_PICTURE_SIDE + 1, 1);

  gdk_pixbuf_fill (wide, 0);
  ck_assert (gdk_pixbuf_save (wide, plt_test_scratch_path ("1.png"), "png", NULL, NULL));

  g_autoptr (PltFrameSource) source =
      plt_frame_source_open (plt_test_scratch_path ("."), NULL, NULL, NULL);
  ck_assert_ptr_null (plt_frame_source_read (source, 0, &error));
  plt_assert_refused (error, "16,385 × 1 are too large");
}
END_TEST

static const struct
{
  size_t part;
  const char *start, *repeated;
  size_t n_repeats;
  const char *end, *refusal;
} workbooks[] = {
  { PLT_TEST_SHEET, "<a>", "<row/>", 6 * MIB, "</a>", "unpacks to over 200 times" },
  { PLT_TEST_STRINGS, "<a>", "<si/>", 7 * MIB, "</a>", "unpacks to over 200 times" },
  { PLT_TEST_STRINGS, "<si><t>", "a", 2 * MIB, "</t></si>", "a text of over 1 MiB" },
  { PLT_TEST_STRINGS, "<si>", "<t>abcd</t>", MIB / 2, "</si>", "a text of over 1 MiB" },
  { PLT_TEST_SHEET, "", "<a>", MIB, "", "the workbook is damaged" },
  { PLT_TEST_SHEET, "<a>", "<row><c t='s'><v>0</v></c></row>", 10000, "</a>", "unpacks to over" },
  { PLT_TEST_SHEET, "<a><row><c t='s'><v>0</v></c><c><v>1</v></c></row>",
    "<row><c/><c><v>1</v></c></row>", 10000, "<mergeCell ref='A1:A1048576'/></a>",
    "unpacks to over" },
  { PLT_TEST_SHEET, "<row><c r='A4000000000'/></row>", "", 0, "", "outside the 1048576 rows" },
  { PLT_TEST_SHEET, "<row>", "<c/>", 16385, "</row>", "and 16384 columns" },
  { PLT_TEST_SHEET, "<a><dimension ref='A1:XFD1048576'/></a>", "", 0, "", "is empty" },
};

START_TEST (refuses_a_workbook_within_the_caps)
{
  g_autofree char *word = g_strnfill (32000, 'a');
  g_autofree char *strings = g_strdup_printf ("<si count='4000000000'><t>%s</t></si>", word);
  const char *parts[PLT_TEST_N_PARTS] = { [PLT_TEST_STRINGS] = strings };
  g_autoptr (GString) xml = g_string_new (workbooks[_i].start);

  for (size_t i = 0; i < workbooks[_i].n_repeats; i++)
    g_string_append (xml, workbooks[_i].repeated);
  parts[workbooks[_i].part] = g_string_append (xml, workbooks[_i].end)->str;

  g_autoptr (GByteArray) file = plt_test_make_workbook (parts, true);
  check_refused ("nmf", plt_test_write_bytes ("a", file->data, file->len), workbooks[_i].refusal);
}
END_TEST

START_TEST (refuses_a_sheet_that_is_nearly_all_gaps)
{
  g_autoptr (GString) xml = g_string_new ("<a>");

  for (int32_t i = 0; i < 2 * 16384; i++)
    g_string_append (xml, i % 16384 == 0 ? "<row/><c><v>1</v></c>" : "<c><v>1</v></c>");
  for (int32_t i = 0; i < 100000; i++)
    g_string_append (xml, "<row><c><v>1</v></c></row>");
  for (int32_t i = 0; i < 16384; i++)
    g_string_append (xml, i == 0 ? "<row/><c><v>1</v></c>" : "<c><v>1</v></c>");

  g_autoptr (GByteArray) file = plt_test_make_workbook (
      (const char *[PLT_TEST_N_PARTS]){ g_string_append (xml, "</a>")->str }, true);
  check_refused ("nmf", plt_test_write_bytes ("a", file->data, file->len), "scattered over 100003");
}
END_TEST

/* The header of a compound file, and the first sector of its directory. */
START_TEST (refuses_an_encrypted_workbook)
{
  char bytes[1024] = "\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1";

  bytes[30] = 9;
  for (size_t i = 0; i < strlen ("EncryptedPackage"); i++)
    bytes[512 + 128 + 2 * i] = "EncryptedPackage"[i];
  check_refused ("nmf", plt_test_write_bytes ("a", bytes, sizeof bytes), "workbook is encrypted");
}
END_TEST

static void
check_cut_file_refused (const char *name)
{
  g_autoptr (GByteArray) whole =
      plt_test_read_bytes (plt_test_path ("reference/typed-tables/same/%s", name));

  for (size_t length = 64; length < whole->len; length += 97)
    check_refused ("mcmc", plt_test_write_bytes ("a", whole->data, length), "damaged or cut short");
}

START_TEST (refuses_a_cut_workbook)
{
  check_cut_file_refused (_i == 0 ? "openpyxl.xlsx" : "libreoffice.xlsx");
}
END_TEST

START_TEST (refuses_a_cut_file_of_columns)
{
  check_cut_file_refused (_i == 0 ? "pandas.parquet" : "pandas.feather");
}
END_TEST

START_TEST (refuses_columns_that_unpack_too_far)
{
  const char *name = PLT_LIST ("bomb.parquet", "bomb-text.parquet", "bomb-text.feather")[_i];

  check_refused ("mcmc", plt_test_path ("reference/typed-tables/%s", name), "unpacks to over 2000");
}
END_TEST

void
plt_test_register (void)
{
  plt_test_add (refuses_a_workbook_within_the_caps, G_N_ELEMENTS (workbooks));
  plt_test_add (refuses_a_sheet_that_is_nearly_all_gaps, 1);
  plt_test_add (refuses_an_encrypted_workbook, 1);
  plt_test_add (refuses_a_cut_workbook, 2);
  plt_test_add_unless (refuses_a_cut_file_of_columns, 2, plt_test_lack_of_arrow ());
  plt_test_add_unless (refuses_columns_that_unpack_too_far, 3, plt_test_lack_of_arrow ());
  plt_test_add (refuses_within_the_caps, G_N_ELEMENTS (files));
  plt_test_add (refuses_a_million_chains, 1);
  plt_test_add (refuses_a_vast_file_beside_a_chain, G_N_ELEMENTS (companions));
  plt_test_add (never_expands_the_aliases_of_yaml, 1);
  plt_test_add (refuses_a_deeply_nested_network_header, 1);
  plt_test_add (refuses_a_matlab_file_that_states_too_much, G_N_ELEMENTS (matlab_arrays));
  plt_test_add (refuses_a_small_file_of_a_vast_array, G_N_ELEMENTS (swollen));
  plt_test_add (refuses_a_vast_picture, 1);
}
