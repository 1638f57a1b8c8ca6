/* A format of file: how to recognise it, what it yields, and its readers. The file that reads a
 * format defines its PltFormat, and formats/table.c lists them all. */
#pragma once

#include "base/matrix.h"
#include "io/containers/hdf5.h"
#include "io/table/table.h"

#define PLT_FORMAT_MAX_OPTIONS 4

typedef struct PltArray PltArray;
typedef struct PltArrayLoad PltArrayLoad;       /* matrix/reader.h */
typedef struct PltChainFile PltChainFile;       /* chains/reader.h */
typedef struct PltSequenceFile PltSequenceFile; /* sequences/reader.h */

typedef enum
{
  PLT_YIELDS_MATRIX = 1 << 0,
  PLT_YIELDS_CHAINS = 1 << 1,
  PLT_YIELDS_SEQUENCES = 1 << 2,
  PLT_YIELDS_NETWORK = 1 << 3, /* Only recognised here; engine/mtrnn reads it. */
} PltYield;

typedef struct
{
  const char *name; /* Untranslated. */
  uint32_t yields;  /* Of PltYield. */
  bool is_general;  /* Such a file may be meant for any job, so it suggests none. */

  uint32_t suggests; /* Of PltYield: what a general format suggests all the same. */

  /* plt_table_load() reads it. It has no reader of a matrix, since the job says which of a table's
   * columns are labels. */
  bool is_table;

  /* The keys of the parameters that steer its readers, besides those of plt_table_params. */
  const char *options[PLT_FORMAT_MAX_OPTIONS];

  /* A file must pass each test that is set. A test looks for its own format only: the order of the
   * table settles ties. */
  const char *start;      /* A regular expression for the first bytes, once decompressed. */
  const char *extensions; /* "h5|h5ad". They stand in for @start, as formats/table.c says. */
  bool (*matches_file) (const char *path, const PltReading *reading);
  bool (*matches_hdf5) (PltHdf5 *hdf5);

  /* For a sampler's table, which is tried only once the file has been loaded as a table. Of @file,
   * only the path, the reading, the table and the CODA index are set. */
  bool (*matches_table) (const PltChainFile *file);

  /* Changes @params where the reader of tables would misjudge the file at @path. It is called for
   * every table of chains, before its format is known. May be NULL. */
  void (*adjust_table_params) (const char *path, PltParams *params);

  /* A format has at most one of these two. Each returns: (transfer full): the matrix; or NULL, with
   * an error that does not name the file. */
  PltArray *(*read_matrix) (const PltArrayLoad *load, GError **error);
  PltArray *(*read_hdf5_matrix) (const PltArrayLoad *load, PltHdf5 *hdf5, GError **error);

  bool has_samples_in_rows; /* So NMF transposes its matrix by default. */

  /* Returns: (transfer full): the steps; or NULL, with an error that names the file. */
  PltMatrix *(*read_sequences) (const PltSequenceFile *file, GError **error);

  /* Adds the file's chains to file->chains. An error names the file. */
  bool (*read_chains) (PltChainFile *file, GError **error);
  double usual_burn_in; /* The fraction of each chain that the format's users drop. */
  bool is_ensemble;     /* Its chains are walkers. */
  bool names_weights;   /* A column called "weight" cannot be a variable. */
  bool is_index;        /* It has no draws and no reader, but says where they lie in other files. */
} PltFormat;
