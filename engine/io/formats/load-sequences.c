/* Joins the sequences of several files, which must have the same channels in any order. */
#include "io/sequences/reader.h"

#include "io/bytes/reading.h"
#include "io/formats/load.h"

#include <glib/gi18n.h>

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

/* Returns: (transfer none): @name, numbered if @taken has it already. */
static const char *
take_name (GHashTable *taken, const char *name)
{
  char *unique = g_strdup (name);

  for (size_t number = 2; g_hash_table_contains (taken, unique); number++)
    {
      g_free (unique);
      unique = g_strdup_printf ("%s (%zu)", name, number);
    }
  g_hash_table_add (taken, unique);
  return unique;
}

static bool
append_sequences (PltMatrix *all, const PltSequences *more, GHashTable *taken,
                  const PltSequenceFile *file, GError **error)
{
  g_autofree size_t *columns = match_channels (all, more->steps, file, error);
  bool has_renamed = false;

  if (columns == NULL)
    return false;
  for (size_t s = 0; s < more->n_sequences; s++)
    {
      const char *name = take_name (taken, plt_sequences_name (more, s));

      if (!has_renamed && !g_str_equal (name, plt_sequences_name (more, s)))
        {
          plt_reading_notice (file->reading,
                              _ ("%s: sequences whose names were taken are numbered, as in “%s”."),
                              file->name, name);
          has_renamed = true;
        }
      for (size_t row = more->starts[s]; row < more->starts[s + 1]; row++)
        {
          double *values = plt_matrix_add_row (all, name);

          for (size_t c = 0; c < all->n_columns; c++)
            values[c] = plt_matrix_row (more->steps, row)[columns[c]];
        }
    }
  return true;
}

static PltSequences *
with_places (PltSequences *sequences, GPtrArray *file_names, GArray *lines)
{
  sequences->file_names = g_ptr_array_ref (file_names);
  sequences->lines = g_array_ref (lines);
  return sequences;
}

PltSequences *
plt_sequences_load (const char *const *paths, size_t min_steps, const PltReading *reading,
                    GError **error)
{
  g_autoptr (GHashTable) taken = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  g_autoptr (GPtrArray) file_names = g_ptr_array_new_with_free_func (g_free);
  g_autoptr (GArray) lines = g_array_new (false, true, sizeof (int64_t));
  g_autoptr (PltMatrix) all = NULL;
  const PltSequenceOptions options = PLT_OPTIONS (PltSequenceOptions, reading->params);

  for (const char *const *path = paths; *path != NULL; path++)
    {
      g_autofree char *name = g_filename_display_basename (*path);
      g_autofree char *stem = stem_of (name);
      const PltSequenceFile file = { *path, name, stem, min_steps, reading, lines, options };
      const PltFormat *format = plt_format_find (*path, PLT_YIELDS_SEQUENCES, reading, NULL);
      PltMatrix *steps = format->read_sequences (&file, error);

      if (steps == NULL)
        return NULL;

      g_autoptr (PltSequences) sequences = plt_sequences_new (steps);
      for (size_t s = 0; s < sequences->n_sequences; s++)
        g_ptr_array_add (file_names, g_strdup (name));
      g_array_set_size (lines, (guint) (steps->n_rows + (all != NULL ? all->n_rows : 0)));
      if (paths[1] == NULL)
        return with_places (g_steal_pointer (&sequences), file_names, lines);
      if (all == NULL)
        all = plt_matrix_new_like (steps);
      if (!append_sequences (all, sequences, taken, &file, error))
        return NULL;
    }
  g_return_val_if_fail (all != NULL, NULL);
  return with_places (plt_sequences_new (g_steal_pointer (&all)), file_names, lines);
}
