/* Which entries of X an NMF solver visits and which sums it needs (its route), and how it reads
 * a sparse X. Both back ends use this. */
#pragma once

#include "shared/nmf/formulas.h"

typedef struct
{
  NmfLoss loss;
  bool is_masked;   /* Some entries are missing. */
  bool skips_zeros; /* X is sparse, and only its listed entries are visited. */

  /* Whether a multiplicative step's denominator takes a pass over W H. With nothing missing it is
   * A B'B for beta 2 and the column sums of B for beta 1, where A is the factor being updated and
   * B the other. */
  bool sums_denominators;
} NmfRoute;

/* Whether @problem keeps to the limits in ops.h. */
static inline bool
nmf_is_sound (const PltNmfProblem *problem)
{
  const bool can_split =
      problem->n_starts == 1 && !(problem->has_missing && problem->settings.method == PLT_NMF_HALS);

  return plt_nmf_value_bytes (&problem->x) == sizeof (real) && problem->rank <= PLT_NMF_MAX_RANK
         && problem->n_starts <= PLT_NMF_MAX_STARTS && (problem->team == NULL || can_split);
}

static inline NmfRoute
nmf_route (const PltNmfProblem *problem)
{
  const NmfLoss loss = nmf_loss (problem->settings.beta);
  const bool is_masked = problem->has_missing;
  const bool has_shortcut = !is_masked && (loss == NMF_FROBENIUS || loss == NMF_KULLBACK_LEIBLER);
  const NmfRoute route = { loss, is_masked, has_shortcut && problem->x.row_starts != NULL,
                           !has_shortcut && problem->settings.method == PLT_NMF_MU };

  return route;
}

/* The rows of a sparse X, or its columns. */
typedef struct
{
  const size_t *starts; /* NULL if X is dense. */
  const uint32_t *places;
  const real *values;
  real unlisted;
} NmfLines;

/* Writes out @n entries of a line from @first on, @stride apart. Where zeros cannot be skipped,
 * this gives the dense code one tile of X at a time. */
PLT_FORMULA void
nmf_unpack_line (NmfLines lines, size_t line, size_t first, size_t n, real *to, size_t stride)
{
  const size_t end = lines.starts[line + 1];
  size_t index = lines.starts[line];

  for (size_t n_left = end - index; n_left > 0; n_left /= 2)
    index += lines.places[index + (n_left - 1) / 2] < first ? (n_left + 1) / 2 : 0;

  for (size_t i = 0; i < n; i++)
    to[i * stride] = lines.unlisted;
  for (; index < end && lines.places[index] < first + n; index++)
    to[(lines.places[index] - first) * stride] = lines.values[index];
}
