#include "cuda/nccl.cuh"

#if __has_include(<nccl.h>)
#include <dlfcn.h>
#include <glib/gi18n-lib.h>
#include <nccl.h>

struct PltNccl
{
  decltype (ncclGetUniqueId) *get_unique_id;
  decltype (ncclCommInitRank) *init_rank;
  decltype (ncclAllReduce) *all_reduce;
  decltype (ncclCommAbort) *abort;
  decltype (ncclGetErrorString) *error_string;
  ncclComm_t communicator;
};

/* What a shard tells the others of itself. */
struct Offer
{
  cudaUUID_t card;
  bool has_library;
};

template <typename Function>
static bool
find (void *library, const char *name, Function **function)
{
  *function = reinterpret_cast<Function *> (dlsym (library, name));
  return *function != nullptr;
}

static bool
load (PltNccl *nccl)
{
  void *library = g_strcmp0 (g_getenv ("PLATEAU_NCCL"), "0") != 0
                      ? dlopen ("libnccl.so." G_STRINGIFY (NCCL_MAJOR), RTLD_NOW)
                      : nullptr;

  return library != nullptr && find (library, "ncclGetUniqueId", &nccl->get_unique_id)
         && find (library, "ncclCommInitRank", &nccl->init_rank)
         && find (library, "ncclAllReduce", &nccl->all_reduce)
         && find (library, "ncclCommAbort", &nccl->abort)
         && find (library, "ncclGetErrorString", &nccl->error_string);
}

static bool
nccl_ok (const PltNccl *nccl, ncclResult_t status, GError **error)
{
  if (status != ncclSuccess)
    g_set_error (error, PLT_ERROR, PLT_ERROR_DEVICE,
                 _ ("NCCL failed (%s). Set PLATEAU_NCCL=0 to do without it."),
                 nccl->error_string (status));
  return status == ncclSuccess;
}

static bool
all_can_join (const Offer *offers, int32_t n_shards)
{
  for (int32_t m = 0; m < n_shards; m++)
    {
      if (!offers[m].has_library)
        return false;
      for (int32_t other = 0; other < m; other++)
        if (memcmp (&offers[m].card, &offers[other].card, sizeof (cudaUUID_t)) == 0)
          return false;
    }
  return true;
}

bool
plt_nccl_join (PltTeam *team, PltNccl **joined, GError **error)
{
  g_autofree PltNccl *nccl = g_new0 (PltNccl, 1);
  cudaDeviceProp card;
  ncclUniqueId id;
  int ordinal = 0;

  if (!plt_cuda_ok (cudaGetDevice (&ordinal), error)
      || !plt_cuda_ok (cudaGetDeviceProperties (&card, ordinal), error))
    return false;

  const Offer offer = { card.uuid, load (nccl) };
  g_autoptr (GBytes) offers = plt_team_gather (team, PLT_TEAM_ALL, &offer, sizeof offer, error);
  if (offers == nullptr)
    return false;
  if (!all_can_join (static_cast<const Offer *> (g_bytes_get_data (offers, nullptr)),
                     team->n_shards))
    return true;

  if ((team->shard == 0 && !nccl_ok (nccl, nccl->get_unique_id (&id), error))
      || !plt_team_broadcast (team, 0, &id, sizeof id, error)
      || !nccl_ok (nccl, nccl->init_rank (&nccl->communicator, team->n_shards, id, team->shard),
                   error))
    return false;
  *joined = g_steal_pointer (&nccl);
  return true;
}

/* Results have been read by now, and after a failure an orderly end could wait for ever. */
void
plt_nccl_free (PltNccl *nccl)
{
  nccl->abort (nccl->communicator);
  g_free (nccl);
}

bool
plt_nccl_sum (PltNccl *nccl, PltCudaDevice *device, void *values, size_t n_values,
              size_t value_bytes, GError **error)
{
  const ncclDataType_t type = value_bytes == sizeof (float) ? ncclFloat32 : ncclFloat64;

  return nccl_ok (nccl,
                  nccl->all_reduce (values, values, n_values, type, ncclSum, nccl->communicator,
                                    device->stream),
                  error);
}
#else
bool
plt_nccl_join (PltTeam *team, PltNccl **joined, GError **error)
{
  return true;
}

void
plt_nccl_free (PltNccl *nccl)
{
  g_assert_not_reached ();
}

bool
plt_nccl_sum (PltNccl *nccl, PltCudaDevice *device, void *values, size_t n_values,
              size_t value_bytes, GError **error)
{
  g_assert_not_reached ();
}
#endif
