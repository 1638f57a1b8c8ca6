#include "run/inputs.h"

#include "base/paths.h"
#include "io/bytes/pipes.h"
#include "io/bytes/reading.h"
#include "io/formats/unpack.h"
#include "run/checksums.h"

#include <glib/gi18n.h>

static _Thread_local PltRecord *reader;
static _Thread_local GHashTable *noted_paths;

/* Returns: (transfer full): a table from each path to its place among the inputs. */
static GHashTable *
index_by_path (const PltRecord *record)
{
  GHashTable *places = g_hash_table_new (g_str_hash, g_str_equal);

  for (size_t i = 0; i < record->inputs->len; i++)
    g_hash_table_insert (places, g_array_index (record->inputs, PltInput, i).path,
                         GSIZE_TO_POINTER (i));
  return places;
}

static void
note_file (const char *path)
{
  g_autofree char *absolute = plt_absolute_path (path);

  if (g_hash_table_contains (noted_paths, absolute) || plt_names_unpacked (absolute))
    return;

  const PltInput input = { .path = g_steal_pointer (&absolute), .is_implied = true };
  g_array_append_val (reader->inputs, input);
  g_hash_table_add (noted_paths, input.path);
}

void
plt_inputs_begin_noting (PltRecord *record)
{
  reader = record;
  noted_paths = index_by_path (record);
  plt_watch_files_read (note_file);
}

void
plt_inputs_end_noting (void)
{
  plt_watch_files_read (NULL);
  reader = NULL;
  g_clear_pointer (&noted_paths, g_hash_table_unref);
}

void
plt_inputs_note_source (const PltRun *source)
{
  if (reader == NULL)
    return;

  PltInput *input = &g_array_index (reader->inputs, PltInput, 0);
  g_free (input->sha256);
  input->sha256 = plt_checksum_of_run (source, &input->n_bytes);
}

void
plt_inputs_reset (PltRecord *record)
{
  g_array_set_size (record->inputs, plt_record_count_named (record));
  record->has_all_inputs = false;
  for (size_t i = 0; i < record->inputs->len; i++)
    {
      PltInput *input = &g_array_index (record->inputs, PltInput, i);

      g_clear_pointer (&input->sha256, g_free);
      input->n_bytes = 0;
    }
}

static void
add_change (GArray *changes, PltInputFault fault, const char *path)
{
  const PltInputChange change = { fault, path };

  g_array_append_val (changes, change);
}

GArray *
plt_inputs_compare (const PltRecord *before, const PltRecord *after)
{
  GArray *changes = g_array_new (false, false, sizeof (PltInputChange));
  g_autoptr (GHashTable) places_before = index_by_path (before);
  g_autoptr (GHashTable) places_after = index_by_path (after);
  const bool are_complete = before->has_all_inputs && after->has_all_inputs;

  for (size_t i = 0; i < before->inputs->len; i++)
    {
      const PltInput *was = &g_array_index (before->inputs, PltInput, i);
      void *place;

      if (g_hash_table_lookup_extended (places_after, was->path, NULL, &place))
        {
          const PltInput *is = &g_array_index (after->inputs, PltInput, GPOINTER_TO_SIZE (place));

          if (was->sha256 != NULL && is->sha256 != NULL && !g_str_equal (was->sha256, is->sha256))
            add_change (changes, PLT_INPUT_CHANGED, was->path);
        }
      else if (are_complete && was->is_implied)
        add_change (changes, PLT_INPUT_LOST, was->path);
    }
  for (size_t i = 0; are_complete && i < after->inputs->len; i++)
    {
      const PltInput *is = &g_array_index (after->inputs, PltInput, i);

      if (is->is_implied && !g_hash_table_contains (places_before, is->path))
        add_change (changes, PLT_INPUT_GAINED, is->path);
    }
  return changes;
}

char *
plt_inputs_describe_changes (const GArray *changes, const char *since)
{
  const PltInputChange *first = &g_array_index (changes, PltInputChange, 0);
  const uint32_t n_others = changes->len - 1;
  g_autofree char *name = g_filename_display_name (first->path);
  GString *text = g_string_new (NULL);

  g_string_printf (text,
                   first->fault == PLT_INPUT_CHANGED  ? _ ("%s has changed since %s.")
                   : first->fault == PLT_INPUT_GAINED ? _ ("%s has joined the inputs since %s.")
                                                      : _ ("%s has left the inputs since %s."),
                   name, since);
  if (n_others > 0)
    g_string_append_printf (
        text, ngettext (" %u other file differs too.", " %u other files differ too.", n_others),
        n_others);
  return g_string_free (text, false);
}

bool
plt_inputs_check_repeatable (const PltRecord *record, GError **error)
{
  for (size_t i = 0; i < record->inputs->len; i++)
    {
      const char *path = g_array_index (record->inputs, PltInput, i).path;

      if (plt_names_pipe (path))
        return plt_refuse_input (
            error,
            _ ("Run %jd read a pipe, %s, whose data was not kept, so it cannot "
               "be repeated or resumed. Start a new run."),
            (intmax_t) record->id, path);
    }
  return true;
}

int64_t
plt_inputs_source (const PltRecord *record)
{
  return record->inputs->len > 0
             ? plt_run_of_path (g_array_index (record->inputs, PltInput, 0).path)
             : 0;
}

char *
plt_inputs_verify_source (const PltRecord *record, const PltRun *source)
{
  const int64_t id = plt_inputs_source (record);
  const char *expected = id != 0 ? g_array_index (record->inputs, PltInput, 0).sha256 : NULL;
  int64_t n_bytes;

  if (expected == NULL)
    return NULL;

  g_autofree char *sha256 = source != NULL ? plt_checksum_of_run (source, &n_bytes) : NULL;
  if (g_strcmp0 (sha256, expected) == 0)
    return NULL;
  return g_strdup_printf (source != NULL ? _ ("Its source, run %jd, has changed since this run.")
                                         : _ ("Its source, run %jd, is no longer in the history."),
                          (intmax_t) id);
}

char *
plt_inputs_describe_dependents (const GPtrArray *records, const int64_t *ids, size_t n_ids)
{
  g_autoptr (GHashTable) chosen = g_hash_table_new (g_int64_hash, g_int64_equal);
  g_autoptr (GPtrArray) names = g_ptr_array_new_with_free_func (g_free);

  for (size_t i = 0; i < n_ids; i++)
    g_hash_table_add (chosen, (void *) &ids[i]);
  for (size_t i = records->len; i-- > 0;)
    {
      const PltRecord *record = g_ptr_array_index (records, i);
      const int64_t source = plt_inputs_source (record);

      if (g_hash_table_contains (chosen, &source) && !g_hash_table_contains (chosen, &record->id))
        g_ptr_array_add (names, g_strdup_printf ("%jd", (intmax_t) record->id));
    }
  if (names->len == 0)
    return NULL;

  g_autofree char *list = plt_list_names (names);
  return g_strdup_printf (
      ngettext (
          "Run %s was made from a deleted run. It keeps its results, but cannot be run again.",
          "Runs %s were made from a deleted run. They keep their results, but cannot be run "
          "again.",
          names->len),
      list);
}
