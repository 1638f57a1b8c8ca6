/* Whole runs on the example of the arm, with few iterations. */
#include "mtrnn/train/train-autoencoder.h"

#include "base/paths.h"
#include "figures/mtrnn/frames.h"
#include "io/containers/npy.h"
#include "mtrnn/generate/kind.h"
#include "mtrnn/network/network.h"
#include "mtrnn/train/kind.h"
#include "plot/figure-private.h"
#include "queue/queue.h"
#include "support/test.h"

#include <math.h>

#define N_FRAMES ((size_t) 200)
#define FRAME_SIZE ((size_t) 32 * 32 * 3)

static char *angles_path, *frames_path;

static PltRun *
train (const char *frames, const char *const *settings)
{
  g_autoptr (GStrvBuilder) builder = g_strv_builder_new ();

  g_strv_builder_add_many (builder, "frames", frames, "iterations", "20", "threads", "1", "device",
                           "cpu", NULL);
  g_strv_builder_addv (builder, (const char **) settings);

  g_auto (GStrv) all = g_strv_builder_end (builder);
  PltRun *run = plt_test_run (&plt_mtrnn_kind, PLT_LIST (angles_path), (const char *const *) all);
  ck_assert_msg (run->record->status == PLT_STATUS_FINISHED, "%s", run->record->verdict);
  return run;
}

/* From the written frames alone: their squared error, as a share of the mean frame's. */
static double
error_of_written_frames (const char *folder)
{
  g_autofree char *path = g_build_filename (folder, "predicted_frames.npy", NULL);
  g_autoptr (PltNpy) given = plt_npy_load (frames_path, NULL, NULL);
  g_autoptr (PltNpy) predicted = plt_npy_load (path, NULL, NULL);
  const uint8_t *z = g_bytes_get_data (given->data, NULL),
                *y = g_bytes_get_data (predicted->data, NULL);
  double mean[FRAME_SIZE] = { 0 }, error = 0, spread = 0;

  ck_assert_mem_eq (predicted->shape, given->shape, 4 * sizeof (size_t));
  for (size_t i = 0; i < N_FRAMES * FRAME_SIZE; i++)
    mean[i % FRAME_SIZE] += z[i] / (double) N_FRAMES;
  for (size_t i = 0; i < N_FRAMES * FRAME_SIZE; i++)
    {
      error += pow (y[i] - z[i], 2);
      spread += pow (mean[i % FRAME_SIZE] - z[i], 2);
    }
  return error / spread;
}

static void
check_generation (const char *network, double frame_error)
{
  g_autoptr (PltRun) again = plt_test_run (&plt_generate_kind, PLT_LIST (network),
                                           PLT_LIST ("data", angles_path, "frames", frames_path));
  g_autoptr (PltRun) longer =
      plt_test_run (&plt_generate_kind, PLT_LIST (network),
                    PLT_LIST ("data", angles_path, "frames", frames_path, "steps", "60"));
  g_autoptr (PltRun) blind =
      plt_test_run (&plt_generate_kind, PLT_LIST (network), PLT_LIST ("data", angles_path));
  const PltPredictedFrames stored = plt_predicted_frames_of (longer, 3);

  ck_assert_double_eq_tol (plt_record_metric (again->record, "frame_error"), frame_error, 1e-3);
  ck_assert_uint_eq (stored.n_pairs, 60);
  ck_assert_ptr_nonnull (plt_predicted_frames_pair (&stored, 49).real);
  ck_assert_ptr_null (plt_predicted_frames_pair (&stored, 50).real);
  plt_assert_contains (blind->record->verdict, "with --frames");
}

START_TEST (closed_loop_frames_beat_the_mean_frame)
{
  g_autoptr (PltRun) run =
      train (frames_path, PLT_LIST ("frame-iterations", "250", "iterations", "500"));
  g_autofree char *source = plt_path_of_run (run->record->id);
  const double percent = plt_record_metric (run->record, "frame_error");

  ck_assert_double_lt (percent, 25);
  ck_assert (plt_run_write_results (run, plt_test_scratch_path ("out"), NULL));
  ck_assert_double_eq_tol (100 * error_of_written_frames (plt_test_scratch_path ("out")), percent,
                           0.05);
  ck_assert_uint_eq (plt_run_matrix (run, PLT_FRAME_LOSS_MATRIX)->n_rows, 250);
  check_generation (source, percent);
  check_generation (plt_test_scratch_path ("out/network.safetensors"), percent);

  g_autoptr (PltFigure) curve = plt_frame_loss_figure (run, 0);
  g_autoptr (PltFigure) row = plt_predicted_frames_row_figure (run, 3);
  g_autoptr (PltFigure) pair =
      plt_predicted_frames_pair_figure (run, 3, plt_predicted_frames_count_pairs (run, 3) - 1);
  ck_assert (curve != NULL && row != NULL && pair != NULL);
  ck_assert_ptr_null (plt_predicted_frames_pair_figure (run, 3, 50));

  const PltSelection played = { .run = run, .picks = { { 1, { 3 } } }, .step = 17 };
  g_autoptr (PltFigure) frame = plt_picked_frame_figure (&played);
  plt_assert_contains (frame->title, "Step 17 of");
}
END_TEST

/* A side of 13 is odd at every halving. */
START_TEST (every_pooling_learns)
{
  g_autoptr (PltRun) run =
      train (frames_path, PLT_LIST ("frame-pooling", plt_pooling_choices[_i].key, "frame-loss",
                                    _i % 2 ? "bce" : "mse", "frame-size", "13", "frame-filters",
                                    "8", "frame-iterations", "300", "frame-learning-rate", "0.005",
                                    "device", plt_test_device_key ()));

  ck_assert_double_lt (plt_record_metric (run->record, "autoencoder_error"), 50);
}
END_TEST

static void
assert_same_file (const PltRun *a, const PltRun *b, const char *name)
{
  ck_assert_msg (g_bytes_equal (plt_run_file (a, name), plt_run_file (b, name)), "%s differs",
                 name);
}

START_TEST (held_out_frames_are_not_learned)
{
  const char *const *settings =
      PLT_LIST ("hold-out-names", "top", "frame-iterations", "5", "fit-iterations", "2");
  g_autofree char *contents = NULL;
  size_t n_bytes = 0;

  ck_assert (g_file_get_contents (frames_path, &contents, &n_bytes, NULL));
  memset (contents + n_bytes - 150 * FRAME_SIZE, 0, 50 * FRAME_SIZE);
  ck_assert (
      g_file_set_contents (plt_test_scratch_path ("dark.npy"), contents, (gssize) n_bytes, NULL));

  g_autoptr (PltRun) usual = train (frames_path, settings);
  g_autoptr (PltRun) dark = train (plt_test_scratch_path ("dark.npy"), settings);
  assert_same_file (usual, dark, PLT_AUTOENCODER_FILE);
  for (const char *const *key =
           PLT_LIST ("loss", "closed_loop_error", "frame_error", "autoencoder_error");
       *key != NULL; key++)
    ck_assert_double_eq (plt_record_metric (usual->record, *key),
                         plt_record_metric (dark->record, *key));
  ck_assert_double_ne (plt_record_metric (usual->record, "held_out_error"),
                       plt_record_metric (dark->record, "held_out_error"));
}
END_TEST

static void
apply_update (const PltUpdate *update, void *run)
{
  plt_run_apply (*(PltRun **) run, update);
}

static void
wait_for (const PltRun *run, PltStatus status)
{
  while (run->record->status != status && run->record->status != PLT_STATUS_FAILED)
    g_main_context_iteration (NULL, true);
  ck_assert_msg (run->record->status == status, "%s", run->record->verdict);
}

START_TEST (a_run_stopped_among_its_frames_resumes_to_the_same_bits)
{
  g_autoptr (PltRun) whole = train (frames_path, PLT_LIST ("frame-iterations", "300"));
  g_autoptr (PltParams) params = plt_params_copy_given (whole->record->params);
  g_autoptr (PltHistory) history = plt_history_open (plt_test_scratch_path ("history.db"), NULL);
  g_autoptr (PltRun) run = NULL;
  g_autoptr (PltQueue) queue = plt_queue_new (history, apply_update, &run);

  run = plt_queue_add (queue, params, PLT_LIST (angles_path), NULL);
  while (plt_run_matrix (run, PLT_FRAME_LOSS_MATRIX) == NULL)
    g_main_context_iteration (NULL, true);
  plt_queue_stop (queue, run->record->id);
  while (!plt_status_is_over (run->record->status))
    g_main_context_iteration (NULL, true);
  ck_assert_ptr_null (plt_run_file (run, PLT_NETWORK_FILE));
  ck_assert (plt_run_write_results (run, plt_test_scratch_path ("out"), NULL));

  ck_assert (plt_queue_resume (queue, run->record, run->record->params, NULL));
  wait_for (run, PLT_STATUS_FINISHED);
  assert_same_file (run, whole, PLT_AUTOENCODER_FILE);
  assert_same_file (run, whole, PLT_NETWORK_FILE);

  const PltMatrix *losses = plt_run_matrix (run, PLT_FRAME_LOSS_MATRIX);
  ck_assert_uint_eq (losses->n_rows, 300);
  plt_assert_close ("losses", losses->values, plt_run_matrix (whole, PLT_FRAME_LOSS_MATRIX)->values,
                    600, 0);
}
END_TEST

START_TEST (a_damaged_autoencoder_is_refused)
{
  g_autoptr (PltRun) run =
      train (frames_path, PLT_LIST ("frame-iterations", "1", "frame-size", "8"));
  static const char *const edits[][3] = {
    { "\"channels\":\"3\"", "\"channels\":\"2\"", "“channels”" },
    { "\"filters\":\"16\"", "\"filters\":\"15\"", "encoder.0.weight" },
    { "autoencoder-1", "autoencoder-2", "“format”" },
  };

  for (size_t i = 0; i < G_N_ELEMENTS (edits); i++)
    {
      g_autoptr (GError) error = NULL;
      size_t n_bytes = 0;
      const void *stored = g_bytes_get_data (plt_run_file (run, PLT_AUTOENCODER_FILE), &n_bytes);
      char *bytes = g_memdup2 (stored, n_bytes);
      char *place = memmem (bytes, n_bytes, edits[i][0], strlen (edits[i][0]));
      g_autoptr (GBytes) damaged = g_bytes_new_take (bytes, n_bytes);

      ck_assert_ptr_nonnull (place);
      memcpy (place, edits[i][1], strlen (edits[i][1]));
      ck_assert_ptr_null (plt_autoencoder_from_bytes (damaged, &error));
      plt_assert_contains (error->message, edits[i][2]);
    }
}
END_TEST

START_TEST (shards_train_on_the_code_of_one_autoencoder)
{
  g_autoptr (PltRun) plain = train (
      frames_path, PLT_LIST ("frame-iterations", "3", "precision", "float64", "optimizer", "adam"));
  g_autoptr (PltRun) shared =
      train (frames_path, PLT_LIST ("frame-iterations", "3", "precision", "float64", "optimizer",
                                    "adam", "device", "cpu:0,0"));
  const double want = plt_record_metric (plain->record, "loss");

  ck_assert_double_eq_tol (plt_record_metric (shared->record, "loss"), want, 1e-10 * want);
}
END_TEST

START_TEST (codes_that_hide_the_frames_are_never_passed)
{
  g_autoptr (PltRun) run = train (frames_path, PLT_LIST ("frame-iterations", "1"));

  ck_assert_double_gt (plt_record_metric (run->record, "frame_error"), 50);
  plt_assert_contains (run->record->verdict, "Its frames are poor");
}
END_TEST

void
plt_test_register (void)
{
  const PltExample *arm = &plt_mtrnn_kind.examples[1];

  g_autoptr (PltParams) params = plt_example_params (&plt_mtrnn_kind, arm);
  angles_path = plt_example_unpack (&plt_mtrnn_kind, arm, NULL);
  frames_path = g_strdup (PLT_OPTIONS (PltMtrnnOptions, params).camera.frames_path);
  plt_test_add (closed_loop_frames_beat_the_mean_frame, 1);
  plt_test_add_on_devices (every_pooling_learns, 4);
  plt_test_add (codes_that_hide_the_frames_are_never_passed, 1);
  plt_test_add (held_out_frames_are_not_learned, 1);
  plt_test_add (a_run_stopped_among_its_frames_resumes_to_the_same_bits, 1);
  plt_test_add (a_damaged_autoencoder_is_refused, 1);
  plt_test_add (shards_train_on_the_code_of_one_autoencoder, 1);
  g_free (angles_path);
  g_free (frames_path);
}
