/* Draws from the host are gathered in pinned memory, so that short chains do not cost a copy each.
 * The host fills one stage while the other crosses to the card. */
#include "cuda/mcmc/loading.cuh"

namespace
{

constexpr size_t MAX_STAGED_VALUES = 1 << 18; /* Of an analysis, which one thread fills. */

struct ResidentDraws
{
  PltResidentDraws base;
  PltCudaArena arena;
  PltCudaStages stages;
  double *values; /* As the base has them. */
};

bool
take_stages (PltCudaStages *stages, size_t size, GError **error)
{
  stages->size = size;
  return plt_cuda_ok (cudaMallocHost (&stages->both, 2 * size * sizeof (double)), error);
}

/* Sends *@stage, and replaces it by the other stage, which has crossed by then. */
bool
send_stage (PltCudaDevice *device, const PltCudaStages &stages, double *to, double **stage,
            size_t n, GError **error)
{
  const bool ok = plt_cuda_finish (device, error)
                  && plt_cuda_ok (cudaMemcpyAsync (to, *stage, n * sizeof (double),
                                                   cudaMemcpyHostToDevice, device->stream),
                                  error);

  *stage = *stage == stages.both ? stages.both + stages.size : stages.both;
  return ok;
}

bool
upload_rows (const PltCudaAnalysis *self, const double *const *draws, GError **error)
{
  const PltSelection *chains = &self->layout.selections[PLT_SELECT_ALL];
  double *to = self->draws, *stage = self->stages.both;
  size_t n_staged = 0;

  for (size_t row = 0; row < self->n_variables * chains->n_spans; row++)
    for (size_t done = 0, length = chains->spans[row % chains->n_spans].length; done < length;)
      {
        const size_t n = MIN (length - done, self->stages.size - n_staged);

        memcpy (stage + n_staged, draws[row] + done, n * sizeof (double));
        done += n;
        n_staged += n;
        if (n_staged < self->stages.size)
          continue;
        if (!send_stage (self->device, self->stages, to, &stage, n_staged, error))
          return false;
        to += n_staged;
        n_staged = 0;
      }
  return plt_cuda_copy (self->device, to, stage, n_staged, error);
}

/* Copies each of @sources to its row of @draws. Takes a row_parts_grid(). */
__global__ void
gather_rows (const double *const *sources, PltCudaRows rows, double *draws)
{
  const double *__restrict__ from = sources[blockIdx.x];
  double *__restrict__ to = draws + rows.offset (blockIdx.x);
  const size_t n = rows.length (blockIdx.x);

  for (size_t i = blockIdx.y * ITEM_THREADS + threadIdx.x; i < n; i += gridDim.y * ITEM_THREADS)
    to[i] = from[i];
}

}

PltResidentDraws *
plt_cuda_draws_reserve (PltDevice *device, size_t n_values, size_t stage_size, GError **error)
{
  ResidentDraws *self = g_new0 (ResidentDraws, 1);

  self->arena.device = plt_cuda_device (device);
  self->base.values = self->values = plt_cuda_take<double> (&self->arena, n_values);
  if (!plt_cuda_arena_check (&self->arena, error)
      || !take_stages (&self->stages, stage_size, error))
    {
      plt_cuda_draws_free (&self->base);
      return nullptr;
    }
  self->base.stage = self->stages.both;
  return &self->base;
}

void
plt_cuda_draws_free (PltResidentDraws *resident)
{
  ResidentDraws *self = reinterpret_cast<ResidentDraws *> (resident);

  cudaStreamSynchronize (self->arena.device->stream); /* A stage may still be crossing. */
  g_clear_pointer (&self->stages.both, cudaFreeHost);
  plt_cuda_arena_clear (&self->arena);
  g_free (self);
}

bool
plt_cuda_draws_send (PltResidentDraws *resident, size_t first, size_t n_values, GError **error)
{
  ResidentDraws *self = reinterpret_cast<ResidentDraws *> (resident);

  return send_stage (self->arena.device, self->stages, self->values + first, &resident->stage,
                     n_values, error);
}

bool
plt_cuda_analysis_prepare_loading (PltCudaAnalysis *self, GError **error)
{
  const size_t n = self->base.block_size;

  if (!(self->layout.needs & PLT_MCMC_RESIDENT))
    return take_stages (&self->stages, MIN (n * self->n_draws, MAX_STAGED_VALUES), error);
  self->sources = plt_cuda_take<const double *> (&self->arena, n,
                                                 self->layout.selections[PLT_SELECT_ALL].n_spans);
  return plt_cuda_arena_check (&self->arena, error);
}

bool
plt_cuda_analysis_load (PltMcmc *mcmc, const double *const *draws, size_t n_variables,
                        GError **error)
{
  g_return_val_if_fail (n_variables <= mcmc->block_size, false);

  PltCudaAnalysis *self = analysis_of (mcmc);

  self->n_variables = n_variables;
  self->has_order = false;
  if (!(self->layout.needs & PLT_MCMC_RESIDENT))
    return upload_rows (self, draws, error);

  const PltCudaRows rows = select_rows (self, self->draws, PLT_SELECT_ALL);
  if (!plt_cuda_copy (self->device, self->sources, draws, rows.count (), error))
    return false;
  gather_rows<<<row_parts_grid (self, rows.count ()), ITEM_THREADS, 0, self->device->stream>>> (
      self->sources, rows, self->draws);
  return plt_cuda_finish (self->device, error);
}
