/* What the reader and the writer of HDF5 share. */
#pragma once

#include <glib.h>
#include <hdf5.h>

/* Any identifier of the library. */
typedef hid_t Handle;
G_DEFINE_AUTO_CLEANUP_FREE_FUNC (Handle, H5Idec_ref, H5I_INVALID_HID)

/* Most builds of the library allow one thread at a time. Declare the result before any handle, so
 * that it is released after them. */
GRecMutexLocker *plt_hdf5_enter_library (void);
