#include "queue/preview.h"

#include "base/format.h"
#include "base/message.h"
#include "prepare/expression.h"
#include "prepare/row-rules.h"
#include "queue/guess-kind.h"
#include "queue/idle-params.h"
#include "queue/load.h"

#include <glib/gi18n.h>
#include <glib/gstdio.h>

typedef struct
{
  PltHistory *history;
  PltParams *params;
  GStrv paths;
  size_t first_detailed;
} Request;

static void
free_request (void *data)
{
  Request *request = data;

  plt_params_free (request->params);
  g_strfreev (request->paths);
  g_free (request);
}

/* Takes what @request owns. */
static void
start_task (GTaskThreadFunc work, Request request, GCancellable *cancellable,
            GAsyncReadyCallback callback, void *data)
{
  g_autoptr (GTask) task = g_task_new (NULL, cancellable, callback, data);

  g_task_set_task_data (task, g_memdup2 (&request, sizeof request), free_request);
  g_task_run_in_thread (task, work);
}

void
plt_preview_free (PltPreview *preview)
{
  if (preview == NULL)
    return;
  g_free (preview->description);
  g_ptr_array_unref (preview->notices);
  g_ptr_array_unref (preview->parts);
  g_ptr_array_unref (preview->idle_params);
  g_free (preview->refusal);
  plt_column_report_free (preview->columns);
  g_strfreev (preview->siblings);
  g_free (preview);
}

static GStrv
siblings_left_out (const PltKind *kind, const char *const *paths)
{
  g_auto (GStrv) set = kind->find_siblings != NULL ? kind->find_siblings (paths[0]) : NULL;
  g_autoptr (GStrvBuilder) left_out = g_strv_builder_new ();

  for (char **path = set; path != NULL && *path != NULL; path++)
    if (!g_strv_contains (paths, *path))
      g_strv_builder_add (left_out, *path);
  return g_strv_builder_end (left_out);
}

static void
report_labels (PltColumnReport *report, const PltMatrix *corner)
{
  report->names[0] = g_strdup (corner->label_heading);
  report->columns[0].verdict.role = PLT_COLUMN_LABEL;
  report->columns[0].cells = g_new0 (char *, corner->n_rows + 1);
  for (size_t row = 0; row < corner->n_rows; row++)
    report->columns[0].cells[row] = g_strdup (plt_matrix_label (corner, row));
}

static void
report_numbers (const PltColumnReport *report, PltReportedColumn *reported, const PltMatrix *corner,
                size_t column)
{
  const size_t n_rows = corner->n_rows, n_samples = plt_column_report_n_samples (report);

  reported->numbers = g_new (double, n_rows + n_samples);
  for (size_t row = 0; row < n_rows; row++)
    reported->numbers[row] = plt_matrix_row (corner, row)[column];
  for (size_t i = 0; i < n_samples; i++)
    reported->numbers[n_rows + i] = reported->numbers[i * n_rows / n_samples];
  plt_column_report_word_numbers (report, reported);
}

/* Fills the empty @report, so that data that is no table can be shown like one. */
static void
report_corner (PltColumnReport *report, const PltMatrix *corner)
{
  const size_t n_labels = corner->label_heading != NULL;

  report->n_rows = corner->n_rows;
  report->n_columns = n_labels + corner->n_columns;
  report->names = g_new0 (char *, report->n_columns + 1);
  report->columns = g_new0 (PltReportedColumn, report->n_columns);
  if (n_labels > 0)
    report_labels (report, corner);
  for (size_t i = 0; i < corner->n_columns; i++)
    {
      report->names[n_labels + i] = corner->column_names != NULL
                                        ? g_strdup (corner->column_names[i])
                                        : g_strdup_printf ("%zu", i + 1);
      report_numbers (report, &report->columns[n_labels + i], corner, i);
    }
}

static void
describe_data (PltPreview *preview, const PltKind *kind, const void *data)
{
  g_autoptr (PltMatrix) corner =
      !preview->has_roles && kind->preview != NULL ? kind->preview (data) : NULL;

  preview->description = kind->describe (data);
  if (corner != NULL)
    report_corner (preview->columns, corner);
}

static PltAsking
find_question (const PltPreview *preview, const PltParams *params)
{
  const PltParam *blamed = plt_message_find_param (preview->refusal, params);
  const PltParts *parts = blamed != NULL ? plt_parts_find (preview->parts, blamed->key) : NULL;

  if (preview->columns->question != NULL)
    return PLT_ASKS_FOR_ROLE;
  return parts != NULL && !parts->is_list && parts->names[1] != NULL
                 && !plt_params_is_given (params, blamed->key)
             ? PLT_ASKS_FOR_PART
             : PLT_ASKS_NOTHING;
}

static _Thread_local uint64_t n_bytes_opened;

static void
count_bytes (const char *path)
{
  GStatBuf status;

  if (g_stat (path, &status) == 0)
    n_bytes_opened += (uint64_t) status.st_size;
}

static bool
has_expressions (const PltParams *params)
{
  const PltRowRuleOptions rules = PLT_OPTIONS (PltRowRuleOptions, params);

  return rules.derivations != NULL || rules.conditions != NULL;
}

static void
load_preview (GTask *task, void *source, void *task_data, GCancellable *cancellable)
{
  const Request *request = task_data;
  const char *const *paths = (const char *const *) request->paths;
  const PltKind *kind = plt_params_kind (request->params);
  PltPreview *preview = g_new (PltPreview, 1);
  g_autoptr (GError) error = NULL;

  *preview = (PltPreview){ .notices = g_ptr_array_new_with_free_func (g_free),
                           .parts = plt_parts_list_new (),
                           .siblings = siblings_left_out (kind, paths),
                           .has_many_files = paths[1] != NULL,
                           .columns = plt_column_report_new (true) };
  preview->columns->first_detailed = request->first_detailed;
  preview->columns->wants_all_numbers = has_expressions (request->params);

  const PltReading reading = { .paths = paths,
                               .params = request->params,
                               .cancellable = cancellable,
                               .notices = preview->notices,
                               .columns = preview->columns };
  n_bytes_opened = 0;
  plt_watch_files_read (count_bytes);
  plt_collect_parts (preview->parts);
  void *data = plt_load_data (kind, request->history, &reading, &error);
  plt_collect_parts (NULL);
  plt_watch_files_read (NULL);
  preview->n_bytes = n_bytes_opened;
  preview->has_roles = preview->columns->n_columns > 0;
  if (data != NULL)
    {
      describe_data (preview, kind, data);
      kind->free_data (data);
    }
  else
    {
      preview->refusal = g_strdup (error->message);
      preview->asking = find_question (preview, request->params);
    }
  preview->idle_params = plt_list_idle_params (&reading, preview);
  g_task_return_pointer (task, preview, (GDestroyNotify) plt_preview_free);
}

void
plt_preview_load_async (PltHistory *history, const PltParams *params, const char *const *paths,
                        size_t first_detailed, GCancellable *cancellable,
                        GAsyncReadyCallback callback, void *data)
{
  start_task (
      load_preview,
      (Request){ history, plt_params_copy (params), g_strdupv ((GStrv) paths), first_detailed },
      cancellable, callback, data);
}

PltPreview *
plt_preview_load_finish (GAsyncResult *result)
{
  return g_task_propagate_pointer (G_TASK (result), NULL);
}

char *
plt_preview_summarise (const PltPreview *preview)
{
  const PltColumnReport *report = preview->columns;
  const size_t n_read = plt_column_report_names (report).n_columns;
  size_t n_data = 0, n_derived = 0;

  if (!preview->has_roles)
    return g_strdup (_ ("The first rows and columns"));
  for (size_t i = 0; i < n_read; i++)
    n_data += report->columns[i].verdict.role == PLT_COLUMN_DATA;
  for (size_t i = n_read; i < report->n_columns; i++)
    n_derived += report->columns[i].verdict.role == PLT_COLUMN_DATA;

  GString *text = g_string_new (preview->has_many_files ? _ ("First file: ") : NULL);
  if (!report->has_more_rows)
    g_string_append_printf (text, ngettext ("%s row; ", "%s rows; ", report->n_rows),
                            plt_format_count (report->n_rows).text);
  g_string_append_printf (text, ngettext ("%s column", "%s columns", n_read),
                          plt_format_count (n_read).text);
  if (report->question == NULL)
    g_string_append_printf (text, ngettext (" → %s data column", " → %s data columns", n_data),
                            plt_format_count (n_data).text);
  if (n_derived > 0)
    g_string_append_printf (text, _ (" and %s derived"), plt_format_count (n_derived).text);
  return g_string_free (text, false);
}

static void
add_operand (GStrvBuilder *operands, const char *name)
{
  if (*name == '\0' || !g_utf8_validate (name, -1, NULL))
    return;

  g_autofree char *spelt = plt_expression_spell_name (name);
  g_strv_builder_add (operands, spelt);
}

/* The chain column and the counter of draws are no variables, but the time of a sequence will do.
 */
GStrv
plt_preview_list_operands (const PltPreview *preview)
{
  const PltParts *variables = plt_parts_find (preview->parts, "variables");
  const PltColumnReport *report = preview->columns;
  g_autoptr (GStrvBuilder) operands = g_strv_builder_new ();

  for (size_t i = 0; variables != NULL && variables->names[i] != NULL; i++)
    add_operand (operands, variables->names[i]);
  for (size_t i = 0; variables == NULL && i < report->n_columns; i++)
    if (report->columns[i].numbers != NULL || report->columns[i].verdict.role == PLT_COLUMN_DATA)
      add_operand (operands, report->names[i]);
  return g_strv_builder_end (operands);
}

static void
guess_kind (GTask *task, void *source, void *task_data, GCancellable *cancellable)
{
  const Request *request = task_data;
  const PltKind *kind = plt_guess_kind ((const char *const *) request->paths, cancellable);

  g_task_return_pointer (task, (void *) kind, NULL);
}

void
plt_preview_guess_kind_async (const char *const *paths, GCancellable *cancellable,
                              GAsyncReadyCallback callback, void *data)
{
  start_task (guess_kind, (Request){ .paths = g_strdupv ((GStrv) paths) }, cancellable, callback,
              data);
}

const PltKind *
plt_preview_guess_kind_finish (GAsyncResult *result, GError **error)
{
  return g_task_propagate_pointer (G_TASK (result), error);
}
