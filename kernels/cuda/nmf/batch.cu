/* The numerators of the KL loss for a batch of starts at a low rank, as a survey has them. There a
 * pass of exact.cu waits for X and for shared memory, not for its arithmetic.
 *
 * A block takes 96 rows of the own side for four starts, one to each warp, so that a tile of X
 * [96 x DEPTH] serves four. A thread keeps three rows [rank] and their sums. If one block meets
 * all of the other side, the sums never leave its registers: it takes the step itself. */
#include "cuda/nmf/tiles.cuh"

namespace variant_nmf
{
namespace
{

constexpr int32_t N = 3, ROWS = N * WARP, DEPTH = 16, BLOCKS_AT_ONCE = 4;

/* X lies as it does in memory. Lines of the own side are a pack apart, to spread over the banks. */
template <int32_t Width> struct alignas (PACK_BYTES) Stage
{
  real x[ROWS * (DEPTH + PACK)];
  real others[PASS_WARPS][DEPTH * Width];

  __device__ __forceinline__ void fetch (const Pass &pass, const Task &task, bool is_busy,
                                         size_t first, int32_t depth)
  {
    const real *corner = pass.x + task.first_row * pass.own_stride + first * pass.other_stride;

#pragma unroll
    for (uint32_t done = 0; done < ROWS * DEPTH; done += PASS_THREADS * PACK)
      {
        const uint32_t i = done + threadIdx.x * PACK;
        const int32_t row = task.rows_are_lines ? i / DEPTH : i % ROWS;
        const int32_t q = task.rows_are_lines ? i % DEPTH : i / ROWS;

        fetch_pack (x + i + (task.rows_are_lines ? row * PACK : 0),
                    corner + row * pass.own_stride + q * pass.other_stride,
                    row < task.n_rows && q < depth);
      }
    if (!is_busy)
      return;
#pragma unroll
    for (int32_t done = 0; done < DEPTH * Width; done += WARP * PACK)
      {
        const int32_t i = done + threadIdx.x % WARP * PACK;

        fetch_pack (others[threadIdx.x / WARP] + i, pass.other.of (task.start) + first * Width + i,
                    i < depth * Width);
      }
  }

  /* Gives the thread's rows of X at a pack of the other side's rows from @q on. */
  template <bool RowsAreLines>
  __device__ __forceinline__ void read (Pack (&entries)[N], int32_t q) const
  {
    const int32_t lane = threadIdx.x % WARP;

    if constexpr (RowsAreLines)
      {
#pragma unroll
        for (int32_t r = 0; r < N; r++)
          entries[r] = Pack::at (x + (r * WARP + lane) * (DEPTH + PACK) + q);
      }
    else
      {
#pragma unroll
        for (int32_t i = 0; i < N * PACK; i++)
          entries[i % N][i / N] = x[(q + i / N) * ROWS + i % N * WARP + lane];
      }
  }
};

/* The first @Used components of a row. */
template <int32_t Used> struct Row
{
  static constexpr int32_t N_PACKS = plt_divide_up (Used, PACK);

  Pack packs[N_PACKS];

  __device__ __forceinline__ real &operator[] (int32_t k) { return packs[k / PACK][k % PACK]; }

  __device__ __forceinline__ void load (const real *from)
  {
#pragma unroll
    for (int32_t i = 0; i < N_PACKS; i++)
      packs[i] = Pack::at (from + i * PACK);
  }

  __device__ __forceinline__ void store (real *to) const
  {
#pragma unroll
    for (int32_t i = 0; i < N_PACKS; i++)
      Pack::at (to + i * PACK) = packs[i];
  }
};

template <int32_t Width, int32_t Used> struct Rows
{
  Row<Used> own[N], sums[N];
  double other_sum; /* Of the component lane % Width, over some rows of the other side. */

  static __device__ __forceinline__ int32_t row (int32_t r)
  {
    return r * WARP + threadIdx.x % WARP;
  }

  __device__ __forceinline__ void load (const Pass &pass, const Task &task)
  {
#pragma unroll
    for (int32_t r = 0; r < N; r++)
      if (row (r) < task.n_rows)
        own[r].load (pass.own.of (task.start) + (task.first_row + row (r)) * Width);
  }

  template <bool RowsAreLines> __device__ __forceinline__ void add (const Stage<Width> &stage)
  {
    const real *others = stage.others[threadIdx.x / WARP];
    real sum = 0;

#pragma unroll 2
    for (int32_t q = 0; q < DEPTH; q += PACK)
      {
        Pack x[N];

        stage.template read<RowsAreLines> (x, q);
#pragma unroll
        for (int32_t step = 0; step < PACK; step++)
          {
            Row<Used> other;

            other.load (others + (q + step) * Width);
#pragma unroll
            for (int32_t r = 0; r < N; r++)
              {
                real y = own[r][0] * other[0];

#pragma unroll
                for (int32_t k = 1; k < Used; k++)
                  y += own[r][k] * other[k];

                const real weight = nmf_numerator_weight (NMF_KULLBACK_LEIBLER, 1, x[r][step], y);
#pragma unroll
                for (int32_t k = 0; k < Used; k++)
                  sums[r][k] += weight * other[k];
              }
          }
      }
#pragma unroll
    for (int32_t i = 0; i < DEPTH * Width; i += WARP)
      sum += others[i + threadIdx.x % WARP];
    other_sum += sum;
  }

  __device__ __forceinline__ void gather_other_sums ()
  {
#pragma unroll
    for (int32_t distance = Width; distance < WARP; distance *= 2)
      other_sum += __shfl_xor_sync (~0u, other_sum, distance);
  }

  /* Replaces the sums by the stepped rows. */
  __device__ __forceinline__ void step (const Pass &pass)
  {
#pragma unroll
    for (int32_t k = 0; k < Used; k++)
      {
        const real below = __shfl_sync (~0u, static_cast<real> (other_sum), k);

#pragma unroll
        for (int32_t r = 0; r < N; r++)
          sums[r][k] = nmf_multiplicative_step (pass.rule, true, own[r][k], sums[r][k], below);
      }
  }

  __device__ __forceinline__ void store (const Pass &pass, const Task &task) const
  {
    real *first = pass.takes_step ? pass.own.of (task.start) + task.first_row * Width
                                  : find_sums<Sum::KL_NUMERATORS> (pass, task, 0);

#pragma unroll
    for (int32_t r = 0; r < N; r++)
      if (row (r) < task.n_rows)
        sums[r].store (first + row (r) * Width);
  }
};

template <int32_t Width, int32_t Used>
__global__ void
__launch_bounds__ (PASS_THREADS, BLOCKS_AT_ONCE - (Used > 12))
    contract_batch (const Pass pass, const Report *reports)
{
  __shared__ Stage<Width> stages[2];
  const uint32_t n_groups = plt_divide_up (pass.n_starts, PASS_WARPS);
  const size_t first_row = size_t{ blockIdx.x / n_groups } * ROWS;
  const Task task = { blockIdx.x % n_groups * PASS_WARPS + threadIdx.x / WARP, 0, first_row,
                      static_cast<int32_t> (MIN (pass.own.length - first_row, ROWS)),
                      pass.own_stride != 1 };
  const bool is_busy = task.start < pass.n_starts && !has_halted (reports, task.start);

  if (!__syncthreads_or (is_busy))
    return;

  const size_t begin = blockIdx.y * pass.chunk_length;
  const int32_t length = MIN (pass.chunk_length, pass.other.length - begin);
  Rows<Width, Used> rows = {};

  stages[0].fetch (pass, task, is_busy, begin, min (length, DEPTH));
  if (is_busy)
    rows.load (pass, task);
  for (int32_t done = 0, stage = 0; done < length; done += DEPTH, stage ^= 1)
    {
      const int32_t left = length - done - DEPTH;

      await_tiles ();
      if (left > 0)
        stages[stage ^ 1].fetch (pass, task, is_busy, begin + done + DEPTH, min (left, DEPTH));
      if (is_busy && task.rows_are_lines)
        rows.template add<true> (stages[stage]);
      else if (is_busy)
        rows.template add<false> (stages[stage]);
    }
  if (!is_busy)
    return;
  rows.gather_other_sums ();
  if (pass.takes_step)
    rows.step (pass);
  else if (pass.sums_other && first_row == 0 && threadIdx.x % WARP < Width)
    pass.denominators[(task.start * pass.n_chunks + blockIdx.y) * Width + threadIdx.x % WARP] =
        static_cast<real> (rows.other_sum);
  rows.store (pass, task);
}

template <int32_t Used = 2>
void
choose_kernel (Pass *pass)
{
  if constexpr (Used < MAX_BATCH_RANK)
    if (pass->own.rank > Used)
      return choose_kernel<Used + 2> (pass);
  pass->kernel = contract_batch < Used <= MIN_WIDTH ? MIN_WIDTH : 2 * MIN_WIDTH, Used > ;
}

} // namespace

bool
plan_batch (const PltCudaDevice *device, Pass *pass, GError **error)
{
#if PLT_REAL_BITS == 32
  const size_t wave = BLOCKS_AT_ONCE * device->n_multiprocessors;

  if (pass->sum == Sum::KL_NUMERATORS)
    {
      choose_kernel (pass);
      pass->n_threads = PASS_THREADS;
      pass->n_row_blocks = plt_divide_up (pass->own.length, ROWS);
      pass->grid = dim3 (pass->n_row_blocks * plt_divide_up (pass->n_starts, PASS_WARPS));
      pass->n_chunks = pass->n_layers = 1;
      pass->chunk_length = pass->other.length;
      if (pass->grid.x < wave)
        choose_chunks (pass, wave, DEPTH);
      pass->sums_other = pass->may_take_step;
      pass->takes_step = pass->may_take_step && pass->n_chunks == 1;
      return true;
    }
#endif
  return plan_exact (device, pass, error);
}

} // namespace variant_nmf
