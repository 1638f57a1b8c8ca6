/* Tiles of X, with the side's own index running fastest. A large X is read where it lies, and each
 * tile is put together on the way. For a small one, that is done once and the tiles are kept. */
#include "cpu/nmf/solver.h"

#define CACHE_LINE_ITEMS (64 / sizeof (real))

/* From whole rows of X, a square of vectors at a time. */
static void
transpose_tile (const real *corner, size_t stride, real *room)
{
  for (size_t row = 0; row < PANEL; row += LANES)
    for (size_t q = 0; q < TILE; q += LANES)
      {
        vector square[LANES];

#pragma GCC unroll 16
        for (size_t i = 0; i < LANES; i++)
          {
            const real *from = corner + (row + i) * stride + q;

            square[i] = *(const vector *) from;
            __builtin_prefetch (from + 2 * TILE, 0, 2);
          }
        transpose_vectors (square);
#pragma GCC unroll 16
        for (size_t i = 0; i < LANES; i++)
          *(vector *) (room + (q + i) * PANEL + row) = square[i];
      }
}

/* The next panel is asked for as well, since memory is quicker to give neighbours. */
static void
copy_tile (const real *corner, size_t stride, real *room)
{
  for (size_t q = 0; q < TILE; q++)
    for (size_t row = 0; row < PANEL; row += LANES)
      {
        const real *from = corner + q * stride + row;

        *(vector *) (room + q * PANEL + row) = *(const vector *) from;
        __builtin_prefetch (from + TILE * stride, 0, 2);
      }
}

static void
assemble_tile (const Side *side, size_t panel, size_t first, size_t n, real *room)
{
  const size_t n_rows = rows_in_panel (side, panel);

  if (n_rows < PANEL)
    memset (room, 0, n * PANEL * sizeof (real));
  if (side->lines.starts != NULL)
    {
      for (size_t row = 0; row < n_rows; row++)
        nmf_unpack_line (side->lines, panel * PANEL + row, first, n, room + row, PANEL);
      return;
    }

  const real *corner = side->x + panel * PANEL * side->own_stride + first * side->other_stride;

  if (n_rows < PANEL || n < TILE)
    for (size_t q = 0; q < n; q++)
      for (size_t row = 0; row < n_rows; row++)
        room[q * PANEL + row] = corner[row * side->own_stride + q * side->other_stride];
  else if (side->own_stride == 1)
    copy_tile (corner, side->other_stride, room);
  else
    transpose_tile (corner, side->own_stride, room);
}

static real *
packed_tile (const Side *side, size_t panel, size_t first)
{
  return side->packed + (panel * side->other->length + first) * PANEL;
}

const real *
plt_nmf_tile_of_x (const Side *side, size_t panel, size_t first, size_t n, real *room)
{
  if (side->packed == NULL)
    {
      assemble_tile (side, panel, first, n, room);
      return room;
    }

  /* The next tile comes from memory while this one is worked on. */
  const real *x = packed_tile (side, panel, first);
  const size_t end = MIN (2 * TILE, side->other->length - first) * PANEL;

  for (size_t i = TILE * PANEL; i < end; i += CACHE_LINE_ITEMS)
    __builtin_prefetch (x + i);
  return x;
}

static void
pack_panel (const Solver *solver, const Side *side, size_t panel, int32_t thread)
{
  for (size_t first = 0; first < side->other->length; first += TILE)
    assemble_tile (side, panel, first, MIN (TILE, side->other->length - first),
                   packed_tile (side, panel, first));
}

void
plt_nmf_pack_tiles (const Solver *solver, const Side *side)
{
  plt_nmf_for_each (solver, side, pack_panel, side->n_panels, 8 * PANEL * side->other->length);
}
