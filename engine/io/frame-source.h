/* A folder of pictures or an .npy stack, read one frame at a time. No error names the source. */
#pragma once

#include <gdk-pixbuf/gdk-pixbuf.h>
#include <stdbool.h>

typedef struct PltFrameSource PltFrameSource;

/* A folder's pictures are taken in the order of their names, with 9 before 10. */
PltFrameSource *plt_frame_source_open (const char *path, GCancellable *cancellable, GError **error);
void plt_frame_source_free (PltFrameSource *source);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (PltFrameSource, plt_frame_source_free)

size_t plt_frame_source_count (const PltFrameSource *source);

/* Returns: (transfer full): the frame, without transparency; or NULL. */
GdkPixbuf *plt_frame_source_read (const PltFrameSource *source, size_t index, GError **error);

/* Returns: (transfer full): the frame's file, or that of its stack. */
char *plt_frame_source_place (const PltFrameSource *source, size_t index);
