/* The real application inside a program that turns its main loop, for what cannot be seen from the
 * outside: how long the loop is busy, and what memory is in use. */
#pragma once

#include "window/window-private.h"

/* Returns: (transfer none): the window, once it has been drawn. $PLATEAU_HISTORY is its history. */
PltWindow *plt_drive_launch (void);
void plt_drive_quit (PltWindow *window);

/* Turns the main loop until @condition holds. */
#define plt_drive_until(condition)                                                                 \
  while (!(condition))                                                                             \
  g_main_context_iteration (NULL, TRUE)

void plt_drive_for (double seconds);
void plt_drive_until_drawn (PltWindow *window);

/* Until no figure in sight is waiting to be built or drawn. */
void plt_drive_until_calm (PltWindow *window);

/* Waits until the action, such as "show-page::figures", is enabled, and activates it. */
void plt_drive_action (PltWindow *window, const char *detailed_name);

/* Starts what the form holds. Returns: (transfer none): the run. */
PltRunEntry *plt_drive_start (PltWindow *window);

/* Returns: the longest that the main loop has been busy at a stretch since the last call. */
double plt_drive_take_longest_stall_ms (void);
