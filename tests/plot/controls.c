/* What a run's controls offer, and how its parameters are worded. */
#include "base/paths.h"
#include "figures/presenter.h"
#include "figures/run-words.h"
#include "form/comma-list.h"
#include "support/test.h"

#include <math.h>

static PltRun *
check_chains (size_t n_chains, const char *const *settings)
{
  g_autoptr (GString) text = g_string_new ("chain,mu,\"a,b\",\"eta[1,2]\"\n");

  for (size_t row = 0; row < 50 * n_chains; row++)
    g_string_append_printf (text, "%zu,%f,%f,%f\n", row / 50 + 1, sin ((double) (row * row)),
                            cos ((double) (row * row * 3)), sin ((double) (row * row * 7)));
  return plt_test_run (plt_kind_find ("mcmc"), PLT_LIST (plt_test_write ("draws.csv", text->str)),
                       settings);
}

static PltOffer *
ask (const PltRun *run, const char *key)
{
  const PltControl *control = plt_presenter_for (run->record->kind)->controls;

  ck_assert_msg (run->record->status == PLT_STATUS_FINISHED, "%s", run->record->verdict);
  while (!g_str_equal (control->key, key))
    control++;
  return control->offer (run);
}

static void
assert_named (const PltOffer *offer, const char *want)
{
  g_autofree char *text = plt_offer_join_named (offer);

  ck_assert_str_eq (text, want);
}

START_TEST (every_control_is_of_an_adjustable_parameter)
{
  for (const PltKind *const *kind = plt_kinds (); *kind != NULL; kind++)
    {
      g_autoptr (PltParams) params = plt_params_new (*kind);

      for (const PltControl *control = plt_presenter_for (*kind)->controls;
           control != NULL && control->key != NULL; control++)
        ck_assert_msg (plt_params_find (params, control->key)->adjustable, "%s", control->key);
    }
}
END_TEST

START_TEST (chains_that_were_left_out_are_still_offered)
{
  g_autoptr (PltRun) run = check_chains (5, PLT_LIST ("skip-chains", "1,4-5"));
  g_autoptr (PltOffer) offer = ask (run, "skip-chains");

  ck_assert_uint_eq (offer->options->len, 5);
  assert_named (offer, "1,4,5");
  ck_assert_int_eq (plt_offer_nth (offer, 2)->colour, 2);

  g_autoptr (PltRun) crowd = check_chains (20, PLT_LIST ("skip-chains", "7"));
  g_autoptr (PltOffer) many = ask (crowd, "skip-chains");
  ck_assert_uint_eq (many->options->len, 20);
  ck_assert_int_eq (plt_offer_nth (many, 0)->colour, PLT_NO_COLOUR);
}
END_TEST

START_TEST (each_offered_variable_can_be_left_out)
{
  g_autoptr (PltRun) whole = check_chains (2, PLT_LIST ("burn-in", "0"));
  g_autoptr (PltOffer) all = ask (whole, "skip-variables");

  ck_assert_uint_eq (all->options->len, 3);

  const char *value = plt_offer_nth (all, (size_t) _i)->value;
  g_autoptr (PltRun) run = check_chains (2, PLT_LIST ("skip-variables", value));
  g_autoptr (PltOffer) rest = ask (run, "skip-variables");
  ck_assert_double_eq (plt_record_metric (run->record, "variables"), 2);
  ck_assert_uint_eq (rest->options->len, 3);
  assert_named (rest, value);
}
END_TEST

START_TEST (a_generation_from_one_state_offers_all)
{
  const char *path = plt_test_write ("paths.csv", "sequence,x,y1,y2\nup,0,1,2\nup,1,3,1\nup,2,2,5\n"
                                                  "down,2,0,3\ndown,1,4,4\ndown,0,1,0\n");
  g_autoptr (PltRun) network =
      plt_test_run (plt_kind_find ("mtrnn"), PLT_LIST (path), PLT_LIST ("iterations", "1"));
  g_autofree char *source = plt_path_of_run (network->record->id);
  g_autoptr (PltRun) run = plt_test_run (plt_kind_find ("generate"), PLT_LIST (source),
                                         PLT_LIST ("state", "down", "open-channels", "y*"));
  g_autoptr (PltOffer) states = ask (run, "state");
  g_autoptr (PltOffer) channels = ask (run, "open-channels");

  ck_assert_uint_eq (states->options->len, 2);
  ck_assert_str_eq (plt_offer_nth (states, 0)->value, "up");
  assert_named (channels, "y1,y2");
}
END_TEST

static void
assert_setting (const PltRun *run, const char *key, const char *want)
{
  g_autofree char *got = plt_word_setting (run->record, plt_params_find (run->record->params, key));

  ck_assert_pstr_eq (got, want);
}

START_TEST (a_setting_says_what_automatic_came_to)
{
  g_autoptr (PltRun) run = check_chains (2, PLT_LIST ("burn-in", "0.07", "seed", "12345"));
  g_autoptr (PltRun) other = check_chains (2, PLT_LIST ("lags", "2e3"));

  assert_setting (run, "burn-in", "7\u00a0%");
  assert_setting (run, "lags", "automatic: 100");
  assert_setting (run, "seed", "12345");
  assert_setting (run, "follow", "Off");
  assert_setting (run, "delimiter", NULL);
  assert_setting (other, "burn-in", "automatic: 0\u00a0%");
  assert_setting (other, "lags", "2,000");
}
END_TEST

static const struct
{
  const char *list, *name, *suffix, *want;
} toggles[] = {
  { NULL, "a", "", "a" },
  { "a", "a", "", NULL },
  { "ab, b,", "a", "", "ab, b,a" },
  { "ab, b, c", "b", "", "ab, c" },
  { "x,eta[1,2]", "eta[1,2]", "", "x" },
  { "x=0.5", "y", "=1", "x=0.5,y=1" },
  { "x = 0.5,y=1", "x", "=1", "y=1" },
};

START_TEST (a_pick_goes_into_a_list_or_comes_out)
{
  g_autofree char *got =
      plt_comma_list_toggle (toggles[_i].list, toggles[_i].name, toggles[_i].suffix);

  ck_assert_pstr_eq (got, toggles[_i].want);
}
END_TEST

void
plt_test_register (void)
{
  plt_test_add (every_control_is_of_an_adjustable_parameter, 1);
  plt_test_add (chains_that_were_left_out_are_still_offered, 1);
  plt_test_add (each_offered_variable_can_be_left_out, 3);
  plt_test_add (a_generation_from_one_state_offers_all, 1);
  plt_test_add (a_setting_says_what_automatic_came_to, 1);
  plt_test_add (a_pick_goes_into_a_list_or_comes_out, G_N_ELEMENTS (toggles));
}
