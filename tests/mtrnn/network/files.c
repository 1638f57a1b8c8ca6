/* Sequences as people save them, and networks as files. */
#include "io/formats/load.h"
#include "mtrnn/train/initialise.h"
#include "mtrnn/train/kind.h"
#include "mtrnn/train/options.h"
#include "support/test.h"

typedef struct
{
  PltSequences *sequences;
  char *words; /* The notices, or else the refusal. */
} Loaded;

static void
loaded_clear (Loaded *loaded)
{
  g_clear_pointer (&loaded->sequences, plt_sequences_free);
  g_free (loaded->words);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Loaded, loaded_clear)

static PltParams *
new_params (const char *const *settings)
{
  PltParams *params = plt_params_new (&plt_mtrnn_kind);

  for (; settings != NULL && *settings != NULL; settings += 2)
    ck_assert (plt_params_set (params, settings[0], settings[1], NULL));
  return params;
}

static Loaded
load (const char *const *paths, const char *const *settings)
{
  g_autoptr (PltParams) params = new_params (settings);
  g_autoptr (GPtrArray) notices = g_ptr_array_new_with_free_func (g_free);
  const PltReading reading = { .paths = paths, .params = params, .notices = notices };
  g_autoptr (GError) error = NULL;
  PltSequences *sequences = plt_sequences_load (paths, 2, &reading, &error);

  g_ptr_array_add (notices, NULL);
  ck_assert (sequences != NULL || error->code == PLT_ERROR_INPUT);
  return (Loaded){ sequences, error != NULL ? g_strdup (error->message)
                                            : g_strjoinv ("\n", (GStrv) notices->pdata) };
}

/* Every readable case holds these two sequences. */
static const double values[] = { 1, 10, 2, 20, 3, 30, 5, 50, 4, 40 };

static void
assert_the_sequences (const Loaded *loaded, const char *first, const char *second)
{
  const PltSequences *sequences = loaded->sequences;

  ck_assert_msg (sequences != NULL, "%s", loaded->words);
  ck_assert_uint_eq (sequences->n_sequences, 2);
  ck_assert_uint_eq (sequences->steps->n_columns, 2);
  ck_assert_uint_eq (sequences->starts[1], 3);
  ck_assert_uint_eq (sequences->starts[2], 5);
  ck_assert_str_eq (plt_sequences_name (sequences, 0), first);
  ck_assert_str_eq (plt_sequences_name (sequences, 1), second);
  plt_assert_close ("values", sequences->steps->values, values, G_N_ELEMENTS (values), 0);
}

static const struct
{
  const char *text, *first, *second, *notice;
} tables[] = {
  { "sequence,x,y\na,1,10\na,2,20\na,3,30\nb,5,50\nb,4,40\n", "a", "b", "" },
  { "x;y;Sequence\n1;10;07\n2;20;07\n3;30;07\n5;50;8\n4;40;8\n", "07", "8", "" },
  { "sequence,x,y\na,1,10\nb,5,50\na,2,20\nb,4,40\na,3,30\n", "a", "b", "again on line 4" },
  { "task,x,y\na,1,10\na,2,20\na,3,30\nb,5,50\nb,4,40\n", "a", "b",
    "column “task” (its name) was taken" },
  { "a,1,10\na,2,20\na,3,30\nb,5,50\nb,4,40\n", "a", "b", "column 1 (words in blocks) was taken" },
  { "trial,Time (s),x,y\n1,0,1,10\n1,.1,2,20\n1,.2,3,30\n2,0,5,50\n2,.1,4,40\n", "1", "2",
    "“Time (s)” (the time) was taken" },
  { "sequence,t,y\na,1,10\na,2,20\na,3,30\nb,5,50\nb,4,40\n", "a", "b", "" },
  { ",sequence,x,y\n0,a,1,10\n1,a,2,20\n2,a,3,30\n3,b,5,50\n4,b,4,40\n", "a", "b", "left out" },
  { "sequence,x,grip,y\na,1,open,10\na,2,open,20\na,3,shut,30\nb,5,open,50\nb,4,shut,40\n", "a",
    "b", "“grip” (words) was left out" },
};

START_TEST (tables_give_their_sequences)
{
  g_auto (Loaded) loaded = load (PLT_LIST (plt_test_write ("arm.csv", tables[_i].text)), NULL);

  assert_the_sequences (&loaded, tables[_i].first, tables[_i].second);
  plt_assert_contains (loaded.words, tables[_i].notice);
  ck_assert (tables[_i].notice[0] != '\0' || loaded.words[0] == '\0');
}
END_TEST

START_TEST (flags_overrule_the_guesses)
{
  const char *path =
      plt_test_write ("arm.csv", "run,step,time\n7,1,10\n7,2,20\n7,3,30\n9,5,50\n9,4,40\n");
  g_auto (Loaded) loaded = load (PLT_LIST (path), PLT_LIST ("sequence-column", "run"));
  g_auto (Loaded) rising = load (PLT_LIST (plt_test_write ("b.csv", "time,x\n1,5\n2,4\n")),
                                 PLT_LIST ("keep-time", "true"));
  g_auto (Loaded) absent = load (PLT_LIST (path), PLT_LIST ("sequence-column", "walk"));

  assert_the_sequences (&loaded, "7", "9");
  ck_assert (rising.sequences != NULL && rising.sequences->steps->n_columns == 2);
  plt_assert_contains (absent.words, "arm.csv has no column “walk”");
}
END_TEST

START_TEST (each_file_may_be_a_sequence)
{
  const char *reach = plt_test_write ("reach.csv", "x,y\n1,10\n2,20\n3,30\n");
  g_auto (Loaded) loaded =
      load (PLT_LIST (reach, plt_test_write ("lift.tsv", "y\tx\n50\t5\n40\t4\n")), NULL);
  g_auto (Loaded) namesakes =
      load (PLT_LIST (reach, plt_test_write ("reach.txt", "x y\n5 50\n4 40\n")), NULL);
  g_auto (Loaded) other =
      load (PLT_LIST (reach, plt_test_write ("z.csv", "x,z\n5,50\n4,40\n")), NULL);
  g_auto (Loaded) fewer = load (PLT_LIST (reach, plt_test_write ("x.csv", "x\n5\n4\n")), NULL);

  assert_the_sequences (&loaded, "reach", "lift");
  assert_the_sequences (&namesakes, "reach", "reach (2)");
  plt_assert_contains (other.words, "z.csv: there is no channel “y”");
  plt_assert_contains (fewer.words, "x.csv: its number of channels is 1");
}
END_TEST

static const char *
write_npy (const char *name, const char *shape, const double *numbers, size_t n)
{
  g_autofree char *header =
      g_strdup_printf ("{'descr': '<f8', 'fortran_order': False, 'shape': (%s), }\n", shape);
  g_autoptr (GString) bytes = g_string_new_len ("\x93NUMPY\1\0", 8);

  g_string_append_c (bytes, (char) strlen (header));
  g_string_append_c (bytes, '\0');
  g_string_append (bytes, header);
  g_string_append_len (bytes, (const char *) numbers, (ssize_t) (n * sizeof (double)));
  ck_assert (g_file_set_contents (plt_test_scratch_path (name), bytes->str, bytes->len, NULL));
  return plt_test_scratch_path (name);
}

START_TEST (arrays_give_their_sequences)
{
  double padded[] = { 1, 10, 2, 20, 3, 30, 5, 50, 4, 40, NAN, NAN };
  g_auto (Loaded) stack = load (PLT_LIST (write_npy ("s.npy", "2, 3, 2", padded, 12)), NULL);
  g_auto (Loaded) pair = load (
      PLT_LIST (write_npy ("a.npy", "3, 2", values, 6), write_npy ("b.NPY", "2, 2", values + 6, 4)),
      NULL);
  g_auto (Loaded) images = load (PLT_LIST (write_npy ("i.npy", "1, 2, 3, 2", padded, 12)), NULL);

  assert_the_sequences (&stack, "s[0]", "s[1]");
  plt_assert_contains (stack.words, "padding");
  assert_the_sequences (&pair, "a", "b");
  plt_assert_contains (images.words, "i.npy: the array has 4 dimensions");

  padded[7] = INFINITY;
  g_auto (Loaded) holed = load (PLT_LIST (write_npy ("h.npy", "2, 3, 2", padded, 12)), NULL);
  plt_assert_contains (holed.words, "h.npy: the value at [1, 0, 1] is not finite");
}
END_TEST

static const char *const refusals[][2] = {
  { "sequence,x,y\na,1,10\na,2\na,3,30\n", "arm.csv: line 3" },
  { "sequence,x,y\na,1,10\na,2,inf\na,3,30\n", "line 3, column 3 (y): the value is not a finite" },
  { "sequence,x,y\na,1,10\na,2,2O\na,3,30\n", "line 3, column 3 (y): “2O” is not a number" },
  { "sequence,x,y\na,1,10\na,2,20\nb,3,30\n", "line 4: sequence “b” has only 1 step" },
  { "sequence,x,y\na,1,10\n,2,20\na,3,30\n", "line 3, column 1 (sequence): the sequence has no" },
  { "sequence,time\na,1\na,2\n", "arm.csv: there is no column of measurements" },
};

START_TEST (refusals_name_the_place)
{
  g_auto (Loaded) loaded = load (PLT_LIST (plt_test_write ("arm.csv", refusals[_i][0])), NULL);

  ck_assert_ptr_null (loaded.sequences);
  plt_assert_contains (loaded.words, refusals[_i][1]);
}
END_TEST

START_TEST (population_round_trip_is_close)
{
  const PltCoding coding = { 1, NULL, (double[]){ -3 }, (double[]){ 7 }, 0, 1, 10 };
  double activities[10], decoded, worst = 0;

  for (int32_t i = 0; i <= 1000; i++)
    {
      const double value = -3 + i / 100.0;

      plt_coding_encode (&coding, &value, 1, activities);
      plt_coding_decode (&coding, activities, 1, &decoded);
      worst = fmax (worst, fabs (decoded - value) / 10);
    }
  ck_assert_double_eq_tol (worst, 0.0031, 0.0001);

  plt_coding_encode (&coding, (double[]){ 1e9 }, 1, activities);
  ck_assert_double_gt (activities[9], 0.5);
}
END_TEST

static PltMtrnn *
design_network (const char *const *settings)
{
  g_auto (Loaded) loaded = load (
      PLT_LIST (plt_test_write ("arm.csv", "sequence,\"θ \"\"1\"\"\",y\nä,1,10\nä,2,20\nä,3,30\n")),
      NULL);
  g_autoptr (PltParams) params = new_params (settings);
  PltMtrnnOptions options = plt_mtrnn_options (params);

  options.weight_range = 0.5;

  PltMtrnn *network = plt_mtrnn_design (&options, loaded.sequences, NULL);
  network->precision = PLT_FLOAT64;
  return network;
}

START_TEST (network_survives_its_file)
{
  g_autoptr (PltMtrnn) network =
      design_network (PLT_LIST ("coding", "population", "activation", "elu", "alpha", "0.3",
                                "delay", "2", "channel-feedback", "y=0.25", "slow", "2"));
  g_autoptr (GBytes) bytes = plt_mtrnn_to_bytes (network);
  g_autoptr (GError) error = NULL;
  g_autoptr (PltMtrnn) read = plt_mtrnn_from_bytes (bytes, &error);

  plt_assert_no_error (error);
  plt_assert_close ("parameters", read->parameters, network->parameters,
                    plt_mtrnn_n_parameters (network), 0);
  plt_assert_close ("first rows", read->first_rows, values, 4, 0);
  plt_assert_close ("feedback", read->feedback, (double[]){ 0.9, 0.25 }, 2, 0);
  ck_assert_str_eq (read->coding.names[0], "θ \"1\"");
  ck_assert_str_eq (read->sequence_names[0], "ä");
  ck_assert_double_eq (read->model.context.alpha, 0.3);
  ck_assert_uint_eq (read->group_sizes[1], 10);

  g_autoptr (GBytes) again = plt_mtrnn_to_bytes (read);
  ck_assert (g_bytes_equal (again, bytes));
}
END_TEST

static void
assert_refused (const void *contents, size_t n_bytes, const char *part)
{
  g_autoptr (GBytes) bytes = g_bytes_new (contents, n_bytes);
  g_autoptr (GError) error = NULL;

  ck_assert_ptr_null (plt_mtrnn_from_bytes (bytes, &error));
  plt_assert_contains (error->message, part);
}

/* Each replaces text in the header with other text as long. */
static const char *const edits[][3] = {
  { "plateau-mtrnn-1", "plateau-mtrnn-2", "later version" },
  { "plateau-mtrnn-1", "pytorch-model-1", "not an MTRNN" },
  { "\"fast\":\"60\"", "\"fast\":\"61\"", "no array “W” of 83 × 83" },
  { "\"delay\":\"1\"", "\"delay\":\"0\"", "“delay”" },
  { "\"loss\":\"mse\"", "\"loss\":\"bce\"", "“loss”" },
  { "\"io\":\"2\"", "\"io\":\"3\"", "“channels”" },
  { "\"io\":\"2\"", "\"io\":[2]", "“io”" },
  { "\"tau\"", "\"tao\"", "no array “tau”" },
  { "F64", "I64", "“W” is of type I64" },
  { "[82,82]", "[82,83]", "damaged" },
  { "[82,82]", "[82,-2]", "damaged" },
  { "[82,82]", "\"82,82\"", "damaged" },
};

START_TEST (edited_header_is_refused)
{
  g_autoptr (PltMtrnn) network = design_network (NULL);
  size_t n_bytes = 0;
  g_autofree char *bytes = g_bytes_unref_to_data (plt_mtrnn_to_bytes (network), &n_bytes);
  const size_t length = strlen (edits[_i][0]);

  memcpy (memmem (bytes, n_bytes, edits[_i][0], length), edits[_i][1], length);
  assert_refused (bytes, n_bytes, edits[_i][2]);
}
END_TEST

START_TEST (impossible_values_are_refused)
{
  static const char *const blamed[] = { "“W”", "“tau”", "“b”" };
  g_autoptr (PltMtrnn) network = design_network (NULL);
  const size_t rows[] = { 0, plt_mtrnn_tau_row (network->shape),
                          plt_mtrnn_bias_row (network->shape) };

  plt_mtrnn_row (network, rows[_i])[plt_mtrnn_n_units (network->shape) - 1] = _i < 2 ? 0.5 : NAN;

  g_autoptr (GBytes) bytes = plt_mtrnn_to_bytes (network);
  assert_refused (g_bytes_get_data (bytes, NULL), g_bytes_get_size (bytes), blamed[_i]);
}
END_TEST

START_TEST (cut_file_is_refused)
{
  g_autoptr (PltMtrnn) network = design_network (PLT_LIST ("fast", "1", "slow", "0"));
  g_autoptr (GBytes) bytes = plt_mtrnn_to_bytes (network);

  for (size_t n = 0; n < g_bytes_get_size (bytes); n++)
    assert_refused (g_bytes_get_data (bytes, NULL), n, "cut short");
}
END_TEST

void
plt_test_register (void)
{
  plt_test_add (tables_give_their_sequences, G_N_ELEMENTS (tables));
  plt_test_add (flags_overrule_the_guesses, 1);
  plt_test_add (each_file_may_be_a_sequence, 1);
  plt_test_add (arrays_give_their_sequences, 1);
  plt_test_add (refusals_name_the_place, G_N_ELEMENTS (refusals));
  plt_test_add (population_round_trip_is_close, 1);
  plt_test_add (network_survives_its_file, 1);
  plt_test_add (edited_header_is_refused, G_N_ELEMENTS (edits));
  plt_test_add (impossible_values_are_refused, 3);
  plt_test_add (cut_file_is_refused, 1);
}
