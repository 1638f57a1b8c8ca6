#include "core/checksums.h"

#include <glib/gi18n.h>
#include <glib/gstdio.h>
#include <nettle/base16.h>
#include <nettle/sha2.h>
#include <stdatomic.h>

#define BLOCK_BYTES (256 << 10)

struct PltChecksums
{
  GThread *thread;
  GCancellable *cancellable;
  PltRecord *copy; /* The thread's until it is ready. */
  atomic_bool ready;
};

static char *
finish_in_hexadecimal (struct sha256_ctx *hash)
{
  uint8_t digest[SHA256_DIGEST_SIZE];
  char *text = g_malloc0 (BASE16_ENCODE_LENGTH (sizeof digest) + 1);

  sha256_digest (hash, sizeof digest, digest);
  base16_encode_update (text, sizeof digest, digest);
  return text;
}

/* A run waits for this. Nettle uses the processor's SHA instructions, which GChecksum does not. */
static void
take_checksum (PltInput *input, GCancellable *cancellable)
{
  /* Reading a pipe would take its bytes away from the run. */
  if (!g_file_test (input->path, G_FILE_TEST_IS_REGULAR))
    return;

  g_autoptr (GFile) file = g_file_new_for_path (input->path);
  g_autoptr (GFileInputStream) stream = g_file_read (file, cancellable, NULL);
  g_autofree uint8_t *block = g_malloc (BLOCK_BYTES);
  struct sha256_ctx hash;
  ssize_t n_read = -1;

  sha256_init (&hash);
  while (stream != NULL
         && (n_read = g_input_stream_read (G_INPUT_STREAM (stream), block, BLOCK_BYTES, cancellable,
                                           NULL))
                > 0)
    {
      sha256_update (&hash, (size_t) n_read, block);
      input->n_bytes += n_read;
    }
  if (n_read == 0)
    input->sha256 = finish_in_hexadecimal (&hash);
}

static void *
take_checksums (void *data)
{
  PltChecksums *checksums = data;
  GArray *inputs = checksums->copy->inputs;

  for (size_t i = 0; i < inputs->len; i++)
    take_checksum (&g_array_index (inputs, PltInput, i), checksums->cancellable);
  checksums->ready = true;
  return NULL;
}

/* Returns: the format of a sentence about the input, or NULL if it is as it was. */
static const char *
find_fault (const PltRecord *record, const PltInput *input, GCancellable *cancellable)
{
  const char *changed = _ ("%s has changed since this run.");
  PltInput now = { .path = input->path };
  GStatBuf file;

  if (g_stat (input->path, &file) != 0)
    return _ ("%s has been moved or deleted since this run.");
  if (file.st_size != input->n_bytes)
    return changed;
  if (file.st_ctime < record->created_us / G_USEC_PER_SEC)
    return NULL;

  take_checksum (&now, cancellable);
  g_autofree char *sha256 = now.sha256;
  return sha256 != NULL && !g_str_equal (sha256, input->sha256) ? changed : NULL;
}

GStrv
plt_checksums_verify (const PltRecord *record, GCancellable *cancellable)
{
  g_autoptr (GStrvBuilder) sentences = g_strv_builder_new ();

  for (size_t i = 0; i < record->inputs->len; i++)
    {
      const PltInput *input = &g_array_index (record->inputs, PltInput, i);
      const char *fault = input->sha256 != NULL ? find_fault (record, input, cancellable) : NULL;
      g_autofree char *name = g_filename_display_name (input->path);
      g_autofree char *sentence = fault != NULL ? g_strdup_printf (fault, name) : NULL;

      if (sentence != NULL)
        g_strv_builder_add (sentences, sentence);
    }
  return g_strv_builder_end (sentences);
}

void
plt_checksums_clear (PltRecord *record)
{
  for (size_t i = 0; i < record->inputs->len; i++)
    {
      PltInput *input = &g_array_index (record->inputs, PltInput, i);

      g_clear_pointer (&input->sha256, g_free);
      input->n_bytes = 0;
    }
}

PltChecksums *
plt_checksums_start (const PltRecord *record, GCancellable *cancellable)
{
  PltChecksums *checksums = g_new0 (PltChecksums, 1);

  checksums->cancellable = g_object_ref (cancellable);
  checksums->copy = plt_record_copy (record);
  checksums->thread = g_thread_new ("checksums", take_checksums, checksums);
  return checksums;
}

bool
plt_checksums_are_ready (const PltChecksums *checksums)
{
  return checksums->ready;
}

void
plt_checksums_finish (PltChecksums *checksums, PltRecord *record)
{
  g_thread_join (checksums->thread);
  g_array_unref (record->inputs);
  record->inputs = g_array_ref (checksums->copy->inputs);
  plt_record_free (checksums->copy);
  g_object_unref (checksums->cancellable);
  g_free (checksums);
}
