#include "prepare/report-rules.h"

#include "io/roles/report.h"
#include "prepare/expression.h"

/* Returns: (transfer full): the numbers of each of the rules' inputs; or NULL if one has none. */
static const double **
find_inputs (const PltRowRules *rules, const char *const *names, const PltColumnReport *report)
{
  g_autoptr (GHashTable) columns = plt_column_report_index (report);
  g_autofree const double **inputs = g_new (const double *, rules->inputs->len + 1);

  for (size_t i = 0; i < rules->inputs->len; i++)
    {
      const PltReportedColumn *column =
          g_hash_table_lookup (columns, names[g_array_index (rules->inputs, size_t, i)]);

      if (column == NULL || column->numbers == NULL)
        return NULL;
      inputs[i] = column->numbers;
    }
  return g_steal_pointer (&inputs);
}

static void
evaluate (const PltRowRules *rules, const double *const *inputs, PltColumnReport *report)
{
  const size_t n_derived = rules->derivations->len;
  const size_t n_numbers =
      plt_column_report_n_cells (report) + plt_column_report_n_samples (report);
  PltReportedColumn *derived = report->columns + report->n_columns - n_derived;
  g_autofree double *row = g_new (double, plt_row_rules_width (rules) + 1);

  for (size_t i = 0; i < n_derived; i++)
    derived[i].numbers = g_new (double, n_numbers);
  for (size_t place = 0; place < n_numbers; place++)
    {
      for (size_t i = 0; i < rules->inputs->len; i++)
        row[n_derived + i] = inputs[i][place];
      report->is_dropped[place] = plt_row_rules_apply (rules, row) != 1;
      for (size_t i = 0; i < n_derived; i++)
        derived[i].numbers[place] = row[i];
    }
  for (size_t i = 0; i < n_derived; i++)
    plt_column_report_word_numbers (report, &derived[i]);
}

void
plt_row_rules_report (const PltRowRules *rules, const char *const *names, PltColumnReport *report)
{
  if (report == NULL || !report->wants_cells || report->n_columns == 0)
    return;

  g_autofree const double **inputs = find_inputs (rules, names, report);
  for (size_t i = 0; i < rules->derivations->len; i++)
    plt_column_report_add_derived (report, plt_row_rules_name (rules, i),
                                   plt_expression_line (rules->derivations->pdata[i]));
  if (inputs != NULL)
    evaluate (rules, inputs, report);
}
