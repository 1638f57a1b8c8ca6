#include "run/kind.h"

#include "error.h"
#include "io/formats/unpack.h"

#include <glib/gi18n.h>

const PltKind *
plt_kind_find (const char *key)
{
  for (const PltKind *const *kind = plt_kinds (); *kind != NULL; kind++)
    if (g_str_equal ((*kind)->key, key))
      return *kind;
  return NULL;
}

void *
plt_kind_load (const PltKind *kind, const PltReading *reading, GError **error)
{
  const uint32_t n_paths = g_strv_length ((GStrv) reading->paths);

  if (n_paths > 1 && !kind->takes_many_files)
    {
      g_set_error (error, PLT_ERROR, PLT_ERROR_USAGE,
                   _ ("%s takes one file, but got %u. Start a run for each."), _ (kind->label),
                   n_paths);
      return NULL;
    }

  g_autoptr (PltUnpacked) unpacked = plt_unpack (reading, error);
  if (unpacked == NULL)
    return NULL;
  reading = &unpacked->reading;

  void *data = kind->read (reading, error);
  if (data != NULL
      && !((kind->prepare == NULL || kind->prepare (data, reading, error))
           && (kind->check == NULL || kind->check (data, reading, error))))
    g_clear_pointer (&data, kind->free_data);
  plt_reading_join_notices (reading);
  return data;
}

const char *
plt_kind_group_title (const PltKind *kind, PltParamGroup group)
{
  static const char *const usual[PLT_N_GROUPS] = {
    [PLT_GROUP_MODEL] = N_ ("Model"),       [PLT_GROUP_METHOD] = N_ ("Fitting"),
    [PLT_GROUP_STOPPING] = N_ ("Stopping"), [PLT_GROUP_VALIDATION] = N_ ("Validation"),
    [PLT_GROUP_READING] = N_ ("Reading"),   [PLT_GROUP_ADVANCED] = N_ ("Advanced"),
  };

  return _ (kind->group_titles[group] ?: usual[group]);
}
