/* Chains that are read in pieces, into a scratch file, or a share for each process, are the same as
 * chains that are read whole. */
#include "io/formats/load.h"
#include "io/reading.h"
#include "team.h"

#define N_ROWS 1500
#define N_COLUMNS 16
#define SMALL_LIMIT "340kB" /* Pieces of 10 kB, and room for 21,000 values. */

static PltChains *
load (const char *path, const char *limit, PltTeam *processes, GError **error)
{
  const char *const *paths = PLT_LIST (path);
  g_auto (PltReading) reading = plt_test_reading (
      plt_kind_find ("mcmc"), paths, limit != NULL ? PLT_LIST ("memory-limit", limit) : NULL);

  reading.processes = processes;
  return plt_chains_load (&reading, error);
}

static PltChains *
load_or_fail (const char *path, const char *limit, PltTeam *processes)
{
  g_autoptr (GError) error = NULL;
  PltChains *chains = load (path, limit, processes, &error);

  plt_assert_no_error (error);
  return chains;
}

static void
compare_columns (const PltChain *chain, const PltStoredColumn *stored, const PltChain *model,
                 const PltStoredColumn *wanted)
{
  ck_assert ((stored == NULL) == (wanted == NULL));
  if (stored == NULL)
    return;

  g_autofree double *got = plt_stored_column_copy (stored, chain->first, chain->n_draws, NULL);
  g_autofree double *want = plt_stored_column_copy (wanted, model->first, model->n_draws, NULL);
  ck_assert (memcmp (got, want, chain->n_draws * sizeof *got) == 0);
}

static void
compare_chains (const PltChains *got, const PltChains *want, const PltTeam *processes)
{
  ck_assert_str_eq (got->format, want->format);
  ck_assert (got->is_nested == want->is_nested);
  ck_assert_uint_eq (got->n_chains, want->n_chains);
  ck_assert_uint_eq (got->n_variables, want->n_variables);
  for (size_t i = 0; i < got->n_chains; i++)
    {
      const PltChain *chain = &got->chains[i], *model = &want->chains[i];

      ck_assert_uint_eq (chain->n_draws, model->n_draws);
      compare_columns (chain, chain->weights, model, model->weights);
      for (size_t j = 0; j < PLT_N_SAMPLER_COLUMNS; j++)
        compare_columns (chain, chain->sampler[j], model, model->sampler[j]);
      for (size_t j = 0; j < got->n_variables; j++)
        {
          const bool is_ours =
              plt_variable_owner (j, plt_team_size (processes)) == plt_team_shard (processes);

          compare_columns (chain, chain->draws[j], model, is_ours ? model->draws[j] : NULL);
        }
    }
}

/* Returns: the bytes that went to the scratch file. */
static size_t
check_file (const char *path, const char *limit)
{
  PltTeam second_of_three = { .shard = 1, .n_shards = 3 };
  g_autoptr (PltChains) whole = load_or_fail (path, NULL, NULL);
  g_autoptr (PltChains) in_pieces = load_or_fail (path, limit, NULL);
  g_autoptr (PltChains) share = load_or_fail (path, limit, &second_of_three);

  ck_assert_uint_eq (plt_column_store_bytes_on_disk (whole->store), 0);
  compare_chains (in_pieces, whole, NULL);
  compare_chains (share, whole, &second_of_three);
  return plt_column_store_bytes_on_disk (in_pieces->store);
}

/* A table whose first column has @cells in turn. */
static const struct
{
  const char *preamble, *name, *cells[3], *line_end, *ending;
} tables[] = {
  { "", "x", { "1", "NA", "3" }, "\r\n", "" },
  { "", "x", { "1", "2", "3" }, "\r", "" },
  { "", "chain", { "b", "a", "b" }, "\n", "" },
  { "", "state", { "1", "1", "2" }, "\n", "" },
  { "", "diverging", { "True", "False", "False" }, "\n", "" },
  { "", "log_weight", { "-0.5", "-inf", "900" }, "\n", "" },
  { "", "weight", { "1", "0", "2" }, "\n", "" },
  { "", "weight", { "0.5", "0", "2" }, "\n", "1,2" },
  { "", "chain", { "\"a\nb\nc\nd\ne\"", "\"f\"\"\ng\"", "\"h\ni\"" }, "\n", "" },
  { "", "", { "", "", "" }, "\n", "" },
  { "# stan_version_major = 2\n# save_warmup = 1\n# num_warmup = 700\n# a \" quote\n",
    "divergent__",
    { "0", "1", "0" },
    "\n",
    "# Elapsed\n" },
};

static GString *
make_table (size_t which)
{
  GString *text = g_string_new (tables[which].preamble);

  g_string_append (text, tables[which].name);
  for (int32_t column = 0; column < N_COLUMNS; column++)
    g_string_append_printf (text, ",v%d", column);
  for (int32_t row = 0; row < N_ROWS; row++)
    {
      g_string_append (g_string_append (text, tables[which].line_end),
                       tables[which].cells[row % 3]);
      for (int32_t column = 0; column < N_COLUMNS; column++)
        g_string_append_printf (text, ",%d", row * N_COLUMNS + column);
    }
  return g_string_append (g_string_append (text, tables[which].line_end), tables[which].ending);
}

START_TEST (a_table_is_the_same_in_pieces)
{
  g_autoptr (GString) text = make_table (_i);

  ck_assert_uint_gt (check_file (plt_test_write ("a.csv", text->str), SMALL_LIMIT), 0);
  ck_assert_uint_gt (check_file (plt_test_write_packed ("a.gz", "gzip", text->str), SMALL_LIMIT),
                     0);
}
END_TEST

static const char *const slips[][2] = {
  { ",oops,", "a.csv: line 1252, column 3 (v1)" },
  { ",1,2,", "a.csv: line 1252 has 18 cells" },
  { ",\xff,", "a.csv: line 1252 is not valid" },
};

START_TEST (a_slip_in_a_late_piece_is_named)
{
  g_autoptr (GString) text = make_table (0);
  g_autoptr (GError) error = NULL;

  g_string_replace (text, ",20001,", slips[_i][0], 1);
  ck_assert_ptr_null (load (plt_test_write ("a.csv", text->str), SMALL_LIMIT, NULL, &error));
  plt_assert_refused (error, slips[_i][1]);
}
END_TEST

START_TEST (a_scratch_file_that_fails_is_named)
{
  g_autoptr (GString) text = make_table (0);
  g_autoptr (GError) error = NULL;
  g_autofree char *usual = g_strdup (g_getenv ("TMPDIR") ?: "");

  g_setenv ("TMPDIR", plt_test_scratch_path ("absent"), true);
  g_autoptr (PltChains) chains = load (plt_test_write ("a", text->str), SMALL_LIMIT, NULL, &error);
  g_setenv ("TMPDIR", usual, true);
  ck_assert_ptr_null (chains);
  plt_assert_contains (error->message, "absent failed: No such file or directory. Set TMPDIR");
}
END_TEST

static const char *const arrays[][2] = {
  { "3x2.npy", "0.4kB" },   { "2x3.npy", "0.7kB" },  { "2x3x2.npy", "0.7kB" },
  { "3x2x2.npy", "0.7kB" }, { "arviz.nc", "0.7kB" }, { "emcee.h5", "1kB" },
  { "mach3.root", "12kB" }, { "axes.nc", "0.5kB" },  { "numpyro.nc", "0.7kB" },
  { "counted.npy", "4kB" },
};

START_TEST (an_array_is_the_same_in_pieces)
{
  check_file (plt_test_path ("reference/chain-files/%s", arrays[_i][0]), arrays[_i][1]);
}
END_TEST

/* Each value is its own index in C's order. */
START_TEST (fortran_s_order_is_undone)
{
  const uint8_t n[] = { 2, 5, 3, 4 };
  g_autoptr (GString) file = g_string_new_len ("\x93NUMPY\1\0\x76\0", 10);

  g_string_append_printf (file, "%-118s",
                          "{'descr': '|u1', 'fortran_order': True, 'shape': (2, 5, 3, 4)}");
  for (int32_t i = 0; i < n[0] * n[1] * n[2] * n[3]; i++)
    g_string_append_c (file, (char) (i % 2 * 60 + i / 2 % 5 * 12 + i / 10 % 3 * 4 + i / 30));

  const char *path = plt_test_write_bytes ("a.npy", file->str, file->len);
  g_autoptr (PltChains) chains = load_or_fail (path, NULL, NULL);
  for (int32_t i = 0; i < n[0] * n[1] * n[2] * n[3]; i++)
    {
      const PltChain *chain = &chains->chains[i / 60];

      ck_assert_double_eq (plt_test_draw (chain, chain->draws[i % 12], i / 12 % 5), i);
    }
  ck_assert_uint_gt (check_file (path, "1.2kB"), 0);
}
END_TEST

static const struct
{
  bool has_draws_first, is_fortran_order;
  const char *threads;
} large_arrays[] = {
  { false, false, "3" }, { true, false, "2" }, { false, true, "2" }, { true, true, "1" }
};

/* Large enough for threads to share. Each value is its own index in the file. */
START_TEST (threads_share_a_large_array)
{
  const size_t n_chains = 3, n_draws = 90001, n_elements = 2;
  const bool draws_first = large_arrays[_i].has_draws_first;
  const bool is_fortran = large_arrays[_i].is_fortran_order;
  const size_t n_first = draws_first ? n_draws : n_chains, n_second = n_chains + n_draws - n_first;
  g_autoptr (GString) file = g_string_new_len ("\x93NUMPY\1\0\x76\0", 10);
  g_autofree char *header =
      g_strdup_printf ("{'descr': '<u4', 'fortran_order': %s, 'shape': (%zu, %zu, %zu)}",
                       is_fortran ? "True" : "False", n_first, n_second, n_elements);

  g_string_append_printf (file, "%-118s", header);
  for (uint32_t i = 0; i < n_chains * n_draws * n_elements; i++)
    g_string_append_len (file, (const char *) &(uint32_t){ GUINT32_TO_LE (i) }, sizeof i);

  const char *const *paths = PLT_LIST (plt_test_write_bytes ("a.npy", file->str, file->len));
  g_auto (PltReading) reading = plt_test_reading (plt_kind_find ("mcmc"), paths,
                                                  PLT_LIST ("threads", large_arrays[_i].threads));
  g_autoptr (PltChains) chains = plt_chains_load (&reading, NULL);
  size_t n_wrong = 0;

  ck_assert_ptr_nonnull (chains);
  for (size_t row = 0; row < n_chains * n_elements; row++)
    {
      const size_t number = row / n_elements, element = row % n_elements;
      const PltChain *chain = &chains->chains[number];
      const double *draws = plt_stored_column_peek (chain->draws[element], chain->first, n_draws);

      ck_assert_ptr_nonnull (draws);
      for (size_t draw = 0; draw < n_draws; draw++)
        {
          const size_t i = draws_first ? draw : number, j = draws_first ? number : draw;

          n_wrong += draws[draw]
                     != (double) (is_fortran ? i + n_first * (j + n_second * element)
                                             : (i * n_second + j) * n_elements + element);
        }
    }
  ck_assert_uint_eq (n_wrong, 0);
}
END_TEST

static const char *const real_files[][2] = {
  { "beast/primate-mtDNA.log", "600kB" },
  { "cmdstan/eight_schools_warmup_1.csv", "100kB" },
  { "coda/CODAchain1.txt", "100kB" },
  { "emcee/generated_interrupted.h5", "720kB" },
  { "getdist/planck_1.txt", "1.5MB" },
  { "mrbayes/phyx.run1.p", "60kB" },
  { "netcdf/centered_eight.nc", "230kB" },
  { "root/mach3_tutorial_1.root", "1.2MB" },
  { "nested/pc_dead-birth.txt", "250kB" },
  { "cosmosis/chain_multi_1.txt.xz", "2MB" },
  { "cosmosis/sampler-output-demo5.txt.xz", "3MB" },
};

START_TEST (a_real_file_is_the_same_in_pieces)
{
  check_file (plt_test_shared_path ("data/mcmc/%s", real_files[_i][0]), real_files[_i][1]);
}
END_TEST

void
plt_test_register (void)
{
  plt_test_add (a_table_is_the_same_in_pieces, G_N_ELEMENTS (tables));
  plt_test_add (a_slip_in_a_late_piece_is_named, G_N_ELEMENTS (slips));
  plt_test_add (a_scratch_file_that_fails_is_named, 1);
  plt_test_add (an_array_is_the_same_in_pieces, G_N_ELEMENTS (arrays));
  plt_test_add (fortran_s_order_is_undone, 1);
  plt_test_add (threads_share_a_large_array, G_N_ELEMENTS (large_arrays));
  plt_test_add_with_real_data (a_real_file_is_the_same_in_pieces, G_N_ELEMENTS (real_files));
}
