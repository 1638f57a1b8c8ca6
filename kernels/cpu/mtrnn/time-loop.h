/* Takes the squads of a batch through time, and shares that work among the threads. */
#pragma once

#include "cpu/device.h"
#include "cpu/mtrnn/passes.h"

#define plt_time_loop PLT_VARIANT (plt_time_loop)

/* Forwards, and then backwards if @goes_back. Fills one of @losses for each squad. */
void plt_time_loop (const PltDevice *device, const PltSequenceGroup *squads, size_t n_squads,
                    bool goes_back, double *losses);
