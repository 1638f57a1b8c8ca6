/* Reads the values of a NumPy array into stored columns, on several threads where it can. */
#pragma once

#include "io/chains/grid.h"
#include "io/containers/npy.h"

/* Reads the next values of @stream, which are an array of @grid in C order. */
bool plt_grid_read_npy (PltChainFile *file, PltGrid grid, PltElements elements, const PltNpy *npy,
                        PltStream *stream, GError **error);
