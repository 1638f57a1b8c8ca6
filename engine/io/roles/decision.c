#include "io/roles/decision.h"

#include "io/roles/settings.h"

#include <glib/gi18n.h>

void
plt_decision_settle_quietly (PltDecision *decision, size_t column, PltColumnRole role,
                             const char *reason)
{
  decision->roles->columns[column] = (PltColumnVerdict){ role, reason, false };
}

void
plt_decision_settle (PltDecision *decision, size_t column, PltColumnRole role, const char *reason)
{
  plt_decision_settle_quietly (decision, column, role, reason);
  decision->facts[column].is_noted = true;
}

bool
plt_decision_has_other_data (const PltDecision *decision, size_t column)
{
  for (size_t other = decision->views->n_columns; other-- > 0;)
    if (other != column && decision->roles->columns[other].role == PLT_COLUMN_DATA
        && !decision->facts[other].is_words)
      return true;
  return false;
}

bool
plt_decision_may_guess_order (const PltDecision *decision)
{
  return !decision->options.keeps_order
         && !plt_column_list_is_none (decision->options.order, decision->names);
}

char *
plt_decision_mention (const PltDecision *decision, size_t column)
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

  g_autofree char *name = plt_decision_mention (decision, column);
  decision->question = g_new (PltColumnQuestion, 1);
  *decision->question = (PltColumnQuestion){
    column,
    g_strdup_printf (_ ("Column %s %s."), name, evidence),
    { make_answer (decision, column, role, reading),
      decision->facts[column].is_words
          ? make_answer (decision, column, PLT_COLUMN_LEFT_OUT, _ ("it only describes the rows"))
          : make_answer (decision, column, PLT_COLUMN_DATA, _ ("it is data")) },
  };
}
