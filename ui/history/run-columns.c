#include "history/run-columns.h"

#include "figures/run-words.h"
#include "run/comparison.h"
#include "widgets/widgets.h"

#include <glib/gi18n.h>
#include <math.h>

#define WIDEST_TEXT_CHARS 30

typedef struct Column Column;

struct Column
{
  const char *heading;
  char *(*text) (const PltRecord *record, const Column *column);    /* May give NULL. */
  double (*number) (const PltRecord *record, const Column *column); /* NULL sorts by the text. */
  const PltMetric *metric;
  const PltParam *param;
};

static char *
name_text (const PltRecord *record, const Column *column)
{
  return g_strconcat (record->name, record->starred ? " ★" : NULL, NULL);
}

static char *
job_text (const PltRecord *record, const Column *column)
{
  return g_strdup (_ (record->kind->label));
}

static char *
state_text (const PltRecord *record, const Column *column)
{
  return plt_word_state (record);
}

static char *
created_text (const PltRecord *record, const Column *column)
{
  return plt_word_full_date (record);
}

static double
created_number (const PltRecord *record, const Column *column)
{
  return (double) record->created_us;
}

static char *
time_text (const PltRecord *record, const Column *column)
{
  return plt_word_time (record);
}

static double
time_number (const PltRecord *record, const Column *column)
{
  return record->total_seconds;
}

static char *
device_text (const PltRecord *record, const Column *column)
{
  return g_strdup (record->device);
}

static char *
data_text (const PltRecord *record, const Column *column)
{
  return record->inputs->len > 0
             ? g_filename_display_basename (g_array_index (record->inputs, PltInput, 0).path)
             : NULL;
}

static char *
metric_text (const PltRecord *record, const Column *column)
{
  return plt_word_metric (record, column->metric);
}

static double
metric_number (const PltRecord *record, const Column *column)
{
  return plt_record_metric (record, column->metric->key);
}

static char *
param_text (const PltRecord *record, const Column *column)
{
  return plt_word_param (record->params, column->param);
}

static double
param_number (const PltRecord *record, const Column *column)
{
  const char *text = plt_params_text (record->params, column->param->key);

  return text != NULL ? g_ascii_strtod (text, NULL) : NAN;
}

static const Column name_column = { .heading = N_ ("Name"), .text = name_text };
static const Column job_column = { .heading = N_ ("Job"), .text = job_text };
static const Column state_column = { .heading = N_ ("Status"), .text = state_text };
static const Column last_columns[] = {
  { .heading = N_ ("Data"), .text = data_text },
  { .heading = N_ ("Device"), .text = device_text },
  { .heading = N_ ("Time"), .text = time_text, .number = time_number },
  { .heading = N_ ("Created"), .text = created_text, .number = created_number },
};

static int
compare_entries (const void *a, const void *b, void *data)
{
  const Column *column = data;
  const PltRecord *first = plt_run_entry_get_record ((PltRunEntry *) a);
  const PltRecord *second = plt_run_entry_get_record ((PltRunEntry *) b);

  if (column->number != NULL)
    {
      const double x = column->number (first, column), y = column->number (second, column);

      return isnan (x) || isnan (y) ? !!isnan (x) - !!isnan (y) : (x > y) - (x < y);
    }

  g_autofree char *x = column->text (first, column);
  g_autofree char *y = column->text (second, column);
  return gtk_ordering_from_cmpfunc (strverscmp (x != NULL ? x : "", y != NULL ? y : ""));
}

static void
fill_cell (GObject *label, PltRunEntry *entry)
{
  const Column *column = g_object_get_data (label, "column");
  g_autofree char *text = column->text (plt_run_entry_get_record (entry), column);

  plt_label_set_cell (GTK_LABEL (label), text != NULL ? text : "");
}

static void
set_up_cell (GtkListItemFactory *factory, GtkListItem *cell, Column *column)
{
  GtkLabel *label = plt_label_new (NULL, "numeric");

  if (column->number != NULL)
    gtk_label_set_xalign (label, 1);
  else if (column->text == name_text || column->text == data_text || column->param != NULL)
    g_object_set (label, "ellipsize", PANGO_ELLIPSIZE_MIDDLE, "max-width-chars", WIDEST_TEXT_CHARS,
                  NULL);
  g_object_set_data (G_OBJECT (label), "column", column);
  gtk_list_item_set_child (cell, GTK_WIDGET (label));
}

static void
bind_cell (GtkListItemFactory *factory, GtkListItem *cell)
{
  GObject *label = G_OBJECT (gtk_list_item_get_child (cell));

  plt_connect (gtk_list_item_get_item (cell), "changed", fill_cell, label);
  fill_cell (label, gtk_list_item_get_item (cell));
}

static void
unbind_cell (GtkListItemFactory *factory, GtkListItem *cell)
{
  g_signal_handlers_disconnect_by_data (gtk_list_item_get_item (cell),
                                        gtk_list_item_get_child (cell));
}

static void
add_column (GtkColumnView *view, const Column *model)
{
  GtkListItemFactory *factory = gtk_signal_list_item_factory_new ();
  Column *column = g_memdup2 (model, sizeof *model);
  g_autoptr (GtkSorter) sorter = GTK_SORTER (
      gtk_custom_sorter_new (compare_entries, g_memdup2 (model, sizeof *model), g_free));

  g_object_set_data_full (G_OBJECT (factory), "column", column, g_free);
  g_signal_connect (factory, "setup", G_CALLBACK (set_up_cell), column);
  g_signal_connect (factory, "bind", G_CALLBACK (bind_cell), NULL);
  g_signal_connect (factory, "unbind", G_CALLBACK (unbind_cell), NULL);
  gtk_column_view_column_set_sorter (
      plt_append_column (view, _ (column->heading), factory, column->number != NULL), sorter);
}

/* Those for which any of @records has a value. */
static void
add_metric_columns (GtkColumnView *view, const PltKind *kind, const GPtrArray *records,
                    bool are_headlines)
{
  for (const PltMetric *metric = kind->metrics; metric->key != NULL; metric++)
    if (metric->headline == are_headlines && plt_any_has_metric (records, metric))
      add_column (view, &(Column){ metric->label, metric_text, metric_number, metric, NULL });
}

static void
add_kind_columns (GtkColumnView *view, const PltKind *kind, GListModel *entries)
{
  g_autoptr (GPtrArray) records = g_ptr_array_new ();

  for (guint i = 0; i < g_list_model_get_n_items (entries); i++)
    {
      g_autoptr (PltRunEntry) entry = g_list_model_get_item (entries, i);

      if (plt_run_entry_get_record (entry)->kind == kind)
        g_ptr_array_add (records, (void *) plt_run_entry_get_record (entry));
    }
  if (records->len == 0)
    return;
  add_metric_columns (view, kind, records, true);

  g_autoptr (GPtrArray) differences = plt_comparison_differences (records);
  for (guint i = 0; i < differences->len; i++)
    {
      const PltParam *param = differences->pdata[i];
      const bool is_number = param->type == PLT_PARAM_INT || param->type == PLT_PARAM_REAL;

      add_column (view, &(Column){ param->label, param_text, is_number ? param_number : NULL, NULL,
                                   param });
    }
  add_metric_columns (view, kind, records, false);
}

void
plt_set_run_columns (GtkColumnView *view, const PltKind *kind, GListModel *entries)
{
  GListModel *columns = gtk_column_view_get_columns (view);

  gtk_column_view_sort_by_column (view, NULL, GTK_SORT_ASCENDING);
  while (g_list_model_get_n_items (columns) > 0)
    {
      g_autoptr (GtkColumnViewColumn) column = g_list_model_get_item (columns, 0);

      gtk_column_view_remove_column (view, column);
    }
  add_column (view, &name_column);
  if (kind == NULL)
    add_column (view, &job_column);
  add_column (view, &state_column);
  if (kind != NULL)
    add_kind_columns (view, kind, entries);
  for (size_t i = 0; i < G_N_ELEMENTS (last_columns); i++)
    add_column (view, &last_columns[i]);
}
