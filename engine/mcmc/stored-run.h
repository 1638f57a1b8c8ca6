/* What figures and files ask of a stored run as a whole. */
#pragma once

#include "mcmc/draws.h"
#include "mcmc/results.h"

/* Counts the variables that have been summarised so far. */
size_t plt_mcmc_n_variables (const PltRun *run);

/* The functions below need a run with at least one variable summarised. */
size_t plt_mcmc_n_chains (const PltRun *run);
const char *plt_mcmc_label (const PltRun *run, size_t variable);
const char *plt_mcmc_name (const PltRun *run, size_t variable); /* As the files have it. */
double plt_mcmc_count_kept (const PltRun *run);
bool plt_mcmc_is_nested (const PltRun *run);
bool plt_mcmc_is_weighted (const PltRun *run); /* As nested samples are. */

/* How many independent draws the variable's histogram is worth. Unlike the ESS, it stays high where
 * chains mix well in separate modes, whose shapes are then well known. */
double plt_mcmc_count_independent (const PltRun *run, size_t variable);

/* Returns: the histogram of all chains, with no shares if the run has none for @variable. */
PltMarginal plt_mcmc_stored_marginal (const PltRun *run, size_t variable);

/* Returns: the variable's bounds, which may be infinite, or the turn that an angle lies in. */
PltInterval plt_mcmc_support (const PltRun *run, size_t variable);

/* Fills up to PLT_MAX_CORNER_VARIABLES @variables, in the plot's order. Returns: how many. */
size_t plt_mcmc_list_corner (const PltRun *run, size_t *variables);

/* Calls @task for each index, on as many threads as @run may use. */
void plt_mcmc_share_out (const PltRun *run, size_t n_tasks,
                         void (*task) (const void *data, size_t index), const void *data);
