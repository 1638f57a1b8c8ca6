/* Finds the network, and the autoencoder that goes with it, in a stored run or in files. */
#include "base/format.h"
#include "io/bytes/file.h"
#include "io/bytes/reading.h"
#include "io/sequences/aquila-sections.h"
#include "mtrnn/generate/setup.h"
#include "mtrnn/network/aquila.h"
#include "run/run.h"

#include <glib/gi18n.h>

static bool
take_from_run (PltSetup *setup, const PltRun *run, GError **error)
{
  GBytes *network = plt_run_file (run, PLT_NETWORK_FILE);
  GBytes *autoencoder = plt_run_file (run, PLT_AUTOENCODER_FILE);

  if (network == NULL)
    return plt_refuse_input (error, _ ("Run %jd has no network yet. Let it train, or resume it."),
                             (intmax_t) run->record->id);
  setup->network = plt_mtrnn_from_bytes (network, error);
  if (setup->network == NULL || autoencoder == NULL)
    return setup->network != NULL;
  setup->autoencoder = plt_autoencoder_from_bytes (autoencoder, error);
  return setup->autoencoder != NULL;
}

static PltMtrnn *
read_network (const char *path, const PltReading *reading, GError **error)
{
  if (plt_aquila_recognises (path, reading))
    return plt_aquila_import (path, reading, error);

  g_autoptr (GBytes) contents = plt_file_load (path, reading->cancellable, error);
  return contents != NULL ? plt_mtrnn_from_bytes (contents, error) : NULL;
}

static PltAutoencoder *
read_autoencoder (const char *path, size_t code_size, const PltReading *reading, GError **error)
{
  g_autoptr (GBytes) contents = plt_file_load (path, reading->cancellable, error);
  g_autoptr (PltAutoencoder) autoencoder =
      contents != NULL ? plt_autoencoder_from_bytes (contents, error) : NULL;

  if (autoencoder == NULL || (size_t) autoencoder->design.code_size == code_size)
    return g_steal_pointer (&autoencoder);
  plt_refuse_input (
      error,
      _ ("its code has %d numbers, but that of the network has %s. Keep the two files "
         "of one training run together."),
      autoencoder->design.code_size, plt_format_count (code_size).text);
  return NULL;
}

static bool
take_from_files (PltSetup *setup, const PltReading *reading, GError **error)
{
  g_autofree char *name = g_filename_display_basename (reading->paths[0]);
  g_autofree char *folder = g_path_get_dirname (reading->paths[0]);
  g_autofree char *beside = g_build_filename (folder, PLT_AUTOENCODER_FILE, NULL);

  setup->network = read_network (reading->paths[0], reading, error);
  if (setup->network == NULL)
    {
      g_prefix_error (error, "%s: ", name);
      return false;
    }

  const size_t code_size =
      plt_count_code_channels ((const char *const *) setup->network->coding.names);
  if (code_size == 0)
    return true;
  if (!g_file_test (beside, G_FILE_TEST_EXISTS))
    {
      plt_reading_notice (reading,
                          _ ("There is no %s beside %s, so its code cannot be shown as frames."),
                          PLT_AUTOENCODER_FILE, name);
      return true;
    }
  setup->autoencoder = read_autoencoder (beside, code_size, reading, error);
  if (setup->autoencoder == NULL)
    g_prefix_error (error, "%s: ", PLT_AUTOENCODER_FILE);
  return setup->autoencoder != NULL;
}

bool
plt_setup_read_network (PltSetup *setup, const PltReading *reading, GError **error)
{
  return reading->source != NULL ? take_from_run (setup, reading->source, error)
                                 : take_from_files (setup, reading, error);
}
