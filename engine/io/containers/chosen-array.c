#include "io/containers/chosen-array.h"

#include "base/format.h"
#include "io/bytes/parts.h"

#include <glib/gi18n.h>
#include <glib/gstdio.h>

#define START_BYTES 256
#define MAX_LISTED 20

/* Draws and steps that are nearly all 0 show a damaged size, which could stand for gigabytes. */
#define MAX_VALUES_PER_ENTRY 1000

static void
clear_named (void *array)
{
  g_free (((PltNamedArray *) array)->name);
}

static bool
starts_as (GBytes *start, const char *pattern)
{
  g_autoptr (GRegex) regex = g_regex_new (pattern, G_REGEX_RAW | G_REGEX_DOTALL, 0, NULL);

  return g_regex_match_full (regex, g_bytes_get_data (start, NULL),
                             (gssize) g_bytes_get_size (start), 0, 0, NULL, NULL);
}

/* Any other file is left to the reader of .npy, and has no function to open an array. */
PltChosenArray *
plt_array_list (const char *path, const PltReading *reading, GError **error)
{
  g_autoptr (PltChosenArray) chosen = g_new0 (PltChosenArray, 1);
  g_autoptr (GBytes) start = plt_file_load_part (path, 0, START_BYTES, NULL, error);
  PltArrayFile *file = &chosen->file;
  GStatBuf status;

  *file = (PltArrayFile){ .path = path,
                          .reading = reading,
                          .arrays = g_array_new (false, false, sizeof (PltNamedArray)) };
  g_array_set_clear_func (file->arrays, clear_named);
  if (start == NULL)
    return NULL;
  file->n_bytes = g_stat (path, &status) == 0 ? (size_t) status.st_size : 0;

  const bool is_listed = starts_as (start, "^MATLAB 7\\.3") ? plt_mat_hdf5_list (file, error)
                         : starts_as (start, PLT_MAT_START)
                             ? plt_mat_list (file, error)
                             : !starts_as (start, "^PK") || plt_npz_list (file, error);
  return is_listed ? g_steal_pointer (&chosen) : NULL;
}

static const PltNamedArray *
nth_array (const PltArrayFile *file, size_t index)
{
  return &g_array_index (file->arrays, PltNamedArray, index);
}

/* Returns: (transfer full): "X (60 × 12), t (60)", without @omitted. */
static char *
describe_arrays (const PltArrayFile *file, const PltNamedArray *omitted)
{
  GString *text = g_string_new (NULL);

  for (size_t i = 0; i < MIN (file->arrays->len, MAX_LISTED); i++)
    {
      const PltNamedArray *array = nth_array (file, i);
      g_autofree char *name = plt_excerpt (array->name);

      if (array == omitted)
        continue;
      g_string_append_printf (text, text->len > 0 ? ", %s (" : "%s (", name);
      if (array->n_cells > 0)
        g_string_append_printf (text, ngettext ("%s cell", "%s cells", array->n_cells),
                                plt_format_count (array->n_cells).text);
      for (size_t axis = 0; array->n_cells == 0 && axis < array->n_dimensions; axis++)
        g_string_append_printf (text, axis > 0 ? " × %zu" : "%zu", array->shape[axis]);
      g_string_append_c (text, ')');
    }
  if (file->arrays->len > MAX_LISTED)
    g_string_append_printf (text, _ (" and %u more"), file->arrays->len - MAX_LISTED);
  return g_string_free (text, false);
}

/* Whether @vector is as long as @matrix, and so may be another variable or the weights. */
static bool
runs_beside (const PltNamedArray *vector, const PltNamedArray *matrix)
{
  size_t longest = 0;

  for (size_t axis = 0; axis < matrix->n_dimensions; axis++)
    longest = MAX (longest, matrix->shape[axis]);
  return plt_named_array_count_values (vector) >= (double) longest;
}

static bool
is_passed_over (const PltNamedArray *array, PltArrayUse use)
{
  return (array->n_cells > 0 && use == PLT_ARRAY_OF_ENTRIES)
         || (use == PLT_ARRAY_OF_DRAWS && plt_named_array_is_log_density (array));
}

static const PltNamedArray *
find_only (const PltArrayFile *file, PltArrayUse use)
{
  const PltNamedArray *only = nth_array (file, 0);

  for (size_t i = 0; i < file->arrays->len; i++)
    if (!plt_named_array_is_vector (nth_array (file, i))
        && !is_passed_over (nth_array (file, i), use))
      only = nth_array (file, i);
  for (size_t i = 0; i < file->arrays->len; i++)
    {
      const PltNamedArray *other = nth_array (file, i);

      if (other != only && !is_passed_over (other, use)
          && (plt_named_array_is_vector (only) || !plt_named_array_is_vector (other)
              || (use == PLT_ARRAY_OF_DRAWS && runs_beside (other, only))))
        return NULL;
    }
  return file->arrays->len == 1 || !is_passed_over (only, use) ? only : NULL;
}

static const PltNamedArray *
find_named (const PltArrayFile *file, const char *name)
{
  for (size_t i = 0; i < file->arrays->len; i++)
    if (g_str_equal (nth_array (file, i)->name, name))
      return nth_array (file, i);
  return NULL;
}

static void
offer_names (const PltChosenArray *chosen)
{
  g_autoptr (GPtrArray) names = g_ptr_array_new ();

  for (size_t i = 0; i < chosen->file.arrays->len; i++)
    g_ptr_array_add (names, nth_array (&chosen->file, i)->name);
  plt_note_parts ("array", (const char *const *) names->pdata, names->len,
                  chosen->named != NULL ? chosen->named->name : NULL);
}

static const char *
offer_all (PltArrayUse use)
{
  if (use == PLT_ARRAY_OF_DRAWS)
    return _ (" If each is a variable, give it a list of them, or '*'.");
  return use == PLT_ARRAY_OF_STEPS ? _ (" If each is a sequence, give it a list of them, or '*'.")
                                   : "";
}

bool
plt_array_choose_among (PltChosenArray *chosen, const char *name, PltArrayUse use, GError **error)
{
  const PltArrayFile *file = &chosen->file;

  if (file->open_dense == NULL)
    return true;
  if (file->arrays->len == 0)
    return plt_refuse_input (
        error, file->is_matlab
                   ? _ ("there is no matrix of real numbers in it. If the data is a table T, save "
                        "that in MATLAB with writetable(T, \"data.csv\").")
                   : _ ("there is no matrix in it. Check that this is the right file."));

  chosen->named = name != NULL ? find_named (file, name) : find_only (file, use);
  offer_names (chosen);

  g_autofree char *others = describe_arrays (file, chosen->named);
  if (chosen->named == NULL && name != NULL && use != PLT_ARRAY_OF_ENTRIES
      && strpbrk (name, ",*?") != NULL)
    return plt_refuse_input (
        error, _ ("⟦--array⟧ must list arrays that fit together, from among these: %s."), others);
  if (chosen->named == NULL && name != NULL)
    return plt_refuse_input (
        error, _ ("it has no array of numbers called “%s”. Give ⟦--array⟧ one of these: %s."), name,
        others);
  if (chosen->named == NULL)
    return plt_refuse_input (error,
                             _ ("it holds several arrays. Give ⟦--array⟧ one of these: %s.%s"),
                             others, offer_all (use));
  if (chosen->named->n_cells > 0 && use == PLT_ARRAY_OF_ENTRIES)
    return plt_refuse_input (error,
                             _ ("“%s” is a cell array. Join its cells with cell2mat or cat, and "
                                "save the result."),
                             chosen->named->name);

  g_autofree char *file_name = g_filename_display_basename (file->path);
  if (name == NULL && *others != '\0')
    plt_reading_notice (file->reading, _ ("%s: %s was read; ⟦--array⟧ can choose instead: %s."),
                        file_name, chosen->named->name, others);
  return true;
}

PltChosenArray *
plt_array_choose (const char *path, const char *name, PltArrayUse use, const PltReading *reading,
                  GError **error)
{
  g_autoptr (PltChosenArray) chosen = plt_array_list (path, reading, error);

  return chosen != NULL && plt_array_choose_among (chosen, name, use, error)
             ? g_steal_pointer (&chosen)
             : NULL;
}

void
plt_chosen_array_free (PltChosenArray *array)
{
  if (array->file.state != NULL)
    array->file.free_state (array->file.state);
  g_array_unref (array->file.arrays);
  g_free (array);
}

/* Returns: (transfer full): a part of a sparse array, of *@n_values; or NULL. */
static double *
read_part (PltChosenArray *array, PltArrayPart part, size_t *n_values, GError **error)
{
  g_autoptr (PltNumbers) numbers = plt_chosen_array_numbers (array, part, error);

  *n_values = numbers != NULL ? numbers->n_values : 0;
  return numbers != NULL ? plt_numbers_read_all (numbers, error) : NULL;
}

/* @values are zeros, column after column. */
static bool
scatter_entries (PltChosenArray *array, double *values, GError **error)
{
  const size_t n_rows = array->named->shape[0];
  size_t n_entries = 0, n_indices = 0, n_starts = 0, column = 0;
  g_autofree double *entries = read_part (array, PLT_PART_DATA, &n_entries, error);
  g_autofree double *rows =
      entries != NULL ? read_part (array, PLT_PART_INDICES, &n_indices, error) : NULL;
  g_autofree double *starts =
      rows != NULL ? read_part (array, PLT_PART_INDPTR, &n_starts, error) : NULL;

  if (starts == NULL)
    return false;
  if (n_indices != n_entries || starts[n_starts - 1] != (double) n_entries)
    return plt_mat_refuse_damaged (error);
  for (size_t i = 0; i < n_entries; i++)
    {
      while (starts[column + 1] <= (double) i)
        column++;
      if (!(rows[i] >= 0 && rows[i] < (double) n_rows))
        return plt_mat_refuse_damaged (error);
      values[column * n_rows + (size_t) rows[i]] = entries[i];
    }
  return true;
}

static bool
require_entries (PltChosenArray *array, GError **error)
{
  const size_t *shape = array->named->shape;
  g_autoptr (PltNumbers) entries = plt_chosen_array_numbers (array, PLT_PART_DATA, error);

  if (entries == NULL)
    return false;
  return (double) shape[0] * (double) shape[1]
             <= MAX_VALUES_PER_ENTRY * (double) (entries->n_values + 1)
         || plt_refuse_input (error,
                              _ ("a sparse matrix of %s × %s with only %s entries seems "
                                 "damaged. If it is right, save full(x)."),
                              plt_format_count (shape[0]).text, plt_format_count (shape[1]).text,
                              plt_format_count (entries->n_values).text);
}

static PltStream *
open_in_full (PltChosenArray *array, GError **error)
{
  if (!require_entries (array, error))
    return NULL;

  const size_t *shape = array->named->shape;
  const size_t n_values = shape[0] * shape[1];
  g_autofree double *values =
      plt_array_file_require_room (&array->file,
                                   (double) shape[0] * (double) shape[1] * sizeof (double), error)
          ? plt_input_realloc (NULL, n_values, sizeof (double), error)
          : NULL;

  if (values == NULL
      || !scatter_entries (array, memset (values, 0, n_values * sizeof *values), error))
    return NULL;
  return plt_stream_of_columns (
      PLT_DOUBLES, 2, shape,
      g_bytes_new_take (g_steal_pointer (&values), n_values * sizeof (double)));
}

PltStream *
plt_chosen_array_open (PltChosenArray *array, size_t cell, GError **error)
{
  PltArrayFile *file = &array->file;

  if (array->named == NULL)
    return plt_stream_open (file->path, 0, file->reading->cancellable, error);
  return array->named->is_sparse ? open_in_full (array, error)
                                 : file->open_dense (file, array->named, cell, error);
}

PltNumbers *
plt_chosen_array_numbers (PltChosenArray *array, PltArrayPart part, GError **error)
{
  return array->file.open_numbers != NULL
             ? array->file.open_numbers (&array->file, array->named, part, error)
             : plt_numbers_of_npy (plt_chosen_array_open (array, 0, error), error);
}

double *
plt_array_read_start (const PltChosenArray *all, const PltNamedArray *array, size_t n_values,
                      GError **error)
{
  PltChosenArray chosen = { all->file, array };
  g_autoptr (PltStream) stream = plt_chosen_array_open (&chosen, 0, error);
  g_autoptr (PltNpy) npy = stream != NULL ? plt_npy_open (stream, error) : NULL;
  g_autofree double *values =
      npy != NULL ? plt_input_realloc (NULL, n_values, sizeof (double), error) : NULL;

  return values != NULL && plt_npy_read (npy, stream, values, n_values, error)
             ? g_steal_pointer (&values)
             : NULL;
}
