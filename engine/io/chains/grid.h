/* Draws that a binary file holds as arrays, for several chains of one length. */
#pragma once

#include "io/chains/format.h"

typedef struct
{
  size_t n_chains, n_draws;
  bool has_draws_first; /* An array is (draw, chain, element), not (chain, draw, element). */
} PltGrid;

/* Returns: (transfer none): a column for each element, one after another, in which the chains
 * follow each other; or NULL. */
const double *plt_grid_columns (PltChainFile *file, PltGrid grid, const double *array,
                                size_t n_elements, GError **error);

/* Adds the elements as the variables p0, p1 and so on. */
bool plt_grid_add_unnamed (PltChainFile *file, PltGrid grid, const double *array, size_t n_elements,
                           GError **error);

/* Cuts the file's columns into its chains. */
bool plt_grid_add_chains (PltChainFile *file, PltGrid grid, GError **error);
