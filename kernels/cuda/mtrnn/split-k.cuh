/* The product of a step in exact float32, which cuBLAS is slow at for so few rows. */
#pragma once

#include "cuda/device.cuh"
#include "shared/mtrnn/network.h"

struct PltPanels
{
  float *weights; /* NULL if the card has too little shared memory. */
  uint32_t n_panels, depth;
  uint32_t n_layers; /* The product is their sum. */
};

struct PltPanelStep
{
  const float *operands;
  float *products;
  uint32_t n_rows, stride;
  size_t layer_size;
};

#define plt_panels_take PLT_VARIANT (plt_panels_take)
#define plt_panels_fill PLT_VARIANT (plt_panels_fill)
#define plt_panels_step PLT_VARIANT (plt_panels_step)

PltPanels plt_panels_take (PltCudaArena *arena, const PltNetwork &net);

/* Copies W for the backward pass, or its transpose for the forward one. */
void plt_panels_fill (PltCudaDevice *device, const PltPanels &panels, const PltNetwork &net,
                      bool transposes);
bool plt_panels_step (PltCudaDevice *device, const PltPanels &panels, const PltPanelStep &step,
                      GError **error);
