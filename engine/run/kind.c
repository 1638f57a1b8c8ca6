#include "run/kind.h"

#include "base/paths.h"
#include "error.h"
#include "run/inputs.h"
#include "store/history.h"

#include <glib/gi18n.h>

const PltKind *
plt_kind_find (const char *key)
{
  for (const PltKind *const *kind = plt_kinds (); *kind != NULL; kind++)
    if (g_str_equal ((*kind)->key, key))
      return *kind;
  return NULL;
}

static void *
take_steps (const PltKind *kind, const PltReading *reading, GError **error)
{
  void *data = kind->read (reading, error);

  if (data == NULL)
    return NULL;
  if ((kind->prepare == NULL || kind->prepare (data, reading, error))
      && (kind->check == NULL || kind->check (data, reading, error)))
    return data;
  kind->free_data (data);
  return NULL;
}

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
  return take_steps (kind, &reading, error);
}

void *
plt_kind_load (const PltKind *kind, PltHistory *history, const PltReading *reading, GError **error)
{
  const uint32_t n_paths = g_strv_length ((GStrv) reading->paths);

  if (n_paths > 1 && !kind->takes_many_files)
    {
      g_set_error (error, PLT_ERROR, PLT_ERROR_USAGE,
                   _ ("%s takes one file, but got %u. Start a run for each."), _ (kind->label),
                   n_paths);
      return NULL;
    }
  return plt_run_of_path (reading->paths[0]) != 0 ? load_from_run (kind, history, *reading, error)
                                                  : take_steps (kind, reading, error);
}
