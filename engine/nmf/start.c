#include "nmf/start.h"

#include "math/random.h"

/* NNDSVD rounds to 0 what is less than this, times the root of X's mean. */
#define LEAST_SVD_ENTRY 1e-6

/* What NNDSVDa puts for a zero, against the entry of K equal components that fit the means. */
#define FILLER_SHARE 0.1

static void
draw (double *entries, size_t n, PltRandom random, double size)
{
  for (size_t i = 0; i < n; i++)
    entries[i] = size * fabs (plt_random_normal (random, i));
}

void
plt_nmf_start_at_random (const PltNmfBeginning *start, double share, uint64_t seed)
{
  const double size = share * sqrt (start->data.mean / (double) start->rank);

  draw (start->w, start->data.split.n_rows * start->rank, (PltRandom){ seed, PLT_RANDOM_NMF_W },
        size);
  draw (start->h, start->rank * start->data.x.n_columns, (PltRandom){ seed, PLT_RANDOM_NMF_H },
        size);
}

/* A singular vector, and its place in a factor. */
typedef struct
{
  const double *from;
  double *to;
  size_t length, from_stride, to_stride;
} Vector;

/* The positive part of @sign times @value; or for a @sign of 0, its size. */
static double
part (double value, double sign)
{
  return sign == 0 ? fabs (value) : fmax (sign * value, 0);
}

static double
norm_of_part (Vector vector, double sign)
{
  double sum = 0;

  for (size_t i = 0; i < vector.length; i++)
    sum += pow (part (vector.from[i * vector.from_stride], sign), 2);
  return sqrt (sum);
}

static void
write_part (Vector vector, double sign, double norm, double least)
{
  const double scale = norm > 0 ? norm / norm_of_part (vector, sign) : 0;

  for (size_t i = 0; i < vector.length; i++)
    {
      const double entry = scale * part (vector.from[i * vector.from_stride], sign);

      vector.to[i * vector.to_stride] = entry < least ? 0 : entry;
    }
}

static double
weigh_parts (Vector u, Vector v, double sign)
{
  return norm_of_part (u, sign) * norm_of_part (v, sign);
}

bool
plt_nmf_start_from_svd (const PltNmfBeginning *start, GError **error)
{
  const size_t m = start->data.split.n_rows, n = start->data.x.n_columns;
  const double least = LEAST_SVD_ENTRY * sqrt (start->data.mean);
  g_auto (PltNmfSvd) svd = { 0 };

  if (!plt_nmf_svd (&start->data, start->rank, &svd, error))
    return false;

  for (size_t k = 0; k < start->rank; k++)
    {
      const Vector u = { svd.u + k, start->w + k, m, svd.width, start->rank };
      const Vector v = { svd.v + k, start->h + k * n, n, svd.width, 1 };
      const double heavier = weigh_parts (u, v, 1) > weigh_parts (u, v, -1) ? 1 : -1;
      const double sign = k == 0 ? 0 : heavier;
      const double norm = sqrt (svd.s[k] * weigh_parts (u, v, sign));

      write_part (u, sign, norm, least);
      write_part (v, sign, norm, least);
    }
  return true;
}

static double
length_in_h (const PltNmfBeginning *start, size_t k)
{
  const size_t n = start->data.x.n_columns;

  return norm_of_part ((Vector){ .from = start->h + k * n, .length = n, .from_stride = 1 }, 0);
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
  for (size_t i = 0; i < start->data.split.n_rows * rank; i++)
    if (start->w[i] == 0)
      start->w[i] = shares[i % rank] * means->by_row[i / rank];
  for (size_t i = 0; i < rank * n; i++)
    if (start->h[i] == 0)
      start->h[i] = shares[i / n] * means->by_column[i % n];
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
