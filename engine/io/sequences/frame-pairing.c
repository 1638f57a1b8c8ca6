/* A picture's name is a series, separators and a number: "demo_3" and 17 in demo_3_17.png. A series
 * goes to the sequence of its name, or else of its last number. Failing both, frames go by order.
 */
#include "io/sequences/frame-pairing.h"

#include "base/format.h"
#include "io/bytes/reading.h"

#include <glib/gi18n.h>

#define SEPARATORS "_-. "
#define NO_SEQUENCE SIZE_MAX

typedef struct
{
  size_t index; /* In the source. */
  char *series, *number;
  size_t sequence;
} Picture;

static void
clear_picture (void *data)
{
  g_free (((Picture *) data)->series);
  g_free (((Picture *) data)->number);
}

/* Returns: where the digits that end at @end begin. */
static size_t
skip_digits_back (const char *text, size_t end)
{
  while (end > 0 && g_ascii_isdigit (text[end - 1]))
    end--;
  return end;
}

/* Cuts @name, which has an extension, into a series and a number that may be empty. */
static Picture
cut_name (const char *name, bool takes_fraction)
{
  const size_t end = (size_t) (strrchr (name, '.') - name);
  size_t first = skip_digits_back (name, end);

  if (takes_fraction && first < end && first > 1 && name[first - 1] == '.'
      && g_ascii_isdigit (name[first - 2]))
    first = skip_digits_back (name, first - 1);

  size_t length = first;
  while (length > 0 && strchr (SEPARATORS, name[length - 1]) != NULL)
    length--;
  return (Picture){ 0, g_strndup (name, length), g_strndup (name + first, end - first),
                    NO_SEQUENCE };
}

/* @sequences has each one's index plus 1. */
static size_t
look_up (GHashTable *sequences, const char *key)
{
  return GPOINTER_TO_SIZE (g_hash_table_lookup (sequences, key)) - 1;
}

/* In a_1.5.png the point may be a separator or part of a time; in 1.5.png it is the latter. */
static bool
add_picture (GArray *pictures, const char *name, GHashTable *by_name, GError **error)
{
  Picture timed = cut_name (name, true), counted = cut_name (name, false);

  timed.index = counted.index = pictures->len;
  if (timed.series[0] != '\0' && timed.number[0] != '\0')
    {
      timed.sequence = look_up (by_name, timed.series);
      counted.sequence = look_up (by_name, counted.series);
    }

  const bool is_counted = counted.sequence != NO_SEQUENCE;
  const bool is_clear =
      !is_counted || timed.sequence == NO_SEQUENCE || timed.sequence == counted.sequence;
  if (!is_clear)
    plt_refuse_input (error,
                      _ ("a picture numbered %s could belong to sequence “%s” or to “%s”. Give "
                         "each sequence a folder with its name."),
                      timed.number, timed.series, counted.series);
  g_array_append_vals (pictures, is_counted ? &counted : &timed, 1);
  clear_picture (is_counted ? &timed : &counted);
  return is_clear;
}

static GArray *
pair_by_name (const GPtrArray *names, const PltTimeline *timeline, GError **error)
{
  g_autoptr (GHashTable) by_name = g_hash_table_new (g_str_hash, g_str_equal);
  g_autoptr (GArray) pictures = g_array_new (false, false, sizeof (Picture));

  g_array_set_clear_func (pictures, clear_picture);
  for (size_t s = 0; s < timeline->n_sequences; s++)
    g_hash_table_insert (by_name, (char *) plt_timeline_name (timeline, s),
                         GSIZE_TO_POINTER (s + 1));
  for (size_t i = 0; names != NULL && i < names->len; i++)
    if (!add_picture (pictures, names->pdata[i], by_name, error))
      return NULL;
  return g_steal_pointer (&pictures);
}

static size_t
count_paired (const GArray *pictures)
{
  size_t n = 0;

  for (size_t i = 0; i < pictures->len; i++)
    n += g_array_index (pictures, Picture, i).sequence != NO_SEQUENCE;
  return n;
}

static size_t
count_series (const GArray *pictures)
{
  g_autoptr (GHashTable) series = g_hash_table_new (g_str_hash, g_str_equal);

  for (size_t i = 0; i < pictures->len; i++)
    g_hash_table_add (series, g_array_index (pictures, Picture, i).series);
  return g_hash_table_size (series);
}

/* Returns: (transfer full): the last digits in @name without leading zeros, or "". */
static char *
last_number (const char *name)
{
  size_t end = strlen (name);

  while (end > 0 && !g_ascii_isdigit (name[end - 1]))
    end--;

  size_t first = skip_digits_back (name, end);
  while (first + 1 < end && name[first] == '0')
    first++;
  return g_strndup (name + first, end - first);
}

/* For as many series as there are sequences. */
static bool
pair_by_number (GArray *pictures, const PltTimeline *timeline, GError **error)
{
  g_autoptr (GHashTable) by_number = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);

  for (size_t s = 0; s < timeline->n_sequences; s++)
    g_hash_table_insert (by_number, last_number (plt_timeline_name (timeline, s)),
                         GSIZE_TO_POINTER (s + 1));
  g_hash_table_remove (by_number, "");
  for (size_t i = 0; i < pictures->len; i++)
    {
      Picture *picture = &g_array_index (pictures, Picture, i);
      g_autofree char *number = last_number (picture->series);
      g_autofree char *series = g_filename_display_name (picture->series);

      picture->sequence = look_up (by_number, number);
      if (picture->sequence == NO_SEQUENCE || g_hash_table_size (by_number) < timeline->n_sequences)
        return plt_refuse_input (error,
                                 _ ("nothing says which sequence the pictures called “%s” belong "
                                    "to. Name each picture after its sequence, as in “%s_0.png”, "
                                    "or give each sequence a folder with its name."),
                                 series, plt_timeline_name (timeline, 0));
    }
  return true;
}

static int
compare_pictures (const void *first, const void *second)
{
  const Picture *a = first, *b = second;

  if (a->sequence != b->sequence)
    return a->sequence < b->sequence ? -1 : 1;
  return plt_compare_numbered_names (a->number, b->number);
}

bool
plt_frames_check_count (const PltTimeline *timeline, size_t s, size_t n_frames, GError **error)
{
  return n_frames == plt_timeline_length (timeline, s)
         || plt_refuse_input (error,
                              _ ("there are %s frames, but sequence “%s” has %s steps. Give one "
                                 "frame for each step."),
                              plt_format_count (n_frames).text, plt_timeline_name (timeline, s),
                              plt_format_count (plt_timeline_length (timeline, s)).text);
}

static bool
order_by_sequence (GArray *pictures, const PltTimeline *timeline, size_t *order, GError **error)
{
  g_array_sort (pictures, compare_pictures);
  for (size_t s = 0, end = 0; s < timeline->n_sequences; s++)
    {
      while (end < pictures->len && g_array_index (pictures, Picture, end).sequence == s)
        end++;
      if (!plt_frames_check_count (timeline, s, end - timeline->starts[s], error))
        return false;
    }
  for (size_t step = 0; step < timeline->steps->n_rows; step++)
    order[step] = g_array_index (pictures, Picture, step).index;
  return true;
}

/* A shell lists demo_10.csv before demo_2.csv, which is seldom the order of the recording. */
static bool
check_file_order (const GPtrArray *files, GError **error)
{
  for (size_t s = 1; files != NULL && s < files->len; s++)
    {
      const char *before = files->pdata[s - 1], *after = files->pdata[s];

      if (strcmp (before, after) < 0 && plt_compare_numbered_names (before, after) > 0)
        return plt_refuse_input (
            error,
            _ ("the frames are not named after their sequences, and %s is given before %s, so "
               "their order is in doubt. Give the files in the order of their numbers, or give "
               "each sequence a folder or an .npy file with its name."),
            before, after);
    }
  return true;
}

static bool
order_in_a_row (size_t n_frames, const PltTimeline *timeline, size_t *order, GError **error)
{
  const size_t n_steps = timeline->steps->n_rows;

  if (n_frames == 0)
    return plt_refuse_input (error, _ ("there are no PNG or JPEG files, and no folder or .npy file "
                                       "is named after a sequence."));
  if (n_frames != n_steps)
    return plt_refuse_input (
        error, _ ("there are %s frames, but the data has %s steps. Give one frame for each step."),
        plt_format_count (n_frames).text, plt_format_count (n_steps).text);
  for (size_t step = 0; step < n_steps; step++)
    order[step] = step;
  return check_file_order (timeline->file_names, error);
}

size_t *
plt_frames_pair (const PltFrameSource *source, const PltTimeline *timeline,
                 const PltReading *reading, GError **error)
{
  g_autoptr (GArray) pictures = pair_by_name (plt_frame_source_names (source), timeline, error);
  g_autofree size_t *order = g_new (size_t, timeline->steps->n_rows);

  if (pictures == NULL)
    return NULL;
  if (count_paired (pictures) == 0 && timeline->n_sequences > 1
      && count_series (pictures) == timeline->n_sequences)
    {
      if (!pair_by_number (pictures, timeline, error))
        return NULL;
      plt_reading_notice (
          reading, _ ("Each series of pictures was paired with the sequence that has its number."));
    }

  const size_t n_paired = count_paired (pictures);
  if (n_paired > 0 ? !order_by_sequence (pictures, timeline, order, error)
                   : !order_in_a_row (plt_frame_source_count (source), timeline, order, error))
    return NULL;
  if (n_paired > 0 && n_paired < pictures->len)
    plt_reading_notice (reading,
                        _ ("Pictures that are named after no sequence were left out: %s of %u."),
                        plt_format_count (pictures->len - n_paired).text, pictures->len);
  return g_steal_pointer (&order);
}
