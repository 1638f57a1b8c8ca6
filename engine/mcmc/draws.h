/* An MCMC run's data: the chains of its files, and which chains and variables it is to check.
 * The functions below number chains and variables among those selected, from 0. */
#pragma once

#include "mcmc/options.h"
#include "prepare/derive-draws.h"

typedef struct
{
  PltChains *all;
  GArray *chains, *variables; /* Indices into all of them, as size_t, in order. */
  GArray *corner;             /* Indices into those variables; empty if the run is to pick them. */

  /* With --where, a PltCutChain for each of all the chains, which the functions below then give in
   * their place; else NULL. */
  GArray *cut;
  size_t first_emptied_chain; /* The number of one that the cut left nothing of, or 0. */

  size_t *n_burned; /* For each of all the chains, of its uncut draws. */
  PltBounds *turns; /* For each of all the variables: where an angle's draws lie, or else zeros. */

  GPtrArray *truths; /* For each --probability, a PltStoredColumn of 0 or 1 for the kept draws. */
  double pareto_k;   /* Of the weights, with --reweight; else NaN. */
} PltDraws;

#define PLT_MAX_CORNER_VARIABLES 8

/* Reads the files. No chain or variable is selected yet. */
PltDraws *plt_draws_open (const PltReading *reading, GError **error);
void plt_draws_free (PltDraws *draws);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (PltDraws, plt_draws_free)

/* Selects the chains, the burn-in, the variables and the corner's variables that @params ask for,
 * and gives the variables their bounds. */
bool plt_draws_select (PltDraws *draws, const PltParams *params, GError **error);

/* Returns: (transfer full): for each of all the variables, whether @list names it; or NULL. @key is
 * the list's parameter, for the error. */
bool *plt_draws_find_named (const PltDraws *draws, const char *key, const char *list,
                            GError **error);

/* Marks the columns of the variables that are not selected as left out, if the reading has a report
 * that wants cells. */
void plt_draws_report_selection (const PltDraws *draws, const PltReading *reading);

static inline GArray *
plt_indices_new (void)
{
  return g_array_new (false, false, sizeof (size_t));
}

static inline size_t
plt_index_at (const GArray *indices, size_t place)
{
  return g_array_index (indices, size_t, place);
}

/* Returns: a view of the same chains and variables, with all their draws. */
static inline PltDraws
plt_draws_uncut (const PltDraws *draws)
{
  PltDraws whole = *draws;

  whole.cut = NULL;
  return whole;
}

static inline const PltCutChain *
plt_draws_cut_chain (const PltDraws *draws, size_t chain)
{
  return &g_array_index (draws->cut, PltCutChain, plt_index_at (draws->chains, chain));
}

static inline const PltChain *
plt_draws_chain (const PltDraws *draws, size_t chain)
{
  if (draws->cut != NULL)
    return &plt_draws_cut_chain (draws, chain)->chain;
  return &draws->all->chains[plt_index_at (draws->chains, chain)];
}

/* From 1, counting the chains that are left out too. */
static inline size_t
plt_draws_chain_number (const PltDraws *draws, size_t chain)
{
  return plt_index_at (draws->chains, chain) + 1;
}

static inline const PltVariable *
plt_draws_variable (const PltDraws *draws, size_t variable)
{
  return &draws->all->variables[plt_index_at (draws->variables, variable)];
}

static inline bool
plt_draws_is_angle (const PltDraws *draws, size_t variable)
{
  return plt_bounds_are_stated (draws->turns[plt_index_at (draws->variables, variable)]);
}

static inline int32_t
plt_draws_owner (const PltDraws *draws, size_t variable, int32_t n_shards)
{
  return plt_variable_owner (plt_index_at (draws->variables, variable), n_shards);
}

/* A stretch of one of the chains. */
typedef struct
{
  size_t chain, first, length;
} PltDrawRange;

/* Returns: what is left of @chain without the first @fraction of its uncut draws. That is at least
 * one draw, unless there is a cut. */
PltDrawRange plt_draws_burn (const PltDraws *draws, size_t chain, double fraction);

/* The fraction to drop unless --burn-in gives one. */
static inline double
plt_draws_usual_burn_in (const PltDraws *draws, const PltMcmcOptions *options)
{
  return options->burned_draws != NULL ? 0 : draws->all->usual_burn_in;
}

/* Returns: the least fraction that would drop more of some chain than the selected burn-in. */
double plt_draws_least_burn_in (const PltDraws *draws);

/* As plt_draws_burn(), for the burn-in that was selected. */
PltDrawRange plt_draws_kept (const PltDraws *draws, size_t chain);

/* Returns: NULL if another process has the variable. */
static inline const PltStoredColumn *
plt_draws_column (const PltDraws *draws, size_t variable, size_t chain)
{
  return plt_draws_chain (draws, chain)->draws[plt_index_at (draws->variables, variable)];
}

/* Where the window starts in its chain's columns. */
static inline size_t
plt_draws_place (const PltDraws *draws, PltDrawRange window)
{
  return plt_draws_chain (draws, window.chain)->first + window.first;
}

static inline bool
plt_draws_read (const PltDraws *draws, size_t variable, PltDrawRange window, double *values,
                GError **error)
{
  return plt_stored_column_read (plt_draws_column (draws, variable, window.chain),
                                 plt_draws_place (draws, window), window.length, values, error);
}
