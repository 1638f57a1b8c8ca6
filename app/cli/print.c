#include "cli/print.h"

#include "base/format.h"
#include "base/message.h"
#include "cli/terminal.h"
#include "figures/presenter.h"
#include "run/comparison.h"

#include <glib/gi18n.h>
#include <math.h>

#define METRIC_DIGITS 6
#define MAX_PRINTED_ITEMS 40

static void
print_metrics (const PltRecord *record)
{
  g_autoptr (PltTextTable) table = plt_text_table_new (2);

  for (size_t i = 0; i < record->metrics->len; i++)
    {
      const PltMetric *metric = &record->kind->metrics[i];
      const double value = g_array_index (record->metrics, double, i);

      if (isnan (value))
        continue;
      plt_text_table_add (table, PLT_ALIGN_LEFT, "  %s", _ (metric->label));
      plt_text_table_add (table, PLT_ALIGN_LEFT, "%s %s",
                          plt_format_quantity (metric->quantity, value, METRIC_DIGITS).text,
                          metric->unit != NULL ? metric->unit : "");
    }
  plt_text_table_print (table);
}

static void
print_items (const PltRun *run, const PltList *items)
{
  g_autoptr (GArray) order = plt_presenter_order_items (run);
  size_t n_columns = 0;

  while (items->columns[n_columns].heading != NULL)
    n_columns++;
  if (order->len == 0 || n_columns == 0)
    return;

  g_autoptr (PltTextTable) table = plt_text_table_new (n_columns);
  for (size_t row = 0; row <= MIN (order->len, MAX_PRINTED_ITEMS); row++)
    for (size_t column = 0; column < n_columns; column++)
      {
        g_autofree char *text =
            row == 0
                ? g_strdup (_ (items->columns[column].heading))
                : items->cell (PLT_NO_PICKS (run), g_array_index (order, size_t, row - 1), column);

        plt_text_table_add (
            table, items->columns[column].is_number ? PLT_ALIGN_RIGHT : PLT_ALIGN_LEFT, "%s", text);
      }
  putchar ('\n');
  plt_text_table_print (table);
  if (order->len > MAX_PRINTED_ITEMS)
    plt_print_line (stdout, _ ("… and %u more, which --out writes."),
                    order->len - MAX_PRINTED_ITEMS);
}

void
plt_print_result (const PltRun *run)
{
  const PltRecord *record = run->record;
  const PltList *items = plt_presenter_for (record->kind)->lists[0];
  g_autofree char *status = plt_record_status_line (record);

  plt_print_line (stdout, _ ("Run %jd · %s · %s"), (intmax_t) record->id, record->name, status);
  if (record->data_description != NULL)
    plt_print_line (stdout, "%s", record->data_description);
  print_metrics (record);
  print_items (run, items);
  if (record->verdict != NULL)
    {
      putchar ('\n');
      plt_print_message (stdout, "%s", record->verdict);
    }
}

static void
add_pair (PltTextTable *table, const char *name, const char *value)
{
  if (value == NULL || *value == '\0')
    return;
  plt_text_table_add (table, PLT_ALIGN_LEFT, "  %s", name);
  plt_text_table_add (table, PLT_ALIGN_LEFT, "%s", value);
}

void
plt_print_details (const PltRecord *record)
{
  g_autoptr (PltTextTable) table = plt_text_table_new (2);
  g_autofree char *command = plt_record_command (record);
  g_autofree char *unlisted = plt_record_describe_unlisted (record);
  g_autofree char *tags = record->tags != NULL ? g_strjoinv (", ", record->tags) : NULL;

  for (size_t i = 0; i < plt_params_count (record->params); i++)
    {
      const PltParam *param = plt_params_nth (record->params, i);
      g_autofree char *text =
          plt_param_on_one_line (param, plt_params_text (record->params, param->key));

      if (plt_params_applies (record->params, param))
        add_pair (table, param->key, text);
    }
  for (size_t i = 0, n_listed = plt_record_count_listed (record); i < n_listed; i++)
    {
      add_pair (table, _ ("Input"), g_array_index (record->inputs, PltInput, i).path);
      add_pair (table, "SHA-256", g_array_index (record->inputs, PltInput, i).sha256);
    }
  add_pair (table, _ ("More inputs"), unlisted);
  for (size_t i = 0; i < record->notices->len; i++)
    {
      g_autofree char *notice = plt_message_with_flags (g_ptr_array_index (record->notices, i));

      add_pair (table, _ ("Notice"), notice);
    }
  add_pair (table, _ ("Tags"), tags);
  add_pair (table, _ ("Notes"), record->notes);
  add_pair (table, _ ("Computed on"), record->device_model);
  add_pair (table, _ ("Version"), record->version);
  add_pair (table, _ ("Command"), command);
  putchar ('\n');
  plt_text_table_print (table);
}

void
plt_print_records (const GPtrArray *records)
{
  const char *const headings[] = { _ ("Started"), _ ("Kind"), _ ("Status"), _ ("Time"),
                                   _ ("Name") };
  g_autoptr (PltTextTable) table = plt_text_table_new (1 + G_N_ELEMENTS (headings));

  plt_text_table_add (table, PLT_ALIGN_RIGHT, "%s", _ ("Id"));
  for (size_t i = 0; i < G_N_ELEMENTS (headings); i++)
    plt_text_table_add (table, PLT_ALIGN_LEFT, "%s", headings[i]);

  for (size_t i = 0; i < records->len; i++)
    {
      const PltRecord *record = g_ptr_array_index (records, i);
      g_autoptr (GDateTime) time =
          g_date_time_new_from_unix_local (record->created_us / G_USEC_PER_SEC);
      g_autofree char *started = g_date_time_format (time, "%F %R");

      plt_text_table_add (table, PLT_ALIGN_RIGHT, "%jd", (intmax_t) record->id);
      plt_text_table_add (table, PLT_ALIGN_LEFT, "%s", started);
      plt_text_table_add (table, PLT_ALIGN_LEFT, "%s", record->kind->key);
      plt_text_table_add (table, PLT_ALIGN_LEFT, "%s%s", plt_status_label (record->status),
                          record->has_warnings ? _ (", with warnings") : "");
      plt_text_table_add (table, PLT_ALIGN_LEFT, "%s",
                          plt_format_duration (record->total_seconds).text);
      plt_text_table_add (table, PLT_ALIGN_LEFT, "%s", record->name);
    }
  plt_text_table_print (table);
}

/* A headline that none of the runs has gets no column. */
static bool
is_compared (const GPtrArray *records, size_t metric)
{
  for (size_t i = 0; i < records->len; i++)
    {
      const PltRecord *record = records->pdata[i];

      if (record->kind->metrics[metric].headline
          && !isnan (g_array_index (record->metrics, double, metric)))
        return true;
    }
  return false;
}

static void
add_compared_run (PltTextTable *table, const GPtrArray *records, size_t index,
                  const GPtrArray *differences, const PltMatrix *relative)
{
  const PltRecord *record = records->pdata[index];

  plt_text_table_add (table, PLT_ALIGN_RIGHT, "%jd", (intmax_t) record->id);
  for (size_t i = 0; i < differences->len; i++)
    {
      const PltParam *param = g_ptr_array_index (differences, i);
      g_autofree char *value = plt_param_on_one_line (param, plt_comparison_value (record, param));

      plt_text_table_add (table, PLT_ALIGN_RIGHT, "%s", value != NULL ? value : "–");
    }
  for (size_t i = 0; i < record->metrics->len; i++)
    if (is_compared (records, i))
      plt_text_table_add (table, PLT_ALIGN_RIGHT, "%s",
                          plt_format_quantity (record->kind->metrics[i].quantity,
                                               g_array_index (record->metrics, double, i),
                                               METRIC_DIGITS)
                              .text);
  for (size_t i = 0; relative != NULL && i < relative->n_columns; i++)
    plt_text_table_add (
        table, PLT_ALIGN_RIGHT, "%s",
        plt_format_rounded (plt_matrix_row (relative, index)[i], METRIC_DIGITS).text);
  plt_text_table_add (table, PLT_ALIGN_RIGHT, "%s",
                      plt_format_duration (record->total_seconds).text);
  plt_text_table_add (table, PLT_ALIGN_LEFT, "%s", plt_status_label (record->status));
}

static void
print_comparison_json (const GPtrArray *records, const PltMatrix *relative)
{
  g_autoptr (JsonArray) array = json_array_new ();

  for (size_t i = 0; i < records->len; i++)
    {
      JsonNode *node = plt_record_to_json (records->pdata[i]);

      for (size_t j = 0; relative != NULL && j < relative->n_columns; j++)
        if (isfinite (plt_matrix_row (relative, i)[j]))
          json_object_set_double_member (json_node_get_object (node), relative->column_names[j],
                                         plt_matrix_row (relative, i)[j]);
      json_array_add_element (array, node);
    }
  plt_print_json (json_node_init_array (json_node_alloc (), array));
}

void
plt_print_comparison (const GPtrArray *records, const PltMatrix *relative, bool as_json)
{
  const PltKind *kind = ((const PltRecord *) g_ptr_array_index (records, 0))->kind;
  g_autoptr (GPtrArray) caveats = plt_comparison_caveats (records);
  g_autoptr (GPtrArray) differences = plt_comparison_varied (records);
  g_autoptr (GPtrArray) headings = g_ptr_array_new ();

  for (size_t i = 0; i < caveats->len; i++)
    plt_print_notice (g_ptr_array_index (caveats, i));
  if (as_json)
    {
      print_comparison_json (records, relative);
      return;
    }

  g_ptr_array_add (headings, _ ("Id"));
  for (size_t i = 0; i < differences->len; i++)
    g_ptr_array_add (headings,
                     (void *) ((const PltParam *) g_ptr_array_index (differences, i))->key);
  for (const PltMetric *metric = kind->metrics; metric->key != NULL; metric++)
    if (is_compared (records, (size_t) (metric - kind->metrics)))
      g_ptr_array_add (headings, _ (metric->label));
  for (size_t i = 0; relative != NULL && i < relative->n_columns; i++)
    g_ptr_array_add (headings, relative->column_names[i]);
  g_ptr_array_add (headings, _ ("Time"));

  g_autoptr (PltTextTable) table = plt_text_table_new (headings->len + 1);
  for (size_t i = 0; i < headings->len; i++)
    plt_text_table_add (table, PLT_ALIGN_RIGHT, "%s",
                        (const char *) g_ptr_array_index (headings, i));
  plt_text_table_add (table, PLT_ALIGN_LEFT, "%s", _ ("Status"));
  for (size_t i = 0; i < records->len; i++)
    add_compared_run (table, records, i, differences, relative);
  plt_text_table_print (table);
}

void
plt_print_notice (const char *sentence)
{
  plt_print_message (stderr, _ ("Notice: %s"), sentence);
}

void
plt_print_json (JsonNode *node)
{
  g_autofree char *text = plt_json_to_text (node);

  fputs (text, stdout);
  json_node_unref (node);
}

void
plt_print_records_json (const GPtrArray *records)
{
  g_autoptr (JsonArray) array = json_array_new ();

  for (size_t i = 0; i < records->len; i++)
    json_array_add_element (array, plt_record_to_json (g_ptr_array_index (records, i)));
  plt_print_json (json_node_init_array (json_node_alloc (), array));
}
