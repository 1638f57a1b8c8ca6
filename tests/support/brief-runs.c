#include "support/brief-runs.h"

#include "run/kind.h"

#include <math.h>

#define N_ROWS 40

static const struct
{
  const char *kind;
  const char *settings[9];
} runs[N_BRIEF_RUNS] = {
  { "mtrnn", { "fast", "6", "slow", "3", "iterations", "5" } },
  { "nmf", { "rank", "2", "max-iterations", "10" } },
  { "nmf", { "rank", "1:2", "loss", "kl", "restarts", "3", "max-iterations", "10" } },
  { "nmf", { "rank", "2", "solver", "bld-mult", "max-iterations", "5" } },
  { "nmf", { "rank", "2", "solver", "vb", "max-iterations", "5" } },
  { "mcmc", { NULL } },
};

/* Whole positive numbers pass for a sequence, for counts and for a chain. */
static const char *
write_table (void)
{
  g_autoptr (GString) text = g_string_new ("x,y,z\n");

  for (int32_t row = 0; row < N_ROWS; row++)
    g_string_append_printf (text, "%ld,%ld,%d\n", lround (50 + 40 * sin (row)),
                            lround (50 + 40 * cos (0.3 * row)), 1 + row * 7 % 11);
  return plt_test_write ("table.csv", text->str);
}

PltRun *
brief_run (size_t index)
{
  g_autoptr (GStrvBuilder) builder = g_strv_builder_new ();

  g_strv_builder_add_many (builder, "device", plt_test_device_key (), "threads", "1", NULL);
  g_strv_builder_addv (builder, (const char **) runs[index].settings);

  g_auto (GStrv) settings = g_strv_builder_end (builder);
  return plt_test_run (plt_kind_find (runs[index].kind), PLT_LIST (write_table ()),
                       (const char *const *) settings);
}
