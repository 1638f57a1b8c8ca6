/* Glitches, gaps and constant channels, in training and in `generate`. */
#include "mtrnn/train/takes.h"

enum
{
  X,
  Y,
  STILL
};

#define BRIEFLY SMALL, "iterations", "1", "fit-iterations", "1"

static void
set_steps (PltSequences *takes, size_t s, size_t channel, size_t first, size_t n, double value)
{
  for (size_t t = first; t < first + n; t++)
    plt_sequences_step (takes, s, t)[channel] = value;
}

/* The last sequence is held out. */
static const struct
{
  size_t sequence, channel, first, n;
  double value;
} glitches[] = {
  { 1, X, 30, 1, 999 },      { 1, Y, 30, 3, -15 },    { 1, X, 20, 8, 999 },
  { 0, X, 0, 1, 1e30 },      { 0, Y, 0, 4, 999 },     { 2, X, 1, 2, 999 },
  { 2, Y, 59, 1, -999 },     { 2, X, 55, 5, 999 },    { 1, STILL, 9, 1, 999 },
  { 1, STILL, 9, 2, 0 },     { 3, X, 40, 5, 999 },    { 3, Y, 0, 1, 999 },
  { 1, X, 9, 40, -9999 },    { 3, Y, 10, 30, 65535 }, { 2, Y, 35, 25, 999.9 },
  { 0, STILL, 5, 30, -999 }, { 3, X, 16, 3, 999 },    { 3, STILL, 40, 1, 999 },
};

START_TEST (a_glitch_trains_as_a_gap_does)
{
  const size_t s = glitches[_i].sequence, first = glitches[_i].first, n = glitches[_i].n;
  const char *const *settings = PLT_LIST (BRIEFLY, "hold-out-names", "take3");
  g_autoptr (PltSequences) takes = takes_new (4);
  g_autofree char *place = g_strdup_printf ("takes.csv: line %zu (", 2 + s * N_STEPS + first);

  set_steps (takes, s, glitches[_i].channel, first, n, glitches[_i].value);

  g_autoptr (PltRun) glitched = train_on (takes, settings);
  set_steps (takes, s, glitches[_i].channel, first, n, NAN);

  g_autoptr (PltRun) gapped = train_on (takes, settings);
  assert_notice (glitched, place);
  assert_notice (glitched, "--keep-outliers");
  assert_notice (gapped, place);
  ck_assert (g_bytes_equal (plt_run_file (glitched, PLT_NETWORK_FILE),
                            plt_run_file (gapped, PLT_NETWORK_FILE)));
  ck_assert_double_eq (metric (glitched, "held_out_error"), metric (gapped, "held_out_error"));
  ck_assert_str_eq (glitched->record->verdict, gapped->record->verdict);
}
END_TEST

static size_t
count_missing (const PltRun *run)
{
  const PltMatrix *targets = plt_run_matrix (run, PLT_MTRNN_TARGETS);
  size_t n = 0;

  for (size_t i = 0; i < targets->n_rows * targets->n_columns; i++)
    n += isnan (targets->values[i]) != 0;
  return n;
}

START_TEST (glitches_are_found_in_every_sequence_and_in_any_units)
{
  const double unit = pow (1e6, _i - 1);
  g_autoptr (PltSequences) takes = takes_new (4);

  for (size_t s = 0; s < 4; s++)
    set_steps (takes, s, Y, 10 * s + 5, 2, 100 * (double) (s + 1));
  for (size_t i = 0; i < 4 * N_STEPS * 3; i++)
    takes->steps->values[i] *= unit;

  g_autoptr (PltRun) run = train_on (takes, PLT_LIST (BRIEFLY));
  g_autoptr (PltRun) kept = train_on (takes, PLT_LIST (BRIEFLY, "keep-outliers", "true"));
  ck_assert_uint_eq (count_missing (run), 8);
  ck_assert_uint_eq (count_missing (kept), 0);
}
END_TEST

START_TEST (dropouts_that_recur_in_a_smooth_channel_are_found)
{
  g_autoptr (PltSequences) takes = takes_new (4);

  for (size_t s = 0; s < 4; s++)
    set_steps (takes, s, X, 10 * s + 12, 5 + s, -9999);

  g_autoptr (PltRun) run = train_on (takes, PLT_LIST (BRIEFLY));
  ck_assert_uint_eq (count_missing (run), 5 + 6 + 7 + 8);
}
END_TEST

START_TEST (long_dropouts_are_found)
{
  const double fill = _i == 0 ? 0 : -9999;
  const size_t n_spoilt = _i == 0 ? 2 : 4;
  g_autoptr (PltSequences) takes = takes_new (4);

  for (size_t row = 0; row < 4 * N_STEPS; row++)
    takes->steps->values[3 * row + X] += 40;
  for (size_t s = 0; s < n_spoilt; s++)
    set_steps (takes, s, X, 5 * s + 3, 35, fill);

  g_autoptr (PltRun) run = train_on (takes, PLT_LIST (BRIEFLY));
  ck_assert_uint_eq (count_missing (run), 35 * n_spoilt);
}
END_TEST

#define N_SIGNALS 12

static double
abrupt_signal (int32_t kind, size_t s, size_t t)
{
  const double time = (double) t, noise = 1e-3 * sin (time * time);
  const double signals[N_SIGNALS] = {
    s == 1 && t == 20,                                  /* One press of a switch. */
    t == 20 + s ? 255 : 0,                              /* A trigger in every sequence. */
    noise + (t >= 20 && t < 26 ? 50 : 0),               /* A contact in every sequence. */
    noise + (s == 1 && t >= 40 ? 100 : 0),              /* A gripper that closes once. */
    s == 1 ? 50 * exp (-pow (time - 30, 2) / 16) : 0,   /* One smooth bump. */
    sin (2 * M_PI * time / 7),                          /* The running median of 7 is flat, */
    noise + (t % 7 == 3 ? 9 : 0),                       /* and here too. */
    noise + (t == 9 + 11 * s ? 30 + (double) s : 0),    /* An impact in every sequence, */
    sin (time / 9) + (t / 2 == 15 + s ? 30 : 0),        /* and one on a load that moves. */
    s % 3 == 0 && t == 9 + 9 * s ? 255 + noise : noise, /* A tap in two of them. */
    t < 15 ? 0 : 50 + sin (time / 9),                   /* No contact, then a steady force. */
    t >= 20 && t < 40 ? 65535 : 0,                      /* A switch at full scale. */
  };

  return signals[kind];
}

START_TEST (abrupt_signals_are_not_glitches)
{
  g_autoptr (PltSequences) takes = takes_new (4);

  for (size_t s = 0; s < 4; s++)
    for (size_t t = 0; t < N_STEPS; t++)
      plt_sequences_step (takes, s, t)[STILL] = abrupt_signal (_i, s, t);

  g_autoptr (PltRun) run = train_on (takes, PLT_LIST (BRIEFLY));
  ck_assert_uint_eq (count_missing (run), 0);
}
END_TEST

START_TEST (a_fault_in_the_same_place_is_no_pulse)
{
  static const struct
  {
    size_t channel, step;
    double value;
  } faults[] = { { X, 30, 500 }, { STILL, 30, 999 }, { STILL, 0, 500 } };
  g_autoptr (PltSequences) takes = takes_new (4);

  for (size_t s = 0; s < 4; s++)
    {
      for (size_t t = 0; t < N_STEPS; t++)
        plt_sequences_step (takes, s, t)[STILL] += 1e-3 * sin ((double) (t * t));
      set_steps (takes, s, faults[_i].channel, faults[_i].step, 1, faults[_i].value);
    }

  g_autoptr (PltRun) run = train_on (takes, PLT_LIST (BRIEFLY));
  assert_notice (run, "4 in 4 rows");
}
END_TEST

START_TEST (a_held_out_pulse_spares_no_trained_one)
{
  g_autoptr (PltSequences) takes = takes_new (4);

  set_steps (takes, 0, STILL, 30, 2, 255);
  set_steps (takes, 3, STILL, 30, 2, 255);

  g_autoptr (PltRun) run = train_on (takes, PLT_LIST (BRIEFLY, "hold-out-names", "take3"));
  assert_notice (run, "takes.csv: line 32 (");
}
END_TEST

START_TEST (no_real_file_loses_a_value)
{
  static const char *const names[] = { "g1",          "letters",         "letters_all",     "reach",
                                       "robot_tasks", "robot_tasks_all", "robot_tasks_long" };
  g_autoptr (PltRun) run =
      run_well (&plt_mtrnn_kind, plt_test_shared_path ("data/mtrnn/%s.csv", names[_i / 3]),
                PLT_LIST (BRIEFLY, "hold-out", PLT_LIST ("0", "0.25", "0.7")[_i % 3]));

  ck_assert_uint_eq (count_missing (run), 0);
  for (size_t i = 0; i < run->record->notices->len; i++)
    ck_assert_ptr_null (strstr (run->record->notices->pdata[i], "glitch"));
  ck_assert_ptr_null (strstr (run->record->verdict, "usual movement"));
}
END_TEST

START_TEST (a_glitch_is_placed_in_its_own_file)
{
  g_autoptr (PltSequences) takes = takes_new (2);
  const char *first = plt_test_write ("first.csv", "x,y,still\n1,0,7\n0,1,7\n");

  set_steps (takes, 1, X, 4, 1, 999);

  g_autoptr (PltRun) run =
      plt_test_run (&plt_mtrnn_kind, PLT_LIST (first, write_takes (takes)), PLT_LIST (BRIEFLY));
  assert_notice (run, "takes.csv: line 66 (sequence “take1”, step 5): “x” leaps to 999");
}
END_TEST

START_TEST (gaps_are_bridged)
{
  g_autoptr (PltSequences) whole = takes_new (3), takes = takes_new (3);

  for (size_t i = 3; i < 3 * N_STEPS * 3; i += 7)
    takes->steps->values[i] = NAN;
  set_steps (takes, 1, X, 25, 10, NAN);
  set_steps (takes, 2, Y, 0, 1, NAN);

  g_autoptr (PltRun) run = train_on (takes, PLT_LIST (SMALL, "iterations", "800", "coding",
                                                      _i == 0 ? "direct" : "population", "device",
                                                      plt_test_device_key ()));
  const PltMatrix *got = plt_run_matrix (run, PLT_MTRNN_CLOSED_LOOP);
  assert_notice (run, "values are missing, the first at takes.csv: line 3 (");
  ck_assert_double_lt (metric (run, "closed_loop_error"), 2);
  ck_assert_double_eq (plt_matrix_row (got, 2 * N_STEPS)[Y], plt_sequences_step (whole, 2, 1)[Y]);
  for (size_t t = 25; t < 35; t++)
    ck_assert_double_eq_tol (plt_matrix_row (got, N_STEPS + t)[X],
                             plt_sequences_step (whole, 1, t)[X], 0.1);
}
END_TEST

START_TEST (part_of_a_softmax_group_is_no_target)
{
  const char *const *settings = PLT_LIST (BRIEFLY, "loss", "kl");
  g_autoptr (PltRun) part =
      run_well (&plt_mtrnn_kind, plt_test_write ("p.csv", "a,b\n1,0\n,0.5\n0,1\n"), settings);
  g_autoptr (PltRun) none =
      run_well (&plt_mtrnn_kind, plt_test_write ("p.csv", "a,b\n1,0\nNA,NA\n0,1\n"), settings);

  ck_assert_double_eq (metric (part, "loss"), metric (none, "loss"));
}
END_TEST

START_TEST (data_with_nothing_to_learn_is_never_passed)
{
  g_autoptr (PltRun) flat =
      run_well (&plt_mtrnn_kind, plt_test_write ("f.csv", "x\n1\n1\n1\n"), PLT_LIST (BRIEFLY));

  ck_assert (flat->record->has_warnings && isnan (metric (flat, "closed_loop_error")));
  assert_refused (
      &plt_mtrnn_kind, plt_test_write ("e.csv", "sequence,x,y\na,1,\na,2,\nb,1,1\nb,2,2\n"),
      PLT_LIST ("hold-out-names", "b"), "“y” has no value in any sequence that is trained on");
}
END_TEST

/* Over x and y alone, where there is a target. */
static double
plain_error (const PltSequences *takes, const PltMatrix *outputs, const PltCoding *coding)
{
  double squares = 0, n = 0;

  for (size_t row = 0; row < outputs->n_rows; row++)
    for (size_t c = X; c <= Y && row % N_STEPS > 0; c++)
      {
        const double miss =
            plt_matrix_row (outputs, row)[c] - plt_matrix_row (takes->steps, row)[c];

        squares += isnan (miss) ? 0 : pow (miss / (coding->maxima[c] - coding->minima[c]), 2);
        n += !isnan (miss);
      }
  return 100 * sqrt (squares / n);
}

START_TEST (errors_leave_out_constant_channels_gaps_and_glitches)
{
  const bool is_apart = _i < 2;
  g_autoptr (PltSequences) takes = takes_new (2);

  set_steps (takes, 0, Y, 10, 9, NAN);

  g_autoptr (PltRun) trained = train_on (
      takes, PLT_LIST (SMALL, "iterations", "20", "scaling", is_apart ? "channel" : "aquila"));
  g_autoptr (PltMtrnn) network = stored_network (trained);
  assert_notice (trained, "1 channel is constant, and counts in no error: still.");
  if (is_apart)
    ck_assert_double_eq_tol (
        metric (trained, "closed_loop_error"),
        plain_error (takes, plt_run_matrix (trained, PLT_MTRNN_CLOSED_LOOP), &network->coding),
        1e-9);
  ck_assert (plt_run_write_results (trained, plt_test_scratch_path ("out"), NULL));
  set_steps (takes, 1, X, 0, 1, 999);
  set_steps (takes, 1, Y, 30, 2, 999);

  g_autoptr (PltRun) run =
      run_well (&plt_generate_kind, plt_test_scratch_path ("out/" PLT_NETWORK_FILE),
                PLT_LIST ("data", write_takes (takes), "loop", _i == 0 ? "closed" : "open"));
  const PltMatrix *outputs = plt_run_matrix (run, PLT_GENERATED);
  set_steps (takes, 1, Y, 30, 2, NAN);
  assert_notice (run, "takes.csv: line 62 (");
  assert_notice (run, "1 channel is constant");
  ck_assert_double_eq (plt_matrix_row (outputs, N_STEPS)[X], plt_sequences_step (takes, 1, 1)[X]);
  ck_assert_double_eq_tol (metric (run, "error"), plain_error (takes, outputs, &network->coding),
                           1e-9);
}
END_TEST

void
plt_test_register (void)
{
  plt_test_add (a_glitch_trains_as_a_gap_does, G_N_ELEMENTS (glitches));
  plt_test_add (glitches_are_found_in_every_sequence_and_in_any_units, 3);
  plt_test_add (dropouts_that_recur_in_a_smooth_channel_are_found, 1);
  plt_test_add (long_dropouts_are_found, 2);
  plt_test_add (a_fault_in_the_same_place_is_no_pulse, 3);
  plt_test_add (a_held_out_pulse_spares_no_trained_one, 1);
  plt_test_add (abrupt_signals_are_not_glitches, N_SIGNALS);
  plt_test_add_with_real_data (no_real_file_loses_a_value, 7 * 3);
  plt_test_add (a_glitch_is_placed_in_its_own_file, 1);
  plt_test_add_for_jobs (gaps_are_bridged, 2, false);
  plt_test_add (part_of_a_softmax_group_is_no_target, 1);
  plt_test_add (data_with_nothing_to_learn_is_never_passed, 1);
  plt_test_add (errors_leave_out_constant_channels_gaps_and_glitches, 3);
}
