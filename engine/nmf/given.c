#include "nmf/given.h"

#include "base/format.h"
#include "io/bytes/reading.h"
#include "io/formats/load.h"
#include "io/matrix/keep-rows.h"
#include "io/roles/options.h"
#include "nmf/labels.h"
#include "nmf/source.h"
#include "run/kind.h"
#include "shared/nmf/ops.h"

#include <glib/gi18n.h>

/* Two shorter columns may hold the same numbers by chance. */
#define MIN_IDS 5

static bool
is_unusable (double value)
{
  return !(value >= 0 && isfinite (value));
}

/* The rows, the columns or the components that a file must have. */
typedef struct
{
  GStrv labels; /* NULL if they have none. */
  size_t n;
  const char *noun;          /* Of the labels that Plateau makes up for them, or NULL. */
  const char *items, *owner; /* For messages. */
} Wanted;

static Wanted
want_rows (const PltArray *x)
{
  return (Wanted){ x->row_labels, plt_array_n_all_rows (x), "row", _ ("rows"), _ ("the data") };
}

/* Returns: (transfer full): for each of the @wanted, its index among the file's @n @labels. They go
 * by position only if one side has no labels. */
static size_t *
pair_up (GStrv labels, size_t n, Wanted wanted, const char *name, const PltReading *reading,
         GError **error)
{
  const PltNmfPairing pairing = { name, wanted.items, wanted.owner };
  g_auto (GStrv) made_up = wanted.noun != NULL ? plt_nmf_make_up_labels (wanted.noun, n) : NULL;
  const bool are_made_up =
      labels != NULL && made_up != NULL && plt_nmf_count_shared_labels (labels, made_up) == n;

  if (labels != NULL && wanted.labels != NULL)
    return plt_nmf_match_labels (labels, wanted.labels, pairing, error);
  if (n != wanted.n)
    {
      plt_refuse_input (error, _ ("%s has %s %s, but %s has %s. Make them agree."), name,
                        plt_format_count (n).text, wanted.items, wanted.owner,
                        plt_format_count (wanted.n).text);
      return NULL;
    }
  if (are_made_up)
    return plt_nmf_match_labels (labels, made_up, pairing, error);
  if (labels != NULL || wanted.labels != NULL)
    plt_reading_notice (
        reading,
        _ ("The %s of %s were paired by position with those of %s, since only one has labels."),
        wanted.items, name, wanted.owner);

  size_t *order = g_new (size_t, n);
  for (size_t i = 0; i < n; i++)
    order[i] = i;
  return order;
}

/* Returns: (transfer full): the @n rows of @array in @order, dense. */
static double *
gather_rows (const PltArray *array, const size_t *order, size_t n)
{
  const PltNmfMatrix from = plt_nmf_view (array);
  double *to = g_new0 (double, n *from.n_columns);

  for (size_t i = 0; i < n; i++)
    for (size_t index = plt_nmf_row_start (&from, order[i]);
         index < plt_nmf_row_start (&from, order[i] + 1); index++)
      to[i * from.n_columns + plt_nmf_column_at (&from, order[i], index)] =
          plt_nmf_value (&from, index);
  return to;
}

/* Whether the file is a table that begins with @heading, as Plateau's own do. The names after that
 * may all be numbers, which the reader would take for data. */
static bool
begins_with (const char *path, const char *heading, const PltReading *reading)
{
  g_autoptr (PltParams) params = plt_params_copy (reading->params);
  g_autoptr (GPtrArray) notices = g_ptr_array_new_with_free_func (g_free);
  PltReading probe = *reading;

  if (heading == NULL || plt_array_recognises (path))
    return false;
  plt_params_set (params, "header", "yes", NULL);
  probe.params = params;
  probe.notices = notices;

  g_autoptr (PltTable) head = plt_table_load (path, PLT_TABLE_HEAD, &probe, NULL);
  return head != NULL && g_str_equal (head->columns[0].name, heading);
}

/* Returns: (transfer full): the file at @path, if no entry has @flaw. */
static PltNmfSource *
read_file (const char *path, PltNmfExpectedRows expected, PltNmfFlaw flaw,
           const PltReading *reading, GError **error)
{
  g_autoptr (PltParams) defaults = plt_params_new (plt_params_kind (reading->params));
  PltReading plain = *reading; /* The reading parameters tell of X's file alone. */

  plain.params = defaults;
  plain.processes = NULL;
  plain.columns = NULL;

  /* The columns of H are X's own, whatever they are called. */
  if (g_strcmp0 (expected.heading, "component") == 0
      || PLT_OPTIONS (PltColumnOptions, reading->params).roles == PLT_ROLES_PLAIN)
    plt_params_set (defaults, "roles", "plain", NULL);
  if (begins_with (path, expected.heading, &plain))
    plt_params_set (defaults, "header", "yes", NULL);

  g_autoptr (PltNmfSource) source = plt_nmf_source_read (path, &plain, (PltArrayWish){ 0 }, error);

  return source != NULL && plt_nmf_source_select (source, &expected, &plain, error)
                 && plt_nmf_source_refuse (source, flaw, error)
             ? g_steal_pointer (&source)
             : NULL;
}

static const PltNmfFlaw unusable = {
  is_unusable,
  N_ ("A factor’s entries must be numbers of 0 or more, and the file has %s that are not.")
};

/* @rank is 0 if any will do. */
static bool
check_rank (const char *name, size_t n_components, size_t rank, GError **error)
{
  if (rank != 0 && n_components != rank)
    return plt_refuse_input (error,
                             _ ("%s has %zu components, but the rank is %zu. Make them agree."),
                             name, n_components, rank);
  return n_components <= PLT_NMF_MAX_RANK
         || plt_refuse_input (error, _ ("%s has %zu components. Keep at most %d."), name,
                              n_components, PLT_NMF_MAX_RANK);
}

/* Returns: (transfer full): the array's labels, or else its first column as text. */
static GStrv
copy_possible_ids (const PltArray *array)
{
  const PltNmfMatrix view = plt_nmf_view (array);

  if (array->row_labels != NULL)
    return g_strdupv (array->row_labels);

  GStrv ids = g_new0 (char *, view.n_rows + 1);
  for (size_t i = 0; i < view.n_rows; i++)
    ids[i] = g_strdup (plt_format_exact (plt_nmf_find_entry (&view, i, 0)).text);
  return ids;
}

/* Numbers that label X's rows are read as a sample, which would leave the rows to go by position.
 */
static bool
check_no_ids_in_data (const PltArray *x, const PltNmfSource *source, GError **error)
{
  if (x->row_labels != NULL || x->n_rows != source->array->n_rows || x->n_rows < MIN_IDS)
    return true;

  g_auto (GStrv) own = copy_possible_ids (x), given = copy_possible_ids (source->array);
  if (g_strv_equal ((const char *const *) own, (const char *const *) given)
      || !plt_nmf_labels_are_names (own) || plt_nmf_count_shared_labels (own, given) < x->n_rows)
    return true;
  return plt_refuse_input (
      error,
      _ ("The first column of the data holds the same numbers as that of %s, in another order, so "
         "they seem to label the rows. Give ⟦--label-columns 1⟧."),
      source->name);
}

/* Genes differ from file to file, but a class that each file lacks is misspelt or of another
 * scheme.
 */
static size_t *
pair_rows (const PltNmfSource *source, const PltArray *x, bool may_differ,
           const PltReading *reading, GError **error)
{
  const PltArray *w = source->array;
  const Wanted wanted = want_rows (x);

  if (!may_differ || w->row_labels == NULL || x->row_labels == NULL)
    return pair_up (w->row_labels, w->n_rows, wanted, source->name, reading, error);
  return plt_nmf_share_labels (
      w->row_labels, x->row_labels, (PltNmfPairing){ source->name, wanted.items, wanted.owner },
      plt_nmf_is_mutation_class (x->row_labels[0]) ? PLT_NMF_NESTED : PLT_NMF_OVERLAPPING, reading,
      error);
}

static void
clear_components (PltNmfReference *components)
{
  g_free (components->w);
  g_free (components->rows);
  g_strfreev (components->names);
}

/* Reads a file laid out as W. It must have just the rows of @x, unless they @may_differ. */
static bool
load_components (PltNmfReference *components, const char *path, const PltArray *x, bool may_differ,
                 size_t rank, const PltReading *reading, GError **error)
{
  g_autoptr (PltNmfSource) source = read_file (
      path, (PltNmfExpectedRows){ x->row_heading, x->row_labels }, unusable, reading, error);
  if (source == NULL || !check_no_ids_in_data (x, source, error))
    return false;

  PltArray *w = source->array;
  g_autofree size_t *order = pair_rows (source, x, may_differ, reading, error);
  if (order == NULL || !check_rank (source->name, w->n_columns, rank, error))
    return false;

  components->rows = g_new (size_t, plt_array_n_all_rows (x));
  for (size_t i = 0; i < plt_array_n_all_rows (x); i++)
    if (order[i] != SIZE_MAX)
      {
        order[components->n_rows] = order[i];
        components->rows[components->n_rows++] = i;
      }
  components->n_components = w->n_columns;
  components->w = gather_rows (w, order, components->n_rows);
  components->names = g_steal_pointer (&w->column_labels);
  return true;
}

static bool
load_w (PltNmfGiven *given, const PltNmfOptions *options, PltArray *x, const PltReading *reading,
        GError **error)
{
  PltNmfReference read = { 0 };

  if (!load_components (&read, options->w_path, x, options->fixes_w, given->rank, reading, error))
    return false;
  if (read.n_rows < plt_array_n_all_rows (x))
    plt_array_keep_rows (x, read.rows, read.n_rows);
  given->rank = read.n_components;
  given->w = g_steal_pointer (&read.w);
  given->names = g_steal_pointer (&read.names);
  clear_components (&read);
  return true;
}

static bool
load_reference (PltNmfReference *reference, const char *path, const PltArray *x,
                const PltReading *reading, GError **error)
{
  if (!load_components (reference, path, x, true, 0, reading, error))
    return false;
  if (reference->names == NULL)
    reference->names = plt_nmf_make_up_labels ("column", reference->n_components);
  return true;
}

static Wanted
want_components (const PltNmfGiven *given, size_t rank)
{
  return (Wanted){ given->names, rank, NULL, _ ("components"), _ ("the given W") };
}

static bool
load_h (PltNmfGiven *given, const char *path, const PltArray *x, const PltReading *reading,
        GError **error)
{
  g_autoptr (PltNmfSource) source =
      read_file (path, (PltNmfExpectedRows){ "component", given->names }, unusable, reading, error);
  if (source == NULL || !check_rank (source->name, source->array->n_rows, given->rank, error))
    return false;

  const PltArray *h = source->array;
  const size_t n = x->n_columns;
  const Wanted wanted = { x->column_labels, n, "column", _ ("columns"), _ ("the data") };
  g_autofree size_t *columns =
      pair_up (h->column_labels, h->n_columns, wanted, source->name, reading, error);
  g_autofree size_t *components =
      columns == NULL ? NULL
                      : pair_up (given->w != NULL ? h->row_labels : NULL, h->n_rows,
                                 want_components (given, h->n_rows), source->name, reading, error);
  if (components == NULL)
    return false;

  g_autofree double *rows = gather_rows (h, components, h->n_rows);
  given->rank = h->n_rows;
  given->h = g_new (double, given->rank *n);
  for (size_t i = 0; i < given->rank * n; i++)
    given->h[i] = rows[i / n * n + columns[i % n]];
  return true;
}

static bool
is_no_weight (double value)
{
  return !(value > 0 && value <= G_MAXFLOAT);
}

/* Reads a weight for each of the @wanted into @weights, unless @path is NULL. */
static bool
load_prior (double **weights, const char *path, const char *heading, Wanted wanted,
            const PltReading *reading, GError **error)
{
  static const PltNmfFlaw no_weight = {
    is_no_weight,
    N_ ("A prior’s weights must be numbers above 0, and the file has %s that are not.")
  };

  if (path == NULL)
    return true;

  g_autoptr (PltNmfSource) source =
      read_file (path, (PltNmfExpectedRows){ heading, wanted.labels }, no_weight, reading, error);
  if (source == NULL)
    return false;

  const PltArray *array = source->array;
  const PltNmfMatrix listed = plt_nmf_view (array);
  if (array->n_rows != wanted.n || array->n_columns != 1 || plt_nmf_n_values (&listed) != wanted.n)
    return plt_refuse_input (
        error, _ ("%s is %s × %s. Give one column, with a weight for each of the %s %s."),
        source->name, plt_format_count (array->n_rows).text,
        plt_format_count (array->n_columns).text, plt_format_count (wanted.n).text, wanted.items);

  /* Components that are still to be found have nothing to be paired with. */
  const bool can_pair = wanted.noun != NULL || wanted.labels != NULL;
  g_autofree size_t *order =
      pair_up (can_pair ? array->row_labels : NULL, wanted.n, wanted, source->name, reading, error);
  if (order != NULL)
    *weights = gather_rows (array, order, wanted.n);
  return order != NULL;
}

/* No weights can explain an entry above zero in a row where W has none. */
static bool
check_reach (const PltNmfGiven *given, const PltArray *x, GError **error)
{
  const PltNmfMatrix own = plt_nmf_view (x);

  for (size_t i = 0; i < own.n_rows; i++)
    {
      const size_t row = x->n_rows_before + i;
      double reach = 0, total = 0;

      for (size_t k = 0; k < given->rank; k++)
        reach += given->w[row * given->rank + k];
      for (size_t index = plt_nmf_row_start (&own, i);
           reach == 0 && index < plt_nmf_row_start (&own, i + 1); index++)
        total += plt_nmf_value (&own, index);
      if (total > 0)
        return plt_refuse_input (error,
                                 _ ("The data has counts in row %zu, where every component of the "
                                    "given W is 0, so the model cannot have made them. Remove that "
                                    "row from both files, or give it a small weight."),
                                 row + 1);
    }
  return true;
}

bool
plt_nmf_given_load (PltNmfGiven *given, PltArray *x, const PltNmfOptions *options,
                    const PltReading *reading, GError **error)
{
  if (plt_nmf_has_given_factors (options) && options->gave_rank)
    given->rank = options->ranks.first;
  if (options->w_path != NULL && !load_w (given, options, x, reading, error))
    return false;
  if (options->reference_path != NULL
      && !load_reference (&given->reference, options->reference_path, x, reading, error))
    return false;
  if (!plt_nmf_is_bayesian (options))
    return options->h_path == NULL || load_h (given, options->h_path, x, reading, error);

  const size_t rank = given->w != NULL ? given->rank : options->ranks.first;
  return (given->w == NULL || check_reach (given, x, error))
         && load_prior (&given->alpha, options->prior_alpha_path, x->row_heading, want_rows (x),
                        reading, error)
         && load_prior (&given->beta, options->prior_beta_path, NULL, want_components (given, rank),
                        reading, error);
}

void
plt_nmf_given_clear (PltNmfGiven *given)
{
  g_free (given->w);
  g_free (given->h);
  g_free (given->alpha);
  g_free (given->beta);
  g_strfreev (given->names);
  clear_components (&given->reference);
}
