/* Guesses which job some files are meant for, from their format and their columns' names. */
#pragma once

#include "run/kind.h"

/* Reads only the start of the first of @paths. Any thread. @cancellable may be NULL. */
const PltKind *plt_guess_kind (const char *const *paths, GCancellable *cancellable);
