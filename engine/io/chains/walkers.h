/* Finds the walkers of an ensemble whose draws were saved as one flat table or array. */
#pragma once

#include "io/chains/reader.h"

/* For a file with no chain column, once its @n_rows are stored: sets file->n_walkers and
 * file->has_stacked_walkers from --walkers, or else from what the draws show. Refuses the file if
 * they leave it in doubt. */
bool plt_chain_file_find_walkers (PltChainFile *file, size_t n_rows, GError **error);
