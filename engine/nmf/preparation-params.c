#include "nmf/preparation-params.h"

#include <glib/gi18n.h>
#include <math.h>

bool
plt_nmf_filters (const PltNmfPreparation *preparation)
{
  return preparation->min_count > 0 || preparation->min_samples > 0
         || preparation->n_top_features > 0;
}

bool
plt_nmf_transforms (const PltNmfPreparation *preparation)
{
  return preparation->normalisation != PLT_NMF_NOT_NORMALISED || preparation->weighs_by_rarity
         || preparation->floor > floor (preparation->floor) || preparation->takes_logarithm
         || preparation->scales;
}

bool
plt_nmf_prepares (const PltNmfPreparation *preparation)
{
  return plt_nmf_filters (preparation) || plt_nmf_transforms (preparation)
         || !isnan (preparation->floor);
}

/* cNMF's preparation. Scaled entries are no counts, so the loss is then Frobenius by itself. */
const char *
plt_nmf_preset_default (const PltParams *params, const char *key)
{
  static const char *const single_cell[][2] = {
    { "min-samples", "3" },
    { "top-features", "2000" },
    { "scale", "true" },
  };

  for (size_t i = 0; i < G_N_ELEMENTS (single_cell); i++)
    if (g_str_equal (key, single_cell[i][0]))
      return g_str_equal (plt_params_text (params, "preset"), "single-cell") ? single_cell[i][1]
                                                                             : NULL;
  return NULL;
}

static const PltChoice presets[] = {
  { "none", N_ ("None") },
  { "single-cell", N_ ("Single cells") },
  { NULL },
};

static const PltChoice normalisations[] = {
  { "none", N_ ("No") },
  { "total", N_ ("To the median total") },
  { NULL },
};

/* The rest of the row follows @type_. */
#define STEP(key_, field_, label_, help_, type_, ...)                                              \
  {                                                                                                \
    .key = (key_), .label = (label_), .help = (help_), .type = (type_),                            \
    .group = PLT_GROUP_READING, .alters_objective = true,                                          \
    .field = PLT_FIELD (PltNmfPreparation, field_), __VA_ARGS__                                    \
  }

const PltParam plt_nmf_preparation_params[] = {
  { .key = "preset",
    .label = N_ ("Preset"),
    .help =
        N_ ("How to prepare the data; single cells get their 2,000 most variable genes, scaled"),
    .type = PLT_PARAM_CHOICE,
    .group = PLT_GROUP_READING,
    .initial = "none",
    .choices = presets },
  STEP ("min-count", min_count, N_ ("Least total of a feature"),
        N_ ("Drops the features whose entries add up to less"), PLT_PARAM_REAL, .initial = "0",
        .max = 1e30),
  STEP ("min-samples", min_samples, N_ ("Least samples with a feature"),
        N_ ("Drops the features that are above zero in fewer samples"), PLT_PARAM_INT,
        .initial = "0", .max = 1e9),
  STEP ("top-features", n_top_features, N_ ("Most variable features"),
        N_ ("Keeps this many, by their variance over their mean; 0 keeps all"), PLT_PARAM_INT,
        .initial = "0", .max = 1e9),
  STEP ("normalise", normalisation, N_ ("Normalise samples"),
        N_ ("Gives every sample the same total, which removes sequencing depth"), PLT_PARAM_CHOICE,
        .initial = "none", .choices = normalisations),
  STEP ("tf-idf", weighs_by_rarity, N_ ("TF-IDF"),
        N_ ("Gives more weight to the features that few samples have"), PLT_PARAM_SWITCH,
        .initial = "false"),
  STEP ("floor", floor, N_ ("Floor"), N_ ("Raises lower entries to this value, negative ones too"),
        PLT_PARAM_REAL, .automatic = N_ ("none"), .max = 1e30),
  STEP ("log", takes_logarithm, N_ ("Logarithm"), N_ ("Replaces each entry x by ln(1 + x)"),
        PLT_PARAM_SWITCH, .initial = "false"),
  STEP ("scale", scales, N_ ("Scale features"),
        N_ ("Divides each feature by its standard deviation"), PLT_PARAM_SWITCH,
        .initial = "false"),
  { NULL },
};
