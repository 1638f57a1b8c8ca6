#include "history/run-columns.h"

#include "base/format.h"
#include "figures/differences.h"
#include "figures/run-words.h"
#include "io/bytes/csv-writer.h"

#include <glib/gi18n.h>
#include <math.h>

#define LARGEST_DIGITS 4  /* Significant ones, of a column's largest value, */
#define SMALLEST_DIGITS 3 /* and at least of its smallest. */
#define MOST_DIGITS 7
#define MOST_DECIMALS 8

static char *
id_text (const PltRecord *record, const PltRunColumn *column)
{
  return g_strdup_printf ("%jd", (intmax_t) record->id);
}

static double
id_number (const PltRecord *record, const PltRunColumn *column)
{
  return (double) record->id;
}

static char *
name_text (const PltRecord *record, const PltRunColumn *column)
{
  return g_strconcat (record->name, record->starred ? " ★" : NULL, NULL);
}

static char *
name_datum (const PltRecord *record, const PltRunColumn *column)
{
  return g_strdup (record->name);
}

static char *
tags_text (const PltRecord *record, const PltRunColumn *column)
{
  return plt_word_tags (record);
}

static char *
job_text (const PltRecord *record, const PltRunColumn *column)
{
  return g_strdup (_ (record->kind->label));
}

static char *
job_datum (const PltRecord *record, const PltRunColumn *column)
{
  return g_strdup (record->kind->key);
}

static char *
state_text (const PltRecord *record, const PltRunColumn *column)
{
  return plt_word_state (record);
}

static char *
state_datum (const PltRecord *record, const PltRunColumn *column)
{
  return g_strdup (plt_status_key (record->status));
}

static char *
result_text (const PltRecord *record, const PltRunColumn *column)
{
  const PltMetric *metric = plt_record_key_metric (record);
  g_autofree char *value = metric != NULL ? plt_word_metric (record, metric) : NULL;

  return metric != NULL ? g_strdup_printf ("%s %s", _ (metric->brief_label), value) : NULL;
}

static double
result_number (const PltRecord *record, const PltRunColumn *column)
{
  const PltMetric *metric = plt_record_key_metric (record);

  return metric != NULL ? plt_record_metric (record, metric->key) : NAN;
}

static char *
created_text (const PltRecord *record, const PltRunColumn *column)
{
  return plt_word_full_date (record);
}

static double
created_number (const PltRecord *record, const PltRunColumn *column)
{
  return (double) record->created_us;
}

static char *
time_text (const PltRecord *record, const PltRunColumn *column)
{
  return plt_word_time (record);
}

static double
time_number (const PltRecord *record, const PltRunColumn *column)
{
  return record->total_seconds > 0 ? record->total_seconds : NAN;
}

static char *
size_text (const PltRecord *record, const PltRunColumn *column)
{
  return record->n_stored_bytes > 0 ? g_format_size ((guint64) record->n_stored_bytes) : NULL;
}

static double
size_number (const PltRecord *record, const PltRunColumn *column)
{
  return (double) record->n_stored_bytes;
}

static char *
device_text (const PltRecord *record, const PltRunColumn *column)
{
  return g_strdup (record->device);
}

static char *
data_text (const PltRecord *record, const PltRunColumn *column)
{
  return record->inputs->len > 0
             ? g_filename_display_basename (g_array_index (record->inputs, PltInput, 0).path)
             : NULL;
}

static double
metric_number (const PltRecord *record, const PltRunColumn *column)
{
  return plt_record_metric (record, column->metric->key);
}

static char *
metric_text (const PltRecord *record, const PltRunColumn *column)
{
  const double value = metric_number (record, column);

  if (column->metric->quantity == PLT_QUANTITY_SHARE && column->decimals >= 0 && isfinite (value))
    return g_strdup_printf (_ ("%s\u00a0%%"),
                            plt_format_fixed (100 * value, column->decimals).text);
  return g_strdup ((column->decimals >= 0 && isfinite (value)
                        ? plt_format_fixed (value, column->decimals)
                        : plt_format_quantity (column->metric->quantity, value, LARGEST_DIGITS))
                       .text);
}

/* While a table changes from one kind to another, a row may be of either. */
static bool
has_param (const PltRecord *record, const PltRunColumn *column)
{
  return plt_params_find (record->params, column->key) == column->param;
}

static char *
param_text (const PltRecord *record, const PltRunColumn *column)
{
  return has_param (record, column) ? plt_word_param (record->params, column->param) : NULL;
}

static double
param_number (const PltRecord *record, const PltRunColumn *column)
{
  return has_param (record, column) ? plt_comparison_number (record, column->param) : NAN;
}

static char *
param_datum (const PltRecord *record, const PltRunColumn *column)
{
  return has_param (record, column) ? g_strdup (plt_comparison_value (record, column->param))
                                    : NULL;
}

static const PltRunColumn id_column = { "id", N_ ("Run"), id_text, .number = id_number };
static const PltRunColumn name_column = { "name", N_ ("Name"), name_text, .datum = name_datum,
                                          .is_long = true };
static const PltRunColumn tags_column = { "tags", N_ ("Tags"), tags_text, .is_long = true };
static const PltRunColumn job_column = { "kind", N_ ("Job"), job_text, .datum = job_datum };
static const PltRunColumn state_column = { "status", N_ ("Status"), state_text,
                                           .datum = state_datum };
static const PltRunColumn result_column = { "result", N_ ("Result"), result_text,
                                            .number = result_number };
static const PltRunColumn time_column = { "seconds", N_ ("Time"), time_text,
                                          .number = time_number };
static const PltRunColumn size_column = { "bytes", N_ ("Size"), size_text, .number = size_number };
static const PltRunColumn created_column = { "created", N_ ("Created"), created_text,
                                             created_number, .datum = created_text };
static const PltRunColumn data_column = { "data", N_ ("Data"), data_text, .is_long = true };
static const PltRunColumn device_column = { "device", N_ ("Device"), .text = device_text };

static int32_t
choose_decimals (const GPtrArray *records, const PltMetric *metric)
{
  double smallest = INFINITY, largest = 0;
  bool are_whole_percents = true;

  for (guint i = 0; i < records->len; i++)
    {
      const double size = fabs (plt_record_metric (records->pdata[i], metric->key));

      if (!isfinite (size) || size == 0)
        continue;
      smallest = fmin (smallest, size);
      largest = fmax (largest, size);
      are_whole_percents &= fabs (remainder (100 * size, 1)) < 0.05;
    }
  if (metric->quantity == PLT_QUANTITY_SHARE && smallest >= 0.01)
    return are_whole_percents ? 0 : 1;
  if (metric->quantity != PLT_QUANTITY_MEASURE || largest == 0)
    return -1;

  const double n_whole = floor (log10 (largest)) + 1;
  const double decimals =
      fmax (0, fmax (LARGEST_DIGITS - n_whole, SMALLEST_DIGITS - 1 - floor (log10 (smallest))));
  return decimals <= MOST_DECIMALS && n_whole + decimals <= MOST_DIGITS ? (int32_t) decimals : -1;
}

static void
add_metric (GArray *columns, const GPtrArray *records, const PltMetric *metric, double best)
{
  const PltRunColumn column = { metric->key,      metric->label,
                                metric_text,      metric_number,
                                .metric = metric, .decimals = choose_decimals (records, metric),
                                .best = best };

  g_array_append_val (columns, column);
}

static void
add_params (GArray *columns, const GPtrArray *records, const GPtrArray *params)
{
  for (guint p = 0; p < params->len; p++)
    {
      const PltParam *param = params->pdata[p];
      bool are_numbers = true;

      for (guint i = 0; i < records->len && are_numbers && param->type != PLT_PARAM_INT
                        && param->type != PLT_PARAM_REAL;
           i++)
        are_numbers = plt_comparison_value (records->pdata[i], param) == NULL
                      || !isnan (plt_comparison_number (records->pdata[i], param));

      const PltRunColumn column = { param->key,    param->label,
                                    param_text,    are_numbers ? param_number : NULL,
                                    param_datum,   .is_long = !are_numbers,
                                    .param = param };
      g_array_append_val (columns, column);
    }
}

static bool
is_main (const PltMetric *metric)
{
  return metric->headline || metric->precedence > 0;
}

/* A rank that was given is among the parameters already. */
static bool
repeats_param (const GPtrArray *records, const GPtrArray *params, const PltMetric *metric)
{
  const PltParam *param =
      plt_params_find (((const PltRecord *) records->pdata[0])->params, metric->key);
  bool is_same = param != NULL && g_ptr_array_find ((GPtrArray *) params, param, NULL);

  for (guint i = 0; i < records->len && is_same; i++)
    {
      const double found = plt_record_metric (records->pdata[i], metric->key);

      is_same = isnan (found) || found == plt_comparison_number (records->pdata[i], param);
    }
  return is_same;
}

/* Adds the main metrics or else the others, where any run has a value. @best may be NULL. */
static void
add_metrics (GArray *columns, const GPtrArray *records, const GPtrArray *params, const double *best,
             bool are_main)
{
  const PltMetric *metrics = ((const PltRecord *) records->pdata[0])->kind->metrics;

  for (size_t i = 0; metrics[i].key != NULL; i++)
    if (is_main (&metrics[i]) == are_main && plt_any_has_metric (records, &metrics[i])
        && !repeats_param (records, params, &metrics[i]))
      add_metric (columns, records, &metrics[i], best != NULL ? best[i] : NAN);
}

static bool
any_has_tags (const GPtrArray *records)
{
  for (guint i = 0; i < records->len; i++)
    if (((const PltRecord *) records->pdata[i])->tags != NULL
        && ((const PltRecord *) records->pdata[i])->tags[0] != NULL)
      return true;
  return false;
}

static bool
are_named_after_data (const GPtrArray *records)
{
  for (guint i = 0; i < records->len; i++)
    {
      g_autofree char *data = data_text (records->pdata[i], NULL);

      if (data != NULL && !g_str_has_prefix (((const PltRecord *) records->pdata[i])->name, data))
        return false;
    }
  return true;
}

static bool
have_one_device (const GPtrArray *records)
{
  const char *seen = NULL;

  for (guint i = 0; i < records->len; i++)
    {
      const char *device = ((const PltRecord *) records->pdata[i])->device;

      if (seen != NULL && device != NULL && !g_str_equal (seen, device))
        return false;
      seen = device ?: seen;
    }
  return true;
}

static void
add_unless (GArray *columns, PltRunColumn column, bool is_hidden)
{
  column.is_hidden = is_hidden;
  g_array_append_val (columns, column);
}

GArray *
plt_run_columns_of_history (const PltKind *kind, const GPtrArray *records)
{
  GArray *columns = g_array_new (false, false, sizeof (PltRunColumn));

  g_array_append_val (columns, id_column);
  g_array_append_val (columns, name_column);
  if (any_has_tags (records))
    g_array_append_val (columns, tags_column);
  if (kind == NULL)
    g_array_append_val (columns, job_column);
  g_array_append_val (columns, state_column);
  if (kind == NULL)
    g_array_append_val (columns, result_column);
  if (kind != NULL && records->len > 0)
    {
      g_autoptr (GPtrArray) varied = plt_comparison_varied (records);

      add_metrics (columns, records, varied, NULL, true);
      add_params (columns, records, varied);
      add_metrics (columns, records, varied, NULL, false);
    }
  g_array_append_val (columns, time_column);
  g_array_append_val (columns, size_column);
  g_array_append_val (columns, created_column);
  add_unless (columns, data_column, are_named_after_data (records));
  add_unless (columns, device_column, have_one_device (records));
  return columns;
}

/* The names of a sweep's runs only repeat their parameters. */
static bool
are_one_sweep (const GPtrArray *records)
{
  const char *sweep = ((const PltRecord *) records->pdata[0])->sweep;

  for (guint i = 1; i < records->len && sweep != NULL; i++)
    if (g_strcmp0 (((const PltRecord *) records->pdata[i])->sweep, sweep) != 0)
      return false;
  return sweep != NULL;
}

GArray *
plt_run_columns_of_comparison (const GPtrArray *records, const GPtrArray *varied,
                               const PltRanking *ranking, bool shows_all)
{
  GArray *columns = g_array_new (false, false, sizeof (PltRunColumn));
  g_autoptr (GPtrArray) differences = shows_all ? plt_comparison_differences (records) : NULL;
  const GPtrArray *params = differences ?: varied;

  g_array_append_val (columns, id_column);
  if (shows_all || !(are_one_sweep (records) || plt_records_have_one_name (records)))
    g_array_append_val (columns, name_column);
  add_params (columns, records, params);
  add_metrics (columns, records, params, ranking->best, true);
  if (shows_all)
    add_metrics (columns, records, params, ranking->best, false);
  g_array_append_val (columns, time_column);
  g_array_append_val (columns, state_column);
  if (any_has_tags (records))
    g_array_append_val (columns, tags_column);
  return columns;
}

static bool
has_column (const GArray *columns, const char *key, bool of_metric)
{
  for (guint i = 0; i < columns->len; i++)
    if (g_str_equal (g_array_index (columns, PltRunColumn, i).key, key)
        && (g_array_index (columns, PltRunColumn, i).metric != NULL) == of_metric)
      return true;
  return false;
}

static GArray *
expand_results (const GArray *columns, const GPtrArray *records)
{
  GArray *expanded = g_array_new (false, false, sizeof (PltRunColumn));

  for (guint i = 0; i < columns->len; i++)
    if (g_array_index (columns, PltRunColumn, i).text != result_text)
      g_array_append_val (expanded, g_array_index (columns, PltRunColumn, i));
  if (expanded->len == columns->len)
    return expanded;
  for (const PltKind *const *kind = plt_kinds (); *kind != NULL; kind++)
    for (const PltMetric *metric = (*kind)->metrics; metric->key != NULL; metric++)
      if (!has_column (expanded, metric->key, true) && plt_any_has_metric (records, metric))
        add_metric (expanded, records, metric, NAN);
  return expanded;
}

static void
write_cell (PltCsvWriter *writer, const PltRunColumn *column, const PltRecord *record)
{
  const bool is_text = column->datum != NULL || column->number == NULL;
  g_autofree char *text = is_text ? (column->datum ?: column->text) (record, column) : NULL;
  const double number = column->number != NULL && (!is_text || column->param != NULL)
                            ? column->number (record, column)
                            : NAN;

  if (isnan (number))
    plt_csv_writer_text (writer, text ?: "");
  else
    plt_csv_writer_number (writer, number);
}

bool
plt_run_columns_write_csv (const GArray *columns, const GPtrArray *records, const char *path,
                           GError **error)
{
  g_autoptr (GArray) written = expand_results (columns, records);
  g_autoptr (PltCsvWriter) writer = plt_csv_writer_new (path, error);

  if (writer == NULL)
    return false;
  for (guint i = 0; i < written->len; i++)
    {
      const PltRunColumn *column = &g_array_index (written, PltRunColumn, i);
      const bool is_ambiguous = column->param != NULL && has_column (written, column->key, true);
      g_autofree char *heading =
          g_strconcat (column->key, is_ambiguous ? "_parameter" : NULL, NULL);

      plt_csv_writer_text (writer, heading);
    }
  plt_csv_writer_end_row (writer);
  for (guint row = 0; row < records->len; row++)
    {
      for (guint i = 0; i < written->len; i++)
        write_cell (writer, &g_array_index (written, PltRunColumn, i), records->pdata[row]);
      plt_csv_writer_end_row (writer);
    }
  return plt_csv_writer_finish (writer, error);
}
