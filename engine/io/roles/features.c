/* The rules for a matrix whose rows are features: what labels the rows, and what only describes
 * them. */
#include "io/roles/decision.h"

#include <glib/gi18n.h>
#include <math.h>

/* Fewer rows than these are too often in order, or all different, by chance. */
#define MIN_NAMED_ROWS 3
#define MIN_FIRST_COLUMN_ROWS 5
#define MIN_ROWS 8
#define MIN_SHUFFLED_ROWS 12

/* How far a column's typical value is from those of all the samples, if it is none of them. */
#define UNLIKE_RATIO 3
#define FAR_UNLIKE_RATIO 50
#define COMPARED_COLUMNS 64

#define MIN_UNIQUE_SHARE 0.9
#define MIN_CLASS_ROWS 30
#define MAX_CLASS_IMBALANCE 1.25

typedef struct
{
  PltDecision *decision;
  size_t n_rows;
  PltNameHints all_hints;           /* Of any column. */
  double least_size, greatest_size; /* Typical values of columns that are surely samples. */
  size_t n_plain, n_even;           /* Such columns, and those of them that are evenly spaced. */
  size_t n_smooth, n_numbering; /* Likewise. Where most are so, that is what the data is like. */
  size_t first_plain;
} Survey;

static Survey
take_survey (PltDecision *decision)
{
  const PltColumnViews *views = decision->views;
  Survey survey = { decision, views->n_rows, .least_size = NAN, .greatest_size = NAN,
                    .first_plain = SIZE_MAX };
  const size_t stride = views->n_columns / COMPARED_COLUMNS + 1;

  for (size_t column = 0; column < views->n_columns; column++)
    {
      const double *values = plt_decision_open_numbers (decision, column);

      survey.all_hints |= decision->facts[column].hints;
      if (values == NULL || decision->facts[column].hints != 0)
        continue;
      survey.first_plain = MIN (survey.first_plain, column);
      survey.n_smooth += plt_values_are_smooth (values, survey.n_rows);
      survey.n_numbering += plt_values_are_row_numbers (values, survey.n_rows);
      survey.n_even += plt_values_are_evenly_spaced (values, survey.n_rows);

      /* The first may be the ids, under a name that says nothing. */
      if (survey.n_plain++ > 0 && survey.n_plain % stride == 0)
        {
          const double size = plt_values_typical_size (values, survey.n_rows);

          survey.least_size = fmin (survey.least_size, size);
          survey.greatest_size = fmax (survey.greatest_size, size);
        }
    }
  return survey;
}

static bool
is_unlike_samples (const Survey *survey, const double *values, double ratio)
{
  const double size = plt_values_typical_size (values, survey->n_rows);

  return size > ratio * survey->greatest_size || size * ratio < survey->least_size;
}

static bool
is_unique (const Survey *survey, size_t column)
{
  const PltColumnViews *views = survey->decision->views;

  return (double) plt_count_distinct (views, column)
         >= MIN_UNIQUE_SHARE * (double) (survey->n_rows - views->columns[column].n_missing);
}

/* Whether no column of numbers that may be data stands before it. */
static bool
is_leading (const PltDecision *decision, size_t column)
{
  for (size_t before = 0; before < column; before++)
    if (plt_decision_open_numbers (decision, before) != NULL
        || (!plt_decision_is_open (decision, before)
            && decision->roles->columns[before].role == PLT_COLUMN_DATA))
      return false;
  return true;
}

static void
judge_id (const Survey *survey, size_t column, const double *values, bool leads)
{
  PltDecision *decision = survey->decision;
  const bool is_id = plt_decision_is_named (decision, column, PLT_NAMED_ID);

  if (!plt_values_are_whole (values, survey->n_rows))
    {
      if (is_id && leads && is_unique (survey, column))
        plt_decision_ask (decision, column, _ ("is named like an id, but has fractions"),
                          PLT_COLUMN_LABEL, _ ("it names the rows"));
      else if (is_id)
        plt_decision_settle (decision, column, PLT_COLUMN_DATA, _ ("named like an id"));
      return;
    }

  /* Two letters may as well be a sample's name, such as Idaho's. */
  const bool is_unlike = is_unlike_samples (survey, values, UNLIKE_RATIO);
  const bool is_rising =
      survey->n_rows >= MIN_FIRST_COLUMN_ROWS && plt_values_are_monotone (values, survey->n_rows);
  const bool is_sure = is_unlike || is_rising || (leads && is_unique (survey, column))
                       || column == 0 || strlen (decision->names.names[column]) > 2;

  if (is_id && is_sure)
    plt_decision_settle (decision, column,
                         is_unique (survey, column) ? PLT_COLUMN_LABEL : PLT_COLUMN_ANNOTATION,
                         _ ("ids"));
  else if (!is_unique (survey, column) && !is_id)
    return;
  else if (is_rising || (is_unlike && leads))
    plt_decision_settle (decision, column, PLT_COLUMN_LABEL, _ ("ids"));
  else if (is_id || is_unlike || (leads && column == 0 && survey->n_rows >= MIN_FIRST_COLUMN_ROWS))
    plt_decision_ask (decision, column, _ ("is named like an id, and holds whole numbers"),
                      PLT_COLUMN_LABEL, _ ("it names the rows"));
  else if (survey->n_rows >= MIN_ROWS)
    plt_decision_settle (decision, column, PLT_COLUMN_DATA, _ ("named like an id"));
}

static bool
never_falls (const double *values, size_t n)
{
  for (size_t i = 1; i < n; i++)
    if (!(values[i] >= values[i - 1]))
      return false;
  return values[n - 1] > values[0];
}

static void
judge_axis (const Survey *survey, size_t column, const double *values, bool leads)
{
  PltDecision *decision = survey->decision;
  const size_t n = survey->n_rows;
  const bool is_named = plt_decision_is_named (decision, column, PLT_NAMED_AXIS);
  const bool is_alone = 2 * survey->n_even <= survey->n_plain;
  const bool may_count =
      survey->n_plain <= COMPARED_COLUMNS && plt_values_are_row_numbers (values, n);

  if (is_named && n >= (leads ? MIN_NAMED_ROWS : MIN_FIRST_COLUMN_ROWS)
      && (plt_values_are_monotone (values, n) || (n >= MIN_ROWS && never_falls (values, n))))
    plt_decision_settle (decision, column, PLT_COLUMN_LABEL, _ ("an axis"));
  else if (is_alone && n >= (leads || may_count ? MIN_FIRST_COLUMN_ROWS : MIN_ROWS)
           && plt_values_are_evenly_spaced (values, n))
    plt_decision_settle (decision, column, PLT_COLUMN_LABEL, _ ("evenly spaced"));
}

/* Whether it counts by one, and falls only to where it began. */
static bool
counts_again (const double *values, size_t n)
{
  size_t n_starts = 1;

  for (size_t i = 1; i < n; i++)
    if (values[i] == values[0])
      n_starts++;
    else if (values[i] != values[i - 1] + 1)
      return false;
  return n >= 2 * MIN_ROWS && n >= MIN_NAMED_ROWS * n_starts;
}

/* A table that was sorted keeps the numbers that its rows had. */
static void
judge_counter (const Survey *survey, size_t column, const double *values)
{
  const size_t n = survey->n_rows;

  if (2 * (survey->n_numbering + survey->n_even) > survey->n_plain + 1)
    return;
  if (n >= MIN_SHUFFLED_ROWS && plt_values_are_row_numbers (values, n))
    plt_decision_settle (survey->decision, column, PLT_COLUMN_LABEL, _ ("row numbers"));
  else if (counts_again (values, n))
    plt_decision_settle (survey->decision, column, PLT_COLUMN_ANNOTATION, _ ("a counter"));
}

/* The first column of a table that has no labels, when its name says nothing or too little. */
static void
judge_first (const Survey *survey, size_t column, const double *values)
{
  PltDecision *decision = survey->decision;
  const size_t n = survey->n_rows;
  const bool is_named = plt_decision_is_named (decision, column, PLT_NAMED_AXIS);

  if (n < MIN_ROWS || survey->n_plain < 3)
    return;
  if (plt_values_are_monotone (values, n) && is_unlike_samples (survey, values, UNLIKE_RATIO))
    plt_decision_ask (decision, column, _ ("is in order, and unlike the others in size"),
                      PLT_COLUMN_LABEL, _ ("it is an axis that names the rows"));
  else if (plt_values_are_smooth (values, n) && 2 * survey->n_smooth <= survey->n_plain)
    plt_decision_ask (decision, column, _ ("runs smoothly one way, as the others do not"),
                      PLT_COLUMN_LABEL, _ ("it is an axis that names the rows"));
  else if ((is_named || plt_values_are_whole (values, n))
           && is_unlike_samples (survey, values, FAR_UNLIKE_RATIO) && is_unique (survey, column))
    plt_decision_ask (decision, column,
                      _ ("differs on every row, and is far from the others in size"),
                      PLT_COLUMN_LABEL, _ ("it names the rows"));
}

/* A sample may be called Start, and a length may be one measurement among others. */
static void
judge_gene_property (const Survey *survey, size_t column, const double *values)
{
  PltDecision *decision = survey->decision;
  const size_t n = survey->n_rows;
  const bool is_gc = plt_decision_is_named (decision, column, PLT_NAMED_GC);
  const bool is_length = plt_decision_is_named (decision, column, PLT_NAMED_LENGTH);
  const bool says_gene = plt_decision_is_named (decision, column, PLT_NAMED_GENOMIC);
  const bool has_genes = survey->all_hints & (PLT_NAMED_GENOMIC | PLT_NAMED_CHROMOSOME);
  const bool is_one_word = strpbrk (decision->names.names[column], " _.-") == NULL;
  const bool is_whole = plt_values_are_whole (values, n);
  const bool fits = is_gc       ? plt_values_lie_within (values, n, 0, 100)
                    : is_length ? plt_values_lie_within (values, n, DBL_MIN, INFINITY)
                                : is_whole && plt_values_lie_within (values, n, 0, INFINITY);
  const bool is_unlike = is_unlike_samples (survey, values, UNLIKE_RATIO);
  const char *reason = is_gc ? _ ("GC content") : is_length ? _ ("a length") : _ ("a position");

  if (!has_genes && !is_gc && ((survey->all_hints & PLT_NAMED_DIMENSION) || survey->n_plain < 2))
    return;
  if (says_gene
      || (fits
          && (is_unlike ? has_genes || is_one_word || is_gc
                        : (survey->all_hints & PLT_NAMED_CHROMOSOME)
                              || (has_genes && is_length && is_whole) || (is_gc && !is_one_word))))
    plt_decision_settle (decision, column, PLT_COLUMN_ANNOTATION, reason);
  else if (fits && (is_one_word || is_unlike) && (is_whole || is_gc || has_genes))
    plt_decision_ask (decision, column, _ ("is named like a property of the rows"),
                      PLT_COLUMN_ANNOTATION, _ ("it only describes them"));
  else if (is_one_word || has_genes)
    plt_decision_settle (decision, column, PLT_COLUMN_DATA,
                         _ ("named like a property of the rows"));
}

static void
judge_class (const Survey *survey, size_t column, const double *values)
{
  PltDecision *decision = survey->decision;
  const size_t n = survey->n_rows;

  if (!plt_values_are_whole (values, n) && !plt_values_lie_within (values, n, values[0], values[0]))
    return;
  if (2 * plt_count_distinct (decision->views, column) <= n
      || (plt_decision_is_named (decision, column, PLT_NAMED_DATE_PART)
          && plt_values_lie_within (values, n, 1800, 2200)))
    plt_decision_settle (decision, column, PLT_COLUMN_ANNOTATION, _ ("classes"));
  else
    plt_decision_settle (decision, column, PLT_COLUMN_DATA, _ ("named like a class"));
}

/* Whether it numbers three or more classes of the same size, as no count or intensity would. */
static bool
numbers_classes (const PltDecision *decision, size_t column)
{
  const double *values = plt_decision_open_numbers (decision, column);
  const size_t n = decision->views->n_rows, most_classes = n / MIN_CLASS_ROWS;

  if (values == NULL || !plt_values_lie_within (values, n, 0, (double) most_classes)
      || !plt_values_are_whole (values, n))
    return false;

  g_autoptr (PltPartition) classes = plt_partition_new (decision->views, column, NULL);
  return classes->n_parts >= 3 && plt_values_lie_within (values, n, 0, (double) classes->n_parts)
         && plt_partition_is_balanced (classes, MAX_CLASS_IMBALANCE);
}

/* Data sets for machine learning have each row's class first or last, often with no header. */
static void
find_unnamed_classes (const Survey *survey)
{
  PltDecision *decision = survey->decision;
  const size_t last = decision->views->n_columns - 1;
  const size_t ends[] = { last, survey->first_plain };

  for (size_t i = 0; i < G_N_ELEMENTS (ends) && survey->n_plain >= MIN_ROWS; i++)
    {
      if (!numbers_classes (decision, ends[i]))
        continue;

      const size_t n = survey->n_rows;
      const double n_classes = (double) plt_count_distinct (decision->views, ends[i]);
      size_t n_alike = 0;

      for (size_t column = 0; column <= last; column++)
        {
          const double *values = plt_decision_open_numbers (decision, column);

          n_alike += values != NULL && plt_values_lie_within (values, n, 0, n_classes)
                     && !plt_values_lie_within (values, n, 0, n_classes - 2);
        }
      if (4 * n_alike <= survey->n_plain)
        plt_decision_settle (decision, ends[i], PLT_COLUMN_ANNOTATION, _ ("classes of equal size"));
    }
}

static bool
has_label (const PltDecision *decision)
{
  for (size_t column = 0; column < decision->views->n_columns; column++)
    if (decision->roles->columns[column].role == PLT_COLUMN_LABEL
        || (decision->facts[column].is_words && is_leading (decision, column)))
      return true;
  return false;
}

/* Three letters may as well name a sample, and so may the name of a statistic that stands alone. */
static bool
is_property (const Survey *survey, size_t column, const double *values)
{
  const PltDecision *decision = survey->decision;
  const PltNameHints properties = PLT_NAMED_PROPERTY | PLT_NAMED_PEAK_PROPERTY;

  if (plt_decision_is_named (decision, column, PLT_NAMED_STATISTIC))
    return (column > 0 && plt_decision_is_named (decision, column - 1, properties)
            && decision->roles->columns[column - 1].role != PLT_COLUMN_DATA)
           || (column + 1 < decision->views->n_columns && strlen (decision->names.names[column]) > 1
               && plt_decision_is_named (decision, column + 1, properties));
  return plt_decision_is_named (decision, column, properties)
         && (strlen (decision->names.names[column]) > 3
             || !plt_values_are_whole (values, survey->n_rows)
             || is_unlike_samples (survey, values, UNLIKE_RATIO));
}

static void
judge_numbers (const Survey *survey, size_t column, bool leads)
{
  PltDecision *decision = survey->decision;
  const double *values = decision->views->columns[column].numbers;
  const PltNameHints hints = decision->facts[column].hints;
  const bool may_label = g_strcmp0 (decision->options.labels, "0") != 0;

  if (is_property (survey, column, values))
    plt_decision_settle (decision, column,
                         may_label && leads && (hints & PLT_NAMED_AXIS) ? PLT_COLUMN_LABEL
                                                                        : PLT_COLUMN_ANNOTATION,
                         _ ("a property of the rows"));
  else if ((hints & PLT_NAMED_CHROMOSOME) && plt_values_are_whole (values, survey->n_rows))
    plt_decision_settle (decision, column, PLT_COLUMN_ANNOTATION, _ ("a position"));
  else if (hints & (PLT_NAMED_POSITION | PLT_NAMED_LENGTH | PLT_NAMED_GC))
    judge_gene_property (survey, column, values);
  else if ((hints & PLT_NAMED_COVARIATE) && survey->n_plain > 3
           && plt_values_are_whole (values, survey->n_rows)
           && is_unlike_samples (survey, values, UNLIKE_RATIO))
    plt_decision_ask (decision, column, _ ("is named like a property of the rows"),
                      PLT_COLUMN_ANNOTATION, _ ("it only describes them"));
  if (plt_decision_is_open (decision, column) && may_label)
    judge_axis (survey, column, values, leads);
  if (plt_decision_is_open (decision, column) && may_label)
    judge_counter (survey, column, values);
  if (plt_decision_is_open (decision, column) && may_label
      && (hints & (PLT_NAMED_ID | PLT_NAMED_ENTITY)))
    judge_id (survey, column, values, leads);
  if (plt_decision_is_open (decision, column) && (hints & (PLT_NAMED_CLASS | PLT_NAMED_DATE_PART)))
    judge_class (survey, column, values);
  if (plt_decision_is_open (decision, column) && may_label && leads && !has_label (decision))
    judge_first (survey, column, values);
}

void
plt_find_labels_and_annotations (PltDecision *decision)
{
  const Survey survey = take_survey (decision);
  bool leads = true;

  for (size_t column = 0; column < decision->views->n_columns; column++)
    {
      if (plt_decision_open_numbers (decision, column) != NULL
          && plt_decision_has_other_data (decision, column))
        judge_numbers (&survey, column, leads);
      leads &= decision->roles->columns[column].role != PLT_COLUMN_DATA
               || (plt_decision_is_open (decision, column) && decision->facts[column].is_words);
    }
  find_unnamed_classes (&survey);
}
