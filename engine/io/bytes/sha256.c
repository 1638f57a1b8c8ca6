#include "io/bytes/sha256.h"

#include <nettle/base16.h>

#define BLOCK_BYTES (256 << 10)

char *
plt_sha256_finish (struct sha256_ctx *hash)
{
  uint8_t digest[SHA256_DIGEST_SIZE];
  char *text = g_malloc0 (BASE16_ENCODE_LENGTH (sizeof digest) + 1);

  sha256_digest (hash, sizeof digest, digest);
  base16_encode_update (text, sizeof digest, digest);
  return text;
}

/* A run waits for this. Nettle uses the processor's SHA instructions, which GChecksum does not. */
char *
plt_file_sha256 (const char *path, int64_t *n_bytes, GCancellable *cancellable)
{
  /* Reading a pipe would take its bytes away from the run. */
  if (!g_file_test (path, G_FILE_TEST_IS_REGULAR))
    return NULL;

  g_autoptr (GFile) file = g_file_new_for_path (path);
  g_autoptr (GFileInputStream) stream = g_file_read (file, cancellable, NULL);
  g_autofree uint8_t *block = g_malloc (BLOCK_BYTES);
  struct sha256_ctx hash;
  ssize_t n_read = -1;
  int64_t n_hashed = 0;

  sha256_init (&hash);
  while (stream != NULL
         && (n_read = g_input_stream_read (G_INPUT_STREAM (stream), block, BLOCK_BYTES, cancellable,
                                           NULL))
                > 0)
    {
      sha256_update (&hash, (size_t) n_read, block);
      n_hashed += n_read;
    }
  if (n_bytes != NULL)
    *n_bytes = n_hashed;
  return n_read == 0 ? plt_sha256_finish (&hash) : NULL;
}
