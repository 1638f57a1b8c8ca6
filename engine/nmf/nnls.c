#include "nmf/nnls.h"

#include <glib.h>
#include <math.h>

/* Of a diagonal entry. It keeps the factor finite where two columns are the same. */
#define LEAST_PIVOT 1e-12

/* Of b's entry: a smaller gradient is rounding. */
#define LEAST_GRADIENT 1e-9

struct PltNnls
{
  size_t *free; /* The unknowns that are not held at 0. */
  size_t n_free;
  double *factor; /* Cholesky's, by rows, with the reciprocals on its diagonal. */
  double *solution;
};

PltNnls *
plt_nnls_new (size_t most_unknowns)
{
  PltNnls *nnls = g_new0 (PltNnls, 1);

  nnls->free = g_new (size_t, most_unknowns);
  nnls->factor = g_new (double, most_unknowns *most_unknowns);
  nnls->solution = g_new (double, most_unknowns);
  return nnls;
}

void
plt_nnls_free (PltNnls *nnls)
{
  g_free (nnls->free);
  g_free (nnls->factor);
  g_free (nnls->solution);
  g_free (nnls);
}

static void
factorise (double *factor, const double *gram, size_t stride, const size_t *indices, size_t n)
{
  for (size_t a = 0; a < n; a++)
    for (size_t b = 0; b <= a; b++)
      {
        const double entry = gram[indices[a] * stride + indices[b]];
        double rest = entry;

        for (size_t c = 0; c < b; c++)
          rest -= factor[a * n + c] * factor[b * n + c];
        factor[a * n + b] = b < a ? rest * factor[b * n + b]
                                  : 1 / sqrt (MAX (rest, LEAST_PIVOT * entry + G_MINDOUBLE));
      }
}

/* Replaces @v by G⁻¹ v. */
static void
substitute (const double *factor, size_t n, double *v)
{
  for (size_t a = 0; a < n; a++)
    {
      for (size_t c = 0; c < a; c++)
        v[a] -= factor[a * n + c] * v[c];
      v[a] *= factor[a * n + a];
    }
  for (size_t a = n; a-- > 0;)
    {
      v[a] *= factor[a * n + a];
      for (size_t c = 0; c < a; c++)
        v[c] -= factor[a * n + c] * v[a];
    }
}

void
plt_nnls_invert (PltNnls *nnls, const double *gram, size_t stride, const size_t *indices, size_t n,
                 double *inverse)
{
  factorise (nnls->factor, gram, stride, indices, n);
  for (size_t a = 0; a < n; a++)
    {
      for (size_t b = 0; b < n; b++)
        inverse[a * n + b] = a == b;
      substitute (nnls->factor, n, inverse + a * n);
    }
}

/* Moves @x towards the least squares of the free unknowns, until one reaches 0 and is held there.
 * Returns: whether it got all the way. */
static bool
step_towards_solution (PltNnls *nnls, const double *gram, const double *b, size_t n, double *x)
{
  const size_t n_free = nnls->n_free;
  size_t blocking = n_free;
  double step = 1;

  factorise (nnls->factor, gram, n, nnls->free, n_free);
  for (size_t a = 0; a < n_free; a++)
    nnls->solution[a] = b[nnls->free[a]];
  substitute (nnls->factor, n_free, nnls->solution);
  for (size_t a = 0; a < n_free; a++)
    {
      const double now = x[nnls->free[a]];

      if (nnls->solution[a] < 0 && now <= step * (now - nnls->solution[a]))
        {
          step = now / (now - nnls->solution[a]);
          blocking = a;
        }
    }
  nnls->n_free = 0;
  for (size_t a = 0; a < n_free; a++)
    {
      const size_t k = nnls->free[a];
      const double moved = x[k] + step * (nnls->solution[a] - x[k]);

      x[k] = a != blocking && moved > 0 ? moved : 0;
      if (a != blocking)
        nnls->free[nnls->n_free++] = k;
    }
  return blocking == n_free;
}

/* Returns: the unknown at 0 that would gain most by rising, or @n if none would. */
static size_t
find_steepest (const PltNnls *nnls, const double *gram, const double *b, size_t n, const double *x)
{
  size_t steepest = n;
  double most = 0;

  for (size_t k = 0; k < n; k++)
    {
      double gradient = b[k];

      if (x[k] > 0)
        continue;
      for (size_t a = 0; a < nnls->n_free; a++)
        gradient -= gram[k * n + nnls->free[a]] * x[nnls->free[a]];
      if (gradient > LEAST_GRADIENT * fabs (b[k]) && gradient * gradient > most * gram[k * n + k])
        {
          most = gradient * gradient / gram[k * n + k];
          steepest = k;
        }
    }
  return steepest;
}

void
plt_nnls_solve (PltNnls *nnls, const double *gram, const double *b, size_t n, double *x)
{
  size_t entering = n;

  /* Rounding could make it cycle, so the rounds have Lawson and Hanson's limit. */
  for (size_t round = 0; round <= 3 * n; round++)
    {
      nnls->n_free = 0;
      for (size_t k = 0; k < n; k++)
        if (x[k] > 0 || k == entering)
          nnls->free[nnls->n_free++] = k;
      while (!step_towards_solution (nnls, gram, b, n, x))
        continue;
      if (entering < n && x[entering] == 0)
        return;
      entering = find_steepest (nnls, gram, b, n, x);
      if (entering == n)
        return;
    }
}
