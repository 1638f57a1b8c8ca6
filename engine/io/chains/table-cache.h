/* Keeps the tables of a run's files from one reading to the next, so that following the files
 * parses only what was appended to them. */
#pragma once

#include "io/table/table.h"

typedef struct PltTableCache PltTableCache;

PltTableCache *plt_table_cache_new (void);
void plt_table_cache_free (PltTableCache *cache);

/* Returns: (transfer none): the table of the reading's file number @index, as that file is now; or
 * NULL. Its notices are given each time. */
PltTable *plt_table_cache_fetch (PltTableCache *cache, size_t index, const PltReading *reading,
                                 GError **error);

/* Returns: (transfer full): a text that changes whenever one of the files does. */
char *plt_stamp_files (const char *const *paths);
