#include "figures/mcmc/controls.h"

#include "base/format.h"
#include "figures/mcmc/figures.h"
#include "mcmc/name-lists.h"
#include "mcmc/options.h"

#define GREATEST_BURN_IN 0.9

static bool
has_plan (const PltRun *run, PltPlanColumn column)
{
  return plt_run_matrix (run, PLT_MCMC_PLAN) != NULL && plt_mcmc_plan (run, column) == 1;
}

static bool
is_markov_chain (const PltRun *run)
{
  return !has_plan (run, PLT_PLAN_NESTED);
}

static const char *
name_chains (const PltRun *run)
{
  if (has_plan (run, PLT_PLAN_NESTED))
    return N_ ("Runs");
  return has_plan (run, PLT_PLAN_ENSEMBLE) ? N_ ("Walkers") : N_ ("Chains");
}

/* The run has nothing of a chain that was left out but its number, in the parameter. */
static PltOffer *
offer_chains (const PltRun *run)
{
  if (plt_mcmc_n_variables (run) == 0)
    return NULL;

  const char *skipped = PLT_OPTIONS (PltMcmcOptions, run->record->params).skipped_chains;
  const size_t last_kept =
      (size_t) plt_mcmc_chain (run, plt_mcmc_n_chains (run) - 1, PLT_CHAIN_NUMBER);
  const size_t n_chains = MAX (last_kept, plt_chain_numbers_last (skipped));

  if (n_chains < 2)
    return NULL;

  g_autofree bool *is_skipped = plt_chain_numbers_mark (skipped, n_chains);
  PltOffer *offer = plt_offer_new (name_chains (run));
  for (size_t chain = 0; chain < n_chains; chain++)
    {
      const PltNumberText number = plt_format_exact ((double) chain + 1);

      plt_offer_add (offer, number.text, number.text,
                     n_chains <= PLT_MAX_NAMED_CHAINS ? (int32_t) chain : PLT_NO_COLOUR,
                     is_skipped[chain]);
    }
  return offer;
}

/* What has been left out comes first, as it was named, which may be by a pattern. */
static PltOffer *
offer_variables (const PltRun *run)
{
  if (plt_mcmc_n_variables (run) == 0)
    return NULL;

  const PltMatrix *summary = plt_run_matrix (run, PLT_MCMC_SUMMARY);
  g_auto (GStrv) skipped =
      plt_split_name_list (PLT_OPTIONS (PltMcmcOptions, run->record->params).skipped_variables);
  PltOffer *offer = plt_offer_new (NULL);

  for (char **pattern = skipped; *pattern != NULL; pattern++)
    plt_offer_add (offer, *pattern, *pattern, PLT_NO_COLOUR, true);
  for (size_t variable = 0; variable < plt_mcmc_n_variables (run); variable++)
    {
      g_autofree char *item = plt_name_list_item (plt_matrix_label (summary, variable));

      plt_offer_add (offer, item, plt_mcmc_label (run, variable), PLT_NO_COLOUR, false);
    }
  return offer;
}

const PltControl plt_mcmc_controls[] = {
  { .key = "skip-chains", .type = PLT_CONTROL_ALL_BUT, .offer = offer_chains },
  { .key = "burn-in",
    .type = PLT_CONTROL_SLIDER,
    .greatest = GREATEST_BURN_IN,
    .suits = is_markov_chain },
  { .key = "skip-variables",
    .type = PLT_CONTROL_ANY_OF,
    .label = N_ ("Leave out"),
    .offer = offer_variables,
    .none = N_ ("No variable") },
  { .key = "follow", .type = PLT_CONTROL_SWITCH },
  { .key = "probability", .type = PLT_CONTROL_FIELD },
  { .key = "derive", .type = PLT_CONTROL_FIELD },
  { .key = "where", .type = PLT_CONTROL_FIELD },
  { .key = "reweight", .type = PLT_CONTROL_FIELD },
  { .key = "burn-in", .type = PLT_CONTROL_FIELD },
  { .key = "burn-in-draws", .type = PLT_CONTROL_FIELD, .suits = is_markov_chain },
  { .key = "lags", .type = PLT_CONTROL_FIELD, .suits = is_markov_chain },
  { .key = "variables", .type = PLT_CONTROL_FIELD },
  { .key = "skip-variables", .type = PLT_CONTROL_FIELD },
  { .key = "intervals", .type = PLT_CONTROL_FIELD },
  { .key = "bounds", .type = PLT_CONTROL_FIELD },
  { .key = "circular", .type = PLT_CONTROL_FIELD },
  { NULL },
};
