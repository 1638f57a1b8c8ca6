/* The passes over every entry of X.
 *
 * A thread keeps two rows of its own side, and their sums, in registers for a whole chunk. The
 * other side's rows pass by in shared memory. Each is read once, as a broadcast, and used four
 * times: to form two entries of W H and, once they are divided into X, to add to both sums. At rank
 * 32 that is 128 multiply-adds for 10 loads, and nothing is exchanged between threads.
 *
 * A row too wide for one thread's registers is sliced among a group of lanes, which add up their
 * parts of W H by shuffles.
 *
 * Tiles of X and of the other side are fetched one step ahead, by asynchronous copies where the
 * card has them. X is copied item by item, which transposes it for W at no further cost, so that
 * the card holds it only once. */
#include "cuda/nmf/slice.cuh"

#include <cuda_pipeline_primitives.h>

namespace variant_nmf
{
namespace
{

constexpr int32_t THREADS = PASS_THREADS;
constexpr int32_t ROWS_PER_THREAD = 2;
constexpr int32_t MAX_SLICE = 128 / sizeof (real);
constexpr int32_t MAX_DEPTH = 64 / sizeof (real);
constexpr int32_t MAX_TILE_OF_OTHER = 16384 / sizeof (real);

template <int32_t Width> struct Tile
{
  static constexpr int32_t GROUP = MAX (Width / MAX_SLICE, 1); /* Lanes that share a row. */
  static constexpr int32_t N_GROUPS = THREADS / GROUP;
  static constexpr int32_t ROWS = N_GROUPS * ROWS_PER_THREAD;
  static constexpr int32_t DEPTH = MIN (MAX_DEPTH, MAX_TILE_OF_OTHER / Width);
  static constexpr int32_t X_STRIDE = ROWS + 2; /* Spreads transposing writes over the banks. */

  Pack other[DEPTH * Width / PACK];
  real x[DEPTH * X_STRIDE];
};

/* A second layer of the grid sums the denominators, since registers cannot hold both sums. */
__host__ __device__ constexpr uint32_t
count_layers (Sum sum)
{
  return sum == Sum::NUMERATORS_AND_DENOMINATORS ? 2 : 1;
}

/* Copies @n_lines lines of @length neighbours in X. They land @LineStep and @ItemStep apart. */
template <int32_t MaxLines, int32_t MaxLength, int32_t LineStep, int32_t ItemStep>
__device__ __forceinline__ void
fetch_lines (real *to, const real *from, size_t stride, int32_t n_lines, int32_t length)
{
  constexpr int32_t ACROSS = MIN (MaxLength, THREADS), DOWN = THREADS / ACROSS;
  const int32_t first_item = threadIdx.x % ACROSS, first_line = threadIdx.x / ACROSS;

  to += first_line * LineStep + first_item * ItemStep;
  from += first_line * stride + first_item;
#pragma unroll
  for (int32_t line = 0; line < MaxLines; line += DOWN, from += DOWN * stride)
#pragma unroll
    for (int32_t item = 0; item < MaxLength; item += ACROSS)
      if (line < n_lines - first_line && item < length - first_item)
        __pipeline_memcpy_async (to + line * LineStep + item * ItemStep, from + item,
                                 sizeof (real));
}

/* Starts to fill @tile with the block's @n_rows rows and @depth of the other side's from @first. */
template <Sum What, int32_t Width>
__device__ __forceinline__ void
fetch_tile (Tile<Width> &tile, const Pass &pass, int32_t n_rows, size_t first, int32_t depth)
{
  using T = Tile<Width>;
  const real *others = pass.other.of (blockIdx.z / count_layers (What));
  const Pack *other = reinterpret_cast<const Pack *> (others + first * Width);
  const size_t first_row = size_t{ blockIdx.x } * T::ROWS;
  const size_t corner = first_row * pass.own_stride + first * pass.other_stride;

  for (int32_t i = threadIdx.x; i < depth * (Width / PACK); i += THREADS)
    __pipeline_memcpy_async (&tile.other[i], &other[i], sizeof (Pack));

  if (What != Sum::KL_NUMERATORS && pass.x == nullptr)
    for (int32_t row = threadIdx.x; row < n_rows; row += THREADS)
      nmf_unpack_line (pass.lines, first_row + row, first, depth, tile.x + row, T::X_STRIDE);
  else if (pass.own_stride == 1)
    fetch_lines<T::DEPTH, T::ROWS, T::X_STRIDE, 1> (tile.x, pass.x + corner, pass.other_stride,
                                                    depth, n_rows);
  else
    fetch_lines<T::ROWS, T::DEPTH, 1, T::X_STRIDE> (tile.x, pass.x + corner, pass.own_stride,
                                                    n_rows, depth);
  __pipeline_commit ();
}

template <Sum What>
__device__ __forceinline__ real
weigh (const Pass &pass, real x, real y)
{
  if (What == Sum::KL_NUMERATORS)
    return nmf_numerator_weight (NMF_KULLBACK_LEIBLER, 1, x, y);
  return nmf_if_observed (x, blockIdx.z % 2 == 0
                                 ? nmf_numerator_weight (pass.loss, pass.beta, x, y)
                                 : nmf_denominator_weight (pass.loss, pass.beta, y));
}

/* What a thread keeps in registers. Rows beyond the side's end repeat the block's last one, so
 * that whole warps go through every shuffle and barrier; their results are dropped. */
template <Sum What, int32_t Width> struct Rows
{
  using T = Tile<Width>;

  int32_t index[ROWS_PER_THREAD]; /* In the block. */
  Slice<Width, T::GROUP> own[ROWS_PER_THREAD], sums[ROWS_PER_THREAD];
  double divergences[ROWS_PER_THREAD];

  static __device__ __forceinline__ int32_t nominal_index (int32_t r)
  {
    return r * T::N_GROUPS + threadIdx.x / T::GROUP;
  }

  __device__ __forceinline__ void load (const real *factor, int32_t n_rows)
  {
#pragma unroll
    for (int32_t r = 0; r < ROWS_PER_THREAD; r++)
      {
        index[r] = min (nominal_index (r), n_rows - 1);
        own[r].load (factor, size_t{ blockIdx.x } * T::ROWS + index[r]);
      }
  }

  __device__ __forceinline__ void add (const Pass &pass, const T &tile, int32_t q)
  {
    Slice<Width, T::GROUP> other;

    other.load (tile.other, q);
#pragma unroll
    for (int32_t r = 0; r < ROWS_PER_THREAD; r++)
      {
        const real x = tile.x[q * T::X_STRIDE + index[r]];
        const real y = own[r].dot (other);

        if constexpr (What == Sum::DIVERGENCE)
          divergences[r] += nmf_if_observed (x, nmf_divergence (pass.loss, pass.beta, x, y));
        else
          sums[r].add (weigh<What> (pass, x, y), other);
      }
  }

  __device__ __forceinline__ void store_sums (const Pass &pass, uint32_t start,
                                              int32_t n_rows) const
  {
    real *to = blockIdx.z % count_layers (What) == 0 ? pass.numerators : pass.denominators;
    const size_t first = chunk_index (start) * pass.own.length + size_t{ blockIdx.x } * T::ROWS;

#pragma unroll
    for (int32_t r = 0; r < ROWS_PER_THREAD; r++)
      if (nominal_index (r) < n_rows)
        sums[r].store (to, first + index[r]);
  }

  __device__ __forceinline__ double divergence (int32_t n_rows) const
  {
    double sum = 0;

#pragma unroll
    for (int32_t r = 0; r < ROWS_PER_THREAD; r++)
      if (nominal_index (r) < n_rows && threadIdx.x % T::GROUP == 0)
        sum += divergences[r];
    return sum;
  }
};

template <Sum What, int32_t Width>
__global__ void
__launch_bounds__ (THREADS, 2) contract_tiles (const Pass pass, const Report *reports)
{
  using T = Tile<Width>;
  constexpr int32_t UNROLLED = What == Sum::KL_NUMERATORS ? 4 : 1;
  const uint32_t start = blockIdx.z / count_layers (What);
  __shared__ T tiles[2];

  if (has_halted (reports, start))
    return;

  const int32_t n_rows = MIN (pass.own.length - size_t{ blockIdx.x } * T::ROWS, T::ROWS);
  const size_t begin = blockIdx.y * pass.chunk_length;
  const int32_t length = MIN (pass.chunk_length, pass.other.length - begin);
  Rows<What, Width> rows = {};

  fetch_tile<What> (tiles[0], pass, n_rows, begin, min (length, T::DEPTH));
  rows.load (pass.own.of (start), n_rows);
  for (int32_t done = 0, stage = 0; done < length; done += T::DEPTH, stage ^= 1)
    {
      const int32_t left = length - done;

      /* Past this barrier the tile has arrived, and nobody still reads the one before it. */
      __pipeline_wait_prior (0);
      __syncthreads ();
      if (left > T::DEPTH)
        fetch_tile<What> (tiles[stage ^ 1], pass, n_rows, begin + done + T::DEPTH,
                          min (left - T::DEPTH, T::DEPTH));

#pragma unroll UNROLLED
      for (int32_t q = 0; q < min (left, T::DEPTH); q++)
        rows.add (pass, tiles[stage], q);
    }

  if constexpr (What == Sum::DIVERGENCE)
    store_divergence (pass, start, rows.divergence (n_rows));
  else
    rows.store_sums (pass, start, n_rows);
}

struct Shape
{
  size_t rows, depth;
};

template <int32_t Width = MIN_WIDTH>
Shape
pick_kernel (Pass *pass)
{
  if constexpr (Width < PLT_NMF_MAX_RANK)
    if (pass->own.width > Width)
      return pick_kernel<2 * Width> (pass);

  if (pass->sum == Sum::KL_NUMERATORS)
    pass->kernel = contract_tiles<Sum::KL_NUMERATORS, Width>;
  else if (pass->sum == Sum::NUMERATORS_AND_DENOMINATORS)
    pass->kernel = contract_tiles<Sum::NUMERATORS_AND_DENOMINATORS, Width>;
  else
    pass->kernel = contract_tiles<Sum::DIVERGENCE, Width>;
  return { Tile<Width>::ROWS, Tile<Width>::DEPTH };
}

} // namespace

/* Blocks run in waves, and a last wave that is nearly empty takes as long as a full one. So try
 * each number of chunks, counting time in rows of the other side. */
bool
plan_tiles (const PltCudaDevice *device, Pass *pass, GError **error)
{
  constexpr size_t MAX_CHUNKS = 512, BLOCK_START_COST = 32, CHUNK_SUM_COST = 1;
  const Shape shape = pick_kernel (pass);
  int per_multiprocessor = 0;
  size_t best_cost = SIZE_MAX;

  if (!plt_cuda_ok (cudaOccupancyMaxActiveBlocksPerMultiprocessor (&per_multiprocessor,
                                                                   pass->kernel, THREADS, 0),
                    error))
    return false;

  const size_t wave = MAX (per_multiprocessor, 1) * device->n_multiprocessors;
  pass->n_layers = count_layers (pass->sum);
  pass->n_row_blocks = plt_divide_up (pass->own.length, shape.rows);
  for (size_t n = 1; n <= MAX_CHUNKS; n++)
    {
      const size_t length = plt_divide_up (pass->other.length, n * shape.depth) * shape.depth;
      const size_t n_chunks = plt_divide_up (pass->other.length, length);
      const size_t n_waves =
          plt_divide_up (pass->n_row_blocks * n_chunks * pass->n_layers * pass->n_starts, wave);
      const size_t cost = n_waves * (length + BLOCK_START_COST) + n_chunks * CHUNK_SUM_COST;

      if (cost < best_cost)
        {
          best_cost = cost;
          pass->n_chunks = n_chunks;
          pass->chunk_length = length;
        }
    }
  return true;
}

} // namespace variant_nmf
