#include "io/matrix/frame.h"

#include "base/format.h"

#include <math.h>

static void
clear_column (void *data)
{
  PltFrameColumn *column = data;

  g_free (column->name);
  g_free (column->values);
  g_strfreev (column->categories);
}

GArray *
plt_frame_new (void)
{
  GArray *frame = g_array_new (false, false, sizeof (PltFrameColumn));

  g_array_set_clear_func (frame, clear_column);
  return frame;
}

void
plt_frame_add_texts (GArray *frame, const char *name, const char *const *texts, size_t n_rows)
{
  g_autoptr (GHashTable) numbers = g_hash_table_new (g_str_hash, g_str_equal); /* From 1. */
  g_autoptr (GStrvBuilder) categories = g_strv_builder_new ();
  PltFrameColumn column = { g_strdup (name), g_new (double, n_rows), NULL };

  for (size_t i = 0; i < n_rows; i++)
    {
      column.values[i] = NAN;
      if (texts[i] == NULL || *texts[i] == '\0')
        continue;
      if (!g_hash_table_contains (numbers, texts[i]))
        {
          g_hash_table_insert (numbers, (char *) texts[i],
                               GSIZE_TO_POINTER (g_hash_table_size (numbers) + 1));
          g_strv_builder_add (categories, texts[i]);
        }
      column.values[i] = (double) GPOINTER_TO_SIZE (g_hash_table_lookup (numbers, texts[i])) - 1;
    }
  column.categories = g_strv_builder_end (categories);
  g_array_append_val (frame, column);
}

/* Returns: (transfer full): the path of the values at @path, which is a group if some may be
 * missing. */
static char *
find_values (PltHdf5 *file, const char *path)
{
  return plt_hdf5_inspect (file, path, NULL).type == PLT_HDF5_GROUP
             ? g_strconcat (path, "/values", NULL)
             : g_strdup (path);
}

static bool
is_list (PltHdf5 *file, const char *path, PltHdf5Type type, size_t n_rows)
{
  const PltHdf5Item item = plt_hdf5_inspect (file, path, NULL);

  return item.type == type && item.n_dimensions == 1 && item.n_values == n_rows;
}

static double *
read_numbers (PltHdf5 *file, const char *path, size_t n_rows)
{
  return is_list (file, path, PLT_HDF5_NUMBERS, n_rows)
             ? plt_hdf5_read_numbers (file, path, NULL, NULL, NULL)
             : NULL;
}

/* Categories may be numbers, as those of clusters are. */
static GStrv
read_categories (PltHdf5 *file, const char *path)
{
  g_autofree char *values = find_values (file, path);
  const PltHdf5Item item = plt_hdf5_inspect (file, values, NULL);

  if (item.type == PLT_HDF5_TEXTS)
    return plt_hdf5_read_texts (file, values, NULL, NULL);

  g_autofree double *numbers = read_numbers (file, values, item.n_values);
  GStrv categories = numbers != NULL ? g_new0 (char *, item.n_values + 1) : NULL;
  for (size_t i = 0; numbers != NULL && i < item.n_values; i++)
    categories[i] = g_strdup (plt_format_exact (numbers[i]).text);
  return categories;
}

/* AnnData 0.7 had the codes in the column's place, and the categories apart.
 * Returns: false if the column is not categorical. */
static bool
add_categorical (GArray *frame, PltHdf5 *file, const char *name, size_t n_rows)
{
  g_autofree char *apart = g_strconcat ("obs/__categories/", name, NULL);
  g_autofree char *within = g_strconcat ("obs/", name, "/categories", NULL);
  const bool is_old = plt_hdf5_inspect (file, apart, NULL).type != PLT_HDF5_ABSENT;
  g_autofree char *path = g_strconcat ("obs/", name, is_old ? NULL : "/codes", NULL);
  g_autofree double *codes = read_numbers (file, path, n_rows);
  GStrv categories = codes != NULL ? read_categories (file, is_old ? apart : within) : NULL;

  if (categories == NULL)
    return false;

  const double n_categories = g_strv_length (categories);
  for (size_t i = 0; i < n_rows; i++)
    codes[i] = codes[i] >= 0 && codes[i] < n_categories ? floor (codes[i]) : NAN;
  g_array_append_vals (
      frame, &(PltFrameColumn){ g_strdup (name), g_steal_pointer (&codes), categories }, 1);
  return true;
}

static void
add_plain (GArray *frame, PltHdf5 *file, const char *name, size_t n_rows)
{
  g_autofree char *path = g_strconcat ("obs/", name, NULL);
  g_autofree char *values = find_values (file, path), *mask = g_strconcat (path, "/mask", NULL);
  g_autofree double *is_missing = read_numbers (file, mask, n_rows);
  g_auto (GStrv) texts = is_list (file, values, PLT_HDF5_TEXTS, n_rows)
                             ? plt_hdf5_read_texts (file, values, NULL, NULL)
                             : NULL;
  double *numbers = read_numbers (file, values, n_rows);

  for (size_t i = 0; is_missing != NULL && i < n_rows; i++)
    if (is_missing[i] != 0 && texts != NULL)
      *texts[i] = '\0';
    else if (is_missing[i] != 0 && numbers != NULL)
      numbers[i] = NAN;
  if (numbers != NULL)
    g_array_append_vals (frame, &(PltFrameColumn){ g_strdup (name), numbers, NULL }, 1);
  else if (texts != NULL)
    plt_frame_add_texts (frame, name, (const char *const *) texts, n_rows);
}

void
plt_frame_read_obs (GArray *frame, PltHdf5 *file, size_t n_rows)
{
  g_auto (GStrv) names = plt_hdf5_inspect (file, "obs", "column-order").type == PLT_HDF5_TEXTS
                             ? plt_hdf5_read_texts (file, "obs", "column-order", NULL)
                             : NULL;

  for (char **name = names; name != NULL && *name != NULL; name++)
    if (!add_categorical (frame, file, *name, n_rows))
      add_plain (frame, file, *name, n_rows);
}
