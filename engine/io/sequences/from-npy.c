/* Sequences in an array of an .npy, .npz or .mat file: steps, steps x channels, or sequences x steps
 * x channels. A cell array has a sequence in each cell. */
#include "io/bytes/reading.h"
#include "io/containers/chosen-array.h"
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
  g_autofree char *name =
      stack->n_dimensions == 3 ? g_strdup_printf ("%s[%zu]", stack->name, s) : g_strdup (stack->name);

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
                             _ ("%s: %s has %zu channels, but the first cell has %zu. Give every "
                                "cell the same channels."),
                             stack->file->name, stack->name, stack->n_channels, (*steps)->n_columns);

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
                    _ ("the array has %zu dimensions and %zu values. Save it as steps × channels, "
                       "or as sequences × steps × channels."),
                    npy->n_dimensions, npy->n_values);
  return NULL;
}

/* MATLAB's users put the steps along either side. It is the side in which cells differ, or else the
 * longer one. */
static bool
has_steps_in_columns (const PltChosenArray *chosen)
{
  const PltNamedArray *array = chosen->named;

  if (!chosen->file.is_matlab || array->n_dimensions != 2)
    return false;
  return !array->have_cells_other_heights
         && (array->have_cells_other_widths || array->shape[0] < array->shape[1]);
}

static void
note_matlab_axes (const PltSequenceFile *file, const PltChosenArray *chosen)
{
  if (has_steps_in_columns (chosen) && chosen->named->shape[0] > 1)
    plt_reading_notice (file->reading,
                        _ ("%s: the %zu rows were taken for channels, and the columns for steps. If "
                           "the rows are the steps, save reshape(x, [1 size(x)])."),
                        file->name, chosen->named->shape[0]);
  else if (chosen->file.is_matlab && chosen->named->n_dimensions == 3)
    plt_reading_notice (file->reading,
                        _ ("%s: the axes were taken for (sequence, step, channel). If they are "
                           "(step, channel, sequence), save permute(x, [3 1 2])."),
                        file->name);
}

static bool
add_array (const PltSequenceFile *file, PltChosenArray *chosen, size_t cell, const char *name,
           PltMatrix **steps, GError **error)
{
  g_autoptr (PltNpy) npy = load_array (chosen, cell, error);

  if (npy != NULL && has_steps_in_columns (chosen))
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

PltMatrix *
plt_sequence_array_read (const PltSequenceFile *file, GError **error)
{
  g_autoptr (PltChosenArray) chosen =
      plt_array_choose (file->path, PLT_OPTIONS (PltArrayChoice, file->reading->params).name,
                        PLT_ARRAY_OF_STEPS, file->reading, error);
  g_autoptr (PltMatrix) steps = NULL;

  if (chosen == NULL)
    {
      g_prefix_error (error, "%s: ", file->name);
      return NULL;
    }
  note_matlab_axes (file, chosen);

  const size_t n_cells = chosen->named != NULL ? chosen->named->n_cells : 0;
  for (size_t cell = 0; cell < MAX (n_cells, 1); cell++)
    {
      g_autofree char *name =
          n_cells > 0 ? g_strdup_printf ("%s{%zu}", file->stem, cell + 1) : g_strdup (file->stem);

      if (!add_array (file, chosen, cell, name, &steps, error))
        return NULL;
    }
  return g_steal_pointer (&steps);
}
