/* The table of a comparison: a row for each run, whose check box shows its curves. */
#pragma once

#include "compare/compared.h"
#include "history/run-table.h"

/* It keeps its columns, checks and order in step with @compared. The choice "columns" is "all" to
 * have every metric and difference. */
PltRunTable *plt_compare_table_new (PltCompared *compared);
