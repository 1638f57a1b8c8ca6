/* The signals that ask a program to end, at which it stops its runs and keeps their results. */
#pragma once

#include <glib.h>

/* Calls @stop from the default main context at each such signal, until plt_signals_unwatch(). A
 * second Ctrl+C ends the program at once. Others may repeat: `timeout` and batch systems send
 * theirs both to the process and to its group. One watch at a time. */
void plt_signals_watch (void (*stop) (void *data), void *data);
void plt_signals_unwatch (void);
