/* The members that share one job: threads of this process, each with a device, or MPI ranks. All
 * run the same code on their own shard. A NULL team is one member alone, for whom every call here
 * returns at once.
 *
 * The calls that take a GError are meetings: every member makes them, in the same order and from
 * its own thread. A meeting opens with a roll call, so a member that has failed or fallen out of
 * step is an error for all, never a hang. After an error every later meeting fails at once. */
#pragma once

#include "backend.h"

G_BEGIN_DECLS

/* The domain of a meeting's error when a member has left only because the run was stopped. */
#define PLT_TEAM_STOPPED (g_quark_from_static_string ("plateau-team-stopped"))

#define PLT_TEAM_ALL (-1)

typedef struct
{
  void *bytes;
  size_t n_bytes;
} PltPiece;

/* One member's handle. What carries the messages fills in the first part. */
typedef struct PltTeam PltTeam;
struct PltTeam
{
  int32_t member, n_members;
  bool is_one_process;

  /* Sends a piece to each member, itself included, and receives one from each. */
  void (*exchange) (PltTeam *team, const PltPiece *to_each, const PltPiece *from_each);

  /* Tells the members that are working apart to give up. Neither call waits. */
  void (*raise_alarm) (PltTeam *team);
  bool (*hears_alarm) (PltTeam *team);

  GError *failure;
  PltPiece scratch;
  void *link; /* What a back end keeps for its sums. */
  GDestroyNotify free_link;
};

static inline int32_t
plt_team_member (const PltTeam *team)
{
  return team != NULL ? team->member : 0;
}

static inline int32_t
plt_team_size (const PltTeam *team)
{
  return team != NULL ? team->n_members : 1;
}

typedef struct
{
  size_t first, end;
} PltShare;

/* Cuts @n_items into runs in the members' order, the longer ones first. A share may be empty. */
static inline PltShare
plt_share_of (int32_t member, int32_t n_members, size_t n_items)
{
  const size_t index = (size_t) member, each = n_items / n_members, rest = n_items % n_members;
  const size_t first = index * each + MIN (index, rest);
  const PltShare share = { first, first + each + (index < rest) };

  return share;
}

static inline PltShare
plt_team_share (const PltTeam *team, size_t n_items)
{
  return plt_share_of (plt_team_member (team), plt_team_size (team), n_items);
}

/* Only meets. Fails unless all bring the same @subject. */
bool plt_team_wait (PltTeam *team, int64_t subject, GError **error);

/* Replaces each of @values by its sum over the members, added in their order, so that all get the
 * same bits. For a card's memory there is plt_cuda_sum(). */
bool plt_team_sum (PltTeam *team, void *values, size_t n_values, PltPrecision precision,
                   GError **error);

/* Replaces @value by the least that a member has. */
bool plt_team_least (PltTeam *team, double *value, GError **error);

bool plt_team_broadcast (PltTeam *team, int32_t from, void *bytes, size_t n_bytes, GError **error);

/* Returns: (transfer full): every member's bytes, of any lengths, end to end in their order. Only
 * member @to gets them, or PLT_TEAM_ALL; the others get none. */
GBytes *plt_team_gather (PltTeam *team, int32_t to, const void *bytes, size_t n_bytes,
                         GError **error);

/* A member's last meeting, to which it brings its own failure or NULL. It stands in for whichever
 * meeting the others have come to. Fails, with one cause for all, if any member has. */
bool plt_team_leave (PltTeam *team, const GError *cause, GError **error);

G_END_DECLS
