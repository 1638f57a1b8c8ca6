#include "mtrnn/live/export.h"

#include "io/bytes/csv-writer.h"
#include "mtrnn/live/c-header.h"
#include "mtrnn/live/onnx.h"
#include "mtrnn/live/step.h"

/* The weights of more would pass 2 GB, the limit of an ONNX file and of a C program's constants. */
#define MAX_UNITS 20000

static char *
name_state_column (size_t column, size_t n_units)
{
  if (column < n_units)
    return g_strdup_printf ("u_%zu", column);
  if (column >= n_units + PLT_LIVE_PENDING)
    return g_strdup_printf ("pending_%zu", column - n_units - PLT_LIVE_PENDING);
  return g_strdup (column == n_units + PLT_LIVE_STEPS ? "steps" : "limit");
}

static PltMatrix *
list_states (const PltMtrnn *network)
{
  const size_t size = plt_live_state_size (network);
  g_auto (GStrv) names = g_new0 (char *, size + 1);

  for (size_t column = 0; column < size; column++)
    names[column] = name_state_column (column, plt_mtrnn_n_units (network->shape));

  PltMatrix *states = plt_matrix_new (size, (const char *const *) names, "state");
  for (size_t s = 0; s < network->shape.n_sequences; s++)
    plt_live_start (network, s, plt_matrix_add_row (states, network->sequence_names[s]));
  return states;
}

static PltDraft *
open_draft (const char *folder, const char *name, GError **error)
{
  g_autofree char *path = g_build_filename (folder, name, NULL);

  return plt_draft_new (path, error);
}

static bool
write_steps (const PltMtrnn *network, const PltAutoencoder *autoencoder, const PltMatrix *states,
             const char *folder, GError **error)
{
  g_autoptr (PltDraft) header = open_draft (folder, "network.h", error);
  g_autoptr (PltDraft) model = header != NULL ? open_draft (folder, "network.onnx", error) : NULL;

  if (model == NULL)
    return false;
  plt_live_write_header (network, states,
                         autoencoder != NULL ? (size_t) autoencoder->design.code_size : 0, header);
  plt_live_write_onnx (network, autoencoder, model);
  return plt_draft_commit (header, error) && plt_draft_commit (model, error);
}

bool
plt_live_export (const PltRun *run, const char *folder, GError **error)
{
  GBytes *network_file = plt_run_file (run, PLT_NETWORK_FILE);
  GBytes *autoencoder_file = plt_run_file (run, PLT_AUTOENCODER_FILE);
  g_autoptr (PltAutoencoder) autoencoder = NULL;

  if (network_file == NULL)
    return true;

  g_autoptr (PltMtrnn) network = plt_mtrnn_from_bytes (network_file, error);
  if (network == NULL
      || (autoencoder_file != NULL
          && (autoencoder = plt_autoencoder_from_bytes (autoencoder_file, error)) == NULL))
    return false;

  g_autoptr (PltMatrix) states = list_states (network);
  return plt_csv_write_result (states, folder, "states", error)
         && (plt_mtrnn_n_units (network->shape) > MAX_UNITS
             || write_steps (network, autoencoder, states, folder, error));
}
