/* Finds, among a matrix's columns that no name of their own gives away, those that are no samples.
 * The evidence is how they differ from the other columns. */
#include "io/bytes/name-words.h"
#include "io/bytes/parse-number.h"
#include "io/roles/decision.h"

#include <glib/gi18n.h>
#include <math.h>

#define MIN_FAMILY 3
#define MIN_AXIS_NAMES 8
#define MIN_ROWS 8

#define TRIAL_ROWS 64

/* Measurements that are so often 1 apart would also be equal now and then. */
#define MIN_NEIGHBOURS 12
#define MIN_NEIGHBOUR_SHARE 0.4

/* Where the other columns have this share of zeros, a sample has some too, or equal values. */
#define MIN_ZERO_SHARE 0.25
#define MIN_SPARSE_ROWS 20

/* R and others make up names such as V1, which say nothing. */
#define SHARED_LETTERS 2
#define DEFAULT_NAME "^(V|X|[Cc]ol(umn)?|Var)[ _]?\\d+$"

#define FAR_RATIO 50
#define MIN_ID_SIZE 100
#define MIN_REPEATED_CODE_RATIO 1e4
#define MIN_CORRELATION 0.3

/* What programs for mass spectrometry write for each sample, from the most refined. */
static const char *const quantities[] = {
  "lfq intensity", "reporter intensity corrected", "peak area", "peak height", "abundance",
  "intensity",
};

/* Returns: (transfer full): the columns that are open and of numbers, as size_t. */
static GArray *
list_open (const PltDecision *decision)
{
  GArray *columns = g_array_new (false, false, sizeof (size_t));

  for (size_t column = 0; column < decision->views->n_columns; column++)
    if (plt_decision_open_numbers (decision, column) != NULL)
      g_array_append_val (columns, column);
  return columns;
}

static size_t
nth (const GArray *columns, size_t i)
{
  return g_array_index (columns, size_t, i);
}

static bool
names_quantity (const PltDecision *decision, size_t column, const char *quantity)
{
  const PltNameWords words = plt_name_words (decision->names.names[column]);

  return !plt_words_are (&words, quantity)
         && (plt_words_start_with (&words, quantity) || plt_words_end_with (&words, quantity));
}

void
plt_find_quantities_of_samples (PltDecision *decision)
{
  g_autoptr (GArray) open = list_open (decision);
  bool has_peaks = false;

  for (size_t column = 0; column < decision->views->n_columns; column++)
    has_peaks |= plt_decision_is_named (decision, column, PLT_NAMED_PEAK_PROPERTY);
  for (size_t k = 0; k < G_N_ELEMENTS (quantities) && has_peaks; k++)
    {
      size_t n_members = 0;

      for (size_t i = 0; i < open->len; i++)
        n_members += names_quantity (decision, nth (open, i), quantities[k]);
      if (n_members < MIN_FAMILY)
        continue;
      for (size_t i = 0; i < open->len; i++)
        if (!names_quantity (decision, nth (open, i), quantities[k])
            && !plt_decision_is_named (decision, nth (open, i), PLT_NAMED_ID | PLT_NAMED_AXIS))
          plt_decision_settle (decision, nth (open, i), PLT_COLUMN_ANNOTATION,
                               _ ("not named as the samples’ intensities are"));
      return;
    }
}

/* BED has a chromosome, a start and an end, often with no header. */
static void
find_intervals (PltDecision *decision, const GArray *open)
{
  const PltColumnViews *views = decision->views;
  const size_t start = nth (open, 0);

  if (start == 0 || nth (open, 1) != start + 1 || !decision->facts[start - 1].is_words)
    return;

  const double *starts = views->columns[start].numbers, *ends = views->columns[start + 1].numbers;
  g_autofree char *chromosome = plt_column_views_text (views, 0, start - 1);
  bool fits = g_ascii_strncasecmp (chromosome, "chr", 3) == 0
              && plt_values_are_whole (starts, views->n_rows)
              && plt_values_are_whole (ends, views->n_rows);

  for (size_t row = 0; fits && row < views->n_rows; row++)
    fits = ends[row] > starts[row];
  for (size_t column = start; fits && column <= start + 1; column++)
    plt_decision_settle (decision, column, PLT_COLUMN_LABEL, _ ("a position"));
}

/* Spectra in rows have their axis for a header, so a column that a word names is something else. */
static void
find_words_beside_axis (PltDecision *decision, const GArray *open)
{
  g_autofree double *axis = g_new (double, open->len);
  size_t n_numbers = 0, named = SIZE_MAX;

  for (size_t i = 0; i < open->len; i++)
    {
      const char *name = decision->names.names[nth (open, i)];

      if (plt_parse_any_number (name, name + strlen (name), &axis[n_numbers]))
        n_numbers++;
      else
        named = MIN (named, nth (open, i));
    }
  if (named != SIZE_MAX && n_numbers >= MIN_AXIS_NAMES && 4 * n_numbers >= 3 * (size_t) open->len
      && plt_values_are_monotone (axis, n_numbers) && plt_values_are_smooth (axis, n_numbers)
      && !plt_values_are_row_numbers (axis, n_numbers))
    plt_decision_ask (decision, named, _ ("has a name, where the others are points on an axis"),
                      PLT_COLUMN_LEFT_OUT, _ ("it only describes the rows"));
}

static bool
starts_with_ties (const double *values, size_t n)
{
  for (size_t i = 1; i < MIN (n, TRIAL_ROWS); i++)
    for (size_t j = 0; j < i; j++)
      if (values[i] == values[j])
        return true;
  return false;
}

/* Returns: how many values are 1 above another; or -1 if two are equal, or one is missing. */
static ptrdiff_t
count_neighbours (const double *values, size_t n)
{
  if (starts_with_ties (values, n))
    return -1;

  g_autofree double *sorted = g_memdup2 (values, n * sizeof (double));
  ptrdiff_t n_neighbours = 0;

  for (size_t i = 0; i < n; i++)
    if (isnan (values[i]))
      return -1;
  plt_values_sort (sorted, n);
  for (size_t i = 1; i < n; i++)
    {
      if (sorted[i] == sorted[i - 1])
        return -1;
      n_neighbours += sorted[i] == sorted[i - 1] + 1;
    }
  return n_neighbours;
}

/* A sample that was measured more deeply still rises and falls with the others. */
static bool
follows_others (const PltDecision *decision, const GArray *tried, size_t column)
{
  const PltColumnViews *views = decision->views;
  const double n = (double) views->n_rows;
  double sum_x = 0, sum_y = 0, sum_xx = 0, sum_yy = 0, sum_xy = 0;

  for (size_t row = 0; row < views->n_rows; row++)
    {
      const double x = log1p (fmax (views->columns[column].numbers[row], 0));
      double y = 0;

      for (size_t i = 0; i < tried->len; i++)
        if (nth (tried, i) != column)
          y += log1p (fmax (views->columns[nth (tried, i)].numbers[row], 0));
      sum_x += x;
      sum_y += y;
      sum_xx += x * x;
      sum_yy += y * y;
      sum_xy += x * y;
    }
  return n * sum_xy - sum_x * sum_y
         > fmax (MIN_CORRELATION, 3 / sqrt (n))
               * sqrt ((n * sum_xx - sum_x * sum_x) * (n * sum_yy - sum_y * sum_y));
}

/* Whether all other columns but one, which may be of its kind, are @ratio times smaller. */
static bool
is_far_above (const double *sizes, size_t n, size_t i, double ratio)
{
  size_t n_below = 0, n_near = 0;

  for (size_t other = 0; other < n; other++)
    {
      n_below += ratio * sizes[other] < sizes[i];
      n_near += other != i && ratio * sizes[other] >= sizes[i];
    }
  return sizes[i] >= MIN_ID_SIZE && n_below >= MIN_FAMILY && n_near <= 1;
}

/* Whether its name starts as most of the others do, as those of a study's samples often do. */
static bool
is_named_like_others (const PltDecision *decision, const GArray *tried, size_t column)
{
  const char *name = decision->names.names[column];
  size_t n_alike = 0;

  for (size_t i = 0; i < tried->len && *name != '\0'; i++)
    {
      const char *other = decision->names.names[nth (tried, i)];

      n_alike += strncmp (name, other, SHARED_LETTERS) == 0
                 || (*name == *other && g_ascii_isdigit (name[1]) && g_ascii_isdigit (other[1]));
    }
  return 2 * n_alike > tried->len && !g_regex_match_simple (DEFAULT_NAME, name, 0, 0);
}

/* Whether all other columns but one, which may be of its kind, are often 0. */
static bool
is_among_sparse (const PltColumnViews *views, const GArray *tried, size_t column)
{
  size_t n_sparse = 0;

  for (size_t i = 0; i < tried->len; i++)
    {
      size_t n_zeros = 0;

      for (size_t row = 0; nth (tried, i) != column && row < views->n_rows; row++)
        n_zeros += views->columns[nth (tried, i)].numbers[row] == 0;
      n_sparse += (double) n_zeros >= MIN_ZERO_SHARE * (double) views->n_rows;
    }
  return views->n_rows >= MIN_SPARSE_ROWS && n_sparse >= MIN_FAMILY && n_sparse + 2 >= tried->len;
}

static void
judge_whole_numbers (PltDecision *decision, const GArray *tried, const double *sizes, size_t i)
{
  const size_t column = nth (tried, i), n = decision->views->n_rows;
  const ptrdiff_t n_neighbours = count_neighbours (decision->views->columns[column].numbers, n);
  const bool is_dense =
      n_neighbours >= MIN_NEIGHBOURS && (double) n_neighbours >= MIN_NEIGHBOUR_SHARE * (double) n;

  /* A table that has its labels elsewhere may be sorted by its deepest sample. */
  const bool may_sort =
      column > 0 && plt_values_are_monotone (decision->views->columns[column].numbers, n);
  const double ratio = n_neighbours >= 0 ? FAR_RATIO : MIN_REPEATED_CODE_RATIO;

  if (is_dense)
    plt_decision_ask (decision, column, _ ("has no number twice, though they lie close together"),
                      PLT_COLUMN_LEFT_OUT, _ ("it numbers the rows"));
  else if (is_far_above (sizes, tried->len, i, ratio) && !follows_others (decision, tried, column))
    plt_decision_ask (decision, column, _ ("holds whole numbers far larger than the others"),
                      PLT_COLUMN_LEFT_OUT, _ ("they are ids, dates or positions"));
  else if (n_neighbours >= 0 && !may_sort && is_among_sparse (decision->views, tried, column)
           && !follows_others (decision, tried, column))
    plt_decision_ask (decision, column, _ ("has no number twice, though the others are often 0"),
                      PLT_COLUMN_LEFT_OUT, _ ("it numbers the rows"));
}

static void
find_unnamed_ids (PltDecision *decision, GArray *open)
{
  const PltColumnViews *views = decision->views;
  double sizes[2 * PLT_END_COLUMNS];
  size_t n_counting = 0;

  if (open->len > 2 * PLT_END_COLUMNS)
    g_array_remove_range (open, PLT_END_COLUMNS, open->len - 2 * PLT_END_COLUMNS);
  for (size_t i = 0; i < open->len; i++)
    {
      const double *values = views->columns[nth (open, i)].numbers;

      sizes[i] = plt_values_typical_size (values, views->n_rows);
      n_counting += plt_values_are_row_numbers (values, views->n_rows)
                    || plt_values_are_evenly_spaced (values, views->n_rows);
    }

  /* In a table of ranks or of ramps, that is what the data is like. */
  for (size_t i = 0; i < open->len && 2 * n_counting <= open->len; i++)
    {
      const double *values = plt_decision_open_numbers (decision, nth (open, i));

      if (values != NULL && !decision->request.is_array && isnormal (values[0])
          && views->columns[nth (open, i)].n_words == 0
          && plt_values_lie_within (values, views->n_rows, values[0], values[0]))
        plt_decision_settle (decision, nth (open, i), PLT_COLUMN_DATA, _ ("the same on every row"));
      else if (values != NULL && plt_values_are_whole (values, views->n_rows)
               && !is_named_like_others (decision, open, nth (open, i)))
        judge_whole_numbers (decision, open, sizes, i);
    }
}

void
plt_find_unlike_columns (PltDecision *decision)
{
  g_autoptr (GArray) before = list_open (decision);

  if (before->len < MIN_FAMILY)
    return;
  find_intervals (decision, before);

  g_autoptr (GArray) open = list_open (decision);
  find_words_beside_axis (decision, open);
  if (decision->views->n_rows >= MIN_ROWS && open->len >= MIN_FAMILY)
    find_unnamed_ids (decision, open);
}
