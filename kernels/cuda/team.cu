#include "cuda/nccl.cuh"
#include "cuda/team.cuh"

constexpr int32_t THREADS = 256;

/* How this shard sums. It is settled at the first sum. */
struct Link
{
  PltNccl *nccl; /* Or NULL. */
  void *terms;   /* On the card if the team is one process, or else pinned on the host. */
  size_t n_bytes;
  bool is_on_card;
};

static void
release_terms (Link *link)
{
  if (link->is_on_card)
    cudaFree (link->terms);
  else
    cudaFreeHost (link->terms);
  link->terms = nullptr;
  link->n_bytes = 0;
}

static void
free_link (void *data)
{
  Link *link = static_cast<Link *> (data);

  g_clear_pointer (&link->nccl, plt_nccl_free);
  release_terms (link);
  g_free (link);
}

static Link *
find_link (PltTeam *team, GError **error)
{
  if (team->link != nullptr)
    return static_cast<Link *> (team->link);

  Link *link = g_new0 (Link, 1);
  link->is_on_card = team->is_one_process;
  team->link = link;
  team->free_link = free_link;
  return plt_nccl_join (team, &link->nccl, error) ? link : nullptr;
}

static bool
reserve_terms (Link *link, size_t n_bytes, GError **error)
{
  if (n_bytes <= link->n_bytes)
    return true;
  release_terms (link);
  if (!plt_cuda_ok (link->is_on_card ? cudaMalloc (&link->terms, n_bytes)
                                     : cudaMallocHost (&link->terms, n_bytes),
                    error))
    return false;
  link->n_bytes = n_bytes;
  return true;
}

template <typename Item>
__global__ static void
add_in_order (Item *sums, const Item *terms, size_t n_values, int32_t n_shards)
{
  const size_t i = blockIdx.x * (size_t) THREADS + threadIdx.x;

  if (i >= n_values)
    return;

  Item sum = terms[i];
  for (int32_t m = 1; m < n_shards; m++)
    sum += terms[m * n_values + i];
  sums[i] = sum;
}

template <typename Item>
static bool
sum_by_peer_copies (PltCudaDevice *device, PltTeam *team, Link *link, Item *values, size_t n_values,
                    GError **error)
{
  const size_t n_bytes = n_values * sizeof (Item);

  if (!reserve_terms (link, team->n_shards * n_bytes, error) || !plt_cuda_finish (device, error))
    return false;

  g_autoptr (GBytes) addresses =
      plt_team_gather (team, PLT_TEAM_ALL, &values, sizeof (Item *), error);
  if (addresses == nullptr)
    return false;

  Item *const *peers = static_cast<Item *const *> (g_bytes_get_data (addresses, nullptr));
  Item *terms = static_cast<Item *> (link->terms);
  for (int32_t m = 0; m < team->n_shards; m++)
    cudaMemcpyAsync (terms + m * n_values, peers[m], n_bytes, cudaMemcpyDefault, device->stream);

  /* Nobody may overwrite what another is still copying. */
  if (!plt_cuda_finish (device, error) || !plt_team_wait (team, (int64_t) n_bytes, error))
    return false;
  add_in_order<<<plt_divide_up (n_values, THREADS), THREADS, 0, device->stream>>> (
      values, terms, n_values, team->n_shards);
  return true;
}

template <typename Item>
static bool
sum_on_hosts (PltCudaDevice *device, PltTeam *team, Link *link, Item *values, size_t n_values,
              GError **error)
{
  if (!reserve_terms (link, n_values * sizeof (Item), error))
    return false;

  Item *staged = static_cast<Item *> (link->terms);
  return plt_cuda_copy (device, staged, values, n_values, error)
         && plt_team_sum (team, staged, n_values,
                          sizeof (Item) == sizeof (float) ? PLT_FLOAT32 : PLT_FLOAT64, error)
         && plt_cuda_copy (device, values, staged, n_values, error);
}

template <typename Item>
bool
plt_cuda_sum (PltCudaDevice *device, PltTeam *team, Item *values, size_t n_values, GError **error)
{
  if (team == nullptr || n_values == 0)
    return true;

  Link *link = find_link (team, error);
  if (link == nullptr)
    return false;

  /* NCCL would wait for ever for a shard that has failed, so the roll is called first. */
  if (link->nccl != nullptr)
    return plt_team_wait (team, (int64_t) (n_values * sizeof (Item)), error)
           && plt_nccl_sum (link->nccl, device, values, n_values, sizeof (Item), error);
  return link->is_on_card ? sum_by_peer_copies (device, team, link, values, n_values, error)
                          : sum_on_hosts (device, team, link, values, n_values, error);
}

template bool plt_cuda_sum (PltCudaDevice *, PltTeam *, float *, size_t, GError **);
template bool plt_cuda_sum (PltCudaDevice *, PltTeam *, double *, size_t, GError **);
