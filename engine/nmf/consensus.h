/* Consensus clustering: how often the restarts put two columns of X in the same component. */
#pragma once

#include <glib.h>
#include <stdint.h>

typedef struct
{
  size_t n_columns;
  double *shares;    /* n_columns x n_columns: the share of restarts that label a pair alike. */
  size_t *order;     /* The columns as average-linkage clustering lines them up. */
  double cophenetic; /* NaN if all pairs have one share. */
  double dispersion;
} PltNmfConsensus;

/* @labels is @n_restarts x @n_columns. */
PltNmfConsensus plt_nmf_consensus (const double *labels, size_t n_restarts, size_t n_columns);
void plt_nmf_consensus_clear (PltNmfConsensus *consensus);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (PltNmfConsensus, plt_nmf_consensus_clear)

/* Returns: (transfer full): @n_wanted of the numbers below @n_columns, drawn evenly, in order. */
size_t *plt_nmf_subsample (size_t n_columns, size_t n_wanted, uint64_t seed);
