#include "io/roles/report.h"

#include "base/format.h"

#include <math.h>

#define N_COLUMNS_AS_WRITTEN 100

PltColumnReport *
plt_column_report_new (bool wants_cells)
{
  PltColumnReport *report = g_new0 (PltColumnReport, 1);

  report->wants_cells = wants_cells;
  return report;
}

void
plt_column_question_free (PltColumnQuestion *question)
{
  g_free (question->text);
  for (size_t i = 0; i < G_N_ELEMENTS (question->answers); i++)
    g_free (question->answers[i].value);
  g_free (question);
}

void
plt_column_report_free (PltColumnReport *report)
{
  if (report == NULL)
    return;
  for (size_t column = 0; column < report->n_columns; column++)
    {
      g_strfreev (report->columns[column].cells);
      g_free (report->columns[column].numbers);
      g_free (report->columns[column].spans);
      g_free (report->columns[column].expression);
    }
  g_clear_pointer (&report->question, plt_column_question_free);
  g_free (report->columns);
  g_strfreev (report->names);
  g_free (report->file_name);
  g_free (report);
}

PltColumnNames
plt_column_report_names (const PltColumnReport *report)
{
  return (PltColumnNames){ (const char *const *) report->names,
                           report->n_columns - report->n_derived };
}

GHashTable *
plt_column_report_index (const PltColumnReport *report)
{
  GHashTable *index = g_hash_table_new (g_str_hash, g_str_equal);

  for (size_t column = report->n_columns; column-- > 0;)
    g_hash_table_insert (index, report->names[column], &report->columns[column]);
  return index;
}

void
plt_column_report_add_derived (PltColumnReport *report, const char *name, const char *expression)
{
  const size_t column = report->n_columns++;

  report->n_derived++;
  report->names = g_renew (char *, report->names, report->n_columns + 1);
  report->names[column] = g_strdup (name);
  report->names[column + 1] = NULL;
  report->columns = g_renew (PltReportedColumn, report->columns, report->n_columns);
  report->columns[column] = (PltReportedColumn){ .verdict.role = PLT_COLUMN_DATA,
                                                 .set_by = "derive",
                                                 .expression = g_strdup (expression) };
}

static char *
word_number (double number)
{
  return g_strdup (isnan (number) ? "" : plt_format_exact (number).text);
}

void
plt_column_report_word_numbers (const PltColumnReport *report, PltReportedColumn *column)
{
  column->cells = g_new0 (char *, plt_column_report_n_cells (report) + 1);
  for (size_t row = 0; row < plt_column_report_n_cells (report); row++)
    column->cells[row] = word_number (column->numbers[row]);
}

/* A cell's text is found by walking along its line, so far columns show their numbers instead. */
static char *
show_cell (const PltColumnViews *views, size_t row, size_t column)
{
  const PltColumn *cells = &views->columns[column];

  if (column < N_COLUMNS_AS_WRITTEN || cells->numbers == NULL || cells->n_words > 0)
    return plt_column_views_text (views, row, column);
  return word_number (cells->numbers[row]);
}

static void
add_cells (PltColumnReport *report, const PltColumnViews *views, size_t column)
{
  const size_t n_cells = plt_column_report_n_cells (report);
  GStrv cells = report->columns[column].cells = g_new0 (char *, n_cells + 1);

  for (size_t row = 0; row < n_cells; row++)
    cells[row] = show_cell (views, row, column);
}

static void
add_numbers (PltColumnReport *report, const PltColumnViews *views, size_t column)
{
  const PltColumn *cells = &views->columns[column];
  const size_t n_cells = plt_column_report_n_cells (report);
  const size_t n_samples = plt_column_report_n_samples (report);

  if (cells->numbers == NULL || cells->n_words + cells->n_missing == views->n_rows)
    return;

  double *numbers = report->columns[column].numbers = g_new (double, n_cells + n_samples);
  memcpy (numbers, cells->numbers, n_cells * sizeof *numbers);
  for (size_t i = 0; i < n_samples; i++)
    numbers[n_cells + i] = cells->numbers[i * views->n_rows / n_samples];
}

/* Samples alone would miss a spike, and show a wave of their own spacing as flat. */
static void
add_spans (PltColumnReport *report, const PltColumnViews *views, size_t column)
{
  const size_t n_samples = plt_column_report_n_samples (report);
  PltValueSpan *spans = report->columns[column].spans = g_new (PltValueSpan, n_samples);

  for (size_t i = 0, row = 0; i < n_samples; i++)
    {
      const size_t end = (i + 1) * views->n_rows / n_samples;

      for (spans[i] = PLT_EMPTY_SPAN; row < end; row++)
        plt_value_span_add (&spans[i], views->columns[column].numbers[row]);
    }
}

bool
plt_column_report_fill (PltColumnReport *report, const PltColumnViews *views,
                        const PltColumnRoles *roles)
{
  size_t n_later_details = 0;

  if (report == NULL || report->names != NULL)
    return false;
  report->file_name = g_strdup (views->name);
  report->n_rows = views->n_rows;
  report->has_more_rows = views->has_more_rows;
  report->n_columns = views->n_columns;
  report->names = g_new0 (char *, views->n_columns + 1);
  report->columns = g_new0 (PltReportedColumn, views->n_columns);
  for (size_t column = 0; column < views->n_columns; column++)
    {
      report->names[column] = g_strdup (views->columns[column].name);
      report->columns[column].verdict = roles->columns[column];

      const bool is_detailed =
          report->wants_cells
          && ((column >= report->first_detailed
               && column - report->first_detailed < PLT_REPORT_DETAILED_COLUMNS)
              || (roles->columns[column].role != PLT_COLUMN_DATA
                  && n_later_details++ < PLT_REPORT_DETAILED_COLUMNS));
      if (is_detailed)
        add_cells (report, views, column);
      if (is_detailed || report->wants_all_numbers)
        add_numbers (report, views, column);
      if (is_detailed && report->columns[column].numbers != NULL)
        add_spans (report, views, column);
    }
  return true;
}

void
plt_column_report_amend (PltColumnReport *report, const char *name, PltColumnVerdict verdict)
{
  for (size_t column = 0; report != NULL && column < report->n_columns; column++)
    if (g_str_equal (report->names[column], name))
      report->columns[column].verdict = verdict;
}
