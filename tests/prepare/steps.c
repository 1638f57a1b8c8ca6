/* --derive and --where on sequences, in training and in generating. */
#include "base/format.h"
#include "io/reading.h"
#include "mtrnn/generate/results.h"
#include "mtrnn/network/network.h"
#include "prepare/derive-steps.h"

#define RECORDING                                                                                  \
  "episode,time,x,deg\n"                                                                           \
  "1,0.0,3,90\n1,0.1,1,45\n1,0.2,-4,0\n1,0.3,2,45\n1,0.4,5,180\n"                                  \
  "2,0.0,7,0\n2,0.1,-1,90\n2,0.2,4,45\n2,0.3,6,90\n2,0.4,,0\n"

static PltSequences *
load (const char *const *settings, GError **error)
{
  const char *const *paths = PLT_LIST (plt_test_write ("a.csv", RECORDING));
  g_auto (PltReading) reading = plt_test_reading (plt_kind_find ("mtrnn"), paths, settings);
  const PltStepRequest request = { .paths = paths,
                                   .min_steps = 2,
                                   .rules = PLT_OPTIONS (PltRowRuleOptions, reading.params) };

  return plt_sequences_load_by_rules (&request, &reading, error);
}

/* Returns: (transfer full): "x y/first: 1 2, 3 4/second: 5 6". */
static char *
render (const PltSequences *sequences)
{
  g_autofree char *names = g_strjoinv (" ", sequences->steps->column_names);
  GString *text = g_string_new (names);

  for (size_t s = 0; s < sequences->n_sequences; s++)
    {
      g_string_append_printf (text, "/%s:", plt_sequences_name (sequences, s));
      for (size_t t = 0; t < plt_sequences_length (sequences, s); t++)
        for (size_t c = 0; c < sequences->steps->n_columns; c++)
          g_string_append_printf (text, t > 0 && c == 0 ? ", %s" : " %s",
                                  plt_format_exact (plt_sequences_step (sequences, s, t)[c]).text);
    }
  return g_string_free (text, false);
}

static const struct
{
  const char *settings[7], *want;
} cases[] = {
  { { "where", "episode==2 && time<0.15" }, "x deg/2: 7 0, -1 90" },
  { { "where", "x>0", "leave-out", "deg" }, "x/1 part 1: 3, 1/1 part 2: 2, 5/2: 4, 6" },
  { { "derive", "turns=deg/360; y=x*turns", "where", "time>0.25", "leave-out", "x,deg" },
    "turns y/1: 0.125 0.25, 0.5 2.5/2: 0.25 1.5, 0 nan" },
  { { "derive", "t=round(100*time)", "where", "episode==1 && t<=20", "resample", "0.2" },
    "x deg t/1: 3 90 0, -4 0 20" },
};

START_TEST (the_steps_are_derived_and_cut)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (PltSequences) sequences = load (cases[_i].settings, &error);

  plt_assert_no_error (error);

  g_autofree char *got = render (sequences);
  ck_assert_str_eq (got, cases[_i].want);
  ck_assert_ptr_null (sequences->timing_warning);
}
END_TEST

static const char *const refusals[][3] = {
  { "derive", "y=1/deg", "a.csv: line 4 (sequence “1”, step 3): the derived channel “y”" },
  { "derive", "time=x", "already a column “time”" },
  { "where", "tme>0", "The nearest name is `time`" },
  { "where", "x<0", "No 2 steps in a row meet --where" },
};

START_TEST (a_rule_that_cannot_be_met_is_refused)
{
  g_autoptr (GError) error = NULL;

  ck_assert_ptr_null (load (PLT_LIST (refusals[_i][0], refusals[_i][1]), &error));
  plt_assert_contains (error->message, refusals[_i][2]);
}
END_TEST

START_TEST (new_data_gets_the_channels_of_the_training)
{
  g_autoptr (PltRun) training =
      plt_test_run (plt_kind_find ("mtrnn"), PLT_LIST (plt_test_write ("a.csv", RECORDING)),
                    PLT_LIST ("derive", "y=deg/45+time", "leave-out", "deg", "where", "episode==1",
                              "iterations", "2"));
  GBytes *network = plt_run_file (training, PLT_NETWORK_FILE);

  ck_assert_msg (network != NULL, "%s", training->record->verdict);

  const char *const *paths = PLT_LIST (plt_test_write_bytes (
      "n.safetensors", g_bytes_get_data (network, NULL), g_bytes_get_size (network)));
  const char *data = plt_test_write ("b.csv", _i == 0 ? "time,x,deg\n0,1,90\n0.5,4,45\n1,2,135\n"
                                                      : "x,y\n1,2\n4,1.5\n2,4\n");
  g_autoptr (PltRun) run =
      plt_test_run (plt_kind_find ("generate"), paths, PLT_LIST ("data", data));
  ck_assert_msg (run->record->status == PLT_STATUS_FINISHED, "%s", run->record->verdict);

  const PltMatrix *targets = plt_run_matrix (run, PLT_GENERATE_TARGETS);
  plt_assert_close ("targets", targets->values, (const double[]){ 1, 2, 4, 1.5, 2, 4 }, 6, 0);
  plt_assert_contains (run->record->notices->pdata[0], "trained only on steps where episode==1");
}
END_TEST

START_TEST (new_data_gets_the_step_of_the_training)
{
  const char *data = plt_test_write ("a.csv", "time,x\n0,1\n.5,4\n1,2\n1.5,7\n2,3\n");
  g_autoptr (PltRun) training =
      plt_test_run (plt_kind_find ("mtrnn"), PLT_LIST (data),
                    PLT_LIST ("derive", "y=x*x", "resample", "1", "iterations", "2"));
  GBytes *network = plt_run_file (training, PLT_NETWORK_FILE);
  const char *const *paths = PLT_LIST (plt_test_write_bytes (
      "n.safetensors", g_bytes_get_data (network, NULL), g_bytes_get_size (network)));
  const char *in_ms = plt_test_write ("ms.csv", "time,x\n0,1\n500,4\n1000,2\n1500,7\n2000,3\n");
  g_autoptr (PltRun) alike =
      plt_test_run (plt_kind_find ("generate"), paths, PLT_LIST ("data", data));
  g_autoptr (PltRun) refused =
      plt_test_run (plt_kind_find ("generate"), paths, PLT_LIST ("data", in_ms));
  g_autoptr (PltRun) run = plt_test_run (plt_kind_find ("generate"), paths,
                                         PLT_LIST ("data", in_ms, "resample", "1000"));

  ck_assert_uint_eq (plt_run_matrix (alike, PLT_GENERATE_TARGETS)->n_rows, 3);
  plt_assert_contains (refused->record->verdict, "--resample 1");
  ck_assert_uint_eq (plt_run_matrix (run, PLT_GENERATE_TARGETS)->n_rows, 3);
}
END_TEST

void
plt_test_register (void)
{
  plt_test_add (the_steps_are_derived_and_cut, G_N_ELEMENTS (cases));
  plt_test_add (a_rule_that_cannot_be_met_is_refused, G_N_ELEMENTS (refusals));
  plt_test_add (new_data_gets_the_channels_of_the_training, 2);
  plt_test_add (new_data_gets_the_step_of_the_training, 1);
}
