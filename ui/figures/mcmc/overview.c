/* The autocorrelations of many variables at a glance. */
#include "figures/mcmc/figures.h"

#define MAX_CURVES 200
#define MAX_CURVE_POINTS ((size_t) 2000)
#define N_NAMED_CURVES 4

static void
add_curve (PltPanel *panel, const PltRun *run, size_t variable, size_t place)
{
  const PltMatrix *acf = plt_run_matrix (run, PLT_MCMC_ACF);
  const size_t step = acf->n_columns / MAX_CURVE_POINTS + 1;
  const size_t n_points = (acf->n_columns - 1) / step + 1;
  const bool is_named = place < N_NAMED_CURVES;
  g_autofree double *mean = plt_mcmc_mean_autocorrelation (run, variable, step, n_points);

  plt_panel_add_line (panel,
                      &(PltLineSpec){
                          .name = is_named ? plt_mcmc_typeset_label (run, variable) : _ ("Others"),
                          .n_points = n_points,
                          .x = { .step = (double) step * plt_mcmc_plan (run, PLT_PLAN_LAG_STEP) },
                          .y = { .values = mean, .stride = 1 },
                          .colour = is_named ? (int32_t) place : PLT_COLOUR_NEUTRAL,
                          .faint = !is_named,
                      });
}

/* Returns: (transfer full): the variables that vary, those of most concern first. */
static GArray *
list_varying (const PltRun *run)
{
  GArray *order = plt_presenter_prioritise_items (run);
  guint n_kept = 0;

  for (size_t i = 0; i < order->len; i++)
    if (plt_mcmc_summary (run, g_array_index (order, size_t, i), PLT_SUMMARY_SD) > 0)
      g_array_index (order, size_t, n_kept++) = g_array_index (order, size_t, i);
  return g_array_set_size (order, n_kept);
}

PltFigure *
plt_mcmc_all_autocorrelations (const PltRun *run, size_t unused)
{
  g_autoptr (GArray) order = list_varying (run);

  if (order->len == 0 || plt_run_matrix (run, PLT_MCMC_ACF) == NULL)
    return NULL;

  g_autofree char *title =
      order->len > MAX_CURVES
          ? g_strdup_printf (_ ("Autocorrelation of the %d variables of most concern"), MAX_CURVES)
          : g_strdup (_ ("Autocorrelation of every variable"));
  PltFigure *figure = plt_figure_new (title, 1);
  PltPanel *panel = plt_mcmc_add_lag_panel (figure, run);
  const size_t n_curves = MIN (order->len, MAX_CURVES);

  /* The unnamed curves go first, to lie behind. */
  for (size_t i = 0; i < n_curves; i++)
    {
      const size_t place = (i + MIN (n_curves, N_NAMED_CURVES)) % n_curves;

      add_curve (panel, run, g_array_index (order, size_t, place), place);
    }
  return figure;
}
