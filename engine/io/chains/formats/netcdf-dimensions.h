/* The named dimensions of a NetCDF group, and the names that their coordinates give to the elements
 * of an array. */
#pragma once

#include "io/containers/hdf5.h"

typedef struct
{
  char *name, *path;
  size_t length;

  /* For each place along it. NULL stands for counting from 0. */
  GStrv indices; /* Whole numbers that all differ. */
  GStrv labels;  /* Any other coordinate: words, fractions or dates. */
  bool has_read_coordinate;
} PltDimension;

/* Returns: (transfer full): the PltDimension of @group and of the file's root, by their
 * plt_hdf5_address(). @group is "" for the root. */
GHashTable *plt_dimensions_list (PltHdf5 *hdf5, const char *group);

/* Fills in the dimension of each axis of the array at @path, or NULL where the file names none.
 * Returns: whether it names any. */
bool plt_dimensions_of_array (GHashTable *dimensions, PltHdf5 *hdf5, const char *path,
                              PltDimension *axes[PLT_HDF5_MAX_DIMENSIONS]);

/* Sets its indices or its labels, if it has a coordinate that can be read. */
void plt_dimension_read_coordinate (PltDimension *dimension, PltHdf5 *hdf5);
