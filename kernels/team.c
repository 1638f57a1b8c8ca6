#include "team.h"

#include <glib/gi18n-lib.h>

typedef enum
{
  MEETING_WAIT,
  MEETING_SUM,
  MEETING_LEAST,
  MEETING_BROADCAST,
  MEETING_GATHER,
  MEETING_LEAVE,
  MEETING_STOP, /* The graver a reason to leave, the later it is listed. */
  MEETING_FAIL,
} Meeting;

/* What a shard says at the roll call. */
typedef struct
{
  int64_t collective;
  int64_t subject; /* Like the collective, the same for all who are in step. */
  size_t n_bytes;
  double value;
} Answer;

/* A piece to and from each shard, all empty at first. */
typedef struct
{
  PltPiece *to, *from;
} Post;

static Post
post_new (const PltTeam *team)
{
  return (Post){ g_new0 (PltPiece, team->n_shards), g_new0 (PltPiece, team->n_shards) };
}

static void
post_clear (Post *post)
{
  g_free (post->to);
  g_free (post->from);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Post, post_clear)

static void
pass_round (PltTeam *team, int32_t from, void *bytes, size_t n_bytes)
{
  g_auto (Post) post = post_new (team);

  for (int32_t m = 0; team->shard == from && m < team->n_shards; m++)
    post.to[m] = (PltPiece){ bytes, m != from ? n_bytes : 0 };
  post.from[from] = (PltPiece){ bytes, team->shard != from ? n_bytes : 0 };
  team->exchange (team, post.to, post.from);
}

static void
learn_cause (PltTeam *team, int32_t culprit, Answer answer, const GError *cause)
{
  g_assert (cause != NULL || team->shard != culprit);

  g_autofree char *message =
      team->shard == culprit ? g_strdup (cause->message) : g_malloc (answer.n_bytes);

  pass_round (team, culprit, message, answer.n_bytes);
  team->failure =
      g_error_new_literal (answer.collective == MEETING_STOP ? PLT_TEAM_STOPPED : PLT_ERROR,
                           (int) answer.subject, message);
  if (culprit > 0)
    g_prefix_error (&team->failure, team->is_one_process ? _ ("Shard %d: ") : _ ("Rank %d: "),
                    culprit);
}

static void
judge_answers (PltTeam *team, const Answer *answers, const GError *cause)
{
  int32_t gravest = 0;

  for (int32_t m = 1; m < team->n_shards; m++)
    if (answers[m].collective > answers[gravest].collective)
      gravest = m;
  if (answers[gravest].collective >= MEETING_STOP)
    learn_cause (team, gravest, answers[gravest], cause);

  for (int32_t m = 1; m < team->n_shards && team->failure == NULL; m++)
    if (answers[m].collective != answers[0].collective || answers[m].subject != answers[0].subject)
      g_set_error (&team->failure, PLT_ERROR, PLT_ERROR_DEVICE,
                   _ ("Shards 0 and %d fell out of step. Check that both see the same files and "
                      "the same kind of device."),
                   m);
}

/* Returns: (transfer full): each shard's answer, or NULL if the collective cannot take place. */
static Answer *
call_roll (PltTeam *team, Answer mine, const GError *cause, GError **error)
{
  g_autofree Answer *answers = g_new0 (Answer, team->n_shards);
  g_auto (Post) post = post_new (team);

  if (team->failure == NULL)
    {
      for (int32_t m = 0; m < team->n_shards; m++)
        {
          post.to[m] = (PltPiece){ &mine, sizeof mine };
          post.from[m] = (PltPiece){ &answers[m], sizeof mine };
        }
      team->exchange (team, post.to, post.from);
      judge_answers (team, answers, cause);
    }
  if (team->failure == NULL)
    return g_steal_pointer (&answers);
  g_propagate_error (error, g_error_copy (team->failure));
  return NULL;
}

static bool
meet (PltTeam *team, Answer mine, const GError *cause, GError **error)
{
  g_autofree Answer *answers = call_roll (team, mine, cause, error);

  return answers != NULL;
}

bool
plt_team_wait (PltTeam *team, int64_t subject, GError **error)
{
  return team == NULL
         || meet (team, (Answer){ .collective = MEETING_WAIT, .subject = subject }, NULL, error);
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
  if (!meet (team,
             (Answer){ .collective = MEETING_SUM, .subject = (int64_t) (n_values * value_bytes) },
             NULL, error))
    return false;

  const PltShare mine = plt_team_share (team, n_values);
  const size_t slice_bytes = (mine.end - mine.first) * value_bytes;
  char *terms = take_scratch (team, team->n_shards * slice_bytes);
  g_auto (Post) post = post_new (team);

  for (int32_t m = 0; m < team->n_shards; m++)
    {
      const PltShare slice = plt_share_of (m, team->n_shards, n_values);

      post.to[m] = (PltPiece){ (char *) values + slice.first * value_bytes,
                               (slice.end - slice.first) * value_bytes };
      post.from[m] = (PltPiece){ terms + m * slice_bytes, slice_bytes };
    }
  team->exchange (team, post.to, post.from);

  for (int32_t m = 1; m < team->n_shards; m++)
    {
      add_piece (terms, post.from[m], precision);
      post.from[m].bytes = terms;
    }
  team->exchange (team, post.from, post.to);
  return true;
}

bool
plt_team_least (PltTeam *team, double *value, GError **error)
{
  if (team == NULL)
    return true;

  g_autofree Answer *answers =
      call_roll (team, (Answer){ .collective = MEETING_LEAST, .value = *value }, NULL, error);
  for (int32_t m = 0; answers != NULL && m < team->n_shards; m++)
    if (m == 0 || answers[m].value < *value)
      *value = answers[m].value;
  return answers != NULL;
}

bool
plt_team_broadcast (PltTeam *team, int32_t from, void *bytes, size_t n_bytes, GError **error)
{
  if (team == NULL)
    return true;

  const Answer mine = { .collective = MEETING_BROADCAST,
                        .subject = (int64_t) n_bytes * team->n_shards + from };
  if (!meet (team, mine, NULL, error))
    return false;
  pass_round (team, from, bytes, n_bytes);
  return true;
}

GBytes *
plt_team_gather (PltTeam *team, int32_t to, const void *bytes, size_t n_bytes, GError **error)
{
  if (team == NULL)
    return g_bytes_new (bytes, n_bytes);

  g_autofree Answer *answers =
      call_roll (team, (Answer){ .collective = MEETING_GATHER, .subject = to, .n_bytes = n_bytes },
                 NULL, error);
  if (answers == NULL)
    return NULL;

  const bool receives = to == PLT_TEAM_ALL || to == team->shard;
  g_auto (Post) post = post_new (team);
  size_t n_gathered = 0;

  for (int32_t m = 0; m < team->n_shards; m++)
    {
      post.to[m] = (PltPiece){ (void *) bytes, to == PLT_TEAM_ALL || to == m ? n_bytes : 0 };
      n_gathered += post.from[m].n_bytes = receives ? answers[m].n_bytes : 0;
    }

  char *gathered = g_malloc (n_gathered + 1), *next = gathered;
  for (int32_t m = 0; m < team->n_shards; next += post.from[m++].n_bytes)
    post.from[m].bytes = next;
  team->exchange (team, post.to, post.from);
  return g_bytes_new_take (gathered, n_gathered);
}

static Answer
farewell (const GError *cause)
{
  if (cause == NULL)
    return (Answer){ .collective = MEETING_LEAVE };
  return (Answer){ .collective = cause->domain == PLT_TEAM_STOPPED ? MEETING_STOP : MEETING_FAIL,
                   .subject = cause->domain == PLT_ERROR ? cause->code : PLT_ERROR_INPUT,
                   .n_bytes = strlen (cause->message) + 1 };
}

bool
plt_team_leave (PltTeam *team, const GError *cause, GError **error)
{
  if (cause != NULL)
    team->raise_alarm (team);

  const bool ok = meet (team, farewell (cause), cause, error);
  g_clear_pointer (&team->link, team->free_link);
  g_clear_error (&team->failure);
  g_free (team->scratch.bytes);
  team->scratch = (PltPiece){ 0 };
  return ok;
}
