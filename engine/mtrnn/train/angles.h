/* Applies --angles to the data of a training run. */
#pragma once

#include "prepare/rotations.h"

typedef struct
{
  const char *names; /* "yaw,q*"; or NULL. */

  /* The periods of the angles that were unwrapped before resampling, by name; or NULL. Their sizes
   * no longer tell degrees from radians. */
  GHashTable *periods;

  GArray *rotations; /* Out, as PltRotation; NULL without names. */
} PltAngles;

void plt_angles_clear (PltAngles *angles);

/* As PltBeforeResampling's function, with a PltAngles as its @data. */
void plt_angles_unwrap_early (PltSequences *sequences, void *data);

/* Makes the named channels continuous, and starts all sequences at the turn of the first that is
 * trained on. Gives a notice of what it took each channel for, and of any leap that is left. */
bool plt_angles_unwrap (PltAngles *angles, PltSequences *sequences, const bool *is_held_out,
                        const PltReading *reading, GError **error);
