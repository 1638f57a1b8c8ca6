#include "figures/run-words.h"

#include "base/format.h"
#include "base/message.h"

#include <glib/gi18n.h>
#include <math.h>

#define METRIC_DIGITS 4
#define ERROR_DIGITS 2  /* Of an error in percent, as in the verdict beside it. */
#define GIVEN_DIGITS 12 /* All that a user types, but not the noise of multiplying by 100. */
#define CHOSEN_DIGITS 4

char *
plt_word_date (const PltRecord *record)
{
  g_autoptr (GDateTime) now = g_date_time_new_now_local ();
  g_autoptr (GDateTime) then =
      g_date_time_new_from_unix_local (record->created_us / G_USEC_PER_SEC);

  if (then == NULL)
    return g_strdup ("");
  if (g_date_time_get_year (then) != g_date_time_get_year (now))
    return g_date_time_format (then, _ ("%-d %b %Y"));
  if (g_date_time_get_day_of_year (then) != g_date_time_get_day_of_year (now))
    return g_date_time_format (then, _ ("%-d %b"));
  return g_date_time_format (then, _ ("%H:%M"));
}

char *
plt_word_full_date (const PltRecord *record)
{
  g_autoptr (GDateTime) then =
      g_date_time_new_from_unix_local (record->created_us / G_USEC_PER_SEC);

  return then != NULL ? g_date_time_format (then, "%F %R") : g_strdup ("");
}

static bool
ended_with_warnings (const PltRecord *record)
{
  return record->status == PLT_STATUS_FINISHED && record->has_warnings;
}

char *
plt_word_state (const PltRecord *record)
{
  const PltProgress *progress = &record->progress;

  if (record->status == PLT_STATUS_RUNNING && progress->is_following)
    return g_strdup (_ ("Following"));
  if (record->status == PLT_STATUS_RUNNING && progress->total > 0)
    return g_strdup_printf (_ ("%d %%"), (int32_t) (100 * progress->done / progress->total));
  return g_strdup (ended_with_warnings (record) ? _ ("Warning")
                                                : plt_status_label (record->status));
}

const char *
plt_state_css_class (const PltRecord *record)
{
  if (record->status == PLT_STATUS_RUNNING)
    return "accent";
  if (record->status == PLT_STATUS_FAILED)
    return "error";
  if (record->status == PLT_STATUS_INTERRUPTED || ended_with_warnings (record))
    return "warning";
  return "dim-label";
}

char *
plt_word_numbered_name (const PltRecord *record)
{
  return g_strdup_printf (_ ("%jd. %s"), (intmax_t) record->id, record->name);
}

char *
plt_word_tags (const PltRecord *record)
{
  return record->tags != NULL && record->tags[0] != NULL ? g_strjoinv (", ", record->tags) : NULL;
}

char *
plt_word_time (const PltRecord *record)
{
  return record->total_seconds > 0 ? g_strdup (plt_format_duration (record->total_seconds).text)
                                   : NULL;
}

bool
plt_any_has_metric (const GPtrArray *records, const PltMetric *metric)
{
  for (guint i = 0; i < records->len; i++)
    if (!isnan (plt_record_metric (records->pdata[i], metric->key)))
      return true;
  return false;
}

char *
plt_word_metric (const PltRecord *record, const PltMetric *metric)
{
  return plt_word_metric_value (metric, plt_record_metric (record, metric->key));
}

char *
plt_word_metric_value (const PltMetric *metric, double value)
{
  const int32_t digits = g_strcmp0 (metric->unit, "%") == 0 ? ERROR_DIGITS : METRIC_DIGITS;

  return g_strjoin ("\u00a0", plt_format_quantity (metric->quantity, value, digits).text,
                    isnan (value) ? NULL : metric->unit, NULL);
}

/* A seed is a name rather than an amount. */
static char *
word_value (const PltParam *param, const char *text, int32_t digits)
{
  char *end = NULL;
  const double number = g_ascii_strtod (text, &end);

  if (param->type == PLT_PARAM_SWITCH)
    return g_strdup (g_str_equal (text, "true") ? _ ("On") : _ ("Off"));
  for (const PltChoice *choice = param->choices; choice != NULL && choice->key != NULL; choice++)
    if (g_str_equal (choice->key, text))
      return g_strdup (_ (choice->label));
  if (!(param->min < param->max) || *end != '\0' || g_str_equal (param->key, "seed"))
    return plt_param_on_one_line (param, text);
  if (param->is_share)
    return g_strdup_printf (_ ("%s\u00a0%%"), plt_format_brief (100 * number, digits).text);
  return g_strdup (param->type == PLT_PARAM_INT ? plt_format_whole (number).text
                                                : plt_format_brief (number, digits).text);
}

char *
plt_word_value (const PltParam *param, const char *text)
{
  return word_value (param, text, GIVEN_DIGITS);
}

char *
plt_word_automatic (const PltParam *param, const char *chosen)
{
  if (chosen == NULL)
    return g_strdup (_ ("automatic"));

  g_autofree char *value = word_value (param, chosen, CHOSEN_DIGITS);
  return g_strdup_printf (_ ("automatic: %s"), value);
}

char *
plt_word_param (const PltParams *params, const PltParam *param)
{
  const char *text = plt_params_text (params, param->key);

  if (text == NULL || *text == '\0' || !plt_params_applies (params, param))
    return NULL;
  return word_value (param, text,
                     plt_params_is_given (params, param->key) ? GIVEN_DIGITS : CHOSEN_DIGITS);
}

char *
plt_word_setting (const PltRecord *record, const PltParam *param)
{
  g_autoptr (PltParams) asked = plt_params_copy_given (record->params);
  const char *text = plt_params_text (record->params, param->key);

  if (text == NULL || !plt_params_applies (record->params, param))
    return NULL;
  if (g_strcmp0 (text, plt_params_text (asked, param->key)) != 0)
    return plt_word_automatic (param, text);
  if (param->type != PLT_PARAM_CHOICE || !g_str_equal (text, "auto"))
    return plt_word_param (record->params, param);
  return g_str_equal (param->key, "device") ? plt_word_automatic (param, record->device) : NULL;
}

static gboolean
append_label (const GMatchInfo *match, GString *text, void *params)
{
  g_autofree char *flag = g_match_info_fetch (match, 0);
  const PltParam *param = plt_params_find (params, flag + strlen ("--"));

  if (param != NULL)
    g_string_append_printf (text, _ ("“%s”"), _ (param->label));
  else
    g_string_append (text, flag);
  return FALSE;
}

/* Runs that were stored by release 0.1.0 name parameters by bare flags. */
static char *
word_stored (const PltRecord *record, const char *text)
{
  if (text == NULL)
    return NULL;

  g_autoptr (GRegex) flags = g_regex_new ("(?<= )--[a-z][a-z0-9-]*", 0, 0, NULL);
  g_autofree char *valid = g_utf8_make_valid (text, -1);
  g_autofree char *labelled = plt_message_with_labels (valid, record->params);
  return g_regex_replace_eval (flags, labelled, -1, 0, 0, append_label, record->params, NULL);
}

static char *
join_lines (const GPtrArray *sentences)
{
  GString *lines = g_string_new (NULL);

  for (guint i = 0; sentences != NULL && i < sentences->len; i++)
    g_string_append_printf (lines, "%s%s", i > 0 ? "\n" : "", (char *) sentences->pdata[i]);
  return g_string_free (lines, lines->len == 0);
}

char *
plt_word_verdict (const PltRecord *record)
{
  return word_stored (record, record->verdict);
}

char *
plt_word_notices (const PltRecord *record)
{
  g_autofree char *lines = join_lines (record->notices);

  return word_stored (record, lines);
}

char *
plt_word_messages (const GPtrArray *messages, const PltParams *params)
{
  g_autofree char *lines = join_lines (messages);

  return plt_message_with_labels (lines, params);
}
