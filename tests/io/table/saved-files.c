/* In each job, a file as people save it gives the result files of the clean one, byte for byte. */
#include "io/reading.h"
#include "io/table/styles.h"

#include <locale.h>
#include <stdio.h>

typedef struct
{
  const char *kind, *header, *other_header, *rows;
  const char *settings[7], *results[3];
} Job;

static const Job jobs[] = {
  { "mtrnn",
    "sequence,time,x,höhe\n",
    "SEQUENCE,Time,x,höhe\n",
    "Zoë,0,0.5,-20\nZoë,0.1,0.625,-12.5\nZoë,0.2,0.75,4\n"
    "left arm,0,0.25,3\nleft arm,0.1,0.5,2.5\nleft arm,0.2,0.125,1\n",
    { "fast", "3", "slow", "2", "iterations", "5" },
    { "closed_loop.csv", "network.safetensors" } },
  { "nmf",
    "gène,a,b,größe\n",
    "gène,a,b,größe\n",
    "Zoë,1.5,20,3\nleft arm,4,nan,6.25\nc,0.5,8,2\nd,7,1,9.5\n",
    { "rank", "2", "max-iterations", "20" },
    { "W.csv", "H.csv" } },
  { "mcmc",
    "chain,draw,mu,größe\n",
    "CHAIN,Draw,mu,größe\n",
    "1,1,0.5,7\n1,2,-1.25,nan\n1,3,0.75,6.5\n1,4,2,8\n1,5,-0.5,3\n"
    "2,1,1.5,4\n2,2,0.25,9.5\n2,3,-2,5\n2,4,1,2.5\n2,5,0.125,1\n",
    { NULL },
    { "summary.csv", "by_chain.csv" } },
};

static const PltStyle styles[] = {
  { .delimiter = ";", .flags = PLT_STYLE_DECIMAL_COMMAS },
  { .delimiter = "\t" },
  { .delimiter = "   " },
  { .flags = PLT_STYLE_BYTE_ORDER_MARK | PLT_STYLE_CRLF },
  { .flags = PLT_STYLE_QUOTES },
  { .flags = PLT_STYLE_BLANK_LINES | PLT_STYLE_EMPTY_ROWS },
  { .flags = PLT_STYLE_TRAILING_DELIMITERS },
  { .flags = PLT_STYLE_TITLE },
  { .missing = "NaN" },
  { .flags = PLT_STYLE_INDEX, .missing = "" },
  { .flags = PLT_STYLE_INDEX | PLT_STYLE_QUOTES, .missing = "NA" },
  { .delimiter = " ", .flags = PLT_STYLE_INDEX | PLT_STYLE_SHORT_HEADER | PLT_STYLE_QUOTES },
  { .encoding = "Windows-1252" },
  { .delimiter = "\t", .flags = PLT_STYLE_CRLF, .encoding = "UTF-16" },
  { .delimiter = ";", .flags = PLT_STYLE_ALL, .missing = "" },
};

static PltRun *
run_job (const Job *job, const char *path, const char *encoding)
{
  g_autoptr (GStrvBuilder) builder = g_strv_builder_new ();

  g_strv_builder_addv (builder, (const char **) job->settings);
  g_strv_builder_add_many (builder, "device", "cpu", "encoding", encoding ?: "UTF-8", NULL);

  g_auto (GStrv) settings = g_strv_builder_end (builder);
  return plt_test_run (plt_kind_find (job->kind), PLT_LIST (path), (const char *const *) settings);
}

/* Returns: (transfer full): the job's result files, one after another. */
static GBytes *
compute (const Job *job, const char *header, PltStyle style)
{
  g_autofree char *clean = g_strconcat (header, job->rows, NULL);
  g_autoptr (PltRun) run =
      run_job (job, plt_test_write_styled ("données 表.csv", clean, style), style.encoding);
  const char *folder = plt_test_scratch_path ("results");
  GByteArray *results = g_byte_array_new ();

  ck_assert_msg (run->record->status == PLT_STATUS_FINISHED, "%s", run->record->verdict);
  ck_assert (plt_run_write_results (run, folder, NULL));
  for (const char *const *name = job->results; *name != NULL; name++)
    {
      g_autofree char *path = g_build_filename (folder, *name, NULL);
      g_autoptr (GByteArray) contents = plt_test_read_bytes (path);

      g_byte_array_append (results, contents->data, contents->len);
      remove (path);
    }
  return g_byte_array_free_to_bytes (results);
}

START_TEST (each_style_gives_the_clean_result)
{
  g_autoptr (GBytes) clean = compute (&jobs[_i], jobs[_i].header, (PltStyle){ 0 });

  for (size_t i = 0; i < G_N_ELEMENTS (styles); i++)
    {
      g_autoptr (GBytes) styled = compute (&jobs[_i], jobs[_i].other_header, styles[i]);

      ck_assert_msg (g_bytes_equal (styled, clean), "style %zu gives another result", i);
    }
}
END_TEST

START_TEST (a_decimal_comma_locale_changes_nothing)
{
  g_autoptr (GBytes) usual = compute (&jobs[_i], jobs[_i].header, (PltStyle){ 0 });

  plt_test_enter_comma_locale ();

  g_autoptr (GBytes) local = compute (&jobs[_i], jobs[_i].header, (PltStyle){ 0 });
  setlocale (LC_NUMERIC, "C");
  ck_assert (g_bytes_equal (local, usual));
}
END_TEST

START_TEST (a_refusal_gives_the_remedy)
{
  static const struct
  {
    const char *name, *contents, *remedy;
  } files[] = {
    { "a.xlsx", "PK\3\4\24 xl/workbook.xml", "Copy or download it again" },
    { "a.xls", "\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1", "File ▸ Save As" },
    { "a.csv", "x,h\xf6he\n1,5\n4,2\n", "--encoding" },
    { "a.csv", "x\ty\n1,234\t5\n4\t2\n", "--decimal" },
    { "a.csv", "1,2,3\n9,4,6\n7,7,1\n", "--header" },
  };

  for (size_t i = 0; i < G_N_ELEMENTS (files); i++)
    {
      g_autoptr (PltRun) run =
          run_job (&jobs[_i], plt_test_write (files[i].name, files[i].contents), NULL);

      ck_assert_int_eq (run->record->status, PLT_STATUS_FAILED);
      plt_assert_contains (run->record->verdict, files[i].remedy);
    }
}
END_TEST

void
plt_test_register (void)
{
  plt_test_add (each_style_gives_the_clean_result, G_N_ELEMENTS (jobs));
  plt_test_add (a_decimal_comma_locale_changes_nothing, G_N_ELEMENTS (jobs));
  plt_test_add (a_refusal_gives_the_remedy, G_N_ELEMENTS (jobs));
}
