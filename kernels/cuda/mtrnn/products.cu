/* Hands each product to cuBLAS or to split-k.cu, and makes the rounded copies that FP16 needs. */
#include "cuda/mtrnn/products.cuh"

namespace
{

constexpr uint32_t BLOCK = 256;
constexpr bool IS_SINGLE = PLT_REAL_BITS == 32;

/* Rows are of an even length. @gain may be NULL. */
__global__ void
round_pairs (const real *values, const double *gain, __half2 *rounded, size_t n_pairs)
{
  const size_t i = (size_t) blockIdx.x * BLOCK + threadIdx.x;
  const real factor = gain != nullptr ? *gain : 1;

  if (i < n_pairs)
    rounded[i] = __floats2half2_rn (factor * values[2 * i], factor * values[2 * i + 1]);
}

void
round_values (PltCudaDevice *device, const real *values, const double *gain, __half *rounded,
              size_t n_values)
{
  round_pairs<<<plt_divide_up (n_values / 2, BLOCK), BLOCK, 0, device->stream>>> (
      values, gain, reinterpret_cast<__half2 *> (rounded), n_values / 2);
}

struct Factor
{
  const void *values;
  cublasOperation_t operation;
};

/* As cuBLAS sees it, by columns: N x @n_columns = N x @depth times @depth x @n_columns. */
bool
multiply (PltCudaDevice *device, const PltNetwork &net, PltProducts products, Factor a, Factor b,
          size_t n_columns, size_t depth, real *result, GError **error)
{
  const cudaDataType type = IS_SINGLE ? CUDA_R_32F : CUDA_R_64F;
  const cudaDataType factor_type = products == PLT_PRODUCTS_FP16 ? CUDA_R_16F : type;
  const cublasComputeType_t sums = products == PLT_PRODUCTS_TF32 ? CUBLAS_COMPUTE_32F_FAST_TF32
                                   : IS_SINGLE                   ? CUBLAS_COMPUTE_32F
                                                                 : CUBLAS_COMPUTE_64F;
  const real one = 1, zero = 0;

  return plt_cuda_ok (cublasGemmEx (device->blas, a.operation, b.operation, net.n_units, n_columns,
                                    depth, &one, a.values, factor_type, net.stride, b.values,
                                    factor_type, net.stride, &zero, result, type, net.stride, sums,
                                    CUBLAS_GEMM_DEFAULT),
                      error);
}

const void *
choose (const real *exact, const __half *rounded)
{
  return rounded != nullptr ? static_cast<const void *> (rounded) : exact;
}

} // namespace

void
plt_prepare_weights (PltCudaDevice *device, const PltNetwork &net, const PltMultiplier &multiplier,
                     PltDirection direction)
{
  if (multiplier.split_k.weights != nullptr)
    plt_split_k_fill (device, multiplier.split_k, net, direction == PltDirection::forward);
  if (multiplier.weights != nullptr && direction == PltDirection::forward)
    round_values (device, net.parameters, nullptr, multiplier.weights, net.n_units * net.stride);
}

/* cuBLAS reads by columns, so what it finds in the parameters is the transpose of W. */
bool
plt_multiply_step (PltCudaDevice *device, const PltNetwork &net, const PltMultiplier &multiplier,
                   PltDirection direction, const void *operands, size_t n_rows, real *products,
                   GError **error)
{
#if PLT_REAL_BITS == 32
  if (multiplier.split_k.weights != nullptr)
    return plt_split_k_step (device, multiplier.split_k,
                             { static_cast<const float *> (operands), products, (uint32_t) n_rows,
                               (uint32_t) net.stride, net.n_slots * net.stride },
                             error);
#endif

  const Factor weights = { choose (net.parameters, multiplier.weights),
                           direction == PltDirection::forward ? CUBLAS_OP_T : CUBLAS_OP_N };

  return multiply (device, net, multiplier.products, weights, { operands, CUBLAS_OP_N }, n_rows,
                   net.n_units, products, error);
}

bool
plt_multiply_gradient (PltCudaDevice *device, const PltNetwork &net,
                       const PltMultiplier &multiplier, size_t n_rows, GError **error)
{
  if (multiplier.products == PLT_PRODUCTS_FP16)
    {
      round_values (device, net.inputs, nullptr, multiplier.inputs, n_rows * net.stride);
      round_values (device, net.errors, multiplier.loss_gain, multiplier.errors,
                    n_rows * net.stride);
    }
  return multiply (device, net, multiplier.products,
                   { choose (net.inputs, multiplier.inputs), CUBLAS_OP_N },
                   { choose (net.errors, multiplier.errors), CUBLAS_OP_T }, net.n_units, n_rows,
                   net.gradient, error);
}
