#include "io/sequences/frames.h"

#include "io/bytes/reading.h"
#include "io/sequences/frame-pairing.h"

#include <glib/gi18n.h>
#include <math.h>

#define RGB 3

typedef struct
{
  const PltTimeline *timeline;
  const PltReading *reading;
  int32_t max_side;
  GArray *is_held_out; /* A bool for each step. */
  PltFrames *frames;
  size_t next_step;
  char *first_place;
  int32_t width, height; /* Of the first frame, as it came. */
} Load;

static void
load_clear (Load *load)
{
  g_clear_pointer (&load->frames, plt_frames_free);
  g_array_unref (load->is_held_out);
  g_free (load->first_place);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Load, load_clear)

static size_t
count_kept (const PltTimeline *timeline)
{
  return timeline->kept_steps != NULL ? timeline->kept_steps->len : timeline->steps->n_rows;
}

/* Returns: the step of the @index'th frame that is kept. */
static size_t
nth_kept (const PltTimeline *timeline, size_t index)
{
  return timeline->kept_steps != NULL ? g_array_index (timeline->kept_steps, size_t, index) : index;
}

/* The first frame sets the size of all. */
static bool
make_room (Load *load, const char *place, const GdkPixbuf *first, GError **error)
{
  PltFrames *frames = load->frames;

  load->first_place = g_filename_display_name (place);
  load->width = gdk_pixbuf_get_width (first);
  load->height = gdk_pixbuf_get_height (first);

  const double scale = MIN (1, (double) load->max_side / MAX (load->width, load->height));
  frames->shape = (PltImageShape){ (int32_t) MAX (1, lround (load->height * scale)),
                                   (int32_t) MAX (1, lround (load->width * scale)), RGB };
  if (scale < 1)
    plt_reading_notice (load->reading, _ ("The frames were shrunk from %d × %d to %d × %d."),
                        load->width, load->height, frames->shape.width, frames->shape.height);
  frames->pixels = plt_input_realloc (NULL, count_kept (load->timeline),
                                      plt_image_n_values (frames->shape), error);
  return frames->pixels != NULL;
}

static void
append (PltFrames *frames, const GdkPixbuf *frame)
{
  const PltImageShape shape = frames->shape;
  g_autoptr (GdkPixbuf) small =
      gdk_pixbuf_scale_simple (frame, shape.width, shape.height, GDK_INTERP_TILES);
  const size_t row_bytes = (size_t) gdk_pixbuf_get_rowstride (small), width = (size_t) shape.width;
  const size_t pixel_bytes = (size_t) gdk_pixbuf_get_n_channels (small);
  const uint8_t *from = gdk_pixbuf_read_pixels (small);
  uint8_t *to = frames->pixels + frames->n_frames++ * plt_image_n_values (shape);

  for (size_t i = 0; i < plt_image_n_pixels (shape); i++)
    memcpy (to + i * RGB, from + i / width * row_bytes + i % width * pixel_bytes, RGB);
}

static bool
add_frame (Load *load, const PltFrameSource *source, size_t index, const char *place,
           GError **error)
{
  g_autoptr (GdkPixbuf) frame = plt_frame_source_read (source, index, error);

  if (frame == NULL || (load->first_place == NULL && !make_room (load, place, frame, error)))
    return false;

  const int32_t width = gdk_pixbuf_get_width (frame), height = gdk_pixbuf_get_height (frame);
  if (width != load->width || height != load->height)
    return plt_refuse_input (error,
                             _ ("the size is %d × %d, but that of %s is %d × %d. Give all frames "
                                "one size."),
                             width, height, load->first_place, load->width, load->height);
  append (load->frames, frame);
  return true;
}

static bool
blame (const char *path, GError **error)
{
  g_autofree char *name = g_filename_display_name (path);

  g_prefix_error (error, "%s: ", name);
  return false;
}

/* @order has the index of each frame to take, or is NULL for the first ones. */
static bool
add_frames (Load *load, const PltFrameSource *source, const size_t *order, size_t n_frames,
            GError **error)
{
  for (size_t i = 0; i < n_frames; i++)
    {
      const size_t index = order != NULL ? order[i] : i;
      const size_t step = load->next_step++, n_loaded = load->frames->n_frames;

      if (n_loaded == count_kept (load->timeline) || nth_kept (load->timeline, n_loaded) != step)
        continue;

      g_autofree char *place = plt_frame_source_place (source, index);
      if (g_cancellable_set_error_if_cancelled (load->reading->cancellable, error))
        return false;
      if (!add_frame (load, source, index, place, error))
        return blame (place, error);
    }
  return true;
}

static bool
add_own_source (Load *load, const char *path, size_t sequence, GError **error)
{
  g_autoptr (PltFrameSource) source =
      plt_frame_source_open (path, NULL, load->reading->cancellable, error);

  if (source == NULL
      || !plt_frames_check_count (load->timeline, sequence, plt_frame_source_count (source), error))
    return blame (path, error);
  return add_frames (load, source, NULL, plt_frame_source_count (source), error);
}

static bool
add_shared_source (Load *load, const char *path, GError **error)
{
  g_autoptr (PltFrameSource) source =
      plt_frame_source_open (path, load->is_held_out, load->reading->cancellable, error);
  g_autofree size_t *order =
      source != NULL ? plt_frames_pair (source, load->timeline, load->reading, error) : NULL;

  if (order == NULL)
    return blame (path, error);
  return add_frames (load, source, order, load->timeline->steps->n_rows, error);
}

/* Returns: (transfer full): the folder or the stack in @folder called @name, or NULL. */
static char *
find_own_source (const char *folder, const char *name)
{
  g_autofree char *subfolder = g_build_filename (folder, name, NULL);
  g_autofree char *stack = g_strconcat (subfolder, ".npy", NULL);

  if (name[0] != '\0' && g_file_test (subfolder, G_FILE_TEST_IS_DIR))
    return g_steal_pointer (&subfolder);
  return g_file_test (stack, G_FILE_TEST_EXISTS) ? g_steal_pointer (&stack) : NULL;
}

static bool
add_all (Load *load, const char *path, GError **error)
{
  const PltTimeline *timeline = load->timeline;
  g_autoptr (GPtrArray) sources = g_ptr_array_new_with_free_func (g_free);
  const char *unmatched = NULL;

  for (size_t s = 0; s < timeline->n_sequences; s++)
    {
      char *source = find_own_source (path, plt_timeline_name (timeline, s));

      if (source != NULL)
        g_ptr_array_add (sources, source);
      else if (unmatched == NULL)
        unmatched = plt_timeline_name (timeline, s);
    }
  if (sources->len == 0)
    return add_shared_source (load, path, error);
  if (unmatched != NULL)
    {
      plt_refuse_input (error,
                        _ ("sequence “%s” has no frames. Add a folder or an .npy file with "
                           "its name."),
                        unmatched);
      return blame (path, error);
    }
  for (size_t s = 0; s < timeline->n_sequences; s++)
    if (!add_own_source (load, g_ptr_array_index (sources, s), s, error))
      return false;
  return true;
}

static GArray *
flag_held_out_steps (const PltTimeline *timeline)
{
  GArray *flags = g_array_new (false, true, sizeof (bool));

  g_array_set_size (flags, (guint) timeline->steps->n_rows);
  for (size_t s = 0; s < timeline->n_sequences && timeline->is_held_out != NULL; s++)
    memset (flags->data + timeline->starts[s], timeline->is_held_out[s],
            plt_timeline_length (timeline, s));
  return flags;
}

static void
drop_colours_if_grey (const Load *load)
{
  PltFrames *frames = load->frames;
  const size_t frame_pixels = plt_image_n_pixels (frames->shape);
  const size_t n_pixels = frames->n_frames * frame_pixels;
  uint8_t *pixels = frames->pixels;

  for (size_t i = 0; i < n_pixels * RGB; i += RGB)
    if ((pixels[i] != pixels[i + 1] || pixels[i] != pixels[i + 2])
        && !g_array_index (load->is_held_out, bool,
                           nth_kept (load->timeline, i / RGB / frame_pixels)))
      return;
  for (size_t i = 0; i < n_pixels; i++)
    pixels[i] = (uint8_t) ((pixels[i * RGB] + pixels[i * RGB + 1] + pixels[i * RGB + 2]) / RGB);
  frames->shape.channels = 1;
  frames->pixels = g_realloc (pixels, n_pixels);
}

PltFrames *
plt_frames_load (const char *path, const PltTimeline *timeline, int32_t max_side,
                 const PltReading *reading, GError **error)
{
  g_auto (Load) load = { timeline, reading, max_side, flag_held_out_steps (timeline),
                         .frames = g_new0 (PltFrames, 1) };

  if (!add_all (&load, path, error))
    return NULL;
  drop_colours_if_grey (&load);
  return g_steal_pointer (&load.frames);
}

void
plt_frames_free (PltFrames *frames)
{
  g_free (frames->pixels);
  g_free (frames);
}

char *
plt_frames_describe (PltImageShape shape)
{
  return g_strdup_printf (shape.channels == 1 ? _ ("%d × %d grey frames")
                                              : _ ("%d × %d colour frames"),
                          shape.width, shape.height);
}
