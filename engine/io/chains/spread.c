/* An element is one combination of the keys, such as theta and 3. The element with most rows gives
 * the draws, and the rows of the others are matched to them by chain and counter. */
#include "io/chains/spread.h"

#include "device/memory.h"
#include "io/chains/assign.h"
#include "io/table/groups.h"

#include <glib/gi18n.h>
#include <math.h>

#define WORKING_COLUMNS 6
#define NO_ROW SIZE_MAX

typedef struct
{
  PltChainFile *file;
  GPtrArray *elements;  /* Of PltRowGroup. */
  GPtrArray *key_texts; /* For each key, an array of each element's text. */
  uint32_t *chains;     /* For each row. */
  double *counts;       /* For each row, or NULL. */
  size_t n_draws;
  const size_t *draws; /* The row of each. */
  size_t *sources;     /* For each element and draw, its row or NO_ROW. */
} Spread;

static void
clear_spread (Spread *spread)
{
  g_ptr_array_unref (spread->elements);
  g_ptr_array_unref (spread->key_texts);
  g_free (spread->chains);
  g_free (spread->counts);
  g_free (spread->sources);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Spread, clear_spread)

static GArray *
rows_of (const Spread *spread, size_t element)
{
  return ((PltRowGroup *) spread->elements->pdata[element])->rows;
}

/* Returns: (transfer full): the index of each row's group; 0 if there are no @groups. */
static uint32_t *
number_rows (const GPtrArray *groups, size_t n_rows)
{
  uint32_t *numbers = g_new0 (uint32_t, n_rows);

  for (uint32_t i = 0; groups != NULL && i < groups->len; i++)
    {
      const GArray *rows = ((PltRowGroup *) groups->pdata[i])->rows;

      for (size_t j = 0; j < rows->len; j++)
        numbers[g_array_index (rows, size_t, j)] = i;
    }
  return numbers;
}

static bool
is_header (const PltChainFile *file, size_t row)
{
  for (size_t i = 0; i < file->headers->len; i++)
    {
      const PltRepeatedHeader header = g_array_index (file->headers, PltRepeatedHeader, i);

      if (header.row == row && !header.is_comment)
        return true;
    }
  return false;
}

/* A key that tells no rows apart is no index. */
static void
list_elements (Spread *spread, const GPtrArray *all_keys)
{
  const size_t n_rows = spread->file->n_rows;
  g_autoptr (GPtrArray) keys = g_ptr_array_new ();

  g_ptr_array_add (keys, all_keys->pdata[0]);
  spread->elements = g_ptr_array_ref (all_keys->pdata[0]);
  for (size_t key = 1; key < all_keys->len; key++)
    {
      g_autoptr (GPtrArray) before = spread->elements;

      spread->elements = plt_row_groups_cross (before, all_keys->pdata[key], n_rows);
      if (spread->elements->len > before->len)
        g_ptr_array_add (keys, all_keys->pdata[key]);
    }
  for (unsigned i = spread->elements->len; i-- > 0;)
    if (rows_of (spread, i)->len <= spread->file->headers->len
        && is_header (spread->file, g_array_index (rows_of (spread, i), size_t, 0)))
      g_ptr_array_remove_index (spread->elements, i);
  for (size_t key = 0; key < keys->len; key++)
    {
      const GPtrArray *groups = keys->pdata[key];
      g_autofree uint32_t *numbers = number_rows (groups, n_rows);
      const char **texts = g_new (const char *, spread->elements->len);

      for (size_t i = 0; i < spread->elements->len; i++)
        texts[i] =
            ((PltRowGroup *) groups->pdata[numbers[g_array_index (rows_of (spread, i), size_t, 0)]])
                ->name;
      g_ptr_array_add (spread->key_texts, texts);
    }
}

static bool
starts_alike (const Spread *spread, const double *counts)
{
  double first = NAN;

  for (size_t i = 0; i < spread->elements->len; i++)
    {
      const GArray *rows = rows_of (spread, i);
      double least = INFINITY;

      for (size_t j = 0; j < rows->len; j++)
        least = fmin (least, counts[g_array_index (rows, size_t, j)]);
      first = i == 0 ? least : first;
      if (least != first)
        return false;
    }
  return true;
}

/* A counter of the rows, and not of the draws, starts elsewhere for each element. */
static bool
find_counts (Spread *spread, GError **error)
{
  const GArray *counters = spread->file->columns.counters;

  for (size_t i = 0; i < counters->len && spread->counts == NULL; i++)
    {
      g_autofree double *counts = plt_stored_column_copy (
          g_array_index (counters, PltCounter, i).stored, 0, spread->file->n_rows, error);

      if (counts == NULL)
        return false;
      if (starts_alike (spread, counts))
        spread->counts = g_steal_pointer (&counts);
    }
  return true;
}

static int
compare_rows (const Spread *spread, size_t first, size_t second)
{
  const uint32_t *chains = spread->chains;
  const double *counts = spread->counts;

  if (chains[first] != chains[second] || counts == NULL)
    return (chains[first] > chains[second]) - (chains[first] < chains[second]);
  return (counts[first] > counts[second]) - (counts[first] < counts[second]);
}

static int
compare_places (const void *a, const void *b, void *spread)
{
  return compare_rows (spread, **(const size_t *const *) a, **(const size_t *const *) b);
}

/* Returns: (transfer full): the addresses of @rows by chain and counter, and else as they came. */
static const size_t **
sort_rows (const Spread *spread, const GArray *rows)
{
  const size_t **places = g_new (const size_t *, rows->len);

  for (size_t i = 0; i < rows->len; i++)
    places[i] = &g_array_index (rows, size_t, i);
  g_qsort_with_data (places, (int) rows->len, sizeof *places, compare_places, (void *) spread);
  return places;
}

/* Returns: whether every row of the element has a draw. */
static bool
match_element (const Spread *spread, size_t element, const size_t *const *draws)
{
  const GArray *rows = rows_of (spread, element);
  g_autofree const size_t **own = sort_rows (spread, rows);
  size_t *sources = spread->sources + element * spread->n_draws, n_matched = 0;

  for (size_t i = 0; i < spread->n_draws; i++)
    {
      const bool matches =
          n_matched < rows->len && compare_rows (spread, *draws[i], *own[n_matched]) == 0;

      sources[draws[i] - spread->draws] = matches ? *own[n_matched++] : NO_ROW;
    }
  return n_matched == rows->len;
}

static bool
match_rows (Spread *spread, GError **error)
{
  const PltChainFile *file = spread->file;
  size_t longest = 0;

  for (size_t i = 1; i < spread->elements->len; i++)
    longest = rows_of (spread, i)->len > rows_of (spread, longest)->len ? i : longest;
  spread->n_draws = rows_of (spread, longest)->len;
  spread->draws = (const void *) rows_of (spread, longest)->data;

  g_autofree const size_t **draws = sort_rows (spread, rows_of (spread, longest));
  size_t odd = 0;

  while (odd < spread->elements->len && 2 * rows_of (spread, odd)->len >= spread->n_draws)
    odd++;
  if (odd == spread->elements->len)
    {
      spread->sources = g_new (size_t, spread->n_draws * spread->elements->len);
      for (odd = 0; odd < spread->elements->len && match_element (spread, odd, draws);)
        odd++;
    }
  if (odd == spread->elements->len)
    return true;

  g_autofree char *one = plt_excerpt (((PltRowGroup *) spread->elements->pdata[odd])->name);
  g_autofree char *other = plt_excerpt (((PltRowGroup *) spread->elements->pdata[longest])->name);
  return plt_refuse_input (error,
                           _ ("%s has a row for each variable of a draw, but “%s” and “%s” do not "
                              "have the same draws. Check the names, or save them apart."),
                           file->name, one, other);
}

/* Returns: (transfer full): "theta[1,a]", from @stem and the keys that are @is_used. A scalar among
 * arrays has NA for its index. */
static char *
name_element (const Spread *spread, const char *stem, size_t element, const bool *is_used)
{
  GString *name = g_string_new (stem);
  size_t n_indices = 0;

  for (size_t key = 0; key < spread->key_texts->len; key++)
    {
      const char *text = ((const char **) spread->key_texts->pdata[key])[element];

      if (is_used[key] && text[0] != '\0' && !g_str_equal (text, "NA"))
        g_string_append_printf (name, "%c%s", n_indices++ == 0 ? '[' : ',', text);
    }
  return g_string_free (g_string_append (name, n_indices > 0 ? "]" : ""), false);
}

static bool
have_same_draws (const Spread *spread, const double *values, size_t first, size_t second)
{
  for (size_t i = 0; i < spread->n_draws; i++)
    {
      const size_t a = spread->sources[first * spread->n_draws + i];
      const size_t b = spread->sources[second * spread->n_draws + i];

      if (a != NO_ROW && b != NO_ROW && values[a] != values[b]
          && !(isnan (values[a]) && isnan (values[b])))
        return false;
    }
  return true;
}

/* Whether the keys that are @is_used settle the values. xarray repeats a scalar along every index.
 */
static bool
keys_suffice (const Spread *spread, const double *values, const bool *is_used)
{
  g_autoptr (GHashTable) firsts = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);

  for (size_t i = 0; i < spread->elements->len; i++)
    {
      g_autofree char *name = name_element (spread, "", i, is_used);
      void *first = NULL;

      if (!g_hash_table_lookup_extended (firsts, name, NULL, &first))
        g_hash_table_insert (firsts, g_steal_pointer (&name), GSIZE_TO_POINTER (i));
      else if (!have_same_draws (spread, values, GPOINTER_TO_SIZE (first), i))
        return false;
    }
  return true;
}

/* @name is NULL for the column whose variables the first key names. */
static bool
spread_column (const Spread *spread, const char *name, const PltStoredColumn *column,
               GError **error)
{
  PltChainFile *file = spread->file;
  g_autofree double *values = plt_stored_column_copy (column, 0, file->n_rows, error);
  g_autofree bool *is_used = g_new (bool, spread->key_texts->len);
  g_autoptr (GHashTable) made = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);

  if (values == NULL)
    return false;
  memset (is_used, true, spread->key_texts->len);
  for (size_t key = 0; name != NULL && key < spread->key_texts->len; key++)
    {
      is_used[key] = false;
      is_used[key] = !keys_suffice (spread, values, is_used);
    }
  is_used[0] &= name != NULL;
  for (size_t i = 0; i < spread->elements->len; i++)
    {
      const char *stem = name ?: ((const char **) spread->key_texts->pdata[0])[i];
      char *element = name_element (spread, stem, i, is_used);
      PltStoredColumn *stored =
          g_hash_table_add (made, element) ? plt_chain_file_add_named (file, element) : NULL;
      const size_t *sources = spread->sources + i * spread->n_draws;

      if (stored == NULL)
        continue;

      double *draws = g_new (double, spread->n_draws);
      for (size_t draw = 0; draw < spread->n_draws; draw++)
        draws[draw] = sources[draw] != NO_ROW ? values[sources[draw]] : NAN;
      if (!plt_column_store_take (file->chains->store, &stored, 1, 0, spread->n_draws, draws,
                                  error))
        return false;
    }
  return true;
}

/* Numbers the rows of the chains, and of the headers, as the draws are numbered. */
static void
renumber_rows (const Spread *spread)
{
  PltChainFile *file = spread->file;

  for (size_t i = 0; file->groups != NULL && i < file->groups->len; i++)
    g_array_set_size (((PltRowGroup *) file->groups->pdata[i])->rows, 0);
  for (size_t draw = 0; file->groups != NULL && draw < spread->n_draws; draw++)
    g_array_append_val (
        ((PltRowGroup *) file->groups->pdata[spread->chains[spread->draws[draw]]])->rows, draw);
  for (size_t i = 0, draw = 0; i < file->headers->len; i++)
    {
      PltRepeatedHeader *header = &g_array_index (file->headers, PltRepeatedHeader, i);

      while (draw < spread->n_draws && spread->draws[draw] < header->row)
        draw++;
      *header = (PltRepeatedHeader){ draw, true };
    }
  file->n_rows = spread->n_draws;
}

/* A sampler that is still writing, or was killed, may have left a part of its last draw. */
static bool
lacks_end (const Spread *spread)
{
  for (size_t i = 1; i <= spread->elements->len; i++)
    if (spread->sources[i * spread->n_draws - 1] == NO_ROW)
      return true;
  return false;
}

bool
plt_chain_file_spread (PltChainFile *file, const GPtrArray *keys, const PltStoredColumn *values,
                       GError **error)
{
  PltChainColumns *columns = &file->columns;

  if (!plt_memory_require (file->reading->params, NULL,
                           WORKING_COLUMNS * (double) file->n_rows * sizeof (double), error))
    return plt_chain_file_blame (file, error);

  g_auto (Spread) spread = { file, .key_texts = g_ptr_array_new_with_free_func (g_free),
                             .chains = number_rows (file->groups, file->n_rows) };
  g_autoptr (GArray) variables = columns->variables;
  g_autoptr (GPtrArray) draws = columns->draws;

  columns->variables = plt_variables_new ();
  columns->draws = g_ptr_array_new ();
  columns->n_common = PLT_N_COMMON_VARIABLES;
  list_elements (&spread, keys);

  bool ok =
      find_counts (&spread, error) && match_rows (&spread, error)
      && plt_chain_columns_reorder (columns, file->n_rows, spread.draws, spread.n_draws, error);
  for (size_t i = 0; ok && i < variables->len; i++)
    ok = spread_column (
        &spread, draws->pdata[i] == values ? NULL : g_array_index (variables, PltVariable, i).name,
        draws->pdata[i], error);
  if (!ok)
    return false;
  plt_reading_notice (
      file->reading,
      ngettext ("%s has several rows for a draw, so it was spread into %u variable.",
                "%s has several rows for a draw, so it was spread into %u variables.",
                columns->variables->len),
      file->name, columns->variables->len);
  if (lacks_end (&spread))
    {
      spread.n_draws--;
      plt_reading_notice (file->reading,
                          _ ("%s: left out the last draw, which only some variables have."),
                          file->name);
    }
  renumber_rows (&spread);
  return true;
}
