#include "figures/nmf/presenter.h"

#include "base/format.h"
#include "nmf/params.h"

#include <glib/gi18n.h>
#include <math.h>

static size_t
count_ranks (const PltRun *run)
{
  const PltMatrix *ranks = plt_run_matrix (run, PLT_NMF_RANKS);

  return ranks != NULL ? ranks->n_rows : 0;
}

static const double *
rank_row (const PltRun *run, size_t item)
{
  return plt_matrix_row (plt_run_matrix (run, PLT_NMF_RANKS), item);
}

static const char *
name_rank (const PltRun *run, size_t item)
{
  return plt_matrix_label (plt_run_matrix (run, PLT_NMF_RANKS), item);
}

const PltMatrix *
plt_nmf_item_result (const PltRun *run, size_t item, const char *name)
{
  return item < count_ranks (run)
             ? plt_nmf_result (run, name, (size_t) rank_row (run, item)[PLT_NMF_RANK])
             : NULL;
}

PltFigure *
plt_nmf_figure_new (const PltRun *run, size_t item, const char *title, size_t n_columns)
{
  g_autofree char *ranked =
      g_strdup_printf (_ ("%s, rank %.0f"), title, rank_row (run, item)[PLT_NMF_RANK]);

  return plt_figure_new (plt_nmf_is_survey (run->record->params) ? ranked : title, n_columns);
}

const char **
plt_nmf_list_labels (const PltMatrix *matrix)
{
  const char **labels = g_new0 (const char *, matrix->n_rows + 1);

  for (size_t i = 0; i < matrix->n_rows; i++)
    labels[i] = plt_matrix_label (matrix, i);
  return labels;
}

size_t
plt_nmf_limit_panels (PltFigure *figure, const PltMatrix *w, size_t most)
{
  g_autofree char *note =
      g_strdup_printf (_ ("The first %zu of %zu components."), most, w->n_columns);

  if (w->n_columns > most)
    plt_figure_set_note (figure, note);
  return MIN (w->n_columns, most);
}

static size_t
find_chosen_rank (const PltRun *run)
{
  for (size_t item = 0; item < count_ranks (run); item++)
    if (rank_row (run, item)[PLT_NMF_RANK] == plt_record_metric (run->record, "rank"))
      return item;
  return 0;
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
fills_column (const PltRun *run, size_t column)
{
  bool is_filled = column >= G_N_ELEMENTS (numbers);

  for (size_t item = 0; item < count_ranks (run) && !is_filled; item++)
    is_filled = !isnan (rank_row (run, item)[numbers[column].column]);
  return is_filled;
}

const char *
plt_nmf_name_choice (const PltRun *run)
{
  if (run->record->status != PLT_STATUS_FINISHED)
    return _ ("Best so far");
  return plt_record_metric (run->record, "has_structure") == 0 ? _ ("Shown") : _ ("Recommended");
}

static char *
write_cell (const PltRun *run, size_t item, size_t column)
{
  if (column < G_N_ELEMENTS (numbers))
    return g_strdup (
        plt_format_rounded (rank_row (run, item)[numbers[column].column], numbers[column].digits)
            .text);
  if (item != find_chosen_rank (run) || !plt_nmf_is_survey (run->record->params))
    return g_strdup ("");
  return g_strdup (plt_nmf_name_choice (run));
}

static const PltItems ranks = {
  .label = N_ ("Rank"),
  .count = count_ranks,
  .name = name_rank,
  .columns = headings,
  .cell = write_cell,
  .fills = fills_column,
  .preferred = find_chosen_rank,
};

#define OF_RANK(key_, label_, page_, build_)                                                       \
  {                                                                                                \
    .key = (key_), .label = (label_), .page = (page_), .per_item = true, .build = (build_)         \
  }

static const PltFigureSpec figures[] = {
  { .key = "ranks",
    .label = N_ ("Choice of rank"),
    .page = PLT_PAGE_OVERVIEW,
    .build = plt_nmf_draw_ranks },
  { .key = "objective",
    .label = N_ ("Objective"),
    .page = PLT_PAGE_OVERVIEW,
    .per_item = true,
    .build = plt_nmf_draw_objective,
    .compared = true },
  OF_RANK ("images", N_ ("Components as images"), PLT_PAGE_OVERVIEW, plt_nmf_draw_images),
  OF_RANK ("signatures", N_ ("Mutational signatures"), PLT_PAGE_RESULTS, plt_nmf_draw_signatures),
  OF_RANK ("W", N_ ("Components (W)"), PLT_PAGE_RESULTS, plt_nmf_draw_w),
  OF_RANK ("H", N_ ("Weights (H)"), PLT_PAGE_RESULTS, plt_nmf_draw_h),
  OF_RANK ("top_features", N_ ("Top features"), PLT_PAGE_RESULTS, plt_nmf_draw_top_features),
  OF_RANK ("H_intervals", N_ ("Credible weights"), PLT_PAGE_RESULTS, plt_nmf_draw_intervals),
  OF_RANK ("shares", N_ ("Shares"), PLT_PAGE_RESULTS, plt_nmf_draw_shares),
  OF_RANK ("consensus", N_ ("Consensus"), PLT_PAGE_RESULTS, plt_nmf_draw_consensus),
  OF_RANK ("residuals", N_ ("Residuals"), PLT_PAGE_RESULTS, plt_nmf_draw_residuals),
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

const PltPresenter plt_nmf_presenter = { .figures = figures,
                                         .items = &ranks,
                                         .comparisons = comparisons };
