#include "io/formats/table.h"

#include "io/bytes/file.h"
#include "io/chains/reader.h"

#define START_BYTES 256

/* X (NAME) stands for plt_NAME_format. Among those that yield what is wanted, the first that
 * matches wins, so a format comes before any whose tests it would pass too. */
/* clang-format off */
#define FOR_EACH_FORMAT(X) \
  X (workbook) \
  X (lerobot) \
  X (parquet) \
  X (feather) \
  X (tenx_folder) \
  X (mtx) \
  X (npy) \
  X (scipy_sparse) \
  X (npz) \
  X (mat) \
  X (root) \
  X (h5ad) \
  X (tenx_h5) \
  X (emcee) \
  X (bilby) \
  X (netcdf) \
  X (hdf5_chains) \
  X (safetensors) \
  X (aquila_network_file) \
  X (aquila_training) \
  X (coda_index) \
  X (cmdstan) \
  X (cosmosis) \
  X (dead_birth) \
  X (beast) \
  X (mrbayes) \
  X (getdist) \
  X (coda)
/* clang-format on */

#define DECLARE(name) extern const PltFormat plt_##name##_format;
#define ADDRESS(name) &plt_##name##_format,

FOR_EACH_FORMAT (DECLARE)

static const PltFormat *const formats[] = { FOR_EACH_FORMAT (ADDRESS) (&plt_table_format), NULL };

/* A file that is being looked up. Its start and its HDF5 are each read once, when first needed. */
typedef struct
{
  const char *path;
  const PltReading *reading;
  bool has_tried_start, has_tried_hdf5;
  GBytes *start; /* NULL if it cannot be read. */
  PltHdf5 *hdf5; /* NULL if it cannot be opened. */
} Probe;

static void
clear_probe (Probe *probe)
{
  g_clear_pointer (&probe->start, g_bytes_unref);
  g_clear_pointer (&probe->hdf5, plt_hdf5_close);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Probe, clear_probe)

static bool
matches_pattern (const char *pattern, const char *bytes, size_t n_bytes)
{
  g_autoptr (GRegex) regex = g_regex_new (pattern, G_REGEX_RAW | G_REGEX_DOTALL, 0, NULL);

  return n_bytes > 0 && g_regex_match_full (regex, bytes, (gssize) n_bytes, 0, 0, NULL, NULL);
}

static bool
has_start (Probe *probe, const char *pattern)
{
  if (!probe->has_tried_start)
    probe->start = plt_file_load_part (probe->path, 0, START_BYTES, NULL, NULL);
  probe->has_tried_start = true;
  return probe->start != NULL
         && matches_pattern (pattern, g_bytes_get_data (probe->start, NULL),
                             g_bytes_get_size (probe->start));
}

static bool
passes_own_tests (Probe *probe, const PltFormat *format)
{
  if (format->matches_file != NULL && !format->matches_file (probe->path, probe->reading))
    return false;
  if (format->matches_hdf5 == NULL)
    return true;
  if (!probe->has_tried_hdf5)
    probe->hdf5 = plt_hdf5_open (probe->path, probe->reading->cancellable, NULL);
  probe->has_tried_hdf5 = true;
  return probe->hdf5 != NULL && format->matches_hdf5 (probe->hdf5);
}

/* Picks the formats whose own tests are worth trying. */
typedef bool (*Filter) (Probe *probe, const PltFormat *format);

static bool
by_content (Probe *probe, const PltFormat *format)
{
  return format->start != NULL ? has_start (probe, format->start) : format->matches_file != NULL;
}

static bool
by_extension (Probe *probe, const PltFormat *format)
{
  if (format->extensions == NULL)
    return false;

  g_autofree char *pattern =
      g_strdup_printf ("(?i)\\.(%s)(\\.(gz|bz2|xz|zst))?$", format->extensions);
  return matches_pattern (pattern, probe->path, strlen (probe->path));
}

static const PltFormat *
find_first (Probe *probe, PltYield yield, Filter filter)
{
  for (const PltFormat *const *format = formats; *format != NULL; format++)
    if (((*format)->yields & yield) && filter (probe, *format) && passes_own_tests (probe, *format))
      return *format;
  return NULL;
}

/* An extension counts after the content, so that a damaged file is refused by the reader that it
 * was meant for. Chains are known by their content alone. */
static const PltFormat *
find_format (Probe *probe, PltYield yield)
{
  const PltFormat *format = find_first (probe, yield, by_content);

  if (format == NULL && yield != PLT_YIELDS_CHAINS)
    format = find_first (probe, yield, by_extension);
  return format ?: &plt_table_format;
}

const PltFormat *const *
plt_formats (void)
{
  return formats;
}

const PltFormat *
plt_format_find (const char *path, PltYield yield, const PltReading *reading, PltHdf5 **hdf5)
{
  g_auto (Probe) probe = { .path = path, .reading = reading };
  const PltFormat *format = find_format (&probe, yield);

  if (hdf5 != NULL)
    *hdf5 = g_steal_pointer (&probe.hdf5);
  return format;
}

const PltFormat *
plt_format_find_for_table (const PltChainFile *file)
{
  for (const PltFormat *const *format = formats; *format != NULL; format++)
    if ((*format)->matches_table != NULL && (*format)->matches_table (file))
      return *format;
  return &plt_table_format;
}

PltParams *
plt_format_table_params (const char *path, const PltParams *params)
{
  PltParams *adjusted = plt_params_copy (params);

  for (const PltFormat *const *format = formats; *format != NULL; format++)
    if ((*format)->adjust_table_params != NULL)
      (*format)->adjust_table_params (path, adjusted);
  return adjusted;
}

static PltParams *
default_params (void)
{
  return plt_params_new_from_tables (NULL, (const PltParam *const[]){ plt_table_params, NULL },
                                     NULL);
}

bool
plt_array_recognises (const char *path)
{
  g_autoptr (PltParams) defaults = default_params ();
  const PltReading reading = { .params = defaults };
  g_auto (Probe) probe = { .path = path, .reading = &reading, .has_tried_hdf5 = true };

  return !find_format (&probe, PLT_YIELDS_MATRIX)->is_table;
}

static bool
is_samplers_table (const char *path, const PltReading *defaults)
{
  g_autoptr (PltParams) params = plt_format_table_params (path, defaults->params);
  const PltReading reading = { .params = params, .notices = defaults->notices };
  g_autoptr (PltTable) table = plt_table_load (path, PLT_TABLE_HEAD, &reading, NULL);
  const PltChainFile file = { .reading = &reading, .path = path, .table = table };

  return table != NULL && !plt_format_find_for_table (&file)->is_general;
}

bool
plt_file_suggests (const char *path, PltYield yield)
{
  g_autoptr (GPtrArray) notices = g_ptr_array_new_with_free_func (g_free);
  g_autoptr (PltParams) defaults = default_params ();
  const PltReading reading = { .params = defaults, .notices = notices };
  const PltFormat *format = plt_format_find (path, yield, &reading, NULL);

  if (format->is_table && format->is_general && yield == PLT_YIELDS_CHAINS)
    return is_samplers_table (path, &reading);
  return !format->is_general || (format->suggests & yield);
}
