#include "io/roles/weights.h"

#include "io/bytes/name-words.h"
#include "io/roles/names.h"
#include "io/roles/values.h"

#include <math.h>

/* Of weights that were written with few digits. */
#define TOLERANCE 1e-5

/* Nested and importance weights span this ratio and more. */
#define MIN_RANGE 1e12

/* No model would call a variable .log_weight or importance_weight. */
static bool
names_only_weights (const char *name)
{
  return name[0] == '.' || !plt_name_is (name, "weight|weights|log weight|log weights|ln weight");
}

static bool
is_near (double value, double target)
{
  return fabs (value / target - 1) < TOLERANCE;
}

bool
plt_are_surely_weights (const char *name, const double *values, size_t n_values)
{
  const bool are_logs = plt_names_log_weights (name);
  double least = INFINITY, most = -INFINITY, sum = 0;

  for (size_t i = 0; i < n_values; i++)
    {
      least = fmin (least, values[i]);
      most = fmax (most, values[i]);
      sum += are_logs ? exp (values[i]) : values[i];
    }

  const bool are_counts = !are_logs && least <= 1 && plt_values_are_whole (values, n_values);
  const bool are_scaled = is_near (sum, 1) || most == (are_logs ? 0 : 1)
                          || fabs (sum - (double) n_values) < TOLERANCE * sqrt ((double) n_values);
  const bool are_spread = are_logs ? most - least > log (MIN_RANGE) : most > MIN_RANGE * least;

  return names_only_weights (name) || are_counts || are_scaled || are_spread || least == most;
}
