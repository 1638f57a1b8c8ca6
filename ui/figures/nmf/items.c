#include "figures/nmf/items.h"

#include "cpu/device.h"
#include "nmf/component-names.h"
#include "nmf/cross-validation.h"

#include <glib/gi18n.h>
#include <math.h>

size_t
plt_nmf_count_items (const PltRun *run)
{
  const PltMatrix *ranks = plt_run_matrix (run, PLT_NMF_RANKS);

  return ranks != NULL ? ranks->n_rows : 0;
}

const double *
plt_nmf_item_row (const PltRun *run, size_t item)
{
  return plt_matrix_row (plt_run_matrix (run, PLT_NMF_RANKS), item);
}

bool
plt_nmf_run_is_survey (const PltRun *run)
{
  const PltNmfOptions options = plt_nmf_options (run->record->params);

  return plt_nmf_is_survey (&options);
}

const PltMatrix *
plt_nmf_item_result (const PltRun *run, size_t item, const char *name)
{
  const PltMatrix *ranks = plt_run_matrix (run, PLT_NMF_RANKS);

  return ranks != NULL && item < ranks->n_rows
             ? plt_nmf_result (run, name, (size_t) plt_matrix_row (ranks, item)[PLT_NMF_RANK])
             : NULL;
}

PltFigure *
plt_nmf_figure_new (const PltRun *run, size_t item, const char *title, size_t n_columns)
{
  g_autofree char *ranked =
      g_strdup_printf (_ ("%s, rank %.0f"), title, plt_nmf_item_row (run, item)[PLT_NMF_RANK]);

  return plt_figure_new (plt_nmf_run_is_survey (run) ? ranked : title, n_columns);
}

const char **
plt_nmf_list_labels (const PltMatrix *matrix)
{
  const char **labels = g_new0 (const char *, matrix->n_rows + 1);

  for (size_t i = 0; i < matrix->n_rows; i++)
    labels[i] = plt_matrix_label (matrix, i);
  return labels;
}

GArray *
plt_nmf_list_shown (const PltRun *run, size_t item)
{
  const PltMatrix *h = plt_nmf_item_result (run, item, PLT_NMF_FACTOR_H);
  const bool is_fixed = plt_nmf_options (run->record->params).fixes_w;
  g_autofree double *totals = g_new0 (double, h->n_rows);
  guint n_present = 0;

  for (size_t k = 0; is_fixed && k < h->n_rows; k++)
    {
      totals[k] = plt_sum_in_order (plt_matrix_row (h, k), h->n_columns);
      n_present += totals[k] > 0;
    }

  GArray *shown = plt_nmf_order_by (totals, h->n_rows);
  return n_present > 0 ? g_array_set_size (shown, n_present) : shown;
}

GArray *
plt_nmf_limit_panels (PltFigure *figure, const PltRun *run, size_t item, size_t most)
{
  GArray *shown = plt_nmf_list_shown (run, item);
  g_autofree char *note =
      g_strdup_printf (_ ("The largest %zu of %u components."), most, shown->len);

  if (shown->len > most)
    plt_figure_set_note (figure, note);
  return g_array_set_size (shown, (guint) MIN (shown->len, most));
}

const char *
plt_nmf_name_interval (const PltRun *run)
{
  return plt_nmf_options (run->record->params).selects ? _ ("95 % of resamples")
                                                       : _ ("95 % credible interval");
}

const char *
plt_nmf_name_choice (const PltRun *run)
{
  if (run->record->status != PLT_STATUS_FINISHED)
    return _ ("Best so far");
  return plt_record_metric (run->record, "has_structure") == 0
                 || plt_record_metric (run->record, "cv_error") >= PLT_NMF_WORSE_THAN_RANK_1
             ? _ ("Shown")
             : _ ("Recommended");
}

size_t
plt_nmf_chosen_item (const PltRun *run)
{
  for (size_t item = 0; item < plt_nmf_count_items (run); item++)
    if (plt_nmf_item_row (run, item)[PLT_NMF_RANK] == plt_record_metric (run->record, "rank"))
      return item;
  return 0;
}

bool
plt_nmf_go_to (PltSelection *selection, size_t list, size_t item)
{
  const PltList *const *lists = plt_presenter_for (selection->run->record->kind)->lists;

  if (item >= lists[list]->count (selection))
    return false;
  selection->picks[list] = (PltPicks){ 1, { item } };
  if (!lists[list]->is_pane)
    selection->front = list;
  if (list == PLT_NMF_LIST_RANKS)
    plt_presenter_reset_picks (selection, PLT_NMF_LIST_COMPONENTS);
  else if (list == PLT_NMF_LIST_COMPONENTS)
    plt_presenter_reset_picks (selection, PLT_NMF_LIST_FEATURES);
  return true;
}

bool
plt_nmf_go_to_shown (PltSelection *selection, size_t place)
{
  if (plt_nmf_picked_result (selection, PLT_NMF_FACTOR_H) == NULL)
    return false;

  g_autoptr (GArray) shown = plt_nmf_list_shown (selection->run, plt_nmf_picked_item (selection));
  return place < shown->len
         && plt_nmf_go_to (selection, PLT_NMF_LIST_COMPONENTS,
                           g_array_index (shown, size_t, place));
}

const char *
plt_nmf_component_name (const PltRun *run, size_t item, size_t k)
{
  const PltMatrix *w = plt_nmf_item_result (run, item, PLT_NMF_FACTOR_W);

  return plt_nmf_name_component (run, w->n_columns, k, w->column_names[k]);
}

const char **
plt_nmf_list_components (const PltRun *run, size_t item)
{
  const size_t rank = plt_nmf_item_result (run, item, PLT_NMF_FACTOR_W)->n_columns;
  const char **names = g_new0 (const char *, rank + 1);

  for (size_t k = 0; k < rank; k++)
    names[k] = plt_nmf_component_name (run, item, k);
  return names;
}

double
plt_nmf_sample_total (const PltMatrix *h, size_t sample)
{
  double total = 0;

  for (size_t k = 0; k < h->n_rows; k++)
    total += plt_matrix_row (h, k)[sample];
  return total;
}

double *
plt_nmf_copy_column (const PltMatrix *matrix, size_t column)
{
  double *values = g_new (double, matrix->n_rows);

  for (size_t i = 0; i < matrix->n_rows; i++)
    values[i] = plt_matrix_row (matrix, i)[column];
  return values;
}

GArray *
plt_nmf_order_by (const double *scores, size_t n_scores)
{
  GArray *order = g_array_sized_new (false, false, sizeof (size_t), (guint) n_scores);

  for (size_t i = 0; i < n_scores; i++)
    g_array_append_val (order, i);
  plt_sort_items (order, scores);
  return order;
}
