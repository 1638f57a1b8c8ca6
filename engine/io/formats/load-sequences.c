/* Joins the sequences of several files, which must have the same channels in any order. */
#include "base/paths.h"
#include "io/sequences/reader.h"

#include "io/bytes/reading.h"
#include "io/formats/load.h"
#include "io/roles/roles.h"
#include "io/sequences/timing.h"

#include <glib/gi18n.h>
#include <math.h>

static char *
stem_of (const char *name)
{
  const char *dot = strrchr (name, '.');

  return dot != NULL && dot != name ? g_strndup (name, dot - name) : g_strdup (name);
}

/* Returns: (transfer full): for each channel of @all, its column in @steps; or NULL. */
static size_t *
match_channels (const PltMatrix *all, const PltMatrix *steps, const PltSequenceFile *file,
                GError **error)
{
  g_autofree size_t *columns = g_new0 (size_t, all->n_columns);

  if (steps->n_columns != all->n_columns)
    {
      plt_refuse_input (error,
                        _ ("%s: its number of channels is %zu, but that of the first file is %zu. "
                           "Give every file the same channels."),
                        file->name, steps->n_columns, all->n_columns);
      return NULL;
    }
  for (size_t c = 0; c < all->n_columns; c++)
    {
      const char *name = all->column_names[c];
      const ptrdiff_t column = g_str_equal (steps->column_names[c], name)
                                   ? (ptrdiff_t) c
                                   : plt_matrix_find_column (steps, name);

      if (column < 0)
        {
          plt_refuse_input (error,
                            _ ("%s: there is no channel “%s”, which the first file has. Give every "
                               "file the same channels."),
                            file->name, name);
          return NULL;
        }
      columns[c] = (size_t) column;
    }
  return g_steal_pointer (&columns);
}

typedef struct
{
  const PltReading *reading;
  size_t min_steps;
  PltMatrix *all;
  GHashTable *taken; /* From each name to the last number that was put after it. */
  GHashTable *known_roles;
  GPtrArray *file_names;
  GArray *lines, *times;
  const PltColumnLoan *loan;
  bool has_renamed;
} Joiner;

static void
clear_joiner (Joiner *joiner)
{
  g_clear_pointer (&joiner->all, plt_matrix_free);
  g_hash_table_unref (joiner->taken);
  g_hash_table_unref (joiner->known_roles);
  g_ptr_array_unref (joiner->file_names);
  g_array_unref (joiner->lines);
  g_array_unref (joiner->times);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Joiner, clear_joiner)

/* Returns: (transfer full): @name, numbered if it is taken already. */
static char *
take_name (Joiner *joiner, const char *name, const char *file_name)
{
  size_t number = GPOINTER_TO_SIZE (g_hash_table_lookup (joiner->taken, name));
  char *unique = g_strdup (name);

  while (g_hash_table_contains (joiner->taken, unique))
    {
      g_free (unique);
      unique = g_strdup_printf ("%s (%zu)", name, ++number);
    }
  g_hash_table_insert (joiner->taken, g_strdup (name), GSIZE_TO_POINTER (number));
  g_hash_table_insert (joiner->taken, g_strdup (unique), GSIZE_TO_POINTER (1));
  if (number > 0 && !joiner->has_renamed)
    plt_reading_notice (joiner->reading,
                        _ ("%s: sequences whose names were taken are numbered, as in “%s”."),
                        file_name, unique);
  joiner->has_renamed |= number > 0;
  return unique;
}

static bool
append_sequences (Joiner *joiner, const PltSequences *more, const PltSequenceFile *file,
                  GError **error)
{
  PltMatrix *all = joiner->all;
  g_autofree size_t *columns = match_channels (all, more->steps, file, error);

  for (size_t s = 0; columns != NULL && s < more->n_sequences; s++)
    {
      g_autofree char *name = take_name (joiner, plt_sequences_name (more, s), file->name);

      for (size_t row = more->starts[s]; row < more->starts[s + 1]; row++)
        {
          double *values = plt_matrix_add_row (all, name);

          for (size_t c = 0; c < all->n_columns; c++)
            values[c] = plt_matrix_row (more->steps, row)[columns[c]];
        }
    }
  return columns != NULL;
}

/* @folder, unless it is NULL, names the file's sequences in place of its stem. */
static bool
add_file (Joiner *joiner, const char *path, const char *folder, bool is_only, GError **error)
{
  g_autofree char *name = g_filename_display_basename (path);
  g_autofree char *stem = folder != NULL ? g_strdup (folder) : stem_of (name);
  const PltSequenceFile file = { .path = path,
                                 .name = name,
                                 .stem = stem,
                                 .min_steps = joiner->min_steps,
                                 .reading = joiner->reading,
                                 .lines = joiner->lines,
                                 .times = joiner->times,
                                 .known_roles = joiner->known_roles,
                                 .is_first = joiner->all == NULL,
                                 .loan = joiner->loan };
  const PltFormat *format = plt_format_find (path, PLT_YIELDS_SEQUENCES, joiner->reading, NULL);
  PltMatrix *steps = format->read_sequences (&file, error);

  if (steps == NULL)
    return false;

  g_autoptr (PltSequences) sequences = plt_sequences_new (steps);
  for (size_t s = 0; s < sequences->n_sequences; s++)
    g_ptr_array_add (joiner->file_names,
                     folder != NULL ? g_strconcat (folder, "/", name, NULL) : g_strdup (name));
  if (joiner->all == NULL)
    joiner->all = is_only ? g_steal_pointer (&sequences->steps) : plt_matrix_new_like (steps);
  if (!is_only && !append_sequences (joiner, sequences, &file, error))
    return false;

  const double no_time = NAN;
  g_array_set_size (joiner->lines, (guint) joiner->all->n_rows);
  while (joiner->times->len < joiner->all->n_rows)
    g_array_append_val (joiner->times, no_time);
  return true;
}

static PltSequences *
finish (Joiner *joiner, PltBeforeResampling before, GError **error)
{
  const double interval = PLT_OPTIONS (PltSequenceOptions, joiner->reading->params).interval;
  g_autoptr (PltSequences) sequences = plt_sequences_new (g_steal_pointer (&joiner->all));

  sequences->file_names = g_ptr_array_ref (joiner->file_names);
  sequences->lines = g_array_ref (joiner->lines);
  sequences->times = g_array_ref (joiner->times);
  if (interval > 0 && before.func != NULL)
    before.func (sequences, before.data);
  if (interval > 0)
    return plt_sequences_resample (sequences, interval, joiner->min_steps, joiner->reading, error)
               ? g_steal_pointer (&sequences)
               : NULL;
  sequences->timing_warning = plt_sequences_doubt_timing (sequences);
  if (sequences->timing_warning != NULL)
    plt_reading_notice (joiner->reading, "%s", sequences->timing_warning);
  return g_steal_pointer (&sequences);
}

PltSequences *
plt_sequences_load_channels (const char *const *paths, const char *const *channels,
                             const PltColumnLoan *loan, size_t min_steps,
                             PltBeforeResampling before, const PltReading *reading, GError **error)
{
  g_auto (Joiner) joiner = {
    .reading = reading,
    .min_steps = min_steps,
    .loan = loan,
    .taken = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL),
    .known_roles = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free),
    .file_names = g_ptr_array_new_with_free_func (g_free),
    .lines = g_array_new (false, true, sizeof (int64_t)),
    .times = g_array_new (false, false, sizeof (double)),
  };
  const PltColumnVerdict channel = { PLT_COLUMN_DATA, _ ("a channel of the network"), false };
  const bool is_plain = PLT_OPTIONS (PltColumnOptions, reading->params).roles == PLT_ROLES_PLAIN;
  g_autoptr (GPtrArray) folders = plt_find_telling_folders (paths);

  for (; channels != NULL && *channels != NULL; channels++)
    g_hash_table_insert (joiner.known_roles, g_strdup (*channels),
                         g_memdup2 (&channel, sizeof channel));
  for (size_t i = 0; paths[i] != NULL; i++)
    {
      const char *folder = is_plain ? NULL : folders->pdata[i];

      if (add_file (&joiner, paths[i], folder, paths[1] == NULL, error))
        continue;
      if (folder != NULL)
        g_prefix_error (error, "%s/", folder);
      return NULL;
    }
  return finish (&joiner, before, error);
}

PltSequences *
plt_sequences_load (const char *const *paths, size_t min_steps, const PltReading *reading,
                    GError **error)
{
  return plt_sequences_load_channels (paths, NULL, NULL, min_steps, (PltBeforeResampling){ 0 },
                                      reading, error);
}
