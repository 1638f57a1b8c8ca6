#include "mcmc/finding-text.h"

#include <glib/gi18n.h>

static char *
describe_problem (size_t problem, size_t chain)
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

  if (chain == 0)
    return g_strdup (problem < PLT_N_PROBLEMS ? _ (descriptions[problem]) : "");
  if (problem == PLT_PROBLEM_STUCK || problem == PLT_PROBLEM_STANDSTILL)
    return g_strdup_printf (_ ("Chain %zu is stuck"), chain);
  return g_strdup_printf (
      problem == PLT_PROBLEM_COPIED ? _ ("Chain %zu is a copy") : _ ("Chain %zu is astray"), chain);
}

/* A warning that rests on another R-hat than the table's says so. */
char *
plt_finding_describe (const PltRun *run, size_t variable)
{
  const PltProblem problem = (PltProblem) plt_mcmc_finding (run, variable, PLT_FINDING_PROBLEM);
  const double source = plt_mcmc_finding (run, variable, PLT_FINDING_RHAT_SOURCE);
  g_autofree char *text =
      describe_problem (problem, (size_t) plt_mcmc_finding (run, variable, PLT_FINDING_ODD_CHAIN));

  if (plt_problem_is_of_rhat (problem) && source == PLT_RHAT_OF_EVERY_DRAW)
    return g_strdup_printf (_ ("%s (all draws)"), text);
  if (plt_problem_is_of_rhat (problem) && source == PLT_RHAT_UNWEIGHTED)
    return g_strdup_printf (_ ("%s (unweighted)"), text);
  return g_steal_pointer (&text);
}
