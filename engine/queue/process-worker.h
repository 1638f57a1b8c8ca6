/* The ranks other than 0 carry out the runs that rank 0 sends them. */
#pragma once

#include "run/run.h"

/* Returns once rank 0 has dismissed this rank. @stop stops the run in hand, and any later one. */
void plt_processes_serve (GCancellable *stop);

/* The rest are for rank 0. A rank joins the team of a run that is Running. One that is Queued it
 * carries out alone, and answers with a parcel for each update. */
void plt_processes_order (int32_t rank, const PltRecord *record);
GBytes *plt_processes_await_message (int32_t *from);
void plt_processes_stop (void);
void plt_processes_dismiss (void);
