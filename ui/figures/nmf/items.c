#include "figures/nmf/items.h"

#include <glib/gi18n.h>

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
  return item < plt_nmf_count_items (run)
             ? plt_nmf_result (run, name, (size_t) plt_nmf_item_row (run, item)[PLT_NMF_RANK])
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

size_t
plt_nmf_limit_panels (PltFigure *figure, const PltMatrix *w, size_t most)
{
  g_autofree char *note =
      g_strdup_printf (_ ("The first %zu of %zu components."), most, w->n_columns);

  if (w->n_columns > most)
    plt_figure_set_note (figure, note);
  return MIN (w->n_columns, most);
}

const char *
plt_nmf_name_choice (const PltRun *run)
{
  if (run->record->status != PLT_STATUS_FINISHED)
    return _ ("Best so far");
  return plt_record_metric (run->record, "has_structure") == 0 ? _ ("Shown") : _ ("Recommended");
}
