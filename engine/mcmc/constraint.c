#include "mcmc/constraint.h"

/* Numbers beyond these powers of ten have one taken out. */
#define LEAST_PLAIN_POWER (-3)
#define GREATEST_PLAIN_POWER 5
#define MOST_DIGITS 15
#define DIGITS_OF_CONSTANT 4

typedef struct
{
  int32_t power; /* Taken out of every number. */
  int32_t last;  /* The power of ten of the last digit. */
} Digits;

static int32_t
power_of (double value)
{
  return isnormal (value) ? (int32_t) floor (log10 (fabs (value))) : 0;
}

/* For numbers up to @size, with two digits of @error. */
static Digits
choose_digits (double size, double error)
{
  const int32_t power = power_of (size);
  const bool is_plain = power >= LEAST_PLAIN_POWER && power <= GREATEST_PLAIN_POWER;

  /* An error that rounds up to 0.100 has only two digits too. */
  return (Digits){ is_plain ? 0 : power, MAX (power_of (1.005 * error) - 1, power - MOST_DIGITS) };
}

static PltNumberText
write_number (double value, Digits digits)
{
  const double unit = pow (10, digits.last - digits.power);
  const double rounded = round (value / pow (10, digits.power) / unit) * unit;
  PltNumberText number;
  char format[16];

  g_snprintf (format, sizeof format, "%%.%df", MAX (digits.power - digits.last, 0));
  g_ascii_formatd (number.text, sizeof number.text, format, rounded + 0.0); /* Never -0. */
  return number;
}

/* Takes @tex. */
static char *
add_power (char *tex, Digits digits, bool needs_brackets)
{
  if (digits.power == 0)
    return tex;

  g_autofree char *bare = tex;
  return g_strdup_printf (needs_brackets ? "(%s)\\times 10^{%d}" : "%s\\times 10^{%d}", bare,
                          digits.power);
}

static char *
write_one (const char *relation, double value, double error)
{
  const Digits digits = choose_digits (value, error);

  return add_power (g_strconcat (relation, write_number (value, digits).text, NULL), digits, false);
}

static char *
write_errors (PltInterval ends, double median)
{
  const double above = ends.high - median, below = median - ends.low;
  const Digits digits = choose_digits (fmax (fabs (ends.low), fabs (ends.high)),
                                       fmax (fmin (above, below), fmax (above, below) / 100));
  const PltNumberText up = write_number (above, digits), down = write_number (below, digits);
  const PltNumberText centre = write_number (median, digits);

  if (above < 0 || below < 0)
    {
      const Digits own =
          choose_digits (fmax (fabs (ends.low), fabs (ends.high)), (ends.high - ends.low) / 2);

      return add_power (g_strdup_printf ("[%s, %s]", write_number (ends.low, own).text,
                                         write_number (ends.high, own).text),
                        own, false);
    }
  return add_power (g_str_equal (up.text, down.text)
                        ? g_strdup_printf ("%s\\pm %s", centre.text, up.text)
                        : g_strdup_printf ("%s^{+%s}_{-%s}", centre.text, up.text, down.text),
                    digits, true);
}

char *
plt_constraint_to_tex (PltCredibleInterval interval, double median)
{
  const PltInterval ends = interval.ends;
  const double width = ends.high - ends.low;

  if (!isfinite (width) || interval.kind == PLT_INTERVAL_UNCONSTRAINED)
    return NULL;
  if (interval.kind == PLT_INTERVAL_UPPER_LIMIT)
    return write_one ("<", ends.high, width / 10);
  if (interval.kind == PLT_INTERVAL_LOWER_LIMIT)
    return write_one (">", ends.low, width / 10);
  if (width == 0)
    return write_one ("", ends.low,
                      ends.low == round (ends.low) && fabs (ends.low) < 1e6
                          ? 10
                          : ends.low * pow (10, 2 - DIGITS_OF_CONSTANT));
  return write_errors (ends, median);
}
