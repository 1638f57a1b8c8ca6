/* How plateau-cli ends. Scripts rely on these numbers. */
#pragma once

#include <glib.h>

typedef enum
{
  PLT_EXIT_DONE = 0,
  PLT_EXIT_FAILED = 1,
  PLT_EXIT_REFUSED = 2,  /* Wrong usage, or an input that cannot be used. */
  PLT_EXIT_WARNINGS = 3, /* With --strict. */
  PLT_EXIT_STOPPED = 130,
} PltExit;

/* Prints the error. Returns: the status that it calls for. */
PltExit plt_complain (const GError *error);
