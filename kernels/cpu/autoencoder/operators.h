/* The state of the autoencoder's operators on the CPU. Each is done at once, by the calling
 * thread. */
#pragma once

#include "cpu/device.h"
#include "shared/autoencoder/operators.h"

struct PltOperators
{
  PltCpuArena arena;
};
