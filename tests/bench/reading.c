/* From a file in the page cache to columns of float64, as an MCMC run reads it. */
#include "io/arrow/writer.h"
#include "io/bytes/save.h"
#include "io/chains/chains.h"
#include "io/formats/load.h"
#include "io/root/writer.h"
#include "io/workbook/writer.h"
#include "run/kind.h"
#include "workload.h"

#include <glib/gstdio.h>
#include <math.h>

#define N_COLUMNS 100
#define N_ROWS 200000
#define N_TOY_ROWS 200
#define N_BASKETS 50

typedef struct
{
  size_t n_rows, n_columns;
  double *values;   /* Column after column. */
  double tolerance; /* Relative: what the format keeps of a value. */
  const char *path;
} Table;

static double *
draw_normals (size_t n_values)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (1);
  double *values = g_new (double, n_values);

  for (size_t i = 0; i < n_values; i++)
    values[i] =
        sqrt (-2 * log1p (-g_rand_double (random))) * cos (2 * G_PI * g_rand_double (random));
  return values;
}

static GByteArray *
make_csv (const Table *table)
{
  GString *text = g_string_new (NULL);
  char number[G_ASCII_DTOSTR_BUF_SIZE];

  for (size_t i = 0; i < table->n_columns; i++)
    g_string_append_printf (text, "x%zu%c", i, i + 1 < table->n_columns ? ',' : '\n');
  for (size_t row = 0; row < table->n_rows; row++)
    for (size_t i = 0; i < table->n_columns; i++)
      {
        g_string_append (text, g_ascii_formatd (number, sizeof number, "%.6g",
                                                table->values[i * table->n_rows + row]));
        g_string_append_c (text, i + 1 < table->n_columns ? ',' : '\n');
      }
  return g_bytes_unref_to_array (g_string_free_to_bytes (text));
}

static GByteArray *
make_root (const Table *table)
{
  return plt_test_make_root (table->values, table->n_columns, table->n_rows,
                             table->n_rows / N_BASKETS, PLT_ROOT_MAX_BLOCK_BYTES);
}

/* A sample of the values is compared, so that checking costs next to nothing. */
static bool
is_right (const Table *table, const PltChains *chains)
{
  bool right =
      chains->n_variables == table->n_columns && chains->chains[0].n_draws == table->n_rows;

  for (size_t i = 0; right && i < table->n_columns * table->n_rows; i += 997)
    {
      double value = NAN;

      plt_stored_column_read (chains->chains[0].draws[i / table->n_rows], i % table->n_rows, 1,
                              &value, NULL);
      right = fabs (value - table->values[i]) <= table->tolerance * fabs (table->values[i]);
    }
  return right;
}

static bool
read_table (void *data, GError **error)
{
  const Table *table = data;
  g_autoptr (PltParams) params = plt_params_new (plt_kind_find ("mcmc"));
  g_autoptr (GPtrArray) notices = g_ptr_array_new_with_free_func (g_free);
  const char *const paths[] = { table->path, NULL };
  g_autoptr (PltChains) chains =
      plt_chains_load (&(PltReading){ paths, params, .notices = notices }, error);

  if (chains == NULL || is_right (table, chains))
    return chains != NULL;
  g_set_error_literal (error, PLT_ERROR, PLT_ERROR_INPUT, "The values were misread.");
  return false;
}

static bool
measure (const PltBench *bench, GByteArray *(*make_file) (const Table *table), Table table,
         double *milliseconds, GError **error)
{
  g_autofree char *folder = g_dir_make_tmp ("plateau-bench-XXXXXX", error);

  if (folder == NULL)
    return false;

  table.n_rows = bench->toy ? N_TOY_ROWS : table.n_rows;

  g_autofree double *values = table.values = draw_normals (table.n_columns * table.n_rows);
  g_autofree char *path = g_build_filename (folder, "table", NULL);
  g_autoptr (GByteArray) contents = make_file (&table);

  table.path = path;

  const bool ok = plt_save_file (path, contents->data, contents->len, error)
                  && plt_bench_time (read_table, &table, milliseconds, error);

  g_remove (path);
  g_rmdir (folder);
  return ok;
}

static bool
measure_csv (const PltBench *bench, double *milliseconds, GError **error)
{
  return measure (bench, make_csv, (Table){ N_ROWS, N_COLUMNS, .tolerance = 5e-6 }, milliseconds,
                  error);
}

static bool
measure_root (const PltBench *bench, double *milliseconds, GError **error)
{
  return measure (bench, make_root, (Table){ N_ROWS, N_COLUMNS, .tolerance = 0 }, milliseconds,
                  error);
}

#ifdef PLT_HAS_ARROW
static GByteArray *
make_parquet (const Table *table)
{
  return plt_test_make_parquet (table->values, table->n_columns, table->n_rows);
}

static bool
measure_parquet (const PltBench *bench, double *milliseconds, GError **error)
{
  return measure (bench, make_parquet, (Table){ N_ROWS, N_COLUMNS, .tolerance = 0 }, milliseconds,
                  error);
}
#endif

/* The cells are as XlsxWriter and openpyxl write them. */
static GByteArray *
make_workbook (const Table *table)
{
  g_autoptr (GString) xml = g_string_new ("<worksheet><sheetData>");
  char number[G_ASCII_DTOSTR_BUF_SIZE];

  for (size_t row = 0; row <= table->n_rows; row++)
    {
      g_string_append_printf (xml, "<row r=\"%zu\">", row + 1);
      for (size_t i = 0; i < table->n_columns; i++)
        {
          g_string_append_printf (xml, "<c r=\"%s%c%zu\"", i < 26 ? "" : "A", (int) ('A' + i % 26),
                                  row + 1);
          if (row == 0)
            g_string_append_printf (xml, " t=\"inlineStr\"><is><t>x%zu</t></is></c>", i);
          else
            g_string_append_printf (xml, "><v>%s</v></c>",
                                    g_ascii_formatd (number, sizeof number, "%.16g",
                                                     table->values[i * table->n_rows + row - 1]));
        }
      g_string_append (xml, "</row>");
    }
  g_string_append (xml, "</sheetData></worksheet>");
  return plt_test_make_workbook ((const char *[PLT_TEST_N_PARTS]){ xml->str }, true);
}

static bool
measure_workbook (const PltBench *bench, double *milliseconds, GError **error)
{
  return measure (bench, make_workbook, (Table){ N_ROWS / 2, N_COLUMNS / 2, .tolerance = 1e-15 },
                  milliseconds, error);
}

const PltWorkload plt_reading_workloads[] = {
  { "R1", "Reading a CSV of 200,000 by 100, six digits a number", measure_csv },
  { "R2", "Reading that table from a zlib ROOT file, 50 baskets a branch", measure_root },
#ifdef PLT_HAS_ARROW
  { "R3", "Reading that table from Parquet, as pandas writes it", measure_parquet },
#endif
  { "R4", "Reading a workbook of 100,000 by 50", measure_workbook },
  { 0 },
};
