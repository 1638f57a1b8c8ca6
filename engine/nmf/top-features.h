/* The features that set each component apart. */
#pragma once

#include "run/run.h"

/* The share of a feature's weights in all components that is in component @k; NaN if it has none.
 */
double plt_nmf_specificity (const PltMatrix *w, size_t feature, size_t k);

/* Puts in @top the rows with weight in component @k, at most @most of them, by falling
 * weight × ln(rank × specificity), and then by weight. Returns: how many. */
size_t plt_nmf_find_top_features (const PltMatrix *w, size_t k, size_t *top, size_t most);

/* Writes top_features@suffix.csv. */
bool plt_nmf_write_top_features (const PltRun *run, size_t rank, const char *folder,
                                 const char *suffix, GError **error);
