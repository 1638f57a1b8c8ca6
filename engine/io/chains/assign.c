#include "io/chains/assign.h"

#include "io/chains/sampler-names.h"
#include "io/chains/side-by-side.h"
#include "io/roles/names.h"
#include "io/roles/values.h"
#include "io/roles/weights.h"
#include "io/table/groups.h"

#include <glib/gi18n.h>

#define BOOKKEEPING (PLT_NAMED_GROUP | PLT_NAMED_COUNTER)

/* Of weights that were written with few digits. */
#define SUM_TOLERANCE 1e-5
#define MIN_ROWS_THAT_SUM 50

static PltNameHints
hints_of (const PltColumnViews *views, size_t column)
{
  return plt_name_hints (views->columns[column].name, PLT_ROWS_ARE_DRAWS);
}

static PltSamplerNaming
find_naming (const PltChainFile *file, const PltColumnViews *views)
{
  if (file->columns.has_free_names)
    return PLT_NAMES_OF_STAN;
  for (size_t i = 0; i < views->n_columns; i++)
    if (!g_str_has_suffix (views->columns[i].name, "__")
        && plt_sampler_column_named (views->columns[i].name, PLT_NAMES_OF_ANY)
               == PLT_SAMPLER_DIVERGENT)
      return PLT_NAMES_OF_NUTS;
  return PLT_NAMES_OF_ANY;
}

static bool
is_reserved (const PltChainColumns *columns, const char *name)
{
  return columns->reserved_name != NULL && g_ascii_strcasecmp (name, columns->reserved_name) == 0;
}

/* ArviZ's data frames put a group before each name: "('prior', 'mu')". */
static bool
is_beside_posterior (const char *name)
{
  return g_str_has_prefix (name, "('")
         && g_regex_match_simple ("^\\('(prior|prior_predictive|posterior_predictive|predictions|"
                                  "log_likelihood|log_prior|sample_stats_prior|warmup_\\w+)',",
                                  name, G_REGEX_RAW, 0);
}

/* A counter with no name may start anywhere in each chain, and step by a thinning of its own. */
static bool
leads_with_counter (const PltChainFile *file, const PltColumnViews *views)
{
  return views->n_columns > 1 && views->n_label_columns == 0 && views->columns[0].name[0] == '\0'
         && views->columns[0].numbers != NULL
         && PLT_OPTIONS (PltColumnOptions, file->reading->params).order == NULL
         && plt_starts_like_counter (views->columns[0].numbers, views->n_rows);
}

/* In a sampler's own format only whole numbers can be bookkeeping: the rest is the model's. */
static PltColumnVerdict
know_column (const PltChainFile *file, const PltColumnViews *views, size_t column,
             PltSamplerNaming naming)
{
  const PltChainColumns *columns = &file->columns;
  const PltColumn *cells = &views->columns[column];
  const PltColumnVerdict open = { 0 }, variable = { PLT_COLUMN_DATA, _ ("numbers"), false };

  if (g_hash_table_contains (file->chains->source->places, cells->name))
    return variable;
  if (2 * cells->n_words <= views->n_rows && plt_names_variable_of_chain (file, cells->name))
    return variable;
  if (column == 0 && leads_with_counter (file, views))
    return (PltColumnVerdict){ PLT_COLUMN_ORDER, _ ("a counter"), false };
  if (is_beside_posterior (cells->name))
    return (PltColumnVerdict){ PLT_COLUMN_LEFT_OUT, _ ("not of the posterior"), false };
  if (is_reserved (columns, cells->name))
    return (PltColumnVerdict){ PLT_COLUMN_LEFT_OUT, _ ("a part of the weights"), false };
  if (plt_sampler_column_named (cells->name, naming) != PLT_NOT_OF_SAMPLER)
    return hints_of (views, column) & BOOKKEEPING
               ? open
               : (PltColumnVerdict){ PLT_COLUMN_LEFT_OUT, _ ("the sampler’s statistic"), false };
  if (naming == PLT_NAMES_OF_STAN)
    return variable;
  if (cells->numbers != NULL && plt_names_walkers (cells->name)
      && hints_of (views, column) & PLT_NAMED_GROUP
      && plt_values_are_evenly_spaced (cells->numbers, views->n_rows))
    return (PltColumnVerdict){ PLT_COLUMN_GROUP, _ ("the walkers of a first step"), false };
  if (2 * cells->n_words > views->n_rows || column < views->n_label_columns)
    return open;
  if (plt_variable_role_named (cells->name, columns->log_density_names) != PLT_ROLE_PARAMETER)
    return (PltColumnVerdict){ PLT_COLUMN_DATA, _ ("a log density"), false };
  if (file->format->is_general || views->cell_text == NULL)
    return open;
  return plt_has_fractions (cells->numbers, views->n_rows)
                 || hints_of (views, column) & PLT_NAMED_WEIGHT
             ? variable
             : open;
}

static ptrdiff_t
find_named (const PltChainFile *file, const PltColumnViews *views, PltNameHints hint)
{
  for (size_t i = 0; i < views->n_columns; i++)
    if (!is_reserved (&file->columns, views->columns[i].name)
        && strpbrk (views->columns[i].name, "wWM") != NULL && hints_of (views, i) & hint)
      return (ptrdiff_t) i;
  return -1;
}

/* No variable's draws are positive and add up to 1, but normalised weights are. */
static bool
sums_to_one (const PltColumn *cells, size_t n_rows)
{
  double sum = 0;
  size_t n_changes = 0;

  for (size_t row = 0; row < n_rows; row++)
    {
      sum += cells->numbers[row];
      if (!(cells->numbers[row] >= 0 && sum < 1 + SUM_TOLERANCE))
        return false;
      n_changes += row > 0 && cells->numbers[row] != cells->numbers[row - 1];
    }
  return 2 * n_changes >= MIN_ROWS_THAT_SUM && sum > 1 - SUM_TOLERANCE;
}

static void
know_normalised_weights (const PltChainFile *file, const PltColumnViews *views,
                         PltColumnVerdict *known)
{
  if (!file->format->is_general || views->n_rows < MIN_ROWS_THAT_SUM || views->n_columns < 2
      || PLT_OPTIONS (PltColumnOptions, file->reading->params).roles != PLT_ROLES_AUTO)
    return;
  for (size_t i = 0; i < views->n_columns; i++)
    if (known[i].reason == NULL && views->columns[i].numbers != NULL
        && sums_to_one (&views->columns[i], views->n_rows))
      {
        known[i] = (PltColumnVerdict){ PLT_COLUMN_WEIGHT, _ ("adds up to 1"), false };
        return;
      }
}

/* Stan and other samplers that mark divergences give no weights, so in a table with their
 * statistics a column that could be a variable is one. */
static void
know_model_weights (const PltColumnViews *views, PltColumnVerdict *known)
{
  bool is_of_nuts = false;

  for (size_t i = 0; i < views->n_columns; i++)
    is_of_nuts |= g_str_equal (views->columns[i].name, "lp__")
                  || plt_sampler_column_named (views->columns[i].name, PLT_NAMES_OF_ANY)
                         == PLT_SAMPLER_DIVERGENT;
  for (size_t i = 0; is_of_nuts && i < views->n_columns; i++)
    if (known[i].reason == NULL && views->columns[i].numbers != NULL
        && hints_of (views, i) & (PLT_NAMED_WEIGHT | PLT_NAMED_LOG_WEIGHT)
        && !plt_are_surely_weights (views->columns[i].name, views->columns[i].numbers,
                                    views->n_rows))
      known[i] = (PltColumnVerdict){ PLT_COLUMN_DATA, _ ("numbers"), false };
}

/* A file may have its weights twice, the second time as logarithms. */
static void
know_weights (const PltChainFile *file, const PltColumnViews *views, PltColumnVerdict *known)
{
  const ptrdiff_t plain = find_named (file, views, PLT_NAMED_WEIGHT);
  const ptrdiff_t logs = find_named (file, views, PLT_NAMED_LOG_WEIGHT);
  const PltColumnVerdict weights = { PLT_COLUMN_WEIGHT, _ ("the format’s weights"), false };

  if (MAX (plain, logs) < 0)
    know_normalised_weights (file, views, known);
  if (file->format->names_weights && MAX (plain, logs) >= 0)
    known[plain >= 0 ? plain : logs] = weights;
  if (plain >= 0 && logs >= 0 && (file->format->names_weights || known[plain].reason == NULL))
    known[logs] = (PltColumnVerdict){ PLT_COLUMN_LEFT_OUT, _ ("the weights again"), false };
}

PltColumnVerdict *
plt_chain_file_know_columns (const PltChainFile *file, const PltColumnViews *views)
{
  const PltSamplerNaming naming = find_naming (file, views);
  PltColumnVerdict *known = g_new (PltColumnVerdict, MAX (views->n_columns, 1));

  for (size_t i = 0; i < views->n_columns; i++)
    known[i] = know_column (file, views, i, naming);
  know_model_weights (views, known);
  know_weights (file, views, known);
  return known;
}

PltColumnRoles *
plt_chain_file_decide_roles (const PltChainFile *file, const PltColumnViews *views,
                             const PltColumnVerdict *known, const PltReading *reading,
                             GError **error)
{
  const PltRoleRequest request = { .rows = PLT_ROWS_ARE_DRAWS,
                                   .known = known,
                                   .may_lack_listed = file->chains->n_chains > 0 };

  return plt_column_roles_decide (views, request, reading, error);
}

static PltStoredColumn *
add_statistic (PltChainColumns *columns, const char *name, PltSamplerNaming naming)
{
  const uint32_t statistic = plt_sampler_column_named (name, naming);
  PltStoredColumn **slot = statistic < PLT_N_SAMPLER_COLUMNS    ? &columns->sampler[statistic]
                           : statistic == PLT_SAMPLER_STEP_SIZE ? &columns->step_sizes
                                                                : NULL;

  if (is_reserved (columns, name))
    {
      columns->reserved_name = NULL;
      return columns->reserved;
    }
  if (slot == NULL || *slot != NULL)
    return NULL;
  return *slot = plt_column_store_add (columns->chains->store);
}

PltStoredColumn *
plt_chain_file_add_named (PltChainFile *file, const char *name)
{
  return plt_sampler_column_named (name, PLT_NAMES_OF_ANY) == PLT_NOT_OF_SAMPLER
             ? plt_chain_columns_add_variable (&file->columns, name)
             : add_statistic (&file->columns, name, PLT_NAMES_OF_ANY);
}

/* The index of data frames that were joined starts again with each. */
static bool
counts_by_index (const PltColumnViews *views, const PltColumnRoles *roles)
{
  for (size_t i = 0; i < views->n_columns; i++)
    if (roles->columns[i].role == PLT_COLUMN_GROUP || roles->columns[i].role == PLT_COLUMN_ORDER)
      return false;
  return views->n_label_columns > 0 && roles->columns[0].role == PLT_COLUMN_LABEL
         && views->columns[0].n_words == 0;
}

static PltStoredColumn *
assign_column (PltChainFile *file, const char *name, size_t column, const PltColumnRoles *roles,
               PltSamplerNaming naming)
{
  PltChainColumns *columns = &file->columns;
  const PltColumnVerdict verdict = roles->columns[column];
  const bool was_order_given = roles->order >= 0 && roles->columns[roles->order].is_given;

  switch (verdict.role)
    {
    case PLT_COLUMN_DATA:
      return plt_chain_columns_add_variable (columns, name);
    case PLT_COLUMN_GROUP:
      file->is_ensemble |= plt_names_walkers (name);
      return NULL;
    case PLT_COLUMN_ORDER:
      columns->is_order_given = was_order_given;
      return verdict.is_given == was_order_given ? plt_chain_columns_add_counter (columns, name)
                                                 : NULL;
    case PLT_COLUMN_WEIGHT:
      return *(roles->weights_are_logs ? &columns->log_weights : &columns->weights) =
                 plt_column_store_add (file->chains->store);
    case PLT_COLUMN_LEFT_OUT:
      return verdict.is_given ? NULL : add_statistic (columns, name, naming);
    default:
      return NULL;
    }
}

PltStoredColumn **
plt_chain_file_assign_columns (PltChainFile *file, const PltColumnViews *views,
                               const PltColumnRoles *roles)
{
  const PltSamplerNaming naming = find_naming (file, views);
  PltStoredColumn **stored = g_new (PltStoredColumn *, MAX (views->n_columns, 1));

  /* Which process a variable belongs to is not known until chains side by side are told apart. */
  const size_t n_common = file->columns.n_common;
  for (size_t i = 0; i < views->n_columns; i++)
    if (plt_names_variable_of_chain (file, views->columns[i].name))
      file->columns.n_common = SIZE_MAX;
  for (size_t i = 0; i < views->n_columns; i++)
    {
      const char *name = views->columns[i].name;
      g_autofree char *number = name[0] == '\0' ? g_strdup_printf ("column%zu", i + 1) : NULL;

      stored[i] = assign_column (file, number ?: name, i, roles, naming);
    }
  file->columns.n_common = n_common;
  if (leads_with_counter (file, views) && roles->columns[0].role == PLT_COLUMN_ORDER)
    plt_reading_notice (file->reading,
                        _ ("%s: column 1 counts the draws. If it is a variable, use ⟦--keep 1⟧."),
                        file->name);
  if (roles->weight >= 0 && file->format->is_general && !roles->columns[roles->weight].is_given
      && !(hints_of (views, roles->weight) & (PLT_NAMED_WEIGHT | PLT_NAMED_LOG_WEIGHT)))
    plt_reading_notice (file->reading,
                        _ ("%s: column %td adds up to 1, so it was taken for weights. If it is a "
                           "variable, use ⟦--weight-column none⟧."),
                        file->name, roles->weight + 1);
  if (counts_by_index (views, roles))
    stored[0] = plt_chain_columns_add_counter (&file->columns, NULL);
  return stored;
}

void
plt_chain_file_take_groups (PltChainFile *file, GPtrArray *groups)
{
  if (file->groups == NULL)
    {
      file->groups = groups;
      return;
    }

  g_autoptr (GPtrArray) outer = file->groups;
  file->groups = plt_row_groups_cross (outer, groups, file->n_rows);
  g_ptr_array_unref (groups);
}
