#include "mcmc/findings.h"

#include "core/format.h"

#include <glib/gi18n.h>

#define HIGH_RHAT 1.01
#define SEVERE_RHAT 1.1
#define ESS_PER_CHAIN 100
#define MIN_ESS 200
#define MIN_TAUS 50

/* Walkers are not independent chains: their R-hat and ESS only show gross trouble. */
static bool
is_ensemble (const PltStudy *study)
{
  return study->draws->all->is_ensemble;
}

double
plt_required_ess (const PltStudy *study)
{
  if (is_ensemble (study) || study->weights != NULL)
    return MIN_ESS;
  return fmax (ESS_PER_CHAIN * (double) study->n_chains, MIN_ESS);
}

double
plt_lesser_ess (const double *summary)
{
  return fmin (summary[PLT_SUMMARY_ESS_BULK], summary[PLT_SUMMARY_ESS_TAIL]);
}

/* Each of these is above 1 if its rule is broken. R-hat's excess over 1 falls as 1 / n does. */
static double
rhat_shortfall (const PltStudy *study, const double *summary)
{
  return (summary[PLT_SUMMARY_RHAT] - 1) / ((is_ensemble (study) ? SEVERE_RHAT : HIGH_RHAT) - 1);
}

static double
ess_shortfall (const PltStudy *study, const double *summary)
{
  return plt_required_ess (study) / plt_lesser_ess (summary);
}

static double
tau_shortfall (const PltStudy *study, const double *finding)
{
  return MIN_TAUS * finding[PLT_FINDING_TAU] / (double) study->shortest;
}

double
plt_study_shortfall (const PltStudy *study, size_t variable)
{
  const double *summary = plt_matrix_row (study->summary, variable);

  return fmax (fmax (rhat_shortfall (study, summary), ess_shortfall (study, summary)),
               fmax (tau_shortfall (study, plt_study_finding (study, variable)), 1));
}

static PltProblem
find_mixing_problem (const PltStudy *study, const double *summary, const double *finding)
{
  const double rhat = summary[PLT_SUMMARY_RHAT];

  if (isinf (rhat) || (rhat > SEVERE_RHAT && finding[PLT_FINDING_STUCK_CHAIN] > 0))
    return PLT_PROBLEM_STUCK;
  if (rhat > SEVERE_RHAT)
    return PLT_PROBLEM_SEVERE_RHAT;
  if (isinf (summary[PLT_SUMMARY_LOWEST]) || isinf (summary[PLT_SUMMARY_HIGHEST]))
    return PLT_PROBLEM_INFINITE;
  if (rhat_shortfall (study, summary) > 1)
    return PLT_PROBLEM_HIGH_RHAT;
  if (ess_shortfall (study, summary) > 1)
    return PLT_PROBLEM_LOW_ESS;
  if (tau_shortfall (study, finding) > 1)
    return PLT_PROBLEM_SHORT_FOR_TAU;
  if (study->weights != NULL)
    return PLT_PROBLEM_WEIGHTED;
  if (isnan (summary[PLT_SUMMARY_ESS_BULK]))
    return PLT_PROBLEM_CONSTANT; /* In the draws that all the chains have. */
  return isnan (summary[PLT_SUMMARY_ESS_TAIL]) ? PLT_PROBLEM_TIED_TAIL : PLT_PROBLEM_NONE;
}

static PltProblem
find_problem (const PltStudy *study, size_t variable)
{
  const double *summary = plt_matrix_row (study->summary, variable);

  if (plt_draws_variable (study->draws, variable)->role == PLT_ROLE_PROPOSAL)
    return PLT_PROBLEM_PROPOSAL;
  if (isnan (summary[PLT_SUMMARY_LOWEST]))
    return PLT_PROBLEM_NAN;
  if (summary[PLT_SUMMARY_LOWEST] == summary[PLT_SUMMARY_HIGHEST] && study->n_kept > 1)
    return PLT_PROBLEM_CONSTANT;
  if (study->shortest < PLT_MIN_DRAWS_FOR_ESS && study->weights == NULL)
    return PLT_PROBLEM_TOO_FEW_DRAWS;
  return find_mixing_problem (study, summary, plt_study_finding (study, variable));
}

/* Warnings rank by their problem, and within one by how far the variable is from passing. */
void
plt_study_judge (const PltStudy *study, size_t variable)
{
  const PltProblem problem = find_problem (study, variable);
  double *finding = plt_study_finding (study, variable);

  finding[PLT_FINDING_PROBLEM] = problem;
  if (problem >= PLT_PROBLEM_TOO_FEW_DRAWS)
    finding[PLT_FINDING_CONCERN] = problem + 1 - 1 / plt_study_shortfall (study, variable);
  else
    finding[PLT_FINDING_CONCERN] =
        problem == PLT_PROBLEM_CONSTANT || problem == PLT_PROBLEM_PROPOSAL ? -1 : 0;
}

char *
plt_finding_describe (const double *finding)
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
    [PLT_PROBLEM_STUCK] = N_ ("Stuck"),
  };
  const size_t problem = (size_t) finding[PLT_FINDING_PROBLEM];

  if (problem == PLT_PROBLEM_STUCK && finding[PLT_FINDING_STUCK_CHAIN] > 0)
    return g_strdup_printf (_ ("Chain %s is stuck"),
                            plt_format_exact (finding[PLT_FINDING_STUCK_CHAIN]).text);
  return g_strdup (problem < PLT_N_PROBLEMS ? _ (descriptions[problem]) : "");
}
