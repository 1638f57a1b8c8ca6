#include "figures/nmf/lists.h"

#include "base/format.h"
#include "figures/nmf/chart.h"
#include "figures/nmf/items.h"
#include "nmf/component-names.h"
#include "nmf/groups.h"
#include "nmf/reference.h"

#include <glib/gi18n.h>
#include <math.h>

#define MAX_PICKED_COMPONENTS 6

static const PltMatrix *
picked_w (const PltSelection *selection)
{
  return plt_nmf_picked_result (selection, PLT_NMF_FACTOR_W);
}

static const PltMatrix *
picked_h (const PltSelection *selection)
{
  return plt_nmf_picked_result (selection, PLT_NMF_FACTOR_H);
}

/* Returns: an entry of a matrix of one column, or NaN if the run does not have it. */
static double
read_entry (const PltSelection *selection, const char *name, size_t row)
{
  const PltMatrix *matrix = plt_nmf_picked_result (selection, name);

  return matrix != NULL ? matrix->values[row] : NAN;
}

static size_t
find_largest_row (const PltMatrix *matrix, size_t column)
{
  size_t largest = 0;

  for (size_t i = 1; i < matrix->n_rows; i++)
    if (plt_matrix_row (matrix, i)[column] > plt_matrix_row (matrix, largest)[column])
      largest = i;
  return largest;
}

static char *
write_percent (double share, int32_t decimals)
{
  const PltNumberText number = plt_format_fixed (100 * share, decimals);

  return isnan (share) ? g_strdup (number.text) : g_strdup_printf (_ ("%s %%"), number.text);
}

enum
{
  COMPONENT_NAME,
  COMPONENT_SHARE,
  COMPONENT_TOP,
  COMPONENT_TOTAL,
  COMPONENT_MATCH,
  COMPONENT_COSINE,
  COMPONENT_STABILITY,
};

static size_t
count_components (const PltSelection *selection)
{
  return picked_h (selection) != NULL ? picked_h (selection)->n_rows : 0;
}

static const char *
name_component (const PltSelection *selection, size_t k)
{
  return plt_nmf_component_name (selection->run, plt_nmf_picked_item (selection), k);
}

static const char *
identify_component (const PltSelection *selection, size_t k)
{
  return picked_w (selection)->column_names[k];
}

static char *
key_component (const PltSelection *selection, size_t k)
{
  return plt_nmf_alias_key (count_components (selection), k);
}

static double
total_component (const PltSelection *selection, size_t k)
{
  const double stored = read_entry (selection, PLT_NMF_TOTALS, k);
  if (!isnan (stored))
    return stored;

  const PltMatrix *h = picked_h (selection);
  double total = 0;

  for (size_t j = 0; j < h->n_columns; j++)
    total += plt_matrix_row (h, k)[j];
  return total;
}

static PltNmfMatch
match_component (const PltSelection *selection, size_t k)
{
  return plt_nmf_find_match (selection->run, count_components (selection), k);
}

static bool
fills_component_column (const PltSelection *selection, size_t column)
{
  if (column == COMPONENT_STABILITY)
    return plt_nmf_picked_result (selection, PLT_NMF_STABILITY) != NULL;
  return column < COMPONENT_MATCH
         || plt_nmf_picked_result (selection, PLT_NMF_MATCH_COSINES) != NULL;
}

static double
measure_component (const PltSelection *selection, size_t k, size_t column)
{
  if (column == COMPONENT_STABILITY)
    return read_entry (selection, PLT_NMF_STABILITY, k);

  double whole = column == COMPONENT_SHARE ? 0 : 1;

  if (column == COMPONENT_COSINE)
    return match_component (selection, k).cosine;
  for (size_t other = 0; column == COMPONENT_SHARE && other < count_components (selection); other++)
    whole += total_component (selection, other);
  return total_component (selection, k) / whole;
}

static char *
write_component (const PltSelection *selection, size_t k, size_t column)
{
  const PltMatrix *w = picked_w (selection);

  if (column == COMPONENT_NAME)
    return g_strdup (name_component (selection, k));
  if (column == COMPONENT_SHARE)
    return write_percent (measure_component (selection, k, column), 1);
  if (column == COMPONENT_MATCH)
    return g_strdup (match_component (selection, k).name ?: "");
  if (column == COMPONENT_COSINE)
    return g_strdup (plt_format_fixed (match_component (selection, k).cosine, 3).text);
  if (column == COMPONENT_STABILITY)
    return g_strdup (plt_format_fixed (measure_component (selection, k, column), 2).text);
  if (column == COMPONENT_TOTAL)
    return g_strdup (plt_format_significant (total_component (selection, k), 4).text);

  const size_t top = find_largest_row (w, k);
  return g_strdup (plt_matrix_row (w, top)[k] > 0 ? plt_matrix_label (w, top) : "");
}

const PltList plt_nmf_component_list = {
  .key = "components",
  .title = N_ ("Components"),
  .label = N_ ("Component"),
  .most_picks = MAX_PICKED_COMPONENTS,
  .count = count_components,
  .name = name_component,
  .id = identify_component,
  .alias_key = key_component,
  .columns = (const PltItemColumn[]){ { .heading = N_ ("Component") },
                                      { N_ ("Share"), .is_number = true, .is_brief = true },
                                      { .heading = N_ ("Top feature") },
                                      { N_ ("Total"), .is_number = true },
                                      { N_ ("Match"), .is_brief = true },
                                      { N_ ("Cosine"), .is_number = true },
                                      { N_ ("Stability"), .is_number = true, .is_brief = true },
                                      { NULL } },
  .cell = write_component,
  .value = measure_component,
  .fills = fills_component_column,
  .weight = total_component, /* A catalogue has its own order, and most of it may be absent. */
};

enum
{
  SAMPLE_NAME,
  SAMPLE_MAIN,
  SAMPLE_SHARE,
  SAMPLE_TOTAL,
  SAMPLE_ERROR,
  SAMPLE_RESIDUAL,
  SAMPLE_COSINE,
  SAMPLE_GROUP,
};

/* The run's matrix for each column that has one. */
static const char *const stored_columns[SAMPLE_GROUP + 1] = {
  [SAMPLE_ERROR] = PLT_NMF_COLUMN_ERRORS,
  [SAMPLE_RESIDUAL] = PLT_NMF_COLUMN_RESIDUALS,
  [SAMPLE_COSINE] = PLT_NMF_COSINES,
};

static size_t
count_samples (const PltSelection *selection)
{
  return picked_h (selection) != NULL ? picked_h (selection)->n_columns : 0;
}

static const char *
name_sample (const PltSelection *selection, size_t sample)
{
  return picked_h (selection)->column_names[sample];
}

static double
measure_sample (const PltSelection *selection, size_t sample, size_t column)
{
  if (stored_columns[column] != NULL)
    return read_entry (selection, stored_columns[column], sample);

  const PltMatrix *h = picked_h (selection);
  const double total = plt_nmf_sample_total (h, sample);
  if (column == SAMPLE_TOTAL)
    return total;
  return total > 0 ? plt_matrix_row (h, find_largest_row (h, sample))[sample] / total : NAN;
}

static bool
fills_sample_column (const PltSelection *selection, size_t column)
{
  if (column == SAMPLE_GROUP)
    return plt_nmf_count_groupings (selection->run) > 0;
  return stored_columns[column] == NULL
         || plt_nmf_picked_result (selection, stored_columns[column]) != NULL;
}

static const char *
name_group (const PltSelection *selection, size_t sample)
{
  return fills_sample_column (selection, SAMPLE_GROUP) ? plt_nmf_name_group_of (
             selection->run, plt_selection_first (selection, PLT_NMF_LIST_GROUPINGS), sample)
                                                       : NULL;
}

static char *
write_sample (const PltSelection *selection, size_t sample, size_t column)
{
  if (column == SAMPLE_NAME)
    return g_strdup (name_sample (selection, sample));
  if (column == SAMPLE_GROUP)
    return g_strdup (name_group (selection, sample) ?: "");

  const double value = measure_sample (selection, sample, column);
  if (column == SAMPLE_MAIN)
    return g_strdup (isnan (value) ? ""
                                   : name_component (
                                       selection, find_largest_row (picked_h (selection), sample)));
  if (column == SAMPLE_SHARE)
    return write_percent (value, 0);
  return g_strdup (column == SAMPLE_ERROR || column == SAMPLE_COSINE
                       ? plt_format_fixed (value, 3).text
                       : plt_format_significant (value, 4).text);
}

const PltList plt_nmf_sample_list = {
  .key = "samples",
  .title = N_ ("Samples"),
  .label = N_ ("Sample"),
  .count = count_samples,
  .name = name_sample,
  .columns =
      (const PltItemColumn[]){ { .heading = N_ ("Sample") },
                               { .heading = N_ ("Largest component") },
                               { N_ ("Its share"), .is_number = true },
                               { N_ ("Fitted total"), .is_number = true },
                               { N_ ("Relative error"), .is_number = true, .is_brief = true },
                               { N_ ("RMS residual"), .is_number = true },
                               { N_ ("Cosine"), .is_number = true },
                               { .heading = N_ ("Group") },
                               { NULL } },
  .cell = write_sample,
  .value = measure_sample,
  .fills = fills_sample_column,
};

enum
{
  FEATURE_NAME,
  FEATURE_WEIGHT,
  FEATURE_SPECIFICITY,
};

static size_t
count_features (const PltSelection *selection)
{
  return picked_w (selection) != NULL ? picked_w (selection)->n_rows : 0;
}

static const char *
name_feature (const PltSelection *selection, size_t feature)
{
  return plt_matrix_label (picked_w (selection), feature);
}

static double
measure_feature (const PltSelection *selection, size_t feature, size_t column)
{
  const PltMatrix *w = picked_w (selection);
  const size_t k = plt_selection_first (selection, PLT_NMF_LIST_COMPONENTS);

  return column == FEATURE_SPECIFICITY ? plt_nmf_specificity (w, feature, k)
                                       : plt_matrix_row (w, feature)[k];
}

static double
weigh_feature (const PltSelection *selection, size_t feature)
{
  return measure_feature (selection, feature, FEATURE_WEIGHT);
}

/* Saves sorting them all. */
static void
pick_heaviest (const PltSelection *selection, PltPicks *picks)
{
  plt_picks_add (picks,
                 find_largest_row (picked_w (selection),
                                   plt_selection_first (selection, PLT_NMF_LIST_COMPONENTS)));
}

/* Weights sum to 1, so the more features there are, or the more one dwarfs the rest, the more
 * decimals they need. */
static int32_t
count_decimals (const PltMatrix *w)
{
  return w->n_rows > 1000 || plt_nmf_has_dwarfing_feature (w) ? 6 : w->n_rows > 100 ? 5 : 4;
}

static char *
write_feature (const PltSelection *selection, size_t feature, size_t column)
{
  if (column == FEATURE_NAME)
    return g_strdup (name_feature (selection, feature));

  const double value = measure_feature (selection, feature, column);
  return column == FEATURE_SPECIFICITY
             ? write_percent (value, 0)
             : g_strdup (plt_format_fixed (value, count_decimals (picked_w (selection))).text);
}

static char *
caption_features (const PltSelection *selection)
{
  return g_strdup_printf (
      _ ("Features of %s"),
      name_component (selection, plt_selection_first (selection, PLT_NMF_LIST_COMPONENTS)));
}

const PltList plt_nmf_feature_list = {
  .key = "features",
  .title = N_ ("Features"),
  .label = N_ ("Feature"),
  .is_pane = true,
  .caption = caption_features,
  .count = count_features,
  .name = name_feature,
  .columns = (const PltItemColumn[]){ { .heading = N_ ("Feature") },
                                      { N_ ("Weight"), .is_number = true, .is_brief = true },
                                      { N_ ("Specificity"), .is_number = true, .is_brief = true },
                                      { NULL } },
  .cell = write_feature,
  .value = measure_feature,
  .weight = weigh_feature,
  .pick_at_first = pick_heaviest,
};
