#include "io/chains/array-axes.h"

#include <glib/gi18n.h>

#define MAX_LIKELY_CHAINS 16
#define MIN_LIKELY_DRAWS 100

PltGridAxes
plt_chain_file_given_axes (const PltChainFile *file)
{
  const PltChainOptions *options = &file->options;

  return (PltGridAxes){
    options->chain_axis >= PLT_CHAIN_AXIS_FIRST ? options->chain_axis - PLT_CHAIN_AXIS_FIRST
                                                : PLT_NO_AXIS,
    options->draw_axis >= PLT_DRAW_AXIS_FIRST ? options->draw_axis - PLT_DRAW_AXIS_FIRST
                                              : PLT_NO_AXIS,
  };
}

/* Returns: (transfer full): "draw, variable, chain". */
static char *
name_axes (const PltNpy *npy, PltGridAxes axes)
{
  GString *text = g_string_new (NULL);

  for (size_t axis = 0; axis < npy->n_dimensions; axis++)
    g_string_append_printf (text, axis > 0 ? ", %s" : "%s",
                            axis == axes.draw    ? _ ("draw")
                            : axis == axes.chain ? _ ("chain")
                                                 : _ ("variable"));
  return g_string_free (text, false);
}

/* Returns: (transfer full): a sentence with the flags that choose @axes. */
static char *
offer_axes (const PltNpy *npy, PltGridAxes axes)
{
  g_autofree char *names = name_axes (npy, axes);
  g_autofree char *chain =
      axes.chain != PLT_NO_AXIS ? g_strdup_printf ("%zu", axes.chain) : g_strdup ("none");

  return g_strdup_printf (_ ("If they are (%s), use ⟦--draw-axis %zu⟧ ⟦--chain-axis %s⟧."), names,
                          axes.draw, chain);
}

static bool
ask (const PltNpy *npy, PltGridAxes one, PltGridAxes other, GError **error)
{
  g_autofree char *first = offer_axes (npy, one), *second = offer_axes (npy, other);
  g_autoptr (GString) shape = g_string_new (NULL);

  for (size_t axis = 0; axis < npy->n_dimensions; axis++)
    g_string_append_printf (shape, axis > 0 ? " × %zu" : "%zu", npy->shape[axis]);
  return plt_refuse_input (error, _ ("the axes of this %s array are in doubt. %s %s"), shape->str,
                           first, second);
}

/* Returns: the likeliest axis of the draws other than @taken. There may be more variables than
 * draws, so the third serves only if the others are too short. */
static size_t
find_draws_beside (const PltNpy *npy, size_t taken)
{
  const size_t *shape = npy->shape;
  const size_t longer = taken < 2 ? 1 - taken : shape[1] > shape[0];
  const bool is_short = shape[longer] < MIN_LIKELY_DRAWS;

  return is_short && npy->n_dimensions > 2 && taken != 2 && shape[2] > shape[longer] ? 2 : longer;
}

/* For three axes, of which @varied has the variables. There are more draws than chains. */
static PltGridAxes
place_beside (const PltNpy *npy, size_t varied, size_t given_draw)
{
  const size_t first = varied == 0, second = varied == 2 ? 1 : 2;
  const bool has_draws_first =
      given_draw != PLT_NO_AXIS ? given_draw == first : npy->shape[first] >= npy->shape[second];

  return has_draws_first ? (PltGridAxes){ second, first } : (PltGridAxes){ first, second };
}

static bool
find_in_matrix (PltChosenArray *array, const PltNpy *npy, PltGridAxes *axes, GError **error)
{
  const size_t n_rows = npy->shape[0];
  const size_t most_rows = array->file.is_matlab ? MIN_LIKELY_DRAWS - 1 : MAX_LIKELY_CHAINS;

  if (axes->draw == PLT_NO_AXIS)
    axes->draw = n_rows < npy->shape[1] && n_rows <= most_rows;
  axes->chain = axes->draw == 1 ? 0 : PLT_NO_AXIS;
  if (axes->draw == 0 || n_rows == 1 || !array->file.is_matlab)
    return true;

  g_autoptr (PltArraySample) sample = plt_array_sample_new (array, error);
  return sample != NULL
         && (plt_array_sample_is_uniform (sample, 1)
             || ask (npy, (PltGridAxes){ PLT_NO_AXIS, 1 }, *axes, error));
}

/* The values alone never overrule NumPy's order: chains that have not met, of variables that are
 * alike, would pass for variables and hide the fault. */
static bool
find_in_cube (PltChosenArray *array, const PltNpy *npy, PltGridAxes *axes, GError **error)
{
  const size_t *shape = npy->shape, given = axes->draw;
  const bool ends_in_draws =
      MAX (shape[0], shape[1]) < MAX_LIKELY_CHAINS && shape[2] >= MIN_LIKELY_DRAWS;
  const size_t draw = given != PLT_NO_AXIS ? given : ends_in_draws ? 2 : shape[1] > shape[0];
  const PltGridAxes usual = *axes = (PltGridAxes){ draw == 0, draw };
  const bool has_usual_order = draw < 2 && (!array->file.is_matlab || shape[2] == 1);

  if (npy->n_dimensions > 3)
    return has_usual_order || ask (npy, usual, (PltGridAxes){ npy->n_dimensions - 1, draw }, error);
  if (has_usual_order
      && (given != PLT_NO_AXIS
          || (draw == 1 && shape[0] < MAX_LIKELY_CHAINS && shape[1] >= shape[2])))
    return true;

  g_autoptr (PltArraySample) sample = plt_array_sample_new (array, error);
  if (sample == NULL)
    return false;

  const size_t varied = shape[usual.chain] > 1 && shape[2] > 1
                            ? plt_array_sample_find_varied (sample, draw)
                            : PLT_NO_AXIS;
  if (varied == (has_usual_order ? usual.chain : PLT_NO_AXIS))
    return ask (npy, usual, place_beside (npy, usual.chain, given), error);
  if (!has_usual_order)
    *axes = place_beside (npy, varied, given);

  /* An ensemble may have more walkers than steps. */
  if (given == PLT_NO_AXIS && plt_array_sample_walks_along (sample, axes->chain, axes->draw))
    *axes = (PltGridAxes){ axes->draw, axes->chain };
  return true;
}

/* Returns: the next most likely way to read the array. */
static PltGridAxes
find_rival (const PltNpy *npy, PltGridAxes axes)
{
  if (npy->n_dimensions == 2)
    return axes.draw == 0 ? (PltGridAxes){ 0, 1 } : (PltGridAxes){ PLT_NO_AXIS, 0 };
  if (MAX (axes.chain, axes.draw) == 1)
    return (PltGridAxes){ axes.draw, axes.chain };
  return (PltGridAxes){ 3 - axes.chain - axes.draw, axes.draw };
}

static void
give_notice (const PltChainFile *file, const PltNpy *npy, PltGridAxes axes)
{
  g_autofree char *names = name_axes (npy, axes), *offer = offer_axes (npy, find_rival (npy, axes));

  plt_reading_notice (file->reading, _ ("%s: the axes were taken for (%s). %s"), file->name, names,
                      offer);
}

bool
plt_chain_file_find_axes (const PltChainFile *file, PltChosenArray *array, const PltNpy *npy,
                          PltGridAxes *axes, GError **error)
{
  const PltGridAxes given = *axes = plt_chain_file_given_axes (file);
  const size_t n_axes = npy->n_dimensions;

  if (n_axes < 2)
    {
      *axes = (PltGridAxes){ PLT_NO_AXIS, 0 };
      return true;
    }
  if ((given.draw != PLT_NO_AXIS && (given.draw >= n_axes || given.draw == given.chain))
      || (given.chain != PLT_NO_AXIS && given.chain >= n_axes))
    return plt_refuse_input (error,
                             _ ("⟦--draw-axis⟧ and ⟦--chain-axis⟧ must name different axes of the "
                                "array, from 0 to %zu."),
                             n_axes - 1);
  if (file->options.chain_axis == PLT_CHAIN_AXIS_AUTO
      && !(n_axes == 2 ? find_in_matrix : find_in_cube) (array, npy, axes, error))
    return false;
  if (axes->draw == PLT_NO_AXIS)
    axes->draw = find_draws_beside (npy, given.chain);
  if (given.draw == PLT_NO_AXIS && file->options.chain_axis == PLT_CHAIN_AXIS_AUTO)
    give_notice (file, npy, *axes);
  return true;
}
