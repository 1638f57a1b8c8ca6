#include "io/chains/cobaya.h"

#include "base/tex.h"
#include "io/containers/yaml.h"

#include <glib/gi18n.h>
#include <math.h>

/* SciPy's distributions, by where they lie before "loc" moves them and "scale" stretches them. */
static const char *const on_unit_interval[] = { "uniform", "beta",     "triang",
                                                "arcsine", "powerlaw", NULL };
static const char *const on_half_line[] = {
  "halfnorm", "halfcauchy", "expon",    "lognorm", "gamma",       "invgamma",
  "chi",      "chi2",       "rayleigh", "maxwell", "weibull_min", NULL,
};
static const char *const from_a_to_b[] = { "truncnorm", "loguniform", "reciprocal", NULL };

static const char *const other_methods[] = { "evaluate", "minimize", NULL };

static double
get_number (PltYaml *yaml, const PltYamlNode *mapping, const char *key, double otherwise)
{
  return plt_yaml_number (plt_yaml_get (yaml, mapping, key), otherwise);
}

static PltBounds
get_min_and_max (PltYaml *yaml, const PltYamlNode *mapping)
{
  return (PltBounds){ get_number (yaml, mapping, "min", -INFINITY),
                      get_number (yaml, mapping, "max", INFINITY) };
}

/* A prior is [min, max], or a mapping with those keys, or one with SciPy's arguments. */
static PltBounds
find_support (PltYaml *yaml, const PltYamlNode *prior)
{
  const char *first_key = NULL;
  const PltYamlNode *first = plt_yaml_nth (yaml, prior, 0, &first_key);

  if (first_key == NULL)
    return (PltBounds){ plt_yaml_number (first, -INFINITY),
                        plt_yaml_number (plt_yaml_nth (yaml, prior, 1, NULL), INFINITY) };

  PltBounds unit = get_min_and_max (yaml, prior);
  if (isfinite (unit.lower) || isfinite (unit.upper))
    return unit;

  const char *name = plt_yaml_text (plt_yaml_get (yaml, prior, "dist")) ?: "uniform";
  if (g_strv_contains (on_unit_interval, name))
    unit = (PltBounds){ 0, 1 };
  else if (g_strv_contains (on_half_line, name))
    unit = (PltBounds){ 0, INFINITY };
  else if (g_strv_contains (from_a_to_b, name))
    unit = (PltBounds){ get_number (yaml, prior, "a", -INFINITY),
                        get_number (yaml, prior, "b", INFINITY) };

  const double shift = get_number (yaml, prior, "loc", 0);
  const double scale = get_number (yaml, prior, "scale", 1);
  return (PltBounds){ shift + scale * unit.lower, shift + scale * unit.upper };
}

/* A parameter that has a column and no prior is derived from those that are sampled. */
static void
add_parameters (PltCompanions *companions, PltYaml *yaml, const PltYamlNode *parameters)
{
  for (size_t i = 0; i < plt_yaml_length (parameters); i++)
    {
      const char *name = NULL;
      const PltYamlNode *entry = plt_yaml_nth (yaml, parameters, i, &name);
      const PltYamlNode *prior = plt_yaml_get (yaml, entry, "prior");
      const char *tex = plt_yaml_text (plt_yaml_get (yaml, entry, "latex")) ?: "";
      const bool is_sampled = plt_yaml_length (prior) > 0;

      if (name == NULL)
        continue;

      const PltVariable variable = {
        .name = g_strdup (name),
        .label = plt_tex_to_text (tex),
        .tex = g_strdup (tex),
        .bounds = is_sampled ? find_support (yaml, prior) : get_min_and_max (yaml, entry),
        .is_periodic = plt_yaml_is_true (plt_yaml_get (yaml, entry, "periodic")),
        .is_derived = !is_sampled,
      };
      g_array_append_val (companions->variables, variable);
    }
}

bool
plt_cobaya_parse (PltCompanions *companions, char *text, GError **error)
{
  g_autoptr (GError) cause = NULL;
  g_autoptr (PltYaml) yaml = plt_yaml_parse (text, &cause);

  if (yaml == NULL)
    return plt_refuse_input (error, _ ("%s Use the file as Cobaya wrote it, or move it away."),
                             cause->message);

  const PltYamlNode *root = plt_yaml_root (yaml), *post = plt_yaml_get (yaml, root, "post");
  const char *method = NULL;
  const PltYamlNode *sampler =
      plt_yaml_nth (yaml, plt_yaml_get (yaml, root, "sampler"), 0, &method);

  if (method != NULL && g_strv_contains (other_methods, method))
    return plt_refuse_input (error,
                             _ ("this run used Cobaya’s “%s”, whose rows are not draws from the "
                                "posterior. Run a sampler such as mcmc."),
                             method);
  companions->is_nested |=
      g_strcmp0 (method, "polychord") == 0
      || g_strcmp0 (plt_yaml_text (plt_yaml_get (yaml, sampler, "sampler_type")), "nested") == 0;
  companions->lacks_burn_in |= get_number (yaml, post, "skip", 0) > 0;

  /* Post-processing cools a chain. */
  if (plt_yaml_length (post) == 0)
    companions->temperature = get_number (yaml, sampler, "temperature", 1);
  add_parameters (companions, yaml, plt_yaml_get (yaml, root, "params"));
  add_parameters (companions, yaml,
                  plt_yaml_get (yaml, plt_yaml_get (yaml, post, "add"), "params"));
  return true;
}
