#include "io/sequences/frames.h"

#include "io/reading.h"
#include "mtrnn/camera/coder.h"
#include "prepare/derive-steps.h"

#include <gdk-pixbuf/gdk-pixbuf.h>

/* Two sequences: "a" of two steps and "b" of one. */
static PltFrames *
load_holding_out (const char *name, const bool *is_held_out, int32_t max_side, GPtrArray *notices,
                  GError **error)
{
  PltMatrix *steps = plt_steps_new (PLT_LIST ("x"));
  const PltReading reading = { .notices = notices };

  for (const char *const *label = PLT_LIST ("a", "a", "b"); *label != NULL; label++)
    *plt_matrix_add_row (steps, *label) = 0;

  g_autoptr (PltSequences) sequences = plt_sequences_new (steps);
  return plt_frames_load_for (sequences, is_held_out, plt_test_scratch_path (name), max_side,
                              &reading, error);
}

static PltFrames *
load (const char *name, int32_t max_side, GPtrArray *notices, GError **error)
{
  return load_holding_out (name, NULL, max_side, notices, error);
}

static PltFrames *
load_well (const char *name)
{
  g_autoptr (GError) error = NULL;
  PltFrames *frames = load (name, 64, NULL, &error);

  plt_assert_no_error (error);
  ck_assert_uint_eq (frames->n_frames, 3);
  return frames;
}

static void
assert_refused (const char *name, const char *const *parts)
{
  g_autoptr (GError) error = NULL;

  ck_assert_ptr_null (load (name, 64, NULL, &error));
  ck_assert (g_error_matches (error, PLT_ERROR, PLT_ERROR_INPUT));
  for (; *parts != NULL; parts++)
    plt_assert_contains (error->message, *parts);
}

static void
save_picture (const char *name, GdkPixbuf *picture)
{
  g_autofree char *folder = g_path_get_dirname (plt_test_scratch_path (name));

  g_mkdir_with_parents (folder, 0700);
  ck_assert (gdk_pixbuf_save (picture, plt_test_scratch_path (name),
                              g_str_has_suffix (name, "png") ? "png" : "jpeg", NULL, NULL));
}

static void
write_picture (const char *name, int32_t width, int32_t height, uint32_t rgba)
{
  g_autoptr (GdkPixbuf) picture =
      gdk_pixbuf_new (GDK_COLORSPACE_RGB, (rgba & 0xff) != 0xff, 8, width, height);

  gdk_pixbuf_fill (picture, rgba);
  save_picture (name, picture);
}

static void
write_stack (const char *name, const char *type, const char *shape, const void *values,
             size_t n_bytes)
{
  g_autofree char *description =
      g_strdup_printf ("{'descr': '%s', 'fortran_order': False, 'shape': (%s), }", type, shape);
  g_autoptr (GString) file = g_string_new_len ("\x93NUMPY\1\0\x76", 10);

  g_string_append_printf (file, "%-117s\n", description);
  g_string_append_len (file, values, (gssize) n_bytes);
  ck_assert (
      g_file_set_contents (plt_test_scratch_path (name), file->str, (gssize) file->len, NULL));
}

START_TEST (pictures_are_taken_in_the_order_of_their_numbers)
{
  static const char *const names[][3] = {
    { "f/2.png", "f/10.png", "f/100.png" },
    { "f/img_008.png", "f/img_009.png", "f/img_010.png" },
    { "f/t9.5.png", "f/t10.25.png", "f/t10.5.png" },
  };

  for (uint32_t i = 0; i < 3; i++)
    write_picture (names[_i][i], 5, 3, i << 24 | 0x4080ff);
  plt_test_write ("f/notes.txt", "not a frame");
  plt_test_write ("f/._2.png", "left by macOS");

  g_autoptr (PltFrames) frames = load_well ("f");
  ck_assert_int_eq (frames->shape.height, 3);
  ck_assert_int_eq (frames->shape.width, 5);
  ck_assert_int_eq (frames->shape.channels, 3);
  for (uint8_t i = 0; i < 3; i++)
    ck_assert_mem_eq (plt_frames_nth (frames, i) + 42, ((uint8_t[]){ i, 0x40, 0x80 }), 3);
}
END_TEST

START_TEST (each_sequence_may_have_a_folder_or_a_stack)
{
  write_picture ("f/a/0.JPG", 2, 1, 0x202020ff);
  write_picture ("f/a/1.png", 2, 1, 0x00000000);
  assert_refused ("f", PLT_LIST ("sequence “b” has no frames"));
  write_stack ("f/b.npy", "|u1", "1, 1, 2", (uint8_t[]){ 7, 9 }, 2);

  g_autoptr (PltFrames) frames = load_well ("f");
  ck_assert_int_eq (frames->shape.channels, 1);
  ck_assert_mem_eq (frames->pixels, ((uint8_t[]){ 0x20, 0x20, 255, 255, 7, 9 }), 6);
}
END_TEST

/* Sequences of two steps, each from a file of its own, in the order of @names. Picture t of
 * sequence k, from 1, is called after @pattern and has the grey level 10 k + t. */
static PltFrames *
load_takes (const char *const *names, const char *pattern, int32_t n_takes, GError **error)
{
  g_autoptr (GPtrArray) notices = g_ptr_array_new_with_free_func (g_free);
  g_autoptr (GPtrArray) files = g_ptr_array_new ();
  PltMatrix *steps = plt_steps_new (PLT_LIST ("x"));

  for (int32_t k = 1; k <= n_takes; k++)
    for (int32_t t = 0; t < 2; t++)
      {
        g_autofree char *name = g_strdup_printf (pattern, k, 9 + t);

        write_picture (name, 1, 1, (uint32_t) (10 * k + t) * 0x01010100 | 0xff);
      }
  for (; *names != NULL; names++)
    {
      *plt_matrix_add_row (steps, *names) = 0;
      *plt_matrix_add_row (steps, *names) = 0;
      g_ptr_array_add (files, (char *) *names);
    }

  g_autoptr (PltSequences) sequences = plt_sequences_new (steps);
  sequences->file_names = g_steal_pointer (&files);
  return plt_frames_load_for (sequences, NULL, plt_test_scratch_path ("f"), 64,
                              &(PltReading){ .notices = notices }, error);
}

#define SHELL_ORDER                                                                                \
  PLT_LIST ("d_1", "d_10", "d_11", "d_2", "d_3", "d_4", "d_5", "d_6", "d_7", "d_8", "d_9")

START_TEST (pictures_go_to_the_sequence_of_their_name_or_number)
{
  static const char *const patterns[] = { "f/d_%d_%d.png", "f/d_%d-%04d.png", "f/d_%d.%d.png",
                                          "f/d_%d %d.5.png", "f/take%03d_frame%d.png" };
  g_autoptr (GError) error = NULL;
  g_autoptr (PltFrames) frames = load_takes (SHELL_ORDER, patterns[_i], 11, &error);

  plt_assert_no_error (error);
  ck_assert_mem_eq (frames->pixels, ((uint8_t[]){ 10, 11, 100, 101, 110, 111, 20, 21, 30, 31 }),
                    10);
}
END_TEST

START_TEST (pictures_of_other_sequences_are_left_out)
{
  g_autoptr (PltFrames) frames = load_takes (PLT_LIST ("d_3", "d_1"), "f/d_%d_%d.png", 11, NULL);

  ck_assert_uint_eq (frames->n_frames, 4);
  ck_assert_mem_eq (frames->pixels, ((uint8_t[]){ 30, 31, 10, 11 }), 4);
}
END_TEST

START_TEST (a_pairing_that_would_be_a_guess_is_refused)
{
  const struct
  {
    const char *const *names;
    const char *pattern, *message;
  } cases[] = {
    { PLT_LIST ("reach", "wave"), "f/take_%d_%d.png",
      "which sequence the pictures called “take_1”" },
    { PLT_LIST ("d_0", "d_1"), "f/take_%d_%d.png", "which sequence the pictures called “take_2”" },
    { PLT_LIST ("d", "d_1"), "f/d_%d.%d.png", "could belong to sequence “d” or to “d_1”" },
    { PLT_LIST ("d_1", "e"), "f/d_%d_%d.png", "0 frames, but sequence “e” has 2 steps" },
    { PLT_LIST ("d_10", "d_9"), "f/%d%02d.png", "d_10 is given before d_9" },
  };
  g_autoptr (GError) error = NULL;

  ck_assert_ptr_null (load_takes (cases[_i].names, cases[_i].pattern, 2, &error));
  plt_assert_contains (error->message, cases[_i].message);
}
END_TEST

START_TEST (every_layout_of_a_stack_gives_the_same_frames)
{
  enum
  {
    N_PIXELS = 2 * 5,
    N = 3 * N_PIXELS * 3
  };
  uint8_t bytes[N], planes[N];
  float shares[N];
  double levels[N];

  for (size_t i = 0; i < N; i++)
    {
      bytes[i] = (uint8_t) (255 - 2 * i);
      planes[(i / 3 / N_PIXELS * 3 + i % 3) * N_PIXELS + i / 3 % N_PIXELS] = bytes[i];
      shares[i] = (float) bytes[i] / 255;
      levels[i] = bytes[i];
    }
  write_stack ("pixels.npy", "|u1", "3, 2, 5, 3", bytes, sizeof bytes);
  write_stack ("planes.npy", "|u1", "1, 3, 3, 2, 5", planes, sizeof planes);
  write_stack ("shares.npy", "<f4", "3, 2, 5, 3", shares, sizeof shares);
  write_stack ("levels.npy", "<f8", "3, 2, 5, 3", levels, sizeof levels);
  for (const char *const *name = PLT_LIST ("pixels.npy", "planes.npy", "shares.npy", "levels.npy");
       *name != NULL; name++)
    {
      g_autoptr (PltFrames) frames = load_well (*name);

      ck_assert_int_eq (frames->shape.width, 5);
      ck_assert_mem_eq (frames->pixels, bytes, N);
    }
}
END_TEST

START_TEST (large_frames_are_averaged_down_with_a_notice)
{
  g_autoptr (GPtrArray) notices = g_ptr_array_new_with_free_func (g_free);
  uint8_t stripes[3 * 8 * 16];

  for (size_t i = 0; i < sizeof stripes; i++)
    stripes[i] = i % 4 == 0 ? 200 : 0;
  write_stack ("f.npy", "|u1", "3, 8, 16", stripes, sizeof stripes);

  g_autoptr (PltFrames) frames = load ("f.npy", 4, notices, NULL);
  ck_assert_uint_eq (notices->len, 1);
  plt_assert_contains (notices->pdata[0], "from 16 × 8 to 4 × 2");
  for (size_t i = 0; i < 3 * plt_image_n_values (frames->shape); i++)
    ck_assert_int_le (abs (frames->pixels[i] - 50), 1);
}
END_TEST

START_TEST (bad_pictures_are_named)
{
  write_picture ("f/1.png", 4, 3, 0xff);
  write_picture ("f/2.png", 4, 3, 0xff);
  assert_refused ("f", PLT_LIST ("/f: ", "2 frames", "3 steps"));
  assert_refused ("f/1.png", PLT_LIST ("1.png: ", "Give the folder"));
  write_picture ("f/3.png", 4, 5, 0xff);
  assert_refused ("f", PLT_LIST ("3.png: the size is 4 × 5", "1.png is 4 × 3"));
  plt_test_write ("f/2.png", "cut short");
  assert_refused ("f", PLT_LIST ("2.png: the picture cannot be read"));
  write_picture ("g/a/1.png", 4, 3, 0xff);
  write_picture ("g/b/1.png", 4, 3, 0xff);
  assert_refused ("g", PLT_LIST ("g/a: ", "sequence “a” has 2 steps"));
  assert_refused ("absent", PLT_LIST ("absent: cannot be read"));
}
END_TEST

START_TEST (held_out_frames_set_neither_colour_nor_scale)
{
  const double values[] = { 0.2, 0.2, 0.2, 1, 1, 1, 30, 60, 90 };

  write_stack ("f.npy", "<f8", "3, 1, 1, 3", values, sizeof values);

  g_autoptr (PltFrames) frames =
      load_holding_out ("f.npy", (const bool[]){ false, true }, 64, NULL, NULL);
  ck_assert_int_eq (frames->shape.channels, 1);
  ck_assert_mem_eq (frames->pixels, ((const uint8_t[]){ 51, 255, 60 }), 3);
}
END_TEST

START_TEST (bad_stacks_are_named)
{
  write_stack ("flat.npy", "|u1", "3, 1", "abc", 3);
  assert_refused ("flat.npy", PLT_LIST ("flat.npy: ", "not a stack of frames"));
  write_stack ("signed.npy", "<f8", "3, 1, 1", (double[]){ 0, -0.5, 1 }, 3 * sizeof (double));
  assert_refused ("signed.npy", PLT_LIST ("signed.npy: frame 2 has the value -0.5"));
}
END_TEST

/* Each step's frame has its value for a grey, in one stack or in one for each sequence. */
START_TEST (frames_are_cut_with_their_steps)
{
  const char *const *paths = PLT_LIST (
      plt_test_write ("a.csv", "sequence,x\na,11\na,19\na,12\na,18\na,13\nb,17\nb,14\nb,16\n"));
  const uint8_t greys[] = { 11, 19, 12, 18, 13, 17, 14, 16 };
  g_auto (PltReading) reading =
      plt_test_reading (plt_kind_find ("mtrnn"), paths, PLT_LIST ("where", "x!=12 && x!=17"));
  const PltStepRequest request = { .paths = paths,
                                   .min_steps = 2,
                                   .has_frames = true,
                                   .rules = PLT_OPTIONS (PltRowRuleOptions, reading.params) };
  g_autoptr (PltSequences) sequences = plt_sequences_load_by_rules (&request, &reading, NULL);

  g_mkdir_with_parents (plt_test_scratch_path ("f"), 0700);
  write_stack ("all.npy", "|u1", "8, 1, 1", greys, 8);
  write_stack ("f/a.npy", "|u1", "5, 1, 1", greys, 5);
  write_stack ("f/b.npy", "|u1", "3, 1, 1", greys + 5, 3);

  g_autoptr (PltFrames) frames =
      plt_frames_load_for (sequences, (bool[]){ false, true, true },
                           plt_test_scratch_path (_i == 0 ? "all.npy" : "f"), 64, &reading, NULL);
  ck_assert_uint_eq (frames->n_frames, 6);
  ck_assert_mem_eq (frames->pixels, ((uint8_t[]){ 11, 19, 18, 13, 14, 16 }), 6);
}
END_TEST

void
plt_test_register (void)
{
  plt_test_add (frames_are_cut_with_their_steps, 2);
  plt_test_add (pictures_are_taken_in_the_order_of_their_numbers, 3);
  plt_test_add (each_sequence_may_have_a_folder_or_a_stack, 1);
  plt_test_add (pictures_go_to_the_sequence_of_their_name_or_number, 5);
  plt_test_add (pictures_of_other_sequences_are_left_out, 1);
  plt_test_add (a_pairing_that_would_be_a_guess_is_refused, 5);
  plt_test_add (every_layout_of_a_stack_gives_the_same_frames, 1);
  plt_test_add (large_frames_are_averaged_down_with_a_notice, 1);
  plt_test_add (bad_pictures_are_named, 1);
  plt_test_add (held_out_frames_set_neither_colour_nor_scale, 1);
  plt_test_add (bad_stacks_are_named, 1);
}
