/* A factor crosses with its padding, since a copy of many short rows is slow. The driver would
 * stage a large array on one thread, at a fraction of the bus's speed, so several threads here each
 * stage pieces of it in pinned memory of their own. */
#include "cuda/nmf/transfer.cuh"

namespace variant_nmf
{
namespace
{

constexpr size_t STAGE_BYTES = 2 << 20, MIN_STAGED_BYTES = 32 << 20, MAX_SENDERS = 8;

size_t
find_on_host (const Factor &factor, Order order, size_t row, size_t k)
{
  return order == Order::BY_ROW ? row * factor.rank + k : k * factor.length + row;
}

/* One thread's rows. */
struct Sender
{
  int ordinal;
  char *to, *stage;
  const char *from;
  size_t to_pitch, row_bytes, n_rows;
  cudaError_t status;
};

void *
send_rows (void *data)
{
  Sender &self = *static_cast<Sender *> (data);
  const size_t step = STAGE_BYTES / self.row_bytes;

  self.status = cudaSetDevice (self.ordinal);
  for (size_t row = 0; self.status == cudaSuccess && row < self.n_rows; row += step)
    {
      const size_t n = MIN (step, self.n_rows - row);

      memcpy (self.stage, self.from + row * self.row_bytes, n * self.row_bytes);
      self.status = cudaMemcpy2DAsync (self.to + row * self.to_pitch, self.to_pitch, self.stage,
                                       self.row_bytes, self.row_bytes, n, cudaMemcpyHostToDevice,
                                       cudaStreamPerThread);
      if (self.status == cudaSuccess)
        self.status = cudaStreamSynchronize (cudaStreamPerThread);
    }
  return nullptr;
}

/* The stage of @whole has room for @n_senders. */
bool
send_on_threads (const Sender &whole, size_t n_senders, GError **error)
{
  Sender senders[MAX_SENDERS];
  GThread *threads[MAX_SENDERS];
  cudaError_t status = cudaSuccess;

  for (size_t i = 0; i < n_senders; i++)
    {
      const PltShare rows = plt_share_of (i, n_senders, whole.n_rows);

      senders[i] = whole;
      senders[i].to += rows.first * whole.to_pitch;
      senders[i].stage += i * STAGE_BYTES;
      senders[i].from += rows.first * whole.row_bytes;
      senders[i].n_rows = rows.end - rows.first;
      threads[i] = g_thread_new ("upload", send_rows, &senders[i]);
    }
  for (size_t i = 0; i < n_senders; i++)
    {
      g_thread_join (threads[i]);
      status = status == cudaSuccess ? senders[i].status : status;
    }
  return plt_cuda_ok (status, error);
}

} // namespace

bool
upload_factor (PltCudaDevice *device, const Factor &factor, size_t start, const double *from,
               Order order, GError **error)
{
  const size_t rank = factor.rank, width = factor.width;
  g_autofree real *padded = g_new0 (real, factor.length * width);

  for (size_t row = 0; row < factor.length; row++)
    for (size_t k = 0; k < rank; k++)
      padded[row * width + k] = static_cast<real> (from[find_on_host (factor, order, row, k)]);
  return plt_cuda_copy (device, factor.of (start), padded, factor.length * width, error);
}

bool
download_factor (PltCudaDevice *device, const Factor &factor, size_t start, double *to, Order order,
                 GError **error)
{
  const size_t rank = factor.rank, width = factor.width;
  g_autofree real *padded = g_new (real, factor.length * width);

  if (!plt_cuda_copy (device, padded, factor.of (start), factor.length * width, error))
    return false;
  for (size_t row = 0; row < factor.length; row++)
    for (size_t k = 0; k < rank; k++)
      to[find_on_host (factor, order, row, k)] = padded[row * width + k];
  return true;
}

bool
upload_rows (PltCudaDevice *device, const void *to, size_t to_pitch, const void *from,
             size_t row_bytes, size_t n_rows, GError **error)
{
  const size_t n_senders = MIN (g_get_num_processors (), MAX_SENDERS);
  Sender whole = { 0,        static_cast<char *> (const_cast<void *> (to)),
                   nullptr,  static_cast<const char *> (from),
                   to_pitch, row_bytes,
                   n_rows,   cudaSuccess };

  /* Pinning only makes the copy faster, and the system may refuse it. */
  if (row_bytes * n_rows < MIN_STAGED_BYTES || row_bytes > STAGE_BYTES
      || !plt_cuda_ok (cudaMallocHost (&whole.stage, n_senders * STAGE_BYTES), nullptr))
    return plt_cuda_ok (cudaMemcpy2DAsync (whole.to, to_pitch, from, row_bytes, row_bytes, n_rows,
                                           cudaMemcpyHostToDevice, device->stream),
                        error)
           && plt_cuda_finish (device, error);

  /* The senders' streams do not wait for the device's, which may still be zeroing their rows. */
  const bool ok = plt_cuda_finish (device, error)
                  && plt_cuda_ok (cudaGetDevice (&whole.ordinal), error)
                  && send_on_threads (whole, n_senders, error);

  cudaFreeHost (whole.stage);
  return ok;
}

bool
upload_bytes (PltCudaDevice *device, const void *to, const void *from, size_t n_bytes,
              GError **error)
{
  const size_t n_stages = n_bytes / STAGE_BYTES, n_whole = n_stages * STAGE_BYTES;

  return (n_stages == 0
          || upload_rows (device, to, STAGE_BYTES, from, STAGE_BYTES, n_stages, error))
         && plt_cuda_copy (device, static_cast<char *> (const_cast<void *> (to)) + n_whole,
                           static_cast<const char *> (from) + n_whole, n_bytes - n_whole, error);
}

} // namespace variant_nmf
