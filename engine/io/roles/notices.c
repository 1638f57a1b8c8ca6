/* Says what was made of the columns: one notice for all that have a role for the same reason. */
#include "io/roles/decision.h"

#include <glib/gi18n.h>

static const char *
word_outcome (const PltDecision *decision, PltColumnRole role, size_t n)
{
  switch (role)
    {
    case PLT_COLUMN_DATA:
      return ngettext ("was kept as data", "were kept as data", n);
    case PLT_COLUMN_GROUP:
      return decision->request.rows == PLT_ROWS_ARE_DRAWS
                 ? ngettext ("was taken for the names of the chains",
                             "were taken for the names of the chains", n)
                 : ngettext ("was taken for the names of the sequences",
                             "were taken for the names of the sequences", n);
    case PLT_COLUMN_ORDER:
      return ngettext ("was taken for the order of the rows",
                       "were taken for the order of the rows", n);
    case PLT_COLUMN_WEIGHT:
      return _ ("was taken for weights");
    case PLT_COLUMN_LABEL:
      if (decision->request.rows == PLT_ROWS_ARE_FEATURES)
        return ngettext ("labels the rows", "label the rows", n);
      G_GNUC_FALLTHROUGH;
    default:
      return ngettext ("was left out", "were left out", n);
    }
}

static bool
are_alike (const PltDecision *decision, size_t a, size_t b)
{
  const PltColumnVerdict *verdicts = decision->roles->columns;

  return verdicts[a].role == verdicts[b].role && verdicts[a].reason == verdicts[b].reason
         && decision->facts[a].is_words == decision->facts[b].is_words;
}

static void
give_notice (const PltDecision *decision, size_t first, const GPtrArray *mentions,
             const PltReading *reading)
{
  const PltColumnVerdict verdict = decision->roles->columns[first];
  g_autofree char *list = plt_list_names (mentions);
  const char *remedy = "";

  if (verdict.role == PLT_COLUMN_DATA)
    remedy = _ (" If that is wrong, use ⟦--leave-out⟧.");
  else if (!decision->facts[first].is_words)
    remedy = ngettext (" If it is data, use ⟦--keep⟧.", " If they are data, use ⟦--keep⟧.",
                       mentions->len);
  plt_reading_notice (
      reading, ngettext ("%s: column %s (%s) %s.%s", "%s: columns %s (%s) %s.%s", mentions->len),
      decision->views->name, list, verdict.reason,
      word_outcome (decision, verdict.role, mentions->len), remedy);
}

void
plt_decision_give_notices (const PltDecision *decision, const PltReading *reading)
{
  const size_t n_columns = decision->views->n_columns;
  g_autofree bool *is_told = g_new0 (bool, n_columns);

  for (size_t first = 0; first < n_columns; first++)
    {
      if (!decision->facts[first].is_noted || is_told[first])
        continue;

      g_autoptr (GPtrArray) mentions = g_ptr_array_new_with_free_func (g_free);
      for (size_t column = first; column < n_columns; column++)
        if (decision->facts[column].is_noted && are_alike (decision, first, column))
          {
            is_told[column] = true;
            g_ptr_array_add (mentions, plt_decision_mention (decision, column));
          }
      give_notice (decision, first, mentions, reading);
    }
}
