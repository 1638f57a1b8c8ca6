#include "mtrnn/network/aquila.h"

#include "base/format.h"
#include "io/sequences/aquila-network.h"
#include "mtrnn/generate/helpers.h"

#define CASE "mtrnn/aquila_ragged"

#define ARCHITECTURE                                                                               \
  "[ARCHITECTURE]\ncontrolNeurons 0\nlinguisticNeurons 0\nvisionNeurons 1\nactionNeurons 1\n"
#define SEQUENCE_0 "[SEQUENCE_0]\n0.5 -20\n0.6 -12.5\n0.8 4\n"
#define TRAINING ARCHITECTURE SEQUENCE_0 "[SEQUENCE_1]\n1 2\n3 -4\n-5 -6\n0 -8\n"

static const char network_text[] =
    "[SETTINGS]\nexecution mode\t\tGPU\n\n"
    "[ARCHITECTURE]\ncontrol neurons\t\t0\nlinguistic neurons\t0\nvision neurons\t\t0\n"
    "action neurons\t\t1\nfast neurons\t\t1\nslow neurons\t\t1\n\n"
    "[TRAINING]\nfinal error\t\t0.0123\nlearning rate\t\t0.005\nmomentum\t\t0\n"
    "weight range\t\t0.025\nthreshold\t\t0.0001\niterations\t\t500\nio delta-t\t\t2\n"
    "fast delta-t\t\t5\nslow delta-t\t\t70\noriginal min\t\t-20\noriginal max\t\t4\nseed\t\t\t1\n\n"
    "[WEIGHTS]\n0.410000,-1.200000,0.000000,0.050000\n0.700000,0.300000,-0.900000,0.010000\n"
    "0.000000,0.250000,1.100000,-0.020000\n";

static const char *
write_edited (const char *name, const char *text, const char *old, const char *new)
{
  g_autoptr (GString) edited = g_string_new (text);

  ck_assert_uint_gt (g_string_replace (edited, old, new, 0), 0);
  return plt_test_write (name, edited->str);
}

START_TEST (training_files_are_read_as_people_save_them)
{
  static const char *const edits[][2] = {
    { "\n", "\n" },
    { "\n", " \r\n\r\n" },
    { " ", "\t  " },
    { "0.", "0," },
    { "SEQUENCE", "Sequence" },
    { "[ARCH", "\xef\xbb\xbf// recorded on Monday\n[ARCH" },
    { "4\n", "4 # a remark\n" },
  };
  g_autoptr (PltRun) run =
      run_well (&plt_mtrnn_kind, write_edited ("t.txt", TRAINING, edits[_i][0], edits[_i][1]),
                PLT_LIST ("iterations", "1"));
  const PltMatrix *steps = plt_run_matrix (run, PLT_MTRNN_TARGETS);

  ck_assert_uint_eq (steps->n_rows, 7);
  plt_assert_close ("steps", steps->values,
                    (double[]){ 0.5, -20, 0.6, -12.5, 0.8, 4, 1, 2, 3, -4, -5, -6, 0, -8 }, 14, 0);
  ck_assert (
      g_strv_equal ((const char *const *) steps->column_names, PLT_LIST ("vision_1", "action_1")));
  ck_assert_str_eq (plt_matrix_label (steps, 3), "SEQUENCE_1");
}
END_TEST

START_TEST (faults_in_a_training_file_are_named)
{
  static const char *const faults[][3] = {
    { "0.6 -12.5", "0.6", "t.txt: line 8: the number of values is 1" },
    { "-12.5", "nan", "t.txt: line 8: “nan” is not a finite number" },
    { "SEQUENCE_1", "SEQUENCE_2", "there is no [SEQUENCE_1]" },
    { "SEQUENCE_1", "SEQUENCE_0", "line 10: there is a section [SEQUENCE_0] already" },
    { "0.6 -12.5\n0.8 4\n", "", "“SEQUENCE_0” has only 1 step" },
    { "visionNeurons 1", "visionNeurons 1.5", "vision neurons" },
    { "Neurons 1", "Neurons 0", "counts no channels" },
  };

  assert_refused (&plt_mtrnn_kind, write_edited ("t.txt", TRAINING, faults[_i][0], faults[_i][1]),
                  NULL, faults[_i][2]);
}
END_TEST

START_TEST (faults_in_a_network_file_are_named)
{
  static const char *const faults[][3] = {
    { ",-0.900000", "", "n.txt: line 28 has 3 values" },
    { "fast neurons\t\t1", "fast neurons\t\t2",
      "[WEIGHTS] has 3 lines, but [ARCHITECTURE] counts 4" },
    { "0.000000,0.05", "0.100000,0.05", "value 3 in line 1 of [WEIGHTS]" },
    { "slow delta-t\t\t70\n", "", "“slow delta-t”" },
    { "max\t\t4", "max\t\t-20", "“original max”" },
    { "seed", "seed", "Give them with --data" },
  };

  assert_refused (&plt_generate_kind,
                  write_edited ("n.txt", network_text, faults[_i][0], faults[_i][1]), NULL,
                  faults[_i][2]);
}
END_TEST

START_TEST (each_format_is_told_from_the_other)
{
  const char *network = plt_test_write ("n.txt", network_text),
             *training = plt_test_write ("t.txt", TRAINING);

  assert_refused (&plt_mtrnn_kind, network, NULL, "this is a network");
  assert_refused (&plt_generate_kind, training, NULL, "not a network");
  assert_refused (&plt_generate_kind, network, PLT_LIST ("data", training),
                  "t.txt does not fit the network");
  ck_assert (plt_generate_kind.recognises (network) && !plt_generate_kind.recognises (training));
}
END_TEST

START_TEST (a_network_file_is_written_as_aquila_writes_it)
{
  /* Each is two edits, one after the other. */
  static const char *const edits[][4] = {
    { ",", ",", ",", "," },  { ",", " ", " ", " " }, { ",", ", ", "0\n0", "0,\r\n0" },
    { ",", "\t", ".", "," }, { ".", ",", ",", "," }, { ",", " ", "0.000000", "0" },
  };
  g_autoptr (PltParams) params = plt_params_new (&plt_generate_kind);
  g_autoptr (GString) edited = g_string_new (network_text);
  g_auto (PltAquilaNetwork) network = { 0 };
  g_autoptr (GError) error = NULL;

  g_string_replace (edited, edits[_i][0], edits[_i][1], 0);
  plt_aquila_network_load (&network,
                           write_edited ("n.txt", edited->str, edits[_i][2], edits[_i][3]),
                           &(PltReading){ .params = params }, &error);
  plt_assert_no_error (error);
  ck_assert_double_eq (plt_matrix_row (network.weights, 1)[2], -0.9);

  g_autoptr (GBytes) on_cpu = plt_aquila_network_format (&network);
  plt_assert_contains (g_bytes_get_data (on_cpu, NULL), "execution mode\t\tCPU \n");
  network.used_gpu = true;

  g_autoptr (GBytes) text = plt_aquila_network_format (&network);
  ck_assert_str_eq (g_bytes_get_data (text, NULL), network_text);
}
END_TEST

static size_t
case_size (const char *key)
{
  return (size_t) json_object_get_int_member (plt_test_case (CASE), key);
}

static void
append_numbers (GString *text, const double *values, size_t n, double scale, double offset)
{
  for (size_t i = 0; i < n; i++)
    g_string_append_printf (text, "%s ", plt_format_exact (offset + scale * values[i]).text);
}

static const char *
write_reference_network (void)
{
  const size_t n = plt_test_array (CASE, "b")->n_values;
  const double *taus = plt_test_array (CASE, "tau")->values;
  g_autoptr (GString) text = g_string_new (NULL);

  g_string_printf (
      text,
      "[ARCHITECTURE]\ncontrol neurons 0\nlinguistic neurons 0\nvision neurons 0\n"
      "action neurons %zu\nfast neurons %zu\nslow neurons %zu\n[TRAINING]\nio delta-t %g\n"
      "fast delta-t %g\nslow delta-t %g\noriginal min -20\noriginal max 4\n[WEIGHTS]\n",
      case_size ("io"), case_size ("fast"), case_size ("slow"), taus[0], taus[case_size ("io")],
      taus[n - 1]);
  for (size_t i = 0; i < n; i++)
    {
      append_numbers (text, plt_test_array (CASE, "W")->values + i * n, n, 1, 0);
      g_string_append_printf (text, "%.17g\n", plt_test_array (CASE, "b")->values[i]);
    }
  return plt_test_write ("n.txt", text->str);
}

static size_t
case_length (size_t sequence)
{
  return (size_t) json_array_get_int_element (
      json_object_get_array_member (plt_test_case (CASE), "lengths"), (guint) sequence);
}

static const char *
write_reference_data (void)
{
  const PltTestArray *data = plt_test_array (CASE, "data");
  g_autoptr (GString) text = g_string_new (NULL);

  g_string_printf (
      text,
      "[ARCHITECTURE]\ncontrolNeurons 0\nlinguisticNeurons 0\nvisionNeurons 0\nactionNeurons %zu",
      data->shape[2]);
  for (size_t s = 0; s < data->shape[0]; s++)
    {
      g_string_append_printf (text, "\n[SEQUENCE_%zu]", s);
      for (size_t t = 0; t < case_length (s); t++)
        append_numbers (g_string_append_c (text, '\n'),
                        data->values + (s * data->shape[1] + t) * data->shape[2], data->shape[2],
                        24, -20);
    }
  return plt_test_write ("t.txt", text->str);
}

START_TEST (an_imported_network_has_the_reference_activities)
{
  const PltTestArray *want = plt_test_array (CASE, "activity");
  g_autoptr (PltRun) run = run_well (
      &plt_generate_kind, write_reference_network (),
      PLT_LIST ("data", write_reference_data (), "loop", "open", "device", plt_test_device_key ()));
  const PltMatrix *got = plt_run_matrix (run, PLT_ACTIVITY_BY_STEP);
  const size_t n = want->shape[2];

  /* At step 0 the outputs are the given row, and so have no counterpart. */
  for (size_t s = 0, row = 0; s < want->shape[0]; row += case_length (s++) - 1)
    plt_assert_close ("activity", plt_matrix_row (got, row + 1),
                      want->values + (s * want->shape[1] + 1) * n, (case_length (s) - 2) * n, 2e-5);
}
END_TEST

START_TEST (the_preset_gives_a_network_that_comes_back_the_same)
{
  const char *data = plt_test_write ("t.txt", TRAINING),
             *file = plt_test_scratch_path ("out/" PLT_AQUILA_NETWORK_FILE);
  g_autoptr (PltRun) trained = run_well (
      &plt_mtrnn_kind, data, PLT_LIST ("preset", "aquila", "iterations", "50", "feedback", "0.5"));
  g_autofree char *text = NULL;

  ck_assert (plt_run_write_results (trained, plt_test_scratch_path ("out"), NULL));
  ck_assert (g_file_get_contents (file, &text, NULL, NULL));
  plt_assert_contains (text, "vision neurons\t\t1\naction neurons\t\t1\n");
  plt_assert_contains (text, "original min\t\t-20\noriginal max\t\t4\n");

  /* The file rounds each weight to six decimals. */
  g_autoptr (PltRun) back = run_well (&plt_generate_kind, file, PLT_LIST ("data", data));
  assert_matrices_close (plt_run_matrix (back, PLT_GENERATED),
                         plt_run_matrix (trained, PLT_MTRNN_CLOSED_LOOP), 2e-5);
}
END_TEST

START_TEST (a_network_that_aquila_cannot_run_is_not_exported)
{
  static const char *const departures[][3] = {
    { "activation", "tanh", "not all sigmoid" },   { "delay", "1", "delay" },
    { "scaling", "channel", "scaled together" },   { "tau-fast", "2.5", "whole numbers" },
    { "fixed-states", "false", "initial states" },
  };
  g_autoptr (PltRun) run = run_well (
      &plt_mtrnn_kind, plt_test_write ("t.txt", TRAINING),
      PLT_LIST ("preset", "aquila", "iterations", "3", departures[_i][0], departures[_i][1]));

  assert_notice (run, departures[_i][2]);
  ck_assert (plt_run_write_results (run, plt_test_scratch_path ("out"), NULL));
  ck_assert (
      !g_file_test (plt_test_scratch_path ("out/" PLT_AQUILA_NETWORK_FILE), G_FILE_TEST_EXISTS));
}
END_TEST

void
plt_test_register (void)
{
  plt_test_add (training_files_are_read_as_people_save_them, 7);
  plt_test_add (faults_in_a_training_file_are_named, 7);
  plt_test_add (faults_in_a_network_file_are_named, 6);
  plt_test_add (each_format_is_told_from_the_other, 1);
  plt_test_add (a_network_file_is_written_as_aquila_writes_it, 6);
  plt_test_add_on_devices (an_imported_network_has_the_reference_activities, 1);
  plt_test_add (the_preset_gives_a_network_that_comes_back_the_same, 1);
  plt_test_add (a_network_that_aquila_cannot_run_is_not_exported, 5);
}
