/* Smooth densities of a stored run's variables and pairs, made when a figure or a file wants them.
 * @draws are the run's, or NULL if it has none; its stored histograms then stand in. Any thread. */
#pragma once

#include "mcmc/density.h"
#include "mcmc/kept-draws.h"

/* Up to this many whole values are not smoothed. */
#define PLT_MAX_BARS 50

typedef struct
{
  size_t n_points;
  double *x, *density; /* x rises. For bars, each whole value and its probability. */
  bool is_bars;
  double levels[PLT_MAX_MASSES]; /* Of the run's masses. */
  PltInterval support;
  double outside; /* The share of the draws beyond its ends. */
} PltCurve;

/* Returns: (transfer full): NULL if the run has nothing of @variable, or it does not vary. */
PltCurve *plt_posterior_curve (const PltRun *run, const PltKeptDraws *draws, size_t variable);
void plt_curve_free (PltCurve *curve);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (PltCurve, plt_curve_free)

/* Returns: (transfer full): a PltInterval for each piece of the region of mass number @index. */
GArray *plt_curve_pieces (const PltCurve *curve, size_t index);

/* Returns: the range that leaves out @share of the curve at either end. */
PltInterval plt_curve_range (const PltCurve *curve, double share);

/* Whether the pair comes from its stored histogram, which is of all the draws. */
bool plt_posterior_pair_is_binned (const PltRun *run, const PltKeptDraws *draws, size_t x,
                                   size_t y);

/* Returns: (transfer full): the density, with levels for the run's masses; or NULL, as for a curve.
 */
PltDensity *plt_posterior_pair (const PltRun *run, const PltKeptDraws *draws, size_t x, size_t y);

/* Returns: (transfer full): a PltDensity, or NULL, for each plt_nth_pair() of @variables. */
GPtrArray *plt_posterior_pairs (const PltRun *run, const PltKeptDraws *draws,
                                const size_t *variables, size_t n_variables);
