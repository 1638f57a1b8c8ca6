/* A moment's run of each real kind of job, for tests of what all kinds share. */
#pragma once

#include "support/test.h"

#define N_BRIEF_RUNS 6

/* The @index-th of them on the test's device, with one thread. */
PltRun *brief_run (size_t index);
