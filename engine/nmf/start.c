#include "nmf/start.h"

#include "math/random.h"

/* NNDSVD rounds anything less to 0. */
#define LEAST_SVD_ENTRY 1e-6

static void
draw (double *entries, size_t n, PltRandom random, double size)
{
  for (size_t i = 0; i < n; i++)
    entries[i] = size * fabs (plt_random_normal (random, i));
}

void
plt_nmf_start_at_random (const PltNmfBeginning *start, uint64_t seed)
{
  const double size = sqrt (start->data.mean / (double) start->rank);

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
write_part (Vector vector, double sign, double norm, double filler)
{
  const double scale = norm > 0 ? norm / norm_of_part (vector, sign) : 0;

  for (size_t i = 0; i < vector.length; i++)
    {
      const double entry = scale * part (vector.from[i * vector.from_stride], sign);

      vector.to[i * vector.to_stride] = entry < LEAST_SVD_ENTRY ? filler : entry;
    }
}

static double
weigh_parts (Vector u, Vector v, double sign)
{
  return norm_of_part (u, sign) * norm_of_part (v, sign);
}

bool
plt_nmf_start_from_svd (const PltNmfBeginning *start, bool fills_zeros, GError **error)
{
  const size_t m = start->data.split.n_rows, n = start->data.x.n_columns;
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

      write_part (u, sign, norm, fills_zeros ? start->data.mean : 0);
      write_part (v, sign, norm, fills_zeros ? start->data.mean : 0);
    }
  return true;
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
plt_nmf_start_from_given (const PltNmfBeginning *start, const double *w, const double *h,
                          double scale, GError **error)
{
  for (size_t i = 0; w != NULL && i < start->data.split.n_rows * start->rank; i++)
    start->w[i] = scale * w[i];
  for (size_t i = 0; h != NULL && i < start->rank * start->data.x.n_columns; i++)
    start->h[i] = scale * h[i];
  return (w != NULL && h != NULL) || derive_factor (start, w != NULL, error);
}
