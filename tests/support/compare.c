#include "base/message.h"
#include "test.h"

#include <math.h>

static int
compare_sizes (const void *a, const void *b)
{
  return (*(const double *) a > *(const double *) b) - (*(const double *) a < *(const double *) b);
}

size_t
plt_count_close (const double *got, const double *want, size_t n, double tolerance, double noise)
{
  g_autofree double *sizes = g_new0 (double, n + 1);
  size_t n_sizes = 0, i = 0;

  for (size_t k = 0; k < n; k++)
    if (isfinite (want[k]) && want[k] != 0)
      sizes[n_sizes++] = fabs (want[k]);
  qsort (sizes, n_sizes, sizeof *sizes, compare_sizes);

  const size_t last = MAX (n_sizes, 1) - 1;
  const double largest = sizes[last], quartile = sizes[last / 4];

  for (; i < n && isfinite (want[i]); i++)
    {
      const double own_bound = fmax (sqrt (tolerance) * fmax (fabs (want[i]), quartile), noise);

      if (!(fabs (got[i] - want[i]) <= fmin (tolerance * largest, own_bound)))
        break;
    }
  return i;
}

void
plt_assert_close_above (const char *what, const double *got, const double *want, size_t n,
                        double tolerance, double noise)
{
  const size_t i = plt_count_close (got, want, n, tolerance, noise);

  ck_assert_msg (n > 0, "%s: nothing to compare", what);
  if (i < n)
    ck_abort_msg ("%s[%zu]: got %.17g, want %.17g, at a tolerance of %g", what, i, got[i], want[i],
                  tolerance);
}

void
plt_assert_close (const char *what, const double *got, const double *want, size_t n,
                  double tolerance)
{
  plt_assert_close_above (what, got, want, n, tolerance, 0);
}

void
plt_assert_no_error (const GError *error)
{
  if (error != NULL)
    ck_abort_msg ("%s", error->message);
}

void
plt_assert_contains (const char *message, const char *part)
{
  g_autofree char *text = plt_message_with_flags (message);

  ck_assert_ptr_nonnull (text);
  ck_assert_msg (strstr (text, part) != NULL, "\"%s\" is not in \"%.1500s\"", part, text);
}
