/* The weights that lie beside the draws in an .npz or .mat file, as dynesty's and UltraNest's
 * results are saved. */
#pragma once

#include "io/chains/grid.h"
#include "io/containers/chosen-array.h"

/* Takes for the file's weights the vector that --weight-column names, or else one for each draw of
 * @grid that is named like weights, if there is one. No error names the file.
 *
 * If the arrays are a variable each, @taken is not NULL and gets that vector. One called "weight"
 * may then be a variable too, which can be a question. */
bool plt_chain_file_read_array_weights (PltChainFile *file, const PltChosenArray *draws,
                                        PltGrid grid, const PltNamedArray **taken, GError **error);
