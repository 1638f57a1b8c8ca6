/* The passes over the listed entries of a sparse X, for beta 1 and 2. A warp takes a chunk of
 * one line (a row or a column of X), and computes
 *
 *   sums [1 x width] = weights [1 x entries] B [entries x width]
 *
 * where B is the other side's rows at those entries. Fetching them sets the pace, so a group of
 * lanes reads one row at once, and the warp's groups take neighbouring entries. */
#include "cuda/nmf/slice.cuh"

namespace variant_nmf
{
namespace
{

/* What a lane has on its way from the other side at once. */
constexpr int32_t FETCHED_BYTES = 64;

struct Entry
{
  uint32_t place;
  real value;
};

/* From @end on there are zeros. */
__device__ __forceinline__ Entry
read_entry (const NmfLines &lines, size_t index, size_t end)
{
  return index < end ? Entry{ lines.places[index], lines.values[index] } : Entry{};
}

/* Adds up what the groups of a warp hold. */
template <int32_t Width, int32_t Group>
__device__ __forceinline__ void
add_groups (Slice<Width, Group> &sums)
{
#pragma unroll
  for (int32_t distance = Group; distance < WARP; distance *= 2)
#pragma unroll
    for (int32_t k = 0; k < sums.SIZE; k++)
      sums[k] += __shfl_xor_sync (WHOLE_WARP, sums[k], distance);
}

template <Sum What, int32_t Width>
__global__ void
__launch_bounds__ (PASS_THREADS) contract_listed (const Pass pass, const Report *reports)
{
  constexpr int32_t GROUP = MIN (Width / PACK, WARP);
  using Row = Slice<Width, GROUP>;
  constexpr int32_t AT_ONCE = CLAMP (FETCHED_BYTES / static_cast<int32_t> (sizeof (Row)), 1, GROUP);
  const uint32_t start = blockIdx.z, lane = threadIdx.x % WARP;

  if (has_halted (reports, start))
    return;

  /* A warp beyond the side's end has no entries, but still joins in the block's sum. */
  const size_t nominal_line = size_t{ blockIdx.x } * PASS_WARPS + threadIdx.x / WARP;
  const size_t line = MIN (nominal_line, pass.own.length - 1);
  const size_t base = pass.lines.starts[line];
  const size_t n = line == nominal_line ? pass.lines.starts[line + 1] - base : 0;
  const size_t end = base + n * (blockIdx.y + 1) / gridDim.y;
  const real *others = pass.other.of (start);
  size_t first = base + n * blockIdx.y / gridDim.y;
  Entry next = read_entry (pass.lines, first + lane, end);
  Row own, sums = {};
  double divergence = 0;

  own.load (pass.own.of (start) + line * Width);
  for (; first < end; first += WARP)
    {
      const uint32_t place = next.place;
      const real value = next.value;
      double fitted = 0; /* At this lane's own entry. */

      next = read_entry (pass.lines, first + WARP + lane, end);
#pragma unroll 1
      for (int32_t done = 0; done < GROUP; done += AT_ONCE)
        {
          Row other[AT_ONCE] = {};

          /* Every load is made before any is used, so that they overlap. */
#pragma unroll
          for (int32_t i = 0; i < AT_ONCE; i++)
            other[i].load_below (
                others + size_t{ __shfl_sync (WHOLE_WARP, place, done + i, GROUP) } * Width,
                pass.own.rank);
#pragma unroll
          for (int32_t i = 0; i < AT_ONCE; i++)
            {
              [[maybe_unused]] const real x = __shfl_sync (WHOLE_WARP, value, done + i, GROUP);

              if constexpr (What == Sum::DIVERGENCE)
                {
                  const double y = pass.loss == NMF_FROBENIUS ? own.dot_in_doubles (other[i])
                                                              : own.dot (other[i]);

                  fitted = lane % GROUP == static_cast<uint32_t> (done + i) ? y : fitted;
                }
              else if constexpr (What == Sum::PRODUCTS)
                sums.add (x, other[i]);
              else
                sums.add (nmf_numerator_weight (NMF_KULLBACK_LEIBLER, 1, x, own.dot (other[i])),
                          other[i]);
            }
        }
      if constexpr (What == Sum::DIVERGENCE)
        divergence +=
            pass.loss == NMF_FROBENIUS
                ? nmf_squares_above_zero (value, fitted)
                : nmf_divergence_above_zero (pass.loss, value, static_cast<real> (fitted));
    }

  if constexpr (What == Sum::DIVERGENCE)
    pass.divergences.store (start, size_t{ blockIdx.y } * gridDim.x + blockIdx.x, divergence);
  else
    {
      add_groups (sums);
      if (line == nominal_line && lane < GROUP)
        sums.store (pass.numerators + pass.sums_offset (start, blockIdx.y, line));
    }
}

template <int32_t Width = MIN_WIDTH>
void
pick_kernel (Pass *pass)
{
  if constexpr (Width < PLT_NMF_MAX_RANK)
    if (pass->own.width > Width)
      return pick_kernel<2 * Width> (pass);

  if (pass->sum == Sum::PRODUCTS)
    pass->kernel = contract_listed<Sum::PRODUCTS, Width>;
  else if (pass->sum == Sum::KL_NUMERATORS)
    pass->kernel = contract_listed<Sum::KL_NUMERATORS, Width>;
  else
    pass->kernel = contract_listed<Sum::DIVERGENCE, Width>;
}

} // namespace

/* No warp should have much more than its share of the whole, be the lines few or one of them long.
 */
void
plan_listed (const PltCudaDevice *device, Pass *pass, size_t n_values, size_t longest_line)
{
  constexpr size_t WARPS_PER_MULTIPROCESSOR = 128, MIN_CHUNK_ENTRIES = 128, MAX_CHUNKS = 64;
  const size_t share =
      n_values * pass->n_starts / (WARPS_PER_MULTIPROCESSOR * device->n_multiprocessors);
  const size_t most_chunks = CLAMP (n_values / pass->own.length / MIN_CHUNK_ENTRIES, 1, MAX_CHUNKS);

  pick_kernel (pass);
  pass->n_threads = PASS_THREADS;
  pass->n_row_blocks = plt_divide_up (pass->own.length, PASS_WARPS);
  pass->n_chunks = CLAMP (plt_divide_up (longest_line, share + 1), 1, most_chunks);
  pass->grid = dim3 (pass->n_row_blocks, pass->n_chunks, pass->n_starts);
}

} // namespace variant_nmf
