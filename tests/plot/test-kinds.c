/* Every figure of every kind of job, and its report, from short runs on data whose labels look like
 * markup and formulas. */
#include "base/message.h"
#include "base/paths.h"
#include "figures/nmf/factors.h"
#include "figures/nmf/items.h"
#include "figures/presenter.h"
#include "figures/report.h"
#include "figures/run-words.h"
#include "plot/document.h"
#include "plot/sheet.h"

#include <math.h>

#define MARKUP "<b>a&b"
#define CLASS "A[C>A]A"
#define FORMULA "=1+1"

static void
add_run (GPtrArray *runs, const char *kind, const char *path, const char *const *settings)
{
  g_autoptr (GStrvBuilder) builder = g_strv_builder_new ();

  g_strv_builder_add_many (builder, "name", MARKUP, "device", "cpu", NULL);
  if (settings != NULL)
    g_strv_builder_addv (builder, (const char **) settings);

  g_auto (GStrv) pairs = g_strv_builder_end (builder);
  PltRun *run = plt_test_run (plt_kind_find (kind), PLT_LIST (path), (const char *const *) pairs);

  ck_assert_msg (run->record->status == PLT_STATUS_FINISHED, "%s", run->record->verdict);
  g_ptr_array_add (runs, run);
}

static void
add_networks (GPtrArray *runs)
{
  const PltKind *kind = plt_kind_find ("mtrnn");
  g_autoptr (GString) text = g_string_new ("sequence," MARKUP "," FORMULA "\n");
  g_autofree char *arm = plt_example_unpack (kind, &kind->examples[1], NULL);
  g_autoptr (PltParams) camera = plt_example_params (kind, &kind->examples[1]);

  for (int32_t i = 0; i < 40; i++)
    g_string_append_printf (text, "%s,%f,%f\n", i < 20 ? CLASS : FORMULA, sin (i), cos (i / 3.0));
  add_run (runs, "mtrnn", plt_test_write ("paths.csv", text->str),
           PLT_LIST ("iterations", "5", "hold-out-names", FORMULA));
  add_run (runs, "mtrnn", arm,
           PLT_LIST ("frames", plt_params_text (camera, "frames"), "frame-size", "16",
                     "frame-iterations", "2", "iterations", "2", "code-size", "2"));
}

static void
add_generations (GPtrArray *runs)
{
  g_autoptr (GPtrArray) networks = g_ptr_array_new_with_free_func ((GDestroyNotify) plt_run_free);

  add_networks (networks);
  for (size_t i = 0; i < networks->len; i++)
    {
      g_autofree char *path = plt_path_of_run (((const PltRun *) networks->pdata[i])->record->id);

      add_run (runs, "generate", path, NULL);
    }
}

/* Counts of the 96 classes of substitution. */
static void
add_factorisations (GPtrArray *runs)
{
  static const char *const changes[] = { "C>A", "C>G", "C>T", "T>A", "T>C", "T>G" };
  g_autoptr (GString) text = g_string_new ("class," MARKUP "," FORMULA ",c,d\n");

  for (int32_t i = 0; i < 96; i++)
    g_string_append_printf (text, "%c[%s]%c,%d,%d,%d,%d\n", "ACGT"[i / 4 % 4], changes[i / 16],
                            "ACGT"[i % 4], 1 + 3 * i % 7, 2 * i % 5, i % 7 + i % 5, i * i % 3);

  const char *path = plt_test_write ("counts.csv", text->str);
  add_run (runs, "nmf", path,
           PLT_LIST ("rank", "2:3", "restarts", "3", "max-iterations", "30", "image-width", "12"));
  add_run (runs, "nmf", path,
           PLT_LIST ("rank", "2", "solver", "gibbs", "max-iterations", "200", "reference", path,
                     "samples",
                     plt_test_write ("sheet.csv", "id,kind\nc," MARKUP "\nd," MARKUP "\n" FORMULA
                                                  "," FORMULA "\n")));

  g_string_assign (text, "band," MARKUP "," FORMULA "\n");
  for (int32_t i = 0; i < 30; i++)
    g_string_append_printf (text, "%d nm,%d,%d\n", 400 + 10 * i, 1 + i, 40 - i);
  add_run (runs, "nmf", plt_test_write ("spectra.csv", text->str), PLT_LIST ("rank", "2"));
}

static void
add_diagnoses (GPtrArray *runs)
{
  g_autoptr (GString) text = g_string_new ("chain," FORMULA "," MARKUP "," CLASS "\n");

  for (int32_t i = 0; i < 800; i++)
    g_string_append_printf (text, "%d,%f,%f,%f\n", 1 + i / 400, sin (i * i), cos (i * i / 7.0),
                            sin (i * i / 3.0));
  add_run (runs, "mcmc", plt_test_write ("draws.csv", text->str), PLT_LIST ("burn-in", "0.1"));
}

static const struct
{
  const char *kind;
  void (*add_runs) (GPtrArray *runs);
} makers[] = { { "mtrnn", add_networks },
               { "generate", add_generations },
               { "nmf", add_factorisations },
               { "mcmc", add_diagnoses } };

static char *
read_report (const PltRun *run)
{
  const char *path = plt_test_scratch_path ("report.pdf");
  g_autoptr (GError) error = NULL;

  plt_report_write (run, &(PltReportOptions){ 0 }, path, &error);
  plt_assert_no_error (error);
  return plt_pdf_text (path);
}

/* Returns: (transfer full): the figure from the first of @runs that has it, and of the item that a
 * report shows in full. */
static PltFigure *
build_from_any (const PltFigureSpec *spec, const GPtrArray *runs)
{
  PltFigure *figure = NULL;

  for (size_t i = 0; figure == NULL && i < runs->len; i++)
    {
      g_autoptr (GArray) order = plt_presenter_prioritise_items (runs->pdata[i]);

      figure = spec->build (runs->pdata[i], spec->per_item ? g_array_index (order, size_t, 0) : 0);
    }
  ck_assert_msg (figure != NULL, "No run has the figure “%s”", spec->key);
  return figure;
}

static void
append_csv (GString *all, const PltFigure *figure)
{
  const char *path = plt_test_scratch_path ("figure.csv");
  g_autofree char *text = NULL;

  ck_assert (plt_figure_export (figure, PLT_EXPORT_CSV, PLT_TWO_COLUMNS_MM, path, NULL));
  ck_assert (g_file_get_contents (path, &text, NULL, NULL));
  g_string_append (all, text);
}

START_TEST (every_figure_and_the_report_keep_text_as_text)
{
  ck_assert_int_lt (_i, G_N_ELEMENTS (makers));

  const PltPresenter *presenter = plt_presenter_for (plt_kind_find (makers[_i].kind));
  g_autoptr (GPtrArray) runs = g_ptr_array_new_with_free_func ((GDestroyNotify) plt_run_free);
  g_autoptr (GString) csv = g_string_new (NULL), reports = g_string_new (NULL);

  makers[_i].add_runs (runs);
  for (size_t i = 0; i < runs->len; i++)
    {
      const PltRun *run = runs->pdata[i];
      g_autofree char *report = read_report (run);
      g_autofree char *verdict = plt_message_with_flags (run->record->verdict);

      plt_assert_pdf_has (report, verdict);
      plt_assert_pdf_has (report, g_array_index (run->record->inputs, PltInput, 0).sha256);
      plt_assert_pdf_has (report, "Parameters");
      g_string_append (reports, report);
    }
  for (const PltFigureSpec *spec = presenter->figures; spec->key != NULL; spec++)
    {
      g_autoptr (PltFigure) figure = build_from_any (spec, runs);

      plt_assert_text_is_exported (figure, PLT_ONE_COLUMN_MM);
      plt_assert_text_is_exported (figure, PLT_TWO_COLUMNS_MM);
      plt_assert_pdf_has (reports->str, figure->title);
      append_csv (csv, figure);
    }
  for (const char *const *label = PLT_LIST (MARKUP, CLASS, FORMULA); *label != NULL; label++)
    {
      plt_assert_pdf_has (reports->str, *label);
      plt_assert_contains (csv->str, *label);
    }
  ck_assert (!g_regex_match_simple ("(^|,)\"?[=+@]|'-[0-9]", csv->str, G_REGEX_MULTILINE, 0));
}

/* Ranks 2 to 8 of a matrix of 250 rows. */
static PltRun *
run_survey (void)
{
  g_autoptr (GString) text = g_string_new ("a,b,c,d,e,f,g,h\n");

  for (int32_t i = 0; i < 250 * 8; i++)
    g_string_append_printf (text, "%f%c", 1.5 + sin (i * i), i % 8 == 7 ? '\n' : ',');
  return plt_test_run (
      plt_kind_find ("nmf"), PLT_LIST (plt_test_write ("tall.csv", text->str)),
      PLT_LIST ("rank", "2:8", "restarts", "2", "max-iterations", "3", "device", "cpu"));
}

START_TEST (the_ranks_nearest_to_the_chosen_one_come_first)
{
  g_autoptr (PltRun) run = run_survey ();

  plt_record_set_metric (run->record, "rank", 7);

  g_autoptr (GArray) order = plt_presenter_prioritise_items (run);
  const size_t ranks[] = { 7, 6, 8, 5, 4, 3, 2 };
  for (size_t i = 0; i < G_N_ELEMENTS (ranks); i++)
    ck_assert_uint_eq (2 + g_array_index (order, size_t, i), ranks[i]);
}

START_TEST (a_few_huge_entries_do_not_darken_a_factor)
{
  g_autoptr (PltRun) run = run_survey ();
  const PltMatrix *h = plt_nmf_item_result (run, 3, PLT_NMF_FACTOR_H);

  /* 38 of these 40 lie below the 95th percentile. */
  for (size_t i = 0; i < 5 * 8; i++)
    h->values[i] = i == 0 ? 1e6 : (double) i;

  g_autoptr (PltFigure) figure = plt_nmf_draw_h (run, 3);
  ck_assert_double_eq (plt_figure_panel (figure, 0)->map.extent.high, 39);
}

START_TEST (a_run_without_results_still_has_a_report)
{
  g_autoptr (PltRun) run =
      plt_test_run (plt_kinds ()[_i], PLT_LIST (plt_test_write ("empty.csv", "")), NULL);
  g_autofree char *report = read_report (run);
  g_autofree char *verdict = plt_message_with_flags (run->record->verdict);

  plt_assert_pdf_has (report, "Failed");
  plt_assert_pdf_has (report, verdict);
  ck_assert_ptr_null (strstr (report, "Figures"));
}

/* The second is how release 0.1.0 stored it. */
static const char *const verdicts[] = { "Raise ⟦--max-iterations⟧ for --odd.csv.",
                                        "Raise --max-iterations for --odd.csv." };

START_TEST (the_window_gives_labels_and_the_report_flags)
{
  g_autoptr (PltRun) run =
      plt_test_run (plt_kind_find ("nmf"), PLT_LIST (plt_test_write ("empty.csv", "")), NULL);

  g_free (run->record->verdict);
  run->record->verdict = g_strdup (verdicts[_i]);
  g_ptr_array_add (run->record->notices, g_strdup ("Try ⟦--header no⟧."));

  g_autofree char *verdict = plt_word_verdict (run->record);
  g_autofree char *notices = plt_word_notices (run->record);
  g_autofree char *report = read_report (run);
  ck_assert_str_eq (verdict, "Raise “Most iterations” for --odd.csv.");
  ck_assert_str_eq (notices, "Try “Header: No”.");
  plt_assert_pdf_has (report, "Raise --max-iterations for --odd.csv.");
  plt_assert_pdf_has (report, "Try --header no.");
}

START_TEST (a_long_table_repeats_its_header_and_loses_no_row)
{
  enum
  {
    N_ROWS = 130
  };
  const char *path = plt_test_scratch_path ("table.pdf");
  g_autoptr (PltDocument) document = plt_document_new (path, "Table", NULL, NULL);
  g_auto (GStrv) cells = g_new0 (char *, N_ROWS + 1);

  for (size_t i = 0; i < N_ROWS; i++)
    cells[i] = i == 0 ? g_strdup ("Heading") : g_strdup_printf ("<row%zu>", i);
  plt_document_add_table (document,
                          &(PltTableSpec){ N_ROWS, 1, (const char *const *) cells,
                                           (bool[]){ false }, (PltTableRowStyle[N_ROWS]){ 0 } });
  ck_assert (plt_document_finish (document, NULL));

  g_autofree char *text = plt_pdf_text (path);
  g_auto (GStrv) pages = g_strsplit (text, "Heading", -1);
  ck_assert_uint_eq (g_strv_length (pages), 1 + 3);
  for (size_t i = 0; i < N_ROWS; i++)
    plt_assert_pdf_has (text, cells[i]);
}

void
plt_add_kind_tests (void)
{
  int32_t n_kinds = 0;

  while (plt_kinds ()[n_kinds] != NULL)
    n_kinds++;
  plt_test_add (every_figure_and_the_report_keep_text_as_text, n_kinds);
  plt_test_add (the_ranks_nearest_to_the_chosen_one_come_first, 1);
  plt_test_add (a_few_huge_entries_do_not_darken_a_factor, 1);
  plt_test_add (a_run_without_results_still_has_a_report, n_kinds);
  plt_test_add (the_window_gives_labels_and_the_report_flags, G_N_ELEMENTS (verdicts));
  plt_test_add (a_long_table_repeats_its_header_and_loses_no_row, 1);
}
