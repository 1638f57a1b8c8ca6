#include "io/bytes/parse-number.h"

#include "io/bytes/fast-float.h"

#define MINUS_SIGN "\u2212"
#define MAX_GROUPED_BYTES 64

/* Returns: the length of @prefix if the text starts with it, else 0. */
static size_t
match (const char *start, const char *end, const char *prefix)
{
  const size_t length = strlen (prefix);

  return (size_t) (end - start) >= length && memcmp (start, prefix, length) == 0 ? length : 0;
}

static size_t
match_thousands_mark (const char *start, const char *end, PltNotation notation)
{
  static const char *const marks[] = { " ", "\u00a0", "\u2009", "\u202f", "'", "\u2019" };
  size_t length = 0;

  if (notation.marks_thousands)
    length = match (start, end, notation.decimal_mark == '.' ? "," : ".");
  for (size_t i = 0; i < G_N_ELEMENTS (marks) && length == 0; i++)
    length = match (start, end, marks[i]);
  return length;
}

static size_t
count_digits (const char *start, const char *end)
{
  const char *at = start;

  while (at < end && g_ascii_isdigit (*at))
    at++;
  return at - start;
}

static bool
parse_plain (const char *start, const char *end, PltNotation notation, double *value)
{
  return plt_scan_double (start, end, notation.decimal_mark, value) == end && end[-1] != ',';
}

/* Only strict groups of three count, so that 1,23 and 0,123 are never taken for thousands. */
static bool
parse_grouped (const char *start, const char *end, PltNotation notation, double *value)
{
  char plain[MAX_GROUPED_BYTES];
  const size_t n_leading = count_digits (start, end);
  const char *at = start + n_leading;

  if (n_leading == 0 || n_leading > 3 || *start == '0' || end - start > MAX_GROUPED_BYTES)
    return false;

  char *out = mempcpy (plain, start, n_leading);
  for (size_t mark; (mark = match_thousands_mark (at, end, notation)) > 0; at += mark + 3)
    {
      if (count_digits (at + mark, end) != 3)
        return false;
      out = mempcpy (out, at + mark, 3);
    }
  return parse_plain (plain, mempcpy (out, at, end - at), notation, value);
}

bool
plt_parse_number (const char *start, const char *end, PltNotation notation, double *value)
{
  const size_t minus = match (start, end, "-") + match (start, end, MINUS_SIGN);
  const char *digits = start + minus + match (start, end, "+");

  if (digits == end || *digits == '-'
      || !(parse_plain (digits, end, notation, value)
           || parse_grouped (digits, end, notation, value)))
    return false;
  if (minus > 0)
    *value = -*value;
  return true;
}

bool
plt_parse_any_number (const char *start, const char *end, double *value)
{
  return plt_parse_number (start, end, (PltNotation){ '.', true }, value)
         || plt_parse_number (start, end, (PltNotation){ ',', true }, value);
}

bool
plt_means_missing (const char *start, const char *end)
{
  static const char *const markers[] = { "", "NA", "N/A", "#N/A", "<NA>", "NULL", "None" };
  const size_t length = end - start;

  for (size_t i = 0; i < G_N_ELEMENTS (markers); i++)
    if (strlen (markers[i]) == length && g_ascii_strncasecmp (start, markers[i], length) == 0)
      return true;
  return false;
}
