/* The facts of a run as text for people, in the window, in figures and in reports. Each plt_word_
 * function returns (transfer full) plain text. */
#pragma once

#include "run/run.h"

/* "14:02" today, "3 Mar" this year, else "3 Mar 2024". */
char *plt_word_date (const PltRecord *record);

/* "2025-03-03 14:02" */
char *plt_word_full_date (const PltRecord *record);

/* "34 %", "Finished" or "Warning". */
char *plt_word_state (const PltRecord *record);

/* "12. Digits", which tells apart runs of one name. */
char *plt_word_numbered_name (const PltRecord *record);

/* "draft, paper", or NULL if it has no tags. */
char *plt_word_tags (const PltRecord *record);

/* "3 min 5 s", or NULL before it has begun. */
char *plt_word_time (const PltRecord *record);

/* Whether there is a value to word in any of @records. */
bool plt_any_has_metric (const GPtrArray *records, const PltMetric *metric);

/* "0.412 %" */
char *plt_word_metric (const PltRecord *record, const PltMetric *metric);
char *plt_word_metric_value (const PltMetric *metric, double value);

/* @text, a value of @param: the label of a choice, "On", "2,000", "30 %", or as it was typed. */
char *plt_word_value (const PltParam *param, const char *text);

/* "automatic: 30 %", or "automatic" while @chosen is NULL. */
char *plt_word_automatic (const PltParam *param, const char *chosen);

/* The parameter's value, rounded unless the user gave it. NULL if it has none, or does not apply.
 */
char *plt_word_param (const PltParams *params, const PltParam *param);

/* As plt_word_param(), but says so if the run chose the value. NULL too for what was left to the
 * reading of the files, which records no choice. */
char *plt_word_setting (const PltRecord *record, const PltParam *param);

/* The verdict, with parameters named by their labels: “Delimiter”. NULL if there is none. */
char *plt_word_verdict (const PltRecord *record);

/* The notices, one on each line, with parameters named by their labels. NULL if there are none. */
char *plt_word_notices (const PltRecord *record);

/* @messages, one on each line, with the labels of @params. NULL if @messages is NULL or empty. */
char *plt_word_messages (const GPtrArray *messages, const PltParams *params);

/* Returns: (transfer none): the style class that goes with plt_word_state(). */
const char *plt_state_css_class (const PltRecord *record);
