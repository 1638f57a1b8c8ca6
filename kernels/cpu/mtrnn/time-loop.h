/* The time loop on the CPU: takes the sequence groups of a batch through all their steps, on the
 * device's threads. The results do not depend on the number of threads. */
#pragma once

#include "cpu/device.h"
#include "cpu/mtrnn/passes.h"

#define plt_time_loop PLT_VARIANT (plt_time_loop)

/* Forwards, and then backwards if @goes_back. Fills one of @losses for each group. */
void plt_time_loop (const PltDevice *device, const PltSequenceGroup *groups, size_t n_groups,
                    bool goes_back, double *losses);
