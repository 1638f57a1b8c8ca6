/* A folder of pictures or an .npy stack, read one frame at a time. No error names the source. */
#pragma once

#include <gdk-pixbuf/gdk-pixbuf.h>
#include <stdbool.h>

typedef struct PltFrameSource PltFrameSource;

/* Numbers in names are compared by value, whether they count frames or tell the time: 9 is before
 * 10, and 1.25 is before 1.5. strverscmp() and GLib's file order have only the first. */
int plt_compare_numbered_names (const char *first, const char *second);

/* A folder's pictures are taken in the order of their names, with 9 before 10. A frame that
 * @is_held_out, an array of bool or NULL, has no say in the scale of the others in its stack. */
PltFrameSource *plt_frame_source_open (const char *path, const GArray *is_held_out,
                                       GCancellable *cancellable, GError **error);
void plt_frame_source_free (PltFrameSource *source);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (PltFrameSource, plt_frame_source_free)

size_t plt_frame_source_count (const PltFrameSource *source);

/* Returns: the names of a folder's pictures, in their order; NULL for a stack. */
const GPtrArray *plt_frame_source_names (const PltFrameSource *source);

/* Returns: (transfer full): the frame, without transparency; or NULL. */
GdkPixbuf *plt_frame_source_read (const PltFrameSource *source, size_t index, GError **error);

/* Returns: (transfer full): the frame's file, or that of its stack. */
char *plt_frame_source_place (const PltFrameSource *source, size_t index);
