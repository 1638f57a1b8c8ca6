/* The figures of an MCMC run, and what they share. */
#pragma once

#include "figures/presenter.h"
#include "mcmc/results.h"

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
PltFigure *plt_mcmc_interval_page (const PltRun *run, size_t unused, size_t page);

/* More chains than this are drawn as a crowd, with no legend. */
#define PLT_MAX_NAMED_CHAINS 8

/* Of those that have been computed. */
size_t plt_mcmc_n_variables (const PltRun *run);

/* These need the run to have a variable. */
size_t plt_mcmc_n_chains (const PltRun *run);
const double *plt_mcmc_chain (const PltRun *run, size_t chain);
const double *plt_mcmc_summary (const PltRun *run, size_t variable);
const char *plt_mcmc_label (const PltRun *run, size_t variable);
double plt_mcmc_plan (const PltRun *run, size_t column); /* NaN if the run is too old to have it. */
PltInterval plt_mcmc_kept_lengths (const PltRun *run);

/* Returns: (transfer full): "Chain 3", or NULL for one of a crowd. */
char *plt_mcmc_chain_name (const PltRun *run, size_t chain);

/* A chain keeps its colour when others are left out. */
int32_t plt_mcmc_chain_colour (const PltRun *run, size_t chain);

/* Adds @line with the chain's name and looks. */
void plt_mcmc_add_chain (PltPanel *panel, const PltRun *run, size_t chain, PltLineSpec line);

/* Returns: (transfer full): a figure whose title is @format with the variable's label in it. */
PltFigure *plt_mcmc_figure_new (const PltRun *run, size_t variable, const char *format,
                                size_t n_columns);

void plt_mcmc_set_note (PltFigure *figure, const char *format, ...) G_GNUC_PRINTF (2, 3);

/* A panel with the zero line, the noise band and a note on the lags. */
PltPanel *plt_mcmc_add_lag_panel (PltFigure *figure, const PltRun *run);

/* Returns: how many neighbouring bins to show as one, so that there are at most @n_bins. */
size_t plt_mcmc_bins_to_merge (double n_bins);

/* Adds the density of @marginal, whose histogram is of @n_draws. @looks gives name and colour. */
void plt_mcmc_add_marginal (PltPanel *panel, const PltMarginal *marginal, double n_draws,
                            PltHistogramSpec looks);
