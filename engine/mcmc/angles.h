/* Angles: those of --circular, and those that the files call periodic. Each has its circle cut
 * where the draws are fewest and laid flat, so that all else can treat it as any variable. */
#pragma once

#include "mcmc/draws.h"

/* Replaces the draws of the selected angles, and sets draws->turns. Collective among the reading's
 * processes. */
bool plt_draws_unwrap_angles (PltDraws *draws, const PltReading *reading, GError **error);
