/* The one error domain of every layer. A message names the place and the remedy. */
#pragma once

#include <glib.h>

#define PLT_ERROR (g_quark_from_static_string ("plateau-error"))

typedef enum
{
  PLT_ERROR_USAGE,    /* A parameter or a command that makes no sense. */
  PLT_ERROR_INPUT,    /* A file that cannot be used. */
  PLT_ERROR_MEMORY,   /* The job does not fit the machine or the card. */
  PLT_ERROR_DEVICE,   /* No such device, or it failed. */
  PLT_ERROR_DIVERGED, /* The numbers stopped being finite. */
  PLT_ERROR_HISTORY,  /* The history cannot be read or written. */
  PLT_ERROR_OUTPUT,   /* A result cannot be written. */
} PltError;
