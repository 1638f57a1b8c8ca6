/* Finds the time and the counters of steps and draws. */
#include "io/roles/decision.h"
#include "io/roles/times.h"

#include <glib/gi18n.h>
#include <math.h>

/* A variable rises on half of its steps at most, and chains of four draws on three quarters. */
#define MIN_RISING_SHARE 0.75

/* A switch rises once or twice; a coarse clock, or a counter that walkers share, many times. */
#define MIN_RISES_AMONG_TIES 8

/* Without a name, fewer rows than these count too often by chance. */
#define MIN_COUNTING_ROWS 8
#define MIN_COUNTING_ROWS_FROM_START 5

/* Of the steps of shuffled rows, once they are sorted. */
#define MIN_EVEN_SHARE 0.8
#define MIN_SORTED_STEPS 4
#define MIN_SPARSE_STEPS 30
#define MIN_SHARE_OF_COUNTS 0.05

/* From row to row within the groups. */
typedef struct
{
  size_t n_rises, n_ties, n_falls;
  size_t n_double_falls; /* At the start, or after a fall. A clock rises before it falls. */
} Steps;

typedef struct
{
  double first, previous;
  bool has_begun, fell;
} GroupState;

static Steps
count_steps (const PltPartition *groups, const double *values)
{
  g_autofree GroupState *states = g_new0 (GroupState, groups->n_parts);
  Steps steps = { 0 };

  for (size_t row = 0; row < groups->n_rows; row++)
    {
      GroupState *state = &states[groups->parts[row]];
      const double value = values[row];
      const bool falls = state->has_begun && value < state->previous;

      if (isnan (value))
        continue;
      steps.n_rises += state->has_begun && value > state->previous;
      steps.n_ties += state->has_begun && value == state->previous;
      steps.n_falls += falls;
      steps.n_double_falls += falls && state->fell;
      *state =
          (GroupState){ .previous = value, .has_begun = true, .fell = falls || !state->has_begun };
    }
  return steps;
}

static bool
mostly_rises (Steps steps)
{
  const size_t n_steps = steps.n_rises + steps.n_ties + steps.n_falls;

  if (steps.n_double_falls > 0)
    return false;
  return (steps.n_rises > 0 && (double) steps.n_rises >= MIN_RISING_SHARE * (double) n_steps)
         || (steps.n_ties == 0 && steps.n_rises > steps.n_falls && n_steps < MIN_COUNTING_ROWS)
         || steps.n_rises >= MIN_RISES_AMONG_TIES * (steps.n_falls + 1);
}

typedef struct
{
  double group, value;
} Keyed;

static int
compare_keyed (const void *a, const void *b)
{
  const Keyed *first = a, *second = b;

  return first->group != second->group
             ? (first->group > second->group ? 1 : -1)
             : (first->value > second->value) - (first->value < second->value);
}

/* Whether the values would count, were the rows of each group sorted by them. A first piece of a
 * shuffled file has only some of the counts. */
static bool
counts_when_sorted (const PltPartition *groups, const double *values, bool is_whole)
{
  const size_t n = groups->n_rows;
  g_autofree Keyed *sorted = g_new (Keyed, n);
  g_autofree double *gaps = g_new (double, n);
  size_t n_gaps = 0, n_even = 0;
  double span = 0;

  for (size_t row = 0; row < n; row++)
    {
      if (!isfinite (values[row]))
        return false;
      sorted[row] = (Keyed){ groups->parts[row], values[row] };
    }
  qsort (sorted, n, sizeof *sorted, compare_keyed);
  for (size_t i = 1; i < n; i++)
    if (sorted[i].group == sorted[i - 1].group)
      span += gaps[n_gaps++] = sorted[i].value - sorted[i - 1].value;
  plt_values_sort (gaps, n_gaps);
  if (n_gaps < MIN_SORTED_STEPS || gaps[0] == 0)
    return false;
  for (size_t i = 0; i < n_gaps; i++)
    n_even += fabs (gaps[i] / gaps[n_gaps / 2] - 1) < 0.25;
  return (double) n_even >= MIN_EVEN_SHARE * (double) n_gaps
         || (is_whole && n_gaps >= MIN_SPARSE_STEPS
             && (double) n_gaps * gaps[0] >= MIN_SHARE_OF_COUNTS * span);
}

/* Nothing is recorded so that its groups come at random. */
static bool
are_shuffled (const PltPartition *groups)
{
  return groups->n_runs > 2 * groups->n_parts + MIN_COUNTING_ROWS
         && 3 * groups->n_runs > groups->n_rows && groups->n_runs < groups->n_rows;
}

/* Beside the time itself, a time that often stands still is a measurement, as time in contact is.
 */
static bool
is_stopwatch (const PltDecision *decision, size_t column, Steps steps)
{
  bool has_time = false;

  for (size_t other = 0; other < decision->views->n_columns; other++)
    has_time |= plt_decision_is_named (decision, other, PLT_NAMED_TIME);
  return has_time && steps.n_ties > 0 && !plt_decision_is_named (decision, column, PLT_NAMED_TIME)
         && !plt_values_start_like_clock (decision->views->columns[column].numbers,
                                          decision->views->n_rows);
}

static void
judge_named_order (PltDecision *decision, size_t column, const double *values)
{
  const size_t n = decision->views->n_rows;
  const bool has_draws = decision->request.rows == PLT_ROWS_ARE_DRAWS;
  const bool is_time = plt_decision_is_named (decision, column, PLT_NAMED_TIME);
  const bool is_counter = plt_decision_is_named (decision, column, PLT_NAMED_COUNTER);
  const bool is_whole = plt_values_are_whole (values, n);
  const Steps steps = count_steps (decision->groups, values);
  const bool has_one_row = steps.n_rises + steps.n_ties + steps.n_falls == 0;
  const bool never_falls = steps.n_falls == 0 && (steps.n_rises > 0 || has_one_row);
  const bool are_ids = steps.n_falls > 0 && plt_decision_is_named (decision, column, PLT_NAMED_ID)
                       && plt_count_distinct (decision->views, column) == n;
  const bool may_be_data = !are_ids && column >= decision->views->n_label_columns;

  if (has_draws && is_time && never_falls && steps.n_rises >= MIN_RISES_AMONG_TIES
      && !plt_values_are_evenly_spaced (values, n))
    plt_decision_settle (decision, column, PLT_COLUMN_LEFT_OUT, _ ("the time taken"));
  else if (!has_draws && !is_counter && never_falls && !is_stopwatch (decision, column, steps))
    plt_decision_settle (decision, column, PLT_COLUMN_ORDER, _ ("the time"));
  else if ((has_draws && !is_whole) || !(is_time || is_counter))
    return;
  else if ((mostly_rises (steps) && !are_ids) || has_one_row
           || (is_time && are_shuffled (decision->groups))
           || counts_when_sorted (decision->groups, values, is_whole))
    (has_draws ? plt_decision_settle_quietly : plt_decision_settle) (
        decision, column, PLT_COLUMN_ORDER, is_time ? _ ("the time") : _ ("a counter"));
  else if (may_be_data
           && steps.n_rises >= MIN_RISES_AMONG_TIES * (steps.n_falls + steps.n_ties + 1))
    plt_decision_ask (decision, column,
                      _ ("is named like the time, and rises on most rows but not all"),
                      PLT_COLUMN_ORDER, _ ("it gives the order of the rows"));
  else if (may_be_data && (is_whole || is_time) && strlen (decision->names.names[column]) > 1)
    plt_decision_settle (decision, column, PLT_COLUMN_DATA, _ ("does not count the rows"));
}

/* A date that stays the same for many rows names a session rather than a step. */
static bool
holds_dates (const PltDecision *decision, size_t column)
{
  if (!plt_decision_is_open (decision, column) || !decision->facts[column].is_words
      || !plt_decision_is_named (decision, column, PLT_NAMED_TIME | PLT_NAMED_LIKE_TIME)
      || decision->request.rows != PLT_ROWS_ARE_STEPS || !plt_decision_may_guess_order (decision))
    return false;

  g_autoptr (PltPartition) dates = plt_partition_new (decision->views, column, NULL);
  return 2 * dates->n_runs > dates->n_rows
         || (dates->n_runs > decision->groups->n_parts
             && plt_partition_takes_turns (decision->groups));
}

void
plt_find_named_order (PltDecision *decision)
{
  const PltNameHints hints = PLT_NAMED_TIME | PLT_NAMED_LIKE_TIME | PLT_NAMED_COUNTER;

  for (size_t column = 0; column < decision->views->n_columns; column++)
    {
      const double *values = plt_decision_open_numbers (decision, column);

      if (holds_dates (decision, column))
        plt_decision_settle (decision, column, PLT_COLUMN_ORDER, _ ("the time"));
      if (values == NULL)
        continue;
      if (decision->request.rows == PLT_ROWS_ARE_STEPS
          && plt_values_start_like_clock (values, decision->views->n_rows))
        decision->facts[column].hints |= PLT_NAMED_LIKE_TIME;
      if (plt_decision_is_named (decision, column, PLT_NAMED_DATE_PART)
          && plt_values_are_whole (values, decision->views->n_rows))
        plt_decision_settle (decision, column, PLT_COLUMN_ANNOTATION, _ ("a part of the time"));
      else if (plt_decision_is_named (decision, column, hints)
               && plt_decision_may_guess_order (decision))
        judge_named_order (decision, column, values);
    }
}

typedef struct
{
  double step;     /* 0 if the column does not count. */
  size_t n_starts; /* Of runs of counts, in all groups. */
  double first;
} Counting;

/* Whole numbers that rise by one step within each group, and fall only to start again. */
static Counting
find_counting (const PltPartition *groups, const double *values, GroupState *states)
{
  Counting counting = { .first = values[0] };
  size_t n_begun = 0;

  for (size_t row = 0; row < groups->n_rows; row++)
    {
      GroupState *state = &states[groups->parts[row]];
      const bool begins = groups->parts[row] == n_begun;
      const double value = values[row], step = begins ? 0 : value - state->previous;

      n_begun += begins;
      if (value != floor (value) || isinf (value))
        return (Counting){ 0 };
      if (begins || (step < 0 && !state->fell && value <= fmax (state->first, 1)))
        {
          *state = (GroupState){ .first = value, .previous = value, .fell = true };
          counting.n_starts++;
          continue;
        }
      if (step <= 0 || (counting.step != 0 && step != counting.step))
        return (Counting){ 0 };
      counting.step = step;
      *state = (GroupState){ .first = state->first, .previous = value };
    }
  return counting;
}

static void
judge_counting (PltDecision *decision, size_t column, Counting counting)
{
  const PltColumnViews *views = decision->views;
  const bool has_draws = decision->request.rows == PLT_ROWS_ARE_DRAWS;
  const size_t length = views->n_rows / MAX (counting.n_starts, 1);
  const double first = counting.first;
  const bool restarts = counting.n_starts > decision->groups->n_parts;
  const bool is_from_start = counting.step == 1 && (first == 0 || first == 1);
  const bool is_long = length >= (is_from_start ? MIN_COUNTING_ROWS_FROM_START : MIN_COUNTING_ROWS);

  if (restarts && has_draws && length < counting.n_starts && views->n_rows >= 4 * MIN_COUNTING_ROWS
      && decision->options.groups == NULL)
    plt_decision_ask (decision, column, _ ("counts up and starts again, many times"),
                      PLT_COLUMN_GROUP, _ ("it numbers chains that take turns"));
  else if ((is_long || (!restarts && views->n_rows >= 2 * MIN_COUNTING_ROWS))
           && (counting.step == 1 || has_draws))
    plt_decision_settle (decision, column, PLT_COLUMN_ORDER, _ ("a counter"));
  else if (column >= views->n_label_columns && (has_draws || !(restarts || column == 0))
           && (is_long || (length > 2 && views->n_rows >= MIN_COUNTING_ROWS)))
    plt_decision_settle (decision, column, PLT_COLUMN_DATA, _ ("rises evenly"));
}

/* An index is passed over, since every data frame that was sorted has such a one. */
static bool
is_shuffled_count (const PltDecision *decision, size_t column)
{
  const PltColumnViews *views = decision->views;
  const double *values = plt_decision_open_numbers (decision, column);

  return values != NULL && column >= views->n_label_columns
         && views->n_rows >= 2 * MIN_COUNTING_ROWS
         && !plt_decision_is_named (decision, column, PLT_NAMED_ID)
         && plt_values_are_row_numbers (values, views->n_rows);
}

void
plt_find_unnamed_counters (PltDecision *decision)
{
  const size_t n_columns = decision->views->n_columns;
  g_autofree GroupState *states = g_new0 (GroupState, decision->groups->n_parts);
  g_autofree Counting *countings = g_new0 (Counting, n_columns);
  bool has_other_data = false;

  if (!plt_decision_may_guess_order (decision))
    return;
  for (size_t column = 0; column < n_columns; column++)
    {
      const double *values = plt_decision_open_numbers (decision, column);

      if (values != NULL)
        countings[column] = find_counting (decision->groups, values, states);
      has_other_data |= countings[column].step == 0 && !decision->facts[column].is_words
                        && decision->roles->columns[column].role == PLT_COLUMN_DATA;
    }
  for (size_t column = 0; column < n_columns && has_other_data; column++)
    if (countings[column].step > 0)
      judge_counting (decision, column, countings[column]);
    else if (is_shuffled_count (decision, column))
      plt_decision_ask (decision, column, _ ("numbers the rows, but out of order"),
                        PLT_COLUMN_ORDER, _ ("it gives their order"));
}
