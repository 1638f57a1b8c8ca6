#include "io/roles/times.h"

#include "io/bytes/name-words.h"
#include "io/roles/values.h"

#include <math.h>

#define HOUR 3600.0
#define DAY (24 * HOUR)
#define MIN_CLOCK_ROWS 8

/* An episode may well have 256 steps, so a narrow counter overflows only if it began midway. */
#define NARROW_OVERFLOW 256
#define WIDE_OVERFLOW 65536

enum
{
  DAYS = 1,
  DATE_FIRST,
  DATE_SECOND,
  DATE_THIRD,
  HOURS,
  MINUTES,
  SECONDS,
  HALF_OF_DAY
};

static const GRegex *
time_pattern (void)
{
  static GRegex *pattern;

  if (g_once_init_enter (&pattern))
    g_once_init_leave (
        &pattern, g_regex_new ("^(?:(\\d{1,6}) days?,? ?"
                               "|(\\d{1,4})[-/.](\\d{1,2})[-/.](\\d{1,4})[ T_]?)?"
                               "(?:(\\d{1,6}):(\\d\\d)(?::(\\d\\d(?:[.,]\\d+)?))?(?: ?([AP])M)?)?$",
                               G_REGEX_OPTIMIZE, 0, NULL));
  return pattern;
}

/* Returns: NaN if that part of the pattern is absent. */
static double
fetch_number (const GMatchInfo *match, int32_t part)
{
  g_autofree char *text = g_match_info_fetch (match, part);

  return text != NULL && *text != '\0' ? g_ascii_strtod (g_strdelimit (text, ",", '.'), NULL) : NAN;
}

static double
parse_iso_time (const char *text)
{
  g_autoptr (GTimeZone) utc = g_time_zone_new_utc ();
  g_autoptr (GDateTime) date = g_date_time_new_from_iso8601 (text, utc);

  return date != NULL
             ? (double) g_date_time_to_unix (date) + g_date_time_get_microsecond (date) / 1e6
             : NAN;
}

static double
fetch_date (const GMatchInfo *match, bool is_day_first)
{
  const double first = fetch_number (match, DATE_FIRST);
  const double second = fetch_number (match, DATE_SECOND);
  const double third = fetch_number (match, DATE_THIRD);

  if (isnan (first))
    return DAY * fmax (fetch_number (match, DAYS), 0);

  const bool is_year_first = first > 31;
  const double year = is_year_first ? first : third;
  const double month = is_year_first || is_day_first ? second : first;
  const double day = is_year_first ? third : is_day_first ? first : second;
  g_autoptr (GDateTime) date = g_date_time_new_utc ((int32_t) (year < 100 ? 2000 + year : year),
                                                    (int32_t) month, (int32_t) day, 0, 0, 0);
  return date != NULL ? (double) g_date_time_to_unix (date) : NAN;
}

/* Returns: the seconds of a duration as Arrow's columns are spelt, such as “20 ms”; or NaN. */
static double
parse_duration (const char *text)
{
  static const char *const units[] = { " s", " ms", " us", " ns" };
  char *unit = NULL;
  const double count = g_ascii_strtod (text, &unit);

  for (size_t i = 0; i < G_N_ELEMENTS (units) && unit != text; i++)
    if (g_str_equal (unit, units[i]))
      return count / pow (1000, (double) i);
  return NAN;
}

/* Returns: seconds, since 1970 if there is a date; or NaN. */
static double
parse_time (const char *text, bool is_day_first)
{
  g_autoptr (GMatchInfo) match = NULL;
  const double plain = fmin (parse_iso_time (text), parse_duration (text));

  if (!isnan (plain) || *text == '\0' || !g_regex_match (time_pattern (), text, 0, &match))
    return plain;

  g_autofree char *half = g_match_info_fetch (match, HALF_OF_DAY);
  double hours = fmax (fetch_number (match, HOURS), 0);

  if (half != NULL && *half != '\0')
    hours = fmod (hours, 12) + (*half == 'P' ? 12 : 0);
  return fetch_date (match, is_day_first) + HOUR * hours
         + 60 * fmax (fetch_number (match, MINUTES), 0) + fmax (fetch_number (match, SECONDS), 0);
}

bool
plt_text_is_time (const char *text)
{
  return !isnan (parse_time (text, true)) || !isnan (parse_time (text, false));
}

bool
plt_values_start_like_clock (const double *values, size_t n)
{
  double seconds = values[0];

  while (seconds > 1e11 && seconds < 1e19)
    seconds /= 1000;
  return n >= MIN_CLOCK_ROWS && seconds > 0.9e9 && seconds < 4.1e9
         && fabs (values[n - 1] / values[0] - 1) < 0.1;
}

bool
plt_column_has_nanoseconds (const PltColumnViews *views, size_t column)
{
  const size_t n = views->n_rows;
  const double *seconds = views->columns[column].numbers;
  const double *nanoseconds =
      column + 1 < views->n_columns ? views->columns[column + 1].numbers : NULL;
  size_t n_rises = 0;

  if (seconds == NULL || nanoseconds == NULL || !plt_values_are_whole (seconds, n)
      || !plt_values_are_whole (nanoseconds, n)
      || !plt_values_lie_within (nanoseconds, n, 0, 1e9 - 1))
    return false;

  const PltNameWords name = plt_name_words (views->columns[column + 1].name);
  if (!plt_words_end_with (&name, "nsec|nsecs|nanosec|nanoseconds")
      && (*name.text != '\0' || !plt_values_start_like_clock (seconds, n)
          || plt_values_lie_within (nanoseconds, n, 0, 1e7)))
    return false;
  for (size_t row = 1; row < n; row++)
    n_rises += seconds[row] - seconds[row - 1] > 1e-9 * (nanoseconds[row - 1] - nanoseconds[row]);
  return 4 * n_rises >= 3 * (n - 1) && n_rises > 0;
}

/* Returns: how far the times lie apart; infinity if a cell is none. */
static double
parse_cells (const PltColumnViews *views, size_t column, bool is_day_first, double *times)
{
  double least = INFINITY, most = -INFINITY;
  size_t n_failed = 0;

  for (size_t row = 0; row < views->n_rows; row++)
    if (isnan (views->columns[column].numbers[row]))
      {
        g_autofree char *text = plt_column_views_text (views, row, column);

        times[row] = parse_time (text, is_day_first);
        n_failed += isnan (times[row]);
        least = fmin (least, times[row]);
        most = fmax (most, times[row]);
      }
  return n_failed > views->columns[column].n_missing ? INFINITY : most - least;
}

/* Of 01/02 and 02/02, the reading that makes the shorter recording is the one that was meant. */
static void
parse_column (const PltColumnViews *views, size_t column, double *times)
{
  const double span = parse_cells (views, column, true, times);

  if (span > DAY && parse_cells (views, column, false, times) > span)
    parse_cells (views, column, true, times);
}

/* Returns: what the clock or counter lost between two rows by running over, or 0. */
static double
find_overflow (double first, double last, double next, bool is_text)
{
  int exponent = 0;

  if (is_text)
    return last > DAY - HOUR && last < DAY && next < HOUR && first > HOUR ? DAY : 0;
  return next == 0 && frexp (last + 1, &exponent) == 0.5
                 && last + 1 >= (first > 1 ? NARROW_OVERFLOW : WIDE_OVERFLOW)
             ? last + 1
             : 0;
}

double *
plt_column_times (const PltColumnViews *views, size_t column)
{
  const size_t n = views->n_rows;
  const bool is_text = views->columns[column].n_words > 0;
  const bool has_nanoseconds = plt_column_has_nanoseconds (views, column);
  double *times = g_memdup2 (views->columns[column].numbers, n * sizeof (double));
  double lost = 0, last = NAN;

  if (is_text)
    parse_column (views, column, times);
  for (size_t row = 0; row < n; row++)
    {
      const double time = times[row];

      lost += find_overflow (times[0], last, time, is_text);
      last = time;
      times[row] += has_nanoseconds ? 1e-9 * views->columns[column + 1].numbers[row] : lost;
    }
  return times;
}
