#include "base/format.h"

#include "base/shortest.h"

#include <float.h>
#include <glib/gi18n.h>
#include <math.h>

#define MINUS "−"
#define LEAST_FULL_EXPONENT (-4)
#define GREATEST_FULL_EXPONENT 8
#define LARGEST_FIXED 1e15
#define USUAL_DIGITS 3

static PltNumberText
literal (const char *text)
{
  PltNumberText number;

  g_strlcpy (number.text, text, sizeof number.text);
  return number;
}

static PltNumberText
convert (double value, int32_t precision, char conversion)
{
  PltNumberText number;
  char format[16];

  g_snprintf (format, sizeof format, "%%.%d%c", precision, conversion);
  g_ascii_formatd (number.text, sizeof number.text, format, value);
  return number;
}

static PltNumberText
search_for_digits (double value)
{
  for (int32_t digits = DBL_DIG; digits < DBL_DECIMAL_DIG; digits++)
    {
      const PltNumberText number = convert (value, digits, 'g');

      if (g_ascii_strtod (number.text, NULL) == value)
        return number;
    }
  return convert (value, DBL_DECIMAL_DIG, 'g');
}

PltNumberText
plt_format_exact (double value)
{
  const double size = fabs (value);
  int exponent;

  if (!isfinite (value))
    return literal (isnan (value) ? "nan" : value > 0 ? "inf" : "-inf");
  if (size == 0 || (size >= 1e-4 && size < 1e15))
    return plt_format_shortest (value, false);

  /* Only for these can %g differ from the shortest text: it gives a subnormal number or a power of
   * two more digits, and between 1e15 and 1e17 its notation depends on the digits. */
  if (size < DBL_MIN || frexp (size, &exponent) == 0.5 || (size >= 1e15 && size < 1e17))
    return search_for_digits (value);
  return plt_format_shortest (value, true);
}

static void
append (PltNumberText *number, const char *text)
{
  g_strlcat (number->text, text, sizeof number->text);
}

static PltNumberText
name_non_finite (double value)
{
  return literal (isnan (value) ? "–" : value > 0 ? "∞" : MINUS "∞");
}

/* @plain is unsigned, with or without decimals. What has been rounded to 0 gets no sign. */
static PltNumberText
group_thousands (const char *plain, bool is_negative)
{
  const size_t n_whole = strcspn (plain, ".");
  PltNumberText number = literal (is_negative && strpbrk (plain, "123456789") ? MINUS : "");

  for (size_t i = 0; i < n_whole; i++)
    {
      append (&number, i > 0 && (n_whole - i) % 3 == 0 ? "," : "");
      append (&number, (char[]){ plain[i], '\0' });
    }
  append (&number, plain + n_whole);
  return number;
}

static void
append_power_of_ten (PltNumberText *number, int32_t exponent)
{
  static const char *const raised[] = { "⁰", "¹", "²", "³", "⁴", "⁵", "⁶", "⁷", "⁸", "⁹" };
  const PltNumberText plain = convert (ABS (exponent), 0, 'f');

  append (number, exponent < 0 ? "×10⁻" : "×10");
  for (const char *digit = plain.text; *digit != '\0'; digit++)
    append (number, raised[*digit - '0']);
}

static void
drop_final_zeros (PltNumberText *number)
{
  char *end = number->text + strlen (number->text);

  if (strchr (number->text, '.') == NULL)
    return;
  while (end[-1] == '0')
    end--;
  end[end[-1] == '.' ? -1 : 0] = '\0';
}

static PltNumberText
round_to_digits (double value, int32_t digits, bool keeps_zeros)
{
  if (!isfinite (value))
    return name_non_finite (value);
  if (value == 0)
    return literal ("0");

  /* The exponent is read after rounding, which may have raised it. */
  PltNumberText size = convert (fabs (value), digits - 1, 'e');
  char *mark = strchr (size.text, 'e');
  const int32_t exponent = (int32_t) g_ascii_strtoll (mark + 1, NULL, 10);
  const bool is_in_full = exponent >= LEAST_FULL_EXPONENT && exponent <= GREATEST_FULL_EXPONENT;

  *mark = '\0';
  if (is_in_full)
    size = convert (fabs (value), MAX (digits - 1 - exponent, 0), 'f');
  if (!keeps_zeros)
    drop_final_zeros (&size);

  PltNumberText number = group_thousands (size.text, value < 0);
  if (!is_in_full)
    append_power_of_ten (&number, exponent);
  return number;
}

PltNumberText
plt_format_count (uint64_t count)
{
  PltNumberText plain;

  g_snprintf (plain.text, sizeof plain.text, "%" G_GUINT64_FORMAT, count);
  return group_thousands (plain.text, false);
}

PltNumberText
plt_format_whole (double value)
{
  return plt_format_fixed (trunc (value), 0);
}

PltNumberText
plt_format_significant (double value, int32_t digits)
{
  return round_to_digits (value, digits, true);
}

PltNumberText
plt_format_rounded (double value, int32_t digits)
{
  return round_to_digits (value, digits, value != rint (value));
}

PltNumberText
plt_format_fixed (double value, int32_t decimals)
{
  if (!(fabs (value) < LARGEST_FIXED))
    return plt_format_significant (value, USUAL_DIGITS);
  return group_thousands (convert (fabs (value), decimals, 'f').text, value < 0);
}

PltNumberText
plt_format_brief (double value, int32_t digits)
{
  return round_to_digits (value, digits, false);
}

PltNumberText
plt_format_percent (double share)
{
  PltNumberText number = plt_format_brief (100 * share, USUAL_DIGITS);

  append (&number, isnan (share) ? "" : "\u00a0%");
  return number;
}

PltNumberText
plt_format_quantity (PltQuantity quantity, double value, int32_t digits)
{
  if (quantity == PLT_QUANTITY_COUNT)
    return plt_format_whole (value);
  if (quantity == PLT_QUANTITY_SHARE)
    return plt_format_percent (value);
  if (quantity == PLT_QUANTITY_NEAR_ONE)
    return fabs (value) < 100 ? plt_format_fixed (value, 3)
                              : plt_format_significant (value, USUAL_DIGITS);
  if (quantity == PLT_QUANTITY_TRUTH && !isnan (value))
    return literal (value != 0 ? _ ("Yes") : _ ("No"));
  return plt_format_significant (value, digits);
}

PltNumberText
plt_format_duration (double seconds)
{
  const long whole = lround (seconds);
  PltNumberText number;

  if (whole < 60)
    g_snprintf (number.text, sizeof number.text, _ ("%s s"),
                seconds < 1 ? convert (seconds, 2, 'f').text
                            : plt_format_rounded (seconds, 2).text);
  else if (whole < 3600)
    g_snprintf (number.text, sizeof number.text, _ ("%ld min %ld s"), whole / 60, whole % 60);
  else
    g_snprintf (number.text, sizeof number.text, _ ("%ld h %ld min"), whole / 3600,
                whole / 60 % 60);
  return number;
}
