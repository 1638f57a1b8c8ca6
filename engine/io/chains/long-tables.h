/* Recognises a long table, in which a draw takes several rows: one for each variable, as tidybayes
 * and ggmcmc have it, or one for each index of its arrays, as xarray's data frames have it. */
#pragma once

#include "io/chains/reader.h"
#include "io/roles/roles.h"

typedef struct
{
  /* Of size_t: the columns that tell a draw's rows apart. Empty if the table is not long. */
  GArray *keys;

  /* The column whose variables are named by the first key; or -1 if every key is an index. */
  ptrdiff_t values;
} PltLongLayout;

/* Looks among the columns that neither @known nor the user has settled, and adds to @known those
 * that it takes. The caller owns the keys. */
PltLongLayout plt_long_layout_find (const PltColumnViews *views, const PltParams *params,
                                    PltColumnVerdict *known);
