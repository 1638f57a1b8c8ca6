/* Finds the name that a mistyped one was probably meant to be. */
#pragma once

/* Returns: (transfer none): the one of @names that takes the fewest edits to become @typed, letter
 * case aside; or NULL if none is near. */
const char *plt_nearest_name (const char *typed, const char *const *names);
