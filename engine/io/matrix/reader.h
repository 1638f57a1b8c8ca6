/* What the readers of matrices share. No error here names the file. */
#pragma once

#include "io/containers/array-stream.h"
#include "io/format.h"
#include "io/matrix/array.h"
#include "team.h"

struct PltArrayLoad
{
  const char *path;
  const char *name;  /* For notices. */
  const char *layer; /* Or NULL. */
  const PltReading *reading;
  PltArrayWish wish;
};

PltArray *plt_mtx_load (const PltArrayLoad *load, GError **error);

/* For an .npy, .npz or .mat file. */
PltArray *plt_array_read_matrix (const PltArrayLoad *load, GError **error);

/* Returns: the rows that this process keeps: all, unless there are enough for each to have some. */
PltShare plt_array_own_rows (const PltArrayLoad *load, size_t n_all_rows);

/* SciPy's layouts, whose parts AnnData and 10x Genomics name as it does. */
typedef enum
{
  PLT_SPARSE_CSR, /* "data", "indices", "indptr" */
  PLT_SPARSE_CSC, /* "data", "indices", "indptr" */
  PLT_SPARSE_COO, /* "data", "row", "col" */
} PltSparseLayout;

typedef struct
{
  PltSparseLayout layout;
  const double *shape;
  size_t n_dimensions;
  PltNumbers *(*open_part) (const void *source, const char *name, GError **error);
  const void *source;
} PltSparseFile;

/* Each returns: (transfer full): the matrix without labels, or NULL. The parts of the last are the
 * datasets of @group, and its shape is its @shape_attribute, or without one the dataset "shape". */
PltArray *plt_dense_read (const PltArrayLoad *load, PltNumbers *numbers, GError **error);
PltArray *plt_sparse_read (const PltArrayLoad *load, const PltSparseFile *file, GError **error);
PltArray *plt_sparse_read_hdf5 (const PltArrayLoad *load, PltHdf5 *file, const char *group,
                                PltSparseLayout layout, const char *shape_attribute,
                                GError **error);

/* Returns: the one of @layers that the user named, or else @usual, or else the only one; or NULL,
 * with an error that lists them. @usual may be NULL. */
const char *plt_choose_layer (const PltArrayLoad *load, const char *const *layers,
                              const char *usual, GError **error);

/* Returns: (transfer full): the strings of the dataset @name, which must number @n_labels; or NULL.
 */
GStrv plt_read_hdf5_labels (PltHdf5 *file, const char *name, size_t n_labels, GError **error);
