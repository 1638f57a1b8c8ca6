/* The arithmetic of a pass over tiles, in multiply-adds of the solver's own precision. For each
 * row b [width] of the other side, a thread computes Y [2] = A [2 x width] b, turns X and Y into
 * weights [2], and adds weights b' to its sums [2 x width].
 *
 * A thread keeps two rows and their sums. A row of the other side is read once, as a broadcast, and
 * used four times: to form two entries of W H and, once they are divided into X, to add to both
 * sums. At rank 32 that is 128 multiply-adds for 9 loads, and nothing is exchanged between threads.
 * A row too wide for one thread's registers is sliced among a group of lanes, which add up their
 * parts of W H by shuffles.
 *
 * Plain products need no W H, so there a thread keeps the sums of more rows, in narrower slices. */
#include "cuda/nmf/slice.cuh"
#include "cuda/nmf/tiles.cuh"

namespace variant_nmf
{
namespace
{

/* Only the first @Used of the @Width components are worked on. */
template <Sum What, int32_t Width, int32_t Used> struct Rows
{
  static constexpr Sum WHAT = What;
  static constexpr bool FITS = What != Sum::PRODUCTS;
  static constexpr int32_t ROW_BYTES = Width * sizeof (real);
  static constexpr int32_t GROUP = CLAMP (ROW_BYTES / (FITS ? 128 : 64), 1, WARP);
  static constexpr int32_t SLICE_BYTES = ROW_BYTES / GROUP;
  static constexpr int32_t N = FITS ? 2 : MIN (2 * GROUP, 512 / SLICE_BYTES);
  static constexpr int32_t STEPS = What == Sum::NUMERATORS_AND_DENOMINATORS ? 1 : PACK;
  static constexpr int32_t N_SLABS = 1;
  static constexpr uint32_t SHARED_BYTES_ON_ANY_CARD = 64 << 10;
  static constexpr int32_t MIN_BLOCKS =
      N * SLICE_BYTES * (FITS && What != Sum::DIVERGENCE ? 2 : 1) <= 256 ? 4 : 2;
  using Tile = variant_nmf::Tile<N * WARP / GROUP, MIN (4 * PACK, 16384 / ROW_BYTES), Width, Width>;

  Slice<Used, GROUP> own[N], sums[N];
  double divergence;

  static __device__ __forceinline__ int32_t group () { return threadIdx.x % WARP / GROUP; }

  static __device__ __forceinline__ int32_t row (const Task &task, int32_t r)
  {
    return Tile::template row_of<N> (task, group (), r);
  }

  __device__ __forceinline__ void load (const Pass &pass, const Task &task)
  {
#pragma unroll
    for (int32_t r = 0; r < N; r++)
      if (FITS && row (task, r) < task.n_rows)
        own[r].load (pass.own.of (task.start) + (task.first_row + row (task, r)) * Width);
  }

  __device__ __forceinline__ void add_weighted (const Pass &pass, const Task &task,
                                                const real *other_row, const real (&entries)[N])
  {
    Slice<Used, GROUP> other;
    real x[1][N], y[1][N];

    other.load (other_row);
#pragma unroll
    for (int32_t r = 0; r < N; r++)
      {
        x[0][r] = entries[r];
        y[0][r] = FITS ? own[r].dot (other) : entries[r];
      }
    if constexpr (FITS)
      weigh<What> (pass, task, x, y, 1);
#pragma unroll
    for (int32_t r = 0; r < N; r++)
      sums[r].add (y[0][r], other);
  }

  __device__ __forceinline__ void add_divergences (const Pass &pass, const Task &task,
                                                   const real *others, real (&x)[STEPS][N],
                                                   int32_t n_steps)
  {
    real y[STEPS][N], sum = 0;

#pragma unroll
    for (int32_t step = 0; step < STEPS; step++)
      {
        Slice<Used, GROUP> other;

        other.load (others + step * Width);
#pragma unroll
        for (int32_t r = 0; r < N; r++)
          y[step][r] = own[r].dot (other);
      }
    weigh<What> (pass, task, x, y, n_steps);
#pragma unroll
    for (int32_t r = 0; r < N; r++)
      if (row (task, r) < task.n_rows && threadIdx.x % GROUP == 0)
#pragma unroll
        for (int32_t step = 0; step < STEPS; step++)
          sum += y[step][r];
    divergence += sum;
  }

  __device__ __forceinline__ void add (const Pass &pass, const Task &task, const Tile &tile,
                                       int32_t depth)
  {
#pragma unroll 1
    for (int32_t q = 0; q < depth; q += STEPS)
      {
        real x[STEPS][N];

        tile.read (x, task, group (), q);
        if constexpr (What == Sum::DIVERGENCE)
          add_divergences (pass, task, tile.other + q * Width, x, depth - q);
        else
          {
#pragma unroll
            for (int32_t step = 0; step < STEPS; step++)
              add_weighted (pass, task, tile.other + (q + step) * Width, x[step]);
          }
      }
  }

  __device__ __forceinline__ void store (const Pass &pass, const Task &task) const
  {
#pragma unroll
    for (int32_t r = 0; r < N; r++)
      if (row (task, r) < task.n_rows)
        sums[r].store (find_sums<What> (pass, task, row (task, r)));
  }
};

/* The usual sums have kernels for three quarters of a width too, which halves the step in time from
 * one rank to the next. */
template <Sum What, int32_t Width = MIN_WIDTH>
bool
plan_width (const PltCudaDevice *device, Pass *pass, GError **error)
{
  constexpr int32_t PART = 3 * Width / 4;

  if constexpr (Width < PLT_NMF_MAX_RANK)
    if (pass->own.width > Width)
      return plan_width<What, 2 * Width> (device, pass, error);
  if constexpr (count_kinds (What) == 1 && PLT_REAL_BITS == 32 && Width > MIN_WIDTH)
    if (pass->own.rank <= PART)
      return plan_tiles<Rows<What, Width, PART>> (device, pass, error);
  return plan_tiles<Rows<What, Width, Width>> (device, pass, error);
}

} // namespace

bool
plan_exact (const PltCudaDevice *device, Pass *pass, GError **error)
{
  return for_sum (pass->sum, [&] (auto sum) { return plan_width<sum ()> (device, pass, error); });
}

} // namespace variant_nmf
