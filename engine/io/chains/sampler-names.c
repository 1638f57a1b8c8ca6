#include "io/chains/sampler-names.h"

#include "io/bytes/name-words.h"

/* ArviZ's data frames put the group first: "('sample_stats', 'energy')". */
#define ARVIZ_GROUP "sample stats"

/* All in lower case. */
static const char *const log_density_names[] = {
  "lp__",          "log_prob", "logl",    "posterior",      "joint",       "likelihood",
  "prior",         "lnl",      "lnpr",    "lnlike",         "lnprior",     "minuslogpost",
  "minuslogprior", "chi2",     "loglike", "log_likelihood", "log_density", NULL,
};

static const struct
{
  uint32_t column;
  const char *unmistakable, *of_nuts; /* Words, as name-words.h has them. */
} statistics[] = {
  { PLT_SAMPLER_ACCEPTANCE, "accept stat|acc prob|accprob|mean tree accept",
    "acceptance rate|accept prob" },
  { PLT_SAMPLER_DIVERGENT, "divergent|diverging|numerical error", "divergences" },
  { PLT_SAMPLER_TREE_DEPTH, "treedepth", "tree depth" },
  { PLT_SAMPLER_ENERGY, "hamiltonian energy", "energy" },
  { PLT_SAMPLER_UNUSED,
    "step time|steptime|delayed step|hamiltonian energy error|max hamiltonian energy error",
    "n steps|num steps|n leapfrog|is accept|step size|step size bar|nom step size|energy error|"
    "max energy error|reached max treedepth|maxdepth reached|perf counter diff|perf counter start|"
    "process time diff|index in trajectory|largest eigval|smallest eigval" },
};

static bool
is_among (const char *name, const char *const *names)
{
  while (*names != NULL && g_ascii_strcasecmp (name, *names) != 0)
    names++;
  return *names != NULL;
}

uint32_t
plt_sampler_column_named (const char *name, PltSamplerNaming naming)
{
  const bool is_of_stan = g_str_has_suffix (name, "__");

  if ((naming == PLT_NAMES_OF_STAN && !is_of_stan) || is_among (name, log_density_names))
    return PLT_NOT_OF_SAMPLER;
  if (g_ascii_strcasecmp (name, "stepsize__") == 0)
    return PLT_SAMPLER_STEP_SIZE;
  if (g_str_has_prefix (name, "GlobalStepScale_"))
    return PLT_SAMPLER_UNUSED;

  PltNameWords words = plt_name_words (name);
  const bool is_of_arviz = g_str_has_prefix (words.text, ARVIZ_GROUP " ");
  const bool is_marked = is_of_stan || is_of_arviz;

  if (is_of_arviz)
    memmove (words.text, words.text + sizeof ARVIZ_GROUP, sizeof words.text - sizeof ARVIZ_GROUP);
  for (size_t i = 0; i < G_N_ELEMENTS (statistics); i++)
    if (plt_words_are (&words, statistics[i].unmistakable)
        || ((is_marked || naming == PLT_NAMES_OF_NUTS)
            && plt_words_are (&words, statistics[i].of_nuts)))
      return statistics[i].column;
  return is_marked ? PLT_SAMPLER_UNUSED : PLT_NOT_OF_SAMPLER;
}

PltRole
plt_variable_role_named (const char *name, const char *const *own)
{
  /* MaCh3's parts of LogL change on rejected steps too. Cobaya's parts are of the draws. */
  if (g_str_has_prefix (name, "LogL_") || g_str_equal (name, "LogLProp"))
    return PLT_ROLE_PROPOSAL;
  if (is_among (name, log_density_names) || g_str_has_prefix (name, "chi2__")
      || g_str_has_prefix (name, "minuslogprior__") || (own != NULL && is_among (name, own)))
    return PLT_ROLE_LOG_DENSITY;
  return PLT_ROLE_PARAMETER;
}

bool
plt_names_walkers (const char *name)
{
  const PltNameWords words = plt_name_words (name);

  return plt_words_include (&words, "walker|walkers");
}
