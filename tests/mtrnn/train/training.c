/* Whole runs, through the queue and the history. */
#include "base/format.h"
#include "figures/presenter.h"
#include "mtrnn/network/network.h"
#include "mtrnn/network/plain.h"
#include "mtrnn/train/kind.h"
#include "mtrnn/train/results.h"
#include "queue/queue.h"
#include "support/test.h"

#define SMALL "fast", "12", "slow", "4", "threads", "1"

/* Six ragged waves in three channels, the last of which is constant. */
static const char *
write_waves (void)
{
  g_autoptr (GString) text = g_string_new ("sequence,x,y,still\n");

  for (int32_t s = 0; s < 6; s++)
    for (int32_t t = 0; t < 20 + s; t++)
      g_string_append_printf (text, "wave_%d,%s,%s,7\n", s,
                              plt_format_exact (100 + 30 * sin (0.3 * t + 0.4 * s)).text,
                              plt_format_exact (0.01 * cos (0.2 * t) * (1 + 0.2 * s)).text);
  return plt_test_write ("waves.csv", text->str);
}

static PltRun *
train (const char *const *settings)
{
  return plt_test_run (&plt_mtrnn_kind, PLT_LIST (write_waves ()), settings);
}

static double
metric (const PltRun *run, const char *key)
{
  return plt_record_metric (run->record, key);
}

static PltMtrnn *
network_of (const PltRun *run)
{
  ck_assert_msg (run->record->status == PLT_STATUS_FINISHED, "%s", run->record->verdict);
  return plt_mtrnn_from_bytes (plt_run_file (run, PLT_NETWORK_FILE), NULL);
}

/* The stored network alone, run by plain loops from its first rows, gives the stored result. */
static void
assert_closed_loop_follows_from_network (const PltRun *run)
{
  g_autoptr (PltMtrnn) network = network_of (run);
  const PltMatrix *stored = plt_run_matrix (run, PLT_MTRNN_CLOSED_LOOP);
  const size_t n_io = network->shape.n_io, delay = network->model.delay, n = stored->n_columns;
  g_autofree size_t *starts = g_new0 (size_t, network->shape.n_sequences + 1);
  g_autofree double *data = g_malloc0_n (stored->n_rows * n_io, sizeof (double));
  g_autofree double *got = g_malloc0_n (stored->n_rows * n_io, sizeof (double));
  g_autofree double *want = g_malloc0_n (stored->n_rows * n, sizeof (double));
  g_autofree double *ones = g_new (double, n_io);
  const PltMtrnnProblem problem = {
    network->shape, network->model, network->group_sizes, network->parameters, starts,
    data,           ones,           .n_batches = 1
  };

  for (size_t i = 0; i < n_io; i++)
    ones[i] = 1;
  for (size_t s = 0; s < network->shape.n_sequences; s++)
    {
      starts[s + 1] = starts[s] + network->lengths[s];
      plt_coding_encode (&network->coding, network->first_rows + s * delay * n, delay,
                         data + starts[s] * n_io);
    }
  ck_assert_uint_eq (starts[network->shape.n_sequences], stored->n_rows);
  plt_plain_mtrnn (&problem, 0, got, NULL);
  plt_coding_decode (&network->coding, got, stored->n_rows, want);
  for (size_t s = 0; s < network->shape.n_sequences; s++)
    memcpy (want + starts[s] * n,
            plt_matrix_row (plt_run_matrix (run, PLT_MTRNN_TARGETS), starts[s]),
            delay * n * sizeof (double));
  plt_assert_close ("closed loop", stored->values, want, stored->n_rows * n, 1e-4);
}

/* Enough for the closed loop to be run in slices, and the gradient to be added up over groups. */
START_TEST (many_long_sequences_keep_their_states)
{
  g_autoptr (GString) text = g_string_new ("sequence,x\n");

  for (int32_t s = 0; s < 131; s++)
    for (int32_t t = 0; t < 3200 + s; t++)
      g_string_append_printf (text, "s%d,%d\n", s, (s + t) % 50);

  g_autoptr (PltRun) run =
      plt_test_run (&plt_mtrnn_kind, PLT_LIST (plt_test_write ("long.csv", text->str)),
                    PLT_LIST ("fast", "30", "slow", "9", "iterations", "1", "device", "cpu"));
  assert_closed_loop_follows_from_network (run);
}
END_TEST

static const char *const options[][4] = {
  { "optimizer", "adam", "batch-size", "4" },
  { "optimizer", "sgd", "activation", "relu" },
  { "optimizer", "momentum", "activation", "leaky-relu" },
  { "optimizer", "adagrad", "activation", "elu" },
  { "optimizer", "rmsprop", "activation", "swish" },
  { "optimizer", "nadam", "activation", "hard-sigmoid" },
  { "optimizer", "adadelta", "activation", "hard-swish" },
  { "optimizer", "soap", "batch-size", "4" },
  { "coding", "population", "delay", "3" },
  { "coding", "population", "loss", "mse" },
  { "loss", "bce", "activation", "sigmoid" },
  { "loss", "half-sse", "precision", "float64" },
  { "init-mode", "activity", "scaling", "aquila" },
  { "channel-feedback", "x=0, s*=1", "learn-tau", "true" },
  { "hold-out", "0.3", "fixed-states", "true" },
};

START_TEST (every_option_learns_and_is_stored)
{
  const char *const *option = options[_i];
  g_autoptr (PltRun) run =
      train (PLT_LIST (SMALL, "iterations", "200", option[0], option[1], option[2], option[3]));
  g_autoptr (PltRun) untrained =
      train (PLT_LIST (SMALL, "iterations", "1", option[0], option[1], option[2], option[3]));
  const PltMatrix *loss = plt_run_matrix (run, PLT_MTRNN_LOSS);

  assert_closed_loop_follows_from_network (run);
  ck_assert_uint_eq (loss->n_rows, 200);
  ck_assert_double_eq (plt_matrix_row (loss, 199)[0], 200);
  ck_assert_double_eq (plt_matrix_row (loss, 199)[1], metric (run, "loss"));
  ck_assert_double_lt (metric (run, "loss"), plt_matrix_row (loss, 0)[1]);
  ck_assert_double_lt (metric (run, "closed_loop_error"),
                       0.9 * metric (untrained, "closed_loop_error"));
}
END_TEST

/* The waves have 135 steps in all, and 3 channels. */
static const char *const choices[][4] = {
  { "seed", "1", "soap", "400" },         { "fast", "128", "soap", "400" },
  { "fast", "129", "adam", "2000" },      { "batch-size", "6", "soap", "400" },
  { "batch-size", "5", "adam", "2000" },  { "iterations", "7", "soap", "7" },
  { "preset", "aquila", "adam", "2000" }, { "learning-rate", "0.01", "adam", "2000" },
  { "momentum", "0.9", "adam", "2000" },  { "optimizer", "nadam", "nadam", "2000" },
};

START_TEST (optimizer_and_iterations_are_chosen)
{
  const char *const *choice = choices[_i];
  g_autoptr (PltRun) run = train (PLT_LIST (SMALL, "target-loss", "1e9", choice[0], choice[1]));

  ck_assert_str_eq (run->record->ending, "converged");
  ck_assert_str_eq (plt_params_text (run->record->params, "optimizer"), choice[2]);
  ck_assert_str_eq (plt_params_text (run->record->params, "iterations"), choice[3]);
}
END_TEST

START_TEST (gpu_gives_the_same_run_as_the_cpu)
{
  const char *devices[] = { "cpu", plt_test_device_key () };
  PltRun *runs[2];

  for (size_t i = 0; i < 2; i++)
    runs[i] = train (PLT_LIST (SMALL, "device", devices[i], "precision", "float64", "iterations",
                               "8", "hold-out-names", "*_2", "validate-every", "5",
                               "fit-iterations", "4", "batch-size", "3", "coding", "population"));
  assert_closed_loop_follows_from_network (runs[1]);
  ck_assert_str_eq (runs[1]->record->device, devices[1]);
  for (const char *const *key =
           PLT_LIST ("loss", "validation_loss", "held_out_error", "reconstruction_error");
       *key; key++)
    ck_assert_double_eq_tol (metric (runs[1], *key) / metric (runs[0], *key), 1, 1e-8);
  plt_run_free (runs[0]);
  plt_run_free (runs[1]);
}
END_TEST

START_TEST (error_is_a_share_of_each_range)
{
  const char *path = plt_test_write ("two.csv", "x,y\n0,-50\n4,150\n1,0\n");
  g_autoptr (PltRun) run =
      plt_test_run (&plt_mtrnn_kind, PLT_LIST (path), PLT_LIST (SMALL, "iterations", "1"));
  const double *got = plt_run_matrix (run, PLT_MTRNN_CLOSED_LOOP)->values;
  const double squares = pow ((got[2] - 4) / 4, 2) + pow ((got[3] - 150) / 200, 2)
                         + pow ((got[4] - 1) / 4, 2) + pow (got[5] / 200, 2);

  ck_assert_double_eq (got[1], -50);
  ck_assert_double_eq_tol (metric (run, "closed_loop_error"), 100 * sqrt (squares / 4), 1e-9);
  ck_assert (run->record->has_warnings);
}
END_TEST

START_TEST (probabilities_are_predicted_by_group)
{
  const char *path = plt_test_write ("p.csv", "a,b,c,d,e\n1,0,0,1,0\n0,1,0,.5,.5\n1,0,1,0,0\n");
  g_autoptr (PltRun) run = plt_test_run (
      &plt_mtrnn_kind, PLT_LIST (path),
      PLT_LIST (SMALL, "iterations", "400", "tau-io", "1", "output", "softmax", "groups", "2,3"));
  g_autoptr (PltRun) whole =
      plt_test_run (&plt_mtrnn_kind, PLT_LIST (path), PLT_LIST ("loss", "kl"));
  g_autoptr (PltRun) shorter =
      plt_test_run (&plt_mtrnn_kind, PLT_LIST (path), PLT_LIST ("loss", "kl", "groups", "2"));

  assert_closed_loop_follows_from_network (run);
  ck_assert_double_lt (metric (run, "closed_loop_error"), 5);
  plt_assert_contains (whole->record->verdict, "step 1: the channels from “a” to “e”");
  plt_assert_contains (shorter->record->verdict, "hold 2 channels, but the data has 5");
}
END_TEST

/* So high a rate makes the validation loss wander. */
START_TEST (early_stopping_keeps_the_best_network)
{
#define WANDERING                                                                                  \
  SMALL, "hold-out-names", "wave_1,wave_4", "validate-every", "5", "patience", "3",                \
      "fit-iterations", "10", "learning-rate", "0.2", "schedule", "constant"
  g_autoptr (PltRun) run = train (PLT_LIST (WANDERING, "iterations", "5000"));
  const PltMatrix *validation = plt_run_matrix (run, PLT_MTRNN_VALIDATION);
  const PltNumberText best = plt_format_exact (metric (run, "best_iteration"));
  g_autoptr (PltRun) until_best = train (PLT_LIST (WANDERING, "iterations", best.text));

  ck_assert_str_eq (run->record->ending, "early-stop");
  ck_assert_double_eq (metric (run, "iterations"), metric (run, "best_iteration") + 15);
  ck_assert_double_eq (5.0 * validation->n_rows, metric (run, "iterations"));
  for (size_t i = 0; i < validation->n_rows; i++)
    ck_assert_double_ge (plt_matrix_row (validation, i)[1], metric (run, "validation_loss"));
  ck_assert (g_bytes_equal (plt_run_file (run, PLT_NETWORK_FILE),
                            plt_run_file (until_best, PLT_NETWORK_FILE)));
}
END_TEST

START_TEST (held_out_states_are_fitted)
{
#define HOLDING SMALL, "iterations", "500", "hold-out-names", "wave_2", "validate-every", "500"
  g_autoptr (PltRun) fitted = train (PLT_LIST (HOLDING));
  g_autoptr (PltRun) borrowed = train (PLT_LIST (HOLDING, "fit-iterations", "0"));

  ck_assert_double_eq (metric (fitted, "loss"), metric (borrowed, "loss"));
  ck_assert_double_lt (metric (fitted, "validation_loss"),
                       0.8 * metric (borrowed, "validation_loss"));
  ck_assert_double_lt (metric (fitted, "reconstruction_error"), 5);
}
END_TEST

static const char *const failures[][5] = {
  { "learning-rate", "1e6", "activation", "relu",
    "diverged at iteration 2. Try a --learning-rate" },
  { "learning-rate", "1e6", "optimizer", "sgd", "diverged at iteration 2. Try a --learning-rate" },
  { "learning-rate", "1e6", "optimizer", "soap", "diverged at iteration 2. Try a --learning-rate" },
  { "optimizer", "soap", "fast", "1994", "up to 2000 units, and this one has 2001" },
  { "hold-out-names", "wave_9", "delay", "1", "Nothing in the data is called “wave_9”" },
  { "hold-out", "0.95", "delay", "1", "Every sequence is held out" },
  { "channel-feedback", "z=1", "delay", "1", "Nothing in the data is called “z”" },
  { "delay", "20", "seed", "1", "line 2: sequence “wave_0” has only 20 steps" },
};

START_TEST (failures_say_what_to_change)
{
  const char *const *failure = failures[_i];
  g_autoptr (PltRun) run = train (PLT_LIST (SMALL, failure[0], failure[1], failure[2], failure[3]));

  ck_assert_int_eq (run->record->status, PLT_STATUS_FAILED);
  plt_assert_contains (run->record->verdict, failure[4]);
}
END_TEST

static const char *const conflicts[][5] = {
  { "coding", "population", "output", "tanh", "output" },
  { "coding", "population", "loss", "bce", "loss" },
  { "output", "sigmoid", "loss", "kl", "loss" },
  { "hold-out", "0.2", "hold-out-names", "a", "hold-out" },
  { "device", "cpu", "precision", "tf32", "precision" },
  { "device", "cpu", "precision", "fp16", "precision" },
};

START_TEST (conflicts_blame_a_parameter)
{
  g_autoptr (PltParams) params = plt_params_new (&plt_mtrnn_kind);
  const char *const *conflict = conflicts[_i], *blamed = NULL;

  ck_assert (plt_params_set (params, conflict[0], conflict[1], NULL));
  ck_assert (plt_params_check (params, NULL, NULL));
  ck_assert (plt_params_set (params, conflict[2], conflict[3], NULL));
  ck_assert (!plt_params_check (params, &blamed, NULL));
  ck_assert_str_eq (blamed, conflict[4]);
}
END_TEST

static void
apply_update (const PltUpdate *update, void *run)
{
  plt_run_apply (*(PltRun **) run, update);
}

/* A run that was killed has stored points beyond its last checkpoint. */
static void
store_stray_point (PltHistory *history, const PltRun *run)
{
  g_autoptr (PltUpdate) update = plt_update_new ();
  const PltChange change = { .name = g_strdup (PLT_MTRNN_LOSS),
                             .rows = plt_matrix_new_like (plt_run_matrix (run, PLT_MTRNN_LOSS)) };

  memcpy (plt_matrix_add_row (change.rows, NULL), (double[]){ metric (run, "iterations") + 1, 9 },
          2 * sizeof (double));
  g_array_append_val (update->changes, change);
  update->record = plt_record_copy (run->record);
  ck_assert (plt_history_claim (history, run->record->id, NULL));
  ck_assert (plt_history_save (history, &update, 1, NULL));
}

/* Stops an endless run wherever it has got to, and takes it 50 iterations further.
 * Returns: (transfer full): that run as it is stored. */
static PltRun *
stop_and_resume (const PltParams *endless, bool as_if_killed)
{
  g_autoptr (PltHistory) history = plt_history_open (plt_test_scratch_path ("stopped.db"), NULL);
  g_autoptr (PltRun) run = NULL;
  g_autoptr (PltQueue) queue = plt_queue_new (history, apply_update, &run);

  run = plt_queue_add (queue, endless, PLT_LIST (write_waves ()), NULL);
  while (!plt_status_is_over (run->record->status))
    {
      if (plt_run_matrix (run, PLT_MTRNN_LOSS) != NULL)
        plt_queue_stop (queue, run->record->id);
      g_main_context_iteration (NULL, true);
    }
  ck_assert_int_eq (run->record->status, PLT_STATUS_STOPPED);
  ck_assert_ptr_nonnull (plt_run_file (run, PLT_NETWORK_FILE));
  if (as_if_killed)
    store_stray_point (history, run);

  g_autoptr (PltParams) params = plt_params_copy (run->record->params);
  plt_params_set (params, "iterations", plt_format_exact (metric (run, "iterations") + 50).text,
                  NULL);
  ck_assert (plt_queue_resume (queue, run->record, params, NULL));
  do
    g_main_context_iteration (NULL, true);
  while (run->record->status != PLT_STATUS_FINISHED && run->record->status != PLT_STATUS_FAILED);
  return plt_history_load (history, run->record->id, NULL);
}

static void
assert_same_matrix (const PltRun *a, const PltRun *b, const char *name)
{
  const PltMatrix *first = plt_run_matrix (a, name), *second = plt_run_matrix (b, name);

  ck_assert_uint_eq (first->n_rows, second->n_rows);
  plt_assert_close (name, first->values, second->values, first->n_rows * first->n_columns, 0);
}

START_TEST (resumed_run_ends_with_the_same_bits)
{
#define RESUMED                                                                                    \
  SMALL, "device", "cpu", "schedule", "constant", "batch-size", "2", "learn-tau", "true",          \
      "hold-out", _i < 2 ? "0" : "0.3", "validate-every", "7", _i < 4 ? "patience" : "seed", "0",  \
      "precision", _i % 2 ? "float64" : "float32", "optimizer", _i % 3 ? "soap" : "adam"
  g_autoptr (PltParams) endless = plt_params_new (&plt_mtrnn_kind);

  for (const char *const *pair = PLT_LIST (RESUMED, "iterations", "1000000000"); *pair; pair += 2)
    ck_assert (plt_params_set (endless, pair[0], pair[1], NULL));

  g_autoptr (PltRun) resumed = stop_and_resume (endless, _i % 2);
  g_autoptr (PltRun) whole = train (
      PLT_LIST (RESUMED, "iterations", plt_params_text (resumed->record->params, "iterations")));

  ck_assert (g_bytes_equal (plt_run_file (resumed, PLT_NETWORK_FILE),
                            plt_run_file (whole, PLT_NETWORK_FILE)));
  assert_same_matrix (resumed, whole, PLT_MTRNN_LOSS);
  assert_same_matrix (resumed, whole, _i < 2 ? PLT_MTRNN_CLOSED_LOOP : PLT_MTRNN_VALIDATION);
}
END_TEST

static void
assert_file_has (const char *name, const char *part)
{
  g_autofree char *text = NULL;

  ck_assert_msg (g_file_get_contents (plt_test_scratch_path (name), &text, NULL, NULL), "%s", name);
  plt_assert_contains (text, part);
}

START_TEST (export_has_the_promised_files)
{
  g_autoptr (PltRun) run = train (
      PLT_LIST (SMALL, "iterations", "4", "hold-out-names", "wave_5", "validate-every", "2"));
  g_autofree char *second = g_strdup_printf (
      "\n2,%s,%s\n", plt_format_exact (plt_run_matrix (run, PLT_MTRNN_LOSS)->values[3]).text,
      plt_format_exact (plt_run_matrix (run, PLT_MTRNN_VALIDATION)->values[1]).text);

  plt_test_export (run, "out");
  assert_file_has ("out/loss.csv", "iteration,loss,validation_loss\n1,");
  assert_file_has ("out/loss.csv", second);
  assert_file_has ("out/closed_loop.csv", "sequence,x,y,still\nwave_0,100,0.01,7\nwave_0,");
  assert_file_has ("out/sequences.csv", "\nwave_5,25,1,");
  assert_file_has ("out/forecast.csv", "sequence,x,y,still\nwave_5,");
  assert_file_has ("out/loss.svg", "<svg");
  assert_file_has ("out/paths.svg", "<svg");
  assert_file_has ("out/closed_loop-6-wave_5.svg", "<svg");
  ck_assert (g_file_test (plt_test_scratch_path ("out/" PLT_NETWORK_FILE), G_FILE_TEST_EXISTS));
}
END_TEST

void
plt_test_register (void)
{
  plt_test_add (many_long_sequences_keep_their_states, 1);
  plt_test_add (every_option_learns_and_is_stored, G_N_ELEMENTS (options));
  plt_test_add (optimizer_and_iterations_are_chosen, G_N_ELEMENTS (choices));
  plt_test_add_on_gpu (gpu_gives_the_same_run_as_the_cpu, 1);
  plt_test_add (error_is_a_share_of_each_range, 1);
  plt_test_add (probabilities_are_predicted_by_group, 1);
  plt_test_add (early_stopping_keeps_the_best_network, 1);
  plt_test_add (held_out_states_are_fitted, 1);
  plt_test_add (failures_say_what_to_change, G_N_ELEMENTS (failures));
  plt_test_add (conflicts_blame_a_parameter, G_N_ELEMENTS (conflicts));
  plt_test_add (resumed_run_ends_with_the_same_bits, 6);
  plt_test_add (export_has_the_promised_files, 1);
}
