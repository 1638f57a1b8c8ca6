/* Takes the user's word first, then the format's, and guesses at the rest. */
#include "base/nearest-name.h"
#include "io/roles/decision.h"
#include "io/roles/settings.h"
#include "io/roles/weights.h"

#include <glib/gi18n.h>

/* Returns: (transfer full): @value as it would be typed in a shell. */
static char *
quote (const char *value)
{
  const char *plain = G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "_.,:%-";

  return value[strspn (value, plain)] == '\0' ? g_strdup (value) : g_shell_quote (value);
}

static bool
refuse_with_question (const PltDecision *decision, GError **error)
{
  const PltColumnAnswer *answers = decision->question->answers;
  g_autofree char *first = quote (answers[0].value), *second = quote (answers[1].value);

  return plt_refuse_input (error, _ ("%s: %s If %s, use ⟦--%s %s⟧. If %s, use ⟦--%s %s⟧."),
                           decision->views->name, decision->question->text, answers[0].reading,
                           answers[0].key, first, answers[1].reading, answers[1].key, second);
}

/* One parameter's list. */
typedef struct
{
  const char *list;
  PltColumnRole role;
  ptrdiff_t *only_column; /* Gets the column, if the list may have only one; or NULL. */
} Setting;

static bool
refuse_unknown (const PltDecision *decision, const char *key, const char *name, GError **error)
{
  const PltColumnNames names = decision->names;
  const bool has_names = names.n_columns > 0 && *names.names[names.n_columns - 1] != '\0';
  g_autofree char *choices =
      has_names ? plt_suggest_names (name, names.names, names.n_columns) : NULL;

  return plt_refuse_input (error,
                           _ ("%s has no column “%s”. ⟦--%s⟧ takes a name from its header, or a "
                              "number from 1 to %zu.%s%s"),
                           decision->views->name, name, key, names.n_columns, has_names ? " " : "",
                           choices ?: "");
}

static bool
follow_setting (PltDecision *decision, Setting setting, GError **error)
{
  const PltColumnNames names = decision->names;
  const char *file = decision->views->name;
  const char *key = plt_column_role_param (decision->params, setting.role);
  const bool may_lack = decision->request.may_lack_listed
                        && (setting.role == PLT_COLUMN_DATA || setting.role == PLT_COLUMN_LEFT_OUT);
  g_autofree bool *is_listed = g_new0 (bool, names.n_columns);
  g_autofree char *unknown = setting.role == PLT_COLUMN_LABEL
                                 ? plt_column_list_mark_labels (setting.list, names, is_listed)
                                 : plt_column_list_mark (setting.list, names, is_listed);

  if (unknown != NULL && !may_lack && !plt_column_list_is_none (setting.list, names))
    return refuse_unknown (decision, key, unknown, error);
  for (size_t column = 0; column < names.n_columns; column++)
    {
      if (!is_listed[column])
        continue;
      if (setting.only_column != NULL && *setting.only_column >= 0)
        return plt_refuse_input (error, _ ("%s: ⟦--%s⟧ names several columns. Give it one."), file,
                                 key);
      if (setting.only_column != NULL)
        *setting.only_column = (ptrdiff_t) column;
      decision->roles->columns[column] = (PltColumnVerdict){ setting.role, _ ("as asked"), true };
    }
  return true;
}

/* A later setting wins, so that --keep can make an exception to a pattern in --leave-out. */
static bool
follow_user (PltDecision *decision, GError **error)
{
  const PltColumnOptions *options = &decision->options;
  PltColumnRoles *roles = decision->roles;
  const Setting settings[] = {
    { options->labels, PLT_COLUMN_LABEL, NULL },
    { options->left_out, PLT_COLUMN_LEFT_OUT, NULL },
    { options->groups, PLT_COLUMN_GROUP, NULL },
    { options->order, PLT_COLUMN_ORDER, &roles->order },
    { options->weight, PLT_COLUMN_WEIGHT, &roles->weight },
    { options->kept, PLT_COLUMN_DATA, NULL },
  };

  for (size_t i = 0; i < G_N_ELEMENTS (settings); i++)
    if (settings[i].list != NULL && !follow_setting (decision, settings[i], error))
      return false;
  return true;
}

/* Whether the user has said which columns have @role, so that no other may. */
static bool
is_taken (const PltDecision *decision, PltColumnRole role)
{
  const PltColumnOptions *options = &decision->options;

  return (role == PLT_COLUMN_GROUP && options->groups != NULL)
         || (role == PLT_COLUMN_WEIGHT && options->weight != NULL);
}

static void
follow_format (PltDecision *decision)
{
  const PltColumnVerdict *known = decision->request.known;

  for (size_t column = 0; known != NULL && column < decision->names.n_columns; column++)
    if (plt_decision_is_open (decision, column) && !is_taken (decision, known[column].role))
      decision->roles->columns[column] = known[column];
}

static bool
is_true_or_false (const PltColumnViews *views, size_t column)
{
  const double *numbers = views->columns[column].numbers;

  if (numbers == NULL || views->n_rows == 0 || (numbers[0] != 0 && numbers[0] != 1))
    return false;

  g_autofree char *text = plt_column_views_text (views, 0, column);
  return g_ascii_isalpha (*text);
}

static void
gather_facts (PltDecision *decision)
{
  const PltColumnViews *views = decision->views;
  const bool is_plain = decision->options.roles == PLT_ROLES_PLAIN;

  for (size_t column = 0; column < views->n_columns; column++)
    {
      PltColumnFacts *facts = &decision->facts[column];

      if (views->columns[column].numbers != NULL)
        facts->hints = plt_name_hints (views->columns[column].name, decision->request.rows);
      facts->is_words = plt_column_holds_words (decision, column)
                        || (is_plain && is_true_or_false (views, column));
      if (views->columns[column].numbers == NULL && plt_decision_is_open (decision, column))
        plt_decision_settle_quietly (decision, column, PLT_COLUMN_DATA, _ ("numbers"));
    }
}

/* A data frame's index may be its time or its groups, so with a name it is judged as any column. */
static void
settle_index (PltDecision *decision, bool even_if_named)
{
  const bool has_steps = decision->request.rows == PLT_ROWS_ARE_STEPS;

  if (decision->options.labels != NULL && g_ascii_isdigit (*decision->options.labels))
    return;
  for (size_t column = 0; column < decision->views->n_label_columns; column++)
    {
      const PltNameHints hints = decision->facts[column].hints;

      if (!plt_decision_is_open (decision, column))
        continue;
      if (column > 0 && (hints & PLT_NAMED_DESCRIPTION))
        plt_decision_settle_quietly (decision, column, PLT_COLUMN_ANNOTATION, _ ("descriptions"));
      else if (even_if_named || hints == 0)
        (has_steps ? plt_decision_settle : plt_decision_settle_quietly) (
            decision, column, PLT_COLUMN_LABEL, _ ("the table’s index"));
    }
}

static void
settle_by_name (PltDecision *decision)
{
  const size_t n_rows = decision->views->n_rows;
  bool may_weigh = decision->options.weight == NULL;

  for (size_t column = 0; column < decision->views->n_columns; column++)
    may_weigh &= decision->roles->columns[column].role != PLT_COLUMN_WEIGHT;
  for (size_t column = 0; column < decision->views->n_columns; column++)
    {
      const double *values = plt_decision_open_numbers (decision, column);
      const PltNameHints hints =
          plt_decision_is_open (decision, column) ? decision->facts[column].hints : 0;

      if (hints & PLT_NAMED_MESSAGE_HEADER)
        plt_decision_settle (decision, column, PLT_COLUMN_LEFT_OUT, _ ("a message’s header"));
      else if (may_weigh && values != NULL
               && ((hints & PLT_NAMED_LOG_WEIGHT)
                   || ((hints & PLT_NAMED_WEIGHT)
                       && plt_values_lie_within (values, n_rows, 0, DBL_MAX)))
               && plt_decision_has_other_data (decision, column))
        {
          if (plt_are_surely_weights (decision->names.names[column], values, n_rows))
            plt_decision_settle (decision, column, PLT_COLUMN_WEIGHT, _ ("its name"));
          else
            plt_decision_ask (decision, column,
                              _ ("is named like weights, but could be a variable"),
                              PLT_COLUMN_WEIGHT, _ ("it weighs the draws"));
          may_weigh = false;
        }
    }
}

static void
guess_for_features (PltDecision *decision)
{
  if (decision->request.is_array)
    {
      plt_find_unlike_columns (decision);
      return;
    }
  settle_index (decision, true);
  if (decision->options.roles == PLT_ROLES_AUTO)
    {
      plt_find_quantities_of_samples (decision);
      plt_find_labels_and_annotations (decision);
      plt_find_totals (decision);
      plt_find_unlike_columns (decision);
    }
  plt_choose_labels (decision);
}

/* Data frames that were put end to end keep their own indices, and perhaps keys before them. */
static bool
may_index_steps (const PltDecision *decision)
{
  bool has_order = decision->options.order != NULL || decision->options.keeps_order;

  for (size_t column = 0; column < decision->views->n_columns; column++)
    has_order |= plt_decision_is_named (decision, column, PLT_NAMED_TIME | PLT_NAMED_COUNTER);
  return decision->request.rows == PLT_ROWS_ARE_STEPS
         && (decision->views->n_label_columns > 1 || !has_order);
}

static void
guess_for_steps_or_draws (PltDecision *decision)
{
  decision->groups = plt_partition_new_whole (decision->views->n_rows);
  if (decision->options.roles == PLT_ROLES_AUTO)
    {
      if (decision->request.rows == PLT_ROWS_ARE_STEPS)
        plt_find_written_times (decision);
      if (!may_index_steps (decision))
        settle_index (decision, false);
      settle_by_name (decision);
      plt_find_named_groups (decision);
      plt_find_named_order (decision);
      plt_find_groups_by_order (decision);
      plt_find_unnamed_counters (decision);
      if (decision->request.rows == PLT_ROWS_ARE_STEPS)
        plt_find_unnamed_clocks (decision);
      plt_find_groups_by_order (decision);
      plt_find_groups_by_blocks (decision);
      plt_find_ids_and_classes (decision);
      settle_index (decision, true);
      plt_find_totals (decision);
    }
  else
    {
      settle_index (decision, true);
      for (size_t column = 0; column < decision->views->n_columns; column++)
        if (plt_decision_is_open (decision, column) && decision->options.groups == NULL
            && g_ascii_strcasecmp (decision->names.names[column],
                                   decision->request.rows == PLT_ROWS_ARE_STEPS ? "sequence"
                                                                                : "chain")
                   == 0)
          plt_decision_settle_quietly (decision, column, PLT_COLUMN_GROUP, _ ("its name"));
        else if (decision->request.rows == PLT_ROWS_ARE_STEPS
                 && plt_decision_open_numbers (decision, column) != NULL
                 && plt_decision_is_named (decision, column,
                                           PLT_NAMED_GROUP | PLT_NAMED_TIME | PLT_NAMED_COUNTER))
          plt_decision_settle (decision, column, PLT_COLUMN_DATA,
                               _ ("named like an episode, a time or a counter"));
    }
  g_clear_pointer (&decision->groups, plt_partition_free);
}

/* The time is best for steps, and a named counter for draws. */
static int32_t
rate_order (const PltDecision *decision, size_t column)
{
  const bool has_steps = decision->request.rows == PLT_ROWS_ARE_STEPS;
  const PltNameHints hints = decision->facts[column].hints;

  if (hints & PLT_NAMED_COUNTER)
    return 2;
  if (has_steps && (hints & PLT_NAMED_TIME) && !(hints & PLT_NAMED_MESSAGE_HEADER))
    return 4;
  return hints & (PLT_NAMED_TIME | PLT_NAMED_LIKE_TIME) ? (has_steps ? 3 : 1) : 0;
}

static void
finish (PltDecision *decision)
{
  PltColumnRoles *roles = decision->roles;
  const char *numbers = _ ("numbers");

  for (size_t column = 0; column < roles->n_columns; column++)
    {
      const PltColumnRole role = roles->columns[column].role;

      if (plt_decision_is_open (decision, column) && decision->facts[column].is_words)
        plt_decision_settle (decision, column, PLT_COLUMN_ANNOTATION, _ ("words"));
      else if (plt_decision_is_open (decision, column))
        plt_decision_settle_quietly (decision, column, PLT_COLUMN_DATA, numbers);
      else if (role == PLT_COLUMN_ORDER && decision->options.order == NULL
               && (roles->order < 0
                   || rate_order (decision, column) > rate_order (decision, (size_t) roles->order)))
        roles->order = (ptrdiff_t) column;
      else if (role == PLT_COLUMN_WEIGHT && roles->weight < 0)
        roles->weight = (ptrdiff_t) column;
    }
  if (roles->weight >= 0)
    roles->weights_are_logs = plt_names_log_weights (decision->names.names[roles->weight]);
}

PltColumnRoles *
plt_column_roles_decide (const PltColumnViews *views, PltRoleRequest request,
                         const PltReading *reading, GError **error)
{
  g_autofree const char **names = g_new (const char *, views->n_columns);
  g_autoptr (PltColumnRoles) roles = g_new (PltColumnRoles, 1);
  g_autofree PltColumnFacts *facts = g_new0 (PltColumnFacts, views->n_columns);
  PltDecision decision = { .views = views,
                           .request = request,
                           .options = PLT_OPTIONS (PltColumnOptions, reading->params),
                           .names = { names, views->n_columns },
                           .params = reading->params,
                           .roles = roles,
                           .facts = facts };

  *roles = (PltColumnRoles){ views->n_columns, g_new0 (PltColumnVerdict, views->n_columns), -1, -1,
                             false };
  for (size_t column = 0; column < views->n_columns; column++)
    names[column] = views->columns[column].name;

  bool ok = follow_user (&decision, error);
  follow_format (&decision);
  gather_facts (&decision);
  if (views->n_rows > 0)
    (request.rows == PLT_ROWS_ARE_FEATURES ? guess_for_features
                                           : guess_for_steps_or_draws) (&decision);
  finish (&decision);
  if (ok && decision.question != NULL)
    ok = refuse_with_question (&decision, error);
  if (ok)
    plt_decision_give_notices (&decision, reading);
  if (plt_column_report_fill (reading->columns, views, roles))
    reading->columns->question = g_steal_pointer (&decision.question);
  g_clear_pointer (&decision.question, plt_column_question_free);
  return ok ? g_steal_pointer (&roles) : NULL;
}
