/* CosmoSIS's text output: the names on line 1, then comments of "key=value", of which "sampler"
 * says what the rows are. */
#include "base/format.h"
#include "io/bytes/bounds.h"
#include "io/bytes/reading.h"
#include "io/chains/cells.h"

#include <glib/gi18n.h>
#include <math.h>

static const char *const nested_samplers[] = { "multinest", "polychord", "dynesty", "nautilus",
                                               NULL };
static const char *const ensemble_samplers[] = { "emcee", "zeus", "kombine", NULL };
static const char *const particle_samplers[] = { "pmc", "poco", "pocomc", "apriori", NULL };
static const char *const other_methods[] = { "grid",    "gridmax", "snake",  "star", "list",
                                             "maxlike", "minuit",  "fisher", NULL };
static const char *const log_density_names[] = { "like", "post", "old_like", "old_post", NULL };

/* Returns: (transfer full): the names on line 1, or NULL if it has not one for each column. */
static GStrv
split_names (const PltTable *table)
{
  g_autofree char *line = g_strstrip (g_strdup (table->comments->pdata[0]));
  g_auto (GStrv) names = g_regex_split_simple ("[\\s,;]+", line, 0, 0);

  return g_strv_length (names) == table->n_columns && strchr (line, '=') == NULL
             ? g_steal_pointer (&names)
             : NULL;
}

static bool
is_cosmosis (const PltChainFile *file)
{
  g_autofree char *sampler = plt_find_setting (file->table, "sampler");
  g_autofree char *n_varied = plt_find_setting (file->table, "n_varied");
  g_auto (GStrv) names = sampler != NULL ? split_names (file->table) : NULL;

  /* A parameter's name is "section--name". */
  return sampler != NULL
         && (names != NULL || n_varied != NULL
             || strstr (file->table->comments->pdata[0], "--") != NULL
             || strstr (file->table->columns[0].name, "--") != NULL);
}

static bool
name_columns (PltChainFile *file, GError **error)
{
  PltTable *table = file->table;
  g_auto (GStrv) names = split_names (table);

  if (names == NULL)
    return table->has_header
           || plt_refuse_input (error,
                                _ ("%s: line 1 should name the %s columns. Use the file as "
                                   "CosmoSIS wrote it."),
                                file->name, plt_format_count (table->n_columns).text);
  for (size_t i = 0; i < table->n_columns; i++)
    plt_rename_column (&table->columns[i], names[i], strlen (names[i]));
  return true;
}

static bool
count_walkers (PltChainFile *file, const char *sampler, GError **error)
{
  g_autofree char *text = plt_find_setting (file->table, "walkers");
  guint64 n_walkers = 0;

  if (file->options.n_walkers > 0)
    return true;
  if (text == NULL && !g_strv_contains (ensemble_samplers, sampler))
    return true;
  if (text == NULL || !g_ascii_string_to_unsigned (text, 10, 1, PLT_MAX_GROUPS, &n_walkers, NULL))
    return plt_refuse_input (error,
                             _ ("%s does not say how many walkers take turns in its rows. Give "
                                "their number with ⟦--walkers⟧."),
                             file->name);
  file->n_walkers = n_walkers;
  file->is_ensemble = true;
  return true;
}

/* A nested sampler may write all its samples again as it goes. "nsample" counts the last set. */
static bool
find_sample_count (PltChainFile *file, void *n_samples, GError **error)
{
  g_autoptr (GArray) comments = plt_table_list_comments (file->table);

  for (size_t i = 0; i < comments->len; i++)
    {
      const char *text = g_array_index (comments, PltComment, i).text;

      if (strncmp (text, "nsample=", strlen ("nsample=")) == 0)
        *(size_t *) n_samples = g_ascii_strtoull (text + strlen ("nsample="), NULL, 10);
    }
  return true;
}

/* The importance sampler's log_weight is a factor on the weights that the rows had before. */
static bool
apply_old_weights (PltChainFile *file, const PltStoredColumn *old, bool is_log, GError **error)
{
  PltStoredColumn *stored = file->columns.log_weights;

  if (stored == NULL || file->columns.reserved_name != NULL)
    return plt_refuse_input (error,
                             _ ("%s: a column of weights holds text. Use the file as CosmoSIS "
                                "wrote it."),
                             file->name);

  g_autofree double *factors = plt_stored_column_copy (old, 0, file->n_rows, error);
  g_autofree double *logs =
      factors != NULL ? plt_stored_column_copy (stored, 0, file->n_rows, error) : NULL;

  if (logs == NULL)
    return false;
  for (size_t row = 0; row < file->n_rows; row++)
    logs[row] += is_log ? factors[row] : log (factors[row]);

  const size_t n_sound = plt_count_sound_weights (logs, file->n_rows, true);
  if (n_sound < file->n_rows)
    return plt_refuse_input (error,
                             _ ("%s: the old weight in row %zu is negative or missing. Correct it, "
                                "or remove the row."),
                             file->name, n_sound + 1);
  return plt_stored_column_overwrite (stored, 0, file->n_rows, logs, error);
}

static bool
read_rows (PltChainFile *file, size_t *n_samples, GError **error)
{
  const PltTable *table = file->table;
  const bool is_log = plt_table_find_column (table, "old_weight") < 0;
  const char *old_name = is_log ? "old_log_weight" : "old_weight";
  const bool is_reweighted = plt_table_find_column (table, old_name) >= 0
                             && plt_table_find_column (table, "log_weight") >= 0;
  const PltStoredColumn *old =
      is_reweighted ? plt_chain_columns_reserve (&file->columns, old_name) : NULL;

  file->columns.log_density_names = log_density_names;
  return plt_chain_file_read_table (file, find_sample_count, n_samples, error)
         && (old == NULL || apply_old_weights (file, old, is_log, error));
}

static const char *
without_section (const char *name)
{
  const char *dashes = strstr (name, "--");

  return dashes != NULL && dashes[2] != '\0' ? dashes + 2 : name;
}

/* A label has its section only where that tells two variables apart. */
static void
shorten_labels (GArray *variables)
{
  g_autoptr (GHashTable) seen = g_hash_table_new (g_str_hash, g_str_equal);
  g_autoptr (GHashTable) repeated = g_hash_table_new (g_str_hash, g_str_equal);

  for (size_t i = 0; i < variables->len; i++)
    {
      void *brief = (void *) without_section (g_array_index (variables, PltVariable, i).name);

      if (!g_hash_table_add (seen, brief))
        g_hash_table_add (repeated, brief);
    }
  for (size_t i = 0; i < variables->len; i++)
    {
      PltVariable *variable = &g_array_index (variables, PltVariable, i);
      const char *brief = without_section (variable->name);

      if (brief != variable->name && !g_hash_table_contains (repeated, brief))
        {
          g_free (variable->label);
          variable->label = g_strdup (brief);
        }
    }
}

static bool
read_cosmosis (PltChainFile *file, GError **error)
{
  g_autofree char *sampler = plt_find_setting (file->table, "sampler");
  size_t n_samples = 0;

  if (g_strv_contains (other_methods, sampler))
    return plt_refuse_input (error,
                             _ ("%s: this is the output of CosmoSIS’s “%s”, whose rows are not "
                                "draws from the posterior. Run a sampler such as emcee."),
                             file->name, sampler);
  file->is_nested = g_strv_contains (nested_samplers, sampler);
  file->lacks_burn_in = g_strv_contains (particle_samplers, sampler);
  if (!name_columns (file, error) || (!file->is_nested && !count_walkers (file, sampler, error))
      || !read_rows (file, &n_samples, error))
    return false;

  shorten_labels (file->columns.variables);
  if (file->is_nested && file->headers->len == 0 && n_samples > 0 && n_samples < file->n_rows)
    {
      file->first_row = file->n_rows - n_samples;
      plt_reading_notice (file->reading,
                          _ ("%s: only the last %s rows were read, as its “nsample” says. The "
                             "others are from earlier in the run."),
                          file->name, plt_format_count (n_samples).text);
    }
  return plt_chain_file_add_table (file, error);
}

const PltFormat plt_cosmosis_format = {
  .name = N_ ("CosmoSIS"),
  .yields = PLT_YIELDS_CHAINS,
  .usual_burn_in = 0.25,
  .names_weights = true,
  .matches_table = is_cosmosis,
  .read_chains = read_cosmosis,
};
