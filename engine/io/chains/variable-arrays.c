#include "io/chains/variable-arrays.h"

#include "base/format.h"
#include "io/bytes/name-words.h"
#include "io/chains/array-axes.h"
#include "io/chains/array-weights.h"
#include "io/chains/assign.h"
#include "io/chains/npy-grid.h"
#include "io/containers/array-set.h"

#include <glib/gi18n.h>

#define MIN_DRAWS 10
#define MIN_LIKELY_DRAWS 100

/* What people call the one array that has all the variables. */
#define NAMES_OF_ALL "samples|chain|chains|draws|trace|posterior|flat samples|flatchain|smpl"

static const PltNamedArray *
nth (const GPtrArray *set, size_t index)
{
  return set->pdata[index];
}

/* Returns: the first axis of that @length other than @taken, or PLT_NO_AXIS. */
static size_t
find_axis (const PltNamedArray *array, size_t length, size_t taken)
{
  for (size_t axis = 0; axis < array->n_dimensions && array->n_cells == 0; axis++)
    if (array->shape[axis] == length && axis != taken)
      return axis;
  return PLT_NO_AXIS;
}

/* Returns: the length on the first two axes that the most values run over. There may be more
 * elements than draws, but a short axis beside a long one is of the chains. */
static size_t
count_draws (const PltChainFile *file, const GPtrArray *set)
{
  const size_t given = plt_chain_file_given_axes (file).draw;
  size_t best = 0;
  double best_score = 0;

  for (size_t i = 0; i < set->len; i++)
    for (size_t axis = 0; axis < nth (set, i)->n_dimensions; axis++)
      {
        const size_t length = nth (set, i)->shape[axis];
        double score = 0;

        if (length == best || (given != PLT_NO_AXIS ? axis != given : axis > 1)
            || (length < MIN_LIKELY_DRAWS && best >= MIN_LIKELY_DRAWS))
          continue;
        for (size_t j = 0; j < set->len; j++)
          if (find_axis (nth (set, j), length, PLT_NO_AXIS) != PLT_NO_AXIS)
            score += plt_named_array_count_values (nth (set, j));
        if (score > best_score || (score == best_score && length > best)
            || (best < MIN_LIKELY_DRAWS && length >= MIN_LIKELY_DRAWS))
          {
            best = length;
            best_score = score;
          }
      }
  return best;
}

/* Whether it counts the draws, as a vector of iterations does. */
static bool
is_counter (const PltChosenArray *all, const PltNamedArray *array)
{
  g_autofree double *values = plt_named_array_is_vector (array)
                                  ? plt_array_read_start (all, array, PLT_COUNTER_SAMPLE, NULL)
                                  : NULL;

  return values != NULL && plt_starts_like_counter (values, PLT_COUNTER_SAMPLE);
}

/* Whether the set, which the user did not list, may be anything but an array for each variable:
 * one for each run, or one of all the draws with others beside it. */
static bool
may_be_otherwise (const GPtrArray *set)
{
  size_t n_variables = 0, n_vectors = 0;

  for (size_t i = 0; i < set->len; i++)
    {
      const PltNamedArray *array = nth (set, i);
      const PltNameWords words = plt_name_words (plt_named_array_field (array));
      const bool is_vector = plt_named_array_is_vector (array);

      if ((!is_vector && plt_words_are (&words, NAMES_OF_ALL))
          || g_str_has_prefix (array->name, "arr_"))
        return true;
      n_vectors += is_vector;
      n_variables += !plt_named_array_is_log_density (array)
                     && !plt_words_start_with (&words, "acc|accept|acceptance");
    }
  return n_variables < 2 || (n_vectors == 0 && plt_array_set_is_numbered (set));
}

bool
plt_variable_arrays_find (const PltChainFile *file, const PltChosenArray *all,
                          PltVariableArrays *variables)
{
  GPtrArray *set = variables->arrays;
  const size_t n_draws = variables->n_draws = count_draws (file, set);
  bool has_longer = false;

  if (!variables->is_listed && (set->len < 2 || n_draws < MIN_DRAWS))
    return false;
  for (size_t i = 0; i < set->len;)
    {
      const PltNamedArray *array = nth (set, i);
      const bool has_draws = find_axis (array, n_draws, PLT_NO_AXIS) != PLT_NO_AXIS;

      if (!has_draws && variables->is_listed)
        return false;
      for (size_t axis = 0; !has_draws && axis < array->n_dimensions; axis++)
        has_longer |= array->shape[axis] > n_draws;
      if (!has_draws || (!variables->is_listed && is_counter (all, array)))
        g_ptr_array_remove_index (set, (guint) i);
      else
        i++;
    }
  return variables->is_listed ? set->len > 0 : !has_longer && !may_be_otherwise (set);
}

/* MATLAB drops a last axis of length 1, so an array may have its chains before the given axis. */
static PltGridAxes
find_axes (const PltChainFile *file, const PltNamedArray *array, PltGrid grid)
{
  const PltGridAxes given = plt_chain_file_given_axes (file);
  const bool is_as_given =
      given.draw < array->n_dimensions && array->shape[given.draw] == grid.n_draws;
  const size_t draw = is_as_given ? given.draw : find_axis (array, grid.n_draws, given.chain);
  const size_t chain = MIN (given.chain, array->n_dimensions - 1);

  if (grid.n_chains == 1)
    return (PltGridAxes){ PLT_NO_AXIS, draw };
  if (given.chain == PLT_NO_AXIS)
    return (PltGridAxes){ find_axis (array, grid.n_chains, draw), draw };
  return (PltGridAxes){ chain != draw && array->shape[chain] == grid.n_chains ? chain : PLT_NO_AXIS,
                        draw };
}

/* Returns: the first array that lacks an axis of @grid, or NULL. */
static const PltNamedArray *
find_misfit (const PltChainFile *file, const GPtrArray *set, PltGrid grid)
{
  for (size_t i = 0; i < set->len; i++)
    {
      const PltGridAxes axes = find_axes (file, nth (set, i), grid);

      if (axes.draw == PLT_NO_AXIS || (grid.n_chains > 1 && axes.chain == PLT_NO_AXIS))
        return nth (set, i);
    }
  return NULL;
}

static bool
follow_chain_axis (const PltChainFile *file, const GPtrArray *set, const PltNamedArray *widest,
                   PltGrid *grid, GError **error)
{
  const size_t axis = plt_chain_file_given_axes (file).chain;

  if (axis != PLT_NO_AXIS)
    grid->n_chains = widest->shape[MIN (axis, widest->n_dimensions - 1)];

  const PltNamedArray *misfit = find_misfit (file, set, *grid);
  g_autofree char *name = misfit != NULL ? plt_excerpt (misfit->name) : NULL;
  return misfit == NULL
         || plt_refuse_input (error,
                              _ ("“%s” does not have %zu chains of %s draws. Check "
                                 "⟦--chain-axis⟧, or list the variables with ⟦--array⟧."),
                              name, grid->n_chains, plt_format_count (grid->n_draws).text);
}

/* An axis that all have before their draws is of the chains. One after them may as well be of the
 * elements, as in a mixture's means and scales. */
static bool
count_chains (const PltChainFile *file, const PltChosenArray *all, const GPtrArray *set,
              PltGrid *grid, GError **error)
{
  const PltNamedArray *widest = nth (set, 0);

  for (size_t i = 0; i < set->len; i++)
    if (plt_named_array_count_values (nth (set, i)) > plt_named_array_count_values (widest))
      widest = nth (set, i);
  if (file->options.chain_axis != PLT_CHAIN_AXIS_AUTO)
    return follow_chain_axis (file, set, widest, grid, error);

  const size_t draw = find_axes (file, widest, *grid).draw;
  size_t axis = 0;

  while (axis < widest->n_dimensions
         && (axis == draw || widest->shape[axis] == 1
             || find_misfit (file, set, (PltGrid){ widest->shape[axis], grid->n_draws, false })))
    axis++;

  const bool is_shared = axis < widest->n_dimensions;
  if (is_shared && axis < draw)
    grid->n_chains = widest->shape[axis];
  else if (is_shared)
    return plt_refuse_input (error,
                             _ ("every array has an axis of %zu after its draws. If those are "
                                "chains, use ⟦--chain-axis %zu⟧. If they are elements of the "
                                "variables, use ⟦--chain-axis none⟧."),
                             widest->shape[axis], axis);
  else if (draw > 0 && widest->shape[0] > 1 && !all->file.is_matlab)
    return plt_refuse_input (error,
                             _ ("only some arrays have an axis of %zu before their draws. If those "
                                "are chains, list such arrays with ⟦--array⟧. If they are elements "
                                "of the variables, use ⟦--chain-axis none⟧."),
                             widest->shape[0]);
  return true;
}

/* Returns: (transfer full): "theta[0,2]", counted as the file's own language counts. */
static char *
name_element (const char *name, const PltNamedArray *array, PltGridAxes axes, size_t element,
              bool is_matlab)
{
  GString *text = g_string_new (NULL);

  for (size_t axis = array->n_dimensions; axis-- > 0;)
    if (axis != axes.chain && axis != axes.draw && array->shape[axis] > 1)
      {
        g_autofree char *index = g_strdup_printf ("%zu%c", element % array->shape[axis] + is_matlab,
                                                  text->len > 0 ? ',' : ']');

        g_string_prepend (text, index);
        element /= array->shape[axis];
      }
  g_string_prepend (text, text->len > 0 ? "[" : "");
  return g_string_free (g_string_prepend (text, name), false);
}

/* Returns: how much of every name is that of a struct which holds them all. */
static size_t
measure_struct_name (const GPtrArray *set)
{
  const char *first = nth (set, 0)->name;
  const size_t length = (size_t) (plt_named_array_field (nth (set, 0)) - first);

  for (size_t i = 1; i < set->len; i++)
    if (strncmp (nth (set, i)->name, first, length) != 0)
      return 0;
  return length;
}

static bool
read_variable (PltChainFile *file, PltChosenArray array, const char *name, PltGrid grid,
               GError **error)
{
  const PltGridAxes axes = find_axes (file, array.named, grid);
  g_autoptr (PltStream) stream = plt_chosen_array_open (&array, 0, error);
  g_autoptr (PltNpy) npy = stream != NULL ? plt_npy_open (stream, error) : NULL;
  const size_t n_elements = npy != NULL ? npy->n_values / grid.n_chains / grid.n_draws : 0;

  if (npy == NULL
      || !plt_grid_require_room (file, grid, file->columns.variables->len + n_elements, error))
    return false;

  g_autofree PltStoredColumn **stored = g_new (PltStoredColumn *, n_elements);
  for (size_t i = 0; i < n_elements; i++)
    {
      g_autofree char *element = name_element (name, array.named, axes, i, array.file.is_matlab);

      stored[i] = n_elements == 1 ? plt_chain_file_add_named (file, element)
                                  : plt_chain_columns_add_variable (&file->columns, element);
    }
  return plt_grid_read_array (file, axes, (PltElements){ stored, n_elements }, npy, stream, error);
}

bool
plt_variable_arrays_read (PltChainFile *file, const PltChosenArray *all,
                          const PltVariableArrays *variables, GError **error)
{
  const GPtrArray *set = variables->arrays;
  const size_t n_skipped = all->file.is_matlab ? measure_struct_name (set) : 0;
  const PltNamedArray *weights = NULL;
  PltGrid grid = { 1, variables->n_draws, true };

  plt_array_set_announce (&all->file, set, variables->is_listed);
  if (!count_chains (file, all, set, &grid, error)
      || !plt_chain_file_read_array_weights (file, all, grid, &weights, error))
    return plt_chain_file_blame (file, error);
  for (size_t i = 0; i < set->len; i++)
    if (nth (set, i) != weights
        && !read_variable (file, (PltChosenArray){ all->file, nth (set, i) },
                           nth (set, i)->name + n_skipped, grid, error))
      return plt_chain_file_blame (file, error);
  return plt_grid_add_chains (file, grid, error);
}
