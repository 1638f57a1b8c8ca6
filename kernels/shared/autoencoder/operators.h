/* The operations that a back end supplies to the autoencoder's passes. Each works on whole arrays
 * in the device's memory, and overwrites its result. */
#pragma once

#include "shared/autoencoder/formulas.h"

/* The back end's own: where memory comes from, and where the work is queued. */
typedef struct PltOperators PltOperators;

#define plt_operator_take PLT_VARIANT (plt_operator_take)
#define plt_operator_multiply PLT_VARIANT (plt_operator_multiply)
#define plt_operator_unfold PLT_VARIANT (plt_operator_unfold)
#define plt_operator_fold PLT_VARIANT (plt_operator_fold)
#define plt_operator_pool PLT_VARIANT (plt_operator_pool)
#define plt_operator_unpool PLT_VARIANT (plt_operator_unpool)
#define plt_operator_activate PLT_VARIANT (plt_operator_activate)
#define plt_operator_scale_by_slopes PLT_VARIANT (plt_operator_scale_by_slopes)
#define plt_operator_sum_rows PLT_VARIANT (plt_operator_sum_rows)

/* A packed row-major matrix. */
typedef struct
{
  real *values;
  size_t n_rows, n_columns;
} PltOperand;

typedef enum
{
  PLT_A_B,
  PLT_A_B_TRANSPOSED,
  PLT_A_TRANSPOSED_B,
} PltProduct;

/* As the back end's arena does. */
void *plt_operator_take (PltOperators *operators, size_t n_rows, size_t n_columns,
                         size_t item_bytes);

void plt_operator_multiply (PltOperators *operators, PltProduct product, PltOperand a, PltOperand b,
                            PltOperand result);

/* im2col: a row of @patches for each place of the window, with 0 for the padding. */
void plt_operator_unfold (PltOperators *operators, PltConvolutionWindow window, size_t n_images,
                          const real *sources, real *patches);

/* Its adjoint: a cell gets the sum of the entries that would be copies of it. */
void plt_operator_fold (PltOperators *operators, PltConvolutionWindow window, size_t n_images,
                        const real *patches, real *sources);

/* @winners is shaped like the maps, and NULL for an average pool. */
void plt_operator_pool (PltOperators *operators, PltConvolutionWindow window, size_t n_images,
                        const real *sources, real *maps, int32_t *winners);
void plt_operator_unpool (PltOperators *operators, PltConvolutionWindow window, size_t n_images,
                          const real *map_errors, const int32_t *winners, real *source_errors);

/* Adds @biases to each row of @potentials first. */
void plt_operator_activate (PltOperators *operators, PltActivator f, const real *biases,
                            PltOperand potentials, real *activities);

/* Turns derivatives by the activities into derivatives by the potentials. */
void plt_operator_scale_by_slopes (PltOperators *operators, PltActivator f, const real *potentials,
                                   const real *activities, PltOperand errors);

/* @sums gets the sum of each column. */
void plt_operator_sum_rows (PltOperators *operators, PltOperand block, real *sums);
