/* With A the side and B the other, a task computes for one band and one chunk
 *
 *   numerators [rank x BAND] = B' [rank x chunk] weights [chunk x BAND]
 *
 * and likewise any denominators. A weight depends on one entry of X and of W H. Each tile of W H
 * is formed, turned into weights and summed while it is in the first-level cache, so the whole
 * of W H never exists. */
#include "cpu/nmf/contract.h"

#include "cpu/nmf/band-product.h"

#include <string.h>

typedef struct
{
  size_t band;
  size_t first, end; /* Rows of the other side. */
} Piece;

static Piece
find_piece (const Side *side, size_t index)
{
  const size_t first = index / side->n_bands * side->chunk_length;

  return (Piece){ .band = index % side->n_bands,
                  .first = first,
                  .end = MIN (first + side->chunk_length, side->other->length) };
}

void
plt_nmf_form_tile (const Solver *solver, const Side *side, size_t band, size_t first, size_t n,
                   real *y)
{
  multiply_band (y, n, BAND_SET,
                 (BandProduct){ .depth = solver->rank,
                                .rows = side->factor + band * BAND,
                                .row_stride = side->stride,
                                .scalars = side->other->factor + first,
                                .output_stride = 1,
                                .depth_stride = side->other->stride,
                                .ahead = plt_nmf_next_tile (side, band, first) });
}

static void
contract_tile (const Solver *solver, const Side *side, size_t first, size_t n, const real *weights,
               real *sums, Lookahead ahead)
{
  multiply_band (sums, solver->rank, BAND_ADD,
                 (BandProduct){ .depth = n,
                                .rows = weights,
                                .row_stride = BAND,
                                .scalars = side->other->factor + first,
                                .output_stride = side->other->stride,
                                .depth_stride = 1,
                                .ahead = ahead });
}

/* Turns @y into the numerator's weights, and gives the denominator's. */
PLT_FORMULA void
weigh_as (NmfLoss loss, real beta, size_t n, const real *x, real *y, real *for_denominator)
{
#pragma omp simd
  for (size_t i = 0; i < n * BAND; i++)
    {
      for_denominator[i] = nmf_if_observed (x[i], nmf_denominator_weight (loss, beta, y[i]));
      y[i] = nmf_if_observed (x[i], nmf_numerator_weight (loss, beta, x[i], y[i]));
    }
}

static void
weigh (const Solver *solver, size_t n, const real *x, real *y, real *for_denominator)
{
  const real beta = (real) solver->settings.beta;

  if (!solver->route.sums_denominators)
#pragma omp simd
    for (size_t i = 0; i < n * BAND; i++)
      y[i] = nmf_numerator_weight (NMF_KULLBACK_LEIBLER, beta, x[i], y[i]);
  else if (solver->route.loss == NMF_FROBENIUS)
    weigh_as (NMF_FROBENIUS, beta, n, x, y, for_denominator);
  else if (solver->route.loss == NMF_KULLBACK_LEIBLER)
    weigh_as (NMF_KULLBACK_LEIBLER, beta, n, x, y, for_denominator);
  else if (solver->route.loss == NMF_ITAKURA_SAITO)
    weigh_as (NMF_ITAKURA_SAITO, beta, n, x, y, for_denominator);
  else
    weigh_as (NMF_OTHER_BETA, beta, n, x, y, for_denominator);
}

static real *
clear_sums (const Solver *solver, real *sums, size_t piece)
{
  const size_t n = solver->rank * BAND;

  return memset (sums + piece * n, 0, n * sizeof (real));
}

static void
contract_piece (const Solver *solver, const Side *side, size_t index, int32_t thread)
{
  const Piece piece = find_piece (side, index);
  real *numerators = clear_sums (solver, side->numerators, index);
  real *denominators = side->denominators ? clear_sums (solver, side->denominators, index) : NULL;
  _Alignas(VECTOR_BYTES) real room[TILE * BAND], y[TILE * BAND], for_denominator[TILE * BAND];

  for (size_t first = piece.first; first < piece.end; first += TILE)
    {
      const size_t n = MIN (TILE, piece.end - first);
      const real *x = plt_nmf_tile_of_x (side, piece.band, first, n, room);

      if (solver->route.loss == NMF_FROBENIUS && denominators == NULL)
        {
          contract_tile (solver, side, first, n, x, numerators,
                         plt_nmf_next_tile (side, piece.band, first));
          continue;
        }
      plt_nmf_form_tile (solver, side, piece.band, first, n, y);
      weigh (solver, n, x, y, for_denominator);
      contract_tile (solver, side, first, n, y, numerators, (Lookahead){ 0 });
      if (denominators != NULL)
        contract_tile (solver, side, first, n, for_denominator, denominators, (Lookahead){ 0 });
    }
}

/* Adds a tile's divergences to @by_row. */
PLT_FORMULA void
score_as (NmfLoss loss, real beta, size_t n, const real *x, const real *y, double *by_row)
{
  for (size_t first = 0; first < n * BAND; first += BAND)
#pragma omp simd
    for (size_t row = 0; row < BAND; row++)
      by_row[row] += nmf_if_observed (x[first + row],
                                      nmf_divergence (loss, beta, x[first + row], y[first + row]));
}

static void
score_piece (const Solver *solver, const Side *side, size_t index, int32_t thread)
{
  const Piece piece = find_piece (side, index);
  const real beta = (real) solver->settings.beta;
  _Alignas(VECTOR_BYTES) real room[TILE * BAND], y[TILE * BAND];
  double by_row[BAND] = { 0 };

  for (size_t first = piece.first; first < piece.end; first += TILE)
    {
      const size_t n = MIN (TILE, piece.end - first);
      const real *x = plt_nmf_tile_of_x (side, piece.band, first, n, room);

      plt_nmf_form_tile (solver, side, piece.band, first, n, y);
      if (solver->route.loss == NMF_FROBENIUS)
        score_as (NMF_FROBENIUS, beta, n, x, y, by_row);
      else if (solver->route.loss == NMF_KULLBACK_LEIBLER)
        score_as (NMF_KULLBACK_LEIBLER, beta, n, x, y, by_row);
      else if (solver->route.loss == NMF_ITAKURA_SAITO)
        score_as (NMF_ITAKURA_SAITO, beta, n, x, y, by_row);
      else
        score_as (NMF_OTHER_BETA, beta, n, x, y, by_row);
    }
  side->sums[index] = plt_sum_in_order (by_row, rows_in_band (side, piece.band));
}

static void
for_each_piece (const Solver *solver, const Side *side, SideStep step)
{
  /* What an entry costs besides its products, in multiply-adds: reading it, or dividing too. */
  const size_t entry_work =
      solver->route.loss == NMF_FROBENIUS ? solver->rank + 4 : 2 * solver->rank + 16;

  plt_nmf_for_each (solver, side, step, side->n_chunks * side->n_bands,
                    side->chunk_length * BAND * entry_work);
}

void
plt_nmf_contract_tiles (const Solver *solver, const Side *side)
{
  for_each_piece (solver, side, contract_piece);
}

double
plt_nmf_divergence_of_tiles (const Solver *solver)
{
  const Side *w = &solver->sides[PLT_NMF_W];
  const Side *longer = w->length >= w->other->length ? w : w->other; /* It has less padding. */

  for_each_piece (solver, longer, score_piece);
  return plt_sum_in_order (longer->sums, longer->n_chunks * longer->n_bands);
}
