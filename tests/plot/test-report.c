/* What a report holds, and how full its pages are, as poppler reads them. */
#include "figures/presenter.h"
#include "figures/report.h"
#include "plot/document.h"
#include "plot/pagination.h"
#include "plot/text-tests.h"

#include <gdk-pixbuf/gdk-pixbuf.h>

/* In points, which are pixels at 72 dpi. */
#define TEXT_TOP 48
#define TEXT_BOTTOM 786

static const char *
write_report (const PltRun *run, const PltReportOptions *options)
{
  const char *path = plt_test_scratch_path ("report.pdf");
  g_autoptr (GError) error = NULL;

  plt_report_write (run, options, path, &error);
  plt_assert_no_error (error);
  return path;
}

static GStrv
read_pages (const char *path)
{
  g_autofree char *text = plt_test_output (PLT_LIST ("pdftotext", "-raw", path, "-"));

  *strrchr (text, '\f') = '\0';
  return g_strsplit (text, "\f", -1);
}

/* Returns: how far down the text's part of @page, from 1, the ink reaches, as a share. */
static double
measure_fill (const char *path, guint page)
{
  g_autofree char *number = g_strdup_printf ("%u", page);

  g_free (plt_test_output (PLT_LIST ("pdftoppm", "-png", "-r", "72", "-f", number, "-singlefile",
                                     path, plt_test_scratch_path ("page"))));

  g_autoptr (GdkPixbuf) image = gdk_pixbuf_new_from_file (plt_test_scratch_path ("page.png"), NULL);
  const size_t n_bytes =
      (size_t) gdk_pixbuf_get_width (image) * (size_t) gdk_pixbuf_get_n_channels (image);
  for (ptrdiff_t y = TEXT_BOTTOM + 12; y > TEXT_TOP; y--)
    for (size_t i = 0; i < n_bytes; i++)
      if ((gdk_pixbuf_read_pixels (image) + y * gdk_pixbuf_get_rowstride (image))[i] < 250)
        return (double) (y - TEXT_TOP) / (TEXT_BOTTOM - TEXT_TOP);
  return 0;
}

static void
assert_pages_are_full (const char *path)
{
  g_auto (GStrv) pages = read_pages (path);

  for (guint page = 1; pages[page - 1] != NULL; page++)
    {
      const double fill = measure_fill (path, page);

      ck_assert_msg (fill > (pages[page] != NULL ? 0.75 : 0.5) && fill < 1.005,
                     "Page %u is %.2f full", page, fill);
    }
}

/* Counts with three parts in them. */
static PltRun *
run_survey (void)
{
  g_autoptr (GString) text = g_string_new ("gene,a,b,c,d,e,f,g,h,i,j,k,l\n");

  for (int32_t row = 0; row < 30; row++)
    {
      g_string_append_printf (text, "g%d", row);
      for (int32_t column = 0; column < 12; column++)
        g_string_append_printf (text, ",%d", (row % 3 == column % 3 ? 50 : 1) + row * column % 5);
      g_string_append_c (text, '\n');
    }
  return plt_test_run (plt_kind_find ("nmf"), PLT_LIST (plt_test_write ("counts.csv", text->str)),
                       PLT_LIST ("rank", "2:9", "restarts", "3", "max-iterations", "40", "device",
                                 "cpu", "threads", "1"));
}

static PltRun *
run_chains (int32_t n_variables)
{
  g_autoptr (GString) text = g_string_new ("chain");

  for (int32_t variable = 0; variable < n_variables; variable++)
    g_string_append_printf (text, ",v%d", variable);
  for (int32_t i = 0; i < 400; i++)
    {
      g_string_append_printf (text, "\n%d", 1 + i / 200);
      for (int32_t variable = 0; variable < n_variables; variable++)
        g_string_append_printf (text, ",%f", sin ((i + 3.0) * i * (variable + 1.37)));
    }
  g_string_append_c (text, '\n');
  return plt_test_run (plt_kind_find ("mcmc"), PLT_LIST (plt_test_write ("draws.csv", text->str)),
                       PLT_LIST ("device", "cpu", "threads", "1"));
}

START_TEST (no_page_is_half_empty)
{
  g_autoptr (PltRun) run = _i == 0 ? run_survey () : run_chains (_i == 1 ? 2 : 100);

  assert_pages_are_full (write_report (run, &(PltReportOptions){ 0 }));
}

START_TEST (a_survey_opens_on_its_verdict_and_shows_the_chosen_rank)
{
  g_autoptr (PltRun) run = run_survey ();
  const double rank = _i == 0 ? plt_record_metric (run->record, "rank") : 9;

  plt_record_set_metric (run->record, "rank", rank);

  const char *path = write_report (run, &(PltReportOptions){ 0 });
  g_auto (GStrv) pages = read_pages (path);
  g_autofree char *all = g_strjoinv ("", pages);
  g_autoptr (PltFigure) ranks =
      plt_presenter_find_figure (run->record->kind, "ranks")->build (run, 0);
  g_autofree char *verdict = g_strndup (run->record->verdict, 12);

  plt_assert_contains (pages[0], verdict);
  plt_assert_contains (pages[0], ranks->title);
  for (int32_t other = 2; other <= 9; other++)
    {
      g_autofree char *heading = g_strdup_printf ("More Figures, rank %d\n", other);

      ck_assert_int_eq (strstr (all, heading) != NULL, other == rank);
    }
}

/* The recommended rank is there too. */
START_TEST (a_report_follows_the_picked_rank)
{
  g_autoptr (PltRun) run = run_survey ();
  PltSelection selection = plt_presenter_select (run);
  g_autofree char *recommended =
      g_strdup_printf ("shares, rank %g", plt_record_metric (run->record, "rank"));

  ck_assert_uint_ne (selection.picks[0].items[0], 6);
  selection.picks[0] = (PltPicks){ 1, { 6 } };

  const char *path = write_report (run, &(PltReportOptions){ .selection = &selection });
  g_auto (GStrv) pages = read_pages (path);
  g_autofree char *text = plt_pdf_text (path);
  plt_assert_contains (pages[0], "shares, rank 8");
  plt_assert_pdf_has (text, "Components, rank 8");
  plt_assert_pdf_has (text, "Residuals, rank 8");
  plt_assert_pdf_has (text, recommended);
}

/* A pick that the run does not have is passed over. */
START_TEST (a_report_follows_the_picked_variables)
{
  g_autoptr (PltRun) run = run_chains (9);
  const PltSelection selection = { .picks[0] = { 3, { 7, 99, 2 } } };
  g_auto (GStrv) pages =
      read_pages (write_report (run, &(PltReportOptions){ .selection = &selection }));
  g_autofree char *all = g_strjoinv ("", pages);

  plt_assert_contains (pages[0], "v2 against v7");
  for (int32_t i = 0; i < 9; i++)
    {
      g_autofree char *title = g_strdup_printf ("Density of v%d", i);

      ck_assert_int_eq (strstr (all, title) != NULL, i == 2 || i == 7);
    }
}

START_TEST (a_network_opens_on_its_loss_and_shows_its_worst_sequences)
{
  g_autoptr (GString) text = g_string_new ("sequence,x,y\n");

  for (int32_t i = 0; i < 7 * 12; i++)
    g_string_append_printf (text, "%c,%f,%f\n", 'a' + i / 12, sin (i / 3.0), cos (i / 5.0));

  g_autoptr (PltRun) run =
      plt_test_run (plt_kind_find ("mtrnn"), PLT_LIST (plt_test_write ("paths.csv", text->str)),
                    PLT_LIST ("iterations", "5", "device", "cpu", "threads", "1"));
  const char *path = write_report (run, &(PltReportOptions){ 0 });
  g_auto (GStrv) pages = read_pages (path);
  g_autofree char *all = g_strjoinv ("", pages);
  g_autoptr (GArray) order = plt_presenter_prioritise_items (run);

  plt_assert_contains (pages[0], "Training");
  for (size_t i = 0; i < order->len; i++)
    {
      g_autofree char *title =
          g_strdup_printf ("Closed loop: “%c”", (int) ('a' + g_array_index (order, size_t, i)));

      ck_assert_int_eq (strstr (all, title) != NULL, i < PLT_FIGURED_ITEMS);
    }
  assert_pages_are_full (path);
}

START_TEST (only_parameters_that_played_a_part_are_listed)
{
  g_autoptr (PltRun) run = run_survey ();
  g_autofree char *text = plt_pdf_text (write_report (run, &(PltReportOptions){ 0 }));
  const char *parameters = strstr (text, "Parameters");

  plt_assert_pdf_has (parameters, "Most iterations 40");
  plt_assert_pdf_has (parameters, "Solver");
  plt_assert_pdf_has (parameters, "Seed 1");
  for (const char *const *word = PLT_LIST ("Automatic", "Delimiter", "Encoding", "Threads", "Off");
       *word != NULL; word++)
    ck_assert_msg (strstr (parameters, *word) == NULL, "It lists %s", *word);
}

START_TEST (a_report_takes_a_style_and_the_users_figures)
{
  g_autoptr (PltRun) run = run_chains (2);
  g_autoptr (PltFigure) figure = plt_sample_mathematics ();
  g_autoptr (PltMontage) montage =
      plt_montage_new_of_plot (figure, NULL, &(PltFigureStyle){ .width_mm = 400 });
  g_autoptr (GPtrArray) figures = g_ptr_array_new ();
  const PltFigureStyle style = { .font = "DejaVu Sans Mono", .plots.hides_title = true };

  g_ptr_array_add (figures, montage);

  const char *path = write_report (run, &(PltReportOptions){ .style = &style, .figures = figures });
  g_autofree char *text = plt_pdf_text (path);
  g_autofree char *fonts = plt_test_output (PLT_LIST ("pdffonts", path));
  plt_assert_pdf_has (text, "Selected Figures Fit of χ2ν");
  plt_assert_pdf_has (text, "Trace of v");
  plt_assert_contains (fonts, "DejaVuSansMono");
}

START_TEST (a_heading_stays_with_what_follows)
{
  const char *path = plt_test_scratch_path ("document.pdf");
  g_autoptr (PltDocument) document = plt_document_new (path, "Title", NULL, NULL);
  g_autoptr (PltFigure) figure = plt_sample_curve ((double[]){ 1, 2 }, 2, false);

  for (int32_t i = 0; i < 38 + 4 * _i; i++)
    plt_document_add_paragraph (document, PLT_PARAGRAPH_PLAIN, "Line");
  plt_document_add_heading (document, "Empty");
  plt_document_add_heading (document, "Heading");
  plt_document_add_figure (document, figure);
  ck_assert (plt_document_finish (document, NULL));

  g_auto (GStrv) pages = read_pages (path);
  const char *last = pages[g_strv_length (pages) - 1];
  ck_assert (strstr (last, "Heading") != NULL && strstr (last, "Loss") != NULL);
  ck_assert (strstr (pages[0], "Empty") == NULL && strstr (last, "Empty") == NULL);
}

START_TEST (a_figure_too_tall_for_a_page_continues_on_the_next)
{
  const char *path = plt_test_scratch_path ("document.pdf");
  g_autoptr (PltDocument) document = plt_document_new (path, "Title", NULL, NULL);
  g_autoptr (PltFigure) figure = plt_figure_new ("Tall", 1);
  g_autoptr (GString) expected = g_string_new ("(?s)Tall\n");

  for (int32_t i = 0; i < 25; i++)
    {
      g_autofree char *title = g_strdup_printf ("<%d>", i);

      plt_panel_add_line (
          plt_figure_add_panel (figure, title, &(PltAxisSpec){ 0 }, &(PltAxisSpec){ 0 }),
          &(PltLineSpec){ .n_points = 2, .x.step = 1, .y.step = 1 });
      g_string_append_printf (expected, "[^<]*%s", title);
    }
  g_string_append (expected, "[^<]*$");
  plt_document_add_figure (document, figure);
  ck_assert (plt_document_finish (document, NULL));

  g_auto (GStrv) pages = read_pages (path);
  g_autofree char *all = g_strjoinv ("", pages);
  ck_assert_uint_gt (g_strv_length (pages), 1);
  plt_assert_contains (pages[1], "Tall (continued)");
  ck_assert_msg (g_regex_match_simple (expected->str, all, 0, 0), "%s", all);
}

START_TEST (a_line_never_breaks_within_a_flag)
{
  const char *path = plt_test_scratch_path ("document.pdf");
  g_autoptr (PltDocument) document = plt_document_new (path, "Title", NULL, NULL);
  g_autoptr (GString) command = g_string_new ("plateau-cli");

  for (int32_t i = 0; i < 60; i++)
    g_string_append_printf (command, " --max-iterations %d", i * i * i);
  plt_document_add_fact (document, "Command", command->str);
  ck_assert (plt_document_finish (document, NULL));

  g_auto (GStrv) pages = read_pages (path);
  g_auto (GStrv) between = g_strsplit (pages[0], "--max-iterations", -1);
  ck_assert_uint_eq (g_strv_length (between), 60 + 1);
}

/* Three to a page would leave one alone, and two would leave a fifth of each page empty. */
START_TEST (blocks_are_sized_to_fill_their_pages)
{
  PltBlockFit blocks[4];

  for (size_t i = 0; i < G_N_ELEMENTS (blocks); i++)
    blocks[i] = (PltBlockFit){ .squeezed = 20, .least = 30, .usual = 40, .most = 55 };
  plt_paginate (blocks, G_N_ELEMENTS (blocks), 100);
  for (size_t i = 0; i < G_N_ELEMENTS (blocks); i++)
    {
      ck_assert_int_eq (blocks[i].starts_page, i % 2 == 0);
      ck_assert_double_eq_tol (blocks[i].height, i < 2 ? 50 : 40, 1e-9);
    }
}

/* In their own order they need three pages. */
START_TEST (a_figure_waits_for_what_fills_its_page_but_not_beyond_its_section)
{
  static const double heights[] = { 40, 95, 55 };
  PltBlockFit blocks[G_N_ELEMENTS (heights)];

  for (size_t i = 0; i < G_N_ELEMENTS (blocks); i++)
    blocks[i] = (PltBlockFit){ .squeezed = heights[i],
                               .least = heights[i],
                               .usual = heights[i],
                               .most = heights[i],
                               .floats = i == 1,
                               .section = i == 2 && _i == 1 };
  plt_paginate (blocks, G_N_ELEMENTS (blocks), 100);
  ck_assert_uint_eq (blocks[2].index, _i == 0 ? 1 : 2);
  ck_assert (blocks[1].starts_page == (_i == 1) && blocks[2].starts_page);
}

void
plt_add_report_tests (void)
{
  plt_test_add (no_page_is_half_empty, 3);
  plt_test_add (a_survey_opens_on_its_verdict_and_shows_the_chosen_rank, 2);
  plt_test_add (a_report_follows_the_picked_rank, 1);
  plt_test_add (a_report_follows_the_picked_variables, 1);
  plt_test_add (a_network_opens_on_its_loss_and_shows_its_worst_sequences, 1);
  plt_test_add (only_parameters_that_played_a_part_are_listed, 1);
  plt_test_add (a_report_takes_a_style_and_the_users_figures, 1);
  plt_test_add (a_heading_stays_with_what_follows, 5);
  plt_test_add (a_figure_too_tall_for_a_page_continues_on_the_next, 1);
  plt_test_add (a_line_never_breaks_within_a_flag, 1);
  plt_test_add (blocks_are_sized_to_fill_their_pages, 1);
  plt_test_add (a_figure_waits_for_what_fills_its_page_but_not_beyond_its_section, 2);
}
