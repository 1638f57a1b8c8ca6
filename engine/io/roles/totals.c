/* Finds columns that are computed from the others: totals, subtotals, means and their like. */
#include "io/bytes/name-words.h"
#include "io/roles/decision.h"

#include <glib/gi18n.h>
#include <math.h>

/* Every column is tried on so many rows, and only those that pass on the rest. */
#define TRIAL_ROWS 32
#define MAX_FULL_PASSES 4
#define TRIAL_TOLERANCE 0.02

/* Without a name to say so, this many rows must add up, each from several parts. */
#define MIN_TELLING_ROWS 6
#define MIN_BOUNDED_ROWS 4

#define MAX_NAMED_TRIED 64
#define MIN_NAMESAKES 4
#define MAX_DECIMALS 9
#define RELATIVE_TOLERANCE 2e-5 /* Five figures. */
#define NAMED_RELATIVE_TOLERANCE 2e-3

/* Of one row, over some columns. Missing values are passed over. */
typedef struct
{
  double sum, squares, magnitude, least, most, count;
} RowSummary;

typedef struct
{
  PltDecision *decision;
  GArray *parts; /* The columns that may be added up, as size_t. */
} Totals;

static size_t
nth_part (const Totals *totals, size_t i)
{
  return g_array_index (totals->parts, size_t, i);
}

/* Returns: (transfer full): for each of @n_rows evenly spaced rows, over the parts from @first up
 * to @end other than the column @skipped. */
static RowSummary *
summarise (const Totals *totals, size_t first, size_t end, size_t skipped, size_t n_rows)
{
  const PltColumnViews *views = totals->decision->views;
  const size_t stride = views->n_rows / n_rows;
  RowSummary *rows = g_new (RowSummary, n_rows);

  for (size_t i = 0; i < n_rows; i++)
    rows[i] = (RowSummary){ .least = INFINITY, .most = -INFINITY };
  for (size_t part = first; part < end; part++)
    for (size_t i = 0; i < n_rows && nth_part (totals, part) != skipped; i++)
      {
        const double value = views->columns[nth_part (totals, part)].numbers[i * stride];

        if (!isnan (value))
          rows[i] = (RowSummary){ rows[i].sum + value,
                                  rows[i].squares + value * value,
                                  rows[i].magnitude + fabs (value),
                                  MIN (rows[i].least, value),
                                  MAX (rows[i].most, value),
                                  rows[i].count + 1 };
      }
  return rows;
}

/* Returns: the place of the last decimal that the values were written with: 0.01 for 1.25. */
static double
find_last_place (const double *values, size_t n)
{
  double scale = 1;

  for (size_t i = 0, n_decimals = 0; i < MIN (n, TRIAL_ROWS); i++)
    for (; n_decimals < MAX_DECIMALS && fabs (values[i] * scale - rint (values[i] * scale)) > 1e-6;
         n_decimals++)
      scale *= 10;
  return 1 / scale;
}

typedef struct
{
  bool is_mean;
  bool is_named; /* Then rougher rounding is believed. */
} Formula;

/* Returns: on how many rows the formula gives the column's value from several parts; 0 if it fails
 * on any. */
static size_t
count_telling_rows (const RowSummary *rows, const double *values, size_t n, Formula formula)
{
  const double place = find_last_place (values, n);
  const double rounding = place < 1 || formula.is_named ? place : 0;
  const double tolerance = formula.is_named ? NAMED_RELATIVE_TOLERANCE : RELATIVE_TOLERANCE;
  size_t n_telling = 0;

  for (size_t i = 0; i < n; i++)
    {
      const RowSummary row = rows[i];
      const double divisor = formula.is_mean ? row.count : 1;
      const double slack = tolerance * row.magnitude / divisor
                           + rounding * (formula.is_mean ? 1 : 0.5 + sqrt (row.count));

      if (isnan (values[i]) || row.count == 0)
        continue;
      if (!(fabs (values[i] - row.sum / divisor) <= slack))
        return 0;

      const double spread = formula.is_mean
                                ? row.most - row.least
                                : row.magnitude - fmax (fabs (row.least), fabs (row.most));
      n_telling += spread > (formula.is_named ? 0 : 10 * slack);
    }
  return n_telling;
}

static bool
is_sum_or_mean (const RowSummary *rows, const double *values, size_t n)
{
  return count_telling_rows (rows, values, n, (Formula){ false, true }) > 0
         || count_telling_rows (rows, values, n, (Formula){ true, true }) > 0;
}

/* Whether the column is the sum or the mean of a stretch of parts that ends just before it, or
 * starts just after it. */
static bool
is_subtotal (const Totals *totals, size_t column)
{
  const PltColumnViews *views = totals->decision->views;
  const size_t n_parts = totals->parts->len;
  size_t next = 0;

  while (next < n_parts && nth_part (totals, next) < column)
    next++;
  for (size_t length = 2; length <= MIN (n_parts, MAX_NAMED_TRIED); length++)
    for (size_t side = 0; side < 2; side++)
      {
        const size_t first = side == 0 ? next - length : next;

        if (side == 0 ? length > next : next + length > n_parts)
          continue;

        g_autofree RowSummary *trial = summarise (totals, first, first + length, column, 1);
        if (trial->magnitude > 0 && trial->least != trial->most
            && !is_sum_or_mean (trial, views->columns[column].numbers, 1))
          continue;

        g_autofree RowSummary *rows =
            summarise (totals, first, first + length, column, views->n_rows);
        if (is_sum_or_mean (rows, views->columns[column].numbers, views->n_rows))
          return true;
      }
  return false;
}

/* Whether the values are one of the rows' usual statistics, or their shares of the grand total. */
static bool
is_statistic (const RowSummary *rows, const double *values, size_t n)
{
  const double place = find_last_place (values, n);
  uint32_t failed = 0, all = 0;
  double total = 0;

  for (size_t i = 0; i < n; i++)
    total += rows[i].sum;
  for (size_t i = 0; i < n; i++)
    {
      const RowSummary row = rows[i];
      const double scatter = fmax (row.squares - row.sum * row.sum / row.count, 0);
      const double statistics[] = { row.least,
                                    row.most,
                                    scatter / row.count,
                                    scatter / (row.count - 1),
                                    sqrt (scatter / row.count),
                                    sqrt (scatter / (row.count - 1)),
                                    row.sum / total,
                                    100 * row.sum / total };

      all = (1U << G_N_ELEMENTS (statistics)) - 1;
      for (size_t k = 0; k < G_N_ELEMENTS (statistics); k++)
        if (fabs (values[i] - statistics[k])
            > place / 2 + NAMED_RELATIVE_TOLERANCE * fabs (statistics[k]))
          failed |= 1U << k;
    }
  return n >= MIN_TELLING_ROWS && failed != all && !plt_values_lie_within (values, n, 0, 0);
}

/* Whether each value lies among the row's, as a median does, or could be their spread. */
static bool
is_other_summary (const RowSummary *rows, const double *values, size_t n)
{
  bool is_between = true, is_spread = true;

  for (size_t i = 0; i < n; i++)
    {
      const double slack = NAMED_RELATIVE_TOLERANCE * rows[i].magnitude / rows[i].count;
      const double range = rows[i].most - rows[i].least;

      is_between &= !(values[i] < rows[i].least - slack || values[i] > rows[i].most + slack);
      is_spread &= !(values[i] > fmax (range, range * range) + slack
                     || values[i] < fmin (range, range * range) / (2 * rows[i].count) - slack);
    }
  return n >= MIN_BOUNDED_ROWS && (is_between || is_spread);
}

static bool
exceeds_sums (const RowSummary *rows, const double *values, size_t n)
{
  for (size_t i = 0; i < n; i++)
    if (values[i] < rows[i].sum)
      return false;
  return n >= MIN_BOUNDED_ROWS;
}

/* Where several columns are called as in mean radius and mean area, so is the data. */
static bool
has_namesakes (const PltDecision *decision, size_t column)
{
  const PltNameWords own = plt_name_words (decision->names.names[column]);
  const char *space = strrchr (own.text, ' ');
  g_autofree char *first = g_strndup (own.text, strcspn (own.text, " "));
  size_t n_alike = 0;

  for (size_t other = 0; space != NULL && other < decision->views->n_columns; other++)
    if (plt_decision_is_named (decision, other, PLT_NAMED_SUMMARY))
      {
        const PltNameWords words = plt_name_words (decision->names.names[other]);

        n_alike += plt_words_start_with (&words, first) || plt_words_end_with (&words, space + 1);
      }
  return n_alike >= MIN_NAMESAKES;
}

static void
judge_named (const Totals *totals, const RowSummary *rows, size_t column)
{
  PltDecision *decision = totals->decision;
  const size_t n = decision->views->n_rows;
  const double *values = decision->views->columns[column].numbers;
  const bool is_total = plt_decision_is_named (decision, column, PLT_NAMED_TOTAL);
  const bool has_features = decision->request.rows == PLT_ROWS_ARE_FEATURES;

  if (count_telling_rows (rows, values, n, (Formula){ false, true }) > 0)
    plt_decision_settle (decision, column, PLT_COLUMN_LEFT_OUT, _ ("the sum of the others"));
  else if (count_telling_rows (rows, values, n, (Formula){ true, true }) > 0)
    plt_decision_settle (decision, column, PLT_COLUMN_LEFT_OUT, _ ("the mean of the others"));
  else if (is_subtotal (totals, column) || (has_features && is_statistic (rows, values, n)))
    plt_decision_settle (decision, column, PLT_COLUMN_LEFT_OUT, _ ("computed from the others"));
  else if (!is_total && has_namesakes (decision, column))
    return;
  else if (has_features && !is_total && is_other_summary (rows, values, n))
    plt_decision_ask (decision, column, _ ("is named like a summary, and could be one"),
                      PLT_COLUMN_LEFT_OUT, _ ("it summarises the other columns"));
  else if (has_features && is_total && exceeds_sums (rows, values, n))
    plt_decision_ask (decision, column, _ ("is named like a total, and exceeds the others’ sum"),
                      PLT_COLUMN_LEFT_OUT, _ ("it is the total of a larger table"));
  else if (has_features)
    plt_decision_settle (decision, column, PLT_COLUMN_DATA, _ ("not computed from the others"));
}

/* Among signed columns any one may be the sum of the rest: a = b + (a - b). A model's derived
 * quantity is as much a variable as its parts. */
static void
settle_unnamed (const Totals *totals, size_t part, bool is_mean)
{
  PltDecision *decision = totals->decision;
  const size_t column = nth_part (totals, part);
  const bool is_at_edge = part == 0 || part + 1 == totals->parts->len;
  const bool is_kept =
      decision->request.rows == PLT_ROWS_ARE_DRAWS
      || plt_decision_is_named (decision, column, PLT_NAMED_TOTAL_VARIABLE)
      || (!is_at_edge && (is_mean || decision->request.rows == PLT_ROWS_ARE_STEPS));

  plt_decision_settle (decision, column, is_kept ? PLT_COLUMN_DATA : PLT_COLUMN_LEFT_OUT,
                       is_mean ? _ ("the mean of the others") : _ ("the sum of the others"));
}

/* @all are over every part, this one too: a total is half of that, and a mean its mean. */
static bool
passes_trial (const Totals *totals, const RowSummary *all, size_t n_trial, size_t column,
              bool is_mean)
{
  const PltColumnViews *views = totals->decision->views;
  const double *values = views->columns[column].numbers;
  const double place = find_last_place (values, MIN (views->n_rows, MIN_TELLING_ROWS));
  const double rounding = place < 1 ? 2 * place : 0;

  for (size_t i = 0; i < n_trial; i++)
    {
      const double divisor = is_mean ? all[i].count : 2;

      if (fabs (values[i * (views->n_rows / n_trial)] - all[i].sum / divisor)
          > TRIAL_TOLERANCE * all[i].magnitude / divisor + rounding)
        return false;
    }
  return true;
}

static void
find_unnamed (const Totals *totals)
{
  const PltColumnViews *views = totals->decision->views;
  const size_t n_parts = totals->parts->len, n_trial = MIN (views->n_rows, TRIAL_ROWS);
  g_autofree RowSummary *all = summarise (totals, 0, n_parts, SIZE_MAX, n_trial);
  size_t n_tried = 0;

  /* From the right, where totals usually are. */
  for (size_t part = n_parts; part-- > 0 && n_tried < MAX_FULL_PASSES;)
    for (int32_t is_mean = 0; is_mean < (n_parts > 3 ? 2 : 1); is_mean++)
      {
        const size_t column = nth_part (totals, part);

        if (!plt_decision_is_open (totals->decision, column)
            || !passes_trial (totals, all, n_trial, column, is_mean))
          continue;
        n_tried++;

        g_autofree RowSummary *rows = summarise (totals, 0, n_parts, column, views->n_rows);
        if (count_telling_rows (rows, views->columns[column].numbers, views->n_rows,
                                (Formula){ is_mean, false })
            >= MIN_TELLING_ROWS)
          {
            settle_unnamed (totals, part, is_mean);
            return;
          }
      }
}

void
plt_find_totals (PltDecision *decision)
{
  const PltColumnViews *views = decision->views;
  g_autoptr (GArray) parts = g_array_new (false, false, sizeof (size_t));
  g_autoptr (GArray) named = g_array_new (false, false, sizeof (size_t));
  const Totals totals = { decision, parts };

  for (size_t column = 0; column < views->n_columns; column++)
    {
      const bool is_open = plt_decision_open_numbers (decision, column) != NULL;

      /* A model's derived quantity is a variable, whatever it is called. */
      if (is_open && decision->request.rows != PLT_ROWS_ARE_DRAWS
          && plt_decision_is_named (decision, column, PLT_NAMED_TOTAL | PLT_NAMED_SUMMARY))
        g_array_append_val (named, column);
      else if (is_open
               || (!plt_decision_is_open (decision, column)
                   && views->columns[column].numbers != NULL
                   && decision->roles->columns[column].role == PLT_COLUMN_DATA))
        g_array_append_val (parts, column);
    }

  /* Where many columns are so named, as in x_mean, y_mean, that is what the data is called. */
  if (parts->len >= 2 && named->len > 0 && named->len <= MAX_NAMED_TRIED)
    {
      g_autofree RowSummary *rows = summarise (&totals, 0, parts->len, SIZE_MAX, views->n_rows);

      for (size_t i = 0; i < named->len; i++)
        judge_named (&totals, rows, g_array_index (named, size_t, i));
    }
  if (parts->len >= 3 && views->n_rows >= MIN_TELLING_ROWS)
    find_unnamed (&totals);
}
