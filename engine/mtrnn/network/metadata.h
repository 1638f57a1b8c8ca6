/* Writes numbers into the text metadata of a safetensors file, and reads numbers and choices
 * back with their checks. */
#pragma once

#include "base/params.h"
#include "io/containers/safetensors.h"

void plt_metadata_set_number (PltSafetensors *file, const char *key, double value);

/* Returns: (transfer full): @names as a JSON list, since metadata can only be text. */
char *plt_metadata_list_names (GStrv names);

/* Remembers the first entry that is absent or makes no sense, so that all can be read in a row. */
typedef struct
{
  const PltSafetensors *file;
  const char *fault;
} PltMetadata;

void plt_metadata_demand (PltMetadata *metadata, const char *key, bool holds);
bool plt_metadata_check (const PltMetadata *metadata, GError **error);

/* After a fault, a count is @min and a choice is the first. */
double plt_metadata_number (PltMetadata *metadata, const char *key);
size_t plt_metadata_count (PltMetadata *metadata, const char *key, size_t min);
int32_t plt_metadata_choice (PltMetadata *metadata, const char *key, const PltChoice *choices);

/* As plt_metadata_count(), for a @value from the array called @key. */
size_t plt_metadata_as_count (PltMetadata *metadata, const char *key, double value, size_t min);
