#include "mcmc/findings.h"

#include "mcmc/inspection.h"
#include "mcmc/limits.h"

#define MIN_TAUS 50
#define MAX_SETTLED_BATCH_C 3
#define MAX_OUTLIER_SDS 8

/* Beyond this many independent chains, their number makes up for their length. */
#define FEW_CHAINS 4

/* R-hat squared exceeds 1 by about tau over the length of a half. Short chains give too low a tau,
 * hence the margin. */
#define MAX_WALKER_SCATTER 5

/* A chain is astray if it makes nine tenths of the scatter of the chains' means. */
#define MIN_ASTRAY_SHARE 0.9

/* The problems that are warnings, from the mildest to the gravest. */
static const PltProblem warnings[] = {
  PLT_PROBLEM_UNMEASURED, PLT_PROBLEM_TOO_FEW_DRAWS,  PLT_PROBLEM_SHORT_FOR_TAU,
  PLT_PROBLEM_LOW_ESS,    PLT_PROBLEM_STALL,          PLT_PROBLEM_DRIFT,
  PLT_PROBLEM_HIGH_RHAT,  PLT_PROBLEM_UNEVEN_WEIGHTS, PLT_PROBLEM_OUTLYING_CHAIN,
  PLT_PROBLEM_TRANSIENT,  PLT_PROBLEM_RESTARTS,       PLT_PROBLEM_INFINITE,
  PLT_PROBLEM_NAN,        PLT_PROBLEM_SETTLED_APART,  PLT_PROBLEM_SEVERE_RHAT,
  PLT_PROBLEM_STUCK,      PLT_PROBLEM_COPIED,         PLT_PROBLEM_STANDSTILL,
};

/* What a step that has not been taken yet would have found in sound chains. */
static const PltInspection *
inspection_of (const PltStudy *study, size_t variable)
{
  static const PltInspection blank = { .rhat_of_runs = NAN };

  return study->inspections != NULL ? &study->inspections[variable] : &blank;
}

/* Returns: NULL unless the run has a second summary. */
static const double *
every_row_of (const PltStudy *study, size_t variable)
{
  return study->every_row != NULL ? study->every_row + variable * PLT_N_SUMMARY_COLUMNS : NULL;
}

static bool
has_uneven_weights (const PltStudy *study)
{
  return study->weights != NULL && study->weighted_size < PLT_MIN_ESS;
}

/* An R-hat beyond its limit displaces one within its own; otherwise the greater wins. */
static void
offer_rhat (double *finding, double rhat, double limit, PltRhatSource source)
{
  const bool is_high = rhat > limit;
  const bool was_high = finding[PLT_FINDING_RHAT] > finding[PLT_FINDING_RHAT_LIMIT];

  if (isnan (rhat) || (is_high != was_high ? was_high : rhat <= finding[PLT_FINDING_RHAT]))
    return;
  finding[PLT_FINDING_RHAT] = rhat;
  finding[PLT_FINDING_RHAT_LIMIT] = limit;
  finding[PLT_FINDING_RHAT_SOURCE] = source;
}

/* Sets the R-hat and the ESS that the variable is judged by. */
static void
take_figures (const PltStudy *study, size_t variable, double *finding)
{
  const double *summary = plt_matrix_row (study->summary, variable);
  const double *every_row = every_row_of (study, variable);
  const bool is_weighted = study->weights != NULL;
  const size_t n_draws = is_weighted ? study->n_kept : study->n_chains * (study->shortest / 2 * 2);

  finding[PLT_FINDING_RHAT] = finding[PLT_FINDING_RHAT_LIMIT] = NAN;
  finding[PLT_FINDING_RHAT_SOURCE] = PLT_RHAT_OF_SUMMARY;
  finding[PLT_FINDING_ESS] = fmin (summary[PLT_SUMMARY_ESS_BULK], summary[PLT_SUMMARY_ESS_TAIL]);

  /* A few heavy draws make the halves differ, however well the chains have mixed. */
  if (!has_uneven_weights (study))
    offer_rhat (finding, summary[PLT_SUMMARY_DEFINED_RHAT],
                plt_rhat_limit (study, summary, n_draws), PLT_RHAT_OF_SUMMARY);
  offer_rhat (finding, inspection_of (study, variable)->rhat_of_runs, PLT_SEVERE_RHAT,
              PLT_RHAT_OF_RUNS);
  if (every_row == NULL)
    return;
  offer_rhat (finding, every_row[PLT_SUMMARY_DEFINED_RHAT],
              plt_rhat_limit (study, every_row, study->n_kept),
              is_weighted ? PLT_RHAT_UNWEIGHTED : PLT_RHAT_OF_EVERY_DRAW);
  if (is_weighted || isnan (finding[PLT_FINDING_ESS]))
    finding[PLT_FINDING_ESS] = fmin (finding[PLT_FINDING_ESS], every_row[PLT_SUMMARY_ESS_BULK]);
}

static bool
has_high_rhat (const double *finding)
{
  return finding[PLT_FINDING_RHAT] > finding[PLT_FINDING_RHAT_LIMIT];
}

static bool
has_low_ess (const PltStudy *study, const double *finding)
{
  return finding[PLT_FINDING_ESS] < plt_required_ess (study);
}

/* Above 1 if the chains are too short for their autocorrelation time. */
static double
tau_shortfall (const PltStudy *study, const double *finding)
{
  const double credit =
      study->draws->all->is_ensemble ? 1 : fmax ((double) study->n_chains / FEW_CHAINS, 1);

  return MIN_TAUS * finding[PLT_FINDING_TAU] / ((double) study->shortest * credit);
}

/* R-hat's excess over 1 falls as 1 / n does, and so does its limit's, down to the least. */
double
plt_study_shortfall (const PltStudy *study, size_t variable)
{
  const double *finding = plt_study_finding (study, variable);
  const double least_limit = study->draws->all->is_ensemble ? PLT_SEVERE_RHAT : PLT_SOUND_RHAT;
  const double for_rhat =
      has_high_rhat (finding) ? (finding[PLT_FINDING_RHAT] - 1) / (least_limit - 1) : 1;
  const double for_ess =
      has_low_ess (study, finding) ? plt_wanted_ess (study) / finding[PLT_FINDING_ESS] : 1;

  return fmax (fmax (for_rhat, for_ess), tau_shortfall (study, finding));
}

const double *
plt_study_plain_summary (const PltStudy *study, size_t variable)
{
  return every_row_of (study, variable) ?: plt_matrix_row (study->summary, variable);
}

static bool
has_outlying_chain (const PltStudy *study, size_t variable)
{
  return plt_study_plain_summary (study, variable)[PLT_SUMMARY_OUTLIER_SDS] > MAX_OUTLIER_SDS;
}

static bool
is_drifting (const PltStudy *study, size_t variable)
{
  const double *summary = plt_study_plain_summary (study, variable);

  return summary[PLT_SUMMARY_DRIFT] > plt_drift_limit (study, summary, study->n_kept);
}

/* Returns: the variable's rows of PLT_MCMC_BY_CHAIN, or NULL while they are not known. */
static const double *
by_chain_of (const PltStudy *study, size_t variable)
{
  return study->by_chain != NULL ? plt_matrix_row (study->by_chain, variable * study->n_chains)
                                 : NULL;
}

static double
of_chain (const double *by_chain, size_t chain, size_t column)
{
  return by_chain[chain * PLT_N_BY_CHAIN_COLUMNS + column];
}

/* Returns: its number, or 0. */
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

/* An @effect, in sds, matters if it is more than the mean's Monte Carlo error. */
static bool
is_biased_by (const PltStudy *study, size_t variable, double effect)
{
  const double ess = plt_matrix_row (study->summary, variable)[PLT_SUMMARY_ESS_BULK];

  return effect > 1 / sqrt (ess);
}

/* Walkers that are only a few autocorrelation times long differ by chance alone. */
static bool
are_walkers_too_short (const PltStudy *study, const double *finding)
{
  const double excess = pow (finding[PLT_FINDING_RHAT], 2) - 1;

  return study->draws->all->is_ensemble && tau_shortfall (study, finding) > 1
         && excess < MAX_WALKER_SCATTER * finding[PLT_FINDING_TAU] / ((double) study->shortest / 2);
}

static PltProblem
find_disagreement (const PltStudy *study, size_t variable)
{
  const double rhat = plt_study_finding (study, variable)[PLT_FINDING_RHAT];
  const PltStillChain still = inspection_of (study, variable)->still;

  if (plt_study_is_nested (study))
    return rhat > PLT_SEVERE_RHAT ? PLT_PROBLEM_SETTLED_APART : PLT_PROBLEM_NONE;
  if (isinf (rhat) || (still.chain > 0 && (rhat > PLT_SEVERE_RHAT || !still.is_by_chance)))
    return PLT_PROBLEM_STUCK;
  if (!(rhat > PLT_SEVERE_RHAT)
      || are_walkers_too_short (study, plt_study_finding (study, variable)))
    return PLT_PROBLEM_NONE;
  if (has_every_chain_settled (study, by_chain_of (study, variable)))
    return PLT_PROBLEM_SETTLED_APART;
  return has_outlying_chain (study, variable) ? PLT_PROBLEM_OUTLYING_CHAIN
                                              : PLT_PROBLEM_SEVERE_RHAT;
}

static PltProblem
find_mixing_problem (const PltStudy *study, size_t variable)
{
  const double *summary = plt_matrix_row (study->summary, variable);
  const double *finding = plt_study_finding (study, variable);
  const PltInspection *inspection = inspection_of (study, variable);
  const PltProblem disagreement = find_disagreement (study, variable);

  if (disagreement != PLT_PROBLEM_NONE)
    return disagreement;
  if (isinf (summary[PLT_SUMMARY_LOWEST]) || isinf (summary[PLT_SUMMARY_HIGHEST]))
    return PLT_PROBLEM_INFINITE;
  if (is_biased_by (study, variable, inspection->restarts.effect))
    return PLT_PROBLEM_RESTARTS;
  if (is_biased_by (study, variable, inspection->transient.effect))
    return PLT_PROBLEM_TRANSIENT;
  if (has_outlying_chain (study, variable))
    return PLT_PROBLEM_OUTLYING_CHAIN;
  if (has_uneven_weights (study))
    return PLT_PROBLEM_UNEVEN_WEIGHTS;
  if (plt_study_is_nested (study))
    return PLT_PROBLEM_NONE;
  if (are_walkers_too_short (study, finding))
    return PLT_PROBLEM_SHORT_FOR_TAU;
  if (has_high_rhat (finding))
    return PLT_PROBLEM_HIGH_RHAT;
  if (has_low_ess (study, finding))
    return PLT_PROBLEM_LOW_ESS;
  if (is_drifting (study, variable))
    return PLT_PROBLEM_DRIFT;
  if (is_biased_by (study, variable,
                    2 * (double) inspection->stall.length / (double) study->n_kept))
    return PLT_PROBLEM_STALL; /* Its share is over the error of the share below the median. */
  if (tau_shortfall (study, finding) > 1)
    return PLT_PROBLEM_SHORT_FOR_TAU;
  if (isnan (finding[PLT_FINDING_RHAT]) || isnan (finding[PLT_FINDING_ESS]))
    return PLT_PROBLEM_UNMEASURED;
  return isnan (summary[PLT_SUMMARY_ESS_TAIL]) ? PLT_PROBLEM_TIED_TAIL : PLT_PROBLEM_NONE;
}

static PltProblem
find_problem (const PltStudy *study, size_t variable)
{
  const double *summary = plt_matrix_row (study->summary, variable);

  if (plt_draws_variable (study->draws, variable)->role == PLT_ROLE_PROPOSAL)
    return PLT_PROBLEM_PROPOSAL;
  if (study->standstill.n_chains == study->n_chains)
    return PLT_PROBLEM_STANDSTILL;
  if (isnan (summary[PLT_SUMMARY_LOWEST]))
    return PLT_PROBLEM_NAN;
  if (!plt_study_is_judged (study, variable))
    return isinf (summary[PLT_SUMMARY_LOWEST]) ? PLT_PROBLEM_INFINITE : PLT_PROBLEM_CONSTANT;
  if (study->standstill.n_chains > 0)
    return PLT_PROBLEM_STANDSTILL;
  if (inspection_of (study, variable)->copies.n_copies > 0)
    return PLT_PROBLEM_COPIED;
  if (study->shortest < PLT_MIN_DRAWS_FOR_ESS && !plt_study_is_nested (study))
    return PLT_PROBLEM_TOO_FEW_DRAWS;
  return find_mixing_problem (study, variable);
}

static size_t
find_odd_chain (const PltStudy *study, size_t variable, PltProblem problem)
{
  const double *by_chain = by_chain_of (study, variable);

  switch (problem)
    {
    case PLT_PROBLEM_STANDSTILL:
      return study->standstill.n_chains < study->n_chains ? study->standstill.first_chain : 0;
    case PLT_PROBLEM_COPIED:
      return inspection_of (study, variable)->copies.copy;
    case PLT_PROBLEM_STUCK:
      return inspection_of (study, variable)->still.chain;
    case PLT_PROBLEM_SETTLED_APART:
      return by_chain != NULL ? find_chain_astray (study, by_chain) : 0;
    case PLT_PROBLEM_OUTLYING_CHAIN:
      return plt_draws_chain_number (
          study->draws, (size_t) plt_study_plain_summary (study, variable)[PLT_SUMMARY_OUTLIER]);
    default:
      return 0;
    }
}

/* Warnings rank by their problem, then parameters first, then by the distance from passing. */
static double
weigh_concern (const PltStudy *study, size_t variable, PltProblem problem)
{
  const bool is_parameter = plt_draws_variable (study->draws, variable)->role == PLT_ROLE_PARAMETER;

  for (size_t i = 0; i < G_N_ELEMENTS (warnings); i++)
    if (warnings[i] == problem)
      return (double) (i + 1) + (is_parameter + 1 - 1 / plt_study_shortfall (study, variable)) / 3;
  return problem == PLT_PROBLEM_CONSTANT || problem == PLT_PROBLEM_PROPOSAL ? -1 : 0;
}

void
plt_study_judge (const PltStudy *study, size_t variable)
{
  double *finding = plt_study_finding (study, variable);

  take_figures (study, variable, finding);

  const PltProblem problem = find_problem (study, variable);
  finding[PLT_FINDING_PROBLEM] = problem;
  finding[PLT_FINDING_CONCERN] = weigh_concern (study, variable, problem);
  finding[PLT_FINDING_ODD_CHAIN] = (double) find_odd_chain (study, variable, problem);
}
