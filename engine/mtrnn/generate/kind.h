/* The kind `generate`: runs a trained network, from a stored run or from its file. */
#pragma once

#include "run/kind.h"

extern const PltKind plt_generate_kind;
