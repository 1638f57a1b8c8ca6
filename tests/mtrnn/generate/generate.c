#include "base/paths.h"
#include "figures/presenter.h"
#include "mtrnn/generate/helpers.h"
#include "mtrnn/generate/run.h"
#include "mtrnn/network/pca.h"

#include <math.h>

#define N_STEPS ((size_t) 20)
#define N_FAST 16
#define N_SLOW 4
#define N_UNITS (2 + N_FAST + N_SLOW)

/* Arcs that all start at one point, so that only the state tells them apart. */
static const char *
write_arcs (const char *file, const char *header, const char *const *names, const double *bends)
{
  g_autoptr (GString) text = g_string_new (header);

  for (size_t s = 0; names[s] != NULL; s++)
    for (size_t t = 0; t < N_STEPS; t++)
      g_string_append_printf (text, "\n%s,%.6f,%.6f", names[s], 100 + 30 * sin (0.15 * (double) t),
                              bends[s] * (1 - cos (0.2 * (double) t)));
  return plt_test_write (file, text->str);
}

static const char *
training_file (void)
{
  return write_arcs ("arcs.csv", "sequence,x,y", PLT_LIST ("up", "flat", "down"),
                     (double[]){ 1, 0.1, -1 });
}

typedef struct
{
  PltRun *run;
  PltMtrnn *network;
  char *source;
  const char *file;
} Trained;

static Trained
train (const char *const *more)
{
  Trained trained = {
    .run = run_well (&plt_mtrnn_kind, training_file (),
                     PLT_LIST ("fast", G_STRINGIFY (N_FAST), "slow", G_STRINGIFY (N_SLOW),
                               "iterations", "800", "precision", "float64", "threads", "1", more[0],
                               more[1])),
    .file = plt_test_scratch_path ("out/" PLT_NETWORK_FILE),
  };

  ck_assert (plt_run_write_results (trained.run, plt_test_scratch_path ("out"), NULL));
  trained.network = plt_mtrnn_from_bytes (plt_run_file (trained.run, PLT_NETWORK_FILE), NULL);
  trained.source = plt_path_of_run (trained.run->record->id);
  return trained;
}

#define USUAL PLT_LIST (NULL)

static void
trained_clear (Trained *trained)
{
  plt_run_free (trained->run);
  plt_mtrnn_free (trained->network);
  g_free (trained->source);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Trained, trained_clear)

static PltRun *
generate (const char *network, const char *const *settings)
{
  return run_well (&plt_generate_kind, network, settings);
}

START_TEST (a_run_and_its_file_repeat_the_closed_loop_of_the_training)
{
  static const char *const models[][2] = { { NULL }, { "delay", "3" }, { "coding", "population" } };
  g_auto (Trained) trained = train (models[_i]);
  const PltMatrix *want = plt_run_matrix (trained.run, PLT_MTRNN_CLOSED_LOOP);
  g_autoptr (PltRun) stored = generate (trained.source, NULL);
  g_autoptr (PltRun) saved = generate (trained.file, NULL);
  g_autoptr (PltRun) fed = generate (trained.file, PLT_LIST ("data", training_file ()));

  assert_matrices_close (plt_run_matrix (stored, PLT_GENERATED), want, 1e-12);
  assert_matrices_close (plt_run_matrix (saved, PLT_GENERATED), want, 1e-12);
  assert_matrices_close (plt_run_matrix (fed, PLT_GENERATED), want, 1e-12);
  ck_assert_double_eq_tol (plt_record_metric (stored->record, "error"),
                           plt_record_metric (trained.run->record, "closed_loop_error"), 1e-9);
  ck_assert (isnan (plt_record_metric (saved->record, "error")));
}
END_TEST

/* The model's equations for a delay of 1. Fills a row of activities for each step. */
static void
run_plainly (const PltMtrnn *network, const double *state, const double *data,
             const double feedback[2], size_t n_steps, double *activities)
{
  const double *biases = plt_mtrnn_row (network, N_UNITS),
               *taus = plt_mtrnn_row (network, N_UNITS + 1);
  const PltCoding *coding = &network->coding;
  double u[N_UNITS], x[N_UNITS];

  memcpy (u, state, sizeof u);
  for (size_t t = 0; t < n_steps; t++)
    {
      for (size_t i = 0; i < N_UNITS; i++)
        x[i] = activities[t * N_UNITS + i] = tanh (u[i]);
      for (size_t c = 0; c < 2 && data != NULL; c++)
        x[c] +=
            (1 - feedback[c])
            * (1.6 * (data[2 * t + c] - coding->minima[c]) / (coding->maxima[c] - coding->minima[c])
               - 0.8 - x[c]);
      for (size_t i = 0; i < N_UNITS; i++)
        {
          double drive = biases[i];

          for (size_t j = 0; j < N_UNITS; j++)
            drive += plt_mtrnn_row (network, i)[j] * x[j];
          u[i] += (drive - u[i]) / taus[i];
        }
    }
}

static void
assert_activities (const PltRun *run, const double *want, size_t n_steps)
{
  const PltMatrix *got = plt_run_matrix (run, PLT_ACTIVITY_BY_STEP);

  ck_assert_uint_eq (got->n_rows, n_steps);
  plt_assert_close ("activity", got->values, want, n_steps * N_UNITS, 1e-9);
}

START_TEST (every_loop_follows_the_equations)
{
  static const struct
  {
    const char *key, *text;
    double feedback[2];
  } loops[] = {
    { "loop", "open", { 0, 0 } },
    { "loop", "0.25", { 0.25, 0.25 } },
    { "open-channels", "y", { 1, 0 } },
  };
  g_auto (Trained) trained = train (PLT_LIST ("iterations", "30"));
  const double *down =
      plt_matrix_row (plt_run_matrix (trained.run, PLT_MTRNN_TARGETS), 2 * N_STEPS);
  double want[N_STEPS * N_UNITS];

  for (size_t i = 0; i < G_N_ELEMENTS (loops); i++)
    {
      g_autoptr (PltRun) run =
          generate (trained.source, PLT_LIST ("state", "down", "steps", "50", loops[i].key,
                                              loops[i].text, "device", plt_test_device_key ()));

      run_plainly (trained.network, plt_mtrnn_state (trained.network, 2), down, loops[i].feedback,
                   N_STEPS, want);
      assert_activities (run, want, N_STEPS);
      assert_notice (run, "ends where its data does");
    }
}
END_TEST

START_TEST (a_blend_starts_between_two_states_and_goes_on_for_any_length)
{
  g_auto (Trained) trained = train (USUAL);
  g_autoptr (PltRun) run = generate (trained.source, PLT_LIST ("state", "up", "blend-with", "down",
                                                               "blend", "0.25", "steps", "33"));
  double state[N_UNITS], want[33 * N_UNITS];

  for (size_t i = 0; i < N_UNITS; i++)
    state[i] = 0.75 * plt_mtrnn_state (trained.network, 0)[i]
               + 0.25 * plt_mtrnn_state (trained.network, 2)[i];
  run_plainly (trained.network, state, NULL, NULL, 33, want);
  assert_activities (run, want, 33);
  ck_assert_str_eq (plt_matrix_label (plt_run_matrix (run, PLT_GENERATED), 32),
                    "up, 25 % towards down");

  /* The file that it leaves starts from the blend. */
  ck_assert (plt_run_write_results (run, plt_test_scratch_path ("blend"), NULL));
  g_autoptr (PltRun) again = generate (plt_test_scratch_path ("blend/generator.safetensors"), NULL);
  assert_activities (again, want, 33);
}
END_TEST

START_TEST (a_number_means_the_same_however_it_is_written)
{
  g_auto (Trained) plain = train (PLT_LIST ("iterations", "10", "delay", "2"));
  g_auto (Trained) spelt = train (PLT_LIST ("iterations", "1e1", "delay", "2.0"));
  g_autoptr (PltRun) want = generate (plain.source, PLT_LIST ("steps", "30", "loop", "closed"));
  g_autoptr (PltRun) got = generate (spelt.source, PLT_LIST ("steps", "30.0", "loop", "1.0"));

  ck_assert_double_eq (plt_record_metric (got->record, "steps"), 30);
  assert_matrices_close (plt_run_matrix (got, PLT_GENERATED), plt_run_matrix (want, PLT_GENERATED),
                         0);
}
END_TEST

START_TEST (new_sequences_are_recognised)
{
  g_auto (Trained) trained = train (USUAL);
  const char *data = write_arcs ("new.csv", "sequence,x,y", PLT_LIST ("p", "flat", "q"),
                                 (double[]){ -0.85, 0.1, 0.85 });
  g_autoptr (PltRun) run = generate (trained.file, PLT_LIST ("data", data));
  g_autoptr (PltRun) unfitted = generate (trained.file, PLT_LIST ("data", data, "state", "down"));
  g_autoptr (PltRun) forced = generate (trained.file, PLT_LIST ("data", data, "recognise", "true"));
  const PltMatrix *distances = plt_run_matrix (run, PLT_GENERATE_DISTANCES);

  ck_assert_uint_eq (distances->n_rows, 2);
  ck_assert_str_eq (distances->column_names[plt_nearest_state (distances, 0)], "down");
  ck_assert_str_eq (distances->column_names[plt_nearest_state (distances, 1)], "up");
  ck_assert_uint_eq (plt_nearest_state (plt_run_matrix (forced, PLT_GENERATE_DISTANCES), 1), 1);
  ck_assert_double_lt (
      plt_run_matrix (run, PLT_GENERATE_SEQUENCES)->values[PLT_GENERATED_ERROR],
      plt_run_matrix (unfitted, PLT_GENERATE_SEQUENCES)->values[PLT_GENERATED_ERROR] / 2);
  ck_assert (unfitted->record->has_warnings && !run->record->has_warnings);
}
END_TEST

START_TEST (an_unknown_movement_is_none_of_the_trained_ones_in_any_loop)
{
  g_auto (Trained) trained = train (USUAL);
  g_autoptr (GString) text = g_string_new ("sequence,x,y\n");

  for (size_t t = 0; t < 2 * N_STEPS; t++)
    {
      const double time = (double) (t % N_STEPS);

      g_string_append_printf (text, "%s,%f,%f\n", t < N_STEPS ? "arc" : "wave",
                              100 + 30 * sin (0.15 * time),
                              t < N_STEPS ? 0.9 * (1 - cos (0.2 * time)) : 1.5 * sin (0.7 * time));
    }

  g_autoptr (PltRun) run = generate (
      trained.file, PLT_LIST ("data", plt_test_write ("new.csv", text->str), "loop", "open"));
  g_autofree char *table = NULL;
  ck_assert_pstr_eq (plt_recognised_as (plt_recognition_of (run), 0), "up");
  ck_assert_pstr_eq (plt_recognised_as (plt_recognition_of (run), 1), NULL);
  plt_assert_contains (run->record->verdict, "“wave” is none of the trained sequences");
  ck_assert (run->record->has_warnings);
  plt_test_export (run, "g");
  ck_assert (g_file_get_contents (plt_test_scratch_path ("g/recognised.csv"), &table, NULL, NULL));
  plt_assert_contains (table, "\narc,up,");
  plt_assert_contains (table, "\nwave,,");
}
END_TEST

START_TEST (channels_are_found_by_name)
{
  g_auto (Trained) trained = train (PLT_LIST ("iterations", "1"));
  const char *data = plt_test_write ("more.csv", "y,force,x\n0.5,7,110\n0.25,3,120\n9,4,115\n");
  g_autoptr (PltRun) run = generate (trained.file, PLT_LIST ("data", data));

  plt_assert_close ("targets", plt_run_matrix (run, PLT_GENERATE_TARGETS)->values,
                    (double[]){ 110, 0.5, 120, 0.25, 115, 9 }, 6, 0);
  assert_notice (run, "takes only 2 of its 3 channels");
  assert_notice (run, "“y” runs from 0.25");

  g_autoptr (PltRun) bare = generate (
      trained.file, PLT_LIST ("data", plt_test_write ("bare.csv", "110,0.5\n120,0.25\n111,0\n")));
  assert_notice (bare, "in their order");
}
END_TEST

START_TEST (what_does_not_fit_is_named)
{
  g_auto (Trained) trained = train (PLT_LIST ("iterations", "1"));
  const char *other = write_arcs ("other.csv", "sequence,x,z", PLT_LIST ("a"), (double[]){ 1 });
  const char *const refusals[][3] = {
    { "data", other, "other.csv does not fit the network: it has no channel “y”" },
    { "data", plt_test_write ("wide.csv", "5,2,7\n1,9,3\n4,4,4\n"), "the file has 3" },
    { "data", plt_test_write ("short.csv", "x,y\n1,2\n"), "too few steps to be recognised" },
    { "state", "left", "no state “left”. Give one of up, flat, down" },
    { "blend-with", "left", "--blend-with: " },
    { "open-channels", "z", "--open-channels: " },
    { "loop", "open", "Give them with --data" },
  };

  for (size_t i = 0; i < G_N_ELEMENTS (refusals); i++)
    assert_refused (&plt_generate_kind, trained.file, PLT_LIST (refusals[i][0], refusals[i][1]),
                    refusals[i][2]);
  assert_refused (&plt_generate_kind, trained.file,
                  PLT_LIST ("data", training_file (), "frames", other), "no autoencoder");
  assert_refused (&plt_generate_kind, other, NULL, "other.csv: ");
}
END_TEST

START_TEST (every_figure_is_drawn)
{
  g_auto (Trained) trained = train (PLT_LIST ("slow", _i == 0 ? "1" : "0"));
  g_autoptr (PltRun) run = generate (trained.source, PLT_LIST ("state", "up"));

  plt_test_export (run, "g");
  for (const char *const *name =
           PLT_LIST ("g/paths.svg", "g/output.svg", "g/activity.svg", "g/components.svg",
                     "g/weights.svg", "g/generated.csv", "g/activity.csv");
       *name != NULL; name++)
    ck_assert_msg (g_file_test (plt_test_scratch_path (*name), G_FILE_TEST_EXISTS), "no %s", *name);
}
END_TEST

START_TEST (more_steps_than_memory_holds_are_refused_with_the_figure)
{
  g_auto (Trained) trained = train ((const char *[2]){ NULL });
  g_autoptr (PltRun) run = plt_test_run (&plt_generate_kind, PLT_LIST (trained.file),
                                         PLT_LIST ("steps", "100000", "memory-limit", "1MB"));

  ck_assert_int_eq (run->record->error_code, PLT_ERROR_MEMORY);
  plt_assert_contains (run->record->verdict, "MB of memory, and --memory-limit allows 1 MB");
}
END_TEST

/* Points along two known directions at right angles, behind a column that is left out. */
START_TEST (components_are_the_axes_of_an_ellipse)
{
  static const double along[] = { 3, 0, -3, 0 }, across[] = { 0, 1, 0, -1 };
  g_autoptr (PltMatrix) data = plt_matrix_new (4, NULL, NULL);
  double scores[4 * PLT_N_COMPONENTS], shares[PLT_N_COMPONENTS];

  for (size_t i = 0; i < 4; i++)
    memcpy (plt_matrix_add_row (data, NULL),
            (double[]){ 100.0 * (double) i, 5 + 0.8 * along[i] - 0.6 * across[i], 7,
                        0.6 * along[i] + 0.8 * across[i] },
            4 * sizeof (double));
  plt_principal_components (data, 1, 3, scores, PLT_N_COMPONENTS, shares);
  plt_assert_close ("scores", scores, (double[]){ 3, 0, 0, 1, -3, 0, 0, -1 }, 8, 1e-14);
  plt_assert_close ("shares", shares, (double[]){ 0.9, 0.1 }, 2, 1e-14);

  plt_principal_components (data, 2, 1, scores, PLT_N_COMPONENTS, shares);
  ck_assert (scores[0] == 0 && shares[0] == 0);
  data->values[1] = INFINITY;
  plt_principal_components (data, 1, 3, scores, PLT_N_COMPONENTS, shares);
  ck_assert (isnan (scores[7]) && isnan (shares[0]));
}
END_TEST

void
plt_test_register (void)
{
  plt_test_add (a_run_and_its_file_repeat_the_closed_loop_of_the_training, 3);
  plt_test_add_on_devices (every_loop_follows_the_equations, 1);
  plt_test_add (a_blend_starts_between_two_states_and_goes_on_for_any_length, 1);
  plt_test_add (a_number_means_the_same_however_it_is_written, 1);
  plt_test_add (new_sequences_are_recognised, 1);
  plt_test_add (an_unknown_movement_is_none_of_the_trained_ones_in_any_loop, 1);
  plt_test_add (channels_are_found_by_name, 1);
  plt_test_add (what_does_not_fit_is_named, 1);
  plt_test_add (more_steps_than_memory_holds_are_refused_with_the_figure, 1);
  plt_test_add (every_figure_is_drawn, 2);
  plt_test_add (components_are_the_axes_of_an_ellipse, 1);
}
