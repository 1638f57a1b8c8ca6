#include "mcmc/findings.h"

#include <glib/gi18n.h>

#define HIGH_RHAT 1.01
#define SEVERE_RHAT 1.1
#define ESS_PER_CHAIN 100
#define MIN_ESS 200
#define MIN_TAUS 50
#define MAX_SETTLED_BATCH_C 3

/* A chain is astray if it makes nine tenths of the scatter of the chains' means. */
#define MIN_ASTRAY_SHARE 0.9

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

static double
of_chain (const double *by_chain, size_t chain, size_t column)
{
  return by_chain[chain * PLT_N_BY_CHAIN_COLUMNS + column];
}

/* Each of these returns a chain's number, or 0. */
static size_t
find_stuck_chain (const PltStudy *study, const double *by_chain)
{
  for (size_t chain = 0; by_chain != NULL && chain < study->n_chains; chain++)
    if (of_chain (by_chain, chain, PLT_BY_CHAIN_SD) == 0)
      return plt_draws_chain_number (study->draws, chain);
  return 0;
}

static size_t
find_chain_astray (const PltStudy *study, const double *by_chain)
{
  const double m = (double) study->n_chains;
  double centre = 0, scatter = 0;

  for (size_t chain = 0; chain < study->n_chains; chain++)
    centre += of_chain (by_chain, chain, PLT_BY_CHAIN_MEAN) / m;
  for (size_t chain = 0; chain < study->n_chains; chain++)
    scatter += pow (of_chain (by_chain, chain, PLT_BY_CHAIN_MEAN) - centre, 2);
  for (size_t chain = 0; chain < study->n_chains && m > 2; chain++)
    {
      const double distance = fabs (of_chain (by_chain, chain, PLT_BY_CHAIN_MEAN) - centre);

      if (distance * distance * m / (m - 1) > MIN_ASTRAY_SHARE * scatter
          && distance > of_chain (by_chain, chain, PLT_BY_CHAIN_SD) / 2)
        return plt_draws_chain_number (study->draws, chain);
    }
  return 0;
}

/* Sokal's window closes early on a slow motion under fast noise, which the batches do show. */
static bool
has_every_chain_settled (const PltStudy *study, const double *by_chain)
{
  for (size_t chain = 0; by_chain != NULL && chain < study->n_chains; chain++)
    if (!(MIN_TAUS * of_chain (by_chain, chain, PLT_BY_CHAIN_TAU)
              <= (double) study->kept[chain].length
          && of_chain (by_chain, chain, PLT_BY_CHAIN_BATCH_C) < MAX_SETTLED_BATCH_C))
      return false;
  return by_chain != NULL && study->n_chains > 1;
}

static PltProblem
find_mixing_problem (const PltStudy *study, size_t variable, const double *by_chain)
{
  const double *summary = plt_matrix_row (study->summary, variable);
  const double *finding = plt_study_finding (study, variable);
  const double rhat = summary[PLT_SUMMARY_RHAT];

  if (isinf (rhat) || (rhat > SEVERE_RHAT && find_stuck_chain (study, by_chain) > 0))
    return PLT_PROBLEM_STUCK;
  if (rhat > SEVERE_RHAT)
    return has_every_chain_settled (study, by_chain) ? PLT_PROBLEM_SETTLED_APART
                                                     : PLT_PROBLEM_SEVERE_RHAT;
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
find_problem (const PltStudy *study, size_t variable, const double *by_chain)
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
  return find_mixing_problem (study, variable, by_chain);
}

/* Warnings rank by their problem, then parameters first, then by the distance from passing. */
static double
weigh_concern (const PltStudy *study, size_t variable, PltProblem problem)
{
  const bool is_parameter = plt_draws_variable (study->draws, variable)->role == PLT_ROLE_PARAMETER;

  if (problem >= PLT_PROBLEM_TOO_FEW_DRAWS)
    return problem + (is_parameter + 1 - 1 / plt_study_shortfall (study, variable)) / 3;
  return problem == PLT_PROBLEM_CONSTANT || problem == PLT_PROBLEM_PROPOSAL ? -1 : 0;
}

void
plt_study_judge (const PltStudy *study, size_t variable, const double *by_chain)
{
  const PltProblem problem = find_problem (study, variable, by_chain);
  double *finding = plt_study_finding (study, variable);

  finding[PLT_FINDING_PROBLEM] = problem;
  finding[PLT_FINDING_CONCERN] = weigh_concern (study, variable, problem);
  finding[PLT_FINDING_ODD_CHAIN] =
      (double) (problem == PLT_PROBLEM_STUCK           ? find_stuck_chain (study, by_chain)
                : problem == PLT_PROBLEM_SETTLED_APART ? find_chain_astray (study, by_chain)
                                                       : 0);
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
    [PLT_PROBLEM_SETTLED_APART] = N_ ("Chains settled apart"),
    [PLT_PROBLEM_STUCK] = N_ ("Stuck"),
  };
  const size_t problem = (size_t) finding[PLT_FINDING_PROBLEM];

  if (finding[PLT_FINDING_ODD_CHAIN] > 0)
    return g_strdup_printf (problem == PLT_PROBLEM_STUCK ? _ ("Chain %zu is stuck")
                                                         : _ ("Chain %zu is astray"),
                            (size_t) finding[PLT_FINDING_ODD_CHAIN]);
  return g_strdup (problem < PLT_N_PROBLEMS ? _ (descriptions[problem]) : "");
}
