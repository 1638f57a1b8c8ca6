/* Reads the values of a NumPy array into stored columns, on several threads where it can. */
#pragma once

#include "io/chains/grid.h"
#include "io/containers/npy.h"

/* Returns: the grid of an array whose chains may have PLT_NO_AXIS. */
PltGrid plt_grid_of_array (const PltNpy *npy, PltGridAxes axes);

/* Reads the values that follow the header @npy in @stream. The @elements are in C order, whichever
 * order the file has. */
bool plt_grid_read_array (PltChainFile *file, PltGridAxes axes, PltElements elements,
                          const PltNpy *npy, PltStream *stream, GError **error);
