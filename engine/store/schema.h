/* The history's tables, and the migrations from each older format. */
#pragma once

#include "store/database.h"

/* SQL for the bytes that the results of the current row of `runs` take. */
#define PLT_SIZE_OF_CHUNKS                                                                         \
  "(SELECT ifnull(sum(length(bytes) + ifnull(length(row_labels), 0)), 0)"                          \
  " FROM chunks WHERE chunks.run = runs.id)"

/* These fail on a foreign or newer file without writing to it. */
bool plt_schema_is_current (PltDatabase *database);

/* Sets up an empty file and migrates an older one. */
void plt_schema_migrate (PltDatabase *database);

/* Gives the file a rollback journal, and then migrates it. */
void plt_schema_prepare (PltDatabase *database);
