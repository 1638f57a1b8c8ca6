/* The run in a sentence: what is wrong, in which variables, and what to do about it. */
#include "core/format.h"
#include "io/input.h"
#include "mcmc/findings.h"

#include <glib/gi18n.h>

#define MIN_EBFMI 0.3
#define MAX_NAMED 3

/* The extremes over the variables that are judged, and the totals over the chains. NaN if none. */
typedef struct
{
  double max_rhat, min_ess_bulk, min_ess_tail, max_tau, shortfall;
  size_t n_flagged, n_constant;
  double n_divergent, n_at_max_depth, min_ebfmi, acceptance;
} Tally;

static double
add_known (double sum, double term)
{
  return isnan (sum) ? term : sum + (isnan (term) ? 0 : term);
}

static void
tally_variable (const PltStudy *study, size_t variable, Tally *tally)
{
  const double *summary = plt_matrix_row (study->summary, variable);
  const double *finding = plt_study_finding (study, variable);

  tally->n_constant += finding[PLT_FINDING_PROBLEM] == PLT_PROBLEM_CONSTANT;
  tally->n_flagged += finding[PLT_FINDING_CONCERN] > 0;
  if (finding[PLT_FINDING_CONCERN] < 0)
    return;
  tally->max_rhat = fmax (tally->max_rhat, summary[PLT_SUMMARY_RHAT]);
  tally->min_ess_bulk = fmin (tally->min_ess_bulk, summary[PLT_SUMMARY_ESS_BULK]);
  tally->min_ess_tail = fmin (tally->min_ess_tail, summary[PLT_SUMMARY_ESS_TAIL]);
  tally->max_tau = fmax (tally->max_tau, finding[PLT_FINDING_TAU]);

  /* More draws do nothing for these. */
  if (finding[PLT_FINDING_PROBLEM] != PLT_PROBLEM_SETTLED_APART
      && finding[PLT_FINDING_PROBLEM] != PLT_PROBLEM_STUCK)
    tally->shortfall = fmax (tally->shortfall, plt_study_shortfall (study, variable));
}

static Tally
take_tally (const PltStudy *study)
{
  Tally tally = { NAN, NAN, NAN, NAN, NAN, 0, 0, NAN, NAN, NAN, NAN };
  double n_with_acceptance = 0;

  for (size_t variable = 0; variable < study->n_variables; variable++)
    tally_variable (study, variable, &tally);
  for (size_t i = 0; i < study->n_chains; i++)
    {
      const double *chain = plt_matrix_row (study->chains, i);

      tally.n_divergent = add_known (tally.n_divergent, chain[PLT_CHAIN_DIVERGENT]);
      tally.n_at_max_depth = add_known (tally.n_at_max_depth, chain[PLT_CHAIN_AT_MAX_DEPTH]);
      tally.min_ebfmi = fmin (tally.min_ebfmi, chain[PLT_CHAIN_EBFMI]);
      tally.acceptance =
          add_known (tally.acceptance, chain[PLT_CHAIN_ACCEPTANCE] * chain[PLT_CHAIN_KEPT]);
      n_with_acceptance += isnan (chain[PLT_CHAIN_ACCEPTANCE]) ? 0 : chain[PLT_CHAIN_KEPT];
    }
  tally.acceptance /= n_with_acceptance;
  return tally;
}

/* For each chain, rounded up to two digits, as it is only a guess. NaN if more would not help. */
static double
more_draws (const PltStudy *study, const Tally *tally)
{
  const double n = (tally->shortfall - 1) * (double) study->shortest;

  if (!isfinite (n) || n == 0 || study->shortest < PLT_MIN_DRAWS_FOR_ESS)
    return NAN;

  const double unit = fmax (pow (10, floor (log10 (n)) - 1), 1);
  return ceil (n / unit) * unit;
}

/* Returns: (transfer full): the sampler's own warnings as clauses, the gravest first. */
static GPtrArray *
list_sampler_warnings (const Tally *tally)
{
  GPtrArray *clauses = g_ptr_array_new_with_free_func (g_free);

  if (tally->n_divergent > 0)
    g_ptr_array_add (clauses, g_strdup_printf (ngettext ("%zu draw diverged", "%zu draws diverged",
                                                         (size_t) tally->n_divergent),
                                               (size_t) tally->n_divergent));
  if (tally->min_ebfmi < MIN_EBFMI)
    g_ptr_array_add (clauses, g_strdup_printf (_ ("E-BFMI is only %s"),
                                               plt_format_rounded (tally->min_ebfmi, 2).text));
  if (tally->n_at_max_depth > 0)
    g_ptr_array_add (clauses, g_strdup_printf (ngettext ("%zu draw hit the tree depth limit",
                                                         "%zu draws hit the tree depth limit",
                                                         (size_t) tally->n_at_max_depth),
                                               (size_t) tally->n_at_max_depth));
  return clauses;
}

static const char *
sampler_advice (const Tally *tally)
{
  if (tally->n_divergent > 0)
    return _ ("raise the target acceptance or reparameterise the model");
  return tally->min_ebfmi < MIN_EBFMI ? _ ("reparameterise the model")
                                      : _ ("raise the maximum tree depth");
}

/* Of the variables with the problem and the odd chain of the finding @model, if there is one. */
static double
concern_if_alike (const PltStudy *study, size_t variable, const void *model)
{
  const double *finding = plt_study_finding (study, variable),
               *like = model != NULL ? model : finding;
  const bool is_alike = finding[PLT_FINDING_PROBLEM] == like[PLT_FINDING_PROBLEM]
                        && finding[PLT_FINDING_ODD_CHAIN] == like[PLT_FINDING_ODD_CHAIN];

  return is_alike ? finding[PLT_FINDING_CONCERN] : NAN;
}

/* Returns: (transfer full): "a, b, c and 4 more", of the variables that have the problem of @worst.
 */
static char *
name_alike (const PltStudy *study, const double *worst)
{
  g_autoptr (GArray) alike = plt_study_rank (study, SIZE_MAX, concern_if_alike, worst);
  GString *names = g_string_new (NULL);

  for (size_t i = 0; i < MIN (alike->len, MAX_NAMED); i++)
    {
      g_autofree char *name =
          plt_excerpt (plt_matrix_label (study->findings, plt_index_at (alike, i)));

      g_string_append (names, i == 0 ? "" : i + 1 == alike->len ? _ (" and ") : ", ");
      g_string_append (names, name);
    }
  if (alike->len > MAX_NAMED)
    g_string_append_printf (names, _ (" and %u more"), alike->len - MAX_NAMED);
  return g_string_free (names, false);
}

/* Returns: (transfer full): a headline, and a clause on the variables that are like @variable. */
static char *
state_problem (const PltStudy *study, size_t variable)
{
  const double *summary = plt_matrix_row (study->summary, variable);
  const double *finding = plt_study_finding (study, variable);
  const PltNumberText rhat = plt_format_rounded (summary[PLT_SUMMARY_RHAT], 3);
  const size_t odd_chain = (size_t) finding[PLT_FINDING_ODD_CHAIN];
  g_autofree char *names = name_alike (study, finding);

  if (odd_chain > 0 && finding[PLT_FINDING_PROBLEM] == PLT_PROBLEM_STUCK)
    return g_strdup_printf (_ ("Not converged: chain %zu never moves in %s"), odd_chain, names);
  if (odd_chain > 0)
    return g_strdup_printf (
        _ ("Not converged: chain %zu disagrees with the others on %s (R-hat %s)"), odd_chain, names,
        rhat.text);

  switch ((PltProblem) finding[PLT_FINDING_PROBLEM])
    {
    case PLT_PROBLEM_STUCK:
    case PLT_PROBLEM_SETTLED_APART:
    case PLT_PROBLEM_SEVERE_RHAT:
      return g_strdup_printf (
          study->n_chains > 1 ? _ ("Not converged: the chains disagree on %s (R-hat %s)")
                              : _ ("Not converged: the chain's halves disagree on %s (R-hat %s)"),
          names, rhat.text);
    case PLT_PROBLEM_NAN:
      return g_strdup_printf (_ ("Cannot be judged in full: there is NaN in %s"), names);
    case PLT_PROBLEM_INFINITE:
      return g_strdup_printf (_ ("Cannot be judged in full: there is an infinity in %s"), names);
    case PLT_PROBLEM_HIGH_RHAT:
      return g_strdup_printf (_ ("Not converged yet: R-hat is above 1.01 for %s (%s)"), names,
                              plt_format_rounded (summary[PLT_SUMMARY_RHAT], 4).text);
    case PLT_PROBLEM_LOW_ESS:
      return g_strdup_printf (_ ("Too short: the effective sample size is under %s for %s (%s)"),
                              plt_format_exact (plt_required_ess (study)).text, names,
                              plt_format_exact (floor (plt_lesser_ess (summary))).text);
    case PLT_PROBLEM_SHORT_FOR_TAU:
      return g_strdup_printf (
          _ ("Too short: the chains last under 50 autocorrelation times for %s (τ = %s)"), names,
          plt_format_rounded (finding[PLT_FINDING_TAU], 3).text);
    default:
      return g_strdup_printf (ngettext ("Too few draws to judge: the shortest chain has %zu draw",
                                        "Too few draws to judge: the shortest chain has %zu draws",
                                        study->shortest),
                              study->shortest);
    }
}

static char *
advise (const PltStudy *study, PltProblem problem, const Tally *tally)
{
  const double n_more = more_draws (study, tally);
  const PltNumberText more = plt_format_rounded (n_more, 2);

  if (problem == PLT_PROBLEM_NAN || problem == PLT_PROBLEM_INFINITE)
    return g_strdup (_ ("mend the model, or leave out what is not finite"));
  if (problem == PLT_PROBLEM_TOO_FEW_DRAWS)
    return g_strdup (_ ("let the sampler run, or leave that chain out"));
  if (problem == PLT_PROBLEM_SETTLED_APART)
    return g_strdup (_ (
        "each chain has settled, so look for separate modes, as more draws are unlikely to help"));
  if (problem == PLT_PROBLEM_STUCK || isnan (n_more))
    return g_strdup (_ ("check the starting point and the step size, and sample again"));
  if (tally->n_divergent > 0)
    return g_strdup (sampler_advice (tally));
  if (study->suggested_burn_in > study->burn_in)
    return g_strdup_printf (_ ("try a burn-in of %.0f %%, or else run about %s more draws a chain"),
                            100 * study->suggested_burn_in, more.text);
  if (problem == PLT_PROBLEM_SEVERE_RHAT)
    return g_strdup_printf (_ ("look for drift in the traces, and run roughly "
                               "%s more draws a chain"),
                            more.text);
  return g_strdup_printf (_ ("run about %s more draws a chain"), more.text);
}

static void
warn_of_variables (const PltStudy *study, const Tally *tally, const GPtrArray *sampler_warnings)
{
  g_autoptr (GArray) worst = plt_study_rank (study, 1, concern_if_alike, NULL);
  const size_t variable = plt_index_at (worst, 0);
  g_autofree char *problem = state_problem (study, variable);
  g_autofree char *advice =
      advise (study, (PltProblem) plt_study_finding (study, variable)[PLT_FINDING_PROBLEM], tally);

  if (sampler_warnings->len > 0)
    plt_job_set_verdict (study->job, true, _ ("%s, and %s; %s."), problem,
                         (const char *) sampler_warnings->pdata[0], advice);
  else
    plt_job_set_verdict (study->job, true, "%s; %s.", problem, advice);
}

void
plt_study_give_verdict (const PltStudy *study)
{
  const Tally tally = take_tally (study);
  const PltNumberText ess =
      plt_format_exact (floor (fmin (tally.min_ess_bulk, tally.min_ess_tail)));
  g_autoptr (GPtrArray) sampler_warnings = list_sampler_warnings (&tally);

  if (tally.n_flagged > 0)
    warn_of_variables (study, &tally, sampler_warnings);
  else if (isnan (tally.min_ess_bulk))
    plt_job_set_verdict (
        study->job, true,
        _ ("Nothing to judge: no parameter ever changes; check that the sampler moves."));
  else if (sampler_warnings->len > 0)
    plt_job_set_verdict (study->job, true, _ ("The chains agree, but %s; %s."),
                         (const char *) sampler_warnings->pdata[0], sampler_advice (&tally));
  else if (study->weights != NULL)
    plt_job_set_verdict (
        study->job, false,
        _ ("Mixing cannot be judged with fractional weights, which leave an effective size of %s."),
        ess.text);
  else if (isnan (tally.max_rhat))
    plt_job_set_verdict (study->job, false,
                         _ ("No sign of trouble: every effective sample size is at least %s."),
                         ess.text);
  else
    plt_job_set_verdict (study->job, false,
                         _ ("No sign of trouble: R-hat is at most %s and every effective sample "
                            "size is at least %s."),
                         plt_format_rounded (tally.max_rhat, 4).text, ess.text);
}

static void
set_metrics (const PltStudy *study, const Tally *tally)
{
  const struct
  {
    const char *key;
    double value;
  } metrics[] = {
    { "max_rhat", tally->max_rhat },
    { "min_ess_bulk", tally->min_ess_bulk },
    { "min_ess_tail", tally->min_ess_tail },
    { "max_tau", tally->max_tau },
    { "flagged", (double) tally->n_flagged },
    { "more_draws", more_draws (study, tally) },
    { "divergent", tally->n_divergent },
    { "at_max_treedepth", tally->n_at_max_depth },
    { "min_ebfmi", tally->min_ebfmi },
    { "acceptance", tally->acceptance },
    { "variables", (double) study->n_variables },
    { "chains", (double) study->n_chains },
    { "draws", (double) study->n_kept },
  };

  for (size_t i = 0; i < G_N_ELEMENTS (metrics); i++)
    plt_job_set_metric (study->job, metrics[i].key, metrics[i].value);
}

static void
note_lengths (const PltStudy *study)
{
  if (study->shortest == study->longest || study->weights != NULL)
    return;
  if (study->shortest >= PLT_MIN_DRAWS_FOR_ESS)
    plt_job_notice (
        study->job,
        _ ("The chains differ in length, so R-hat, ESS and MCSE use the last %zu draws of each."),
        study->shortest);
  for (size_t chain = 0; chain < study->n_chains; chain++)
    {
      const size_t n = study->kept[chain].length,
                   number = plt_draws_chain_number (study->draws, chain);

      if (n < PLT_MIN_DRAWS_FOR_ESS)
        plt_job_notice (study->job,
                        ngettext ("Chain %zu (%s) has only %zu draw. Leave it out with "
                                  "--skip-chains %zu to judge the rest.",
                                  "Chain %zu (%s) has only %zu draws. Leave it out with "
                                  "--skip-chains %zu to judge the rest.",
                                  n),
                        number, plt_matrix_label (study->chains, chain), n, number);
    }
}

void
plt_study_conclude (const PltStudy *study)
{
  const Tally tally = take_tally (study);
  g_autoptr (GPtrArray) sampler_warnings = list_sampler_warnings (&tally);

  set_metrics (study, &tally);
  note_lengths (study);
  if (tally.n_constant > 0)
    plt_job_notice (
        study->job,
        ngettext (
            "%zu variable never changes. It is fixed or stuck, and is left out of the verdict.",
            "%zu variables never change. They are fixed or stuck, and are left out of the verdict.",
            tally.n_constant),
        tally.n_constant);
  if (study->weights != NULL)
    plt_job_notice (study->job, _ ("The weights are fractions, so there is no R-hat or "
                                   "autocorrelation, and the ESS counts the weights alone."));
  else if (study->draws->all->is_ensemble)
    plt_job_notice (study->job, _ ("Walkers are not independent chains, so R-hat and ESS are only "
                                   "indicative. Go by the autocorrelation time."));
  for (size_t i = 0; i < sampler_warnings->len; i++)
    plt_job_notice (study->job, _ ("The sampler had trouble: %s."),
                    (const char *) sampler_warnings->pdata[i]);
  plt_study_give_verdict (study);
}
