/* The arithmetic of a pass over tiles, in TF32 products on the tensor cores.
 *
 * A warp has R = 16 to 64 rows A of its own side, and takes 8 rows B of the other side at a step:
 *
 *   Y [R x 8] = A [R x width] B' [width x 8]           that part of W H
 *   sums [R x width] += weights [R x 8] B [8 x width]  with weights from X and Y
 *
 * The first product's result feeds the second where it lies, with no shuffle: the order of a sum's
 * terms is free, so each index is assigned to the lanes as suits the loads. Lane 4g + t has
 *
 *   of the own side and its sums:  the rows of group g, components 8t to 8t + 7 of each 32
 *   of X and W H:                  the rows of group g, at the other side's rows 2t and 2t + 1
 *   for the first product:         the other side's row g, components 8t to 8t + 7
 *   for the second:                the other side's rows 2t and 2t + 1, components 4g to 4g + 3
 *
 * Up to rank 64 or so, reading X sets the pace; so plain products read its codes, if they can. */
#if PLT_REAL_BITS == 32
#include "cuda/nmf/tiles.cuh"
#else
#include "cuda/nmf/pass.cuh"
#endif

namespace variant_nmf
{

#if PLT_REAL_BITS == 32
namespace
{

constexpr int32_t SUBSLAB = 32; /* The components that four lanes hold of a row, eight each. */

/* The most components for which registers hold both a row and its sums. Of a wider row, each layer
 * sums a half. */
constexpr int32_t MAX_HELD = 192;

__device__ __forceinline__ Pack
read_rounded (const float *from)
{
  Pack pack = Pack::at (from);

#pragma unroll
  for (float &item : pack.items)
    item = round_to_tf32 (item);
  return pack;
}

/* Adds the product of 16 x 8 and 8 x 8. Of the first and of the result, a lane has two items in
 * each of two rows: an upper and a lower. */
__device__ __forceinline__ void
multiply_add (float &upper0, float &upper1, float &lower0, float &lower1, const float (&left)[4],
              float right0, float right1)
{
#if __CUDA_ARCH__ >= 800
  asm("mma.sync.aligned.m16n8k8.row.col.f32.tf32.tf32.f32 {%0, %1, %2, %3}, {%4, %6, %5, %7}, "
      "{%8, %9}, {%0, %1, %2, %3};"
      : "+f"(upper0), "+f"(upper1), "+f"(lower0), "+f"(lower1)
      : "r"(__float_as_uint (left[0])), "r"(__float_as_uint (left[1])),
        "r"(__float_as_uint (left[2])), "r"(__float_as_uint (left[3])),
        "r"(__float_as_uint (right0)), "r"(__float_as_uint (right1)));
#else
  __trap ();
#endif
}

/* Only the first @Used of the @Width components are worked on. */
template <Sum What, int32_t Width, typename Entry = real, int32_t Used = Width> struct Rows
{
  static constexpr Sum WHAT = What;
  static constexpr bool FITS = What != Sum::PRODUCTS;

  /* Codes leave room for twice the rows, which then share the work on the other side. */
  static constexpr bool IS_TALL = Width == SUBSLAB && sizeof (Entry) < sizeof (real);
  static constexpr int32_t N = IS_TALL ? 8 : (Width <= (FITS ? 64 : 128) ? 4 : 2);
  static constexpr int32_t SLAB = FITS && Used > MAX_HELD ? Used / 2 : Used;
  static constexpr int32_t N_SLABS = What == Sum::DIVERGENCE ? 1 : Used / SLAB;
  static constexpr int32_t MIN_BLOCKS = Width == SUBSLAB && !is_plain (What) ? 4 : 2;
  static constexpr uint32_t SHARED_BYTES_ON_ANY_CARD = 99 << 10;
  static constexpr int32_t STRIDE = Width + PACK;

  /* Where memory sets the pace, it does best with long lines and few blocks. */
  static constexpr int32_t DEPTH =
      Width == SUBSLAB && is_plain (What) && !IS_TALL ? 64 : (Width <= 64 ? 32 : 16);
  using Tile = variant_nmf::Tile<8 * N, DEPTH, Width, STRIDE, Entry>;

  Pack own[N][Used / SUBSLAB][2], sums[N][SLAB / SUBSLAB][2];
  double divergence;

  static __device__ __forceinline__ int32_t g () { return threadIdx.x % WARP / 4; }

  static __device__ __forceinline__ int32_t t () { return threadIdx.x % 4; }

  static __device__ __forceinline__ int32_t row (const Task &task, int32_t r)
  {
    return Tile::template row_of<N> (task, g (), r);
  }

  static __device__ __forceinline__ int32_t first_summed (const Task &task)
  {
    return N_SLABS == 1 ? 0 : task.layer / count_kinds (What) * SLAB;
  }

  __device__ __forceinline__ void load (const Pass &pass, const Task &task)
  {
#pragma unroll
    for (int32_t r = 0; r < N; r++)
      if (FITS && row (task, r) < task.n_rows)
#pragma unroll
        for (int32_t i = 0; i < 2 * Used / SUBSLAB; i++)
          own[r][i / 2][i % 2] =
              read_rounded (pass.own.of (task.start) + (task.first_row + row (task, r)) * Width
                            + i / 2 * SUBSLAB + 8 * t () + i % 2 * PACK);
  }

  __device__ __forceinline__ void fit (const real *others, int32_t rank, real (&y)[2][N])
  {
#pragma unroll
    for (int32_t subslab = 0; subslab < Used / SUBSLAB; subslab++)
      if (2 * subslab * SUBSLAB <= Width || subslab * SUBSLAB < rank)
#pragma unroll
        for (int32_t half = 0; half < 2; half++)
          {
            Pack other =
                read_rounded (others + g () * STRIDE + subslab * SUBSLAB + 8 * t () + half * PACK);

#pragma unroll
            for (int32_t k = 0; k < PACK; k += 2)
#pragma unroll
              for (int32_t r = 0; r < N; r += 2)
                {
                  Pack &upper = own[r][subslab][half], &lower = own[r + 1][subslab][half];

                  multiply_add (y[0][r], y[1][r], y[0][r + 1], y[1][r + 1],
                                { upper[k], upper[k + 1], lower[k], lower[k + 1] }, other[k],
                                other[k + 1]);
                }
          }
  }

  __device__ __forceinline__ void add_weighted (const Pass &pass, const real *others,
                                                int32_t n_components, Entry (&given)[2][N])
  {
    real weights[2][N];

#pragma unroll
    for (int32_t i = 0; i < 2 * N; i++)
      if constexpr (Tile::IS_CODED)
        weights[i / N][i % N] = pass.coding.decode (given[i / N][i % N]);
      else
        weights[i / N][i % N] = round_to_tf32 (given[i / N][i % N]);
#pragma unroll
    for (int32_t subslab = 0; subslab < SLAB / SUBSLAB; subslab++)
      if (subslab == 0 || subslab * SUBSLAB < n_components)
        {
          const real *from = others + 2 * t () * STRIDE + subslab * SUBSLAB + PACK * g ();
          Pack first = read_rounded (from), second = read_rounded (from + STRIDE);

#pragma unroll
          for (int32_t k = 0; k < PACK; k++)
#pragma unroll
            for (int32_t r = 0; r < N; r += 2)
              multiply_add (sums[r][subslab][0][k], sums[r][subslab][1][k],
                            sums[r + 1][subslab][0][k], sums[r + 1][subslab][1][k],
                            { weights[0][r], weights[1][r], weights[0][r + 1], weights[1][r + 1] },
                            first[k], second[k]);
        }
  }

  __device__ __forceinline__ void add (const Pass &pass, const Task &task, const Tile &tile,
                                       int32_t depth)
  {
    constexpr int32_t UNROLLED = is_plain (What) && Width <= 64 ? 2 : 1;
    const int32_t first = first_summed (task);
    real sum = 0;

#pragma unroll UNROLLED
    for (int32_t q = 0; q < Tile::DEPTH; q += 8)
      {
        Entry x[2][N], y[2][N] = {};

        tile.read (x, task, g (), q + 2 * t ());
        if constexpr (FITS)
          {
            fit (tile.other + q * STRIDE, pass.own.rank, y);
            weigh<What> (pass, task, x, y, depth - q - 2 * t ());
          }
        if constexpr (What == Sum::DIVERGENCE)
          {
#pragma unroll
            for (int32_t r = 0; r < N; r++)
              sum += row (task, r) < task.n_rows ? y[0][r] + y[1][r] : 0;
          }
        else
          add_weighted (pass, tile.other + q * STRIDE + first, pass.own.rank - first, FITS ? y : x);
      }
    divergence += sum;
  }

  __device__ __forceinline__ void store (const Pass &pass, const Task &task) const
  {
#pragma unroll
    for (int32_t r = 0; r < N; r++)
      if (row (task, r) < task.n_rows)
#pragma unroll
        for (int32_t i = 0; i < 2 * SLAB / SUBSLAB; i++)
          Pack::at (find_sums<What> (pass, task, row (task, r)) + first_summed (task)
                    + i / 2 * SUBSLAB + 8 * t () + i % 2 * PACK) = sums[r][i / 2][i % 2];
  }
};

template <Sum What, int32_t Width = MIN_TENSOR_WIDTH>
bool
plan_width (const PltCudaDevice *device, Pass *pass, GError **error)
{
  if constexpr (Width < MAX_TENSOR_WIDTH)
    if (pass->own.width > Width)
      return plan_width<What, 2 * Width> (device, pass, error);
  if constexpr (What == Sum::KL_NUMERATORS && Width > MAX_HELD)
    if (pass->own.rank <= MAX_HELD)
      return plan_tiles<Rows<What, Width, real, MAX_HELD>> (device, pass, error);

  /* The same chunks with no codes as with them, so that the card's free memory changes no bit. */
  if constexpr (What == Sum::PRODUCTS && Width <= MAX_CODED_WIDTH)
    return plan_tiles<Rows<What, Width, uint16_t>> (device, pass, error)
           && (pass->codes != nullptr || assign_kernel<Rows<What, Width>> (pass, error));
  else
    return plan_tiles<Rows<What, Width>> (device, pass, error);
}

} // namespace
#endif

bool
plan_tensor (const PltCudaDevice *device, Pass *pass, GError **error)
{
#if PLT_REAL_BITS == 32
  return for_sum (pass->sum, [&] (auto sum) { return plan_width<sum ()> (device, pass, error); });
#else
  return plan_exact (device, pass, error);
#endif
}

} // namespace variant_nmf
