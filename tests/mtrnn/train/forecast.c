/* Held-out sequences: they change nothing in training, and their forecast never sees its answer. */
#include "math/random.h"
#include "mtrnn/train/takes.h"

#define PREFIX ((size_t) 18)
#define N_SPOILINGS 6

static double
draw (uint64_t stream, uint64_t index)
{
  return 2 * plt_random_uniform ((PltRandom){ stream, PLT_RANDOM_TEST }, index) - 1;
}

/* Changes sequence @s from step @first on. */
static void
spoil (PltSequences *takes, size_t s, size_t first, int32_t way)
{
  double *values = plt_sequences_step (takes, s, first);

  for (size_t i = 0; i < (N_STEPS - first) * 3; i++)
    {
      const double ways[N_SPOILINGS] = {
        draw (1, i), values[i] * 1e4,           i < 3 ? 999 : values[i],
        999,         i < 30 ? NAN : -values[i], i % 21 == 0 ? -50 : values[i],
      };

      values[i] = ways[way];
    }
}

static const char *const variants[][2] = { { "coding", "direct" },
                                           { "coding", "population" },
                                           { "preset", "aquila" } };

static PltRun *
train_variant (const PltSequences *takes, int32_t variant)
{
  return train_on (takes,
                   PLT_LIST (SMALL, "iterations", "30", "validate-every", "2", "fit-iterations",
                             "2", "hold-out-names", "take1,take3", "learning-rate", "0.1", "device",
                             plt_test_device_key (), variants[variant][0], variants[variant][1]));
}

/* The training sequences have a glitch, which only their own range must decide on. */
START_TEST (held_out_values_change_no_weight)
{
  g_autoptr (PltSequences) takes = takes_new (5);

  plt_sequences_step (takes, 2, 30)[0] = 40;

  g_autoptr (PltRun) plain = train_variant (takes, _i / N_SPOILINGS);
  spoil (takes, 1, 0, _i % N_SPOILINGS);

  g_autoptr (PltRun) spoilt = train_variant (takes, _i / N_SPOILINGS);
  g_autoptr (PltMtrnn) a = stored_network (plain), b = stored_network (spoilt);
  plt_assert_close ("weights", b->parameters, a->parameters,
                    (size_t) (plt_mtrnn_state (a, 1) - a->parameters), 0);
  plt_assert_close ("minima", b->coding.minima, a->coding.minima, 3, 0);
  plt_assert_close ("maxima", b->coding.maxima, a->coding.maxima, 3, 0);
  ck_assert_double_eq (metric (spoilt, "closed_loop_error"), metric (plain, "closed_loop_error"));
  ck_assert_double_eq (metric (spoilt, "best_iteration"), 30);
  ck_assert_double_ne (metric (spoilt, "reconstruction_error"),
                       metric (plain, "reconstruction_error"));
}
END_TEST

/* The prefix has no y at all, and ends in a glitch: the later steps could speak to both. */
START_TEST (nothing_after_the_prefix_changes_the_forecast)
{
  g_autoptr (PltSequences) takes = takes_new (5);

  for (size_t t = 0; t < PREFIX; t++)
    plt_sequences_step (takes, 1, t)[1] = NAN;
  plt_sequences_step (takes, 1, PREFIX - 1)[0] = 999;

  g_autoptr (PltRun) plain = train_variant (takes, _i / N_SPOILINGS);
  spoil (takes, 1, PREFIX, _i % N_SPOILINGS);

  g_autoptr (PltRun) spoilt = train_variant (takes, _i / N_SPOILINGS);
  plt_assert_close ("forecast",
                    plt_matrix_row (plt_run_matrix (spoilt, PLT_MTRNN_FORECAST), PREFIX),
                    plt_matrix_row (plt_run_matrix (plain, PLT_MTRNN_FORECAST), PREFIX),
                    (2 * N_STEPS - PREFIX) * 3, 0);
  ck_assert_double_ne (metric (spoilt, "held_out_error"), metric (plain, "held_out_error"));
}
END_TEST

/* Over the prefix, "new" is nearest to "short", whose replay is 4, 4, 4. The range is 10. */
START_TEST (errors_are_those_of_the_steps_after_the_prefix)
{
  const char *path = plt_test_write (
      "t.csv", "sequence,x\nlong,10\nlong,8\nlong,6\nlong,6\nlong,6\nshort,0\nshort,2\nshort,"
               "4\nshort,nan\nnew,1\nnew,3\nnew,5\nnew,NA\nnew,11\n");
  g_autoptr (PltRun) run =
      run_well (&plt_mtrnn_kind, path,
                PLT_LIST (SMALL, "iterations", "5", "hold-out-names", "new", "prefix", "0.5"));
  const double *got = plt_run_matrix (run, PLT_MTRNN_FORECAST)->values;
  const double *row = plt_matrix_row (plt_run_matrix (run, PLT_MTRNN_SEQUENCES), 2);

  ck_assert_double_eq (got[1], 3);
  ck_assert_double_eq_tol (metric (run, "baseline_error"), 10 * sqrt ((1 + 49) / 2.0), 1e-9);
  ck_assert_double_eq_tol (metric (run, "held_out_error"),
                           10 * sqrt ((pow (got[2] - 5, 2) + pow (got[4] - 11, 2)) / 2), 1e-9);
  ck_assert_double_eq (row[PLT_SEQUENCE_PREFIX], 2);
  ck_assert_double_eq (row[PLT_SEQUENCE_FORECAST_ERROR], metric (run, "held_out_error"));
  ck_assert_double_eq (row[PLT_SEQUENCE_BASELINE_ERROR], metric (run, "baseline_error"));
  ck_assert_double_eq (row[PLT_SEQUENCE_ERROR], metric (run, "reconstruction_error"));
}
END_TEST

/* Reaches along x that begin at step @start. The last is held out, and ends between two others. */
static PltRun *
train_on_reaches (size_t start)
{
  static const double goals[] = { -1, -0.5, 0, 0.5, 1, 0.75 };
  g_autoptr (PltSequences) takes = takes_new (G_N_ELEMENTS (goals));

  for (size_t s = 0; s < takes->n_sequences; s++)
    for (size_t t = 0; t < N_STEPS; t++)
      {
        const double share = t > start ? (double) (t - start) / (double) (N_STEPS - start) : 0;

        plt_sequences_step (takes, s, t)[0] = goals[s] * sin (M_PI_2 * share);
        plt_sequences_step (takes, s, t)[1] = 0;
      }
  return train_on (takes, PLT_LIST (SMALL, "iterations", "1000", "validate-every", "1000",
                                    "hold-out-names", "take5", "device", plt_test_device_key ()));
}

START_TEST (a_goal_is_forecast_only_if_the_prefix_tells_it)
{
  g_autoptr (PltRun) told = train_on_reaches (0), hidden = train_on_reaches (PREFIX + 4);

  ck_assert_double_lt (metric (told, "held_out_error"), 0.5 * metric (told, "baseline_error"));
  ck_assert_msg (!told->record->has_warnings, "%s", told->record->verdict);
  ck_assert_double_lt (metric (hidden, "reconstruction_error"), 2);
  ck_assert_double_gt (metric (hidden, "held_out_error"), PLT_MTRNN_POOR_FORECAST);
  ck_assert (hidden->record->has_warnings);
  plt_assert_contains (hidden->record->verdict, "follows its training");
  plt_assert_contains (hidden->record->verdict, "is poor");
}
END_TEST

/* The held-out sequence repeats a trained one; then it lacks its answer; then "still" moves in it.
 */
START_TEST (a_forecast_that_proves_nothing_is_a_warning)
{
  static const char *const messages[] = { "no better than replaying", "“take2” was not judged",
                                          "“still” was not judged" };
  g_autoptr (PltSequences) takes = takes_new (3);
  double *held_out = plt_sequences_step (takes, 2, 0);

  memcpy (held_out, plt_sequences_step (takes, 0, 0), N_STEPS * 3 * sizeof (double));
  for (size_t i = PREFIX * 3; i < N_STEPS * 3; i++)
    held_out[i] = _i == 1 ? NAN : held_out[i] + (_i == 2 && i % 3 == 2);

  g_autoptr (PltRun) run = train_on (takes, PLT_LIST (SMALL, "iterations", "600", "validate-every",
                                                      "600", "hold-out-names", "take2"));
  plt_assert_contains (run->record->verdict, "follows its training");
  plt_assert_contains (run->record->verdict, messages[_i]);
  ck_assert (run->record->has_warnings);
}
END_TEST

START_TEST (generate_says_when_its_state_was_fitted_to_the_answer)
{
  g_autoptr (PltSequences) takes = takes_new (2);
  g_autoptr (PltRun) trained = train_on (takes, PLT_LIST (SMALL, "iterations", "2"));
  const char *network = plt_test_scratch_path ("out/" PLT_NETWORK_FILE),
             *data = write_takes (takes);

  ck_assert (plt_run_write_results (trained, plt_test_scratch_path ("out"), NULL));

  g_autoptr (PltRun) named = run_well (&plt_generate_kind, network, PLT_LIST ("data", data));
  g_autoptr (PltRun) fitted =
      run_well (&plt_generate_kind, network,
                PLT_LIST ("data", data, "recognise", "true", "fit-iterations", "2"));
  plt_assert_contains (named->record->verdict, "fitted in training to the sequence of its name");
  plt_assert_contains (fitted->record->verdict, "a reconstruction, not a forecast");
}
END_TEST

void
plt_test_register (void)
{
  plt_test_add_for_jobs (held_out_values_change_no_weight, N_SPOILINGS * G_N_ELEMENTS (variants),
                         false);
  plt_test_add_for_jobs (nothing_after_the_prefix_changes_the_forecast,
                         N_SPOILINGS * G_N_ELEMENTS (variants), false);
  plt_test_add (errors_are_those_of_the_steps_after_the_prefix, 1);
  plt_test_add_for_jobs (a_goal_is_forecast_only_if_the_prefix_tells_it, 1, false);
  plt_test_add (a_forecast_that_proves_nothing_is_a_warning, 3);
  plt_test_add (generate_says_when_its_state_was_fitted_to_the_answer, 1);
}
