/* Nested samples are told from Markov chains, get their weights, and lose no burn-in. */
#include "io/formats/load.h"
#include "io/reading.h"

#include <math.h>

#define N_LIVE 200
#define N_DEAD 1400
#define PRIOR_EDGE 50.0

/* An exact nested sampling run of a unit normal, under a flat prior on ±PRIOR_EDGE. */
typedef struct
{
  double x, log_l, birth, weight;
} Point;

static Point
draw_point (GRand *random, double edge, double birth)
{
  const double x = g_rand_double_range (random, -edge, edge);

  return (Point){ .x = x, .log_l = -x * x / 2, .birth = birth };
}

/* The dead points, in order, and then the live ones. */
static void
run_nested_sampling (Point *points)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (1);
  Point *live = points + N_DEAD;

  for (size_t i = 0; i < N_LIVE; i++)
    live[i] = draw_point (random, PRIOR_EDGE, -INFINITY);
  for (size_t death = 0; death < N_DEAD; death++)
    {
      Point *worst = live;

      for (Point *point = live; point < live + N_LIVE; point++)
        worst = point->log_l < worst->log_l ? point : worst;
      points[death] = *worst;
      *worst = draw_point (random, fabs (worst->x), worst->log_l);
    }
  for (size_t i = 0; i < N_DEAD + N_LIVE; i++)
    points[i].weight = exp (points[i].log_l - (double) MIN (i, N_DEAD) / N_LIVE);
}

/* In @row, each letter stands for a number: x, l for log L, b for that at birth, c for χ², w for
 * the weight and g for its logarithm. */
static const char *
write_points (const char *name, const char *header, const char *row, size_t first, size_t end)
{
  g_autoptr (GString) text = g_string_new (header);
  Point points[N_DEAD + N_LIVE];

  run_nested_sampling (points);
  for (const Point *point = points + first; point < points + end; point++)
    {
      const char *letters = "xlbcwg";
      const double values[] = { point->x,          point->log_l,  point->birth,
                                -2 * point->log_l, point->weight, log (point->weight) - 1000 };

      for (const char *c = row; *c != '\0'; c++)
        if (strchr (letters, *c) != NULL)
          g_string_append_printf (text, "%.17g", values[strchr (letters, *c) - letters]);
        else
          g_string_append_c (text, *c);
    }
  return plt_test_write (name, text->str);
}

static PltChains *
load (const char *const *paths, GError **error)
{
  g_auto (PltReading) reading = plt_test_reading (plt_kind_find ("mcmc"), paths, NULL);

  return plt_chains_load (&reading, error);
}

static PltChains *
load_or_fail (const char *path)
{
  g_autoptr (GError) error = NULL;
  PltChains *chains = load (PLT_LIST (path), &error);

  plt_assert_no_error (error);
  return chains;
}

/* Returns: the weighted standard deviation of x, which is 1 but for the noise of the run. */
static double
check_nested (const char *path)
{
  g_autoptr (PltChains) chains = load_or_fail (path);
  const PltTestMoments moments = plt_test_moments (chains, "x");

  ck_assert (chains->is_nested);
  ck_assert_double_eq (chains->usual_burn_in, 0);
  ck_assert_uint_eq (chains->n_chains, 1);
  ck_assert_double_eq_tol (moments.mean, 0, 0.15);
  ck_assert_double_eq_tol (moments.sd, 1, 0.1);
  return moments.sd;
}

static const struct
{
  const char *header, *row;
} weighted_layouts[] = {
  { "", "w c x\n" },                                   /* MultiNest and PolyChord. */
  { "# weight minuslogpost x chi2\n", "w 7.5 x c\n" }, /* Cobaya. */
  { "weight logl x\n", "w l x\n" },                    /* UltraNest. */
  { "x,loglike,log_weight\n", "x,l,g\n" },
  { "#x\tweight\n#sampler=polychord\n#n_varied=1\n", "x\tw\n" },
  { "#x\tlog_weight\n#sampler=nautilus\n#n_varied=1\n", "x\tg\n" },
  { "#x\told_weight\told_like\tlog_weight\n#sampler=importance\n#n_varied=1\n", "x\tw\tl\t-0.5\n" },
};

START_TEST (weighted_samples_are_recognised)
{
  plt_test_write ("run.paramnames", "x\n");
  check_nested (write_points ("run.txt", weighted_layouts[_i].header, weighted_layouts[_i].row, 0,
                              N_DEAD + N_LIVE));
}
END_TEST

START_TEST (weighted_samples_need_no_names)
{
  g_autoptr (PltChains) chains =
      load_or_fail (write_points ("run.txt", "", "w c x\n", 0, N_DEAD + N_LIVE));

  ck_assert (chains->is_nested);
  ck_assert_double_eq_tol (plt_test_moments (chains, "p0").sd, 1, 0.1);
}
END_TEST

START_TEST (samples_of_equal_weight_are_nested_too)
{
  plt_test_write ("run.paramnames", "x\n");

  g_autoptr (PltChains) chains =
      load_or_fail (plt_test_write ("run_equal_weights.txt", "1 9.5 4\n1 8.5 5\n"));
  ck_assert (chains->is_nested);
  ck_assert_double_eq (plt_test_moments (chains, "x").kish_size, 2);
}
END_TEST

START_TEST (dead_and_live_points_are_weighed)
{
  const size_t end = N_DEAD + N_LIVE;

  plt_test_write ("pc.paramnames", "x\n");
  plt_test_write ("mn.paramnames", "x\n");
  write_points ("pc_phys_live-birth.txt", "", "x l b\n", N_DEAD, end);
  write_points ("mnphys_live-birth.txt", "", "x l b 1\n", N_DEAD, end);

  const double sd = check_nested (write_points ("pc_dead-birth.txt", "", "x l b\n", 0, N_DEAD));
  ck_assert_double_eq (
      check_nested (write_points ("mndead-birth.txt", "", "x l b -0.5 1\n", 0, N_DEAD)), sd);

  /* At its end a run moves the live points to the dead, and may or may not empty their file. */
  const char *ended = write_points ("pc_dead-birth.txt", "", "x l b\n", 0, end);
  ck_assert_double_eq (check_nested (ended), sd);
  plt_test_write ("pc_phys_live-birth.txt", "");
  ck_assert_double_eq (check_nested (ended), sd);
}
END_TEST

/* Two points live at the first two deaths and one at the last: X is 1, 2/3, 4/9, 2/9 and 0. */
START_TEST (the_weights_follow_the_volumes)
{
  g_autoptr (PltChains) chains =
      load_or_fail (plt_test_write ("dead-birth.txt", "7.5 -2 -inf\n9.5 0 -2\n8.5 -1 -inf\n"));
  const double want[] = { exp (-2) * 5 / 9, exp (-1) * 4 / 9, 4.0 / 9 };

  for (size_t i = 0; i < G_N_ELEMENTS (want); i++)
    {
      ck_assert_double_eq (plt_test_draw (chains->chains, chains->chains->draws[0], i), 7.5 + i);
      ck_assert_double_eq_tol (plt_test_draw (chains->chains, chains->chains->weights, i),
                               want[i] / (want[0] + want[1] + want[2]), 1e-14);
    }
}
END_TEST

static const struct
{
  const char *text;
  double burn_in;
  bool is_nested;
} properties[] = {
  { "sampler = nested\n", 0, true },
  { "plik=T\r\nburn_removed=T\r\n", 0, false },
  { "burn_removed = F\n#sampler=nested\nsampler=mcmc\n", 0.3, false },
};

START_TEST (getdist_s_properties_are_obeyed)
{
  plt_test_write ("r.paramnames", "x\n");
  plt_test_write ("r.properties.ini", properties[_i].text);

  g_autoptr (PltChains) chains = load_or_fail (plt_test_write ("r_1.txt", "2 9.5 4\n3 8.5 5\n"));
  ck_assert_double_eq (chains->usual_burn_in, properties[_i].burn_in);
  ck_assert (chains->is_nested == properties[_i].is_nested);

  /* Whole weights are repeats only in a Markov chain. */
  ck_assert_uint_eq (chains->chains->n_draws, chains->is_nested ? 2 : 5);
}
END_TEST

/* It climbs steadily for the first third, as a chain may from a bad start. */
START_TEST (a_reweighted_chain_is_not_nested)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (2);
  g_autoptr (GString) text = g_string_new ("# weight minuslogpost x\n");

  for (int32_t row = 0; row < 900; row++)
    g_string_append_printf (text, "%g %g 0.5\n", g_rand_double (random),
                            MAX (300 - row, 0) + g_rand_double (random));

  g_autoptr (PltChains) chains = load_or_fail (plt_test_write ("a.txt", text->str));
  ck_assert (!chains->is_nested);
  ck_assert_double_eq (chains->usual_burn_in, 0.3);
}
END_TEST

START_TEST (log_weights_share_one_scale_across_files)
{
  g_autoptr (PltChains) chains = load (PLT_LIST (plt_test_write ("a", "x,log_weight\n0.5,5000\n"),
                                                 plt_test_write ("b", "x,log_weight\n1.5,5001\n")),
                                       NULL);

  ck_assert_double_eq_tol (plt_test_moments (chains, "x").mean, 0.5 + G_E / (1 + G_E), 1e-14);
}
END_TEST

START_TEST (nested_samples_are_not_pooled_with_a_chain)
{
  g_autoptr (GError) error = NULL;
  const char *chain = plt_test_write ("chain.csv", "p0,logL\n0.5,-1\n");

  ck_assert_ptr_null (
      load (PLT_LIST (chain, plt_test_write ("dead-birth.txt", "7.5 -2 -9\n")), &error));
  plt_assert_refused (error, "dead-birth.txt holds nested samples, but chain.csv holds a Markov");
}
END_TEST

void
plt_test_register (void)
{
  plt_test_add (weighted_samples_are_recognised, G_N_ELEMENTS (weighted_layouts));
  plt_test_add (weighted_samples_need_no_names, 1);
  plt_test_add (samples_of_equal_weight_are_nested_too, 1);
  plt_test_add (dead_and_live_points_are_weighed, 1);
  plt_test_add (the_weights_follow_the_volumes, 1);
  plt_test_add (getdist_s_properties_are_obeyed, G_N_ELEMENTS (properties));
  plt_test_add (a_reweighted_chain_is_not_nested, 1);
  plt_test_add (log_weights_share_one_scale_across_files, 1);
  plt_test_add (nested_samples_are_not_pooled_with_a_chain, 1);
}
