/* Parameters as the fields of a struct, and as words in a message. */
#include "base/message.h"
#include "support/test.h"

#include <math.h>

typedef enum
{
  PACE_QUICK,
  PACE_SLOW,
  PACE_NUMBER,
} Pace;

typedef struct
{
  int32_t n_restarts;
  bool gave_restarts;
  size_t n_steps;
  int64_t seed;
  Pace pace;
  double pace_number;
  bool is_patient;
  const char *title;
} Options;

typedef struct
{
  double width;
} OtherOptions;

static const PltChoice paces[] = { { "quick", "Quick" }, { "slow", "Very Slow" }, { NULL } };

static const PltParam rows[] = {
  { .key = "restarts",
    .label = "Starts",
    .field = PLT_FIELD (Options, n_restarts),
    .given_field = PLT_FIELD (Options, gave_restarts),
    .max = 99 },
  { .key = "steps", .field = PLT_FIELD (Options, n_steps), .initial = "10", .max = 1e12 },
  { .key = "seed", .field = PLT_FIELD (Options, seed), .max = UINT32_MAX },
  { .key = "pace",
    .label = "Speed",
    .field = PLT_FIELD (Options, pace),
    .second_field = PLT_FIELD (Options, pace_number),
    .type = PLT_PARAM_CHOICE,
    .initial = "quick",
    .choices = paces,
    .max = 1 },
  { .key = "patient",
    .field = PLT_FIELD (Options, is_patient),
    .type = PLT_PARAM_SWITCH,
    .initial = "true" },
  { .key = "title", .field = PLT_FIELD (Options, title), .type = PLT_PARAM_TEXT },
  { .key = "width",
    .field = PLT_FIELD (OtherOptions, width),
    .type = PLT_PARAM_REAL,
    .initial = "2.5" },
  { NULL },
};

static const char *
slow_pace_takes_more_steps (const PltParams *params, const char *key)
{
  return g_str_equal (key, "steps") && g_str_equal (plt_params_text (params, "pace"), "slow")
             ? "500"
             : NULL;
}

static PltParams *
make_params (const char *const *settings)
{
  PltParams *params = plt_params_new_from_tables (NULL, (const PltParam *const[]){ rows, NULL },
                                                  slow_pace_takes_more_steps);

  for (; settings != NULL && *settings != NULL; settings += 2)
    ck_assert (plt_params_set (params, settings[0], settings[1], NULL));
  return params;
}

START_TEST (fields_get_the_defaults_or_a_mark_for_no_value)
{
  g_autoptr (PltParams) params = make_params (NULL);
  const Options options = PLT_OPTIONS (Options, params);

  ck_assert_int_eq (options.n_restarts, -1);
  ck_assert (!options.gave_restarts);
  ck_assert_uint_eq (options.n_steps, 10);
  ck_assert_int_eq (options.pace, PACE_QUICK);
  ck_assert (isnan (options.pace_number));
  ck_assert (options.is_patient);
  ck_assert_ptr_null (options.title);
  ck_assert (PLT_OPTIONS (OtherOptions, params).width == 2.5);
}
END_TEST

START_TEST (fields_get_the_values_however_they_are_typed)
{
  g_autoptr (PltParams) params =
      make_params (PLT_LIST ("restarts", "1.0", "steps", "1e11", "seed", "4294967295", "pace",
                             ".25", "patient", "false", "title", "7"));
  const Options options = PLT_OPTIONS (Options, params);

  ck_assert_int_eq (options.n_restarts, 1);
  ck_assert (options.gave_restarts);
  ck_assert_uint_eq (options.n_steps, 100000000000);
  ck_assert_int_eq (options.seed, UINT32_MAX);
  ck_assert_int_eq (options.pace, PACE_NUMBER);
  ck_assert (options.pace_number == 0.25);
  ck_assert (!options.is_patient);
  ck_assert_str_eq (options.title, "7");
}
END_TEST

START_TEST (fields_get_chosen_and_preset_values)
{
  g_autoptr (PltParams) params = make_params (PLT_LIST ("pace", "slow"));

  plt_params_choose (params, "restarts", "4");

  const Options options = PLT_OPTIONS (Options, params);
  ck_assert_int_eq (options.n_restarts, 4);
  ck_assert (!options.gave_restarts);
  ck_assert_int_eq (options.pace, PACE_SLOW);
  ck_assert_uint_eq (options.n_steps, 500);
}
END_TEST

static const struct
{
  const char *message, *with_flags, *with_labels, *first_key;
} messages[] = {
  { NULL, NULL, NULL, NULL },
  { "Keep --pace.", "Keep --pace.", "Keep --pace.", NULL },
  { "⟦--restarts⟧ or ⟦--pace slow⟧", "--restarts or --pace slow", "“Starts” or “Speed: Very Slow”",
    "restarts" },
  { "Use ⟦--pace 0.5⟧.", "Use --pace 0.5.", "Use “Speed: 0.5”.", "pace" },
  { "⟦--burn-in a b⟧, ⟦--pace⟧", "--burn-in a b, --pace", "“Burn in: a b”, “Speed”", "pace" },
  { "Use ⟦--history⟧.", "Use --history.", "Use “New History”.", NULL },
  { "Only ⟦--out⟧ has", "Only --out has", "Only “Export All Results” has", NULL },
  { "⟦--.csv: use ⟦--pace⟧", "⟦--.csv: use --pace", "⟦--.csv: use “Speed”", "pace" },
  { "⟦--pace slow", "⟦--pace slow", "⟦--pace slow", NULL },
};

START_TEST (each_front_end_words_a_message_in_its_own_terms)
{
  g_autoptr (PltParams) params = make_params (NULL);
  g_autofree char *with_flags = plt_message_with_flags (messages[_i].message);
  g_autofree char *with_labels = plt_message_with_labels (messages[_i].message, params);
  const PltParam *first =
      messages[_i].message != NULL ? plt_message_find_param (messages[_i].message, params) : NULL;

  ck_assert_pstr_eq (with_flags, messages[_i].with_flags);
  ck_assert_pstr_eq (with_labels, messages[_i].with_labels);
  ck_assert_pstr_eq (first != NULL ? first->key : NULL, messages[_i].first_key);
}
END_TEST

void
plt_test_register (void)
{
  plt_test_add (fields_get_the_defaults_or_a_mark_for_no_value, 1);
  plt_test_add (fields_get_the_values_however_they_are_typed, 1);
  plt_test_add (fields_get_chosen_and_preset_values, 1);
  plt_test_add (each_front_end_words_a_message_in_its_own_terms, G_N_ELEMENTS (messages));
}
