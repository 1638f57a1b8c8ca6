#include "mtrnn/train/angles.h"

#include "io/bytes/parts.h"
#include "mtrnn/train/param-lists.h"

#include <glib/gi18n.h>
#include <math.h>

void
plt_angles_clear (PltAngles *angles)
{
  g_clear_pointer (&angles->periods, g_hash_table_unref);
  g_clear_pointer (&angles->rotations, g_array_unref);
}

/* A name may be that of a derived channel, which is not there yet. */
void
plt_angles_unwrap_early (PltSequences *sequences, void *data)
{
  PltAngles *angles = data;
  char **names = sequences->steps->column_names;
  g_auto (GStrv) patterns = g_strsplit (angles->names ?: "", ",", -1);
  g_autofree bool *is_named = g_new0 (bool, sequences->steps->n_columns);

  for (char **pattern = patterns; *pattern != NULL; pattern++)
    plt_names_match (*pattern, (const char *const *) names, is_named, NULL);

  g_autoptr (GArray) found = plt_rotations_find (sequences, is_named);
  const PltRotation *rotations = (const PltRotation *) found->data;

  angles->periods = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free);
  for (size_t r = 0; r < found->len; r++)
    g_hash_table_insert (angles->periods, g_strdup (names[rotations[r].channels[0]]),
                         g_memdup2 (&rotations[r].period, sizeof (double)));
  for (size_t s = 0; s < sequences->n_sequences; s++)
    plt_rotations_unwrap (rotations, found->len, NULL, sequences, s);
}

static void
notice_kinds (const GArray *rotations, char **names, const PltReading *reading)
{
  const char *const formats[] = { _ ("⟦--angles⟧ takes these for quaternions: %s."),
                                  _ ("⟦--angles⟧ takes these for radians: %s."),
                                  _ ("⟦--angles⟧ takes these for degrees: %s.") };

  for (size_t kind = 0; kind < G_N_ELEMENTS (formats); kind++)
    {
      g_autoptr (GPtrArray) listed = g_ptr_array_new ();

      for (size_t r = 0; r < rotations->len; r++)
        {
          const PltRotation *rotation = &g_array_index (rotations, PltRotation, r);
          const size_t own = (size_t) (rotation->period > 0) + (rotation->period > 2 * G_PI);

          for (size_t i = 0; i < plt_rotation_size (rotation) && own == kind; i++)
            g_ptr_array_add (listed, names[rotation->channels[i]]);
        }

      g_autofree char *list = listed->len > 0 ? plt_list_names (listed) : NULL;
      if (list != NULL)
        plt_reading_notice (reading, formats[kind], list);
    }
}

/* Returns: (transfer full): each channel's first value in the sequences that are trained on. */
static double *
find_start (const PltSequences *sequences, const bool *is_held_out)
{
  double *start = g_new (double, sequences->steps->n_columns);

  for (size_t c = 0; c < sequences->steps->n_columns; c++)
    {
      start[c] = NAN;
      for (size_t s = 0; s < sequences->n_sequences && isnan (start[c]); s++)
        for (size_t t = 0;
             t < plt_sequences_length (sequences, s) && isnan (start[c]) && !is_held_out[s]; t++)
          start[c] = plt_sequences_step (sequences, s, t)[c];
    }
  return start;
}

static bool
unwrap_named (PltAngles *angles, PltSequences *sequences, const bool *is_held_out, GError **error)
{
  char **names = sequences->steps->column_names;
  g_autofree bool *is_named = g_new0 (bool, sequences->steps->n_columns);
  g_autofree double *start = find_start (sequences, is_held_out);

  if (!plt_names_match (angles->names, (const char *const *) names, is_named, error))
    {
      g_prefix_error (error, "⟦--angles⟧: ");
      return false;
    }
  angles->rotations = plt_rotations_find (sequences, is_named);

  PltRotation *rotations = (PltRotation *) angles->rotations->data;
  for (size_t r = 0; r < angles->rotations->len && angles->periods != NULL; r++)
    {
      const double *early = g_hash_table_lookup (angles->periods, names[rotations[r].channels[0]]);

      if (early != NULL && *early > 0 && rotations[r].period > 0)
        rotations[r].period = *early;
    }
  for (size_t s = 0; s < sequences->n_sequences; s++)
    plt_rotations_unwrap (rotations, angles->rotations->len, start, sequences, s);
  return true;
}

bool
plt_angles_unwrap (PltAngles *angles, PltSequences *sequences, const bool *is_held_out,
                   const PltReading *reading, GError **error)
{
  char **names = sequences->steps->column_names;

  plt_note_listable_parts ("angles", (const char *const *) names, sequences->steps->n_columns);
  if (angles->names != NULL)
    {
      if (!unwrap_named (angles, sequences, is_held_out, error))
        return false;
      notice_kinds (angles->rotations, names, reading);
    }
  plt_rotations_notice_leaps (sequences, reading);
  return true;
}
