/* On the CPU an operation is done at once, by the thread that asks for it. */
#pragma once

#include "autoencoder/operators.h"
#include "cpu/device.h"

struct PltLane
{
  PltCpuArena arena;
};
