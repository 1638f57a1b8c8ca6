/* Reads each file by its format, and reads again when the files change. */
#include "device/memory.h"
#include "io/bytes/file.h"
#include "io/bytes/reading.h"
#include "io/chains/format.h"
#include "io/chains/names.h"
#include "io/formats/load.h"

#include <glib/gi18n.h>
#include <glib/gstdio.h>

#define MAGIC_BYTES 8

/* The first that matches wins. */
static const PltChainFormat *const formats[] = {
  &plt_root_chain_format, &plt_emcee_format,    &plt_netcdf_format,     &plt_npy_chain_format,
  &plt_cmdstan_format,    &plt_cosmosis_format, &plt_dead_birth_format, &plt_beast_format,
  &plt_mrbayes_format,    &plt_getdist_format,  &plt_coda_format,       &plt_plain_chain_format,
};

static bool
starts_with (GBytes *head, const PltChainFormat *format)
{
  return head != NULL && g_bytes_get_size (head) >= format->magic_bytes
         && memcmp (g_bytes_get_data (head, NULL), format->magic, format->magic_bytes) == 0;
}

/* Tries the text formats if the file has a table, and else the binary ones. Returns: NULL if it is
 * none of those. */
static const PltChainFormat *
find_format (const PltChainFile *file)
{
  g_autoptr (GBytes) head =
      file->table == NULL ? plt_file_load_part (file->path, 0, MAGIC_BYTES, NULL, NULL) : NULL;

  for (size_t i = 0; i < G_N_ELEMENTS (formats); i++)
    if ((formats[i]->magic != NULL ? starts_with (head, formats[i]) : file->table != NULL)
        && (formats[i]->matches == NULL || formats[i]->matches (file)))
      return formats[i];
  return NULL;
}

bool
plt_chains_recognise (const char *path, const PltParams *params)
{
  g_autoptr (GPtrArray) notices = g_ptr_array_new_with_free_func (g_free);
  g_autoptr (PltParams) chosen = plt_choose_table_params (path, params);
  const PltReading reading = { .params = chosen, .notices = notices };
  PltChainFile file = { .reading = &reading, .path = path };
  const PltChainFormat *format = find_format (&file);

  /* Matrices are kept in NumPy's files and in HDF5 too. */
  if (format == &plt_netcdf_format)
    return plt_has_posterior_group (path);
  if (format != NULL)
    return format != &plt_npy_chain_format;

  g_autoptr (PltTable) table = file.table = plt_table_load (path, PLT_TABLE_HEAD, &reading, NULL);
  return plt_is_coda_index (path, &reading)
         || (table != NULL && find_format (&file) != &plt_plain_chain_format);
}

static void
clear_chain (void *data)
{
  PltChain *chain = data;

  g_free (chain->origin);
  g_free (chain->draws);
}

/* Takes @shelf. */
static PltChains *
new_chains (PltTableCache *shelf, const PltReading *reading)
{
  PltChains *chains = g_new0 (PltChains, 1);
  PltChainsSource *source = chains->source = g_new (PltChainsSource, 1);

  chains->store =
      plt_column_store_new (PLT_DRAWS_SHARE_OF_MEMORY * plt_memory_on_host (reading->params));
  source->variables = plt_variables_new ();
  source->chains = g_array_new (false, false, sizeof (PltChain));
  source->places = g_hash_table_new (g_str_hash, g_str_equal);
  source->log_weights = g_hash_table_new (NULL, NULL);
  source->shelf = shelf;
  source->stamp = plt_stamp_files (reading->paths);
  g_array_set_clear_func (source->chains, clear_chain);
  return chains;
}

void
plt_chains_free (PltChains *chains)
{
  g_array_unref (chains->source->variables);
  g_array_unref (chains->source->chains);
  g_hash_table_unref (chains->source->places);
  g_hash_table_unref (chains->source->log_weights);
  g_clear_pointer (&chains->source->shelf, plt_table_cache_free);
  plt_column_store_free (chains->store);
  g_free (chains->source->stamp);
  g_free (chains->source);
  g_free (chains);
}

/* The first file with draws says what they all are. */
static bool
describe_draws (const PltChainFile *file, const PltChainFormat *format, size_t n_chains_before,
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

static void
note_weights (const PltChainFile *file)
{
  if (file->columns.weights != NULL)
    plt_reading_notice (file->reading,
                        _ ("%s: “weight” was taken for the weights of the rows. If it is a "
                           "variable, give it another name."),
                        file->name);
  else if (file->columns.log_weights != NULL)
    plt_reading_notice (file->reading,
                        _ ("%s: “log_weight” was taken for the logarithms of the rows’ weights. If "
                           "it is a variable, give it another name."),
                        file->name);
}

static bool
read_as (PltChainFile *file, const PltChainFormat *format, GError **error)
{
  const size_t n_chains_before = file->chains->n_chains;
  g_autoptr (GArray) headers = file->headers =
      g_array_new (false, false, sizeof (PltRepeatedHeader));

  plt_chain_columns_init (&file->columns, file->chains, file->reading->processes);

  const bool done =
      format->read (file, error) && describe_draws (file, format, n_chains_before, error);
  if (done && !format->names_weights)
    note_weights (file);
  plt_chain_columns_clear (&file->columns);
  g_clear_pointer (&file->groups, g_ptr_array_unref);
  return done;
}

static bool
read_file (PltChains *chains, const PltReading *reading, size_t index, const char *coda_index,
           GError **error)
{
  g_autofree char *name = g_filename_display_basename (reading->paths[index]);
  PltChainFile file = { chains, reading, reading->paths[index], name, .coda_index = coda_index };
  const PltChainFormat *binary = find_format (&file);

  if (binary != NULL)
    return read_as (&file, binary, error);

  g_autoptr (PltParams) params = plt_choose_table_params (file.path, reading->params);
  PltReading as_table = *reading;

  as_table.params = params;
  if (plt_params_switch (reading->params, "follow"))
    return (file.table = plt_table_cache_fetch (chains->source->shelf, index, &as_table, error))
               != NULL
           && read_as (&file, find_format (&file), error);

  GStatBuf status = { 0 };
  g_stat (file.path, &status);

  g_autoptr (PltTable) table = file.table =
      plt_table_load_piece (file.path, plt_piece_bytes (reading, status.st_size), &as_table, error);
  return table != NULL && read_as (&file, find_format (&file), error);
}

/* A CODA index serves the files after it; the first serves those before it too. */
static bool
read_files (PltChains *chains, const PltReading *reading, GError **error)
{
  const size_t n_paths = g_strv_length ((GStrv) reading->paths);
  g_autofree bool *is_index = g_new (bool, n_paths);
  const char *coda_index = NULL;

  for (size_t i = n_paths; i-- > 0;)
    if ((is_index[i] = plt_is_coda_index (reading->paths[i], reading)))
      coda_index = reading->paths[i];

  for (size_t i = 0; i < n_paths; i++)
    {
      if (is_index[i])
        coda_index = reading->paths[i];
      else if (!plt_names_companion (reading->paths[i])
               && !read_file (chains, reading, i, coda_index, error))
        return false;
    }
  return true;
}

static PltChains *
load_chains (PltTableCache *shelf, const PltReading *reading, GError **error)
{
  g_autoptr (PltChains) chains = new_chains (shelf, reading);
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
      load_chains (g_steal_pointer (&chains->source->shelf), reading, error);
  if (other == NULL)
    return false;

  const PltChains stale = *chains;
  *chains = *other;
  *other = stale;
  return true;
}
