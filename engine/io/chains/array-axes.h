/* An array does not say what its axes are. NumPy's users keep to (chain, draw, variable) or (draw,
 * walker, variable). MATLAB's have (draw, variable, chain) and others too, so there the values must
 * show it: variables differ from one another, and chains do not. */
#pragma once

#include "io/chains/grid.h"
#include "io/containers/array-sample.h"

/* Returns: the axes that the user named. Each is PLT_NO_AXIS otherwise. */
PltGridAxes plt_chain_file_given_axes (const PltChainFile *file);

/* Sets @axes for @array, of which @npy is the header, with a notice; or asks. An array of one chain
 * may have PLT_NO_AXIS for the chains. No error names the file. */
bool plt_chain_file_find_axes (const PltChainFile *file, PltChosenArray *array, const PltNpy *npy,
                               PltGridAxes *axes, GError **error);
