/* Counts and means of the entries of a matrix, dense or sparse alike. They are taken on the
 * threads of @cpu, or on the caller's if that is NULL. */
#pragma once

#include "nmf/arrays.h"

#define PLT_NMF_N_HEAVIEST 3

/* A row or a column. */
typedef struct
{
  size_t index;
  double sum, squares;
} PltNmfLine;

typedef struct
{
  double sum, squares, mean; /* Of the entries that are not missing. */
  size_t n_positive, n_zeros, n_missing;
  size_t n_empty_rows, n_empty_columns;           /* Those with no positive entry. */
  size_t n_unobserved_rows, n_unobserved_columns; /* The empty ones that are missing throughout. */
  bool has_scattered_missing;                     /* Some missing entry lies in none of those. */

  /* By falling sum of squares. The rows are among this shard's own. */
  PltNmfLine heaviest_rows[PLT_NMF_N_HEAVIEST], heaviest_columns[PLT_NMF_N_HEAVIEST];
} PltNmfCensus;

PltNmfCensus plt_nmf_census (const PltNmfMatrix *x);

/* Collective: the census of the rows of all shards of @team together. */
bool plt_nmf_take_census (const PltDevice *cpu, const PltNmfMatrix *x, PltTeam *team,
                          PltNmfCensus *census, GError **error);

/* Gives how many entries each row and each column has that are not missing. */
void plt_nmf_count_observed (const PltDevice *cpu, const PltNmfMatrix *x, int64_t *by_row,
                             int64_t *by_column);

/* The mean of the observed entries in each row and column; NaN if there are none. */
typedef struct
{
  double *by_row; /* split.n_rows */
  double *by_column;
} PltNmfMeans;

/* Collective: @x is this shard's rows, and every shard gets all the means. */
bool plt_nmf_find_means (const PltDevice *cpu, const PltNmfMatrix *x, PltNmfSplit split,
                         PltNmfMeans *means, GError **error);
void plt_nmf_means_clear (PltNmfMeans *means);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (PltNmfMeans, plt_nmf_means_clear)

/* Zeroes the rows of @w, @n_rows x @rank, and the columns of @h, @rank x @n_columns, whose mean is
 * NaN. Either factor may be NULL. */
void plt_nmf_zero_unobserved (const PltNmfMeans *means, size_t n_rows, size_t n_columns,
                              size_t rank, double *w, double *h);
