#include "run/run-json.h"
#include "support/counting.h"
#include "support/test.h"

static const struct
{
  const char *key, *text, *refusal;
} typed[] = {
  { "steps", "1e3", NULL },
  { "steps", " 7 ", NULL },
  { "steps", "0", "a whole number from 1 to 1000000000" },
  { "steps", "2.5", "a whole number" },
  { "steps", "", "a whole number" },
  { "steps", "12abc", "a whole number" },
  { "scale", "10", NULL },
  { "scale", "0", "above 0 and at most 10" },
  { "scale", "nan", "a number" },
  { "scale", "0,5", "without a comma" },
  { "pace", "slow", NULL },
  { "pace", "-0.5", NULL },
  { "pace", "fast", "quick, slow or a number from -1 to 1" },
  { "patient", "maybe", "true or false" },
  { "device", "cuda:1", NULL },
  { "device", "cuda:x", "such as cuda:1" },
  { "name", "\xff", "UTF-8" },
};

START_TEST (a_refusal_says_what_is_allowed_and_changes_nothing)
{
  g_autoptr (PltParams) params = plt_params_new (&counting_kind);
  g_autoptr (GError) error = NULL;
  const bool accepted = plt_params_set (params, typed[_i].key, typed[_i].text, &error);

  ck_assert (accepted == (typed[_i].refusal == NULL));
  ck_assert (plt_params_is_given (params, typed[_i].key) == accepted);
  if (!accepted)
    plt_assert_contains (error->message, typed[_i].refusal);
}
END_TEST

START_TEST (a_chosen_value_yields_to_a_given_one_and_is_not_repeated)
{
  g_autoptr (PltParams) params = plt_params_new (&counting_kind);

  plt_params_set (params, "steps", "3", NULL);
  plt_params_choose (params, "steps", "4");
  plt_params_choose (params, "fail-at", "5");
  ck_assert_str_eq (plt_params_text (params, "steps"), "3");
  ck_assert_str_eq (plt_params_text (params, "fail-at"), "5");

  g_autoptr (PltParams) again = plt_params_copy_given (params);
  ck_assert_str_eq (plt_params_text (again, "steps"), "3");
  ck_assert_ptr_null (plt_params_text (again, "fail-at"));
}
END_TEST

START_TEST (the_command_survives_a_shell)
{
  const char *name = "it's $HOME; `a` \"b\"";
  g_autoptr (PltParams) params = plt_params_new (&counting_kind);
  g_auto (GStrv) words = NULL;

  plt_params_set (params, "name", name, NULL);
  plt_params_set (params, "pace", "slow", NULL);
  plt_params_set (params, "patient", "false", NULL);
  plt_params_set (params, "start", "/a b/ü.csv", NULL);

  g_autoptr (PltRecord) record = plt_record_new (params, PLT_LIST ("/data/my file*.csv"));
  g_autofree char *command = plt_record_command (record);
  ck_assert (g_shell_parse_argv (command, NULL, &words, NULL));
  ck_assert_msg (
      g_strv_equal ((const char *const *) words,
                    PLT_LIST ("plateau-cli", "count", "/data/my file*.csv", "--pace", "slow",
                              "--no-patient", "--start", "/a b/ü.csv", "--name", name)),
      "%s", command);
}
END_TEST

START_TEST (the_run_object_is_valid_json_with_typed_values)
{
  g_autoptr (PltParams) params = plt_params_new (&counting_kind);
  g_autoptr (PltRecord) record = plt_record_new (params, PLT_LIST ("/caf\xe9.csv"));

  plt_record_set_metric (record, "last", 0.1 + 0.2);
  plt_params_set (record->params, "scale", "1e-8", NULL);

  g_autoptr (JsonNode) written = plt_record_to_json (record);
  g_autofree char *text = plt_json_to_text (written);
  g_autoptr (JsonNode) read = json_from_string (text, NULL);
  JsonObject *metrics = json_object_get_object_member (json_node_get_object (read), "metrics");
  JsonObject *values = json_object_get_object_member (json_node_get_object (read), "parameters");

  ck_assert (json_object_get_double_member (metrics, "last") == 0.1 + 0.2);
  plt_assert_contains (text, "\"scale\" : 1e-08,\n"); /* JSON-GLib would read 1e-08.0 too. */
  ck_assert (json_object_get_null_member (metrics, "unset"));
  ck_assert_int_eq (json_object_get_int_member (values, "steps"), 10);
  ck_assert (!json_object_has_member (values, "patient"));
}
END_TEST

void
plt_test_register (void)
{
  plt_test_add (a_refusal_says_what_is_allowed_and_changes_nothing, G_N_ELEMENTS (typed));
  plt_test_add (a_chosen_value_yields_to_a_given_one_and_is_not_repeated, 1);
  plt_test_add (the_command_survives_a_shell, 1);
  plt_test_add (the_run_object_is_valid_json_with_typed_values, 1);
}
