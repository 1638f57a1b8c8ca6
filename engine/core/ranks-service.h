/* What the ranks other than 0 do with their lives: they carry out the runs that rank 0 sends. */
#pragma once

#include <gio/gio.h>

/* Returns once rank 0 has dismissed them. @stop stops whichever run is in hand, and any later. */
void plt_ranks_serve (GCancellable *stop);

/* For rank 0, when it has no more runs. */
void plt_ranks_dismiss (void);
