/* Takes the user's word first, then the format's, and guesses at the rest. */
#include "io/bytes/name-words.h"
#include "io/roles/decision.h"
#include "io/roles/settings.h"

#include <glib/gi18n.h>

/* Returns: (transfer full): "“time”", or "2" for a column with no name. */
static char *
mention (const PltDecision *decision, size_t column)
{
  g_autofree char *name = plt_excerpt (decision->names.names[column]);

  return name[0] != '\0' ? g_strdup_printf (_ ("“%s”"), name) : g_strdup_printf ("%zu", column + 1);
}

static PltColumnAnswer
make_answer (const PltDecision *decision, size_t column, PltColumnRole role, const char *reading)
{
  g_autoptr (PltParams) params = plt_params_copy (decision->params);

  if (plt_column_role_param (params, role) == NULL)
    role = PLT_COLUMN_LEFT_OUT;

  const char *key = plt_column_role_param (params, role);
  plt_column_role_give (params, decision->names, column, role);
  return (PltColumnAnswer){ role, reading, key, g_strdup (plt_params_text (params, key)) };
}

void
plt_decision_ask (PltDecision *decision, size_t column, const char *evidence, PltColumnRole role,
                  const char *reading)
{
  plt_decision_settle (decision, column, role, _ ("in doubt"));
  if (decision->question != NULL)
    return;

  g_autofree char *name = mention (decision, column);
  decision->question = g_new (PltColumnQuestion, 1);
  *decision->question = (PltColumnQuestion){
    column,
    g_strdup_printf (_ ("Column %s %s."), name, evidence),
    { make_answer (decision, column, role, reading),
      make_answer (decision, column, PLT_COLUMN_DATA, _ ("it is data")) },
  };
}

static bool
refuse_with_question (const PltDecision *decision, GError **error)
{
  const PltColumnAnswer *answers = decision->question->answers;

  return plt_refuse_input (error, _ ("%s: %s If %s, use ⟦--%s %s⟧. If %s, use ⟦--%s %s⟧."),
                           decision->views->name, decision->question->text, answers[0].reading,
                           answers[0].key, answers[0].value, answers[1].reading, answers[1].key,
                           answers[1].value);
}

/* One parameter's list. */
typedef struct
{
  const char *list, *key;
  PltColumnRole role;
  ptrdiff_t *only_column; /* Gets the column, if the list may have only one; or NULL. */
} Setting;

static bool
follow_setting (PltDecision *decision, Setting setting, GError **error)
{
  const PltColumnNames names = decision->names;
  const char *file = decision->views->name;
  const char *key = setting.key ?: plt_column_role_param (decision->params, setting.role);
  const bool may_lack = decision->request.may_lack_listed
                        && (setting.role == PLT_COLUMN_DATA || setting.role == PLT_COLUMN_LEFT_OUT);
  g_autofree bool *is_listed = g_new0 (bool, names.n_columns);
  g_autofree char *unknown = setting.role == PLT_COLUMN_LABEL
                                 ? plt_column_list_mark_labels (setting.list, names, is_listed)
                                 : plt_column_list_mark (setting.list, names, is_listed);

  if (unknown != NULL && !may_lack && !plt_column_list_is_none (setting.list, names))
    return plt_refuse_input (error,
                             _ ("%s has no column “%s”. Give ⟦--%s⟧ a name from its header, or a "
                                "number from 1 to %zu."),
                             file, unknown, key, names.n_columns);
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
    { options->labels, NULL, PLT_COLUMN_LABEL, NULL },
    { options->left_out, NULL, PLT_COLUMN_LEFT_OUT, NULL },
    { options->task, "task-column", PLT_COLUMN_GROUP, &roles->task },
    { options->groups, NULL, PLT_COLUMN_GROUP, NULL },
    { options->order, NULL, PLT_COLUMN_ORDER, &roles->order },
    { options->weight, NULL, PLT_COLUMN_WEIGHT, &roles->weight },
    { options->kept, NULL, PLT_COLUMN_DATA, NULL },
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

static void
guess (PltDecision *decision)
{
  const PltColumnViews *views = decision->views;

  for (size_t column = 0; column < views->n_columns; column++)
    {
      const PltColumn *cells = &views->columns[column];

      if (!plt_decision_is_open (decision, column))
        continue;
      if (column < views->n_label_columns)
        plt_decision_settle (decision, column, PLT_COLUMN_LABEL, _ ("the table’s index"));
      else if (2 * cells->n_words > views->n_rows - cells->n_missing)
        plt_decision_settle (decision, column, PLT_COLUMN_ANNOTATION, _ ("words"));
    }
}

static void
finish (PltDecision *decision)
{
  PltColumnRoles *roles = decision->roles;
  const char *numbers = _ ("numbers");

  for (size_t column = 0; column < roles->n_columns; column++)
    {
      const PltColumnRole role = roles->columns[column].role;

      if (plt_decision_is_open (decision, column))
        plt_decision_settle (decision, column, PLT_COLUMN_DATA, numbers);
      else if (role == PLT_COLUMN_ORDER && roles->order < 0 && decision->options.order == NULL)
        roles->order = (ptrdiff_t) column;
      else if (role == PLT_COLUMN_WEIGHT && roles->weight < 0)
        roles->weight = (ptrdiff_t) column;
    }
  if (roles->weight >= 0)
    {
      const PltNameWords words = plt_name_words (decision->names.names[roles->weight]);

      roles->weights_are_logs =
          plt_words_include (&words, "log|ln|lw|logw|logwt|logweight|logweights");
    }
}

PltColumnRoles *
plt_column_roles_decide (const PltColumnViews *views, PltRoleRequest request,
                         const PltReading *reading, GError **error)
{
  g_autofree const char **names = g_new (const char *, views->n_columns);
  g_autoptr (PltColumnRoles) roles = g_new (PltColumnRoles, 1);
  PltDecision decision = { .views = views,
                           .request = request,
                           .options = PLT_OPTIONS (PltColumnOptions, reading->params),
                           .names = { names, views->n_columns },
                           .params = reading->params,
                           .roles = roles };

  *roles = (PltColumnRoles){
    views->n_columns, g_new0 (PltColumnVerdict, views->n_columns), -1, -1, -1, false
  };
  for (size_t column = 0; column < views->n_columns; column++)
    names[column] = views->columns[column].name;

  bool ok = follow_user (&decision, error);
  follow_format (&decision);
  guess (&decision);
  finish (&decision);
  if (ok && decision.question != NULL)
    ok = refuse_with_question (&decision, error);
  if (plt_column_report_fill (reading->columns, views, roles))
    reading->columns->question = g_steal_pointer (&decision.question);
  g_clear_pointer (&decision.question, plt_column_question_free);
  return ok ? g_steal_pointer (&roles) : NULL;
}
