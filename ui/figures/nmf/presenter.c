/* Lists the figures of an NMF run, and the table of its ranks. */
#include "base/format.h"
#include "figures/nmf/components.h"
#include "figures/nmf/factors.h"
#include "figures/nmf/fits.h"
#include "figures/nmf/intervals.h"
#include "figures/nmf/items.h"
#include "figures/nmf/matches.h"
#include "figures/nmf/signatures.h"

#include <glib/gi18n.h>
#include <math.h>

static const char *
name_rank (const PltSelection *selection, size_t item)
{
  const PltRun *run = selection->run;
  return plt_matrix_label (plt_run_matrix (run, PLT_NMF_RANKS), item);
}

static size_t
find_chosen_rank (const PltRun *run)
{
  for (size_t item = 0; item < plt_nmf_count_items (run); item++)
    if (plt_nmf_item_row (run, item)[PLT_NMF_RANK] == plt_record_metric (run->record, "rank"))
      return item;
  return 0;
}

/* The chosen rank is judged against its neighbours. */
static double
closeness_to_chosen (const PltSelection *selection, size_t item)
{
  const PltRun *run = selection->run;
  return -fabs (plt_nmf_item_row (run, item)[PLT_NMF_RANK]
                - plt_nmf_item_row (run, find_chosen_rank (run))[PLT_NMF_RANK]);
}

static const PltItemColumn headings[] = {
  { N_ ("Rank"), true },
  { N_ ("Objective"), true },
  { N_ ("Relative error"), true },
  { N_ ("Cophenetic"), true },
  { N_ ("Held-out error"), true },
  { N_ ("Note"), false },
  { NULL },
};

static const struct
{
  PltNmfRankColumn column;
  int32_t digits;
} numbers[] = {
  { PLT_NMF_RANK, 3 },       { PLT_NMF_OBJECTIVE, 6 }, { PLT_NMF_RELATIVE_ERROR, 3 },
  { PLT_NMF_COPHENETIC, 3 }, { PLT_NMF_HELD_OUT, 4 },
};

/* A survey computes only what its criterion needs. */
static bool
fills_column (const PltSelection *selection, size_t column)
{
  const PltRun *run = selection->run;
  bool is_filled = column >= G_N_ELEMENTS (numbers);

  for (size_t item = 0; item < plt_nmf_count_items (run) && !is_filled; item++)
    is_filled = !isnan (plt_nmf_item_row (run, item)[numbers[column].column]);
  return is_filled;
}

static char *
write_cell (const PltSelection *selection, size_t item, size_t column)
{
  const PltRun *run = selection->run;
  if (column < G_N_ELEMENTS (numbers))
    return g_strdup (plt_format_rounded (plt_nmf_item_row (run, item)[numbers[column].column],
                                         numbers[column].digits)
                         .text);
  if (item != find_chosen_rank (run) || !plt_nmf_run_is_survey (run))
    return g_strdup ("");
  return g_strdup (plt_nmf_name_choice (run));
}

static size_t
list_count (const PltSelection *selection)
{
  return plt_nmf_count_items (selection->run);
}

static size_t
list_preferred (const PltSelection *selection)
{
  return find_chosen_rank (selection->run);
}

static const PltList ranks = {
  .key = "ranks",
  .title = N_ ("Ranks"),
  .label = N_ ("Rank"),
  .count = list_count,
  .name = name_rank,
  .columns = headings,
  .cell = write_cell,
  .fills = fills_column,
  .priority = closeness_to_chosen,
  .chosen_format = N_ ("the %zu of %zu ranks that are nearest to the chosen one"),
  .preferred = list_preferred,
};

#define OF_RANK(key_, label_, build_)                                                              \
  {                                                                                                \
    .key = (key_), .label = (label_), .per_item = true, .build = (build_)                          \
  }

static const PltFigureSpec figures[] = {
  { .key = "ranks", .label = N_ ("Choice of rank"), .build = plt_nmf_draw_ranks },
  { .key = "objective",
    .label = N_ ("Objective"),
    .per_item = true,
    .build = plt_nmf_draw_objective,
    .compared = true },
  OF_RANK ("images", N_ ("Components as images"), plt_nmf_draw_images),
  OF_RANK ("signatures", N_ ("Mutational signatures"), plt_nmf_draw_signatures),
  OF_RANK ("W", N_ ("Components (W)"), plt_nmf_draw_w),
  OF_RANK ("H", N_ ("Weights (H)"), plt_nmf_draw_h),
  OF_RANK ("top_features", N_ ("Top features"), plt_nmf_draw_top_features),
  OF_RANK ("H_intervals", N_ ("Credible weights"), plt_nmf_draw_intervals),
  OF_RANK ("shares", N_ ("Shares"), plt_nmf_draw_shares),
  OF_RANK ("consensus", N_ ("Consensus"), plt_nmf_draw_consensus),
  OF_RANK ("residuals", N_ ("Residuals"), plt_nmf_draw_residuals),
  { NULL },
};

static const PltFigureSpec comparisons[] = {
  { .key = "objective_by_time",
    .label = N_ ("Objective against time"),
    .per_item = true,
    .build = plt_nmf_draw_objective,
    .against_time = true },
  { .key = "matches", .label = N_ ("Matched components"), .build_jointly = plt_nmf_draw_matches },
  { .key = "similarity",
    .label = N_ ("Similarity of components"),
    .build_jointly = plt_nmf_draw_similarity },
  { NULL },
};

static PltArrangement
arrange (const PltSelection *selection)
{
  return (
      PltArrangement){ .bands = { { .panes = { { .key = "W" }, { .key = "H" } } },
                                  { .panes = { { .key = "ranks" }, { .key = "objective" } } } } };
}

const PltPresenter plt_nmf_presenter = {
  .figures = figures, .lists = { &ranks }, .arrange = arrange, .comparisons = comparisons
};
