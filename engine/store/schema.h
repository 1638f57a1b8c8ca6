#pragma once

#include "store/database.h"

/* Sets up an empty file and migrates an older one. Fails on a foreign or newer file without
 * writing to it. */
void plt_schema_prepare (PltDatabase *database);
