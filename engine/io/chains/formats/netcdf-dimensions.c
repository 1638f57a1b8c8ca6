/* NetCDF keeps each dimension as an HDF5 dimension scale, whose values are its coordinate. */
#include "io/chains/formats/netcdf-dimensions.h"

#include <math.h>

#define NO_COORDINATE "This is a netCDF dimension but not a netCDF variable"
#define MAX_INDEX 0x1p53
#define MAX_SECONDS 4e11 /* Beyond any date that GLib has. */

static void
free_dimension (void *data)
{
  PltDimension *dimension = data;

  g_free (dimension->name);
  g_free (dimension->path);
  g_strfreev (dimension->indices);
  g_strfreev (dimension->labels);
  g_free (dimension);
}

static void
add_dimensions (GHashTable *dimensions, PltHdf5 *hdf5, const char *group)
{
  g_auto (GStrv) names = plt_hdf5_list (hdf5, group[0] != '\0' ? group : "/");

  for (char **name = names; *name != NULL; name++)
    {
      g_autofree char *path = g_strconcat (group, "/", *name, NULL);
      g_autofree char *class = plt_hdf5_find_text (hdf5, path, "CLASS");

      if (g_strcmp0 (class, "DIMENSION_SCALE") != 0)
        continue;

      PltDimension *dimension = g_new0 (PltDimension, 1);
      dimension->name = g_strdup (*name);
      dimension->length = plt_hdf5_inspect (hdf5, path, NULL).shape[0];
      dimension->path = g_steal_pointer (&path);
      g_hash_table_insert (dimensions, GSIZE_TO_POINTER (plt_hdf5_address (hdf5, dimension->path)),
                           dimension);
    }
}

GHashTable *
plt_dimensions_list (PltHdf5 *hdf5, const char *group)
{
  GHashTable *dimensions = g_hash_table_new_full (NULL, NULL, NULL, free_dimension);

  add_dimensions (dimensions, hdf5, "");
  if (group[0] != '\0')
    add_dimensions (dimensions, hdf5, group);
  return dimensions;
}

bool
plt_dimensions_of_array (GHashTable *dimensions, PltHdf5 *hdf5, const char *path,
                         PltDimension *axes[PLT_HDF5_MAX_DIMENSIONS])
{
  size_t addresses[PLT_HDF5_MAX_DIMENSIONS];
  bool names_any = false;

  plt_hdf5_find_scales (hdf5, path, addresses);
  for (size_t axis = 0; axis < PLT_HDF5_MAX_DIMENSIONS; axis++)
    {
      axes[axis] = addresses[axis] != 0
                       ? g_hash_table_lookup (dimensions, GSIZE_TO_POINTER (addresses[axis]))
                       : NULL;
      names_any |= axes[axis] != NULL;
    }
  return names_any;
}

/* Dates are counted as "days since 2020-01-01 00:00:00". Returns: (transfer full): the start, or
 * NULL if @units are not of that form. */
static GDateTime *
parse_epoch (const char *units, double *seconds_per_unit)
{
  static const struct
  {
    const char *start;
    double seconds;
  } known[] = {
    { "days since ", 86400 },        { "hours since ", 3600 },
    { "minutes since ", 60 },        { "seconds since ", 1 },
    { "milliseconds since ", 1e-3 }, { "microseconds since ", 1e-6 },
    { "nanoseconds since ", 1e-9 },
  };
  g_autoptr (GTimeZone) utc = g_time_zone_new_utc ();

  for (size_t i = 0; units != NULL && i < G_N_ELEMENTS (known); i++)
    if (g_str_has_prefix (units, known[i].start))
      {
        const char *date = units + strlen (known[i].start);
        g_autofree char *time = g_strconcat (date, strchr (date, ':') ? "" : " 00:00:00", NULL);

        *seconds_per_unit = known[i].seconds;
        return g_date_time_new_from_iso8601 (time, utc);
      }
  return NULL;
}

/* Returns: (transfer full): @value as a date if there is an @epoch, and otherwise as a number. */
static char *
format_value (double value, GDateTime *epoch, double seconds_per_unit, const char *format)
{
  g_autoptr (GDateTime) date = epoch != NULL && fabs (value * seconds_per_unit) < MAX_SECONDS
                                   ? g_date_time_add_seconds (epoch, value * seconds_per_unit)
                                   : NULL;
  char text[G_ASCII_DTOSTR_BUF_SIZE];

  if (date == NULL)
    return g_strdup (g_ascii_formatd (text, sizeof text, format, value));

  const bool is_midnight = g_date_time_get_hour (date) + g_date_time_get_minute (date) == 0
                           && g_date_time_get_seconds (date) == 0;
  return g_date_time_format (date, is_midnight ? "%F" : "%F %T");
}

static void
read_numbers (PltDimension *dimension, PltHdf5 *hdf5, bool fits_floats)
{
  g_autofree double *values = plt_hdf5_read_numbers (hdf5, dimension->path, NULL, NULL, NULL);
  g_autofree char *units = plt_hdf5_find_text (hdf5, dimension->path, "units");
  g_autoptr (GHashTable) seen = g_hash_table_new (g_str_hash, g_str_equal);
  double seconds_per_unit = 0;
  g_autoptr (GDateTime) epoch = parse_epoch (units, &seconds_per_unit);
  bool are_indices = epoch == NULL;

  if (values == NULL)
    return;

  GStrv texts = g_new0 (char *, dimension->length + 1);
  for (size_t i = 0; i < dimension->length; i++)
    {
      const bool is_whole = values[i] == floor (values[i]) && fabs (values[i]) <= MAX_INDEX;
      const char *format = is_whole ? "%.0f" : fits_floats ? "%.7g" : "%.12g";

      texts[i] = format_value (values[i], epoch, seconds_per_unit, format);
      are_indices = are_indices && is_whole && g_hash_table_add (seen, texts[i]);
    }
  *(are_indices ? &dimension->indices : &dimension->labels) = texts;
}

/* Words may be saved as a matrix of single characters, with a row for each. */
static void
read_words (PltDimension *dimension, PltHdf5 *hdf5, size_t n_values)
{
  g_auto (GStrv) parts = plt_hdf5_read_texts (hdf5, dimension->path, NULL, NULL);
  const size_t width = n_values / dimension->length;

  if (parts == NULL)
    return;
  dimension->labels = g_new0 (char *, dimension->length + 1);
  for (size_t i = 0; i < dimension->length; i++)
    {
      GString *word = g_string_new (NULL);

      for (size_t j = 0; j < width; j++)
        g_string_append (word, parts[i * width + j]);
      dimension->labels[i] = g_string_free (word, false);
    }
}

void
plt_dimension_read_coordinate (PltDimension *dimension, PltHdf5 *hdf5)
{
  if (dimension->has_read_coordinate)
    return;
  dimension->has_read_coordinate = true;

  const PltHdf5Item item = plt_hdf5_inspect (hdf5, dimension->path, NULL);
  g_autofree char *title = plt_hdf5_find_text (hdf5, dimension->path, "NAME");

  if (dimension->length == 0 || (title != NULL && g_str_has_prefix (title, NO_COORDINATE)))
    return;
  if (item.type == PLT_HDF5_NUMBERS && item.n_dimensions == 1)
    read_numbers (dimension, hdf5, item.fits_floats);
  else if (item.type == PLT_HDF5_TEXTS && item.n_dimensions <= 2)
    read_words (dimension, hdf5, item.n_values);
}
