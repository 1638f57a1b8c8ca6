#include "nmf/annotations.h"

#include "base/format.h"
#include "io/formats/table.h"
#include "io/table/table.h"
#include "nmf/labels.h"
#include "run/kind.h"

#include <glib/gi18n.h>

#define MAX_GROUPS 100

/* Whole numbers may be batches or clusters, but more values than this are measurements. */
#define MAX_NUMBERED_GROUPS 30

/* Returns: (transfer full): the values of @column that name groups, rising, as doubles: all its
 * categories, or its numbers if they are few and whole. */
static GArray *
list_levels (const PltFrameColumn *column, size_t n_samples)
{
  GArray *levels = g_array_new (false, false, sizeof (double));

  for (size_t i = 0; column->categories != NULL && column->categories[i] != NULL; i++)
    g_array_append_vals (levels, &(double){ (double) i }, 1);
  for (size_t j = 0; column->categories == NULL && j < n_samples; j++)
    {
      const double value = column->values[j];
      guint place = 0;

      while (place < levels->len && g_array_index (levels, double, place) < value)
        place++;
      if (isnan (value) || (place < levels->len && g_array_index (levels, double, place) == value))
        continue;
      if (value != floor (value) || levels->len == MIN (MAX_NUMBERED_GROUPS, n_samples / 2))
        return g_array_set_size (levels, 0);
      g_array_insert_val (levels, place, value);
    }
  return levels;
}

/* Returns: 0 for a column of measurements or of ids, and for one that is the same throughout. */
static size_t
count_groups (const PltFrameColumn *column, size_t n_levels, size_t n_samples)
{
  g_autofree bool *is_used = g_new0 (bool, n_levels + 1);
  size_t n_groups = column->categories != NULL ? 0 : n_levels, n_known = 0;

  for (size_t j = 0; j < n_samples; j++)
    {
      if (isnan (column->values[j]))
        continue;
      n_known++;
      if (column->categories != NULL && !is_used[(size_t) column->values[j]])
        {
          is_used[(size_t) column->values[j]] = true;
          n_groups++;
        }
    }
  return n_groups > 1 && n_groups <= MAX_GROUPS && n_groups < n_known ? n_groups : 0;
}

static GStrv
copy_cells (const PltTable *table, size_t column)
{
  GStrv cells = g_new0 (char *, table->n_rows + 1);

  for (size_t row = 0; row < table->n_rows; row++)
    cells[row] = plt_table_cell_text (table, row, column);
  return cells;
}

/* Returns: the first of the columns that have most of the @samples' labels. */
static size_t
find_sample_column (const PltTable *table, GStrv samples)
{
  const size_t n_samples = g_strv_length (samples);
  size_t best = 0, most = 0;

  for (size_t column = 0; column < table->n_columns && most < n_samples; column++)
    {
      g_auto (GStrv) cells = copy_cells (table, column);
      const size_t n_shared = plt_nmf_count_shared_labels (cells, samples);

      if (n_shared > most)
        {
          best = column;
          most = n_shared;
        }
    }
  return best;
}

/* @rows has each sample's row of the table, or SIZE_MAX. A column of the same name gives way. */
static void
add_sheet_column (GArray *frame, const PltTable *table, size_t index, const size_t *rows,
                  size_t n_samples)
{
  const PltColumn *column = &table->columns[index];
  g_autofree char *name =
      *column->name != '\0' ? g_strdup (column->name) : g_strdup_printf ("column %zu", index + 1);

  for (guint i = frame->len; i-- > 0;)
    if (g_str_equal (g_array_index (frame, PltFrameColumn, i).name, name))
      g_array_remove_index (frame, i);
  if (column->n_words == 0)
    {
      const PltFrameColumn numbers = { g_strdup (name), g_new (double, n_samples), NULL };

      for (size_t j = 0; j < n_samples; j++)
        numbers.values[j] = rows[j] != SIZE_MAX ? column->numbers[rows[j]] : NAN;
      g_array_append_val (frame, numbers);
      return;
    }

  g_auto (GStrv) cells = copy_cells (table, index);
  g_autofree const char **texts = g_new0 (const char *, n_samples);
  for (size_t j = 0; j < n_samples; j++)
    if (rows[j] != SIZE_MAX && !g_str_equal (cells[rows[j]], "NA"))
      texts[j] = cells[rows[j]];
  plt_frame_add_texts (frame, name, texts, n_samples);
}

static bool
makes_groups (const PltFrameColumn *column, size_t n_samples)
{
  g_autoptr (GArray) levels = list_levels (column, n_samples);

  return count_groups (column, levels->len, n_samples) > 0;
}

static void
notice_twins (const PltFrameColumn *column, const char *file, const PltReading *reading)
{
  for (char **one = column->categories; one != NULL && *one != NULL; one++)
    for (char **other = one + 1; *other != NULL; other++)
      if (g_ascii_strcasecmp (*one, *other) == 0)
        {
          plt_reading_notice (reading, _ ("%s: “%s” and “%s” are two groups of %s."), file, *one,
                              *other, column->name);
          return;
        }
}

/* A sheet of words alone has nothing by which the reader could tell its header. */
static PltTable *
read_sheet (const char *path, const char *has_header, const PltReading *reading, GError **error)
{
  g_autoptr (PltParams) defaults = plt_params_new (plt_params_kind (reading->params));
  PltReading plain = *reading; /* Of the reading parameters, only the encoding holds for it. */

  plt_params_set (defaults, "encoding", plt_params_text (reading->params, "encoding"), NULL);
  plt_params_set (defaults, "header", has_header, NULL);
  plain.params = defaults;
  plain.processes = NULL;
  plain.columns = NULL;
  return plt_table_load (path, PLT_TABLE_COMPLETE, &plain, error);
}

/* Returns: (transfer full): the sheet, and in @key the column that names the @samples. */
static PltTable *
load_sheet (const char *path, GStrv samples, size_t *key, const PltReading *reading, GError **error)
{
  g_autoptr (PltTable) table = read_sheet (path, "yes", reading, error);
  if (table == NULL)
    return NULL;

  *key = find_sample_column (table, samples);
  return g_strv_contains ((const char *const *) samples, table->columns[*key].name)
             ? read_sheet (path, "no", reading, error)
             : g_steal_pointer (&table);
}

static bool
add_sheet (GArray *frame, const char *path, GStrv samples, const PltReading *reading,
           GError **error)
{
  const size_t n_samples = g_strv_length (samples);
  size_t key = 0;
  g_autoptr (PltTable) table = load_sheet (path, samples, &key, reading, error);
  if (table == NULL)
    return false;

  g_auto (GStrv) labels = copy_cells (table, key);
  g_autofree size_t *rows = plt_nmf_share_labels (
      labels, samples, (PltNmfPairing){ table->name, _ ("samples"), _ ("the data") },
      PLT_NMF_NESTED, reading, error);
  if (rows == NULL)
    return false;

  g_autoptr (GPtrArray) idle = g_ptr_array_new_with_free_func (g_free);
  for (size_t column = 0; column < table->n_columns; column++)
    {
      if (column == key)
        continue;
      add_sheet_column (frame, table, column, rows, n_samples);

      const PltFrameColumn *added = &g_array_index (frame, PltFrameColumn, frame->len - 1);
      if (makes_groups (added, n_samples))
        notice_twins (added, table->name, reading);
      else
        g_ptr_array_add (idle, g_strdup (added->name));
    }
  if (idle->len + 1 == table->n_columns)
    return plt_refuse_input (
        error,
        _ ("No column of %s divides the samples into groups. Add one with 2 to "
           "%d values that samples share, such as their types."),
        table->name, MAX_GROUPS);

  g_autofree char *names = idle->len > 0 ? plt_list_names (idle) : NULL;
  if (names != NULL)
    plt_reading_notice (reading,
                        _ ("These columns of %s do not divide the samples into groups: %s."),
                        table->name, names);
  return true;
}

bool
plt_nmf_annotations_load (PltNmfAnnotations *annotations, const PltArray *x, bool is_transposed,
                          const PltNmfOptions *options, const PltReading *reading, GError **error)
{
  g_autoptr (PltHdf5) file = NULL;

  annotations->frame = plt_frame_new ();
  annotations->is_anndata =
      is_transposed
      && plt_format_find (reading->paths[0], PLT_YIELDS_MATRIX, reading, &file)
             ->has_samples_in_rows;
  if (annotations->is_anndata && file != NULL)
    plt_frame_read_obs (annotations->frame, file, x->n_columns);
  return options->samples_path == NULL
         || add_sheet (annotations->frame, options->samples_path, x->column_labels, reading, error);
}

void
plt_nmf_annotations_clear (PltNmfAnnotations *annotations)
{
  g_clear_pointer (&annotations->frame, g_array_unref);
}

void
plt_nmf_report_annotations (PltJob *job, const PltNmfAnnotations *annotations, size_t n_samples)
{
  static const char *const names[] = { "first_level", "n_levels", "is_text", "n_groups" };

  if (annotations->is_anndata)
    plt_job_set_file (job, PLT_NMF_FROM_ANNDATA, g_bytes_new_static ("obs", strlen ("obs")));
  if (annotations->frame->len == 0)
    return;

  PltMatrix *all = plt_matrix_new (PLT_NMF_N_ANNOTATION_COLUMNS, names, "annotation");
  PltMatrix *values = plt_matrix_new (n_samples, NULL, NULL);
  PltMatrix *all_levels = plt_matrix_new (1, (const char *const[]){ "value" }, "level");

  for (guint i = 0; i < annotations->frame->len; i++)
    {
      const PltFrameColumn *column = &g_array_index (annotations->frame, PltFrameColumn, i);
      g_autoptr (GArray) levels = list_levels (column, n_samples);
      double *row = plt_matrix_add_row (all, column->name);

      row[PLT_NMF_FIRST_LEVEL] = (double) all_levels->n_rows;
      row[PLT_NMF_N_LEVELS] = levels->len;
      row[PLT_NMF_IS_TEXT] = column->categories != NULL;
      row[PLT_NMF_N_GROUPS] = (double) count_groups (column, levels->len, n_samples);
      memcpy (plt_matrix_add_row (values, NULL), column->values, n_samples * sizeof (double));
      for (guint level = 0; level < levels->len; level++)
        {
          const double value = g_array_index (levels, double, level);
          const PltNumberText number = plt_format_exact (value);

          *plt_matrix_add_row (all_levels, column->categories != NULL ? column->categories[level]
                                                                      : number.text) = value;
        }
    }
  plt_job_add_rows (job, PLT_NMF_ANNOTATION_VALUES, values, PLT_ROWS_REPLACE);
  plt_job_add_rows (job, PLT_NMF_LEVELS, all_levels, PLT_ROWS_REPLACE);
  plt_job_add_rows (job, PLT_NMF_ANNOTATIONS, all, PLT_ROWS_REPLACE);
}
