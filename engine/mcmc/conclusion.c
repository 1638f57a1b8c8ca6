#include "mcmc/conclusion.h"

#include "base/format.h"
#include "mcmc/verdict.h"

#include <glib/gi18n.h>

static void
set_metrics (const PltStudy *study, const PltRunTotals *totals)
{
  const struct
  {
    const char *key;
    double value;
  } metrics[] = {
    { "max_rhat", totals->max_rhat },
    { "min_ess_bulk", totals->min_ess_bulk },
    { "min_ess_tail", totals->min_ess_tail },
    { "max_tau", totals->max_tau },
    { "flagged", (double) totals->n_flagged },
    { "more_draws", totals->more_draws },
    { "suggested_burn_in", study->suggested_burn_in },
    { "divergent", totals->n_divergent },
    { "at_max_treedepth", totals->n_at_max_depth },
    { "min_ebfmi", totals->min_ebfmi },
    { "acceptance", totals->acceptance },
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
  if (study->shortest == study->longest || plt_study_is_nested (study))
    return;
  if (study->shortest >= PLT_MIN_DRAWS_FOR_ESS && study->weights == NULL)
    plt_job_notice (study->job,
                    _ ("The chains differ in length, so ESS, MCSE and the R-hat of summary.csv "
                       "use the last %s draws of each. The R-hat shown is the worse of that and "
                       "the one over all draws."),
                    plt_format_count (study->shortest).text);
  for (size_t chain = 0; chain < study->n_chains; chain++)
    {
      const size_t n = study->kept[chain].length,
                   number = plt_draws_chain_number (study->draws, chain);

      if (n < PLT_MIN_DRAWS_FOR_ESS)
        plt_job_notice (study->job,
                        ngettext ("Chain %zu (%s) has only %s draw. Leave it out with "
                                  "⟦--skip-chains %zu⟧ to judge the rest.",
                                  "Chain %zu (%s) has only %s draws. Leave it out with "
                                  "⟦--skip-chains %zu⟧ to judge the rest.",
                                  n),
                        number, plt_matrix_label (study->chains, chain), plt_format_count (n).text,
                        number);
    }
}

static void
note_kind_of_draws (const PltStudy *study)
{
  if (plt_study_is_nested (study))
    plt_job_notice (study->job,
                    _ ("Nested samples are not a Markov chain, so they have no burn-in, R-hat or "
                       "autocorrelation. Their ESS is Kish's effective size of the weights."));
  else if (study->weights != NULL)
    plt_job_notice (study->job, _ ("The weights are fractions. R-hat, ESS and MCSE allow for them, "
                                   "and the verdict also judges the rows unweighted."));
  if (study->draws->all->is_ensemble)
    plt_job_notice (study->job, _ ("Walkers are not independent chains, so R-hat and ESS are only "
                                   "indicative. Go by the autocorrelation time."));
}

static void
note_variables (const PltStudy *study, const PltRunTotals *totals)
{
  if (totals->n_constant > 0)
    plt_job_notice (
        study->job,
        ngettext (
            "%s variable never changes. It is fixed or stuck, and is left out of the verdict.",
            "%s variables never change. They are fixed or stuck, and are left out of the verdict.",
            totals->n_constant),
        plt_format_count (totals->n_constant).text);
  if (totals->n_high_by_chance > 0 && !study->draws->all->is_ensemble)
    plt_job_notice (study->job,
                    ngettext ("%s variable has an R-hat above 1.01, but no higher than chance "
                              "gives in a run of this size. findings.csv has the limit.",
                              "%s variables have an R-hat above 1.01, but no higher than chance "
                              "gives in a run of this size. findings.csv has the limits.",
                              totals->n_high_by_chance),
                    plt_format_count (totals->n_high_by_chance).text);
}

void
plt_study_conclude (const PltStudy *study)
{
  const PltRunTotals totals = plt_totals_find (study);
  g_autoptr (GPtrArray) sampler_warnings = plt_totals_list_sampler_warnings (&totals);

  set_metrics (study, &totals);
  note_lengths (study);
  note_variables (study, &totals);
  note_kind_of_draws (study);
  for (size_t i = 0; i < sampler_warnings->len; i++)
    plt_job_notice (study->job, _ ("The sampler had trouble: %s."),
                    (const char *) sampler_warnings->pdata[i]);
  plt_study_give_verdict (study, &totals);
}
