/* Reads draws that a binary file holds as arrays of chains x draws x elements, with the axes in any
 * order. The grid is the first two: every chain has the same number of draws. */
#pragma once

#include "io/chains/reader.h"
#include "io/containers/hdf5.h"

typedef struct
{
  size_t n_chains, n_draws;
  bool has_draws_first; /* An array is (draw, chain, element), not (chain, draw, element). */
} PltGrid;

/* The stored columns of an array's elements, in each of which the chains follow one another. Those
 * that are NULL are passed over. */
typedef struct
{
  PltStoredColumn *const *stored_columns;
  size_t n_elements;
} PltElements;

/* Returns: the stored columns of the last @n_elements variables of the file, until another is
 * added. */
PltElements plt_grid_last_elements (const PltChainFile *file, size_t n_elements);

bool plt_grid_require_room (const PltChainFile *file, PltGrid grid, size_t n_elements,
                            GError **error);

/* Adds the variables p0, p1 and so on from number @first, if there is room for them. */
bool plt_grid_add_unnamed (PltChainFile *file, PltGrid grid, size_t first, size_t n_elements,
                           GError **error);

/* Returns: how many values of the array to read at once. */
size_t plt_grid_piece_values (const PltChainFile *file, PltGrid grid, size_t n_elements);

/* An array on its way into the stored columns of its elements. */
typedef struct
{
  PltChainFile *file;
  PltGrid grid;
  size_t n_elements;
  size_t n_kept, *kept;      /* The elements that have a column, */
  PltStoredColumn **columns; /* and those columns. */

  /* If the memory allows, the columns are whole in this, one after the other, and an analysis need
   * not copy them. Otherwise it is NULL, and they are stored part by part. */
  double *block;
} PltGridTarget;

PltGridTarget plt_grid_target_new (PltChainFile *file, PltGrid grid, PltElements elements);
void plt_grid_target_clear (PltGridTarget *target);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (PltGridTarget, plt_grid_target_clear)

/* @array is the part of the grid that has @n_draws of every chain, from draw @first on. */
bool plt_grid_store (const PltGridTarget *target, size_t first, size_t n_draws, const double *array,
                     GError **error);

/* As plt_grid_store(), on the calling thread alone, for a target that has a block. Any thread. */
void plt_grid_store_in_block (const PltGridTarget *target, size_t first, size_t n_draws,
                              const double *array);

bool plt_grid_read_dataset (PltChainFile *file, PltGrid grid, PltElements elements, PltHdf5 *hdf5,
                            const char *path, GError **error);

/* Which axes of an array are those of the chains and of the draws. The others make its elements. */
typedef struct
{
  size_t chain, draw;
} PltGridAxes;

/* As plt_grid_read_dataset(), for an array whose axes come in any order. */
bool plt_grid_read_axes (PltChainFile *file, PltGrid grid, PltGridAxes axes, PltElements elements,
                         PltHdf5 *hdf5, const char *path, GError **error);

/* Cuts the file's columns into its chains. */
bool plt_grid_add_chains (PltChainFile *file, PltGrid grid, GError **error);
