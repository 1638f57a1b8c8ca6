/* The lists of the picked rank: its components, the samples, and the features by their weight in
 * the first component that is picked. All are empty while the rank has no factors. */
#pragma once

#include "figures/selection.h"

extern const PltList plt_nmf_component_list, plt_nmf_sample_list, plt_nmf_feature_list;
