#include "figures/nmf/reference.h"

#include "figures/nmf/items.h"

#include <glib/gi18n.h>

#define N_COLUMNS 16 /* Or one for each component, if that is more. */

/* Returns: (transfer full): columns of @cosines, as size_t: every row's best, then every row's
 * second best, and so on. */
static GArray *
choose_columns (const PltMatrix *cosines)
{
  const size_t n = cosines->n_columns, most = MIN (MAX (N_COLUMNS, cosines->n_rows), n);
  g_autoptr (GPtrArray) orders = g_ptr_array_new_with_free_func ((GDestroyNotify) g_array_unref);
  g_autofree bool *is_chosen = g_new0 (bool, n);
  GArray *columns = g_array_new (false, false, sizeof (size_t));

  for (size_t k = 0; k < cosines->n_rows; k++)
    g_ptr_array_add (orders, plt_nmf_order_by (plt_matrix_row (cosines, k), n));
  for (size_t i = 0; columns->len < most; i++)
    {
      const GArray *order = orders->pdata[i % orders->len];
      const size_t column = g_array_index (order, size_t, i / orders->len);

      if (!is_chosen[column])
        g_array_append_val (columns, column);
      is_chosen[column] = true;
    }
  return columns;
}

PltFigure *
plt_nmf_draw_reference (const PltRun *run, size_t item)
{
  const PltMatrix *cosines = plt_nmf_item_result (run, item, PLT_NMF_MATCH_COSINES);
  if (cosines == NULL)
    return NULL;

  g_autoptr (GArray) columns = choose_columns (cosines);
  const size_t n = columns->len;
  g_autofree const char **names = plt_nmf_list_components (run, item);
  g_autofree const char **known = g_new0 (const char *, n + 1);
  g_autofree double *cells = g_new (double, cosines->n_rows *n);
  g_autofree char *note =
      g_strdup_printf (_ ("The closest %zu of the reference’s %zu."), n, cosines->n_columns);
  PltFigure *figure = plt_nmf_figure_new (run, item, _ ("Likeness to the reference"), 1);

  for (size_t i = 0; i < n; i++)
    {
      const size_t column = g_array_index (columns, size_t, i);

      known[i] = cosines->column_names[column];
      for (size_t k = 0; k < cosines->n_rows; k++)
        cells[k * n + i] = plt_matrix_row (cosines, k)[column];
    }
  plt_panel_add_heat_map (
      plt_figure_add_panel (figure, NULL,
                            &(PltAxisSpec){ .title = _ ("Reference"), .labels = known },
                            &(PltAxisSpec){ .title = _ ("Component"), .labels = names }),
      &(PltHeatMapSpec){ _ ("Cosine"), cosines->n_rows, n, cells, .range = { 0, 1 },
                         .shows_values = true });
  plt_figure_set_note (figure, n < cosines->n_columns ? note : NULL);
  return figure;
}

bool
plt_nmf_follow_reference (PltSelection *selection, const PltHit *hit)
{
  return plt_nmf_go_to (selection, PLT_NMF_LIST_COMPONENTS, (size_t) hit->y);
}
