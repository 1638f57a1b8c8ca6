/* Chains give the same table whether they come in a file each or merged into one, and however the
 * merged file is read. */
#include "io/formats/load.h"
#include "io/reading.h"
#include "io/root/writer.h"
#include "mcmc/results.h"
#include "team.h"

#include <math.h>

#define N_SEEDS 2
#define N_VARIABLES 3
#define SHORT_CHAIN 100
#define LONG_CHAIN 1000     /* Three are well over the 128 KiB that a first piece has at least. */
#define SMALL_LIMIT "1.5MB" /* Later pieces have 47 kB. */

typedef struct
{
  const char *header; /* NULL for ROOT. */
  const char *lead; /* Of a row, before its variables: # is the counter and @ the chain's number. */
  const char *delimiter;
  bool repeats_header; /* As after cat. */
  const char *notice;
} Layout;

#define STAN "# stan_version_major = 2\n# save_warmup = 1\n# num_warmup = 30\nlp__,a,b\n"

static const Layout layouts[] = {
  { NULL, .notice = "“step” starts again" },
  { "draw,a,b,c\n", "#,", ",", false, "“draw” starts again" },
  { "draw,a,b,c\n", "#,", ",", true, "“draw” starts again" },
  { "a,b,c\n", "", ",", true, "the header comes again" },
  { ",a,b,c\n", "#,", ",", false, "“index” starts again" },
  { "", "# ", " ", false, "“column1” starts again" },
  { "# <run>\nSample\tposterior\ta\tb\n", "#\t", "\t", true, "“Sample” starts again" },
  { "[ID: 1]\nGen\tLnL\ta\tb\n", "#\t", "\t", true, "“Gen” starts again" },
  { "#  weight  minuslogpost  a  b\n", "2 ", " ", true, "the header comes again" },
  { "#p--a\tp--b\tpost\n#sampler=metropolis\n", "", "\t", true, "the header comes again" },
  { STAN, "", ",", true, "the header comes again" },
  { "stepsize__,lp__,a,b\n", "0.@,", ",", false, "“stepsize__” changes" },
};

/* Of unequal lengths, each with a transient and a counter that has a start and a step of its own.
 */
typedef struct
{
  size_t n_chains, n_rows, ends[8];
  GArray *columns[1 + N_VARIABLES]; /* The counter first. */
} Draws;

static void
clear_draws (Draws *draws)
{
  for (size_t i = 0; i < G_N_ELEMENTS (draws->columns); i++)
    g_array_unref (draws->columns[i]);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Draws, clear_draws)

static Draws
make_draws (uint32_t seed, int32_t least_length)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (seed);
  Draws draws = { .n_chains = (size_t) g_rand_int_range (random, 3, 6) };

  for (size_t i = 0; i < G_N_ELEMENTS (draws.columns); i++)
    draws.columns[i] = g_array_new (false, false, sizeof (double));
  for (size_t chain = 0; chain < draws.n_chains; chain++)
    {
      const int32_t length = g_rand_int_range (random, least_length, 2 * least_length);
      const int32_t start = g_rand_int_range (random, 0, 20),
                    step = g_rand_int_range (random, 1, 9);

      for (int32_t draw = 0; draw < length; draw++)
        for (size_t i = 0; i < G_N_ELEMENTS (draws.columns); i++)
          {
            const double value =
                i == 0 ? start + step * draw : g_rand_double (random) + 30 * exp (draw / -3.0);

            g_array_append_val (draws.columns[i], value);
          }
      draws.ends[chain] = draws.n_rows += (size_t) length;
    }
  return draws;
}

static size_t
first_row (const Draws *draws, size_t chain)
{
  return chain > 0 ? draws->ends[chain - 1] : 0;
}

static void
append_rows (GString *text, const Layout *layout, const Draws *draws, size_t chain)
{
  for (size_t row = first_row (draws, chain); row < draws->ends[chain]; row++)
    {
      for (const char *c = layout->lead; *c != '\0'; c++)
        if (*c == '#')
          g_string_append_printf (text, "%g", g_array_index (draws->columns[0], double, row));
        else
          g_string_append_c (text, *c == '@' ? (char) ('1' + chain) : *c);
      for (size_t i = 1; i <= N_VARIABLES; i++)
        g_string_append_printf (text, "%.17g%s", g_array_index (draws->columns[i], double, row),
                                i < N_VARIABLES ? layout->delimiter : "\n");
    }
}

/* Returns: the path of a file of the chains from @first up to @end. */
static const char *
write_chains (const Layout *layout, const Draws *draws, size_t first, size_t end)
{
  g_autofree char *name = g_strdup_printf ("from-%zu-to-%zu", first, end);
  const size_t n_rows = draws->ends[end - 1] - first_row (draws, first);

  if (layout->header == NULL)
    {
      g_autoptr (GArray) values = g_array_new (false, false, sizeof (double));

      for (size_t i = 0; i < G_N_ELEMENTS (draws->columns); i++)
        g_array_append_vals (
            values, &g_array_index (draws->columns[i], double, first_row (draws, first)), n_rows);

      g_autoptr (GByteArray) file = plt_test_make_named_root (PLT_LIST ("step", "LogL", "a", "b"),
                                                              (const void *) values->data, n_rows);
      return plt_test_write_bytes (name, file->data, file->len);
    }

  g_autoptr (GString) text = g_string_new (NULL);
  for (size_t chain = first; chain < end; chain++)
    {
      g_string_append (text, chain == first || layout->repeats_header ? layout->header : "");
      append_rows (text, layout, draws, chain);
    }
  return plt_test_write (name, text->str);
}

static void
write_apart (const Layout *layout, const Draws *draws, const char **paths)
{
  for (size_t chain = 0; chain < draws->n_chains; chain++)
    paths[chain] = write_chains (layout, draws, chain, chain + 1);
  paths[draws->n_chains] = NULL;
}

START_TEST (the_table_is_the_same_merged_or_apart)
{
  const Layout *layout = &layouts[_i / N_SEEDS];
  g_auto (Draws) draws = make_draws ((uint32_t) _i, SHORT_CHAIN);
  const char *paths[G_N_ELEMENTS (draws.ends)];
  const PltKind *kind = plt_kind_find ("mcmc");
  const char *const *settings = PLT_LIST ("device", "cpu", "threads", "1", "burn-in", "0.2");

  write_apart (layout, &draws, paths);

  g_autoptr (PltRun) apart = plt_test_run (kind, paths, settings);
  g_autoptr (PltRun) merged =
      plt_test_run (kind, PLT_LIST (write_chains (layout, &draws, 0, draws.n_chains)), settings);
  const PltMatrix *want = plt_run_matrix (apart, PLT_MCMC_SUMMARY);
  const PltMatrix *got = plt_run_matrix (merged, PLT_MCMC_SUMMARY);

  ck_assert_uint_eq (want->n_rows, N_VARIABLES);
  ck_assert_uint_eq (got->n_rows, N_VARIABLES);
  ck_assert_mem_eq (got->values, want->values, N_VARIABLES * want->n_columns * sizeof (double));

  /* Every chain has lost its transient, which leaves uniform draws. */
  ck_assert_double_eq_tol (plt_matrix_row (got, 1)[PLT_SUMMARY_SD], sqrt (1.0 / 12), 0.03);
}
END_TEST

static void
compare_chains (const PltChains *got, const PltChains *want, const PltTeam *processes)
{
  ck_assert_uint_eq (got->n_chains, want->n_chains);
  ck_assert_double_eq (got->usual_burn_in, want->usual_burn_in);
  for (size_t chain = 0; chain < got->n_chains; chain++)
    for (size_t i = 0; i < N_VARIABLES; i++)
      {
        const PltChain *one = &got->chains[chain], *model = &want->chains[chain];

        ck_assert_uint_eq (one->n_draws, model->n_draws);
        ck_assert (
            (one->draws[i] != NULL)
            == (plt_variable_owner (i, plt_team_size (processes)) == plt_team_shard (processes)));
        for (size_t draw = 0; one->draws[i] != NULL && draw < one->n_draws; draw++)
          if (plt_test_draw (one, one->draws[i], draw)
              != plt_test_draw (model, model->draws[i], draw))
            ck_abort_msg ("draw %zu of chain %zu differs", draw, chain);
      }
}

static PltChains *
load (const char *const *paths, const char *const *settings, PltTeam *processes, const char *notice)
{
  g_autoptr (GError) error = NULL;
  g_auto (PltReading) reading = plt_test_reading (plt_kind_find ("mcmc"), paths, settings);

  reading.processes = processes;

  PltChains *chains = plt_chains_load (&reading, &error);
  plt_assert_no_error (error);
  plt_assert_notice (&reading, notice);
  return chains;
}

START_TEST (the_chains_are_the_same_in_pieces_and_in_one_process_of_many)
{
  const Layout *layout = &layouts[_i];
  g_auto (Draws) draws = make_draws (100 + (uint32_t) _i, LONG_CHAIN);
  const char *paths[G_N_ELEMENTS (draws.ends)];
  PltTeam second_of_two = { .shard = 1, .n_shards = 2 };

  write_apart (layout, &draws, paths);

  const char *const *merged = PLT_LIST (write_chains (layout, &draws, 0, draws.n_chains));
  const char *const *limit = PLT_LIST ("memory-limit", SMALL_LIMIT);
  g_autoptr (PltChains) apart = load (paths, NULL, NULL, "");
  g_autoptr (PltChains) in_pieces = load (merged, limit, NULL, layout->notice);
  g_autoptr (PltChains) share = load (merged, limit, &second_of_two, layout->notice);

  ck_assert_uint_eq (apart->n_chains, draws.n_chains);
  compare_chains (in_pieces, apart, NULL);
  compare_chains (share, apart, &second_of_two);
}
END_TEST

START_TEST (a_followed_file_gains_a_chain)
{
  const Layout *layout = &layouts[1 + _i];
  g_auto (Draws) draws = make_draws (200 + (uint32_t) _i, SHORT_CHAIN);
  const char *const *followed = PLT_LIST (write_chains (layout, &draws, 0, 1));
  g_auto (PltReading) reading =
      plt_test_reading (plt_kind_find ("mcmc"), followed, PLT_LIST ("follow", "true"));
  g_autoptr (PltChains) chains = plt_chains_load (&reading, NULL);
  const char *paths[G_N_ELEMENTS (draws.ends)];

  for (size_t chain = 1; chain < draws.n_chains; chain++)
    {
      g_autoptr (GString) text = g_string_new (layout->repeats_header ? layout->header : "");
      bool changed = false;

      append_rows (text, layout, &draws, chain);
      plt_test_append ("from-0-to-1", text->str);
      ck_assert (plt_chains_refresh (chains, &reading, &changed, NULL) && changed);
      ck_assert_uint_eq (chains->n_chains, chain + 1);
    }
  write_apart (layout, &draws, paths);

  g_autoptr (PltChains) apart = load (paths, NULL, NULL, "");
  compare_chains (chains, apart, NULL);
}
END_TEST

START_TEST (a_tree_is_cut_and_sorted_by_its_chain_branch)
{
  const double values[] = { 7, 3, 7, 3, 7,           3,   7,   3,   /* step */ 4, 4,   3,   3,
                            2, 2, 1, 1, /* x */ 0.5, 1.5, 2.5, 3.5, 4.5,          5.5, 6.5, 7.5 };
  g_autoptr (GByteArray) file =
      plt_test_make_named_root (PLT_LIST ("chain", "step", "x"), values, 8);
  g_autoptr (PltChains) chains = load (PLT_LIST (plt_test_write_bytes ("a", file->data, file->len)),
                                       NULL, NULL, "in the order of “step”");
  g_autofree char *rendered = plt_test_render_chains (chains);

  ck_assert_str_eq (rendered, "x/7.5 5.5 3.5 1.5/6.5 4.5 2.5 0.5");
  ck_assert_str_eq (chains->chains[1].origin, "a, chain 7");
}
END_TEST

START_TEST (files_of_one_name_are_told_apart_by_their_folders)
{
  const char *folders[] = { "run1", "run2", "run3" };

  for (size_t i = 0; i < G_N_ELEMENTS (folders); i++)
    g_mkdir_with_parents (plt_test_scratch_path (folders[i]), 0700);

  const char *first = plt_test_write ("run1/c.csv", "x,y\n.5,.2\n.1,.7\n.9,.3\n.4,.6\n");
  const char *second = plt_test_write ("run2/c.csv", "x,y\n.2,.5\n.7,.1\n.3,.9\n.6,.4\n");
  const char *ragged = plt_test_write ("run3/c.csv", "x,y\n.2,.5\n.7\n.3,.9\n.6,.4\n");
  g_autoptr (PltChains) chains = load (PLT_LIST (first, second), NULL, NULL, NULL);

  ck_assert_str_eq (chains->chains[0].origin, "run1/c.csv");
  ck_assert_str_eq (chains->chains[1].origin, "run2/c.csv");

  const char *const *paths = PLT_LIST (first, ragged, second);
  g_auto (PltReading) reading = plt_test_reading (NULL, paths, NULL);
  g_autoptr (GError) error = NULL;

  ck_assert_ptr_null (plt_chains_load (&reading, &error));
  plt_assert_refused (error, "run3/c.csv: line 3");
}
END_TEST

/* A "step" whose first fraction comes after the first piece is still a variable. */
START_TEST (a_late_fraction_makes_a_variable)
{
  g_autoptr (GString) text = g_string_new ("x,step\n");

  for (int32_t row = 0; row < 20000; row++)
    g_string_append_printf (text, "0.25,%d%s\n", row, row < 19999 ? "" : ".5");

  g_autoptr (PltChains) chains = load (PLT_LIST (plt_test_write ("a", text->str)),
                                       PLT_LIST ("memory-limit", SMALL_LIMIT), NULL, "not count");
  ck_assert_uint_eq (chains->n_variables, 2);
  ck_assert_double_eq (plt_test_draw (chains->chains, chains->chains->draws[1], 19999), 19999.5);
}
END_TEST

void
plt_test_register (void)
{
  plt_test_add (the_table_is_the_same_merged_or_apart, N_SEEDS * G_N_ELEMENTS (layouts));
  plt_test_add (the_chains_are_the_same_in_pieces_and_in_one_process_of_many,
                G_N_ELEMENTS (layouts));
  plt_test_add (a_followed_file_gains_a_chain, G_N_ELEMENTS (layouts) - 1);
  plt_test_add (a_tree_is_cut_and_sorted_by_its_chain_branch, 1);
  plt_test_add (files_of_one_name_are_told_apart_by_their_folders, 1);
  plt_test_add (a_late_fraction_makes_a_variable, 1);
}
