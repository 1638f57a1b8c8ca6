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

JsonNode *
plt_write_outputs (const PltOptions *options, const PltHistory *history, const PltRun *run,
                   GError **error)
{
  PltDestination destination = destination_of (options, history);
  g_autofree char *own_folder = NULL;
  g_autofree char *notice = NULL;

  if (options->out != NULL && options->sweep != NULL)
    destination.folder = own_folder =
        g_strdup_printf ("%s/%jd", options->out, (intmax_t) run->record->id);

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
