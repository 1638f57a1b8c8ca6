#include "nmf/summary-rows.h"

#include "io/bytes/name-words.h"

#include <glib/gi18n.h>
#include <math.h>

#define TOLERANCE 1e-3 /* A spreadsheet saves rounded figures. */
#define MAX_NAMED_ROWS 8

/* HTSeq's and STAR's. Older versions of HTSeq have no underscores in front. */
static bool
counts_unassigned (const char *label)
{
  return strchr (label, '_') != NULL
         && plt_name_is (label, "no feature|ambiguous|too low a qual|not aligned|"
                                "alignment not unique|n unmapped|n multimapping|n no feature|"
                                "n ambiguous");
}

/* Whether @row of @columns is @sums over @divisor, in every column. */
static bool
matches (const double *const *columns, size_t row, const double *sums, size_t n_columns,
         double divisor)
{
  for (size_t j = 0; j < n_columns; j++)
    if (fabs (columns[j][row] * divisor - sums[j])
        > (divisor > 1 ? 10 : 1) * TOLERANCE * fabs (sums[j]))
      return false;
  return true;
}

/* A row of data may be called Total, so it must also add up. */
static void
mark_totals (const PltArray *array, const double *const *columns, const GArray *named,
             bool *is_dropped)
{
  const size_t n_columns = array->n_columns;
  g_autofree double *sums = g_new0 (double, n_columns);
  double n_added = 0;

  for (size_t i = 0; i < array->n_rows; i++)
    n_added += !is_dropped[i];
  for (size_t j = 0; j < n_columns; j++)
    for (size_t i = 0; i < array->n_rows; i++)
      sums[j] += is_dropped[i] || isnan (columns[j][i]) ? 0 : columns[j][i];
  for (size_t k = 0; k < named->len; k++)
    {
      const size_t i = g_array_index (named, size_t, k);

      is_dropped[i] = n_added > 1
                      && (matches (columns, i, sums, n_columns, 1)
                          || matches (columns, i, sums, n_columns, n_added));
    }
}

size_t *
plt_nmf_drop_summary_rows (PltArray *array, const double *const *columns, const char *file_name,
                           const PltReading *reading)
{
  g_autofree bool *is_dropped = g_new0 (bool, array->n_rows);
  g_autoptr (GArray) named = g_array_new (false, false, sizeof (size_t));
  g_autoptr (GPtrArray) dropped = g_ptr_array_new_with_free_func (g_free);
  size_t n_kept = 0;

  if (array->row_labels == NULL)
    return NULL;
  for (size_t i = 0; i < array->n_rows; i++)
    {
      const char *label = array->row_labels[i];

      if (strpbrk (label, G_CSET_DIGITS) != NULL)
        continue;
      is_dropped[i] = counts_unassigned (label);
      if (named->len < MAX_NAMED_ROWS
          && plt_name_is (label, "total|totals|grand total|column total|sum|all|mean|average"))
        {
          is_dropped[i] = true;
          g_array_append_val (named, i);
        }
    }
  if (named->len > 0)
    mark_totals (array, columns, named, is_dropped);
  if (memchr (is_dropped, true, array->n_rows) == NULL
      || memchr (is_dropped, false, array->n_rows) == NULL)
    return NULL;

  size_t *file_rows = g_new (size_t, array->n_rows);
  for (size_t i = 0; i < array->n_rows; i++)
    if (is_dropped[i])
      g_ptr_array_add (dropped, array->row_labels[i]);
    else
      {
        array->row_labels[n_kept] = array->row_labels[i];
        file_rows[n_kept++] = i;
      }
  array->row_labels[n_kept] = NULL;
  array->n_rows = n_kept;

  g_autofree char *list = plt_list_names (dropped);
  plt_reading_notice (reading,
                      _ ("%s: left out the rows that are totals or unassigned reads: %s. To keep "
                         "them, use ⟦--roles plain⟧."),
                      file_name, list);
  return file_rows;
}
