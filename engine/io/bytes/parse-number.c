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

/* Fortran marks the exponent of a double with D. Without a point or a sign, 2D5 is a name. */
static bool
parse_fortran (const char *start, const char *end, PltNotation notation, double *value)
{
  char plain[MAX_GROUPED_BYTES];
  const size_t length = end - start;

  if (length >= sizeof plain || !(g_ascii_isdigit (*start) || *start == notation.decimal_mark))
    return false;
  *(char *) mempcpy (plain, start, length) = '\0';

  char *mark = strpbrk (plain, "Dd");
  if (mark == NULL || (mark[1] != '+' && mark[1] != '-' && strchr (plain, '.') == NULL))
    return false;
  *mark = 'e';
  return parse_plain (plain, plain + length, notation, value);
}

static bool
is_word (const char *start, const char *end, const char *word)
{
  return strlen (word) == (size_t) (end - start)
         && g_ascii_strncasecmp (start, word, end - start) == 0;
}

static bool
parse_digits (const char *start, const char *end, PltNotation notation, double *value)
{
  const size_t minus = match (start, end, "-") + match (start, end, MINUS_SIGN);
  const char *digits = start + minus + match (start, end, "+");

  if (digits == end || *digits == '-'
      || !(parse_plain (digits, end, notation, value)
           || parse_grouped (digits, end, notation, value)
           || parse_fortran (digits, end, notation, value)))
    return false;
  if (minus > 0)
    *value = -*value;
  return true;
}

bool
plt_parse_number (const char *start, const char *end, PltNotation notation, double *value)
{
  if (!is_word (start, end, "true") && !is_word (start, end, "false"))
    return parse_digits (start, end, notation, value);
  *value = is_word (start, end, "true");
  return true;
}

bool
plt_parse_any_number (const char *start, const char *end, double *value)
{
  return parse_digits (start, end, (PltNotation){ '.', true }, value)
         || parse_digits (start, end, (PltNotation){ ',', true }, value);
}

bool
plt_means_missing (const char *start, const char *end)
{
  static const char *const markers[] = { "", "NA", "N/A", "#N/A", "<NA>", "NULL", "None" };

  for (size_t i = 0; i < G_N_ELEMENTS (markers); i++)
    if (is_word (start, end, markers[i]))
      return true;
  return false;
}
