/* The dead points of PolyChord and MultiNest, with the live points from the file beside them. A row
 * is the parameters, log L, and the log L above which the point was born; MultiNest adds columns of
 * its own. The weights follow from the order of births and deaths (Skilling 2006). */
#include "base/format.h"
#include "io/bytes/file.h"
#include "io/bytes/reading.h"
#include "io/chains/companions.h"
#include "io/chains/names.h"
#include "io/chains/paramnames.h"

#include <glib/gi18n.h>
#include <math.h>

#define MULTINEST_DEAD_EXTRAS 2 /* The prior mass, and the number of the mode. */
#define MULTINEST_LIVE_EXTRAS 1

typedef struct
{
  double log_l, birth;
  size_t row;
} Point;

typedef struct
{
  size_t n_parameters;
  GArray *points;
} NestedRun;

static bool
is_dead_birth (const PltChainFile *file)
{
  return plt_names_dead_points (file->path) && file->table->n_columns > 2;
}

/* PolyChord's first point was born at the lowest log L there is. */
static bool
is_multinest (const PltTable *table)
{
  const double mode = table->columns[table->n_columns - 1].numbers[0];

  return table->n_columns > 2 + MULTINEST_DEAD_EXTRAS && mode >= 1 && mode == floor (mode);
}

static bool
add_variables (PltChainFile *file, size_t n_parameters, GError **error)
{
  g_autofree char *path = plt_find_paramnames (file->path);
  g_autoptr (GArray) names = path != NULL ? plt_read_paramnames (path, file->reading, error) : NULL;
  g_autofree char *list_name = path != NULL ? g_filename_display_basename (path) : NULL;
  g_auto (PltCompanions) companions = { 0 };

  if ((path != NULL && names == NULL) || !plt_companions_read (&companions, file, error))
    return false;
  if (names != NULL && names->len != n_parameters)
    return plt_refuse_input (error,
                             _ ("%s has %zu parameters, but %s names %u. Use the list that was "
                                "written with this run."),
                             file->name, n_parameters, list_name, names->len);
  for (size_t i = 0; i < n_parameters; i++)
    {
      g_autofree char *number = g_strdup_printf ("p%zu", i);

      plt_chain_columns_add_variable (
          &file->columns, names != NULL ? g_array_index (names, PltVariable, i).name : number);
    }
  plt_chain_columns_describe (&file->columns, companions.variables);
  if (names != NULL)
    plt_chain_columns_describe (&file->columns, names);
  plt_chain_columns_add_variable (&file->columns, "logL");
  return true;
}

static bool
take_piece (PltChainFile *file, void *data, GError **error)
{
  const NestedRun *run = data;
  PltTable *table = file->table;
  g_autofree size_t *kept = g_new (size_t, run->n_parameters + 1);
  g_autofree PltStoredColumn **stored_columns = g_new (PltStoredColumn *, run->n_parameters + 1);
  size_t n_kept = 0;

  for (size_t i = 0; i < run->n_parameters + 2; i++)
    if (!plt_table_require_numbers (table, i, false, error))
      return false;
  for (size_t row = 0; row < table->n_rows; row++)
    {
      const Point point = { table->columns[run->n_parameters].numbers[row],
                            table->columns[run->n_parameters + 1].numbers[row],
                            file->n_rows + row };

      if (!(point.birth <= point.log_l && point.log_l < INFINITY))
        return plt_table_refuse_cell (table, row, run->n_parameters, error,
                                      _ ("log L should be finite, and no less than log L at birth "
                                         "in the next column. Use the file as it was written."));
      if (point.birth < point.log_l && !(table->ends_in_mid_line && row + 1 == table->n_rows))
        g_array_append_val (run->points, point);
    }
  for (size_t i = 0; i <= run->n_parameters; i++)
    if ((stored_columns[n_kept] = file->columns.draws->pdata[i]) != NULL)
      kept[n_kept++] = i;
  return plt_column_store_take (file->chains->store, stored_columns, n_kept, file->n_rows,
                                table->n_rows, plt_table_take_numbers (table, kept, n_kept, error),
                                error);
}

static bool
read_points (PltChainFile *file, NestedRun *run, GError **error)
{
  if (!plt_chain_file_visit (file, take_piece, run, error))
    return false;
  plt_chain_file_count_rows (file); /* For its notice. */
  return true;
}

/* A run that has ended may have moved its live points to the dead, and left their file empty. */
static bool
read_live_points (PltChainFile *file, NestedRun *run, size_t n_columns, GError **error)
{
  g_autofree char *path = plt_find_live_points (file->path);
  g_autoptr (GBytes) head = path != NULL ? plt_file_load_part (path, 0, 1, NULL, NULL) : NULL;

  if (path == NULL || (head != NULL && g_bytes_get_size (head) == 0))
    return true;

  g_autoptr (PltTable) table = plt_table_load (path, PLT_TABLE_MAY_BE_CUT, file->reading, error);
  if (table == NULL)
    return false;
  if (table->n_columns != n_columns)
    return plt_refuse_input (error,
                             _ ("%s has %s columns, but the live points of %s have %zu. Use the "
                                "files of one run."),
                             table->name, plt_format_count (table->n_columns).text, file->name,
                             n_columns);

  PltChainFile live = *file;
  live.table = table;
  live.name = table->name;

  const bool ok = read_points (&live, run, error);
  file->n_rows = live.n_rows;
  return ok;
}

static int
compare_numbers (const void *a, const void *b)
{
  return (*(const double *) a > *(const double *) b) - (*(const double *) a < *(const double *) b);
}

static int
compare_points (const void *a, const void *b)
{
  const Point *first = a, *second = b;

  return compare_numbers (&first->log_l, &second->log_l)
             ?: compare_numbers (&first->birth, &second->birth);
}

/* Sorts by log L, and drops the live points that are among the @n_dead rows too. */
static void
sort_points (GArray *points, size_t n_dead)
{
  Point *all = (void *) points->data;
  size_t n_kept = 0;

  g_array_sort (points, compare_points);
  for (size_t i = 0; i < points->len; i++)
    if (n_kept == 0 || all[i].row < n_dead || all[n_kept - 1].row >= n_dead
        || compare_points (&all[i], &all[n_kept - 1]) != 0)
      all[n_kept++] = all[i];
  g_array_set_size (points, n_kept);
}

/* With n points alive at a death, the prior volume X shrinks by n / (n + 1). A point weighs
 * L (X before it - X after the next) / 2. Returns: (transfer full): weights that add up to 1. */
static double *
weigh_points (const Point *points, size_t n_points)
{
  g_autofree double *births = g_new (double, n_points);
  g_autofree double *log_volumes = g_new (double, n_points + 2); /* From before the first death. */
  double *weights = g_new (double, n_points), greatest = -INFINITY, sum = 0;

  for (size_t i = 0; i < n_points; i++)
    births[i] = points[i].birth;
  qsort (births, n_points, sizeof *births, compare_numbers);
  log_volumes[0] = 0;
  log_volumes[n_points + 1] = -INFINITY;
  for (size_t i = 0, n_born = 0; i < n_points; i++)
    {
      while (n_born < n_points && births[n_born] < points[i].log_l)
        n_born++;
      log_volumes[i + 1] = log_volumes[i] - log1p (1 / (double) (n_born - i));
    }
  for (size_t i = 0; i < n_points; i++)
    {
      weights[i] =
          points[i].log_l + log_volumes[i] + log (-expm1 (log_volumes[i + 2] - log_volumes[i]));
      greatest = fmax (greatest, weights[i]);
    }
  for (size_t i = 0; i < n_points; i++)
    sum += weights[i] = exp (weights[i] - greatest);
  for (size_t i = 0; i < n_points; i++)
    weights[i] /= sum;
  return weights;
}

static bool
add_points (PltChainFile *file, const GArray *points, GError **error)
{
  PltChainColumns *columns = &file->columns;
  g_autofree size_t *rows = g_new (size_t, points->len);

  for (size_t i = 0; i < points->len; i++)
    rows[i] = g_array_index (points, Point, i).row;
  if (!plt_chains_require_room (file->chains, file->reading, 0, file->n_rows, error)
      || !plt_chain_columns_reorder (columns, file->n_rows, rows, points->len, error))
    return plt_chain_file_blame (file, error);
  columns->weights = plt_column_store_add (file->chains->store);
  return plt_column_store_take (file->chains->store, &columns->weights, 1, 0, points->len,
                                weigh_points ((const void *) points->data, points->len), error)
         && plt_chain_file_add (file, file->name, 0, points->len, error);
}

static bool
read_dead_birth (PltChainFile *file, GError **error)
{
  const bool has_extras = is_multinest (file->table);
  g_autoptr (GArray) points = g_array_new (false, false, sizeof (Point));
  NestedRun run = { file->table->n_columns - 2 - (has_extras ? MULTINEST_DEAD_EXTRAS : 0), points };

  file->is_nested = true;
  if (!add_variables (file, run.n_parameters, error) || !read_points (file, &run, error))
    return false;

  const size_t n_dead = file->n_rows;
  const size_t n_live_columns = run.n_parameters + 2 + (has_extras ? MULTINEST_LIVE_EXTRAS : 0);
  if (!read_live_points (file, &run, n_live_columns, error))
    return false;
  sort_points (points, n_dead);
  return points->len > 0 ? add_points (file, points, error)
                         : plt_chain_file_add (file, file->name, 0, 0, error);
}

const PltFormat plt_dead_birth_format = {
  .name = N_ ("Nested sampling run"),
  .yields = PLT_YIELDS_CHAINS,
  .names_weights = true,
  .matches_table = is_dead_birth,
  .read_chains = read_dead_birth,
};
