/* Reads each file in its format, and reads again when the files change. */
#include "io/chains/format.h"
#include "io/input.h"

#include <glib/gi18n.h>
#include <sys/stat.h>

static char *
stamp_files (const char *const *paths)
{
  GString *stamp = g_string_new (NULL);
  struct stat file;

  for (; *paths != NULL; paths++)
    if (stat (*paths, &file) == 0)
      g_string_append_printf (stamp, "%ju %jd %jd.%ld;", (uintmax_t) file.st_ino,
                              (intmax_t) file.st_size, (intmax_t) file.st_mtim.tv_sec,
                              file.st_mtim.tv_nsec);
  return g_string_free (stamp, false);
}

static void
clear_chain (void *data)
{
  PltChain *chain = data;

  g_free (chain->origin);
  g_free (chain->draws);
}

static PltChains *
new_chains (const PltReading *reading)
{
  PltChains *chains = g_new0 (PltChains, 1);
  PltChainsSource *source = chains->source = g_new (PltChainsSource, 1);

  source->variables = g_array_new (false, false, sizeof (PltVariable));
  source->chains = g_array_new (false, false, sizeof (PltChain));
  source->places = g_hash_table_new (g_str_hash, g_str_equal);
  source->tables = g_ptr_array_new_with_free_func ((GDestroyNotify) plt_table_free);
  source->blocks = g_ptr_array_new_with_free_func (g_free);
  source->stamp = stamp_files (reading->paths);
  g_array_set_clear_func (source->variables, (GDestroyNotify) plt_variable_clear);
  g_array_set_clear_func (source->chains, clear_chain);
  return chains;
}

void
plt_chains_free (PltChains *chains)
{
  g_array_unref (chains->source->variables);
  g_array_unref (chains->source->chains);
  g_hash_table_unref (chains->source->places);
  g_ptr_array_unref (chains->source->tables);
  g_ptr_array_unref (chains->source->blocks);
  g_free (chains->source->stamp);
  g_free (chains->source);
  g_free (chains);
}

static bool
read_file (PltChains *chains, const char *path, const PltReading *reading, GError **error)
{
  PltTable *table = plt_table_load (path, PLT_TABLE_MAY_BE_CUT, reading, error);

  if (table == NULL)
    return false;
  g_ptr_array_add (chains->source->tables, table);
  return (plt_is_cmdstan (table) ? plt_read_cmdstan : plt_read_plain_chains) (chains, table,
                                                                              reading, error);
}

PltChains *
plt_chains_load (const PltReading *reading, GError **error)
{
  g_autoptr (PltChains) chains = new_chains (reading);

  for (const char *const *path = reading->paths; *path != NULL; path++)
    if (!read_file (chains, *path, reading, error))
      return NULL;
  if (chains->n_chains == 0)
    {
      plt_refuse_input (
          error, _ ("There are no draws after the warm-up. Let the sampler run for longer."));
      return NULL;
    }
  return plt_chains_settle_weights (chains, reading, error) ? g_steal_pointer (&chains) : NULL;
}

bool
plt_chains_refresh (PltChains *chains, const PltReading *reading, bool *changed, GError **error)
{
  g_autofree char *stamp = stamp_files (reading->paths);

  *changed = !g_str_equal (stamp, chains->source->stamp);
  if (!*changed)
    return true;

  g_autoptr (PltChains) other = plt_chains_load (reading, error);
  if (other == NULL)
    return false;

  const PltChains stale = *chains;
  *chains = *other;
  *other = stale;
  return true;
}
