#include "nmf/jobs.h"

#include "io/bytes/csv-writer.h"
#include "math/random.h"

static double
uniform (uint64_t seed, uint64_t index)
{
  return plt_random_uniform ((PltRandom){ seed, PLT_RANDOM_TEST }, index);
}

/* By inverting the distribution function. */
static double
draw_count (double mean, double chance)
{
  double count = 0;

  for (double term = exp (-mean); chance > term && term > 0; term *= mean / ++count)
    chance -= term;
  return count;
}

PltMatrix *
plant_counts (size_t n_rows, size_t n_columns, size_t rank)
{
  g_auto (GStrv) names = g_new0 (char *, n_columns + 1);

  for (size_t j = 0; j < n_columns; j++)
    names[j] = g_strdup_printf ("c%zu", j + 1);

  PltMatrix *x = plt_matrix_new (n_columns, (const char *const *) names, "feature");
  for (size_t i = 0; i < n_rows; i++)
    {
      g_autofree char *label = g_strdup_printf ("r%zu", i + 1);
      double *row = plt_matrix_add_row (x, label);

      for (size_t j = 0; j < n_columns; j++)
        {
          double mean = 0;

          for (size_t k = 0; k < rank; k++)
            mean += 80 * pow (uniform (1, i * rank + k) * uniform (2, j * rank + k), 3);
          row[j] = draw_count (mean, uniform (3, i * n_columns + j));
        }
    }
  return x;
}

const char *
write_table (const char *name, const PltMatrix *x)
{
  g_autoptr (GError) error = NULL;
  const char *path = plt_test_scratch_path (name);

  plt_csv_write_matrix (x, path, &error);
  plt_assert_no_error (error);
  return path;
}

const char *
write_market (const char *name, const PltMatrix *x)
{
  g_autoptr (GString) entries = g_string_new (NULL);
  size_t n_entries = 0;

  for (size_t i = 0; i < x->n_rows; i++)
    for (size_t j = 0; j < x->n_columns; j++)
      if (plt_matrix_row (x, i)[j] != 0)
        {
          g_string_append_printf (entries, "%zu %zu %.17g\n", i + 1, j + 1,
                                  plt_matrix_row (x, i)[j]);
          n_entries++;
        }

  g_autofree char *text =
      g_strdup_printf ("%%%%MatrixMarket matrix coordinate real general\n%zu %zu %zu\n%s",
                       x->n_rows, x->n_columns, n_entries, entries->str);
  return plt_test_write (name, text);
}

PltRun *
run_nmf (const char *path, const char *const *settings)
{
  g_autoptr (GStrvBuilder) builder = g_strv_builder_new ();
  bool has_own_loss = false;

  for (const char *const *key = settings; key != NULL && *key != NULL; key += 2)
    if (g_str_equal (*key, "solver"))
      has_own_loss |= !g_strv_contains (PLT_LIST ("hals", "mu"), key[1]);
    else
      has_own_loss |= g_str_equal (*key, "select");
  if (!has_own_loss)
    g_strv_builder_add_many (builder, "loss", "frobenius", NULL);
  if (settings != NULL)
    g_strv_builder_addv (builder, (const char **) settings);

  g_auto (GStrv) all = g_strv_builder_end (builder);
  return plt_test_run (plt_kind_find ("nmf"), PLT_LIST (path), (const char *const *) all);
}

static PltRun *
finish_on (const char *device, const char *path, const char *const *settings)
{
  g_autoptr (GStrvBuilder) builder = g_strv_builder_new ();

  g_strv_builder_add_many (builder, "device", device, "threads", "2", NULL);
  g_strv_builder_addv (builder, (const char **) settings);

  g_auto (GStrv) all = g_strv_builder_end (builder);
  PltRun *run = run_nmf (path, (const char *const *) all);

  ck_assert_msg (run->record->status == PLT_STATUS_FINISHED, "%s", run->record->verdict);
  return run;
}

PltRun *
finish_on_device (const char *path, const char *const *settings)
{
  return finish_on (plt_test_device_key (), path, settings);
}

PltRun *
finish_nmf (const char *path, const char *const *settings)
{
  return finish_on ("cpu", path, settings);
}

double
metric (const PltRun *run, const char *key)
{
  return plt_record_metric (run->record, key);
}

const PltMatrix *
chosen (const PltRun *run, const char *name)
{
  const PltMatrix *matrix = plt_nmf_result (run, name, (size_t) metric (run, "rank"));

  ck_assert_msg (matrix != NULL, "no %s", name);
  return matrix;
}

double
fitted_entry (const PltRun *run, size_t i, size_t j)
{
  const PltMatrix *w = chosen (run, PLT_NMF_FACTOR_W), *h = chosen (run, PLT_NMF_FACTOR_H);
  double y = 0;

  for (size_t k = 0; k < w->n_columns; k++)
    y += plt_matrix_row (w, i)[k] * plt_matrix_row (h, k)[j];
  return y;
}

void
assert_same_matrix (const PltMatrix *got, const PltMatrix *want, double tolerance)
{
  ck_assert_uint_eq (got->n_rows, want->n_rows);
  ck_assert_uint_eq (got->n_columns, want->n_columns);
  plt_assert_close ("matrix", got->values, want->values, want->n_rows * want->n_columns, tolerance);
}

char *
join_notices (const PltRun *run)
{
  GString *text = g_string_new (NULL);

  for (size_t i = 0; i < run->record->notices->len; i++)
    g_string_append_printf (text, "%s\n",
                            (const char *) g_ptr_array_index (run->record->notices, i));
  return g_string_free (text, false);
}

char *
read_result (const PltRun *run, const char *name)
{
  g_autofree char *path = g_build_filename (plt_test_scratch_path ("out"), name, NULL);
  g_autoptr (GError) error = NULL;
  char *text = NULL;

  plt_run_write_results (run, plt_test_scratch_path ("out"), &error);
  plt_assert_no_error (error);
  ck_assert (g_file_get_contents (path, &text, NULL, NULL));
  return text;
}
