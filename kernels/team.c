#include "team.h"

#include <glib/gi18n-lib.h>

typedef enum
{
  COLLECTIVE_WAIT,
  COLLECTIVE_SUM,
  COLLECTIVE_LEAST,
  COLLECTIVE_BROADCAST,
  COLLECTIVE_GATHER,
  COLLECTIVE_LEAVE,
  COLLECTIVE_STOP, /* The graver a reason to leave, the later it is listed. */
  COLLECTIVE_FAIL,
} Collective;

/* What each shard sends to all in the handshake that opens a collective. */
typedef struct
{
  int64_t collective;
  int64_t subject; /* Like the collective, the same for all who are in step. */
  size_t n_bytes;
  double value;
} Handshake;

/* A piece to and from each shard, all empty at first. */
typedef struct
{
  PltPiece *to, *from;
} Buffers;

static Buffers
buffers_new (const PltTeam *team)
{
  return (Buffers){ g_new0 (PltPiece, team->n_shards), g_new0 (PltPiece, team->n_shards) };
}

static void
buffers_clear (Buffers *buffers)
{
  g_free (buffers->to);
  g_free (buffers->from);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Buffers, buffers_clear)

static void
send_to_all (PltTeam *team, int32_t from, void *bytes, size_t n_bytes)
{
  g_auto (Buffers) buffers = buffers_new (team);

  for (int32_t other = 0; team->shard == from && other < team->n_shards; other++)
    buffers.to[other] = (PltPiece){ bytes, other != from ? n_bytes : 0 };
  buffers.from[from] = (PltPiece){ bytes, team->shard != from ? n_bytes : 0 };
  team->exchange (team, buffers.to, buffers.from);
}

static void
learn_cause (PltTeam *team, int32_t culprit, Handshake handshake, const GError *cause)
{
  g_assert (cause != NULL || team->shard != culprit);

  g_autofree char *message =
      team->shard == culprit ? g_strdup (cause->message) : g_malloc (handshake.n_bytes);

  send_to_all (team, culprit, message, handshake.n_bytes);
  team->failure =
      g_error_new_literal (handshake.collective == COLLECTIVE_STOP ? PLT_TEAM_STOPPED : PLT_ERROR,
                           (int) handshake.subject, message);
  if (culprit > 0)
    g_prefix_error (&team->failure, team->is_one_process ? _ ("Shard %d: ") : _ ("Rank %d: "),
                    culprit);
}

static void
check_handshakes (PltTeam *team, const Handshake *handshakes, const GError *cause)
{
  int32_t gravest = 0;

  for (int32_t other = 1; other < team->n_shards; other++)
    if (handshakes[other].collective > handshakes[gravest].collective)
      gravest = other;
  if (handshakes[gravest].collective >= COLLECTIVE_STOP)
    learn_cause (team, gravest, handshakes[gravest], cause);

  for (int32_t other = 1; other < team->n_shards && team->failure == NULL; other++)
    if (handshakes[other].collective != handshakes[0].collective
        || handshakes[other].subject != handshakes[0].subject)
      g_set_error (&team->failure, PLT_ERROR, PLT_ERROR_DEVICE,
                   _ ("Shards 0 and %d fell out of step. Check that both see the same files and "
                      "the same kind of device."),
                   other);
}

/* Returns: (transfer full): each shard's handshake, or NULL if the collective cannot take place. */
static Handshake *
exchange_handshakes (PltTeam *team, Handshake mine, const GError *cause, GError **error)
{
  g_autofree Handshake *handshakes = g_new0 (Handshake, team->n_shards);
  g_auto (Buffers) buffers = buffers_new (team);

  if (team->failure == NULL)
    {
      for (int32_t other = 0; other < team->n_shards; other++)
        {
          buffers.to[other] = (PltPiece){ &mine, sizeof mine };
          buffers.from[other] = (PltPiece){ &handshakes[other], sizeof mine };
        }
      team->exchange (team, buffers.to, buffers.from);
      check_handshakes (team, handshakes, cause);
    }
  if (team->failure == NULL)
    return g_steal_pointer (&handshakes);
  g_propagate_error (error, g_error_copy (team->failure));
  return NULL;
}

static bool
shake_hands (PltTeam *team, Handshake mine, const GError *cause, GError **error)
{
  g_autofree Handshake *handshakes = exchange_handshakes (team, mine, cause, error);

  return handshakes != NULL;
}

bool
plt_team_wait (PltTeam *team, int64_t subject, GError **error)
{
  return team == NULL
         || shake_hands (team, (Handshake){ .collective = COLLECTIVE_WAIT, .subject = subject },
                         NULL, error);
}

static char *
take_scratch (PltTeam *team, size_t n_bytes)
{
  if (n_bytes >= team->scratch.n_bytes)
    {
      g_free (team->scratch.bytes);
      team->scratch = (PltPiece){ g_malloc (n_bytes + 1), n_bytes + 1 };
    }
  return team->scratch.bytes;
}

static void
add_piece (void *restrict sums, PltPiece terms, PltPrecision precision)
{
  if (precision == PLT_FLOAT32)
    for (size_t i = 0; i < terms.n_bytes / sizeof (float); i++)
      ((float *) sums)[i] += ((const float *) terms.bytes)[i];
  else
    for (size_t i = 0; i < terms.n_bytes / sizeof (double); i++)
      ((double *) sums)[i] += ((const double *) terms.bytes)[i];
}

/* Each shard adds up one slice and passes it round, so it sends under twice the array however many
 * shards there are. MPI's own sum promises no order. */
bool
plt_team_sum (PltTeam *team, void *values, size_t n_values, PltPrecision precision, GError **error)
{
  const size_t value_bytes = precision == PLT_FLOAT32 ? sizeof (float) : sizeof (double);

  if (team == NULL)
    return true;
  if (!shake_hands (team,
                    (Handshake){ .collective = COLLECTIVE_SUM,
                                 .subject = (int64_t) (n_values * value_bytes) },
                    NULL, error))
    return false;

  const PltShare mine = plt_team_share (team, n_values);
  const size_t slice_bytes = (mine.end - mine.first) * value_bytes;
  char *terms = take_scratch (team, team->n_shards * slice_bytes);
  g_auto (Buffers) buffers = buffers_new (team);

  for (int32_t other = 0; other < team->n_shards; other++)
    {
      const PltShare slice = plt_share_of (other, team->n_shards, n_values);

      buffers.to[other] = (PltPiece){ (char *) values + slice.first * value_bytes,
                                      (slice.end - slice.first) * value_bytes };
      buffers.from[other] = (PltPiece){ terms + other * slice_bytes, slice_bytes };
    }
  team->exchange (team, buffers.to, buffers.from);

  for (int32_t other = 1; other < team->n_shards; other++)
    {
      add_piece (terms, buffers.from[other], precision);
      buffers.from[other].bytes = terms;
    }
  team->exchange (team, buffers.from, buffers.to);
  return true;
}

bool
plt_team_least (PltTeam *team, double *value, GError **error)
{
  if (team == NULL)
    return true;

  g_autofree Handshake *handshakes = exchange_handshakes (
      team, (Handshake){ .collective = COLLECTIVE_LEAST, .value = *value }, NULL, error);
  for (int32_t other = 0; handshakes != NULL && other < team->n_shards; other++)
    if (other == 0 || handshakes[other].value < *value)
      *value = handshakes[other].value;
  return handshakes != NULL;
}

bool
plt_team_broadcast (PltTeam *team, int32_t from, void *bytes, size_t n_bytes, GError **error)
{
  if (team == NULL)
    return true;

  const Handshake mine = { .collective = COLLECTIVE_BROADCAST,
                           .subject = (int64_t) n_bytes * team->n_shards + from };
  if (!shake_hands (team, mine, NULL, error))
    return false;
  send_to_all (team, from, bytes, n_bytes);
  return true;
}

GBytes *
plt_team_gather (PltTeam *team, int32_t to, const void *bytes, size_t n_bytes, GError **error)
{
  if (team == NULL)
    return g_bytes_new (bytes, n_bytes);

  g_autofree Handshake *handshakes = exchange_handshakes (
      team, (Handshake){ .collective = COLLECTIVE_GATHER, .subject = to, .n_bytes = n_bytes }, NULL,
      error);
  if (handshakes == NULL)
    return NULL;

  const bool receives = to == PLT_TEAM_ALL || to == team->shard;
  g_auto (Buffers) buffers = buffers_new (team);
  size_t n_gathered = 0;

  for (int32_t other = 0; other < team->n_shards; other++)
    {
      buffers.to[other] =
          (PltPiece){ (void *) bytes, to == PLT_TEAM_ALL || to == other ? n_bytes : 0 };
      n_gathered += buffers.from[other].n_bytes = receives ? handshakes[other].n_bytes : 0;
    }

  char *gathered = g_malloc (n_gathered + 1), *next = gathered;
  for (int32_t other = 0; other < team->n_shards; next += buffers.from[other++].n_bytes)
    buffers.from[other].bytes = next;
  team->exchange (team, buffers.to, buffers.from);
  return g_bytes_new_take (gathered, n_gathered);
}

static Handshake
last_handshake (const GError *cause)
{
  if (cause == NULL)
    return (Handshake){ .collective = COLLECTIVE_LEAVE };
  return (Handshake){ .collective =
                          cause->domain == PLT_TEAM_STOPPED ? COLLECTIVE_STOP : COLLECTIVE_FAIL,
                      .subject = cause->domain == PLT_ERROR ? cause->code : PLT_ERROR_INPUT,
                      .n_bytes = strlen (cause->message) + 1 };
}

bool
plt_team_leave (PltTeam *team, const GError *cause, GError **error)
{
  if (cause != NULL)
    team->raise_alarm (team);

  const bool ok = shake_hands (team, last_handshake (cause), cause, error);
  g_clear_pointer (&team->link, team->free_link);
  g_clear_error (&team->failure);
  g_free (team->scratch.bytes);
  team->scratch = (PltPiece){ 0 };
  return ok;
}
