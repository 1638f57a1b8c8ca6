/* The loops and copies of a pass over every entry of X; exact.cu and tensor.cu supply the
 * arithmetic. A tile is a warp's rows of X against DEPTH rows of the other side, which come with
 * it as [DEPTH x width].
 *
 * A warp keeps some rows of its own side, and their sums, in registers for a whole chunk. X and the
 * other side pass by in shared memory, a tile at a time, fetched one step ahead in 16-byte copies
 * that are asynchronous where the card has them. Each warp has its own tile of X, and a block's
 * warps share that of the other side; so a short side just takes blocks of fewer warps. A tile lies
 * as X does, so the card needs no transpose.
 *
 * Neighbouring blocks take the same tiles for different starts, which then find them in the cache.
 */
#pragma once

#include "cuda/nmf/pass.cuh"

#include <type_traits>

namespace variant_nmf
{
namespace
{

/* Zeros arrive for a pack that is not @there. The rest of its line of memory is soon wanted too. */
__device__ __forceinline__ void
fetch_pack (void *to, const void *from, bool there)
{
#if __CUDA_ARCH__ >= 800
  asm volatile("cp.async.cg.shared.global.L2::128B [%0], [%1], 16, %2;"
               :
               : "r"(static_cast<uint32_t> (__cvta_generic_to_shared (to))), "l"(from),
                 "r"(there ? 16 : 0)
               : "memory");
#else
  *static_cast<Pack *> (to) = there ? *static_cast<const Pack *> (from) : Pack{};
#endif
}

/* Past this the block's tiles have arrived, and nobody still reads those before them. */
__device__ __forceinline__ void
await_tiles ()
{
#if __CUDA_ARCH__ >= 800
  asm volatile("cp.async.wait_all;" ::: "memory");
#endif
  __syncthreads ();
}

/* What a warp works on. */
struct Task
{
  uint32_t start, layer;
  size_t first_row;
  int32_t n_rows;
  bool rows_are_lines; /* Of X in memory, and so of its tiles. Otherwise they are its columns. */
};

/* A warp's @Rows rows against @Depth rows of the other side, which lie @OtherStride apart. Lines of
 * X are a pack longer than they need be, which spreads them over the banks. An @Entry of X is a
 * real or a code. */
template <int32_t Rows, int32_t Depth, int32_t Width, int32_t OtherStride, typename Entry = real>
struct Tile
{
  static constexpr bool IS_CODED = !std::is_same_v<Entry, real>;
  static constexpr int32_t X_PACK = PACK_BYTES / sizeof (Entry);
  static constexpr int32_t ROWS = Rows, DEPTH = Depth;
  static constexpr int32_t OTHER_ITEMS = Depth * OtherStride;
  static constexpr int32_t X_ITEMS = (Rows * Depth / X_PACK + MAX (Rows, Depth)) * PACK;

  real *other;
  Entry *x;

  static constexpr __host__ __device__ uint32_t count_items (uint32_t n_warps)
  {
    return OTHER_ITEMS + n_warps * X_ITEMS;
  }

  __device__ __forceinline__ explicit Tile (int32_t stage)
  {
    extern __shared__ Pack room[];

    other = room->items + stage * count_items (blockDim.x / WARP);
    x = reinterpret_cast<Entry *> (other + OTHER_ITEMS + threadIdx.x / WARP * X_ITEMS);
  }

  static __device__ __forceinline__ const Entry *source (const Pass &pass)
  {
    if constexpr (IS_CODED)
      return pass.codes;
    else
      return pass.x;
  }

  template <int32_t Lines, int32_t Length>
  __device__ __forceinline__ void fetch_lines (const Entry *from, size_t stride, int32_t n_lines,
                                               int32_t length) const
  {
    constexpr int32_t ACROSS = Length / X_PACK, DOWN = WARP / ACROSS;
    const int32_t item = threadIdx.x % ACROSS * X_PACK, first = threadIdx.x % WARP / ACROSS;
    const int32_t n_left = item < length ? n_lines - first : 0;
    Entry *to = x + first * (Length + X_PACK) + item;

    from += first * stride + item;
#pragma unroll
    for (int32_t line = 0; line < Lines; line += DOWN, from += DOWN * stride)
      if (Lines >= DOWN || first < Lines)
        fetch_pack (to + line * (Length + X_PACK), from, line < n_left);
  }

  /* Takes @depth of the other side's rows from @first on. Beyond them, a dense X is zeros. */
  template <bool MayBeSparse>
  __device__ __forceinline__ void fetch (const Pass &pass, const Task &task, size_t first,
                                         int32_t depth) const
  {
    const real *others = pass.other.of (task.start) + first * Width;
    const Entry *corner =
        source (pass) + task.first_row * pass.own_stride + first * pass.other_stride;

#pragma unroll 1
    for (uint32_t i = threadIdx.x * PACK; i < Depth * Width; i += blockDim.x * PACK)
      fetch_pack (other + i / Width * OtherStride + i % Width, others + i,
                  static_cast<int32_t> (i) < depth * Width);

    if constexpr (MayBeSparse)
      if (pass.x == nullptr)
        {
          for (int32_t row = threadIdx.x % WARP; row < task.n_rows; row += WARP)
            nmf_unpack_line (pass.lines, task.first_row + row, first, depth,
                             x + row * (Depth + X_PACK), 1);
          return;
        }
    if (task.rows_are_lines)
      fetch_lines<Rows, Depth> (corner, pass.own_stride, task.n_rows, depth);
    else
      fetch_lines<Depth, Rows> (corner, pass.other_stride, depth, task.n_rows);
  }

  /* Each of a warp's groups of lanes has @N rows, assigned so that its loads are wide either way.
   */
  template <int32_t N>
  static __device__ __forceinline__ int32_t row_of (const Task &task, int32_t group, int32_t r)
  {
    return task.rows_are_lines ? r * (Rows / N) + group : group * N + r;
  }

  /* Gives a group's rows of X at @Steps rows of the other side from @q on. */
  template <int32_t N, int32_t Steps>
  __device__ __forceinline__ void read (Entry (&entries)[Steps][N], const Task &task, int32_t group,
                                        int32_t q) const
  {
    if (task.rows_are_lines)
#pragma unroll
      for (int32_t r = 0; r < N; r++)
        {
          auto run = Run<Steps, Entry>::at (x + (r * (Rows / N) + group) * (Depth + X_PACK) + q);

#pragma unroll
          for (int32_t step = 0; step < Steps; step++)
            entries[step][r] = run[step];
        }
    else
#pragma unroll
      for (int32_t step = 0; step < Steps; step++)
        {
          auto run = Run<N, Entry>::at (x + (q + step) * (Rows + X_PACK) + group * N);

#pragma unroll
          for (int32_t r = 0; r < N; r++)
            entries[step][r] = run[r];
        }
  }
};

/* Nothing is missing from X and it is dense, so the zeros that pad a tile add nothing. */
__host__ __device__ constexpr bool
is_plain (Sum sum)
{
  return sum == Sum::PRODUCTS || sum == Sum::KL_NUMERATORS;
}

/* Every other layer sums the denominators, since registers cannot hold both sums. */
__host__ __device__ constexpr uint32_t
count_kinds (Sum sum)
{
  return sum == Sum::NUMERATORS_AND_DENOMINATORS ? 2 : 1;
}

template <Sum What>
__device__ __forceinline__ real *
find_sums (const Pass &pass, const Task &task, int32_t row)
{
  return (task.layer % count_kinds (What) == 0 ? pass.numerators : pass.denominators)
         + pass.sums_offset (task.start, blockIdx.y, task.first_row + row);
}

/* Replaces each entry of W H by what the pass sums: the weight of a row of the other side, or the
 * divergence. Entries from @n_steps on are padding. */
template <Sum What, int32_t N, int32_t Steps>
__device__ __forceinline__ void
weigh (const Pass &pass, const Task &task, real (&x)[Steps][N], real (&y)[Steps][N],
       int32_t n_steps)
{
  const auto replace = [&] (auto formula) {
#pragma unroll
    for (int32_t step = 0; step < Steps; step++)
#pragma unroll
      for (int32_t r = 0; r < N; r++)
        {
          const real term = formula (x[step][r], y[step][r]);

          y[step][r] =
              is_plain (What) ? term : (step < n_steps ? nmf_if_observed (x[step][r], term) : 0);
        }
  };
  const auto replace_as = [&] (NmfLoss loss) {
    if (What == Sum::DIVERGENCE)
      replace ([&] (real a, real b) { return nmf_divergence (loss, pass.beta, a, b); });
    else if (task.layer % count_kinds (What) == 0)
      replace ([&] (real a, real b) { return nmf_numerator_weight (loss, pass.beta, a, b); });
    else
      replace ([&] (real, real b) { return nmf_denominator_weight (loss, pass.beta, b); });
  };

  if (What == Sum::KL_NUMERATORS || pass.loss == NMF_KULLBACK_LEIBLER)
    replace_as (NMF_KULLBACK_LEIBLER);
  else if (pass.loss == NMF_FROBENIUS)
    replace_as (NMF_FROBENIUS);
  else
    replace_as (pass.loss);
}

/* @Rows is what a thread keeps in registers, with the arithmetic on it. */
template <typename Rows>
__global__ void
__launch_bounds__ (PASS_THREADS, Rows::MIN_BLOCKS)
    contract_tiles (const Pass pass, const Report *reports)
{
  using T = typename Rows::Tile;
  constexpr bool MAY_BE_SPARSE = !is_plain (Rows::WHAT);
  const uint32_t n_alike = pass.n_starts * pass.n_layers, row_block = blockIdx.x / n_alike;
  const size_t first_row = (size_t{ row_block } * blockDim.x + threadIdx.x) / WARP * T::ROWS;
  const Task task = { blockIdx.x % n_alike / pass.n_layers, blockIdx.x % pass.n_layers, first_row,
                      static_cast<int32_t> (
                          MIN (pass.own.length - MIN (first_row, pass.own.length), T::ROWS)),
                      pass.own_stride != 1 };

  if (has_halted (reports, task.start))
    return;

  const size_t begin = blockIdx.y * pass.chunk_length;
  const int32_t length = MIN (pass.chunk_length, pass.other.length - begin);
  Rows rows = {};

  T (0).template fetch<MAY_BE_SPARSE> (pass, task, begin, min (length, T::DEPTH));
  rows.load (pass, task);
  for (int32_t done = 0, stage = 0; done < length; done += T::DEPTH, stage ^= 1)
    {
      const int32_t left = length - done;

      await_tiles ();
      if (left > T::DEPTH)
        T (stage ^ 1).template fetch<MAY_BE_SPARSE> (pass, task, begin + done + T::DEPTH,
                                                     min (left - T::DEPTH, T::DEPTH));
      if (task.n_rows > 0)
        rows.add (pass, task, T (stage), min (left, T::DEPTH));
    }

  if constexpr (Rows::WHAT == Sum::DIVERGENCE)
    pass.divergences.store (task.start, size_t{ blockIdx.y } * pass.n_row_blocks + row_block,
                            rows.divergence);
  else
    rows.store (pass, task);
}

/* Blocks run in waves, and a last wave that is nearly empty takes as long as a full one. So try
 * each number of chunks, counting time in rows of the other side. */
void
choose_chunks (Pass *pass, size_t wave, size_t depth)
{
  constexpr size_t MAX_CHUNKS = 512, BLOCK_START_COST = 48, CHUNK_SUM_COST = 1;
  size_t best_cost = SIZE_MAX;

  for (size_t n = 1; n <= MAX_CHUNKS; n++)
    {
      const size_t length = plt_divide_up (pass->other.length, n * depth) * depth;
      const size_t n_chunks = plt_divide_up (pass->other.length, length);
      const size_t n_waves = plt_divide_up (pass->grid.x * n_chunks, wave);
      const size_t cost = n_waves * (length + BLOCK_START_COST) + n_chunks * CHUNK_SUM_COST;

      if (cost < best_cost)
        {
          best_cost = cost;
          pass->grid.y = pass->n_chunks = n_chunks;
          pass->chunk_length = length;
        }
    }
}

/* Leaves the chunks as they are. */
template <typename Rows>
bool
assign_kernel (Pass *pass, GError **error)
{
  using T = typename Rows::Tile;
  constexpr uint32_t MOST_SHARED_BYTES = 2 * T::count_items (PASS_WARPS) * sizeof (real);
  const size_t n_tasks = plt_divide_up (pass->own.length, T::ROWS);
  const uint32_t n_warps = MIN (n_tasks, PASS_WARPS);

  static_assert (MOST_SHARED_BYTES < Rows::SHARED_BYTES_ON_ANY_CARD);
  pass->kernel = contract_tiles<Rows>;
  pass->n_threads = n_warps * WARP;
  pass->shared_bytes = 2 * T::count_items (n_warps) * sizeof (real);
  pass->n_layers = count_kinds (Rows::WHAT) * Rows::N_SLABS;
  pass->n_row_blocks = plt_divide_up (n_tasks, n_warps);
  pass->grid = dim3 (pass->n_row_blocks * pass->n_starts * pass->n_layers, pass->n_chunks);
  return plt_cuda_ok (cudaFuncSetAttribute (pass->kernel,
                                            cudaFuncAttributeMaxDynamicSharedMemorySize,
                                            MOST_SHARED_BYTES),
                      error);
}

template <typename Rows>
bool
plan_tiles (const PltCudaDevice *device, Pass *pass, GError **error)
{
  int per_multiprocessor = 0;

  if (!assign_kernel<Rows> (pass, error)
      || !plt_cuda_ok (cudaOccupancyMaxActiveBlocksPerMultiprocessor (
                           &per_multiprocessor, pass->kernel, pass->n_threads, pass->shared_bytes),
                       error))
    return false;
  choose_chunks (pass, MAX (per_multiprocessor, 1) * device->n_multiprocessors, Rows::Tile::DEPTH);
  return true;
}

/* Calls @function with @sum as a constant. */
template <typename Function>
bool
for_sum (Sum sum, Function function)
{
  if (sum == Sum::PRODUCTS)
    return function (std::integral_constant<Sum, Sum::PRODUCTS>{});
  if (sum == Sum::KL_NUMERATORS)
    return function (std::integral_constant<Sum, Sum::KL_NUMERATORS>{});
  if (sum == Sum::DIVERGENCE)
    return function (std::integral_constant<Sum, Sum::DIVERGENCE>{});
  return function (std::integral_constant<Sum, Sum::NUMERATORS_AND_DENOMINATORS>{});
}

} // namespace
} // namespace variant_nmf
