#include "nmf/start.h"

#include "math/random.h"
#include "nmf/blocks.h"

#include <cblas.h>

/* NNDSVD rounds to 0 what is less than this, times the root of X's mean. */
#define LEAST_SVD_ENTRY 1e-6

/* What NNDSVDa puts for a zero, against the entry of K equal components that fit the means. */
#define FILLER_SHARE 0.1

#define DRAWS_PER_TASK ((size_t) 1 << 12)

typedef struct
{
  double *entries;
  PltRandom random;
  double size;
} Drawing;

static void
draw_share (void *data, size_t block, PltShare share)
{
  const Drawing *drawing = data;

  for (size_t i = share.first; i < share.end; i++)
    drawing->entries[i] = drawing->size * fabs (plt_random_normal (drawing->random, i));
}

static void
draw (const PltDevice *cpu, size_t n, Drawing drawing)
{
  plt_nmf_for_blocks (cpu, n, 1 + n / DRAWS_PER_TASK, draw_share, &drawing);
}

void
plt_nmf_start_at_random (const PltNmfBeginning *start, double share, uint64_t seed)
{
  const double size = share * sqrt (start->data.mean / (double) start->rank);

  draw (start->data.cpu, start->data.split.n_rows * start->rank,
        (Drawing){ start->w, { seed, PLT_RANDOM_NMF_W }, size });
  draw (start->data.cpu, start->rank * start->data.x.n_columns,
        (Drawing){ start->h, { seed, PLT_RANDOM_NMF_H }, size });
}

/* The leading singular vectors of one side. */
typedef struct
{
  const double *entries; /* length x width */
  size_t length, width, rank;
  double *squares; /* 2 x rank: of each vector's positive part, and then of its negative part. */
} Vectors;

static void
measure_parts (const Vectors *vectors)
{
  double *restrict squares = vectors->squares;
  const size_t rank = vectors->rank;

  for (size_t i = 0; i < vectors->length; i++)
#pragma omp simd
    for (size_t k = 0; k < rank; k++)
      {
        const double entry = vectors->entries[i * vectors->width + k];
        const double positive = entry > 0 ? entry : 0, negative = entry - positive;

        squares[k] += positive * positive;
        squares[rank + k] += negative * negative;
      }
}

/* Of the positive part of @sign times vector @k; or for a @sign of 0, of all of it. */
static double
norm_of_part (const Vectors *vectors, size_t k, double sign)
{
  return sqrt ((sign >= 0 ? vectors->squares[k] : 0)
               + (sign <= 0 ? vectors->squares[vectors->rank + k] : 0));
}

static double
weigh_parts (const Vectors *u, const Vectors *v, size_t k, double sign)
{
  return norm_of_part (u, k, sign) * norm_of_part (v, k, sign);
}

/* Sets @factor, length x rank, to the parts that @signs choose, scaled to @norms. */
static void
write_parts (const Vectors *vectors, const double *signs, const double *norms, double least,
             double *factor)
{
  const size_t rank = vectors->rank;
  g_autofree double *scales = g_new (double, rank);

  for (size_t k = 0; k < rank; k++)
    scales[k] = norms[k] > 0 ? norms[k] / norm_of_part (vectors, k, signs[k]) : 0;
  for (size_t i = 0; i < vectors->length; i++)
#pragma omp simd
    for (size_t k = 0; k < rank; k++)
      {
        const double value = vectors->entries[i * vectors->width + k];
        const double entry = scales[k] * (signs[k] == 0 ? fabs (value) : signs[k] * value);

        factor[i * rank + k] = entry < least ? 0 : entry;
      }
}

bool
plt_nmf_start_from_svd (const PltNmfBeginning *start, GError **error)
{
  const size_t m = start->data.split.n_rows, n = start->data.x.n_columns, rank = start->rank;
  const double least = LEAST_SVD_ENTRY * sqrt (start->data.mean);
  g_auto (PltNmfSvd) svd = { 0 };

  if (!plt_nmf_svd (&start->data, rank, &svd, error))
    return false;

  g_autofree double *squares = g_new0 (double, 4 * rank), *h_by_column = g_new (double, n *rank);
  g_autofree double *signs = g_new0 (double, rank), *norms = g_new0 (double, rank);
  const Vectors u = { svd.u, m, svd.width, rank, squares };
  const Vectors v = { svd.v, n, svd.width, rank, squares + 2 * rank };

  measure_parts (&u);
  measure_parts (&v);
  for (size_t k = 0; k < rank; k++)
    {
      const double heavier = weigh_parts (&u, &v, k, 1) > weigh_parts (&u, &v, k, -1) ? 1 : -1;

      signs[k] = k == 0 ? 0 : heavier;
      norms[k] = sqrt (svd.s[k] * weigh_parts (&u, &v, k, signs[k]));
    }
  write_parts (&u, signs, norms, least, start->w);
  write_parts (&v, signs, norms, least, h_by_column);
  plt_nmf_transpose_dense (start->h, h_by_column, n, rank);
  return true;
}

static double
length_in_h (const PltNmfBeginning *start, size_t k)
{
  const size_t n = start->data.x.n_columns;

  return cblas_dnrm2 ((blasint) n, start->h + k * n, 1);
}

static void
fill_zero (double *entry, double filler)
{
  *entry = *entry == 0 ? filler : *entry;
}

/* A component that is weaker than a K-th of the first gets less in proportion, or the filler would
 * bury it. That happens where one column or a common level outweighs the rest of X. */
void
plt_nmf_start_fill_zeros (const PltNmfBeginning *start, const PltNmfMeans *means)
{
  const size_t n = start->data.x.n_columns, rank = start->rank;
  const double even_length = length_in_h (start, 0) / sqrt ((double) rank);
  g_autofree double *shares = g_new (double, rank);

  for (size_t k = 0; k < rank; k++)
    {
      const double length = length_in_h (start, k);

      shares[k] = FILLER_SHARE / sqrt (start->data.mean * (double) rank)
                  * (length > 0 ? fmin (length / even_length, 1) : 1);
    }
  for (size_t i = 0; i < start->data.split.n_rows; i++)
    for (size_t k = 0; k < rank; k++)
      fill_zero (&start->w[i * rank + k], shares[k] * means->by_row[i]);
  for (size_t k = 0; k < rank; k++)
    for (size_t j = 0; j < n; j++)
      fill_zero (&start->h[k * n + j], shares[k] * means->by_column[j]);
}

/* Turns @product, X B, into one Frobenius multiplicative step from a factor of ones. */
static void
step_from_ones (double *product, size_t length, const double *b, size_t b_length, size_t rank)
{
  g_autofree double *divisors = g_new0 (double, rank);

  for (const double *row = b; row < b + b_length * rank; row += rank)
    {
      double sum = 0;

      for (size_t k = 0; k < rank; k++)
        sum += row[k];
      for (size_t k = 0; k < rank; k++)
        divisors[k] += sum * row[k];
    }
  for (double *row = product; row < product + length * rank; row += rank)
    for (size_t k = 0; k < rank; k++)
      row[k] = divisors[k] > 0 ? row[k] / divisors[k] : 0;
}

static bool
derive_factor (const PltNmfBeginning *start, bool has_w, GError **error)
{
  const size_t m = start->data.split.n_rows, n = start->data.x.n_columns;
  const size_t rank = start->rank;
  g_autofree double *h_by_column = g_new (double, n *rank);

  if (has_w)
    {
      if (!plt_nmf_multiply_transposed (&start->data, start->w, rank, h_by_column, error))
        return false;
      step_from_ones (h_by_column, n, start->w, m, rank);
      plt_nmf_transpose_dense (start->h, h_by_column, n, rank);
      return true;
    }
  plt_nmf_transpose_dense (h_by_column, start->h, rank, n);
  if (!plt_nmf_multiply (&start->data, h_by_column, rank, start->w, error))
    return false;
  step_from_ones (start->w, m, h_by_column, n, rank);
  return true;
}

bool
plt_nmf_start_from_given (const PltNmfBeginning *start, const double *w, double w_scale,
                          const double *h, double h_scale, GError **error)
{
  for (size_t i = 0; w != NULL && i < start->data.split.n_rows * start->rank; i++)
    start->w[i] = w_scale * w[i];
  for (size_t i = 0; h != NULL && i < start->rank * start->data.x.n_columns; i++)
    start->h[i] = h_scale * h[i];
  return (w != NULL && h != NULL) || derive_factor (start, w != NULL, error);
}
