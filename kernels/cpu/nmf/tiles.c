/* Tiles of X, with the side's own index running fastest. A large X is read where it lies, and each
 * tile is put together on the way. For a small one, that is done once and the tiles are kept. */
#include "cpu/nmf/tiles.h"

/* From whole rows of X, a square of vectors at a time. */
static void
transpose_tile (const real *corner, size_t stride, real *room)
{
  for (size_t row = 0; row < BAND; row += LANES)
    for (size_t q = 0; q < TILE; q += LANES)
      {
        vector square[LANES];

#pragma GCC unroll 16
        for (size_t i = 0; i < LANES; i++)
          square[i] = *(const vector *) (corner + (row + i) * stride + q);
        transpose_vectors (square);
#pragma GCC unroll 16
        for (size_t i = 0; i < LANES; i++)
          *(vector *) (room + (q + i) * BAND + row) = square[i];
      }
}

static void
copy_tile (const real *corner, size_t stride, real *room)
{
  for (size_t q = 0; q < TILE; q++)
    memcpy (room + q * BAND, corner + q * stride, BAND * sizeof (real));
}

static const real *
find_corner (const Side *side, size_t band, size_t first)
{
  return side->x + band * BAND * side->own_stride + first * side->other_stride;
}

static void
assemble_tile (const Side *side, size_t band, size_t first, size_t n, real *room)
{
  const size_t n_rows = rows_in_band (side, band);

  if (n_rows < BAND)
    memset (room, 0, n * BAND * sizeof (real));
  if (side->lines.starts != NULL)
    {
      for (size_t row = 0; row < n_rows; row++)
        nmf_unpack_line (side->lines, band * BAND + row, first, n, room + row, BAND);
      return;
    }

  const real *corner = find_corner (side, band, first);

  if (n_rows < BAND || n < TILE)
    for (size_t q = 0; q < n; q++)
      for (size_t row = 0; row < n_rows; row++)
        room[q * BAND + row] = corner[row * side->own_stride + q * side->other_stride];
  else if (side->own_stride == 1)
    copy_tile (corner, side->other_stride, room);
  else
    transpose_tile (corner, side->own_stride, room);
}

static real *
packed_tile (const Side *side, size_t band, size_t first)
{
  return side->packed + (band * side->other->length + first) * BAND;
}

const real *
plt_nmf_tile_of_x (const Side *side, size_t band, size_t first, size_t n, real *room)
{
  if (side->packed != NULL)
    return packed_tile (side, band, first);
  assemble_tile (side, band, first, n, room);
  return room;
}

Lookahead
plt_nmf_locate_tile (const Side *side, size_t band, size_t first)
{
  if (side->x == NULL || first >= side->other->length)
    return (Lookahead){ 0 };
  if (side->packed != NULL)
    return (Lookahead){ packed_tile (side, band, first), TILE, BAND };
  if (side->own_stride == 1)
    return (Lookahead){ find_corner (side, band, first), TILE, side->other_stride };
  return (Lookahead){ find_corner (side, band, first), BAND, side->own_stride };
}

static void
pack_band (const Solver *solver, const Side *side, size_t band, int32_t thread)
{
  for (size_t first = 0; first < side->other->length; first += TILE)
    assemble_tile (side, band, first, MIN (TILE, side->other->length - first),
                   packed_tile (side, band, first));
}

void
plt_nmf_pack_tiles (const Solver *solver, const Side *side)
{
  plt_nmf_for_each (solver, side, pack_band, side->n_bands, 8 * BAND * side->other->length);
}
