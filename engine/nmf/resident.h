/* Keeps X on the run's device from one batch of fits to the next. */
#pragma once

#include "shared/nmf/ops.h"

/* Starts zeroed. */
typedef struct
{
  const PltNmfOps *ops; /* NULL until it is first placed. */
  void *x;              /* NULL if the device has no room for all of X. */
} PltNmfResident;

/* Places @x on @device, unless that has been tried before. Lack of room is no error here. */
bool plt_nmf_resident_place (PltNmfResident *resident, PltDevice *device, const PltNmfOps *ops,
                             const PltNmfMatrix *x, GError **error);

/* Frees the device's copy, which is not made again. */
void plt_nmf_resident_clear (PltNmfResident *resident);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (PltNmfResident, plt_nmf_resident_clear)

/* Takes @failure, and passes it on to @error unless it is a lack of memory, which the caller can
 * work around. Returns: whether it is. */
bool plt_nmf_lacks_only_room (GError *failure, GError **error);
