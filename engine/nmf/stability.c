#include "nmf/stability.h"

#include "nmf/blocks.h"
#include "nmf/matching.h"
#include "nmf/results.h"

#include <cblas.h>

#define N_ROUNDS 3

/* So many restarts are kept: as many as have MAX_ENTRIES, within these bounds. */
#define MIN_RESTARTS 5
#define MAX_RESTARTS 100
#define MAX_ENTRIES ((size_t) 1 << 24)

#define FEATURES_PER_TASK 256

PltMatrix *
plt_nmf_restarts_new (size_t n_features, size_t rank)
{
  return plt_matrix_new (n_features * rank, NULL, NULL);
}

/* A dead component stays zero. */
static void
set_lengths_to_1 (double *components, size_t rank, size_t m)
{
  for (double *component = components; component < components + rank * m; component += m)
    {
      const double length = cblas_dnrm2 ((blasint) m, component, 1);

      cblas_dscal ((blasint) m, length > 0 ? 1 / length : 0, component, 1);
    }
}

void
plt_nmf_restarts_add (PltMatrix *restarts, const PltNmfFit *fit)
{
  if (restarts->n_rows >= CLAMP (MAX_ENTRIES / restarts->n_columns, MIN_RESTARTS, MAX_RESTARTS))
    return;

  double *components = plt_matrix_add_row (restarts, NULL);
  plt_nmf_transpose_dense (components, fit->w, fit->split.n_rows, fit->rank);
  set_lengths_to_1 (components, fit->rank, fit->split.n_rows);
}

/* Cluster k has one component of each restart. */
typedef struct
{
  const PltMatrix *restarts;
  size_t rank, n_features;
  size_t *members; /* restarts x rank: which of the restart's components is in each cluster. */
  double *sums;    /* rank x n_features: of each cluster's members. */
  double *medians; /* n_features x rank */
} Clusters;

static const double *
find_member (const Clusters *clusters, size_t restart, size_t k)
{
  return plt_matrix_row (clusters->restarts, restart)
         + clusters->members[restart * clusters->rank + k] * clusters->n_features;
}

/* Sets @products, rank x rank, to each of the clusters' sums times each component of @restart. */
static void
multiply_by_sums (const Clusters *clusters, size_t restart, double *products)
{
  const blasint rank = (blasint) clusters->rank, m = (blasint) clusters->n_features;

  cblas_dgemm (CblasRowMajor, CblasNoTrans, CblasTrans, rank, rank, m, 1, clusters->sums, m,
               plt_matrix_row (clusters->restarts, restart), m, 0, products, rank);
}

/* Matches every restart to the directions of the sums, and then adds up afresh. */
static void
regroup (const Clusters *clusters)
{
  const size_t rank = clusters->rank, m = clusters->n_features;
  g_autofree double *cosines = g_new (double, rank *rank);

  set_lengths_to_1 (clusters->sums, rank, m);
  for (size_t restart = 0; restart < clusters->restarts->n_rows; restart++)
    {
      multiply_by_sums (clusters, restart, cosines);

      g_autofree size_t *matches = plt_match_best (cosines, rank);
      memcpy (clusters->members + restart * rank, matches, rank * sizeof *matches);
    }
  memset (clusters->sums, 0, rank * m * sizeof (double));
  for (size_t restart = 0; restart < clusters->restarts->n_rows; restart++)
    for (size_t k = 0; k < rank; k++)
      cblas_daxpy ((blasint) m, 1, find_member (clusters, restart, k), 1, clusters->sums + k * m,
                   1);
}

/* A component's mean cosine with a cluster is its product with the cluster's sum, over their
 * number. Returns: (transfer full): each cluster's mean silhouette; a dead member counts as 0. */
static double *
find_silhouettes (const Clusters *clusters)
{
  const size_t rank = clusters->rank;
  const double n = (double) clusters->restarts->n_rows;
  g_autofree double *products = g_new (double, rank *rank);
  double *silhouettes = g_new0 (double, rank);

  for (size_t restart = 0; restart < clusters->restarts->n_rows; restart++)
    {
      multiply_by_sums (clusters, restart, products);
      for (size_t k = 0; k < rank; k++)
        {
          const double *with = products + clusters->members[restart * rank + k];
          const double within = fmax (1 - (with[k * rank] - 1) / (n - 1), 0);
          double nearest = 1;

          for (size_t other = 0; other < rank; other++)
            if (other != k)
              nearest = fmin (nearest, 1 - with[other * rank] / n);
          if (with[k * rank] > 0 && nearest > 0)
            silhouettes[k] += (nearest - within) / fmax (nearest, within) / n;
        }
    }
  return silhouettes;
}

static void
find_medians (void *data, size_t task, PltShare features)
{
  const Clusters *clusters = data;
  const size_t n = MIN (clusters->restarts->n_rows, MAX_RESTARTS);
  double sorted[MAX_RESTARTS] = { 0 };

  for (size_t k = 0; k < clusters->rank; k++)
    for (size_t i = features.first; i < features.end; i++)
      {
        for (size_t restart = 0; restart < n; restart++)
          {
            const double entry = find_member (clusters, restart, k)[i];
            size_t place = restart;

            for (; place > 0 && sorted[place - 1] > entry; place--)
              sorted[place] = sorted[place - 1];
            sorted[place] = entry;
          }
        clusters->medians[i * clusters->rank + k] = (sorted[(n - 1) / 2] + sorted[n / 2]) / 2;
      }
}

static void
report_medians (PltJob *job, Clusters *clusters, const PltMatrix *w)
{
  const blasint m = (blasint) w->n_rows, rank = (blasint) w->n_columns;
  PltMatrix *medians = plt_matrix_copy (w);

  clusters->medians = medians->values;
  plt_nmf_for_blocks (plt_job_cpu (job), w->n_rows, 1 + w->n_rows / FEATURES_PER_TASK, find_medians,
                      clusters);
  for (double *column = medians->values; column < medians->values + rank; column++)
    {
      const double sum = cblas_dasum (m, column, rank);

      cblas_dscal (m, sum > 0 ? 1 / sum : 0, column, rank);
    }
  plt_nmf_add_result (job, PLT_NMF_CONSENSUS_W, w->n_columns, medians, PLT_ROWS_REPLACE);
}

double
plt_nmf_report_stability (PltJob *job, const PltMatrix *restarts, const PltMatrix *w)
{
  const size_t rank = w->n_columns;
  g_autofree size_t *members = g_new0 (size_t, restarts->n_rows * rank);
  g_autofree double *sums = g_new (double, rank * w->n_rows);
  Clusters clusters = { restarts, rank, w->n_rows, members, sums, NULL };

  plt_nmf_transpose_dense (sums, w->values, w->n_rows, rank);
  for (int32_t round = 0; round < N_ROUNDS; round++)
    regroup (&clusters);
  report_medians (job, &clusters, w);
  if (rank == 1)
    return NAN;

  g_autofree double *silhouettes = find_silhouettes (&clusters);
  PltMatrix *table = plt_matrix_new (1, (const char *const[]){ "silhouette", NULL }, "component");

  for (size_t k = 0; k < rank; k++)
    *plt_matrix_add_row (table, w->column_names[k]) = silhouettes[k];
  plt_nmf_add_result (job, PLT_NMF_STABILITY, rank, table, PLT_ROWS_REPLACE);
  return plt_sum_in_order (silhouettes, rank) / (double) rank;
}
