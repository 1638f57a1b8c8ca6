/* Many variables at a glance: their autocorrelations and their intervals. */
#include "figures/mcmc/figures.h"

#define MAX_CURVES 200
#define MAX_CURVE_POINTS ((size_t) 2000)
#define N_NAMED_CURVES 4
#define INTERVALS_PER_PAGE ((size_t) 30)

/* Chains that have no autocorrelation at a lag are left out of its mean. */
static double *
mean_over_chains (const PltMatrix *acf, size_t first_row, size_t n_chains, size_t step,
                  size_t n_points)
{
  double *mean = g_new0 (double, n_points);

  for (size_t i = 0; i < n_points; i++)
    {
      double n_known = 0;

      for (size_t row = first_row; row < first_row + n_chains; row++)
        if (!isnan (plt_matrix_row (acf, row)[i * step]))
          {
            mean[i] += plt_matrix_row (acf, row)[i * step];
            n_known++;
          }
      mean[i] /= n_known;
    }
  return mean;
}

static void
add_curve (PltPanel *panel, const PltRun *run, size_t variable, size_t place)
{
  const PltMatrix *acf = plt_run_matrix (run, PLT_MCMC_ACF);
  const size_t n_chains = plt_mcmc_n_chains (run), step = acf->n_columns / MAX_CURVE_POINTS + 1;
  const size_t n_points = (acf->n_columns - 1) / step + 1;
  const bool is_named = place < N_NAMED_CURVES;
  g_autofree double *mean = mean_over_chains (acf, variable * n_chains, n_chains, step, n_points);

  plt_panel_add_line (panel,
                      &(PltLineSpec){
                          .name = is_named ? plt_mcmc_label (run, variable) : _ ("Others"),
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
  GArray *order = plt_presenter_order_items (run);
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

/* Log densities and fixed values lie far from the rest, and would squeeze them all into a dot. */
static GArray *
list_parameters (const PltRun *run)
{
  GArray *parameters = g_array_new (false, false, sizeof (size_t));

  for (size_t variable = 0; variable < plt_mcmc_n_variables (run); variable++)
    if (plt_mcmc_finding (run, variable, PLT_FINDING_IS_PARAMETER) != 0
        && plt_mcmc_finding (run, variable, PLT_FINDING_PROBLEM) != PLT_PROBLEM_CONSTANT)
      g_array_append_val (parameters, variable);
  return parameters;
}

size_t
plt_mcmc_count_interval_pages (const PltRun *run, size_t unused)
{
  g_autoptr (GArray) parameters = list_parameters (run);

  return (parameters->len + INTERVALS_PER_PAGE - 1) / INTERVALS_PER_PAGE;
}

/* Of the variables that have a warning, or else of the rest. */
static void
add_intervals (PltPanel *panel, const PltRun *run, const size_t *variables, size_t n,
               bool with_warning)
{
  const char *name = with_warning ? _ ("With a warning") : _ ("Without a warning");
  const int32_t colour = with_warning ? PLT_COLOUR_ALERT : 0;
  double places[INTERVALS_PER_PAGE], lows[INTERVALS_PER_PAGE], medians[INTERVALS_PER_PAGE],
      highs[INTERVALS_PER_PAGE];
  size_t n_points = 0;

  for (size_t i = 0; i < n; i++)
    if ((plt_mcmc_finding (run, variables[i], PLT_FINDING_CONCERN) > 0) == with_warning)
      {
        places[n_points] = (double) i;
        lows[n_points] = plt_mcmc_summary (run, variables[i], PLT_SUMMARY_HDI_LOW);
        medians[n_points] = plt_mcmc_summary (run, variables[i], PLT_SUMMARY_MEDIAN);
        highs[n_points++] = plt_mcmc_summary (run, variables[i], PLT_SUMMARY_HDI_HIGH);
      }
  if (n_points == 0)
    return;

  const PltSamples at = { .values = places, .stride = 1 };
  plt_panel_add_intervals (panel, &(PltIntervalsSpec){ .name = name,
                                                       .n_points = n_points,
                                                       .at = at,
                                                       .low = { .values = lows, .stride = 1 },
                                                       .high = { .values = highs, .stride = 1 },
                                                       .colour = colour,
                                                       .horizontal = true });
  plt_panel_add_points (panel, &(PltLineSpec){ .name = name,
                                               .n_points = n_points,
                                               .x = { .values = medians, .stride = 1 },
                                               .y = at,
                                               .colour = colour });
}

PltFigure *
plt_mcmc_interval_page (const PltRun *run, size_t unused, size_t page)
{
  g_autoptr (GArray) parameters = list_parameters (run);
  const size_t first = page * INTERVALS_PER_PAGE;

  if (first >= parameters->len)
    return NULL;

  const size_t *variables = &g_array_index (parameters, size_t, first);
  const size_t n = MIN (INTERVALS_PER_PAGE, parameters->len - first);
  const char *labels[INTERVALS_PER_PAGE + 1] = { NULL };
  for (size_t i = 0; i < n; i++)
    labels[i] = plt_mcmc_label (run, variables[i]);

  PltFigure *figure = plt_figure_new (_ ("Intervals of the parameters that vary"), 1);
  PltPanel *panel =
      plt_figure_add_panel (figure, NULL, &(PltAxisSpec){ .title = _ ("Median and 90 % HDI") },
                            &(PltAxisSpec){ .labels = labels, .downwards = true });
  add_intervals (panel, run, variables, n, false);
  add_intervals (panel, run, variables, n, true);
  if (n < parameters->len)
    plt_mcmc_set_note (figure, _ ("Parameters %zu to %zu of %u."), first + 1, first + n,
                       parameters->len);
  return figure;
}

PltFigure *
plt_mcmc_intervals (const PltRun *run, size_t unused)
{
  return plt_mcmc_interval_page (run, unused, 0);
}
