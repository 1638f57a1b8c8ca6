/* Tables whose chains stand side by side, with the chain's number in each column's name: NIMBLE's
 * chain1.mu, RStan's chain:1.mu, posterior's 1.mu, and a hand-made mu_chain1. */
#pragma once

#include "io/chains/reader.h"

/* Whether the column of a plain table may be one chain's part of a variable. */
bool plt_names_variable_of_chain (const PltChainFile *file, const char *name);

/* As plt_chain_file_add(), but makes several chains if every variable is so named, and each chain
 * has the same ones. Every process must then have stored every column. */
bool plt_chain_file_add_side_by_side (PltChainFile *file, const char *origin, size_t first,
                                      size_t n_rows, GError **error);
