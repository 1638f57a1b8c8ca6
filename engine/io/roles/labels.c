/* Chooses, among a matrix's columns of words, ids and its index, those that make its rows' labels.
 */
#include "io/roles/decision.h"

#include <glib/gi18n.h>

/* The labels so far. */
typedef struct
{
  PltDecision *decision;
  PltPartition *rows; /* Split by them; NULL while there are none. */
} Labels;

static bool
tell_rows_apart (const PltPartition *rows)
{
  return rows != NULL && 2 * rows->n_parts > rows->n_rows;
}

static void
add_label (Labels *labels, size_t column)
{
  g_autoptr (PltPartition) before = labels->rows;

  labels->rows = plt_partition_new (labels->decision->views, column, before);
}

/* Words that repeat are a part of the label only where it needs them, as C>A needs ACA. */
static void
judge_leading_words (Labels *labels, size_t column)
{
  PltDecision *decision = labels->decision;
  const size_t n_rows = decision->views->n_rows;

  if (labels->rows != NULL && decision->options.roles != PLT_ROLES_PLAIN
      && labels->rows->n_parts == n_rows
      && (plt_decision_is_named (decision, column, PLT_NAMED_CHROMOSOME | PLT_NAMED_POSITION)
          || 2 * plt_count_distinct (decision->views, column) <= n_rows))
    plt_decision_settle (decision, column, PLT_COLUMN_ANNOTATION, _ ("words"));
  else if (labels->rows != NULL && plt_decision_is_named (decision, column, PLT_NAMED_DESCRIPTION))
    plt_decision_settle_quietly (decision, column, PLT_COLUMN_ANNOTATION, _ ("descriptions"));
  else
    {
      plt_decision_settle_quietly (decision, column, PLT_COLUMN_LABEL, _ ("words"));
      add_label (labels, column);
    }
}

/* The row numbers that pandas and R write before the columns. */
static bool
is_index (const PltDecision *decision, size_t column)
{
  const char *name = decision->names.names[column];

  return (*name == '\0' || g_str_has_prefix (name, "Unnamed: "))
         && !decision->facts[column].is_words;
}

static bool
counts_rows (const PltDecision *decision, size_t column)
{
  const double *numbers = decision->views->columns[column].numbers;
  const size_t n = decision->views->n_rows;

  return numbers[0] <= 1 && numbers[n - 1] == numbers[0] + (double) (n - 1);
}

static bool
is_guessed_label (const PltDecision *decision, size_t column)
{
  const PltColumnVerdict verdict = decision->roles->columns[column];

  return verdict.role == PLT_COLUMN_LABEL && !verdict.is_given;
}

/* Returns: the first column that is or may be data. */
static size_t
take_leading (Labels *labels)
{
  PltDecision *decision = labels->decision;
  size_t column = 0;

  for (; column < decision->views->n_columns; column++)
    if (plt_decision_is_open (decision, column) && decision->facts[column].is_words)
      judge_leading_words (labels, column);
    else if (decision->roles->columns[column].role == PLT_COLUMN_DATA)
      break;
    else if (decision->roles->columns[column].role == PLT_COLUMN_LABEL
             && (decision->roles->columns[column].is_given
                 || (column < decision->views->n_label_columns && !is_index (decision, column))))
      add_label (labels, column);
  return column;
}

/* Labels may also stand after the numbers, unless better ones stand before them. */
static void
take_later_words (Labels *labels, size_t first)
{
  PltDecision *decision = labels->decision;

  for (size_t column = 0; column < first; column++)
    if (decision->roles->columns[column].role == PLT_COLUMN_LABEL
        && !(is_guessed_label (decision, column) && counts_rows (decision, column)))
      return;
  for (size_t column = first; column < decision->views->n_columns && labels->rows == NULL; column++)
    if (plt_decision_is_open (decision, column) && decision->facts[column].is_words
        && 2 * plt_count_distinct (decision->views, column) > decision->views->n_rows)
      {
        plt_decision_settle (decision, column, PLT_COLUMN_LABEL, _ ("words"));
        add_label (labels, column);
      }
}

/* Numbers are a part of the label only where words do not do. */
static void
take_numbers (Labels *labels, bool is_given)
{
  PltDecision *decision = labels->decision;
  const PltColumnViews *views = decision->views;
  const bool has_words = labels->rows != NULL;

  for (size_t pass = 0; pass < 2; pass++)
    for (size_t column = 0; column < views->n_columns; column++)
      {
        const bool is_marked = column < views->n_label_columns;

        if (!is_guessed_label (decision, column) || decision->facts[column].is_words
            || (is_marked && !is_index (decision, column)) || is_marked != (pass == 1))
          continue;
        if (is_given || tell_rows_apart (labels->rows) || (is_marked && has_words))
          decision->roles->columns[column].role = PLT_COLUMN_ANNOTATION;
        else
          add_label (labels, column);
      }
}

void
plt_choose_labels (PltDecision *decision)
{
  Labels labels = { decision, NULL };
  const bool is_given = decision->options.labels != NULL;

  if (!is_given)
    {
      const size_t first_data = take_leading (&labels);

      if (labels.rows == NULL)
        take_later_words (&labels, first_data);
    }
  take_numbers (&labels, is_given);
  g_clear_pointer (&labels.rows, plt_partition_free);
}
