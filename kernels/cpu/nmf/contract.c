/* With A the side and B the other, a task computes for each of its bands in one chunk
 *
 *   numerators [rank x BAND] = B' [rank x chunk] weights [chunk x BAND]
 *
 * and likewise any denominators. A weight depends on one entry of X and of W H. Each tile of W H
 * is formed, turned into weights and summed while it is in the first-level cache, so the whole
 * of W H never exists. */
#include "cpu/nmf/contract.h"

#include "cpu/nmf/band-product.h"

#include <string.h>

/* Where a band is a few columns of X, a task takes up to this many side by side, so that it reads
 * long runs of memory. They share nothing, so their number changes no bit. */
#define MAX_BANDS_ABREAST 16

typedef struct
{
  size_t first_piece, n_bands;
  size_t band;
  size_t first, end; /* Rows of the other side. */
} Task;

static size_t
count_bands_abreast (const Side *side)
{
  const size_t most = side->n_bands * side->n_chunks / 16;

  return side->own_stride == 1 && side->packed == NULL ? CLAMP (most, 1, MAX_BANDS_ABREAST) : 1;
}

static size_t
count_tasks_in_chunk (const Side *side)
{
  return divide_up (side->n_bands, count_bands_abreast (side));
}

static Task
find_task (const Side *side, size_t index)
{
  const size_t n_tasks = count_tasks_in_chunk (side), chunk = index / n_tasks;
  const size_t band = side->n_bands * (index % n_tasks) / n_tasks;
  const size_t first = chunk * side->chunk_length;

  return (Task){ .first_piece = chunk * side->n_bands + band,
                 .n_bands = side->n_bands * (index % n_tasks + 1) / n_tasks - band,
                 .band = band,
                 .first = first,
                 .end = MIN (first + side->chunk_length, side->other->length) };
}

/* Returns: the tile that a task takes after that of its band @i at @first. */
static Lookahead
look_ahead (const Side *side, Task task, size_t i, size_t first)
{
  return i + 1 < task.n_bands ? plt_nmf_locate_tile (side, task.band + i + 1, first)
                              : plt_nmf_locate_tile (side, task.band, first + TILE);
}

static BandProduct
describe_fit (const Solver *solver, const Side *side, size_t band, size_t first, Lookahead ahead)
{
  return (BandProduct){ .depth = solver->rank,
                        .rows = side->factor + band * BAND,
                        .row_stride = side->stride,
                        .scalars = side->other->factor + first,
                        .output_stride = 1,
                        .depth_stride = side->other->stride,
                        .ahead = ahead };
}

static __attribute__ ((noinline)) void
form_tile (BandProduct fit, size_t n, real *y)
{
  multiply_band (y, n, BAND_SET, fit);
}

static __attribute__ ((noinline)) void
form_kl_weights (BandProduct fit, size_t n, const real *x, real *weights)
{
  fit.x = x;
  multiply_band (weights, n, BAND_WEIGH, fit);
}

void
plt_nmf_form_tile (const Solver *solver, const Side *side, size_t band, size_t first, size_t n,
                   real *y)
{
  const Lookahead ahead = plt_nmf_locate_tile (side, band, first + TILE);

  form_tile (describe_fit (solver, side, band, first, ahead), n, y);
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

  if (solver->route.loss == NMF_FROBENIUS)
    weigh_as (NMF_FROBENIUS, beta, n, x, y, for_denominator);
  else if (solver->route.loss == NMF_KULLBACK_LEIBLER)
    weigh_as (NMF_KULLBACK_LEIBLER, beta, n, x, y, for_denominator);
  else if (solver->route.loss == NMF_ITAKURA_SAITO)
    weigh_as (NMF_ITAKURA_SAITO, beta, n, x, y, for_denominator);
  else
    weigh_as (NMF_OTHER_BETA, beta, n, x, y, for_denominator);
}

static void
add_tile (const Solver *solver, const Side *side, Task task, size_t i, size_t first)
{
  const size_t n = MIN (TILE, task.end - first), band = task.band + i;
  const size_t place = (task.first_piece + i) * solver->rank * BAND;
  const Lookahead ahead = look_ahead (side, task, i, first), nothing = { 0 };
  _Alignas(VECTOR_BYTES) real room[TILE * BAND], y[TILE * BAND], for_denominator[TILE * BAND];
  const real *x = plt_nmf_tile_of_x (side, band, first, n, room);

  if (side->denominators != NULL)
    {
      form_tile (describe_fit (solver, side, band, first, ahead), n, y);
      weigh (solver, n, x, y, for_denominator);
      contract_tile (solver, side, first, n, y, side->numerators + place, nothing);
      contract_tile (solver, side, first, n, for_denominator, side->denominators + place, nothing);
    }
  else if (solver->route.loss == NMF_FROBENIUS)
    contract_tile (solver, side, first, n, x, side->numerators + place, ahead);
  else
    {
      form_kl_weights (describe_fit (solver, side, band, first, nothing), n, x, y);
      contract_tile (solver, side, first, n, y, side->numerators + place, ahead);
    }
}

static void
contract_task (const Solver *solver, const Side *side, size_t index, int32_t thread)
{
  const Task task = find_task (side, index);
  const size_t piece_size = solver->rank * BAND, place = task.first_piece * piece_size;

  memset (side->numerators + place, 0, task.n_bands * piece_size * sizeof (real));
  if (side->denominators != NULL)
    memset (side->denominators + place, 0, task.n_bands * piece_size * sizeof (real));
  for (size_t first = task.first; first < task.end; first += TILE)
    for (size_t i = 0; i < task.n_bands; i++)
      add_tile (solver, side, task, i, first);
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
score_tile (const Solver *solver, const Side *side, Task task, size_t i, size_t first,
            double *by_row)
{
  const size_t n = MIN (TILE, task.end - first), band = task.band + i;
  const real beta = (real) solver->settings.beta;
  _Alignas(VECTOR_BYTES) real room[TILE * BAND], y[TILE * BAND];
  const real *x = plt_nmf_tile_of_x (side, band, first, n, room);

  form_tile (describe_fit (solver, side, band, first, look_ahead (side, task, i, first)), n, y);
  if (solver->route.loss == NMF_FROBENIUS)
    score_as (NMF_FROBENIUS, beta, n, x, y, by_row);
  else if (solver->route.loss == NMF_KULLBACK_LEIBLER)
    score_as (NMF_KULLBACK_LEIBLER, beta, n, x, y, by_row);
  else if (solver->route.loss == NMF_ITAKURA_SAITO)
    score_as (NMF_ITAKURA_SAITO, beta, n, x, y, by_row);
  else
    score_as (NMF_OTHER_BETA, beta, n, x, y, by_row);
}

static void
score_task (const Solver *solver, const Side *side, size_t index, int32_t thread)
{
  const Task task = find_task (side, index);
  double by_row[MAX_BANDS_ABREAST][BAND] = { 0 };

  for (size_t first = task.first; first < task.end; first += TILE)
    for (size_t i = 0; i < task.n_bands; i++)
      score_tile (solver, side, task, i, first, by_row[i]);
  for (size_t i = 0; i < task.n_bands; i++)
    side->sums[task.first_piece + i] =
        plt_sum_in_order (by_row[i], rows_in_band (side, task.band + i));
}

static void
for_each_task (const Solver *solver, const Side *side, SideStep step)
{
  /* What an entry costs besides its products, in multiply-adds: reading it, or dividing too. */
  const size_t entry_work =
      solver->route.loss == NMF_FROBENIUS ? solver->rank + 4 : 2 * solver->rank + 16;

  plt_nmf_for_each (solver, side, step, side->n_chunks * count_tasks_in_chunk (side),
                    count_bands_abreast (side) * side->chunk_length * BAND * entry_work);
}

void
plt_nmf_contract_tiles (const Solver *solver, const Side *side)
{
  for_each_task (solver, side, contract_task);
}

double
plt_nmf_divergence_of_tiles (const Solver *solver)
{
  const Side *w = &solver->sides[PLT_NMF_W];
  const Side *longer = w->length >= w->other->length ? w : w->other; /* It has less padding. */

  for_each_task (solver, longer, score_task);
  return plt_sum_in_order (longer->sums, longer->n_chunks * longer->n_bands);
}
