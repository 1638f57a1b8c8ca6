#include "mcmc/cut.h"

#include "base/format.h"
#include "mcmc/budget.h"
#include "mcmc/limits.h"
#include "mcmc/summary.h"

#include <glib/gi18n.h>

bool
plt_draws_settle_cut (PltDraws *draws, const PltReading *reading, GError **error)
{
  const PltDraws whole = plt_draws_uncut (draws);
  size_t n_whole = 0, n_kept = 0, n_undecided = 0;
  g_autoptr (GPtrArray) emptied = g_ptr_array_new_with_free_func (g_free);

  draws->first_emptied_chain = 0;
  if (draws->cut == NULL)
    return true;
  for (size_t chain = draws->chains->len; chain-- > 0;)
    {
      const size_t length = plt_draws_kept (draws, chain).length;

      n_whole += plt_draws_kept (&whole, chain).length;
      n_kept += length;
      n_undecided += plt_draws_cut_chain (draws, chain)->n_undecided;
      if (length > 0)
        continue;
      draws->first_emptied_chain = plt_draws_chain_number (draws, chain);
      g_ptr_array_insert (emptied, 0, g_strdup_printf ("%zu", draws->first_emptied_chain));
      g_array_remove_index (draws->chains, (guint) chain);
    }
  if (n_undecided > 0)
    plt_reading_notice (reading,
                        ngettext ("⟦--where⟧ is NaN for %s draw, which was left out.",
                                  "⟦--where⟧ is NaN for %s draws, which were left out.",
                                  n_undecided),
                        plt_format_count (n_undecided).text);
  if (n_kept == 0)
    return plt_refuse_input (
        error, _ ("None of the %s draws after the burn-in meets ⟦--where⟧. Loosen the condition."),
        plt_format_count (n_whole).text);

  g_autofree char *numbers = plt_list_names (emptied);
  if (emptied->len > 0)
    plt_reading_notice (reading,
                        ngettext ("No draw of chain %s meets ⟦--where⟧, so it was left out.",
                                  "No draw of chains %s meets ⟦--where⟧, so they were left out.",
                                  emptied->len),
                        numbers);
  plt_reading_notice (reading,
                      _ ("⟦--where⟧ keeps %s of the %s draws after the burn-in. The results are "
                         "of those; the sampler’s own statistics are of all."),
                      plt_format_count (n_kept).text, plt_format_count (n_whole).text);
  return true;
}

double
plt_draws_uncut_fraction (const PltDraws *draws, double fraction)
{
  const PltDraws whole = plt_draws_uncut (draws);
  double greatest = 0;

  if (draws->cut == NULL || fraction == 0)
    return fraction;
  for (size_t chain = 0; chain < draws->chains->len; chain++)
    {
      const PltCutChain *cut = plt_draws_cut_chain (draws, chain);
      const size_t last = (size_t) (fraction * (double) (cut->chain.n_draws - 1));

      greatest = fmax (greatest, (double) (cut->rows[last] + 1)
                                     / (double) plt_draws_chain (&whole, chain)->n_draws);
    }
  return greatest;
}

/* @whole is the study of the uncut chains. Returns: (transfer full): the doubt, or NULL. */
static char *
describe_disagreement (const PltStudy *whole, const double *summaries)
{
  const char *worst = NULL;
  double worst_rhat = 0;

  for (size_t variable = 0; variable < whole->n_variables; variable++)
    {
      const PltVariable *names = plt_draws_variable (whole->draws, variable);
      const double *summary = summaries + variable * PLT_N_SUMMARY_COLUMNS;
      const double rhat = summary[PLT_SUMMARY_DEFINED_RHAT];

      if (names->role != PLT_ROLE_PROPOSAL && rhat > worst_rhat
          && rhat > plt_rhat_limit (whole, summary, whole->n_kept))
        {
          worst = names->label;
          worst_rhat = rhat;
        }
    }
  if (worst == NULL)
    return NULL;

  g_autofree char *name = plt_excerpt (worst);
  return g_strdup_printf (_ ("before the cut R-hat is too high for %s (%s)"), name,
                          plt_format_rounded (worst_rhat, 4).text);
}

bool
plt_study_judge_cut (PltStudy *study, GError **error)
{
  if (study->draws->first_emptied_chain > 0)
    study->doubt_of_cut = g_strdup_printf (_ ("chain %zu has no draw that meets the condition"),
                                           study->draws->first_emptied_chain);
  if (study->draws->cut == NULL || study->doubt_of_cut != NULL || plt_study_is_nested (study))
    return true;

  const PltDraws draws = plt_draws_uncut (study->draws);
  PltStudy whole = *study;

  whole.draws = &draws;
  whole.residence = NULL;
  whole.fetched = NULL;
  whole.fetched_size = whole.n_kept = 0;
  g_autofree PltDrawRange *kept = whole.kept = plt_study_list_kept (&whole);
  for (size_t chain = 0; chain < whole.n_chains; chain++)
    whole.n_kept += kept[chain].length;

  g_autofree double *summaries =
      plt_study_budget (&whole, error) ? plt_study_summarise_every_draw (&whole, error) : NULL;
  g_free (whole.fetched);
  if (summaries != NULL)
    study->doubt_of_cut = describe_disagreement (&whole, summaries);
  return summaries != NULL;
}
