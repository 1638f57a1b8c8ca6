/* Tiles of X. A tile is [n x BAND], with n at most TILE: n rows of the other side against one
 * band of this side, whose index runs fastest. */
#pragma once

#include "cpu/nmf/side.h"

#define plt_nmf_tile_of_x PLT_VARIANT (plt_nmf_tile_of_x)
#define plt_nmf_locate_tile PLT_VARIANT (plt_nmf_locate_tile)
#define plt_nmf_pack_tiles PLT_VARIANT (plt_nmf_pack_tiles)

/* Memory to prefetch. The products ask for it a little at a time as they go, since a burst of
 * requests would stall them. */
typedef struct
{
  const real *first;
  size_t n_runs, stride; /* A run is BAND items long. */
} Lookahead;

/* Returns: the tile of @band and the other side's @n rows from @first on. It may be put together in
 * @room, [TILE x BAND]. */
const real *plt_nmf_tile_of_x (const Side *side, size_t band, size_t first, size_t n, real *room);

/* Returns: what to prefetch for the tile of @band at @first, which may be past the end. */
Lookahead plt_nmf_locate_tile (const Side *side, size_t band, size_t first);

/* Fills side->packed with all of @side's tiles. */
void plt_nmf_pack_tiles (const Solver *solver, const Side *side);
