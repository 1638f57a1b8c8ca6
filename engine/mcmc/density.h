/* A smooth density of one or two variables, from their draws. Modes that a wide gap parts lie in
 * separate patches, each smoothed at its own scale. */
#pragma once

#include "mcmc/masses.h"
#include "shared/mcmc/bins.h"

typedef struct
{
  size_t n_axes, n_draws;
  const double *values[2]; /* A NaN drops its draw. An infinity counts, but lies in no patch. */
  PltInterval supports[2]; /* The density is 0 beyond them. */
  const double *weights;   /* Or NULL. */
  double n_independent;

  /* Stretches of this many draws go by turns to two halves, which must be nearly independent. With
   * 0 there are no halves, and the kernel's width follows a rule of thumb. */
  size_t stretch;
  double bin_widths[2]; /* The kernel is no narrower, for values that stand for bins. */
  PltMasses masses;     /* To find levels for. */
} PltDensitySpec;

/* The stretch for Markov chains of @n_draws in all: long enough for 50 independent draws, if that
 * leaves 2 to 32 stretches. */
static inline size_t
plt_stretch_of_chains (size_t n_draws, double n_independent)
{
  return n_draws / (2 * (size_t) fmin (fmax (n_independent / 100, 1), 16)) + 1;
}

typedef struct
{
  PltInterval box[2]; /* Outside it the density is 0. Boxes do not overlap. */

  /* Private. The grid is in coordinates u[i] = t[i] - shear[i] t[1 - i], where t runs from 0 to 1
   * over the frame. */
  PltInterval frame[2], grid[2];
  double shear[2];
  size_t n_bins[2];
  double *heights;
} PltPatch;

typedef struct
{
  size_t n_axes;
  GArray *patches;               /* Of PltPatch; those of one variable in rising order. */
  double levels[PLT_MAX_MASSES]; /* Where the density is above one, the draws have that mass. */
  double outside;                /* The share of the draws in no patch. */
} PltDensity;

/* Returns: (transfer full): NULL if a variable has under two different finite values. */
PltDensity *plt_density_new (const PltDensitySpec *spec);
void plt_density_free (PltDensity *density);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (PltDensity, plt_density_free)

/* @y is ignored for one variable. */
double plt_density_at (const PltDensity *density, double x, double y);

/* Returns: (transfer full): the density of two variables at the centres of @n_bins x @n_bins over
 * @box, with a row for each bin of y. A patch that is finer than those bins gives the highest that
 * it has in each, so that it is not lost between them. */
double *plt_density_sample (const PltDensity *density, const PltInterval box[2], size_t n_bins);
