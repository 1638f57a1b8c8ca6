#include "queue/preview.h"

#include "queue/load.h"

/* Enough for a CmdStan preamble and a header. */
#define HEAD_BYTES 8192

typedef struct
{
  PltHistory *history;
  PltParams *params;
  GStrv paths;
} Request;

static void
free_request (void *data)
{
  Request *request = data;

  plt_params_free (request->params);
  g_strfreev (request->paths);
  g_free (request);
}

/* Takes what @request owns. */
static void
start_task (GTaskThreadFunc work, Request request, GCancellable *cancellable,
            GAsyncReadyCallback callback, void *data)
{
  g_autoptr (GTask) task = g_task_new (NULL, cancellable, callback, data);

  g_task_set_task_data (task, g_memdup2 (&request, sizeof request), free_request);
  g_task_run_in_thread (task, work);
}

void
plt_preview_free (PltPreview *preview)
{
  if (preview == NULL)
    return;
  g_free (preview->description);
  g_ptr_array_unref (preview->notices);
  plt_matrix_free (preview->first_rows);
  g_strfreev (preview->siblings);
  g_free (preview);
}

static GStrv
siblings_left_out (const PltKind *kind, const char *const *paths)
{
  g_auto (GStrv) set = kind->find_siblings != NULL ? kind->find_siblings (paths[0]) : NULL;
  g_autoptr (GStrvBuilder) left_out = g_strv_builder_new ();

  for (char **path = set; path != NULL && *path != NULL; path++)
    if (!g_strv_contains (paths, *path))
      g_strv_builder_add (left_out, *path);
  return g_strv_builder_end (left_out);
}

static void
load_preview (GTask *task, void *source, void *task_data, GCancellable *cancellable)
{
  const Request *request = task_data;
  const PltKind *kind = plt_params_kind (request->params);
  g_autoptr (GPtrArray) notices = g_ptr_array_new_with_free_func (g_free);
  const PltReading reading = { .paths = (const char *const *) request->paths,
                               .params = request->params,
                               .cancellable = cancellable,
                               .notices = notices };
  GError *error = NULL;
  void *data = plt_load_data (kind, request->history, &reading, &error);

  if (data == NULL)
    {
      g_task_return_error (task, error);
      return;
    }

  PltPreview *preview = g_new (PltPreview, 1);
  *preview = (PltPreview){ kind->describe (data), g_steal_pointer (&notices),
                           kind->preview != NULL ? kind->preview (data) : NULL,
                           siblings_left_out (kind, reading.paths) };
  kind->free_data (data);
  g_task_return_pointer (task, preview, (GDestroyNotify) plt_preview_free);
}

void
plt_preview_load_async (PltHistory *history, const PltParams *params, const char *const *paths,
                        GCancellable *cancellable, GAsyncReadyCallback callback, void *data)
{
  start_task (load_preview,
              (Request){ history, plt_params_copy (params), g_strdupv ((GStrv) paths) },
              cancellable, callback, data);
}

PltPreview *
plt_preview_load_finish (GAsyncResult *result, GError **error)
{
  return g_task_propagate_pointer (G_TASK (result), error);
}

/* Returns: (transfer full): the words at the start of the file, in lower case; none if it cannot be
 * read, which the preview will explain. */
static GStrv
first_words (const char *path, GCancellable *cancellable)
{
  g_autoptr (GFile) file = g_file_new_for_path (path);
  g_autoptr (GFileInputStream) stream = g_file_read (file, cancellable, NULL);
  char head[HEAD_BYTES + 1] = "";

  if (stream != NULL)
    g_input_stream_read_all (G_INPUT_STREAM (stream), head, HEAD_BYTES, NULL, cancellable, NULL);

  g_autofree char *lower = g_ascii_strdown (head, -1);
  return g_strsplit (g_strcanon (lower, G_CSET_a_2_z G_CSET_DIGITS "_", ' '), " ", -1);
}

static int32_t
score_kind (const PltKind *kind, const char *const *paths, const char *const *words)
{
  int32_t score = kind->clues == NULL ? 1 : 0;

  if (paths[1] != NULL && !kind->takes_many_files)
    return -1;
  if (kind->recognises != NULL && kind->recognises (paths[0]))
    return INT32_MAX;
  if (kind->source_kind != NULL)
    return -1;
  for (const char *const *clue = kind->clues; clue != NULL && *clue != NULL; clue++)
    score += g_strv_contains (words, *clue) ? 2 : 0;
  return score;
}

static void
guess_kind (GTask *task, void *source, void *task_data, GCancellable *cancellable)
{
  const Request *request = task_data;
  g_auto (GStrv) words = first_words (request->paths[0], cancellable);
  const PltKind *best = NULL;
  int32_t best_score = -1;

  for (const PltKind *const *kind = plt_kinds (); *kind != NULL; kind++)
    {
      const int32_t score =
          score_kind (*kind, (const char *const *) request->paths, (const char *const *) words);

      if (score >= best_score)
        {
          best = *kind;
          best_score = score;
        }
    }
  g_task_return_pointer (task, (void *) best, NULL);
}

void
plt_preview_guess_kind_async (const char *const *paths, GCancellable *cancellable,
                              GAsyncReadyCallback callback, void *data)
{
  start_task (guess_kind, (Request){ .paths = g_strdupv ((GStrv) paths) }, cancellable, callback,
              data);
}

const PltKind *
plt_preview_guess_kind_finish (GAsyncResult *result, GError **error)
{
  return g_task_propagate_pointer (G_TASK (result), error);
}
