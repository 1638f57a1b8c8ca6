/* Finds what orders or ends a recording's steps when no name says so plainly. */
#include "io/bytes/name-words.h"
#include "io/roles/decision.h"
#include "io/roles/times.h"

#include <glib/gi18n.h>
#include <math.h>

#define MIN_RUN_ROWS 8
#define MIN_USUAL_STEPS 12
#define MIN_USUAL_SHARE 0.8
#define JITTER 0.25

static bool
starts_with_times (const PltColumnViews *views, size_t column)
{
  g_autofree char *first = plt_column_views_text (views, 0, column);
  g_autofree char *second = plt_column_views_text (views, 1, column);

  return !g_str_equal (first, second) && plt_text_is_time (first) && plt_text_is_time (second);
}

static bool
marks_endings (const double *values, size_t n)
{
  size_t n_set = 0;

  for (size_t row = 0; row < n; row++)
    {
      if (values[row] != 0 && values[row] != 1)
        return false;
      n_set += values[row] == 1;
    }
  return 4 * n_set <= n;
}

void
plt_find_written_times (PltDecision *decision)
{
  const PltColumnViews *views = decision->views;

  for (size_t column = 0; column < views->n_columns && views->n_rows > 1; column++)
    {
      const double *values = plt_decision_open_numbers (decision, column);

      if (decision->facts[column].is_words && starts_with_times (views, column))
        decision->facts[column].hints |= PLT_NAMED_LIKE_TIME;
      else if (values != NULL && plt_decision_is_named (decision, column, PLT_NAMED_ENDING)
               && marks_endings (values, views->n_rows))
        plt_decision_settle (decision, column, PLT_COLUMN_ANNOTATION, _ ("ends of episodes"));
      else if (values != NULL && plt_decision_may_guess_order (decision)
               && plt_column_has_nanoseconds (views, column)
               && plt_decision_is_open (decision, column + 1))
        {
          decision->facts[column].hints |= PLT_NAMED_LIKE_TIME;
          plt_decision_settle (decision, column, PLT_COLUMN_ORDER, _ ("the time"));
          plt_decision_settle (decision, column + 1, PLT_COLUMN_ANNOTATION,
                               _ ("a part of the time"));
        }
    }
}

typedef struct
{
  double step; /* The usual one; 0 if the column does not tick. */
  size_t n_restarts, n_unusual;
  bool wraps; /* It has fallen to another value than it began with, as an angle does. */
} Ticking;

/* A clock rises on every row of a group, mostly by one step, and falls only to its beginning. */
static Ticking
find_ticking (const PltPartition *groups, const double *values)
{
  g_autoptr (GArray) rises = g_array_new (false, false, sizeof (double));
  Ticking ticking = { 0 };

  for (size_t row = 1, first = 0; row < groups->n_rows; row++)
    {
      const double rise = values[row] - values[row - 1];

      if (groups->parts[row] != groups->parts[row - 1])
        first = row;
      else if (rise > 0)
        g_array_append_val (rises, rise);
      else if (rise < 0 && row - first >= MIN_RUN_ROWS && values[row] <= values[first + 1])
        {
          ticking.n_restarts++;
          ticking.wraps |=
              fabs (values[row] - values[first]) > JITTER * (values[first + 1] - values[first]);
          first = row;
        }
      else
        return (Ticking){ 0 };
    }
  if (rises->len < MIN_USUAL_STEPS)
    return (Ticking){ 0 };
  plt_values_sort ((double *) rises->data, rises->len);

  const double median = g_array_index (rises, double, rises->len / 2);
  for (size_t i = 0; i < rises->len; i++)
    ticking.n_unusual += !(fabs (g_array_index (rises, double, i) / median - 1) < JITTER);
  ticking.step = (double) ticking.n_unusual <= (1 - MIN_USUAL_SHARE) * rises->len ? median : 0;
  return ticking;
}

static bool
is_named_like_coordinate (const char *name)
{
  const PltNameWords words = plt_name_words (name);

  return strpbrk (words.text, G_CSET_DIGITS) != NULL
         || plt_words_include (
             &words, "x|y|z|px|py|pz|q|pos|position|angle|theta|phi|yaw|phase|"
                     "roll|pitch|heading|deg|rad|joint|distance|height|depth|odometer|encoder");
}

static bool
has_order (const PltDecision *decision)
{
  for (size_t column = 0; column < decision->views->n_columns; column++)
    if (decision->roles->columns[column].role == PLT_COLUMN_ORDER)
      return true;
  return false;
}

/* A channel may rise steadily too. So the user is asked only if it is not named as one, and either
 * stands where a clock would, or would splice recordings as a channel. */
static void
judge_ticking (PltDecision *decision, size_t column, Ticking ticking)
{
  const bool is_coordinate = is_named_like_coordinate (decision->names.names[column]);
  const bool may_be_time =
      !has_order (decision) && decision->options.groups == NULL && !ticking.wraps && !is_coordinate;
  const bool is_whole =
      plt_values_are_whole (decision->views->columns[column].numbers, decision->views->n_rows);

  if (is_whole && ticking.step == 1 && ticking.n_unusual > 0)
    plt_decision_settle (decision, column, PLT_COLUMN_ORDER, _ ("a counter with gaps"));
  else if (may_be_time && ticking.n_restarts > 0)
    plt_decision_ask (decision, column, _ ("rises evenly, and starts again"), PLT_COLUMN_ORDER,
                      _ ("it is the time"));
  else if (may_be_time && column == 0)
    plt_decision_ask (decision, column, _ ("comes first, and rises evenly"), PLT_COLUMN_ORDER,
                      _ ("it is the time"));
  else if (may_be_time || (!is_coordinate && (is_whole || ticking.n_restarts > 0)))
    plt_decision_settle (decision, column, PLT_COLUMN_DATA, _ ("rises evenly"));
}

void
plt_find_unnamed_clocks (PltDecision *decision)
{
  const size_t n_columns = decision->views->n_columns;
  g_autofree Ticking *tickings = g_new0 (Ticking, n_columns);
  bool has_other_data = false;

  for (size_t column = 0; column < n_columns && plt_decision_may_guess_order (decision); column++)
    {
      const double *values = plt_decision_open_numbers (decision, column);

      if (values != NULL && column >= decision->views->n_label_columns)
        tickings[column] = find_ticking (decision->groups, values);
      has_other_data |= tickings[column].step == 0 && !decision->facts[column].is_words
                        && decision->roles->columns[column].role == PLT_COLUMN_DATA;
    }
  for (size_t column = 0; column < n_columns && has_other_data; column++)
    if (tickings[column].step > 0)
      judge_ticking (decision, column, tickings[column]);
}
