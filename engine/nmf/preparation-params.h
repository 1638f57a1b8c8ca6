/* The parameters that prepare X for the fit. */
#pragma once

#include "base/params.h"

typedef enum
{
  PLT_NMF_NOT_NORMALISED,
  PLT_NMF_NORMALISED_BY_TOTAL,
} PltNmfNormalisation;

/* For PLT_OPTIONS(). The steps are taken in this order. */
typedef struct
{
  double min_count;
  size_t min_samples;
  size_t n_top_features; /* 0 for all. */
  PltNmfNormalisation normalisation;
  bool weighs_by_rarity; /* TF-IDF */
  double floor;          /* NaN for none. */
  bool takes_logarithm;
  bool scales;
} PltNmfPreparation;

extern const PltParam plt_nmf_preparation_params[];

/* A PltPresetFunc. */
const char *plt_nmf_preset_default (const PltParams *params, const char *key);

/* Whether rows may be dropped. */
bool plt_nmf_filters (const PltNmfPreparation *preparation);

/* Whether whole numbers may cease to be. */
bool plt_nmf_transforms (const PltNmfPreparation *preparation);

/* Whether there is any step to take. */
bool plt_nmf_prepares (const PltNmfPreparation *preparation);
