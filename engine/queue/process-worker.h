/* The loop of an MPI process other than 0, which carries out the runs that process 0 sends it. */
#pragma once

#include <gio/gio.h>

/* Returns once process 0 has dismissed this one. @stop stops the current run and any later one. */
void plt_processes_serve (GCancellable *stop);
