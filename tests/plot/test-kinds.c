/* Every figure of every kind of job, and its report, from short runs of the examples. */
#include "core/paths.h"
#include "figures/presenter.h"
#include "figures/report.h"
#include "plot/document.h"
#include "plot/sheet.h"

#define FEW_ITERATIONS "12"

static PltRun *
run_example (const PltKind *kind)
{
  g_autoptr (GError) error = NULL;
  g_autofree char *path = plt_example_unpack (kind, kind->examples, &error);
  g_autoptr (PltParams) params = plt_params_new (kind);
  g_autoptr (GStrvBuilder) settings = g_strv_builder_new ();

  plt_assert_no_error (error);
  g_strv_builder_add_many (settings, "name", "<b>a&b", "device", "cpu", NULL);
  if (kind->examples->settings != NULL)
    g_strv_builder_addv (settings, (const char **) kind->examples->settings);
  if (plt_params_find (params, "iterations") != NULL)
    g_strv_builder_add_many (settings, "iterations", FEW_ITERATIONS, NULL);

  g_auto (GStrv) pairs = g_strv_builder_end (settings);
  return plt_test_run (kind, PLT_LIST (path), (const char *const *) pairs);
}

/* A kind that has no example works on a run of another. */
static PltRun *
run_kind (const PltKind *kind)
{
  if (kind->examples != NULL)
    return run_example (kind);

  g_autoptr (PltRun) source = run_example (plt_kind_find (kind->source_kind));
  g_autofree char *path = plt_path_of_run (source->record->id);
  return plt_test_run (kind, PLT_LIST (path), NULL);
}

static char *
read_report (const PltRun *run)
{
  const char *path = plt_test_scratch_path ("report.pdf");
  g_autoptr (GError) error = NULL;

  plt_report_write (run, path, &error);
  plt_assert_no_error (error);
  return plt_pdf_text (path);
}

START_TEST (figures_and_report_hold_their_text)
{
  const PltKind *kind = plt_kinds ()[_i];
  const PltPresenter *presenter = plt_presenter_for (kind);
  g_autoptr (PltRun) run = run_kind (kind);

  ck_assert_msg (run->record->status == PLT_STATUS_FINISHED, "%s", run->record->verdict);

  g_autoptr (GArray) order = plt_presenter_order_items (run);
  g_autofree char *report = read_report (run);
  size_t n_figures = 0;

  for (const PltFigureSpec *spec = presenter->figures; spec->key != NULL; spec++)
    {
      g_autoptr (PltFigure) figure =
          spec->build (run, spec->per_item ? g_array_index (order, size_t, 0) : 0);

      if (figure == NULL)
        continue;
      plt_assert_text_is_exported (figure, PLT_TWO_COLUMNS_MM);
      plt_assert_pdf_has (report, figure->title);
      n_figures++;
    }
  ck_assert_uint_ge (n_figures, 2);
  plt_assert_pdf_has (report, run->record->name);
  plt_assert_pdf_has (report, run->record->verdict);
  plt_assert_pdf_has (report, g_array_index (run->record->inputs, PltInput, 0).sha256);
  plt_assert_pdf_has (report, "Parameters");
}

START_TEST (a_run_without_results_still_has_a_report)
{
  g_autoptr (PltRun) run =
      plt_test_run (plt_kinds ()[_i], PLT_LIST (plt_test_write ("empty.csv", "")), NULL);
  g_autofree char *report = read_report (run);

  plt_assert_pdf_has (report, "Failed");
  plt_assert_pdf_has (report, run->record->verdict);
  ck_assert_ptr_null (strstr (report, "Figures"));
}

START_TEST (a_long_table_repeats_its_header_and_loses_no_row)
{
  enum
  {
    N_ROWS = 130
  };
  const char *path = plt_test_scratch_path ("table.pdf");
  g_autoptr (PltDocument) document = plt_document_new (path, "Table", NULL);
  g_auto (GStrv) cells = g_new0 (char *, N_ROWS + 1);

  for (size_t i = 0; i < N_ROWS; i++)
    cells[i] = i == 0 ? g_strdup ("Heading") : g_strdup_printf ("<row%zu>", i);
  plt_document_add_table (document, &(PltTableSpec){ N_ROWS, 1, (const char *const *) cells,
                                                     (bool[]){ false }, (bool[N_ROWS]){ false } });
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
  plt_test_add (figures_and_report_hold_their_text, n_kinds);
  plt_test_add (a_run_without_results_still_has_a_report, n_kinds);
  plt_test_add (a_long_table_repeats_its_header_and_loses_no_row, 1);
}
