/* Edits a list of names between commas, as a user typed it. A @list may be NULL. A name may have
 * commas of its own, as eta[1,2] has, and in a list may be followed by a value, as in x=1. */
#pragma once

#include <stdbool.h>

bool plt_comma_list_has (const char *list, const char *name);

/* Returns: (transfer full): @list without @name if it has it, or else with @name and @suffix at its
 * end; NULL if nothing is left. */
char *plt_comma_list_toggle (const char *list, const char *name, const char *suffix);
