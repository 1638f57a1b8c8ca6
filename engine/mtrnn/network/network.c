#include "mtrnn/network/network.h"

#include <glib/gi18n.h>
#include <math.h>

static void *
copy_or_zero (const void *items, size_t n_items, size_t item_bytes)
{
  return items != NULL ? g_memdup2 (items, n_items * item_bytes)
                       : g_malloc0_n (n_items, item_bytes);
}

static GStrv
numbered_names (size_t n)
{
  GStrv names = g_new0 (char *, n + 1);

  for (size_t i = 0; i < n; i++)
    names[i] = g_strdup_printf ("%zu", i + 1);
  return names;
}

PltMtrnn *
plt_mtrnn_new (const PltMtrnn *design, GError **error)
{
  const size_t n_sequences = design->shape.n_sequences, n_channels = design->coding.n_channels;
  double *parameters = g_try_new0 (double, plt_mtrnn_n_parameters (design));

  if (parameters == NULL)
    {
      g_set_error (error, PLT_ERROR, PLT_ERROR_MEMORY,
                   _ ("A network of %zu units does not fit in memory. Use fewer."),
                   plt_mtrnn_n_units (design->shape));
      return NULL;
    }
  if (design->parameters != NULL)
    memcpy (parameters, design->parameters, plt_mtrnn_n_parameters (design) * sizeof (double));

  PltMtrnn *network = g_memdup2 (design, sizeof (PltMtrnn));
  plt_coding_copy (&network->coding, &design->coding);
  network->parameters = parameters;
  network->derivations = g_strdup (design->derivations);
  network->conditions = g_strdup (design->conditions);
  network->rotations = copy_or_zero (design->rotations, design->n_rotations, sizeof (PltRotation));
  network->group_sizes =
      copy_or_zero (design->group_sizes, design->model.n_groups, sizeof (size_t));
  network->feedback = copy_or_zero (design->feedback, n_channels, sizeof (double));
  network->sequence_names = design->sequence_names != NULL ? g_strdupv (design->sequence_names)
                                                           : numbered_names (n_sequences);
  network->lengths = copy_or_zero (design->lengths, n_sequences, sizeof (size_t));
  network->first_rows = copy_or_zero (
      design->first_rows, n_sequences * design->model.delay * n_channels, sizeof (double));
  return network;
}

void
plt_mtrnn_free (PltMtrnn *network)
{
  plt_coding_clear (&network->coding);
  g_free (network->group_sizes);
  g_free (network->feedback);
  g_free (network->parameters);
  g_free (network->derivations);
  g_free (network->conditions);
  g_free (network->rotations);
  g_strfreev (network->sequence_names);
  g_free (network->lengths);
  g_free (network->first_rows);
  g_free (network);
}

/* Part of a softmax group is no distribution, so the rest of it is missing too. */
static void
spread_gaps (const PltMtrnn *network, double *units)
{
  for (size_t g = 0; g < network->model.n_groups; units += network->group_sizes[g++])
    {
      bool has_gap = false;

      for (size_t i = 0; i < network->group_sizes[g]; i++)
        has_gap |= isnan (units[i]);
      for (size_t i = 0; i < network->group_sizes[g] && has_gap; i++)
        units[i] = NAN;
    }
}

void
plt_mtrnn_encode (const PltMtrnn *network, const double *rows, size_t n_rows, double *activities)
{
  plt_coding_encode (&network->coding, rows, n_rows, activities);
  for (size_t row = 0; row < n_rows; row++)
    spread_gaps (network, activities + row * network->shape.n_io);
}

/* A softmax ignores what its units share, so their potentials are given a mean of 0. */
static void
invert_softmax (double *units, size_t n)
{
  double sum = 0;

  for (size_t i = 0; i < n; i++)
    {
      units[i] = log (fmax (units[i], 0) + PLT_MIN_ACTIVITY);
      sum += units[i];
    }
  for (size_t i = 0; i < n; i++)
    units[i] -= sum / (double) n;
}

void
plt_mtrnn_invert_outputs (const PltMtrnn *network, double *units)
{
  if (network->model.output == PLT_OUTPUT_SOFTMAX)
    {
      for (size_t g = 0; g < network->model.n_groups; units += network->group_sizes[g++])
        invert_softmax (units, network->group_sizes[g]);
      return;
    }

  /* The sigmoid of u is (1 + tanh (u / 2)) / 2. */
  const bool is_tanh = network->model.output == PLT_OUTPUT_TANH;
  for (size_t i = 0; i < network->shape.n_io; i++)
    {
      const double centred = is_tanh ? units[i] : 2 * units[i] - 1;

      units[i] =
          (is_tanh ? 1 : 2) * atanh (CLAMP (centred, PLT_MIN_ACTIVITY - 1, 1 - PLT_MIN_ACTIVITY));
    }
}

static void
adopt_sequence (PltMtrnn *network, const PltSequences *sequences, size_t s)
{
  const size_t n_given = network->model.delay * network->coding.n_channels;
  const double *rows = plt_matrix_row (sequences->steps, sequences->starts[s]);

  g_free (network->sequence_names[s]);
  network->sequence_names[s] = g_strdup (plt_sequences_name (sequences, s));
  network->lengths[s] = plt_sequences_length (sequences, s);
  memcpy (network->first_rows + s * n_given, rows, n_given * sizeof (double));
  if (network->model.init_mode == PLT_INIT_POTENTIAL)
    {
      plt_coding_encode (&network->coding, rows, 1, plt_mtrnn_state (network, s));
      plt_mtrnn_invert_outputs (network, plt_mtrnn_state (network, s));
    }
}

PltMtrnn *
plt_mtrnn_new_for (const PltMtrnn *network, const PltSequences *sequences, GError **error)
{
  PltMtrnn design = *network;

  design.shape.n_sequences = sequences->n_sequences;
  design.parameters = design.first_rows = NULL;
  design.sequence_names = NULL;
  design.lengths = NULL;

  PltMtrnn *copy = plt_mtrnn_new (&design, error);
  if (copy == NULL)
    return NULL;
  if (network->parameters != NULL)
    memcpy (copy->parameters, network->parameters,
            (size_t) (plt_mtrnn_state (copy, 0) - copy->parameters) * sizeof (double));
  for (size_t s = 0; s < sequences->n_sequences; s++)
    adopt_sequence (copy, sequences, s);
  return copy;
}

bool
plt_mtrnn_is_finite (const PltMtrnn *network)
{
  for (size_t i = 0; i < plt_mtrnn_n_parameters (network); i++)
    if (!isfinite (network->parameters[i]))
      return false;
  return true;
}
