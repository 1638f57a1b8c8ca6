/* Histograms of draws. One of n_bins equal bins is n_bins + 1 integer masses, the last of which
 * counts the draws outside its range. */
#pragma once

#include "math/real.h"

#include <stddef.h>
#include <stdint.h>

#define PLT_N_BINS ((size_t) 70)
#define PLT_N_CELLS (PLT_N_BINS * PLT_N_BINS)
#define PLT_N_RANK_BINS ((size_t) 20)

typedef struct
{
  double low, high;
} PltInterval;

/* A count of draws, or their weight in fixed point: sums of integers are the same in any order. */
typedef uint64_t PltMass;

#define PLT_TOTAL_MASS 0x1p60

typedef struct
{
  const double *values; /* NULL if every draw counts once. */
  double to_mass;
} PltWeights;

PLT_FORMULA PltMass
plt_mass (PltWeights weights, size_t draw)
{
  return weights.values != NULL ? (PltMass) (weights.values[draw] * weights.to_mass) : 1;
}

/* The range's high end is in the last bin. */
PLT_FORMULA int32_t
plt_bin (double value, PltInterval range, size_t n_bins)
{
  const double end = (double) n_bins, place = (value - range.low) / (range.high - range.low) * end;
  const double within = place < end ? place : end - 1;

  return (int32_t) ((place >= 0) & (place <= end) ? within : end);
}

/* Ranks rise with the draws, so a draw's bin of ranks is the number of these that it reaches. Each
 * is the least draw in its bin or a higher one, or NaN if there is none. */
typedef struct
{
  double least[PLT_N_RANK_BINS - 1];
} PltRankEdges;

/* Cells go row by row, a row being one bin of y. */
PLT_FORMULA size_t
plt_cell (size_t column, size_t row)
{
  return column < PLT_N_BINS && row < PLT_N_BINS ? row * PLT_N_BINS + column : PLT_N_CELLS;
}

/* Two variables, x before y. Pairs go (0, 1), (0, 2), (1, 2), (0, 3) and so on. */
typedef struct
{
  size_t x, y;
} PltPair;

PLT_FORMULA size_t
plt_n_pairs (size_t n_variables)
{
  return n_variables * (n_variables - 1) / 2;
}

PLT_FORMULA PltPair
plt_nth_pair (size_t index)
{
  PltPair pair = { index, 1 };

  while (pair.x >= pair.y)
    pair.x -= pair.y++;
  return pair;
}
