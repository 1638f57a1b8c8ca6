#pragma once

#include "core/kind.h"

extern const PltKind plt_generate_kind;
