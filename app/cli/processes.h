/* plateau-cli under an MPI launcher. */
#pragma once

#include "cli/commands.h"

/* Calls @dispatch if this process is alone or is rank 0. Any other rank works for that one. */
PltExit plt_dispatch_on_first_process (PltExit (*dispatch) (char **argv), char **argv);
