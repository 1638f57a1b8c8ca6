#include "cli/outputs.h"

#include "cli/figure-flag.h"
#include "cli/print.h"
#include "figures/destination.h"

#include <glib-unix.h>
#include <glib/gi18n.h>

static PltDestination
destination_of (const PltOptions *options, const PltHistory *history)
{
  return (PltDestination){ .folder = options->out,
                           .format = options->format,
                           .style = options->style,
                           .report = options->report,
                           .history_path = plt_history_path (history),
                           .figures = plt_choose_figures (options),
                           .report_figures = options->report_figures };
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

static JsonNode *
write_run (const PltOptions *options, PltDestination destination, const PltRun *run, GError **error)
{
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

static gboolean
end_source (void *unused)
{
  return G_SOURCE_REMOVE;
}

/* The main loop waits for the writing, so Ctrl+C is heard through a context of its own. */
typedef struct
{
  GMainContext *context;
  GSource *source;
} Interrupt;

static bool
is_interrupted (void *data)
{
  const Interrupt *interrupt = data;

  g_main_context_iteration (interrupt->context, false);
  return g_source_is_destroyed (interrupt->source);
}

JsonNode *
plt_write_outputs (const PltOptions *options, const PltHistory *history, const PltRun *run,
                   bool *was_stopped, GError **error)
{
  PltDestination destination = destination_of (options, history);

  destination.is_timed = true;

  /* After a first Ctrl+C, the second ends the program. */
  if (run->record->status == PLT_STATUS_STOPPED || options->out == NULL)
    return write_run (options, destination, run, error);

  g_autoptr (GMainContext) context = g_main_context_new ();
  g_autoptr (GSource) source = g_unix_signal_source_new (SIGINT);
  g_source_set_callback (source, end_source, NULL, NULL);
  g_source_attach (source, context);
  destination.figures.should_stop = is_interrupted;
  destination.figures.stop_data = &(Interrupt){ context, source };

  JsonNode *object = write_run (options, destination, run, error);
  *was_stopped = g_source_is_destroyed (source);
  g_source_destroy (source);
  if (*was_stopped)
    plt_print_notice (_ ("Stopped before every figure was written."));
  return object;
}

bool
plt_export_stored_run (const PltOptions *options, const PltHistory *history, const PltRun *run,
                       GError **error)
{
  if (!plt_check_figure_flag (options, run->record->kind, false, error))
    return false;

  g_autoptr (JsonNode) object = write_run (options, destination_of (options, history), run, error);
  if (object != NULL)
    plt_tell_of_other_figures (options, run, false);
  return object != NULL;
}

bool
plt_write_comparison (const PltOptions *options, const PltHistory *history, const GPtrArray *runs,
                      GError **error)
{
  const PltDestination destination = destination_of (options, history);
  g_autofree char *notice = NULL;

  if (options->out == NULL)
    return true;
  if (!plt_destination_write_comparison (&destination, (const PltRun *const *) runs->pdata,
                                         runs->len, &notice, error))
    return false;
  if (notice != NULL)
    plt_print_notice (notice);
  plt_tell_of_other_figures (options, runs->pdata[0], true);
  return true;
}
