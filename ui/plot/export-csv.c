/* Writes the numbers of a figure in long form: one row for each sample or cell. */
#include "plot/export-private.h"

#include "io/bytes/csv-writer.h"
#include "plot/math-text.h"

typedef struct
{
  PltCsvWriter *writer;
  bool has_values, has_intervals; /* Which columns follow x and y. */
  const char *letter;             /* Of the plot, if the montage has several. */
  const PltPanel *panel;
  const char *panel_name;
} Table;

static void
write_if (const Table *table, bool applies, double number)
{
  if (applies)
    plt_csv_writer_number (table->writer, number);
  else
    plt_csv_writer_text (table->writer, "");
}

static void
write_name (const Table *table, const char *name)
{
  g_autofree char *plain = plt_math_is_marked (name) ? plt_math_to_plain (name) : NULL;

  plt_csv_writer_text (table->writer, plain != NULL ? plain : name);
}

static void
write_place (const Table *table, PltAxisId axis, double position)
{
  const char *label = plt_axis_label (&table->panel->axes[axis], position);

  if (label != NULL)
    write_name (table, label);
  else
    plt_csv_writer_number (table->writer, position);
}

static void
start_row (const Table *table, const char *series)
{
  if (table->letter != NULL)
    plt_csv_writer_text (table->writer, table->letter);
  plt_csv_writer_text (table->writer, table->panel_name);
  write_name (table, series != NULL ? series : "");
}

/* @value and @interval may each be NULL. */
static void
end_row (const Table *table, const double *value, const PltRange *interval)
{
  if (table->has_values)
    write_if (table, value != NULL, value != NULL ? *value : 0);
  if (table->has_intervals)
    {
      write_if (table, interval != NULL, interval != NULL ? interval->low : 0);
      write_if (table, interval != NULL, interval != NULL ? interval->high : 0);
    }
  plt_csv_writer_end_row (table->writer);
}

static void
write_series (const Table *table, const PltSeries *series)
{
  g_autofree char *name = plt_series_full_name (series);

  for (size_t i = 0; i < series->n_points; i++)
    {
      const PltRange ends = { plt_sample (&series->base, i), plt_sample (&series->value, i) };

      start_row (table, name);
      for (PltAxisId axis = 0; axis < PLT_N_AXES; axis++)
        if (axis == series->at_axis)
          write_place (table, axis, plt_sample (&series->at, i));
        else if (plt_series_has_intervals (series))
          plt_csv_writer_text (table->writer, "");
        else
          write_place (table, axis, ends.high);
      end_row (table, NULL, plt_series_has_intervals (series) ? &ends : NULL);
    }
}

static void
write_map (const Table *table, const PltHeatMap *map)
{
  static const char *const channels[] = { "red", "green", "blue" };
  const size_t n_channels = plt_map_n_channels (map);
  const double *value = map->grid.values;

  for (size_t row = 0; row < map->grid.n_rows; row++)
    for (size_t column = 0; column < map->grid.n_columns; column++)
      for (size_t channel = 0; channel < n_channels; channel++)
        {
          start_row (table, n_channels > 1 ? channels[channel] : map->name);
          write_place (table, PLT_AXIS_X, (double) column);
          write_place (table, PLT_AXIS_Y, (double) row);
          end_row (table, value++, NULL);
        }
}

static void
write_density (const Table *table, const PltRegions *regions)
{
  const double *value = regions->grid.values;
  const bool is_overlaid = table->panel->regions->len > 1 && regions->n_levels > 0;

  for (size_t row = 0; row < regions->grid.n_rows; row++)
    for (size_t column = 0; column < regions->grid.n_columns; column++)
      {
        start_row (table, is_overlaid ? regions->names[0] : "density");
        write_place (table, PLT_AXIS_X, plt_regions_centre (regions, PLT_AXIS_X, (double) column));
        write_place (table, PLT_AXIS_Y, plt_regions_centre (regions, PLT_AXIS_Y, (double) row));
        end_row (table, value++, NULL);
      }
}

/* A panel without a title goes by its axes, or else by its number. So does the diagonal of a corner
 * plot, whose title is a constraint. */
static char *
name_panel (const PltPanel *panel, size_t index)
{
  const char *x = panel->axes[PLT_AXIS_X].title, *y = panel->axes[PLT_AXIS_Y].title;
  const bool is_diagonal = x != NULL && y == NULL && panel->axes[PLT_AXIS_X].shared;

  if (panel->title != NULL && !(is_diagonal && plt_math_is_marked (panel->title)))
    return g_strdup (panel->title);
  if (x != NULL && y != NULL)
    return g_strdup_printf ("%s / %s", y, x);
  return x != NULL || y != NULL ? g_strdup (x != NULL ? x : y) : g_strdup_printf ("%zu", index + 1);
}

static void
choose_columns (Table *table, const PltFigure *figure)
{
  for (size_t p = 0; p < figure->panels->len; p++)
    {
      const PltPanel *panel = plt_figure_panel (figure, p);

      table->has_values |= plt_panel_has_map (panel) || panel->regions->len > 0;
      for (size_t i = 0; i < panel->series->len; i++)
        table->has_intervals |= plt_series_has_intervals (plt_panel_series (panel, i));
    }
}

static void
write_header (Table *table, const PltMontage *montage)
{
  static const char *const headings[] = { "panel", "series", "x", "y" };

  for (size_t i = 0; i < montage->plots->len; i++)
    choose_columns (table, plt_montage_plot (montage, i)->figure);
  if (montage->plots->len > 1)
    plt_csv_writer_text (table->writer, "letter");
  for (size_t i = 0; i < G_N_ELEMENTS (headings); i++)
    plt_csv_writer_text (table->writer, headings[i]);
  if (table->has_values)
    plt_csv_writer_text (table->writer, "value");
  if (table->has_intervals)
    {
      plt_csv_writer_text (table->writer, "low");
      plt_csv_writer_text (table->writer, "high");
    }
  plt_csv_writer_end_row (table->writer);
}

static void
write_plot (Table table, const PltFigure *figure)
{
  for (size_t p = 0; p < figure->panels->len; p++)
    {
      const PltPanel *panel = plt_figure_panel (figure, p);
      g_autofree char *name = name_panel (panel, p);
      g_autofree char *plain_name = plt_math_to_plain (name);

      table.panel = panel;
      table.panel_name = plain_name;
      if (plt_panel_has_map (panel))
        write_map (&table, &panel->map);
      for (size_t i = 0; i < panel->regions->len; i++)
        write_density (&table, g_ptr_array_index (panel->regions, i));
      for (size_t i = 0; i < panel->series->len; i++)
        write_series (&table, plt_panel_series (panel, i));
    }
}

bool
plt_montage_write_csv (const PltMontage *montage, const char *path, GError **error)
{
  g_autoptr (PltCsvWriter) writer =
      plt_export_check_path (path, PLT_EXPORT_CSV, error) ? plt_csv_writer_new (path, error) : NULL;
  Table table = { .writer = writer };

  if (writer == NULL)
    return false;
  write_header (&table, montage);
  for (size_t i = 0; i < montage->plots->len; i++)
    {
      const PltMontagePlot *plot = plt_montage_plot (montage, i);
      const char usual[] = { (char) ('a' + i), '\0' };

      table.letter = montage->plots->len > 1 ? plot->state->letter ?: usual : NULL;
      write_plot (table, plot->figure);
    }
  return plt_csv_writer_finish (writer, error);
}
