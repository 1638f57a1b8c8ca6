/* A thread keeps two rows of its own side, and their sums, in registers for a whole chunk. The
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
#include "cuda/nmf/contract.cuh"
#include "cuda/reduce.cuh"

#include <cuda_pipeline_primitives.h>

namespace
{

constexpr int32_t THREADS = 128;
constexpr int32_t ROWS_PER_THREAD = 2;
constexpr int32_t MAX_SLICE = 128 / sizeof (real);
constexpr int32_t MAX_DEPTH = 64 / sizeof (real);
constexpr int32_t MAX_TILE_OF_OTHER = 16384 / sizeof (real);

/* The widest load. */
constexpr int32_t PACK = 16 / sizeof (real);
struct alignas (16) Pack
{
  real items[PACK];
};

template <int32_t Width> struct Tile
{
  static constexpr int32_t SLICE = MIN (Width, MAX_SLICE); /* Components that a thread holds. */
  static constexpr int32_t GROUP = Width / SLICE;          /* Lanes that share a row. */
  static constexpr int32_t N_GROUPS = THREADS / GROUP;
  static constexpr int32_t ROWS = N_GROUPS * ROWS_PER_THREAD;
  static constexpr int32_t DEPTH = MIN (MAX_DEPTH, MAX_TILE_OF_OTHER / Width);
  static constexpr int32_t X_STRIDE = ROWS + 2; /* Spreads transposing writes over the banks. */

  Pack other[DEPTH * Width / PACK];
  real x[DEPTH * X_STRIDE];
};

/* A thread's part of a row. The lanes of a group take turns by packs, and so never share a bank. */
template <int32_t Width> struct Slice
{
  static constexpr int32_t SIZE = Tile<Width>::SLICE, GROUP = Tile<Width>::GROUP;

  Pack packs[SIZE / PACK];

  __device__ __forceinline__ real &operator[] (int32_t k)
  {
    return packs[k / PACK].items[k % PACK];
  }

  __device__ __forceinline__ void load (const void *rows, size_t row)
  {
    const Pack *from = static_cast<const Pack *> (rows) + row * (Width / PACK);

#pragma unroll
    for (int32_t i = 0; i < SIZE / PACK; i++)
      packs[i] = from[i * GROUP + threadIdx.x % GROUP];
  }

  __device__ __forceinline__ void store (real *rows, size_t row) const
  {
    Pack *to = reinterpret_cast<Pack *> (rows) + row * (Width / PACK);

#pragma unroll
    for (int32_t i = 0; i < SIZE / PACK; i++)
      to[i * GROUP + threadIdx.x % GROUP] = packs[i];
  }
};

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
template <int32_t Width>
__device__ __forceinline__ void
fetch_tile (Tile<Width> &tile, const NmfPass &pass, int32_t n_rows, size_t first, int32_t depth)
{
  using T = Tile<Width>;
  const Pack *other = reinterpret_cast<const Pack *> (pass.other + first * Width);
  const real *x =
      pass.x + size_t{ blockIdx.x } * T::ROWS * pass.own_stride + first * pass.other_stride;

  for (int32_t i = threadIdx.x; i < depth * (Width / PACK); i += THREADS)
    __pipeline_memcpy_async (&tile.other[i], &other[i], sizeof (Pack));

  if (pass.own_stride == 1)
    fetch_lines<T::DEPTH, T::ROWS, T::X_STRIDE, 1> (tile.x, x, pass.other_stride, depth, n_rows);
  else
    fetch_lines<T::ROWS, T::DEPTH, 1, T::X_STRIDE> (tile.x, x, pass.own_stride, n_rows, depth);
  __pipeline_commit ();
}

/* An entry of W H. Two running sums halve the wait for each multiply-add's result. */
template <int32_t Width>
__device__ __forceinline__ real
fitted_entry (Slice<Width> &own, Slice<Width> &other)
{
  real even = own[0] * other[0], odd = own[1] * other[1];

#pragma unroll
  for (int32_t k = 2; k < Slice<Width>::SIZE; k += 2)
    {
      even += own[k] * other[k];
      odd += own[k + 1] * other[k + 1];
    }
  return lanes_sum<Slice<Width>::GROUP> (even + odd);
}

/* The grid's second layer sums the denominators, since registers cannot hold both sums. */
template <NmfSum Sum>
__device__ __forceinline__ real
weigh (const NmfPass &pass, real x, real y)
{
  if (Sum == NmfSum::KL_NUMERATORS)
    return nmf_numerator_weight (NMF_KULLBACK_LEIBLER, 1, x, y);
  return blockIdx.z == 0 ? nmf_numerator_weight (pass.loss, pass.beta, x, y)
                         : nmf_denominator_weight (pass.loss, pass.beta, y);
}

/* What a thread keeps in registers. Rows beyond the side's end repeat the block's last one, so
 * that whole warps go through every shuffle and barrier; their results are dropped. */
template <NmfSum Sum, int32_t Width> struct Rows
{
  using T = Tile<Width>;

  int32_t index[ROWS_PER_THREAD]; /* In the block. */
  Slice<Width> own[ROWS_PER_THREAD], sums[ROWS_PER_THREAD];
  double divergences[ROWS_PER_THREAD];

  static __device__ __forceinline__ int32_t nominal_index (int32_t r)
  {
    return r * T::N_GROUPS + threadIdx.x / T::GROUP;
  }

  __device__ __forceinline__ void load (const NmfPass &pass, int32_t n_rows)
  {
#pragma unroll
    for (int32_t r = 0; r < ROWS_PER_THREAD; r++)
      {
        index[r] = min (nominal_index (r), n_rows - 1);
        own[r].load (pass.own, size_t{ blockIdx.x } * T::ROWS + index[r]);
      }
  }

  __device__ __forceinline__ void add (const NmfPass &pass, const T &tile, int32_t q)
  {
    Slice<Width> other;

    other.load (tile.other, q);
#pragma unroll
    for (int32_t r = 0; r < ROWS_PER_THREAD; r++)
      {
        const real x = tile.x[q * T::X_STRIDE + index[r]];
        const real y = fitted_entry (own[r], other);

        if constexpr (Sum == NmfSum::DIVERGENCE)
          divergences[r] += nmf_divergence (pass.loss, pass.beta, x, y);
        else
          {
            const real weight = weigh<Sum> (pass, x, y);

#pragma unroll
            for (int32_t k = 0; k < T::SLICE; k++)
              sums[r][k] += weight * other[k];
          }
      }
  }

  __device__ __forceinline__ void store_sums (const NmfPass &pass, int32_t n_rows) const
  {
    real *to = blockIdx.z == 0 ? pass.numerators : pass.denominators;
    const size_t first = blockIdx.y * pass.own_length + size_t{ blockIdx.x } * T::ROWS;

#pragma unroll
    for (int32_t r = 0; r < ROWS_PER_THREAD; r++)
      if (nominal_index (r) < n_rows)
        sums[r].store (to, first + index[r]);
  }

  __device__ __forceinline__ void store_divergence (const NmfPass &pass, int32_t n_rows) const
  {
    double sum = 0;

#pragma unroll
    for (int32_t r = 0; r < ROWS_PER_THREAD; r++)
      if (nominal_index (r) < n_rows && threadIdx.x % T::GROUP == 0)
        sum += divergences[r];
    sum = block_sum (sum);
    if (threadIdx.x == 0)
      pass.divergences[size_t{ blockIdx.y } * gridDim.x + blockIdx.x] = sum;
  }
};

/* The grid is row blocks x chunks x layers. */
template <NmfSum Sum, int32_t Width>
__global__ void
__launch_bounds__ (THREADS, 2) contract (const NmfPass pass, const NmfProgress *progress)
{
  using T = Tile<Width>;
  constexpr int32_t UNROLLED = Sum == NmfSum::KL_NUMERATORS ? 4 : 1;
  __shared__ T tiles[2];

  if (nmf_has_halted (progress))
    return;

  const int32_t n_rows = MIN (pass.own_length - size_t{ blockIdx.x } * T::ROWS, T::ROWS);
  const size_t begin = blockIdx.y * pass.chunk_length;
  const int32_t length = MIN (pass.chunk_length, pass.other_length - begin);
  Rows<Sum, Width> rows = {};

  fetch_tile (tiles[0], pass, n_rows, begin, min (length, T::DEPTH));
  rows.load (pass, n_rows);
  for (int32_t done = 0, stage = 0; done < length; done += T::DEPTH, stage ^= 1)
    {
      const int32_t left = length - done;

      /* Past this barrier the tile has arrived, and nobody still reads the one before it. */
      __pipeline_wait_prior (0);
      __syncthreads ();
      if (left > T::DEPTH)
        fetch_tile (tiles[stage ^ 1], pass, n_rows, begin + done + T::DEPTH,
                    min (left - T::DEPTH, T::DEPTH));

#pragma unroll UNROLLED
      for (int32_t q = 0; q < min (left, T::DEPTH); q++)
        rows.add (pass, tiles[stage], q);
    }

  if constexpr (Sum == NmfSum::DIVERGENCE)
    rows.store_divergence (pass, n_rows);
  else
    rows.store_sums (pass, n_rows);
}

struct Kernel
{
  void (*function) (NmfPass, const NmfProgress *);
  size_t rows, depth;
};

template <int32_t Width = NMF_MIN_WIDTH>
Kernel
find_kernel (const NmfPass &pass)
{
  if constexpr (Width < PLT_NMF_MAX_RANK)
    if (pass.width > Width)
      return find_kernel<2 * Width> (pass);

  Kernel kernel = { contract<NmfSum::DIVERGENCE, Width>, Tile<Width>::ROWS, Tile<Width>::DEPTH };
  if (pass.sum == NmfSum::KL_NUMERATORS)
    kernel.function = contract<NmfSum::KL_NUMERATORS, Width>;
  else if (pass.sum == NmfSum::NUMERATORS_AND_DENOMINATORS)
    kernel.function = contract<NmfSum::NUMERATORS_AND_DENOMINATORS, Width>;
  return kernel;
}

uint32_t
count_layers (const NmfPass &pass)
{
  return pass.sum == NmfSum::NUMERATORS_AND_DENOMINATORS ? 2 : 1;
}

} // namespace

/* Blocks run in waves, and a last wave that is nearly empty takes as long as a full one. So try
 * each number of chunks, counting time in rows of the other side. */
bool
plt_nmf_plan_pass (const PltCudaDevice *device, NmfPass *pass, GError **error)
{
  constexpr size_t MAX_CHUNKS = 512, BLOCK_START_COST = 32, CHUNK_SUM_COST = 1;
  const Kernel kernel = find_kernel (*pass);
  int per_multiprocessor = 0;
  size_t best_cost = SIZE_MAX;

  if (!plt_cuda_ok (cudaOccupancyMaxActiveBlocksPerMultiprocessor (&per_multiprocessor,
                                                                   kernel.function, THREADS, 0),
                    error))
    return false;

  const size_t wave = MAX (per_multiprocessor, 1) * device->n_multiprocessors;
  pass->n_row_blocks = plt_divide_up (pass->own_length, kernel.rows);
  for (size_t n = 1; n <= MAX_CHUNKS; n++)
    {
      const size_t length = plt_divide_up (pass->other_length, n * kernel.depth) * kernel.depth;
      const size_t n_chunks = plt_divide_up (pass->other_length, length);
      const size_t n_waves =
          plt_divide_up (pass->n_row_blocks * n_chunks * count_layers (*pass), wave);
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

void
plt_nmf_launch_pass (const PltCudaDevice *device, const NmfPass &pass, const NmfProgress *progress)
{
  const dim3 grid (pass.n_row_blocks, pass.n_chunks, count_layers (pass));

  find_kernel (pass).function<<<grid, THREADS, 0, device->stream>>> (pass, progress);
}
