/* What a column that counts the draws says about the chains of a file. */
#include "base/format.h"
#include "io/bytes/reading.h"
#include "io/chains/order.h"
#include "io/roles/report.h"

#include <glib/gi18n.h>
#include <math.h>

/* A variable rises on half of its steps at most, and chains of four draws on three quarters. */
#define MIN_RISING_SHARE 0.75

/* Rows in no order are sorted if they hold at least this share of the counts that they span. */
#define MIN_SHARE_OF_COUNTS 0.05

typedef struct
{
  bool is_whole;
  size_t n_rises, n_ties, n_falls; /* Within the chains. */
  bool is_uneven; /* Its rises differ in size, or in the number of rows between them. */
} CounterSteps;

static CounterSteps
count_steps (const PltRowOrder *order, const double *counts)
{
  CounterSteps steps = { .is_whole = true };

  for (size_t chain = 0; chain < order->spans->len; chain++)
    {
      const PltChainSpan span = g_array_index (order->spans, PltChainSpan, chain);
      double previous = NAN, rise = 0;
      size_t last_rise = 0, interval = 0;

      for (size_t i = span.first; i < span.first + span.length; i++)
        {
          const double count = counts[order->rows[i]];

          if (count > previous)
            {
              steps.is_uneven |=
                  interval > 0 && (count - previous != rise || i - last_rise != interval);
              interval = last_rise > 0 ? i - last_rise : 0;
              rise = count - previous;
              last_rise = i;
            }
          else if (count < previous)
            last_rise = interval = 0;
          steps.is_whole &= !(count > floor (count)) && !isinf (count);
          steps.n_rises += count > previous;
          steps.n_ties += count == previous;
          steps.n_falls += count < previous;
          previous = isnan (count) ? previous : count;
        }
    }
  return steps;
}

static bool
mostly_rises (CounterSteps steps)
{
  return (double) steps.n_rises
         >= MIN_RISING_SHARE * (double) (steps.n_rises + steps.n_ties + steps.n_falls);
}

static int
compare_counts (const void *a, const void *b, void *counts)
{
  const double first = ((double *) counts)[*(const size_t *) a];
  const double second = ((double *) counts)[*(const size_t *) b];

  return (first > second) - (first < second);
}

/* Sorts @rows. Returns: whether each has a count of its own, and these lie close enough together
 * not to be the values of a variable. */
static bool
sort_chain (size_t *rows, size_t n_rows, const double *counts, bool is_given)
{
  double least_step = INFINITY;

  for (size_t i = 0; i < n_rows; i++)
    if (isnan (counts[rows[i]]))
      return false;
  qsort_r (rows, n_rows, sizeof *rows, compare_counts, (void *) counts);
  for (size_t i = 1; i < n_rows; i++)
    least_step = fmin (least_step, counts[rows[i]] - counts[rows[i - 1]]);
  return least_step > 0
         && (is_given
             || (double) n_rows * least_step
                    >= MIN_SHARE_OF_COUNTS * (counts[rows[n_rows - 1]] - counts[rows[0]]));
}

/* Returns: (transfer full): the order's rows with each chain sorted, or NULL if @counts cannot sort
 * them. */
static size_t *
sort_chains (const PltRowOrder *order, const double *counts, bool is_given)
{
  const PltChainSpan *spans = (const void *) order->spans->data;
  const PltChainSpan last = spans[order->spans->len - 1];
  g_autofree size_t *rows = g_memdup2 (order->rows, (last.first + last.length) * sizeof *rows);

  for (size_t chain = 0; chain < order->spans->len; chain++)
    if (!sort_chain (rows + spans[chain].first, spans[chain].length, counts, is_given))
      return NULL;
  return g_steal_pointer (&rows);
}

typedef struct
{
  const PltCounter *column;
  double *counts; /* For each row of the file. */
} Counter;

static void
clear_counter (void *counter)
{
  g_free (((Counter *) counter)->counts);
}

static const char *
name_of (const Counter *counter)
{
  return counter->column->name ?: _ ("index");
}

/* Without a chain column a fall may start a chain, so only rows in no order at all are sorted. */
static void
sort_rows (PltRowOrder *order, const PltChainFile *file, const GArray *counters)
{
  for (size_t i = 0; i < counters->len; i++)
    {
      const CounterSteps steps = count_steps (order, g_array_index (counters, Counter, i).counts);

      if (mostly_rises (steps) && (file->groups == NULL || steps.n_falls == 0))
        return;
    }
  for (size_t i = 0; i < counters->len; i++)
    {
      const Counter *counter = &g_array_index (counters, Counter, i);
      size_t *sorted = count_steps (order, counter->counts).is_whole || file->columns.is_order_given
                           ? sort_chains (order, counter->counts, file->columns.is_order_given)
                           : NULL;

      if (sorted != NULL)
        {
          g_free (order->rows);
          order->rows = sorted;
          plt_reading_notice (file->reading, _ ("%s: the rows were put in the order of “%s”."),
                              file->name, name_of (counter));
          return;
        }
    }
}

/* The new order, as it is written over the old one. */
typedef struct
{
  size_t *rows;
  const double *counts;
  GArray *spans;
  size_t n_rows, n_dropped;
  double repeated_count; /* The first at which a chain started again. */
} ChainCutter;

static void
end_chain (ChainCutter *cutter, PltChainSpan *chain)
{
  chain->length = cutter->n_rows - chain->first;
  g_array_append_val (cutter->spans, *chain);
  chain->first = cutter->n_rows;
}

/* A resumed run steps back a little, to its checkpoint, and its new rows replace the old. A fall
 * into the first half of what was counted since the last fall starts another chain: that loses no
 * row, and so is the safer guess. MaCh3 resumes at the count that it ended on, which is no fall. */
static void
cut_span (ChainCutter *cutter, PltChainSpan span)
{
  PltChainSpan chain = { span.name, cutter->n_rows, 0 };
  double start = NAN, previous = NAN;

  for (size_t i = span.first; i < span.first + span.length; i++)
    {
      const size_t row = cutter->rows[i];
      const double count = cutter->counts[row];

      if (count < previous && count > (start + previous) / 2)
        for (; cutter->n_rows > chain.first
               && !(cutter->counts[cutter->rows[cutter->n_rows - 1]] < count);
             cutter->n_rows--)
          cutter->n_dropped++;
      else if (count < previous)
        {
          cutter->repeated_count = isnan (cutter->repeated_count) ? count : cutter->repeated_count;
          end_chain (cutter, &chain);
        }
      start = count <= previous || isnan (start) ? count : start;
      previous = isnan (count) ? previous : count;
      cutter->rows[cutter->n_rows++] = row;
    }
  end_chain (cutter, &chain);
}

static bool
cut_at_falls (PltRowOrder *order, const PltChainFile *file, const Counter *counter, GError **error)
{
  g_autoptr (GArray) before = order->spans;
  ChainCutter cutter = { order->rows, counter->counts, .repeated_count = NAN };

  order->spans = cutter.spans = g_array_new (false, false, sizeof (PltChainSpan));
  for (size_t chain = 0; chain < before->len; chain++)
    {
      const PltChainSpan span = g_array_index (before, PltChainSpan, chain);

      cut_span (&cutter, span);
      if (span.name != NULL && order->spans->len > chain + 1)
        {
          g_autofree char *name = plt_excerpt (span.name);

          return plt_refuse_input (error,
                                   _ ("%s: in chain %s, “%s” starts again at %.0f. Remove any "
                                      "warm-up, and give each chain a number of its own and each "
                                      "variable a column of its own."),
                                   file->name, name, name_of (counter), cutter.repeated_count);
        }
    }
  if (cutter.n_dropped > 0)
    plt_reading_notice (file->reading,
                        ngettext ("%s: “%s” steps back, as in a run that was resumed. Left out %s "
                                  "row that a later one replaces.",
                                  "%s: “%s” steps back, as in a run that was resumed. Left out %s "
                                  "rows that later ones replace.",
                                  cutter.n_dropped),
                        file->name, name_of (counter), plt_format_count (cutter.n_dropped).text);
  if (order->spans->len > before->len)
    plt_reading_notice (file->reading,
                        _ ("%s: “%s” starts again, so the file was read as %u chains. If one is "
                           "only the warm-up or an earlier try of the next, leave it out with "
                           "⟦--skip-chains⟧."),
                        file->name, name_of (counter), order->spans->len);
  return true;
}

/* A second counter may be out of the order of the first, and a coarse one may never fall. One that
 * also rises unevenly is a variable that climbs, such as the number of clusters. */
static bool
is_counter (const PltRowOrder *order, const PltChainFile *file, const Counter *counter,
            CounterSteps steps)
{
  if (file->columns.is_order_given)
    return true;
  if (g_hash_table_contains (file->chains->source->places, name_of (counter)) || !steps.is_whole)
    return false;

  const bool may_climb =
      steps.is_uneven && (file->columns.counters->len > 1 || strlen (name_of (counter)) == 1);
  g_autofree size_t *sorted =
      mostly_rises (steps) ? NULL : sort_chains (order, counter->counts, false);
  return mostly_rises (steps) || sorted != NULL
         || (steps.n_falls == 0 && steps.n_rises > 0 && !may_climb);
}

/* Rows of one chain that share their count are not draws that follow each other. */
static bool
refuse_shared_counts (const PltChainFile *file, const Counter *counter, GError **error)
{
  g_autofree char *name = plt_excerpt (name_of (counter));

  return plt_refuse_input (error,
                           _ ("%s: several rows of a chain have the same “%s”. If another column "
                              "tells their chains apart, name both with ⟦--chain-column⟧. If each "
                              "row is a draw all the same, name “%s” with ⟦--leave-out⟧."),
                           file->name, name, name);
}

bool
plt_row_order_apply_counters (PltRowOrder *order, PltChainFile *file, bool *has_counter,
                              GError **error)
{
  g_autoptr (GArray) counters = g_array_new (false, false, sizeof (Counter));
  const Counter *most_falling = NULL;
  const Counter *shared = NULL;
  size_t most_falls = 0;
  bool has_rising = false;

  g_array_set_clear_func (counters, clear_counter);
  for (size_t i = 0; i < file->columns.counters->len; i++)
    {
      const PltCounter *column = &g_array_index (file->columns.counters, PltCounter, i);
      const Counter counter = { column,
                                plt_stored_column_copy (column->stored, 0, file->n_rows, error) };

      if (counter.counts == NULL)
        return false;
      g_array_append_val (counters, counter);
    }
  sort_rows (order, file, counters);

  for (size_t i = 0; i < counters->len; i++)
    {
      const Counter *counter = &g_array_index (counters, Counter, i);
      const CounterSteps steps = count_steps (order, counter->counts);

      if (counter->column->name != NULL && !is_counter (order, file, counter, steps))
        {
          plt_chain_columns_keep_counter (&file->columns, counter->column);
          plt_column_report_amend (
              file->reading->columns, counter->column->name,
              (PltColumnVerdict){ PLT_COLUMN_DATA, _ ("does not count the rows"), false });
          plt_reading_notice (file->reading,
                              _ ("%s: “%s” does not count the draws, so it was taken for a "
                                 "variable."),
                              file->name, counter->column->name);
          continue;
        }
      if (file->table == NULL && file->format->is_general)
        plt_reading_notice (file->reading, _ ("%s: “%s” counts the draws, so it is no variable."),
                            file->name, counter->column->name);
      else if (steps.is_uneven && counter->column->name != NULL && !file->columns.is_order_given
               && strlen (counter->column->name) == 1)
        plt_reading_notice (file->reading,
                            _ ("%s: “%s” keeps rising, so it was taken for a counter. If it is a "
                               "variable, use ⟦--keep⟧."),
                            file->name, counter->column->name);
      has_rising |= steps.n_rises > 2 * steps.n_ties && counter->column->name != NULL;
      shared = steps.n_ties > 0 && steps.n_rises > 0 ? counter : shared;
      *has_counter |= counter->column->name != NULL;
      if (mostly_rises (steps) && steps.n_falls > most_falls)
        {
          most_falls = steps.n_falls;
          most_falling = counter;
        }
    }
  if (shared != NULL && !has_rising)
    return refuse_shared_counts (file, shared, error);
  return most_falling == NULL || cut_at_falls (order, file, most_falling, error);
}
