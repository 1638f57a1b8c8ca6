/* Keeps the tables of a run's files from one reading to the next, so that following the files
 * parses only what was appended to them. */
#pragma once

#include "io/table/table.h"

typedef struct PltShelf PltShelf;

PltShelf *plt_shelf_new (void);
void plt_shelf_free (PltShelf *shelf);

/* Returns: (transfer none): the table of the reading's file number @index, as that file is now; or
 * NULL. Its notices are given each time. */
PltTable *plt_shelf_fetch (PltShelf *shelf, size_t index, const PltReading *reading,
                           GError **error);

/* Returns: (transfer full): a text that changes whenever one of the files does. */
char *plt_stamp_files (const char *const *paths);
