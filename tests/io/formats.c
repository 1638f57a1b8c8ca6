/* The table of formats: which row takes a file, and which job the file suggests. */
#include "io/formats/load.h"
#include "io/reading.h"

#define NPY "\x93NUMPY\1"
#define MTX "%%MatrixMarket matrix array real general\n1 1\n1\n"
#define STAN "# stan_version_major = 2\nlp__,x\n1,2\n"

static const struct
{
  const char *file, *contents;
  PltYield yield;
  const char *format; /* Before any table is loaded. */
  bool suggests;
} files[] = {
  { "counts.npy", MTX, PLT_YIELDS_MATRIX, "Matrix Market", true },
  { "damaged.H5AD.gz", "x", PLT_YIELDS_MATRIX, "10x Genomics HDF5", true },
  { "counts.dat", NPY, PLT_YIELDS_MATRIX, "NumPy array", false },
  { "counts.csv", "a,b\n1,2\n", PLT_YIELDS_MATRIX, "CSV", false },
  { "draws.dat", NPY, PLT_YIELDS_CHAINS, "NumPy array", false },
  { "draws.npy", "a,b\n1,2\n", PLT_YIELDS_CHAINS, "CSV", false },
  { "roots.csv", "root,b\n1,2\n", PLT_YIELDS_CHAINS, "CSV", false },
  { "damaged.nc", PLT_HDF5_MAGIC, PLT_YIELDS_CHAINS, "ArviZ NetCDF", false },
  { "output.csv", STAN, PLT_YIELDS_CHAINS, "CSV", true },
  { "index.txt", "mu 1 10\ntau 11 20\n", PLT_YIELDS_CHAINS, "CODA", true },
  { "steps.NPY", "x", PLT_YIELDS_SEQUENCES, "NumPy array", false },
  { "steps.txt", "[ARCHITECTURE]\n", PLT_YIELDS_SEQUENCES, "Aquila training file", true },
  { "steps.txt", "[ARCHITECTURE]\n", PLT_YIELDS_NETWORK, "CSV", false },
  { "net.txt", "[SETTINGS]\n", PLT_YIELDS_NETWORK, "Aquila network", true },
};

START_TEST (a_file_finds_its_format)
{
  const char *path = plt_test_write (files[_i].file, files[_i].contents);
  g_auto (PltReading) reading = plt_test_reading (NULL, NULL, NULL);

  ck_assert_str_eq (plt_format_find (path, files[_i].yield, &reading, NULL)->name,
                    files[_i].format);
  ck_assert (plt_file_suggests (path, files[_i].yield) == files[_i].suggests);
}
END_TEST

static bool
is_reading_param (const char *key)
{
  for (const PltKind *const *kind = plt_kinds (); *kind != NULL; kind++)
    {
      g_autoptr (PltParams) params = plt_params_new (*kind);
      const PltParam *param = plt_params_find (params, key);

      if (param != NULL)
        return param->group == PLT_GROUP_READING;
    }
  return false;
}

START_TEST (every_format_has_its_readers_and_options)
{
  for (const PltFormat *const *row = plt_formats (); *row != NULL; row++)
    {
      const PltFormat *format = *row;
      const bool reads_matrix =
          format->read_matrix != NULL || format->read_hdf5_matrix != NULL || format->is_table;
      const bool reads_chains = format->read_chains != NULL || format->is_index;
      const uint32_t read = (reads_matrix ? PLT_YIELDS_MATRIX : 0)
                            | (reads_chains ? PLT_YIELDS_CHAINS : 0)
                            | (format->read_sequences != NULL ? PLT_YIELDS_SEQUENCES : 0);

      ck_assert_msg (format->yields == (read ?: PLT_YIELDS_NETWORK), "%s", format->name);
      for (size_t i = 0; i < PLT_FORMAT_MAX_OPTIONS && format->options[i] != NULL; i++)
        ck_assert_msg (is_reading_param (format->options[i]), "%s", format->options[i]);
    }
}
END_TEST

void
plt_test_register (void)
{
  plt_test_add (a_file_finds_its_format, G_N_ELEMENTS (files));
  plt_test_add (every_format_has_its_readers_and_options, 1);
}
