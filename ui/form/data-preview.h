/* The corner of the data, as it was understood, in a table. */
#pragma once

#include "base/matrix.h"

#include <adwaita.h>

#define PLT_TYPE_GLIMPSE (plt_glimpse_get_type ())
G_DECLARE_FINAL_TYPE (PltGlimpse, plt_glimpse, PLT, GLIMPSE, AdwBin)

/* Copies @matrix, which may be NULL. */
void plt_glimpse_show (PltGlimpse *self, const PltMatrix *matrix);
