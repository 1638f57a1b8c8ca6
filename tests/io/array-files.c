/* MATLAB files, NumPy archives, archives of a table, and strays, through each job's own loading.
 * tests/oracles/array_files.py saved them, most with this matrix:
 *
 *   1 0 7 / 0 4 0 / 0 100 3 / 5 2 0 */
#include "base/format.h"
#include "io/bytes/parts.h"
#include "reading.h"

#include <hdf5.h>

#define X "1 0 7/0 4 0/0 100 3/5 2 0"
#define TWICE_X "2 0 14/0 8 0/0 200 6/10 4 0"
#define X_TRANSPOSED "1 0 0 5/0 4 100 2/7 0 3 0"
#define X_ABOVE_2 "0 0 1/0 1 0/0 1 1/1 0 0"
#define PIXELS "1 2 3 4/5 6 7 8/9 10 11 12/13 14 15 16/17 18 19 20/21 22 23 24"
#define CELLS "1 0 7/0 4 0/" X

static const char *
saved (const char *name)
{
  return plt_test_path ("reference/array-files/%s", name);
}

/* Returns: (transfer full): the first rows that the job would use, or NULL. */
static PltMatrix *
load (const char *job, const char *path, const char *const *settings, GError **error)
{
  const PltKind *kind = plt_kind_find (job);
  g_auto (PltReading) reading = plt_test_reading (kind, PLT_LIST (path), settings);

  if (g_str_equal (job, "mtrnn"))
    plt_params_set ((PltParams *) reading.params, "keep-outliers", "true", NULL);

  void *data = plt_kind_load (kind, &reading, error);
  PltMatrix *rows = data != NULL ? kind->preview (data) : NULL;
  if (data != NULL)
    kind->free_data (data);
  return rows;
}

static void
assert_rows (const char *job, const char *path, const char *const *settings, const char *want)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (PltMatrix) rows = load (job, path, settings, &error);
  g_autoptr (GString) text = g_string_new (NULL);

  plt_assert_no_error (error);
  for (size_t i = 0; i < rows->n_rows * rows->n_columns; i++)
    g_string_append_printf (text, "%s%s",
                            i == 0                     ? ""
                            : i % rows->n_columns == 0 ? "/"
                                                       : " ",
                            plt_format_exact (rows->values[i]).text);
  ck_assert_str_eq (text->str, want);
}

static void
assert_refused (const char *job, const char *path, const char *const *settings, const char *reason)
{
  g_autoptr (GError) error = NULL;

  ck_assert_ptr_null (load (job, path, settings, &error));
  plt_assert_refused (error, reason);
  ck_assert_ptr_null (strstr (error->message, "encoding"));
}

static const char *const jobs[] = { "nmf", "mcmc", "mtrnn" };

static const struct
{
  const char *file, *rows, *array;
} for_every_job[] = {
  { "double.mat", X, NULL },
  { "int16.mat", X, NULL },
  { "single.mat", X, NULL },
  { "logical.mat", X_ABOVE_2, NULL },
  { "sparse.mat", X, NULL },
  { "sparse-logical.mat", X_ABOVE_2, NULL },
  { "struct.mat", X, NULL },
  { "struct.mat", X, "data.X" },
  { "two.mat", TWICE_X, "Y" },
  { "hdf5-struct.mat.gz", X, "data.X" },
  { "hdf5-sparse.mat.gz", X, NULL },
  { "one.npz", X, NULL },
  { "two.npz", TWICE_X, "Y" },
  { "log-prob.npz", X, NULL },
  { "steps.npy.gz", X, NULL },
  { "mac.zip", X, NULL },
  { "octave.mat", X, NULL },
  { "mac.tar.gz", X, NULL },
  { "mat.zip", X, NULL },
};

/* The copy has a name that says nothing. */
START_TEST (every_job_reads_the_matrix)
{
  g_autoptr (GByteArray) bytes = plt_test_read_bytes (saved (for_every_job[_i].file));
  const char *path = plt_test_write_bytes ("download", bytes->data, bytes->len);

  for (size_t i = 0; i < G_N_ELEMENTS (jobs); i++)
    assert_rows (jobs[i], path, PLT_LIST ("array", for_every_job[_i].array),
                 for_every_job[_i].rows);
}
END_TEST

START_TEST (every_job_refuses_a_file_that_is_cut_short)
{
  g_autoptr (GByteArray) bytes = plt_test_read_bytes (saved (for_every_job[_i].file));
  const char *path = plt_test_write_bytes (for_every_job[_i].file, bytes->data, bytes->len - 30);

  for (size_t i = 0; i < G_N_ELEMENTS (jobs); i++)
    assert_refused (jobs[i], path, NULL, "cut short");
}
END_TEST

START_TEST (no_damage_to_compressed_data_changes_the_matrix)
{
  g_autoptr (GByteArray) bytes = plt_test_read_bytes (saved ("single.mat"));

  for (size_t i = 128; i < bytes->len; i++)
    {
      bytes->data[i] ^= 4;

      const char *path = plt_test_write_bytes ("a.mat", bytes->data, bytes->len);
      g_autoptr (PltMatrix) rows = load ("nmf", path, NULL, NULL);
      if (rows != NULL)
        assert_rows ("nmf", path, NULL, X);
      bytes->data[i] ^= 4;
    }
}
END_TEST

static const struct
{
  const char *job, *file, *rows, *key, *value;
} for_one_job[] = {
  { "nmf", "with-vector.mat", X, NULL, NULL },
  { "nmf", "wide.mat", X_TRANSPOSED, NULL, NULL },
  { "mtrnn", "wide.mat", X, NULL, NULL },
  { "mtrnn", "cells.mat", CELLS, NULL, NULL },
  { "mtrnn", "hdf5-cells.mat.gz", CELLS, NULL, NULL },
  { "nmf", "cube.npy", PIXELS, NULL, NULL },
  { "nmf", "cube.mat", PIXELS, NULL, NULL },
  { "nmf", "hdf5-cube.mat.gz", PIXELS, NULL, NULL },
  { "nmf", "stack.npy", PIXELS, "image-width", "3" },
  { "nmf", "categorical.h5ad.gz", X, NULL, NULL },
  { "nmf", "categorical.h5ad.gz", X, "transpose", "true" },
  { "nmf", "categorical.h5ad.gz", X_TRANSPOSED, "transpose", "false" },
  { "nmf", "tenx.h5.gz", "1 0 7/0 100 3", NULL, NULL },
  { "nmf", "tenx.tar.gz", "1 0 7/0 100 3", NULL, NULL },
  { "nmf", "antibodies.h5ad.gz", "1 0 7/0 100 3", NULL, NULL },
  { "nmf", "antibodies.h5ad.gz", X, "feature-types", "all" },
  { "nmf", "tenx.h5.gz", X, "feature-types", "all" },
  { "nmf", "tenx.tar.gz", "0 4 0/5 2 0", "feature-types",
    "antibody capture, CRISPR Guide Capture" },
};

START_TEST (a_job_takes_the_axes_and_rows_that_were_meant)
{
  assert_rows (for_one_job[_i].job, saved (for_one_job[_i].file),
               PLT_LIST (for_one_job[_i].key, for_one_job[_i].value), for_one_job[_i].rows);
}
END_TEST

START_TEST (labels_come_through)
{
  g_autoptr (PltMatrix) genes = load ("nmf", saved ("categorical.h5ad.gz"), NULL, NULL);
  g_autoptr (PltMatrix) tenx = load ("nmf", saved ("tenx.h5.gz"), NULL, NULL);
  g_autoptr (PltMatrix) lzf = load ("nmf", saved ("lzf.h5ad.gz"), NULL, NULL);
  g_autoptr (PltMatrix) cells = load ("mtrnn", saved ("cells.mat"), NULL, NULL);

  ck_assert (genes != NULL && tenx != NULL && lzf != NULL && cells != NULL);
  ck_assert_str_eq (plt_matrix_label (genes, 2), "z");
  ck_assert_str_eq (plt_matrix_label (genes, 3), "w");
  ck_assert_str_eq (plt_matrix_label (tenx, 0), "CD4");
  ck_assert_str_eq (plt_matrix_label (tenx, 1), "ACTB");
  ck_assert_str_eq (lzf->column_names[19], "cell 19");
  ck_assert_double_eq (plt_matrix_row (lzf, 2)[19], 100);
  ck_assert_str_eq (plt_matrix_label (cells, 2), "cells{2}");
}
END_TEST

START_TEST (mutation_classes_are_the_features)
{
  g_autoptr (GString) header = g_string_new ("sample");
  g_autoptr (GString) counts = g_string_new (NULL);

  for (int32_t i = 0; i < 96; i++)
    {
      g_string_append_printf (header, ",%c[%c>%c]%c", "ACGT"[i % 4], "CT"[i / 48], "AGTACG"[i / 16],
                              "ACGT"[i / 4 % 4]);
      g_string_append_printf (counts, ",%d", i * 7 % 11);
    }
  g_string_append_printf (header, "\nfirst%s\nsecond%s\n", counts->str, counts->str);

  const char *path = plt_test_write ("catalogue.csv", header->str);
  g_autoptr (PltMatrix) by_default = load ("nmf", path, NULL, NULL);
  g_autoptr (PltMatrix) as_it_is = load ("nmf", path, PLT_LIST ("transpose", "false"), NULL);
  ck_assert_uint_eq (by_default->n_rows, 96);
  ck_assert_str_eq (plt_matrix_label (by_default, 1), "C[C>A]A");
  ck_assert_uint_eq (as_it_is->n_rows, 2);
}
END_TEST

START_TEST (a_run_records_what_the_file_decided)
{
  const PltKind *nmf = plt_kind_find ("nmf");
  const char *const *settings = PLT_LIST ("rank", "1");
  g_autoptr (PltRun) cube = plt_test_run (nmf, PLT_LIST (saved ("cube.mat")), settings);
  g_autoptr (PltRun) cells = plt_test_run (nmf, PLT_LIST (saved ("categorical.h5ad.gz")), settings);
  g_autoptr (PltRun) packed = plt_test_run (nmf, PLT_LIST (saved ("tenx.tar.gz")), settings);

  ck_assert_str_eq (plt_params_text (cube->record->params, "image-width"), "3");
  ck_assert_str_eq (plt_params_text (cube->record->params, "transpose"), "false");
  ck_assert_str_eq (plt_params_text (cells->record->params, "transpose"), "true");
  ck_assert_int_eq (packed->record->status, PLT_STATUS_FINISHED);
  ck_assert_uint_eq (packed->record->inputs->len, 1);
}
END_TEST

static const char *const refused_by_every_job[][2] = {
  { "two.mat", "Give --array one of these: X (4 × 3), Y (4 × 3)." },
  { "two.npz", "Give --array one of these: X (4 × 3), Y (4 × 3)." },
  { "complex.mat", "no matrix of real numbers" },
  { "version-4.mat", "save -v7" },
  { "two.zip", "among them x.csv and y.csv" },
  { "octave.h5", "save -v7" },
  { "zarr.zip", "a Zarr store" },
  { "cells.loom", "read_loom" },
  { "frame.pkl", "read_pickle" },
  { "frame.dta", "read_stata" },
};

START_TEST (every_job_says_what_to_do)
{
  for (size_t i = 0; i < G_N_ELEMENTS (jobs); i++)
    assert_refused (jobs[i], saved (refused_by_every_job[_i][0]), NULL,
                    refused_by_every_job[_i][1]);
}
END_TEST

START_TEST (a_job_asks_of_what_it_cannot_use)
{
  assert_refused ("mcmc", saved ("weights.npz"), NULL, "samples (4 × 3), weights (4)");
  assert_refused ("nmf", saved ("cells.mat"), NULL, "cell2mat");
  assert_refused ("nmf", saved ("two.mat"), PLT_LIST ("array", "Z"), "called “Z”");
  assert_refused ("nmf", saved ("tenx.h5.gz"), PLT_LIST ("feature-types", "Peaks"),
                  "Antibody Capture");
  assert_refused ("mtrnn", saved ("tenx.h5.gz"), NULL, "a binary file");
}
END_TEST

START_TEST (ids_in_a_bare_matrix_are_a_question)
{
  g_autoptr (GString) text =
      g_string_new ("%%MatrixMarket matrix coordinate integer general\n40 5 80\n");

  for (int32_t row = 1; row <= 40; row++)
    g_string_append_printf (text, "%d 1 %d\n%d %d %d\n", row, row * 379 % 1009, row, 2 + row % 4,
                            row * 211 % 997);

  const char *path = plt_test_write ("x.mtx", text->str);
  g_autoptr (PltMatrix) kept = load ("nmf", path, PLT_LIST ("keep", "1"), NULL);
  g_autoptr (PltMatrix) left = load ("nmf", path, PLT_LIST ("leave-out", "1"), NULL);

  assert_refused ("nmf", path, NULL, "Column 1 has no number twice");
  ck_assert_uint_eq (kept->n_columns, 5);
  ck_assert_uint_eq (left->n_columns, 4);
}
END_TEST

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/asan_interface.h>

/* tools/leaks.supp names a function inside HDF5, which only the slow unwinder finds. */
const char *
__asan_default_options (void)
{
  return "fast_unwind_on_malloc=0";
}
#endif

/* HDF5 2.0 wrote it. */
START_TEST (a_newer_hdf5_is_named)
{
  assert_refused (jobs[_i], saved ("latest.h5"), NULL, "newer format");
}
END_TEST

/* The fuzzer gave sparse.mat 2,424,836 rows. */
START_TEST (a_damaged_size_is_not_filled_with_zeros)
{
  assert_refused (jobs[1 + _i], saved ("sparse-damaged-size.mat"), NULL, "only 7 entries");
}
END_TEST

#define BYTES(text) text, sizeof (text) - 1

static const struct
{
  const char *bytes;
  size_t n_bytes;
  const char *reason;
} strays[] = {
  { BYTES ("RDX3\nX\n\0\0\0\3"), "get(load(FILE)[1])" },
  { BYTES ("X\n\0\0\0\3\0\4\2\2"), "readRDS" },
  { BYTES ("\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"), "Save As" },
  { BYTES ("{\"posterior\": {\"a\": [[1.5, 2.5, 3.5]]}}"), "a JSON file" },
  { BYTES ("[\n {\n  \"a\": 1.5\n }\n]"), "a JSON file" },
  { BYTES ("[[1.5, 2.5], [3.5, 4.5]]"), "a JSON file" },
  { BYTES ("\xff\xff\xff\xff\x78\3\0\0\x10\0\0\0"), "open_stream" },
  { BYTES ("$FL2@(#) IBM SPSS"), "read_spss" },
  { BYTES ("SQLite format 3\0\x10"), "sqlite3 -header -csv" },
  { BYTES ("%PDF-1.7\n%\xe2\xe3"), "a PDF document" },
  { BYTES ("\n<!DOCTYPE html>\n"), "a web page" },
  { BYTES ("# Created by Octave 7.3.0\n# name: X\n"), "save -v7" },
  { BYTES ("\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\0\1"), "a binary file" },
};

START_TEST (a_stray_is_known_by_its_content)
{
  const char *path = plt_test_write_bytes ("data.csv", strays[_i].bytes, strays[_i].n_bytes);

  for (size_t i = 0; i < G_N_ELEMENTS (jobs); i++)
    assert_refused (jobs[i], path, NULL, strays[_i].reason);
}
END_TEST

START_TEST (a_folder_of_parquet_files_is_named)
{
  plt_test_write ("_SUCCESS", "");
  plt_test_write (_i == 0 ? "part-0.parquet" : "chain=1", "");
  assert_refused ("mcmc", plt_test_scratch_path ("."), NULL, "read_parquet(FOLDER)");
}
END_TEST

/* The weights are 0, 1, 2 and 3. */
START_TEST (weights_beside_the_draws_are_used)
{
  assert_rows ("mcmc", saved ("weights.npz"), PLT_LIST ("array", "samples"),
               "0 4 0/0 100 3/0 100 3/5 2 0/5 2 0/5 2 0");
  assert_rows ("mcmc", saved ("weights.npz"),
               PLT_LIST ("array", "samples", "weight-column", "none"), X);
  assert_refused ("mcmc", saved ("weights.npz"),
                  PLT_LIST ("array", "samples", "weight-column", "w"), "a vector of 4 values");
}
END_TEST

static const char *const typed_tables[] = { "multi-index.xlsx", "multi-index.parquet" };

START_TEST (a_typed_table_may_be_compressed)
{
  const char *plain = plt_test_path ("reference/typed-tables/%s", typed_tables[_i]);
  g_autoptr (GByteArray) bytes = plt_test_read_bytes (plain);
  g_autoptr (GZlibCompressor) gzip = g_zlib_compressor_new (G_ZLIB_COMPRESSOR_FORMAT_GZIP, -1);
  g_autofree char *packed = g_malloc (2 * (size_t) bytes->len);
  size_t n_read = 0, n_packed = 0;

  g_converter_convert (G_CONVERTER (gzip), bytes->data, bytes->len, packed, 2 * (size_t) bytes->len,
                       G_CONVERTER_INPUT_AT_END, &n_read, &n_packed, NULL);

  g_autoptr (PltMatrix) want = load ("nmf", plain, NULL, NULL);
  g_autoptr (PltMatrix) got =
      load ("nmf", plt_test_write_bytes ("a.gz", packed, n_packed), NULL, NULL);
  ck_assert (want != NULL && got != NULL);
  ck_assert_uint_eq (got->n_rows * got->n_columns, want->n_rows * want->n_columns);
  ck_assert_mem_eq (got->values, want->values,
                    want->n_rows * want->n_columns * sizeof *want->values);
}
END_TEST

START_TEST (scratch_files_are_removed)
{
  g_setenv ("TMPDIR", plt_test_scratch_path ("."), true);
  assert_rows ("nmf", saved ("mac.zip"), NULL, X);
  assert_refused ("nmf", saved ("two.zip"), NULL, "several files");
  g_unsetenv ("TMPDIR");

  g_autoptr (GDir) folder = g_dir_open (plt_test_scratch_path ("."), 0, NULL);
  ck_assert_ptr_null (g_dir_read_name (folder));
}
END_TEST

START_TEST (the_arrays_can_be_listed)
{
  g_autoptr (GPtrArray) parts = plt_parts_list_new ();

  plt_collect_parts (parts);
  assert_refused ("mcmc", saved ("two.mat"), NULL, "several arrays");
  plt_collect_parts (NULL);
  ck_assert (g_strv_equal ((const char *const *) plt_parts_find (parts, "array")->names,
                           PLT_LIST ("X", "Y")));
}
END_TEST

void
plt_test_register (void)
{
  plt_test_add (every_job_reads_the_matrix, G_N_ELEMENTS (for_every_job));
  plt_test_add (every_job_refuses_a_file_that_is_cut_short, G_N_ELEMENTS (for_every_job));
  plt_test_add (no_damage_to_compressed_data_changes_the_matrix, 1);
  plt_test_add (a_job_takes_the_axes_and_rows_that_were_meant, G_N_ELEMENTS (for_one_job));
  plt_test_add (labels_come_through, 1);
  plt_test_add (mutation_classes_are_the_features, 1);
  plt_test_add (a_run_records_what_the_file_decided, 1);
  plt_test_add (every_job_says_what_to_do, G_N_ELEMENTS (refused_by_every_job));
  plt_test_add (a_job_asks_of_what_it_cannot_use, 1);
  plt_test_add (ids_in_a_bare_matrix_are_a_question, 1);
  plt_test_add_unless (a_newer_hdf5_is_named, G_N_ELEMENTS (jobs),
                       H5_VERS_MAJOR >= 2 ? "this HDF5 library reads the file" : NULL);
  plt_test_add (a_damaged_size_is_not_filled_with_zeros, 2);
  plt_test_add (a_stray_is_known_by_its_content, G_N_ELEMENTS (strays));
  plt_test_add (a_folder_of_parquet_files_is_named, 2);
  plt_test_add (weights_beside_the_draws_are_used, 1);
  plt_test_add (a_typed_table_may_be_compressed, plt_test_lack_of_arrow () != NULL ? 1 : 2);
  plt_test_add (scratch_files_are_removed, 1);
  plt_test_add (the_arrays_can_be_listed, 1);
}
