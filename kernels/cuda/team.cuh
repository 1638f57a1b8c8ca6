/* The sum across a team, on a card's memory. */
#pragma once

#include "cuda/device.cuh"
#include "team.h"

/* As plt_team_sum(), in stream order, for float or double. It is a collective of the hosts, so it
 * cannot be captured in a graph. Shards on different cards use NCCL if they have it. */
template <typename Item>
bool plt_cuda_sum (PltCudaDevice *device, PltTeam *team, Item *values, size_t n_values,
                   GError **error);
