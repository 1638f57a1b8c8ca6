/* What can be changed afterwards in the running of a network. */
#pragma once

#include "figures/controls.h"

extern const PltControl plt_generate_controls[];
