#include "queue/guess-kind.h"

#include "io/bytes/name-words.h"
#include "io/table/table.h"

/* Enough for the names of an archive's first members. */
#define HEAD_BYTES 8192

static void
add_words (GHashTable *words, const char *text)
{
  g_autofree char *lower = g_ascii_strdown (text, -1);
  g_auto (GStrv) found =
      g_strsplit (g_strcanon (lower, G_CSET_a_2_z G_CSET_DIGITS "_", ' '), " ", -1);

  for (char **word = found; *word != NULL; word++)
    g_hash_table_add (words, g_strdup (*word));
}

/* A name counts whole and by its first word: "chain_id" suggests chains, "heavy chain" does not. */
static void
add_name (GHashTable *words, const char *name)
{
  const PltNameWords parts = plt_name_words (name);

  g_hash_table_add (words, g_ascii_strdown (name, -1));
  g_hash_table_add (words, g_strndup (parts.text, strcspn (parts.text, " ")));
}

/* Returns: false if the file is not a table. */
static bool
add_words_of_table (GHashTable *words, const char *path, GCancellable *cancellable)
{
  g_autoptr (GPtrArray) notices = g_ptr_array_new_with_free_func (g_free);
  g_autoptr (PltParams) defaults =
      plt_params_new_from_tables (NULL, (const PltParam *const[]){ plt_table_params, NULL }, NULL);
  const PltReading reading = { .params = defaults, .cancellable = cancellable, .notices = notices };
  g_autoptr (PltTable) table = plt_table_load (path, PLT_TABLE_HEAD, &reading, NULL);

  for (size_t i = 0; table != NULL && i < table->n_columns; i++)
    add_name (words, table->columns[i].name);
  for (guint i = 0; table != NULL && i < table->comments->len; i++)
    add_words (words, table->comments->pdata[i]);
  return table != NULL;
}

/* It adds none if the file cannot be read, which the preview will explain. */
static void
add_first_words (GHashTable *words, const char *path, GCancellable *cancellable)
{
  g_autoptr (GFile) file = g_file_new_for_path (path);
  g_autoptr (GFileInputStream) stream = g_file_read (file, cancellable, NULL);
  char head[HEAD_BYTES + 1] = "";
  size_t n_bytes = 0;

  if (stream != NULL)
    g_input_stream_read_all (G_INPUT_STREAM (stream), head, HEAD_BYTES, &n_bytes, cancellable,
                             NULL);
  for (size_t i = 0; i < n_bytes; i++)
    head[i] = head[i] ?: ' ';
  add_words (words, head);
}

static int32_t
score_kind (const PltKind *kind, const char *const *paths, GHashTable *words)
{
  int32_t score = kind->clues == NULL ? 1 : 0;

  if (paths[1] != NULL && !kind->takes_many_files)
    return -1;
  if (kind->recognises != NULL && kind->recognises (paths[0]))
    return INT32_MAX;
  if (kind->source_kind != NULL)
    return -1;
  for (const char *const *clue = kind->clues; clue != NULL && *clue != NULL; clue++)
    score += g_hash_table_contains (words, *clue) ? 2 : 0;
  return score;
}

const PltKind *
plt_guess_kind (const char *const *paths, GCancellable *cancellable)
{
  g_autoptr (GHashTable) words = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  const PltKind *best = NULL;
  int32_t best_score = -1;

  if (!add_words_of_table (words, paths[0], cancellable))
    add_first_words (words, paths[0], cancellable);
  for (const PltKind *const *kind = plt_kinds (); *kind != NULL; kind++)
    {
      const int32_t score = score_kind (*kind, paths, words);

      if (score >= best_score)
        {
          best = *kind;
          best_score = score;
        }
    }
  return best;
}
