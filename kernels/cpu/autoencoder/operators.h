/* On the CPU an operation is done at once, by the thread that asks for it. */
#pragma once

#include "cpu/device.h"
#include "shared/autoencoder/operators.h"

struct PltOperators
{
  PltCpuArena arena;
};
