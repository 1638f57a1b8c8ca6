#include "base/format.h"

#include "support/test.h"

#include <float.h>
#include <math.h>

static void
assert_text_of_printf (double value)
{
  const char *const formats[] = { "%.15g", "%.16g", "%.17g" };
  char want[G_ASCII_DTOSTR_BUF_SIZE];

  for (size_t i = 0; i < G_N_ELEMENTS (formats); i++)
    if (g_ascii_strtod (g_ascii_formatd (want, sizeof want, formats[i], value), NULL) == value)
      break;

  const PltNumberText got = plt_format_exact (value);
  ck_assert_str_eq (got.text, want);
}

START_TEST (exact_numbers_keep_the_text_that_releases_exported)
{
  const double awkward[] = { 0, -0.0, 0.1, 1e23, 0x1p50 + 0.25, DBL_MAX };
  g_autoptr (GRand) random = g_rand_new_with_seed (1);

  for (size_t i = 0; i < G_N_ELEMENTS (awkward); i++)
    assert_text_of_printf (awkward[i]);
  for (int32_t power = -1074; power <= 1023; power++)
    {
      assert_text_of_printf (ldexp (1, power));
      assert_text_of_printf (ldexp (g_rand_double_range (random, -1, 1), power));
    }
  for (int32_t power = -20; power <= 20; power++)
    {
      assert_text_of_printf (pow (10, power));
      assert_text_of_printf (nextafter (pow (10, power), 0));
      assert_text_of_printf (-nextafter (pow (10, power), INFINITY));
    }
}
END_TEST

START_TEST (rounded_numbers_read_well)
{
  const struct
  {
    PltNumberText got;
    const char *want;
  } cases[] = {
    { plt_format_rounded (-0.041237, 3), "−0.0412" },
    { plt_format_rounded (9.996, 3), "10.0" },
    { plt_format_rounded (123456, 3), "123,456" },
    { plt_format_rounded (1.5e-7, 2), "1.5×10⁻⁷" },
    { plt_format_rounded (1, 3), "1" },
    { plt_format_significant (1, 3), "1.00" },
    { plt_format_significant (0.99996, 3), "1.00" },
    { plt_format_significant (127, 4), "127.0" },
    { plt_format_significant (-1234.56, 5), "−1,234.6" },
    { plt_format_significant (2.0704e10, 4), "2.070×10¹⁰" },
    { plt_format_significant (-1.25e-300, 3), "−1.25×10⁻³⁰⁰" },
    { plt_format_count (999), "999" },
    { plt_format_count (65006387), "65,006,387" },
    { plt_format_count (UINT64_MAX), "18,446,744,073,709,551,615" },
    { plt_format_whole (399.9), "399" },
    { plt_format_whole (2e10), "20,000,000,000" },
    { plt_format_whole (1e300), "1.00×10³⁰⁰" },
    { plt_format_whole (NAN), "–" },
    { plt_format_fixed (-0.0004, 3), "0.000" },
    { plt_format_brief (0.0020000001, 4), "0.002" },
    { plt_format_brief (1000, 4), "1,000" },
    { plt_format_brief (1e-8, 4), "1×10⁻⁸" },
    { plt_format_percent (0.3), "30\u00a0%" },
    { plt_format_percent (0.2368), "23.7\u00a0%" },
    { plt_format_quantity (PLT_QUANTITY_NEAR_ONE, 1, 6), "1.000" },
    { plt_format_quantity (PLT_QUANTITY_COUNT, 13.4, 4), "13" },
    { plt_format_quantity (PLT_QUANTITY_TRUTH, 0, 4), "No" },
    { plt_format_rounded (-0.0, 3), "0" },
    { plt_format_rounded (NAN, 3), "–" },
    { plt_format_duration (0.314), "0.31 s" },
    { plt_format_duration (59.7), "1 min 0 s" },
    { plt_format_duration (7800), "2 h 10 min" },
  };

  for (size_t i = 0; i < G_N_ELEMENTS (cases); i++)
    ck_assert_str_eq (cases[i].got.text, cases[i].want);
}
END_TEST

void
plt_test_register (void)
{
  plt_test_add (exact_numbers_keep_the_text_that_releases_exported, 1);
  plt_test_add (rounded_numbers_read_well, 1);
}
