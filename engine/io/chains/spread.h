/* Spreads a long table that has been read, so that each draw has one row and each variable one
 * column. */
#pragma once

#include "io/chains/reader.h"

/* @keys holds, for each key column, a GPtrArray of PltRowGroup. If @values is one of the file's
 * stored variables, the first key names its variables; other keys are indices. Every process must
 * have stored every column. Afterwards the file is as if it had been wide. */
bool plt_chain_file_spread (PltChainFile *file, const GPtrArray *keys,
                            const PltStoredColumn *values, GError **error);
