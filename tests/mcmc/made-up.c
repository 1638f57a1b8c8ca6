#include "mcmc/made-up.h"

#include "base/format.h"
#include "mcmc/outputs.h"
#include "mcmc/plain.h"

static void
append_chain (GString *text, const PltMadeUp *variables, size_t n_variables, size_t chain,
              size_t length)
{
  g_autofree double *noise = g_new (double, n_variables *length);

  for (size_t i = 0; i < n_variables; i++)
    plt_fill_autoregression (noise + i * length, length, variables[i].correlation, chain << 32 | i);
  for (size_t draw = 0; draw < length; draw++)
    {
      g_string_append_printf (text, "\n%zu", chain + 1);
      for (size_t i = 0; i < n_variables; i++)
        {
          const double x = noise[i * length + draw];

          g_string_append_printf (
              text, ",%s",
              plt_format_exact (variables[i].draw != NULL ? variables[i].draw (chain, draw, x) : x)
                  .text);
        }
    }
}

const size_t *
plt_equal_lengths (size_t n_chains, size_t n_draws)
{
  static size_t lengths[1024];

  for (size_t chain = 0; chain <= n_chains; chain++)
    lengths[chain] = chain < n_chains ? n_draws : 0;
  return lengths;
}

const char *
plt_write_made_up (const PltMadeUp *variables, const size_t *lengths)
{
  g_autoptr (GString) text = g_string_new ("chain");
  size_t n_variables = 0;

  for (; variables[n_variables].name != NULL; n_variables++)
    g_string_append_printf (text, ",\"%s\"", variables[n_variables].name);
  for (size_t chain = 0; lengths[chain] > 0; chain++)
    append_chain (text, variables, n_variables, chain, lengths[chain]);
  return plt_test_write ("draws.csv", g_string_append_c (text, '\n')->str);
}

PltRun *
plt_diagnose_made_up (const PltMadeUp *variables, const size_t *lengths,
                      const char *const *settings)
{
  return plt_test_diagnose (PLT_LIST (plt_write_made_up (variables, lengths)), settings);
}
