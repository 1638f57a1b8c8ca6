/* Builds an HDF5 file in memory. The same calls give the same bytes. @name and @attribute are as in
 * hdf5.h. A failure is kept for plt_hdf5_writer_finish(). Any thread. */
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef struct PltHdf5Writer PltHdf5Writer;

PltHdf5Writer *plt_hdf5_writer_new (void);

void plt_hdf5_write_group (PltHdf5Writer *writer, const char *name);

/* A matrix of doubles; or, with no @n_columns, a list. */
void plt_hdf5_write_numbers (PltHdf5Writer *writer, const char *name, const double *values,
                             size_t n_rows, size_t n_columns);

/* A list of 32-bit integers, which @values must all be. */
void plt_hdf5_write_integers (PltHdf5Writer *writer, const char *name, const double *values,
                              size_t n);

/* A list of UTF-8 strings. */
void plt_hdf5_write_texts (PltHdf5Writer *writer, const char *name, const char *attribute,
                           const char *const *texts, size_t n);

/* Attributes of one value. A truth is stored as h5py stores one. */
void plt_hdf5_write_text (PltHdf5Writer *writer, const char *name, const char *attribute,
                          const char *text);
void plt_hdf5_write_truth (PltHdf5Writer *writer, const char *name, const char *attribute,
                           bool truth);

/* Frees @writer. Returns: (transfer full): the file's bytes, or NULL if any call failed. */
GBytes *plt_hdf5_writer_finish (PltHdf5Writer *writer);
