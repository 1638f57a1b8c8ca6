#include "figures/report.h"

#include "base/message.h"
#include "figures/presenter.h"
#include "figures/run-words.h"
#include "plot/document.h"

#include <glib/gi18n.h>
#include <math.h>

/* A report is for reading; the exported results have the rest. */
#define MAX_TABLE_ROWS 200

/* A report gives the command too, so it names parameters by their flags. */
static void
add_message (PltDocument *document, PltParagraphStyle style, const char *message)
{
  g_autofree char *text = plt_message_with_flags (message);

  plt_document_add_paragraph (document, style, text);
}

static void
add_opening (PltDocument *document, const PltRecord *record)
{
  g_autofree char *date = plt_word_full_date (record);
  g_autofree char *status = plt_record_status_line (record);
  g_autofree char *line = g_strdup_printf (_ ("%s run %jd · %s · %s"), _ (record->kind->label),
                                           (intmax_t) record->id, date, status);

  plt_document_add_paragraph (document, PLT_PARAGRAPH_SMALL_PRINT, line);
  add_message (document, PLT_PARAGRAPH_STRONG, record->verdict);
  for (size_t i = 0; i < record->notices->len; i++)
    add_message (document, PLT_PARAGRAPH_PLAIN, record->notices->pdata[i]);
  plt_document_add_heading (document, _ ("Notes"));
  plt_document_add_paragraph (document, PLT_PARAGRAPH_PLAIN, record->notes);
}

static void
add_metrics (PltDocument *document, const PltRecord *record)
{
  plt_document_add_heading (document, _ ("Results"));
  for (const PltMetric *metric = record->kind->metrics; metric->key != NULL; metric++)
    {
      g_autofree char *value = plt_word_metric (record, metric);

      if (!isnan (plt_record_metric (record, metric->key)))
        plt_document_add_fact (document, _ (metric->label), value);
    }
}

static void
add_params (PltDocument *document, const PltParams *params)
{
  plt_document_add_heading (document, _ ("Parameters"));
  for (size_t i = 0; i < plt_params_count (params); i++)
    {
      const PltParam *param = plt_params_nth (params, i);
      g_autofree char *value = plt_word_param (params, param);

      plt_document_add_fact (document, _ (param->label), value);
    }
}

static void
add_provenance (PltDocument *document, const PltRecord *record)
{
  g_autofree char *command = plt_record_command (record);
  const uint32_t n_listed = plt_record_count_listed (record);
  g_autofree char *unlisted = plt_record_describe_unlisted (record);

  plt_document_add_heading (document, _ ("Data and Provenance"));
  plt_document_add_fact (document, _ ("Contents"), record->data_description);
  for (size_t i = 0; i < n_listed; i++)
    {
      const PltInput *input = &g_array_index (record->inputs, PltInput, i);

      plt_document_add_fact (document, _ ("Input"), input->path);
      plt_document_add_fact (document, _ ("Checksum (SHA-256)"), input->sha256);
    }
  plt_document_add_fact (document, _ ("More inputs"), unlisted);
  plt_document_add_fact (document, _ ("Computed on"), record->device_model);
  plt_document_add_fact (document, _ ("Version of Plateau"), record->version);
  plt_document_add_fact (document, _ ("Command"), command);
}

static void
add_omission (PltDocument *document, size_t n_shown, size_t n_items)
{
  g_autofree char *text = g_strdup_printf (_ ("Showing the first %zu of %zu."), n_shown, n_items);

  if (n_shown < n_items)
    plt_document_add_paragraph (document, PLT_PARAGRAPH_SMALL_PRINT, text);
}

static void
add_table (PltDocument *document, const PltRun *run, const PltList *items, const GArray *order)
{
  const size_t n_shown = MIN (order->len, MAX_TABLE_ROWS);
  g_autoptr (GPtrArray) cells = g_ptr_array_new_with_free_func (g_free);
  g_autoptr (GArray) is_number = g_array_new (false, false, sizeof (bool));
  bool is_flagged[1 + MAX_TABLE_ROWS] = { false };

  for (const PltItemColumn *column = items->columns; column->heading != NULL; column++)
    {
      g_ptr_array_add (cells, g_strdup (_ (column->heading)));
      g_array_append_vals (is_number, &column->is_number, 1);
    }
  for (size_t row = 0; row < n_shown; row++)
    {
      const size_t item = g_array_index (order, size_t, row);

      is_flagged[1 + row] = items->concern != NULL && items->concern (PLT_NO_PICKS (run), item) > 0;
      for (size_t column = 0; column < is_number->len; column++)
        g_ptr_array_add (cells, items->cell (PLT_NO_PICKS (run), item, column));
    }
  plt_document_add_heading (document, _ ("Summary"));
  plt_document_add_table (document, &(PltTableSpec){ 1 + n_shown, is_number->len,
                                                     (const char *const *) cells->pdata,
                                                     (const bool *) is_number->data, is_flagged });
  add_omission (document, n_shown, order->len);
}

static void
add_figures (PltDocument *document, const PltRun *run, bool per_item, size_t item)
{
  for (const PltFigureSpec *spec = plt_presenter_for (run->record->kind)->figures;
       spec->key != NULL; spec++)
    {
      g_autoptr (PltFigure) figure = spec->per_item == per_item ? spec->build (run, item) : NULL;

      if (figure != NULL)
        plt_document_add_figure (document, figure);
    }
}

static void
add_item_figures (PltDocument *document, const PltRun *run, const PltList *items)
{
  g_autoptr (GArray) order = plt_presenter_prioritise_items (run);
  const size_t n_shown = MIN (order->len, PLT_FIGURED_ITEMS);
  g_autofree char *chosen = plt_presenter_name_chosen (run, n_shown);

  for (size_t i = 0; i < n_shown; i++)
    {
      const size_t item = g_array_index (order, size_t, i);
      g_autofree char *heading =
          g_strdup_printf (_ ("%s: %s"), _ (items->label), items->name (PLT_NO_PICKS (run), item));

      plt_document_add_heading (document, heading);
      add_figures (document, run, true, item);
    }
  if (chosen == NULL)
    return;

  g_autofree char *text = g_strdup_printf (_ ("Showing %s."), chosen);
  plt_document_add_paragraph (document, PLT_PARAGRAPH_SMALL_PRINT, text);
}

bool
plt_report_write (const PltRun *run, const char *path, GError **error)
{
  const PltList *items = plt_presenter_for (run->record->kind)->lists[0];
  g_autoptr (GArray) order = plt_presenter_order_items (run);
  g_autoptr (PltDocument) document = plt_document_new (path, run->record->name, error);

  if (document == NULL)
    return false;
  add_opening (document, run->record);
  add_metrics (document, run->record);
  add_params (document, run->record->params);
  add_provenance (document, run->record);
  add_table (document, run, items, order);
  plt_document_add_heading (document, _ ("Figures"));
  add_figures (document, run, false, 0);
  add_item_figures (document, run, items);
  return plt_document_finish (document, error);
}
