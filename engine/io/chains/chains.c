#include "device/memory.h"
#include "io/chains/reader.h"

static void
clear_chain (void *data)
{
  PltChain *chain = data;

  g_free (chain->origin);
  g_free (chain->draws);
}

PltChains *
plt_chains_new (PltTableCache *cache, const PltReading *reading)
{
  PltChains *chains = g_new0 (PltChains, 1);
  PltChainsSource *source = chains->source = g_new (PltChainsSource, 1);

  chains->store =
      plt_column_store_new (PLT_DRAWS_SHARE_OF_MEMORY * plt_memory_on_host (reading->params));
  source->variables = plt_variables_new ();
  source->chains = g_array_new (false, false, sizeof (PltChain));
  source->places = g_hash_table_new (g_str_hash, g_str_equal);
  source->log_weights = g_hash_table_new (NULL, NULL);
  source->cache = cache;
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
  g_clear_pointer (&chains->source->cache, plt_table_cache_free);
  plt_column_store_free (chains->store);
  g_free (chains->source->stamp);
  g_free (chains->source);
  g_free (chains);
}
