#include "base/format.h"

#include "base/shortest.h"

#include <float.h>
#include <glib/gi18n.h>
#include <math.h>

#define MINUS "−"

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

PltNumberText
plt_format_rounded (double value, int32_t digits)
{
  if (!isfinite (value))
    return literal (isnan (value) ? "–" : value > 0 ? "∞" : MINUS "∞");

  /* The exponent is read after rounding, which may have raised it. */
  PltNumberText size = convert (fabs (value), digits - 1, 'e');
  char *mark = strchr (size.text, 'e');
  const int32_t exponent = (int32_t) g_ascii_strtoll (mark + 1, NULL, 10);
  const char *sign = value < 0 ? MINUS : "";
  PltNumberText number;

  if (exponent < -4 || exponent >= 9)
    {
      *mark = '\0';
      g_snprintf (number.text, sizeof number.text, "%s%se%s%d", sign, size.text,
                  exponent < 0 ? MINUS : "", ABS (exponent));
      return number;
    }

  const int32_t decimals = value == rint (value) ? 0 : MAX (digits - 1 - exponent, 0);
  g_snprintf (number.text, sizeof number.text, "%s%s", sign,
              convert (fabs (value), decimals, 'f').text);
  return number;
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
