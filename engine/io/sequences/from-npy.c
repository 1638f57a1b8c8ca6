/* Sequences in an array of an .npy, .npz or .mat file: steps, steps x channels, or sequences x
 * steps x channels. A cell array has a sequence in each cell, and a file may have an array for
 * each. */
#include "base/format.h"
#include "io/bytes/reading.h"
#include "io/containers/array-sample.h"
#include "io/containers/array-set.h"
#include "io/roles/names.h"
#include "io/roles/options.h"
#include "io/sequences/frame-source.h"
#include "io/sequences/reader.h"

#include <glib/gi18n.h>
#include <math.h>

typedef struct
{
  const PltSequenceFile *file;
  const char *name; /* Of the sequence, or before the number of each. */
  size_t n_dimensions, n_sequences, n_steps, n_channels;
  const double *values;
} Stack;

/* The shorter sequences of a stack are padded with steps that are all NaN. */
static size_t
unpadded_length (const Stack *stack, const double *values)
{
  size_t n_values = stack->n_steps * stack->n_channels;

  while (stack->n_dimensions == 3 && n_values > 0 && isnan (values[n_values - 1]))
    n_values--;
  return (n_values + stack->n_channels - 1) / stack->n_channels;
}

static bool
refuse_value (const Stack *stack, size_t s, size_t i, GError **error)
{
  const size_t t = i / stack->n_channels, c = i % stack->n_channels;
  g_autofree char *index = stack->n_dimensions == 3   ? g_strdup_printf ("%zu, %zu, %zu", s, t, c)
                           : stack->n_dimensions == 2 ? g_strdup_printf ("%zu, %zu", t, c)
                                                      : g_strdup_printf ("%zu", t);

  return plt_refuse_input (error,
                           _ ("%s: the value at [%s] is not finite. Correct it, or make it NaN."),
                           stack->file->name, index);
}

static bool
add_sequence (const Stack *stack, size_t s, PltMatrix *steps, GError **error)
{
  const PltSequenceFile *file = stack->file;
  const double *values = stack->values + s * stack->n_steps * stack->n_channels;
  const size_t length = unpadded_length (stack, values);
  g_autofree char *name = stack->n_dimensions == 3 ? g_strdup_printf ("%s[%zu]", stack->name, s)
                                                   : g_strdup (stack->name);

  for (size_t i = 0; i < length * stack->n_channels; i++)
    if (fabs (values[i]) >= PLT_MAX_CHANNEL_VALUE)
      return refuse_value (stack, s, i, error);
  for (size_t t = 0; t < length; t++)
    memcpy (plt_matrix_add_row (steps, name), values + t * stack->n_channels,
            stack->n_channels * sizeof (double));
  return plt_sequence_check_length (file, file->name, name, length, error);
}

/* Makes *@steps, if it is NULL. */
static bool
add_stack (const Stack *stack, PltMatrix **steps, GError **error)
{
  if (*steps == NULL)
    {
      g_auto (GStrv) names = g_new0 (char *, stack->n_channels + 1);

      for (size_t c = 0; c < stack->n_channels; c++)
        names[c] = plt_channel_default_name (c);
      *steps = plt_steps_new ((const char *const *) names);
      if (!plt_matrix_reserve (*steps, stack->n_sequences * stack->n_steps, error))
        return false;
    }
  if ((*steps)->n_columns != stack->n_channels)
    return plt_refuse_input (error,
                             _ ("%s: %s has %s channels, but the first sequence has %s. Give every "
                                "one the same channels."),
                             stack->file->name, stack->name,
                             plt_format_count (stack->n_channels).text,
                             plt_format_count ((*steps)->n_columns).text);

  const size_t n_all = (*steps)->n_rows + stack->n_sequences * stack->n_steps;
  for (size_t s = 0; s < stack->n_sequences; s++)
    if (!add_sequence (stack, s, *steps, error))
      return false;
  if ((*steps)->n_rows < n_all)
    plt_reading_notice (stack->file->reading,
                        _ ("%s: steps of NaN at the ends of sequences were taken for padding."),
                        stack->file->name);
  return true;
}

/* Returns: (transfer full): the array with its data, or NULL. */
static PltNpy *
load_array (PltChosenArray *chosen, size_t cell, GError **error)
{
  g_autoptr (PltStream) stream = plt_chosen_array_open (chosen, cell, error);
  g_autoptr (GBytes) contents = stream != NULL ? plt_stream_load (stream, SIZE_MAX, error) : NULL;
  g_autoptr (PltNpy) npy = contents != NULL ? plt_npy_parse (contents, error) : NULL;

  if (npy == NULL || (npy->n_dimensions >= 1 && npy->n_dimensions <= 3 && npy->n_values > 0))
    return g_steal_pointer (&npy);
  plt_refuse_input (error,
                    _ ("the array has %zu dimensions and %s values. Save it as steps × channels, "
                       "or as sequences × steps × channels."),
                    npy->n_dimensions, plt_format_count (npy->n_values).text);
  return NULL;
}

/* Returns: whether the steps of a matrix, or of a set of them, run along its second axis. */
static bool
find_steps_in_columns (const PltSequenceFile *file, const PltArrayFile *arrays,
                       const PltNamedArray *sides)
{
  const bool are_columns = arrays->is_matlab && plt_named_array_runs_across (sides);

  if (are_columns && sides->shape[0] > 1)
    plt_reading_notice (file->reading,
                        _ ("%s: the %s rows were taken for channels, and the columns for steps. If "
                           "the rows are the steps, save reshape(x, [1 size(x)])."),
                        file->name, plt_format_count (sides->shape[0]).text);
  return are_columns;
}

/* MATLAB's users mostly put the sequences last. An axis that is longer and smoother than the second
 * shows that the steps are elsewhere; and channels differ more than repeated recordings do. */
static bool
check_matlab_stack (const PltSequenceFile *file, PltChosenArray *chosen, GError **error)
{
  const size_t *shape = chosen->named->shape, longer = shape[2] > shape[0] ? 2 : 0;

  if (shape[0] <= 1 || shape[1] == 0 || shape[2] == 0
      || PLT_OPTIONS (PltColumnOptions, file->reading->params).roles == PLT_ROLES_PLAIN)
    return true;

  g_autoptr (PltArraySample) sample = plt_array_sample_new (chosen, error);
  if (sample == NULL)
    return false;
  if (shape[longer] > shape[1] && plt_array_sample_walks_along (sample, longer, 1))
    return plt_refuse_input (
        error,
        _ ("the steps seem to run along dimension %zu, but an array is read "
           "as (sequence, step, channel). If it is (%s), save permute(x, %s)."),
        longer + 1, longer == 0 ? _ ("step, channel, sequence") : _ ("sequence, channel, step"),
        longer == 0 ? "[3 1 2]" : "[1 3 2]");
  if (plt_array_sample_find_varied (sample, 1) == 0)
    return plt_refuse_input (
        error, _ ("the values differ along dimension 1 as channels do. If the array is (channel, "
                  "step, sequence), save permute(x, [3 2 1]). If it is (sequence, step, channel), "
                  "use ⟦--roles plain⟧."));
  plt_reading_notice (file->reading,
                      _ ("%s: the axes were taken for (sequence, step, channel). If they are "
                         "(channel, step, sequence), save permute(x, [3 2 1])."),
                      file->name);
  return true;
}

static bool
add_array (const PltSequenceFile *file, PltChosenArray *chosen, size_t cell, const char *name,
           bool has_steps_in_columns, PltMatrix **steps, GError **error)
{
  g_autoptr (PltNpy) npy = load_array (chosen, cell, error);

  if (npy != NULL && has_steps_in_columns && npy->n_dimensions == 2)
    {
      const size_t n_channels = npy->shape[0];

      npy->shape[0] = npy->shape[1];
      npy->shape[1] = n_channels;
      npy->is_fortran_order = !npy->is_fortran_order;
    }

  g_autofree double *values = npy != NULL ? plt_npy_numbers (npy, error) : NULL;
  if (values == NULL)
    {
      g_prefix_error (error, "%s: ", file->name);
      return false;
    }

  const size_t n = npy->n_dimensions;
  const Stack stack = { .file = file,
                        .name = name,
                        .n_dimensions = n,
                        .n_sequences = n == 3 ? npy->shape[0] : 1,
                        .n_steps = npy->shape[n == 3 ? 1 : 0],
                        .n_channels = n > 1 ? npy->shape[n - 1] : 1,
                        .values = values };
  return add_stack (&stack, steps, error);
}

/* Adds each cell of the array, or else the array itself. */
static bool
add_cells (const PltSequenceFile *file, PltChosenArray *chosen, const char *stem,
           bool has_steps_in_columns, PltMatrix **steps, GError **error)
{
  const size_t n_cells = chosen->named != NULL ? chosen->named->n_cells : 0;

  for (size_t cell = 0; cell < MAX (n_cells, 1); cell++)
    {
      g_autofree char *name =
          n_cells > 0 ? g_strdup_printf ("%s{%zu}", stem, cell + 1) : g_strdup (stem);

      if (!add_array (file, chosen, cell, name, has_steps_in_columns, steps, error))
        return false;
    }
  return true;
}

/* Returns: the matrices of @set as if they were cells of one array. */
static PltNamedArray
gather_sides (const GPtrArray *set)
{
  PltNamedArray sides = { 0 };

  for (size_t i = 0; i < set->len; i++)
    {
      const PltNamedArray *array = set->pdata[i];

      plt_named_array_add_cell (&sides, array->shape[0],
                                array->n_dimensions > 1 ? array->shape[1] : 1);
    }
  return sides;
}

/* Leaves in @set what may be a sequence each. Returns: whether they are. Numbered arrays of one
 * shape, such as imu1 and imu2, may as well be channels of one sequence. */
static bool
find_episodes (GPtrArray *set, bool is_matlab)
{
  bool has_matrix = false;

  for (size_t i = 0; i < set->len; i++)
    has_matrix |= !plt_named_array_is_vector (set->pdata[i]);
  for (size_t i = set->len; has_matrix && i-- > 0;)
    if (plt_named_array_is_vector (set->pdata[i]))
      g_ptr_array_remove_index (set, (guint) i);
  if (!plt_array_set_is_numbered (set))
    return false;

  const PltNamedArray sides = gather_sides (set);
  g_autofree char *stem = plt_named_array_stem (set->pdata[0]);

  if (sides.have_cells_other_heights || sides.have_cells_other_widths)
    return !(is_matlab ? sides.have_cells_other_heights && sides.have_cells_other_widths
                       : sides.have_cells_other_widths);
  return (plt_name_hints (stem, PLT_ROWS_ARE_STEPS) & (PLT_NAMED_GROUP | PLT_NAMED_CLASS))
         || (has_matrix && set->len > 2 && (*stem == '\0' || g_str_equal (stem, "arr_")));
}

static int
compare_names (const void *a, const void *b)
{
  return plt_compare_numbered_names ((*(PltNamedArray *const *) a)->name,
                                     (*(PltNamedArray *const *) b)->name);
}

static PltMatrix *
read_episodes (const PltSequenceFile *file, const PltChosenArray *all, GPtrArray *set,
               GError **error)
{
  const PltNamedArray sides = gather_sides (set);
  const bool are_columns = find_steps_in_columns (file, &all->file, &sides);
  g_autoptr (PltMatrix) steps = NULL;

  if (plt_array_set_is_numbered (set))
    g_ptr_array_sort (set, compare_names);
  for (size_t i = 0; i < set->len; i++)
    {
      PltChosenArray episode = { all->file, set->pdata[i] };
      g_autofree char *name = g_utf8_make_valid (episode.named->name, -1);

      if (!add_cells (file, &episode, name, are_columns, &steps, error))
        return NULL;
    }
  return g_steal_pointer (&steps);
}

PltMatrix *
plt_sequence_array_read (const PltSequenceFile *file, GError **error)
{
  const char *list = PLT_OPTIONS (PltArrayChoice, file->reading->params).name;
  g_autoptr (PltChosenArray) chosen = plt_array_list (file->path, file->reading, error);
  g_autoptr (GPtrArray) set = chosen != NULL ? plt_array_set_new (&chosen->file, list) : NULL;
  g_autoptr (PltMatrix) steps = NULL;

  if (set != NULL && (list != NULL ? set->len > 0 : find_episodes (set, chosen->file.is_matlab)))
    {
      plt_array_set_announce (&chosen->file, set, list != NULL);
      return read_episodes (file, chosen, set, error);
    }
  if (chosen == NULL || !plt_array_choose_among (chosen, list, PLT_ARRAY_OF_STEPS, error)
      || (chosen->file.is_matlab && chosen->named->n_dimensions == 3
          && !check_matlab_stack (file, chosen, error)))
    {
      g_prefix_error (error, "%s: ", file->name);
      return NULL;
    }

  const bool are_columns = find_steps_in_columns (file, &chosen->file, chosen->named);
  return add_cells (file, chosen, file->stem, are_columns, &steps, error) ? g_steal_pointer (&steps)
                                                                          : NULL;
}
