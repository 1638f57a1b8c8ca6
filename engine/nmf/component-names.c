#include "nmf/component-names.h"

char *
plt_nmf_alias_key (size_t rank, size_t k)
{
  return g_strdup_printf ("rank %zu/component %zu", rank, k + 1);
}

const char *
plt_nmf_name_component (const PltRun *run, size_t rank, size_t k, const char *original)
{
  g_autofree char *key = plt_nmf_alias_key (rank, k);
  const char *alias = plt_record_alias (run->record, key);

  return alias != NULL ? alias : original;
}
