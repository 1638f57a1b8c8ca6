#include "cli/outputs.h"

#include "cli/print.h"
#include "figures/destination.h"

static PltDestination
destination_of (const PltOptions *options, const PltHistory *history)
{
  return (PltDestination){ options->out, options->format, options->report,
                           plt_history_path (history) };
}

bool
plt_check_outputs (const PltOptions *options, const PltHistory *history, const PltParams *params,
                   const char *const *paths, GError **error)
{
  const PltDestination destination = destination_of (options, history);

  /* A sweep writes nothing beside its runs' folders, so no input there is in its way. */
  g_autoptr (PltRecord) record = options->sweep != NULL
                                     ? plt_record_new_blank (plt_params_kind (params))
                                     : plt_record_new (params, paths);

  return plt_destination_check (&destination, record, error);
}

static char *
name_sweep_folder (const PltOptions *options, int64_t id)
{
  return g_strdup_printf ("%s/%jd", options->out, (intmax_t) id);
}

bool
plt_check_sweep_outputs (const PltOptions *options, PltHistory *history,
                         const GPtrArray *combinations, const char *const *paths, GError **error)
{
  if (options->out == NULL || options->sweep == NULL)
    return true;

  PltDestination destination = destination_of (options, history);
  const int64_t first_id = plt_history_next_id (history);

  for (size_t i = 0; i < combinations->len; i++)
    {
      g_autofree char *folder = name_sweep_folder (options, first_id + (int64_t) i);

      if (!g_file_test (folder, G_FILE_TEST_EXISTS))
        continue;

      g_autoptr (PltRecord) record = plt_record_new (combinations->pdata[i], paths);
      destination.folder = folder;
      if (!plt_destination_check (&destination, record, error))
        return false;
    }
  return true;
}

JsonNode *
plt_write_outputs (const PltOptions *options, const PltHistory *history, const PltRun *run,
                   GError **error)
{
  PltDestination destination = destination_of (options, history);
  g_autofree char *own_folder = NULL;
  g_autofree char *notice = NULL;

  if (options->out != NULL && options->sweep != NULL)
    own_folder = name_sweep_folder (options, run->record->id);
  destination.folder = own_folder ?: options->out;

  JsonNode *object = plt_destination_write (&destination, run, &notice, error);
  if (notice != NULL)
    plt_print_notice (notice);
  return object;
}

bool
plt_write_comparison (const PltOptions *options, const PltHistory *history, const GPtrArray *runs,
                      GError **error)
{
  const PltDestination destination = destination_of (options, history);

  return options->out == NULL
         || plt_destination_write_comparison (&destination, (const PltRun *const *) runs->pdata,
                                              runs->len, error);
}
