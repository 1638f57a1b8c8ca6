/* Variables in pairs: the credible regions of one pair, and the corner plot. */
#include "base/format.h"
#include "figures/mcmc/figures.h"
#include "mcmc/constraint.h"
#include "plot/math-text.h"

/* An axis leaves out this part of what the widest region does at either end, and adds a margin. */
#define TAIL_PART 0.04
#define AXIS_MARGIN 0.04
#define HEADROOM 1.03
#define MIN_NOTED_SHARE 0.002

/* Bins to an axis for the outlines; more if modes lie far apart, or the pair is on its own. */
#define N_DRAWN_BINS 144
#define N_FINE_BINS 400

/* A pair on its own shows its draws too, if they are so few. */
#define MAX_DOTTED_DRAWS 200

/* With fewer, a region would be a spot around each draw. */
#define MIN_DRAWS_FOR_REGIONS 50

typedef struct
{
  size_t variable;
  ptrdiff_t stored; /* Its row in the stored corner, or -1. */
  PltInterval range;
  double *values; /* Of the kept draws; NULL if the run has none. */
  PltCurve *curve;
} Member;

typedef struct
{
  const PltRun *run;
  PltKeptDraws *draws;
  size_t n_members;
  Member members[PLT_MAX_CORNER_VARIABLES];
  PltMasses masses;
  GPtrArray *pairs; /* Of PltDensity or NULL, by plt_nth_pair(); or NULL with too few draws. */
} Corner;

static void
clear_corner (Corner *corner)
{
  for (size_t i = 0; i < corner->n_members; i++)
    {
      g_free (corner->members[i].values);
      g_clear_pointer (&corner->members[i].curve, plt_curve_free);
    }
  g_clear_pointer (&corner->pairs, g_ptr_array_unref);
  g_clear_pointer (&corner->draws, plt_kept_draws_free);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Corner, clear_corner)

static bool
can_dot (const PltKeptDraws *draws)
{
  return draws != NULL && draws->n_draws <= MAX_DOTTED_DRAWS && draws->weights.length == 0;
}

static bool
has_regions (const Corner *corner)
{
  return corner->draws == NULL || corner->draws->n_draws >= MIN_DRAWS_FOR_REGIONS
         || !can_dot (corner->draws);
}

static PltInterval
choose_range (const PltCurve *curve, PltMasses masses)
{
  const PltInterval bulk = plt_curve_range (curve, TAIL_PART * (1 - masses.values[masses.n - 1]));
  const double margin = AXIS_MARGIN * (bulk.high - bulk.low);

  return (PltInterval){ fmax (bulk.low - margin, curve->support.low),
                        fmin (bulk.high + margin, curve->support.high) };
}

/* Returns: false if the run has neither the pairs' histograms nor the draws. */
static bool
gather (Corner *corner, const size_t *variables, size_t n_variables)
{
  const PltRun *run = corner->run;

  corner->n_members = MIN (n_variables, PLT_MAX_CORNER_VARIABLES);
  corner->draws = plt_kept_draws_new (run);
  corner->masses = plt_mcmc_masses (run);
  for (size_t i = 0; i < corner->n_members; i++)
    {
      Member *member = &corner->members[i];

      member->variable = variables[i];
      member->stored = plt_detail_find (plt_run_matrix (run, PLT_MCMC_CORNER), variables[i]);
      if (corner->draws != NULL)
        member->values = plt_kept_draws_read (corner->draws, variables[i], &member->range);
      else if (member->stored >= 0)
        member->range = plt_mcmc_stored_marginal (run, variables[i]).range;
      else
        return false;
      member->curve = plt_posterior_curve (run, corner->draws, variables[i]);
      if (member->curve != NULL)
        member->range = choose_range (member->curve, corner->masses);
    }
  if (has_regions (corner))
    corner->pairs = plt_posterior_pairs (run, corner->draws, variables, corner->n_members);
  return true;
}

static bool
has_range (const Member *member)
{
  return isfinite (member->range.high - member->range.low);
}

/* It ends on a bound, and otherwise grows for divergences and for runs that are laid over it. */
static PltAxisSpec
axis_of (const Corner *corner, const Member *member)
{
  PltAxisSpec axis = { .title = plt_mcmc_typeset_label (corner->run, member->variable),
                       .must_show = { member->range.low, member->range.high },
                       .shared = true };

  if (member->curve != NULL)
    {
      axis.whole_numbers = member->curve->is_bars;
      axis.limits[0] = fmax (member->curve->support.low, -DBL_MAX);
      axis.limits[1] = fmin (member->curve->support.high, DBL_MAX);
    }
  return axis;
}

static const PltDensity *
density_of (const Corner *corner, const Member *x, const Member *y)
{
  const size_t pair = plt_n_pairs ((size_t) (y - corner->members)) + (size_t) (x - corner->members);

  return corner->pairs != NULL ? corner->pairs->pdata[pair] : NULL;
}

static void
add_regions (PltPanel *panel, const Corner *corner, const Member *x, const Member *y)
{
  const PltDensity *density = density_of (corner, x, y);
  const size_t n_bins =
      density->patches->len > 1 || corner->n_members == 2 ? N_FINE_BINS : N_DRAWN_BINS;
  g_autofree double *heights =
      plt_density_sample (density, (const PltInterval[]){ x->range, y->range }, n_bins);
  PltNumberText texts[PLT_MAX_MASSES];
  const char *names[PLT_MAX_MASSES];

  for (size_t i = 0; i < corner->masses.n; i++)
    {
      texts[i] = plt_mass_name (corner->masses.values[i]);
      names[i] = texts[i].text;
    }
  plt_panel_add_regions (panel, &(PltRegionsSpec){ .n_rows = n_bins,
                                                   .n_columns = n_bins,
                                                   .density = heights,
                                                   .x = { x->range.low, x->range.high },
                                                   .y = { y->range.low, y->range.high },
                                                   .n_levels = corner->masses.n,
                                                   .levels = density->levels,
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

static void
add_pair (PltFigure *figure, const Corner *corner, const Member *x, const Member *y, bool is_alone)
{
  const PltKeptDraws *draws = corner->draws;
  const bool is_stored = x->stored >= 0 && y->stored >= 0;
  const bool is_smoothed = density_of (corner, x, y) != NULL;
  const PltAxisSpec x_axis = axis_of (corner, x), y_axis = axis_of (corner, y);
  PltPanel *panel = plt_figure_add_panel (figure, NULL, &x_axis, &y_axis);

  if (!has_range (x) || !has_range (y))
    return;
  if (is_smoothed)
    add_regions (panel, corner, x, y);
  if (draws != NULL && (!is_smoothed || (is_alone && can_dot (draws))))
    add_dots (panel, _ ("Draws"), is_smoothed ? PLT_COLOUR_NEUTRAL : 0,
              (PltStoredArray){ x->values, draws->n_draws, 1 },
              (PltStoredArray){ y->values, draws->n_draws, 1 });
  add_dots (panel, _ ("Divergences"), PLT_COLOUR_ALERT, divergences_of (corner, x, is_stored),
            divergences_of (corner, y, is_stored));
}

/* Returns: (transfer full): the variable's narrowest interval, or else its widest one-sided limit
 * with that mass; or NULL. */
static char *
write_constraint (const Corner *corner, size_t variable)
{
  const PltCredibleInterval first = plt_mcmc_interval (corner->run, variable, 0);
  const PltCredibleInterval last = plt_mcmc_interval (corner->run, variable, corner->masses.n - 1);
  const bool is_limit = first.kind > PLT_INTERVAL_EQUAL_TAILS;
  const PltCredibleInterval shown = is_limit && last.kind == first.kind ? last : first;
  g_autofree char *tex =
      plt_constraint_to_tex (shown, plt_mcmc_summary (corner->run, variable, PLT_SUMMARY_MEDIAN));
  g_autofree char *formula = plt_math_from_tex (tex);

  if (formula == NULL || !is_limit)
    return g_steal_pointer (&formula);
  return g_strdup_printf ("%s (%s)", formula, plt_mass_name (shown.mass).text);
}

static void
add_diagonal (PltFigure *figure, const Corner *corner, const Member *member)
{
  const PltAxisSpec axis = axis_of (corner, member);
  g_autofree char *constraint = write_constraint (corner, member->variable);
  double highest = 0;

  for (size_t i = 0; member->curve != NULL && i < member->curve->n_points; i++)
    highest = fmax (highest, member->curve->density[i]);

  PltPanel *panel = plt_figure_add_panel (figure, constraint, &axis,
                                          &(PltAxisSpec){ .no_ticks = true,
                                                          .must_show = { 0, HEADROOM * highest },
                                                          .limits = { 0, DBL_MAX } });
  if (member->curve != NULL)
    plt_mcmc_add_curve (panel, member->curve, member->range, NULL, 0);
}

static void
write_notes (PltFigure *figure, const Corner *corner)
{
  const PltMatrix *stored = plt_run_matrix (corner->run, PLT_MCMC_DIVERGENCES);
  const double n_divergent = plt_record_metric (corner->run->record, "divergent");
  g_autoptr (GString) note = g_string_new (NULL);
  size_t n_stored = 0;
  bool has_nan = false, is_binned = true;
  double outside = 0;

  for (const Member *member = corner->members; member < corner->members + corner->n_members;
       member++)
    {
      n_stored += member->stored >= 0;
      is_binned &= plt_posterior_pair_is_binned (corner->run, corner->draws, member->variable,
                                                 corner->members[0].variable);
      outside = fmax (outside, member->curve != NULL ? member->curve->outside : 0);
      has_nan |= member->values != NULL && plt_kept_draws_have_nan (corner->draws, member->values);
    }

  const bool is_all_stored = n_stored == corner->n_members;
  const size_t n_marked = !is_all_stored   ? corner->draws->n_divergent
                          : stored != NULL ? stored->n_rows
                                           : 0;
  if (!is_binned)
    plt_mcmc_explain_draws (corner->draws, has_nan, note);
  if (outside > MIN_NOTED_SHARE)
    plt_mcmc_add_sentence (note, _ ("Up to %s %% of a variable’s draws lie further out."),
                           plt_format_rounded (100 * outside, 2).text);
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
  if (has_regions (&corner) && plt_run_matrix (run, PLT_MCMC_INTERVALS) != NULL)
    {
      g_autofree char *hint = g_strdup_printf (
          _ ("Each smoothed region holds its share of the draws. Above a density are its median "
             "and its %s interval, or its limit."),
          plt_mass_name (corner.masses.values[0]).text);

      plt_figure_set_hint (figure, hint);
    }
  return figure;
}

PltFigure *
plt_mcmc_corner (const PltRun *run, size_t unused)
{
  size_t variables[PLT_MAX_CORNER_VARIABLES] = { 0 };
  const size_t n_variables = plt_mcmc_list_corner (run, variables);

  return plt_run_matrix (run, PLT_MCMC_CORNER) != NULL ? draw_corner (run, variables, n_variables)
                                                       : NULL;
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
