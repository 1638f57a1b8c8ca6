#include "nmf/resident.h"

bool
plt_nmf_lacks_only_room (GError *failure, GError **error)
{
  const bool lacks_room = g_error_matches (failure, PLT_ERROR, PLT_ERROR_MEMORY);

  g_propagate_error (lacks_room ? NULL : error, failure);
  return lacks_room;
}

bool
plt_nmf_resident_place (PltNmfResident *resident, PltDevice *device, const PltNmfOps *ops,
                        const PltNmfMatrix *x, GError **error)
{
  GError *failure = NULL;

  if (resident->ops != NULL)
    return true;
  *resident = (PltNmfResident){ ops, ops->place (device, x, &failure) };
  return resident->x != NULL || plt_nmf_lacks_only_room (failure, error);
}

void
plt_nmf_resident_clear (PltNmfResident *resident)
{
  if (resident->x != NULL)
    resident->ops->free_resident (g_steal_pointer (&resident->x));
}
