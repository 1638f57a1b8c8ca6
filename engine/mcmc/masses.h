/* The masses of a run's intervals and regions, as --intervals lists them. */
#pragma once

#include "base/format.h"

#include <stdbool.h>

#define PLT_MAX_MASSES 6
#define PLT_USUAL_MASSES "0.68,0.95"

typedef struct
{
  size_t n;
  double values[PLT_MAX_MASSES]; /* Rising. */
} PltMasses;

bool plt_accepts_masses (const char *text, GError **error);

/* @text has been accepted, or is NULL for the usual masses. */
PltMasses plt_masses_parse (const char *text);

/* "95 %" or "99.73 %". */
PltNumberText plt_mass_name (double mass);
