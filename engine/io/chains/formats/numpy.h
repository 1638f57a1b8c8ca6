/* Chains in a NumPy array. Its PltFormat is in formats/general.c. */
#pragma once

#include "io/chains/reader.h"

bool plt_npy_read_chains (PltChainFile *file, GError **error);
