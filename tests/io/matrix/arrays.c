/* The readers of arrays. Most files hold one synthetic matrix; tests/oracles/arrays.py saved the
 * binary ones. */
#include "io/containers/hdf5.h"
#include "io/containers/npy.h"
#include "io/formats/load.h"
#include "io/matrix/array.h"
#include "io/reading.h"
#include "team.h"

#include <math.h>
#include <unistd.h>

#define N_ROWS 3
#define N_COLUMNS 4
#define BANNER "%%MatrixMarket matrix coordinate real general\n"
#define ENTRIES "1 1 1\n1 4 7\n3 2 100\n3 3 3\n3 4 2\n"
#define MATRIX BANNER "3 4 5\n" ENTRIES
#define FEATURES "TBCE (G1)|Ünï|TBCE (G3)"
#define IDENTIFIERS "G1|G2|G3"
#define BARCODES "AA-1|AC-1|AG-1|AT-1"

static const double matrix[N_ROWS * N_COLUMNS] = { 1, 0, 0, 7, 0, 0, 0, 0, 0, 100, 3, 2 };

static const PltParam params[] = {
  { .key = "layer",
    .field = PLT_FIELD (PltArrayOptions, layer),
    .type = PLT_PARAM_TEXT,
    .group = PLT_GROUP_READING },
  { .key = NULL },
};
static const PltKind kind = { .key = "arrays",
                              .param_tables = (const PltParam *const[]){ params, NULL } };

static char notices[1000];
static PltArrayWish wish;

static PltArray *
try_load (const char *path, const char *layer, GError **error)
{
  g_autoptr (PltParams) values = plt_params_new (&kind);
  g_autoptr (GPtrArray) sentences = g_ptr_array_new_null_terminated (1, g_free, true);

  ck_assert (plt_params_set (values, "layer", layer, NULL));
  ck_assert (plt_array_recognises (path));

  PltArray *array =
      plt_array_load (path, &(PltReading){ .params = values, .notices = sentences }, wish, error);
  g_autofree char *joined = g_strjoinv (" ", (GStrv) sentences->pdata);

  g_strlcpy (notices, joined, sizeof notices);
  return array;
}

static PltArray *
load (const char *path, const char *layer)
{
  g_autoptr (GError) error = NULL;
  PltArray *array = try_load (path, layer, &error);

  plt_assert_no_error (error);
  return array;
}

static void
assert_refused (const char *path, const char *layer, const char *reason)
{
  g_autoptr (GError) error = NULL;
  g_autofree char *name = g_path_get_basename (path);

  ck_assert_ptr_null (try_load (path, layer, &error));
  ck_assert (g_str_has_prefix (error->message, name));
  plt_assert_contains (error->message, reason);
}

static void
assert_values (const PltArray *array, size_t n_rows, size_t n_columns, const double *want)
{
  g_autofree double *dense = g_new0 (double, n_rows *n_columns);

  ck_assert_uint_eq (array->n_rows, n_rows);
  ck_assert_uint_eq (array->n_columns, n_columns);
  for (size_t row = 0; array->row_starts != NULL && row < n_rows; row++)
    for (size_t i = array->row_starts[row]; i < array->row_starts[row + 1]; i++)
      {
        ck_assert (i == array->row_starts[row] || array->columns[i - 1] < array->columns[i]);
        dense[row * n_columns + array->columns[i]] = array->values[i];
      }
  plt_assert_close ("values", array->row_starts != NULL ? dense : array->values, want,
                    n_rows * n_columns, 0);
}

static void
assert_labels (GStrv labels, const char *want)
{
  g_autofree char *joined = labels != NULL ? g_strjoinv ("|", labels) : NULL;

  ck_assert_pstr_eq (joined, want);
}

static const char *
saved (const char *name)
{
  return plt_test_path ("reference/arrays/%s", name);
}

static const struct
{
  const char *name, *layer;
  bool is_sparse;
  const char *row_labels, *column_labels;
} binaries[] = {
  { .name = "float16.npy" },
  { .name = "float32.npy" },
  { .name = "float64.npy" },
  { .name = "float64.npy.gz" },
  { .name = "float64-big.npy" },
  { .name = "int8.npy" },
  { .name = "uint8.npy" },
  { .name = "int16-big.npy" },
  { .name = "uint32.npy" },
  { .name = "int64.npy" },
  { .name = "fortran.npy" },
  { .name = "version-2.npy" },
  { .name = "one.npz" },
  { .name = "two.npz", .layer = "counts" },
  { .name = "csr.npz", .is_sparse = true },
  { .name = "csc.npz", .is_sparse = true },
  { .name = "coo.npz", .is_sparse = true },
  { .name = "untidy.npz", .is_sparse = true },
  { "dense.h5ad.gz", NULL, false, IDENTIFIERS, BARCODES },
  { "csr.h5ad", NULL, true, IDENTIFIERS, BARCODES },
  { "csr.h5ad.gz", "X", true, IDENTIFIERS, BARCODES },
  { "layers.h5ad.gz", "counts", true, IDENTIFIERS, BARCODES },
  { "layers.h5ad.gz", "raw", true, IDENTIFIERS, BARCODES },
  { "tenx.h5", NULL, true, FEATURES, BARCODES },
  { "tenx-genomes.h5.gz", "mm10", true, FEATURES, BARCODES },
};

START_TEST (reads_binary_formats)
{
  g_autoptr (PltArray) array = load (saved (binaries[_i].name), binaries[_i].layer);

  assert_values (array, N_ROWS, N_COLUMNS, matrix);
  ck_assert_int_eq (array->row_starts != NULL, binaries[_i].is_sparse);
  assert_labels (array->row_labels, binaries[_i].row_labels);
  assert_labels (array->column_labels, binaries[_i].column_labels);
  ck_assert_str_eq (notices, "");
}
END_TEST

START_TEST (a_rank_reads_its_rows_and_all_the_labels)
{
  wish.processes = &(PltTeam){ .shard = 1, .n_shards = 2 };

  g_autoptr (PltArray) array = load (saved (binaries[_i].name), binaries[_i].layer);
  wish.processes = NULL;
  assert_values (array, 1, N_COLUMNS, matrix + (size_t) 2 * N_COLUMNS);
  ck_assert_uint_eq (array->n_rows_before, 2);
  assert_labels (array->row_labels, binaries[_i].row_labels);
}
END_TEST

START_TEST (a_rank_reads_its_variables_of_anndata)
{
  wish = (PltArrayWish){ &(PltTeam){ .shard = 1, .n_shards = 2 }, .transposed = true };

  g_autoptr (PltArray) array = load (saved (_i == 0 ? "dense.h5ad.gz" : "csr.h5ad"), NULL);
  wish = (PltArrayWish){ 0 };
  assert_values (array, 2, N_ROWS, (const double[]){ 0, 0, 3, 7, 0, 2 });
  assert_labels (array->row_labels, BARCODES);
  assert_labels (array->column_labels, IDENTIFIERS);
}
END_TEST

START_TEST (goes_by_contents_and_refuses_cut_files)
{
  const char *name = binaries[_i].name, *layer = binaries[_i].layer;
  g_autoptr (GByteArray) bytes = plt_test_read_bytes (saved (name));
  g_autoptr (PltArray) array =
      load (plt_test_write_bytes ("download", bytes->data, bytes->len), layer);

  assert_values (array, N_ROWS, N_COLUMNS, matrix);
  assert_refused (plt_test_write_bytes (name, bytes->data, bytes->len - 10), layer, "cut short");
  assert_refused (plt_test_write_bytes (name, "", 0), layer, "damaged");
}
END_TEST

static const struct
{
  const char *name, *layer, *reason;
} unusable[] = {
  { "halves.npy", NULL, "this array has 1" },
  { "complex.npy", NULL, "astype(float)" },
  { "objects.npy", NULL, "astype(float)" },
  { "bsr.npz", NULL, "tocsr()" },
  { "stray.npz", NULL, "“indices” does not fit" },
  { "two.npz", NULL, "--array one of these: scaled (3 × 4), counts (3 × 4)" },
  { "layers.h5ad.gz", "spliced", "“spliced”. Give --layer one of these: X, raw, counts" },
  { "tenx-genomes.h5.gz", NULL, "hg19, mm10" },
  { "other.h5", NULL, "neither AnnData nor" },
  { "absent.h5ad", NULL, "cannot be read" },
};

START_TEST (refuses_binary_files)
{
  assert_refused (saved (unusable[_i].name), unusable[_i].layer, unusable[_i].reason);
}
END_TEST

START_TEST (tells_of_other_layers)
{
  g_autoptr (PltArray) array = load (saved ("layers.h5ad.gz"), NULL);

  ck_assert_double_eq (array->values[1], -1);
  plt_assert_contains (notices, "raw, counts");
}
END_TEST

static double *
load_numbers (const char *name, size_t n_values)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (PltNpy) npy = plt_npy_load (saved (name), NULL, &error);

  plt_assert_no_error (error);
  ck_assert_uint_eq (npy->n_values, n_values);
  return plt_npy_numbers (npy, NULL);
}

START_TEST (npy_has_any_dimensions)
{
  const double want[] = { 0x1p-24, -0.333251953125, 65504, INFINITY };
  g_autofree double *cube = load_numbers ("cube.npy", 24);
  g_autofree double *halves = load_numbers ("halves.npy", G_N_ELEMENTS (want));

  for (int32_t i = 0; i < 24; i++)
    ck_assert_double_eq (cube[i], i - 12);
  for (size_t i = 0; i < G_N_ELEMENTS (want); i++)
    ck_assert_double_eq (halves[i], want[i]);
}
END_TEST

START_TEST (hdf5_joins_the_slabs_of_a_large_dataset)
{
  g_autoptr (PltHdf5) file = plt_hdf5_open (saved ("other.h5"), NULL, NULL);
  size_t n_values = 0;
  g_autofree double *values = plt_hdf5_read_numbers (file, "large", NULL, &n_values, NULL);
  double sum = 0;

  ck_assert_uint_eq (n_values, 9000000);
  for (size_t i = 0; i < n_values; i++)
    sum += values[i];
  ck_assert_double_eq (sum, 55);
  ck_assert_double_eq (values[8000007], 9);
  ck_assert_double_eq (values[n_values - 1], 10);
}
END_TEST

static const char *const spellings[] = {
  MATRIX,
  "%MatrixMarket matrix coordinate integer general\n3 4 5\n" ENTRIES,
  "\n  %%MatrixMarket  MATRIX Coordinate Real General \n  % note\n\n\t3  4  5\n" ENTRIES "\n\n",
  "\xef\xbb\xbf" BANNER "3 4 5\r\n3\t4\t2.0\r\n3 3 +3\r\n3 2 1e+02\r\n1e0 4 7\r\n 1 1 1",
  "%%MatrixMarket matrix array real general\n3 4\n1\n0\n0\n0\n0\n100\n0\n0\n3\n7\n0\n2\n",
};

START_TEST (reads_compressed_matrix_market)
{
  const char *filter = PLT_LIST ("gzip", "bzip2", "xz", "zstd")[_i];
  g_autoptr (PltArray) array = load (plt_test_write_packed ("download", filter, MATRIX), NULL);

  assert_values (array, N_ROWS, N_COLUMNS, matrix);
}
END_TEST

START_TEST (reads_matrix_market)
{
  g_autoptr (PltArray) array = load (plt_test_write ("counts.txt", spellings[_i]), NULL);

  assert_values (array, N_ROWS, N_COLUMNS, matrix);
  ck_assert_ptr_null (array->row_labels);
  ck_assert_str_eq (notices, "");
}
END_TEST

static const struct
{
  const char *text;
  double values[9];
  const char *notice;
} squares[] = {
  { "coordinate pattern general\n3 3 2\n1 2\n3 1\n", { 0, 1, 0, 0, 0, 0, 1, 0, 0 }, "" },
  { "coordinate pattern symmetric\n3 3 2\n2 2\n3 1\n", { 0, 0, 1, 0, 1, 0, 1, 0, 0 }, "" },
  { "coordinate real symmetric\n3 3 2\n1 1 5\n2 3 4\n", { 5, 0, 0, 0, 0, 4, 0, 4, 0 }, "" },
  { "coordinate real skew-symmetric\n3 3 1\n2 1 4\n", { 0, -4, 0, 4, 0, 0, 0, 0, 0 }, "" },
  { "coordinate real general\n3 3 3\n2 1 4\n1 1 1\n2 1 5\n", { 1, 0, 0, 9 }, "added up (1 in" },
  { "coordinate real general\n3 3 0\n", { 0 }, "" },
  { "array real symmetric\n3 3\n1\n2\n3\n4\n5\n6\n", { 1, 2, 3, 2, 4, 5, 3, 5, 6 }, "" },
  { "array real skew-symmetric\n3 3\n1\n2\n3\n", { 0, -1, -2, 1, 0, -3, 2, 3, 0 }, "" },
};

START_TEST (fills_in_what_matrix_market_leaves_out)
{
  g_autofree char *text = g_strconcat ("%%MatrixMarket matrix ", squares[_i].text, NULL);
  g_autoptr (PltArray) array = load (plt_test_write ("square.mtx", text), NULL);

  assert_values (array, 3, 3, squares[_i].values);
  plt_assert_contains (notices, squares[_i].notice);
}
END_TEST

static const struct
{
  const char *text, *reason;
} faults[] = {
  { BANNER "3 4 9\n" ENTRIES, "promises 9 entries, but there are 5. The file was cut" },
  { BANNER "3 4 9\n" ENTRIES "2 2", "promises 9 entries, but there are 5. The file was cut" },
  { BANNER "3 4 2\n" ENTRIES, "promises 2 entries, but there are 5. Correct" },
  { BANNER "3 4 2\n1 1 1\n2 2 two\n", "line 4 is “2 2 two”" },
  { BANNER "3 4 1\n1 1 1 1\n", "line 3 is" },
  { BANNER "%\n3 4 1\n0 1 1\n", "line 4: row 0, column 1" },
  { BANNER "3 4 1\n1 5 1\n", "column 5 is not in a matrix of 3 × 4" },
  { BANNER "3 4 1\n1.5 1 1\n", "row 1.5" },
  { BANNER "3 4\n" ENTRIES, "line 2 is “3 4”" },
  { BANNER "0 4 0\n", "0 × 4" },
  { BANNER, "line 2" },
  { "3 4 5\n" ENTRIES, "line 1 is “3 4 5”, but should be like “%%MatrixMarket" },
  { "", "line 1" },
  { "%%MatrixMarket matrix coordinate complex general\n1 1 1\n1 1 1 1\n", "complex" },
  { "%%MatrixMarket matrix coordinate real symmetric\n3 4 0\n", "square" },
  { "%%MatrixMarket matrix coordinate real symmetric\n2 2 2\n1 2 1\n2 1 1\n", "in both" },
};

START_TEST (refuses_faulty_matrix_market)
{
  assert_refused (plt_test_write ("counts.mtx", faults[_i].text), NULL, faults[_i].reason);
}
END_TEST

/* The last byte is not text, so this passes only if the rest is never read. */
START_TEST (refuses_a_vast_matrix_by_its_header)
{
  const bool is_large_machine =
      (double) sysconf (_SC_PHYS_PAGES) * (double) sysconf (_SC_PAGESIZE) > 68e9;
  const char *count = is_large_machine ? "2447013140000" : "2447013140";
  g_autofree char *blank_lines = g_strnfill (1 << 20, '\n');
  g_autofree char *text = g_strconcat (BANNER "27998 1306127 ", count, blank_lines, "\xff", NULL);
  g_autofree char *reason = g_strconcat (count, " entries would take about ", NULL);

  assert_refused (plt_test_write ("brain.mtx", text), NULL, reason);
  assert_refused (plt_test_write_packed ("brain.mtx.gz", "gzip", text), NULL, reason);
}
END_TEST

START_TEST (labels_tenx_folders)
{
  const char *path = plt_test_write (_i ? "GSM1_matrix.mtx" : "matrix.mtx", MATRIX);

  plt_test_write (_i ? "GSM1_genes.tsv" : "features.tsv",
                  _i ? "G1;TBCE\nG2;Ünï\nG3;TBCE\n"
                     : "G1\tTBCE\tGene Expression\r\nG2\tÜnï\r\n\"G3\"\t\"TBCE\"\r\n\r\n");
  plt_test_write (_i ? "GSM1_barcodes.tsv" : "barcodes.tsv", "AA-1\nAC-1\nAG-1\nAT-1");

  g_autofree char *folder = g_path_get_dirname (path);
  g_autoptr (PltArray) by_folder = load (folder, NULL);
  g_autoptr (PltArray) by_file = load (path, NULL);

  assert_values (by_folder, N_ROWS, N_COLUMNS, matrix);
  assert_labels (by_folder->row_labels, FEATURES);
  assert_labels (by_folder->column_labels, BARCODES);
  assert_labels (by_file->row_labels, FEATURES);
}
END_TEST

START_TEST (refuses_faulty_folders)
{
  g_autofree char *folder = g_path_get_dirname (plt_test_write ("barcodes.tsv", "AA-1\nAC-1\n"));

  assert_refused (folder, NULL, "no matrix.mtx");
  plt_test_write ("matrix.mtx", MATRIX);
  assert_refused (folder, NULL, "barcodes.tsv: there are 2 labels, but the matrix needs 4");
  plt_test_write ("other_matrix.mtx", MATRIX);
  assert_refused (folder, NULL, "several matrices");
}
END_TEST

START_TEST (leaves_tables_alone)
{
  ck_assert (!plt_array_recognises (plt_test_write ("counts.csv", "%,a\n1,2\n")));
  ck_assert (!plt_array_recognises (plt_test_write ("empty.csv", "")));
  ck_assert (!plt_array_recognises (plt_test_scratch_path ("absent.csv")));
}
END_TEST

START_TEST (reads_cell_ranger_output)
{
  g_autoptr (PltArray) array = load (plt_test_shared_path ("data/nmf/tenx_chr21"), NULL);
  size_t n_empty_rows = 0;
  double sum = 0;

  ck_assert_uint_eq (array->n_rows, 507);
  ck_assert_uint_eq (array->n_columns, 1107);
  ck_assert_uint_eq (array->row_starts[507], 23866);
  for (size_t i = 0; i < 23866; i++)
    sum += array->values[i];
  for (size_t row = 0; row < 507; row++)
    n_empty_rows += array->row_starts[row] == array->row_starts[row + 1];
  ck_assert_double_eq (sum, 41549);
  ck_assert_uint_eq (n_empty_rows, 306);
  ck_assert_str_eq (array->row_labels[1], "CH507-9B2.1");
  ck_assert_str_eq (array->column_labels[1], "AAACGCTTCAGCCCAG-1");
}
END_TEST

void
plt_test_register (void)
{
  plt_test_add (reads_binary_formats, G_N_ELEMENTS (binaries));
  plt_test_add (a_rank_reads_its_rows_and_all_the_labels, G_N_ELEMENTS (binaries));
  plt_test_add (a_rank_reads_its_variables_of_anndata, 2);
  plt_test_add (goes_by_contents_and_refuses_cut_files, G_N_ELEMENTS (binaries));
  plt_test_add (refuses_binary_files, G_N_ELEMENTS (unusable));
  plt_test_add (tells_of_other_layers, 1);
  plt_test_add (npy_has_any_dimensions, 1);
  plt_test_add (hdf5_joins_the_slabs_of_a_large_dataset, 1);
  plt_test_add (reads_compressed_matrix_market, 4);
  plt_test_add (reads_matrix_market, G_N_ELEMENTS (spellings));
  plt_test_add (fills_in_what_matrix_market_leaves_out, G_N_ELEMENTS (squares));
  plt_test_add (refuses_faulty_matrix_market, G_N_ELEMENTS (faults));
  plt_test_add (refuses_a_vast_matrix_by_its_header, 1);
  plt_test_add (labels_tenx_folders, 2);
  plt_test_add (refuses_faulty_folders, 1);
  plt_test_add (leaves_tables_alone, 1);
  plt_test_add_with_real_data (reads_cell_ranger_output, 1);
}
