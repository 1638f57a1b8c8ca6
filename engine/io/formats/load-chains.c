/* Reads each file by its format, and reads again when the files change. */
#include "base/common-options.h"
#include "base/paths.h"
#include "io/bytes/reading.h"
#include "io/chains/doubts.h"
#include "io/chains/names.h"
#include "io/formats/load.h"

#include <glib/gi18n.h>
#include <glib/gstdio.h>

/* The first file with draws says what they all are. */
static bool
describe_draws (const PltChainFile *file, const PltFormat *format, size_t n_chains_before,
                GError **error)
{
  PltChains *chains = file->chains;

  if (n_chains_before == 0)
    {
      chains->format = format->name;
      chains->usual_burn_in = file->is_nested || file->lacks_burn_in ? 0 : format->usual_burn_in;
      chains->is_ensemble = format->is_ensemble || file->is_ensemble;
      chains->is_nested = file->is_nested;
    }
  if (chains->n_chains == n_chains_before || chains->is_nested == file->is_nested)
    return true;

  const char *first = chains->chains[0].origin;
  return plt_refuse_input (
      error, _ ("%s holds nested samples, but %s holds a Markov chain. Check them one at a time."),
      file->is_nested ? file->name : first, file->is_nested ? first : file->name);
}

/* A file that tells its chains apart in its own way must agree with --walkers. */
static bool
check_walkers (PltChainFile *file, size_t n_chains, GError **error)
{
  const size_t n_walkers = PLT_OPTIONS (PltChainOptions, file->reading->params).n_walkers;

  if (n_walkers <= 1 || n_chains == 0 || file->n_walkers > 0)
    return true;
  file->is_ensemble = true;
  return n_chains == n_walkers
         || plt_refuse_input (error,
                              ngettext ("%s shows that it has %zu chain, not %zu. Leave out "
                                        "⟦--walkers⟧.",
                                        "%s shows that it has %zu chains, not %zu. Leave out "
                                        "⟦--walkers⟧.",
                                        n_chains),
                              file->name, n_chains, n_walkers);
}

static bool
read_as (PltChainFile *file, const PltFormat *format, GError **error)
{
  const size_t n_chains_before = file->chains->n_chains;
  g_autoptr (GArray) headers = file->headers =
      g_array_new (false, false, sizeof (PltRepeatedHeader));

  file->format = format;
  plt_chain_columns_init (&file->columns, file->chains, file->reading->processes);
  if (format->is_general || file->options.n_walkers > 1)
    file->columns.n_common = PLT_N_COMMON_VARIABLES;

  const bool done = format->read_chains (file, error)
                    && check_walkers (file, file->chains->n_chains - n_chains_before, error)
                    && describe_draws (file, format, n_chains_before, error);
  plt_chain_columns_clear (&file->columns);
  g_clear_pointer (&file->groups, g_ptr_array_unref);
  return done;
}

/* Returns: the format of the sampler that wrote the table, or else @of_file. */
static const PltFormat *
find_sampler (const PltChainFile *file, const PltFormat *of_file)
{
  const PltFormat *format = plt_format_find_for_table (file);

  return format != &plt_table_format ? format : of_file;
}

static bool
read_table (PltChainFile *file, size_t index, const PltFormat *format, GError **error)
{
  const PltReading *reading = file->reading;
  g_autoptr (PltParams) params = plt_format_table_params (file->path, reading->params);
  PltReading as_table = *reading;
  GStatBuf status = { 0 };

  as_table.params = params;
  if (PLT_OPTIONS (PltCommonOptions, reading->params).follows_files)
    return (file->table =
                plt_table_cache_fetch (file->chains->source->cache, index, &as_table, error))
               != NULL
           && read_as (file, find_sampler (file, format), error);
  g_stat (file->path, &status);

  g_autoptr (PltTable) table = file->table = plt_table_load_piece (
      file->path, plt_piece_bytes (reading, status.st_size), &as_table, error);
  return table != NULL && read_as (file, find_sampler (file, format), error);
}

static bool
read_file (PltChains *chains, const PltReading *reading, size_t index, const PltFormat *format,
           const char *coda_index, GError **error)
{
  g_autofree char *name = g_filename_display_basename (reading->paths[index]);
  PltChainFile file = { chains,
                        reading,
                        reading->paths[index],
                        name,
                        .coda_index = coda_index,
                        .options = PLT_OPTIONS (PltChainOptions, reading->params) };

  if (!format->is_table)
    return read_as (&file, format, error);

  const size_t n_notices = reading->notices->len;
  PltChainFile again = file;

  if (read_table (&file, index, format, error))
    return true;

  g_autoptr (PltRoleRevision) revision = again.revision = file.revision;
  if (revision == NULL)
    return false;
  g_ptr_array_set_size (reading->notices, (int) n_notices);
  return read_table (&again, index, format, error);
}

/* Files of one name, as in run1/chain.csv and run2/chain.csv, are told apart by their @folder: in
 * the chains from @first on, and in an error that starts with the name. */
static void
add_folder (PltChains *chains, size_t first, const char *path, const char *folder, GError **error)
{
  g_autofree char *name = g_filename_display_basename (path);

  for (size_t i = first; i < chains->n_chains; i++)
    {
      g_autofree char *origin = chains->chains[i].origin;

      chains->chains[i].origin = g_strconcat (folder, "/", origin, NULL);
    }
  if (error != NULL && *error != NULL && g_str_has_prefix ((*error)->message, name))
    g_prefix_error (error, "%s/", folder);
}

/* A CODA index serves the files after it; the first serves those before it too. */
static bool
read_files (PltChains *chains, const PltReading *reading, GError **error)
{
  const size_t n_paths = g_strv_length ((GStrv) reading->paths);
  g_autofree const PltFormat **formats = g_new (const PltFormat *, n_paths);
  g_autoptr (GPtrArray) folders = plt_find_telling_folders (reading->paths);
  const char *coda_index = NULL;
  bool ok = true;

  for (size_t i = n_paths; i-- > 0;)
    {
      formats[i] = plt_format_find (reading->paths[i], PLT_YIELDS_CHAINS, reading, NULL);
      if (formats[i]->is_index)
        coda_index = reading->paths[i];
    }

  for (size_t i = 0; ok && i < n_paths; i++)
    {
      const size_t n_before = chains->n_chains;

      if (formats[i]->is_index)
        coda_index = reading->paths[i];
      else if (!plt_names_companion (reading->paths[i]))
        ok = read_file (chains, reading, i, formats[i], coda_index, error);
      if (folders->pdata[i] != NULL)
        add_folder (chains, n_before, reading->paths[i], folders->pdata[i], error);
    }
  return ok;
}

static PltChains *
load_chains (PltTableCache *cache, const PltReading *reading, GError **error)
{
  g_autoptr (PltChains) chains = plt_chains_new (cache, reading);
  g_autofree char *name = g_filename_display_basename (reading->paths[0]);

  if (!read_files (chains, reading, error))
    return NULL;
  if (chains->n_chains > 0)
    return plt_chains_settle_weights (chains, reading, error) ? g_steal_pointer (&chains) : NULL;

  if (plt_names_live_points (reading->paths[0]) && chains->format == NULL)
    plt_refuse_input (error, _ ("%s has only the live points. Give the dead-birth file too."),
                      name);
  else if (chains->format == NULL)
    plt_refuse_input (error, _ ("%s only names the variables. Give the files of draws too."), name);
  else
    plt_refuse_input (error, _ ("%s has no draws, beyond any warm-up. Let the sampler run longer."),
                      name);
  return NULL;
}

PltChains *
plt_chains_load (const PltReading *reading, GError **error)
{
  return load_chains (plt_table_cache_new (), reading, error);
}

bool
plt_chains_refresh (PltChains *chains, const PltReading *reading, bool *changed, GError **error)
{
  g_autofree char *stamp = plt_stamp_files (reading->paths);

  *changed = !g_str_equal (stamp, chains->source->stamp);
  if (!*changed)
    return true;

  g_autoptr (PltChains) other =
      load_chains (g_steal_pointer (&chains->source->cache), reading, error);
  if (other == NULL)
    return false;

  const PltChains stale = *chains;
  *chains = *other;
  *other = stale;
  return true;
}
