#include "cpu/bld/variates.h"

#include "math/gamma.h"

#include <string.h>

#define MIN_REJECTION_MEAN 10 /* Hörmann's constants hold from here. */

/* Placing a count's units one by one is quicker than binomial draws up to about this many. */
#define MAX_TOKENS 16

static double
draw_uniform (PltRandomStream *stream)
{
  stream->has_spare = !stream->has_spare;
  if (!stream->has_spare)
    return stream->pair.second;
  stream->pair = plt_random_pair (stream->random, stream->index++);
  return stream->pair.first;
}

/* Marsaglia and Tsang's method: the cube of a shifted normal variate, accepted or rejected. */
double
plt_draw_log_gamma (PltRandomStream *stream, double shape)
{
  const double d = (shape < 1 ? shape + 1 : shape) - 1.0 / 3, c = 1 / sqrt (9 * d);
  const double lowering = shape < 1 ? log (draw_uniform (stream)) / shape : 0;

  for (;;)
    {
      const double normal = plt_random_normal (stream->random, stream->index++);
      const double root = 1 + c * normal, cube = root * root * root;

      if (root <= 0)
        continue;

      const double log_cube = log (cube);

      if (log (draw_uniform (stream)) < normal * normal / 2 + d * (1 - cube + log_cube))
        return log (d) + log_cube + lowering;
    }
}

static double
invert_binomial (PltRandomStream *stream, double count, double probability)
{
  const double odds = probability / (1 - probability);
  double mass = exp (count * log1p (-probability)), left = draw_uniform (stream), k = 0;

  while (left > mass && mass > 0 && k < count)
    {
      left -= mass;
      mass *= odds * (count - k) / (k + 1);
      k++;
    }
  return k;
}

static double
log_factorials (double k, double count)
{
  return plt_log_gamma_1p (k) + plt_log_gamma_1p (count - k);
}

/* Hörmann's transformed rejection with a squeeze (BTRS). */
static double
reject_binomial (PltRandomStream *stream, double count, double probability)
{
  const double spread = sqrt (count * probability * (1 - probability));
  const double b = 1.15 + 2.53 * spread, a = -0.0873 + 0.0248 * b + 0.01 * probability;
  const double mode = floor ((count + 1) * probability);

  for (;;)
    {
      const double u = draw_uniform (stream) - 0.5, v = draw_uniform (stream);
      const double edge = 0.5 - fabs (u);
      const double k = floor ((2 * a / edge + b) * u + count * probability + 0.5);

      if (k < 0 || k > count)
        continue;
      if (edge >= 0.07 && v <= 0.92 - 4.2 / b)
        return k;

      const double height = v * (2.83 + 5.1 / b) * spread / (a / (edge * edge) + b);

      if (log (height) <= log_factorials (mode, count) - log_factorials (k, count)
                              + (k - mode) * log (probability / (1 - probability)))
        return k;
    }
}

double
plt_draw_binomial (PltRandomStream *stream, double count, double probability)
{
  const double smaller = fmin (probability, 1 - probability);
  const double k = count * smaller < MIN_REJECTION_MEAN ? invert_binomial (stream, count, smaller)
                                                        : reject_binomial (stream, count, smaller);

  return probability > 0.5 ? count - k : k;
}

void
plt_draw_multinomial (PltRandomStream *stream, double count, double *weights, size_t n,
                      double *shares)
{
  double *totals = weights;

  memset (shares, 0, n * sizeof *shares);
  for (size_t k = 1; k < n; k++)
    totals[k] += totals[k - 1];

  /* Components take their shares from the last down, until only a few units are left. */
  for (; n > 1 && count > MAX_TOKENS; n--)
    {
      shares[n - 1] = count - plt_draw_binomial (stream, count, totals[n - 2] / totals[n - 1]);
      count -= shares[n - 1];
    }
  if (n == 1)
    {
      shares[0] = count;
      return;
    }

  for (int32_t token = 0; token < count; token++)
    {
      const double point = draw_uniform (stream) * totals[n - 1];
      size_t chosen = 0;

      for (size_t k = 0; k < n - 1; k++)
        chosen += totals[k] <= point;
      shares[chosen]++;
    }
}
