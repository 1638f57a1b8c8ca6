#include "nmf/plain.h"

#include <math.h>

#define FLOOR 0x1p-23

static double
entry_of_x (const PltNmfMatrix *x, size_t i, size_t j)
{
  if (x->row_starts == NULL)
    return plt_nmf_value (x, i * x->n_columns + j);
  for (size_t index = x->row_starts[i]; index < x->row_starts[i + 1]; index++)
    if (x->columns[index] == j)
      return plt_nmf_value (x, index);
  return x->unlisted;
}

static double
fitted (const PlainNmf *problem, size_t i, size_t j)
{
  double y = 0;

  for (size_t k = 0; k < problem->rank; k++)
    y += problem->w[i * problem->rank + k] * problem->h[k * problem->x.n_columns + j];
  return y;
}

static double
divergence (double beta, double x, double y)
{
  const double f = fmax (y, FLOOR);

  if (isnan (x))
    return 0;
  if (beta == 2)
    return (x - y) * (x - y) / 2;
  if (beta == 1)
    return (x > 0 ? x * log (x / f) : 0) - x + y;
  if (beta == 0)
    return x / f - log (x / f) - 1;
  return (pow (x, beta) + (beta - 1) * pow (y, beta) - beta * x * pow (f, beta - 1))
         / (beta * (beta - 1));
}

static double
penalty (PltNmfPenalty weights, const double *entries, size_t n)
{
  double sum = 0;

  for (size_t i = 0; i < n; i++)
    sum += weights.l1 * entries[i] + weights.l2 * entries[i] * entries[i] / 2;
  return sum;
}

PltNmfScore
plain_nmf_score (const PlainNmf *problem)
{
  const PltNmfPenalty *penalties = problem->settings.penalties;
  double sum = 0;

  for (size_t i = 0; i < problem->x.n_rows; i++)
    for (size_t j = 0; j < problem->x.n_columns; j++)
      sum += divergence (problem->settings.beta, entry_of_x (&problem->x, i, j),
                         fitted (problem, i, j));
  return (PltNmfScore){
    sum, sum + penalty (penalties[PLT_NMF_W], problem->w, problem->x.n_rows * problem->rank)
             + penalty (penalties[PLT_NMF_H], problem->h, problem->rank * problem->x.n_columns)
  };
}

/* A row of X with H, or a column of X with W. */
typedef struct
{
  size_t length;
  double *x, *y;
  const double *other;
  size_t component_stride, item_stride;
} Line;

static double
other_entry (const Line *line, size_t k, size_t q)
{
  return line->other[k * line->component_stride + q * line->item_stride];
}

static double
multiplicative_step (const PltNmfSettings *settings, PltNmfSide side, const Line *line, size_t k,
                     double entry)
{
  const double beta = settings->beta;
  double up = 0, down = settings->penalties[side].l1 + settings->penalties[side].l2 * entry;

  for (size_t q = 0; q < line->length; q++)
    {
      const double y = line->y[q], f = fmax (y, FLOOR);

      if (isnan (line->x[q]))
        continue;
      up += line->x[q] * pow (beta < 2 ? f : y, beta - 2) * other_entry (line, k, q);
      down += pow (beta < 1 ? f : y, beta - 1) * other_entry (line, k, q);
    }

  const double exponent = beta < 1 ? 1 / (2 - beta) : beta > 2 ? 1 / (beta - 1) : 1;
  const double next = entry * pow (up / (down == 0 ? FLOOR : down), exponent);

  return next < 0x1p-52 && (beta < 1 || (beta == 1 && side == PLT_NMF_H)) ? 0 : next;
}

/* Keeps the line's y up to date, since the next component must see this one's step. */
static double
hals_step (PltNmfPenalty weights, const Line *line, size_t k, double entry)
{
  double slope = weights.l1 + weights.l2 * entry, curvature = weights.l2;

  for (size_t q = 0; q < line->length; q++)
    {
      if (isnan (line->x[q]))
        continue;
      slope += (line->y[q] - line->x[q]) * other_entry (line, k, q);
      curvature += other_entry (line, k, q) * other_entry (line, k, q);
    }

  const double next = curvature == 0 ? entry : fmax (entry - slope / curvature, 0);
  for (size_t q = 0; q < line->length; q++)
    line->y[q] += (next - entry) * other_entry (line, k, q);
  return next;
}

void
plain_nmf_step (const PlainNmf *problem, PltNmfSide side, size_t index, double *next)
{
  const PltNmfSettings *settings = &problem->settings;
  const bool is_w = side == PLT_NMF_W;
  const size_t n = problem->x.n_columns, rank = problem->rank,
               length = is_w ? n : problem->x.n_rows;
  g_autofree double *x = g_new (double, length), *y = g_new (double, length);
  const Line line =
      is_w ? (Line){ length, x, y, problem->h, n, 1 } : (Line){ length, x, y, problem->w, 1, rank };

  for (size_t q = 0; q < length; q++)
    {
      const size_t i = is_w ? index : q, j = is_w ? q : index;

      x[q] = entry_of_x (&problem->x, i, j);
      y[q] = fitted (problem, i, j);
    }
  for (size_t k = 0; k < rank; k++)
    {
      const double entry = is_w ? problem->w[index * rank + k] : problem->h[k * n + index];

      next[k] = settings->method == PLT_NMF_HALS
                    ? hals_step (settings->penalties[side], &line, k, entry)
                    : multiplicative_step (settings, side, &line, k, entry);
    }
}

void
plain_nmf_iterate (const PlainNmf *problem, double *w, double *h)
{
  double column[PLT_NMF_MAX_RANK];

  for (size_t i = 0; i < problem->x.n_rows && !problem->settings.fixes_w; i++)
    plain_nmf_step (problem, PLT_NMF_W, i, w + i * problem->rank);
  for (size_t j = 0; j < problem->x.n_columns; j++)
    {
      plain_nmf_step (problem, PLT_NMF_H, j, column);
      for (size_t k = 0; k < problem->rank; k++)
        h[k * problem->x.n_columns + j] = column[k];
    }
}
