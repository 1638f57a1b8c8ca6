/* The comparison that the other suites rely on. */
#include "support/test.h"

#include <math.h>

static const struct
{
  double got[2], want[2], noise;
  size_t n_close;
} cases[] = {
  { { 1e6 + 0.5, 1.0001e-3 }, { 1e6, 1e-3 }, 0, 2 },
  { { 1e6 + 2, 1e-3 }, { 1e6, 1e-3 }, 0, 0 },
  { { 1e6, 2e-3 }, { 1e6, 1e-3 }, 0, 1 },
  { { 1e6, 2e-3 }, { 1e6, 1e-3 }, 1e-2, 2 },
  { { 1e6, 2 }, { 1e6, 1e-3 }, 10, 1 },
  { { 1, 5 }, { 1, INFINITY }, 0, 1 },
  { { 1, INFINITY }, { 1, INFINITY }, 0, 1 },
  { { 7, 5 }, { 1, INFINITY }, 0, 0 },
  { { 1, NAN }, { 1, 2 }, 0, 1 },
  { { 1, NAN }, { 1, NAN }, 0, 1 },
  { { 0, 1e-300 }, { 0, 0 }, 0, 1 },
};

START_TEST (small_and_infinite_entries_are_judged)
{
  ck_assert_uint_eq (plt_count_close (cases[_i].got, cases[_i].want, 2, 1e-6, cases[_i].noise),
                     cases[_i].n_close);
}
END_TEST

void
plt_test_register (void)
{
  plt_test_add (small_and_infinite_entries_are_judged, G_N_ELEMENTS (cases));
}
