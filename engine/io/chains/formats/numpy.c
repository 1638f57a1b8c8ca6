/* Draws in an .npy, .npz or .mat file: one array of them all, or one for each chain or variable. */
#include "io/chains/formats/numpy.h"
#include "io/bytes/reading.h"
#include "io/chains/array-axes.h"
#include "io/chains/array-weights.h"
#include "io/chains/npy-grid.h"
#include "io/chains/variable-arrays.h"
#include "io/containers/array-set.h"
#include "io/roles/names.h"

#include <glib/gi18n.h>

typedef struct
{
  PltChainFile *file;
  PltChosenArray *array;
  size_t cell;
  const PltNpy *npy;
  PltStream *stream;
  PltGridAxes axes;
} Source;

/* Whether the first column of a matrix of (draw, variable) may be a counter. */
static bool
starts_with_counter (const Source *source, PltGrid grid, size_t n_columns)
{
  if (grid.n_chains > 1 || grid.n_draws < PLT_COUNTER_SAMPLE || n_columns < 2
      || (source->axes.draw > 0 && source->npy->shape[0] > 1))
    return false;

  g_autoptr (PltStream) stream = plt_chosen_array_open (source->array, source->cell, NULL);
  g_autoptr (PltNpy) npy = stream != NULL ? plt_npy_open (stream, NULL) : NULL;
  double values[PLT_COUNTER_SAMPLE];
  size_t n_read = 0;

  while (npy != NULL && n_read < PLT_COUNTER_SAMPLE
         && plt_npy_read (npy, stream, &values[n_read], 1, NULL)
         && plt_stream_skip (stream, npy->is_fortran_order ? 0 : (n_columns - 1) * npy->item_bytes,
                             NULL))
    n_read++;
  return plt_starts_like_counter (values, n_read);
}

static bool
read_columns (const Source *source, PltGrid grid, GError **error)
{
  PltChainFile *file = source->file;
  const size_t n_columns = source->npy->n_values / grid.n_chains / grid.n_draws;
  const size_t n_counters = starts_with_counter (source, grid, n_columns);
  g_autoptr (GPtrArray) stored_columns = g_ptr_array_new ();

  if (!plt_grid_add_unnamed (file, grid, n_counters, n_columns, error))
    return false;
  if (n_counters > 0)
    g_ptr_array_add (stored_columns, plt_chain_columns_add_counter (&file->columns, "p0"));
  g_ptr_array_extend (stored_columns, file->columns.draws, NULL, NULL);
  return plt_grid_read_array (
      file, source->axes, (PltElements){ (PltStoredColumn **) stored_columns->pdata, n_columns },
      source->npy, source->stream, error);
}

typedef enum
{
  HAS_ALL_CHAINS,
  IS_ONE_CHAIN,
} Extent;

static bool
find_axes (Source *source, Extent extent, GError **error)
{
  const size_t given = plt_chain_file_given_axes (source->file).draw;

  if (extent == HAS_ALL_CHAINS || source->npy->n_dimensions != 2)
    return plt_chain_file_find_axes (source->file, source->array, source->npy, &source->axes,
                                     error);

  const bool runs_across =
      source->array->file.is_matlab && plt_named_array_runs_across (source->array->named);
  source->axes = (PltGridAxes){ PLT_NO_AXIS, given < 2 ? given : runs_across };
  return true;
}

static bool
read_array (PltChainFile *file, PltChosenArray *array, size_t cell, Extent extent, GError **error)
{
  g_autoptr (PltStream) stream = plt_chosen_array_open (array, cell, error);
  g_autoptr (PltNpy) npy = stream != NULL ? plt_npy_open (stream, error) : NULL;
  Source source = { file, array, cell, npy, stream, { 0 } };

  if (npy != NULL && npy->n_values == 0)
    return plt_refuse_input (error, _ ("%s: the array is empty. Save the draws again."),
                             file->name);
  if (npy == NULL || !find_axes (&source, extent, error))
    return plt_chain_file_blame (file, error);

  const PltGrid grid = plt_grid_of_array (npy, source.axes);
  if (!read_columns (&source, grid, error)
      || (extent == HAS_ALL_CHAINS
          && !plt_chain_file_read_array_weights (file, array, grid, NULL, error)))
    return plt_chain_file_blame (file, error);
  if (file->columns.counters->len == 0)
    return plt_grid_add_chains (file, grid, error);
  file->n_rows = grid.n_draws;
  return plt_chain_file_add_rows (file, file->n_rows, error);
}

/* Reads it as if it were a file of its own. */
static bool
read_chain (const PltChainFile *file, PltChosenArray array, size_t cell, GError **error)
{
  g_autofree char *excerpt = plt_excerpt (array.named->name);
  g_autofree char *name = array.named->n_cells > 0
                              ? g_strdup_printf ("%s, %s{%zu}", file->name, excerpt, cell + 1)
                              : g_strdup_printf ("%s, %s", file->name, excerpt);
  PltChainFile own = *file;

  own.name = name;
  plt_chain_columns_init (&own.columns, file->chains, file->reading->processes);
  own.columns.n_common = file->columns.n_common;

  const bool done = read_array (&own, &array, cell, IS_ONE_CHAIN, error);
  plt_chain_columns_clear (&own.columns);
  return done;
}

/* Returns: (transfer full): those of @set that are named as in chain1, or walker_2. */
static GPtrArray *
find_numbered_chains (const GPtrArray *set)
{
  GPtrArray *chains = g_ptr_array_new ();

  for (size_t i = 0; i < set->len; i++)
    {
      g_autofree char *stem = plt_named_array_stem (set->pdata[i]);

      if (plt_name_hints (stem, PLT_ROWS_ARE_DRAWS) & PLT_NAMED_GROUP)
        g_ptr_array_add (chains, set->pdata[i]);
    }
  return chains;
}

bool
plt_npy_read_chains (PltChainFile *file, GError **error)
{
  const char *list = PLT_OPTIONS (PltArrayChoice, file->reading->params).name;
  g_autoptr (PltChosenArray) all = plt_array_list (file->path, file->reading, error);

  if (all == NULL)
    return plt_chain_file_blame (file, error);

  g_autoptr (GPtrArray) set = plt_array_set_new (&all->file, list);
  g_autoptr (GPtrArray) chains = find_numbered_chains (set);
  PltVariableArrays variables = { set, .is_listed = list != NULL };
  bool ok = true;

  if (plt_array_set_is_numbered (chains))
    {
      plt_array_set_announce (&all->file, chains, list != NULL);
      for (size_t i = 0; ok && i < chains->len; i++)
        ok = read_chain (file, (PltChosenArray){ all->file, chains->pdata[i] }, 0, error);
      return ok;
    }
  if (plt_variable_arrays_find (file, all, &variables))
    return plt_variable_arrays_read (file, all, &variables, error);
  if (!plt_array_choose_among (all, list, PLT_ARRAY_OF_DRAWS, error))
    return plt_chain_file_blame (file, error);
  if (all->named == NULL || all->named->n_cells == 0)
    return read_array (file, all, 0, HAS_ALL_CHAINS, error);

  plt_reading_notice (file->reading, _ ("%s: each cell was taken for a chain."), file->name);
  for (size_t cell = 0; ok && cell < all->named->n_cells; cell++)
    ok = read_chain (file, *all, cell, error);
  return ok;
}
