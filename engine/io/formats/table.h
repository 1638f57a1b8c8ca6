/* The one table of formats, and the ways to look a file up in it. Any thread. */
#pragma once

#include "io/format.h"

/* What a file is taken for if it is of no other format. */
extern const PltFormat plt_table_format;

/* Returns: every format in the order in which they are tried, then NULL. */
const PltFormat *const *plt_formats (void);

/* Returns: the format of the file at @path, among those that give @yield; else plt_table_format.
 * If the file was opened as HDF5 to tell, *@hdf5 gets it (transfer full). @hdf5 may be NULL. */
const PltFormat *plt_format_find (const char *path, PltYield yield, const PltReading *reading,
                                  PltHdf5 **hdf5);

/* Whether the file is a matrix in some format other than a table, so that plt_array_load() reads
 * it. It does not open an HDF5 file, which is slow if the file is compressed. */
bool plt_array_recognises (const char *path);

/* Returns: the format of a file of chains whose table is loaded; else plt_table_format. */
const PltFormat *plt_format_find_for_table (const PltChainFile *file);

/* Returns: (transfer full): @params, as the formats adjust them for the table of chains at @path.
 */
PltParams *plt_format_table_params (const char *path, const PltParams *params);

/* Whether the file, read with the default parameters, is of a format that is used for @yield alone.
 * It looks at the start of the file only. */
bool plt_file_suggests (const char *path, PltYield yield);
