/* Reads files as a run would, on a thread beside the queue, to say what they hold. */
#pragma once

#include "run/kind.h"

typedef struct
{
  char *description;
  GPtrArray *notices;    /* Sentences. */
  PltMatrix *first_rows; /* The corner of the data, or NULL. */
  GStrv siblings;        /* Files of the same numbered set that were not given; may be empty. */
} PltPreview;

void plt_preview_free (PltPreview *preview);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (PltPreview, plt_preview_free)

/* @history, where a source run is looked up, must last until @callback is called. */
void plt_preview_load_async (PltHistory *history, const PltParams *params, const char *const *paths,
                             GCancellable *cancellable, GAsyncReadyCallback callback, void *data);

/* Returns: (transfer full): the preview, or NULL with the reason why a run would be refused. */
PltPreview *plt_preview_load_finish (GAsyncResult *result, GError **error);

/* Guesses from the files' first lines which job they are meant for. */
void plt_preview_guess_kind_async (const char *const *paths, GCancellable *cancellable,
                                   GAsyncReadyCallback callback, void *data);

/* Returns: the kind, or NULL if cancelled. */
const PltKind *plt_preview_guess_kind_finish (GAsyncResult *result, GError **error);
