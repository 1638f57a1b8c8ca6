/* The three time loops on a GPU: resident for a small network, slabs for a medium-sized one, and
 * stepwise for any. Each takes one batch through all its steps, queued on the device's stream.
 *
 * A forward pass fills the potentials, inputs and outputs of PltNetwork. A backward pass fills
 * the errors, the bias gradients and the gradients of the initial states. */
#pragma once

#include "cuda/mtrnn/products.cuh"

/* The network's stride is a multiple of this, so that even FP16 rows are 16-byte aligned. */
constexpr size_t ROW_ALIGNMENT = 8;

#define plt_is_resident PLT_VARIANT (plt_is_resident)
#define plt_resident_pass PLT_VARIANT (plt_resident_pass)
#define plt_slabs_plan PLT_VARIANT (plt_slabs_plan)
#define plt_slabs_take_arrays PLT_VARIANT (plt_slabs_take_arrays)
#define plt_slabs_upload PLT_VARIANT (plt_slabs_upload)
#define plt_slabs_pass PLT_VARIANT (plt_slabs_pass)
#define plt_stepwise_pass PLT_VARIANT (plt_stepwise_pass)

/* One kernel, for a network whose weights fit one block. It has no use for the tensor cores. */
bool plt_is_resident (const PltCudaDevice *device, const PltNetwork &net);
bool plt_resident_pass (PltCudaDevice *device, const PltNetwork &net, const PltBatch &batch,
                        PltDirection direction, GError **error);

/* One kernel, with the weights spread over the card in slabs of units. */
struct PltSlabs
{
  uint32_t n_slabs;         /* 0 if the network cannot be cut so. */
  uint32_t n_copies;        /* Of the weights. */
  uint32_t n_rounds;        /* How often a copy goes through time for one batch. */
  uint32_t n_chunks;        /* Of a slab's weights. */
  uint32_t n_shared_chunks; /* The first so many are in shared memory. */
  bool uses_tensor_cores;   /* In TF32, which has FP16's digits and needs no loss gain. */
  uint32_t *starts;         /* The first unit of each slab, and then their end. */
  void *global_weights;     /* The other chunks. */
};

/* @groups are the plan's, on the host. */
PltSlabs plt_slabs_plan (const PltCudaDevice *device, const PltNetwork &net,
                         const PltUnitRange *groups, PltProducts products);
void plt_slabs_take_arrays (PltSlabs *slabs, PltCudaArena *arena);
bool plt_slabs_upload (PltCudaDevice *device, const PltSlabs &slabs, const PltNetwork &net,
                       const PltUnitRange *groups, GError **error);
bool plt_slabs_pass (PltCudaDevice *device, const PltNetwork &net, const PltBatch &batch,
                     PltDirection direction, const PltSlabs &slabs, GError **error);

/* A product and a kernel for each step, for any network. @scratch has a row of units for each
 * slot, and as many again for each split of the product. */
bool plt_stepwise_pass (PltCudaDevice *device, const PltNetwork &net, const PltBatch &batch,
                        PltDirection direction, const PltMultiplier &multiplier, real *scratch,
                        GError **error);
