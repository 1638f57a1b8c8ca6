/* NCCL, loaded on first use: it is a large library, and many machines with a GPU lack it. */
#pragma once

#include "cuda/device.cuh"
#include "team.h"

struct PltNccl;

/* A collective. Leaves @nccl NULL unless every shard has the library and a card of its own. */
bool plt_nccl_join (PltTeam *team, PltNccl **nccl, GError **error);
void plt_nccl_free (PltNccl *nccl);

/* In place and in stream order, for floats or doubles. */
bool plt_nccl_sum (PltNccl *nccl, PltCudaDevice *device, void *values, size_t n_values,
                   size_t value_bytes, GError **error);
