#include "run/checksums.h"

#include "base/paths.h"
#include "io/bytes/pipes.h"
#include "io/bytes/sha256.h"

#include <glib/gi18n.h>
#include <glib/gstdio.h>
#include <stdatomic.h>

#define MAX_SENTENCES 5

struct PltChecksums
{
  GThread *thread;
  GCancellable *cancellable;
  PltRecord *copy; /* The thread's until it is ready, as is the next. */
  PltChecksums *earlier;
  atomic_bool ready;
};

static void
take_checksum (PltInput *input, GCancellable *cancellable)
{
  if (plt_run_of_path (input->path) == 0)
    input->sha256 = plt_file_sha256 (plt_pipe_find_copy (input->path) ?: input->path,
                                     &input->n_bytes, cancellable);
}

static void *
take_checksums (void *data)
{
  PltChecksums *checksums = data;
  GArray *inputs = checksums->copy->inputs;
  size_t first = 0;

  if (checksums->earlier != NULL)
    {
      first = checksums->earlier->copy->inputs->len;
      plt_checksums_finish (checksums->earlier, checksums->copy);
    }
  for (size_t i = first; i < inputs->len; i++)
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

  if (input->sha256 == NULL || plt_run_of_path (input->path) != 0 || plt_names_pipe (input->path))
    return NULL;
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
  size_t n_faults = 0;

  for (size_t i = 0; i < record->inputs->len; i++)
    {
      const PltInput *input = &g_array_index (record->inputs, PltInput, i);
      const char *fault = find_fault (record, input, cancellable);

      if (fault == NULL || ++n_faults > MAX_SENTENCES)
        continue;

      g_autofree char *name = g_filename_display_name (input->path);
      g_autofree char *sentence = g_strdup_printf (fault, name);
      g_strv_builder_add (sentences, sentence);
    }
  if (n_faults > MAX_SENTENCES)
    {
      g_autofree char *sentence =
          g_strdup_printf (_ ("In all, %zu files have changed or gone."), n_faults);

      g_strv_builder_add (sentences, sentence);
    }
  return g_strv_builder_end (sentences);
}

static void
hash_part (struct sha256_ctx *hash, const char *name, const void *bytes, uint64_t n_bytes)
{
  sha256_update (hash, strlen (name) + 1, (const uint8_t *) name);
  sha256_update (hash, sizeof n_bytes, (const uint8_t *) &n_bytes);
  if (n_bytes > 0)
    sha256_update (hash, n_bytes, bytes);
}

char *
plt_checksum_of_run (const PltRun *run, int64_t *n_bytes)
{
  g_autoptr (GList) names = g_list_sort (
      g_list_concat (g_hash_table_get_keys (run->matrices), g_hash_table_get_keys (run->files)),
      (GCompareFunc) strcmp);
  struct sha256_ctx hash;

  *n_bytes = 0;
  sha256_init (&hash);
  for (const GList *name = names; name != NULL; name = name->next)
    {
      const PltMatrix *matrix = plt_run_matrix (run, name->data);
      size_t size = matrix != NULL ? matrix->n_rows * matrix->n_columns * sizeof (double) : 0;
      const void *bytes = matrix != NULL ? matrix->values
                                         : g_bytes_get_data (plt_run_file (run, name->data), &size);

      hash_part (&hash, name->data, bytes, size);
      *n_bytes += (int64_t) size;
    }
  return plt_sha256_finish (&hash);
}

PltChecksums *
plt_checksums_start (const PltRecord *record, PltChecksums *earlier)
{
  PltChecksums *checksums = g_new0 (PltChecksums, 1);

  checksums->cancellable =
      earlier != NULL ? g_object_ref (earlier->cancellable) : g_cancellable_new ();
  checksums->copy = plt_record_copy (record);
  checksums->earlier = earlier;
  checksums->thread = g_thread_new ("checksums", take_checksums, checksums);
  return checksums;
}

bool
plt_checksums_are_ready (const PltChecksums *checksums)
{
  return checksums->ready;
}

void
plt_checksums_cancel (PltChecksums *checksums)
{
  g_cancellable_cancel (checksums->cancellable);
}

static void
free_checksums (PltChecksums *checksums)
{
  plt_record_free (checksums->copy);
  g_object_unref (checksums->cancellable);
  g_free (checksums);
}

void
plt_checksums_discard (PltChecksums *checksums)
{
  plt_checksums_cancel (checksums);
  g_thread_join (checksums->thread);
  free_checksums (checksums);
}

void
plt_checksums_finish (PltChecksums *checksums, PltRecord *record)
{
  g_thread_join (checksums->thread);
  for (size_t i = 0; i < checksums->copy->inputs->len; i++)
    {
      PltInput *taken = &g_array_index (checksums->copy->inputs, PltInput, i);
      PltInput *input = &g_array_index (record->inputs, PltInput, i);

      if (input->sha256 != NULL)
        continue;
      input->sha256 = g_steal_pointer (&taken->sha256);
      input->n_bytes = taken->n_bytes;
    }
  free_checksums (checksums);
}
