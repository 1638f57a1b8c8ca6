/* Chains in an array of an .npy, .npz or .mat file. The PltFormats are in formats/general.c. */
#pragma once

#include "io/chains/reader.h"

bool plt_npy_read_chains (PltChainFile *file, GError **error);
