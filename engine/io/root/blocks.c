#include "io/root/blocks.h"

#include "io/bytes/reading.h"

#include <glib/gi18n.h>
#include <libdeflate.h>
#include <lz4.h>
#include <lzma.h>
#include <xxhash.h>
#include <zstd.h>

#define HEADER_BYTES 9 /* Two letters, a method, the stored size and the full size. */
#define LZ4_CHECKSUM_BYTES 8
#define XZ_MEMORY_BYTES ((uint64_t) 256 << 20) /* Its strongest preset needs 65 MiB. */

typedef bool (*Unpack) (const uint8_t *in, size_t n_in, uint8_t *out, size_t n_out);

static bool
unpack_zlib (const uint8_t *in, size_t n_in, uint8_t *out, size_t n_out)
{
  struct libdeflate_decompressor *inflater = libdeflate_alloc_decompressor ();
  const bool done =
      inflater != NULL
      && libdeflate_zlib_decompress (inflater, in, n_in, out, n_out, NULL) == LIBDEFLATE_SUCCESS;

  libdeflate_free_decompressor (inflater);
  return done;
}

static bool
unpack_xz (const uint8_t *in, size_t n_in, uint8_t *out, size_t n_out)
{
  uint64_t memory = XZ_MEMORY_BYTES;
  size_t n_read = 0, n_written = 0;

  return lzma_stream_buffer_decode (&memory, 0, NULL, in, &n_read, n_in, out, &n_written, n_out)
             == LZMA_OK
         && n_written == n_out;
}

static bool
unpack_zstd (const uint8_t *in, size_t n_in, uint8_t *out, size_t n_out)
{
  return ZSTD_decompress (out, n_out, in, n_in) == n_out;
}

static bool
unpack_lz4 (const uint8_t *in, size_t n_in, uint8_t *out, size_t n_out)
{
  if (n_in < LZ4_CHECKSUM_BYTES)
    return false;

  const char *block = (const char *) in + LZ4_CHECKSUM_BYTES;
  const size_t block_bytes = n_in - LZ4_CHECKSUM_BYTES;

  return XXH64 (block, block_bytes, 0) == plt_root_unsigned_at (in, LZ4_CHECKSUM_BYTES)
         && LZ4_decompress_safe (block, (char *) out, block_bytes, n_out) == (int) n_out;
}

static Unpack
find_algorithm (const uint8_t *letters, GError **error)
{
  static const struct
  {
    const char *letters;
    Unpack unpack;
  } algorithms[] = {
    { "ZL", unpack_zlib },
    { "XZ", unpack_xz },
    { "ZS", unpack_zstd },
    { "L4", unpack_lz4 },
  };

  for (size_t i = 0; i < G_N_ELEMENTS (algorithms); i++)
    if (memcmp (letters, algorithms[i].letters, 2) == 0)
      return algorithms[i].unpack;

  if (g_ascii_isalnum (letters[0]) && g_ascii_isalnum (letters[1]))
    plt_refuse_input (error,
                      _ ("the compression “%.2s” is not one that Plateau reads. Write the file "
                         "again with zlib, LZMA, LZ4 or Zstandard: hadd -f505 new.root old.root"),
                      (const char *) letters);
  else
    plt_root_refuse_damaged (error);
  return NULL;
}

/* The only little-endian numbers in a ROOT file. */
static size_t
size_at (const uint8_t *bytes)
{
  return bytes[0] | bytes[1] << 8 | bytes[2] << 16;
}

bool
plt_root_unpack (PltRootCursor stored, uint8_t *bytes, size_t n_bytes, GError **error)
{
  for (size_t n_done = 0; n_done < n_bytes;)
    {
      const uint8_t *header = plt_root_take (&stored, HEADER_BYTES);

      if (header == NULL)
        return plt_root_refuse_damaged (error);

      const Unpack unpack = find_algorithm (header, error);
      const size_t n_in = size_at (header + 3), n_out = size_at (header + 6);
      const uint8_t *in = plt_root_take (&stored, n_in);

      if (unpack == NULL)
        return false;
      if (in == NULL || n_out > n_bytes - n_done || !unpack (in, n_in, bytes + n_done, n_out))
        return plt_root_refuse_damaged (error);
      n_done += n_out;
    }
  return true;
}

bool
plt_root_refuse_damaged (GError **error)
{
  return plt_refuse_input (error, _ ("the ROOT file is damaged. Copy it again from where it was "
                                     "written."));
}
