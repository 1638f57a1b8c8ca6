/* The Explore page of training and of `generate`: its plots, and where they go. */
#pragma once

#include "figures/presenter.h"

extern const PltFigureSpec plt_network_explored[];

/* The channels, if there is only one sequence to pick. */
size_t plt_network_front_list (const PltRun *run);

PltArrangement plt_network_arrange (const PltSelection *selection);
