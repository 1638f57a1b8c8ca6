/* Variables in pairs: the credible regions of one pair, and the corner plot. A pair's histogram is
 * the stored one of all draws if the run has that, and is otherwise counted from the kept draws. */
#include "base/format.h"
#include "figures/mcmc/figures.h"
#include "figures/mcmc/kept-draws.h"
#include "figures/mcmc/smoothing.h"
#include "mcmc/draws.h"
#include "mcmc/regions.h"

#define AXIS_MARGIN 0.04

/* A pair on its own shows its draws too, if they are so few. */
#define MAX_DOTTED_DRAWS 200

/* With fewer, a region would be a spot around each draw. */
#define MIN_DRAWS_FOR_REGIONS 50

typedef struct
{
  size_t variable;
  ptrdiff_t stored; /* Its row in the stored corner, or -1. */
  PltInterval range;
  double *values; /* Of the kept draws; NULL if the stored corner has every member. */
} Member;

typedef struct
{
  const PltRun *run;
  PltKeptDraws *draws;
  size_t n_members;
  Member members[PLT_MAX_CORNER_VARIABLES];
} Corner;

static void
clear_corner (Corner *corner)
{
  for (size_t i = 0; i < corner->n_members; i++)
    g_free (corner->members[i].values);
  g_clear_pointer (&corner->draws, plt_kept_draws_free);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Corner, clear_corner)

/* Returns: false if the run has neither the pairs' histograms nor the draws. */
static bool
gather (Corner *corner, const size_t *variables, size_t n_variables)
{
  const PltMatrix *stored = plt_run_matrix (corner->run, PLT_MCMC_CORNER);
  bool is_all_stored = true;

  corner->n_members = MIN (n_variables, PLT_MAX_CORNER_VARIABLES);
  for (size_t i = 0; i < corner->n_members; i++)
    {
      corner->members[i] =
          (Member){ .variable = variables[i],
                    .stored = plt_detail_find (stored, variables[i]),
                    .range = plt_mcmc_stored_marginal (corner->run, variables[i]).range };
      is_all_stored &= corner->members[i].stored >= 0;
    }
  if (is_all_stored && plt_mcmc_count_kept (corner->run) > MAX_DOTTED_DRAWS)
    return true;

  corner->draws = plt_kept_draws_new (corner->run);
  for (Member *member = corner->members;
       corner->draws != NULL && member < corner->members + corner->n_members; member++)
    member->values = plt_kept_draws_read (corner->draws, member->variable, &member->range);
  return is_all_stored || corner->draws != NULL;
}

static bool
has_range (const Member *member)
{
  return isfinite (member->range.high - member->range.low);
}

static PltAxisSpec
axis_of (const Corner *corner, const Member *member)
{
  const PltInterval range = member->range;
  const double margin = AXIS_MARGIN * (range.high - range.low);
  PltAxisSpec axis = plt_mcmc_value_axis (corner->run, member->variable);

  axis.must_show[0] = range.low - margin;
  axis.must_show[1] = range.high + margin;
  axis.shared = true;
  return axis;
}

/* Sets @n_bins, along each axis. Returns: (transfer full): the shares, with a row for each of y's
 * bins. */
static double *
read_cells (const PltRun *run, size_t x, size_t y, size_t *n_bins)
{
  const PltStoredArray stored =
      plt_stored_along (plt_run_matrix (run, PLT_MCMC_PAIRS), plt_n_pairs (MAX (x, y)) + MIN (x, y),
                        PLT_COLUMN_SHARE);
  const size_t n = *n_bins = (size_t) sqrt ((double) stored.length);
  double *shares = g_new (double, n *n);

  for (size_t i = 0; i < n * n; i++)
    shares[i] = plt_stored_at (stored, x < y ? i : i % n * n + i / n);
  return shares;
}

/* Returns: (transfer full): PLT_N_CELLS shares of the draws in which neither is NaN. */
static double *
count_cells (const PltKeptDraws *draws, const Member *x, const Member *y)
{
  double *shares = g_new0 (double, PLT_N_CELLS + 1);
  double total = 0;

  for (size_t i = 0; i < draws->n_draws; i++)
    if (!isnan (x->values[i]) && !isnan (y->values[i]))
      {
        shares[plt_cell ((size_t) plt_bin (x->values[i], x->range, PLT_N_BINS),
                         (size_t) plt_bin (y->values[i], y->range, PLT_N_BINS))] +=
            plt_kept_draws_weight (draws, i);
        total += plt_kept_draws_weight (draws, i);
      }
  for (size_t cell = 0; total > 0 && cell < PLT_N_CELLS; cell++)
    shares[cell] /= total;
  return shares;
}

/* A pair visits new cells as fast as either of its variables moves, so the geometric mean lies
 * between too little smoothing for the slower and too much for the faster. */
static double
count_effective (const Corner *corner, const Member *x, const Member *y, bool is_stored)
{
  const double n = sqrt (plt_mcmc_count_independent (corner->run, x->variable)
                         * plt_mcmc_count_independent (corner->run, y->variable));

  return is_stored ? n : fmin (n, (double) corner->draws->n_draws);
}

static void
add_regions (PltPanel *panel, const Corner *corner, const Member *x, const Member *y)
{
  const char *const names[PLT_N_REGIONS] = { _ ("68 %"), _ ("90 %"), _ ("99 %") };
  const bool is_stored = x->stored >= 0 && y->stored >= 0;
  size_t n_bins = PLT_N_BINS;
  g_autofree double *shares =
      is_stored ? read_cells (corner->run, (size_t) x->stored, (size_t) y->stored, &n_bins)
                : count_cells (corner->draws, x, y);
  g_autofree double *density =
      plt_smooth_shares (shares, n_bins, n_bins, count_effective (corner, x, y, is_stored));
  double levels[PLT_N_REGIONS];

  plt_region_outlines (density, shares, n_bins * n_bins, levels);
  plt_panel_add_regions (panel, &(PltRegionsSpec){ .n_rows = n_bins,
                                                   .n_columns = n_bins,
                                                   .density = density,
                                                   .x = { x->range.low, x->range.high },
                                                   .y = { y->range.low, y->range.high },
                                                   .n_levels = PLT_N_REGIONS,
                                                   .levels = levels,
                                                   .names = names });
}

static PltStoredArray
divergences_of (const Corner *corner, const Member *member, bool is_stored)
{
  const PltMatrix *stored = plt_run_matrix (corner->run, PLT_MCMC_DIVERGENCES);

  if (!is_stored)
    return (PltStoredArray){ member->values + corner->draws->n_draws, corner->draws->n_divergent,
                             1 };
  if (stored == NULL || stored->n_rows == 0)
    return (PltStoredArray){ 0 };

  const PltStoredArray first = plt_stored_along (stored, 0, PLT_COLUMN_VALUE);
  if ((size_t) member->stored >= first.length)
    return (PltStoredArray){ 0 };
  return (PltStoredArray){ first.values + (size_t) member->stored * first.stride, stored->n_rows,
                           stored->n_columns };
}

static void
add_dots (PltPanel *panel, const char *name, int32_t colour, PltStoredArray x, PltStoredArray y)
{
  if (x.length > 0 && y.length > 0)
    plt_panel_add_points (panel, &(PltLineSpec){ .name = name,
                                                 .n_points = x.length,
                                                 .x = plt_mcmc_samples (x),
                                                 .y = plt_mcmc_samples (y),
                                                 .colour = colour });
}

static bool
can_dot (const PltKeptDraws *draws)
{
  return draws != NULL && draws->n_draws <= MAX_DOTTED_DRAWS && draws->weights.length == 0;
}

static bool
has_regions (const Corner *corner)
{
  return !can_dot (corner->draws) || corner->draws->n_draws >= MIN_DRAWS_FOR_REGIONS;
}

static void
add_pair (PltFigure *figure, const Corner *corner, const Member *x, const Member *y, bool is_alone)
{
  const PltKeptDraws *draws = corner->draws;
  const bool is_stored = x->stored >= 0 && y->stored >= 0;
  const PltAxisSpec x_axis = axis_of (corner, x), y_axis = axis_of (corner, y);
  PltPanel *panel = plt_figure_add_panel (figure, NULL, &x_axis, &y_axis);

  if (!has_range (x) || !has_range (y))
    return;
  if (has_regions (corner))
    add_regions (panel, corner, x, y);
  if (!has_regions (corner) || (is_alone && can_dot (draws)))
    add_dots (panel, _ ("Draws"), has_regions (corner) ? PLT_COLOUR_NEUTRAL : 0,
              (PltStoredArray){ x->values, draws->n_draws, 1 },
              (PltStoredArray){ y->values, draws->n_draws, 1 });
  add_dots (panel, _ ("Divergences"), PLT_COLOUR_ALERT, divergences_of (corner, x, is_stored),
            divergences_of (corner, y, is_stored));
}

static void
add_diagonal (PltFigure *figure, const Corner *corner, const Member *member)
{
  const PltAxisSpec axis = axis_of (corner, member);
  const PltStoredArray stored = plt_mcmc_stored_marginal (corner->run, member->variable).shares;
  const size_t n_bins = stored.length > 0 ? stored.length : PLT_N_BINS;
  const double width = (member->range.high - member->range.low) / (double) n_bins;
  g_autofree double *shares = g_new (double, n_bins);
  double highest = 0;

  for (size_t bin = 0; bin < stored.length; bin++)
    shares[bin] = plt_stored_at (stored, bin);
  if (stored.length == 0)
    plt_kept_draws_count (corner->draws, member->values, 0, corner->draws->n_chains, member->range,
                          n_bins, shares);

  g_autofree double *density = plt_smooth_shares (
      shares, 1, n_bins, count_effective (corner, member, member, stored.length > 0));
  for (size_t bin = 0; bin < n_bins; bin++)
    {
      density[bin] /= width;
      highest = fmax (highest, density[bin]);
    }

  PltPanel *panel = plt_figure_add_panel (
      figure, NULL, &axis, &(PltAxisSpec){ .no_ticks = true, .must_show = { 0, highest } });
  if (has_range (member))
    plt_panel_add_line (
        panel, &(PltLineSpec){ .n_points = n_bins,
                               .x = { .first = member->range.low + width / 2, .step = width },
                               .y = { .values = density, .stride = 1 } });
}

static void
write_notes (PltFigure *figure, const Corner *corner)
{
  const PltMatrix *stored = plt_run_matrix (corner->run, PLT_MCMC_DIVERGENCES);
  const double n_divergent = plt_record_metric (corner->run->record, "divergent");
  g_autoptr (GString) note = g_string_new (NULL);
  size_t n_stored = 0;
  bool has_nan = false;

  for (const Member *member = corner->members; member < corner->members + corner->n_members;
       member++)
    {
      n_stored += member->stored >= 0;
      has_nan |= member->values != NULL && plt_kept_draws_have_nan (corner->draws, member->values);
    }

  const bool is_all_stored = n_stored == corner->n_members;
  const size_t n_marked = !is_all_stored   ? corner->draws->n_divergent
                          : stored != NULL ? stored->n_rows
                                           : 0;
  if (!is_all_stored)
    plt_kept_draws_explain (corner->draws, has_nan, note);
  if (n_divergent > (double) n_marked)
    plt_mcmc_add_sentence (note, _ ("Divergences marked: %s of %s."),
                           plt_format_count (n_marked).text, plt_format_whole (n_divergent).text);
  if (has_regions (corner))
    plt_figure_set_hint (figure, _ ("Each smoothed region holds its share of the draws."));
  else
    plt_mcmc_add_sentence (note, _ ("Regions need at least %d draws."), MIN_DRAWS_FOR_REGIONS);
  plt_figure_set_note (figure, note->str);
}

static PltFigure *
draw_corner (const PltRun *run, const size_t *variables, size_t n_variables)
{
  g_auto (Corner) corner = { .run = run };
  const bool has_draws = gather (&corner, variables, n_variables);
  PltFigure *figure = plt_figure_new (_ ("Credible regions"), corner.n_members);

  if (!has_draws)
    return plt_mcmc_lacking_draws (figure, run);
  for (size_t y = 0; y < corner.n_members; y++)
    {
      for (size_t x = 0; x < y; x++)
        add_pair (figure, &corner, &corner.members[x], &corner.members[y], false);
      add_diagonal (figure, &corner, &corner.members[y]);
      for (size_t x = y + 1; x < corner.n_members; x++)
        plt_figure_skip_cell (figure);
    }
  write_notes (figure, &corner);
  return figure;
}

PltFigure *
plt_mcmc_corner (const PltRun *run, size_t unused)
{
  const PltMatrix *stored = plt_run_matrix (run, PLT_MCMC_CORNER);
  size_t variables[PLT_MAX_CORNER_VARIABLES] = { 0 };

  if (stored == NULL)
    return NULL;
  for (size_t row = 0; row < MIN (stored->n_rows, PLT_MAX_CORNER_VARIABLES); row++)
    variables[row] = plt_detail_variable (stored, row);
  return draw_corner (run, variables, stored->n_rows);
}

PltFigure *
plt_mcmc_picked_corner (const PltSelection *selection)
{
  const PltPicks *picks = &selection->picks[0];

  return picks->n_items < 2 ? plt_mcmc_corner (selection->run, 0)
                            : draw_corner (selection->run, picks->items, picks->n_items);
}

PltFigure *
plt_mcmc_picked_pair (const PltSelection *selection)
{
  const PltRun *run = selection->run;
  const PltPicks *picks = &selection->picks[0];

  if (picks->n_items < 2)
    return NULL;

  g_auto (Corner) corner = { .run = run };
  g_autofree char *title =
      g_strdup_printf (_ ("%s against %s"), plt_mcmc_typeset_label (run, picks->items[1]),
                       plt_mcmc_typeset_label (run, picks->items[0]));
  PltFigure *figure = plt_figure_new (title, 1);

  if (!gather (&corner, picks->items, 2))
    return plt_mcmc_lacking_draws (figure, run);
  for (size_t i = 0; i < corner.n_members; i++)
    if (!has_range (&corner.members[i]))
      return plt_mcmc_lacking_range (figure, run, corner.members[i].variable);
  add_pair (figure, &corner, &corner.members[0], &corner.members[1], true);
  write_notes (figure, &corner);
  return figure;
}
