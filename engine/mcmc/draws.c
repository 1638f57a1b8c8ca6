#include "mcmc/draws.h"

#include "base/format.h"
#include "base/nearest-name.h"
#include "base/tex.h"
#include "io/bytes/parts.h"
#include "io/bytes/reading.h"
#include "io/formats/load.h"
#include "io/roles/report.h"
#include "mcmc/name-lists.h"

#include <glib/gi18n.h>
#include <math.h>

static void
note_chains (size_t n_chains)
{
  g_auto (GStrv) numbers = g_new0 (char *, n_chains + 1);

  for (size_t chain = 0; chain < n_chains; chain++)
    numbers[chain] = g_strdup_printf ("%zu", chain + 1);
  plt_note_listable_parts ("skip-chains", (const char *const *) numbers, n_chains);
}

static bool
choose_chains (PltDraws *draws, const PltMcmcOptions *options, GError **error)
{
  const size_t n_chains = draws->all->n_chains;
  const size_t last = plt_chain_numbers_last (options->skipped_chains);

  note_chains (n_chains);
  if (last > n_chains)
    return plt_refuse_input (error, _ ("⟦--skip-chains⟧ names chain %zu, but the last is %zu."),
                             last, n_chains);

  g_autofree bool *is_skipped = plt_chain_numbers_mark (options->skipped_chains, n_chains);
  for (size_t chain = 0; chain < n_chains; chain++)
    if (!is_skipped[chain])
      g_array_append_val (draws->chains, chain);
  return draws->chains->len > 0
         || plt_refuse_input (error, _ ("⟦--skip-chains⟧ leaves no chain. Keep at least one."));
}

/* An array's name stands for all its elements. A label may be typed as MaCh3's model has it. */
static bool
matches (const char *pattern, const PltVariable *variable)
{
  g_autofree char *tex = variable->tex != NULL ? plt_tex_from_root (pattern) : NULL;

  return g_pattern_match_simple (pattern, variable->name)
         || (tex != NULL && g_pattern_match_simple (tex, variable->tex))
         || g_pattern_match_simple (pattern, variable->label)
         || (g_str_has_prefix (variable->label, pattern)
             && variable->label[strlen (pattern)] == '[');
}

/* Returns: (transfer full): for each variable, whether @list names it, or @if_empty; or NULL. @key
 * is the list's parameter, for the error. */
static bool *
find_named (const PltChains *all, const char *key, const char *list, bool if_empty, GError **error)
{
  g_auto (GStrv) patterns = plt_split_name_list (list);
  g_autofree bool *is_named = g_new (bool, all->n_variables);
  g_autofree const char **labels = g_new (const char *, all->n_variables);

  for (size_t i = 0; i < all->n_variables; i++)
    labels[i] = all->variables[i].label;
  plt_note_listable_parts (key, labels, all->n_variables);
  memset (is_named, patterns[0] == NULL && if_empty, all->n_variables);
  for (char **pattern = patterns; *pattern != NULL; pattern++)
    {
      bool is_used = false;

      for (size_t i = 0; i < all->n_variables; i++)
        if (matches (*pattern, &all->variables[i]))
          is_named[i] = is_used = true;
      if (!is_used)
        {
          g_autofree char *choices = plt_suggest_names (*pattern, labels, all->n_variables);

          plt_refuse_input (error, _ ("⟦--%s⟧: no variable is called “%s”. %s"), key, *pattern,
                            choices);
          return NULL;
        }
    }
  return g_steal_pointer (&is_named);
}

static bool
choose_variables (PltDraws *draws, const PltMcmcOptions *options, GError **error)
{
  g_autofree bool *is_wanted =
      find_named (draws->all, "variables", options->variables, true, error);
  g_autofree bool *is_skipped =
      is_wanted != NULL
          ? find_named (draws->all, "skip-variables", options->skipped_variables, false, error)
          : NULL;

  if (is_skipped == NULL)
    return false;
  for (size_t variable = 0; variable < draws->all->n_variables; variable++)
    if (is_wanted[variable] && !is_skipped[variable])
      g_array_append_val (draws->variables, variable);
  return draws->variables->len > 0
         || plt_refuse_input (error,
                              _ ("⟦--skip-variables⟧ leaves no variable. Keep at least one."));
}

bool *
plt_draws_find_named (const PltDraws *draws, const char *key, const char *list, GError **error)
{
  return find_named (draws->all, key, list, false, error);
}

static bool
choose_bounds (const PltDraws *draws, const PltMcmcOptions *options, GError **error)
{
  g_auto (GStrv) items = plt_split_name_list (options->bounds);

  for (char **item = items; *item != NULL; item++)
    {
      PltBounds bounds = { 0 };
      g_autofree char *name = plt_parse_bounds (*item, &bounds.lower, &bounds.upper);
      g_autofree bool *is_named = plt_draws_find_named (draws, "bounds", name, error);

      if (is_named == NULL)
        return false;
      for (size_t i = 0; i < draws->all->n_variables; i++)
        if (is_named[i])
          draws->all->variables[i].bounds = bounds;
    }
  return true;
}

static size_t
count_burned (const PltChain *chain, double fraction)
{
  return MIN ((size_t) (fraction * (double) chain->n_draws), chain->n_draws - 1);
}

static bool
choose_burn_in (PltDraws *draws, const PltMcmcOptions *options, GError **error)
{
  const PltChains *all = draws->all;
  const double fraction =
      isnan (options->burn_in) ? plt_draws_usual_burn_in (draws, options) : options->burn_in;
  g_auto (GStrv) counts = plt_split_name_list (options->burned_draws);
  const size_t n_counts = g_strv_length (counts);

  if (n_counts > 1 && n_counts != all->n_chains)
    return plt_refuse_input (error,
                             _ ("⟦--burn-in-draws⟧ has %zu numbers, but the chains are %zu. Give "
                                "one for all, or one for each, with those that are left out."),
                             n_counts, all->n_chains);
  draws->n_burned = g_renew (size_t, draws->n_burned, all->n_chains);
  for (size_t chain = 0; chain < draws->chains->len; chain++)
    {
      const size_t i = plt_index_at (draws->chains, chain);
      const size_t n =
          n_counts > 0 ? g_ascii_strtoull (counts[MIN (i, n_counts - 1)], NULL, 10) : 0;

      if (n > 0 && all->is_nested)
        return plt_refuse_input (error, _ ("These are nested samples, so a burn-in would cut off "
                                           "the posterior’s tails. Leave out ⟦--burn-in-draws⟧."));
      if (n >= all->chains[i].n_draws)
        return plt_refuse_input (
            error,
            _ ("⟦--burn-in-draws⟧ leaves nothing of chain %zu, whose length is "
               "%s. Lower it, or leave the chain out."),
            i + 1, plt_format_count (all->chains[i].n_draws).text);
      draws->n_burned[i] = MAX (n, count_burned (&all->chains[i], fraction));
    }
  return true;
}

/* In the order that they are named. */
static bool
choose_corner (PltDraws *draws, const PltMcmcOptions *options, GError **error)
{
  g_autofree bool *is_left = find_named (draws->all, "corner", options->corner, false, error);
  g_auto (GStrv) patterns = plt_split_name_list (options->corner);

  if (is_left == NULL)
    return false;
  for (char **pattern = patterns; *pattern != NULL; pattern++)
    for (size_t variable = 0; variable < draws->variables->len; variable++)
      if (is_left[plt_index_at (draws->variables, variable)]
          && matches (*pattern, plt_draws_variable (draws, variable)))
        {
          is_left[plt_index_at (draws->variables, variable)] = false;
          g_array_append_val (draws->corner, variable);
        }
  return draws->corner->len <= PLT_MAX_CORNER_VARIABLES
         || plt_refuse_input (error, _ ("⟦--corner⟧ names %u variables. Name at most %d."),
                              draws->corner->len, PLT_MAX_CORNER_VARIABLES);
}

bool
plt_draws_select (PltDraws *draws, const PltParams *params, GError **error)
{
  const PltMcmcOptions options = PLT_OPTIONS (PltMcmcOptions, params);

  g_array_set_size (draws->chains, 0);
  g_array_set_size (draws->variables, 0);
  g_array_set_size (draws->corner, 0);
  return choose_chains (draws, &options, error) && choose_variables (draws, &options, error)
         && choose_corner (draws, &options, error) && choose_bounds (draws, &options, error)
         && choose_burn_in (draws, &options, error);
}

void
plt_draws_report_selection (const PltDraws *draws, const PltReading *reading)
{
  if (reading->columns == NULL || !reading->columns->wants_cells)
    return;

  const char *wanted = PLT_OPTIONS (PltMcmcOptions, reading->params).variables;
  g_autofree bool *is_wanted = find_named (draws->all, "variables", wanted, true, NULL);
  g_autoptr (GHashTable) columns = plt_column_report_index (reading->columns);

  for (size_t i = 0; i < draws->variables->len; i++)
    g_hash_table_remove (columns, plt_draws_variable (draws, i)->name);
  for (size_t i = 0; i < draws->all->n_variables; i++)
    {
      PltReportedColumn *column = g_hash_table_lookup (columns, draws->all->variables[i].name);

      if (column == NULL)
        continue;
      column->verdict = (PltColumnVerdict){ PLT_COLUMN_LEFT_OUT,
                                            is_wanted[i] ? _ ("among the variables to leave out")
                                                         : _ ("not among the variables to check"),
                                            true };
      column->set_by = is_wanted[i] ? "skip-variables" : "variables";
    }
}

/* Chains say most when they are compared. */
static void
offer_siblings (const PltChains *all, const PltReading *reading)
{
  if (all->n_chains > 1 || reading->paths[1] != NULL)
    return;

  g_auto (GStrv) set = plt_chains_find_siblings (reading->paths[0]);
  g_autofree char *name = g_filename_display_basename (reading->paths[0]);
  if (g_strv_length (set) > 1)
    plt_reading_notice (reading,
                        _ ("%s is one of %u numbered files. If they are chains of one model, give "
                           "them together to compare them."),
                        name, g_strv_length (set));
}

PltDraws *
plt_draws_open (const PltReading *reading, GError **error)
{
  PltChains *all = plt_chains_load (reading, error);

  if (all == NULL)
    return NULL;

  offer_siblings (all, reading);

  PltDraws *draws = g_new (PltDraws, 1);
  *draws = (PltDraws){ all, plt_indices_new (), plt_indices_new (), .corner = plt_indices_new (),
                       .truths = g_ptr_array_new () };
  return draws;
}

void
plt_draws_free (PltDraws *draws)
{
  plt_chains_free (draws->all);
  g_array_unref (draws->chains);
  g_array_unref (draws->variables);
  g_array_unref (draws->corner);
  g_clear_pointer (&draws->cut, g_array_unref);
  g_free (draws->n_burned);
  g_free (draws->turns);
  g_ptr_array_unref (draws->truths);
  g_free (draws);
}

static PltDrawRange
drop_first (const PltDraws *draws, size_t chain, size_t n_burned)
{
  if (draws->cut != NULL)
    n_burned = plt_cut_chain_count_before (plt_draws_cut_chain (draws, chain), n_burned);
  return (PltDrawRange){ chain, n_burned, plt_draws_chain (draws, chain)->n_draws - n_burned };
}

PltDrawRange
plt_draws_burn (const PltDraws *draws, size_t chain, double fraction)
{
  const PltChain *whole = &draws->all->chains[plt_index_at (draws->chains, chain)];

  return drop_first (draws, chain, count_burned (whole, fraction));
}

PltDrawRange
plt_draws_kept (const PltDraws *draws, size_t chain)
{
  return drop_first (draws, chain, draws->n_burned[plt_index_at (draws->chains, chain)]);
}

double
plt_draws_least_burn_in (const PltDraws *draws)
{
  double least = 1;

  for (size_t chain = 0; chain < draws->chains->len; chain++)
    {
      const size_t i = plt_index_at (draws->chains, chain);

      least =
          fmin (least, (double) (draws->n_burned[i] + 1) / (double) draws->all->chains[i].n_draws);
    }
  return least;
}
