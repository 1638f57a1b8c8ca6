/* How the window words the facts of a run. Each returns (transfer full) text. */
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

/* "3 min 5 s", or NULL before it has begun. */
char *plt_word_time (const PltRecord *record);

/* Whether there is a value to word in any of @records. */
bool plt_any_has_metric (const GPtrArray *records, const PltMetric *metric);

/* "0.412 %" */
char *plt_word_metric (const PltRecord *record, const PltMetric *metric);

/* The label of a choice, "On" or "Off", or the value as typed. NULL if it has none, or does not
 * apply. */
char *plt_word_param (const PltParams *params, const PltParam *param);

/* @text with the flags of @params, such as --delimiter, put as the form has them: “Delimiter”.
 * NULL for NULL. */
char *plt_word_message (const PltParams *params, const char *text);

/* The same for @sentences, each on a line. NULL if there are none. */
char *plt_word_messages (const PltParams *params, const GPtrArray *sentences);

/* Returns: (transfer none): the style class that goes with plt_word_state(). */
const char *plt_state_css_class (const PltRecord *record);
