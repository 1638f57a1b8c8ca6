/* Matches what the user types against a name, in any letter case and however the name is set: a
 * Greek letter is also found by its spelling, and a subscript by its plain character. */
#pragma once

#include <stdbool.h>

/* Returns: (transfer full): @text in the form that names are compared in. */
char *plt_search_fold (const char *text);

bool plt_search_matches (const char *folded, const char *name);
