/* Takes the squads of a batch through time, and shares that work among the threads. */
#pragma once

#include "cpu/device.h"
#include "cpu/mtrnn/passes.h"

#define plt_march PLT_VARIANT (plt_march)

/* Forwards, and then backwards if @goes_back. Fills one of @losses for each squad. */
void plt_march (const PltDevice *device, const PltSquad *squads, size_t n_squads, bool goes_back,
                double *losses);
