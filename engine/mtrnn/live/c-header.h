/* Writes a network's step as a C header: its numbers, and then the code of network-step.h.in. */
#pragma once

#include "base/matrix.h"
#include "io/bytes/save.h"
#include "mtrnn/network/network.h"

/* @states has a row for each of the network's. The last @code_size channels stand for a frame. */
void plt_live_write_header (const PltMtrnn *network, const PltMatrix *states, size_t code_size,
                            PltDraft *draft);
