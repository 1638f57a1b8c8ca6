/* The figures of an MCMC run, and the parts that they share. Each builder returns (transfer full) a
 * figure, or NULL if the run has no tables for it yet. */
#pragma once

#include "figures/presenter.h"
#include "mcmc/posterior.h"
#include "mcmc/stored-run.h"

#include <glib/gi18n.h>

PltFigure *plt_mcmc_trace (const PltRun *run, size_t variable);
PltFigure *plt_mcmc_autocorrelation (const PltRun *run, size_t variable);
PltFigure *plt_mcmc_density (const PltRun *run, size_t variable);
PltFigure *plt_mcmc_posterior (const PltRun *run, size_t variable); /* Its chains pooled. */
PltFigure *plt_mcmc_ranks (const PltRun *run, size_t variable);
PltFigure *plt_mcmc_means (const PltRun *run, size_t variable);
PltFigure *plt_mcmc_growth (const PltRun *run, size_t variable);
PltFigure *plt_mcmc_spectrum (const PltRun *run, size_t variable);

PltFigure *plt_mcmc_all_autocorrelations (const PltRun *run, size_t unused);
PltFigure *plt_mcmc_burn_in (const PltRun *run, size_t unused);
PltFigure *plt_mcmc_correlation (const PltRun *run, size_t unused);
PltFigure *plt_mcmc_corner (const PltRun *run, size_t unused);
PltFigure *plt_mcmc_intervals (const PltRun *run, size_t unused);
size_t plt_mcmc_count_interval_pages (const PltRun *run, size_t unused);
PltFigure *plt_mcmc_interval_page (const PltRun *run, size_t unused, size_t index);

PltFigure *plt_mcmc_draw_loo (const PltRun *const *runs, size_t n_runs);

/* Of the variables that are picked. What the run has no table for, these make from its draws, and
 * where a run that is over lacks those too, the figure says so. */
PltFigure *plt_mcmc_picked_autocorrelation (const PltSelection *selection);
PltFigure *plt_mcmc_picked_density (const PltSelection *selection);
PltFigure *plt_mcmc_picked_ranks (const PltSelection *selection);
PltFigure *plt_mcmc_picked_corner (const PltSelection *selection); /* With one, the run's own. */
PltFigure *plt_mcmc_picked_pair (const PltSelection *selection);

bool plt_mcmc_follow_correlation (PltSelection *selection, const PltHit *hit);
bool plt_mcmc_follow_interval (PltSelection *selection, const PltHit *hit);

extern const PltList plt_mcmc_variables;

/* More chains than this are drawn alike, in one faint colour and with no legend. */
#define PLT_MAX_NAMED_CHAINS 8

/* The functions below need a run with at least one variable summarised. */
const char *plt_mcmc_typeset_label (const PltRun *run, size_t variable); /* Only for figures. */
PltInterval plt_mcmc_kept_lengths (const PltRun *run);

/* Nested samples reach far into the prior, with next to no weight. Their axes leave out up to this
 * share at either end. */
#define PLT_NEGLIGIBLE_SHARE 1e-4

/* Returns: the axis for the variable's histograms. */
PltAxisSpec plt_mcmc_value_axis (const PltRun *run, size_t variable);

/* Adds the part of @curve within @range, as a line or as bars. @name may be NULL. */
void plt_mcmc_add_curve (PltPanel *panel, const PltCurve *curve, PltInterval range,
                         const char *name, int32_t colour);

/* Returns: (transfer full): "Chain 3", or NULL if there are too many chains to name. */
char *plt_mcmc_chain_name (const PltRun *run, size_t chain);

/* A chain keeps its colour when others are left out. */
int32_t plt_mcmc_chain_colour (const PltRun *run, size_t chain);

/* Adds @line with the chain's name and looks. */
void plt_mcmc_add_chain (PltPanel *panel, const PltRun *run, size_t chain, PltLineSpec line);

/* Returns: (transfer full): a figure whose title is @format with the variable's label in it. */
PltFigure *plt_mcmc_figure_new (const PltRun *run, size_t variable, const char *format,
                                size_t n_columns);

void plt_mcmc_set_note (PltFigure *figure, const char *format, ...) G_GNUC_PRINTF (2, 3);
void plt_mcmc_add_sentence (GString *note, const char *format, ...) G_GNUC_PRINTF (2, 3);

/* Adds a sentence to @note if the draws are thinned, and one if @has_nan. */
void plt_mcmc_explain_draws (const PltKeptDraws *draws, bool has_nan, GString *note);

/* Each takes @figure, which has only a title, and returns it with a sentence in place of a plot.
 * While the run is going, the first frees it and returns NULL. */
PltFigure *plt_mcmc_lacking_draws (PltFigure *figure, const PltRun *run);
PltFigure *plt_mcmc_lacking_range (PltFigure *figure, const PltRun *run, size_t variable);

/* Over the chains that have one at each lag, of a run with stored autocorrelations.
 * Returns: (transfer full): @n_points, at every @step of the stored lags. */
double *plt_mcmc_mean_autocorrelation (const PltRun *run, size_t variable, size_t step,
                                       size_t n_points);

/* A panel with the zero line, the noise band and a note on the lags. */
PltPanel *plt_mcmc_add_lag_panel (PltFigure *figure, const PltRun *run);

/* A view of @array for a plot. */
static inline PltSamples
plt_mcmc_samples (PltStoredArray array)
{
  return (PltSamples){ .values = array.values, .stride = array.stride };
}
