#include "mcmc/verdict.h"

#include "base/format.h"
#include "io/bytes/reading.h"
#include "mcmc/findings.h"
#include "mcmc/inspection.h"
#include "mcmc/limits.h"

#include <glib/gi18n.h>

#define MAX_NAMED 3

/* The variables that have the gravest finding. */
typedef struct
{
  PltProblem problem;
  size_t odd_chain;
  size_t worst;       /* The one whose figure is quoted. It is named first. */
  size_t least_mixed; /* The one with the highest R-hat. */
  char *names;        /* "a, b, c and 4 more". */
  const char *prefix; /* For the figure: that it is the worst, if there are several. */
} Culprits;

static void
clear_culprits (Culprits *culprits)
{
  g_free (culprits->names);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Culprits, clear_culprits)

static double
concern_of (const PltStudy *study, size_t variable, const void *data)
{
  return plt_study_finding (study, variable)[PLT_FINDING_CONCERN];
}

static double
rhat_of (const PltStudy *study, size_t variable)
{
  return plt_study_finding (study, variable)[PLT_FINDING_RHAT];
}

/* By the figure that the verdict quotes for the problem; NaN for a variable with another. */
static double
badness_if_alike (const PltStudy *study, size_t variable, const void *data)
{
  const Culprits *culprits = data;
  const double *finding = plt_study_finding (study, variable);

  if (finding[PLT_FINDING_PROBLEM] != culprits->problem
      || finding[PLT_FINDING_ODD_CHAIN] != (double) culprits->odd_chain)
    return NAN;
  switch (culprits->problem)
    {
    case PLT_PROBLEM_STUCK:
      return finding[culprits->odd_chain > 0 ? PLT_FINDING_CONCERN : PLT_FINDING_RHAT];
    case PLT_PROBLEM_OUTLYING_CHAIN:
      return plt_study_plain_summary (study, variable)[PLT_SUMMARY_OUTLIER_SDS];
    case PLT_PROBLEM_DRIFT:
      return plt_study_plain_summary (study, variable)[PLT_SUMMARY_DRIFT];
    case PLT_PROBLEM_TRANSIENT:
      return study->inspections[variable].transient.effect;
    case PLT_PROBLEM_RESTARTS:
      return study->inspections[variable].restarts.effect;
    case PLT_PROBLEM_STALL:
      return (double) study->inspections[variable].stall.length;
    case PLT_PROBLEM_LOW_ESS:
      return -finding[PLT_FINDING_ESS];
    case PLT_PROBLEM_SHORT_FOR_TAU:
      return finding[PLT_FINDING_TAU];
    default:
      return finding[plt_problem_is_of_rhat (culprits->problem) ? PLT_FINDING_RHAT
                                                                : PLT_FINDING_CONCERN];
    }
}

static char *
join_names (const PltStudy *study, const GArray *variables)
{
  GString *names = g_string_new (NULL);

  for (size_t i = 0; i < MIN (variables->len, MAX_NAMED); i++)
    {
      g_autofree char *name =
          plt_excerpt (plt_matrix_label (study->findings, plt_index_at (variables, i)));

      g_string_append (names, i == 0 ? "" : i + 1 == variables->len ? _ (" and ") : ", ");
      g_string_append (names, name);
    }
  if (variables->len > MAX_NAMED)
    g_string_append_printf (names, _ (" and %s more"),
                            plt_format_count (variables->len - MAX_NAMED).text);
  return g_string_free (names, false);
}

static Culprits
find_culprits (const PltStudy *study)
{
  g_autoptr (GArray) gravest = plt_study_prioritise (study, 1, concern_of, NULL);
  const double *finding = plt_study_finding (study, plt_index_at (gravest, 0));
  Culprits culprits = { .problem = (PltProblem) finding[PLT_FINDING_PROBLEM],
                        .odd_chain = (size_t) finding[PLT_FINDING_ODD_CHAIN] };
  g_autoptr (GArray) alike = plt_study_prioritise (study, SIZE_MAX, badness_if_alike, &culprits);

  culprits.worst = culprits.least_mixed = plt_index_at (alike, 0);
  for (size_t i = 1; i < alike->len; i++)
    if (rhat_of (study, plt_index_at (alike, i)) > rhat_of (study, culprits.least_mixed))
      culprits.least_mixed = plt_index_at (alike, i);
  culprits.names = join_names (study, alike);
  culprits.prefix = alike->len == 1                           ? ""
                    : culprits.problem == PLT_PROBLEM_LOW_ESS ? _ ("down to ")
                                                              : _ ("up to ");
  return culprits;
}

static char *
state_standstill (const PltStudy *study)
{
  const PltStandstill standstill = study->standstill;
  g_autofree char *who = standstill.n_chains == study->n_chains ? g_strdup (_ ("the sampler"))
                         : standstill.n_chains == 1
                             ? g_strdup_printf (_ ("chain %zu"), standstill.first_chain)
                             : g_strdup_printf (_ ("chain %zu and %zu more"),
                                                standstill.first_chain, standstill.n_chains - 1);

  if (standstill.sign == PLT_STANDSTILL_NO_ACCEPTANCE)
    return g_strdup_printf (_ ("Not converged: %s never moved, as no proposal was accepted"), who);
  if (standstill.sign == PLT_STANDSTILL_NO_CHANGE)
    return g_strdup_printf (_ ("Not converged: %s never moved, as no parameter ever changes"), who);
  return g_strdup_printf (_ ("Cannot be trusted: the log density never changes, so either %s never "
                             "moved or the posterior is flat"),
                          who);
}

static char *
state_copies (const PltStudy *study, const Culprits *culprits)
{
  const PltCopies copies = study->inspections[culprits->worst].copies;

  if (copies.original == copies.copy)
    return g_strdup_printf (_ ("Not independent: chain %zu repeats its own draws of %s"),
                            copies.copy, culprits->names);
  if (copies.n_copies == 1)
    return g_strdup_printf (_ ("Not independent: chains %zu and %zu are identical in %s"),
                            copies.original, copies.copy, culprits->names);
  return g_strdup_printf (
      ngettext (
          "Not independent: chains %zu and %zu are identical in %s, and %zu more chain is a copy",
          "Not independent: chains %zu and %zu are identical in %s, and %zu more chains are copies",
          copies.n_copies - 1),
      copies.original, copies.copy, culprits->names, copies.n_copies - 1);
}

/* Returns: words to follow the figure, with their leading space. */
static const char *
describe_source (PltRhatSource source)
{
  switch (source)
    {
    case PLT_RHAT_OF_EVERY_DRAW:
      return _ (" over all draws");
    case PLT_RHAT_UNWEIGHTED:
      return _ (" without the weights");
    case PLT_RHAT_OF_RUNS:
      return _ (" between the runs");
    default:
      return "";
    }
}

/* Returns: (transfer full): "1.035", or "up to 1.24 over all draws". */
static char *
quote_rhat (const PltStudy *study, const Culprits *culprits)
{
  const double *finding = plt_study_finding (study, culprits->least_mixed);
  const double rhat = finding[PLT_FINDING_RHAT];

  return g_strconcat (culprits->prefix, plt_format_rounded (rhat, 4).text,
                      describe_source ((PltRhatSource) finding[PLT_FINDING_RHAT_SOURCE]), NULL);
}

static char *
state_transient (const PltStudy *study, const Culprits *culprits)
{
  const double *finding = plt_study_finding (study, culprits->least_mixed);
  const PltNumberText effect =
      plt_format_rounded (study->inspections[culprits->worst].transient.effect, 2);
  g_autofree char *rhat = quote_rhat (study, culprits);

  if (finding[PLT_FINDING_RHAT] > finding[PLT_FINDING_RHAT_LIMIT])
    return g_strdup_printf (
        _ ("Not converged: a transient at the start biases %s (by %s%s sd, with R-hat %s)"),
        culprits->names, culprits->prefix, effect.text, rhat);
  return g_strdup_printf (_ ("Not converged: a transient at the start biases %s (by %s%s sd)"),
                          culprits->names, culprits->prefix, effect.text);
}

static char *
state_disagreement (const PltStudy *study, const Culprits *culprits)
{
  g_autofree char *rhat = quote_rhat (study, culprits);

  if (culprits->problem == PLT_PROBLEM_HIGH_RHAT)
    return g_strdup_printf (_ ("Not converged yet: R-hat is too high for %s (%s)"), culprits->names,
                            rhat);
  if (culprits->odd_chain > 0)
    return g_strdup_printf (
        _ ("Not converged: chain %zu disagrees with the others on %s (R-hat %s)"),
        culprits->odd_chain, culprits->names, rhat);
  return g_strdup_printf (
      plt_study_is_nested (study) ? _ ("Not converged: the runs disagree on %s (R-hat %s)")
      : study->n_chains > 1       ? _ ("Not converged: the chains disagree on %s (R-hat %s)")
                            : _ ("Not converged: the chain's halves disagree on %s (R-hat %s)"),
      culprits->names, rhat);
}

static char *
state_shortness (const PltStudy *study, const Culprits *culprits)
{
  const double *finding = plt_study_finding (study, culprits->worst);

  switch (culprits->problem)
    {
    case PLT_PROBLEM_UNEVEN_WEIGHTS:
      return g_strdup_printf (_ ("Too few samples: the weights of the %s rows leave an effective "
                                 "size of %s, which is under %d"),
                              plt_format_count (study->n_kept).text,
                              plt_format_whole (study->weighted_size).text, PLT_MIN_ESS);
    case PLT_PROBLEM_LOW_ESS:
      return g_strdup_printf (_ ("Too short: the effective sample size is under %s for %s (%s%s)"),
                              plt_format_whole (plt_required_ess (study)).text, culprits->names,
                              culprits->prefix, plt_format_whole (finding[PLT_FINDING_ESS]).text);
    case PLT_PROBLEM_SHORT_FOR_TAU:
      return g_strdup_printf (
          _ ("Too short: the chains last under 50 autocorrelation times for %s (τ %s%s)"),
          culprits->names, culprits->prefix[0] != '\0' ? culprits->prefix : "= ",
          plt_format_rounded (finding[PLT_FINDING_TAU], 3).text);
    case PLT_PROBLEM_UNMEASURED:
      return g_strdup_printf (_ ("Cannot be judged in full: there are too few changes in %s"),
                              culprits->names);
    default:
      return g_strdup_printf (ngettext ("Too few draws to judge: the shortest chain has %s draw",
                                        "Too few draws to judge: the shortest chain has %s draws",
                                        study->shortest),
                              plt_format_count (study->shortest).text);
    }
}

/* Returns: (transfer full): a headline, and a clause on the culprits. */
static char *
state_problem (const PltStudy *study, const Culprits *culprits)
{
  const double *summary = plt_study_plain_summary (study, culprits->worst);

  switch (culprits->problem)
    {
    case PLT_PROBLEM_STANDSTILL:
      return state_standstill (study);
    case PLT_PROBLEM_COPIED:
      return state_copies (study, culprits);
    case PLT_PROBLEM_STUCK:
      return culprits->odd_chain > 0
                 ? g_strdup_printf (_ ("Not converged: chain %zu never moves in %s"),
                                    culprits->odd_chain, culprits->names)
                 : state_disagreement (study, culprits);
    case PLT_PROBLEM_NAN:
      return g_strdup_printf (_ ("Cannot be judged in full: there is NaN in %s"), culprits->names);
    case PLT_PROBLEM_INFINITE:
      return g_strdup_printf (_ ("Cannot be judged in full: there is an infinity in %s"),
                              culprits->names);
    case PLT_PROBLEM_TRANSIENT:
      return state_transient (study, culprits);
    case PLT_PROBLEM_RESTARTS:
      return g_strdup_printf (
          _ ("Not converged: the sampler seems to start again part-way, which biases %s (by %s%s "
             "sd)"),
          culprits->names, culprits->prefix,
          plt_format_rounded (study->inspections[culprits->worst].restarts.effect, 2).text);
    case PLT_PROBLEM_STALL:
      return g_strdup_printf (
          _ ("Not converged: the sampler sticks in %s (for %s%s draws, in chain %zu)"),
          culprits->names, culprits->prefix,
          plt_format_count (study->inspections[culprits->worst].stall.length).text,
          study->inspections[culprits->worst].stall.chain);
    case PLT_PROBLEM_OUTLYING_CHAIN:
      return g_strdup_printf (
          _ ("Not converged: chain %zu disagrees with the others on %s (by %s%s standard errors)"),
          culprits->odd_chain, culprits->names, culprits->prefix,
          plt_format_rounded (summary[PLT_SUMMARY_OUTLIER_SDS], 2).text);
    case PLT_PROBLEM_DRIFT:
      return g_strdup_printf (_ ("Not converged yet: there is a drift in %s (by %s%s sd from the "
                                 "first half to the second)"),
                              culprits->names, culprits->prefix,
                              plt_format_rounded (summary[PLT_SUMMARY_DRIFT], 2).text);
    default:
      return plt_problem_is_of_rhat (culprits->problem) ? state_disagreement (study, culprits)
                                                        : state_shortness (study, culprits);
    }
}

/* Returns: NULL if a longer run or burn-in is the remedy. */
static const char *
advise_other_than_length (const PltStudy *study, PltProblem problem)
{
  switch (problem)
    {
    case PLT_PROBLEM_STANDSTILL:
    case PLT_PROBLEM_STUCK:
      return _ ("check the starting point and the step size, and sample again");
    case PLT_PROBLEM_STALL:
      return _ ("use a smaller step size, or reparameterise the model");
    case PLT_PROBLEM_RESTARTS:
      return _ ("if chains were joined, give their own files or add a column “chain”");
    case PLT_PROBLEM_COPIED:
      return _ ("leave out the copies, and give each chain a seed of its own");
    case PLT_PROBLEM_NAN:
    case PLT_PROBLEM_INFINITE:
      return _ ("fix the model, or leave out what is not finite");
    case PLT_PROBLEM_TOO_FEW_DRAWS:
      return study->n_chains > 1 ? _ ("let the sampler run, or leave that chain out")
                                 : _ ("let the sampler run");
    case PLT_PROBLEM_UNMEASURED:
      return _ ("let the sampler run, or leave out what hardly changes");
    case PLT_PROBLEM_OUTLYING_CHAIN:
      return _ ("look in its trace for a slow start or another mode");
    case PLT_PROBLEM_DRIFT:
      return _ ("run the chains longer, and drop more of them as burn-in");
    case PLT_PROBLEM_SETTLED_APART:
      return plt_study_is_nested (study) ? _ ("look for separate modes, and use more live points")
                                         : _ ("each chain has settled, so look for separate modes, "
                                              "as more draws are unlikely to help");
    case PLT_PROBLEM_UNEVEN_WEIGHTS:
      return plt_study_is_nested (study) ? _ ("use more live points")
                                         : _ ("draw more, or sample nearer to the target");
    default:
      return NULL;
    }
}

static char *
advise (const PltStudy *study, PltProblem problem, const PltRunTotals *totals)
{
  const char *other = advise_other_than_length (study, problem);
  const PltNumberText more = plt_format_rounded (totals->more_draws, 2);
  const bool wants_burn_in = study->suggested_burn_in >= plt_draws_least_burn_in (study->draws);

  if (other != NULL)
    return g_strdup (other);
  if (problem == PLT_PROBLEM_TRANSIENT)
    return g_strdup_printf (_ ("try a burn-in of %.0f %%"), 100 * study->suggested_burn_in);
  if (isnan (totals->more_draws))
    return g_strdup (advise_other_than_length (study, PLT_PROBLEM_STUCK));
  if (wants_burn_in)
    return g_strdup_printf (_ ("try a burn-in of %.0f %%, or else run about %s more draws a chain"),
                            100 * study->suggested_burn_in, more.text);
  if (totals->n_divergent > 0)
    return g_strdup (plt_totals_sampler_advice (totals));
  if (problem == PLT_PROBLEM_SEVERE_RHAT)
    return g_strdup_printf (
        _ ("look for drift in the traces, and run roughly %s more draws a chain"), more.text);
  if (problem != PLT_PROBLEM_HIGH_RHAT && study->weights == NULL
      && 2 * study->shortest < study->longest)
    return g_strdup_printf (_ ("run about %s more draws a chain, or leave out the shortest chain"),
                            more.text);
  return g_strdup_printf (_ ("run about %s more draws a chain"), more.text);
}

static void
warn_of_variables (const PltStudy *study, const PltRunTotals *totals,
                   const GPtrArray *sampler_warnings)
{
  g_auto (Culprits) culprits = find_culprits (study);
  g_autofree char *problem = state_problem (study, &culprits);
  g_autofree char *advice = advise (study, culprits.problem, totals);

  if (sampler_warnings->len > 0)
    plt_job_set_verdict (study->job, true, _ ("%s, and %s; %s."), problem,
                         (const char *) sampler_warnings->pdata[0], advice);
  else
    plt_job_set_verdict (study->job, true, "%s; %s.", problem, advice);
}

/* A pass says how many variables it covers, unless that is all that the files have. */
static void
pass (const PltStudy *study, const PltRunTotals *totals)
{
  const size_t n_in_files = study->draws->all->n_variables;
  const PltNumberText ess = plt_format_whole (totals->min_ess);
  g_autofree char *scope =
      totals->n_judged < n_in_files ? g_strdup_printf (
          _ (" That covers %s of the %s variables; the rest are constant or left out."),
          plt_format_count (totals->n_judged).text, plt_format_count (n_in_files).text)
                                    : g_strdup ("");

  if (plt_study_is_nested (study))
    plt_job_set_verdict (
        study->job, false,
        _ ("Enough nested samples: their weights leave an effective size of %s.%s"), ess.text,
        scope);
  else
    plt_job_set_verdict (study->job, false,
                         _ ("No sign of trouble: R-hat is at most %s and every effective sample "
                            "size is at least %s.%s"),
                         plt_format_rounded (totals->max_rhat, 4).text, ess.text, scope);
}

void
plt_study_give_verdict (const PltStudy *study, const PltRunTotals *totals)
{
  g_autoptr (GPtrArray) sampler_warnings = plt_totals_list_sampler_warnings (totals);

  if (totals->n_flagged > 0)
    warn_of_variables (study, totals, sampler_warnings);
  else if (totals->are_parameters_constant)
    plt_job_set_verdict (study->job, true,
                         _ ("Nothing to judge: no parameter ever changes; either they are all "
                            "fixed or the sampler never moved."));
  else if (totals->n_judged == 0)
    plt_job_set_verdict (study->job, true,
                         _ ("Nothing to judge: there is no parameter among the variables."));
  else if (sampler_warnings->len > 0)
    plt_job_set_verdict (study->job, true,
                         study->n_chains > 1 ? _ ("The chains agree, but %s; %s.")
                                             : _ ("The chain's halves agree, but %s; %s."),
                         (const char *) sampler_warnings->pdata[0],
                         plt_totals_sampler_advice (totals));
  else if (study->doubt_of_cut != NULL)
    plt_job_set_verdict (study->job, true,
                         _ ("Not converged: the draws that were kept show no trouble, but %s; "
                            "check the chains without ⟦--where⟧."),
                         study->doubt_of_cut);
  else if (study->draws->all->has_unread_variables && !study->options.gave_variables)
    plt_job_set_verdict (study->job, true,
                         _ ("Cannot be judged in full: some variables could not be read, though "
                            "the rest show no sign of trouble; save them as plain numbers, or name "
                            "those that matter with ⟦--variables⟧."));
  else if (study->doubt_of_answers != NULL)
    plt_job_set_verdict (study->job, true, "%s", study->doubt_of_answers);
  else
    pass (study, totals);
}
