/* What can be changed in an MCMC run afterwards. */
#pragma once

#include "figures/controls.h"

extern const PltControl plt_mcmc_controls[];
