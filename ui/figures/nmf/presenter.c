/* Lists the figures of an NMF run, and arranges them for what is picked. */
#include "figures/nmf/chart.h"
#include "figures/nmf/components.h"
#include "figures/nmf/factors.h"
#include "figures/nmf/fits.h"
#include "figures/nmf/groups.h"
#include "figures/nmf/intervals.h"
#include "figures/nmf/items.h"
#include "figures/nmf/lists.h"
#include "figures/nmf/matches.h"
#include "figures/nmf/profile.h"
#include "figures/nmf/ranks.h"
#include "figures/nmf/reference.h"
#include "figures/nmf/sample.h"

#include <glib/gi18n.h>

/* More do not fit in half of a small page, where W stands for them. */
#define MAX_GRID_SIGNATURES 6
#define MAX_GRID_IMAGES 40

#define OF_RANK(key_, label_, build_, ...)                                                         \
  {                                                                                                \
    .key = (key_), .label = (label_), .per_item = true, .build = (build_), __VA_ARGS__             \
  }

static const PltFigureSpec figures[] = {
  { .key = "ranks",
    .label = N_ ("Choice of rank"),
    .build = plt_nmf_draw_ranks,
    .build_picked = plt_nmf_draw_picked_rank,
    .follow = plt_nmf_follow_rank },
  OF_RANK ("objective", N_ ("Objective"), plt_nmf_draw_objective, .compared = true),
  OF_RANK ("images", N_ ("Components as images"), plt_nmf_draw_images,
           .follow = plt_nmf_follow_panel),
  OF_RANK ("signatures", N_ ("Mutational signatures"), plt_nmf_draw_signatures,
           .follow = plt_nmf_follow_panel),
  OF_RANK ("spectra", N_ ("Components as spectra"), plt_nmf_draw_spectra,
           .follow = plt_nmf_follow_series),
  OF_RANK ("reference", N_ ("Likeness to the reference"), plt_nmf_draw_reference,
           .follow = plt_nmf_follow_reference),
  OF_RANK ("W", N_ ("Components (W)"), plt_nmf_draw_w, .follow = plt_nmf_follow_w),
  OF_RANK ("H", N_ ("Weights (H)"), plt_nmf_draw_h, .follow = plt_nmf_follow_h),
  OF_RANK ("top_features", N_ ("Top features"), plt_nmf_draw_top_features,
           .follow = plt_nmf_follow_panel),
  OF_RANK ("H_intervals", N_ ("Weights with intervals"), plt_nmf_draw_intervals,
           .follow = plt_nmf_follow_panel),
  OF_RANK ("shares", N_ ("Shares"), plt_nmf_draw_shares, .build_picked = plt_nmf_draw_picked_shares,
           .follow = plt_nmf_follow_shares),
  OF_RANK ("groups", N_ ("Shares by group"), plt_nmf_draw_groups,
           .build_picked = plt_nmf_draw_picked_groups, .follow = plt_nmf_follow_series),
  OF_RANK ("consensus", N_ ("Consensus"), plt_nmf_draw_consensus, .follow = NULL),
  OF_RANK ("residuals", N_ ("Residuals"), plt_nmf_draw_residuals,
           .follow = plt_nmf_follow_residual),
  { NULL },
};

static const PltFigureSpec explored[] = {
  { .key = "signature_grid",
    .label = N_ ("Signatures side by side"),
    .build_picked = plt_nmf_draw_signature_grid,
    .follow = plt_nmf_follow_panel },
  { .key = "profile",
    .label = N_ ("Profile"),
    .build_picked = plt_nmf_draw_profile,
    .list = PLT_NMF_LIST_COMPONENTS,
    .follow = plt_nmf_follow_profile },
  { .key = "presence",
    .label = N_ ("Share of each sample"),
    .build_picked = plt_nmf_draw_presence,
    .list = PLT_NMF_LIST_COMPONENTS,
    .follow = plt_nmf_follow_presence },
  { .key = "group_presence",
    .label = N_ ("Share of each group"),
    .build_picked = plt_nmf_draw_group_presence,
    .list = PLT_NMF_LIST_COMPONENTS },
  { .key = "fit",
    .label = N_ ("Observed and fitted"),
    .build_picked = plt_nmf_draw_fit,
    .list = PLT_NMF_LIST_SAMPLES,
    .follow = plt_nmf_follow_fit },
  { .key = "mixture",
    .label = N_ ("Mixture"),
    .build_picked = plt_nmf_draw_mixture,
    .list = PLT_NMF_LIST_SAMPLES,
    .follow = plt_nmf_follow_mixture },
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

static size_t
choose_front (const PltRun *run)
{
  return plt_nmf_run_is_survey (run) ? PLT_NMF_LIST_RANKS : PLT_NMF_LIST_COMPONENTS;
}

/* All the components of the picked rank, under the plot that judges it. */
static PltArrangement
arrange_rank (const PltNmfChart *chart)
{
  const PltBand ranks = { { { "ranks", 1 } }, 1 };

  if (chart->form == PLT_NMF_FORM_SIGNATURE && chart->w->n_columns <= MAX_GRID_SIGNATURES)
    return (PltArrangement){ .bands = { ranks, { { { "signature_grid", 1 } }, 1.5 } } };
  if (chart->form == PLT_NMF_FORM_IMAGE && chart->w->n_columns <= MAX_GRID_IMAGES)
    return (PltArrangement){ .bands = { ranks, { { { "images", 1 } }, 1.2 } } };

  const char *components = chart->form == PLT_NMF_FORM_LINE ? "spectra" : "W";
  return (PltArrangement){ .bands = { ranks, { { { components, 1 }, { "shares", 1 } }, 1.4 } } };
}

/* Images are judged together, and their pixels' names say little. Other profiles need the whole
 * height once there are several. */
static PltArrangement
arrange_component (const PltNmfChart *chart, size_t n_picked)
{
  if (chart->form == PLT_NMF_FORM_IMAGE)
    return (PltArrangement){ .bands = { { { { "images", 1.3 }, { "presence", 1 } }, 1.8 },
                                        { { { "profile", 1.3 }, { "features", 1 } }, 1 } },
                             .in_columns = true };
  if (n_picked > 1)
    return (PltArrangement){ .bands = { { { { "profile", 1 } }, 1.5 },
                                        { { { "presence", 1.3 }, { "features", 1 } }, 1 } },
                             .in_columns = true };

  /* The table needs less room for the short names of mutation classes. */
  const double width = chart->form == PLT_NMF_FORM_SIGNATURE ? 1.9 : 1.5;
  return (PltArrangement){ .bands = { { { { "profile", 1.1 }, { "presence", 1 } }, width },
                                      { { { "features", 1 } }, 1 } },
                           .in_columns = true };
}

/* A cloud needs height, and the other forms need width. */
static PltArrangement
arrange_sample (const PltNmfChart *chart)
{
  if (chart->form == PLT_NMF_FORM_CLOUD)
    return (PltArrangement){ .bands = { { { { "fit", 1 } }, 1.2 },
                                        { { { "mixture", 1 }, { "shares", 1.2 } }, 1 } },
                             .in_columns = true };
  return (PltArrangement){ .bands = { { { { "fit", 1 } }, 1.35 },
                                      { { { "mixture", 1 }, { "shares", 1.3 } }, 1 } } };
}

/* Under the objective goes the main plot of the list in front. */
static PltArrangement
arrange_going (const PltSelection *selection)
{
  static const char *const keys[] = { [PLT_NMF_LIST_RANKS] = "ranks",
                                      [PLT_NMF_LIST_COMPONENTS] = "profile",
                                      [PLT_NMF_LIST_GROUPINGS] = "groups",
                                      [PLT_NMF_LIST_SAMPLES] = "fit",
                                      [PLT_NMF_LIST_FEATURES] = "profile" };

  return (PltArrangement){ .bands = { { { { "objective", 1 } }, 1.3 },
                                      { { { keys[selection->front], 1 } }, 1 } } };
}

static PltArrangement
arrange (const PltSelection *selection)
{
  g_auto (PltNmfChart) chart = plt_nmf_chart (selection->run, plt_nmf_picked_item (selection));

  /* A fit that failed has only its curve to show. */
  if (!plt_status_is_over (selection->run->record->status) || chart.w == NULL)
    return arrange_going (selection);
  if (selection->front == PLT_NMF_LIST_RANKS)
    return arrange_rank (&chart);
  if (selection->front == PLT_NMF_LIST_GROUPINGS)
    return (PltArrangement){ .bands = { { { { "groups", 1 } }, 1 }, { { { "shares", 1 } }, 1 } } };
  if (selection->front == PLT_NMF_LIST_SAMPLES)
    return arrange_sample (&chart);

  PltArrangement arrangement =
      arrange_component (&chart, selection->picks[PLT_NMF_LIST_COMPONENTS].n_items);
  PltPane *pane = arrangement.bands[1].panes;

  while (pane->key != NULL)
    pane++;
  if (selection->picks[PLT_NMF_LIST_GROUPINGS].n_items > 0)
    *pane = (PltPane){ "group_presence", 1 };
  return arrangement;
}

const PltPresenter plt_nmf_presenter = {
  .figures = figures,
  .explored = explored,
  .comparisons = comparisons,
  .lists = { &plt_nmf_rank_list, &plt_nmf_component_list, &plt_nmf_grouping_list,
             &plt_nmf_sample_list, &plt_nmf_feature_list },
  .front_list = choose_front,
  .arrange = arrange,
  .reports_seed = true,
  .report_opening = (const char *const[]){ "ranks", "signatures", "images", "spectra", "reference",
                                           "shares", "groups", "top_features", NULL },
  .metric = plt_nmf_picked_metric,
};
