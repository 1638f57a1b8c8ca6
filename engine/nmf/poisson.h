/* Poisson variates, for resampling counts. */
#pragma once

#include "math/random.h"

/* Uses up pairs of @random from *@index on, and moves that past them. */
double plt_draw_poisson (PltRandom random, uint64_t *index, double mean);
