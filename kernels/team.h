/* The shards that share one job: threads of this process, each with a device, or MPI processes. All
 * run the same code on their own part of the work. A NULL team is one shard alone, for whom every
 * call here returns at once.
 *
 * The calls that take a GError are collectives: every shard makes them, in the same order and from
 * its own thread. A collective opens with a handshake, so a shard that has failed or fallen out of
 * step is an error for all, never a hang. After an error every later collective fails at once. */
#pragma once

#include "backend.h"

G_BEGIN_DECLS

/* The domain of a collective's error when a shard has left only because the run was stopped. */
#define PLT_TEAM_STOPPED (g_quark_from_static_string ("plateau-team-stopped"))

#define PLT_TEAM_ALL (-1)

typedef struct
{
  void *bytes;
  size_t n_bytes;
} PltPiece;

/* One shard's handle. What carries the messages fills in the first part. */
typedef struct PltTeam PltTeam;
struct PltTeam
{
  int32_t shard, n_shards;
  bool is_one_process;

  /* Sends a piece to each shard, itself included, and receives one from each. */
  void (*exchange) (PltTeam *team, const PltPiece *to_each, const PltPiece *from_each);

  /* A flag that one shard raises and all can read between collectives, so that they stop early.
   * Neither call waits. */
  void (*raise_alarm) (PltTeam *team);
  bool (*hears_alarm) (PltTeam *team);

  GError *failure;
  PltPiece scratch;
  void *link; /* What a back end keeps for its sums. */
  GDestroyNotify free_link;
};

static inline int32_t
plt_team_shard (const PltTeam *team)
{
  return team != NULL ? team->shard : 0;
}

static inline int32_t
plt_team_size (const PltTeam *team)
{
  return team != NULL ? team->n_shards : 1;
}

typedef struct
{
  size_t first, end;
} PltShare;

/* Cuts @n_items into runs in the shards' order, the longer ones first. A share may be empty. */
static inline PltShare
plt_share_of (int32_t shard, int32_t n_shards, size_t n_items)
{
  const size_t index = (size_t) shard, each = n_items / n_shards, rest = n_items % n_shards;
  const size_t first = index * each + MIN (index, rest);
  const PltShare share = { first, first + each + (index < rest) };

  return share;
}

static inline PltShare
plt_team_share (const PltTeam *team, size_t n_items)
{
  return plt_share_of (plt_team_shard (team), plt_team_size (team), n_items);
}

/* A barrier. Fails unless every shard gives the same @subject. */
bool plt_team_wait (PltTeam *team, int64_t subject, GError **error);

/* Replaces each of @values by its sum over the shards, added in their order, so that all get the
 * same bits. For a card's memory there is plt_cuda_sum(). */
bool plt_team_sum (PltTeam *team, void *values, size_t n_values, PltPrecision precision,
                   GError **error);

/* Replaces @value by the least that a shard has. */
bool plt_team_least (PltTeam *team, double *value, GError **error);

bool plt_team_broadcast (PltTeam *team, int32_t from, void *bytes, size_t n_bytes, GError **error);

/* Returns: (transfer full): every shard's bytes, of any lengths, end to end in their order. Only
 * shard @to gets them, or PLT_TEAM_ALL; the others get none. */
GBytes *plt_team_gather (PltTeam *team, int32_t to, const void *bytes, size_t n_bytes,
                         GError **error);

/* A shard's last collective, to which it brings its own failure or NULL. It stands in for whichever
 * collective the others have come to. Fails, with one cause for all, if any shard has. */
bool plt_team_leave (PltTeam *team, const GError *cause, GError **error);

G_END_DECLS
