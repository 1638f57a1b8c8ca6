/* What MPI process 0 and the others tell each other outside collectives. One thread at a time. */
#pragma once

#include "run/run.h"

/* From process 0. @process joins the team of a run that is Running. It carries out alone one that
 * is Queued, and sends back each update. */
void plt_processes_order (int32_t process, const PltRecord *record);

/* From process 0 to all: to stop the current run and any later one. */
void plt_processes_stop (void);

/* From process 0 to all: that there are no more runs. */
void plt_processes_dismiss (void);

void plt_processes_send_update (int32_t process, const PltUpdate *update);

/* Waits. Returns: (transfer full): a stop, a dismissal, or else bytes for plt_update_decode(). */
GBytes *plt_processes_await_message (int32_t *from);
bool plt_processes_is_stop (GBytes *message);
bool plt_processes_is_dismissal (GBytes *message);
