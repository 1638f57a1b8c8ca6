/* How often the verdict warns of sound chains, and of chains with a fault, on seeded
 * autoregressions. Each variable is judged by limits that depend on how many there are, and on
 * nothing else about the others, so one run gives as many tests of detection as it has variables.
 */
#include "mcmc/plain.h"
#include "mcmc/results.h"
#include "support/test.h"

#include <stdio.h>

#define MAX_FALSE_ALARMS 0.03
#define DETECTION_MARGIN 0.05

/* Four chains of 1,000 draws with this autocorrelation have an ESS of 700. */
#define USUAL 0.7
#define N_USUAL_DRAWS 1000

/* Takes a standard normal @x, and the draw's @place in its chain from 0 to 1. */
typedef double (*Change) (double x, double place, bool is_last_chain);

#define CHANGE(name, value)                                                                        \
  static double name (double x, double place, bool is_last_chain) { return (value); }

CHANGE (sound, x)
CHANGE (lognormal, exp (x))
CHANGE (cauchy, tan (M_PI / 2 * erf (x * M_SQRT1_2)))
CHANGE (rare_event, x > 2)
CHANGE (one_sd_off, x + is_last_chain)
CHANGE (twice_as_wide, x *(1 + is_last_chain))
CHANGE (stuck, is_last_chain ? 0.3 : x)
CHANGE (drifting, x + place)
CHANGE (half_an_sd_off, x + 0.5 * is_last_chain)
CHANGE (five_sd_start, x + (place < 0.02 ? 5 : 0))

typedef struct
{
  size_t n_chains, n_draws, n_variables;
  double correlation;
  Change change;
  size_t n_runs;
} Scenario;

static void
write_npy_header (FILE *file, const Scenario *scenario)
{
  static const char magic[] = { '\x93', 'N', 'U', 'M', 'P', 'Y', 1, 0, 118, 0 };
  g_autofree char *header =
      g_strdup_printf ("{'descr': '<f8', 'fortran_order': False, 'shape': (%zu, %zu, %zu), }",
                       scenario->n_chains, scenario->n_draws, scenario->n_variables);

  fwrite (magic, 1, sizeof magic, file);
  fprintf (file, "%-117s\n", header);
}

/* @changes has one for each variable, or is NULL. Those without one have the scenario's. */
static PltRun *
diagnose (const Scenario *scenario, const Change *changes, uint64_t seed)
{
  const size_t n = scenario->n_draws, n_variables = scenario->n_variables;
  const char *path = plt_test_scratch_path ("draws.npy");
  g_autofree double *rows = g_new (double, n *n_variables);
  g_autofree double *noise = g_new (double, n);
  FILE *file = fopen (path, "wb");

  write_npy_header (file, scenario);
  for (size_t chain = 0; chain < scenario->n_chains; chain++)
    {
      for (size_t variable = 0; variable < n_variables; variable++)
        {
          const Change change = (changes != NULL ? changes[variable] : NULL) ?: scenario->change;

          plt_fill_autoregression (noise, n, scenario->correlation,
                                   seed << 40 | chain << 20 | variable);
          for (size_t i = 0; i < n; i++)
            rows[i * n_variables + variable] =
                change (noise[i], (double) i / (double) n, chain == scenario->n_chains - 1);
        }
      fwrite (rows, sizeof *rows, n * n_variables, file);
    }
  ck_assert_int_eq (fclose (file), 0);

  PltRun *run = plt_test_run (plt_kind_find ("mcmc"), PLT_LIST (path),
                              PLT_LIST ("draw-axis", "1", "lags", "1", "device", "cpu"));
  ck_assert_msg (run->record->status == PLT_STATUS_FINISHED, "%s", run->record->verdict);
  return run;
}

static const Scenario sound_scenarios[] = {
  { 4, N_USUAL_DRAWS, 1, USUAL, sound, 200 },
  { 4, N_USUAL_DRAWS, 20, USUAL, sound, 70 },
  { 4, N_USUAL_DRAWS, 500, USUAL, sound, 2 },
  { 512, 20, 50, 0, sound, 1 },
  { 128, 100, 100, 0.5, sound, 1 },
  { 32, 100, 1000, 0.3, sound, 1 },
  { 4, N_USUAL_DRAWS, 500, -0.7, sound, 1 }, /* As in HMC: the spread mixes slower than the mean. */
  { 512, 20, 50, -0.7, sound, 1 },
  { 4, N_USUAL_DRAWS, 500, USUAL, lognormal, 1 },
  { 4, N_USUAL_DRAWS, 500, USUAL, cauchy, 1 },
  { 64, 50, 300, 0, rare_event, 1 },
};

START_TEST (sound_chains_seldom_get_a_warning_or_a_burn_in)
{
  const Scenario *scenario = &sound_scenarios[_i];
  double n_warned = 0, n_burned = 0;

  for (size_t i = 0; i < scenario->n_runs; i++)
    {
      g_autoptr (PltRun) run = diagnose (scenario, NULL, 1000 * (size_t) _i + i);

      n_warned += run->record->has_warnings;
      n_burned += plt_record_metric (run->record, "suggested_burn_in") != 0;
    }
  printf ("# %g warnings and %g burn-ins in %zu runs\n", n_warned, n_burned, scenario->n_runs);
  ck_assert_double_lt (n_warned / (double) scenario->n_runs, MAX_FALSE_ALARMS);
  ck_assert_double_lt (n_burned / (double) scenario->n_runs, MAX_FALSE_ALARMS);
}
END_TEST

static const size_t sizes[] = { 1, 20, 500, 5000 };

/* With the share that must be found among each of those numbers of variables, to within the margin.
 */
static const struct
{
  Change change;
  double rates[G_N_ELEMENTS (sizes)];
  size_t n_trials;
} faults[] = {
  { one_sd_off, { 1, 1, 1, 1 }, 20 },
  { twice_as_wide, { 1, 1, 1, 1 }, 20 },
  { stuck, { 1, 1, 1, 1 }, 20 },
  { five_sd_start, { 1, 1, 1, 1 }, 20 },
  { drifting, { 0.99, 0.98, 0.94, 0.92 }, 100 },
  { half_an_sd_off, { 0.97, 0.87, 0.67, 0.54 }, 300 },
};

/* Returns: (transfer full): the fault of each of the variables of all runs, or -1 for none. */
static GArray *
assign_faults (size_t n_variables)
{
  GArray *assigned = g_array_new (false, false, sizeof (ptrdiff_t));
  const size_t scale = n_variables == 1 ? 1 : 3; /* A test that takes a whole run is slow. */

  for (ptrdiff_t fault = 0; fault < (ptrdiff_t) G_N_ELEMENTS (faults); fault++)
    for (size_t i = 0; i < faults[fault].n_trials * scale / 2; i++)
      g_array_append_val (assigned, fault);
  while (assigned->len % n_variables != 0)
    g_array_append_val (assigned, (ptrdiff_t){ -1 });
  return assigned;
}

START_TEST (faults_are_found_as_often_as_they_should_be)
{
  const Scenario scenario = { 4, N_USUAL_DRAWS, sizes[_i], USUAL, sound, 1 };
  g_autoptr (GArray) assigned = assign_faults (scenario.n_variables);
  g_autofree Change *changes = g_new0 (Change, scenario.n_variables);
  double n_tried[G_N_ELEMENTS (faults)] = { 0 }, n_found[G_N_ELEMENTS (faults)] = { 0 };

  for (size_t first = 0; first < assigned->len; first += scenario.n_variables)
    {
      const ptrdiff_t *fault = &g_array_index (assigned, ptrdiff_t, first);

      for (size_t i = 0; i < scenario.n_variables; i++)
        changes[i] = fault[i] >= 0 ? faults[fault[i]].change : NULL;

      g_autoptr (PltRun) run = diagnose (&scenario, changes, 100000 * (1 + (size_t) _i) + first);
      for (size_t i = 0; i < scenario.n_variables; i++)
        {
          const bool is_flagged =
              plt_matrix_row (plt_run_matrix (run, PLT_MCMC_FINDINGS), i)[PLT_FINDING_CONCERN] > 0;

          ck_assert_msg (fault[i] >= 0 || !is_flagged, "sound variable %zu is flagged", i);
          if (fault[i] >= 0)
            {
              n_tried[fault[i]]++;
              n_found[fault[i]] += is_flagged;
            }
        }
    }
  for (size_t fault = 0; fault < G_N_ELEMENTS (faults); fault++)
    {
      printf ("# fault %zu: found in %g of %g\n", fault, n_found[fault], n_tried[fault]);
      ck_assert_double_ge (n_found[fault] / n_tried[fault],
                           faults[fault].rates[_i] - DETECTION_MARGIN);
    }
}
END_TEST

void
plt_test_register (void)
{
  plt_test_add (sound_chains_seldom_get_a_warning_or_a_burn_in, G_N_ELEMENTS (sound_scenarios));
  plt_test_add (faults_are_found_as_often_as_they_should_be, G_N_ELEMENTS (sizes));
}
