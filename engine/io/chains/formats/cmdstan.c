/* CmdStan's CSV, with the sampler's settings in comments as "key = value (Default)". */
#include "io/bytes/reading.h"
#include "io/chains/reader.h"

#include <glib/gi18n.h>
#include <math.h>

static double
number_setting (const PltTable *table, const char *key, double otherwise)
{
  g_autofree char *text = plt_find_setting (table, key);

  if (text == NULL)
    return otherwise;
  return g_str_equal (text, "true") ? 1 : g_ascii_strtod (text, NULL);
}

static bool
is_cmdstan (const PltChainFile *file)
{
  return number_setting (file->table, "stan_version_major", 0) > 0;
}

static bool
check_method (const PltTable *table, GError **error)
{
  g_autofree char *method = plt_find_setting (table, "method");

  if (method == NULL || g_str_equal (method, "sample"))
    return true;

  g_autofree char *excerpt = plt_excerpt (method);
  return plt_refuse_input (error,
                           _ ("%s: this is the output of Stan’s “%s”, which is not a Markov chain. "
                              "Run the model with “sample”."),
                           table->name, excerpt);
}

static size_t
count_warmup_rows (const PltChainFile *file)
{
  const PltTable *table = file->table;
  g_autofree char *algorithm = plt_find_setting (table, "algorithm");

  if (number_setting (table, "save_warmup", 0) == 0 || g_strcmp0 (algorithm, "fixed_param") == 0)
    return 0;

  /* RStan calls it "warmup". */
  const double n_iterations =
      number_setting (table, "num_warmup", number_setting (table, "warmup", 0));
  const double n_saved = ceil (n_iterations / fmax (number_setting (table, "thin", 1), 1));
  return (size_t) fmin (fmax (n_saved, 0), (double) file->n_rows);
}

/* "eta.1.2" is Stan's eta[1,2]. */
static void
label_element (PltVariable *variable)
{
  char *indices = strchr (variable->label, '.');

  if (indices == NULL || indices[strspn (indices, "." G_CSET_DIGITS)] != '\0')
    return;

  g_autofree char *stem = variable->label;
  *indices++ = '\0';
  variable->label = g_strdup_printf ("%s[%s]", stem, g_strdelimit (indices, ".", ','));
}

static bool
read_cmdstan (PltChainFile *file, GError **error)
{
  const PltTable *table = file->table;
  PltChainColumns *columns = &file->columns;

  columns->has_free_names = true;
  if (!check_method (table, error) || !plt_chain_file_read_table (file, NULL, NULL, error))
    return false;
  for (size_t i = 0; i < columns->variables->len; i++)
    label_element (&g_array_index (columns->variables, PltVariable, i));
  columns->max_tree_depth =
      number_setting (table, "max_depth", number_setting (table, "max_treedepth", 0));
  file->n_warmup = count_warmup_rows (file);
  return plt_chain_file_add_table (file, error);
}

const PltFormat plt_cmdstan_format = {
  .name = N_ ("CmdStan CSV"),
  .yields = PLT_YIELDS_CHAINS,
  .matches_table = is_cmdstan,
  .read_chains = read_cmdstan,
};
