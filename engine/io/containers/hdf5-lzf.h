/* Reads the chunks that h5py has compressed with LZF. Debian's plugin for them does not load, since
 * it is not linked to liblzf. */
#pragma once

/* Call it inside the library's lock. It may be called again. */
void plt_hdf5_register_lzf (void);
