#include "nmf/data.h"

#include "base/format.h"
#include "cpu/device.h"
#include "io/bytes/reading.h"
#include "nmf/entries.h"
#include "nmf/labels.h"
#include "nmf/orientation.h"
#include "nmf/preparation.h"
#include "nmf/source.h"

#include <glib/gi18n.h>

/* The highest power of a typical entry that a solver takes is scaled to about 2 to this. */
#define TYPICAL_POWER_BITS 32

/* Of a shard; the Bayesian solvers need as many. */
#define MIN_ROWS 2

void
plt_nmf_data_free (PltNmfData *data)
{
  if (data == NULL)
    return;
  plt_array_free (data->array);
  g_free (data->description);
  plt_matrix_free (data->corner);
  plt_nmf_means_clear (&data->means);
  plt_nmf_given_clear (&data->given);
  plt_nmf_annotations_clear (&data->annotations);
  plt_nmf_source_free (data->source);
  g_free (data->name);
  g_free (data);
}

/* Returns: the number that marks a missing entry, or NaN if none does. */
static double
find_missing_mark (const PltNmfOptions *options)
{
  return options->missing == PLT_NMF_MISSING_ZERO ? 0 : options->missing_number;
}

static void
mark_missing (const PltDevice *cpu, PltArray *array, const PltNmfOptions *options)
{
  if (options->missing != PLT_NMF_MISSING_BLANK)
    plt_nmf_mark_entries (cpu, array, find_missing_mark (options),
                          options->missing == PLT_NMF_MISSING_NEGATIVE ? 0 : -INFINITY,
                          options->missing == PLT_NMF_MISSING_NONE ? 0 : NAN);
}

static bool
is_negative (double value)
{
  return value < 0;
}

static bool
is_infinite (double value)
{
  return isinf (value);
}

static bool
is_missing (double value)
{
  return isnan (value);
}

static bool
is_zero (double value)
{
  return value == 0;
}

static bool
is_no_count (double value)
{
  return value > floor (value) || value > 1e12;
}

static bool
refuses_zeros (const PltNmfOptions *options)
{
  return !plt_nmf_is_bayesian (options) && options->beta <= 0;
}

/* The Bayesian solvers can leave out only whole rows and columns, and only those of a W that they
 * fit. */
static bool
refuses_missing (const PltNmfCensus *census, const PltNmfOptions *options)
{
  return plt_nmf_is_bayesian (options)
         && (census->has_scattered_missing || (census->n_unobserved_rows > 0 && options->fixes_w));
}

static bool
check_entries (const PltDevice *cpu, const PltNmfSource *source, PltNmfEntryCounts counts,
               const PltNmfOptions *options, GError **error)
{
  static const PltNmfFlaw negative = {
    is_negative, N_ ("NMF takes no negative entries, and the file has %s. Correct them, ignore "
                     "them with ⟦--missing negative⟧, or raise them with ⟦--floor 0⟧.")
  };
  static const PltNmfFlaw infinite = {
    is_infinite, N_ ("NMF takes no infinite entries, and the file has %s. Correct them, or leave "
                     "them blank.")
  };
  static const PltNmfFlaw missing = {
    is_missing, N_ ("The Bayesian solvers take no missing entries, and the file has %s. Choose "
                    "hals or mu, or count blanks as zeros with ⟦--missing none⟧.")
  };
  static const PltNmfFlaw zero = {
    is_zero, N_ ("This loss takes no zeros, and the file has %s. Choose kl, or ignore them with "
                 "⟦--missing zero⟧.")
  };
  static const PltNmfFlaw no_count = {
    is_no_count, N_ ("Gibbs sampling takes whole numbers up to 1e12, and the file has %s entries "
                     "that are not. Round them, or choose the solver vb.")
  };
  static const PltNmfFlaw no_selected_count = {
    is_no_count, N_ ("⟦--select⟧ weighs the evidence in counts, and the file has %s entries that "
                     "are not whole numbers up to 1e12. Give the raw counts.")
  };
  const PltNmfMatrix x = plt_nmf_view (source->array);
  PltNmfCensus census = { 0 };

  return (counts.n_refused == 0
          || (plt_nmf_source_refuse (source, negative, error)
              && plt_nmf_source_refuse (source, infinite, error)))
         && (!plt_nmf_is_bayesian (options) || counts.n_missing == 0
             || plt_nmf_take_census (cpu, &x, source->processes, &census, error))
         && (!census.has_scattered_missing || plt_nmf_source_refuse (source, missing, error))
         && (options->solver != PLT_NMF_SOLVER_GIBBS
             || plt_nmf_source_refuse (source, no_count, error))
         && (!options->selects || plt_nmf_source_refuse (source, no_selected_count, error))
         && (!refuses_zeros (options) || counts.n_zeros == 0
             || plt_nmf_prepares (&options->preparation)
             || plt_nmf_source_refuse (source, zero, error));
}

static bool
check_whole (const PltNmfData *data, const PltNmfOptions *options, GError **error)
{
  const char *name = data->name;
  const size_t n_rows = plt_array_n_all_rows (data->array);
  const size_t shorter_side = plt_nmf_shorter_side (data);
  const bool is_bayesian = plt_nmf_is_bayesian (options);
  const bool decomposes = plt_nmf_makes_start (options) && plt_nmf_has_fixed_start (options);

  if (data->census.n_positive == 0)
    return plt_refuse_input (
        error, _ ("%s has no entry above zero, so there is nothing to factorise."), name);
  if (isinf (data->census.sum))
    return plt_refuse_input (error, _ ("%s: the entries are too large to add up. Scale them down."),
                             name);
  if (refuses_zeros (options) && data->census.n_zeros > 0)
    return plt_refuse_input (error,
                             _ ("%s: this loss takes no zeros, and the matrix has %s. Choose kl, "
                                "or ignore them with ⟦--missing zero⟧."),
                             name, plt_format_count (data->census.n_zeros).text);
  if (refuses_missing (&data->census, options)
      || (is_bayesian && n_rows - data->census.n_unobserved_rows < MIN_ROWS))
    return plt_refuse_input (error,
                             _ ("%s: the Bayesian solvers need at least two rows and no missing "
                                "entries. Choose hals or mu."),
                             name);
  if (decomposes && options->ranks.last > shorter_side)
    return plt_refuse_input (error,
                             _ ("%s is %s × %s, so NNDSVD can start at most %zu components. Lower "
                                "the rank, or use ⟦--init random⟧."),
                             name, plt_format_count (n_rows).text,
                             plt_format_count (data->x.n_columns).text, shorter_side);
  return true;
}

static bool
find_image_width (PltNmfData *data, const char *name, const PltNmfOptions *options, GError **error)
{
  const size_t n_rows = plt_array_n_all_rows (data->array), side = (size_t) sqrt ((double) n_rows);
  char *const *labels = data->array->row_labels;

  if (!options->gave_image_width)
    {
      data->image_width = data->array->image_width;
      if (side * side == n_rows && !plt_nmf_filters (&options->preparation) && labels != NULL
          && g_ascii_strncasecmp (labels[0], "pixel", strlen ("pixel")) == 0)
        data->image_width = side;
      return true;
    }
  data->image_width = options->image_width;
  return n_rows % data->image_width == 0
         || plt_refuse_input (
             error,
             _ ("%s: %s rows do not make images %zu pixels wide. Change "
                "⟦--image-width⟧, or use ⟦--transpose⟧ if the pixels are the columns."),
             name, plt_format_count (n_rows).text, data->image_width);
}

static bool
read_x (PltNmfData *data, PltTeam *processes, const PltNmfOptions *options,
        const PltReading *reading, GError **error)
{
  data->is_read_transposed =
      data->transposes && processes != NULL && plt_nmf_can_read_transposed (reading);

  const PltArrayWish wish = { data->transposes && !data->is_read_transposed ? NULL : processes,
                              plt_nmf_takes_singles (options), data->is_read_transposed };
  PltReading shared = *reading;

  shared.processes = processes;
  data->source = plt_nmf_source_read (reading->paths[0], &shared, wish, error);
  return data->source != NULL;
}

static bool
gains_by_listing (PltNmfEntryCounts counts, const PltNmfOptions *options)
{
  return counts.n_missing == 0
         && counts.n_all - counts.n_zeros < (double) plt_nmf_listing_limit (options, counts.n_all);
}

static double
find_unlisted (const PltNmfData *data, const PltNmfOptions *options)
{
  return data->is_sparse_in_file && find_missing_mark (options) == 0 ? NAN : 0;
}

/* Works out what follows from the rows that X has. Collective over @processes. */
static bool
take_stock (const PltDevice *cpu, PltNmfData *data, PltTeam *processes,
            const PltNmfOptions *options, GError **error)
{
  data->x = plt_nmf_view (data->array);
  data->x.unlisted = find_unlisted (data, options);

  const PltNmfSplit split = { plt_array_n_all_rows (data->array), data->array->n_rows_before,
                              processes };
  return plt_nmf_take_census (cpu, &data->x, processes, &data->census, error)
         && find_image_width (data, data->name, options, error)
         && (!plt_nmf_is_bayesian (options) || data->census.n_missing == 0
             || plt_nmf_find_means (cpu, &data->x, split, &data->means, error));
}

static bool
settle_loss (const PltDevice *cpu, PltNmfData *data, PltTeam *processes, PltNmfOptions *options,
             GError **error)
{
  if (plt_nmf_loss_is_open (options)
      && !plt_nmf_check_whole_numbers (cpu, data->array, processes, &data->has_counts, error))
    return false;
  if (data->has_counts)
    plt_nmf_assume_counts (options);
  return true;
}

/* Turns the source into X: selects its columns, marks what is missing, transposes and prepares.
 * Settles the loss in @options. */
static bool
prepare_x (const PltDevice *cpu, PltNmfData *data, PltNmfOptions *options,
           const PltReading *reading, GError **error)
{
  g_autoptr (PltNmfSource) source = g_steal_pointer (&data->source);
  PltNmfEntryCounts counts;

  if (!plt_nmf_source_select (source, NULL, reading, error))
    return false;
  mark_missing (cpu, source->array, options);
  if (!isnan (options->preparation.floor))
    plt_nmf_clip_negative (cpu, source->array);
  if (!plt_nmf_count_entries (cpu, source->array, source->processes, &counts, error)
      || !check_entries (cpu, source, counts, options, error))
    return false;

  data->array = g_steal_pointer (&source->array);
  data->is_sparse_in_file = source->table == NULL && data->array->row_starts != NULL;
  g_clear_pointer (&source->table, plt_table_free);
  if (!settle_loss (cpu, data, source->processes, options, error))
    return false;
  if (data->array->row_starts == NULL && gains_by_listing (counts, options)
      && !plt_nmf_list_positive (cpu, data->array, error))
    return false;
  data->transposes =
      data->transposes || plt_nmf_transposes_labels (data->array, source->name, options, reading);
  if (data->transposes && !data->is_read_transposed
      && !plt_array_transpose (cpu, data->array, error))
    return false;
  return plt_nmf_prepare (cpu, data->array, find_unlisted (data, options), source->name, reading,
                          error)
         && take_stock (cpu, data, source->processes, options, error);
}

static char *
describe (const PltNmfData *data)
{
  GString *text = g_string_new (NULL);

  g_string_printf (text,
                   data->is_sparse_in_file ? _ ("%s × %s sparse matrix, %s non-zeros, sum %s")
                                           : _ ("%s × %s matrix, %s non-zeros, sum %s"),
                   plt_format_count (plt_array_n_all_rows (data->array)).text,
                   plt_format_count (data->x.n_columns).text,
                   plt_format_count (data->census.n_positive).text,
                   plt_format_rounded (data->census.sum, 6).text);
  if (data->census.n_missing > 0)
    g_string_append_printf (text, _ (", %s missing"),
                            plt_format_count (data->census.n_missing).text);
  return g_string_free (text, false);
}

static PltMatrix *
copy_corner (const PltNmfData *data)
{
  const PltNmfMatrix *x = &data->x;
  PltMatrix *corner =
      plt_matrix_new (MIN (x->n_columns, PLT_PREVIEW_COLUMNS),
                      (const char *const *) data->array->column_labels, data->array->row_heading);

  for (size_t i = 0; i < MIN (x->n_rows, PLT_PREVIEW_ROWS); i++)
    {
      double *row = plt_matrix_add_row (corner, data->array->row_labels[i]);
      size_t cursor = plt_nmf_row_start (x, i);

      for (size_t j = 0; j < corner->n_columns; j++)
        row[j] = plt_nmf_entry_at (x, i, j, &cursor);
    }
  return corner;
}

/* The classical solvers' floor is absolute and float32's range is short, so X is brought to one
 * size whatever its units: as far above the floor as the loss's powers allow. Returns: the factor,
 * a power of 4, which changes no digit of X. */
static double
choose_scale (const PltNmfCensus *census, double beta)
{
  const double highest_power = fmax (2, fmax (beta, 2 - beta));
  const double n_bits =
      TYPICAL_POWER_BITS / highest_power - log2 (census->sum / (double) census->n_positive);

  return ldexp (1, 2 * (int32_t) CLAMP (round (n_bits / 2), -500, 500));
}

static bool
suit_solver (const PltDevice *cpu, PltNmfData *data, const PltNmfOptions *options, GError **error)
{
  const double unlisted = data->x.unlisted;

  data->scale = plt_nmf_is_bayesian (options) || data->census.n_positive == 0
                    ? 1
                    : choose_scale (&data->census, options->beta);
  plt_nmf_rescale (cpu, data->array, data->scale, plt_nmf_takes_singles (options));
  if (plt_nmf_is_bayesian (options) && !plt_nmf_list_positive (cpu, data->array, error))
    return false;
  data->x = plt_nmf_view (data->array);
  data->x.unlisted = plt_nmf_is_bayesian (options) ? 0 : unlisted;
  return true;
}

bool
plt_nmf_splits (const PltNmfData *data, const PltNmfOptions *options, int32_t n_shards)
{
  return n_shards > 1 && plt_nmf_can_split (options, data->census.n_missing > 0)
         && plt_array_n_all_rows (data->array) >= MIN_ROWS * (size_t) n_shards;
}

PltNmfData *
plt_nmf_data_read (const PltReading *reading, GError **error)
{
  const PltNmfOptions options = plt_nmf_options (reading->params);
  const bool takes_share =
      plt_nmf_can_split (&options, false) && !plt_nmf_prepares (&options.preparation);
  PltTeam *processes = takes_share ? reading->processes : NULL;
  g_autoptr (PltNmfData) data = g_new0 (PltNmfData, 1);

  data->transposes = plt_nmf_transposes_file (&options, reading);
  if (!read_x (data, processes, &options, reading, error))
    return NULL;
  data->name = g_strdup (data->source->name);
  return g_steal_pointer (&data);
}

/* That a fit cannot be split may show only once a share is prepared. The whole is then read. */
static bool
prepare_enough_of_x (const PltDevice *cpu, PltNmfData *data, PltNmfOptions *options,
                     const PltReading *reading, GError **error)
{
  if (!prepare_x (cpu, data, options, reading, error))
    return false;
  if (data->x.n_rows == plt_array_n_all_rows (data->array)
      || plt_nmf_splits (data, options, plt_team_size (reading->processes)))
    return true;
  g_clear_pointer (&data->array, plt_array_free);
  plt_nmf_means_clear (&data->means);
  return read_x (data, NULL, options, reading, error)
         && prepare_x (cpu, data, options, reading, error);
}

/* X loses the rows that a fixed W lacks, and is then counted again. */
static bool
load_given (const PltDevice *cpu, PltNmfData *data, const PltNmfOptions *options,
            const PltReading *reading, GError **error)
{
  const size_t n_rows = plt_array_n_all_rows (data->array);
  PltTeam *processes = data->array->n_rows < n_rows ? reading->processes : NULL;

  if (!plt_nmf_given_load (&data->given, data->array, options, reading, error))
    return false;
  if (plt_array_n_all_rows (data->array) == n_rows)
    return true;

  double fewest = (double) data->array->n_rows;
  if (!plt_team_least (processes, &fewest, error))
    return false;
  if (processes != NULL && fewest < MIN_ROWS)
    return plt_refuse_input (error, _ ("The given W has too few of some process’s rows. Use fewer "
                                       "processes."));
  plt_nmf_means_clear (&data->means);
  data->means = (PltNmfMeans){ 0 };
  data->image_width = 0;
  return take_stock (cpu, data, processes, options, error);
}

bool
plt_nmf_data_prepare (PltNmfData *data, const PltReading *reading, GError **error)
{
  PltNmfOptions options = plt_nmf_options (reading->params);
  g_autoptr (PltDevice) cpu =
      plt_cpu_open (plt_cpu_best_isa (), plt_reading_threads (reading, SIZE_MAX));

  if (!prepare_enough_of_x (cpu, data, &options, reading, error)
      || !load_given (cpu, data, &options, reading, error))
    return false;

  if (data->array->row_labels == NULL)
    data->array->row_labels = plt_nmf_make_up_labels ("row", plt_array_n_all_rows (data->array));
  if (data->array->column_labels == NULL)
    data->array->column_labels = plt_nmf_make_up_labels ("column", data->x.n_columns);
  if (data->array->row_heading == NULL)
    data->array->row_heading = g_strdup ("row");
  data->description = describe (data);
  data->corner = copy_corner (data);
  return plt_nmf_annotations_load (&data->annotations, data->array, data->transposes, &options,
                                   reading, error)
         && suit_solver (cpu, data, &options, error);
}

bool
plt_nmf_data_check (const PltNmfData *data, const PltReading *reading, GError **error)
{
  const PltNmfOptions options = plt_nmf_options (reading->params);

  return check_whole (data, &options, error);
}
