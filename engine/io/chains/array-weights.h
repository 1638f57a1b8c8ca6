/* The weights that lie beside the draws in an .npz or .mat file, as dynesty's and UltraNest's
 * results are saved. */
#pragma once

#include "io/chains/reader.h"
#include "io/containers/chosen-array.h"

/* Takes for the file's weights the vector that --weight-column names, or else one of @n_draws that
 * is named like weights, if there is one. No error names the file. */
bool plt_chain_file_read_array_weights (PltChainFile *file, const PltChosenArray *draws,
                                        size_t n_draws, GError **error);
