#include "nmf/observed.h"

#include "nmf/results.h"
#include "run/checksums.h"

#include <glib/gi18n.h>

/* The file is a GVariant: X's scale, the value of an unlisted entry, and the arrays below. */
#define FILE_TYPE "(ddauauauau)"
#define FIRST_ARRAY 2

enum
{
  COLUMNS, /* The index in X of each that is kept. */
  ENDS,    /* Of each one's entries. */
  ROWS,    /* Of each entry; none if X is dense. */
  VALUES,  /* The bits of floats, which hold any X once it is scaled. */
  N_ARRAYS
};

#define NOT_KEPT UINT32_MAX

typedef struct
{
  uint32_t row;
  float value;
} Entry;

static size_t
count_bytes (const PltNmfMatrix *x, size_t n_entries)
{
  return sizeof (uint32_t) * (2 + n_entries * (x->row_starts != NULL ? 2 : 1));
}

static int
compare_errors (const void *a, const void *b, void *data)
{
  const double *errors = data;
  const double first = fmax (errors[*(const uint32_t *) a], -1);
  const double second = fmax (errors[*(const uint32_t *) b], -1);

  return (first < second) - (first > second);
}

/* Returns: (transfer full): the worst-fitted columns, as many as fit if they are of average size.
 */
static GArray *
choose_columns (const PltNmfMatrix *x, const double *errors)
{
  const size_t average = count_bytes (x, plt_nmf_n_values (x) / x->n_columns);
  GArray *columns = g_array_sized_new (false, false, sizeof (uint32_t), (guint) x->n_columns);

  for (uint32_t j = 0; j < x->n_columns; j++)
    g_array_append_val (columns, j);
  g_array_sort_with_data (columns, compare_errors, (void *) errors);
  return g_array_set_size (columns, (guint) MIN (x->n_columns, PLT_NMF_MOST_KEPT_BYTES / average));
}

static void
add_entry (GArray *list, const PltNmfMatrix *x, size_t row, size_t index)
{
  const Entry entry = { (uint32_t) row, (float) plt_nmf_value (x, index) };

  g_array_append_val (list, entry);
}

/* Returns: (transfer full): an array of Entry for each of @columns. */
static GPtrArray *
gather_entries (const PltNmfMatrix *x, const GArray *columns)
{
  GPtrArray *lists = g_ptr_array_new_with_free_func ((GDestroyNotify) g_array_unref);
  g_autofree uint32_t *places = g_new (uint32_t, x->n_columns);

  for (size_t j = 0; j < x->n_columns; j++)
    places[j] = NOT_KEPT;
  for (uint32_t place = 0; place < columns->len; place++)
    {
      places[g_array_index (columns, uint32_t, place)] = place;
      g_ptr_array_add (lists, g_array_new (false, false, sizeof (Entry)));
    }
  for (size_t i = 0; x->row_starts == NULL && i < x->n_rows; i++)
    for (size_t place = 0; place < columns->len; place++)
      add_entry (lists->pdata[place], x, i,
                 i * x->n_columns + g_array_index (columns, uint32_t, place));
  for (size_t i = 0; x->row_starts != NULL && i < x->n_rows; i++)
    for (size_t index = x->row_starts[i]; index < x->row_starts[i + 1]; index++)
      if (places[x->columns[index]] != NOT_KEPT)
        add_entry (lists->pdata[places[x->columns[index]]], x, i, index);
  return lists;
}

static GBytes *
pack (const PltNmfData *data, const GArray *columns, const GPtrArray *lists)
{
  GVariant *parts[FIRST_ARRAY + N_ARRAYS] = { g_variant_new_double (data->scale),
                                              g_variant_new_double (data->x.unlisted) };
  GArray *arrays[N_ARRAYS];
  size_t n_bytes = 0;

  for (size_t a = 0; a < N_ARRAYS; a++)
    arrays[a] = g_array_new (false, false, sizeof (uint32_t));
  for (size_t place = 0; place < columns->len; place++)
    {
      const GArray *list = lists->pdata[place];

      n_bytes += count_bytes (&data->x, list->len);
      if (n_bytes > PLT_NMF_MOST_KEPT_BYTES)
        break;
      for (size_t i = 0; i < list->len; i++)
        {
          g_array_append_val (arrays[VALUES], g_array_index (list, Entry, i).value);
          if (data->x.row_starts != NULL)
            g_array_append_val (arrays[ROWS], g_array_index (list, Entry, i).row);
        }
      g_array_append_val (arrays[COLUMNS], g_array_index (columns, uint32_t, place));
      g_array_append_val (arrays[ENDS], arrays[VALUES]->len);
    }
  for (size_t a = 0; a < N_ARRAYS; a++)
    {
      parts[FIRST_ARRAY + a] = g_variant_new_fixed_array (G_VARIANT_TYPE_UINT32, arrays[a]->data,
                                                          arrays[a]->len, sizeof (uint32_t));
      g_array_unref (arrays[a]);
    }

  g_autoptr (GVariant) file =
      g_variant_ref_sink (g_variant_new_tuple (parts, G_N_ELEMENTS (parts)));
  return g_variant_get_data_as_bytes (file);
}

void
plt_nmf_keep_observed (PltJob *job, const PltNmfData *data, const double *column_errors)
{
  if (plt_team_shard (plt_job_team (job)) != 0
      || data->x.n_rows < plt_array_n_all_rows (data->array))
    return;

  g_autoptr (GArray) columns = choose_columns (&data->x, column_errors);
  g_autoptr (GPtrArray) lists = gather_entries (&data->x, columns);
  plt_job_set_file (job, PLT_NMF_OBSERVED, pack (data, columns, lists));
}

/* A history may come from anywhere, so no index in the file is trusted.
 * Returns: false if the column was not kept. */
static bool
unpack_column (GBytes *bytes, size_t column, double *values, size_t n_rows)
{
  g_autoptr (GVariant) file =
      g_variant_ref_sink (g_variant_new_from_bytes (G_VARIANT_TYPE (FILE_TYPE), bytes, false));
  const uint32_t *arrays[N_ARRAYS];
  size_t lengths[N_ARRAYS], place = 0;
  double scale, unlisted;

  g_variant_get (file, FILE_TYPE, &scale, &unlisted, NULL, NULL, NULL, NULL);
  for (size_t a = 0; a < N_ARRAYS; a++)
    {
      g_autoptr (GVariant) array = g_variant_get_child_value (file, FIRST_ARRAY + a);

      arrays[a] = g_variant_get_fixed_array (array, &lengths[a], sizeof (uint32_t));
    }
  while (place < lengths[COLUMNS] && arrays[COLUMNS][place] != column)
    place++;
  if (place >= MIN (lengths[COLUMNS], lengths[ENDS]) || arrays[ENDS][place] > lengths[VALUES])
    return false;

  const size_t first = place > 0 ? arrays[ENDS][place - 1] : 0;
  for (size_t i = 0; i < n_rows; i++)
    values[i] = unlisted;
  for (size_t index = first; index < arrays[ENDS][place]; index++)
    {
      const size_t row = index < lengths[ROWS] ? arrays[ROWS][index] : index - first;
      float value;

      memcpy (&value, &arrays[VALUES][index], sizeof value);
      if (row >= n_rows)
        return false;
      values[row] = value / scale;
    }
  return true;
}

static bool
check_inputs (const PltRecord *record, GError **error)
{
  int64_t n_bytes = 0;
  bool has_checksums = true;

  if (!plt_status_is_over (record->status))
    return plt_refuse_input (error, _ ("The observed values are shown once the run has ended."));
  for (size_t i = 0; i < record->inputs->len; i++)
    {
      const PltInput *input = &g_array_index (record->inputs, PltInput, i);

      n_bytes += input->n_bytes;
      has_checksums &= input->sha256 != NULL || g_file_test (input->path, G_FILE_TEST_IS_DIR);
    }
  if (n_bytes > PLT_NMF_MOST_REREAD_BYTES)
    return plt_refuse_input (error, _ ("This sample’s observed values were not kept, and the input "
                                       "is too large to read again for them."));

  g_auto (GStrv) faults = plt_checksums_verify (record, NULL);
  return (has_checksums && faults[0] == NULL)
         || plt_refuse_input (error, _ ("This sample’s observed values were not kept, and the "
                                        "input has changed or gone."));
}

static bool
read_column (const PltRecord *record, const PltMatrix *h, size_t column, double *values,
             size_t n_rows, GError **error)
{
  if (!check_inputs (record, error))
    return false;

  g_auto (GStrv) paths = plt_record_paths (record);
  g_autoptr (GPtrArray) notices = g_ptr_array_new_with_free_func (g_free);
  const PltReading reading = { .paths = (const char *const *) paths,
                               .params = record->params,
                               .notices = notices };
  g_autoptr (GError) refusal = NULL;
  g_autoptr (PltNmfData) data = plt_kind_load (record->kind, &reading, &refusal);

  /* Another release may have taken other columns of the file for data. */
  if (data == NULL || data->x.n_rows != n_rows || data->x.n_columns != h->n_columns
      || !g_str_equal (data->array->column_labels[column], h->column_names[column]))
    return plt_refuse_input (error, _ ("This sample’s observed values were not kept, and the input "
                                       "can no longer be read as it was."));
  for (size_t i = 0; i < n_rows; i++)
    values[i] = plt_nmf_find_entry (&data->x, i, column) / data->scale;
  return true;
}

double *
plt_nmf_find_observed (const PltRun *run, size_t rank, size_t column, GError **error)
{
  const PltMatrix *h = plt_nmf_result (run, PLT_NMF_FACTOR_H, rank);
  const PltMatrix *by_row = plt_nmf_result (run, PLT_NMF_ROW_RESIDUALS, rank);
  const PltMatrix *by_column = plt_nmf_result (run, PLT_NMF_COLUMN_RESIDUALS, rank);
  const size_t n_rows = plt_nmf_result (run, PLT_NMF_FACTOR_W, rank)->n_rows;
  GBytes *kept = plt_run_file (run, PLT_NMF_OBSERVED);
  g_autofree double *values = g_new (double, n_rows);

  if ((kept == NULL || !unpack_column (kept, column, values, n_rows))
      && !read_column (run->record, h, column, values, n_rows, error))
    return NULL;

  /* The Bayesian solvers' X has zeros for what is missing throughout, which has no residual. */
  for (size_t i = 0; by_row != NULL && by_column != NULL && i < n_rows; i++)
    if (isnan (by_row->values[i]) || isnan (by_column->values[column]))
      values[i] = NAN;
  return g_steal_pointer (&values);
}
