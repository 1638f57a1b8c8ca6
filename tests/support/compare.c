#include "base/message.h"
#include "test.h"

#include <math.h>

void
plt_assert_close (const char *what, const double *got, const double *want, size_t n,
                  double tolerance)
{
  double largest = 0;

  ck_assert_msg (n > 0, "%s: nothing to compare", what);
  for (size_t i = 0; i < n; i++)
    largest = fmax (largest, fabs (want[i]));
  for (size_t i = 0; i < n; i++)
    if (!(fabs (got[i] - want[i]) <= tolerance * largest))
      ck_abort_msg ("%s[%zu]: got %.17g, want %.17g; off by %.3g of the largest, over %g", what, i,
                    got[i], want[i], fabs (got[i] - want[i]) / largest, tolerance);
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
