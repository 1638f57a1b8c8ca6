#include "mtrnn/network/score.h"

#include "io/bytes/reading.h"

#include <glib/gi18n.h>

void
plt_score_add_row (PltScore *score, const double *targets, const double *outputs,
                   const double *ranges, size_t n_channels)
{
  for (size_t c = 0; c < n_channels; c++)
    if (ranges[c] > 0 && !isnan (targets[c]))
      {
        score->squares +=
            isnan (outputs[c]) ? INFINITY : pow ((outputs[c] - targets[c]) / ranges[c], 2);
        score->n_values++;
      }
}

PltScore
plt_score_sequence (const PltSequences *targets, const PltSequences *outputs, size_t s,
                    size_t first, const double *ranges)
{
  const size_t end = MIN (plt_sequences_length (targets, s), plt_sequences_length (outputs, s));
  PltScore score = { 0 };

  for (size_t t = first; t < end; t++)
    plt_score_add_row (&score, plt_sequences_step (targets, s, t),
                       plt_sequences_step (outputs, s, t), ranges, targets->steps->n_columns);
  return score;
}

char *
plt_score_describe_constants (const PltSequences *sequences, const double *ranges)
{
  g_autoptr (GPtrArray) names = g_ptr_array_new ();

  for (size_t c = 0; c < sequences->steps->n_columns; c++)
    if (ranges[c] == 0)
      g_ptr_array_add (names, sequences->steps->column_names[c]);
  if (names->len == 0)
    return NULL;

  g_autofree char *list = plt_list_names (names);
  return g_strdup_printf (ngettext ("%u channel is constant, and counts in no error: %s.",
                                    "%u channels are constant, and count in no error: %s.",
                                    names->len),
                          names->len, list);
}

const char *
plt_score_find_unscored_change (const PltSequences *targets, const double *constants,
                                const double *ranges)
{
  const PltMatrix *steps = targets->steps;

  for (size_t c = 0; c < steps->n_columns; c++)
    for (size_t row = 0; row < steps->n_rows && ranges[c] == 0; row++)
      if (islessgreater (plt_matrix_row (steps, row)[c], constants[c]))
        return steps->column_names[c];
  return NULL;
}
