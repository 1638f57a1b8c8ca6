#include "io/sequences/frame-source.h"

#include "base/format.h"
#include "io/bytes/bounds.h"
#include "io/bytes/reading.h"
#include "io/containers/npy.h"
#include "shared/autoencoder/ops.h"

#include <glib/gi18n.h>
#include <math.h>

#define DIGITS "0123456789"
#define WHITE 0xffffff

struct PltFrameSource
{
  char *path;
  size_t n_frames;
  GPtrArray *names; /* Of a folder's pictures; NULL for a stack. */

  GBytes *bytes; /* Of a stack, in C order. */
  PltImageShape shape;
  bool has_planes; /* The channel is the first index of a frame, as in PyTorch, not the last. */
};

static bool
is_picture (const char *name)
{
  return g_regex_match_simple ("^[^.].*\\.(png|jpe?g)$", name, G_REGEX_CASELESS | G_REGEX_RAW,
                               G_REGEX_MATCH_DEFAULT);
}

int
plt_compare_numbered_names (const char *first, const char *second)
{
  for (size_t i = 0, n; first[i] != '\0'; i += n)
    {
      const size_t n_first = strspn (first + i, DIGITS), n_second = strspn (second + i, DIGITS);
      const bool is_fraction = i > 1 && first[i - 1] == '.' && g_ascii_isdigit (first[i - 2]);

      if (!is_fraction && n_first != n_second && n_first > 0 && n_second > 0)
        return n_first < n_second ? -1 : 1;
      n = MAX (MAX (n_first, n_second), 1);
      if (strncmp (first + i, second + i, n) != 0)
        break;
    }
  return strcmp (first, second);
}

static int
compare_names (const void *a, const void *b)
{
  return plt_compare_numbered_names (*(char *const *) a, *(char *const *) b);
}

static bool
list_pictures (PltFrameSource *source, GError **error)
{
  g_autoptr (GError) reason = NULL;
  g_autoptr (GDir) folder = g_dir_open (source->path, 0, &reason);

  if (folder == NULL)
    return plt_refuse_input (error, "%s", reason->message);
  source->names = g_ptr_array_new_with_free_func (g_free);
  for (const char *name; (name = g_dir_read_name (folder)) != NULL;)
    if (is_picture (name))
      g_ptr_array_add (source->names, g_strdup (name));
  g_ptr_array_sort (source->names, compare_names);
  source->n_frames = source->names->len;
  return true;
}

static bool
counts_channels (size_t n)
{
  return n == 1 || n == 3 || n == 4;
}

static bool
check_sides (size_t width, size_t height, GError **error)
{
  return MAX (width, height) <= PLT_MAX_PICTURE_SIDE
         || plt_refuse_input (error, _ ("frames of %s × %s are too large. Shrink them first."),
                              plt_format_count (width).text, plt_format_count (height).text);
}

/* The last two or three indices are a frame's. All those before them count the frames. */
static bool
measure_stack (PltFrameSource *source, const PltNpy *npy, GError **error)
{
  const size_t n = npy->n_dimensions;

  if (n < 3 || n > 5 || npy->n_values == 0)
    return plt_refuse_input (error, _ ("the array is not a stack of frames. Save it as steps × "
                                       "height × width, or steps × height × width × 3."));

  const size_t *tail = npy->shape + n - 3;
  const bool has_pixels = n > 3 && counts_channels (tail[2]);
  source->has_planes = n > 3 && !has_pixels && counts_channels (tail[0]);

  const size_t height = tail[has_pixels ? 0 : 1], width = tail[has_pixels ? 1 : 2];
  const size_t channels = has_pixels ? tail[2] : source->has_planes ? tail[0] : 1;
  if (!check_sides (width, height, error))
    return false;
  source->shape = (PltImageShape){ (int32_t) height, (int32_t) width, (int32_t) channels };
  source->n_frames = npy->n_values / plt_image_n_values (source->shape);
  return true;
}

static bool
is_flagged (const GArray *flags, size_t i)
{
  return flags != NULL && i < flags->len && g_array_index (flags, bool, i);
}

/* Returns: (transfer full): values from 0 to 1, or else from 0 to 255, as bytes. */
static GBytes *
quantise (const double *values, size_t n, size_t frame_size, const GArray *is_held_out,
          GError **error)
{
  double largest = 0, largest_trained = 0;

  g_assert (frame_size > 0 || n == 0);
  for (size_t i = 0; i < n; i++)
    {
      if (!(values[i] >= 0 && values[i] <= UINT8_MAX))
        {
          plt_refuse_input (error,
                            _ ("frame %zu has the value %s. Scale the frames to run from 0 to 1, "
                               "or from 0 to 255."),
                            i / frame_size + 1, plt_format_exact (values[i]).text);
          return NULL;
        }
      largest = MAX (largest, values[i]);
      if (values[i] > largest_trained && !is_flagged (is_held_out, i / frame_size))
        largest_trained = values[i];
    }

  uint8_t *bytes = g_malloc (n);
  for (size_t i = 0; i < n; i++)
    {
      const double top = is_flagged (is_held_out, i / frame_size) ? largest : largest_trained;

      bytes[i] = (uint8_t) lround (values[i] * (top <= 1 ? UINT8_MAX : 1));
    }
  return g_bytes_new_take (bytes, n);
}

static bool
load_stack (PltFrameSource *source, const GArray *is_held_out, GCancellable *cancellable,
            GError **error)
{
  if (is_picture (source->path + strspn (source->path, ".")))
    return plt_refuse_input (error,
                             _ ("this is one picture. Give the folder that holds them all."));

  g_autoptr (PltNpy) npy = plt_npy_load (source->path, cancellable, error);
  if (npy == NULL || !measure_stack (source, npy, error))
    return false;
  if (npy->kind == 'u' && npy->item_bytes == 1 && !npy->is_fortran_order)
    {
      source->bytes = g_bytes_ref (npy->data);
      return true;
    }

  g_autofree double *values = plt_npy_numbers (npy, error);
  if (values != NULL)
    source->bytes =
        quantise (values, npy->n_values, plt_image_n_values (source->shape), is_held_out, error);
  return source->bytes != NULL;
}

PltFrameSource *
plt_frame_source_open (const char *path, const GArray *is_held_out, GCancellable *cancellable,
                       GError **error)
{
  g_autoptr (PltFrameSource) source = g_new0 (PltFrameSource, 1);

  source->path = g_strdup (path);
  if (g_file_test (path, G_FILE_TEST_IS_DIR)
          ? !list_pictures (source, error)
          : !load_stack (source, is_held_out, cancellable, error))
    return NULL;
  return g_steal_pointer (&source);
}

void
plt_frame_source_free (PltFrameSource *source)
{
  g_free (source->path);
  g_clear_pointer (&source->names, g_ptr_array_unref);
  g_clear_pointer (&source->bytes, g_bytes_unref);
  g_free (source);
}

size_t
plt_frame_source_count (const PltFrameSource *source)
{
  return source->n_frames;
}

const GPtrArray *
plt_frame_source_names (const PltFrameSource *source)
{
  return source->names;
}

static GdkPixbuf *
read_picture (const PltFrameSource *source, size_t index, GError **error)
{
  g_autofree char *path = plt_frame_source_place (source, index);
  g_autoptr (GError) reason = NULL;
  int width = 0, height = 0;

  plt_note_file_read (path);
  if (gdk_pixbuf_get_file_info (path, &width, &height) != NULL
      && !check_sides (width, height, error))
    return NULL;

  g_autoptr (GdkPixbuf) picture = gdk_pixbuf_new_from_file (path, &reason);
  if (picture == NULL)
    {
      plt_refuse_input (error, _ ("the picture cannot be read (%s). Save it again as PNG or JPEG."),
                        reason->message);
      return NULL;
    }
  return gdk_pixbuf_apply_embedded_orientation (picture);
}

static GdkPixbuf *
read_from_stack (const PltFrameSource *source, size_t index)
{
  const PltImageShape shape = source->shape;
  const size_t n_pixels = plt_image_n_pixels (shape), n_given = (size_t) shape.channels;
  const size_t n_channels = MAX (n_given, 3);
  const uint8_t *frame =
      (const uint8_t *) g_bytes_get_data (source->bytes, NULL) + index * n_pixels * n_given;
  uint8_t *pixels = g_malloc_n (n_pixels, n_channels);

  for (size_t i = 0; i < n_pixels; i++)
    for (size_t c = 0; c < n_channels; c++)
      pixels[i * n_channels + c] =
          frame[source->has_planes ? c % n_given * n_pixels + i : i * n_given + c % n_given];

  g_autoptr (GBytes) bytes = g_bytes_new_take (pixels, n_pixels * n_channels);
  return gdk_pixbuf_new_from_bytes (bytes, GDK_COLORSPACE_RGB, n_channels == 4, 8, shape.width,
                                    shape.height, shape.width * (int) n_channels);
}

GdkPixbuf *
plt_frame_source_read (const PltFrameSource *source, size_t index, GError **error)
{
  g_autoptr (GdkPixbuf) frame =
      source->names != NULL ? read_picture (source, index, error) : read_from_stack (source, index);

  if (frame == NULL || !gdk_pixbuf_get_has_alpha (frame))
    return g_steal_pointer (&frame);
  return gdk_pixbuf_composite_color_simple (frame, gdk_pixbuf_get_width (frame),
                                            gdk_pixbuf_get_height (frame), GDK_INTERP_NEAREST,
                                            UINT8_MAX, 2, WHITE, WHITE);
}

char *
plt_frame_source_place (const PltFrameSource *source, size_t index)
{
  if (source->names == NULL)
    return g_strdup (source->path);
  return g_build_filename (source->path, g_ptr_array_index (source->names, index), NULL);
}
