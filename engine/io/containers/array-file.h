/* A file of named arrays: NumPy's .npz or MATLAB's .mat. An array is handed out as a stream of an
 * .npy file, so that a job has one reader for them all. No error here names the file. */
#pragma once

#include "io/bytes/reading.h"
#include "io/containers/array-stream.h"

#define PLT_NPZ_START "(?i)^PK\3\4.{26}[^/]+\\.npy"
#define PLT_MAT_START "^MATLAB [57]\\.[03] MAT-file"

/* Only arrays of real numbers, with more than one, are listed. */
typedef struct
{
  char *name; /* A field of a struct is "data.X". */
  size_t n_dimensions, shape[PLT_NPY_MAX_DIMENSIONS];
  bool is_sparse;
  size_t n_cells; /* If it is a cell array of matrices; the shape is then the first one's. */
  bool have_cells_other_heights, have_cells_other_widths;
  void *handle; /* The format's own. */
} PltNamedArray;

void plt_named_array_add_cell (PltNamedArray *array, size_t n_rows, size_t n_columns);
double plt_named_array_count_values (const PltNamedArray *array);

/* Whether it has only one axis longer than 1, as MATLAB's vectors do. */
bool plt_named_array_is_vector (const PltNamedArray *array);

/* MATLAB's users put steps and draws along either side of a matrix. It is the side in which cells
 * differ, or else the longer one. Returns: whether that is the second. */
bool plt_named_array_runs_across (const PltNamedArray *array);

/* Returns: the name of a struct's field without the struct's. */
const char *plt_named_array_field (const PltNamedArray *array);

/* Whether it is named as samplers name the density of their draws: lp, log_prob, lnlike. */
bool plt_named_array_is_log_density (const PltNamedArray *array);

/* A sparse array has the last three, as SciPy's CSC layout does. */
typedef enum
{
  PLT_PART_DENSE,
  PLT_PART_DATA,
  PLT_PART_INDICES,
  PLT_PART_INDPTR,
} PltArrayPart;

typedef struct PltArrayFile PltArrayFile;
struct PltArrayFile
{
  const char *path; /* Borrowed, as is the reading. */
  const PltReading *reading;
  size_t n_bytes;
  GArray *arrays; /* Of PltNamedArray. */
  bool is_matlab;

  /* Each returns: (transfer full): what must be closed before the file, or NULL. The second is
   * NULL for a format that has neither sparse arrays nor a quicker way to read in pieces. */
  PltStream *(*open_dense) (PltArrayFile *file, const PltNamedArray *array, size_t cell,
                            GError **error);
  PltNumbers *(*open_numbers) (PltArrayFile *file, const PltNamedArray *array, PltArrayPart part,
                               GError **error);
  void *state;
  GDestroyNotify free_state;
};

/* A format's function adds the arrays to a new file, and sets the fields after them. */
bool plt_npz_list (PltArrayFile *file, GError **error);
bool plt_mat_list (PltArrayFile *file, GError **error);
bool plt_mat_hdf5_list (PltArrayFile *file, GError **error);

/* Returns: false. */
bool plt_mat_refuse_damaged (GError **error);

/* Refuses an array of at least @n_bytes if that far exceeds the file, as HDF5 allows. */
bool plt_array_file_check_size (const PltArrayFile *file, double n_bytes, GError **error);

/* As plt_array_file_check_size(), for an array that must also fit the memory. */
bool plt_array_file_require_room (const PltArrayFile *file, double n_bytes, GError **error);

typedef struct
{
  char kind; /* As in PltNpy. */
  size_t n_bytes;
} PltItemType;

#define PLT_DOUBLES ((PltItemType){ 'f', sizeof (double) })

/* Takes @values, whose first index runs fastest. Returns: (transfer full): them as an .npy file. */
PltStream *plt_stream_of_columns (PltItemType type, size_t n_dimensions, const size_t *shape,
                                  GBytes *values);
