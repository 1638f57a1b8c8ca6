/* Numbers and choices in the metadata of a safetensors file. */
#pragma once

#include "base/params.h"
#include "io/containers/safetensors.h"

void plt_entries_set_number (PltSafetensors *file, const char *key, double value);

/* Remembers the first entry that is absent or makes no sense, so that all can be read in a row. */
typedef struct
{
  const PltSafetensors *file;
  const char *fault;
} PltEntries;

void plt_entries_demand (PltEntries *entries, const char *key, bool holds);
bool plt_entries_check (const PltEntries *entries, GError **error);

/* After a fault, a count is @min and a choice is the first. */
double plt_entries_number (PltEntries *entries, const char *key);
size_t plt_entries_count (PltEntries *entries, const char *key, size_t min);
int32_t plt_entries_choice (PltEntries *entries, const char *key, const PltChoice *choices);

/* As plt_entries_count(), for a @value from the array called @key. */
size_t plt_entries_as_count (PltEntries *entries, const char *key, double value, size_t min);
