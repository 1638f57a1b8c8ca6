/* What a robot needs of a network: where it stops, how fast it moves, and recordings with angles.
 */
#include "math/random.h"
#include "mtrnn/network/channel-scores.h"
#include "mtrnn/train/takes.h"

#define BRIEF SMALL, "iterations", "20"

/* Returns: the path of the network that @run stored. */
static const char *
save_network (const PltRun *run)
{
  ck_assert (plt_run_write_results (run, plt_test_scratch_path ("out"), NULL));
  return plt_test_scratch_path ("out/" PLT_NETWORK_FILE);
}

static PltRun *
generate (const char *network, const char *const *settings)
{
  return run_well (&plt_generate_kind, network, settings);
}

/* Straight movements that slow down to rest. */
static PltSequences *
reaches_new (void)
{
  PltSequences *takes = takes_new (3);

  for (size_t s = 0; s < takes->n_sequences; s++)
    for (size_t t = 0; t < N_STEPS; t++)
      for (size_t c = 0; c < 2; c++)
        plt_sequences_step (takes, s, t)[c] =
            (double) (s + 2 * c + 1) * (1 - cos (G_PI * (double) t / (N_STEPS - 1)));
  return takes;
}

/* Returns: how many rows the one result has before it stops changing. */
static size_t
count_moving_rows (const PltRun *run, const char *name)
{
  const PltMatrix *rows = plt_run_matrix (run, name);
  size_t n = rows->n_rows;

  while (n > 1
         && memcmp (plt_matrix_row (rows, n - 1), plt_matrix_row (rows, n - 2),
                    rows->n_columns * sizeof (double))
                == 0)
    n--;
  return n;
}

START_TEST (a_network_holds_only_if_its_sequences_end_at_rest)
{
  g_autoptr (PltSequences) takes = _i == 0 ? reaches_new () : takes_new (3);
  g_autoptr (PltRun) trained = train_on (takes, PLT_LIST (BRIEF, "delay", "2"));
  const char *network = save_network (trained);
  g_autoptr (PltRun) own = generate (network, PLT_LIST ("state", "take1", "steps", "70"));
  g_autoptr (PltRun) other = generate (
      network, PLT_LIST ("state", "take1", "steps", "70", "after-end", _i == 0 ? "run" : "hold"));
  const PltRun *held = _i == 0 ? own : other, *running = _i == 0 ? other : own;

  ck_assert_str_eq (plt_params_text (trained->record->params, "after-end"),
                    _i == 0 ? "hold" : "run");
  ck_assert_uint_eq (count_moving_rows (held, PLT_GENERATED), N_STEPS);
  ck_assert_uint_eq (count_moving_rows (held, PLT_ACTIVITY_BY_STEP), N_STEPS - 1);
  ck_assert_uint_eq (count_moving_rows (running, PLT_GENERATED), 70);
  plt_assert_close ("steps before the end", plt_run_matrix (held, PLT_GENERATED)->values,
                    plt_run_matrix (running, PLT_GENERATED)->values, 3 * N_STEPS, 0);
}
END_TEST

START_TEST (longer_data_is_followed_to_its_end_and_one_row_is_a_start)
{
  g_autoptr (PltSequences) takes = reaches_new ();
  g_autoptr (PltRun) trained = train_on (takes, PLT_LIST (BRIEF));
  const char *network = save_network (trained);
  g_autoptr (GString) text = g_string_new ("x,y,still\n");

  for (size_t t = 0; t < 65; t++)
    g_string_append_printf (text, "%f,1.5,7\n", 0.05 * (double) t);

  g_autoptr (PltRun) longer = generate (network, PLT_LIST ("state", "take0", "steps", "80", "data",
                                                           plt_test_write ("long.csv", text->str)));
  ck_assert_uint_eq (count_moving_rows (longer, PLT_GENERATED), 65);

  g_autoptr (PltRun) posed =
      generate (network, PLT_LIST ("state", "take0", "data",
                                   plt_test_write ("pose.csv", "x,y,still\n0,1.5,7\n")));
  ck_assert_uint_eq (plt_run_matrix (posed, PLT_GENERATED)->n_rows, N_STEPS);
  plt_assert_close ("from the pose", plt_run_matrix (posed, PLT_GENERATED)->values,
                    plt_run_matrix (longer, PLT_GENERATED)->values, 3 * N_STEPS, 0);
  plt_test_export (posed, "posed");
}
END_TEST

/* The data's largest step is that of take2 in its middle, and the ranges are 6 and 10. */
START_TEST (steps_and_errors_are_measured_against_the_data)
{
  g_autoptr (PltSequences) takes = reaches_new ();
  g_autoptr (PltRun) trained = train_on (takes, PLT_LIST (BRIEF));
  g_autoptr (PltRun) again = generate (save_network (trained), NULL);
  const double *got = plt_run_matrix (trained, PLT_MTRNN_CLOSED_LOOP)->values;
  const double *want = plt_run_matrix (trained, PLT_MTRNN_TARGETS)->values;
  const double *scores = plt_matrix_row (plt_run_matrix (trained, PLT_CHANNEL_SCORES), 1);
  double largest = 0, squares = 0, worst = 0;

  for (size_t i = 0; i < 9 * N_STEPS; i += 3)
    if (i % (3 * N_STEPS) != 0)
      {
        largest = fmax (largest, hypot ((got[i] - got[i - 3]) / 6, (got[i + 1] - got[i - 2]) / 10));
        squares += pow (got[i + 1] - want[i + 1], 2);
        worst = fmax (worst, fabs (got[i + 1] - want[i + 1]));
      }

  const double ratio = largest / (G_SQRT2 * sin (G_PI / 2 / (N_STEPS - 1)));
  plt_assert_close ("largest step",
                    (double[]){ metric (trained, "largest_step"), metric (again, "largest_step") },
                    (double[]){ ratio, ratio }, 2, 1e-4);
  plt_assert_close ("errors of y", scores + PLT_CHANNEL_RMSE,
                    (double[]){ sqrt (squares / (3 * (N_STEPS - 1))), worst }, 2, 1e-12);
}
END_TEST

START_TEST (another_recording_of_a_trained_name_gets_a_notice)
{
  g_autoptr (PltSequences) takes = takes_new (3);
  g_autoptr (PltRun) trained = train_on (takes, PLT_LIST (BRIEF));

  plt_sequences_step (takes, 1, 0)[0] += 0.01;

  g_autoptr (PltRun) run =
      generate (save_network (trained), PLT_LIST ("data", write_takes (takes)));
  assert_notice (run, "trained on: take1. To find their own states, use --recognise");
}
END_TEST

/* The reaches start alike, so a network that forgets its state follows them only while it reads. */
START_TEST (the_advice_fits_the_fault)
{
  static const char *const cases[][7] = {
    { "has not learned the data yet", "iterations", "2" },
    { "raise --feedback", "feedback", "0", "tau-slow", "1", "fixed-states", "true" },
    { "of its 150 iterations: let it go on", "target-loss", "0.1" },
    { "jitters from step to step, “y”" },
    { "no slow units", "slow", "0" },
  };
  const char *const *own = cases[_i];
  g_autoptr (PltSequences) takes = reaches_new ();

  for (size_t row = 0; row < takes->steps->n_rows && _i == 3; row++)
    takes->steps->values[3 * row + 1] = plt_random_uniform ((PltRandom){ 1, PLT_RANDOM_TEST }, row);

  g_autoptr (PltRun) run =
      train_on (takes, PLT_LIST (SMALL, "iterations", "150", "optimizer", "adam", own[1], own[2],
                                 own[3], own[4], own[5], own[6]));
  plt_assert_contains (run->record->verdict, own[0]);
}
END_TEST

#define N_TURNING ((size_t) 6)

/* A pose that changes evenly but for the quaternion: degrees, radians, and four more channels. */
static void
turn (size_t take, double time, double *row)
{
  const double half = 0.2 * time + 0.1 * (double) take;

  memcpy (row,
          (double[]){ 175 + 8 * (double) take + 11 * time, 5.9 + time, cos (half), 0.6 * sin (half),
                      0, 0.8 * sin (half) },
          N_TURNING * sizeof (double));
}

/* Two takes of 2 s, as a sensor gives them. The second starts beyond the wrap, and flipped. */
static const char *
write_turns (const char *name, size_t n_steps)
{
  g_autoptr (GString) text = g_string_new ("sequence,time,yaw,roll,qw,qx,qy,qz");
  double row[N_TURNING];

  for (size_t take = 0; take < 2; take++)
    for (size_t t = 0; t <= n_steps; t++)
      {
        const double time = 2 * (double) t / (double) n_steps;

        turn (take, time, row);
        g_string_append_printf (text, "\ntake%zu,%.9f,%.9f,%.9f", take, time,
                                remainder (row[0], 360), fmod (row[1], 2 * G_PI));
        for (size_t c = 2; c < N_TURNING; c++)
          g_string_append_printf (text, ",%.9f", (time > 1.3) == take ? row[c] : -row[c]);
      }
  return plt_test_write (name, text->str);
}

/* @steps are a tenth of a second apart. */
static void
assert_turns (const PltMatrix *steps)
{
  double want[N_TURNING];

  ck_assert_uint_eq (steps->n_rows, 2 * 21);
  for (size_t i = 0; i < steps->n_rows * N_TURNING; i++)
    {
      turn (i / N_TURNING / 21, (double) (i / N_TURNING % 21) / 10, want);
      ck_assert_double_eq_tol (steps->values[i], want[i % N_TURNING], 1e-4);
    }
}

START_TEST (angles_are_unwrapped_before_resampling_and_generate_does_the_same)
{
  const char *path = write_turns ("turns.csv", _i == 0 ? 20 : 27);
  g_autoptr (PltRun) plain = run_well (&plt_mtrnn_kind, path, PLT_LIST (BRIEF));
  g_autoptr (PltRun) trained =
      run_well (&plt_mtrnn_kind, path,
                PLT_LIST (BRIEF, "angles", "yaw,roll,q*", _i == 0 ? NULL : "resample", "0.1"));
  g_autoptr (PltRun) run = generate (save_network (trained),
                                     PLT_LIST ("data", write_turns ("new.csv", _i == 0 ? 20 : 33)));

  assert_notice (plain, "use --angles roll");
  assert_notice (plain, "use --angles qw,qx,qy,qz");
  assert_notice (trained, "for radians: roll.");
  assert_turns (plt_run_matrix (trained, PLT_MTRNN_TARGETS));
  assert_turns (plt_run_matrix (run, PLT_GENERATE_TARGETS));
  assert_refused (&plt_mtrnn_kind, path, PLT_LIST ("angles", "pitch"), "--angles: ");
}
END_TEST

/* With four takes held out the figure has bars, and with 35 it has points. */
START_TEST (the_baseline_is_stored_and_drawn)
{
  g_autoptr (PltSequences) takes = takes_new (_i == 0 ? 8 : 70);
  g_autoptr (PltRun) run = train_on (
      takes, PLT_LIST (SMALL, "iterations", "2", "fit-iterations", "1", "hold-out", "0.5"));
  g_autofree char *figure = NULL;

  ck_assert_uint_eq (plt_run_matrix (run, PLT_MTRNN_BASELINE)->n_rows, takes->steps->n_rows / 2);
  plt_test_export (run, "out");
  ck_assert (g_file_get_contents (plt_test_scratch_path ("out/forecast.svg"), &figure, NULL, NULL));
  plt_assert_contains (figure, _i == 0 ? "Error (% of the range)" : "As good as replay");
}
END_TEST

void
plt_test_register (void)
{
  plt_test_add (a_network_holds_only_if_its_sequences_end_at_rest, 2);
  plt_test_add (longer_data_is_followed_to_its_end_and_one_row_is_a_start, 1);
  plt_test_add (steps_and_errors_are_measured_against_the_data, 1);
  plt_test_add (another_recording_of_a_trained_name_gets_a_notice, 1);
  plt_test_add (the_advice_fits_the_fault, 5);
  plt_test_add (angles_are_unwrapped_before_resampling_and_generate_does_the_same, 2);
  plt_test_add (the_baseline_is_stored_and_drawn, 2);
}
