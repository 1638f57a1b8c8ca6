#include "run/sources.h"

#include "base/history-location.h"
#include "error.h"

#include <glib/gi18n.h>
#include <glib/gstdio.h>

struct PltSources
{
  GHashTable *inputs; /* A set of identities. */
  char *history;      /* Its identity, or NULL. */
  char *history_path;
};

/* Returns: (transfer full): "DEVICE:INODE", or NULL if there is no such file. */
static char *
identify (const char *path)
{
  GStatBuf file;

  return path != NULL && g_stat (path, &file) == 0
             ? g_strdup_printf ("%ju:%ju", (uintmax_t) file.st_dev, (uintmax_t) file.st_ino)
             : NULL;
}

PltSources *
plt_sources_new (const char *history_path)
{
  PltSources *sources = g_new (PltSources, 1);

  sources->inputs = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  sources->history = identify (history_path);
  sources->history_path = g_strdup (history_path);
  return sources;
}

void
plt_sources_free (PltSources *sources)
{
  g_hash_table_unref (sources->inputs);
  g_free (sources->history);
  g_free (sources->history_path);
  g_free (sources);
}

static void
add_input (PltSources *sources, const char *path)
{
  char *identity = identify (path);

  if (identity != NULL)
    g_hash_table_add (sources->inputs, identity);
}

void
plt_sources_add_run (PltSources *sources, const PltRecord *record)
{
  for (size_t i = 0; i < record->inputs->len; i++)
    add_input (sources, g_array_index (record->inputs, PltInput, i).path);
  for (size_t i = 0; i < plt_params_count (record->params); i++)
    {
      const PltParam *param = plt_params_nth (record->params, i);

      if (param->type == PLT_PARAM_FILE)
        add_input (sources, plt_params_text (record->params, param->key));
    }
}

bool
plt_sources_include (const PltSources *sources, const char *path)
{
  return !plt_sources_check_output (sources, path, NULL);
}

bool
plt_sources_check_output (const PltSources *sources, const char *path, GError **error)
{
  g_autofree char *identity = identify (path);
  const bool is_history =
      (identity != NULL && g_strcmp0 (identity, sources->history) == 0)
      || (sources->history_path != NULL && plt_location_reserves (sources->history_path, path));

  if (!is_history && (identity == NULL || !g_hash_table_contains (sources->inputs, identity)))
    return true;

  g_autofree char *name = g_filename_display_name (path);
  g_set_error (error, PLT_ERROR, PLT_ERROR_USAGE,
               is_history
                   ? _ ("%s is the history, and a result would replace it. Write to another place.")
                   : _ ("%s is an input of the run, and a result would replace it. Write to "
                        "another place."),
               name);
  return false;
}
