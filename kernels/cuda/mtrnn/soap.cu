/* A kernel for each stage. All are queued in every iteration, so that one graph serves, and return
 * at once if the descent on the card does not call for them. That is also why the products, which
 * are small, are not cuBLAS's. */
#include "cuda/mtrnn/soap.cuh"
#include "shared/mtrnn/soap.h"

namespace
{

constexpr uint32_t TILE = 16;
constexpr uint32_t FACTORISE_BLOCK = 1024;
constexpr uint32_t ROW_LANES = 8; /* The threads that reflect one row. */

__device__ __forceinline__ bool
is_due (const PltDescent *descent, bool renews)
{
  return descent->updates && (!renews || plt_soap_renews (descent->iteration));
}

/* Loads the TILE x TILE block at @row, @column of a matrix or of its transpose, padded with 0. */
__device__ __forceinline__ void
load_tile (const PltNetwork &net, PltSoapMatrix matrix, bool transposes, size_t row, size_t column,
           real tile[TILE][TILE + 1])
{
  const size_t i = (transposes ? column : row) + threadIdx.y;
  const size_t j = (transposes ? row : column) + threadIdx.x;
  const real value = i < net.soap_side && j < net.soap_side
                         ? plt_soap_matrix (&net, matrix)[i * net.soap_stride + j]
                         : 0;

  if (transposes)
    tile[threadIdx.x][threadIdx.y] = value;
  else
    tile[threadIdx.y][threadIdx.x] = value;
}

/* A block computes TILE x TILE elements of product blockIdx.z, one in each thread. */
__global__ void
multiply (const PltNetwork net, const PltDescent *descent, const PltSoapStage stage)
{
  __shared__ real first[TILE][TILE + 1], second[TILE][TILE + 1];
  const PltSoapProduct product = blockIdx.z == 0 ? stage.products[0] : stage.products[1];
  const size_t top = blockIdx.y * TILE, left = blockIdx.x * TILE;
  const size_t row = top + threadIdx.y, column = left + threadIdx.x;
  real sum = 0;

  if (!is_due (descent, stage.renews))
    return;
  for (size_t depth = 0; depth < net.soap_side; depth += TILE)
    {
      load_tile (net, product.first, product.transposition == PLT_SOAP_TRANSPOSE_FIRST, top, depth,
                 first);
      load_tile (net, product.second, product.transposition == PLT_SOAP_TRANSPOSE_SECOND, depth,
                 left, second);
      __syncthreads ();
#pragma unroll
      for (uint32_t k = 0; k < TILE; k++)
        sum += first[threadIdx.y][k] * second[k][threadIdx.x];
      __syncthreads ();
    }
  if (row >= net.soap_side || column >= net.soap_side)
    return;

  real *result = plt_soap_matrix (&net, product.result) + row * net.soap_stride + column;
  *result = stage.action == PLT_SOAP_AVERAGE
                ? *result + descent->rule.square_share * (sum - *result)
                : sum;
}

/* One warp turns @row, from column @j on, into the normal of its reflection. */
__device__ __forceinline__ void
make_normal (real *row, uint32_t j, uint32_t side)
{
  double squares = 0;

  for (uint32_t i = j + threadIdx.x; i < side; i += WARP)
    squares += (double) row[i] * row[i];

  const PltReflection reflection = plt_reflection (row[j], lanes_sum (squares));
  __syncwarp ();
  for (uint32_t i = j + threadIdx.x; i < side; i += WARP)
    row[i] = (real) (reflection.scale * (row[i] + (i == j ? reflection.shift : 0)));
}

/* Block 0 renews P from A, and block 1 Q from B. Each row in turn becomes the normal of a
 * reflection, of the later rows and of the basis. */
__global__ void
__launch_bounds__ (FACTORISE_BLOCK) factorise (const PltNetwork net, const PltDescent *descent)
{
  const uint32_t side = net.soap_side, lane = threadIdx.x % ROW_LANES;
  const size_t stride = net.soap_stride;
  real *rows = plt_soap_matrix (&net, blockIdx.x == 0 ? PLT_SOAP_A : PLT_SOAP_B);
  real *basis = plt_soap_matrix (&net, blockIdx.x == 0 ? PLT_SOAP_P : PLT_SOAP_Q);

  if (!is_due (descent, true))
    return;
  for (size_t i = threadIdx.x; i < side * stride; i += FACTORISE_BLOCK)
    basis[i] = i / stride == i % stride ? 1 : 0;
  for (uint32_t j = 0; j + 1 < side; j++)
    {
      real *normal = rows + j * stride;

      if (threadIdx.x < WARP)
        make_normal (normal, j, side);
      __syncthreads ();

      /* The basis counts as rows side to 2 side - 1. */
      for (uint32_t first = j + 1; first < 2 * side; first += FACTORISE_BLOCK / ROW_LANES)
        {
          const uint32_t r = first + threadIdx.x / ROW_LANES, end = r < 2 * side ? side : 0;
          real *row = r < side ? rows + r * stride : basis + (r - side) % side * stride;
          real projection = 0;

          for (uint32_t i = j + lane; i < end; i += ROW_LANES)
            projection += row[i] * normal[i];
          projection = lanes_sum<ROW_LANES> (projection);
          for (uint32_t i = j + lane; i < end; i += ROW_LANES)
            row[i] -= projection * normal[i];
        }
      __syncthreads ();
    }
}

/* A thread for each element. */
__global__ void
run_elementwise (const PltNetwork net, const PltDescent *descent, PltSoapAction action)
{
  const size_t row = blockIdx.y * TILE + threadIdx.y, column = blockIdx.x * TILE + threadIdx.x;

  if (!is_due (descent, false) || row >= net.soap_side || column >= net.soap_side)
    return;
  if (action == PLT_SOAP_READ_GRADIENT)
    plt_soap_read_gradient (&net, descent->rule, row, column);
  else if (action == PLT_SOAP_MOVE)
    plt_soap_move (&net, row, column);
  else
    plt_soap_normalise (&net, descent->rule, row * net.soap_stride + column);
}

__global__ void
set_diagonals (const PltNetwork net)
{
  for (size_t i = first_index (); i < net.soap_side; i += index_step ())
    {
      plt_soap_matrix (&net, PLT_SOAP_P)[i * net.soap_stride + i] = 1;
      plt_soap_matrix (&net, PLT_SOAP_Q)[i * net.soap_stride + i] = 1;
    }
}

} // namespace

bool
plt_soap_start (PltCudaDevice *device, const PltNetwork &net, GError **error)
{
  set_diagonals<<<blocks_for (net.soap_side), DESCENT_BLOCK, 0, device->stream>>> (net);
  return plt_cuda_finish (device, error);
}

void
plt_queue_soap (const PltCudaDescent &descent, const PltNetwork &net)
{
  const cudaStream_t stream = descent.device->stream;
  const uint32_t n_tiles = plt_divide_up (net.soap_side, TILE);
  const dim3 tile (TILE, TILE);

  for (const PltSoapStage &stage : plt_soap_stages)
    if (stage.n_products > 0)
      multiply<<<dim3 (n_tiles, n_tiles, stage.n_products), tile, 0, stream>>> (net, descent.state,
                                                                                stage);
    else if (stage.action == PLT_SOAP_FACTORISE)
      factorise<<<2, FACTORISE_BLOCK, 0, stream>>> (net, descent.state);
    else
      run_elementwise<<<dim3 (n_tiles, n_tiles), tile, 0, stream>>> (net, descent.state,
                                                                     stage.action);
}
