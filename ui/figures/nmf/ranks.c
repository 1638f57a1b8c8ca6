#include "figures/nmf/ranks.h"

#include "base/format.h"
#include "figures/nmf/items.h"

#include <glib/gi18n.h>
#include <math.h>

#define MAX_DECIMALS 6
#define LARGEST_PLAIN 1e9

static size_t
count_ranks (const PltSelection *selection)
{
  return plt_nmf_count_items (selection->run);
}

static const char *
name_rank (const PltSelection *selection, size_t item)
{
  return plt_matrix_label (plt_run_matrix (selection->run, PLT_NMF_RANKS), item);
}

static size_t
prefer_rank (const PltSelection *selection)
{
  return plt_nmf_chosen_item (selection->run);
}

/* A survey that is going is watched at the last rank that has a curve. */
static void
pick_rank (const PltSelection *selection, PltPicks *picks)
{
  const PltRun *run = selection->run;
  size_t last = plt_nmf_count_items (run) - 1;

  if (last > 0 && plt_nmf_item_result (run, last, PLT_NMF_CURVES) == NULL)
    last--;
  plt_picks_add (picks,
                 plt_status_is_over (run->record->status) ? plt_nmf_chosen_item (run) : last);
}

/* The chosen rank is judged against its neighbours. */
static double
closeness_to_chosen (const PltSelection *selection, size_t item)
{
  const PltRun *run = selection->run;

  return -fabs (plt_nmf_item_row (run, item)[PLT_NMF_RANK]
                - plt_nmf_item_row (run, plt_nmf_chosen_item (run))[PLT_NMF_RANK]);
}

static const PltItemColumn headings[] = {
  { N_ ("Rank"), .is_number = true },
  { N_ ("Objective"), .is_number = true },
  { N_ ("Error"), .is_number = true, .is_brief = true },
  { N_ ("Cophenetic"), .is_number = true },
  { N_ ("Held-out error"), .is_number = true },
  { N_ ("Cross-validated"), .is_number = true },
  { N_ ("Stability"), .is_number = true },
  { N_ ("Note"), .is_brief = true },
  { NULL },
};

static const struct
{
  PltNmfRankColumn column;
  int32_t digits;
} numbers[] = {
  { PLT_NMF_RANK, 1 },           { PLT_NMF_OBJECTIVE, 6 }, { PLT_NMF_RELATIVE_ERROR, 3 },
  { PLT_NMF_COPHENETIC, 3 },     { PLT_NMF_HELD_OUT, 4 },  { PLT_NMF_CV_ERROR, 4 },
  { PLT_NMF_MEAN_STABILITY, 2 },
};

static double
read_number (const PltSelection *selection, size_t item, size_t column)
{
  return column < G_N_ELEMENTS (numbers) ? plt_nmf_rank_value (
             plt_run_matrix (selection->run, PLT_NMF_RANKS), item, numbers[column].column)
                                         : NAN;
}

/* A survey computes only what its criterion needs. */
static bool
fills_column (const PltSelection *selection, size_t column)
{
  bool is_filled = column >= G_N_ELEMENTS (numbers);

  for (size_t item = 0; item < count_ranks (selection) && !is_filled; item++)
    is_filled = !isnan (read_number (selection, item, column));
  return is_filled;
}

/* A column has the decimals that its smallest number needs, all the way down. */
static PltNumberText
format_number (const PltSelection *selection, size_t item, size_t column)
{
  const double value = read_number (selection, item, column);
  const int32_t digits = numbers[column].digits;
  double least = LARGEST_PLAIN;

  if (numbers[column].column == PLT_NMF_COPHENETIC
      || numbers[column].column == PLT_NMF_MEAN_STABILITY)
    return plt_format_fixed (value, digits);
  for (size_t other = 0; other < count_ranks (selection); other++)
    if (read_number (selection, other, column) != 0)
      least = fmin (least, fabs (read_number (selection, other, column)));

  const int32_t decimals = digits - 1 - (int32_t) floor (log10 (least));
  return least >= LARGEST_PLAIN || decimals > MAX_DECIMALS
             ? plt_format_significant (value, digits)
             : plt_format_fixed (value, MAX (decimals, 0));
}

static char *
write_cell (const PltSelection *selection, size_t item, size_t column)
{
  const PltRun *run = selection->run;

  if (column < G_N_ELEMENTS (numbers))
    return g_strdup (format_number (selection, item, column).text);
  if (item != plt_nmf_chosen_item (run) || !plt_nmf_run_is_survey (run))
    return g_strdup ("");
  return g_strdup (plt_nmf_name_choice (run));
}

const PltList plt_nmf_rank_list = {
  .key = "ranks",
  .title = N_ ("Ranks"),
  .label = N_ ("Rank"),
  .count = count_ranks,
  .name = name_rank,
  .columns = headings,
  .cell = write_cell,
  .value = read_number,
  .fills = fills_column,
  .priority = closeness_to_chosen,
  .chosen_format = N_ ("the %zu of %zu ranks that are nearest to the chosen one"),
  .preferred = prefer_rank,
  .pick_at_first = pick_rank,
};

double
plt_nmf_picked_metric (const PltSelection *selection, const char *key)
{
  const PltMatrix *ranks = plt_run_matrix (selection->run, PLT_NMF_RANKS);
  const ptrdiff_t column = ranks != NULL ? plt_matrix_find_column (ranks, key) : -1;
  const size_t item = plt_nmf_picked_item (selection);

  return column >= 0 && item < ranks->n_rows ? plt_matrix_row (ranks, item)[column]
                                             : plt_record_metric (selection->run->record, key);
}
