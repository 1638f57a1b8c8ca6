/* Chains in a table that no known sampler wrote. Its PltFormat is in formats/general.c. */
#pragma once

#include "io/chains/reader.h"

bool plt_table_read_chains (PltChainFile *file, GError **error);
