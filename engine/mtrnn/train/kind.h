#pragma once

#include "run/kind.h"

extern const PltKind plt_mtrnn_kind;
