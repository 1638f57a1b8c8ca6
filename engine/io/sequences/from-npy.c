/* Sequences in an .npy file: steps, steps x channels, or sequences x steps x channels. */
#include "io/bytes/reading.h"
#include "io/containers/npy.h"
#include "io/sequences/reader.h"

#include <glib/gi18n.h>
#include <math.h>

typedef struct
{
  const PltSequenceFile *file;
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
      stack->n_dimensions == 3 ? g_strdup_printf ("%s[%zu]", file->stem, s) : g_strdup (file->stem);

  for (size_t i = 0; i < length * stack->n_channels; i++)
    if (fabs (values[i]) >= PLT_MAX_CHANNEL_VALUE)
      return refuse_value (stack, s, i, error);
  for (size_t t = 0; t < length; t++)
    memcpy (plt_matrix_add_row (steps, name), values + t * stack->n_channels,
            stack->n_channels * sizeof (double));
  return plt_sequence_check_length (file, file->name, name, length, error);
}

static PltMatrix *
read_stack (const Stack *stack, GError **error)
{
  g_auto (GStrv) names = g_new0 (char *, stack->n_channels + 1);

  for (size_t c = 0; c < stack->n_channels; c++)
    names[c] = plt_channel_default_name (c);

  g_autoptr (PltMatrix) steps = plt_steps_new ((const char *const *) names);
  if (!plt_matrix_reserve (steps, stack->n_sequences * stack->n_steps, error))
    return NULL;
  for (size_t s = 0; s < stack->n_sequences; s++)
    if (!add_sequence (stack, s, steps, error))
      return NULL;
  if (steps->n_rows < stack->n_sequences * stack->n_steps)
    plt_reading_notice (stack->file->reading,
                        _ ("%s: steps of NaN at the ends of sequences were taken for padding."),
                        stack->file->name);
  return g_steal_pointer (&steps);
}

static double *
read_numbers (const PltNpy *npy, GError **error)
{
  if (npy->n_dimensions >= 1 && npy->n_dimensions <= 3 && npy->n_values > 0)
    return plt_npy_numbers (npy, error);
  plt_refuse_input (error,
                    _ ("the array has %zu dimensions and %zu values. Save it as steps × channels, "
                       "or as sequences × steps × channels."),
                    npy->n_dimensions, npy->n_values);
  return NULL;
}

PltMatrix *
plt_sequence_array_read (const PltSequenceFile *file, GError **error)
{
  g_autoptr (PltNpy) npy = plt_npy_load (file->path, file->reading->cancellable, error);
  g_autofree double *values = npy != NULL ? read_numbers (npy, error) : NULL;

  if (values == NULL)
    {
      g_prefix_error (error, "%s: ", file->name);
      return NULL;
    }

  const size_t n = npy->n_dimensions;
  const Stack stack = { .file = file,
                        .n_dimensions = n,
                        .n_sequences = n == 3 ? npy->shape[0] : 1,
                        .n_steps = npy->shape[n == 3 ? 1 : 0],
                        .n_channels = n > 1 ? npy->shape[n - 1] : 1,
                        .values = values };
  return read_stack (&stack, error);
}
