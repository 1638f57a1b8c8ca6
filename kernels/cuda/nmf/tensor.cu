/* The arithmetic of a pass over tiles, on the tensor cores.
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

/* Only the first @Used of the @Width components are worked on. Products @InParts are as accurate as
 * float32's own. */
template <Sum What, bool InParts, int32_t Width, typename Entry = real, int32_t Used = Width>
struct Rows
{
  static constexpr Sum WHAT = What;
  static constexpr bool FITS = What != Sum::PRODUCTS;

  /* Codes leave room for twice the rows, which then share the work on the other side. */
  static constexpr bool IS_TALL = Width == SUBSLAB && sizeof (Entry) < sizeof (real);
  static constexpr int32_t N = IS_TALL ? 8 : (Width <= (FITS ? (InParts ? 32 : 64) : 128) ? 4 : 2);
  static constexpr int32_t SLAB = FITS && Used > MAX_HELD ? Used / 2 : Used;
  static constexpr int32_t N_SLABS = What == Sum::DIVERGENCE ? 1 : Used / SLAB;
  static constexpr int32_t MIN_BLOCKS =
      Width == SUBSLAB && !is_plain (What) ? (InParts ? 3 : 4) : 2;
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

  static __device__ __forceinline__ real to_operand (real value)
  {
    return InParts ? value : round_to_tf32 (value);
  }

  static __device__ __forceinline__ Pack read_operands (const real *from)
  {
    Pack pack = Pack::at (from);

#pragma unroll
    for (real &item : pack.items)
      item = to_operand (item);
    return pack;
  }

  static __device__ __forceinline__ void add_product (real &upper0, real &upper1, real &lower0,
                                                      real &lower1, const real (&left)[4],
                                                      real right0, real right1)
  {
    if constexpr (InParts)
      multiply_add_in_parts<Tile::IS_CODED> (upper0, upper1, lower0, lower1, left, right0, right1);
    else
      multiply_add (upper0, upper1, lower0, lower1, left, right0, right1);
  }

  __device__ __forceinline__ void load (const Pass &pass, const Task &task)
  {
#pragma unroll
    for (int32_t r = 0; r < N; r++)
      if (FITS && row (task, r) < task.n_rows)
#pragma unroll
        for (int32_t i = 0; i < 2 * Used / SUBSLAB; i++)
          own[r][i / 2][i % 2] =
              read_operands (pass.own.of (task.start) + (task.first_row + row (task, r)) * Width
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
                read_operands (others + g () * STRIDE + subslab * SUBSLAB + 8 * t () + half * PACK);

#pragma unroll
            for (int32_t k = 0; k < PACK; k += 2)
#pragma unroll
              for (int32_t r = 0; r < N; r += 2)
                {
                  Pack &upper = own[r][subslab][half], &lower = own[r + 1][subslab][half];

                  /* Registers cannot keep the tails of wide rows, so each step finds them anew. */
                  if constexpr (InParts && Width > 2 * SUBSLAB)
                    asm volatile(""
                                 : "+f"(upper[k]), "+f"(upper[k + 1]), "+f"(lower[k]),
                                   "+f"(lower[k + 1]));
                  add_product (y[0][r], y[1][r], y[0][r + 1], y[1][r + 1],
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
        weights[i / N][i % N] = to_operand (given[i / N][i % N]);
#pragma unroll
    for (int32_t subslab = 0; subslab < SLAB / SUBSLAB; subslab++)
      if (subslab == 0 || subslab * SUBSLAB < n_components)
        {
          const real *from = others + 2 * t () * STRIDE + subslab * SUBSLAB + PACK * g ();
          Pack first = read_operands (from), second = read_operands (from + STRIDE);

#pragma unroll
          for (int32_t k = 0; k < PACK; k++)
#pragma unroll
            for (int32_t r = 0; r < N; r += 2)
              add_product (sums[r][subslab][0][k], sums[r][subslab][1][k],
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

template <Sum What, bool InParts, int32_t Width = MIN_TENSOR_WIDTH>
bool
plan_width (const PltCudaDevice *device, Pass *pass, GError **error)
{
  using Usual = Rows<What, InParts, Width>;

  if constexpr (Width < MAX_TENSOR_WIDTH)
    if (pass->own.width > Width)
      return plan_width<What, InParts, 2 * Width> (device, pass, error);
  if constexpr (What == Sum::KL_NUMERATORS && Width > MAX_HELD)
    if (pass->own.rank <= MAX_HELD)
      return plan_tiles<Rows<What, InParts, Width, real, MAX_HELD>> (device, pass, error);

  /* The same chunks with no codes as with them, so that the card's free memory changes no bit. */
  if constexpr (What == Sum::PRODUCTS && Width <= MAX_CODED_WIDTH)
    if (pass->suits_codes)
      return plan_tiles<Rows<What, InParts, Width, uint16_t>> (device, pass, error)
             && (pass->codes != nullptr || assign_kernel<Usual> (pass, error));
  return plan_tiles<Usual> (device, pass, error);
}

} // namespace
#endif

bool
plan_tensor (const PltCudaDevice *device, Pass *pass, GError **error)
{
#if PLT_REAL_BITS == 32
  return for_sum (pass->sum,
                  [&] (auto sum) { return plan_width<sum (), false> (device, pass, error); });
#else
  return plan_exact (device, pass, error);
#endif
}

bool
plan_tensor_in_parts (const PltCudaDevice *device, Pass *pass, GError **error)
{
#if PLT_REAL_BITS == 32
  return for_sum (pass->sum, [&] (auto sum) {
    if constexpr (sum () == Sum::NUMERATORS_AND_DENOMINATORS)
      return plan_exact (device, pass, error);
    else
      return plan_width<sum (), true> (device, pass, error);
  });
#else
  return plan_exact (device, pass, error);
#endif
}

} // namespace variant_nmf
