/* The figure of components over the 96 classes of single-base substitution. A builder returns
 * NULL if the run has nothing for it. */
#pragma once

#include "figures/presenter.h"

PltFigure *plt_nmf_draw_signatures (const PltRun *run, size_t item);
