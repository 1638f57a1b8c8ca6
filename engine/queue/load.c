#include "queue/load.h"

#include "base/paths.h"
#include "error.h"
#include "run/inputs.h"

#include <glib/gi18n.h>

static void *
load_from_run (const PltKind *kind, PltHistory *history, PltReading reading, GError **error)
{
  g_autoptr (PltRun) source = plt_history_load (history, plt_run_of_path (reading.paths[0]), error);

  if (source == NULL)
    return NULL;
  if (g_strcmp0 (source->record->kind->key, kind->source_kind) != 0)
    {
      g_set_error (error, PLT_ERROR, PLT_ERROR_USAGE,
                   _ ("%s cannot use run %jd, whose kind is %s."), _ (kind->label),
                   (intmax_t) source->record->id, _ (source->record->kind->label));
      return NULL;
    }
  reading.source = source;
  plt_inputs_note_source (source);
  return plt_kind_load (kind, &reading, error);
}

void *
plt_load_data (const PltKind *kind, PltHistory *history, const PltReading *reading, GError **error)
{
  return plt_run_of_path (reading->paths[0]) != 0 ? load_from_run (kind, history, *reading, error)
                                                  : plt_kind_load (kind, reading, error);
}
