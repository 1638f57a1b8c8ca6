/* The formats behind plt_array_load(), and what they share. No error here names the file. */
#pragma once

#include "io/array.h"
#include "io/hdf5.h"
#include "io/npy.h"

typedef struct
{
  const char *path;
  const char *name;  /* For notices. */
  const char *layer; /* Or NULL. */
  const PltReading *reading;
} PltArrayLoad;

PltArray *plt_mtx_load (const PltArrayLoad *load, GError **error);
PltArray *plt_npz_load (const PltArrayLoad *load, GError **error);
PltArray *plt_h5ad_read (const PltArrayLoad *load, PltHdf5 *file, GError **error);

/* Takes a folder or a Matrix Market file, and adds the labels that lie beside the matrix. */
PltArray *plt_tenx_load (const PltArrayLoad *load, GError **error);
PltArray *plt_tenx_h5_read (const PltArrayLoad *load, PltHdf5 *file, GError **error);

/* The rows are labelled with symbols. Where several share one, this adds each one's identifier, as
 * in "TBCE (ENSG00000284770)". */
void plt_tenx_name_features (PltArray *array, const char *const *identifiers);

bool plt_check_two_dimensions (size_t n_dimensions, const size_t *shape, GError **error);
PltArray *plt_array_from_npy (const PltNpy *npy, GError **error);

/* Returns: the one of @layers that the user named, or else @usual, or else the only one; or NULL,
 * with an error that lists them. @usual may be NULL. */
const char *plt_choose_layer (const PltArrayLoad *load, const char *const *layers,
                              const char *usual, GError **error);

/* Returns: (transfer full): the strings of the dataset @name, which must number @n_labels; or NULL.
 */
GStrv plt_read_hdf5_labels (PltHdf5 *file, const char *name, size_t n_labels, GError **error);
