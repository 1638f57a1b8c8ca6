/* A wrong name is refused while the files are loaded, which is all that the data page does. */
#include "base/message.h"
#include "run/kind.h"
#include "support/test.h"

#include <math.h>

static const char *
write_table (const char *first_column)
{
  g_autoptr (GString) text = g_string_new (first_column);

  g_string_append (text, ",speed,height\n");
  for (int32_t row = 0; row < 40; row++)
    g_string_append_printf (text, "%s,%f,%f\n", row < 20 ? "walk" : "run", 2 + sin (row * row),
                            2 + cos (row * row * 3));
  return plt_test_write ("table.csv", text->str);
}

static const char *
write_file_for (const char *job)
{
  if (!g_str_equal (job, "generate"))
    return write_table (g_str_equal (job, "mcmc") ? "chain" : "sequence");

  g_autoptr (PltRun) run =
      plt_test_run (plt_kind_find ("mtrnn"), PLT_LIST (write_table ("sequence")),
                    PLT_LIST ("iterations", "1", "fast", "2", "slow", "1"));
  ck_assert (plt_run_write_results (run, plt_test_scratch_path ("trained"), NULL));
  return plt_test_scratch_path ("trained/network.safetensors");
}

static const struct
{
  const char *job, *key, *text, *advice;
} mistakes[] = {
  { "mcmc", "variables", "sped", "Did you mean “speed”? Give one of speed, height." },
  { "mcmc", "skip-variables", "speed,z", "“z”. Give one of speed, height." },
  { "mcmc", "corner", "Height", "Did you mean “height”?" },
  { "mcmc", "skip-chains", "3", "the last is 2" },
  { "mcmc", "chain-column", "chian", "Did you mean “chain”?" },
  { "mcmc", "weight-column", "w", "chain, speed, height" },
  { "mcmc", "derive", "a=2*sped", "`speed`" },
  { "mtrnn", "hold-out-names", "Walk", "Did you mean “walk”? Give one of walk, run." },
  { "mtrnn", "channel-feedback", "hieght=1", "Did you mean “height”? Give one of speed, height." },
  { "mtrnn", "channel-feedback", "code_1=1", "Give one of speed, height." },
  { "mtrnn", "groups", "3", "the data has 2" },
  { "mtrnn", "where", "sped>1", "`speed`" },
  { "mtrnn", "keep", "sped", "Did you mean “speed”?" },
  { "generate", "state", "Run", "Did you mean “run”? Give one of walk, run." },
  { "generate", "blend-with", "jump", "Give one of walk, run." },
  { "generate", "open-channels", "x", "Give one of speed, height." },
  { "nmf", "leave-out", "hight", "Did you mean “height”?" },
  { "nmf", "label-columns", "name", "sequence, speed, height" },
};

START_TEST (a_wrong_name_is_refused_with_the_choices)
{
  const PltKind *kind = plt_kind_find (mistakes[_i].job);
  const char *path = write_file_for (kind->key);
  g_autoptr (PltParams) params = plt_params_new (kind);
  g_autoptr (GPtrArray) notices = g_ptr_array_new_with_free_func (g_free);
  g_autoptr (GError) error = NULL;
  const PltParam *param = plt_params_find (params, mistakes[_i].key);

  ck_assert (plt_param_takes_names (param));
  ck_assert (plt_params_set (params, param->key, mistakes[_i].text, NULL));
  if (g_str_equal (param->key, "groups"))
    plt_params_set (params, "output", "softmax", NULL);
  ck_assert_ptr_null (plt_kind_load (
      kind, &(PltReading){ .paths = PLT_LIST (path), .params = params, .notices = notices },
      &error));
  ck_assert_msg (plt_message_find_param (error->message, params) == param, "%s", error->message);
  plt_assert_contains (error->message, mistakes[_i].advice);
}
END_TEST

/* The form would start a run without reading the files again. */
START_TEST (no_text_goes_unchecked)
{
  for (const PltKind *const *kind = plt_kinds (); *kind != NULL; kind++)
    {
      g_autoptr (PltParams) params = plt_params_new (*kind);

      for (size_t i = 0; i < plt_params_count (params); i++)
        {
          const PltParam *param = plt_params_nth (params, i);

          ck_assert_msg (param->type != PLT_PARAM_TEXT || param->accepts != NULL
                             || plt_param_takes_names (param) || g_str_equal (param->key, "name"),
                         "%s", param->key);
        }
    }
}
END_TEST

START_TEST (remedies_are_read_from_a_refusal)
{
  g_autoptr (PltParams) params = plt_params_new (plt_kind_find ("mcmc"));
  g_autoptr (GPtrArray) remedies = plt_message_list_remedies (
      "With ⟦--header auto⟧, check ⟦--walkers⟧, not ⟦--walkers N⟧. Use ⟦--draw-axis 0⟧ "
      "⟦--chain-axis 1⟧, or ⟦--chain-axis none⟧.",
      params);

  ck_assert_uint_eq (remedies->len, 2);
  ck_assert_str_eq (plt_params_text (remedies->pdata[0], "draw-axis"), "0");
  ck_assert_str_eq (plt_params_text (remedies->pdata[0], "chain-axis"), "1");
  ck_assert_str_eq (plt_params_text (remedies->pdata[1], "draw-axis"), "auto");
  ck_assert_str_eq (plt_params_text (remedies->pdata[1], "chain-axis"), "none");
}
END_TEST

void
plt_test_register (void)
{
  plt_test_add (a_wrong_name_is_refused_with_the_choices, G_N_ELEMENTS (mistakes));
  plt_test_add (no_text_goes_unchecked, 1);
  plt_test_add (remedies_are_read_from_a_refusal, 1);
}
