/* How an MCMC run is shown: a table of its variables, and the list of its figures. */
#include "base/format.h"
#include "figures/mcmc/controls.h"
#include "figures/mcmc/figures.h"
#include "mcmc/finding-text.h"

#define DIGITS 3

enum
{
  NAME,
  FINDING,
  MEAN,
  SD,
  HDI,
  MCSE,
  ESS_BULK,
  ESS_TAIL,
  RHAT,
  TAU,
  N_COLUMNS
};

static const PltItemColumn columns[N_COLUMNS + 1] = {
  [NAME] = { N_ ("Variable"), false },    [FINDING] = { N_ ("Finding"), false },
  [MEAN] = { N_ ("Mean"), true },         [SD] = { N_ ("SD"), true },
  [HDI] = { N_ ("90 % HDI"), true },      [MCSE] = { N_ ("MCSE"), true },
  [ESS_BULK] = { N_ ("Bulk ESS"), true }, [ESS_TAIL] = { N_ ("Tail ESS"), true },
  [RHAT] = { N_ ("R-hat"), true },        [TAU] = { N_ ("τ"), true },
};

/* With enough digits to resolve the spread, however far from 0 the draws lie. */
static PltNumberText
format_location (const PltRun *run, size_t variable, PltSummaryColumn column)
{
  const double value = plt_mcmc_summary (run, variable, column);
  const double more = floor (log10 (fabs (value)))
                      - floor (log10 (plt_mcmc_summary (run, variable, PLT_SUMMARY_SD)));

  return plt_format_rounded (
      value,
      DIGITS
          + (isfinite (more) ? (int32_t) CLAMP (more, 1 - DIGITS, DBL_DECIMAL_DIG - DIGITS) : 0));
}

/* What matters is the third decimal. */
static PltNumberText
format_rhat (double rhat)
{
  PltNumberText number = plt_format_rounded (rhat, DIGITS);

  if (rhat < 100)
    g_ascii_formatd (number.text, sizeof number.text, "%.3f", rhat);
  return number;
}

static char *
cell (const PltSelection *selection, size_t variable, size_t column)
{
  const PltRun *run = selection->run;
  switch (column)
    {
    case NAME:
      return g_strdup (plt_mcmc_label (run, variable));
    case FINDING:
      return plt_finding_describe (run, variable);
    case MEAN:
      return g_strdup (format_location (run, variable, PLT_SUMMARY_MEAN).text);
    case SD:
      return g_strdup (
          plt_format_rounded (plt_mcmc_summary (run, variable, PLT_SUMMARY_SD), DIGITS).text);
    case HDI:
      if (isnan (plt_mcmc_summary (run, variable, PLT_SUMMARY_HDI_LOW)))
        return g_strdup (plt_format_rounded (NAN, DIGITS).text);
      return g_strdup_printf (_ ("%s to %s"),
                              format_location (run, variable, PLT_SUMMARY_HDI_LOW).text,
                              format_location (run, variable, PLT_SUMMARY_HDI_HIGH).text);
    case MCSE:
      return g_strdup (
          plt_format_rounded (plt_mcmc_summary (run, variable, PLT_SUMMARY_MCSE), DIGITS - 1).text);
    case ESS_BULK:
      return g_strdup (plt_format_rounded (
                           floor (plt_mcmc_summary (run, variable, PLT_SUMMARY_ESS_BULK)), DIGITS)
                           .text);
    case ESS_TAIL:
      return g_strdup (plt_format_rounded (
                           floor (plt_mcmc_summary (run, variable, PLT_SUMMARY_ESS_TAIL)), DIGITS)
                           .text);
    case RHAT:
      return g_strdup (format_rhat (plt_mcmc_summary (run, variable, PLT_SUMMARY_RHAT)).text);
    default:
      return g_strdup (
          plt_format_rounded (plt_mcmc_finding (run, variable, PLT_FINDING_TAU), DIGITS).text);
    }
}

static double
concern (const PltSelection *selection, size_t variable)
{
  const PltRun *run = selection->run;
  return plt_mcmc_finding (run, variable, PLT_FINDING_CONCERN);
}

/* The fewest effective draws first. A very wide run keeps the data of most figures for some
 * variables only, and the others come last. */
static double
priority (const PltSelection *selection, size_t variable)
{
  const PltRun *run = selection->run;
  const double ess = fmin (plt_mcmc_summary (run, variable, PLT_SUMMARY_ESS_BULK),
                           plt_mcmc_summary (run, variable, PLT_SUMMARY_ESS_TAIL));
  const bool has_details = plt_detail_find (plt_run_matrix (run, PLT_MCMC_POOLED), variable) >= 0;

  return isnan (ess) || !has_details ? -INFINITY : -ess;
}

static size_t
list_count (const PltSelection *selection)
{
  return plt_mcmc_n_variables (selection->run);
}

static const char *
list_name (const PltSelection *selection, size_t item)
{
  return plt_mcmc_label (selection->run, item);
}

static const PltList variables = {
  .key = "variables",
  .title = N_ ("Variables"),
  .most_picks = 8,
  .label = N_ ("Variable"),
  .count = list_count,
  .name = list_name,
  .columns = columns,
  .cell = cell,
  .concern = concern,
  .priority = priority,
  .chosen_format = N_ ("the %zu worst-diagnosed of %zu variables"),
};

static const PltFigureSpec figures[] = {
  { .key = "trace",
    .label = N_ ("Trace"),
    .per_item = true,
    .build = plt_mcmc_trace,
    .dragged_param = "burn-in" },
  { .key = "autocorrelation",
    .label = N_ ("Autocorrelation"),
    .per_item = true,
    .build = plt_mcmc_autocorrelation },
  { .key = "density", .label = N_ ("Density"), .per_item = true, .build = plt_mcmc_density },
  { .key = "ranks", .label = N_ ("Ranks"), .per_item = true, .build = plt_mcmc_ranks },
  { .key = "means",
    .label = N_ ("Running and batched means"),
    .per_item = true,
    .build = plt_mcmc_means },
  { .key = "ess", .label = N_ ("ESS against draws"), .per_item = true, .build = plt_mcmc_growth },
  { .key = "spectrum",
    .label = N_ ("Power spectrum"),
    .per_item = true,
    .build = plt_mcmc_spectrum },
  { .key = "autocorrelations",
    .label = N_ ("All autocorrelations"),
    .build = plt_mcmc_all_autocorrelations },
  { .key = "intervals",
    .label = N_ ("Intervals"),
    .build = plt_mcmc_intervals,
    .count_steps = plt_mcmc_count_interval_pages,
    .build_step = plt_mcmc_interval_page },
  { .key = "burn-in", .label = N_ ("Burn-in"), .build = plt_mcmc_burn_in, .compared = true },
  { .key = "correlation", .label = N_ ("Correlations"), .build = plt_mcmc_correlation },
  { .key = "corner", .label = N_ ("Corner plot"), .build = plt_mcmc_corner },
  { NULL },
};

static const PltFigureSpec comparisons[] = {
  { .key = "posterior", .label = N_ ("Posteriors"), .per_item = true, .build = plt_mcmc_posterior },
  { NULL },
};

static PltArrangement
arrange (const PltSelection *selection)
{
  return (
      PltArrangement){ .bands = { { .panes = { { .key = "trace" }, { .key = "autocorrelation" } } },
                                  { .panes = { { .key = "density" }, { .key = "ranks" } } } } };
}

const PltPresenter plt_mcmc_presenter = { .figures = figures,
                                          .controls = plt_mcmc_controls,
                                          .lists = { &variables },
                                          .arrange = arrange,
                                          .comparisons = comparisons };
