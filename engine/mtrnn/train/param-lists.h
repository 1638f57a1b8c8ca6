/* Parses the parameters that are lists with commas. Names in them may hold the wildcards * and ?.
 */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* Sets the entries of @feedback for the channels that a list such as "x=1,code*=0" names. */
bool plt_feedback_parse (const char *text, const char *const *channel_names, double *feedback,
                         GError **error);
bool plt_feedback_accepts (const char *text, GError **error);

/* Sets the flags of the @names that a list such as "h_8,*_7" matches. Each item must match one. */
bool plt_names_match (const char *text, const char *const *names, bool *flags, GError **error);

/* Returns: (transfer full): the sizes in a list such as "5,9,7", as size_t; or NULL. */
GArray *plt_sizes_parse (const char *text, GError **error);
