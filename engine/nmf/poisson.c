#include "nmf/poisson.h"

#define LEAST_FOR_REJECTION 10

static double
invert_distribution (double mean, double chance)
{
  double count = 0, term = exp (-mean);

  while (chance > term && term > 0)
    {
      chance -= term;
      count++;
      term *= mean / count;
    }
  return count;
}

/* Hörmann's transformed rejection, PTRS (Insurance: Mathematics and Economics 12:39, 1993). The
 * constants and the letters are the paper's. */
static double
draw_by_rejection (PltRandom random, uint64_t *index, double mean)
{
  const double b = 0.931 + 2.53 * sqrt (mean), a = -0.059 + 0.02483 * b;

  for (;;)
    {
      const PltUniformPair pair = plt_random_pair (random, (*index)++);
      const double u = pair.first - 0.5, v = pair.second, u_s = 0.5 - fabs (u);
      const double count = floor ((2 * a / u_s + b) * u + mean + 0.43);
      int sign;

      if (u_s >= 0.07 && v <= 0.9277 - 3.6224 / (b - 2))
        return count;
      if (count >= 0 && (u_s >= 0.013 || v <= u_s)
          && log (v * (1.1239 + 1.1328 / (b - 3.4)) / (a / (u_s * u_s) + b))
                 <= count * log (mean) - mean - lgamma_r (count + 1, &sign))
        return count;
    }
}

double
plt_draw_poisson (PltRandom random, uint64_t *index, double mean)
{
  return mean < LEAST_FOR_REJECTION
             ? invert_distribution (mean, plt_random_uniform (random, (*index)++))
             : draw_by_rejection (random, index, mean);
}
