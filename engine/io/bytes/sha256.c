#include "io/bytes/sha256.h"

#include <nettle/base16.h>
#include <stdbool.h>

#define BLOCK_BYTES ((size_t) 2 << 20)

typedef struct
{
  GInputStream *stream;
  GCancellable *cancellable;
  uint8_t *bytes;
  size_t n_bytes; /* Under BLOCK_BYTES only at the file's end. */
  bool is_read;
} Block;

static void *
read_block (void *data)
{
  Block *block = data;

  block->is_read = g_input_stream_read_all (block->stream, block->bytes, BLOCK_BYTES,
                                            &block->n_bytes, block->cancellable, NULL);
  return NULL;
}

char *
plt_sha256_finish (struct sha256_ctx *hash)
{
  uint8_t digest[SHA256_DIGEST_SIZE];
  char *text = g_malloc0 (BASE16_ENCODE_LENGTH (sizeof digest) + 1);

  sha256_digest (hash, sizeof digest, digest);
  base16_encode_update (text, sizeof digest, digest);
  return text;
}

/* A run waits for this. Nettle uses the processor's SHA instructions, which GChecksum does not,
 * and another thread reads the next block meanwhile. */
char *
plt_file_sha256 (const char *path, int64_t *n_bytes, GCancellable *cancellable)
{
  /* Reading a pipe would take its bytes away from the run. */
  if (!g_file_test (path, G_FILE_TEST_IS_REGULAR))
    return NULL;

  g_autoptr (GFile) file = g_file_new_for_path (path);
  g_autoptr (GFileInputStream) stream = g_file_read (file, cancellable, NULL);

  if (stream == NULL)
    return NULL;

  g_autofree uint8_t *bytes = g_malloc (2 * BLOCK_BYTES);
  Block block = { .stream = G_INPUT_STREAM (stream), .cancellable = cancellable, .bytes = bytes };
  struct sha256_ctx hash;
  int64_t n_hashed = 0;

  sha256_init (&hash);
  for (read_block (&block); block.is_read && block.n_bytes == BLOCK_BYTES; n_hashed += BLOCK_BYTES)
    {
      const uint8_t *full = block.bytes;

      block.bytes = full == bytes ? bytes + BLOCK_BYTES : bytes;

      GThread *reader = g_thread_new ("read ahead", read_block, &block);
      sha256_update (&hash, BLOCK_BYTES, full);
      g_thread_join (reader);
    }
  sha256_update (&hash, block.n_bytes, block.bytes);
  if (n_bytes != NULL)
    *n_bytes = n_hashed + (int64_t) block.n_bytes;
  return block.is_read ? plt_sha256_finish (&hash) : NULL;
}
