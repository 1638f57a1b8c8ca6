/* The same draws, however a table lays them out and names its columns, are the same chains: read
 * whole, in pieces, by one process of several, and while the file is followed. */
#include "io/formats/load.h"
#include "io/reading.h"
#include "io/roles/report.h"
#include "io/root/writer.h"
#include "team.h"

#include <math.h>

#define N_CHAINS 4
#define N_DRAWS 250
#define N_VARIABLES 3
#define N_ROWS (N_CHAINS * N_DRAWS)
#define SMALL_LIMIT "160kB" /* Pieces of 5 kB, which end within the first chain. */

static const char *const variables[N_VARIABLES] = { "mu", "theta[1]", "theta[2]" };

typedef struct
{
  double at[N_CHAINS][N_DRAWS][N_VARIABLES];
} Draws;

/* Autoregressive chains that stay where they are on a share of their steps. */
static Draws *
make_draws (uint32_t seed, double share_rejected)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (seed);
  Draws *draws = g_new (Draws, 1);

  for (size_t chain = 0; chain < N_CHAINS; chain++)
    for (size_t draw = 0; draw < N_DRAWS; draw++)
      {
        const bool stays = draw > 0 && g_rand_double (random) < share_rejected;

        for (size_t i = 0; i < N_VARIABLES; i++)
          {
            const double before = draw > 0 ? draws->at[chain][draw - 1][i] : 0;

            draws->at[chain][draw][i] =
                stays ? before : 0.8 * before + g_rand_double (random) - 0.5;
          }
      }
  return draws;
}

typedef enum
{
  STACKED,
  IN_TURNS,
  SHUFFLED,
} RowOrder;

/* A cell is written from a letter: c chain, C its name, h and l its high and low bit, d draw,
 * D the draw among all chains, r row, t a time, m mu, T the thetas. With several rows for a draw:
 * n the variable's name, s its stem, i its index, v its value. */
typedef struct
{
  const char *header, *cells;
  RowOrder order;
  size_t first_variable, n_rows_a_draw; /* 0 in a wide table. */
  bool is_by_variable;                  /* All the rows of one come first. */
  const char *settings[5];
  const char *refusal;
  double share_rejected;
} Layout;

#define WIDE "mu,theta[1],theta[2]"
#define LONG .n_rows_a_draw = N_VARIABLES

static const Layout layouts[] = {
  { ".chain,.iteration,.draw," WIDE, "cdDmT", .order = STACKED },
  { "chain_id," WIDE, "cmT", .order = STACKED },
  { WIDE ",ChainNumber", "mTC", .order = IN_TURNS },
  { "X,chain,iter," WIDE, "rcdmT", .order = STACKED },
  { ",chain,draw," WIDE, "rcdmT", .order = SHUFFLED },
  { "draw," WIDE, "dmT", .order = STACKED },
  { "zz," WIDE, "dmT", .order = STACKED },
  { "run," WIDE, "cmT", .order = STACKED },
  { "file," WIDE, "CmT", .order = STACKED },
  { "replicate,chain," WIDE, "hlmT", .order = STACKED },
  { "zz," WIDE, "cmT", .order = STACKED, .refusal = "--chain-column zz" },
  { "zz," WIDE, "cmT", .order = STACKED, .settings = { "chain-column", "zz" } },
  { "chain,zz," WIDE, "ctmT", .order = SHUFFLED, .settings = { "time-column", "zz" } },
  { "chain,junk," WIDE, "cmmT", .order = STACKED, .settings = { "leave-out", "junk" } },

  { "step," WIDE, "dmT", .order = IN_TURNS },
  { "# nwalkers = 4\n" WIDE, "mT", .order = IN_TURNS },
  { WIDE, "mT", .order = IN_TURNS, .share_rejected = 0.4 },
  { WIDE, "mT", .order = IN_TURNS, .refusal = "--walkers 4. If it is one chain, use --walkers 1" },
  { WIDE, "mT", .order = IN_TURNS, .settings = { "walkers", "4" } },
  { WIDE, "mT", .order = STACKED, .settings = { "walkers", "4" } },
  { WIDE, "mT", .order = IN_TURNS, .settings = { "walkers", "2" }, .refusal = "Use --walkers 4",
    .share_rejected = 0.4 },
  { "chain," WIDE, "cmT", .order = STACKED, .settings = { "walkers", "2" },
    .refusal = "has 4 chains, not 2" },

  { ".chain,.iteration,.variable,.value", "cdnv", .order = STACKED, LONG, .is_by_variable = true },
  { "Iteration,Chain,Parameter,value", "dcnv", .order = IN_TURNS, LONG },
  { "X,chain,draw,what,value", "rcdnv", .order = STACKED, LONG },
  { "chain,parameter,x", "cnv", .order = STACKED, LONG, .is_by_variable = true },
  { "draw,variable,value", "dnv", .order = STACKED, LONG, .is_by_variable = true },
  { "chain,draw,name,value", "cdnv", .order = SHUFFLED, LONG },
  { ".chain,.iteration,.draw,i,.variable,.value", "cdDisv", .order = STACKED, LONG },
  { "i,.chain,.iteration,.variable,.value", "icdsv", .order = STACKED, LONG,
    .is_by_variable = true },
  { "chain,draw,school,mu,theta", "cdimv", .order = STACKED, .first_variable = 1,
    .n_rows_a_draw = 2 },
};

static void
append_cell (GString *text, char letter, const Draws *draws, size_t row, size_t place,
             size_t variable)
{
  const size_t chain = place / N_DRAWS, draw = place % N_DRAWS;
  const double *values = draws->at[chain][draw];
  const char *whole = "chldDr", *found = strchr (whole, letter);
  const size_t numbers[] = { chain + 1, chain / 2, chain % 2, draw + 1, place + 1, row + 1 };

  if (found != NULL)
    g_string_append_printf (text, "%zu", numbers[found - whole]);
  else if (letter == 'C')
    g_string_append_printf (text, "run_%c", (char) ('a' + chain));
  else if (letter == 'T')
    g_string_append_printf (text, "%.17g,%.17g", values[1], values[2]);
  else if (letter == 'n' || letter == 's')
    g_string_append (text, letter == 's' && variable > 0 ? "theta" : variables[variable]);
  else if (letter == 'i')
    g_string_append (text, (const char *[]){ "NA", "1", "2" }[variable]);
  else
    g_string_append_printf (
        text, "%.17g", letter == 't' ? sqrt ((double) draw) : values[letter == 'v' ? variable : 0]);
}

/* Shuffled rows still show the chains first in their order. */
static GString *
write_table (const Layout *layout, const Draws *draws)
{
  const size_t n_each = MAX (layout->n_rows_a_draw, 1);
  GString *text = g_string_new (layout->header);

  for (size_t row = 0; row < N_ROWS * n_each; row++)
    {
      const size_t nth = layout->is_by_variable ? row % N_ROWS : row / n_each;
      const size_t variable =
          layout->first_variable + (layout->is_by_variable ? row / N_ROWS : row % n_each);
      const size_t turn = nth / N_CHAINS;
      const size_t draw = layout->order == SHUFFLED
                              ? (turn * turn * 10 + turn * 77 + 31 * (nth % N_CHAINS)) % N_DRAWS
                              : turn;
      const size_t place = layout->order == STACKED ? nth : nth % N_CHAINS * N_DRAWS + draw;

      for (const char *letter = layout->cells; *letter != '\0'; letter++)
        append_cell (g_string_append_c (text, letter == layout->cells ? '\n' : ','), *letter, draws,
                     row, place, variable);
    }
  return g_string_append_c (text, '\n');
}

static void
check_draws (const PltChains *chains, const Draws *draws, size_t n_draws, const PltTeam *processes)
{
  ck_assert_uint_eq (chains->n_chains, N_CHAINS);
  ck_assert_uint_eq (chains->n_variables, N_VARIABLES);
  for (size_t i = 0; i < N_VARIABLES * N_CHAINS; i++)
    {
      const size_t variable = i % N_VARIABLES;
      const PltChain *chain = &chains->chains[i / N_VARIABLES];
      const bool is_ours =
          plt_variable_owner (variable, plt_team_size (processes)) == plt_team_shard (processes);
      size_t n_right = 0;

      ck_assert_str_eq (chains->variables[variable].name, variables[variable]);
      ck_assert_uint_eq (chain->n_draws, n_draws);
      ck_assert ((chain->draws[variable] != NULL) == is_ours);
      for (size_t draw = 0; is_ours && draw < n_draws; draw++)
        n_right += plt_test_draw (chain, chain->draws[variable], draw)
                   == draws->at[i / N_VARIABLES][draw][variable];
      ck_assert_uint_eq (n_right, is_ours ? n_draws : 0);
    }
}

static void
check_file (const Layout *layout, const char *path, const Draws *draws, const char *key,
            const char *value, PltTeam *processes)
{
  const char *const *paths = PLT_LIST (path);
  g_auto (PltReading) reading =
      plt_test_reading (plt_kind_find ("mcmc"), paths,
                        PLT_LIST (key, value, layout->settings[0], layout->settings[1]));
  g_autoptr (PltColumnReport) report = reading.columns = plt_column_report_new (true);
  g_autoptr (GError) error = NULL;

  reading.processes = processes;

  g_autoptr (PltChains) chains = plt_chains_load (&reading, &error);
  reading.columns = NULL;
  if (layout->refusal != NULL)
    {
      plt_assert_refused (error, layout->refusal);
      ck_assert ((report->question != NULL) == (strstr (layout->refusal, "-column") != NULL));
      return;
    }
  plt_assert_no_error (error);
  check_draws (chains, draws, N_DRAWS, processes);
  for (size_t i = 0; i < strcspn (layout->cells, "T"); i++)
    if (strchr ("cChl", layout->cells[i]) != NULL)
      ck_assert_int_eq (report->columns[i].verdict.role, PLT_COLUMN_GROUP);
}

START_TEST (a_layout_gives_the_clean_chains)
{
  const Layout *layout = &layouts[_i];
  g_autofree Draws *draws = make_draws (_i, layout->share_rejected);
  g_autoptr (GString) text = write_table (layout, draws);
  const char *path = plt_test_write ("a.csv", text->str);
  PltTeam second_of_two = { .shard = 1, .n_shards = 2 };

  check_file (layout, path, draws, "threads", "1", NULL);
  check_file (layout, path, draws, "follow", "true", NULL);
  check_file (layout, path, draws, "memory-limit", SMALL_LIMIT, NULL);
  check_file (layout, path, draws, "memory-limit", SMALL_LIMIT, &second_of_two);
}
END_TEST

static const struct
{
  const char *name;
  Layout layout;
} branches[] = {
  { "chain_id", { .cells = "c" } },
  { "Iteration", { .cells = "d" } },
  { "zz", { .cells = "c", .settings = { "chain-column", "zz" } } },
  { "step", { .cells = "d", .order = IN_TURNS } },
};

START_TEST (a_tree_gives_the_clean_chains)
{
  const Layout *layout = &branches[_i].layout;
  g_autofree Draws *draws = make_draws (_i, 0);
  g_autofree double *values = g_new (double, (N_VARIABLES + 1) * N_ROWS);

  for (size_t row = 0; row < N_ROWS; row++)
    {
      const size_t chain = layout->order == STACKED ? row / N_DRAWS : row % N_CHAINS;
      const size_t draw = layout->order == STACKED ? row % N_DRAWS : row / N_CHAINS;

      values[row] = (double) (layout->cells[0] == 'c' ? chain : draw);
      for (size_t i = 0; i < N_VARIABLES; i++)
        values[(i + 1) * N_ROWS + row] = draws->at[chain][draw][i];
    }

  g_autoptr (GByteArray) file = plt_test_make_named_root (
      PLT_LIST (branches[_i].name, variables[0], variables[1], variables[2]), values, N_ROWS);
  const char *path = plt_test_write_bytes ("a.root", file->data, file->len);
  check_file (layout, path, draws, "threads", "1", NULL);
  check_file (layout, path, draws, "threads", "1", &(PltTeam){ .shard = 1, .n_shards = 2 });
}
END_TEST

START_TEST (a_flat_array_gives_its_walkers)
{
  const Layout layout = { .cells = "", .settings = { _i == 0 ? "walkers" : NULL, "4" } };
  g_autofree Draws *draws = make_draws (1, _i == 0 ? 0 : 0.4);
  g_autoptr (GString) file = g_string_new_len ("\x93NUMPY\1\0\x76\0", 10);

  g_string_append_printf (file, "%-118s",
                          "{'descr': '<f8', 'fortran_order': False, 'shape': (1000, 3)}");
  for (size_t row = 0; row < N_ROWS; row++)
    g_string_append_len (file, (const char *) draws->at[row % N_CHAINS][row / N_CHAINS],
                         N_VARIABLES * sizeof (double));

  const char *const *paths = PLT_LIST (plt_test_write_bytes ("a.npy", file->str, file->len));
  g_auto (PltReading) reading = plt_test_reading (plt_kind_find ("mcmc"), paths, layout.settings);
  g_autoptr (PltChains) chains = plt_chains_load (&reading, NULL);
  ck_assert (chains != NULL && chains->is_ensemble);
  ck_assert_uint_eq (chains->n_chains, N_CHAINS);
  for (size_t i = 0; i < N_ROWS; i++)
    {
      const PltChain *chain = &chains->chains[i / N_DRAWS];

      ck_assert_double_eq (plt_test_draw (chain, chain->draws[2], i % N_DRAWS),
                           draws->at[i / N_DRAWS][i % N_DRAWS][2]);
    }
}
END_TEST

/* From one that overshoots to one that crawls, with and without rejections. */
START_TEST (one_chain_is_never_taken_for_walkers)
{
  const double correlation = (const double[]){ -0.6, -0.3, 0, 0.5, 0.99 }[_i % 5];
  g_autoptr (GRand) random = g_rand_new_with_seed (_i);
  g_autoptr (GString) text = g_string_new ("x\n");
  double x = 0;

  for (int32_t draw = 0; draw < 400 + 50 * _i; draw++)
    {
      if (_i % 2 == 0 || g_rand_boolean (random))
        x = correlation * x + g_rand_double (random) - 0.5;
      g_string_append_printf (text, _i % 3 == 0 ? "%.2f\n" : "%.9f\n", x);
    }

  const char *const *paths = PLT_LIST (plt_test_write ("a.csv", text->str));
  g_auto (PltReading) reading = plt_test_reading (plt_kind_find ("mcmc"), paths, NULL);
  g_autoptr (GError) error = NULL;
  g_autoptr (PltChains) chains = plt_chains_load (&reading, &error);
  plt_assert_no_error (error);
  ck_assert_uint_eq (chains->n_chains, 1);
}
END_TEST

START_TEST (a_long_table_waits_for_the_rest_of_its_last_draw)
{
  const char *const *paths = PLT_LIST (
      plt_test_write ("a.csv", "draw,variable,value\n1,a,0.5\n1,b,5\n2,a,1.5\n2,b,4\n3,a,2.5\n"));
  g_auto (PltReading) reading =
      plt_test_reading (plt_kind_find ("mcmc"), paths, PLT_LIST ("follow", "true"));
  g_autoptr (PltChains) chains = plt_chains_load (&reading, NULL);
  g_autofree char *before = plt_test_render_chains (chains);
  bool changed = false;

  plt_test_append ("a.csv", "3,b,7\n");
  ck_assert (plt_chains_refresh (chains, &reading, &changed, NULL));

  g_autofree char *after = plt_test_render_chains (chains);
  ck_assert_str_eq (before, "a|b/0.5 1.5|5 4");
  ck_assert_str_eq (after, "a|b/0.5 1.5 2.5|5 4 7");
}
END_TEST

/* Returns: (transfer full): the chains, as the second of two processes has them if @is_shared. */
static PltChains *
load_text (const GString *text, bool is_shared)
{
  const char *const *paths = PLT_LIST (plt_test_write ("a.csv", text->str));
  g_auto (PltReading) reading = plt_test_reading (plt_kind_find ("mcmc"), paths, NULL);
  g_autoptr (GError) error = NULL;
  PltTeam second_of_two = { .shard = 1, .n_shards = 2 };

  reading.processes = is_shared ? &second_of_two : NULL;

  PltChains *chains = plt_chains_load (&reading, &error);
  plt_assert_no_error (error);
  return chains;
}

START_TEST (chains_side_by_side_are_the_clean_chains)
{
  g_autofree Draws *draws = make_draws (3, 0);
  g_autoptr (GString) text = g_string_new ("iteration");

  for (size_t i = 0; i < N_CHAINS * N_VARIABLES; i++)
    g_string_append_printf (text, ",chain%zu.%s", i / N_VARIABLES + 1, variables[i % N_VARIABLES]);
  for (size_t draw = 0; draw < N_DRAWS; draw++)
    {
      g_string_append_printf (text, "\n%zu", draw + 1);
      for (size_t i = 0; i < N_CHAINS * N_VARIABLES; i++)
        g_string_append_printf (text, ",%.17g", draws->at[i / N_VARIABLES][draw][i % N_VARIABLES]);
    }

  g_autoptr (PltChains) chains = load_text (text, _i);
  check_draws (chains, draws, N_DRAWS, _i ? &(PltTeam){ .shard = 1, .n_shards = 2 } : NULL);
}
END_TEST

static const struct
{
  const char *before, *after;
  bool is_variable;
} wrappings[] = {
  { "[", "]", true },    { "tensor(", ".5)", true }, { "[0.5 ", "]", true },
  { "(", "+2j)", true }, { "", "%", true },          { "$", ".50", true },
  { "", ".5 kg", true }, { "run_", ".csv", false },  { "2024-05-01 12:00:00.", "", false },
  { "1.2.", "", false },
};

START_TEST (wrapped_numbers_are_a_variable_that_was_not_read)
{
  g_autoptr (GString) text = g_string_new ("chain,x,y\n");

  for (int32_t row = 0; row < 40; row++)
    g_string_append_printf (text, "1,%g,%s%d%s\n", sin (row), wrappings[_i].before, row * 17 % 41,
                            wrappings[_i].after);

  g_autoptr (PltChains) chains = load_text (text, false);
  ck_assert_uint_eq (chains->n_variables, 1);
  ck_assert (chains->has_unread_variables == wrappings[_i].is_variable);
}
END_TEST

START_TEST (a_column_that_adds_up_to_one_is_the_weights)
{
  const double total = _i == 0 ? 1 : 1.01;
  g_autoptr (GString) text = g_string_new ("x,w\n");

  for (int32_t row = 0; row < 100; row++)
    g_string_append_printf (text, "%d.5,%.6g\n", row % 2, total * (row % 2 == 0 ? 0.005 : 0.015));

  g_autoptr (PltChains) chains = load_text (text, false);
  ck_assert_uint_eq (chains->n_variables, _i == 0 ? 1 : 2);
  ck_assert_double_eq_tol (plt_test_moments (chains, "x").mean, _i == 0 ? 1.25 : 1, 1e-9);
}
END_TEST

START_TEST (a_count_that_climbs_unevenly_is_a_variable)
{
  g_autoptr (GString) text = g_string_new ("chain,draw,x,k\n");

  for (int32_t row = 0; row < 400; row++)
    g_string_append_printf (text, "%d,%d,%g,%d\n", row / 200, row % 200, sin (row * row),
                            _i == 0 ? (int32_t) sqrt (row % 200) : row % 200 / 10);

  g_autoptr (PltChains) chains = load_text (text, false);
  ck_assert_uint_eq (chains->n_variables, _i == 0 ? 2 : 1);
}
END_TEST

void
plt_test_register (void)
{
  plt_test_add (chains_side_by_side_are_the_clean_chains, 2);
  plt_test_add (wrapped_numbers_are_a_variable_that_was_not_read, G_N_ELEMENTS (wrappings));
  plt_test_add (a_column_that_adds_up_to_one_is_the_weights, 2);
  plt_test_add (a_count_that_climbs_unevenly_is_a_variable, 2);
  plt_test_add (a_layout_gives_the_clean_chains, G_N_ELEMENTS (layouts));
  plt_test_add (a_tree_gives_the_clean_chains, G_N_ELEMENTS (branches));
  plt_test_add (a_flat_array_gives_its_walkers, 2);
  plt_test_add (one_chain_is_never_taken_for_walkers, 30);
  plt_test_add (a_long_table_waits_for_the_rest_of_its_last_draw, 1);
}
