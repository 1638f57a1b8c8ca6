/* A stored finding in words, for the table and for findings.csv. */
#include "mcmc/results.h"

#include <glib/gi18n.h>

static char *
describe_problem (const double *finding)
{
  static const char *const descriptions[PLT_N_PROBLEMS] = {
    [PLT_PROBLEM_NONE] = N_ ("OK"),
    [PLT_PROBLEM_TIED_TAIL] = N_ ("OK; ties leave no tail ESS"),
    [PLT_PROBLEM_CONSTANT] = N_ ("Fixed or stuck"),
    [PLT_PROBLEM_PROPOSAL] = N_ ("Of proposals; not judged"),
    [PLT_PROBLEM_WEIGHTED] = N_ ("Weighted; not judged"),
    [PLT_PROBLEM_TOO_FEW_DRAWS] = N_ ("Too few draws"),
    [PLT_PROBLEM_SHORT_FOR_TAU] = N_ ("Under 50 τ long"),
    [PLT_PROBLEM_LOW_ESS] = N_ ("Low ESS"),
    [PLT_PROBLEM_HIGH_RHAT] = N_ ("High R-hat"),
    [PLT_PROBLEM_INFINITE] = N_ ("Has infinities"),
    [PLT_PROBLEM_NAN] = N_ ("Has NaN"),
    [PLT_PROBLEM_SEVERE_RHAT] = N_ ("Not mixed"),
    [PLT_PROBLEM_SETTLED_APART] = N_ ("Chains settled apart"),
    [PLT_PROBLEM_STUCK] = N_ ("Stuck"),
    [PLT_PROBLEM_UNMEASURED] = N_ ("Changes too seldom to judge"),
    [PLT_PROBLEM_UNEVEN_WEIGHTS] = N_ ("Low ESS from the weights"),
    [PLT_PROBLEM_OUTLYING_CHAIN] = N_ ("A chain is astray"),
    [PLT_PROBLEM_TRANSIENT] = N_ ("Needs more burn-in"),
    [PLT_PROBLEM_COPIED] = N_ ("Identical chains"),
    [PLT_PROBLEM_STANDSTILL] = N_ ("No sign of moving"),
    [PLT_PROBLEM_DRIFT] = N_ ("Drifting"),
    [PLT_PROBLEM_RESTARTS] = N_ ("Starts again part-way"),
    [PLT_PROBLEM_STALL] = N_ ("Stuck for a while"),
  };
  const size_t problem = (size_t) finding[PLT_FINDING_PROBLEM];
  const size_t chain = (size_t) finding[PLT_FINDING_ODD_CHAIN];

  if (chain == 0)
    return g_strdup (problem < PLT_N_PROBLEMS ? _ (descriptions[problem]) : "");
  if (problem == PLT_PROBLEM_STUCK || problem == PLT_PROBLEM_STANDSTILL)
    return g_strdup_printf (_ ("Chain %zu is stuck"), chain);
  return g_strdup_printf (
      problem == PLT_PROBLEM_COPIED ? _ ("Chain %zu is a copy") : _ ("Chain %zu is astray"), chain);
}

/* A warning that rests on another R-hat than the table's says so. */
char *
plt_finding_describe (const PltMatrix *findings, size_t variable)
{
  const double *finding = plt_matrix_row (findings, variable);
  g_autofree char *problem = describe_problem (finding);

  if (findings->n_columns <= PLT_FINDING_RHAT_SOURCE
      || !plt_problem_is_of_rhat ((PltProblem) finding[PLT_FINDING_PROBLEM]))
    return g_steal_pointer (&problem);
  if (finding[PLT_FINDING_RHAT_SOURCE] == PLT_RHAT_OF_EVERY_DRAW)
    return g_strdup_printf (_ ("%s (all draws)"), problem);
  if (finding[PLT_FINDING_RHAT_SOURCE] == PLT_RHAT_UNWEIGHTED)
    return g_strdup_printf (_ ("%s (unweighted)"), problem);
  return g_steal_pointer (&problem);
}
