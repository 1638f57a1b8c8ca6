/* shared/autoencoder/operators.h on a GPU, with a thread for each value of a result. A backward
 * operator gathers each value's terms in a fixed order, where a scatter would need atomics. */
#include "cuda/autoencoder/operators.cuh"

namespace
{

#if PLT_REAL_BITS == 32
constexpr auto gemm = cublasSgemm;
#else
constexpr auto gemm = cublasDgemm;
#endif

/* Few channels and many pixels would leave the card idle, so a column is summed by many threads. */
constexpr uint32_t SUMMING_BLOCK = 1024;

struct Position
{
  size_t image;
  PltSpot spot;
};

/* Where value @i lies in a stack of images of this size. */
__device__ Position
position_of (size_t i, int32_t height, int32_t width, int32_t channels)
{
  const size_t size = (size_t) height * width * channels;
  const int32_t within = i % size, pixel = within / channels;

  return { i / size, { pixel / width, pixel % width, within % channels } };
}

__device__ Position
in_sources (PltConvolutionWindow window, size_t i)
{
  return position_of (i, window.down.n_cells, window.across.n_cells, window.channels);
}

__global__ void
unfold (PltConvolutionWindow window, size_t n, const real *sources, real *patches)
{
  for (size_t i = first_index (); i < n; i += index_step ())
    {
      const Position entry = position_of (i, window.down.size, window.across.size, window.channels);
      const Position place =
          position_of (entry.image, window.down.n_places, window.across.n_places, 1);
      const int32_t y = plt_slide_origin (window.down, place.spot.y) + entry.spot.y;
      const int32_t x = plt_slide_origin (window.across, place.spot.x) + entry.spot.x;
      const bool inside = y >= 0 && y < window.down.n_cells && x >= 0 && x < window.across.n_cells;
      const real *source = sources + place.image * plt_window_source_size (window);

      patches[i] = inside ? source[plt_window_cell_index (window, y, x, entry.spot.channel)] : 0;
    }
}

__device__ real
sum_copies (PltConvolutionWindow window, const real *patches, PltSpot cell)
{
  const PltWindowSpan rows = plt_slide_places (window.down, cell.y);
  const PltWindowSpan columns = plt_slide_places (window.across, cell.x);
  real sum = 0;

  for (int32_t y = rows.first; y < rows.end; y++)
    for (int32_t x = columns.first; x < columns.end; x++)
      {
        const size_t place = y * window.across.n_places + x;
        const int32_t pixel = (cell.y - plt_slide_origin (window.down, y)) * window.across.size
                              + cell.x - plt_slide_origin (window.across, x);

        sum += patches[place * plt_window_patch_size (window) + pixel * window.channels
                       + cell.channel];
      }
  return sum;
}

__global__ void
fold (PltConvolutionWindow window, size_t n, const real *patches, real *sources)
{
  const size_t per_image = plt_window_n_places (window) * plt_window_patch_size (window);

  for (size_t i = first_index (); i < n; i += index_step ())
    {
      const Position cell = in_sources (window, i);

      sources[i] = sum_copies (window, patches + cell.image * per_image, cell.spot);
    }
}

__global__ void
pool (PltConvolutionWindow window, size_t n, const real *sources, real *maps, int32_t *winners)
{
  for (size_t i = first_index (); i < n; i += index_step ())
    {
      const Position place =
          position_of (i, window.down.n_places, window.across.n_places, window.channels);

      maps[i] = plt_pool_value (window, sources + place.image * plt_window_source_size (window),
                                place.spot, winners != nullptr ? winners + i : nullptr);
    }
}

__global__ void
unpool (PltConvolutionWindow window, size_t n, const real *map_errors, const int32_t *winners,
        real *source_errors)
{
  for (size_t i = first_index (); i < n; i += index_step ())
    {
      const Position cell = in_sources (window, i);
      const size_t start = cell.image * plt_window_n_places (window) * window.channels;

      source_errors[i] = plt_pool_error (window, map_errors + start,
                                         winners != nullptr ? winners + start : nullptr, cell.spot);
    }
}

__global__ void
activate (PltActivator f, const real *biases, PltOperand potentials, real *activities)
{
  for (size_t i = first_index (); i < potentials.n_rows * potentials.n_columns; i += index_step ())
    {
      potentials.values[i] += biases[i % potentials.n_columns];
      activities[i] = plt_activate (f, potentials.values[i]);
    }
}

__global__ void
scale_by_slopes (PltActivator f, size_t n, const real *potentials, const real *activities,
                 real *errors)
{
  for (size_t i = first_index (); i < n; i += index_step ())
    errors[i] *= plt_activation_slope (f, potentials[i], activities[i]);
}

__global__ void
sum_rows (PltOperand block, real *sums)
{
  real sum = 0;

  for (size_t row = threadIdx.x; row < block.n_rows; row += blockDim.x)
    sum += block.values[row * block.n_columns + blockIdx.x];
  sum = block_sum (sum);
  if (threadIdx.x == 0)
    sums[blockIdx.x] = sum;
}

template <typename... Parameters, typename... Arguments>
void
launch (const PltOperators *operators, size_t n_threads, void (*kernel) (Parameters...),
        Arguments... arguments)
{
  kernel<<<blocks_for (n_threads), DESCENT_BLOCK, 0, operators->arena.device->stream>>> (
      arguments...);
}

} // namespace

void *
plt_operator_take (PltOperators *operators, size_t n_rows, size_t n_columns, size_t item_bytes)
{
  return plt_cuda_arena_take (&operators->arena, n_rows, n_columns, item_bytes);
}

/* cuBLAS is column-major, and so is asked for the transpose of the product. */
void
plt_operator_multiply (PltOperators *operators, PltProduct product, PltOperand a, PltOperand b,
                       PltOperand result)
{
  const bool turns_a = product == PLT_A_TRANSPOSED_B, turns_b = product == PLT_A_B_TRANSPOSED;
  const real one = 1, zero = 0;

  if (operators->status == CUBLAS_STATUS_SUCCESS)
    operators->status = gemm (operators->arena.device->blas, turns_b ? CUBLAS_OP_T : CUBLAS_OP_N,
                              turns_a ? CUBLAS_OP_T : CUBLAS_OP_N, result.n_columns, result.n_rows,
                              turns_a ? a.n_rows : a.n_columns, &one, b.values, b.n_columns,
                              a.values, a.n_columns, &zero, result.values, result.n_columns);
}

void
plt_operator_unfold (PltOperators *operators, PltConvolutionWindow window, size_t n_images,
                     const real *sources, real *patches)
{
  const size_t n = n_images * plt_window_n_places (window) * plt_window_patch_size (window);

  launch (operators, n, unfold, window, n, sources, patches);
}

void
plt_operator_fold (PltOperators *operators, PltConvolutionWindow window, size_t n_images,
                   const real *patches, real *sources)
{
  const size_t n = n_images * plt_window_source_size (window);

  launch (operators, n, fold, window, n, patches, sources);
}

void
plt_operator_pool (PltOperators *operators, PltConvolutionWindow window, size_t n_images,
                   const real *sources, real *maps, int32_t *winners)
{
  const size_t n = n_images * plt_window_n_places (window) * window.channels;

  launch (operators, n, pool, window, n, sources, maps, winners);
}

void
plt_operator_unpool (PltOperators *operators, PltConvolutionWindow window, size_t n_images,
                     const real *map_errors, const int32_t *winners, real *source_errors)
{
  const size_t n = n_images * plt_window_source_size (window);

  launch (operators, n, unpool, window, n, map_errors, winners, source_errors);
}

void
plt_operator_activate (PltOperators *operators, PltActivator f, const real *biases,
                       PltOperand potentials, real *activities)
{
  launch (operators, potentials.n_rows * potentials.n_columns, activate, f, biases, potentials,
          activities);
}

void
plt_operator_scale_by_slopes (PltOperators *operators, PltActivator f, const real *potentials,
                              const real *activities, PltOperand errors)
{
  const size_t n = errors.n_rows * errors.n_columns;

  launch (operators, n, scale_by_slopes, f, n, potentials, activities, errors.values);
}

void
plt_operator_sum_rows (PltOperators *operators, PltOperand block, real *sums)
{
  const uint32_t n_threads = MIN (plt_divide_up (block.n_rows, WARP) * WARP, SUMMING_BLOCK);

  sum_rows<<<block.n_columns, n_threads, 0, operators->arena.device->stream>>> (block, sums);
}
