#include "prepare/row-rules.h"

#include "error.h"
#include "prepare/expression.h"

#include <glib/gi18n.h>
#include <math.h>

/* Returns: (transfer full): an expression for each line of @text, which may be NULL; or NULL. */
static GPtrArray *
parse_lines (const char *text, bool are_named, GError **error)
{
  g_auto (GStrv) lines = g_strsplit (text ?: "", "\n", -1);
  g_autoptr (GPtrArray) expressions =
      g_ptr_array_new_with_free_func ((GDestroyNotify) plt_expression_free);

  for (GStrv line = lines; *line != NULL; line++)
    {
      PltExpression *expression = plt_expression_parse (*line, are_named, error);

      if (expression == NULL)
        return NULL;
      g_ptr_array_add (expressions, expression);
    }
  return g_steal_pointer (&expressions);
}

static bool
accepts_derivations (const char *text, GError **error)
{
  g_autoptr (GPtrArray) expressions = parse_lines (text, true, error);

  return expressions != NULL;
}

bool
plt_accepts_expressions (const char *text, GError **error)
{
  g_autoptr (GPtrArray) expressions = parse_lines (text, false, error);

  return expressions != NULL;
}

const PltParam plt_row_rule_params[] = {
  { .key = "derive",
    .field = PLT_FIELD (PltRowRuleOptions, derivations),
    .label = N_ ("Derive"),
    .help = N_ ("New columns, between semicolons, such as r=sqrt(a^2+b^2)"),
    .type = PLT_PARAM_TEXT,
    .group = PLT_GROUP_READING,
    .repeats = true,
    .adjustable = true,
    .accepts = accepts_derivations },
  { .key = "where",
    .field = PLT_FIELD (PltRowRuleOptions, conditions),
    .label = N_ ("Keep rows where"),
    .help = N_ ("A condition that rows must meet, such as a>0 && b<1"),
    .type = PLT_PARAM_TEXT,
    .group = PLT_GROUP_READING,
    .repeats = true,
    .adjustable = true,
    .alters_objective = true,
    .accepts = plt_accepts_expressions },
  { NULL },
};

typedef struct
{
  PltRowRules *rules;
  PltRowColumns columns;
  size_t n_derived; /* So far. */
  GPtrArray *known; /* The names to suggest. */
} Binding;

/* eta[1, 2] is eta[1,2]. */
static bool
is_same_but_for_spaces (const char *a, const char *b)
{
  for (;; a++, b++)
    {
      a += strspn (a, " ");
      b += strspn (b, " ");
      if (*a != *b || *a == '\0')
        return *a == *b;
    }
}

static ptrdiff_t
find_column (PltRowColumns columns, const char *name)
{
  for (ptrdiff_t i = 0; columns.names[i] != NULL; i++)
    if (g_str_equal (columns.names[i], name))
      return i;
  for (ptrdiff_t i = 0; columns.names[i] != NULL; i++)
    if (is_same_but_for_spaces ((columns.labels ?: columns.names)[i], name))
      return i;
  return -1;
}

static ptrdiff_t
find_derived (const Binding *binding, const char *name)
{
  for (size_t i = 0; i < binding->n_derived; i++)
    if (g_str_equal (plt_row_rules_name (binding->rules, i), name))
      return (ptrdiff_t) i;
  return -1;
}

static ptrdiff_t
find_place (const char *name, void *data)
{
  const Binding *binding = data;
  GArray *inputs = binding->rules->inputs;
  const ptrdiff_t column = find_column (binding->columns, name);
  size_t input = 0;

  if (column < 0)
    return find_derived (binding, name);
  while (input < inputs->len && g_array_index (inputs, size_t, input) != (size_t) column)
    input++;
  if (input == inputs->len)
    g_array_append_val (inputs, column);
  return (ptrdiff_t) (binding->rules->derivations->len + input);
}

static bool
bind_one (Binding *binding, PltExpression *expression, GError **error)
{
  const char *name = plt_expression_name (expression);

  if (!plt_expression_bind (expression, find_place, binding,
                            (const char *const *) binding->known->pdata, error))
    return false;
  if (name == NULL)
    return true;
  if (find_column (binding->columns, name) >= 0 || find_derived (binding, name) >= 0)
    {
      g_set_error (error, PLT_ERROR, PLT_ERROR_USAGE,
                   _ ("There is already a column “%s”. Choose another name."), name);
      return false;
    }
  binding->n_derived++;
  g_ptr_array_add (binding->known, (void *) name);
  return true;
}

static bool
bind_all (Binding *binding, const GPtrArray *expressions, const char *key, GError **error)
{
  for (size_t i = 0; i < expressions->len; i++)
    if (!bind_one (binding, expressions->pdata[i], error))
      {
        g_prefix_error (error, "⟦--%s⟧ %s: ", key, plt_expression_line (expressions->pdata[i]));
        return false;
      }
  return true;
}

static bool
add_inherited (PltRowRules *rules, const char *text, PltRowColumns columns, GError **error)
{
  g_autoptr (GPtrArray) inherited = parse_lines (text, true, error);

  while (inherited != NULL && inherited->len > 0)
    {
      g_autoptr (PltExpression) expression = g_ptr_array_steal_index (inherited, 0);
      const char *name = plt_expression_name (expression);
      const Binding all = { rules, columns, rules->derivations->len, NULL };

      if (find_column (columns, name) < 0 && find_derived (&all, name) < 0)
        g_ptr_array_add (rules->derivations, g_steal_pointer (&expression));
    }
  return inherited != NULL;
}

static ptrdiff_t
note_name (const char *name, void *names)
{
  g_hash_table_add (names, g_strdup (name));
  return 0;
}

GHashTable *
plt_row_rules_list_names (PltRowRuleOptions options)
{
  GHashTable *names = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  const char *const texts[] = { options.conditions, options.derivations, options.inherited };

  for (size_t i = 0; i < G_N_ELEMENTS (texts); i++)
    {
      g_autoptr (GPtrArray) expressions = parse_lines (texts[i], i > 0, NULL);

      for (size_t j = 0; expressions != NULL && j < expressions->len; j++)
        plt_expression_bind (expressions->pdata[j], note_name, names, NULL, NULL);
    }
  return names;
}

PltRowRules *
plt_row_rules_new (PltRowRuleOptions options, PltRowColumns columns, GError **error)
{
  g_autoptr (PltRowRules) rules = g_new0 (PltRowRules, 1);
  g_autoptr (GPtrArray) known = g_ptr_array_new_null_terminated (1, NULL, true);
  Binding binding = { rules, columns, 0, known };

  rules->inputs = g_array_new (false, false, sizeof (size_t));
  for (const char *const *name = columns.names; *name != NULL; name++)
    g_ptr_array_add (known, (void *) *name);
  if ((rules->derivations = parse_lines (options.derivations, true, error)) == NULL
      || (rules->conditions = parse_lines (options.conditions, false, error)) == NULL
      || !add_inherited (rules, options.inherited, columns, error)
      || !bind_all (&binding, rules->derivations, "derive", error)
      || !bind_all (&binding, rules->conditions, options.conditions_key ?: "where", error))
    return NULL;
  return g_steal_pointer (&rules);
}

void
plt_row_rules_free (PltRowRules *rules)
{
  g_clear_pointer (&rules->derivations, g_ptr_array_unref);
  g_clear_pointer (&rules->conditions, g_ptr_array_unref);
  g_array_unref (rules->inputs);
  g_free (rules);
}

const char *
plt_row_rules_name (const PltRowRules *rules, size_t derivation)
{
  return plt_expression_name (rules->derivations->pdata[derivation]);
}

double
plt_row_rules_apply (const PltRowRules *rules, double *row)
{
  double is_kept = 1;

  for (size_t i = 0; i < rules->derivations->len; i++)
    row[i] = plt_expression_evaluate (rules->derivations->pdata[i], row);
  for (size_t i = 0; i < rules->conditions->len; i++)
    {
      const double truth = plt_expression_evaluate (rules->conditions->pdata[i], row);

      if (truth == 0)
        return 0;
      is_kept = isnan (truth) ? NAN : is_kept;
    }
  return is_kept;
}
