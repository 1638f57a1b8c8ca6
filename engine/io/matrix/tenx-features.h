/* The rows of a matrix from 10x Genomics, which may mix genes with antibodies, guides or peaks.
 * Their counts differ by orders of magnitude, so only the genes are kept by default. */
#pragma once

#include "io/matrix/reader.h"

typedef struct
{
  const char *const *identifiers;
  const char *const *types; /* "Gene Expression" and so on; or NULL. */
} PltTenxFeatures;

/* Whether some rows may be dropped, so that a process has to read them all. */
bool plt_tenx_has_several_types (const char *const *types);

/* @array is labelled with symbols. Keeps the rows of the types that the user wants, and adds the
 * identifier where several share a symbol, as in "TBCE (ENSG00000284770)". */
bool plt_tenx_settle_features (const PltArrayLoad *load, PltArray *array, PltTenxFeatures features,
                               GError **error);

/* Keeps the columns of the types that the user wants, where the features are in the columns. */
bool plt_tenx_keep_columns (const PltArrayLoad *load, PltArray *array, const char *const *types,
                            GError **error);
