#include "mcmc/angles.h"

#include "team.h"

#include <glib/gi18n.h>
#include <math.h>

#define N_BINS 72
#define TRIANGLE_REACH 6

/* The file's own seam stays unless the density there is over this many times the least. */
#define SEAM_FAVOUR 1.5

/* How far below its usual range a mean may lie, in turns, before a turn is added. It keeps a mode
 * at the seam on one side in every run. */
#define LEEWAY (1.0 / 16)

/* Draws and bounds are rounded when they are written. */
#define MAX_TURNS 1.001

typedef struct
{
  double origin, period;
  double weights[N_BINS];
  double lowest, highest;
} Circle;

static double
wrap (double value, double low, double period)
{
  return isfinite (value) ? value - period * floor ((value - low) / period) : value;
}

static bool
count_chain (const PltDraws *draws, size_t variable, size_t chain, Circle *circle, GError **error)
{
  const PltDrawRange kept = plt_draws_kept (draws, chain);
  const size_t first = plt_draws_place (draws, kept);
  const PltStoredColumn *weighed = plt_draws_chain (draws, chain)->weights;
  g_autofree double *values =
      plt_stored_column_copy (plt_draws_column (draws, variable, chain), first, kept.length, error);
  g_autofree double *weights = values != NULL && weighed != NULL
                                   ? plt_stored_column_copy (weighed, first, kept.length, error)
                                   : NULL;

  if (values == NULL || (weighed != NULL && weights == NULL))
    return false;
  for (size_t i = 0; i < kept.length; i++)
    if (isfinite (values[i]))
      {
        const double turns = (values[i] - circle->origin) / circle->period;

        circle->weights[(size_t) (wrap (turns, 0, 1) * N_BINS) % N_BINS] +=
            weights != NULL ? weights[i] : 1;
        circle->lowest = fmin (circle->lowest, values[i]);
        circle->highest = fmax (circle->highest, values[i]);
      }
  return true;
}

/* Returns: the bin where the smoothed histogram is least; of several in a row, the middle one. Or
 * N_BINS, if it is hardly more at the @seam. */
static size_t
find_emptiest (const double *weights, size_t seam)
{
  double smoothed[N_BINS] = { 0 }, least = INFINITY;
  size_t best = 0, longest = 0;

  for (int32_t bin = 0; bin < N_BINS; bin++)
    {
      for (int32_t d = -TRIANGLE_REACH; d <= TRIANGLE_REACH; d++)
        smoothed[bin] += (TRIANGLE_REACH + 1 - abs (d)) * weights[(bin + d + N_BINS) % N_BINS];
      least = fmin (least, smoothed[bin]);
    }
  if (smoothed[seam] <= SEAM_FAVOUR * least)
    return N_BINS;
  for (size_t first = 0; first < N_BINS; first++)
    {
      size_t length = 0;

      while (length < N_BINS && smoothed[(first + length) % N_BINS] == least)
        length++;
      if (length > longest)
        {
          longest = length;
          best = (first + length / 2) % N_BINS;
        }
    }
  return best;
}

/* Returns: the low end of the turn that starts at the cut and has its mean in the usual range. */
static double
choose_turn (const Circle *circle, double usual_low)
{
  const size_t cut = find_emptiest (circle->weights, usual_low == circle->origin ? 0 : N_BINS / 2);
  double sum = 0, total = DBL_MIN;

  if (cut == N_BINS)
    return usual_low;
  for (size_t i = 0; i < N_BINS; i++)
    {
      sum += (double) i * circle->weights[(cut + i) % N_BINS];
      total += circle->weights[(cut + i) % N_BINS];
    }

  const double low = circle->origin + circle->period * ((double) cut + 0.5) / N_BINS;
  const double mean = low + circle->period * sum / total / N_BINS;
  const double leeway = (usual_low < 0 ? LEEWAY : -LEEWAY) * circle->period;
  return low + wrap (mean, usual_low + leeway, circle->period) - mean;
}

/* The old column may be borrowed by the next reading of a growing file, so it is left as it is. */
static bool
unwrap_chain (PltColumnStore *store, const PltChain *chain, size_t variable, PltBounds turn,
              GError **error)
{
  double *values =
      plt_stored_column_copy (chain->draws[variable], chain->first, chain->n_draws, error);

  if (values == NULL)
    return false;
  for (size_t i = 0; i < chain->n_draws; i++)
    values[i] = wrap (values[i], turn.lower, turn.upper - turn.lower);
  chain->draws[variable] = plt_column_store_add (store);
  return plt_column_store_take (store, &chain->draws[variable], 1, chain->first, chain->n_draws,
                                values, error);
}

static bool
unwrap (const PltDraws *draws, size_t variable, const PltReading *reading, GError **error)
{
  const PltVariable *names = plt_draws_variable (draws, variable);
  const PltBounds stated = names->bounds;
  const bool has_turn = plt_bounds_are_stated (stated) && isfinite (stated.upper - stated.lower);
  const bool is_own = plt_draws_column (draws, variable, 0) != NULL;
  const size_t place = plt_index_at (draws->variables, variable);
  const PltDraws whole = plt_draws_uncut (draws);
  Circle circle = { has_turn ? stated.lower : 0, has_turn ? stated.upper - stated.lower : 2 * G_PI,
                    .lowest = INFINITY, .highest = -INFINITY };
  bool ok = true;

  for (size_t chain = 0; ok && is_own && chain < draws->chains->len; chain++)
    ok = count_chain (draws, variable, chain, &circle, error);
  if (!ok
      || !plt_team_broadcast (reading->processes,
                              plt_draws_owner (draws, variable, plt_team_size (reading->processes)),
                              &circle, sizeof circle, error))
    return false;
  if (circle.highest - circle.lowest > MAX_TURNS * circle.period)
    plt_reading_notice (reading,
                        _ ("The draws of the angle %s span more than one turn. If they are not in "
                           "radians, give the turn with ⟦--bounds⟧, as 0:360."),
                        names->label);

  const double low = choose_turn (&circle, has_turn ? stated.lower : circle.lowest < 0 ? -G_PI : 0);
  const PltBounds turn = draws->turns[place] = (PltBounds){ low, low + circle.period };
  for (size_t chain = 0; ok && is_own && chain < draws->chains->len; chain++)
    ok = unwrap_chain (draws->all->store, plt_draws_chain (&whole, chain), place, turn, error)
         && (draws->cut == NULL
             || unwrap_chain (draws->all->store, plt_draws_chain (draws, chain), place, turn,
                              error));
  return ok;
}

bool
plt_draws_unwrap_angles (PltDraws *draws, const PltReading *reading, GError **error)
{
  const char *list = PLT_OPTIONS (PltMcmcOptions, reading->params).angles;
  g_autofree bool *is_named = plt_draws_find_named (draws, "circular", list, error);

  if (is_named == NULL)
    return false;
  g_free (draws->turns);
  draws->turns = g_new0 (PltBounds, draws->all->n_variables);
  for (size_t variable = 0; variable < draws->variables->len; variable++)
    {
      const PltVariable *names = plt_draws_variable (draws, variable);
      const bool is_periodic = names->is_periodic && plt_bounds_are_stated (names->bounds)
                               && isfinite (names->bounds.upper - names->bounds.lower);

      if ((is_periodic || is_named[plt_index_at (draws->variables, variable)])
          && !unwrap (draws, variable, reading, error))
        return false;
    }
  return true;
}
