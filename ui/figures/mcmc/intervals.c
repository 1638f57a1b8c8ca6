/* The parameters' medians and HDIs. Those of like place and scale share an axis, and the others get
 * panels of their own, so that no interval shrinks to a dot. */
#include "base/format.h"
#include "figures/mcmc/figures.h"

#define PER_PAGE ((size_t) 30)

/* An axis is at most this many times as long as its shortest interval: one that has the figure's
 * whole width, and one of several. */
#define MAX_WIDE_STRETCH 15
#define MAX_NARROW_STRETCH 8

#define AXIS_ROWS 3   /* The height of a panel's axis. */
#define FEWEST_ROWS 4 /* No shorter group is cut. */

/* A third column is for more groups than this, whose labels are short. */
#define MAX_IN_TWO_COLUMNS 8
#define MAX_SHORT_LABEL 16

/* Parameters that share an axis. */
typedef struct
{
  size_t n_variables, variables[PER_PAGE];
  PltInterval span;
  double shortest; /* Of the intervals that have a length. */
} Group;

typedef struct
{
  size_t n_groups;
  Group groups[PER_PAGE];
} Page;

/* Log densities are no estimates, and fixed values have no interval. */
static GArray *
list_parameters (const PltRun *run)
{
  GArray *parameters = g_array_new (false, false, sizeof (size_t));

  for (size_t variable = 0; variable < plt_mcmc_n_variables (run); variable++)
    if (plt_mcmc_finding (run, variable, PLT_FINDING_IS_PARAMETER) != 0
        && plt_mcmc_finding (run, variable, PLT_FINDING_PROBLEM) != PLT_PROBLEM_CONSTANT)
      g_array_append_val (parameters, variable);
  return parameters;
}

size_t
plt_mcmc_count_interval_pages (const PltRun *run, size_t unused)
{
  g_autoptr (GArray) parameters = list_parameters (run);

  return (parameters->len + PER_PAGE - 1) / PER_PAGE;
}

/* An interval that is undefined fits anywhere. Returns: false if this one does not. */
static bool
join (Group *group, size_t variable, PltInterval hdi, double max_stretch)
{
  const double length = hdi.high - hdi.low;
  const double shortest = length > 0 ? fmin (group->shortest, length) : group->shortest;
  const PltInterval span = { fmin (group->span.low, hdi.low), fmax (group->span.high, hdi.high) };

  if (isfinite (length))
    {
      if (span.high - span.low > max_stretch * shortest)
        return false;
      group->span = span;
      group->shortest = shortest;
    }
  group->variables[group->n_variables++] = variable;
  return true;
}

/* The latest group is tried first, which keeps the elements of an array together. */
static void
place (Page *page, const PltRun *run, size_t variable, double max_stretch)
{
  const PltInterval hdi = { plt_mcmc_summary (run, variable, PLT_SUMMARY_HDI_LOW),
                            plt_mcmc_summary (run, variable, PLT_SUMMARY_HDI_HIGH) };

  for (size_t i = page->n_groups; i-- > 0;)
    if (join (&page->groups[i], variable, hdi, max_stretch))
      return;
  page->groups[page->n_groups] = (Group){ .span = { NAN, NAN }, .shortest = INFINITY };
  join (&page->groups[page->n_groups++], variable, hdi, max_stretch);
}

static size_t
divide_up (size_t n, size_t size)
{
  return (n + size - 1) / size;
}

static size_t
choose_columns (const Page *page, const PltRun *run)
{
  if (page->n_groups <= MAX_IN_TWO_COLUMNS)
    return MIN (page->n_groups, 2);
  for (const Group *group = page->groups; group < page->groups + page->n_groups; group++)
    for (size_t i = 0; i < group->n_variables; i++)
      if (g_utf8_strlen (plt_mcmc_label (run, group->variables[i]), -1) > MAX_SHORT_LABEL)
        return 2;
  return 3;
}

/* Panels are all as tall as the fullest, so a long group is cut into panels with one range.
 * Returns: the rows to a panel that make the figure lowest. */
static size_t
choose_rows (const Page *page, size_t n_columns)
{
  size_t best = PER_PAGE, least_height = SIZE_MAX;

  for (size_t n_rows = PER_PAGE; n_rows >= FEWEST_ROWS; n_rows--)
    {
      size_t n_panels = 0;

      for (size_t i = 0; i < page->n_groups; i++)
        n_panels += divide_up (page->groups[i].n_variables, n_rows);

      const size_t height = divide_up (n_panels, n_columns) * (n_rows + AXIS_ROWS);
      if (height < least_height)
        {
          least_height = height;
          best = n_rows;
        }
    }
  return best;
}

static void
add_interval (PltPanel *panel, const PltRun *run, size_t variable, size_t row)
{
  const bool has_warning = plt_mcmc_finding (run, variable, PLT_FINDING_CONCERN) > 0;
  const char *name = has_warning ? _ ("With a warning") : _ ("Without a warning");
  const int32_t colour = has_warning ? PLT_COLOUR_ALERT : 0;
  const PltSamples at = { .first = (double) row };

  plt_panel_add_intervals (
      panel, &(PltIntervalsSpec){
                 .name = name,
                 .subject = plt_mcmc_name (run, variable),
                 .n_points = 1,
                 .at = at,
                 .low = { .first = plt_mcmc_summary (run, variable, PLT_SUMMARY_HDI_LOW) },
                 .high = { .first = plt_mcmc_summary (run, variable, PLT_SUMMARY_HDI_HIGH) },
                 .colour = colour,
                 .horizontal = true });
  plt_panel_add_points (
      panel, &(PltLineSpec){ .name = name,
                             .subject = plt_mcmc_name (run, variable),
                             .n_points = 1,
                             .x = { .first = plt_mcmc_summary (run, variable, PLT_SUMMARY_MEDIAN) },
                             .y = at,
                             .colour = colour });
}

static void
add_group (PltFigure *figure, const PltRun *run, const Group *group, size_t most_rows)
{
  const size_t n_rows = divide_up (group->n_variables, divide_up (group->n_variables, most_rows));
  const double margin = 0.05 * (group->span.high - group->span.low);
  const PltAxisSpec x = { .title = _ ("Median and 90 % HDI"),
                          .must_show = { group->span.low - margin, group->span.high + margin } };

  for (size_t first = 0; first < group->n_variables; first += n_rows)
    {
      const size_t n = MIN (n_rows, group->n_variables - first);
      const char *labels[PER_PAGE + 1] = { NULL };

      for (size_t row = 0; row < n; row++)
        labels[row] = plt_mcmc_typeset_label (run, group->variables[first + row]);

      PltPanel *panel = plt_figure_add_panel (
          figure, NULL, &x, &(PltAxisSpec){ .labels = labels, .downwards = true });
      for (size_t row = 0; row < n; row++)
        add_interval (panel, run, group->variables[first + row], row);
    }
}

PltFigure *
plt_mcmc_interval_page (const PltRun *run, size_t unused, size_t index)
{
  g_autoptr (GArray) parameters = list_parameters (run);
  const size_t first = index * PER_PAGE, end = MIN (first + PER_PAGE, parameters->len);
  Page page = { 0 };

  if (first >= end)
    return NULL;
  for (size_t i = first; i < end; i++)
    place (&page, run, g_array_index (parameters, size_t, i), MAX_WIDE_STRETCH);
  if (page.n_groups > 1)
    {
      page.n_groups = 0;
      for (size_t i = first; i < end; i++)
        place (&page, run, g_array_index (parameters, size_t, i), MAX_NARROW_STRETCH);
    }

  const size_t n_columns = choose_columns (&page, run);
  const size_t most_rows = choose_rows (&page, n_columns);
  PltFigure *figure = plt_figure_new (_ ("Intervals of the parameters that vary"), n_columns);
  for (size_t i = 0; i < page.n_groups; i++)
    add_group (figure, run, &page.groups[i], most_rows);
  if (end - first < parameters->len)
    plt_mcmc_set_note (figure, _ ("Parameters %s to %s of %s."), plt_format_count (first + 1).text,
                       plt_format_count (end).text, plt_format_count (parameters->len).text);
  return figure;
}

PltFigure *
plt_mcmc_intervals (const PltRun *run, size_t unused)
{
  return plt_mcmc_interval_page (run, unused, 0);
}

bool
plt_mcmc_follow_interval (PltSelection *selection, const PltHit *hit)
{
  const ptrdiff_t variable =
      hit->subject != NULL ? plt_list_find (&plt_mcmc_variables, selection, hit->subject) : -1;

  if (variable >= 0)
    selection->picks[0] = (PltPicks){ 1, { (size_t) variable } };
  return variable >= 0;
}
