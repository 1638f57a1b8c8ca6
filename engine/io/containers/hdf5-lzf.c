#include "io/containers/hdf5-lzf.h"

#include <errno.h>
#include <glib.h>
#include <hdf5.h>
#include <lzf.h>
#include <stdbool.h>

#define FILTER_ID 32000
#define CHUNK_BYTES_SETTING 2 /* After two version numbers. */

/* Returns: the bytes now in *@buffer, or 0 for a failure. */
static size_t
decompress (unsigned flags, size_t n_settings, const unsigned settings[], size_t n_bytes,
            size_t *capacity, void **buffer)
{
  /* The size is not stated for text of varying length, so the room may have to grow. */
  size_t room = MAX (n_settings > CHUNK_BYTES_SETTING ? settings[CHUNK_BYTES_SETTING] : 0, n_bytes);

  for (errno = E2BIG; errno == E2BIG && flags & H5Z_FLAG_REVERSE && room > 0 && room <= G_MAXUINT;
       room *= 2)
    {
      void *chunk = H5allocate_memory (room, false);

      if (chunk == NULL)
        break;

      const size_t length = lzf_decompress (*buffer, (unsigned) n_bytes, chunk, (unsigned) room);
      if (length > 0)
        {
          H5free_memory (*buffer);
          *buffer = chunk;
          *capacity = room;
          return length;
        }

      const int reason = errno;
      H5free_memory (chunk);
      errno = reason;
    }
  return 0;
}

void
plt_hdf5_register_lzf (void)
{
  H5Zregister (&(H5Z_class2_t){ .version = H5Z_CLASS_T_VERS,
                                .id = FILTER_ID,
                                .decoder_present = true,
                                .name = "lzf",
                                .filter = decompress });
}
