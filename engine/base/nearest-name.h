/* Finds the name that a mistyped one was probably meant to be. */
#pragma once

#include <stddef.h>

/* Returns: (transfer none): the one of @names that takes the fewest edits to become @typed, letter
 * case aside; or NULL if none is near. */
const char *plt_nearest_name (const char *typed, const char *const *names);

/* For the refusal of @typed. Returns: (transfer full): "Did you mean “b”? Give one of a, b, c and
 * 20 more." It asks only if a name is near. */
char *plt_suggest_names (const char *typed, const char *const *names, size_t n_names);
