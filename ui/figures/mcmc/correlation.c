/* The matrix of correlations, whose cells lead to their pairs. */
#include "figures/mcmc/figures.h"

PltFigure *
plt_mcmc_correlation (const PltRun *run, size_t unused)
{
  const PltMatrix *correlation = plt_run_matrix (run, PLT_MCMC_CORRELATION);

  if (correlation == NULL)
    return NULL;

  const size_t n = correlation->n_rows;
  g_autofree const char **labels = g_new0 (const char *, n + 1);
  g_autofree double *values = g_new (double, n *n);
  for (size_t row = 0; row < n; row++)
    {
      const PltStoredArray r = plt_stored_along (correlation, row, PLT_COLUMN_R);

      labels[row] = plt_mcmc_typeset_label (run, plt_detail_variable (correlation, row));
      for (size_t i = 0; i < n; i++)
        values[row * n + i] = plt_stored_at (r, i);
    }

  const PltAxisSpec axis = { .labels = labels };
  PltFigure *figure = plt_figure_new (_ ("Correlations"), 1);
  PltPanel *panel = plt_figure_add_panel (figure, NULL, &axis, &axis);
  plt_panel_add_heat_map (panel, &(PltHeatMapSpec){ .name = _ ("Pearson’s r"),
                                                    .n_rows = n,
                                                    .n_columns = n,
                                                    .values = values,
                                                    .shows_values = true,
                                                    .range = { -1, 1 } });
  plt_panel_keep_aspect (panel);
  return figure;
}

bool
plt_mcmc_follow_correlation (PltSelection *selection, const PltHit *hit)
{
  const PltMatrix *correlation = plt_run_matrix (selection->run, PLT_MCMC_CORRELATION);

  if (correlation == NULL || fmax (hit->x, hit->y) >= (double) correlation->n_rows)
    return false;
  selection->picks[0].n_items = 0;
  plt_picks_add (&selection->picks[0], plt_detail_variable (correlation, (size_t) hit->x));
  plt_picks_add (&selection->picks[0], plt_detail_variable (correlation, (size_t) hit->y));
  return true;
}
