#include "mtrnn/plain.h"

typedef struct
{
  const PltMtrnnProblem *problem;
  size_t n, n_io, length;
  double n_scored;
  const double *z;
  double *x, *y; /* length x n */
} Sequence;

static double
activate (const Sequence *s, double u)
{
  return s->problem->activation == PLT_ACTIVATION_TANH ? tanh (u) : 1 / (1 + exp (-u));
}

static double
slope (const Sequence *s, double y)
{
  return s->problem->activation == PLT_ACTIVATION_TANH ? 1 - y * y : y * (1 - y);
}

static bool
connected (const Sequence *s, size_t i, size_t j)
{
  return MIN (i, j) >= s->n_io || MAX (i, j) < s->n_io + s->problem->shape.n_fast;
}

static void
go_forwards (const Sequence *s, const double *init)
{
  const size_t n = s->n;
  const double *w = s->problem->parameters, *b = w + n * n, *tau = s->problem->time_constants;
  g_autofree double *u = g_memdup2 (init, n * sizeof (double));

  for (size_t t = 0; t < s->length; t++)
    for (size_t i = 0; i < n; i++)
      {
        const double r = t > 0 ? s->problem->feedback : 0;

        if (t > 0)
          {
            double drive = b[i];

            for (size_t j = 0; j < n; j++)
              drive += w[i * n + j] * s->x[(t - 1) * n + j];
            u[i] = (1 - 1 / tau[i]) * u[i] + drive / tau[i];
          }
        s->x[t * n + i] = s->y[t * n + i] = activate (s, u[i]);
        if (i < s->n_io)
          s->x[t * n + i] = (1 - r) * s->z[t * s->n_io + i] + r * s->y[t * n + i];
      }
}

static void
go_backwards (const Sequence *s, double *gradient, double *delta)
{
  const size_t n = s->n;
  const double *w = s->problem->parameters, *tau = s->problem->time_constants;
  g_autofree double *h = g_new0 (double, n);

  for (size_t t = s->length; t-- > 0;)
    {
      for (size_t i = 0; i < n; i++)
        {
          const double y = s->y[t * n + i];
          double g = i < s->n_io ? 0 : h[i];

          if (i < s->n_io && t > 0)
            g = s->problem->feedback * h[i] + 2 * (y - s->z[t * s->n_io + i]) / s->n_scored;
          delta[i] = (1 - 1 / tau[i]) * delta[i] + slope (s, y) * g;
          h[i] = 0;
        }
      for (size_t i = 0; i < n && t > 0; i++)
        {
          const double q = delta[i] / tau[i];

          gradient[n * n + i] += q;
          for (size_t j = 0; j < n; j++)
            {
              gradient[i * n + j] += connected (s, i, j) ? q * s->x[(t - 1) * n + j] : 0;
              h[j] += w[i * n + j] * q;
            }
        }
    }
}

double
plt_plain_mtrnn (const PltMtrnnProblem *problem, double *outputs, double *gradient)
{
  const PltMtrnnShape shape = problem->shape;
  const size_t n = plt_mtrnn_n_units (shape), n_io = shape.n_io, *starts = problem->starts;
  const double n_scored = (double) ((starts[shape.n_sequences] - shape.n_sequences) * n_io);
  double loss = 0;

  if (gradient != NULL)
    memset (gradient, 0, (n + 1 + shape.n_sequences) * n * sizeof (double));
  for (size_t k = 0; k < shape.n_sequences; k++)
    {
      const size_t length = starts[k + 1] - starts[k];
      g_autofree double *x = g_new (double, (length * n)), *y = g_new (double, (length * n));
      const Sequence s = { problem, n, n_io, length, n_scored, problem->data + starts[k] * n_io,
                           x,       y };

      go_forwards (&s, problem->parameters + (n + 1 + k) * n);
      for (size_t i = 0; i < length * n_io; i++, outputs++)
        {
          *outputs = i < n_io ? s.z[i] : y[i / n_io * n + i % n_io];
          loss += pow (*outputs - s.z[i], 2) / n_scored;
        }
      if (gradient != NULL)
        go_backwards (&s, gradient, gradient + (n + 1 + k) * n);
    }
  return loss;
}
