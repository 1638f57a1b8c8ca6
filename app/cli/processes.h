/* plateau-cli under an MPI launcher. */
#pragma once

#include "cli/exit-status.h"

/* Calls @dispatch without MPI, and in process 0. Any other process works for process 0. */
PltExit plt_dispatch_on_first_process (PltExit (*dispatch) (char **argv), char **argv);
