/* The kind `mtrnn`: trains a network on sequences, with or without camera frames. */
#pragma once

#include "run/kind.h"

extern const PltKind plt_mtrnn_kind;
