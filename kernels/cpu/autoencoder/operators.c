#include "cpu/autoencoder/operators.h"

#include "cpu/learning.h"
#include "cpu/vector.h"

void *
plt_operator_take (PltOperators *operators, size_t n_rows, size_t n_columns, size_t item_bytes)
{
  return plt_cpu_arena_take (&operators->arena, n_rows, n_columns, item_bytes);
}

void
plt_operator_multiply (PltOperators *operators, PltProduct product, PltOperand a, PltOperand b,
                       PltOperand result)
{
  const bool turns_a = product == PLT_A_TRANSPOSED_B, turns_b = product == PLT_A_B_TRANSPOSED;

  real_gemm (CblasRowMajor, turns_a ? CblasTrans : CblasNoTrans,
             turns_b ? CblasTrans : CblasNoTrans, (blasint) result.n_rows,
             (blasint) result.n_columns, (blasint) (turns_a ? a.n_rows : a.n_columns), 1, a.values,
             (blasint) a.n_columns, b.values, (blasint) b.n_columns, 0, result.values,
             (blasint) result.n_columns);
}

PLT_FORMULA void
add_to (real *sums, const real *terms, size_t n)
{
#pragma omp simd
  for (size_t i = 0; i < n; i++)
    sums[i] += terms[i];
}

/* The part of a patch inside the source. Each of its rows is one run of values in both. */
typedef struct
{
  size_t n_rows, n_values;
  size_t in_source, source_step;
  size_t in_patch, patch_step;
} Overlap;

PLT_FORMULA Overlap
overlap_at (PltConvolutionWindow window, int32_t y, int32_t x)
{
  const PltWindowSpan rows = plt_slide_cells (window.down, y);
  const PltWindowSpan columns = plt_slide_cells (window.across, x);
  const int32_t top = rows.first - plt_slide_origin (window.down, y);
  const int32_t left = columns.first - plt_slide_origin (window.across, x);

  return (Overlap){
    .n_rows = (size_t) (rows.end - rows.first),
    .n_values = (size_t) (columns.end - columns.first) * (size_t) window.channels,
    .in_source = (size_t) plt_window_cell_index (window, rows.first, columns.first, 0),
    .source_step = (size_t) window.across.n_cells * (size_t) window.channels,
    .in_patch = (size_t) (top * window.across.size + left) * (size_t) window.channels,
    .patch_step = (size_t) window.across.size * (size_t) window.channels,
  };
}

void
plt_operator_unfold (PltOperators *operators, PltConvolutionWindow window, size_t n_images,
                     const real *sources, real *patches)
{
  const size_t patch_size = (size_t) plt_window_patch_size (window);

  for (size_t image = 0; image < n_images; image++, sources += plt_window_source_size (window))
    for (int32_t y = 0; y < window.down.n_places; y++)
      for (int32_t x = 0; x < window.across.n_places; x++, patches += patch_size)
        {
          const Overlap part = overlap_at (window, y, x);

          if (part.n_rows * part.n_values < patch_size)
            memset (patches, 0, patch_size * sizeof (real));
          for (size_t row = 0; row < part.n_rows; row++)
            memcpy (patches + part.in_patch + row * part.patch_step,
                    sources + part.in_source + row * part.source_step,
                    part.n_values * sizeof (real));
        }
}

void
plt_operator_fold (PltOperators *operators, PltConvolutionWindow window, size_t n_images,
                   const real *patches, real *sources)
{
  memset (sources, 0, n_images * plt_window_source_size (window) * sizeof (real));
  for (size_t image = 0; image < n_images; image++, sources += plt_window_source_size (window))
    for (int32_t y = 0; y < window.down.n_places; y++)
      for (int32_t x = 0; x < window.across.n_places; x++)
        {
          const Overlap part = overlap_at (window, y, x);

          for (size_t row = 0; row < part.n_rows; row++)
            add_to (sources + part.in_source + row * part.source_step,
                    patches + part.in_patch + row * part.patch_step, part.n_values);
          patches += plt_window_patch_size (window);
        }
}

void
plt_operator_pool (PltOperators *operators, PltConvolutionWindow window, size_t n_images,
                   const real *sources, real *maps, int32_t *winners)
{
  for (size_t image = 0; image < n_images; image++, sources += plt_window_source_size (window))
    for (PltSpot place = { 0 }; place.y < window.down.n_places; place.y++)
      for (place.x = 0; place.x < window.across.n_places; place.x++)
        for (place.channel = 0; place.channel < window.channels; place.channel++)
          *maps++ = plt_pool_value (window, sources, place, winners != NULL ? winners++ : NULL);
}

void
plt_operator_unpool (PltOperators *operators, PltConvolutionWindow window, size_t n_images,
                     const real *map_errors, const int32_t *winners, real *source_errors)
{
  const size_t map_size = plt_window_n_places (window) * (size_t) window.channels;

  for (size_t start = 0; start < n_images * map_size; start += map_size)
    for (PltSpot cell = { 0 }; cell.y < window.down.n_cells; cell.y++)
      for (cell.x = 0; cell.x < window.across.n_cells; cell.x++)
        for (cell.channel = 0; cell.channel < window.channels; cell.channel++)
          *source_errors++ = plt_pool_error (window, map_errors + start,
                                             winners != NULL ? winners + start : NULL, cell);
}

void
plt_operator_activate (PltOperators *operators, PltActivator f, const real *biases,
                       PltOperand potentials, real *activities)
{
  for (size_t row = 0; row < potentials.n_rows; row++)
    add_to (potentials.values + row * potentials.n_columns, biases, potentials.n_columns);
  plt_activate_all (f, potentials.values, activities, potentials.n_rows * potentials.n_columns);
}

void
plt_operator_scale_by_slopes (PltOperators *operators, PltActivator f, const real *potentials,
                              const real *activities, PltOperand errors)
{
  plt_scale_by_slopes (f, potentials, activities, errors.values, errors.n_rows * errors.n_columns);
}

void
plt_operator_sum_rows (PltOperators *operators, PltOperand block, real *sums)
{
  memset (sums, 0, block.n_columns * sizeof (real));
  for (size_t row = 0; row < block.n_rows; row++)
    add_to (sums, block.values + row * block.n_columns, block.n_columns);
}
