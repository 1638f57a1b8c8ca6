/* Cuts the rows of a file into chains: by its chain column or its walkers, then by its counter, and
 * failing that by the other traces of files that were joined. */
#include "io/chains/order.h"

#include "base/format.h"
#include "io/bytes/bounds.h"
#include "io/bytes/reading.h"
#include "io/chains/side-by-side.h"
#include "io/chains/walkers.h"
#include "io/table/groups.h"

#include <glib/gi18n.h>
#include <math.h>

/* A step size that changes sooner is being adapted or jittered. */
#define MIN_ROWS_OF_A_STEP_SIZE 20

static void
clear_order (PltRowOrder *order)
{
  g_free (order->rows);
  g_array_unref (order->spans);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (PltRowOrder, clear_order)

static void
add_span (GArray *spans, const char *name, size_t first, size_t end)
{
  const PltChainSpan span = { name, first, end - first };

  if (end > first)
    g_array_append_val (spans, span);
}

/* Returns: (transfer full): for each of the file's rows, whether it is a draw. */
static bool *
mark_draws (const PltChainFile *file, size_t end)
{
  bool *is_draw = g_new (bool, file->n_rows);

  for (size_t row = 0; row < file->n_rows; row++)
    is_draw[row] = row >= file->first_row && row < end;
  for (size_t i = 0; i < file->headers->len; i++)
    {
      const PltRepeatedHeader header = g_array_index (file->headers, PltRepeatedHeader, i);

      if (!header.is_comment)
        is_draw[header.row] = false;
    }
  return is_draw;
}

/* Returns: infinity if the name is no number. */
static double
number_of (const PltRowGroup *group)
{
  char *end = NULL;
  const double number = g_ascii_strtod (group->name, &end);

  return end > group->name && *end == '\0' && !isnan (number) ? number : INFINITY;
}

static int
compare_groups (const void *a, const void *b)
{
  const double first = number_of (*(PltRowGroup *const *) a);
  const double second = number_of (*(PltRowGroup *const *) b);

  return (first > second) - (first < second);
}

/* Numbered chains go by their numbers, whatever the order of the rows; others as they come. */
static void
list_groups (PltRowOrder *order, GPtrArray *groups, const bool *is_draw)
{
  g_ptr_array_sort (groups, compare_groups);
  for (size_t i = 0, n_listed = 0; i < groups->len; i++)
    {
      const PltRowGroup *group = groups->pdata[i];
      const size_t *rows = (const void *) group->rows->data, first = n_listed;

      for (size_t j = 0; j < group->rows->len; j++)
        if (is_draw[rows[j]])
          order->rows[n_listed++] = rows[j];
      add_span (order->spans, group->name, first, n_listed);
    }
}

static void
list_walkers (PltRowOrder *order, const PltChainFile *file, const bool *is_draw)
{
  const size_t n_walkers = MAX (file->n_walkers, 1);
  size_t n_draws = 0;

  for (size_t row = 0; row < file->n_rows; row++)
    n_draws += is_draw[row];

  const size_t n_steps = n_draws / n_walkers;
  for (size_t row = 0, n_listed = 0; n_listed < n_steps * n_walkers; row++)
    if (is_draw[row])
      {
        const size_t in_turns = n_listed % n_walkers * n_steps + n_listed / n_walkers;

        order->rows[file->has_stacked_walkers ? n_listed : in_turns] = row;
        n_listed++;
      }
  for (size_t walker = 0; walker < n_walkers && n_steps > 0; walker++)
    add_span (order->spans, NULL, walker * n_steps, (walker + 1) * n_steps);
  if (n_draws % n_walkers > 0)
    plt_reading_notice (
        file->reading, _ ("%s: left out the last step, which only %s of the %s walkers have."),
        file->name, plt_format_count (n_draws % n_walkers).text, plt_format_count (n_walkers).text);
}

/* Starts a chain wherever @marks, which has a value for each row of the file, changes. */
static void
cut_at_changes (PltRowOrder *order, const double *marks)
{
  g_autoptr (GArray) before = order->spans;

  order->spans = g_array_new (false, false, sizeof (PltChainSpan));
  for (size_t chain = 0; chain < before->len; chain++)
    {
      const PltChainSpan span = g_array_index (before, PltChainSpan, chain);
      const size_t end = span.first + span.length;

      for (size_t first = span.first, i = first + 1; i <= end; i++)
        if (i == end || marks[order->rows[i]] != marks[order->rows[first]])
          {
            add_span (order->spans, span.name, first, i);
            first = i;
          }
    }
}

static void
cut_at_headers (PltRowOrder *order, const PltChainFile *file)
{
  const PltRepeatedHeader *headers = (const void *) file->headers->data;
  const size_t n_chains = order->spans->len;
  g_autofree double *n_above = g_new (double, file->n_rows);

  for (size_t row = 0, n_passed = 0; row < file->n_rows; row++)
    {
      while (n_passed < file->headers->len && headers[n_passed].row <= row)
        n_passed++;
      n_above[row] = (double) n_passed;
    }
  cut_at_changes (order, n_above);
  if (order->spans->len > n_chains)
    plt_reading_notice (file->reading,
                        _ ("%s: the header comes again, so the file was read as %u chains."),
                        file->name, order->spans->len);
}

/* Stan has no counter, but each chain adapts to a step size of its own and then keeps it. */
static bool
cut_at_step_sizes (PltRowOrder *order, const PltChainFile *file, GError **error)
{
  g_autofree double *sizes =
      plt_stored_column_copy (file->columns.step_sizes, 0, file->n_rows, error);
  g_autoptr (GArray) uncut = g_array_ref (order->spans);

  if (sizes == NULL)
    return false;
  cut_at_changes (order, sizes);
  for (size_t chain = 0; chain + 1 < order->spans->len; chain++)
    if (g_array_index (order->spans, PltChainSpan, chain).length < MIN_ROWS_OF_A_STEP_SIZE)
      {
        g_array_unref (order->spans);
        order->spans = g_steal_pointer (&uncut);
      }
  if (order->spans->len > 1)
    plt_reading_notice (file->reading,
                        _ ("%s: “stepsize__” changes, so the file was read as %u chains."),
                        file->name, order->spans->len);
  return true;
}

static bool
cut_into_chains (PltRowOrder *order, PltChainFile *file, GError **error)
{
  bool has_counter = false;

  if (!plt_row_order_apply_counters (order, file, &has_counter, error))
    return false;

  g_array_set_size (file->columns.counters, 0); /* One may now be among the variables. */

  /* A run that is resumed may write its header again, and count on. */
  if (file->headers->len > 0 && !has_counter)
    cut_at_headers (order, file);
  if (order->spans->len == 1 && file->groups == NULL && file->columns.step_sizes != NULL
      && !cut_at_step_sizes (order, file, error))
    return false;
  return order->spans->len <= PLT_MAX_GROUPS
         || plt_refuse_input (error,
                              _ ("%s holds %u chains, and at most %d are read. Save a part of "
                                 "them."),
                              file->name, order->spans->len, PLT_MAX_GROUPS);
}

/* Whether each chain's rows already lie side by side, and in order. */
static bool
is_in_place (const PltRowOrder *order)
{
  for (size_t chain = 0; chain < order->spans->len; chain++)
    {
      const PltChainSpan span = g_array_index (order->spans, PltChainSpan, chain);

      for (size_t i = span.first + 1; i < span.first + span.length; i++)
        if (order->rows[i] != order->rows[i - 1] + 1)
          return false;
    }
  return true;
}

/* Returns: (transfer full): how messages call the chain. */
static char *
name_chain (const PltChainFile *file, const GArray *spans, size_t chain)
{
  const char *name = g_array_index (spans, PltChainSpan, chain).name;
  g_autofree char *excerpt = name != NULL ? plt_excerpt (name) : g_strdup_printf ("%zu", chain + 1);

  if (name == NULL && spans->len == 1)
    return g_strdup (file->name);
  return g_strdup_printf (_ ("%s, chain %s"), file->name, excerpt);
}

static bool
add_chains (PltChainFile *file, const PltRowOrder *order, GError **error)
{
  const PltChainSpan *spans = (const void *) order->spans->data;
  const PltChainSpan last = spans[order->spans->len - 1];
  const bool stays = is_in_place (order);

  if (!stays
      && !(plt_chains_require_room (file->chains, file->reading, 0, file->n_rows, error)
           && plt_chain_columns_reorder (&file->columns, file->n_rows, order->rows,
                                         last.first + last.length, error)))
    return plt_chain_file_blame (file, error);
  for (size_t chain = 0; chain < order->spans->len; chain++)
    {
      const PltChainSpan span = spans[chain];
      const size_t first = stays ? order->rows[span.first] : span.first;
      const size_t n_warmup = MIN (file->n_warmup, span.length);
      g_autofree char *origin = name_chain (file, order->spans, chain);

      if (n_warmup > 0)
        plt_reading_notice (file->reading,
                            ngettext ("%s: left out %s row of warm-up.",
                                      "%s: left out %s rows of warm-up.", n_warmup),
                            origin, plt_format_count (n_warmup).text);
      if (!plt_chain_file_add_side_by_side (file, origin, first + n_warmup, span.length - n_warmup,
                                            error))
        return false;
    }
  return true;
}

static bool
add_in_order (PltChainFile *file, size_t end, GError **error)
{
  g_auto (PltRowOrder) order = {
    plt_input_realloc (NULL, MAX (file->n_rows, 1), sizeof (size_t), error),
    g_array_new (false, false, sizeof (PltChainSpan)),
  };

  if (order.rows == NULL)
    return plt_chain_file_blame (file, error);

  if (file->columns.sampler[PLT_SAMPLER_TREE_DEPTH] != NULL && file->columns.max_tree_depth == 0
      && !plt_chain_file_guess_depth_limit (file, file->n_rows, error))
    return false;

  g_autofree bool *is_draw = mark_draws (file, end);
  if (file->groups != NULL)
    list_groups (&order, file->groups, is_draw);
  else
    list_walkers (&order, file, is_draw);
  if (order.spans->len == 0)
    return plt_chain_file_add (file, file->name, 0, 0, error);
  return cut_into_chains (&order, file, error) && add_chains (file, &order, error);
}

bool
plt_chain_file_add_rows (PltChainFile *file, size_t end, GError **error)
{
  return (file->groups != NULL || plt_chain_file_find_walkers (file, end, error))
         && add_in_order (file, end, error);
}

bool
plt_chain_file_add_flat (PltChainFile *file, size_t n_rows, GError **error)
{
  file->n_rows = n_rows;
  return plt_chain_file_find_walkers (file, n_rows, error)
         && (file->n_walkers > 1 ? add_in_order (file, n_rows, error)
                                 : plt_chain_file_add (file, file->name, 0, n_rows, error));
}
