/* Which job the window proposes for some files. */
#include "queue/guess-kind.h"

#include "support/test.h"

static const struct
{
  const char *contents, *kind;
} tables[] = {
  { "gene,a,b\ng1,1,2\ng2,3,4\n", "nmf" },
  { "gene,description,a\nMYH7,myosin heavy chain,2\nSRP,signal sequence,4\n", "nmf" },
  { "id,heavy chain,light chain\np1,1,2\np2,3,4\n", "nmf" },
  { "ChainID,mu\n1,0.5\n2,0.7\n", "mcmc" },
  { "\".chain\",\".draw\",\"mu\"\n1,1,0.5\n1,2,0.7\n", "mcmc" },
  { "episode_index,x\n0,0.5\n0,0.7\n", "mtrnn" },
  { "Sequence;x\na;0,5\na;0,7\n", "mtrnn" },
};

static const char *
guess (const char *path)
{
  return plt_guess_kind ((const char *const[]){ path, NULL }, NULL)->key;
}

START_TEST (only_the_columns_names_count)
{
  ck_assert_str_eq (guess (plt_test_write ("table.csv", tables[_i].contents)), tables[_i].kind);
}
END_TEST

START_TEST (a_compressed_table_is_looked_into)
{
  static const char text[] = "chain,mu\n1,0.5\n2,0.7\n";
  const char *path = plt_test_write ("table.csv.gz", "");
  g_autoptr (GFile) file = g_file_new_for_path (path);
  g_autoptr (GFileOutputStream) bytes = g_file_append_to (file, 0, NULL, NULL);
  g_autoptr (GZlibCompressor) gzip = g_zlib_compressor_new (G_ZLIB_COMPRESSOR_FORMAT_GZIP, -1);
  g_autoptr (GOutputStream) stream =
      g_converter_output_stream_new (G_OUTPUT_STREAM (bytes), G_CONVERTER (gzip));

  ck_assert (g_output_stream_write_all (stream, text, strlen (text), NULL, NULL, NULL));
  ck_assert (g_output_stream_close (stream, NULL, NULL));
  ck_assert_str_eq (guess (path), "mcmc");
}
END_TEST

static const struct
{
  const char *path, *kind;
} real_files[] = {
  { "nmf/gse60450_counts.tsv.gz", "nmf" },
  { "nmf/tenx_chr21", "nmf" },
  { "nmf/all_aml.gct", "nmf" },
  { "mtrnn/g1.csv", "mtrnn" },
  { "mtrnn/g1_lerobot", "mtrnn" },
  { "mtrnn/g1_lerobot/data/chunk-000/episode_000000.parquet", "mtrnn" },
  { "mcmc/cmdstan/mix_1.csv", "mcmc" },
  { "mcmc/cosmosis/chain_multi_1.txt.xz", "mcmc" },
  { "mcmc/netcdf/centered_eight.nc", "mcmc" },
  { "mcmc/beast/primate-mtDNA.log", "mcmc" },
  { "mcmc/revbayes/horses_constant_popsizes_mini.p", "mcmc" },
  { "mcmc/root/mach3_tutorial_1.root", "mcmc" },
};

START_TEST (real_files_get_their_jobs)
{
  ck_assert_str_eq (guess (plt_test_shared_path ("data/%s", real_files[_i].path)),
                    real_files[_i].kind);
}
END_TEST

void
plt_test_register (void)
{
  plt_test_add (only_the_columns_names_count, G_N_ELEMENTS (tables));
  plt_test_add (a_compressed_table_is_looked_into, 1);
  plt_test_add_with_real_data (real_files_get_their_jobs, G_N_ELEMENTS (real_files));
}
