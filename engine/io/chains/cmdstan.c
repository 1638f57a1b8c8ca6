/* CmdStan's CSV: one chain, with the sampler's settings in comments as "key = value (Default)". */
#include "io/chains/format.h"
#include "io/input.h"

#include <glib/gi18n.h>
#include <math.h>

/* Returns: (transfer full): the first word of the first value of @key, or NULL. */
static char *
find_setting (const PltTable *table, const char *key)
{
  for (size_t i = 0; i < table->comments->len; i++)
    {
      const char *text = g_ptr_array_index (table->comments, i);

      text += strspn (text, " ");
      if (!g_str_has_prefix (text, key))
        continue;
      text += strlen (key);
      if (text[strspn (text, " ")] != '=')
        continue;
      text += strspn (text, " =");
      return g_strndup (text, strcspn (text, " \t\r,;"));
    }
  return NULL;
}

static double
number_setting (const PltTable *table, const char *key, double otherwise)
{
  g_autofree char *text = find_setting (table, key);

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
  g_autofree char *method = find_setting (table, "method");

  if (method == NULL || g_str_equal (method, "sample"))
    return true;

  g_autofree char *excerpt = plt_excerpt (method);
  return plt_refuse_input (error,
                           _ ("%s: this is the output of Stan’s “%s”, which is not a Markov chain. "
                              "Run the model with “sample”."),
                           table->name, excerpt);
}

/* Stan writes no text, so a column of it is damage. */
static bool
require_numbers (const PltTable *table, GError **error)
{
  for (size_t i = table->n_label_columns; i < table->n_columns; i++)
    if (!plt_table_require_numbers (table, i, true, error))
      return false;
  return true;
}

static size_t
count_warmup_rows (const PltChainFile *file)
{
  const PltTable *table = file->table;
  g_autofree char *algorithm = find_setting (table, "algorithm");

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
  if (!check_method (table, error) || !require_numbers (table, error)
      || !plt_chain_file_read_table (file, NULL, NULL, error))
    return false;
  for (size_t i = 0; i < columns->variables->len; i++)
    label_element (&g_array_index (columns->variables, PltVariable, i));
  columns->max_tree_depth =
      number_setting (table, "max_depth", number_setting (table, "max_treedepth", 0));

  const size_t n_warmup = count_warmup_rows (file);
  if (n_warmup > 0)
    plt_reading_notice (file->reading,
                        ngettext ("%s: left out %zu row of warm-up.",
                                  "%s: left out %zu rows of warm-up.", n_warmup),
                        file->name, n_warmup);
  return plt_chain_file_add_table (file, n_warmup, error);
}

const PltChainFormat plt_cmdstan_format = {
  .name = N_ ("CmdStan CSV"),
  .matches = is_cmdstan,
  .read = read_cmdstan,
};
