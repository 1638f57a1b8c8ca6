/* A kind for the tests of teams. Each step adds up the whole numbers below the one in its file, of
 * which each shard takes a share. */
#pragma once

#include "run/kind.h"

extern const PltKind summing_kind;
