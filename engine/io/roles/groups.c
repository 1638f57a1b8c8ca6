/* Finds the columns that split the rows into sequences or chains, and those that only describe
 * them. */
#include "io/bytes/name-words.h"
#include "io/roles/decision.h"

#include <glib/gi18n.h>
#include <math.h>

/* Shorter blocks say nothing about whether the values run on from one to the next. */
#define MIN_BLOCK_ROWS 8

/* A leap is so many times the steps just before and after it. */
#define LEAP_RATIO 5
#define MAX_LEAP_COLUMNS 64

static bool
has_draws (const PltDecision *decision)
{
  return decision->request.rows == PLT_ROWS_ARE_DRAWS;
}

static const char *
word_group_reading (const PltDecision *decision)
{
  return has_draws (decision) ? _ ("it names the chains") : _ ("it names the sequences");
}

static bool
has_group (const PltDecision *decision)
{
  for (size_t column = 0; column < decision->views->n_columns; column++)
    if (decision->roles->columns[column].role == PLT_COLUMN_GROUP)
      return true;
  return decision->options.groups != NULL;
}

static void
split_groups (PltDecision *decision, size_t column)
{
  g_autoptr (PltPartition) before = decision->groups;

  decision->groups = plt_partition_new (decision->views, column, before);
}

static void
make_group (PltDecision *decision, size_t column, const char *reason)
{
  const char *name = decision->names.names[column];
  const bool is_usual = has_draws (decision)
                            ? plt_decision_is_named (decision, column, PLT_NAMED_GROUP)
                            : g_ascii_strcasecmp (name, "sequence") == 0;

  (is_usual ? plt_decision_settle_quietly : plt_decision_settle) (decision, column,
                                                                  PLT_COLUMN_GROUP, reason);
  split_groups (decision, column);
}

static bool
is_in_blocks (const PltPartition *partition)
{
  return partition->n_runs == partition->n_parts
         && (2 * partition->n_parts <= partition->n_rows || partition->n_parts == 1);
}

static bool
has_long_runs (const PltPartition *partition)
{
  return MIN_BLOCK_ROWS * partition->n_runs <= partition->n_rows;
}

/* Whether the column is open, and its cells could be names: words or whole numbers. */
static bool
may_hold_names (const PltDecision *decision, size_t column)
{
  const PltColumn *cells = &decision->views->columns[column];

  return plt_decision_is_open (decision, column) && cells->numbers != NULL
         && (decision->facts[column].is_words
             || plt_values_are_whole (cells->numbers, decision->views->n_rows));
}

/* Subject and trial make a sequence together, but a phase within an episode makes none. */
static bool
completes_groups (const PltDecision *decision, size_t column)
{
  const PltPartition *groups = decision->groups;
  g_autoptr (PltPartition) both = plt_partition_new (decision->views, column, groups);

  return both->n_parts > groups->n_parts && 2 * both->n_parts <= both->n_rows
         && (plt_decision_is_named (decision, column, PLT_NAMED_GROUP)
                 ? is_in_blocks (both) || plt_partition_is_balanced (both, 2)
                 : groups->n_runs > groups->n_parts
                       && (is_in_blocks (both) || plt_partition_takes_turns (both)));
}

static void
judge_named_group (PltDecision *decision, size_t column)
{
  const PltColumn *cells = &decision->views->columns[column];
  const bool is_exact = plt_name_is (decision->names.names[column], "sequence|chain");
  const bool holds_names = may_hold_names (decision, column) || cells->n_words > 0;
  g_autoptr (PltPartition) own = plt_partition_new (decision->views, column, NULL);

  if (has_group (decision))
    {
      if (decision->options.groups == NULL && holds_names && completes_groups (decision, column))
        make_group (decision, column, _ ("its name"));
    }
  else if (is_in_blocks (own) || has_long_runs (own) || plt_partition_takes_turns (own)
           || (holds_names && is_exact && (cells->n_words > 0 || own->n_rows < MIN_BLOCK_ROWS)))
    {
      if (holds_names || is_exact || (is_in_blocks (own) && !has_draws (decision)))
        make_group (decision, column, _ ("its name"));
    }
  else if (holds_names && 2 * own->n_parts <= own->n_rows)
    {
      if (is_exact || cells->n_words > 0 || plt_partition_is_balanced (own, 2))
        make_group (decision, column, _ ("its name"));
      else
        plt_decision_ask (decision, column, _ ("is named like a group, but its rows are scattered"),
                          PLT_COLUMN_GROUP, word_group_reading (decision));
    }
}

void
plt_find_named_groups (PltDecision *decision)
{
  const PltColumnViews *views = decision->views;

  for (size_t column = 0; column < views->n_columns; column++)
    if (decision->roles->columns[column].role == PLT_COLUMN_GROUP
        && views->columns[column].numbers != NULL)
      split_groups (decision, column);
  for (int32_t is_exact = 1; is_exact >= 0; is_exact--)
    for (size_t column = 0; column < views->n_columns; column++)
      if (plt_decision_is_open (decision, column) && views->columns[column].numbers != NULL
          && plt_decision_is_named (decision, column, PLT_NAMED_GROUP)
          && plt_name_is (decision->names.names[column], "sequence|chain") == is_exact)
        judge_named_group (decision, column);
  for (size_t column = 0; column < views->n_columns && decision->options.groups == NULL; column++)
    if (plt_decision_is_named (decision, column, PLT_NAMED_CLASS | PLT_NAMED_ID)
        && decision->groups->n_parts > 1 && may_hold_names (decision, column)
        && completes_groups (decision, column))
      make_group (decision, column, _ ("its name"));
}

/* Whether some column of the order agrees that @own are groups: it starts again wherever they
 * change, or stands still while they take turns. */
static bool
agrees_with_order (const PltDecision *decision, const PltPartition *own)
{
  const bool takes_turns = plt_partition_takes_turns (own);

  for (size_t column = 0; column < decision->views->n_columns && own->n_parts > 1; column++)
    {
      const double *order = decision->views->columns[column].numbers;
      bool agrees = decision->roles->columns[column].role == PLT_COLUMN_ORDER && order != NULL;

      for (size_t row = 1; agrees && row < own->n_rows; row++)
        agrees = takes_turns
                     ? (order[row] == order[row - 1]) == (own->parts[row] != 0)
                     : own->parts[row] == own->parts[row - 1] || order[row] < order[row - 1];
      if (agrees)
        return true;
    }
  return false;
}

/* A cheap test that most columns of measurements fail at once. */
static bool
may_repeat (const PltDecision *decision, size_t column)
{
  const PltColumn *cells = &decision->views->columns[column];
  const size_t n = decision->views->n_rows;
  size_t period = 1;

  if (!may_hold_names (decision, column) || 2 * cells->n_missing > n || n < 2)
    return false;
  if (decision->facts[column].is_words)
    return true;
  while (period < n && cells->numbers[period] != cells->numbers[0])
    period++;
  if (period > 1)
    return period + 1 < n && cells->numbers[period + 1] == cells->numbers[1];

  size_t n_changes = 0;
  for (size_t row = 1; row < n && 2 * n_changes < MAX (row, MIN_BLOCK_ROWS); row++)
    n_changes += cells->numbers[row] != cells->numbers[row - 1];
  return 2 * n_changes < n && n_changes < MAX (n / MIN_BLOCK_ROWS, 4 * MIN_BLOCK_ROWS);
}

/* Whether the parts are numbered 0, 1, 2 or 1, 2, 3 as they come. */
static bool
is_numbered (const PltDecision *decision, size_t column, const PltPartition *own)
{
  const double *numbers = decision->views->columns[column].numbers;

  for (size_t row = 0; row < own->n_rows; row++)
    if (numbers[row] != numbers[0] + own->parts[row])
      return false;
  return numbers[0] == 0 || numbers[0] == 1;
}

static bool
is_named_like_group (const PltDecision *decision, size_t column)
{
  return plt_decision_is_named (decision, column, PLT_NAMED_CLASS | PLT_NAMED_ID);
}

void
plt_find_groups_by_order (PltDecision *decision)
{
  /* Names and words first: other numbers that stay put for a sequence may be its goal. */
  for (size_t pass = 0; pass < 2; pass++)
    for (size_t column = 0; column < decision->views->n_columns; column++)
      {
        const bool has_names =
            decision->facts[column].is_words || is_named_like_group (decision, column);

        if (has_names != (pass == 0) || !may_repeat (decision, column))
          continue;
        if (has_group (decision))
          return;

        g_autoptr (PltPartition) own = plt_partition_new (decision->views, column, NULL);
        if (!agrees_with_order (decision, own))
          continue;
        if (has_names || is_numbered (decision, column, own))
          make_group (decision, column, _ ("changes where the order starts again"));
        else if (is_in_blocks (own))
          plt_decision_ask (decision, column, _ ("changes only where the order starts again"),
                            PLT_COLUMN_GROUP, word_group_reading (decision));
      }
}

/* Whether some column of data leaps from the row before @row to it. */
static bool
leaps_at (const PltDecision *decision, size_t row, size_t skipped)
{
  const PltColumnViews *views = decision->views;

  for (size_t column = 0; column < MIN (views->n_columns, MAX_LEAP_COLUMNS); column++)
    {
      const double *values = views->columns[column].numbers;
      const PltColumnRole role = decision->roles->columns[column].role;
      double usual = 0;

      if (values == NULL || column == skipped
          || (role != PLT_COLUMN_DATA && role != PLT_COLUMN_ORDER))
        continue;
      for (size_t i = MAX (row, 5) - 4; i < MIN (row + 5, views->n_rows); i++)
        usual = i != row ? fmax (usual, fabs (values[i] - values[i - 1])) : usual;
      if (usual > 0 && fabs (values[row] - values[row - 1]) > LEAP_RATIO * usual)
        return true;
    }
  return false;
}

/* A new recording mostly starts somewhere else; a new phase of one goes on from where it was. */
static bool
leaps_between (const PltDecision *decision, size_t column, const PltPartition *own)
{
  size_t n_leaps = 0;

  for (size_t row = 1; row < own->n_rows; row++)
    n_leaps += own->parts[row] != own->parts[row - 1] && leaps_at (decision, row, column);
  return 2 * n_leaps >= own->n_runs - 1;
}

static void
judge_blocks (PltDecision *decision, size_t column, const PltPartition *own)
{
  const bool is_words = decision->facts[column].is_words;
  const bool is_named = is_named_like_group (decision, column);
  const bool is_regular = is_in_blocks (own) || plt_partition_takes_turns (own);
  const bool is_even = plt_partition_is_balanced (own, 1) && has_long_runs (own);
  const char *reading = word_group_reading (decision);

  if (own->n_parts == 1)
    {
      if (is_words && is_named && !has_draws (decision))
        make_group (decision, column, _ ("its name"));
    }
  else if (is_regular && is_named
           && (!has_draws (decision) || is_words || is_even
               || plt_name_is (decision->names.names[column], "run|run id")))
    make_group (decision, column, _ ("its name"));
  else if (is_regular && is_words && !has_draws (decision)
           && (!has_long_runs (own) || leaps_between (decision, column, own)))
    make_group (decision, column, _ ("words in blocks"));
  else if (is_words && (is_regular || (has_long_runs (own) && !has_draws (decision))))
    plt_decision_ask (decision, column, _ ("holds words that repeat"), PLT_COLUMN_GROUP, reading);
  else if (is_regular && has_long_runs (own)
           && (is_named
               || (!has_draws (decision) && is_in_blocks (own)
                   && leaps_between (decision, column, own))
               || (is_numbered (decision, column, own)
                   && (has_draws (decision) ? is_even
                                            : (is_even && own->n_parts > 2)
                                                  || leaps_between (decision, column, own)))))
    plt_decision_ask (decision, column, _ ("numbers blocks of rows"), PLT_COLUMN_GROUP, reading);
}

void
plt_find_groups_by_blocks (PltDecision *decision)
{
  for (size_t pass = 0; pass < 2; pass++)
    for (size_t column = 0; column < decision->views->n_columns; column++)
      {
        if (is_named_like_group (decision, column) != (pass == 0) || !may_repeat (decision, column)
            || plt_decision_is_named (decision, column, PLT_NAMED_TIME))
          continue;
        if (has_group (decision))
          return;

        g_autoptr (PltPartition) own = plt_partition_new (decision->views, column, NULL);
        if (plt_decision_has_other_data (decision, column))
          judge_blocks (decision, column, own);
      }
}

void
plt_find_ids_and_classes (PltDecision *decision)
{
  const PltColumnViews *views = decision->views;

  for (size_t column = 0; column < views->n_columns; column++)
    {
      if (!plt_decision_is_named (decision, column,
                                  PLT_NAMED_GROUP | PLT_NAMED_CLASS | PLT_NAMED_ID)
          || decision->facts[column].is_words || !may_hold_names (decision, column)
          || column < views->n_label_columns || !plt_decision_has_other_data (decision, column))
        continue;

      g_autoptr (PltPartition) both = plt_partition_new (views, column, decision->groups);
      const bool is_id = plt_decision_is_named (decision, column, PLT_NAMED_ID);

      if (both->n_parts == decision->groups->n_parts)
        plt_decision_settle (decision, column, PLT_COLUMN_ANNOTATION,
                             has_draws (decision) ? _ ("the same throughout a chain")
                                                  : _ ("the same throughout a sequence"));
      else if (is_id && both->n_parts == views->n_rows)
        plt_decision_settle (decision, column, PLT_COLUMN_LABEL, _ ("ids"));
      else if (!has_draws (decision) && (is_id || has_long_runs (both)))
        plt_decision_settle (decision, column, PLT_COLUMN_ANNOTATION, _ ("classes"));
      else
        plt_decision_settle (decision, column, PLT_COLUMN_DATA, _ ("named like a class"));
    }
}
