/* Shards only note what they saw, since Check's assertions belong to the test's own thread. */
#include "device/team-threads.h"
#include "queue/team.h"

#define MAX_SHARDS 5
#define MAX_VALUES 1025

typedef struct
{
  size_t n_values;
  float floats[MAX_SHARDS][MAX_VALUES];
  double doubles[MAX_SHARDS][MAX_VALUES];
} Sums;

static bool
sum_both (PltTeam *team, void *data, GError **error)
{
  Sums *sums = data;

  return plt_team_sum (team, sums->floats[team->shard], sums->n_values, PLT_FLOAT32, error)
         && plt_team_sum (team, sums->doubles[team->shard], sums->n_values, PLT_FLOAT64, error);
}

START_TEST (all_get_the_sum_in_shard_order)
{
  const int32_t n_shards = 1 + _i % MAX_SHARDS;
  g_autofree Sums *sums = g_new0 (Sums, 1);
  g_autoptr (GRand) random = g_rand_new_with_seed (1);
  float floats[MAX_VALUES] = { 0 };
  double doubles[MAX_VALUES] = { 0 };

  sums->n_values = (size_t[]){ 0, 2, MAX_VALUES }[_i / MAX_SHARDS];
  for (int32_t m = 0; m < n_shards; m++)
    for (size_t i = 0; i < sums->n_values; i++)
      {
        doubles[i] += sums->doubles[m][i] = g_rand_double_range (random, -1, 1) / 3;
        floats[i] += sums->floats[m][i] = (float) sums->doubles[m][i];
      }

  ck_assert (plt_team_run_threads (n_shards, sum_both, sums, NULL));
  for (int32_t m = 0; m < n_shards; m++)
    {
      ck_assert_mem_eq (sums->floats[m], floats, sizeof floats);
      ck_assert_mem_eq (sums->doubles[m], doubles, sizeof doubles);
    }
}
END_TEST

typedef struct
{
  double least;
  int32_t word;
  GBytes *at_all, *at_last;
} Heard;

static bool
talk (PltTeam *team, void *data, GError **error)
{
  Heard *heard = (Heard *) data + team->shard;
  const char *text = (const char *[]){ "ab", "", "cde" }[team->shard];

  heard->least = (team->shard - 1) * (team->shard - 1) + 5;
  heard->word = 10 + team->shard;
  heard->at_all = plt_team_gather (team, PLT_TEAM_ALL, text, strlen (text), NULL);
  heard->at_last = plt_team_gather (team, 2, text, strlen (text), NULL);
  return plt_team_least (team, &heard->least, error)
         && plt_team_broadcast (team, 1, &heard->word, sizeof heard->word, error);
}

START_TEST (shards_gather_broadcast_and_find_the_least)
{
  g_autoptr (GBytes) whole = g_bytes_new ("abcde", 5), nothing = g_bytes_new (NULL, 0);
  Heard heard[3];

  ck_assert (plt_team_run_threads (3, talk, heard, NULL));
  for (int32_t m = 0; m < 3; m++)
    {
      ck_assert_double_eq (heard[m].least, 5);
      ck_assert_int_eq (heard[m].word, 11);
      ck_assert (g_bytes_equal (heard[m].at_all, whole));
      ck_assert (g_bytes_equal (heard[m].at_last, m == 2 ? whole : nothing));
      g_bytes_unref (heard[m].at_all);
      g_bytes_unref (heard[m].at_last);
    }
}
END_TEST

START_TEST (shares_cover_the_items_once)
{
  for (size_t n_items = 0; n_items < 12; n_items++)
    {
      size_t next = 0;

      for (int32_t m = 0; m < 5; m++)
        {
          const PltShare share = plt_share_of (m, 5, n_items);

          ck_assert_uint_eq (share.first, next);
          ck_assert_uint_le (share.end - share.first - n_items / 5, 1);
          next = share.end;
        }
      ck_assert_uint_eq (next, n_items);
    }
}
END_TEST

/* Shard 0 would sum for ever, shard 1 would work apart for ever, and shard 2 fails. */
static bool
fail_or_persist (PltTeam *team, void *data, GError **error)
{
  double value = 0;

  if (team->shard == 2)
    g_set_error_literal (error, PLT_ERROR, PLT_ERROR_MEMORY, "No room.");
  while (team->shard == 1 && !team->hears_alarm (team))
    g_usleep (100);
  while (team->shard == 0 && plt_team_sum (team, &value, 1, PLT_FLOAT64, error))
    continue;
  return *error == NULL;
}

START_TEST (one_failure_ends_all_with_its_cause)
{
  g_autoptr (GError) error = NULL;

  ck_assert (!plt_team_run_threads (3, fail_or_persist, NULL, &error));
  ck_assert (g_error_matches (error, PLT_ERROR, PLT_ERROR_MEMORY));
  ck_assert_str_eq (error->message, "Shard 2: No room.");
}
END_TEST

static bool
sum_unevenly (PltTeam *team, void *data, GError **error)
{
  return plt_team_sum (team, (double[2]){ 0 }, 1 + team->shard, PLT_FLOAT64, error);
}

START_TEST (shards_out_of_step_fail_rather_than_hang)
{
  g_autoptr (GError) error = NULL;

  ck_assert (!plt_team_run_threads (2, sum_unevenly, NULL, &error));
  plt_assert_contains (error->message, "out of step");
}
END_TEST

void
register_collectives (void)
{
  plt_test_add (all_get_the_sum_in_shard_order, 3 * MAX_SHARDS);
  plt_test_add (shards_gather_broadcast_and_find_the_least, 1);
  plt_test_add (shares_cover_the_items_once, 1);
  plt_test_add (one_failure_ends_all_with_its_cause, 1);
  plt_test_add (shards_out_of_step_fail_rather_than_hang, 1);
}
