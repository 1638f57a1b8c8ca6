/* NumPy's .npz: a ZIP archive of .npy files. */
#include "io/containers/array-file.h"

#include <glib/gi18n.h>

#define SUFFIX ".npy"
#define MAX_ARRAYS 10000

/* Opening a member afresh goes through all that come before it. Among many arrays, the small ones
 * are therefore taken from an archive that stays open. */
#define MANY_ARRAYS 16
#define MAX_SMALL_VALUES 1e6

typedef struct
{
  PltStream *archive; /* Or NULL. */
} State;

static void
free_state (void *data)
{
  State *state = data;

  g_clear_pointer (&state->archive, plt_stream_close);
  g_free (state);
}

/* Returns: whether the open archive has @member further on, and is now at it. */
static bool
advance_to (PltStream *archive, const char *member)
{
  const char *next = NULL;

  while (plt_archive_next (archive, &next, NULL) && next != NULL)
    if (g_str_equal (next, member))
      return true;
  return false;
}

static PltStream *
load_member (State *state, const PltArrayFile *file, const char *member, GError **error)
{
  if (state->archive == NULL || !advance_to (state->archive, member))
    {
      g_clear_pointer (&state->archive, plt_stream_close);
      state->archive = plt_zip_open_member (file->path, member, file->reading->cancellable, error);
    }

  GBytes *contents =
      state->archive != NULL ? plt_stream_load (state->archive, SIZE_MAX, error) : NULL;
  return contents != NULL ? plt_stream_of_bytes (g_bytes_new (NULL, 0), contents) : NULL;
}

static PltStream *
open_member (PltArrayFile *file, const PltNamedArray *array, size_t cell, GError **error)
{
  g_autofree char *member = g_strconcat (array->name, SUFFIX, NULL);

  if (file->arrays->len > MANY_ARRAYS && plt_named_array_count_values (array) <= MAX_SMALL_VALUES)
    return load_member (file->state, file, member, error);
  return plt_zip_open_member (file->path, member, file->reading->cancellable, error);
}

/* Text and objects are passed over; *@unread gets the first reason for that. */
static bool
add_member (PltArrayFile *file, PltStream *stream, const char *member, GError **unread)
{
  g_autoptr (GError) reason = NULL;
  g_autoptr (PltNpy) npy = plt_npy_open (stream, &reason);

  if (npy == NULL && *unread == NULL)
    *unread = g_steal_pointer (&reason);
  if (npy == NULL || npy->n_values <= 1)
    return true;

  PltNamedArray array = { .name = g_strndup (member, strlen (member) - strlen (SUFFIX)),
                          .n_dimensions = npy->n_dimensions };
  memcpy (array.shape, npy->shape, sizeof array.shape);
  g_array_append_val (file->arrays, array);
  return file->arrays->len <= MAX_ARRAYS;
}

bool
plt_npz_list (PltArrayFile *file, GError **error)
{
  g_autoptr (PltStream) archive = plt_archive_open (file->path, file->reading->cancellable, error);
  g_autoptr (GError) unread = NULL;
  const char *member = NULL;

  file->open_dense = open_member;
  file->state = g_new0 (State, 1);
  file->free_state = free_state;
  do
    if (archive == NULL || !plt_archive_next (archive, &member, error))
      return false;
    else if (member != NULL && g_str_has_suffix (member, SUFFIX)
             && !add_member (file, archive, member, &unread))
      return plt_refuse_input (
          error, _ ("it has over %d arrays. Stack them into one, and save that."), MAX_ARRAYS);
  while (member != NULL);
  if (file->arrays->len > 0 || unread == NULL)
    return true;
  g_propagate_error (error, g_steal_pointer (&unread));
  return false;
}
