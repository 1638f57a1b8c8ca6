#include "prepare/derive-steps.h"

#include "base/format.h"
#include "io/sequences/reader.h"
#include "io/sequences/timing.h"
#include "prepare/report-rules.h"

#include <glib/gi18n.h>
#include <math.h>

typedef struct
{
  const PltSequences *from;
  const PltRowRules *rules;
  size_t min_steps;
  GArray *channels; /* The columns of @from that stay, as size_t. */

  PltMatrix *steps;
  GPtrArray *file_names;
  GArray *lines, *times;
  GArray *rows; /* Of each step in @from, as size_t. */
  size_t n_undecided, n_undefined, n_too_short, n_split;
} Derivation;

static void
clear_derivation (Derivation *self)
{
  g_array_unref (self->channels);
  g_clear_pointer (&self->steps, plt_matrix_free);
  g_ptr_array_unref (self->file_names);
  g_array_unref (self->lines);
  g_array_unref (self->times);
  g_array_unref (self->rows);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Derivation, clear_derivation)

/* Columns that were not lent are known too, so that their names can be suggested. */
static PltRowRules *
make_rules (PltRowRuleOptions options, const PltMatrix *steps, GHashTable *others,
            PltColumnReport *report, GError **error)
{
  g_autoptr (GPtrArray) names = g_ptr_array_new_null_terminated (1, NULL, true);
  g_autoptr (GList) unlent = g_list_sort (g_hash_table_get_keys (others), (GCompareFunc) strcmp);

  for (size_t c = 0; c < steps->n_columns; c++)
    g_ptr_array_add (names, steps->column_names[c]);
  for (const GList *name = unlent; name != NULL; name = name->next)
    if (plt_matrix_find_column (steps, name->data) < 0)
      g_ptr_array_add (names, name->data);

  const PltRowColumns columns = { (const char *const *) names->pdata, NULL };
  PltRowRules *rules = plt_row_rules_new (options, columns, error);
  if (rules != NULL)
    plt_row_rules_report (rules, columns.names, report);
  return rules;
}

static bool
make_steps (Derivation *self, GHashTable *others, GError **error)
{
  const PltMatrix *from = self->from->steps;
  g_autoptr (GPtrArray) names = g_ptr_array_new_null_terminated (1, NULL, true);

  for (size_t i = 0; i < self->rules->inputs->len; i++)
    if (g_array_index (self->rules->inputs, size_t, i) >= from->n_columns)
      {
        plt_refuse_input (error, _ ("An expression names a column inexactly. Spell the name "
                                    "as the file does, with its spaces, between backquotes."));
        return false;
      }
  for (size_t c = 0; c < from->n_columns; c++)
    if (!g_hash_table_contains (others, from->column_names[c]))
      {
        g_array_append_val (self->channels, c);
        g_ptr_array_add (names, from->column_names[c]);
      }
  for (size_t i = 0; i < self->rules->derivations->len; i++)
    g_ptr_array_add (names, (void *) plt_row_rules_name (self->rules, i));
  if (names->len == 0)
    {
      plt_refuse_input (error, _ ("There is no column of measurements. Keep one, or add one "
                                  "with ⟦--derive⟧."));
      return false;
    }
  self->steps = plt_steps_new ((const char *const *) names->pdata);
  return plt_matrix_reserve (self->steps, from->n_rows, error);
}

/* Returns: as plt_row_rules_apply(). */
static double
apply_rules (const Derivation *self, size_t s, size_t step, double *row)
{
  const PltRowRules *rules = self->rules;
  const double *values = plt_sequences_step (self->from, s, step);

  for (size_t i = 0; i < rules->inputs->len; i++)
    row[rules->derivations->len + i] = values[g_array_index (rules->inputs, size_t, i)];
  return plt_row_rules_apply (rules, row);
}

static bool
add_step (Derivation *self, size_t s, size_t step, const char *name, double *row, GError **error)
{
  const size_t place = self->from->starts[s] + step, n_channels = self->channels->len;
  double *values = plt_matrix_add_row (self->steps, name);

  apply_rules (self, s, step, row);
  g_array_append_val (self->rows, place);
  g_array_append_val (self->lines, g_array_index (self->from->lines, int64_t, place));
  g_array_append_val (self->times, g_array_index (self->from->times, double, place));
  for (size_t c = 0; c < n_channels; c++)
    values[c] = plt_sequences_step (self->from, s, step)[g_array_index (self->channels, size_t, c)];
  for (size_t i = 0; i < self->rules->derivations->len; i++)
    {
      values[n_channels + i] = row[i];
      self->n_undefined += isnan (row[i]) != 0;
      if (fabs (row[i]) >= PLT_MAX_CHANNEL_VALUE)
        {
          g_autofree char *where = plt_sequences_place (self->from, s, step);

          return plt_refuse_input (error,
                                   _ ("%s: the derived channel “%s” is infinite here. Guard its "
                                      "expression with if(), or drop such steps with ⟦--where⟧."),
                                   where, plt_row_rules_name (self->rules, i));
        }
    }
  return true;
}

/* Returns: (transfer full): the first step and the end of each stretch that is kept. */
static GArray *
find_pieces (Derivation *self, size_t s, double *row)
{
  const size_t length = plt_sequences_length (self->from, s);
  GArray *ends = g_array_new (false, false, sizeof (size_t));

  for (size_t step = 0, first = 0; step <= length; step++)
    {
      const double is_kept = step < length ? apply_rules (self, s, step, row) : 0;

      if (is_kept == 1)
        continue;
      self->n_undecided += isnan (is_kept) != 0;
      if (step - first >= self->min_steps)
        g_array_append_vals (ends, (size_t[]){ first, step }, 2);
      else
        self->n_too_short += step - first;
      first = step + 1;
    }
  return ends;
}

static bool
add_sequence (Derivation *self, size_t s, GError **error)
{
  g_autofree double *row = g_new (double, plt_row_rules_width (self->rules) + 1);
  g_autoptr (GArray) ends = find_pieces (self, s, row);
  const size_t n_pieces = ends->len / 2;
  const char *whole_name = plt_sequences_name (self->from, s);

  self->n_split += n_pieces > 1;
  for (size_t piece = 0; piece < n_pieces; piece++)
    {
      g_autofree char *name = n_pieces > 1 ? g_strdup_printf ("%s part %zu", whole_name, piece + 1)
                                           : g_strdup (whole_name);

      g_ptr_array_add (self->file_names, g_strdup (self->from->file_names->pdata[s]));
      for (size_t step = g_array_index (ends, size_t, 2 * piece);
           step < g_array_index (ends, size_t, 2 * piece + 1); step++)
        if (!add_step (self, s, step, name, row, error))
          return false;
    }
  return true;
}

static void
give_notices (const Derivation *self, const PltReading *reading)
{
  if (self->rules->conditions->len > 0)
    plt_reading_notice (reading, _ ("⟦--where⟧ keeps %s of the %s steps."),
                        plt_format_count (self->steps->n_rows).text,
                        plt_format_count (self->from->steps->n_rows).text);
  if (self->n_split > 0)
    plt_reading_notice (reading,
                        _ ("It cuts %s of the sequences in the middle. Each part is a sequence of "
                           "its own."),
                        plt_format_count (self->n_split).text);
  if (self->n_too_short > 0)
    plt_reading_notice (reading, _ ("Parts of under %s steps were left out: %s steps in all."),
                        plt_format_count (self->min_steps).text,
                        plt_format_count (self->n_too_short).text);
  if (self->n_undecided > 0)
    plt_reading_notice (reading, _ ("⟦--where⟧ is NaN for %s of the steps, which were left out."),
                        plt_format_count (self->n_undecided).text);
  if (self->n_undefined > 0)
    plt_reading_notice (reading,
                        _ ("⟦--derive⟧ gives NaN for %s of its values, which are missing."),
                        plt_format_count (self->n_undefined).text);
}

/* The cut may have removed the uneven steps. */
static void
judge_timing_again (const PltSequences *from, PltSequences *sequences, const PltReading *reading)
{
  unsigned place = 0;

  if (from->timing_warning != NULL
      && g_ptr_array_find_with_equal_func (reading->notices, from->timing_warning, g_str_equal,
                                           &place))
    g_ptr_array_remove_index (reading->notices, place);
  sequences->timing_warning = plt_sequences_doubt_timing (sequences);
  if (sequences->timing_warning != NULL)
    plt_reading_notice (reading, "%s", sequences->timing_warning);
}

static PltSequences *
derive (Derivation *self, const PltReading *reading, GError **error)
{
  for (size_t s = 0; s < self->from->n_sequences; s++)
    if (!add_sequence (self, s, error))
      return NULL;
  if (self->steps->n_rows == 0)
    {
      plt_refuse_input (error, _ ("No %s steps in a row meet ⟦--where⟧. Loosen the condition."),
                        plt_format_count (self->min_steps).text);
      return NULL;
    }
  give_notices (self, reading);

  PltSequences *sequences = plt_sequences_new (g_steal_pointer (&self->steps));
  sequences->file_names = g_ptr_array_ref (self->file_names);
  sequences->lines = g_array_ref (self->lines);
  sequences->times = g_array_ref (self->times);
  judge_timing_again (self->from, sequences, reading);
  return sequences;
}

PltSequences *
plt_sequences_load_by_rules (const PltStepRequest *request, const PltReading *reading,
                             GError **error)
{
  const PltRowRuleOptions options = request->rules;
  const bool cuts = options.conditions != NULL;

  if (!cuts && options.derivations == NULL && options.inherited == NULL)
    return plt_sequences_load_channels (request->paths, request->channels, NULL, request->min_steps,
                                        request->before_resampling, reading, error);

  g_autoptr (GHashTable) wanted = plt_row_rules_list_names (options);
  g_autoptr (GHashTable) others = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  g_autoptr (PltSequences) from = plt_sequences_load_channels (
      request->paths, request->channels, &(PltColumnLoan){ wanted, others },
      cuts ? 1 : request->min_steps, request->before_resampling, reading, error);
  g_autoptr (PltRowRules) rules =
      from != NULL ? make_rules (options, from->steps, others, reading->columns, error) : NULL;
  g_auto (Derivation) self = { .from = from,
                               .rules = rules,
                               .min_steps = request->min_steps,
                               .channels = g_array_new (false, false, sizeof (size_t)),
                               .file_names = g_ptr_array_new_with_free_func (g_free),
                               .lines = g_array_new (false, false, sizeof (int64_t)),
                               .times = g_array_new (false, false, sizeof (double)),
                               .rows = g_array_new (false, false, sizeof (size_t)) };
  PltSequences *sequences =
      rules != NULL && make_steps (&self, others, error) ? derive (&self, reading, error) : NULL;

  if (sequences != NULL && cuts && request->has_frames)
    {
      sequences->cut = g_new (PltSequenceCut, 1);
      *sequences->cut = (PltSequenceCut){ g_steal_pointer (&from), g_array_ref (self.rows) };
    }
  return sequences;
}
