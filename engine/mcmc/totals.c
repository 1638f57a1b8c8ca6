#include "mcmc/totals.h"

#include "base/format.h"
#include "mcmc/findings.h"

#include <glib/gi18n.h>

#define MIN_EBFMI 0.3

static double
add_known (double sum, double term)
{
  return isnan (sum) ? term : sum + (isnan (term) ? 0 : term);
}

static void
add_variable (const PltStudy *study, size_t variable, PltRunTotals *totals)
{
  const double *summary = plt_matrix_row (study->summary, variable);
  const double *finding = plt_study_finding (study, variable);

  totals->n_constant += finding[PLT_FINDING_PROBLEM] == PLT_PROBLEM_CONSTANT;
  totals->n_flagged += finding[PLT_FINDING_CONCERN] > 0;
  if (finding[PLT_FINDING_CONCERN] < 0)
    return;
  totals->n_judged++;
  totals->n_high_by_chance +=
      finding[PLT_FINDING_CONCERN] == 0 && finding[PLT_FINDING_RHAT] > PLT_SOUND_RHAT;
  totals->max_rhat =
      fmax (totals->max_rhat, fmax (summary[PLT_SUMMARY_RHAT], finding[PLT_FINDING_RHAT]));
  totals->min_ess_bulk = fmin (totals->min_ess_bulk, summary[PLT_SUMMARY_ESS_BULK]);
  totals->min_ess_tail = fmin (totals->min_ess_tail, summary[PLT_SUMMARY_ESS_TAIL]);
  totals->min_ess = fmin (totals->min_ess, finding[PLT_FINDING_ESS]);
  totals->max_tau = fmax (totals->max_tau, finding[PLT_FINDING_TAU]);
}

static bool
are_parameters_constant (const PltStudy *study)
{
  bool has_parameter = false;

  for (size_t variable = 0; variable < study->n_variables; variable++)
    if (plt_draws_variable (study->draws, variable)->role == PLT_ROLE_PARAMETER)
      {
        if (plt_study_is_judged (study, variable))
          return false;
        has_parameter = true;
      }
  return has_parameter;
}

/* Rounded up to two digits, as it is only a guess. */
static double
count_more_draws (const PltStudy *study)
{
  double shortfall = 1;

  for (size_t variable = 0; variable < study->n_variables; variable++)
    {
      const double *finding = plt_study_finding (study, variable);
      const PltProblem problem = (PltProblem) finding[PLT_FINDING_PROBLEM];

      /* More draws do nothing for these. */
      if (finding[PLT_FINDING_CONCERN] > 0 && problem != PLT_PROBLEM_SETTLED_APART
          && problem != PLT_PROBLEM_STUCK && problem != PLT_PROBLEM_STANDSTILL)
        shortfall = fmax (shortfall, plt_study_shortfall (study, variable));
    }

  const double n = (shortfall - 1) * (double) study->shortest;
  if (!isfinite (n) || n == 0 || study->shortest < PLT_MIN_DRAWS_FOR_ESS
      || plt_study_is_nested (study))
    return NAN;

  const double unit = fmax (pow (10, floor (log10 (n)) - 1), 1);
  return ceil (n / unit) * unit;
}

PltRunTotals
plt_totals_find (const PltStudy *study)
{
  PltRunTotals totals = { .max_rhat = NAN,
                          .min_ess_bulk = NAN,
                          .min_ess_tail = NAN,
                          .max_tau = NAN,
                          .min_ess = NAN,
                          .more_draws = count_more_draws (study),
                          .n_divergent = NAN,
                          .n_at_max_depth = NAN,
                          .min_ebfmi = NAN,
                          .acceptance = NAN,
                          .are_parameters_constant = are_parameters_constant (study) };
  double n_with_acceptance = 0;

  for (size_t variable = 0; variable < study->n_variables; variable++)
    add_variable (study, variable, &totals);
  for (size_t i = 0; i < study->n_chains; i++)
    {
      const double *chain = plt_matrix_row (study->chains, i);

      totals.n_divergent = add_known (totals.n_divergent, chain[PLT_CHAIN_DIVERGENT]);
      totals.n_at_max_depth = add_known (totals.n_at_max_depth, chain[PLT_CHAIN_AT_MAX_DEPTH]);
      totals.min_ebfmi = fmin (totals.min_ebfmi, chain[PLT_CHAIN_EBFMI]);
      totals.acceptance =
          add_known (totals.acceptance, chain[PLT_CHAIN_ACCEPTANCE] * chain[PLT_CHAIN_KEPT]);
      n_with_acceptance += isnan (chain[PLT_CHAIN_ACCEPTANCE]) ? 0 : chain[PLT_CHAIN_KEPT];
    }
  totals.acceptance /= n_with_acceptance;
  return totals;
}

GPtrArray *
plt_totals_list_sampler_warnings (const PltRunTotals *totals)
{
  GPtrArray *clauses = g_ptr_array_new_with_free_func (g_free);

  if (totals->n_divergent > 0)
    g_ptr_array_add (clauses,
                     g_strdup_printf (ngettext ("%s draw diverged", "%s draws diverged",
                                                (size_t) totals->n_divergent),
                                      plt_format_count ((size_t) totals->n_divergent).text));
  if (totals->min_ebfmi < MIN_EBFMI)
    g_ptr_array_add (clauses, g_strdup_printf (_ ("E-BFMI is only %s"),
                                               plt_format_rounded (totals->min_ebfmi, 2).text));
  if (totals->n_at_max_depth > 0)
    g_ptr_array_add (clauses,
                     g_strdup_printf (ngettext ("%s draw hit the tree depth limit",
                                                "%s draws hit the tree depth limit",
                                                (size_t) totals->n_at_max_depth),
                                      plt_format_count ((size_t) totals->n_at_max_depth).text));
  return clauses;
}

const char *
plt_totals_sampler_advice (const PltRunTotals *totals)
{
  if (totals->n_divergent > 0)
    return _ ("raise the target acceptance or reparameterise the model");
  return totals->min_ebfmi < MIN_EBFMI ? _ ("reparameterise the model")
                                       : _ ("raise the maximum tree depth");
}
