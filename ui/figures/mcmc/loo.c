/* How well the models of several runs predict observations that were left out. */
#include "mcmc/loo.h"
#include "figures/differences.h"
#include "figures/mcmc/figures.h"
#include "run/comparison.h"

PltFigure *
plt_mcmc_draw_loo (const PltRun *const *runs, size_t n_runs)
{
  g_autoptr (PltMatrix) compared = plt_loo_compare (runs, n_runs);

  if (compared == NULL)
    return NULL;

  const PltStoredArray differences = plt_stored_down (compared, PLT_COLUMN_ELPD_DIFF);
  g_autoptr (GPtrArray) records = plt_runs_borrow_records (runs, n_runs);
  g_auto (GStrv) names = plt_word_differences (records, true);
  g_autofree double *low = g_new (double, n_runs), *high = g_new (double, n_runs);
  PltFigure *figure = plt_figure_new (_ ("Leave-one-out comparison"), 1);
  PltPanel *panel =
      plt_figure_add_panel (figure, NULL, &(PltAxisSpec){ .title = _ ("ELPD below the best run") },
                            &(PltAxisSpec){ .labels = (const char *const *) names,
                                            .must_show = { -0.5, (double) n_runs - 0.5 },
                                            .downwards = true });

  for (size_t i = 0; i < n_runs; i++)
    {
      const double error = plt_stored_cell (compared, i, PLT_COLUMN_SE_DIFF);

      low[i] = plt_stored_at (differences, i) - error;
      high[i] = plt_stored_at (differences, i) + error;
    }
  plt_panel_add_rule (panel, PLT_AXIS_X, 0);
  plt_panel_add_intervals (panel, &(PltIntervalsSpec){ .n_points = n_runs,
                                                       .at = { .step = 1 },
                                                       .low = { .values = low, .stride = 1 },
                                                       .high = { .values = high, .stride = 1 },
                                                       .horizontal = true });
  plt_panel_add_points (panel, &(PltLineSpec){ .n_points = n_runs,
                                               .x = plt_mcmc_samples (differences),
                                               .y = { .step = 1 } });
  plt_figure_set_note (figure, _ ("Lines reach one standard error of the difference either way."));
  return figure;
}
