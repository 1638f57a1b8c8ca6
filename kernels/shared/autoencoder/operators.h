/* The operations that a back end supplies to the autoencoder's passes. Each works on whole arrays
 * in the device's memory, and overwrites its result. */
#pragma once

#include "shared/autoencoder/formulas.h"

/* The back end's own: where memory comes from, and where the work is queued. */
typedef struct PltLane PltLane;

#define plt_lane_take PLT_VARIANT (plt_lane_take)
#define plt_lane_multiply PLT_VARIANT (plt_lane_multiply)
#define plt_lane_unfold PLT_VARIANT (plt_lane_unfold)
#define plt_lane_fold PLT_VARIANT (plt_lane_fold)
#define plt_lane_pool PLT_VARIANT (plt_lane_pool)
#define plt_lane_unpool PLT_VARIANT (plt_lane_unpool)
#define plt_lane_activate PLT_VARIANT (plt_lane_activate)
#define plt_lane_scale_by_slopes PLT_VARIANT (plt_lane_scale_by_slopes)
#define plt_lane_sum_rows PLT_VARIANT (plt_lane_sum_rows)

/* A packed row-major matrix. */
typedef struct
{
  real *values;
  size_t n_rows, n_columns;
} PltBlock;

typedef enum
{
  PLT_A_B,
  PLT_A_B_TRANSPOSED,
  PLT_A_TRANSPOSED_B,
} PltProduct;

/* As the back end's arena does. */
void *plt_lane_take (PltLane *lane, size_t n_rows, size_t n_columns, size_t item_bytes);

void plt_lane_multiply (PltLane *lane, PltProduct product, PltBlock a, PltBlock b, PltBlock result);

/* im2col: a row of @patches for each place of the window, with 0 for the padding. */
void plt_lane_unfold (PltLane *lane, PltWindow window, size_t n_images, const real *sources,
                      real *patches);

/* Its adjoint: a cell gets the sum of the entries that would be copies of it. */
void plt_lane_fold (PltLane *lane, PltWindow window, size_t n_images, const real *patches,
                    real *sources);

/* @winners is shaped like the maps, and NULL for an average pool. */
void plt_lane_pool (PltLane *lane, PltWindow window, size_t n_images, const real *sources,
                    real *maps, int32_t *winners);
void plt_lane_unpool (PltLane *lane, PltWindow window, size_t n_images, const real *map_errors,
                      const int32_t *winners, real *source_errors);

/* Adds @biases to each row of @potentials first. */
void plt_lane_activate (PltLane *lane, PltActivator f, const real *biases, PltBlock potentials,
                        real *activities);

/* Turns derivatives by the activities into derivatives by the potentials. */
void plt_lane_scale_by_slopes (PltLane *lane, PltActivator f, const real *potentials,
                               const real *activities, PltBlock errors);

/* @sums gets the sum of each column. */
void plt_lane_sum_rows (PltLane *lane, PltBlock block, real *sums);
