#include "io/workbook/dates.h"

#include <math.h>
#include <string.h>

#define MS_IN_A_DAY INT64_C (86400000)
#define DAYS_TO_YEAR_10000 2958466

/* Spreadsheets count a 29 February 1900, which never was. */
#define FALSE_LEAP_DAY 60

PltCellDisplay
plt_display_of_builtin_format (int64_t id)
{
  if ((id >= 18 && id <= 21) || (id >= 45 && id <= 47) || id == 32 || id == 33)
    return PLT_SHOWS_TIME;

  /* Those from 27 on are East Asian and Thai. */
  const bool is_date = (id >= 14 && id <= 22) || (id >= 27 && id <= 36) || (id >= 50 && id <= 58)
                       || (id >= 71 && id <= 81);
  return is_date ? PLT_SHOWS_DATE : PLT_SHOWS_NUMBER;
}

PltCellDisplay
plt_display_of_format (const char *code)
{
  bool has_day = false, has_time = false, has_month_or_minute = false;

  for (const char *at = code; *at != '\0' && *at != ';'; at++)
    {
      const char letter = g_ascii_tolower (*at);

      if (letter == '[' && at[1 + strspn (at + 1, "hHmMsS")] == ']')
        has_time = true;
      if (letter == '"' || letter == '[')
        at = strchr (at + 1, letter == '[' ? ']' : '"') ?: at;
      else if (strchr ("\\_*", letter) != NULL && at[1] != '\0')
        at++;
      has_day |= letter == 'y' || letter == 'd';
      has_time |= letter == 'h' || letter == 's';
      has_month_or_minute |= letter == 'm';
    }
  if (has_time && !has_day)
    return PLT_SHOWS_TIME;
  return has_day || has_month_or_minute ? PLT_SHOWS_DATE : PLT_SHOWS_NUMBER;
}

static void
append_date (GString *text, int64_t day, bool counts_from_1904)
{
  GDate date;

  g_date_clear (&date, 1);
  if (counts_from_1904)
    g_date_set_dmy (&date, 1, G_DATE_JANUARY, 1904);
  else
    g_date_set_dmy (&date, day < FALSE_LEAP_DAY ? 31 : 30, G_DATE_DECEMBER, 1899);
  g_date_add_days (&date, (guint) day);
  g_string_append_printf (text, "%04d-%02d-%02d", g_date_get_year (&date), g_date_get_month (&date),
                          g_date_get_day (&date));
}

static void
append_time (GString *text, int64_t ms)
{
  g_string_append_printf (text, "%02jd:%02jd:%02jd", (intmax_t) ms / 3600000,
                          (intmax_t) ms / 60000 % 60, (intmax_t) ms / 1000 % 60);
  if (ms % 1000 != 0)
    g_string_append_printf (text, ".%03jd", (intmax_t) ms % 1000);
}

bool
plt_format_days (GString *text, double days, PltCellDisplay display, bool counts_from_1904)
{
  if (!(days >= 0 && days < DAYS_TO_YEAR_10000))
    return false;

  const int64_t ms = llround (days * MS_IN_A_DAY);
  g_string_truncate (text, 0);
  if (display == PLT_SHOWS_TIME)
    {
      append_time (text, ms);
      return true;
    }
  append_date (text, ms / MS_IN_A_DAY, counts_from_1904);
  if (ms % MS_IN_A_DAY != 0)
    append_time (g_string_append_c (text, ' '), ms % MS_IN_A_DAY);
  return true;
}
