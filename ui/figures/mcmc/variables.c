/* The list of a run's variables, with their summary. */
#include "base/format.h"
#include "figures/mcmc/figures.h"
#include "mcmc/draws.h"
#include "mcmc/finding-text.h"

/* An sd is shown to this many digits, or to one more or fewer where that evens out its column. */
#define DIGITS 3

/* The variables, evenly spread, that decide a column's decimals. */
#define N_CONSULTED 64

/* Beyond these, numbers are written with a power of ten. */
#define MOST_DECIMALS 7
#define GREATEST_FIXED 1e9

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
  [NAME] = { N_ ("Variable") },
  [FINDING] = { N_ ("Finding") },
  [MEAN] = { N_ ("Mean"), true },
  [SD] = { N_ ("SD"), true },
  [HDI] = { N_ ("90 % HDI"), true },
  [MCSE] = { N_ ("MCSE"), true },
  [ESS_BULK] = { N_ ("Bulk ESS"), true },
  [ESS_TAIL] = { N_ ("Tail ESS"), true },
  [RHAT] = { N_ ("R-hat"), true, .is_brief = true },
  [TAU] = { N_ ("τ"), true },
};

/* Its whole part is the gravity of the finding, and the rest how far the variable is from passing.
 */
static double
stored_concern (const PltSelection *selection, size_t variable)
{
  return plt_mcmc_finding (selection->run, variable, PLT_FINDING_CONCERN);
}

static double
concern (const PltSelection *selection, size_t variable)
{
  return floor (stored_concern (selection, variable));
}

/* The worst that the verdict looked at, as in the run's headline. */
static double
worst_rhat (const PltSelection *selection, size_t variable)
{
  return fmax (plt_mcmc_summary (selection->run, variable, PLT_SUMMARY_RHAT),
               plt_mcmc_finding (selection->run, variable, PLT_FINDING_RHAT));
}

/* Warnings of one kind go by the number that is shown beside them. Sound variables keep the order
 * of the files, in which people know them. */
static double
weight (const PltSelection *selection, size_t variable)
{
  return concern (selection, variable) > 0 ? worst_rhat (selection, variable) : 0;
}

static double
value (const PltSelection *selection, size_t variable, size_t column)
{
  static const PltSummaryColumn sources[N_COLUMNS] = {
    [MEAN] = PLT_SUMMARY_MEAN,         [SD] = PLT_SUMMARY_SD,
    [HDI] = PLT_SUMMARY_HDI_LOW,       [MCSE] = PLT_SUMMARY_MCSE,
    [ESS_BULK] = PLT_SUMMARY_ESS_BULK, [ESS_TAIL] = PLT_SUMMARY_ESS_TAIL,
  };

  if (column == RHAT)
    return worst_rhat (selection, variable);
  if (column == TAU)
    return plt_mcmc_finding (selection->run, variable, PLT_FINDING_TAU);
  return columns[column].is_number ? plt_mcmc_summary (selection->run, variable, sources[column])
                                   : concern (selection, variable);
}

/* A run that is going may yet fill any column. */
static bool
fills (const PltSelection *selection, size_t column)
{
  const size_t n_variables = plt_mcmc_n_variables (selection->run);

  if (!columns[column].is_number || !plt_status_is_over (selection->run->record->status))
    return true;
  for (size_t variable = 0; variable < n_variables; variable++)
    if (!isnan (value (selection, variable, column)))
      return true;
  return false;
}

/* Returns: those that show the sd to DIGITS digits, or of a constant its value. They are negative
 * for thousands, and NaN if the variable has neither. */
static double
own_decimals (const PltRun *run, size_t variable)
{
  const double sd = plt_mcmc_summary (run, variable, PLT_SUMMARY_SD);
  const double size = sd > 0 ? sd : fabs (plt_mcmc_summary (run, variable, PLT_SUMMARY_MEDIAN));

  return isnormal (size) ? DIGITS - 1 - floor (log10 (size)) : NAN;
}

/* Outliers can make the sd far greater than the HDI, whose ends must still differ. */
static double
column_decimals (const PltRun *run, size_t variable, PltSummaryColumn column)
{
  const double own = own_decimals (run, variable);
  const double width = plt_mcmc_summary (run, variable, PLT_SUMMARY_HDI_HIGH)
                       - plt_mcmc_summary (run, variable, PLT_SUMMARY_HDI_LOW);

  if ((column == PLT_SUMMARY_HDI_LOW || column == PLT_SUMMARY_HDI_HIGH) && isnormal (width))
    return fmax (own, DIGITS - 1 - floor (log10 (width)));
  return own;
}

/* Returns: the decimals that suit most of the variables. */
static double
usual_decimals (const PltRun *run)
{
  const size_t n_variables = plt_mcmc_n_variables (run), n = MIN (n_variables, N_CONSULTED);
  size_t votes[MOST_DECIMALS + 1] = { 0 }, best = 0;

  for (size_t i = 0; i < n; i++)
    {
      const double own = own_decimals (run, i * n_variables / n);

      for (size_t decimals = 0; decimals <= MOST_DECIMALS; decimals++)
        if (fabs (own - (double) decimals) <= 1)
          votes[decimals] += own == (double) decimals ? N_CONSULTED + 1 : N_CONSULTED;
    }
  for (size_t decimals = 1; decimals <= MOST_DECIMALS; decimals++)
    if (votes[decimals] > votes[best])
      best = decimals;
  return (double) best;
}

/* In the variable's own units, with digits that resolve its spread however far from 0 it lies. Only
 * a variable of quite another scale departs from the decimals of its column. */
static PltNumberText
format_in_units (const PltRun *run, size_t variable, PltSummaryColumn column)
{
  const double number = plt_mcmc_summary (run, variable, column);
  const double own = column_decimals (run, variable, column), usual = usual_decimals (run);
  const double decimals = (fabs (own - usual) > 1 ? own : usual) + (column == PLT_SUMMARY_MCSE);
  const double digits = decimals + 1 + floor (log10 (fabs (number)));

  if (decimals <= MOST_DECIMALS + 1 && fabs (number) < GREATEST_FIXED)
    return plt_format_fixed (number, (int32_t) fmax (decimals, 0));
  return plt_format_significant (number, (int32_t) fmin (fmax (digits, 1), DBL_DECIMAL_DIG));
}

static char *
cell (const PltSelection *selection, size_t variable, size_t column)
{
  const PltRun *run = selection->run;
  const double number = value (selection, variable, column);

  switch (column)
    {
    case NAME:
      return g_strdup (plt_mcmc_label (run, variable));
    case FINDING:
      return plt_finding_describe (run, variable);
    case MEAN:
      return g_strdup (format_in_units (run, variable, PLT_SUMMARY_MEAN).text);
    case SD:
      return g_strdup (format_in_units (run, variable, PLT_SUMMARY_SD).text);
    case HDI:
      if (isnan (number))
        return g_strdup (plt_format_whole (number).text);
      return g_strdup_printf (_ ("%s to %s"),
                              format_in_units (run, variable, PLT_SUMMARY_HDI_LOW).text,
                              format_in_units (run, variable, PLT_SUMMARY_HDI_HIGH).text);
    case MCSE:
      return g_strdup (format_in_units (run, variable, PLT_SUMMARY_MCSE).text);
    case RHAT:
      return g_strdup (plt_format_quantity (PLT_QUANTITY_NEAR_ONE, number, DIGITS).text);
    case TAU:
      return g_strdup (plt_format_fixed (number, 1).text);
    default:
      return g_strdup (plt_format_whole (number).text);
    }
}

/* Warnings go as in the verdict, and the rest with the fewest effective draws first. A very wide
 * run keeps the data of most figures for some variables only, and the others come last. */
static double
priority (const PltSelection *selection, size_t variable)
{
  const double ess =
      fmin (value (selection, variable, ESS_BULK), value (selection, variable, ESS_TAIL));
  const bool has_details =
      plt_detail_find (plt_run_matrix (selection->run, PLT_MCMC_POOLED), variable) >= 0;

  if (concern (selection, variable) > 0)
    return stored_concern (selection, variable);
  return isnan (ess) || !has_details ? -INFINITY : -ess;
}

static size_t
count (const PltSelection *selection)
{
  return plt_mcmc_n_variables (selection->run);
}

static const char *
label (const PltSelection *selection, size_t variable)
{
  return plt_mcmc_label (selection->run, variable);
}

static const char *
typeset_label (const PltSelection *selection, size_t variable)
{
  return plt_mcmc_typeset_label (selection->run, variable);
}

static const char *
name_in_files (const PltSelection *selection, size_t variable)
{
  return plt_mcmc_name (selection->run, variable);
}

/* The page opens on the parameter that is furthest from passing, whatever its R-hat. */
static void
pick_at_first (const PltSelection *selection, PltPicks *picks)
{
  size_t worst = 0;

  for (size_t variable = 1, n = count (selection); variable < n; variable++)
    if (stored_concern (selection, variable) > stored_concern (selection, worst))
      worst = variable;
  plt_picks_add (picks, worst);
}

const PltList plt_mcmc_variables = {
  .key = "variables",
  .label = N_ ("Variable"),
  .title = N_ ("Variables"),
  .most_picks = PLT_MAX_CORNER_VARIABLES,
  .count = count,
  .name = label,
  .typeset_name = typeset_label,
  .id = name_in_files,
  .columns = columns,
  .cell = cell,
  .value = value,
  .fills = fills,
  .concern = concern,
  .weight = weight,
  .priority = priority,
  .pick_at_first = pick_at_first,
  .chosen_format = N_ ("the %zu worst-diagnosed of %zu variables"),
};
