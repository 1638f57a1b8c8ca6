#include "made-up.h"

#include "base/format.h"
#include "run/kind.h"

#include <math.h>

typedef struct
{
  double row, block, step, n_rows, n_blocks;
  double u;     /* Uniform, drawn for the cell. */
  double phase; /* Uniform, drawn for the block. */
  double sum, n_added;
} Place;

static double
round_to (double value, double scale)
{
  return round (value * scale) / scale;
}

/* Returns: NaN unless @content is one of the measurements, which totals add up. */
static double
measure (const char *content, Place at)
{
  const struct
  {
    const char *content;
    double value;
  } contents[] = {
    { "real", round_to (0.1 + 100 * at.u * at.u, 1000) },
    { "noise", round_to (at.u - 0.5, 1e6) },
    { "count", floor (-40 * log (1 - at.u)) },
    { "rare", floor (-1.5 * log (1 - at.u)) },
    { "sparse", at.u < 0.7 ? 0 : floor (1e5 * (at.u - 0.7)) },
    { "wave", round_to (sin (0.2 * at.step + 6 * at.phase) + at.phase, 1e6) },
    { "loop", round_to (sin (0.11 * at.row), 1e6) },
    { "sorted", floor (3 * at.row + 3 * at.u * at.u) },
    { "growth", round_to (10 * sqrt (at.step + 1 + at.phase), 1e4) },
    { "ramp", at.step / 8 + 0.01 },
    { "stopwatch", fmax (at.row - 30, 0) / 8 },
    { "switch", at.step > 9 },
    { "constant", 2 },
    { "goal", round_to (at.phase, 1e4) },
  };

  for (size_t i = 0; i < G_N_ELEMENTS (contents); i++)
    if (g_str_equal (contents[i].content, content))
      return contents[i].value;
  return NAN;
}

/* Returns: NaN unless @content is one of the numbers that are no measurements. */
static double
describe_row (const char *content, Place at)
{
  const struct
  {
    const char *content;
    double value;
  } contents[] = {
    { "row", at.row + 1 },
    { "row0", at.row },
    { "shuffled", fmod (at.row * 7919, at.n_rows) },
    { "thinned", 10 * at.row },
    { "step", at.step },
    { "clock", round_to (at.step / 30, 1e4) },
    { "stamp", 1.7e18 + 1e8 * at.row },
    { "block", at.block },
    { "outer", floor (at.block / 2) + 1 },
    { "inner", fmod (at.block, 2) + 1 },
    { "turn", fmod (at.row, at.n_blocks) },
    { "round", floor (at.row / at.n_blocks) },
    { "id", 1000 * floor (1e5 * at.u) + at.row + 1 },
    { "scattered", fmod (at.row * 7919, 30011) + 1 },
    { "gappy", 400 + at.row + floor (at.row / 9) },
    { "overflowing", fmod (65500 + at.row, 65536) },
    { "code", 9000 - 731 * at.block },
    { "last", fmod (at.row + 1, at.n_rows / at.n_blocks) == 0 },
    { "seconds", 1.7e9 + floor (at.row / 10) },
    { "nanoseconds", 1e8 * fmod (at.row, 10) },
    { "from", 1000 * at.row * at.row },
    { "to", 1000 * at.row * at.row + 200 + floor (500 * at.u) },
    { "axis", 400 + 2.5 * at.row },
    { "curved", round_to (1e7 / (400 + 2.5 * at.row), 100) },
    { "length", 300 + floor (9000 * at.u) },
    { "position", floor (1e8 * at.u) },
    { "share", round_to (0.3 + 0.4 * at.u, 1000) },
    { "total", round_to (at.sum, 1e6) },
    { "excess", round_to (at.sum + 50 * at.u + 5, 1e6) },
    { "mean", round_to (at.sum / at.n_added, 1e4) },
  };

  for (size_t i = 0; i < G_N_ELEMENTS (contents); i++)
    if (g_str_equal (contents[i].content, content))
      return contents[i].value;
  return NAN;
}

static char *
write_words (const char *content, Place at)
{
  if (g_str_equal (content, "name"))
    return g_strdup_printf ("g%.0f", at.row);
  if (g_str_equal (content, "take"))
    return g_strdup_printf ("take%.0f", at.block);
  if (g_str_equal (content, "pair"))
    return g_strdup (2 * at.block < at.n_blocks ? "reach" : "wave");
  if (g_str_equal (content, "grip"))
    return g_strdup (at.step > 9 && at.step < 18 ? "closed" : "open");
  if (g_str_equal (content, "flag"))
    return g_strdup (at.step > 9 ? "True" : "False");
  if (g_str_equal (content, "date"))
    return g_strdup_printf ("2024-05-01 12:00:%02.0f.5", at.step);
  if (g_str_equal (content, "chromosome"))
    return g_strdup_printf ("chr%.0f", at.block + 1);
  if (g_str_equal (content, "duration"))
    return g_strdup_printf ("0 days 00:00:%02.0f.5", at.step);
  if (g_str_equal (content, "kind"))
    return g_strdup (at.u < 0.5 ? "coding" : "other");

  /* Any other content is a mark that stands in most cells. */
  return fmod (at.row, 4) < 3 ? g_strdup (content) : g_strdup_printf ("%.0f", 1 + 50 * at.u);
}

static double
draw_uniform (const char *name, uint32_t seed, size_t index)
{
  uint64_t bits = ((uint64_t) g_str_hash (name) << 32) + seed * 1000003ULL + index;

  for (int32_t i = 0; i < 3; i++)
    bits = (bits ^ (bits >> 29)) * 0x9e3779b97f4a7c15ULL;
  return (double) (bits >> 11) / 0x1p53;
}

static Place
find_place (const char *name, PltTestShape shape, size_t row)
{
  const size_t block = row / shape.n_steps;

  return (Place){ (double) row,
                  (double) block,
                  (double) (row % shape.n_steps),
                  (double) (shape.n_blocks * shape.n_steps),
                  (double) shape.n_blocks,
                  draw_uniform (name, shape.seed, row),
                  draw_uniform (name, ~shape.seed, block),
                  0,
                  0 };
}

static void
append_row (GString *text, GStrv names, PltTestShape shape, size_t row)
{
  double sum = 0, n_added = 0;

  for (char **name = names; *name != NULL; name++)
    {
      const double value = measure (*name + strlen (*name) + 1, find_place (*name, shape, row));

      sum += isnan (value) ? 0 : value;
      n_added += !isnan (value);
    }
  for (char **name = names; *name != NULL; name++)
    {
      const char *content = *name + strlen (*name) + 1;
      Place at = find_place (*name, shape, row);

      at.sum = sum;
      at.n_added = n_added;

      const double value = fmin (measure (content, at), describe_row (content, at));
      g_autofree char *cell =
          isnan (value) ? write_words (content, at) : g_strdup (plt_format_exact (value).text);
      g_string_append_printf (text, "%s%c", cell, name[1] != NULL ? ',' : '\n');
    }
}

char *
plt_test_make_table (const char *recipe, PltTestShape shape)
{
  g_auto (GStrv) names = g_strsplit (recipe, "|", -1);
  GString *text = g_string_new (NULL);

  /* Each name then has its content after its end. */
  for (char **name = names; *name != NULL; name++)
    {
      *strchr (*name, '=') = '\0';
      g_string_append_printf (text, "\"%s\"%c", *name, name[1] != NULL ? ',' : '\n');
    }
  for (size_t row = 0; row < shape.n_blocks * shape.n_steps; row++)
    append_row (text, names, shape, row);
  return g_string_free (text, false);
}

PltTestOutcome
plt_test_load (const char *kind_key, const char *const *paths, const char *const *settings)
{
  const PltKind *kind = plt_kind_find (kind_key);
  g_auto (PltReading) reading = plt_test_reading (kind, paths, settings);
  PltTestOutcome outcome = { .report = reading.columns = plt_column_report_new (true) };
  g_autoptr (GError) error = NULL;
  void *data = plt_kind_load (kind, &reading, &error);

  outcome.roles = g_new0 (char, outcome.report->n_columns + 1);
  for (size_t column = 0; column < outcome.report->n_columns; column++)
    outcome.roles[column] = "DLGOWAX"[outcome.report->columns[column].verdict.role];
  if (data == NULL)
    {
      outcome.words = g_strdup (error->message);
      return outcome;
    }
  outcome.description = kind->describe (data);
  outcome.words = g_strjoinv ("\n", (GStrv) reading.notices->pdata);
  outcome.corner = kind->preview != NULL ? kind->preview (data) : NULL;
  kind->free_data (data);
  return outcome;
}

PltTestOutcome
plt_test_load_text (const char *kind, const char *text, const char *const *settings)
{
  return plt_test_load (kind, PLT_LIST (plt_test_write ("t.csv", text)), settings);
}

void
plt_test_outcome_clear (PltTestOutcome *outcome)
{
  g_free (outcome->description);
  g_free (outcome->words);
  g_free (outcome->roles);
  plt_matrix_free (outcome->corner);
  plt_column_report_free (outcome->report);
}

bool
plt_test_outcomes_agree (const PltTestOutcome *a, const PltTestOutcome *b)
{
  if (a->description == NULL || g_strcmp0 (a->description, b->description) != 0)
    return false;
  return a->corner == NULL
         || (a->corner->n_rows == b->corner->n_rows && a->corner->n_columns == b->corner->n_columns
             && memcmp (a->corner->values, b->corner->values,
                        a->corner->n_rows * a->corner->n_columns * sizeof (double))
                    == 0);
}
