/* The one way in which the window gets work off the main loop. */
#pragma once

#include <gio/gio.h>

/* Runs on another thread. Returns: a result; or NULL, perhaps with @error set. */
typedef void *(*PltWorkFunc) (void *request, GError **error);

/* Runs on the main loop, and takes @result. */
typedef void (*PltDoneFunc) (void *owner, void *request, void *result, const GError *error);

/* @done is always called. Until then the program stays up, and so does @owner, a GObject.
 * @free_request may be NULL; it runs on the main loop too. */
void plt_in_background (void *owner, PltWorkFunc work, PltDoneFunc done, void *request,
                        GDestroyNotify free_request);
